//! Restart: every pod of a component is made anew.

use super::draft::Draft;
use super::{Request, RequestType, Stage, following};
use crate::api::ACCEPTING_PHASES;
use crate::plan::assess::Accepted;
use crate::plan::context::{Context, Refusal};
use crate::plan::effect::Action;

pub(super) const TYPE: RequestType = RequestType {
    name: "Restart",
    phases: &ACCEPTING_PHASES,
    shares_queue: true,
    aborts: &["Restart"],
    plan,
    roll_back: None,
};

fn plan(context: &Context, request: Request, stage: Stage) -> Result<Accepted, Refusal> {
    let mut draft = Draft::new(context, request);
    for part in draft.parts()? {
        draft.needs_running(&part);
        draft.act(&part, Action::Restart);
        draft.waits(part, following::by_count);
    }
    draft.finish(stage)
}
