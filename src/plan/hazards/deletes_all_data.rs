use super::{Assessment, Names};
use crate::api::Direction;
use crate::diagnostic::{Code, Diagnostic};
use crate::validate::sharding_definition_of;

hazard!(
    DELETES_ALL_DATA = "deletes-all-data",
    check,
    r#"
summary: The last disk of a component or of a shard goes.
details: |
  A scale-in deletes a copy of the data, and this deletes all of them. A policy can allow `deletes-volumes` for
  routine scaling and still deny this. For a shard, the message says whether its definition has an action that
  could move the data first.
sample:
  sharding:
    template:
      volumeClaimTemplates: [{name: data, spec: {resources: {requests: {storage: 20Gi}}}}]
  scale: {shards: 2}
miss: {scale: {shards: null, scaleIn: {replicaChanges: 1}}}
"#
);

fn check(change: &Assessment, found: &mut Vec<Diagnostic>) {
    for subject in change.subjects().filter(|subject| !subject.effect.emptied.is_empty()) {
        let (effect, component) = (subject.effect, subject.effect.transition.latest);
        let message = if component.sharding.is_some() && effect.transition.after.is_some() {
            let shards = if effect
                .emptied
                .first()
                .iter()
                .all(|name| effect.named().any(|shard| shard.name == *name))
            {
                effect.emptied.to_string()
            } else {
                "a shard".to_owned()
            };
            let action = match sharding_definition_of(change.context.objects, component).found() {
                Some(definition) if definition.behaviour.has_shard_removal => {
                    "its definition has a `shardRemove` action, which may move the data first"
                }
                None if component.sharding.as_ref().is_some_and(|sharding| sharding.definition.is_some()) => {
                    "whether an action moves the data first is in its ShardingDefinition"
                }
                _ if subject
                    .definition()
                    .is_some_and(|definition| definition.behaviour.has_pre_terminate) =>
                {
                    "its definition has a `preTerminate` action, which may move the data first"
                }
                _ => "no action is known to move the data first",
            };
            format!("{} loses every disk of {shards}; {action}", subject.title())
        } else {
            format!("{} loses its last disk, and no copy of its data is left in the Cluster", subject.title())
        };
        let help = "Take a backup first, and check that it can be restored.";
        found.push(subject.hazard(
            Code::DELETES_ALL_DATA,
            Direction::In,
            message,
            help,
            &Names::of_pods(&effect.plan.delete),
        ));
    }
}
