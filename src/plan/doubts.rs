//! The checks that could not be made, and the hazards that they might have found.

use crate::diagnostic::wording::joined;
use crate::diagnostic::{Code, Diagnostic, Policy};

const MOST_CHECKS: usize = 100;

#[derive(Default)]
pub(super) struct Doubts {
    checks: Vec<String>,
    codes: Vec<Code>,
    /// Hazards that most components cannot have, though nothing shows it for this one.
    unlikely: Vec<Code>,
}

impl Doubts {
    pub fn add(&mut self, check: String, codes: &[Code]) {
        if self.checks.len() < MOST_CHECKS && !self.checks.contains(&check) {
            self.checks.push(check);
        }
        add_new(&mut self.codes, codes);
    }

    pub fn add_unlikely(&mut self, check: String, code: Code) {
        self.add(check, &[]);
        add_new(&mut self.unlikely, &[code]);
    }

    /// Whether a check that could have found this hazard was not made.
    pub fn covers(&self, code: Code) -> bool {
        self.codes.contains(&code)
    }

    /// The denied codes that could not be judged. An unlikely one counts only if it is denied by name.
    pub fn unjudged(&self, policy: &Policy) -> Vec<Code> {
        let is_unjudged = |code: &Code| {
            (self.codes.contains(code) && policy.denies(*code))
                || (self.unlikely.contains(code) && policy.denies_by_name(*code))
        };
        let is_excused = self.checks.is_empty() || policy.allows_by_name(Code::UNCHECKED);
        if is_excused { Vec::new() } else { Code::all().filter(is_unjudged).collect() }
    }

    /// One note for all that was not checked.
    pub fn into_note(self, unjudged: &[Code]) -> Option<Diagnostic> {
        let total = Some(self.checks.len()).filter(|total| *total > 0)?;
        let mut message = joined(self.checks, total);
        if !unjudged.is_empty() {
            let codes: Vec<_> = unjudged.iter().map(|code| format!("`{code}`")).collect();
            message += &format!("; so the denied {} could not be judged", codes.join(", "));
        }
        let help = "Supply what is named. The command reads the objects itself with `--live`.";
        Some(Diagnostic::unchecked(message, help))
    }
}

fn add_new(all: &mut Vec<Code>, codes: &[Code]) {
    for code in codes {
        if !all.contains(code) {
            all.push(*code);
        }
    }
}
