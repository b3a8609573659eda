use super::{Assessment, Names};
use crate::api::Direction;
use crate::diagnostic::wording::counted;
use crate::diagnostic::{Code, Diagnostic};

hazard!(
    AFFECTS_EVERY_SHARD = "affects-every-shard",
    check,
    r#"
summary: A replica change multiplies over the shards.
details: |
  On a sharding, `scaleIn` and `scaleOut` change the replicas of each shard. To change the number of shards, set
  `shards`.
sample:
  sharding: {}
  scale: {scaleOut: {replicaChanges: 1}}
miss: {scale: {scaleOut: null, shards: 4}}
"#
);

fn check(change: &Assessment, found: &mut Vec<Diagnostic>) {
    for subject in change.subjects() {
        let (effect, plan) = (subject.effect, &subject.effect.plan);
        let resized =
            effect.staying().filter(|workload| !workload.created.is_empty() || !workload.deleted.is_empty());
        let shards: i64 = resized.map(|workload| workload.count).sum();
        let (was_stopped, is_stopped) = effect.transition.stopped();
        if shards < 2 || was_stopped != is_stopped {
            continue;
        }
        let (direction, pods) = if plan.totals.pods_deleted > 0 {
            (Direction::In, &plan.delete)
        } else {
            (Direction::Out, &plan.create)
        };
        let message = format!(
            "the replica change applies to each of {} of {}: {} created and {} deleted in all",
            counted(shards, "shard"),
            subject.title(),
            counted(plan.totals.pods_created, "pod"),
            plan.totals.pods_deleted
        );
        let help = "To change the number of shards instead, set `shards`.";
        found.push(subject.hazard(
            Code::AFFECTS_EVERY_SHARD,
            direction,
            message,
            help,
            &Names::of_pods(pods),
        ));
    }
}
