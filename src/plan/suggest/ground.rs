//! The state that a goal, or one step of it, starts from.

use std::borrow::Cow;

use serde_json::Value;

use super::{Form, Goal, Step};
use crate::api::{Cluster, Component, Meta, Objects, OpsRequest};
use crate::input::Input;
use crate::plan::Options;
use crate::plan::budget::Budget;
use crate::plan::context::{Context, Refusal, World};
use crate::plan::effect::{Transition, Workload, workloads};
use crate::plan::operations::turn::Ahead;
use crate::plan::standing::{Change, Present, Standing};

/// What is the same for every step.
#[derive(Clone, Copy)]
pub(super) struct Scene<'a> {
    pub input: &'a Input,
    pub options: &'a Options,
    pub present: &'a Present<'a>,
    /// The first goal, which says how the answer is written.
    pub goal: &'a Goal,
    /// The change that it amends.
    pub draft: Option<Change<'a>>,
}

pub(super) struct Ground<'a> {
    pub scene: Scene<'a>,
    pub objects: &'a Objects,
    /// As it is now, and as it is when the change starts.
    pub now: &'a Standing<'a>,
    pub start: &'a Standing<'a>,
    pub cluster: &'a Cluster,
    pub object: &'a Value,
    pub earlier: &'a [Step],
}

impl<'a> Scene<'a> {
    pub fn world(self, budget: &'a Budget) -> World<'a> {
        World::of(self.input, self.options, budget, self.present)
    }

    /// A request waits for those in the queue, so its goal is measured from their result.
    pub fn start<'s>(self, now: &'s Standing<'a>, form: Form) -> Cow<'s, Standing<'a>> {
        let budget = Budget::default();
        let world = self.world(&budget);
        let ahead =
            Ahead::of(&world.on(now, None), &OpsRequest { is_scaling: true, ..OpsRequest::default() });
        if form == Form::Patch || ahead.is_empty() {
            return Cow::Borrowed(now);
        }
        Cow::Owned(ahead.carry_out(world, self.input, now))
    }

    pub fn ground(self, now: &'a Standing<'a>, start: &'a Standing<'a>, earlier: &'a [Step]) -> Ground<'a> {
        let (cluster, object) = (&*start.cluster, &*start.object);
        Ground { scene: self, objects: self.input.objects(), now, start, cluster, object, earlier }
    }
}

impl Ground<'_> {
    /// Whether an object can be in the Cluster's namespace.
    pub fn is_near(&self, other: &Meta) -> bool {
        other.can_be_in(self.cluster.meta.namespace.as_deref())
    }

    /// Runs one piece of planning, with limits of its own.
    pub fn planning<T>(&self, run: impl FnOnce(&Context) -> T) -> T {
        run(&self.scene.world(&Budget::default()).on(self.start, None))
    }

    /// Looks at a component's workloads, with their roles and readiness.
    pub fn observing<T>(
        &self,
        component: &Component,
        look: impl FnOnce(&Context, &[Workload]) -> T,
    ) -> Result<T, Refusal> {
        self.planning(|context| {
            context.budget.spend_on(component)?;
            let mut all = workloads::of(context, Transition::kept(component, component))?;
            all.iter_mut().for_each(|workload| workload.observe(context, component));
            Ok(look(context, &all))
        })
    }
}
