use super::{Assessment, Cause, Names};
use crate::api::Direction;
use crate::diagnostic::{Code, Diagnostic};

hazard!(
    CHANGE_IN_PROGRESS = "change-in-progress",
    check,
    r#"
summary: What runs differs from the present spec.
details: |
  An earlier change has not finished, or has stalled. The plan starts from the pods that are really there, so it
  includes what that change still has to do.
sample:
  component: {replicas: 1}
  pods: [ready, ready, ready]
  edit: {replicas: 2}
miss: {pods: [ready]}
"#
);

fn check(change: &Assessment, found: &mut Vec<Diagnostic>) {
    for subject in
        change.subjects().filter(|subject| !matches!(subject.cause, Cause::Rollback | Cause::Deletion))
    {
        let mut drifted = subject.effect.workloads.iter().filter(|workload| workload.has_drifted).peekable();
        if drifted.peek().is_none() {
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
        let help = "An earlier change is under way or stuck. `podplan status` shows where it stands.";
        found.push(subject.hazard(
            Code::CHANGE_IN_PROGRESS,
            Direction::In,
            message,
            help,
            if surplus.is_empty() { &missing } else { &surplus },
        ));
    }
}
