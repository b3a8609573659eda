//! The objects that few changes need, and that are read only once a first plan shows that this one does.

use std::collections::BTreeSet;

use futures::{StreamExt, TryStreamExt, stream};
use podplan::api::{Kind, keys, name_of, text};
use podplan::plan::{ChangeKind, ComponentPlan, Fate, Plan};
use serde_json::Value;

use super::reader::{Reader, is_label, key};
use super::{Live, Session};

const CALLS_AT_ONCE: usize = 16;

/// Which of them to read.
#[derive(Clone, Copy)]
pub enum Extras<'p> {
    None,
    /// Those that any change to the Clusters could need.
    All,
    /// The StorageClasses, and the Backups of all the Clusters in few lists.
    ForAudit,
    /// Those that bear on these plans.
    For(&'p dyn Fn(&Live) -> Vec<Plan>),
}

#[derive(Clone, Eq, Ord, PartialEq, PartialOrd)]
enum Extra {
    Classes,
    /// A namespace and a Cluster.
    Backups(String, String),
    /// The Backups of any Cluster in a namespace, or everywhere.
    AllBackups(String),
    Volume(String),
    /// The other ComponentDefinitions of the engines that run, to which an upgrade can move.
    Definitions,
}

impl Extras<'_> {
    pub async fn add_to(self, live: &mut Live, session: &Session) -> anyhow::Result<()> {
        let (reader, mut asked) = (Reader::new(session), BTreeSet::new());
        // What is read can refuse one change of a chain, and so give the next other needs.
        loop {
            let mut wanted = self.wanted(live, session);
            wanted.retain(|extra| asked.insert(extra.clone()));
            if wanted.is_empty() {
                break;
            }
            let reads = stream::iter(&wanted).map(|extra| read(extra, live, &reader));
            let found: Vec<Value> = reads.buffered(CALLS_AT_ONCE).try_concat().await?;
            let known: BTreeSet<_> = live.input.documents().iter().map(|known| key(&known.value)).collect();
            for object in found.into_iter().filter(|object| !known.contains(&key(object))) {
                live.input.add_value(object);
            }
            live.complete.extend(wanted.contains(&Extra::Classes).then_some(Kind::StorageClass));
            live.complete.retain(|kind| !reader.is_withheld(*kind));
        }
        live.add_diagnostics(reader.notes());
        Ok(())
    }

    fn wanted(self, live: &Live, session: &Session) -> Vec<Extra> {
        let backups = |namespace: Option<&str>, cluster: &str| {
            Extra::Backups(namespace.unwrap_or(session.namespace()).to_owned(), cluster.to_owned())
        };
        let volume = |claim: &Value| Some(Extra::Volume(claim["spec"]["volumeName"].as_str()?.to_owned()));
        let (objects, claims) = (live.input.objects(), live.objects(Kind::PersistentVolumeClaim));
        let mut wanted = Vec::new();
        match self {
            Self::None => {}
            Self::All => {
                wanted.extend([Extra::Classes, Extra::Definitions]);
                let clusters = objects.clusters().iter().map(|cluster| &cluster.meta);
                wanted.extend(clusters.map(|meta| backups(meta.namespace.as_deref(), &meta.name)));
                wanted.extend(claims.filter_map(volume));
            }
            Self::ForAudit => {
                wanted.push(Extra::Classes);
                let namespaces = live.objects(Kind::Cluster).map(|cluster| session.namespace_of(cluster));
                wanted.extend(
                    namespaces.map(|namespace| Extra::AllBackups(session.scope(namespace).to_owned())),
                );
            }
            Self::For(plan) => {
                let plans = plan(live);
                // One that waits in the queue fails if its class cannot expand.
                let grows =
                    objects.requests().iter().any(|request| request.request_type == "VolumeExpansion")
                        || plans.iter().any(|plan| plan.totals.volumes_resized > 0);
                wanted.extend(grows.then_some(Extra::Classes));
                let removing = plans
                    .iter()
                    .filter(|plan| plan.kind == ChangeKind::Delete || plan.components.iter().any(goes));
                wanted.extend(removing.map(|plan| backups(plan.namespace.as_deref(), &plan.cluster)));
                let lost =
                    plans.iter().flat_map(|plan| &plan.components).flat_map(|part| &part.volumes.delete);
                let lost: BTreeSet<_> = lost.map(|claim| claim.name.as_str()).collect();
                wanted.extend(claims.filter(|claim| lost.contains(name_of(claim))).filter_map(volume));
            }
        }
        wanted
    }
}

/// Whether the component goes, or a shard of it.
fn goes(component: &ComponentPlan) -> bool {
    component.fate == Fate::Deleted
        || component.shard_changes.as_ref().is_some_and(|shards| shards.deleted > 0)
}

async fn read(extra: &Extra, live: &Live, reader: &Reader<'_>) -> anyhow::Result<Vec<Value>> {
    match extra {
        Extra::Classes => reader.all_of(Kind::StorageClass, "", None).await,
        Extra::Backups(namespace, cluster) if is_label(cluster) => {
            reader.all_of(Kind::Backup, namespace, Some(&format!("{}={cluster}", keys::INSTANCE))).await
        }
        Extra::Backups(..) => Ok(Vec::new()),
        Extra::AllBackups(namespace) => reader.all_of(Kind::Backup, namespace, Some(keys::INSTANCE)).await,
        Extra::Volume(name) => reader.one_of(Kind::PersistentVolume, "", name).await.map(Vec::from_iter),
        Extra::Definitions => {
            let engine = |definition: &Value| text(&definition["spec"]["serviceKind"]).to_lowercase();
            let engines: BTreeSet<_> =
                live.objects(Kind::ComponentDefinition).map(engine).filter(|name| !name.is_empty()).collect();
            if engines.is_empty() {
                return Ok(Vec::new());
            }
            let mut definitions = reader.all_of(Kind::ComponentDefinition, "", None).await?;
            definitions.retain(|definition| engines.contains(&engine(definition)));
            Ok(definitions)
        }
    }
}
