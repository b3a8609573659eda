//! Leader election by a Lease, on the same terms as client-go's.
//!
//! Only this process's monotonic clock is trusted: a Lease has expired when it has not changed for
//! its duration, whatever times it holds.

use std::time::Duration;

use anyhow::anyhow;
use serde_json::{Value, json};
use tokio::time::{Instant, sleep, timeout_at};
use tracing::{info, warn};

use super::api::{Api, Call, Failure};
use super::now;
use crate::kubernetes::Kind;

pub struct Election<'a> {
    api: &'a Api,
    namespace: String,
    name: String,
    identity: String,
    duration: Duration,
    /// The Lease's version, and when it was first seen.
    seen: Option<(String, Instant)>,
    /// When the last successful claim was sent.
    claimed: Instant,
}

fn holder(lease: &Value) -> &str {
    lease["spec"]["holderIdentity"].as_str().unwrap_or_default()
}

impl<'a> Election<'a> {
    pub fn new(api: &'a Api, namespace: String, name: String, duration: Duration) -> Self {
        let host = std::env::var("HOSTNAME").unwrap_or_else(|_| "podplan".to_owned());
        let identity = format!("{host}_{}_{:x}", std::process::id(), now().as_nanosecond());
        Self { api, namespace, name, identity, duration, seen: None, claimed: Instant::now() }
    }

    /// Waits until this process leads.
    pub async fn acquire(&mut self) {
        info!(
            lease = self.name,
            namespace = self.namespace,
            identity = self.identity,
            "waiting for the lease"
        );
        loop {
            match timeout_at(Instant::now() + self.renew_within(), self.try_acquire()).await {
                Ok(Ok(true)) => return info!(identity = self.identity, "became the leader"),
                Ok(Err(failure)) if !failure.is_stale() => {
                    warn!(error = %failure.explain(), "cannot get the lease")
                }
                _ => {}
            }
            sleep(self.interval()).await;
        }
    }

    /// Keeps the lead, and returns why it was lost.
    pub async fn hold(&mut self) -> anyhow::Error {
        loop {
            match timeout_at(self.claimed + self.renew_within(), self.renew()).await {
                Ok(Ok(())) => {}
                Ok(Err(taken)) => return taken,
                Err(_) => return anyhow!("lost the lease {}: it could not be renewed in time", self.name),
            }
        }
    }

    /// Lets a successor take over without waiting for the Lease to expire.
    pub async fn release(&self) {
        if let Ok(Some(mut lease)) = self.read().await
            && holder(&lease) == self.identity
        {
            lease["spec"]["holderIdentity"] = "".into();
            match self.api.call(Kind::LEASE, &self.namespace, &self.name, Call::Replace(&lease)).await {
                Ok(_) => info!("released the lease"),
                Err(failure) => warn!(error = %failure.explain(), "cannot release the lease"),
            }
        }
    }

    fn interval(&self) -> Duration {
        self.duration * 2 / 15
    }

    /// The leader stops after this long without a renewal, well before another may start.
    fn renew_within(&self) -> Duration {
        self.duration * 2 / 3
    }

    async fn try_acquire(&mut self) -> Result<bool, Failure> {
        let lease = self.read().await?;
        let vacant = match &lease {
            Some(lease) if holder(lease).is_empty() || holder(lease) == self.identity => true,
            Some(lease) => {
                let seconds = lease["spec"]["leaseDurationSeconds"].as_u64();
                self.unchanged_for(lease) > seconds.map_or(self.duration, Duration::from_secs)
            }
            // The holder of a Lease that was deleted may not have noticed yet.
            None => self.seen.as_ref().is_none_or(|(_, since)| since.elapsed() > self.duration),
        };
        if vacant {
            self.claim(lease).await?;
        }
        Ok(vacant)
    }

    fn unchanged_for(&mut self, lease: &Value) -> Duration {
        let version = lease["metadata"]["resourceVersion"].as_str().unwrap_or_default();
        self.seen.take_if(|(seen, _)| seen != version);
        self.seen.get_or_insert_with(|| (version.to_owned(), Instant::now())).1.elapsed()
    }

    /// Tries until it succeeds or finds another holder.
    async fn renew(&mut self) -> anyhow::Result<()> {
        loop {
            sleep(self.interval()).await;
            let renewed = match self.read().await {
                Ok(Some(lease)) if holder(&lease) != self.identity => {
                    return Err(anyhow!(
                        "lost the lease {}: its holder is now {:?}",
                        self.name,
                        holder(&lease)
                    ));
                }
                Ok(lease) => self.claim(lease).await,
                Err(failure) => Err(failure),
            };
            match renewed {
                Ok(()) => return Ok(()),
                Err(failure) => warn!(error = %failure.explain(), "cannot renew the lease"),
            }
        }
    }

    async fn read(&self) -> Result<Option<Value>, Failure> {
        Ok(self.api.find(Kind::LEASE, &self.namespace, &self.name).await?.and_then(|lease| lease.value))
    }

    /// Writes this process in as the holder, unless the Lease has changed since it was read.
    async fn claim(&mut self, lease: Option<Value>) -> Result<(), Failure> {
        let exists = lease.is_some();
        let mut lease = lease.unwrap_or_else(|| {
            json!({"apiVersion": Kind::LEASE.api_version(), "kind": "Lease", "metadata": {"name": self.name}})
        });
        let (sent, time) = (Instant::now(), format!("{:.6}", now()));
        if holder(&lease) != self.identity {
            let spec = &mut lease["spec"];
            spec["leaseTransitions"] = spec["leaseTransitions"].as_i64().map_or(0, |count| count + 1).into();
            spec["holderIdentity"] = self.identity.as_str().into();
            spec["acquireTime"] = time.as_str().into();
        }
        lease["spec"]["leaseDurationSeconds"] = (self.duration.as_secs_f64().ceil() as u64).into();
        lease["spec"]["renewTime"] = time.into();
        let call = if exists { Call::Replace(&lease) } else { Call::Create(&lease) };
        self.api.call(Kind::LEASE, &self.namespace, &self.name, call).await?;
        self.claimed = sent;
        Ok(())
    }
}
