use std::fmt;

use serde::{Serialize, Serializer};

use super::{Severity, codes};

/// A stable diagnostic code, such as `deletes-volumes`.
#[derive(Clone, Copy, Debug, Eq, Ord, PartialEq, PartialOrd)]
pub struct Code {
    pub(super) name: &'static str,
    pub(super) severity: Severity,
}

impl Code {
    pub(crate) const fn hazard(name: &'static str) -> Self {
        Self { name, severity: Severity::Warning }
    }

    /// Every code.
    pub fn all() -> impl Iterator<Item = Code> {
        codes::GROUPS.iter().flat_map(|group| group.iter().copied())
    }

    /// The code with this name.
    pub fn named(name: &str) -> Option<Code> {
        Self::all().find(|code| code.name == name)
    }

    /// The name that reports carry.
    pub fn as_str(self) -> &'static str {
        self.name
    }

    /// Its severity before any policy is applied.
    pub fn severity(self) -> Severity {
        self.severity
    }

    /// Its place among all codes. Of two refusals that a step finds, the earlier decides.
    pub(crate) fn rank(self) -> usize {
        Self::all().take_while(|code| *code != self).count()
    }

    /// Its place among the hazards, the gravest first. Any other code comes after them.
    pub(crate) fn gravity(self) -> usize {
        let hazards = crate::plan::HAZARD_CODES;
        hazards.iter().position(|code| *code == self).unwrap_or(hazards.len())
    }

    /// Whether it warns of a change that is legal but dangerous.
    pub fn is_hazard(self) -> bool {
        crate::plan::HAZARD_CODES.contains(&self)
    }

    /// Whether it means bad usage or unreadable input, rather than a verdict on a change.
    pub fn is_unreadable_input(self) -> bool {
        codes::input::ALL.contains(&self)
    }
}

impl fmt::Display for Code {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(self.name)
    }
}

impl Serialize for Code {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(self.name)
    }
}
