//! Single calls to the API server, with objects as plain values.

use kube::Client;
use kube::api::{DynamicObject, ListMeta, ListParams, VersionMatch};
use kube::core::Request;
use podplan::api::{Phase, is_valid_name, text};
use serde::Deserialize;
use serde_json::Value;
use serde_json::value::RawValue;

use crate::kubernetes::{Kind, is_missing_kind, namespace as check_namespace, status_code};
use crate::progress::Progress;

/// In place of a namespace, all of them.
pub const EVERYWHERE: &str = "";
/// A page is held whole, and a Pod can have 30 KB.
const PAGE_SIZE: u32 = 100;

/// Whether a request has ended.
pub fn has_ended(request: &Value) -> bool {
    Phase::of(request).is_some_and(Phase::is_terminal)
}

/// Orders requests as they were created; the version breaks ties within a second.
pub fn sort_by_arrival(requests: &mut [Value]) {
    requests.sort_by_cached_key(|request| {
        let field = |name: &str| text(&request["metadata"][name]);
        (field("creationTimestamp").to_owned(), field("resourceVersion").parse::<u64>().ok())
    });
}

/// Gives an object the type that lists of built-in kinds leave out.
pub fn typed(mut object: Value, kind: Kind) -> Value {
    if let Some(fields) = object.as_object_mut().filter(|fields| !fields.contains_key("kind")) {
        fields.shift_insert(0, "kind".into(), kind.kind.into());
        fields.insert("apiVersion".into(), kind.api_version().into());
    }
    object
}

/// One object, or `None` if there is none of that name.
pub async fn get(client: &Client, kind: Kind, namespace: &str, name: &str) -> kube::Result<Option<Value>> {
    if !is_valid_name(name) || (kind.namespaced && check_namespace(namespace).is_err()) {
        return Ok(None);
    }
    match kind.api(client, Some(namespace)).get(name).await {
        Ok(object) => to_value(object, kind).map(Some),
        Err(error) if status_code(&error) == Some(404) && !is_missing_kind(&error) => Ok(None),
        Err(error) => Err(error),
    }
}

/// Every object in a namespace that matches a label selector.
pub async fn list(
    client: &Client,
    kind: Kind,
    namespace: &str,
    labels: Option<&str>,
) -> kube::Result<Vec<Value>> {
    Listing { client, kind, namespace, labels, progress: None }.all(Some).await
}

/// Every object that a namespace had at one `resourceVersion`.
pub async fn list_at(
    client: &Client,
    kind: Kind,
    namespace: &str,
    version: &str,
) -> kube::Result<Vec<Value>> {
    let listing = Listing { client, kind, namespace, labels: None, progress: None };
    listing.pages(ListParams::default().at(version).matching(VersionMatch::Exact), Some).await
}

/// The objects of one kind in a namespace that match a label selector.
pub struct Listing<'l> {
    pub client: &'l Client,
    pub kind: Kind,
    pub namespace: &'l str,
    pub labels: Option<&'l str>,
    pub progress: Option<&'l Progress>,
}

/// Its items stay text, and are parsed one at a time.
#[derive(Deserialize)]
struct Page<'t> {
    #[serde(default)]
    metadata: ListMeta,
    #[serde(borrow)]
    items: Option<Vec<&'t RawValue>>,
}

impl Listing<'_> {
    /// What `keep` leaves of each.
    pub async fn all(&self, keep: impl Fn(Value) -> Option<Value>) -> kube::Result<Vec<Value>> {
        let parameters =
            ListParams { label_selector: self.labels.map(str::to_owned), ..ListParams::default() };
        match self.pages(parameters.clone().limit(PAGE_SIZE), &keep).await {
            // A continue token has expired. As in client-go, one call for everything needs none.
            Err(error) if status_code(&error) == Some(410) => self.pages(parameters, keep).await,
            listed => listed,
        }
    }

    async fn pages(
        &self,
        mut parameters: ListParams,
        keep: impl Fn(Value) -> Option<Value>,
    ) -> kube::Result<Vec<Value>> {
        let namespace = Some(self.namespace).filter(|namespace| *namespace != EVERYWHERE);
        let collection = Request::new(self.kind.api(self.client, namespace).resource_url());
        let (mut objects, mut expected) = (Vec::new(), 0);
        loop {
            let call = collection.list(&parameters).map_err(kube::Error::BuildRequest)?;
            let text = self.client.request_text(call).await?;
            let Page { metadata, items } = serde_json::from_str(&text).map_err(kube::Error::SerdeError)?;
            let items = items.unwrap_or_default();
            for item in &items {
                let object = serde_json::from_str(item.get()).map_err(kube::Error::SerdeError)?;
                objects.extend(keep(to_value(object, self.kind)?));
            }
            parameters.continue_token = metadata.continue_.filter(|token| !token.is_empty());
            if let Some(progress) = self.progress {
                // With a selector the API server does not count what is left, so another page is the guess.
                let guess = if parameters.continue_token.is_some() { PAGE_SIZE as usize } else { 0 };
                let left = metadata.remaining_item_count.map_or(guess, |count| count as usize);
                progress.expect((items.len() + left).saturating_sub(expected));
                progress.advance(items.len(), self.kind.plural);
                expected = left;
            }
            if parameters.continue_token.is_none() {
                return Ok(objects);
            }
        }
    }
}

fn to_value(mut object: DynamicObject, kind: Kind) -> kube::Result<Value> {
    object.types = Some(kube::api::TypeMeta { api_version: kind.api_version(), kind: kind.kind.to_owned() });
    serde_json::to_value(object).map_err(kube::Error::SerdeError)
}
