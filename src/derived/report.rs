//! All derived values of the input's Clusters, in one answer.

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use super::components::claim_names_of;
use super::{Catalog, Lifecycle, PhaseSets, PodCount, RoleHolder, components, name_of, namespace_of, text};
use crate::api::{ApiVersion, Kind, items};
use crate::diagnostic::wording::{did_you_mean, quoted};
use crate::diagnostic::{Code, Diagnostic, has_errors};
use crate::input::Input;

/// The most claim names that one answer lists.
const MOST_CLAIM_NAMES: usize = 1_000_000;
/// A component's claim names repeat its name and the Cluster's, so their length is bounded too.
const MOST_CLAIM_BYTES: usize = 128 * MOST_CLAIM_NAMES;

/// What derived values depend on beyond the objects.
#[derive(Clone, Debug, Default, Deserialize)]
#[cfg_attr(feature = "wasm", derive(tsify::Tsify))]
#[serde(default, rename_all = "camelCase", deny_unknown_fields)]
#[non_exhaustive]
pub struct DeriveOptions {
    /// The operator's `DEFAULT_STORAGE_CLASS`.
    pub default_storage_class: Option<String>,
    /// The claim templates whose claims are named; all, if empty.
    pub claims: Vec<String>,
    /// The workload type to assume where no ClusterDefinition gives one, such as `Consensus`.
    pub workload_type: Option<String>,
}

/// The derived values of every Cluster in the input.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "wasm", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Derived {
    /// The version of this format.
    pub version: u32,
    /// Whether the input could be read and every value derived.
    pub ok: bool,
    /// What could not be derived, and why.
    pub diagnostics: Vec<Diagnostic>,
    /// One for each Cluster, in order.
    pub clusters: Vec<DerivedCluster>,
}

/// What follows from one Cluster.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "wasm", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct DerivedCluster {
    /// Its name.
    pub name: String,
    /// Its namespace, if the input gives one.
    #[cfg_attr(feature = "wasm", tsify(type = "string | null"))]
    pub namespace: Option<String>,
    /// What the operator has to do next with it.
    pub lifecycle: Lifecycle,
    /// Whether its phase lets in a request that is not forced.
    pub is_up: bool,
    /// Whether its phase lets it be reconfigured.
    pub is_reconfigurable: bool,
    /// Its components, in order.
    pub components: Vec<DerivedComponent>,
    /// The names of the components that share each `componentDefRef`.
    #[cfg_attr(feature = "wasm", tsify(type = "Record<string, string[]>"))]
    pub components_by_def_ref: Map<String, Value>,
}

/// What follows from one component.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "wasm", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct DerivedComponent {
    /// Its name.
    pub name: String,
    /// Its spec; in the older API, with what it takes from the top of the Cluster's.
    #[cfg_attr(feature = "wasm", tsify(type = "Record<string, unknown>"))]
    pub spec: Value,
    /// The `minAvailable` of its disruption budget, if it gets one.
    #[cfg_attr(feature = "wasm", tsify(type = "PodCount | null"))]
    pub min_available: Option<PodCount>,
    /// Its claims' names; null without claim templates, or if one asked for is unknown.
    #[cfg_attr(feature = "wasm", tsify(type = "string[] | null"))]
    pub claim_names: Option<Vec<String>>,
    /// The claim that each of its claim templates yields.
    #[cfg_attr(
        feature = "wasm",
        tsify(type = "{ metadata: { name: string }; spec: Record<string, unknown> }[]")
    )]
    pub claims: Vec<Value>,
    /// Whether its phase counts as up.
    pub is_up: bool,
    /// Whether it leaves its phase only when something changes.
    pub is_terminal: bool,
    /// Whether the older API's status says that its pods are ready.
    pub pods_ready: bool,
    /// The status's messages, by `<Kind>/<name>`.
    #[cfg_attr(feature = "wasm", tsify(type = "Record<string, string>"))]
    pub messages: Map<String, Value>,
    /// The roles in the older API's status.
    pub roles: Vec<RoleHolder>,
}

/// Derives the values of every Cluster in the input.
pub fn derive(input: &Input, options: &DeriveOptions) -> Derived {
    let mut deriver = Deriver {
        catalog: Catalog::new(input),
        options,
        diagnostics: input.diagnostics().to_vec(),
        document: None,
        room: Some((MOST_CLAIM_NAMES, MOST_CLAIM_BYTES)),
    };
    let mut clusters = Vec::new();
    for (index, document) in input.documents().iter().enumerate() {
        if input.is_readable() && Kind::of(&document.value) == Some(Kind::Cluster) {
            deriver.document = Some(index);
            clusters.push(deriver.cluster(&document.value));
        }
    }
    let mut diagnostics = deriver.diagnostics;
    input.locate(&mut diagnostics);
    Derived { version: 1, ok: !has_errors(&diagnostics), diagnostics, clusters }
}

struct Deriver<'a> {
    catalog: Catalog<'a>,
    options: &'a DeriveOptions,
    diagnostics: Vec<Diagnostic>,
    document: Option<usize>,
    /// How many more claim names, and bytes of them, may be listed.
    room: Option<(usize, usize)>,
}

