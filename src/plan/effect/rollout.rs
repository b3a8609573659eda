//! Which of the pods that stay are updated, how, and in what order.

use std::cmp::Reverse;
use std::sync::Arc;

use indexmap::IndexMap;
use serde_json::Value;

use super::causes::{self, Cause, Layers, Takes};
use super::lagging;
use super::{Action, Names, Stall, Transition, Workload};
use crate::api::{Behaviour, Direction, MemberStrategy};
use crate::diagnostic::wording::quoted;
use crate::instances::{Group, Layout, OrdinalSet};
use crate::plan::budget::Budget;
use crate::plan::context::{Context, Refusal};
use crate::plan::standing::{Facts, running};
use crate::plan::{Feature, FieldEffect, How, PodRestart};

#[derive(Default)]
pub(in crate::plan) struct Rollout {
    /// The pods that are interrupted, in order.
    pub pods: Vec<PodRestart>,
    /// What each field that differs comes to, at worst.
    pub effects: IndexMap<&'static str, FieldEffect>,
    /// Whether some pod has to be updated, if only in place.
    pub is_due: bool,
    /// Why the policies keep it from finishing.
    pub stall: Option<Stall>,
    /// Whether the order was worked out without the definition.
    pub is_guessed: bool,
    updates: Vec<Update>,
}

/// Pods that the same fields bear on.
struct Update {
    pods: Layout,
    causes: Vec<Cause>,
}

/// Causes by the shard template and the instance template before and after, since shards are alike.
pub(super) type Known = IndexMap<[String; 4], Vec<Cause>>;

impl Rollout {
    /// Finds the pods that differ. `order` then needs their roles.
    pub(super) fn new(
        context: &Context,
        transition: Transition,
        workload: &Workload,
        known: &mut Known,
    ) -> Self {
        let (Some((before, after)), Some([had, has])) = (transition.both(), transition.objects) else {
            return Self::default();
        };
        let remaining = workload.remaining();
        let lagging = lagging_pods(context, &after.name, workload);
        let mut updates = Vec::new();
        for group in remaining.groups() {
            // With flat ordinals a pod can keep its name and change its template.
            let shares_names =
                |earlier: &&Group| workload.before.layout.stem(earlier) == remaining.stem(group);
            for earlier in workload.before.layout.groups().iter().filter(shares_names) {
                let pods = remaining.only(group, &earlier.ordinals);
                if pods.is_empty() {
                    continue;
                }
                let (from, to) = (&workload.before.shard_template, &workload.after.shard_template);
                let key = [from, &*earlier.template, to, &*group.template].map(str::to_owned);
                let sides = || {
                    [
                        Layers::new(had, before, from, &earlier.template),
                        Layers::new(has, after, to, &group.template),
                    ]
                };
                let mut causes =
                    known.entry(key).or_insert_with(|| causes::between(context, sides())).clone();
                causes.extend(
                    (transition.action == Some(&Action::Restart)).then_some(("restart", Takes::NewPod)),
                );
                let (mut apart, own) = (Vec::new(), &pods.groups()[0]);
                for (name, pod) in &lagging {
                    let Some((_, ordinal)) = pods.find(name) else { continue };
                    let only = pods.only(own, &OrdinalSet::from_ranges(vec![(ordinal, ordinal)]));
                    updates.push(Update {
                        pods: only,
                        causes: lagging::correct(context, &causes, sides(), pod),
                    });
                    apart.push((ordinal, ordinal));
                }
                let pods = pods.only(own, &own.ordinals.without(&OrdinalSet::from_ranges(apart)));
                updates.push(Update { pods, causes });
            }
        }
        updates.retain(|update| !update.causes.is_empty() && !update.pods.is_empty());
        Self { updates, ..Self::default() }
    }

    pub(super) fn has_updates(&self) -> bool {
        !self.updates.is_empty()
    }

