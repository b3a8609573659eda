use serde_json::Value;

use super::meta::{label, name_of, namespace_of};
use super::{Backup, Claim, Cluster, Definition, Index, InstanceSet, Kind, OpsRequest, Pod, Shard, keys};

/// Every object that bears on a plan, read and indexed. In look-ups a missing namespace, on either
/// side, matches any.
#[derive(Clone, Debug, Default)]
pub struct Objects {
    clusters: Vec<Cluster>,
    requests: Vec<OpsRequest>,
    stored_requests: Index<usize>,
    requests_under_way: Index<usize>,
    component_definitions: Index<Definition>,
    sharding_definitions: Index<Definition>,
    instance_sets: Index<InstanceSet>,
    shards: Index<Shard>,
    pods: Index<Pod>,
    claims: Index<Claim>,
    claims_by_workload: Index<usize>,
    backups: Index<Backup>,
}

impl<'v> FromIterator<&'v Value> for Objects {
    fn from_iter<I: IntoIterator<Item = &'v Value>>(values: I) -> Self {
        let mut objects = Self::default();
        for (document, value) in values.into_iter().enumerate() {
            objects.add(value, Some(document));
        }
        objects
    }
}

impl Objects {
    /// Reads one more object, and passes over kinds that bear on no plan.
    pub fn add(&mut self, object: &Value, document: Option<usize>) {
        let Some(kind) = Kind::of(object) else { return };
        let (name, namespace) = (name_of(object), namespace_of(object));
        match kind {
            Kind::Cluster => self.clusters.push(Cluster::read(object, document)),
            Kind::OpsRequest => {
                let request = OpsRequest::read(object, document);
                if let Some(phase) = request.phase {
                    self.stored_requests.add(name, namespace, self.requests.len());
                    if !phase.is_terminal() {
                        self.requests_under_way.add(&request.cluster, namespace, self.requests.len());
                    }
                }
                self.requests.push(request);
            }
            Kind::ComponentDefinition => self.component_definitions.add(name, None, Definition::read(object)),
            Kind::ShardingDefinition => self.sharding_definitions.add(name, None, Definition::read(object)),
            Kind::InstanceSet => self.instance_sets.add(name, namespace, InstanceSet::read(object)),
            Kind::Component => {
                if let Some(sharding) = label(object, keys::SHARDING_NAME) {
                    let cluster = label(object, keys::INSTANCE)
                        .or_else(|| name.rsplit_once('-')?.0.strip_suffix(sharding)?.strip_suffix('-'));
                    let key = [cluster.unwrap_or_default(), "/", sharding].concat();
                    self.shards.add(&key, namespace, Shard::read(object));
                }
            }
            Kind::Pod => {
                let stem = name.rsplit_once('-').map_or(name, |(stem, _)| stem);
                self.pods.add(stem, namespace, Pod::read(object));
            }
            Kind::PersistentVolumeClaim => {
                if let Some((cluster, component)) =
                    label(object, keys::INSTANCE).zip(label(object, keys::COMPONENT_NAME))
                {
                    self.claims_by_workload.add(
                        &[cluster, "-", component].concat(),
                        namespace,
                        self.claims.all().len(),
                    );
                }
                self.claims.add(name, namespace, Claim::read(object));
            }
            Kind::ClusterDefinition | Kind::ComponentVersion => {}
            Kind::Backup => self.backups.add(name, namespace, Backup::read(object)),
        }
    }

    /// Every Cluster, edits included, in the order given.
    pub fn clusters(&self) -> &[Cluster] {
        &self.clusters
    }

    /// Every request, in the order given.
    pub fn requests(&self) -> &[OpsRequest] {
        &self.requests
    }

    /// The request of that name that has a phase.
    pub fn stored_request(&self, name: &str, namespace: Option<&str>) -> Option<&OpsRequest> {
        self.stored_requests.first(name, namespace).map(|position| &self.requests[*position])
    }

    /// The requests on a Cluster that have a phase and have not ended.
    pub fn requests_under_way(&self, cluster: &str, namespace: Option<&str>) -> Vec<&OpsRequest> {
        self.requests_under_way.find(cluster, namespace).map(|position| &self.requests[*position]).collect()
    }

    fn definitions_of(&self, kind: Kind) -> &Index<Definition> {
        if kind == Kind::ShardingDefinition {
            &self.sharding_definitions
        } else {
            &self.component_definitions
        }
    }

    /// Every ShardingDefinition, or every ComponentDefinition.
    pub fn definitions(&self, kind: Kind) -> &[Definition] {
        self.definitions_of(kind).all()
    }

    /// The definition with exactly that name.
    pub fn definition(&self, kind: Kind, name: &str) -> Option<&Definition> {
        self.definitions_of(kind).first(name, None)
    }

    /// The InstanceSet of a component or shard.
    pub fn instance_set(&self, workload: &str, namespace: Option<&str>) -> Option<&InstanceSet> {
        self.instance_sets.first(workload, namespace)
    }

    /// The Components that stand for a sharding's shards.
    pub fn shards(&self, cluster: &str, sharding: &str, namespace: Option<&str>) -> Vec<Shard> {
        self.shards.find(&[cluster, "/", sharding].concat(), namespace).cloned().collect()
    }

    /// Whether any Pod was given.
    pub fn has_pods(&self) -> bool {
        !self.pods.all().is_empty()
    }

    /// The Pods named `<stem>-<ordinal>`.
    pub fn pods<'o>(
        &'o self,
        stem: &str,
        namespace: Option<&str>,
    ) -> impl Iterator<Item = &'o Pod> + use<'o> {
        self.pods.find(stem, namespace)
    }

    /// The claim of that name.
    pub fn claim(&self, name: &str, namespace: Option<&str>) -> Option<&Claim> {
        self.claims.first(name, namespace)
    }

    /// Whether any claim is labelled as that of a component or shard of this name.
    pub(crate) fn has_claims_of(&self, workload: &str, namespace: Option<&str>) -> bool {
        self.claims_by_workload.first(workload, namespace).is_some()
    }

    /// The claims that are labelled as a component's or shard's, whether or not their pods exist.
    pub fn claims_of(&self, workload: &str, namespace: Option<&str>) -> Vec<&Claim> {
        self.claims_by_workload
            .find(workload, namespace)
            .map(|position| &self.claims.all()[*position])
            .collect()
    }

    /// The Backup of that name.
    pub fn backup(&self, name: &str, namespace: Option<&str>) -> Option<&Backup> {
        self.backups.first(name, namespace)
    }
}
