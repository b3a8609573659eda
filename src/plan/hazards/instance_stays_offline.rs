use super::{Assessment, Cause, Names};
use crate::api::Direction;
use crate::diagnostic::{Code, Diagnostic, Remedy};

hazard!(
    INSTANCE_STAYS_OFFLINE = "instance-stays-offline",
    check,
    r#"
summary: A pod that is named to come online does not appear.
details: |
  Coming online only takes a name off the offline list. Pods still get the lowest free ordinals, so a name beyond
  a gap stays unused. Add enough replicas to reach it, or take the names in the gap offline;
  `podplan suggest --restore POD` works that out.
sample:
  component: {offlineInstances: [demo-db-5]}
  scale: {scaleOut: {replicaChanges: 1, offlineInstancesToOnline: [demo-db-5]}}
miss: {scale: {scaleOut: {replicaChanges: 3}}}
"#
);

fn check(change: &Assessment, found: &mut Vec<Diagnostic>) {
    for subject in change.subjects() {
        let Some((before, after)) = subject.effect.transition.both().filter(|(_, after)| !after.is_stopped)
        else {
            continue;
        };
        let (released, is_edit) = match subject.cause {
            Cause::Scaling { names, .. } => (names.to_online.clone(), false),
            Cause::Edit => (before.spec.shape.offline_unlike(&after.spec.shape), true),
            _ => continue,
        };
        let mut absent = Names::default();
        for workload in subject.effect.staying() {
            let pods = &workload.after.layout;
            // Tidying the list is harmless unless another pod comes in the name's place.
            let matters = |name: &str| {
                !is_edit || (workload.is_named && !workload.created.is_empty() && pods.split(name).is_some())
            };
            released
                .iter()
                .filter(|name| !pods.contains(name) && matters(name))
                .for_each(|name| absent.push(name));
        }
        if absent.is_empty() {
            continue;
        }
        let created = Names::of_pods(&subject.effect.plan.create);
        let instead = if created.is_empty() { String::new() } else { format!("; {created} comes instead") };
        let message = format!(
            "{absent} leaves the offline list of {} but does not come back{instead}",
            subject.title()
        );
        let help = "Pods take the lowest free ordinals. `podplan suggest --restore POD` writes the change that brings back that very pod.";
        found.push(
            subject
                .hazard(Code::INSTANCE_STAYS_OFFLINE, Direction::Out, message, help, &absent)
                .with_remedy(Remedy::Restore),
        );
    }
}
