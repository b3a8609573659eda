//! Where one change is unsafe or cannot say it all, the changes to make one after another: retain, add,
//! switch over, remove, and then resize what is left.

use indexmap::IndexSet;

use super::answer::{self, Answer};
use super::subject::choose_component;
use super::{Form, Goal, Ground, Scene, Step, invalid, sizes, switchover, unreachable};
use crate::api::Cluster;
use crate::diagnostic::wording::{listed, quoted};
use crate::diagnostic::{Code, Diagnostic};
use crate::input::to_yaml_comment;
use crate::plan::context::Refusal;
use crate::plan::standing::Standing;
use crate::plan::{ComponentPlan, Plan, PodChange, Reason, patch};

#[derive(Clone, Default)]
pub(super) struct Route {
    pub steps: Vec<Step>,
    pub notes: Vec<Diagnostic>,
    /// Whether the one change reaches the goal too.
    pub has_shortcut: bool,
}

/// The steps, or `None` if `whole`, the one change that makes all the goals' edits, will do.
pub(super) fn find<'a>(
    scene: Scene<'a>,
    now: &Standing<'a>,
    goals: &[Goal],
    whole: Option<&Answer>,
) -> Result<Option<Route>, Refusal> {
    let nothing = Plan::default();
    let at_once = whole.and_then(|whole| whole.edit.as_ref()).map_or(&nothing, |(_, plan)| plan);
    let unchanged = ComponentPlan::default();
    let plan_of = |goal: &Goal| {
        at_once
            .components
            .iter()
            .find(|plan| goal.component.as_ref() == Some(&plan.name))
            .unwrap_or(&unchanged)
    };
    let aims: Vec<Aim> = goals.iter().map(|goal| Aim { goal, plan: plan_of(goal) }).collect();
    let (form, one_step) = (scene.goal.form, scene.goal.one_step);
    let (retains, switches) = (aims.iter().any(Aim::retains), goals.iter().any(Goal::switches_over));
    if switches && whole.is_none() && form == Form::Patch {
        return Err(unreachable("no edit of the Cluster moves a role".into(), "Drop `--as patch`."));
    }
    // Whatever reads a patch takes one document, so a patch has steps only if the goal is of no use without.
    let may_split = !one_step
        && !scene.goal.amend
        && (form == Form::Request || retains || switches || goals.iter().any(|goal| goal.node.is_some()));
    let is_mixed =
        form == Form::Request && parts(goals).iter().filter(|(_, goals)| !goals.is_empty()).count() > 1;
    let is_risky = aims.iter().any(|aim| aim.swaps() || aim.plan.delete.iter().any(|pod| pod.role.is_some()));
    if !(retains || switches || (may_split && (is_mixed || is_risky))) {
        return Ok(None);
    }

    let has_shortcut = !retains && !switches;
    let mut walk = Walk { scene, standing: now.clone(), route: Route { has_shortcut, ..Route::default() } };
    let mut take_all = || {
        if retains {
            walk.take("Keep the disks of pods that go".into(), Form::Patch, |ground| retain(ground, &aims))?;
        }
        let added = if may_split { walk.add(&aims) } else { Vec::new() };
        aims.iter().try_for_each(|aim| walk.switch_over(aim, may_split))?;
        if walk.route.steps.is_empty() && !is_mixed {
            return Ok(());
        }
        let [(title, mut scales), mut resources, mut disks] = parts(goals);
        if scene.goal.amend {
            scales = goals.iter().filter(|goal| goal.edits()).cloned().collect();
            (resources.1, disks.1) = Default::default();
        }
        scales.retain(|goal| added.iter().all(|aim| aim.goal.component != goal.component));
        walk.reach(title.into(), &scales)?;
        walk.remove(&added, at_once.diagnostics.iter().any(|found| found.code == Code::LOSES_QUORUM))?;
        [resources, disks].into_iter().try_for_each(|(title, goals)| walk.reach(title.into(), &goals))?;
        aims.iter().try_for_each(|aim| aim.verify(&walk.route.steps))
    };
    match (take_all(), walk.route.steps.len()) {
        // The one change is still an answer, and its plan says what is unsafe about it.
        (Err(_), _) if has_shortcut => Ok(None),
        (Err(errors), _) => Err(errors),
        (Ok(()), 0) => Ok(None),
        (Ok(()), count @ 2..) if one_step => {
            Err(invalid(format!("the goal takes {count} steps"), "Drop `--one-step`, or ask for less."))
        }
        (Ok(()), _) => Ok(Some(walk.route)),
    }
}

