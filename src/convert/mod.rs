//! Requests of 0.7 to 0.9, and of the first design's flat fields, rewritten in today's form.
//!
//! Both forms are planned, and a rewritten request is handed out only if its plan is the same.

mod rewrite;

use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::api::{Entry, OpsRequest, Shape, Template};
use crate::diagnostic::wording::quoted;
use crate::diagnostic::{Code, Diagnostic, has_errors};
use crate::input::{Input, to_yaml};
use crate::plan::{self, ChangeKind, ComponentPlan, Counts, Plan};

/// How to convert.
#[derive(Clone, Debug, Default, Deserialize)]
#[cfg_attr(feature = "wasm", derive(tsify::Tsify))]
#[serde(default, rename_all = "camelCase", deny_unknown_fields)]
#[non_exhaustive]
pub struct ConvertOptions {
    /// Count every total from the present state, instead of from the result of the changes before it.
    pub each: bool,
    /// The release of KubeBlocks that is to run the new form, such as `1.0` or `main`.
    #[cfg_attr(feature = "wasm", tsify(type = "string"))]
    pub release: Option<crate::Release>,
}

/// The input's requests in today's form.
#[derive(Clone, Debug, Default, Serialize)]
#[cfg_attr(feature = "wasm", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Conversion {
    /// The version of this format.
    pub version: u32,
    /// Whether every request is converted, and accepted in both forms.
    pub ok: bool,
    /// Why a request is not converted or is refused. Of hazards, only those that its old form lacks.
    pub diagnostics: Vec<Diagnostic>,
    /// The requests whose new form has the same plan as the old, or the same refusal.
    pub requests: Vec<ConvertedRequest>,
}

/// One request in today's form.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "wasm", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct ConvertedRequest {
    /// Its name.
    pub name: String,
    /// False if it was in today's form already.
    pub changed: bool,
    /// The OpsRequest.
    #[cfg_attr(feature = "wasm", tsify(type = "Record<string, unknown>"))]
    pub object: Value,
    /// The same, as YAML.
    pub yaml: String,
}

/// Rewrites every HorizontalScaling request that has not run yet. The input holds its Cluster too.
///
/// ```
/// use podplan::convert::{ConvertOptions, convert};
///
/// let input = podplan::Input::from_text(
///     "apiVersion: apps.kubeblocks.io/v1alpha1
/// kind: Cluster
/// metadata: {name: shop}
/// spec: {componentSpecs: [{name: mysql, replicas: 3}]}
/// ---
/// apiVersion: apps.kubeblocks.io/v1alpha1
/// kind: OpsRequest
/// metadata: {name: five}
/// spec: {clusterRef: shop, type: HorizontalScaling, horizontalScaling: [{componentName: mysql, replicas: 5}]}",
/// );
/// let converted = &convert(&input, &ConvertOptions::default()).requests[0].object;
/// assert_eq!(converted["spec"]["horizontalScaling"][0]["scaleOut"]["replicaChanges"], 2);
/// ```
pub fn convert(input: &Input, options: &ConvertOptions) -> Conversion {
    let plan_options =
        plan::Options { each: options.each, release: options.release, ..plan::Options::default() };
    let original = plan::plan(input, &plan_options);
    let mut diagnostics = original.diagnostics;
    diagnostics.retain(|diagnostic| diagnostic.code != Code::NOTHING_TO_PLAN);

    let mut rewritten = Vec::new();
    for (index, plan) in original.plans.iter().enumerate() {
        let (ChangeKind::Request, Some(document)) = (plan.kind, plan.document) else { continue };
        if !OpsRequest::read(input.object(plan.document), None).is_scaling {
            continue;
        }
        let earlier = if options.each { &[] } else { &original.plans[..index] };
        diagnostics.extend(plan.diagnostics.iter().filter(|found| outlives_conversion(found)).cloned());
        let request = rewrite_request(input, document, plan, earlier, &mut diagnostics);
        rewritten.extend(request.map(|request| (index, document, request)));
    }
    if rewritten.is_empty() && !has_errors(&diagnostics) {
        diagnostics.push(nothing_to_convert());
    }

    let mut requests = Vec::new();
    let new_plans = replan(input, &rewritten, &plan::Options { is_migrated: true, ..plan_options });
    for (index, document, request) in rewritten {
        let Some(new_plan) = new_plans.get(index) else { continue };
        match difference(&original.plans[index], new_plan, &request.name) {
            Some(difference) => diagnostics.push(difference.at(Some(document), "spec.horizontalScaling")),
            None => {
                diagnostics.extend(new_hazards(&original.plans[index], new_plan));
                requests.push(request);
            }
        }
    }
    input.locate(&mut diagnostics);
    Conversion { version: 1, ok: !has_errors(&diagnostics), diagnostics, requests }
}

/// `None` if the request's plan, or a diagnostic that this adds, says why it has no new form.
fn rewrite_request(
    input: &Input,
    document: usize,
    plan: &Plan,
    earlier: &[Plan],
    diagnostics: &mut Vec<Diagnostic>,
) -> Option<ConvertedRequest> {
    let original = &input.documents()[document].value;
    let request =
        Some(OpsRequest::read(original, Some(document))).filter(|read| !has_errors(&read.faults))?;
    let (mut entries, mut notes) = (Vec::new(), Vec::new());
    for entry in &request.entries {
        let base = counts_before(input, &entry.component, plan, earlier)?;
        notes.extend(entry.is_absolute().then(|| total_note(entry, base.replicas, document)));
        entries.push(resolve(entry, &plan.cluster, base));
    }
    let object =
        rewrite::rewrite(original, &request, &entries).map_err(|faults| diagnostics.extend(faults)).ok()?;
    diagnostics.extend(notes);
    Some(ConvertedRequest {
        name: request.meta.name,
        changed: object != *original,
        yaml: to_yaml(&object),
        object,
    })
}

