//! Where KubeBlocks stops before a workload's pods are as wanted.

use serde_json::Value;

use super::causes::{self, Layers};
use super::rollout::scaled;
use super::{Names, Transition, Workload};
use crate::api::{ClaimTemplate, Direction, MemberStrategy};
use crate::diagnostic::wording::quoted;
use crate::diagnostic::{Code, Remedy};
use crate::instances::Layout;
use crate::plan::Fate;
use crate::plan::context::Context;
use crate::validate::{Lookup, definition_of};

/// Something that a change waits for.
#[derive(Clone)]
pub(in crate::plan) struct Stall {
    /// Whether it is about pods that go, or those that come or stay.
    pub direction: Direction,
    pub message: String,
    pub help: String,
    pub remedy: Option<Remedy>,
    pub pods: Names,
    /// The code that refuses the change, if waiting cannot mend it.
    pub refusal: Option<Code>,
    /// Whether every release stalls there, and not just this one.
    pub is_universal: bool,
}

impl Stall {
    pub fn new(direction: Direction, message: String, help: &str) -> Self {
        Self {
            direction,
            message,
            help: help.to_owned(),
            remedy: None,
            pods: Names::default(),
            refusal: None,
            is_universal: false,
        }
    }

    pub fn of(self, pods: Names) -> Self {
        Self { pods, ..self }
    }

    pub fn with_remedy(self, remedy: Remedy) -> Self {
        Self { remedy: Some(remedy), ..self }
    }

    pub fn refusing(self, code: Code, is_universal: bool) -> Self {
        Self { refusal: Some(code), is_universal, ..self }
    }
}

pub(super) fn find(context: &Context, transition: Transition, workload: &Workload) -> Option<Stall> {
    let title = || transition.latest.title();
    let rules = context.rules();
    if workload.fate == Fate::Deleted && transition.action.is_none() {
        let release = context.release_title();
        let part = if transition.after.is_some() { format!("a shard of {}", title()) } else { title() };
        if rules.lingers_when_dropped && transition.latest.sharding.is_none() {
            let message =
                format!("{release} deletes the pods of {part}, but can leave its Component Deleting");
            return Some(Stall::new(Direction::In, message, "Upgrade KubeBlocks first."));
        }
        let message = format!("{release} does not remove {part}, so its pods and claims stay");
        return (!rules.removes_workloads)
            .then(|| Stall::new(Direction::In, message, "Upgrade KubeBlocks first, or scale it to 0."));
    }
    if let Some(stall) = rules.enforces_claim_size.then(|| outgrown(context, transition, workload)).flatten()
    {
        return Some(stall);
    }
    if workload.fate != Fate::Kept || transition.stopped().1 {
        return None;
    }
    let unready: Vec<&str> =
        workload.facts.unready().filter(|pod| !workload.deleted.contains(pod)).map(String::as_str).collect();
    let pace = Pace::of(context, transition, workload, unready.len() as i64);
    let waits = |what: &str, direction, pods: Names| {
        let message = format!("{} {what} while {pods} is not ready", title());
        Stall::new(
            direction,
            message,
            "Get that pod ready first, or remove it: `podplan suggest --remove POD` writes that change.",
        )
        .of(pods)
        .with_remedy(Remedy::RemoveUnready)
    };
    let all_unready = || unready.iter().copied().collect();
    match pace {
        Pace::InOrder => {
            if let Some(pod) = unready.iter().find(|pod| is_followed_by_new_pod(workload, pod)) {
                return Some(waits(
                    "creates its pods in order, and so creates none",
                    Direction::Out,
                    [*pod].into_iter().collect(),
                ));
            }
        }
        Pace::Together(..=0) if !workload.created.is_empty() || !workload.deleted.is_empty() => {
            return Some(waits(
                "may have no more pods down, and so neither creates nor deletes any",
                Direction::In,
                all_unready(),
            ));
        }
        Pace::Together(_) => {}
    }
    if workload.rollout.is_due && !unready.is_empty() {
        return Some(waits("holds its rollout", Direction::Out, all_unready()));
    }
    workload
        .rollout
        .stall
        .clone()
        .or_else(|| rules.freezes_while_stopped.then(|| stale_start(context, transition, workload)).flatten())
        .or_else(|| unseen_definition(context, transition))
        .or_else(|| rules.makes_claims_ahead.then(|| claims_ahead(context, transition, workload)).flatten())
        .or_else(|| rules.hangs_on_orphans.then(|| orphans(context, transition, workload, pace)).flatten())
}

