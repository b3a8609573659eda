//! Reads Clusters and all that bears on them.

use std::cell::RefCell;
use std::collections::{BTreeMap, BTreeSet};

use futures::future::try_join_all;
use podplan::admission::Gathering;
use podplan::api::{self, cluster_of, keys, name_of};
use podplan::diagnostic::wording::quoted;
use podplan::{Code, Diagnostic};
use serde_json::Value;

use super::Session;
use super::objects;
use crate::kubernetes::{Kind, is_missing_kind, status_code};

/// The kinds that carry their Cluster's name as a label.
const PARTS: [api::Kind; 5] = [
    api::Kind::Component,
    api::Kind::InstanceSet,
    api::Kind::Pod,
    api::Kind::PersistentVolumeClaim,
    api::Kind::Backup,
];
const LONGEST_LABEL: usize = 63;

/// One reading of the live state. A kind that is forbidden or not served reads as empty and is noted.
pub struct Reader<'s> {
    session: &'s Session,
    /// By kind's name; `None` where the planner's own note says enough.
    unread: RefCell<BTreeMap<&'static str, Option<Diagnostic>>>,
    /// Requests by namespace, since they are listed whole: a new one has no labels.
    requests: BTreeMap<String, Vec<Value>>,
    remarks: Vec<Diagnostic>,
    seen: BTreeSet<[String; 3]>,
    /// What has been read, in order.
    pub objects: Vec<Value>,
}

impl<'s> Reader<'s> {
    pub fn new(session: &'s Session) -> Self {
        Self {
            session,
            unread: RefCell::default(),
            requests: BTreeMap::new(),
            remarks: Vec::new(),
            seen: BTreeSet::new(),
            objects: Vec::new(),
        }
    }

    /// Adds what belongs to a Cluster, and those of its requests that `keeps` picks.
    pub async fn add_parts(
        &mut self,
        namespace: &str,
        cluster: &str,
        keeps: impl Fn(&Value) -> bool,
    ) -> anyhow::Result<()> {
        if api::is_valid_name(cluster) && cluster.len() <= LONGEST_LABEL {
            let parts = self.parts(namespace, &format!("{}={cluster}", keys::INSTANCE)).await?;
            self.keep_all(parts);
        }
        let requests = self.requests(namespace).await?.iter();
        let requests: Vec<_> =
            requests.filter(|request| cluster_of(request) == cluster && keeps(request)).cloned().collect();
        self.keep_all(requests);
        Ok(())
    }

    /// Adds every Cluster in the session's namespace, with one list for each kind however many they are.
    pub async fn add_namespace(&mut self, keeps: impl Fn(&Value) -> bool) -> anyhow::Result<()> {
        let (kind, namespace) = (self.session.served.clusters(), self.session.namespace());
        let clusters = objects::list(&self.session.client, kind, namespace, None).await;
        let clusters = clusters.map_err(|error| kind.explain("list", &error))?;
        let names: BTreeSet<_> = clusters.iter().map(name_of).collect();
        let mut parts = self.parts(namespace, keys::INSTANCE).await?;
        parts.retain(|part| {
            part["metadata"]["labels"][keys::INSTANCE].as_str().is_some_and(|name| names.contains(name))
        });
        let requests: Vec<_> =
            self.requests(namespace).await?.iter().filter(|request| keeps(request)).cloned().collect();
        self.keep_all(clusters.into_iter().chain(parts).chain(requests));
        Ok(())
    }

    /// Notes that requests are planned on a given Cluster that does not exist yet, and so has no parts.
    pub fn note_unborn(&mut self, namespace: &str, cluster: &str) {
        let message = format!(
            "there is no Cluster {} in namespace `{namespace}`, so the given one is taken as the present state",
            quoted(cluster)
        );
        self.remarks.push(Diagnostic::new(
            Code::UNCHECKED,
            message,
            "If it should exist, check the namespace and the context.",
        ));
        for kind in PARTS.iter().filter(|kind| **kind != api::Kind::Backup) {
            self.unread.get_mut().entry(kind.as_str()).or_default();
        }
    }

    async fn parts(&self, namespace: &str, selector: &str) -> anyhow::Result<Vec<Value>> {
        let kinds = PARTS.iter().filter_map(|kind| self.session.served.kind(*kind));
        let lists = try_join_all(kinds.map(|kind| self.list(kind, namespace, Some(selector)))).await?;
        Ok(lists.into_iter().flatten().collect())
    }

