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
use super::objects::{self, Listing};
use crate::kubernetes::{Kind, is_missing_kind, status_code};
use crate::progress::Progress;

/// The kinds that carry their Cluster's name as a label.
pub const PARTS: [api::Kind; 4] =
    [api::Kind::Component, api::Kind::InstanceSet, api::Kind::Pod, api::Kind::PersistentVolumeClaim];
/// Those of them that a status reads.
pub const WORKLOADS: [api::Kind; 3] = [api::Kind::Component, api::Kind::InstanceSet, api::Kind::Pod];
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
    progress: Progress,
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
            progress: Progress::new(),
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
        if is_label(cluster) {
            let parts =
                self.parts(&PARTS, namespace, &format!("{}={cluster}", keys::INSTANCE), &Some).await?;
            self.keep_all(parts);
        }
        let requests = self.requests(namespace).await?.iter();
        let requests: Vec<_> =
            requests.filter(|request| cluster_of(request) == cluster && keeps(request)).cloned().collect();
        self.keep_all(requests);
        Ok(())
    }

    /// Adds every Cluster in the session's namespace, or in all of them, with one list for each kind however
    /// many they are.
    pub async fn add_namespace(
        &mut self,
        kinds: &[api::Kind],
        keeps: impl Fn(&Value) -> bool,
    ) -> anyhow::Result<()> {
        let (kind, namespace) =
            (self.session.served.clusters(), self.session.scope(self.session.namespace()));
        let clusters = self.listing(kind, namespace, None).all(Some).await;
        let clusters = clusters.map_err(|error| kind.explain("list", &error))?;
        let names: BTreeSet<_> =
            clusters.iter().map(|cluster| (self.session.namespace_of(cluster), name_of(cluster))).collect();
        // Any application's pods carry that label.
        let keep_part = |mut part: Value| {
            podplan::input::make_lean(&mut part);
            let cluster = api::text(&part["metadata"]["labels"][keys::INSTANCE]);
            names.contains(&(self.session.namespace_of(&part), cluster)).then_some(part)
        };
        let parts = self.parts(kinds, namespace, keys::INSTANCE, &keep_part).await?;
        let requests: Vec<_> =
            self.requests(namespace).await?.iter().filter(|request| keeps(request)).cloned().collect();
        self.keep_all(clusters.into_iter().chain(parts).chain(requests));
        Ok(())
    }

    /// Notes that a given Cluster stands in for one that does not exist yet, and so has no parts.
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
        for kind in PARTS {
            self.unread.get_mut().entry(kind.as_str()).or_default();
        }
    }

    /// Adds the claims that an earlier Cluster of that name has left, and that a new one would reuse.
    pub async fn add_leftovers(&mut self, namespace: &str, cluster: &str) -> anyhow::Result<()> {
        if is_label(cluster) {
            let selector = format!("{}={cluster}", keys::INSTANCE);
            let claims = self.all_of(api::Kind::PersistentVolumeClaim, namespace, Some(&selector)).await?;
            self.keep_all(claims);
        }
        Ok(())
    }

    async fn parts(
        &self,
        kinds: &[api::Kind],
        namespace: &str,
        selector: &str,
        keeps: &dyn Fn(Value) -> Option<Value>,
    ) -> anyhow::Result<Vec<Value>> {
        let lists =
            try_join_all(kinds.iter().map(|kind| self.some_of(*kind, namespace, Some(selector), keeps)))
                .await?;
        Ok(lists.into_iter().flatten().collect())
    }

    /// Every request in a namespace, the oldest first.
    pub async fn requests(&mut self, namespace: &str) -> anyhow::Result<&[Value]> {
        if !self.requests.contains_key(namespace) {
            let mut requests = self.all_of(api::Kind::OpsRequest, namespace, None).await?;
            objects::sort_by_arrival(&mut requests);
            self.requests.insert(namespace.to_owned(), requests);
        }
        Ok(self.requests.get(namespace).map_or(&[], Vec::as_slice))
    }

    /// Adds the definitions and Backups that are named by `others` or by what has been read.
    pub async fn add_references(&mut self, others: &[&Value]) -> anyhow::Result<()> {
        let mut gathering = Gathering::default();
        for object in others.iter().copied().chain(&self.objects) {
            gathering.follow(object, self.session.namespace_of(object));
        }
        while let Some(reference) = gathering.next() {
            let found = match self.one_of(reference.kind, &reference.namespace, &reference.name).await? {
                None if gathering.widen(&reference) => self.all_of(reference.kind, "", None).await?,
                found => found.into_iter().collect(),
            };
            found.iter().for_each(|object| gathering.follow(object, ""));
            self.keep_all(found);
        }
        Ok(())
    }

    /// The kinds of which nothing was withheld, bar those that only [`super::Extras`] reads.
    pub fn complete(&self) -> Vec<api::Kind> {
        // 0.9 has no ShardingDefinitions to withhold.
        let is_read =
            |kind| self.session.served.kind(kind).is_some() || kind == api::Kind::ShardingDefinition;
        api::Kind::ALL
            .iter()
            .copied()
            .filter(|kind| ![api::Kind::StorageClass, api::Kind::PersistentVolume].contains(kind))
            .filter(|kind| is_read(*kind) && !self.is_withheld(*kind))
            .collect()
    }

    pub fn is_withheld(&self, kind: api::Kind) -> bool {
        self.unread.borrow().contains_key(kind.as_str())
    }

    /// One note for each kind that may not be read, and for each Cluster that does not exist yet.
    pub fn notes(&self) -> Vec<Diagnostic> {
        self.unread.borrow().values().flatten().chain(&self.remarks).cloned().collect()
    }

    pub async fn one_of(
        &self,
        kind: api::Kind,
        namespace: &str,
        name: &str,
    ) -> anyhow::Result<Option<Value>> {
        let Some(kind) = self.session.served.kind(kind) else { return Ok(None) };
        let found = objects::get(&self.session.client, kind, namespace, name).await;
        found.or_else(|error| self.note(kind, "get", namespace, &error))
    }

    pub async fn all_of(
        &self,
        kind: api::Kind,
        namespace: &str,
        labels: Option<&str>,
    ) -> anyhow::Result<Vec<Value>> {
        self.some_of(kind, namespace, labels, &Some).await
    }

    async fn some_of(
        &self,
        kind: api::Kind,
        namespace: &str,
        labels: Option<&str>,
        keeps: &dyn Fn(Value) -> Option<Value>,
    ) -> anyhow::Result<Vec<Value>> {
        let Some(kind) = self.session.served.kind(kind) else { return Ok(Vec::new()) };
        let found = self.listing(kind, namespace, labels).all(keeps).await;
        found.or_else(|error| self.note(kind, "list", namespace, &error))
    }

    fn listing<'l>(&'l self, kind: Kind, namespace: &'l str, labels: Option<&'l str>) -> Listing<'l> {
        Listing { client: &self.session.client, kind, namespace, labels, progress: Some(&self.progress) }
    }

    fn note<T: Default>(
        &self,
        kind: Kind,
        verb: &str,
        namespace: &str,
        error: &kube::Error,
    ) -> anyhow::Result<T> {
        let note = if status_code(error) == Some(403) {
            let place = match namespace {
                _ if !kind.namespaced => String::new(),
                objects::EVERYWHERE => " in all namespaces".to_owned(),
                _ => format!(" in namespace `{namespace}`"),
            };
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

/// Whether a Cluster's name can be the value of a label, and so go into a selector.
pub fn is_label(cluster: &str) -> bool {
    api::is_valid_name(cluster) && cluster.len() <= LONGEST_LABEL
}

pub fn key(object: &Value) -> [String; 3] {
    [&object["kind"], &object["metadata"]["namespace"], &object["metadata"]["name"]]
        .map(|part| api::text(part).to_owned())
}
