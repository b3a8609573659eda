//! Which pods and disks a KubeBlocks scale creates and deletes, and whether it will finish.
//!
//! Every function here is pure: objects and the time go in, an answer comes out. A refusal or malformed
//! text is such an answer, not an `Err`. Start from [`Input`], and then [`plan()`], [`diff`], [`suggest`],
//! [`audit`], [`validate()`] or [`simulate()`]. Answers serialise to the JSON that the command prints.
//!
//! | Feature | Adds |
//! |---|---|
//! | `cli` (default) | The binary, with its async runtime and Kubernetes client |
//! | `schema` | `schemars::JsonSchema` for the report |
//! | `wasm` | The JavaScript bindings |

// In layers: a module imports only from those above it.
pub mod diagnostic;

pub mod release;

pub mod api;

pub mod input;

pub mod instances;

pub mod derived;

pub mod validate;

pub mod plan;

pub mod convert;

pub mod progress;

pub mod status;

pub mod reconcile;

pub mod simulate;

pub mod admission;

pub mod explain;

pub mod render;

#[cfg(feature = "wasm")]
mod wasm;

pub use convert::convert;
pub use derived::derive;
pub use diagnostic::{Code, Diagnostic, Severity};
pub use input::{File, Input, redact};
pub use plan::{Goal, Options, Report, Suggestion, audit, diff, plan, suggest};
pub use release::Release;
pub use simulate::simulate;
pub use status::status;
pub use validate::schema::validate;

#[cfg(doctest)]
#[doc = include_str!("../docs/guides/embed.md")]
mod manual {}
