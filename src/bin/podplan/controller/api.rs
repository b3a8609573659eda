//! Calls to the API server: rate-limited and counted. A write that fails is not sent again, but decided again.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::time::Duration;

use kube::api::{DeleteParams, GetParams, Patch, PatchParams, PostParams, Preconditions};
use kube::core::Request;
use podplan::reconcile::Resource;
use serde_json::Value;
use tokio::time::{Instant, sleep_until};

use super::metrics::Metrics;
use crate::kubernetes::{Kind, Object, is_missing_kind, status_code};

pub fn kind_of(resource: Resource) -> Kind {
    match resource {
        Resource::OpsRequest => Kind::OPS_REQUEST,
        Resource::Cluster => Kind::CLUSTER,
        Resource::Component => Kind::COMPONENT,
        Resource::ComponentDefinition => Kind::COMPONENT_DEFINITION,
        Resource::ShardingDefinition => Kind::SHARDING_DEFINITION,
        Resource::InstanceSet => Kind::INSTANCE_SET,
        Resource::Pod => Kind::POD,
        Resource::Backup => Kind::BACKUP,
        Resource::Restore => Kind::RESTORE,
        Resource::ConfigMap => Kind::CONFIG_MAP,
    }
}

#[derive(Clone, Copy)]
pub enum Call<'a> {
    Get,
    Create(&'a Value),
    Replace(&'a Value),
    Patch(&'a Value),
    PatchStatus(&'a Value),
    DryRunPatch(&'a Value),
    Delete { uid: &'a str, version: &'a str },
}

impl Call<'_> {
    /// The verb, as RBAC calls it.
    pub fn verb(self) -> &'static str {
        match self {
            Self::Get => "get",
            Self::Create(_) => "create",
            Self::Replace(_) => "update",
            Self::Patch(_) | Self::PatchStatus(_) | Self::DryRunPatch(_) => "patch",
            Self::Delete { .. } => "delete",
        }
    }

    fn request(self, collection: &Request, name: &str) -> Result<http::Request<Vec<u8>>, kube::Error> {
        let bytes = |body: &Value| body.to_string().into_bytes();
        let (post, patch) = (PostParams::default(), PatchParams::default());
        match self {
            Self::Get => collection.get(name, &GetParams::default()),
            Self::Create(body) => collection.create(&post, bytes(body)),
            Self::Replace(body) => collection.replace(name, &post, bytes(body)),
            Self::Patch(body) => collection.patch(name, &patch, &Patch::Merge(body)),
            Self::PatchStatus(body) => {
                collection.patch_subresource("status", name, &patch, &Patch::Merge(body))
            }
            Self::DryRunPatch(body) => collection.patch(name, &patch.dry_run(), &Patch::Merge(body)),
            Self::Delete { uid, version } => {
                let only =
                    Preconditions { uid: Some(uid.to_owned()), resource_version: Some(version.to_owned()) };
                collection.delete(name, &DeleteParams::background().preconditions(only))
            }
        }
        .map_err(kube::Error::BuildRequest)
    }
}

/// A call that did not succeed.
pub struct Failure {
    kind: Kind,
    verb: &'static str,
    error: kube::Error,
}

impl Failure {
    pub fn code(&self) -> Option<u16> {
        status_code(&self.error)
    }

    /// Whether there is no such object. A name that no object could have counts too.
    pub fn is_absent(&self) -> bool {
        (self.code() == Some(404) && !is_missing_kind(&self.error))
            || matches!(self.error, kube::Error::BuildRequest(kube::core::request::Error::Validation(_)))
    }

    /// Whether the write rested on something that has changed since.
    pub fn is_stale(&self) -> bool {
        self.code() == Some(409) || self.is_absent()
    }

    /// The API server's own words, if it answered.
    pub fn server_message(&self) -> &str {
        match &self.error {
            kube::Error::Api(status) => &status.message,
            _ => "",
        }
    }

    pub fn explain(&self) -> anyhow::Error {
        self.kind.explain(self.verb, &self.error)
    }
}

/// How fast calls may be sent for each kind, which is also how KubeBlocks' client counts.
#[derive(Clone, Copy)]
pub struct RateLimit {
    pub per_second: u32,
    pub burst: u32,
}

impl RateLimit {
    /// Books one call against `booked`, the time by which all earlier calls are paid for, and returns
    /// when it may be sent.
    fn book(self, booked: &mut Instant, now: Instant) -> Instant {
        let interval = Duration::from_secs(1) / self.per_second;
        *booked = now.max(*booked) + interval;
        now + (*booked - now).saturating_sub(interval * self.burst)
    }
}

pub struct Api {
    pub client: kube::Client,
    limit: RateLimit,
    booked: RefCell<BTreeMap<&'static str, Instant>>,
    metrics: Metrics,
}

impl Api {
    pub fn new(client: kube::Client, limit: RateLimit, metrics: Metrics) -> Self {
        Self { client, limit, booked: RefCell::default(), metrics }
    }

    pub async fn call(
        &self,
        kind: Kind,
        namespace: &str,
        name: &str,
        call: Call<'_>,
    ) -> Result<Object, Failure> {
        let now = Instant::now();
        let turn = self.limit.book(self.booked.borrow_mut().entry(kind.plural).or_insert(now), now);
        if turn > now {
            sleep_until(turn).await;
        }
        let reply = self.send(kind, namespace, name, call).await;
        let code = reply.as_ref().map_or_else(status_code, |_| Some(200));
        self.metrics.count_call(call.verb(), kind.plural, code);
        reply.map_err(|error| Failure { kind, verb: call.verb(), error })
    }

    /// Reads one object, which may be absent.
    pub async fn find(&self, kind: Kind, namespace: &str, name: &str) -> Result<Option<Object>, Failure> {
        match self.call(kind, namespace, name, Call::Get).await {
            Err(failure) if failure.is_absent() => Ok(None),
            found => found.map(Some),
        }
    }

    async fn send(&self, kind: Kind, namespace: &str, name: &str, call: Call<'_>) -> kube::Result<Object> {
        self.client.request(call.request(&kind.calls(namespace), name)?).await
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_burst_goes_at_once_then_calls_are_spaced_and_idle_time_refills_only_the_burst() {
        let limit = RateLimit { per_second: 10, burst: 3 };
        let start = Instant::now();
        let mut booked = start;
        for now in [start, start + Duration::from_secs(60)] {
            let waits: Vec<_> = (0..5).map(|_| (limit.book(&mut booked, now) - now).as_millis()).collect();
            assert_eq!(waits, [0, 0, 0, 100, 200]);
        }
    }
}
