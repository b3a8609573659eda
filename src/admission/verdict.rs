//! The answer to a review, and its wording within Kubernetes' limits.

use serde_json::{Value, json};

use super::review::{API_VERSION, KIND};
use super::{ACCEPT_ANNOTATION, Reference};
use crate::diagnostic::wording::joined;
use crate::diagnostic::{Code, Diagnostic, Severity, has_errors};
use crate::plan::{ComponentPlan, Plan, PodChange};
use crate::render::is_printable;

/// An API server may cut a longer warning.
const LONGEST_WARNING: usize = 256;
/// An API server drops warnings past this total.
const ALL_WARNINGS: usize = 4_096;
const LONGEST_ERROR: usize = 2_048;
const LISTED_ERRORS: usize = 10;
const MORE_WARNINGS: &str = "there is more, which `podplan plan --live` shows";

/// What a review turned up, before acceptance and policy.
#[derive(Default)]
pub(super) struct Examination {
    pub diagnostics: Vec<Diagnostic>,
    /// Warnings that no policy turns into a denial.
    pub advice: Vec<Diagnostic>,
    pub components: Vec<ComponentPlan>,
    /// The objects whose latest version could overturn a denial.
    pub grounds: Vec<Reference>,
    pub lacks_cluster: bool,
    /// Whether it is a HorizontalScaling request, or an edit of counts that no request asks for.
    pub is_scale: bool,
    /// Whether it is denied whatever the policy.
    pub is_refused: bool,
    /// The denied codes that could not be judged.
    pub unjudged: Vec<Code>,
}

impl From<Plan> for Examination {
    fn from(plan: Plan) -> Self {
        Self {
            diagnostics: plan.diagnostics,
            advice: plan.lifted,
            components: plan.components,
            unjudged: plan.unjudged,
            ..Self::default()
        }
    }
}

impl Examination {
    /// Makes advice of the diagnostics with these codes.
    pub fn excuse(&mut self, is_excused: impl Fn(Code) -> bool) {
        self.advice.extend(self.diagnostics.extract_if(.., |diagnostic| is_excused(diagnostic.code)));
    }
}

/// The answer to a review. The default lets it pass in silence.
#[derive(Clone, Debug, Default, Eq, PartialEq)]
#[non_exhaustive]
pub struct Verdict {
    /// Errors, which deny, then warnings and notes.
    pub diagnostics: Vec<Diagnostic>,
    /// The hazards that the object's annotation accepted.
    pub accepted: Vec<Code>,
    /// For a dry run that is not plainly harmless, what becomes of each component.
    pub preview: Vec<String>,
    /// Objects to read afresh before answering from a cache, since they could change the verdict.
    pub doubts: Vec<Reference>,
    /// Whether the change deletes a pod, so that the verdict rests on the pods' roles and readiness.
    pub deletes_pods: bool,
    is_refused: bool,
}

impl Verdict {
    pub(super) fn new(findings: Examination, accepted: Vec<Code>, is_dry_run: bool) -> Self {
        let Examination { mut diagnostics, advice, components, grounds, lacks_cluster, is_refused, .. } =
            findings;
        let deletes_pods = components.iter().any(|component| component.totals.pods_deleted > 0);
        let restarts_pods = components.iter().any(|component| component.totals.pods_restarted > 0);
        let is_notable =
            deletes_pods || restarts_pods || diagnostics.iter().any(|diagnostic| diagnostic.code.is_hazard());
        let previewed = components.iter().filter(|_| is_dry_run && is_notable);
        let is_in_doubt = lacks_cluster || has_errors(&diagnostics);
        let as_warning = |advice: Diagnostic| {
            let severity = advice.severity.max(Severity::Warning);
            advice.with_severity(severity)
        };
        diagnostics.extend(advice.into_iter().map(as_warning));
        diagnostics.sort_by_key(|diagnostic| diagnostic.severity);
        Self {
            diagnostics,
            accepted,
            deletes_pods,
            is_refused,
            preview: previewed.map(preview).collect(),
            doubts: if is_in_doubt { grounds } else { Vec::new() },
        }
    }

    /// Whether the object may be stored.
    pub fn is_allowed(&self) -> bool {
        !has_errors(&self.diagnostics)
    }

