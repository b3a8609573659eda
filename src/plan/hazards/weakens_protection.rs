use super::Assessment;
use crate::api::text;
use crate::diagnostic::{Code, Diagnostic};

hazard!(
    WEAKENS_PROTECTION = "weakens-protection",
    check,
    r#"
summary: An edit lets a later deletion or scale-in destroy more.
details: |
  The `terminationPolicy` moves along `DoNotTerminate`, `Halt`, `Delete`, `WipeOut`, or a retention policy goes from
  `Retain` to `Delete`. Nothing is lost yet, which is why such an edit is easily missed in review.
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

fn check(change: &Assessment, found: &mut Vec<Diagnostic>) {
    let Some(revision) = change.revision else { return };
    let help = "Make sure that this is meant. Nothing is lost until the next deletion or scale-in.";
    let rank = |object: &serde_json::Value| {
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
            Diagnostic::new(Code::WEAKENS_PROTECTION, message, help).at(None, "spec.terminationPolicy"),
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
            Diagnostic::new(Code::WEAKENS_PROTECTION, message, help)
                .at(None, after.spec_path("persistentVolumeClaimRetentionPolicy")),
        );
    }
}