    /// Applies the policies, and puts the pods in waves.
    pub(super) fn order(
        &mut self,
        context: &Context,
        transition: Transition,
        workload: &Workload,
    ) -> Result<(), Refusal> {
        let Some([_, object]) = transition.objects else { return Ok(()) };
        let spec = Layers::new(object, transition.latest, &workload.shard_template, "");
        let set = context.objects.instance_set(&workload.name, context.namespace);
        let behaviour = context
            .definition(transition.latest)
            .map(|definition| &definition.behaviour)
            .or(set.map(|set| &set.behaviour));
        self.is_guessed = behaviour.is_none();
        let policies = Policies { context, spec, behaviour, title: transition.latest.title() };
        let (mut interrupted, mut limited) = (Vec::new(), Vec::new());
        for update in std::mem::take(&mut self.updates) {
            let (effect, fields) = policies.apply(&update.causes, self);
            self.is_due |= effect != FieldEffect::None;
            if effect >= FieldEffect::Restart
                || (effect == FieldEffect::InPlace && context.rules().limits_quiet_updates)
            {
                limited.push(update.pods.clone());
            }
            if effect >= FieldEffect::Restart {
                interrupted.push((
                    update.pods,
                    if effect == FieldEffect::Restart { How::InPlace } else { How::Recreate },
                    fields,
                ));
            }
        }
        if self.is_due && spec.updates_on_delete() {
            let message = format!(
                "{} updates a pod only when someone deletes it, so the change waits until then",
                policies.title
            );
            let help = "Delete the pods one at a time yourself, the leader last, or drop `instanceUpdateStrategy.type: OnDelete`.";
            let mut waiting = Names::default();
            interrupted.drain(..).for_each(|(pods, ..)| waiting.add(&pods));
            self.stall = Some(Stall::new(Direction::Out, message, help).of(waiting));
            return Ok(());
        }
        for (pods, how, reason) in interrupted {
            context.budget.spend_pods(pods.len())?;
            context.budget.spend(pods.len(), Budget::NAME_COST + workload.name.len() as i64)?;
            self.pods.extend(pods.pods().map(|pod| PodRestart {
                role: workload.facts.role(&pod.name).map(|role| role.name.clone()),
                name: pod.name,
                template: pod.template,
                reason: reason.clone(),
                wave: 0,
                how,
            }));
        }
        self.pods.sort_by_cached_key(|pod| turn(workload, &pod.name));
        policies.limit(workload, &limited, self);
        policies.assign_waves(workload, &mut self.pods);
        Ok(())
    }

    /// Rebuilt pods go all at once, whatever the policies.
    pub(super) fn rebuilding(workload: &Workload, names: &[String]) -> Self {
        let rebuilt = |name: &String| {
            Some(PodRestart {
                name: name.clone(),
                template: workload.after.layout.find(name)?.0.template.clone(),
                role: workload.facts.role(name).map(|role| role.name.clone()),
                reason: "rebuild".into(),
                wave: 1,
                how: How::Recreate,
            })
        };
        Self { pods: names.iter().filter_map(rebuilt).collect(), ..Self::default() }
    }
}

/// Where KubeBlocks is behind, the name and object of each Pod that shows what it runs.
fn lagging_pods<'c>(
    context: &Context<'c>,
    component: &str,
    workload: &Workload,
) -> Vec<(&'c str, &'c Value)> {
    let Some(input) =
        context.input.filter(|_| workload.is_named && running::is_behind(context, component, &workload.name))
    else {
        return Vec::new();
    };
    let pods =
        running::supplied(context, &workload.before.layout).into_iter().filter(|pod| !pod.is_being_deleted);
    let objects = pods.filter_map(|pod| Some((&*pod.name, input.whole_object(pod.document?))));
    objects.filter(|(_, object)| object["spec"]["containers"][0]["image"].is_string()).collect()
}

/// Lower priorities go first, then later templates, then higher ordinals.
fn turn(workload: &Workload, pod: &str) -> (i64, Reverse<(String, i64)>) {
    let (stem, ordinal) = workload.after.layout.split(pod).unwrap_or_default();
    (priority(&workload.facts, pod), Reverse((stem.to_owned(), ordinal)))
}

fn priority(facts: &Facts, pod: &str) -> i64 {
    facts.role(pod).map_or(0, |role| role.priority)
}

struct Policies<'p> {
    context: &'p Context<'p>,
    spec: Layers<'p>,
    behaviour: Option<&'p Behaviour>,
    title: String,
}

