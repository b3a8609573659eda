use serde::{Deserialize, Serialize};
use serde_json::Value;

pub(super) use crate::api::name_of;

pub(super) const API_VERSION: &str = "admission.k8s.io/v1";
pub(super) const KIND: &str = "AdmissionReview";

/// The most [weight](weight_of) that is parsed. A Cluster with all its `managedFields` has a few thousand.
pub(super) const MOST_WEIGHT: usize = 50_000;
/// An API server sends a UUID, and the response repeats it.
const LONGEST_UID: usize = 128;

/// No fewer than the keys and values in JSON text, and so a measure of its memory once parsed. Each
/// follows one of the marks counted here, which count within strings too, since those can hold JSON.
pub fn weight_of(json: &[u8]) -> usize {
    let marks = json.iter().filter(|byte| matches!(byte, b',' | b':' | b'[' | b'{')).count();
    marks + json.windows(2).filter(|pair| matches!(pair, [b'\\', b'u'])).count()
}

/// All that is read of a review which is too heavy to parse whole.
#[derive(Deserialize, Serialize)]
#[serde(rename_all = "camelCase")]
struct Envelope {
    api_version: Option<String>,
    kind: Option<String>,
    request: Option<EnvelopeRequest>,
}

#[derive(Deserialize, Serialize)]
#[serde(rename_all = "camelCase")]
struct EnvelopeRequest {
    uid: Option<String>,
    operation: Option<String>,
    sub_resource: Option<String>,
    namespace: Option<String>,
    dry_run: Option<bool>,
    user_info: Option<EnvelopeUser>,
    object: Option<EnvelopeObject>,
    old_object: Option<EnvelopeObject>,
}

#[derive(Deserialize, Serialize)]
struct EnvelopeUser {
    username: Option<String>,
}

#[derive(Deserialize, Serialize)]
#[serde(rename_all = "camelCase")]
struct EnvelopeObject {
    api_version: Option<String>,
    kind: Option<String>,
    metadata: Option<EnvelopeMetadata>,
    spec: Option<EnvelopeSpec>,
}

#[derive(Deserialize, Serialize)]
struct EnvelopeSpec {
    r#type: Option<String>,
}

#[derive(Deserialize, Serialize)]
#[serde(rename_all = "camelCase")]
struct EnvelopeMetadata {
    name: Option<String>,
    generation: Option<i64>,
    deletion_timestamp: Option<String>,
}

/// Why a body is not a review.
#[derive(Clone, Debug, Eq, PartialEq, thiserror::Error)]
#[error("not an AdmissionReview of admission.k8s.io/v1: {0}")]
pub struct MalformedReview(String);

/// What an API server asks about.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Review {
    /// The identifier that the response repeats.
    pub uid: String,
    /// Who is writing.
    pub user: String,
    /// The object's namespace.
    pub namespace: String,
    /// The object as it would be stored; null for a deletion.
    pub object: Value,
    /// The object as it is stored; null for a creation.
    pub old_object: Value,
    /// Whether nothing will be stored.
    pub is_dry_run: bool,
    /// Whether the object itself is created or updated, and is not on its way out.
    pub(super) is_write: bool,
    /// Whether the object's deletion begins.
    pub(super) is_deletion: bool,
    /// Whether the objects were too heavy to parse, and so hold only their type and name.
    pub(super) is_too_heavy: bool,
}

impl Review {
    /// Reads the body of a call.
    ///
    /// # Errors
    /// It is not JSON, or not a review that an API server would send.
    pub fn from_json(body: &[u8]) -> Result<Self, MalformedReview> {
        // The parser's complaint can quote a value of any length.
        let malformed = |problem: &str| MalformedReview(problem.chars().take(200).collect());
        let is_too_heavy = weight_of(body) > MOST_WEIGHT;
        let parsed = match is_too_heavy {
            true => serde_json::from_slice::<Envelope>(body).and_then(serde_json::to_value),
            false => serde_json::from_slice(body),
        };
        let mut review = parsed.map_err(|error| malformed(&error.to_string()))?;
        if review["apiVersion"] != API_VERSION || review["kind"] != KIND {
            return Err(malformed("it has another `apiVersion` or `kind`"));
        }
        if !review["request"].is_object() {
            return Err(malformed("`request` is missing"));
        }
        let mut request = review["request"].take();
        let (object, old_object) = (request["object"].take(), request["oldObject"].take());
        let text = |value: &Value| value.as_str().unwrap_or_default().to_owned();
        let is_whole = |object: &Value| object["metadata"].is_object();
        let is_subresource = !text(&request["subResource"]).is_empty();
        let is_write = match request["operation"].as_str() {
            _ if text(&request["uid"]).is_empty() => return Err(malformed("`request.uid` is missing")),
            _ if text(&request["uid"]).len() > LONGEST_UID => {
                return Err(malformed("`request.uid` is too long"));
            }
            Some("CREATE" | "UPDATE") if is_subresource => false,
            Some("CREATE") if is_whole(&object) && old_object.is_null() => true,
            Some("UPDATE") if is_whole(&object) && is_whole(&old_object) => true,
            Some("DELETE" | "CONNECT") => false,
            _ => return Err(malformed("`request.operation` does not fit `object` and `oldObject`")),
        };
        let namespace = request["namespace"].as_str().or(object["metadata"]["namespace"].as_str());
        let is_leaving = !old_object["metadata"]["deletionTimestamp"].is_null();
        Ok(Self {
            uid: text(&request["uid"]),
            user: text(&request["userInfo"]["username"]),
            namespace: namespace.unwrap_or_default().to_owned(),
            is_dry_run: request["dryRun"] == true,
            is_write: is_write && !is_leaving,
            is_deletion: request["operation"] == "DELETE"
                && is_whole(&old_object)
                && !is_subresource
                && !is_leaving,
            is_too_heavy,
            object,
            old_object,
        })
    }

    /// Whether the API server has found the spec unchanged.
    pub(super) fn keeps_generation(&self) -> bool {
        let generation = |object: &Value| object["metadata"]["generation"].as_i64();
        generation(&self.object).is_some() && generation(&self.object) == generation(&self.old_object)
    }

    /// The object that is written or deleted.
    pub fn subject(&self) -> &Value {
        if self.object.is_null() { &self.old_object } else { &self.object }
    }

    /// The object's name.
    pub fn name(&self) -> &str {
        name_of(self.subject())
    }
}
