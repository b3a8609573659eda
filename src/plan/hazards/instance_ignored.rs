use super::{Assessment, Cause};
use crate::diagnostic::wording::listed;
use crate::diagnostic::{Code, Diagnostic};

hazard!(
    INSTANCE_IGNORED = "instance-ignored",
    check,
    r#"
summary: The annotation that turns off strict validation dropped a name.
details: A wrong name is skipped instead of refused, but a stated count still applies. Correct or remove the name.
sample:
  component: {}
  scale: {scaleIn: {onlineInstancesToOffline: [demo-db-7]}}
  request: {metadata: {annotations: {apps.kubeblocks.io/ignore-strict-horizontal-scale-validation: "true"}}}
miss: {scale: {scaleIn: {onlineInstancesToOffline: [demo-db-1]}}}
"#
);

fn check(change: &Assessment, found: &mut Vec<Diagnostic>) {
    for subject in change.subjects() {
        let Cause::Scaling { entry, names } = subject.cause else { continue };
        let Some(&(direction, index)) = names.dropped.first() else { continue };
        let dropped: Vec<_> =
            names.dropped.iter().map(|&(direction, index)| &entry.names(direction)[index]).collect();
        let message = format!(
            "the ignore annotation drops {} from the request for {}; a stated count still applies",
            listed(&dropped),
            subject.title()
        );
        let help = "Correct or remove the name, and drop the annotation so that wrong names are refused.";
        let hazard = Diagnostic::new(Code::INSTANCE_IGNORED, message, help);
        found.push(hazard.at(None, entry.name_path(direction, index)).with_pods(&dropped));
    }
}
