use super::{Assessment, Names};
use crate::api::Direction;
use crate::diagnostic::{Code, Diagnostic};
use crate::plan::fields::Bearing;

hazard!(
    VOLUME_CHANGE_IGNORED = "volume-change-ignored",
    check,
    r#"
summary: A claim template's change does not reach the claims that exist, or leaves their data behind.
details: |
  Existing claims keep their StorageClass, and never shrink. A template that is dropped or renamed leaves its claims
  where they are, and each pod comes up without that data at its next restart.
sample:
  component:
    volumeClaimTemplates: [{name: data, spec: {resources: {requests: {storage: 20Gi}}}}]
  edit:
    volumeClaimTemplates: [{name: store, spec: {resources: {requests: {storage: 20Gi}}}}]
miss:
  edit:
    volumeClaimTemplates: [{name: data, spec: {resources: {requests: {storage: 30Gi}}}}]
"#
);

fn check(change: &Assessment, found: &mut Vec<Diagnostic>) {
    for subject in change.subjects() {
        let Some(shortfall) = &subject.effect.ignored_claim_change else { continue };
        let help = "KubeBlocks can only grow a claim. To move data to other disks, restore a backup into a new Cluster.";
        let hazard = subject.hazard(
            Code::VOLUME_CHANGE_IGNORED,
            Direction::Out,
            format!("{} {shortfall}", subject.title()),
            help,
            &Names::default(),
        );
        found.push(subject.point_at(hazard, |difference| difference.bearing == Bearing::Claims));
    }
}
