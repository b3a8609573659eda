//! The sentences that open and close a plan, in every format.

use super::printable;
use crate::api::OpsRequest;
use crate::diagnostic::wording::{counted, joined};
use crate::diagnostic::{Code, Diagnostic, Severity};
use crate::plan::{Capacity, ChangeKind, Plan, ReleaseSource, Report, Totals};

#[derive(Clone, Copy, Eq, PartialEq)]
pub(super) enum Verdict {
    Harmless,
    Hazardous,
    /// KubeBlocks would accept it, but the policy does not.
    Denied,
    Refused,
}

impl Verdict {
    pub fn of(plan: &Plan) -> Self {
        match (plan.ok, plan.diagnostics.first()) {
            (true, Some(first)) if first.severity == Severity::Warning => Verdict::Hazardous,
            (true, _) => Verdict::Harmless,
            (false, _) if plan.is_refused => Verdict::Refused,
            (false, _) => Verdict::Denied,
        }
    }
}

/// `prod/shop`.
pub(super) fn cluster(plan: &Plan) -> String {
    plan.namespace.as_ref().map_or(plan.cluster.clone(), |namespace| [namespace, "/", &plan.cluster].concat())
}

/// `Request drop-1 on Cluster prod/shop`, with each name passed through `mark`.
pub(super) fn title(plan: &Plan, mark: fn(&str) -> String) -> String {
    let cluster = if plan.cluster.is_empty() {
        "no Cluster".to_owned()
    } else {
        format!("Cluster {}", mark(&cluster(plan)))
    };
    let request = plan.request.as_deref().filter(|name| !name.is_empty());
    let request = request.map_or_else(String::new, |name| format!(" {}", mark(name)));
    let is_named = |kind: &&str| {
        *kind != OpsRequest::SCALING
            && !kind.is_empty()
            && kind.bytes().all(|byte| byte.is_ascii_alphanumeric())
    };
    let noun = plan
        .request_type
        .as_deref()
        .filter(is_named)
        .map_or("Request".to_owned(), |kind| format!("{kind} request"));
    match plan.kind {
        ChangeKind::Request => format!("{noun}{request} on {cluster}"),
        ChangeKind::Rollback => format!("Rollback of request{request} on {cluster}"),
        ChangeKind::Edit => format!("Edit of {cluster}"),
        ChangeKind::Create => format!("Creation of {cluster}"),
        ChangeKind::Delete => match &plan.renamed_to {
            Some(name) => format!("Rename of {cluster} to {}", mark(name)),
            None => format!("Deletion of {cluster}"),
        },
    }
}

/// `KubeBlocks 1.0.2, assumed`.
pub(super) fn release(plan: &Plan) -> String {
    let source = match plan.release.source {
        ReleaseSource::Option => "",
        ReleaseSource::Cluster => ", found in the cluster",
        ReleaseSource::Input => ", by the Cluster's annotation",
        ReleaseSource::Assumed => ", assumed",
    };
    format!("KubeBlocks {}{source}", plan.release.name)
}

/// `Accepted with 2 warnings`.
pub(super) fn verdict(plan: &Plan) -> String {
    let count = |severity| plan.diagnostics.iter().filter(|found| found.severity == severity).count() as i64;
    match Verdict::of(plan) {
        Verdict::Harmless => "Accepted".to_owned(),
        Verdict::Hazardous => format!("Accepted with {}", counted(count(Severity::Warning), "warning")),
        Verdict::Denied => "Denied by policy".to_owned(),
        Verdict::Refused => format!("Refused with {}", counted(count(Severity::Error), "error")),
    }
}

