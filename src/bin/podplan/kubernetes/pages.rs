//! Lists, read in little memory whatever the objects hold.

use kube::api::{ListMeta, ListParams};
use kube::core::Request;
use serde::Deserialize;
use serde_json::value::RawValue;

use super::{Kind, Object};

/// An object can have 1.5 MB of text, and a page is held whole.
const PAGE_SIZE: u32 = 25;

/// One list. Its pages stay text, and the objects are parsed one at a time.
pub struct Pages {
    client: kube::Client,
    collection: Request,
    parameters: ListParams,
    items: std::vec::IntoIter<Box<RawValue>>,
    is_last_page: bool,
    /// The list's `resourceVersion`, once a page is in.
    pub version: Option<String>,
}

#[derive(Deserialize)]
struct Page {
    #[serde(default)]
    metadata: ListMeta,
    items: Option<Vec<Box<RawValue>>>,
}

impl Pages {
    /// Lists a kind, in all namespaces for `None`.
    pub fn new(client: &kube::Client, kind: Kind, namespace: Option<&str>, labels: Option<String>) -> Self {
        Self {
            client: client.clone(),
            collection: Request::new(kind.api(client, namespace).resource_url()),
            parameters: ListParams { label_selector: labels, ..ListParams::default() }.limit(PAGE_SIZE),
            items: Vec::new().into_iter(),
            is_last_page: false,
            version: None,
        }
    }

    pub async fn next(&mut self) -> kube::Result<Option<Object>> {
        while self.items.len() == 0 && !self.is_last_page {
            let call = self.collection.list(&self.parameters).map_err(kube::Error::BuildRequest)?;
            let Page { metadata, items } = self.client.request(call).await?;
            self.parameters.continue_token = metadata.continue_.filter(|token| !token.is_empty());
            self.is_last_page = self.parameters.continue_token.is_none();
            self.version = metadata.resource_version;
            self.items = items.unwrap_or_default().into_iter();
        }
        self.items
            .next()
            .map(|item| serde_json::from_str(item.get()))
            .transpose()
            .map_err(kube::Error::SerdeError)
    }
}
