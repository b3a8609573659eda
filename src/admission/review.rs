use serde_json::Value;

pub(super) use crate::api::name_of;

pub(super) const API_VERSION: &str = "admission.k8s.io/v1";
pub(super) const KIND: &str = "AdmissionReview";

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
}

impl Review {
    /// Reads the body of a call.
    ///
    /// # Errors
    /// It is not JSON, or not a review that an API server would send.
    pub fn from_json(body: &[u8]) -> Result<Self, MalformedReview> {
        let malformed = |problem: &str| MalformedReview(problem.to_owned());
        let mut review: Value =
            serde_json::from_slice(body).map_err(|error| malformed(&error.to_string()))?;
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
            Some("CREATE" | "UPDATE") if is_subresource => false,
            Some("CREATE") if is_whole(&object) && old_object.is_null() => true,
            Some("UPDATE") if is_whole(&object) && is_whole(&old_object) => true,
            Some("DELETE" | "CONNECT") => false,
            _ => return Err(malformed("`request.operation` does not fit `object` and `oldObject`")),
        };
        let namespace = request["namespace"].as_str().or(object["metadata"]["namespace"].as_str());
        Ok(Self {
            uid: text(&request["uid"]),
            user: text(&request["userInfo"]["username"]),
            namespace: namespace.unwrap_or_default().to_owned(),
            is_dry_run: request["dryRun"] == true,
            is_write: is_write && old_object["metadata"]["deletionTimestamp"].is_null(),
            object,
            old_object,
        })
    }

    /// The object's name.
    pub fn name(&self) -> &str {
        name_of(&self.object)
    }
}
