//! Creating a request once, whatever becomes of the calls.
//!
//! The name is chosen first, so the API server stores at most one of any number of tries. An annotation
//! tells that one from another run's request of the same name.

use std::cell::Cell;
use std::collections::BTreeSet;
use std::hash::{BuildHasher, RandomState};
use std::time::Duration;

use podplan::api::{Phase, cluster_of, name_of, text};
use serde_json::Value;

use super::{Session, objects};
use crate::kubernetes::{is_timeout, is_transient};

const RUN_ANNOTATION: &str = "podplan.io/apply-id";
const PAUSES: [Duration; 3] = [Duration::from_millis(250), Duration::from_secs(1), Duration::from_secs(2)];
/// The API server's own rule for `generateName`: five letters that spell no word, in 63 at most.
const SUFFIX_LETTERS: &[u8] = b"bcdfghjklmnpqrstvwxz2456789";
const SUFFIX_LENGTH: usize = 5;
const LONGEST_PREFIX: usize = 63 - SUFFIX_LENGTH;

pub struct Creation<'s> {
    session: &'s Session,
    request: Value,
    /// Unique to this run.
    pub id: String,
    is_sent: Cell<bool>,
}

pub enum Failure {
    /// Nothing was stored.
    Refused(kube::Error),
    /// A call had no clear answer, and no look has found the request.
    Unknown(kube::Error),
}

impl<'s> Creation<'s> {
    pub fn new(session: &'s Session, request: &Value) -> Self {
        let (id, mut request) = (random_letters(20), request.clone());
        if let Some(metadata) = request.get_mut("metadata").filter(|metadata| metadata.is_object()) {
            let prefix = text(&metadata["generateName"]);
            if text(&metadata["name"]).is_empty() && !prefix.is_empty() {
                let prefix = &prefix[..prefix.floor_char_boundary(LONGEST_PREFIX)];
                metadata["name"] = format!("{prefix}{}", &id[..SUFFIX_LENGTH]).into();
            }
            if let annotations @ (Value::Null | Value::Object(_)) = &mut metadata["annotations"] {
                annotations[RUN_ANNOTATION] = id.as_str().into();
            }
        }
        Self { session, request, id, is_sent: Cell::new(false) }
    }

    pub fn name(&self) -> &str {
        name_of(&self.request)
    }

    pub fn namespace(&self) -> &str {
        self.session.namespace_of(&self.request)
    }

    /// Whether the API server may have got it.
    pub fn is_sent(&self) -> bool {
        self.is_sent.get()
    }

    pub async fn dry_run(&self) -> kube::Result<Value> {
        self.session.client.request(crate::kubernetes::repeatable(self.post("&dryRun=All")?)).await
    }

    /// Returns the stored request. It is sent again only if `plan_holds`: an earlier try may have run
    /// and been deleted meanwhile, which frees its name.
    pub async fn store(&self, plan_holds: impl AsyncFn() -> bool) -> Result<Value, Failure> {
        let mut error = match self.send().await {
            Ok(stored) => return Ok(stored),
            Err(error) if is_transient(&error) => error,
            // Something on the way may have repeated the call, and so have taken the name.
            Err(error) if is_taken(&error) => return self.find().await.ok_or(Failure::Refused(error)),
            Err(error) => return Err(Failure::Refused(error)),
        };
        for pause in PAUSES {
            if let Some(stored) = self.find().await {
                return Ok(stored);
            } else if is_timeout(&error) || !is_transient(&error) {
                return Err(Failure::Unknown(error));
            }
            tracing::warn!("request {} was not stored; trying again", self.name());
            tokio::time::sleep(pause).await;
            if !plan_holds().await {
                break;
            }
            match self.send().await {
                Ok(stored) => return Ok(stored),
                Err(later) => error = later,
            }
        }
        self.find().await.ok_or(Failure::Unknown(error))
    }

    /// The request, if this run is seen to have stored it.
    pub async fn find(&self) -> Option<Value> {
        let Session { client, served, .. } = self.session;
        let found = objects::get(client, served.requests(), self.namespace(), self.name()).await.ok()?;
        found.filter(|stored| stored["metadata"]["annotations"][RUN_ANNOTATION] == *self.id)
    }

    /// The name of a request on the same Cluster that was stored before this one, and whose uid is not
    /// `known`. Of two that are stored at the same moment, exactly one finds the other.
    pub async fn rival(&self, stored: &Value, known: &BTreeSet<String>) -> kube::Result<Option<String>> {
        let Session { client, served, .. } = self.session;
        let field = |request: &Value, name: &str| text(&request["metadata"][name]).to_owned();
        let version = field(stored, "resourceVersion");
        let requests = objects::list_at(client, served.requests(), self.namespace(), &version).await?;
        let is_rival = |other: &&Value| {
            cluster_of(other) == cluster_of(stored)
                && name_of(other) != name_of(stored)
                && !known.contains(&field(other, "uid"))
                && Phase::of(other) != Some(Phase::Cancelled)
                // After a lost reply, the version is a later one than that of the creation.
                && field(other, "creationTimestamp") <= field(stored, "creationTimestamp")
        };
        Ok(requests.iter().find(is_rival).map(|rival| name_of(rival).to_owned()))
    }

    async fn send(&self) -> kube::Result<Value> {
        self.is_sent.set(true);
        self.session.client.request(self.post("")?).await
    }

    /// Strictly, as kubectl does, so that a misspelt field is refused instead of dropped.
    fn post(&self, more: &str) -> kube::Result<http::Request<Vec<u8>>> {
        let api = self.session.served.requests().api(&self.session.client, Some(self.namespace()));
        http::Request::post(format!(
            "{}?fieldManager=podplan&fieldValidation=Strict{more}",
            api.resource_url()
        ))
        .header(http::header::CONTENT_TYPE, "application/json")
        .body(self.request.to_string().into_bytes())
        .map_err(kube::Error::HttpError)
    }
}

pub fn is_taken(error: &kube::Error) -> bool {
    matches!(error, kube::Error::Api(status) if status.reason == "AlreadyExists")
}

fn random_letters(count: usize) -> String {
    let random = RandomState::new();
    (0..count)
        .map(|index| char::from(SUFFIX_LETTERS[random.hash_one(index) as usize % SUFFIX_LETTERS.len()]))
        .collect()
}
