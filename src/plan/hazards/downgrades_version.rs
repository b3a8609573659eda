use super::{Assessment, Names};
use crate::api::Direction;
use crate::diagnostic::wording::quoted;
use crate::diagnostic::{Code, Diagnostic};
use crate::plan::effect::Engine;
use crate::validate::version_order;

hazard!(
    DOWNGRADES_VERSION = "downgrades-version",
    check,
    r#"
summary: "`serviceVersion` goes down."
details: KubeBlocks swaps the images and keeps the disks. Most engines then refuse to start on the newer data.
sample:
  component: {serviceVersion: 16.4.0}
  edit: {serviceVersion: 14.8.0}
miss: {edit: {serviceVersion: 16.10.0}}
"#
);

fn check(change: &Assessment, found: &mut Vec<Diagnostic>) {
    for subject in change.subjects().filter(|_| change.revision.is_some()) {
        let Some((before, after)) = subject.effect.transition.both() else { continue };
        let engines = [Engine::running(change.context, before), Engine::of(change.context, after)];
        let [Some(had), Some(has)] = engines.map(|engine| engine.version) else { continue };
        if version_order(has) < version_order(had) {
            let message =
                format!("{} goes down from version {} to {}", subject.title(), quoted(had), quoted(has));
            let help = "An older engine often cannot read what a newer one wrote. Restore a backup into a new Cluster instead.";
            let hazard =
                subject.hazard(Code::DOWNGRADES_VERSION, Direction::Out, message, help, &Names::default());
            found.push(subject.point_at(hazard, |difference| difference.field == "serviceVersion"));
        }
    }
}
