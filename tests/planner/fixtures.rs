//! Short ways to write a Cluster `demo` and changes to it.

use podplan::plan::{Plan, PodChange};
use podplan::{Code, Input, Options, Report, Severity};

pub const DISK: &str = "volumeClaimTemplates: [{name: data, spec: {resources: {requests: {storage: 10Gi}}}}]";

/// A Cluster with this spec, as an edit has it: without a status.
pub fn edit(spec: &str) -> String {
    format!(
        "---\napiVersion: apps.kubeblocks.io/v1\nkind: Cluster\nmetadata: {{name: demo}}\nspec: {{{spec}}}\n"
    )
}

pub fn running(spec: &str) -> String {
    edit(spec) + "status: {phase: Running}\n"
}

/// The spec of a Cluster with the one component `db`.
pub fn db(fields: &str) -> String {
    format!("componentSpecs: [{{name: db, {fields}}}]")
}

pub fn cluster(fields: &str) -> String {
    running(&db(fields))
}

pub fn request_with(name: &str, spec: &str, entries: &str) -> String {
    format!(
        "---\napiVersion: operations.kubeblocks.io/v1alpha1\nkind: OpsRequest\nmetadata: {{name: {name}}}\n\
         spec: {{clusterName: demo, type: HorizontalScaling, {spec} horizontalScaling: [{entries}]}}\n"
    )
}

/// A request for the component `db`.
pub fn request(entry: &str) -> String {
    request_with("scale", "", &format!("{{componentName: db, {entry}}}"))
}

/// The same objects as KubeBlocks 0.9 serves them.
pub fn legacy(text: &str) -> String {
    text.replace("apps.kubeblocks.io/v1\n", "apps.kubeblocks.io/v1alpha1\n")
        .replace("operations.kubeblocks", "apps.kubeblocks")
}

pub fn object(api_version: &str, kind: &str, metadata: &str, rest: &str) -> String {
    format!("---\n{{apiVersion: {api_version}, kind: {kind}, metadata: {{{metadata}}}, {rest}}}\n")
}

pub fn definition(name: &str, spec: &str) -> String {
    object(
        "apps.kubeblocks.io/v1",
        "ComponentDefinition",
        &format!("name: {name}"),
        &format!("spec: {{{spec}}}"),
    )
}

pub fn pod(name: &str, role: &str, is_ready: bool) -> String {
    let ready = if is_ready { "True" } else { "False" };
    let metadata = format!("name: {name}, labels: {{kubeblocks.io/role: '{role}'}}");
    object("v1", "Pod", &metadata, &format!("status: {{conditions: [{{type: Ready, status: '{ready}'}}]}}"))
}

/// The Components of the sharding `db`.
pub fn shards(ids: &[&str]) -> String {
    let labels = "labels: {app.kubernetes.io/instance: demo, apps.kubeblocks.io/sharding-name: db}";
    ids.iter()
        .map(|id| object("apps.kubeblocks.io/v1", "Component", &format!("name: demo-db-{id}, {labels}"), ""))
        .collect()
}

pub fn report(documents: &[&str]) -> Report {
    podplan::plan(&Input::from_text(documents.concat()), &Options::default())
}

/// The plan of the last change, with options as JSON has them.
pub fn last_with(options: serde_json::Value, documents: &[&str]) -> Plan {
    let mut report =
        podplan::plan(&Input::from_text(documents.concat()), &serde_json::from_value(options).unwrap());
    report.plans.pop().unwrap_or_else(|| panic!("{:#?}", report.diagnostics))
}

pub fn last_on(release: &str, documents: &[&str]) -> Plan {
    last_with(serde_json::json!({"release": release}), documents)
}

/// A request of another type, with these fields in its spec.
pub fn typed(request_type: &str, fields: &str) -> String {
    let spec = format!("spec: {{clusterName: demo, type: {request_type}, {fields}}}");
    object(
        "operations.kubeblocks.io/v1alpha1",
        "OpsRequest",
        &format!("name: {}", request_type.to_lowercase()),
        &spec,
    )
}

/// A bound claim of the component `db`.
pub fn bound_claim(ordinal: u32, size: &str, spec: &str) -> String {
    let labels = format!(
        "app.kubernetes.io/instance: demo, apps.kubeblocks.io/component-name: db, apps.kubeblocks.io/pod-name: demo-db-{ordinal}"
    );
    let rest = format!(
        "spec: {{resources: {{requests: {{storage: {size}}}}}, {spec}}}, status: {{capacity: {{storage: {size}}}}}"
    );
    object(
        "v1",
        "PersistentVolumeClaim",
        &format!("name: data-demo-db-{ordinal}, labels: {{{labels}}}"),
        &rest,
    )
}

pub const VOTING: &str = "roles: [{name: leader, updatePriority: 2, participatesInQuorum: true},
    {name: follower, updatePriority: 1, participatesInQuorum: true}]";

/// The ready pods of `db`, with these roles in order.
pub fn members(roles: &[&str]) -> String {
    roles.iter().enumerate().map(|(ordinal, role)| pod(&format!("demo-db-{ordinal}"), role, true)).collect()
}

/// The plan of the last change.
pub fn last(documents: &[&str]) -> Plan {
    let mut report = report(documents);
    report.plans.pop().unwrap_or_else(|| panic!("{:#?}", report.diagnostics))
}

/// The pods that come and go, such as `+3 -1`, without `demo-db-`; or the code of the refusal.
pub fn pods(plan: &Plan) -> String {
    if !plan.ok {
        return plan.diagnostics[0].code.to_string();
    }
    let signed = |sign: &str, pods: &[PodChange]| {
        pods.iter().map(|pod| format!("{sign}{}", pod.name.replace("demo-db-", ""))).collect::<Vec<_>>()
    };
    plan.components
        .iter()
        .flat_map(|plan| [signed("+", &plan.create), signed("-", &plan.delete)].concat())
        .collect::<Vec<_>>()
        .join(" ")
}

/// What the diagnostics of one code say.
pub fn said(plan: &Plan, code: Code) -> String {
    plan.diagnostics.iter().filter(|found| found.code == code).map(|found| found.message.as_str()).collect()
}

pub fn warnings(plan: &Plan) -> Vec<&'static str> {
    plan.diagnostics
        .iter()
        .filter(|found| found.severity == Severity::Warning)
        .map(|found| found.code.as_str())
        .collect()
}
