//! A connection to one API server, and the two ways of choosing what to read from it.

use std::collections::BTreeSet;

use anyhow::{anyhow, bail};
use kube::Client;
use podplan::Input;
use podplan::admission::as_present_state;
use podplan::api::{Cluster, Kind, cluster_of, name_of, read_queue};
use podplan::diagnostic::wording::{did_you_mean, nearest, quoted};
use serde_json::Value;
use tokio::sync::OnceCell;

use super::objects::{self, has_ended};
use super::reader::{PARTS, Reader, WORKLOADS};
use super::{Extras, Live, Served};
use crate::kubernetes::{self, Connection, Installation, status_code};

/// A client, and what its server has of KubeBlocks.
pub struct Session {
    pub client: Client,
    pub served: Served,
    releases: OnceCell<Installation>,
    /// Whether `--namespace` was given, which objects may then not contradict.
    is_pinned: bool,
    is_everywhere: bool,
}

impl Session {
    pub async fn open(connection: &Connection) -> anyhow::Result<Self> {
        let client = connection.connect().await?;
        let served = Served::discover(&client).await?;
        let (is_pinned, is_everywhere) = (connection.namespace.is_some(), connection.is_everywhere);
        Ok(Self { client, served, releases: OnceCell::new(), is_pinned, is_everywhere })
    }

    /// The installed releases. If they cannot be read, a plan goes on without, and says what it assumes.
    pub(super) async fn releases(&self) -> Installation {
        let find = async || {
            Installation::find(&self.client).await.unwrap_or_else(|error| {
                let cause = podplan::render::printable(&error.to_string());
                crate::output::eprint(&format!(
                    "warning: cannot tell which KubeBlocks is installed: {cause}\n"
                ));
                Installation::default()
            })
        };
        self.releases.get_or_init(find).await.clone()
    }

    /// The namespace of `--namespace`, or else the context's.
    pub fn namespace(&self) -> &str {
        self.client.default_namespace()
    }