/// `1 pod and 1 disk to delete; cpu -2, memory -8Gi, storage -50Gi.`
pub(super) fn totals(plan: &Plan) -> String {
    if Verdict::of(plan) == Verdict::Refused {
        return "nothing is planned.".to_owned();
    }
    let Totals { pods_created, pods_deleted, volumes_created, volumes_deleted, volumes_kept, .. } =
        plan.totals;
    let shards = plan.components.iter().filter_map(|component| component.shard_changes.as_ref());
    let (shards_created, shards_deleted) = shards
        .fold((0, 0), |(created, deleted), shards| (created + shards.created, deleted + shards.deleted));
    let mut clauses = Vec::new();
    for (counts, verb) in [
        ([shards_created, pods_created, volumes_created], "create"),
        ([shards_deleted, pods_deleted, volumes_deleted], "delete"),
        ([0, plan.totals.pods_restarted, 0], "restart"),
        ([0, 0, plan.totals.volumes_resized], "resize"),
        ([0, 0, volumes_kept], "keep"),
    ] {
        let things = counts.into_iter().zip(["shard", "pod", "disk"]).filter(|(count, _)| *count > 0);
        let things: Vec<_> = things.map(|(count, noun)| counted(count, noun)).collect();
        if !things.is_empty() {
            clauses.push(format!("{} to {verb}", joined(things, 0)));
        }
    }
    clauses.extend(
        (!plan.backups.delete.is_empty())
            .then(|| format!("{} to delete", counted(plan.backups.delete.len() as i64, "Backup"))),
    );
    let counts = match clauses.is_empty() {
        true if plan.diagnostics.iter().any(|found| found.code == Code::UNJUDGED_CHANGE) => {
            "no pod is known to come, go or restart".to_owned()
        }
        true => "no pod comes, goes or restarts".to_owned(),
        false => clauses.join(", "),
    };
    match capacity(&plan.totals.capacity) {
        Some(capacity) => format!("{counts}; {capacity}."),
        None => format!("{counts}."),
    }
}

/// `cpu +2, memory +4Gi`, unless nothing changes.
pub(super) fn capacity(capacity: &Capacity) -> Option<String> {
    let changes = [("cpu", capacity.cpu), ("memory", capacity.memory), ("storage", capacity.storage)];
    let changes = changes.into_iter().filter(|(_, change)| !change.is_zero());
    let changes: Vec<_> = changes
        .map(|(name, change)| {
            format!("{name} {}{}", if change.is_negative() { "" } else { "+" }, change.rounded())
        })
        .collect();
    (!changes.is_empty()).then(|| changes.join(", "))
}

/// `3 changes: 1 refused, 2 accepted.`, for a diff or if there are several.
pub(super) fn tally(report: &Report) -> Option<String> {
    let plans = &report.plans;
    if report.unchanged.is_none() && plans.len() < 2 {
        return None;
    } else if plans.is_empty()
        && report.diagnostics.iter().any(|found| found.is_error() && found.code.is_unreadable_input())
    {
        return Some("The two sides could not be compared.".to_owned());
    }
    let mut counts = Vec::new();
    for (verdict, words) in [
        (Verdict::Refused, "refused"),
        (Verdict::Denied, "denied"),
        (Verdict::Hazardous, "accepted with warnings"),
        (Verdict::Harmless, "accepted"),
    ] {
        let count = plans.iter().filter(|plan| Verdict::of(plan) == verdict).count();
        counts.extend((count > 0).then(|| format!("{count} {words}")));
    }
    let mut line = match plans.len() {
        0 => "No Cluster is created, edited or deleted.".to_owned(),
        count => format!("{}: {}.", counted(count as i64, "change"), counts.join(", ")),
    };
    if let Some(count) = report.unchanged.filter(|count| *count > 0) {
        line += &format!(
            " {} {} unchanged.",
            counted(count as i64, "Cluster"),
            if count == 1 { "is" } else { "are" }
        );
    }
    Some(line)
}

/// The plans, the worst first.
pub(super) fn worst_first(report: &Report) -> Vec<&Plan> {
    let mut plans: Vec<_> = report.plans.iter().collect();
    plans.sort_by_cached_key(|plan| plan.mildness());
    plans
}

/// The report's own diagnostics that stand before its plans, and those after. A diff ends with its notes.
pub(super) fn around_plans(report: &Report) -> (&[Diagnostic], &[Diagnostic]) {
    let is_before = |found: &Diagnostic| report.unchanged.is_none() || found.severity != Severity::Note;
    report.diagnostics.split_at(report.diagnostics.partition_point(is_before))
}

/// Whether the diagnostic goes into the one line that `unchecked` gives. A note with a place is about
/// that place, rather than about an object to supply.
pub(super) fn is_unchecked_note(diagnostic: &Diagnostic) -> bool {
    diagnostic.code == Code::UNCHECKED && !diagnostic.is_error() && diagnostic.path.is_empty()
}

/// What the `unchecked` notes say, as one line, if there are any.
pub(super) fn unchecked(diagnostics: &[Diagnostic]) -> Option<String> {
    let notes = diagnostics.iter().filter(|diagnostic| is_unchecked_note(diagnostic));
    let messages: Vec<_> =
        notes.map(|note| printable(note.unchecked.as_ref().unwrap_or(&note.message))).collect();
    (!messages.is_empty()).then(|| messages.join("; "))
}
