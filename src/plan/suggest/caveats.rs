//! What to know before applying a suggestion, beyond the hazards of its plan.

use super::{Form, Goal, Ground, Step, Suggestion};
use crate::diagnostic::{Code, Diagnostic, Severity};
use crate::input::is_redacted;
use crate::plan::standing::{self, Change};
use crate::plan::{ComponentPlan, ReleaseSource, patch};

const NOTED_CHANGES: usize = 8;

pub(super) fn of_answer(ground: &Ground, suggestion: &mut Suggestion) {
    let Ground { cluster, objects, .. } = ground;
    if suggestion.steps.iter().any(|step| step.form == Form::Patch) && is_redacted(ground.object) {
        let help = "Make the patch from the whole Cluster, or with `--live`.";
        let warning = Diagnostic::new(Code::INCOMPLETE_OBJECT, patch::REDACTED_SOURCE, help);
        suggestion.diagnostics.push(warning.at(cluster.meta.document, "metadata.annotations"));
    }
    let replaces_resources = |step: &Step| step.plan.request_type.as_deref() == Some("VerticalScaling");
    if suggestion.steps.iter().any(replaces_resources) && is_redacted(ground.object) {
        let message = "the Cluster is redacted, so this request would erase any resource that was left out, such as huge pages";
        let help = "Make the request from the whole Cluster, or with `--live`.";
        let warning = Diagnostic::new(Code::INCOMPLETE_OBJECT, message, help);
        suggestion.diagnostics.push(warning.at(cluster.meta.document, "metadata.annotations"));
    }
    let needs_0_9 = |form: Form, plan: &ComponentPlan| {
        let is_count_alone = plan.after.instances.is_empty() && plan.after.offline_instances.is_empty();
        // InstanceSets came with 0.9, so one proves the release.
        let set = objects.instance_set(&cluster.workload_name(&plan.name), cluster.meta.namespace.as_deref());
        (form == Form::Request || !is_count_alone) && set.is_none()
    };
    let depends_on_release = |Step { form, plan, .. }: &Step| {
        plan.release.source == ReleaseSource::Assumed
            && plan.release.name.rules().serves_old_api
            && plan.components.iter().any(|plan| needs_0_9(*form, plan))
    };
    if suggestion.steps.iter().any(depends_on_release) {
        let help = "On 0.7 and 0.8, only counts can change; say which you run with `--release`.";
        let note = Diagnostic::new(Code::RELEASE_DEPENDENT, "this change needs KubeBlocks 0.9", help);
        suggestion.diagnostics.push(note.with_severity(Severity::Note));
    }
}

/// Notes the input's changes to the same Cluster, which the goal does not build on.
pub(super) fn of_changes(
    ground: &Ground,
    changes: &[standing::Step],
    goal: &Goal,
    suggestion: &mut Suggestion,
) {
    let is_passed_over = |change: &&Change| {
        let is_superseded = matches!(change, Change::Request(request) if goal.supersedes(request));
        !is_superseded
            && change.cluster().0 == ground.cluster.meta.name
            && change.meta().is_some_and(|meta| ground.is_near(meta))
    };
    for change in changes.iter().map(|(_, change)| change).filter(is_passed_over).take(NOTED_CHANGES) {
        let message = "the goal starts from the present state, so this change is passed over";
        let note = Diagnostic::new(Code::OBJECT_IGNORED, message, "To make both, apply this one first.");
        suggestion
            .diagnostics
            .push(note.with_severity(Severity::Note).at(change.document(), "metadata.name"));
    }
}
