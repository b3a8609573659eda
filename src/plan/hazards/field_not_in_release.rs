use crate::diagnostic::wording::listed;
use crate::diagnostic::{Code, Diagnostic};
use crate::plan::context::Context;

hazard!(
    FIELD_NOT_IN_RELEASE = "field-not-in-release",
    r#"
summary: The API server drops a field that the change relies on.
details: |
  A release's API server silently removes the fields that its CRDs lack. On 1.0, an edit that lists a shard under
  `offline` and lowers `shards` is stored without the list, and the shard whose name sorts last goes instead.
sample:
  component: {}
  edit: {replicas: 2, ordinals: {discrete: [1, 2]}}
  run: podplan plan -f sample.yaml --release 1.0
miss: {run: podplan plan -f sample.yaml --release main}
"#
);

/// It goes with a refusal too, which it may explain. `paths` are the fields that the API server drops.
pub(in crate::plan) fn dropped(context: &Context, paths: &[String]) -> Option<Diagnostic> {
    let first = paths.first()?;
    let message = format!(
        "{} has no {}, so the API server drops it; the plan is of what is stored",
        context.release_title(),
        listed(paths)
    );
    let help =
        "Leave it out, or upgrade KubeBlocks first. `podplan suggest` writes only what the release can do.";
    Some(Diagnostic::new(Code::FIELD_NOT_IN_RELEASE, message, help).at(None, first))
}
