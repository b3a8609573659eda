use super::{Assessment, Cause, Names, Subject};
use crate::api::{Direction, Kind};
use crate::diagnostic::wording::quoted;
use crate::diagnostic::{Code, Diagnostic, Remedy};
use crate::instances::Layout;
use crate::plan::effect::Stall;
use crate::plan::operations::following::BLIND_SPOTS;

hazard!(
    MAY_NEVER_FINISH = "may-never-finish",
    check,
    r#"
summary: KubeBlocks takes the change, but may never finish it.
details: |
  The message names what it waits for: pod names that a request predicts wrongly, as with flat ordinals or a
  component's own `ordinals`; resources that a template overrides; a pod that is unready or missing; or a fault of
  this release. Later requests queue behind a request that hangs. Where the release was only assumed, what it alone
  would refuse is this warning too.
sample:
  component: {ordinals: {ranges: [{start: 10, end: 19}]}}
  scale: {scaleOut: {replicaChanges: 1}}
miss: {component: {ordinals: {ranges: [{start: 0, end: 9}]}}}
"#
);

fn check(change: &Assessment, found: &mut Vec<Diagnostic>) {
    for subject in change.subjects() {
        let stalls = subject.effect.stalls.iter().cloned();
        for stall in stalls
            .chain(cannot_leave(&subject))
            .chain(awaits_other_pods(&subject))
            .chain(awaits_named_pods(&subject))
            .chain(stays_updating(&subject))
            .chain(has_no_shards(&subject))
        {
            found.push(subject.stall(Code::MAY_NEVER_FINISH, &stall));
        }
    }
}

fn awaits_named_pods(subject: &Subject) -> Option<Stall> {
    let Cause::Scaling { names, .. } = subject.cause else { return None };
    let comes = |pod: &str| subject.effect.staying().any(|workload| workload.after.layout.contains(pod));
    let awaited = names.to_online.iter().filter(|_| subject.context.rules().awaits_named_pods);
    let missing: Names = awaited.map(|pod| &**pod).filter(|pod| !comes(pod)).collect();
    (!missing.is_empty()).then(|| {
        let message = format!(
            "{} waits for {missing}, which the new count does not reach",
            subject.context.release_title()
        );
        Stall::new(Direction::Out, message, "Bring the lower ordinals online too, and give `replicaChanges`.")
            .of(missing)
            .with_remedy(Remedy::Restore)
    })
}

fn has_no_shards(subject: &Subject) -> Option<Stall> {
    let (before, after) = subject.effect.transition.both()?;
    (after.shards() == Some(0) && before.shards() != Some(0)).then(|| {
        let outcome = match subject.context.rules().crashes_without_shards {
            true => format!("{} crashes, for every Cluster,", subject.context.release_title()),
            false => "the Cluster is not Running again".to_owned(),
        };
        let message = format!("{outcome} while {} has no shards", subject.title());
        Stall::new(Direction::In, message, "Remove the sharding from the Cluster instead.")
    })
}

/// An edit is done when the Cluster is Running again, which it is not while a pod is down.
fn stays_updating(subject: &Subject) -> Option<Stall> {
    let effect = Some(subject.effect)
        .filter(|effect| effect.stalls.is_empty() && matches!(subject.cause, Cause::Edit))?;
    let moving = effect.staying().filter(|workload| workload.moves());
    let unready = moving
        .flat_map(|workload| workload.facts.unready().filter(|pod| workload.after.layout.contains(pod)));
    let unready = Some(unready.map(String::as_str).collect::<Names>()).filter(|pods| !pods.is_empty())?;
    let message = format!(
        "the pods of {} change, but it is not Running again while {unready} is not ready",
        subject.title()
    );
    Some(
        Stall::new(Direction::In, message, "Get that pod ready; KubeBlocks takes no request until then.")
            .of(unready),
    )
}

/// A pod has to be running to take itself out of its group.
fn cannot_leave(subject: &Subject) -> Option<Stall> {
    let context = subject.context;
    if !subject.definition()?.has_member_leave || matches!(subject.cause, Cause::Rollback) {
        return None;
    }
    let mut missing = Names::default();
    for workload in subject.effect.shrinking() {
        let facts = &workload.facts;
        if !workload.is_named || !(facts.has_supplied_pods || context.knows_all(Kind::Pod)) {
            let checks = format!("whether the pods of {} can leave", quoted(subject.name()));
            context.lacks(Kind::Pod, "its Pods", &checks, &[Code::MAY_NEVER_FINISH]);
            continue;
        }
        let is_there = |name: &String| {
            facts.pods.get(name).is_some_and(|pod| pod.is_supplied)
                || context.memory.touched_pods.contains(name)
        };
        workload.deleted.pods().filter(|pod| !is_there(&pod.name)).for_each(|pod| missing.push(&pod.name));
    }
    let message = format!(
        "{} must run `memberLeave` for {missing}, but no such Pod exists, so the scale-in waits",
        subject.title()
    );
    (!missing.is_empty())
        .then(|| Stall::new(Direction::In, message, "Get the pod running again first.").of(missing))
}

/// A request follows the pods that it predicts, which need not be the real ones.
fn awaits_other_pods(subject: &Subject) -> Option<Stall> {
    match subject.cause {
        Cause::Scaling { entry, .. } if entry.shards.is_none() => {}
        Cause::Rollback => {}
        _ => return None,
    }
    let (before, after) = subject.effect.transition.both()?;
    let (mut never_come, mut never_go, mut is_misled) = (Names::default(), Names::default(), false);
    for workload in subject.effect.staying() {
        let spec = &workload.after.spec;
        if !spec.is_flat
            && spec.ordinals.ranges.is_empty()
            && workload.shard_template.is_empty()
            && !after.is_stopped
        {
            continue;
        }
        let [had, has] =
            [before, after].map(|component| Layout::predicted(&workload.name, &component.spec.shape));
        let (to_come, to_go) = (has.without(&had), had.without(&has));
        let (had, has) = (&workload.specified, &workload.after.layout);
        is_misled |= !to_come.has_same_pods(&has.without(had)) || !to_go.has_same_pods(&had.without(has));
        never_come.add(&to_come.without(&workload.after.layout));
        never_go.add(&to_go.shared_with(&workload.after.layout));
    }
    if after.is_stopped {
        let message = format!(
            "{} is stopped, so the pods that the request waits for do not come until it is started",
            subject.title()
        );
        let is_waiting = !never_come.is_empty();
        return is_waiting
            .then(|| Stall::new(Direction::Out, message, "Start the component first.").of(never_come));
    }
    let (outcome, direction, awaited) = if !is_misled {
        return None;
    } else if !never_come.is_empty() {
        (format!("waits for {never_come}, which never comes"), Direction::Out, never_come)
    } else if !never_go.is_empty() {
        (format!("waits for {never_go} to go, which stays"), Direction::In, never_go)
    } else {
        let outcome = "follows other pods than the real ones, so it can report success before they are done";
        (outcome.to_owned(), Direction::In, never_go)
    };
    let message = format!("KubeBlocks changes {} but {outcome}: {BLIND_SPOTS}", subject.title());
    let help = "Make the change by editing the Cluster: `podplan suggest --as patch` writes the edit.";
    Some(Stall::new(direction, message, help).of(awaited).with_remedy(Remedy::EditCluster))
}
