use std::sync::Arc;

use indexmap::IndexMap;
use serde_json::Value;

use super::meta::{LEGACY_API, annotation, is_behind, is_legacy, is_stored, text, unserved_version};
use super::{Component, Faults, Kind, Member, Meta, OpsRequest, QueueEntry, Topology, keys, read_queue};
use crate::diagnostic::wording::quoted;
use crate::diagnostic::{Code, Diagnostic};
use crate::plan::Feature;
use crate::release::Release;

/// A KubeBlocks Cluster of either API version.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Cluster {
    /// Which object it is.
    pub meta: Meta,
    /// Whether it is of the API that KubeBlocks 0.7 to 0.9 serve.
    pub is_legacy: bool,
    /// Whether it has a `status` or `resourceVersion` that is not empty, and so came from an API server.
    pub is_stored: bool,
    /// Whether a ClusterDefinition's topology decides which components it has.
    pub has_topology: bool,
    /// Its `status.phase`.
    pub phase: Option<String>,
    /// Its queue of requests; `None` if the annotation cannot be read.
    pub queue: Option<Vec<QueueEntry>>,
    /// The GitOps tool that keeps it as it is in Git.
    pub managed_by: Option<&'static str>,
    /// What is wrong with it outside its components.
    pub faults: Vec<Diagnostic>,
    /// The ClusterDefinition that it names, and its topology there.
    pub(crate) definition: Option<String>,
    pub(crate) topology: Option<String>,
    /// Whether it is one for the operator of 0.9 or before, by its `apiVersion` or by annotation.
    pub(crate) needs_old_operator: bool,
    /// Whether KubeBlocks has yet to hand its spec to the Components.
    pub(crate) is_behind: bool,
    /// The release that its annotation records.
    pub(crate) release: Option<Release>,
    /// The components whose pods all vote, if its annotation says.
    pub(crate) voters: Option<Vec<String>>,
    /// What a snapshot has recorded: the operator's features, and the kinds of which it found none.
    pub(crate) features: Vec<Feature>,
    pub(crate) absent: Vec<Kind>,
    components: Vec<Arc<Component>>,
    positions: Arc<IndexMap<String, usize>>,
    members: Arc<IndexMap<String, Vec<Member>>>,
}

impl Cluster {
    /// Reads a Cluster; `document` is its index in the input, if it has one.
    pub fn read(object: &Value, document: Option<usize>) -> Self {
        let faults = Faults::new(document);
        let root = faults.root(object);
        if let Some(fault) = unserved_version(object, Kind::Cluster) {
            root.get("apiVersion").add(fault);
        }
        let spec = root.get("spec");
        spec.expect_spelling(&["componentSpecs", "shardings", "shardingSpecs"]);
        let (plain, sharded) = (spec.get("componentSpecs"), spec.either("shardings", "shardingSpecs"));
        let fields: Vec<_> = plain
            .items()
            .map(|field| (field, false))
            .chain(sharded.items().map(|field| (field, true)))
            .collect();
        let named = |key: &str| spec.value()[key].as_str().filter(|name| !name.is_empty()).map(str::to_owned);
        // On a Cluster that an API server holds, these would be stale copies of a snapshot's.
        let is_snapshot = object["metadata"]["uid"].is_null();
        let recorded = |key| super::object::annotated_names(object, key).filter(|_| is_snapshot);
        let mut cluster = Self {
            definition: named("clusterDef").or_else(|| named("clusterDefinitionRef")),
            topology: named("topology"),
            needs_old_operator: is_legacy(object)
                || annotation(object, keys::API_VERSION) == Some(LEGACY_API),
            release: annotation(object, keys::RELEASE).and_then(|release| release.parse().ok()),
            voters: annotation(object, keys::VOTERS)
                .map(|names| names.split(',').map(|name| name.trim().to_owned()).collect()),
            features: recorded(keys::FEATURES)
                .filter_map(|name| serde_json::from_value(name.into()).ok())
                .collect(),
            absent: Kind::ALL
                .iter()
                .copied()
                .filter(|kind| recorded(keys::ABSENT).any(|name| name == kind.as_str()))
                .collect(),
            meta: Meta::read(&root, document),
            is_legacy: is_legacy(object),
            is_stored: is_stored(object),
            is_behind: is_behind(object),
            has_topology: ["clusterDef", "topology"].iter().any(|key| !text(&spec.value()[key]).is_empty()),
            phase: object["status"]["phase"].as_str().filter(|phase| !phase.is_empty()).map(str::to_owned),
            queue: read_queue(object),
            managed_by: super::gitops::tool(object),
            faults: faults.take(),
            members: Arc::new(legacy_members(object)),
            ..Self::default()
        };
        let mut positions = IndexMap::<String, usize>::new();
        for (field, is_sharding) in fields {
            let mut component =
                if is_sharding { Component::read_sharding(&field) } else { Component::read(&field) };
            match positions.get(&component.name) {
                Some(&first) => {
                    let problem = format!("repeats {}", quoted(&component.name));
                    let help = "Give each component and sharding a name of its own.";
                    faults.take();
                    field.get("name").report(Code::DUPLICATE_NAME, &problem, help);
                    Arc::make_mut(&mut cluster.components[first]).faults.extend(faults.take());
                }
                None => {
                    component.faults = faults.take();
                    positions.insert(component.name.clone(), cluster.components.len());
                    cluster.components.push(Arc::new(component));
                }
            }
        }
        cluster.positions = Arc::new(positions);
        cluster
    }

