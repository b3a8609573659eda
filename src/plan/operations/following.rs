//! A request ends when the pods that it follows are done. It works out their names and their number from the
//! component's own spec, so it can wait for ever on a change that has been made.

use indexmap::IndexSet;
use serde_json::Value;

use super::draft::Part;
use crate::api::{Cluster, Component, Shape};
use crate::diagnostic::wording::{counted, quoted};
use crate::diagnostic::{Code, Diagnostic};
use crate::instances::{Group, Layout};
use crate::plan::context::Context;
use crate::plan::effect::{Layers, Names, Transition, Workload, workloads};

/// Why a request's names for pods can differ from the real ones.
pub(in crate::plan) const BLIND_SPOTS: &str =
    "its requests ignore a component's own ordinals, flat ordinals and shard templates";

/// One workload as a request leaves it.
pub(super) struct Followed<'a> {
    pub context: &'a Context<'a>,
    pub entry: &'a Value,
    pub component: &'a Component,
    pub workload: &'a Workload,
    cluster: &'a Value,
}

/// What a request waits for in vain, if anything, in words that follow "waits".
pub(super) type Wait = fn(&Followed) -> Option<String>;

/// `cluster` and `object` are the Cluster that the request writes.
pub(super) fn stall(
    context: &Context,
    (cluster, object): (&Cluster, &Value),
    part: &Part,
    wait: Wait,
) -> Option<Diagnostic> {
    let component = cluster.component(&part.component.name)?;
    let awaited = if component.spec.shape.replicas == 0 && context.rules().awaits_some_pod {
        "for a pod, and it has none".to_owned()
    } else if component.is_stopped {
        return None;
    } else {
        let workloads = workloads::of(context, Transition::kept(part.component, component)).ok()?;
        // The shards of one template fare alike.
        let mut seen = IndexSet::new();
        let mut kinds = workloads.iter().filter(|workload| seen.insert(&*workload.shard_template));
        let entry = part.entry;
        kinds.find_map(|workload| wait(&Followed { context, entry, component, workload, cluster: object }))?
    };
    let (release, title) = (context.release_title(), component.title());
    let message = format!("{release} makes the change to {title}, but then waits {awaited}");
    let help = "Edit the Cluster instead, or delete the request once its work is done.";
    Some(Diagnostic::new(Code::MAY_NEVER_FINISH, message, help).at(None, part.path.as_str()))
}

/// Waits for as many pods as the component has replicas.
pub(super) fn by_count(Followed { component, workload, .. }: &Followed) -> Option<String> {
    let (awaited, real) = (component.spec.shape.replicas, workload.after.layout.len());
    (awaited != real).then(|| {
        format!(
            "for {} in {}, which has {real}: {BLIND_SPOTS}",
            counted(awaited, "pod"),
            quoted(&workload.name)
        )
    })
}

/// Waits for each pod by the name that it predicts.
pub(super) fn by_name(followed: &Followed) -> Option<String> {
    followed.find(&followed.component.spec.shape).err()
}

impl Followed<'_> {
    /// The component's own spec, under no template.
    pub fn own(&self) -> Layers<'_> {
        Layers::new(self.cluster, self.component, "", "")
    }

    /// The wait for the first group of these pods that does not get `what`.
    pub fn lacking(&self, pods: &Layout, what: &str, lacks: impl Fn(&str, Layers) -> bool) -> Option<String> {
        let shard_template = &*self.workload.shard_template;
        let group = pods.groups().iter().find(|Group { template, ordinals, .. }| {
            let layers = || Layers::new(self.cluster, self.component, shard_template, template);
            !ordinals.is_empty() && lacks(template, layers())
        })?;
        let whose = match (&*group.template, shard_template) {
            ("", "") => "its pods".to_owned(),
            ("", template) | (template, _) => format!("the pods of template {}", quoted(template)),
        };
        Some(format!("for {whose} to have {what}"))
    }

    /// The real pods with the names that a request predicts for this shape, or else the wait for the others.
    pub fn find(&self, shape: &Shape) -> Result<Layout, String> {
        let (predicted, real) = (Layout::predicted(&self.workload.name, shape), &self.workload.after.layout);
        let mut missing = Names::default();
        missing.add(&predicted.without(real));
        match missing.is_empty() {
            true => Ok(real.shared_with(&predicted)),
            false => Err(format!("for {missing}, which never comes: {BLIND_SPOTS}")),
        }
    }
}
