//! Upgrade: another engine version or definition.

use super::draft::Draft;
use super::following::{self, Followed};
use super::{Request, RequestType, Stage, other};
use crate::api::{ACCEPTING_PHASES, text};
use crate::plan::assess::Accepted;
use crate::plan::context::{Context, Refusal};

pub(super) const TYPE: RequestType = RequestType {
    name: "Upgrade",
    phases: &ACCEPTING_PHASES,
    shares_queue: true,
    aborts: &["Upgrade"],
    plan,
    roll_back: None,
};

fn plan(context: &Context, request: Request, stage: Stage) -> Result<Accepted, Refusal> {
    if !text(&request.object["spec"]["upgrade"]["clusterVersionRef"]).is_empty() {
        return Ok(other::unjudged(
            "an upgrade to another ClusterVersion, which usually restarts every pod",
            "spec.upgrade.clusterVersionRef",
        ));
    }
    let mut draft = Draft::new(context, request);
    for part in draft.parts()? {
        draft.needs_running(&part);
        let Some(spec) = draft.spec(&part) else { continue };
        // An empty value clears the field, so that KubeBlocks chooses again.
        for (asked, field, may_clear) in [
            ("serviceVersion", "serviceVersion", true),
            ("componentDefinitionName", "componentDef", context.cluster.has_topology),
        ] {
            match part.entry[asked].as_str() {
                Some("") if may_clear => spec.shift_remove(field),
                Some("") | None => None,
                Some(value) => spec.insert(field.into(), value.into()),
            };
        }
        draft.waits(part, for_images);
    }
    draft.finish(stage)
}

fn for_images(followed: &Followed) -> Option<String> {
    let (pods, what) = (&followed.workload.after.layout, "the component's images, while it pins others");
    followed
        .lacking(pods, what, |_, pod| pod.has_own_images(followed.context))
        .or_else(|| following::by_count(followed))
}