/// The plans of the input with the rewritten requests in the places of the old ones.
fn replan(
    input: &Input,
    rewritten: &[(usize, usize, ConvertedRequest)],
    options: &plan::Options,
) -> Vec<Plan> {
    if rewritten.is_empty() {
        return Vec::new();
    }
    let mut objects: Vec<&Value> = input.documents().iter().map(|document| &document.value).collect();
    for (_, document, request) in rewritten {
        objects[*document] = &request.object;
    }
    plan::plan(&Input::from_values(objects.into_iter().cloned()), options).plans
}

/// Refusals stay true of the new form, and so do misspelt fields; older spellings do not.
fn outlives_conversion(diagnostic: &Diagnostic) -> bool {
    let is_rewritten = [".clusterRef", ".ttlSecondsBeforeAbort", "].replicas"]
        .iter()
        .any(|end| diagnostic.path.ends_with(end));
    diagnostic.is_error() || (diagnostic.code == Code::UNKNOWN_FIELD && !is_rewritten)
}

/// The entry with both sides filled in.
fn resolve(entry: &Entry, cluster: &str, base: Counts) -> Entry {
    let templates = base.instances.iter();
    let templates = templates.map(|count| Template {
        name: count.name.clone(),
        replicas: count.replicas,
        ..Template::default()
    });
    let shape =
        Shape { replicas: base.replicas, templates: templates.collect(), offline: base.offline_instances };
    let workload = [cluster, "-", &entry.component].concat();
    entry.resolve(&workload, &shape, base.shards.is_some()).into_owned()
}

/// `None` if the Cluster or the component is missing, which the plan reports.
fn counts_before(input: &Input, component: &str, plan: &Plan, earlier: &[Plan]) -> Option<Counts> {
    let is_named = |other: &&ComponentPlan| other.name == component;
    if let Some(planned) = plan.components.iter().find(is_named) {
        return Some(planned.before.clone());
    }
    // A refused plan lists no components, so they are taken from where the planner took them.
    let is_same_cluster = |name: &str, namespace: &Option<String>| {
        name == plan.cluster
            && (namespace.is_none() || plan.namespace.is_none() || *namespace == plan.namespace)
    };
    let accepted =
        earlier.iter().rev().filter(|other| other.ok && is_same_cluster(&other.cluster, &other.namespace));
    if let Some(latest) = accepted.flat_map(|other| &other.components).find(is_named) {
        return Some(latest.after.clone());
    }
    let clusters = input.objects().clusters().iter();
    let clusters = clusters.filter(|cluster| is_same_cluster(&cluster.meta.name, &cluster.meta.namespace));
    clusters.min_by_key(|cluster| !cluster.is_stored)?.component(component).map(Counts::from)
}

fn difference(old: &Plan, new: &Plan, name: &str) -> Option<Diagnostic> {
    let refusal = |plan: &Plan| plan.diagnostics.first().filter(|first| first.is_error()).cloned();
    let (problem, help) = match (refusal(old), refusal(new)) {
        (Some(old), Some(new)) if old.code == new.code => return None,
        (_, Some(new)) => (format!("be refused with `{}`: {}", new.code, new.message), new.help),
        (Some(old), None) => (
            format!("be accepted, although it is now refused with `{}`", old.code),
            "Correct the request, then convert it.".to_owned(),
        ),
        (None, None) if old.aborts != new.aborts => (
            "no longer abort the same running requests".to_owned(),
            "Only a total replaces a request under way. Wait for that one or cancel it, then convert."
                .to_owned(),
        ),
        (None, None) if old.components != new.components => (
            "create or delete other pods or disks".to_owned(),
            "Convert it alone against the Cluster as it will be, or write it anew with `podplan suggest`."
                .to_owned(),
        ),
        (None, None) => return None,
    };
    let message = format!("in today's form, request {} would {problem}", quoted(name));
    Some(Diagnostic::new(Code::CONVERSION_CHANGES_PLAN, message, help))
}

fn new_hazards(old: &Plan, new: &Plan) -> impl Iterator<Item = Diagnostic> {
    let is_new = |found: &&Diagnostic| {
        found.code.is_hazard() && old.diagnostics.iter().all(|had| had.code != found.code)
    };
    new.diagnostics.iter().filter(is_new).cloned().map(|mut hazard| {
        hazard.message.insert_str(0, "once converted: ");
        hazard
    })
}

fn total_note(entry: &Entry, replicas: i64, document: usize) -> Diagnostic {
    let message = format!("the total for {} becomes a change from {replicas}", quoted(&entry.component));
    let help = "Convert it again if the component's replicas change before you apply it.";
    Diagnostic::new(Code::CONVERTED_TOTAL, message, help).at(Some(document), entry.path(".replicas"))
}

fn nothing_to_convert() -> Diagnostic {
    let help = "Give the request and its Cluster. To convert one that has run, remove its `status`.";
    Diagnostic::new(Code::NOTHING_TO_PLAN, "the input holds no HorizontalScaling request to convert", help)
}
