//! What a change does to a Cluster's pods, disks and capacity, and what is dangerous about it.
//!
//! Every change goes the same way. `standing` is what is there, an `operation` says what is wanted, the
//! `effect` is the difference between the two, and `hazards` are checks on the effect.

mod assess;
mod audit;
mod budget;
mod context;
mod diff;
mod doubts;
mod effect;
mod fields;
mod hazards;
mod operations;
mod options;
mod patch;
mod remarks;
mod report;
mod sequence;
mod stages;
mod standing;
mod suggest;

pub use audit::{Audit, ComponentAudit, DeletionAudit, Quorum, ScaleAudit, audit};
pub use budget::MAX_LISTED_PODS;
pub use diff::{Sides, diff};
#[doc(hidden)]
pub use fields::has_stated_effect;
pub use operations::scaling::derive;
pub use options::{Feature, Options};
pub use report::*;
pub use sequence::plan;
pub use stages::{Outcome, check_request, plan_admitted};
pub use suggest::{Form, Goal, Step, Successor, Suggestion, suggest, suggest_all};

pub(crate) use fields::is_same;
pub(crate) use hazards::{HAZARD_CODES, HAZARD_EXPLANATIONS};
pub(crate) use operations::scaling::derive_for;
pub(crate) use options::one_or_more;
