//! Reaching an API server: the connection flags, the kinds, and errors that say what is missing.

mod connection;
mod kubeconfig;
mod login;
mod object;
mod oidc;
mod pages;
mod proxy;
mod releases;
mod service;
mod transport;
mod watch;

use std::time::{Duration, SystemTime};

use anyhow::anyhow;
use kube::Client;
use kube::api::{Api, ApiResource, DynamicObject};

pub use self::connection::Connection;
pub use self::object::{MAX_DEPTH, Object};
pub use self::pages::Pages;
pub use self::releases::Installation;
pub use self::service::{Logs, termination};
pub use self::transport::{is_timeout, is_transient, repeatable};
pub use self::watch::watch;

/// The time of day.
pub fn now() -> jiff::Timestamp {
    let elapsed = SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default();
    jiff::Timestamp::UNIX_EPOCH.checked_add(elapsed).unwrap_or(jiff::Timestamp::MAX)
}

/// Parses a flag's length of time.
pub fn duration(text: &str) -> Result<Duration, String> {
    let parsed = text.parse::<jiff::SignedDuration>().and_then(Duration::try_from);
    parsed.map_err(|_| "expected a length of time with a unit, such as 0s, 90s or 2m".to_owned())
}

/// Parses a namespace's name. It becomes part of URLs, so nothing else may pass.
pub fn namespace(text: &str) -> Result<String, String> {
    let allowed = |byte: u8| byte.is_ascii_lowercase() || byte.is_ascii_digit() || byte == b'-';
    if (1..=63).contains(&text.len()) && text.bytes().all(allowed) {
        Ok(text.to_owned())
    } else {
        Err("a namespace has 1 to 63 lower-case letters, digits and hyphens".to_owned())
    }
}

/// A kind of object, in the version that podplan reads and writes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Kind {
    /// Empty for the core group.
    pub group: &'static str,
    pub version: &'static str,
    pub kind: &'static str,
    pub plural: &'static str,
    pub namespaced: bool,
}

const APPS: &str = "apps.kubeblocks.io";
const DATA_PROTECTION: &str = "dataprotection.kubeblocks.io";

impl Kind {
    pub const OPS_REQUEST: Self =
        Self::new("operations.kubeblocks.io", "v1alpha1", "OpsRequest", "opsrequests");
    pub const CLUSTER: Self = Self::new(APPS, "v1", "Cluster", "clusters");
    pub const COMPONENT: Self = Self::new(APPS, "v1", "Component", "components");
    pub const COMPONENT_DEFINITION: Self =
        Self::new(APPS, "v1", "ComponentDefinition", "componentdefinitions").cluster_wide();
    pub const SHARDING_DEFINITION: Self =
        Self::new(APPS, "v1", "ShardingDefinition", "shardingdefinitions").cluster_wide();
    pub const CLUSTER_DEFINITION: Self =
        Self::new(APPS, "v1", "ClusterDefinition", "clusterdefinitions").cluster_wide();
    pub const COMPONENT_VERSION: Self =
        Self::new(APPS, "v1", "ComponentVersion", "componentversions").cluster_wide();
    pub const INSTANCE_SET: Self = Self::new("workloads.kubeblocks.io", "v1", "InstanceSet", "instancesets");
    pub const BACKUP: Self = Self::new(DATA_PROTECTION, "v1alpha1", "Backup", "backups");
    pub const RESTORE: Self = Self::new(DATA_PROTECTION, "v1alpha1", "Restore", "restores");
    pub const POD: Self = Self::new("", "v1", "Pod", "pods");
    pub const CONFIG_MAP: Self = Self::new("", "v1", "ConfigMap", "configmaps");
    pub const EVENT: Self = Self::new("", "v1", "Event", "events");
    pub const ACCESS_REVIEW: Self =
        Self::new("authorization.k8s.io", "v1", "SelfSubjectAccessReview", "selfsubjectaccessreviews")
            .cluster_wide();
    pub const LEASE: Self = Self::new("coordination.k8s.io", "v1", "Lease", "leases");

