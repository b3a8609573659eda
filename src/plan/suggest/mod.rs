//! The planner backwards: from a goal to the change that reaches it.

mod goal;

pub use goal::{Form, Goal, Suggestion};
