use super::{Assessment, Cause, Names};
use crate::api::Direction;
use crate::diagnostic::wording::counted;
use crate::diagnostic::{Code, Diagnostic};

hazard!(
    REMOVES_SHARD = "removes-shard",
    check,
    r#"
summary: A whole shard goes with its data.
details: |
  The shards whose names sort last go, not the newest or the emptiest, and a running request for that cannot be
  cancelled. Move their data first. From KubeBlocks 1.1, to choose the shard, list it in the sharding's `offline`;
  `podplan suggest --remove SHARD` writes that edit.
sample:
  sharding: {}
  scale: {shards: 2}
miss: {scale: {shards: 4}}
"#
);

fn check(change: &Assessment, found: &mut Vec<Diagnostic>) {
    for subject in change.subjects().filter(|subject| !matches!(subject.cause, Cause::Deletion)) {
        let plan = &subject.effect.plan;
        let Some(shards) = plan.shard_changes.as_ref().filter(|shards| shards.deleted > 0) else { continue };
        let which = match &shards.deleted_names[..] {
            [] => "; the names that sort last go, not the newest".to_owned(),
            names => {
                format!(": {}", names.iter().map(String::as_str).collect::<Names>().out_of(shards.deleted))
            }
        };
        let data = if shards.deleted == 1 { "its data" } else { "their data" };
        let message =
            format!("{} loses {} with {data}{which}", subject.title(), counted(shards.deleted, "shard"));
        let mut help = "Move the data off first.".to_owned();
        if change.context.rules().chooses_shards {
            help += " To choose the shard, `podplan suggest --remove SHARD` writes the edit.";
        }
        if matches!(subject.cause, Cause::Scaling { .. }) {
            help += " Once the request runs it cannot be cancelled.";
        }
        found.push(subject.hazard(
            Code::REMOVES_SHARD,
            Direction::In,
            message,
            &help,
            &Names::of_pods(&plan.delete),
        ));
    }
}
