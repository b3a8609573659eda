use super::{Assessment, Names};
use crate::api::{Direction, Kind};
use crate::diagnostic::wording::quoted;
use crate::diagnostic::{Code, Diagnostic, Remedy};

hazard!(
    KEEPS_UNREADY_INSTANCE = "keeps-unready-instance",
    check,
    r#"
summary: A ready pod goes while an unready one stays.
details: Readiness plays no part in KubeBlocks' choice. Name the unready pod in `onlineInstancesToOffline`.
sample:
  component: {}
  pods: [ready, unready, ready]
  scale: {scaleIn: {replicaChanges: 1}}
miss: {pods: [ready, ready, unready]}
"#
);

fn check(change: &Assessment, found: &mut Vec<Diagnostic>) {
    for subject in change.subjects() {
        let (mut ready_deleted, mut unready_kept) = (Names::default(), Names::default());
        for workload in subject.effect.shrinking() {
            let facts = &workload.facts;
            if facts.pods.is_empty() && !facts.others_are_ready {
                let checks = format!("leader and readiness of {}", quoted(subject.name()));
                change.context.lacks(Kind::Pod, "its Pods", &checks, &[Code::KEEPS_UNREADY_INSTANCE]);
            }
            let mut unready = facts.unready().filter(|pod| !workload.deleted.contains(pod)).peekable();
            if unready.peek().is_none() {
                continue;
            }
            let mut ready =
                workload.deleted.pods().filter(|pod| facts.is_ready(&pod.name) == Some(true)).peekable();
            if ready.peek().is_some() {
                ready.for_each(|pod| ready_deleted.push(&pod.name));
                unready.for_each(|pod| unready_kept.push(pod));
            }
        }
        if !unready_kept.is_empty() {
            let message = format!(
                "{} loses the ready {ready_deleted} and keeps the unready {unready_kept}",
                subject.title()
            );
            let help = "Wait until it is ready, or remove the unready pod instead: `podplan suggest --remove POD` writes that change.";
            found.push(
                subject
                    .hazard(Code::KEEPS_UNREADY_INSTANCE, Direction::In, message, help, &unready_kept)
                    .with_remedy(Remedy::RemoveUnready),
            );
        }
    }
}
