//! Setting `spec.cancel` on a stored request, and finding out whether that took.

use std::cell::Cell;

use anyhow::{Context, bail};
use kube::api::{Patch, PatchParams};
use podplan::api::{Phase, name_of};
use serde_json::{Value, json};

use super::{Session, objects};
use crate::kubernetes::{is_transient, repeatable, status_code};

/// A controller writes to a waiting request a few times, and each can spoil one try.
const TRIES: usize = 8;

pub struct Cancellation<'s> {
    session: &'s Session,
    /// The request as it was when cancelling it was decided on.
    request: &'s Value,
    is_sent: Cell<bool>,
}

/// Whether a request has yet to touch the Cluster.
pub fn is_waiting(request: &Value) -> bool {
    matches!(Phase::of(request), None | Some(Phase::Pending))
}

impl<'s> Cancellation<'s> {
    pub fn new(session: &'s Session, request: &'s Value) -> Self {
        Self { session, request, is_sent: Cell::new(false) }
    }

    /// Whether the API server may have got it.
    pub fn is_sent(&self) -> bool {
        self.is_sent.get()
    }

    /// `false`, with nothing written, if the request has since started, ended or gone.
    pub async fn store(&self) -> anyhow::Result<bool> {
        let (kind, name) = (self.session.served.requests(), name_of(self.request));
        for _ in 0..TRIES {
            let Some(now) = self.read().await.map_err(|error| kind.explain("get", &error))? else {
                return Ok(false);
            };
            if now["spec"]["cancel"] == true {
                return Ok(true);
            } else if objects::has_ended(&now) || is_waiting(&now) != is_waiting(self.request) {
                return Ok(false);
            }
            self.is_sent.set(true);
            match self.patch(&now, &PatchParams::default()).await {
                Ok(_) => return Ok(true),
                Err(error) if status_code(&error) == Some(409) => {}
                Err(_) if self.is_stored().await => return Ok(true),
                Err(error) if is_transient(&error) => {
                    return Err(kind.explain("patch", &error)).with_context(|| {
                        format!("request `{name}` may have been asked to cancel; it is safe to ask again")
                    });
                }
                Err(error) => return Err(kind.explain("patch", &error)),
            }
        }
        bail!("request `{name}` keeps changing, so it was not asked to cancel")
    }

    /// Whether a dry run shows that the CRD forbids it, as it does before 1.1 for all but the two scalings.
    pub async fn is_refused(&self) -> bool {
        let outcome = self.patch(self.request, &PatchParams::default().dry_run()).await;
        outcome.is_err_and(|error| status_code(&error) == Some(422))
    }

    /// Whether `spec.cancel` is seen to be set.
    pub async fn is_stored(&self) -> bool {
        matches!(self.read().await, Ok(Some(now)) if now["spec"]["cancel"] == true)
    }

    async fn read(&self) -> kube::Result<Option<Value>> {
        let Self { session, request, .. } = self;
        let namespace = session.namespace_of(request);
        let found =
            objects::get(&session.client, session.served.requests(), namespace, name_of(request)).await?;
        Ok(found.filter(|found| found["metadata"]["uid"] == request["metadata"]["uid"]))
    }

    async fn patch(&self, now: &Value, parameters: &PatchParams) -> kube::Result<Value> {
        // The uid keeps it off another request of the same name, and the version off one that starts.
        let mut patch = json!({ "metadata": { "uid": now["metadata"]["uid"] }, "spec": { "cancel": true } });
        if is_waiting(now) {
            patch["metadata"]["resourceVersion"] = now["metadata"]["resourceVersion"].clone();
        }
        let requests = self.session.served.requests().calls(self.session.namespace_of(now));
        let call = requests.patch(name_of(now), parameters, &Patch::Merge(patch));
        self.session.client.request(repeatable(call.map_err(kube::Error::BuildRequest)?)).await
    }
}