/// A new pod whose template has a larger claim than the component, which then counts as a volume to shrink.
fn outgrown(context: &Context, transition: Transition, workload: &Workload) -> Option<Stall> {
    let spec = &workload.after.spec;
    let growing = workload.created.groups().iter().filter(|group| !group.ordinals.is_empty());
    let (template, claim) =
        growing.filter_map(|group| spec.shape.template(&group.template)).find_map(|template| {
            let is_larger = |own: &&ClaimTemplate| {
                spec.claims
                    .iter()
                    .any(|shared| shared.name == own.name && shared.size.is_some() && shared.size < own.size)
            };
            Some((template, template.claims.iter().find(is_larger)?))
        })?;
    let message = format!(
        "{} applies nothing more to {} once template {} has a larger {} claim than the component",
        context.release_title(),
        transition.latest.title(),
        quoted(&template.name),
        quoted(&claim.name)
    );
    Some(Stall::new(
        Direction::Out,
        message,
        "Give the component's claim template the larger size, or upgrade to 1.1.",
    ))
}

/// A workload is started with the spec that it was stopped with, and takes the new one from its pods' updates.
fn stale_start(context: &Context, transition: Transition, workload: &Workload) -> Option<Stall> {
    let (before, after) = transition.both().filter(|(before, _)| before.is_stopped)?;
    let [had, has] = transition.objects?;
    let sides = [
        Layers::new(had, before, &workload.before.shard_template, ""),
        Layers::new(has, after, &workload.after.shard_template, ""),
    ];
    let title = after.title();
    if workload.after.layout.is_empty() && !context.rules().starts_without_pods {
        let message = format!("{title} has no pod to start, so it stays Updating");
        return Some(Stall::new(Direction::Out, message, "Give it replicas in the same edit."));
    } else if !sides[1].updates_on_delete() {
        return None;
    } else if causes::between(context, sides).is_empty() {
        let check = format!("whether {title} was changed while stopped, which `OnDelete` would hold back");
        context.doubt(check, &[Code::MAY_NEVER_FINISH]);
        return None;
    }
    let message =
        format!("{title} starts its pods as they were, and updates them only when someone deletes them");
    Some(Stall::new(
        Direction::Out,
        message,
        "Drop `instanceUpdateStrategy.type: OnDelete`, or delete each pod once.",
    ))
}

/// An input that has definitions, but not the one that the change names, may mean that it is not installed.
fn unseen_definition(context: &Context, transition: Transition) -> Option<Stall> {
    let (before, after) =
        transition.both().filter(|(before, after)| before.definition != after.definition)?;
    let Lookup::Missing(name) = definition_of(context.objects, after) else { return None };
    context.definition(before)?;
    let message = format!(
        "{} moves to ComponentDefinition {}, which is not in the input; KubeBlocks applies nothing to the Cluster unless it is installed",
        after.title(),
        quoted(name)
    );
    Some(Stall::new(Direction::Out, message, "Supply that definition, or plan with `--live`."))
}

/// A scale-out waits for claims that are never made: those of the running pods for a new claim template, and
/// those of an instance template whose name is cut at its first dash.
fn claims_ahead(context: &Context, transition: Transition, workload: &Workload) -> Option<Stall> {
    let (had, has) = (&workload.before.spec.claims, &workload.after.spec.claims);
    if workload.before.layout.is_empty() || workload.created.is_empty() || has.is_empty() {
        return None;
    }
    let mut growing = workload.created.groups().iter().filter(|group| !group.ordinals.is_empty());
    let (cause, help) = match growing.find(|group| group.template.contains('-')) {
        Some(group) => (
            format!("template {} has a dash in its name", quoted(&group.template)),
            "Add the pods to a template whose name has no dash.",
        ),
        None => {
            let added = has.iter().find(|claim| had.iter().all(|earlier| earlier.name != claim.name))?;
            (
                format!("the same edit adds the claim template {}", quoted(&added.name)),
                "Add the claim template first, and scale out in a later edit.",
            )
        }
    };
    let message = format!(
        "{} cannot add pods to {}, because {cause}",
        context.release_title(),
        transition.latest.title()
    );
    Some(Stall::new(Direction::Out, message, help))
}

