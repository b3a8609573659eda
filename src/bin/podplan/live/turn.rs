//! Lets one `apply` at a time make its last plan for a Cluster and create its request.
//!
//! The turn is a Lease, since the API server creates a name only once. It exists for that moment alone.
//! One that a crash leaves is no longer renewed, and the next `apply` removes it.

use std::cell::Cell;
use std::time::Duration;

use kube::api::{DeleteParams, Patch, PatchParams, PostParams, Preconditions};
use podplan::api::{name_of, text};
use serde_json::{Value, json};
use tokio::time::{Instant, sleep};
use tracing::warn;

use super::creation::is_taken;
use super::interrupt::briefly;
use super::{Session, objects};
use crate::kubernetes::{Kind, is_transient, repeatable, status_code};

const DURATION: Duration = Duration::from_secs(10);
const RENEW_EVERY: Duration = Duration::from_secs(2);
const LOOK_EVERY: Duration = Duration::from_millis(250);

pub struct Turn<'s> {
    session: &'s Session,
    /// Null if there is none.
    cluster: &'s Value,
    holder: &'s str,
    name: String,
    may_be_held: Cell<bool>,
}

impl<'s> Turn<'s> {
    /// `cluster` is the stored Cluster, which a Restore has yet to create. `holder` is unique to this run.
    pub fn new(session: &'s Session, cluster: Option<&'s Value>, holder: &'s str) -> Self {
        let cluster = cluster.unwrap_or(&Value::Null);
        let name = format!("podplan-apply-{}", name_of(cluster));
        Self { session, cluster, holder, name, may_be_held: Cell::new(false) }
    }

    /// Waits for the turn, and keeps it while `work` runs. A user who may not write Leases has no wait.
    pub async fn during<T>(&self, work: impl Future<Output = anyhow::Result<T>>) -> anyhow::Result<T> {
        if self.cluster.is_null() {
            return work.await;
        }
        let lease = match self.take().await {
            Ok(lease) => lease,
            Err(error) if is_transient(&error) => return Err(Kind::LEASE.explain("create", &error)),
            Err(_) => return work.await,
        };
        tokio::select! {
            result = work => result,
            never = self.renew(&lease) => match never {},
        }
    }

    /// Lets the next one in, even if [`Self::during`] was cut short.
    pub async fn end(&self) {
        let release = async {
            let lease = self.read().await.ok()?.filter(|lease| self.is_own(lease))?;
            self.delete(&lease, None).await.ok()
        };
        if self.may_be_held.get() {
            briefly(release).await;
        }
    }

    async fn take(&self) -> kube::Result<Value> {
        // Only this process's clock is trusted: a Lease has expired once it has not changed for a while.
        let (mut version, mut since) = (String::new(), Instant::now());
        loop {
            self.may_be_held.set(true);
            match self.create().await {
                Err(error) if is_taken(&error) => {}
                Err(error) if status_code(&error) == Some(403) => {
                    self.may_be_held.set(false);
                    return Err(error);
                }
                created => return created,
            }
            while let Some(lease) = self.read().await? {
                let seen = text(&lease["metadata"]["resourceVersion"]);
                if self.is_own(&lease) {
                    return Ok(lease);
                } else if version.is_empty() {
                    warn!("waiting for another `podplan apply` on Cluster {}", name_of(self.cluster));
                }
                if seen != version {
                    (version, since) = (seen.to_owned(), Instant::now());
                } else if since.elapsed() > DURATION {
                    self.delete(&lease, Some(seen)).await?;
                }
                sleep(LOOK_EVERY).await;
            }
        }
    }

    async fn create(&self) -> kube::Result<Value> {
        let Self { cluster, holder, name, .. } = self;
        let owner = json!({
            "apiVersion": cluster["apiVersion"],
            "kind": cluster["kind"],
            "name": name_of(cluster),
            "uid": cluster["metadata"]["uid"],
        });
        let lease = json!({
            "apiVersion": Kind::LEASE.api_version(),
            "kind": Kind::LEASE.kind,
            "metadata": { "name": name, "ownerReferences": [owner] },
            "spec": { "holderIdentity": holder, "leaseDurationSeconds": DURATION.as_secs() },
        });
        self.send(self.calls().create(&PostParams::default(), lease.to_string().into_bytes())).await
    }

    async fn renew(&self, lease: &Value) -> std::convert::Infallible {
        loop {
            sleep(RENEW_EVERY).await;
            let patch = json!({
                "metadata": { "uid": lease["metadata"]["uid"] },
                "spec": { "renewTime": format!("{:.6}", crate::kubernetes::now()) },
            });
            // If the turn is lost, the look for a rival after the creation still finds what slipped in.
            briefly(self.send(self.calls().patch(&self.name, &PatchParams::default(), &Patch::Merge(patch))))
                .await;
        }
    }

    /// Does nothing if it has gone, or has changed since `version`.
    async fn delete(&self, lease: &Value, version: Option<&str>) -> kube::Result<()> {
        let uid = text(&lease["metadata"]["uid"]).to_owned();
        let only = Preconditions { uid: Some(uid), resource_version: version.map(str::to_owned) };
        match self.send(self.calls().delete(&self.name, &DeleteParams::default().preconditions(only))).await {
            Err(error) if !matches!(status_code(&error), Some(404 | 409)) => Err(error),
            _ => Ok(()),
        }
    }

    async fn read(&self) -> kube::Result<Option<Value>> {
        objects::get(&self.session.client, Kind::LEASE, self.session.namespace_of(self.cluster), &self.name)
            .await
    }

    fn is_own(&self, lease: &Value) -> bool {
        lease["spec"]["holderIdentity"] == self.holder
    }

    fn calls(&self) -> kube::core::Request {
        Kind::LEASE.calls(self.session.namespace_of(self.cluster))
    }

    async fn send(
        &self,
        call: Result<http::Request<Vec<u8>>, kube::core::request::Error>,
    ) -> kube::Result<Value> {
        self.session.client.request(repeatable(call.map_err(kube::Error::BuildRequest)?)).await
    }
}
