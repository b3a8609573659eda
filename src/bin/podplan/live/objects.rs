//! Single calls to the API server, with objects as plain values.

use kube::Client;
use kube::api::{DynamicObject, ListParams, VersionMatch};
use podplan::api::{Phase, is_valid_name, text};
use serde_json::Value;

use crate::kubernetes::{Kind, is_missing_kind, namespace as check_namespace, status_code};

const PAGE_SIZE: u32 = 500;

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
    let parameters = ListParams { label_selector: labels.map(str::to_owned), ..ListParams::default() };
    match pages(client, kind, namespace, parameters.clone().limit(PAGE_SIZE)).await {
        // A continue token has expired. As in client-go, one call for everything needs none.
        Err(error) if status_code(&error) == Some(410) => pages(client, kind, namespace, parameters).await,
        listed => listed,
    }
}

/// Every object that a namespace had at one `resourceVersion`.
pub async fn list_at(
    client: &Client,
    kind: Kind,
    namespace: &str,
    version: &str,
) -> kube::Result<Vec<Value>> {
    pages(client, kind, namespace, ListParams::default().at(version).matching(VersionMatch::Exact)).await
}

async fn pages(
    client: &Client,
    kind: Kind,
    namespace: &str,
    mut parameters: ListParams,
) -> kube::Result<Vec<Value>> {
    let api = kind.api(client, Some(namespace));
    let mut objects = Vec::new();
    loop {
        let page = api.list(&parameters).await?;
        for object in page.items {
            objects.push(to_value(object, kind)?);
        }
        parameters.continue_token = page.metadata.continue_.filter(|token| !token.is_empty());
        if parameters.continue_token.is_none() {
            return Ok(objects);
        }
    }
}

fn to_value(mut object: DynamicObject, kind: Kind) -> kube::Result<Value> {
    object.types = Some(kube::api::TypeMeta { api_version: kind.api_version(), kind: kind.kind.to_owned() });
    serde_json::to_value(object).map_err(kube::Error::SerdeError)
}
