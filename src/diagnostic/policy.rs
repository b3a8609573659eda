use super::{Code, Diagnostic, Severity, wording};

/// Which warnings become errors and which are silenced.
#[derive(Clone, Debug, Default)]
pub struct Policy {
    denies_warnings: bool,
    allows_warnings: bool,
    denied: Vec<Code>,
    allowed: Vec<Code>,
}

impl Policy {
    /// Reads lists of codes, in which `warnings` stands for every warning.
    ///
    /// # Errors
    /// A name is no code, or an error is to be allowed.
    pub fn new(deny: &[String], allow: &[String]) -> Result<Self, Box<Diagnostic>> {
        let (denies_warnings, denied) = read_codes(deny)?;
        let (allows_warnings, allowed) = read_codes(allow)?;
        if let Some(code) = allowed.iter().find(|code| code.severity() == Severity::Error) {
            return Err(Box::new(Diagnostic::new(
                Code::INVALID_OPTION,
                format!("`{code}` is an error, which cannot be allowed"),
                "Allow only hazards, other warnings and notes.",
            )));
        }
        Ok(Self { denies_warnings, allows_warnings, denied, allowed })
    }

    /// Whether any hazard is turned into an error.
    pub fn denies_a_hazard(&self) -> bool {
        Code::all().any(|code| code.is_hazard() && self.denies(code))
    }

    /// The severity that a diagnostic of that code and severity ends with; `None` if it is silenced.
    /// A named code beats `warnings`, and of two equals the allowance wins.
    fn judge(&self, code: Code, severity: Severity) -> Option<Severity> {
        let is_warning = severity == Severity::Warning;
        if severity == Severity::Error {
            Some(severity)
        } else if self.allowed.contains(&code) {
            None
        } else if self.denied.contains(&code) {
            Some(Severity::Error)
        } else if is_warning && self.allows_warnings {
            None
        } else {
            Some(if is_warning && self.denies_warnings { Severity::Error } else { severity })
        }
    }

    /// Whether it is left out.
    pub(crate) fn silences(&self, diagnostic: &Diagnostic) -> bool {
        self.judge(diagnostic.code, diagnostic.severity).is_none()
    }

    /// Whether a warning of that code becomes an error.
    pub(crate) fn denies(&self, code: Code) -> bool {
        self.judge(code, Severity::Warning) == Some(Severity::Error)
    }

    /// Whether the code itself is denied, and not just as one of all warnings.
    pub(crate) fn denies_by_name(&self, code: Code) -> bool {
        self.denied.contains(&code) && self.denies(code)
    }

    /// Whether the code itself is silenced.
    pub(crate) fn allows_by_name(&self, code: Code) -> bool {
        self.allowed.contains(&code)
    }

    /// Drops what is allowed, raises what is denied, and orders the rest by severity.
    pub fn apply(&self, diagnostics: &mut Vec<Diagnostic>) {
        // Sorted first as well, so that a refusal stays ahead of a denied hazard.
        diagnostics.sort_by_cached_key(|diagnostic| diagnostic.severity as usize);
        diagnostics.retain_mut(|diagnostic| {
            self.judge(diagnostic.code, diagnostic.severity)
                .map(|severity| diagnostic.severity = severity)
                .is_some()
        });
        diagnostics.sort_by_cached_key(|diagnostic| diagnostic.severity as usize);
    }
}

fn read_codes(names: &[String]) -> Result<(bool, Vec<Code>), Box<Diagnostic>> {
    const WARNINGS: &str = "warnings";
    let mut codes = Vec::new();
    for name in names.iter().filter(|name| *name != WARNINGS) {
        codes.push(Code::named(name).ok_or_else(|| {
            let nearest = wording::did_you_mean(name, Code::all().map(Code::as_str).chain([WARNINGS]));
            let help = format!("{nearest}`podplan explain` lists the codes.");
            Diagnostic::new(Code::INVALID_OPTION, format!("{} is not a code", wording::quoted(name)), help)
        })?);
    }
    Ok((names.iter().any(|name| name == WARNINGS), codes))
}
