//! The codes, by the kind of thing that they report. `explain` describes each.

use super::Code;

/// Declares codes as constants of `Code`, and lists them as the module's `ALL`.
macro_rules! codes {
    ($($constant:ident = $severity:ident $name:literal,)*) => {
        impl crate::diagnostic::Code {
            $(
                #[doc = concat!("`", $name, "`")]
                pub const $constant: Self =
                    Self { name: $name, severity: crate::diagnostic::Severity::$severity };
            )*
        }
        pub(in crate::diagnostic) const ALL: &[crate::diagnostic::Code] =
            &[$(crate::diagnostic::Code::$constant),*];
    };
}

mod fields;
pub(super) mod input;
mod live;
mod notes;
mod refusals;
mod running;
mod schema;
mod suggestions;

pub(super) const GROUPS: &[&[Code]] = &[
    input::ALL,
    fields::ALL,
    refusals::ALL,
    // A hazard is declared beside its check.
    crate::plan::HAZARD_CODES,
    notes::ALL,
    suggestions::ALL,
    schema::ALL,
    running::ALL,
    live::ALL,
];
