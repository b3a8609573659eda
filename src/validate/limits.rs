//! How many replicas and shards a component may have.

use super::Lookup;
use crate::api::{Component, Limits};
use crate::diagnostic::wording::{counted, quoted};
use crate::diagnostic::{Code, Diagnostic};

/// The limits that hold for a count, and where they come from.
#[derive(Clone, Copy)]
pub(crate) struct Bounds<'a> {
    pub limits: Limits,
    /// The definition that declares them, if they are not the defaults.
    pub definition: Option<&'a str>,
}

impl<'a> Bounds<'a> {
    /// Those that the definition declares, or else `default`.
    pub fn of(lookup: Lookup<'a>, default: Limits) -> Self {
        let declaring = lookup.found().filter(|definition| definition.limits.is_some());
        Self {
            limits: lookup.limits().unwrap_or(default),
            definition: declaring.map(|definition| definition.name.as_str()),
        }
    }

    /// The refusal of going down to `lowest` or up to `highest` replicas, `from` another count if that is a change.
    pub fn check_replicas(
        self,
        component: &Component,
        from: Option<i64>,
        lowest: i64,
        highest: i64,
    ) -> Option<Diagnostic> {
        let (code, count, relation, limit) = if lowest < self.limits.min {
            (Code::BELOW_MIN_REPLICAS, lowest, "below the minimum", self.limits.min)
        } else if highest > self.limits.max {
            (Code::ABOVE_MAX_REPLICAS, highest, "above the maximum", self.limits.max)
        } else {
            return None;
        };
        let verb = from.map_or_else(|| "has".to_owned(), |from| format!("would go from {from} to"));
        let message = format!(
            "{} {verb} {}, {relation} of {limit}{}",
            component.title(),
            counted(count, "replica"),
            self.origin()
        );
        let help = if count == 0 {
            "To run no pods and keep the data, send a Stop request instead.".to_owned()
        } else {
            format!("Stay between {} and {} replicas.", self.limits.min, self.limits.max)
        };
        Some(Diagnostic::new(code, message, help))
    }

    pub fn check_shards(self, component: &Component, shards: i64) -> Option<Diagnostic> {
        let Limits { min, max } = self.limits;
        (shards < min || shards > max).then(|| {
            let message = format!(
                "{} cannot have {}: the limits are {min} to {max}{}",
                component.title(),
                counted(shards, "shard"),
                self.origin()
            );
            let help = "`shards` is the new total, not a change. Choose one within the limits.";
            Diagnostic::new(Code::SHARDS_OUT_OF_RANGE, message, help)
        })
    }

    fn origin(self) -> String {
        self.definition.map_or_else(String::new, |name| format!(" that definition {} sets", quoted(name)))
    }
}
