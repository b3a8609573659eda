use super::{Assessment, Cause, Names};
use crate::api::Direction;
use crate::diagnostic::wording::quoted;
use crate::diagnostic::{Code, Diagnostic, Remedy};
use crate::plan::effect::Workload;

hazard!(
    DELETES_LEADER = "deletes-leader",
    check,
    r#"
summary: A pod that is deleted holds the leading role.
details: |
  KubeBlocks removes the highest ordinals, whatever their roles. It tries a switchover first, but goes on if that
  fails. `podplan suggest` switches over in a step of its own, or with `--keep-leader` names another pod. Roles
  come from the Pods, the InstanceSet or a legacy Cluster's status.
sample:
  component: {componentDef: db}
  definition: {roles: [{name: primary, updatePriority: 2}, {name: secondary, updatePriority: 1}]}
  pods: [secondary, secondary, primary]
  scale: {scaleIn: {replicaChanges: 1}}
miss: {pods: [secondary, primary, secondary]}
"#
);

fn check(change: &Assessment, found: &mut Vec<Diagnostic>) {
    for subject in change.subjects().filter(|subject| !matches!(subject.cause, Cause::Deletion)) {
        let (mut leaders, mut role, mut has_successor) = (Names::default(), "", false);
        let is_rebuilt = |workload: &Workload, pod: &str| {
            subject.effect.transition.rebuilds()
                && workload.rollout.pods.iter().any(|rebuilt| rebuilt.name == pod)
        };
        for workload in &subject.effect.workloads {
            for (pod, held) in workload
                .facts
                .leaders()
                .filter(|(pod, _)| workload.deleted.contains(pod) || is_rebuilt(workload, pod))
            {
                leaders.push(pod);
                role = &held.name;
                has_successor |= !workload.after.layout.is_empty();
            }
        }
        if subject.effect.workloads.iter().any(|workload| workload.facts.may_hide_leader(&workload.deleted)) {
            subject.doubt_roles(Code::DELETES_LEADER);
        }
        if leaders.is_empty() {
            continue;
        }
        let message = format!("{} loses its {}: {leaders}", subject.title(), quoted(role));
        let help = if has_successor {
            "Switch over first, or remove another pod: `podplan suggest --replicas N --keep-leader` writes that change."
        } else {
            "No pod is left to take over, so make sure that nothing still writes to it."
        };
        let hazard = subject.hazard(Code::DELETES_LEADER, Direction::In, message, help, &leaders);
        let is_scale = has_successor && !subject.effect.transition.rebuilds();
        found.push(hazard.with_remedy(is_scale.then_some(Remedy::KeepLeader)));
    }
}