    /// A namespaced kind.
    pub const fn new(
        group: &'static str,
        version: &'static str,
        kind: &'static str,
        plural: &'static str,
    ) -> Self {
        Self { group, version, kind, plural, namespaced: true }
    }

    /// The same kind, outside any namespace.
    pub const fn cluster_wide(self) -> Self {
        Self { namespaced: false, ..self }
    }

    pub fn api_version(self) -> String {
        if self.group.is_empty() {
            self.version.to_owned()
        } else {
            format!("{}/{}", self.group, self.version)
        }
    }

    pub fn resource(self) -> ApiResource {
        ApiResource {
            group: self.group.to_owned(),
            version: self.version.to_owned(),
            api_version: self.api_version(),
            kind: self.kind.to_owned(),
            plural: self.plural.to_owned(),
        }
    }

    /// The objects of this kind in one namespace, or in all for `None`.
    pub fn api(self, client: &Client, namespace: Option<&str>) -> Api<DynamicObject> {
        match namespace.filter(|_| self.namespaced) {
            Some(namespace) => Api::namespaced_with(client.clone(), namespace, &self.resource()),
            None => Api::all_with(client.clone(), &self.resource()),
        }
    }

    /// Builds calls on the objects of this kind in one namespace.
    pub fn calls(self, namespace: &str) -> kube::core::Request {
        let namespace = self.namespaced.then_some(namespace);
        kube::core::Request::new(<Object as kube::Resource>::url_path(&self.resource(), namespace))
    }

    /// The name that RBAC rules and CRDs use, such as `clusters.apps.kubeblocks.io`.
    pub fn full_name(self) -> String {
        if self.group.is_empty() { self.plural.to_owned() } else { format!("{}.{}", self.plural, self.group) }
    }

    /// Says why `verb` failed on this kind, naming the CRD or the permission if one is missing.
    pub fn explain(self, verb: &str, error: &kube::Error) -> anyhow::Error {
        let name = self.full_name();
        let kube::Error::Api(status) = error else {
            let cause = root_cause(error);
            return anyhow!("cannot {verb} {name}: no usable answer from the API server: {cause}");
        };
        let said = status.message.trim();
        match status.code {
            401 => anyhow!("cannot {verb} {name}: the API server does not accept these credentials"),
            // Admission can answer 403 too, but only the authorizer names the user.
            403 if said.contains("forbidden: User ") => {
                anyhow!("missing permission to {verb} {name}: {said}")
            }
            _ if is_missing_kind(error) => anyhow!(
                "missing CRD {name}: the API server does not serve {} in {}; podplan needs KubeBlocks 1.0 or later",
                self.kind,
                self.api_version()
            ),
            code if said.is_empty() => anyhow!("cannot {verb} {name}: the API server answers {code}"),
            _ => anyhow!("cannot {verb} {name}: {said}"),
        }
    }
}

fn root_cause<'e>(error: &'e (dyn std::error::Error + 'static)) -> &'e (dyn std::error::Error + 'static) {
    error.source().map_or(error, root_cause)
}

/// The object that asks whether the caller has a right.
pub fn access_review(right: &serde_json::Value) -> serde_json::Value {
    let kind = Kind::ACCESS_REVIEW;
    serde_json::json!({"apiVersion": kind.api_version(), "kind": kind.kind, "spec": {"resourceAttributes": right}})
}

/// The HTTP status of a refusal by the API server.
pub fn status_code(error: &kube::Error) -> Option<u16> {
    match error {
        kube::Error::Api(status) => Some(status.code),
        _ => None,
    }
}

/// Whether what was asked for, or the right to it, is missing.
pub fn is_out_of_reach(error: &kube::Error) -> bool {
    matches!(status_code(error), Some(403 | 404))
}

/// Whether the API server lacks the whole kind. For an absent object, it names the object.
pub fn is_missing_kind(error: &kube::Error) -> bool {
    matches!(error, kube::Error::Api(status)
        if status.code == 404 && status.details.as_ref().is_none_or(|details| details.name.is_empty()))
}
