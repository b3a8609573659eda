use super::{Assessment, Cause, Names};
use crate::api::Direction;
use crate::diagnostic::{Code, Diagnostic};

hazard!(
    PHANTOM_INSTANCE = "phantom-instance",
    check,
    r#"
summary: KubeBlocks accepts a named pod that does not exist, so others go.
details: |
  KubeBlocks checks names against ones that it predicts without the component's own `ordinals` or flat ordinals.
  Such a name passes, `replicas` drops, and a real pod is deleted. Edit the Cluster instead. podplan's controller
  refuses this request.
sample:
  component: {ordinals: {discrete: [0, 5, 6]}}
  scale: {scaleIn: {onlineInstancesToOffline: [demo-db-1]}}
miss: {scale: {scaleIn: {onlineInstancesToOffline: [demo-db-0]}}}
"#
);

fn check(change: &Assessment, found: &mut Vec<Diagnostic>) {
    for subject in change.subjects() {
        let Cause::Scaling { names, .. } = subject.cause else { continue };
        let mut phantoms = Names::default();
        for workload in subject.effect.staying() {
            let is_phantom = |name: &&str| !workload.specified.contains(name);
            names
                .to_offline
                .iter()
                .map(|name| &**name)
                .filter(is_phantom)
                .for_each(|name| phantoms.push(name));
        }
        if !phantoms.is_empty() {
            let message = format!(
                "{} has no pod {phantoms}, yet KubeBlocks accepts the name and counts it",
                subject.title()
            );
            let help = "Its real pods follow other ordinals. `podplan suggest --remove POD` writes the change that removes a real one.";
            found.push(subject.hazard(Code::PHANTOM_INSTANCE, Direction::In, message, help, &phantoms));
        }
    }
}
