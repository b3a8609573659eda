use super::{Assessment, Cause, Names, Subject};
use crate::api::Direction;
use crate::diagnostic::{Code, Diagnostic};
use crate::plan::standing::running;

hazard!(
    CHANGE_IN_PROGRESS = "change-in-progress",
    check,
    r#"
summary: What runs differs from the present spec.
details: |
  An earlier change has not finished, or has stalled. The plan starts from the pods that are really there, so it
  includes the pods that this change still has to add or remove. If KubeBlocks has not applied the present spec,
  restarts are judged against the Pods. A Pod does not show every field, so one may be missing from the list.
sample:
  component: {replicas: 1}
  pods: [ready, ready, ready]
  edit: {replicas: 2}
miss: {pods: [ready]}
"#
);

const HELP: &str = "An earlier change is under way or stuck. `podplan status` shows where it stands.";

fn check(change: &Assessment, found: &mut Vec<Diagnostic>) {
    for subject in
        change.subjects().filter(|subject| !matches!(subject.cause, Cause::Rollback | Cause::Deletion))
    {
        let mut drifted = subject.effect.workloads.iter().filter(|workload| workload.has_drifted).peekable();
        if drifted.peek().is_none() {
            found.extend(unapplied(&subject));
            continue;
        }
        let (mut surplus, mut missing) = (Names::default(), Names::default());
        for workload in drifted {
            let expected = if subject.effect.transition.stopped().0 {
                workload.specified.emptied()
            } else {
                workload.specified.clone()
            };
            surplus.add(&workload.before.layout.without(&expected));
            missing.add(&expected.without(&workload.before.layout));
        }
        let state = match (surplus.is_empty(), missing.is_empty()) {
            (true, true) => "has more shards".to_owned(),
            (true, false) => format!("lacks {missing}"),
            (false, _) => format!("still has {surplus}{}", missing.after(" and lacks ")),
        };
        let message = format!(
            "{} is not as its present spec says: it {state}. The plan starts from what runs",
            subject.title()
        );
        found.push(subject.hazard(
            Code::CHANGE_IN_PROGRESS,
            Direction::In,
            message,
            HELP,
            if surplus.is_empty() { &missing } else { &surplus },
        ));
    }
}

/// A stopped component is behind until it is started, and then has new pods anyway.
fn unapplied(subject: &Subject) -> Option<Diagnostic> {
    let (context, transition) = (subject.context, subject.effect.transition);
    transition.both().filter(|_| transition.stopped() == (false, false))?;
    let is_behind = subject
        .effect
        .workloads
        .iter()
        .any(|workload| running::is_behind(context, subject.name(), &workload.name));
    is_behind.then(|| {
        let message = format!(
            "KubeBlocks has not applied the present spec of {}, so other pods may restart than those listed",
            subject.title()
        );
        subject.hazard(Code::CHANGE_IN_PROGRESS, Direction::In, message, HELP, &Names::default())
    })
}
