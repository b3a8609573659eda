use serde_json::Value;

use super::meta::{label, name_of, namespace_of, text};
use super::observed::Handed;
use super::observed::workload_of;
use super::{Backup, Claim, Cluster, Definition, Index, InstanceSet, Kind, OpsRequest, Pod, Shard, keys};
use super::{EngineVersion, StorageClass, Topology};

/// Every object that bears on a plan, read and indexed. In look-ups a missing namespace, on either
/// side, matches any.
#[derive(Clone, Debug, Default)]
pub struct Objects {
    clusters: Vec<Cluster>,
    requests: Vec<OpsRequest>,
    stored_requests: Index<usize>,
    unfinished_requests: Index<usize>,
    component_definitions: Index<Definition>,
    sharding_definitions: Index<Definition>,
    instance_sets: Index<InstanceSet>,
    shards: Index<Shard>,
    /// By Cluster and component or sharding.
    handed: Index<Handed>,
    pods: Index<Pod>,
    claims: Index<Claim>,
    claims_by_workload: Index<usize>,
    claims_by_stem: Index<usize>,
    backups: Index<Backup>,
    backups_by_cluster: Index<usize>,
    topologies: Index<Vec<Topology>>,
    engine_versions: Vec<EngineVersion>,
    storage_classes: Index<StorageClass>,
    reclaim_policies: Index<String>,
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
                if request.phase.is_some() {
                    self.stored_requests.add(name, namespace, self.requests.len());
                }
                if request.phase.map_or(request.is_stored, |phase| !phase.is_terminal()) {
                    self.unfinished_requests.add(&request.cluster, namespace, self.requests.len());
                }
                self.requests.push(request);
            }
            Kind::ComponentDefinition => self.component_definitions.add(name, None, Definition::read(object)),
            Kind::ShardingDefinition => self.sharding_definitions.add(name, None, Definition::read(object)),
            Kind::InstanceSet => self.instance_sets.add(name, namespace, InstanceSet::read(object)),
            Kind::Component => {
                let sharding = label(object, keys::SHARDING_NAME);
                let mut owner = name.to_owned();
                if let Some(sharding) = sharding {
                    let cluster = label(object, keys::INSTANCE)
                        .or_else(|| name.rsplit_once('-')?.0.strip_suffix(sharding)?.strip_suffix('-'));
                    let cluster = cluster.unwrap_or_default();
                    self.shards.add(&[cluster, "/", sharding].concat(), namespace, Shard::read(object));
                    owner = [cluster, "-", sharding].concat();
                }
                let handed = Handed::read(object);
                let is_told = |known: &Handed| known.is_behind || !handed.is_behind;
                if namespace.is_none_or(str::is_empty) || !self.handed.find(&owner, namespace).any(is_told) {
                    self.handed.add(&owner, namespace, handed);
                }
            }
            Kind::Pod => self.pods.add(stem_of(name), namespace, Pod { document, ..Pod::read(object) }),
            Kind::PersistentVolumeClaim => {
                let position = self.claims.all().len();
                if let Some(workload) = workload_of(object) {
                    self.claims_by_workload.add(&workload, namespace, position);
                }
                self.claims_by_stem.add(stem_of(name), namespace, position);
                self.claims.add(name, namespace, Claim::read(object));
            }
            Kind::Backup => {
                if let Some(cluster) = label(object, keys::INSTANCE) {
                    self.backups_by_cluster.add(cluster, namespace, self.backups.all().len());
                }
                self.backups.add(name, namespace, Backup::read(object));
            }
            Kind::ClusterDefinition => self.topologies.add(name, None, Topology::read_all(object)),
            Kind::ComponentVersion => self.engine_versions.extend(EngineVersion::read_all(object)),
            Kind::StorageClass => self.storage_classes.add(name, None, StorageClass::read(object)),
            Kind::PersistentVolume => {
                self.reclaim_policies.add(
                    name,
                    None,
                    text(&object["spec"]["persistentVolumeReclaimPolicy"]).to_owned(),
                );
            }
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
        self.unfinished_requests(cluster, namespace).filter(|request| request.phase.is_some()).collect()
    }

    /// Those, and the ones that an API server has stored but no controller has seen.
    pub(crate) fn unfinished_requests<'o>(
        &'o self,
        cluster: &str,
        namespace: Option<&str>,
    ) -> impl Iterator<Item = &'o OpsRequest> + use<'o> {
        self.unfinished_requests.find(cluster, namespace).map(|position| &self.requests[*position])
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

    /// What the Components of a component or sharding hold. Of many shards, the first and the first that is
    /// behind speak for all, so that asking once for each shard stays cheap.
    pub(crate) fn handed(&self, cluster: &str, part: &str, namespace: Option<&str>) -> Vec<&Handed> {
        self.handed.find(&[cluster, "-", part].concat(), namespace).collect()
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

    /// The Backups that are labelled as a Cluster's.
    pub(crate) fn backups_of(&self, cluster: &str, namespace: Option<&str>) -> Vec<&Backup> {
        self.backups_by_cluster
            .find(cluster, namespace)
            .map(|position| &self.backups.all()[*position])
            .collect()
    }

    /// The claims named `<stem>-<ordinal>`.
    pub(crate) fn claims_with_stem(&self, stem: &str, namespace: Option<&str>) -> Vec<&Claim> {
        self.claims_by_stem.find(stem, namespace).map(|position| &self.claims.all()[*position]).collect()
    }

    /// The topologies of that ClusterDefinition.
    pub(crate) fn topologies(&self, cluster_definition: &str) -> Option<&[Topology]> {
        self.topologies.first(cluster_definition, None).map(Vec::as_slice)
    }

    /// The topology that a Cluster names, or else its ClusterDefinition's default one.
    pub(crate) fn topology_of(&self, cluster: &Cluster) -> Option<&Topology> {
        Topology::choose(self.topologies(cluster.definition.as_ref()?)?, cluster.topology.as_deref())
    }

    /// What all ComponentVersions offer.
    pub(crate) fn engine_versions(&self) -> &[EngineVersion] {
        &self.engine_versions
    }

    /// The StorageClass of that name, or without one the default class.
    pub(crate) fn storage_class(&self, name: Option<&str>) -> Option<&StorageClass> {
        match name {
            Some(name) => self.storage_classes.first(name, None),
            None => self.storage_classes.all().iter().find(|class| class.is_default),
        }
    }

    /// The `persistentVolumeReclaimPolicy` of a claim's volume.
    pub(crate) fn reclaim_policy(&self, claim: &Claim) -> Option<&str> {
        self.reclaim_policies
            .first(claim.volume.as_ref()?, None)
            .map(String::as_str)
            .filter(|policy| !policy.is_empty())
    }
}

/// A name up to the dash before its ordinal.
fn stem_of(name: &str) -> &str {
    name.rsplit_once('-').map_or(name, |(stem, _)| stem)
}