/// How a workload creates and deletes pods.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Pace {
    /// One at a time, each once the pod before it is ready.
    InOrder,
    /// So many at a time.
    Together(i64),
}

impl Pace {
    pub fn of(context: &Context, transition: Transition, workload: &Workload, unready: i64) -> Self {
        let set = context.objects.instance_set(&workload.name, context.namespace);
        let of_definition = || {
            let behaviour = &context.definition(transition.latest)?.behaviour;
            let is_implied = context.rules().manages_pods_as_it_updates
                && behaviour.member_strategy != MemberStrategy::Serial;
            Some(behaviour.is_parallel.unwrap_or(is_implied))
        };
        if set.and_then(|set| set.behaviour.is_parallel).or_else(of_definition) != Some(true) {
            return Pace::InOrder;
        }
        let object = transition.objects.map_or(context.object, |[_, after]| after);
        let setting =
            Layers::new(object, transition.latest, "", "").of_workload("parallelPodManagementConcurrency");
        let total = workload.after.layout.len();
        let most = match (scaled(setting, total, true), setting) {
            (Some(count), Value::String(share)) if count == total && share != "100%" => total - 1,
            (count, _) => count.unwrap_or(total).min(total),
        };
        Pace::Together(most.max(1) - unready)
    }
}

/// Whether the next pod by template and ordinal is one that has yet to come.
fn is_followed_by_new_pod(workload: &Workload, pod: &str) -> bool {
    let pods = &workload.after.layout;
    let Some(place) = pods.split(pod) else { return false };
    let later = pods.groups().iter().filter_map(|group| {
        let stem = pods.stem(group);
        let lowest = if stem == place.0 { place.1 + 1 } else { i64::MIN };
        let (first, _) =
            group.ordinals.runs().iter().find(|(_, last)| *last >= lowest).filter(|_| stem >= place.0)?;
        Some(((stem, lowest.max(*first)), group))
    });
    later
        .min_by_key(|(place, _)| *place)
        .is_some_and(|((_, ordinal), group)| workload.created.contains(&pods.name(group, ordinal)))
}

/// The workload makes one pass, and then fails over any pod that it has left of a template that is gone. A
/// conflict of writes can give it a second pass.
fn orphans(context: &Context, transition: Transition, workload: &Workload, pace: Pace) -> Option<Stall> {
    let shape = &workload.after.spec.shape;
    let is_gone = |template: &str| match template {
        "" => !shape.templates.is_empty() && shape.replicas == shape.template_replicas(),
        named => shape.template(named).is_none(),
    };
    let mut room = match pace {
        Pace::InOrder => 1,
        Pace::Together(most) => (most - workload.created.len()).max(0),
    };
    let mut left = Names::default();
    let mut template = "";
    for group in workload.deleted.groups().iter().rev().filter(|_| shape.replicas > 0) {
        let staying = group.ordinals.clone().lowest(group.ordinals.len() - room);
        room = (room - group.ordinals.len()).max(0);
        if is_gone(&group.template) && !staying.is_empty() {
            left.add(&Layout::only(&workload.deleted, group, &staying));
            template = &group.template;
        }
    }
    let (whose, help) = match template {
        "" => (
            "the last pods outside any template".to_owned(),
            "Remove those pods one at a time, and let each step finish.",
        ),
        _ => (
            format!("template {}", quoted(template)),
            "Set the template's `replicas` to 0 first, and drop it in a later edit.",
        ),
    };
    let message = format!(
        "{} can hang when {} loses {whose} in one step, leaving {left} behind",
        context.release_title(),
        transition.latest.title()
    );
    (!left.is_empty()).then(|| Stall::new(Direction::In, message, help).of(left))
}
