use serde_json::Value;

use super::Assessment;
use crate::api::{prune_guard, text};
use crate::diagnostic::{Code, Diagnostic};

hazard!(
    WEAKENS_PROTECTION = "weakens-protection",
    check,
    r#"
summary: An edit lets a later deletion or scale-in destroy more.
details: |
  The `terminationPolicy` moves along `DoNotTerminate`, `Halt`, `Delete`, `WipeOut`, or a retention policy goes from
  `Retain` to `Delete`. In a diff, so does the removal of a mark against pruning. Nothing is lost yet, which is why
  such an edit is easily missed in review.
sample:
  component: {}
  update: {spec: {terminationPolicy: WipeOut}}
miss: {update: {spec: {terminationPolicy: DoNotTerminate}}}
"#
);

/// From the policy that destroys least to the one that destroys most.
const POLICIES: [(&str, &str); 4] = [
    ("DoNotTerminate", ""),
    ("Halt", "its pods"),
    ("Delete", "its pods and disks"),
    ("WipeOut", "its pods, disks and Backups"),
];

const HELP: &str = "Make sure that this is meant. Nothing is lost until the next deletion or scale-in.";

/// That a manifest no longer keeps the Cluster from being pruned.
pub(in crate::plan) fn unguarded(applied: &Value, edited: &Value) -> Option<Diagnostic> {
    let guard = prune_guard(applied).filter(|_| prune_guard(edited).is_none())?;
    let message = format!("without `{guard}`, removing the manifest would delete the Cluster");
    Some(Diagnostic::new(Code::WEAKENS_PROTECTION, message, HELP).at(None, "metadata"))
}

fn check(change: &Assessment, found: &mut Vec<Diagnostic>) {
    let Some(revision) = change.revision else { return };
    let rank = |object: &Value| {
        POLICIES.iter().position(|(name, _)| *name == text(&object["spec"]["terminationPolicy"]))
    };
    if let [Some(had), Some(has)] = revision.objects.map(rank)
        && has > had
    {
        let ((before, _), (after, loss)) = (POLICIES[had], POLICIES[has]);
        let message = format!(
            "`terminationPolicy` goes from `{before}` to `{after}`, so deleting the Cluster would take {loss}"
        );
        found.push(
            Diagnostic::new(Code::WEAKENS_PROTECTION, message, HELP).at(None, "spec.terminationPolicy"),
        );
    }
    for subject in change.subjects() {
        let Some((before, after)) =
            subject.effect.transition.both().filter(|(_, after)| after.index.is_some())
        else {
            continue;
        };
        let when = match (
            before.retains_when_scaled && !after.retains_when_scaled,
            before.retains_when_deleted && !after.retains_when_deleted,
        ) {
            (true, true) => "scaled in or deleted",
            (true, false) => "scaled in",
            (false, true) => "deleted",
            (false, false) => continue,
        };
        let message = format!("{} no longer keeps its disks when it is {when}", subject.title());
        found.push(
            Diagnostic::new(Code::WEAKENS_PROTECTION, message, HELP)
                .at(None, after.spec_path("persistentVolumeClaimRetentionPolicy")),
        );
    }
}