    /// Every request in a namespace, the oldest first.
    pub async fn requests(&mut self, namespace: &str) -> anyhow::Result<&[Value]> {
        if !self.requests.contains_key(namespace) {
            let mut requests = self.list(self.session.served.requests(), namespace, None).await?;
            objects::sort_by_arrival(&mut requests);
            self.requests.insert(namespace.to_owned(), requests);
        }
        Ok(self.requests.get(namespace).map_or(&[], Vec::as_slice))
    }

    /// Adds the definitions and Backups that are named by `others` or by what has been read.
    pub async fn add_references(&mut self, others: &[&Value]) -> anyhow::Result<()> {
        let served = self.session.served;
        let mut gathering = Gathering::default();
        for object in others.iter().copied().chain(&self.objects) {
            gathering.follow(object, self.session.namespace_of(object));
        }
        while let Some(reference) = gathering.next() {
            let Some(kind) = served.kind(reference.kind) else { continue };
            let found = match self.get(kind, &reference.namespace, &reference.name).await? {
                None if gathering.widen(&reference) => self.list(kind, "", None).await?,
                found => found.into_iter().collect(),
            };
            found.iter().for_each(|object| gathering.follow(object, ""));
            self.keep_all(found);
        }
        Ok(())
    }

    /// The kinds of which nothing was withheld.
    pub fn complete(&self) -> Vec<api::Kind> {
        let unread = self.unread.borrow();
        // 0.9 has no ShardingDefinitions to withhold.
        let is_read =
            |kind| self.session.served.kind(kind).is_some() || kind == api::Kind::ShardingDefinition;
        api::Kind::ALL
            .iter()
            .copied()
            .filter(|kind| ![api::Kind::StorageClass, api::Kind::PersistentVolume].contains(kind))
            .filter(|kind| is_read(*kind) && !unread.contains_key(kind.as_str()))
            .collect()
    }

    /// One note for each kind that may not be read, and for each Cluster that does not exist yet.
    pub fn notes(&self) -> Vec<Diagnostic> {
        self.unread.borrow().values().flatten().chain(&self.remarks).cloned().collect()
    }

    pub async fn get(&self, kind: Kind, namespace: &str, name: &str) -> anyhow::Result<Option<Value>> {
        let found = objects::get(&self.session.client, kind, namespace, name).await;
        found.or_else(|error| self.note(kind, "get", namespace, &error))
    }

    async fn list(&self, kind: Kind, namespace: &str, labels: Option<&str>) -> anyhow::Result<Vec<Value>> {
        let found = objects::list(&self.session.client, kind, namespace, labels).await;
        found.or_else(|error| self.note(kind, "list", namespace, &error))
    }

    fn note<T: Default>(
        &self,
        kind: Kind,
        verb: &str,
        namespace: &str,
        error: &kube::Error,
    ) -> anyhow::Result<T> {
        let note = if status_code(error) == Some(403) {
            let place = if kind.namespaced { format!(" in namespace `{namespace}`") } else { String::new() };
            let message =
                format!("you may not {verb} {}{place}, so no {} was checked", kind.full_name(), kind.kind);
            Some(Diagnostic::new(
                Code::UNCHECKED,
                message,
                "Ask for that permission, or supply the objects with `-f`.",
            ))
        } else if is_missing_kind(error) {
            None
        } else {
            return Err(kind.explain(verb, error));
        };
        self.unread.borrow_mut().entry(kind.kind).or_insert(note);
        Ok(T::default())
    }

    /// Adds those of the objects that are new.
    pub fn keep_all(&mut self, objects: impl IntoIterator<Item = Value>) {
        self.objects.extend(objects.into_iter().filter(|object| self.seen.insert(key(object))));
    }

    /// The requests that were listed but not kept.
    pub fn take_other_requests(&mut self) -> Vec<Value> {
        let listed = std::mem::take(&mut self.requests).into_values().flatten();
        listed.filter(|request| !self.seen.contains(&key(request))).collect()
    }
}

fn key(object: &Value) -> [String; 3] {
    [&object["kind"], &object["metadata"]["namespace"], &object["metadata"]["name"]]
        .map(|part| api::text(part).to_owned())
}
