//! Which release's API a server has.

use anyhow::bail;
use kube::Client;
use podplan::api;

use crate::kubernetes::{Kind, status_code};

const APPS: &str = "apps.kubeblocks.io";
const LEGACY: &str = "v1alpha1";

/// The API of KubeBlocks that a server has.
#[derive(Clone, Copy, Debug, Eq, PartialEq)]
pub enum Served {
    /// 1.x
    Current,
    /// 0.9 and earlier.
    Legacy,
}

impl Served {
    /// Asks the server. 1.0 still serves the older Cluster too, so the newer one decides.
    pub async fn discover(client: &Client) -> anyhow::Result<Self> {
        for served in [Self::Current, Self::Legacy] {
            let cluster = served.clusters();
            match client.list_api_group_resources(&cluster.api_version()).await {
                Ok(list) if list.resources.iter().any(|resource| resource.name == cluster.plural) => {
                    return Ok(served);
                }
                Ok(_) => {}
                Err(error) if status_code(&error) == Some(404) => {}
                Err(error) => return Err(cluster.explain("find", &error)),
            }
        }
        bail!("missing CRD {}: KubeBlocks is not installed in this cluster", Kind::CLUSTER.full_name())
    }

    pub fn clusters(self) -> Kind {
        self.versioned(Kind::CLUSTER)
    }

    pub fn requests(self) -> Kind {
        match self {
            Self::Current => Kind::OPS_REQUEST,
            Self::Legacy => Kind { group: APPS, ..Kind::OPS_REQUEST },
        }
    }

    pub fn cluster_definitions(self) -> Kind {
        self.versioned(Kind::CLUSTER_DEFINITION)
    }

    /// Where this release keeps a kind, if it has it.
    pub fn kind(self, kind: api::Kind) -> Option<Kind> {
        Some(match kind {
            api::Kind::Cluster => self.clusters(),
            api::Kind::OpsRequest => self.requests(),
            api::Kind::ComponentDefinition => self.versioned(Kind::COMPONENT_DEFINITION),
            api::Kind::ShardingDefinition if self == Self::Current => Kind::SHARDING_DEFINITION,
            api::Kind::ClusterDefinition => self.cluster_definitions(),
            api::Kind::ComponentVersion => self.versioned(Kind::COMPONENT_VERSION),
            api::Kind::InstanceSet => self.versioned(Kind::INSTANCE_SET),
            api::Kind::Component => self.versioned(Kind::COMPONENT),
            api::Kind::Pod => Kind::POD,
            api::Kind::PersistentVolumeClaim => {
                Kind::new("", "v1", "PersistentVolumeClaim", "persistentvolumeclaims")
            }
            api::Kind::Backup => Kind::BACKUP,
            api::Kind::StorageClass => {
                Kind::new("storage.k8s.io", "v1", "StorageClass", "storageclasses").cluster_wide()
            }
            api::Kind::PersistentVolume => {
                Kind::new("", "v1", "PersistentVolume", "persistentvolumes").cluster_wide()
            }
            _ => return None,
        })
    }

    fn versioned(self, kind: Kind) -> Kind {
        if self == Self::Legacy { Kind { version: LEGACY, ..kind } } else { kind }
    }
}