/// The steps as YAML documents, in order.
pub(super) fn text(steps: &[Step]) -> String {
    if let [only] = steps {
        return only.text.clone();
    }
    let documents = steps.iter().zip(1..).map(|(step, number)| {
        let heading = to_yaml_comment(&format!("Step {number} of {}: {}", steps.len(), step.title));
        format!("---\n{heading}{}", step.text)
    });
    let advice =
        "Let each step finish before the next, as `podplan apply` does and `kubectl apply` does not.";
    to_yaml_comment(advice) + &documents.collect::<String>()
}

/// The goals, split by the type of request that each part takes.
fn parts(goals: &[Goal]) -> [(&'static str, Vec<Goal>); 3] {
    let part = |cut: fn(Goal) -> Goal| goals.iter().cloned().map(cut).filter(Goal::edits).collect();
    [
        ("Scale", part(|goal| Goal { cpu: None, memory: None, storage: Default::default(), ..goal })),
        (
            "Change CPU and memory",
            part(|Goal { component, cpu, memory, .. }| Goal { component, cpu, memory, ..Goal::default() }),
        ),
        (
            "Expand the disks",
            part(|Goal { component, storage, .. }| Goal { component, storage, ..Goal::default() }),
        ),
    ]
}

/// A component's goal, and what it comes to as one change.
#[derive(Clone, Copy)]
struct Aim<'a> {
    goal: &'a Goal,
    plan: &'a ComponentPlan,
}

impl Aim<'_> {
    fn retains(&self) -> bool {
        self.goal.keep_disks && self.plan.totals.volumes_deleted > 0
    }

    /// Whether pods go that hold data or a role, or the last that serve, while others come.
    /// A shard cannot grow alone, so its pods are swapped at once.
    fn swaps(&self) -> bool {
        let plan = self.plan;
        let is_felt = self.goal.node.is_some()
            || plan.totals.volumes_deleted + plan.totals.volumes_kept > 0
            || plan.delete.iter().any(|pod| pod.role.is_some())
            || plan.delete.len() as i64 == plan.before.replicas;
        is_felt && !self.goal.replace.is_empty() && !plan.create.is_empty() && plan.before.shards.is_none()
    }

    fn going(&self) -> IndexSet<&str> {
        self.plan.delete.iter().map(|pod| &*pod.name).collect()
    }

    fn blank(&self) -> Goal {
        Goal { component: self.goal.component.clone(), ..Goal::default() }
    }

    /// The goal of creating the new pods and deleting none.
    fn addition(&self) -> Goal {
        let ComponentPlan { before, create, .. } = self.plan;
        let mut goal = Goal { restore: self.goal.restore.clone(), ..self.blank() };
        goal.replicas = i32::try_from(before.replicas + create.len() as i64).ok();
        for PodChange { template, .. } in create.iter().filter(|pod| !pod.template.is_empty()) {
            let had = before.instances.iter().find(|had| had.name == *template).map_or(0, |had| had.replicas);
            *goal.templates.entry(template.to_string()).or_insert(had as i32) += 1;
        }
        goal
    }

    /// Checks that the steps delete the pods that the one change would, and no disk that is to be kept.
    fn verify(&self, steps: &[Step]) -> Result<(), Refusal> {
        let plans =
            || steps.iter().flat_map(|step| &step.plan.components).filter(|plan| plan.name == self.plan.name);
        let gone: IndexSet<&str> = plans().flat_map(|plan| &plan.delete).map(|pod| &*pod.name).collect();
        let problem = if gone != self.going() {
            format!("would delete {}", listed(&Vec::from_iter(gone)))
        } else if self.goal.keep_disks && plans().any(|plan| plan.totals.volumes_deleted > 0) {
            "would delete disks even with `Retain`".to_owned()
        } else {
            return Ok(());
        };
        let message = format!("the steps that podplan finds for {} {problem}", quoted(&self.plan.name));
        Err(unreachable(message, "Ask for one thing at a time."))
    }
}

/// The edit that sets `Retain`. A removed shard follows `whenDeleted`, as it stood before the removal.
fn retain(ground: &Ground, aims: &[Aim]) -> Result<Answer, Refusal> {
    let mut edited = patch::manifest(ground.object);
    let release = ground.start.release.name;
    for Aim { goal, plan } in aims.iter().filter(|aim| aim.retains()) {
        let component = choose_component(ground.cluster, goal)?;
        let loses_shards = plan.shard_changes.as_ref().is_some_and(|shards| shards.deleted > 0);
        let loses_pods = !loses_shards
            || plan.after.replicas < plan.before.replicas
            || plan.delete.iter().any(|pod| pod.reason != Reason::ShardRemoved);
        for (key, is_needed, is_obeyed) in [
            ("whenScaled", loses_pods, release.rules().retains_when_scaled),
            ("whenDeleted", loses_shards, release.rules().retains_when_deleted),
        ] {
            if is_needed && !is_obeyed {
                let message = format!("KubeBlocks {release} cannot keep the disks of {}", component.title());
                return Err(unreachable(
                    message,
                    "Back the data up first, or set the volumes' reclaim policy to `Retain`.",
                ));
            } else if is_needed {
                sizes::retain(component, &mut edited, key)?;
            }
        }
    }
    let (plan, result) = answer::plan_edit(ground, &Cluster::read(&edited, None), &edited)?;
    Ok(Answer {
        request: Err("no request sets a retention policy".into()),
        edit: Some((edited, plan)),
        result,
    })
}