    /// The AdmissionReview that answers the one with this `uid`.
    pub fn response(&self, uid: &str) -> Value {
        let mut response = json!({ "uid": uid, "allowed": self.is_allowed() });
        if !self.is_allowed() {
            let message = self.denial();
            response["status"] =
                json!({ "status": "Failure", "code": 403, "reason": "Forbidden", "message": message });
        }
        let warnings = self.warnings();
        if !warnings.is_empty() {
            response["warnings"] = warnings.into();
        }
        if !self.accepted.is_empty() {
            let codes: Vec<_> = self.accepted.iter().map(|code| code.as_str()).collect();
            response["auditAnnotations"] = json!({ "accepted-hazards": codes.join(",") });
        }
        json!({ "apiVersion": API_VERSION, "kind": KIND, "response": response })
    }

    fn denial(&self) -> String {
        let errors: Vec<_> = self.diagnostics.iter().filter(|diagnostic| diagnostic.is_error()).collect();
        let mut lines = Vec::new();
        for Diagnostic { code, message, help, path, .. } in errors.iter().take(LISTED_ERRORS) {
            lines.push(format!("{code}: {message}"));
            lines.extend((!path.is_empty()).then(|| format!("  at: {path}")));
            lines.push(format!("  help: {help}"));
        }
        if errors.len() > LISTED_ERRORS {
            lines.push(MORE_WARNINGS.to_owned());
        }
        if !self.is_refused {
            let mut codes: Vec<_> = errors
                .iter()
                .map(|error| error.code)
                .chain(self.accepted.clone())
                .map(Code::as_str)
                .collect();
            codes.sort_unstable();
            codes.dedup();
            let codes = codes.join(",");
            lines.push(format!(
                "This is denied by policy. To go ahead, add the annotation {ACCEPT_ANNOTATION}: {codes}"
            ));
        }
        lines.iter().map(|line| one_line(line, LONGEST_ERROR)).collect::<Vec<_>>().join("\n")
    }

    /// Every finding gets a place before any help or preview does.
    fn warnings(&self) -> Vec<String> {
        let mut ranked = Vec::new();
        for Diagnostic { code, message, help, .. } in
            self.diagnostics.iter().filter(|found| !found.is_error())
        {
            ranked.push((0, one_line(&format!("{code}: {message}"), LONGEST_WARNING)));
            ranked.push((2, one_line(&format!("{code}: help: {help}"), LONGEST_WARNING)));
        }
        ranked.extend(self.preview.iter().map(|line| (1, one_line(line, LONGEST_WARNING))));
        let mut order: Vec<_> = (0..ranked.len()).collect();
        order.sort_by_key(|index| ranked[*index].0);
        let mut room = ALL_WARNINGS - MORE_WARNINGS.len();
        let mut fits =
            |index: &usize| room.checked_sub(ranked[*index].1.len()).map(|left| room = left).is_some();
        let mut kept: Vec<_> = order.into_iter().take_while(&mut fits).collect();
        kept.sort_unstable();
        let more = (kept.len() < ranked.len()).then(|| MORE_WARNINGS.to_owned());
        kept.into_iter().map(|index| ranked[index].1.clone()).chain(more).collect()
    }
}

/// An API server drops a warning that holds a control character, and kubectl prints a denial as it is.
fn one_line(text: &str, longest: usize) -> String {
    const ELLIPSIS: &str = "...";
    let mut line = text.replace(|character| !is_printable(character), " ");
    if line.len() > longest {
        line.truncate(line.floor_char_boundary(longest - ELLIPSIS.len()));
        line.push_str(ELLIPSIS);
    }
    line
}

fn preview(component: &ComponentPlan) -> String {
    let ComponentPlan { name, before, after, .. } = component;
    let mut line = match (before.shards, after.shards) {
        (Some(before), Some(after)) if before != after => format!("plan: {name}: {before} -> {after} shards"),
        _ => format!("plan: {name}: {} -> {} replicas", before.replicas, after.replicas),
    };
    let names = |pods: &[PodChange]| pods.iter().map(|pod| pod.name.clone()).collect::<Vec<_>>();
    let restarted = component.restart.iter().map(|pod| pod.name.clone()).collect();
    for (verb, pods) in [
        ("deletes", names(&component.delete)),
        ("creates", names(&component.create)),
        ("restarts", restarted),
    ] {
        let total = pods.len();
        if total > 0 {
            line = format!("{line}; {verb} {}", joined(pods, total));
        }
    }
    line
}
