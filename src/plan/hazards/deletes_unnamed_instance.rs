use super::{Assessment, Cause, Names};
use crate::api::Direction;
use crate::diagnostic::{Code, Diagnostic};

hazard!(
    DELETES_UNNAMED_INSTANCE = "deletes-unnamed-instance",
    check,
    r#"
summary: The request names pods, and another one goes too.
details: |
  When `replicaChanges` is larger than the list, the rest is taken from the highest ordinals. Name every pod, or
  leave `replicaChanges` out.
sample:
  component: {}
  scale: {scaleIn: {replicaChanges: 2, onlineInstancesToOffline: [demo-db-1]}}
miss: {scale: {scaleIn: {replicaChanges: 1}}}
"#
);

fn check(change: &Assessment, found: &mut Vec<Diagnostic>) {
    for subject in change.subjects() {
        let Cause::Scaling { entry, names } = subject.cause else { continue };
        // With names only for the scale-out, a scale-in by count is what was asked for.
        let only_brings_back = !entry.names(Direction::Out).is_empty() && entry.scale_in.is_none();
        if entry.names(Direction::In).is_empty() && !only_brings_back {
            continue;
        }
        let is_unnamed = |pod: &&str| names.to_offline.binary_search_by(|name| (**name).cmp(pod)).is_err();
        let others: Names =
            subject.effect.plan.delete.iter().map(|pod| &*pod.name).filter(is_unnamed).collect();
        if !others.is_empty() {
            let message = format!("{} also loses {others}, which the request does not name", subject.title());
            let help =
                "Name every pod that should go, and let `replicaChanges` equal their number or leave it out.";
            found.push(subject.hazard(Code::DELETES_UNNAMED_INSTANCE, Direction::In, message, help, &others));
        }
    }
}