    /// Where to list what is in `namespace`: there, or with `-A` everywhere at once.
    pub fn scope<'n>(&self, namespace: &'n str) -> &'n str {
        if self.is_everywhere { objects::EVERYWHERE } else { namespace }
    }

    pub fn namespace_of<'a>(&'a self, object: &'a Value) -> &'a str {
        object["metadata"]["namespace"]
            .as_str()
            .filter(|namespace| !namespace.is_empty())
            .unwrap_or(self.namespace())
    }

    /// A stored request in the session's namespace.
    pub async fn request(&self, name: &str) -> anyhow::Result<Value> {
        let kind = self.served.requests();
        let found = objects::get(&self.client, kind, self.namespace(), name).await;
        match found.map_err(|error| kind.explain("get", &error))? {
            Some(request) => Ok(request),
            None => {
                let others =
                    objects::list(&self.client, kind, self.namespace(), None).await.unwrap_or_default();
                Err(self.absent("request", name, others.iter()))
            }
        }
    }

    /// The input, behind the present state of `clusters` and of every Cluster that it names.
    /// Without either, that of every Cluster in the namespace. Each of `clusters` may be `NAMESPACE/NAME`.
    pub async fn read_for_changes(
        &self,
        input: &Input,
        clusters: &[String],
        extras: Extras<'_>,
    ) -> anyhow::Result<Live> {
        let documents: Vec<_> = input.documents().iter().map(|document| &document.value).collect();
        let mut reader = Reader::new(self);
        if documents.is_empty() && clusters.is_empty() {
            reader.add_namespace(&PARTS, |request| !has_ended(request)).await?;
        }
        for (namespace, name) in self.named_clusters(&documents, clusters)? {
            let given: Vec<_> =
                documents.iter().copied().filter(|object| self.namespace_of(object) == namespace).collect();
            self.read_cluster(&mut reader, namespace, name, &given).await?;
        }
        reader.add_references(&documents).await?;
        let cancelling = self.take_cancelled(&documents, &mut reader.objects);
        for request in reader.objects.iter_mut().filter(|object| is_request(object)) {
            *request = as_present_state(request.take());
        }
        let mut live = join(reader, cancelling.as_ref().unwrap_or(input), self.releases().await);
        extras.add_to(&mut live, self).await?;
        Ok(live)
    }

    /// `given` is the input's objects in that namespace.
    async fn read_cluster(
        &self,
        reader: &mut Reader<'_>,
        namespace: &str,
        name: &str,
        given: &[&Value],
    ) -> anyhow::Result<()> {
        let kind = self.served.clusters();
        let is_given = |kind, name: &str| {
            given.iter().any(|object| Kind::of(object) == Some(kind) && name_of(object) == name)
        };
        let cluster = match objects::get(&self.client, kind, namespace, name).await {
            Ok(Some(cluster)) => Some(cluster),
            Ok(None) if is_given(Kind::Cluster, name) => {
                let is_taken_as_present = |object: &&Value| match Kind::of(object) {
                    Some(Kind::Cluster) => name_of(object) == name && Cluster::read(object, None).is_stored,
                    _ => is_request(object) && cluster_of(object) == name,
                };
                let versions = given
                    .iter()
                    .filter(|object| Kind::of(object) == Some(Kind::Cluster) && name_of(object) == name);
                if given.iter().any(is_taken_as_present) || versions.count() > 1 {
                    reader.note_unborn(namespace, name);
                    return Ok(());
                }
                return reader.add_leftovers(namespace, name).await;
            }
            Ok(None) => {
                // So that the planner can offer the name that was meant.
                let others = objects::list(&self.client, kind, namespace, None).await.unwrap_or_default();
                let near = nearest(name, others.iter().map(name_of));
                reader.keep_all(others.iter().find(|other| Some(name_of(other)) == near).cloned());
                return Ok(());
            }
            // The given Cluster stands in, and the reader notes the missing permission.
            Err(error) if is_given(Kind::Cluster, name) && status_code(&error) == Some(403) => {
                reader.one_of(Kind::Cluster, namespace, name).await?
            }
            Err(error) => return Err(kind.explain("get", &error)),
        };
        let queue = cluster.as_ref().and_then(read_queue).unwrap_or_default();
        let matters = |request: &Value| {
            let name = name_of(request);
            !has_ended(request)
                || is_given(Kind::OpsRequest, name)
                || queue.iter().any(|entry| entry.name == name)
        };
        reader.keep_all(cluster);
        reader.add_parts(namespace, name, matters).await
    }

    /// A given request with `cancel: true` is an edit of the stored one, so it takes that one's place
    /// and status, and its rollback is planned. `None` if there is no such request.
    fn take_cancelled(&self, documents: &[&Value], stored: &mut Vec<Value>) -> Option<Input> {
        let mut edited: Option<Vec<Value>> = None;
        for (index, given) in documents.iter().enumerate() {
            let is_same = |object: &Value| {
                is_request(object)
                    && name_of(object) == name_of(given)
                    && self.namespace_of(object) == self.namespace_of(given)
            };
            if is_request(given)
                && given["spec"]["cancel"] == true
                && let Some(position) = stored.iter().position(is_same)
            {
                let values = edited.get_or_insert_with(|| documents.iter().copied().cloned().collect());
                values[index] = stored.remove(position);
                values[index]["spec"]["cancel"] = true.into();
            }
        }
        edited.map(Input::from_values)
    }

    /// The input, behind the Clusters and requests with these names, just as they are stored.
    /// Without names, every Cluster in the namespace.
    pub async fn read_named(&self, input: &Input, names: &[String]) -> anyhow::Result<Live> {
        let (kind, namespace) = (self.served.clusters(), self.namespace());
        let mut reader = Reader::new(self);
        let get = async |name: &str| {
            objects::get(&self.client, kind, namespace, name)
                .await
                .map_err(|error| kind.explain("get", &error))
        };
        if names.is_empty() || self.is_everywhere {
            reader.add_namespace(&WORKLOADS, |_| true).await?;
        }
        for name in names.iter().filter(|_| !self.is_everywhere) {
            let request = reader.one_of(Kind::OpsRequest, namespace, name).await?;
            match (get(name).await?, request) {
                (Some(cluster), request) => {
                    reader.keep_all([cluster]);
                    reader.add_parts(namespace, name, |_| true).await?;
                    reader.keep_all(request);
                }
                (None, Some(request)) => {
                    reader.keep_all(get(cluster_of(&request)).await?);
                    reader.add_parts(namespace, cluster_of(&request), |_| false).await?;
                    reader.keep_all([request]);
                }
                (None, None) => {
                    let clusters =
                        objects::list(&self.client, kind, namespace, None).await.unwrap_or_default();
                    let requests = reader.requests(namespace).await?;
                    return Err(self.absent("Cluster or request", name, clusters.iter().chain(requests)));
                }
            }
        }
        reader.add_references(&[]).await?;
        Ok(join(reader, input, self.releases().await))
    }

    /// An error for a name that nothing has.
    pub fn absent<'o>(
        &self,
        what: &str,
        name: &str,
        others: impl Iterator<Item = &'o Value>,
    ) -> anyhow::Error {
        let near = did_you_mean(name, others.map(name_of));
        anyhow!(
            "there is no {what} {} in namespace `{}`. {near}Use -n for another namespace.",
            quoted(name),
            self.namespace()
        )
    }

    /// Namespaces and names, the session's namespace first: an object without one matches the first.
    pub(super) fn named_clusters<'a>(
        &'a self,
        documents: &[&'a Value],
        more: &'a [String],
    ) -> anyhow::Result<Vec<(&'a str, &'a str)>> {
        let by_flag = more.iter().map(|name| {
            let (namespace, name) = name.split_once('/').unwrap_or((self.namespace(), name));
            (namespace, name, name)
        });
        let by_object = documents.iter().filter_map(|object| {
            let cluster = match Kind::of(object)? {
                Kind::Cluster => name_of(object),
                Kind::OpsRequest => cluster_of(object),
                _ => return None,
            };
            Some((self.namespace_of(object), cluster, name_of(object)))
        });
        let mut named = BTreeSet::new();
        for (namespace, name, title) in by_flag.chain(by_object) {
            let title = quoted(title);
            kubernetes::namespace(namespace)
                .map_err(|rule| anyhow!("{title} is in {}, but {rule}", quoted(namespace)))?;
            if self.is_pinned && namespace != self.namespace() {
                bail!("{title} is in namespace `{namespace}`, but --namespace says `{}`", self.namespace());
            }
            named.insert((namespace, name));
        }
        let mut named: Vec<_> = named.into_iter().collect();
        named.sort_by_key(|(namespace, _)| *namespace != self.namespace());
        Ok(named)
    }
}

fn is_request(object: &Value) -> bool {
    Kind::of(object) == Some(Kind::OpsRequest)
}

/// Live objects come first, so that a given Cluster is an edit even if it was exported with its status.
pub(super) fn join(mut reader: Reader, given: &Input, installation: Installation) -> Live {
    let (complete, notes, other_requests) = (reader.complete(), reader.notes(), reader.take_other_requests());
    let mut input = Input::from_values(reader.objects);
    if given.files().is_empty() {
        given.documents().iter().for_each(|document| input.add_value(document.value.clone()));
    }
    given.files().iter().cloned().for_each(|file| input.add_lean_file(file, &|_| ()));
    let is_queue_hidden = !complete.contains(&Kind::OpsRequest);
    let Installation { releases: installed, features } = installation;
    let mut live = Live { input, complete, installed, features, is_queue_hidden, other_requests };
    live.add_diagnostics(given.diagnostics().iter().cloned().chain(notes));
    live
}
