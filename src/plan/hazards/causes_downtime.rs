use super::{Assessment, Cause, Names, Subject};
use crate::api::Direction;
use crate::diagnostic::wording::{counted, quoted};
use crate::diagnostic::{Code, Diagnostic};
use crate::plan::effect::{Low, Workload, majority};

hazard!(
    CAUSES_DOWNTIME = "causes-downtime",
    check,
    r#"
summary: At some moment no pod serves, or no majority of the voters.
details: |
  A stop, the restart of a lone replica and a rollout that takes many pods at once all leave clients without a
  database for a while. So does restarting one of two voters. Add a replica first, or choose the time.
sample:
  component: {replicas: 1}
  edit: {env: [{name: TZ, value: UTC}]}
miss: {component: {replicas: 3}}
"#
);

fn check(change: &Assessment, found: &mut Vec<Diagnostic>) {
    for subject in change.subjects().filter(|subject| !matches!(subject.cause, Cause::Deletion)) {
        let (effect, transition) = (subject.effect, subject.effect.transition);
        for workload in effect.staying().filter(|workload| !workload.rollout.pods.is_empty()) {
            doubt_rollout(&subject, workload);
        }
        // Where the data goes too, `deletes-all-data` has said more.
        let is_covered = transition.after.is_none() && !effect.emptied.is_empty();
        let counted = effect.workloads.iter().filter(|workload| {
            !is_covered && (transition.after.is_none() || workload.fate == crate::plan::Fate::Kept)
        });
        let lows = counted.filter_map(|workload| Some((workload, Low::of(transition, workload)?)));
        let mut outages = lows.filter(|(_, low)| low.serving <= 0 || low.loses_quorum()).peekable();
        let Some((workload, low)) = outages.peek().copied() else { continue };
        let mut pods = Names::default();
        for (workload, _) in outages.filter(|(workload, _)| workload.is_named) {
            pods.add(&workload.deleted);
            workload.rollout.pods.iter().for_each(|pod| pods.push(&pod.name));
        }
        let (problem, help) = describe(&subject, workload, low);
        let hazard = subject.hazard(
            Code::CAUSES_DOWNTIME,
            Direction::In,
            format!("{} {problem}", subject.title()),
            help,
            &pods,
        );
        found.push(
            subject.point_at(hazard, |difference| workload.rollout.effects.contains_key(&*difference.field)),
        );
    }
}

fn describe(subject: &Subject, workload: &Workload, low: Low) -> (String, &'static str) {
    let transition = subject.effect.transition;
    match low.rolling_vote {
        _ if transition.stopped().1 => (
            "is stopped, so no pod serves until it is started".into(),
            "Its disks stay. Make sure that nothing needs it.",
        ),
        _ if workload.after.layout.is_empty() => {
            ("is left with no pod to serve".into(), "Make sure that nothing needs it.")
        }
        _ if workload.remaining().is_empty() => (
            "loses all of its pods before the new ones serve".into(),
            "Add the new pods first, and remove the old ones in a second step.",
        ),
        Some((up, voters)) if low.serving > 0 => (
            format!(
                "has {up} of its {} up while it restarts, short of the majority of {}",
                counted(voters, "voter"),
                majority(voters)
            ),
            "Restart fewer pods at a time, with `instanceUpdateStrategy`, or run at least three voters.",
        ),
        _ if workload.after.layout.len() == 1 => (
            "has only one pod, so nothing serves while it restarts".into(),
            "Add a replica first, or choose a time when it may be down.",
        ),
        _ => (
            "restarts all of its ready pods at once".into(),
            "Lower `maxUnavailable` in its `instanceUpdateStrategy`.",
        ),
    }
}

fn doubt_rollout(subject: &Subject, workload: &Workload) {
    let is_wide = workload.rollout.pods.windows(2).any(|pair| pair[0].wave == pair[1].wave);
    if is_wide || workload.after.layout.len() == 2 {
        subject.doubt_voters(workload, Code::CAUSES_DOWNTIME);
    }
    if workload.rollout.is_guessed {
        let check =
            format!("how {} updates its pods (needs its ComponentDefinition)", quoted(subject.name()));
        subject.context.doubt(check, &[]);
    }
}
