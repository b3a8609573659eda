//! Bounds on the size of an answer, and so on the time and memory that it takes.

use std::cell::Cell;

use super::context::Refusal;
use crate::api::Component;
use crate::diagnostic::{Code, Diagnostic};

/// The most pods that one answer lists.
pub const MAX_LISTED_PODS: i64 = 1_000_000;
/// Each change to a workload's pods reads all that is known of them, so a long chain needs a bound.
const MAX_OBSERVATIONS: usize = 1_000_000;
/// Roughly the bytes that one answer may take, which also bounds the time to make it.
const MAX_COST: i64 = 512 << 20;

/// What a whole report has used of its limits.
#[derive(Default)]
pub(super) struct Budget {
    pods: Cell<i64>,
    cost: Cell<i64>,
    observations: Cell<usize>,
    most_cost: Option<i64>,
}

impl Budget {
    /// What each name in an answer costs beyond its own length.
    pub const NAME_COST: i64 = 128;

    pub fn within(most_cost: Option<i64>) -> Self {
        Self { most_cost, ..Self::default() }
    }

    pub fn spend_pods(&self, count: i64) -> Result<(), Refusal> {
        let total = self.pods.get().saturating_add(count);
        if total > MAX_LISTED_PODS {
            return Err(too_large(format!(
                "the answer would list {total} pods, past the limit of {MAX_LISTED_PODS}"
            )));
        }
        self.pods.set(total);
        Ok(())
    }

    /// Counts pods whose role or readiness was read. The next `spend` refuses if they are too many.
    pub fn observe(&self, count: usize) {
        self.observations.set(self.observations.get().saturating_add(count));
    }

    pub fn spend(&self, count: i64, each: i64) -> Result<(), Refusal> {
        if self.observations.get() > MAX_OBSERVATIONS {
            return Err(too_large(format!(
                "the changes would read the state of a pod more than {MAX_OBSERVATIONS} times"
            )));
        }
        self.cost.set(self.cost.get().saturating_add(count.saturating_mul(each)));
        let most = self.most_cost.unwrap_or(MAX_COST);
        if self.cost.get() > most {
            return Err(too_large(format!(
                "the answer's pods, claims and offline names would pass the limit of {} MiB",
                most >> 20
            )));
        }
        Ok(())
    }

    /// Pays for naming a component's pods and repeating its lists in the answer.
    pub fn spend_on(&self, component: &Component) -> Result<(), Refusal> {
        let shape = &component.spec.shape;
        self.spend(shape.offline.iter().map(|name| name.len() as i64).sum(), 1)?;
        let ranges: usize = shape.templates.iter().map(|template| template.ordinals.ranges.len() + 1).sum();
        let of_sharding = component
            .sharding
            .as_ref()
            .map_or(0, |sharding| sharding.templates.len() * (ranges + 1) + sharding.offline.len());
        self.spend(
            (shape.offline.len() + ranges + component.spec.ordinals.ranges.len() + of_sharding) as i64,
            Self::NAME_COST,
        )
    }
}

fn too_large(message: String) -> Refusal {
    vec![Diagnostic::new(Code::PLAN_TOO_LARGE, message, "Check the counts, or plan fewer changes at a time.")]
}