    /// Its components, then its shardings.
    pub fn components(&self) -> &[Arc<Component>] {
        &self.components
    }

    /// The index in `components` of the component or sharding of that name.
    pub fn position(&self, name: &str) -> Option<usize> {
        self.positions.get(name).copied()
    }

    /// The component or sharding of that name.
    pub fn component(&self, name: &str) -> Option<&Component> {
        self.position(name).map(|position| &*self.components[position])
    }

    /// `<cluster>-<component>`, which starts the names of a component's pods and a sharding's shards.
    pub fn workload_name(&self, component: &str) -> String {
        [&self.meta.name, "-", component].concat()
    }

    /// The roles that a 0.7 or 0.8 Cluster's status gives a component's pods.
    pub fn members(&self, component: &str) -> &[Member] {
        self.members.get(component).map_or(&[], Vec::as_slice)
    }

    /// Replaces the component of the same name.
    pub fn set_component(&mut self, component: Component) {
        if let Some(position) = self.position(&component.name) {
            self.components[position] = Arc::new(component);
        }
    }

    /// Takes the spec of an edit, and keeps the status and the queue.
    pub fn take_spec(&mut self, edited: &Cluster) {
        self.meta.document = edited.meta.document;
        self.faults.clone_from(&edited.faults);
        self.voters = edited.voters.clone().or(self.voters.take());
        self.components.clone_from(&edited.components);
        self.positions = edited.positions.clone();
    }

    /// Gives each part that names no definition the one that the topology has for it.
    pub(crate) fn follow(&mut self, topology: &Topology) {
        for component in &mut self.components {
            let Some(part) = topology.part(&component.name, component.sharding.is_some()) else { continue };
            let component = Arc::make_mut(component);
            let own = component
                .sharding
                .as_mut()
                .map_or(&mut component.definition, |sharding| &mut sharding.definition);
            *own = own.take().or_else(|| part.definition.clone());
        }
    }

    /// Adds a component that the spec does not list.
    pub(crate) fn add_component(&mut self, component: Component) {
        Arc::make_mut(&mut self.positions).insert(component.name.clone(), self.components.len());
        self.components.push(Arc::new(component));
    }

    /// The Cluster as it was when the request took its snapshot.
    #[must_use]
    pub fn at_snapshot(&self, request: &OpsRequest) -> Cluster {
        let mut cluster = self.clone();
        for snapshot in &request.snapshots {
            if let Some(component) = self.component(&snapshot.component) {
                cluster.set_component(snapshot.restoring(component));
            }
        }
        cluster
    }
}

fn legacy_members(cluster: &Value) -> IndexMap<String, Vec<Member>> {
    let statuses = cluster["status"]["components"].as_object().into_iter().flatten();
    let members = statuses.map(|(name, status)| (name.clone(), Member::read_all(status)));
    members.filter(|(_, members)| !members.is_empty()).collect()
}