impl Deriver<'_> {
    fn cluster(&mut self, cluster: &Value) -> DerivedCluster {
        let (sets, phase) = (PhaseSets::for_api(ApiVersion::of(cluster)), text(&cluster["status"]["phase"]));
        let mut components_by_def_ref = Map::new();
        for (reference, group) in super::components_by_def_ref(cluster) {
            let names = group.iter().map(|component| component["name"].clone());
            components_by_def_ref.insert(reference, names.collect());
        }
        let is_defined =
            self.catalog.cluster_definition(cluster).is_some() || self.options.workload_type.is_some();
        if !is_defined && !components_by_def_ref.is_empty() {
            let message = format!("the minimum available of {} is not known", quoted(name_of(cluster)));
            let help = "Supply its ClusterDefinition, or the option `workloadType`.".to_owned();
            self.report(Code::UNCHECKED, message, help, "spec.clusterDefinitionRef".into());
        }
        let specs = components(cluster).iter().enumerate().filter(|(_, spec)| spec.is_object());
        DerivedCluster {
            name: name_of(cluster).to_owned(),
            namespace: namespace_of(cluster).map(str::to_owned),
            lifecycle: Lifecycle::of(cluster),
            is_up: sets.cluster_up.contains(&phase),
            is_reconfigurable: sets.cluster_reconfigurable.contains(&phase),
            components: specs.map(|(position, spec)| self.component(cluster, position, spec)).collect(),
            components_by_def_ref,
        }
    }

    fn component(&mut self, cluster: &Value, position: usize, written: &Value) -> DerivedComponent {
        let effective = match ApiVersion::of(cluster) {
            ApiVersion::Older => super::effective_component(cluster, position),
            ApiVersion::Current => None,
        };
        let spec = effective.unwrap_or_else(|| written.clone());
        let (name, path) = (text(&written["name"]), format!("spec.componentSpecs[{position}]"));
        let status = &cluster["status"]["components"][name];
        let (sets, phase) = (PhaseSets::for_api(ApiVersion::of(cluster)), text(&status["phase"]));
        let storage_class = self.options.default_storage_class.as_deref();
        let templates = items(&spec["volumeClaimTemplates"]).iter();
        let mut messages = Map::new();
        for (key, message) in status["message"].as_object().into_iter().flatten() {
            messages.insert(key.clone(), text(message).into());
        }
        let roles = super::role_holders(cluster, name).unwrap_or_else(|missing| {
            let message = format!("the status of component {} lacks `{missing}`", quoted(name));
            let help = "Take the Cluster from the API server again.".to_owned();
            self.report(Code::MISSING_FIELD, message, help, "status.components".into());
            Vec::new()
        });
        DerivedComponent {
            name: name.to_owned(),
            min_available: super::min_available(Some(&spec), self.preference(cluster, &spec, &path)),
            claim_names: self.claim_names(cluster, &spec, &path),
            claims: templates.map(|template| super::claim_from_template(template, storage_class)).collect(),
            is_up: sets.component_up.contains(&phase),
            is_terminal: sets.component_terminal.contains(&phase),
            pods_ready: super::pods_ready(cluster, name),
            messages,
            roles,
            spec,
        }
    }

    fn preference(&mut self, cluster: &Value, component: &Value, path: &str) -> Option<PodCount> {
        let defined = self.catalog.cluster_definition(cluster).zip(component["componentDefRef"].as_str());
        let Some((definition, reference)) = defined else {
            return super::preferred_min_available(self.options.workload_type.as_deref()?);
        };
        let entry = super::definition_entry(definition, reference);
        if entry.is_none() {
            let (message, help) = missing_entry(definition, reference);
            self.report(Code::DEFINITION_NOT_FOUND, message, help, format!("{path}.componentDefRef"));
        }
        super::preferred_min_available(text(&entry?["workloadType"]))
    }

    fn claim_names(&mut self, cluster: &Value, component: &Value, path: &str) -> Option<Vec<String>> {
        let wanted: Vec<&str> = self.options.claims.iter().map(String::as_str).collect();
        let mut names = Vec::new();
        for name in claim_names_of(name_of(cluster), component, &wanted)? {
            let (count, bytes) = self.room?;
            self.room = count.checked_sub(1).zip(bytes.checked_sub(name.len()));
            if self.room.is_none() {
                let message = "the claims' names would pass the limit of 1,000,000, or 128 MB, in one answer";
                let help = "Give fewer Clusters, or ask for fewer `claims`.";
                self.report(Code::PLAN_TOO_LARGE, message.into(), help.into(), format!("{path}.replicas"));
                return None;
            }
            names.push(name);
        }
        Some(names)
    }

    fn report(&mut self, code: Code, message: String, help: String, path: String) {
        self.diagnostics.push(Diagnostic::new(code, message, help).at(self.document, path));
    }
}

/// The message and help for a `componentDefRef` that its ClusterDefinition lacks.
pub(crate) fn missing_entry(definition: &Value, reference: &str) -> (String, String) {
    let known = items(&definition["spec"]["componentDefs"]).iter().map(|entry| text(&entry["name"]));
    (
        format!("ClusterDefinition {} has no component {}", quoted(name_of(definition)), quoted(reference)),
        format!("{}Use a name from its `spec.componentDefs`.", did_you_mean(reference, known)),
    )
}
