//! Stop and Start: a component's pods go and its claims stay, and the other way round.

use serde_json::Value;

use super::draft::{Draft, unknown_component};
use super::{Request, RequestType, Stage, following};
use crate::api::text;
use crate::diagnostic::Severity;
use crate::plan::assess::Accepted;
use crate::plan::context::{Context, Refusal};

pub(super) const STOP: RequestType = RequestType {
    name: "Stop",
    phases: &["Running", "Updating", "Abnormal", "Failed"],
    shares_queue: true,
    aborts: &["HorizontalScaling", "VerticalScaling", "Restart", "Start"],
    plan: |context, request, stage| plan(context, request, stage, true),
    roll_back: None,
};

pub(super) const START: RequestType = RequestType {
    name: "Start",
    phases: &["Stopped", "Stopping", "Running", "Updating", "Abnormal", "Failed"],
    aborts: &["Stop"],
    plan: |context, request, stage| plan(context, request, stage, false),
    ..STOP
};

fn plan(context: &Context, request: Request, stage: Stage, stops: bool) -> Result<Accepted, Refusal> {
    let mut draft = Draft::new(context, request);
    let mut named: Vec<_> =
        draft.entries().into_iter().map(|(entry, path)| (text(&entry["componentName"]), path)).collect();
    if named.is_empty() {
        named.extend(
            context.cluster.components().iter().map(|component| (&*component.name, "spec.type".to_owned())),
        );
    }
    for (name, path) in named {
        if context.cluster.component(name).is_none() {
            // KubeBlocks passes over such a name.
            draft.warn(
                unknown_component(context.cluster, name)
                    .with_severity(Severity::Warning)
                    .at(None, path + ".componentName"),
            );
            continue;
        }
        let part = draft.part(&Value::Null, path, name)?;
        match draft.spec(&part) {
            Some(spec) if stops => spec.insert("stop".into(), true.into()),
            spec => spec.and_then(|spec| spec.shift_remove("stop")),
        };
        draft.waits(part, following::by_name);
    }
    draft.finish(stage)
}