/// The steps so far, and the Cluster as they leave it.
#[derive(Clone)]
struct Walk<'a> {
    scene: Scene<'a>,
    standing: Standing<'a>,
    route: Route,
}

impl Walk<'_> {
    /// Adds a step, unless it changes nothing.
    fn take(
        &mut self,
        title: String,
        form: Form,
        find: impl FnOnce(&Ground) -> Result<Answer, Refusal>,
    ) -> Result<(), Refusal> {
        let mut start = self.scene.start(&self.standing, form).into_owned();
        let answer = find(&self.scene.ground(&self.standing, &start, &self.route.steps))?;
        if answer.edit.as_ref().is_some_and(|(_, plan)| plan.changed.is_empty()) {
            return Ok(());
        }
        let (step, note, result) = answer.into_step(self.scene.goal, form, title)?;
        start.advance(result, &step.plan.components, &serde_json::Value::Null);
        self.standing = start;
        self.route.steps.push(step);
        self.route.notes.extend(note);
        Ok(())
    }

    fn reach(&mut self, title: String, goals: &[Goal]) -> Result<(), Refusal> {
        if goals.is_empty() {
            return Ok(());
        }
        self.take(title, self.scene.goal.form, |ground| answer::reach(ground, goals))
    }

    fn look<T>(&self, look: impl FnOnce(&Ground) -> T) -> T {
        let start = self.scene.start(&self.standing, self.scene.goal.form);
        look(&self.scene.ground(&self.standing, &start, &self.route.steps))
    }

    /// Adds the new pods ahead of the removal wherever that can finish, and gives the aims for which it did.
    fn add<'g>(&mut self, aims: &[Aim<'g>]) -> Vec<Aim<'g>> {
        let mut added = Vec::new();
        for aim in aims.iter().filter(|aim| aim.swaps()) {
            let going = aim.going();
            // A request ends only when every pod is ready, so one that is down has to go at once.
            let is_down = |ground: &Ground| {
                ground.observing(choose_component(ground.cluster, aim.goal)?, |_, all| {
                    all.iter().flat_map(|workload| workload.facts.unready()).any(|pod| going.contains(&**pod))
                })
            };
            let coming: Vec<_> = aim.plan.create.iter().map(|pod| &pod.name).collect();
            let mut trial = self.clone();
            let title = format!("Add {}, and wait until ready", listed(&coming));
            let is_sound = |step: &Step| {
                let created = step.plan.components.iter().flat_map(|plan| &plan.create).map(|pod| &pod.name);
                step.plan.totals.pods_deleted == 0 && created.eq(coming.iter().copied())
            };
            if self.look(is_down) == Ok(false)
                && trial.reach(title, &[aim.addition()]).is_ok()
                && trial.route.steps.last().is_some_and(is_sound)
            {
                *self = trial;
                added.push(*aim);
            }
        }
        added
    }

    fn switch_over(&mut self, aim: &Aim, may_add_one: bool) -> Result<(), Refusal> {
        let (goal, going) = (aim.goal, aim.going());
        let take = |walk: &mut Self, handover: switchover::Handover| {
            walk.take(handover.title(), Form::Request, |ground| {
                switchover::request(ground, choose_component(ground.cluster, goal)?, &handover)
            })
        };
        if goal.switches_over() {
            let asked = |ground: &Ground| {
                switchover::asked(ground, choose_component(ground.cluster, goal)?, goal.successor(), &going)
            };
            take(self, self.look(asked)?)?;
        }
        if may_add_one {
            let needed =
                |ground: &Ground| switchover::needed(ground, choose_component(ground.cluster, goal)?, &going);
            for handover in self.look(needed)? {
                // If KubeBlocks would refuse it, the removal's plan still warns that the leader goes.
                take(self, handover).ok();
            }
        }
        Ok(())
    }

    /// Removes the pods whose successors are there: one at a time, if a quorum depends on that.
    fn remove(&mut self, added: &[Aim], is_one_at_a_time: bool) -> Result<(), Refusal> {
        for aim in added {
            let going = Vec::from_iter(aim.going());
            for pods in going.chunks(if is_one_at_a_time { 1 } else { going.len().max(1) }) {
                let goal = Goal { remove: pods.iter().map(|pod| (*pod).to_owned()).collect(), ..aim.blank() };
                self.reach(format!("Remove {}", listed(pods)), &[goal])?;
            }
        }
        Ok(())
    }
}
