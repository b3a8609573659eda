use super::{Assessment, Names};
use crate::api::Direction;
use crate::diagnostic::wording::listed;
use crate::diagnostic::{Code, Diagnostic};
use crate::instances::claims;

hazard!(
    INSTANCE_WITHOUT_VOLUMES = "instance-without-volumes",
    check,
    r#"
summary: New pods lack the disks that their peers have.
details: |
  Where only the instance templates declare claims, a bare count adds pods outside any template. They keep their
  data in the pod itself, and lose it at every restart.
sample:
  component:
    instances:
      - name: zone
        replicas: 3
        volumeClaimTemplates: [{name: data, spec: {resources: {requests: {storage: 20Gi}}}}]
  scale: {scaleOut: {replicaChanges: 1}}
miss: {scale: {scaleOut: {instances: [{name: zone, replicaChanges: 1}]}}}
"#
);

fn check(change: &Assessment, found: &mut Vec<Diagnostic>) {
    for subject in change.subjects().filter(|subject| !subject.effect.transition.stopped().0) {
        let (mut pods, mut lacking) = (Names::default(), Vec::new());
        for workload in subject.effect.staying().filter(|workload| !workload.created.is_empty()) {
            let (before, after) = (&workload.before, &workload.after);
            let peers = before.layout.groups().iter().filter(|group| !group.ordinals.is_empty());
            let mut peers = peers.map(|group| claims(&before.spec, &before.layout, group));
            let mut shared: Vec<_> =
                peers.next().iter().flatten().map(|claim| &claim.template.name).collect();
            peers.for_each(|own| shared.retain(|name| own.iter().any(|claim| claim.template.name == **name)));
            for group in workload.created.groups().iter().filter(|_| !shared.is_empty()) {
                if claims(&after.spec, &after.layout, group).is_empty() {
                    pods.add(&workload.created.only(group, &group.ordinals));
                    lacking.clone_from(&shared);
                }
            }
        }
        if !pods.is_empty() {
            let message = format!(
                "{} gains {pods} with no disk, where every other pod has {}",
                subject.title(),
                listed(&lacking)
            );
            let help = "Grow a template that declares the claims, under `scaleOut.instances`, or give the component claim templates.";
            found.push(subject.hazard(Code::INSTANCE_WITHOUT_VOLUMES, Direction::Out, message, help, &pods));
        }
    }
}
