//! What follows from a Cluster's `componentSpecs`.

use indexmap::IndexMap;
use serde::Serialize;
use serde_json::{Map, Value};

use super::{name_of, namespace_of, text};
use crate::api::items;

/// A number of pods, or a share of them such as `51%`.
#[derive(Clone, Debug, Eq, PartialEq, Serialize)]
#[cfg_attr(feature = "wasm", derive(tsify::Tsify))]
#[serde(untagged)]
pub enum PodCount {
    /// That many pods.
    Number(i64),
    /// A percentage, with its sign.
    Percent(String),
}

/// The first component of that name.
pub fn component<'c>(cluster: &'c Value, name: &str) -> Option<&'c Value> {
    components(cluster).iter().find(|component| component["name"] == name)
}

pub(crate) fn components(cluster: &Value) -> &[Value] {
    items(&cluster["spec"]["componentSpecs"])
}

/// The `componentDefRef` of the first component of that name.
pub fn component_def_ref<'c>(cluster: &'c Value, name: &str) -> Option<&'c str> {
    component(cluster, name)?["componentDefRef"].as_str()
}

/// The components that share each `componentDefRef`, in the Cluster's order.
pub fn components_by_def_ref(cluster: &Value) -> Vec<(String, Vec<&Value>)> {
    let mut groups = IndexMap::<_, Vec<_>>::new();
    for component in components(cluster) {
        if let Some(reference) = component["componentDefRef"].as_str() {
            groups.entry(reference.to_owned()).or_default().push(component);
        }
    }
    groups.into_iter().collect()
}

/// The entry of a ClusterDefinition that a `componentDefRef` names.
pub fn definition_entry<'d>(cluster_definition: &'d Value, def_ref: &str) -> Option<&'d Value> {
    items(&cluster_definition["spec"]["componentDefs"]).iter().find(|entry| entry["name"] == def_ref)
}

/// How many pods a workload type prefers to keep through a disruption. An unknown type has no preference.
pub fn preferred_min_available(workload_type: &str) -> Option<PodCount> {
    match workload_type {
        "Consensus" => Some(PodCount::Percent("51%".into())),
        "Replication" | "Stateful" | "Stateless" => Some(PodCount::Number(1)),
        _ => None,
    }
}

/// The `minAvailable` of a component's disruption budget, if it gets one.
///
/// ```
/// use podplan::derived::{PodCount, min_available, preferred_min_available};
///
/// let pair = serde_json::json!({"name": "mysql", "replicas": 2});
/// assert_eq!(min_available(Some(&pair), preferred_min_available("Consensus")), Some(PodCount::Number(1)));
/// ```
pub fn min_available(component: Option<&Value>, preferred: Option<PodCount>) -> Option<PodCount> {
    let component = component.filter(|component| component["noCreatePDB"] != true)?;
    let preferred = preferred?;
    Some(match replicas(component) {
        ..=1 => PodCount::Number(0),
        2 => PodCount::Number(1),
        _ => preferred,
    })
}

pub(crate) fn replicas(component: &Value) -> i64 {
    component["replicas"].as_i64().unwrap_or(1)
}

/// The names of a component's claims, claim by claim: those asked for, or else all.
///
/// There are none for an unknown component, one without claim templates, or an unknown claim. This
/// counts ordinals up from 0; a plan also knows instance templates and offline pods.
pub fn claim_names<'a>(
    cluster: &'a Value,
    component_name: &'a str,
    claims: &[&'a str],
) -> Option<impl Iterator<Item = String> + use<'a>> {
    claim_names_of(name_of(cluster), component(cluster, component_name)?, claims)
}

pub(super) fn claim_names_of<'a>(
    cluster: &'a str,
    component: &'a Value,
    claims: &[&'a str],
) -> Option<impl Iterator<Item = String> + use<'a>> {
    let known: Vec<&str> =
        items(&component["volumeClaimTemplates"]).iter().map(|template| text(&template["name"])).collect();
    if known.is_empty() || claims.iter().any(|claim| !known.contains(claim)) {
        return None;
    }
    let claims = if claims.is_empty() { known } else { claims.to_vec() };
    let name = text(&component["name"]);
    Some(claims.into_iter().flat_map(move |claim| {
        (0..replicas(component)).map(move |ordinal| format!("{claim}-{cluster}-{name}-{ordinal}"))
    }))
}

/// The PersistentVolumeClaim that a claim template yields, as its `metadata` and `spec`.
pub fn claim_from_template(template: &Value, default_storage_class: Option<&str>) -> Value {
    let written = &template["spec"];
    let classes = [written["storageClassName"].as_str(), default_storage_class];
    let class = classes.into_iter().flatten().find(|class| !class.is_empty());
    let mut spec = Map::new();
    for key in ["accessModes", "resources", "volumeMode"] {
        fill(&mut spec, key, written[key].clone());
    }
    fill(&mut spec, "storageClassName", class.into());
    serde_json::json!({"metadata": {"name": template["name"]}, "spec": spec})
}

/// A component of a 0.7 Cluster, by position, with what it takes from the top of the spec: the
/// first one's `replicas`, `resources`, `storage` and `monitor`, `tolerations`, and the namespace of service
/// references. A reference to a `cluster` loses its `serviceDescriptor`.
pub fn effective_component(cluster: &Value, position: usize) -> Option<Value> {
    let spec = &cluster["spec"];
    let mut component = components(cluster).get(position)?.as_object()?.clone();
    if position == 0 {
        fill(&mut component, "replicas", spec["replicas"].clone());
        let interval = &spec["monitor"]["monitoringInterval"];
        fill(&mut component, "monitor", (!interval.is_null()).then(|| interval != 0).into());
        let resources = &spec["resources"];
        if !is_empty(resources) {
            fill(&mut component, "resources", serde_json::json!({"limits": resources}));
        }
        if let size @ (Value::String(_) | Value::Number(_)) = &spec["storage"]["size"] {
            let claim = serde_json::json!({"accessModes": ["ReadWriteOnce"], "resources": {"requests": {"storage": size}}});
            fill(
                &mut component,
                "volumeClaimTemplates",
                serde_json::json!([{"name": "data", "spec": claim}]),
            );
        }
    }
    fill(&mut component, "tolerations", spec["tolerations"].clone());
    for reference in component.get_mut("serviceRefs").and_then(Value::as_array_mut).into_iter().flatten() {
        *reference = effective_service_ref(cluster, reference);
    }
    Some(component.into())
}

pub(crate) fn effective_service_ref(cluster: &Value, reference: &Value) -> Value {
    let Some(mut fields) = reference.as_object().cloned() else { return reference.clone() };
    fill(&mut fields, "namespace", namespace_of(cluster).into());
    if !is_empty(&reference["cluster"]) {
        fields.shift_remove("serviceDescriptor");
    }
    fields.into()
}

/// Sets a field that has no value yet.
fn fill(fields: &mut Map<String, Value>, key: &str, value: Value) {
    if !is_empty(&value) && fields.get(key).is_none_or(is_empty) {
        fields.insert(key.to_owned(), value);
    }
}

fn is_empty(value: &Value) -> bool {
    match value {
        Value::Null => true,
        Value::String(text) => text.is_empty(),
        Value::Array(items) => items.is_empty(),
        Value::Object(fields) => fields.is_empty(),
        Value::Bool(_) | Value::Number(_) => false,
    }
}