impl Policies<'_> {
    /// What these differences together do to a pod, and the fields that decide it.
    fn apply(&self, causes: &[Cause], rollout: &mut Rollout) -> (FieldEffect, Arc<str>) {
        let is_upgrade =
            self.context.rules().has_upgrade_policy && causes.iter().any(|(_, takes)| *takes == Takes::Image);
        let key = Some("podUpgradePolicy")
            .filter(|key| is_upgrade && !self.spec.of_workload(key).is_null())
            .unwrap_or("podUpdatePolicy");
        let policy = self.spec.of_workload(key);
        let of_definition = |behaviour: &Behaviour| {
            if is_upgrade { behaviour.recreates_on_upgrade } else { behaviour.recreates_on_update }
        };
        let recreates =
            policy == "Recreate" || policy == "ReCreate" || self.behaviour.is_some_and(of_definition);
        let has = |feature| self.context.has_feature(feature);
        let effect_of = |takes: Takes| match takes {
            Takes::Unknown => FieldEffect::Unjudged,
            Takes::Resize if has(Feature::IgnoreResize) => FieldEffect::None,
            Takes::NewPod => FieldEffect::Recreate,
            _ if recreates => FieldEffect::Recreate,
            Takes::Resize if !has(Feature::InPlaceResize) => FieldEffect::Recreate,
            Takes::Image => FieldEffect::Restart,
            Takes::Resize | Takes::Metadata => FieldEffect::InPlace,
        };
        for (field, takes) in causes {
            let worst = rollout.effects.entry(field).or_default();
            *worst = effect_of(*takes).max(*worst);
        }
        let judged = || {
            causes
                .iter()
                .map(|(field, takes)| (*field, effect_of(*takes)))
                .filter(|(_, effect)| *effect != FieldEffect::Unjudged)
        };
        let effect = judged().map(|(_, effect)| effect).max().unwrap_or_default();
        let mut fields: Vec<_> =
            judged().filter(|(_, effect)| *effect >= FieldEffect::Restart).map(|(field, _)| field).collect();
        fields.dedup();
        let fields = fields.join(", ");
        if effect == FieldEffect::Recreate && policy == "StrictInPlace" && !recreates {
            let message = format!(
                "{} needs new pods for {}, which `{key}: StrictInPlace` forbids, so it stays Updating",
                self.title,
                quoted(&fields)
            );
            rollout.stall = Some(Stall::new(
                Direction::Out,
                message,
                &format!("Set `{key}: PreferInPlace` in the same edit."),
            ));
        }
        (effect, fields.into())
    }

    /// A setting of the rolling update as a number of pods. Before 1.0 they stand one level up.
    fn setting(&self, keys: &[&str], total: i64, rounds_up: bool) -> Option<i64> {
        let strategy = self.spec.of_workload("instanceUpdateStrategy");
        let value = keys
            .iter()
            .flat_map(|key| [&strategy["rollingUpdate"][key], &strategy[key]])
            .find(|value| !value.is_null())?;
        scaled(value, total, rounds_up)
    }

    fn partition(&self, total: i64) -> Option<i64> {
        self.setting(&["replicas", "partition"], total, self.context.rules().rounds_partition_up)
    }

    /// Leaves out the pods beyond a partition. `due` are the pods whose update it can hold back.
    fn limit(&self, workload: &Workload, due: &[Layout], rollout: &mut Rollout) {
        let pods = &workload.after.layout;
        let is_limit =
            |count: &i64| *count < pods.len() && (self.context.rules().partitions_rollouts || *count == 0);
        let Some(count) = self.partition(pods.len()).filter(is_limit).filter(|_| !due.is_empty()) else {
            return;
        };
        if self.context.budget.spend(pods.len(), Budget::NAME_COST).is_err() {
            return;
        }
        let mut all: Vec<_> = pods.pods().collect();
        all.sort_by_cached_key(|pod| turn(workload, &pod.name));
        let beyond = &all[count.max(0) as usize..];
        let first_left = turn(workload, &beyond[0].name);
        rollout.pods.truncate(rollout.pods.partition_point(|pod| turn(workload, &pod.name) < first_left));
        let beyond = beyond.iter().map(|pod| &*pod.name);
        let left: Names = beyond.filter(|pod| due.iter().any(|pods| pods.contains(pod))).collect();
        if !left.is_empty() {
            let message = format!(
                "{} updates only its first {count} pods, so it stays Updating with {left} as they are",
                self.title
            );
            let help = "Raise or remove that limit in `instanceUpdateStrategy` when the first pods have proved good.";
            rollout.stall = Some(Stall::new(Direction::Out, message, help).of(left));
        }
    }

    /// Whatever the members' strategy, no more than `maxUnavailable` pods are down together.
    fn assign_waves(&self, workload: &Workload, pods: &mut [PodRestart]) {
        let (facts, total) = (&workload.facts, workload.after.layout.len());
        let batch =
            self.partition(total).filter(|_| !self.context.rules().partitions_rollouts).unwrap_or(total);
        let most = self.setting(&["maxUnavailable"], total, false).unwrap_or(1).min(batch).max(1) as usize;
        let strategy = match self.behaviour {
            Some(behaviour) if !facts.declared_roles.is_empty() => behaviour.member_strategy,
            _ => MemberStrategy::Parallel,
        };
        let lowest_voter = facts
            .declared_roles
            .iter()
            .filter(|role| role.votes)
            .map(|role| role.priority)
            .min()
            .unwrap_or(i64::MAX);
        let highest = facts.declared_roles.iter().map(|role| role.priority).max().unwrap_or(0);
        let others = pods.partition_point(|pod| priority(facts, &pod.name) < lowest_voter);
        let below_leader = pods.partition_point(|pod| priority(facts, &pod.name) < highest).max(others);
        let tier = |index: usize| match strategy {
            MemberStrategy::Serial => index,
            MemberStrategy::Parallel => 0,
            MemberStrategy::BestEffortParallel => {
                [others, others + (below_leader - others) / 2, below_leader]
                    .iter()
                    .filter(|end| index >= **end)
                    .count()
            }
        };
        let (mut wave, mut size) = (0, 0);
        for (index, pod) in pods.iter_mut().enumerate() {
            if index == 0 || size == most || tier(index) != tier(index - 1) {
                (wave, size) = (wave + 1, 0);
            }
            (pod.wave, size) = (wave, size + 1);
        }
    }
}

/// A number, or a percentage of `total`.
pub(super) fn scaled(value: &Value, total: i64, rounds_up: bool) -> Option<i64> {
    let Some(percent) = value.as_str() else { return value.as_i64() };
    let share = i64::from(percent.strip_suffix('%')?.parse::<i32>().ok()?).saturating_mul(total);
    Some(if rounds_up { share.saturating_add(99) } else { share } / 100)
}
