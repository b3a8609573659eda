//! Progress of a change to the shard count. New shards have random names, so they are counted.

use std::sync::Arc;

use serde_json::Value;

use super::{ComponentChange, Detail, DetailStatus, Progress, Stored, Tracker, shards_of};
use crate::api::object::{is_being_deleted, name, time};

impl Tracker<'_> {
    pub(super) fn track_shards(
        &self,
        change: &ComponentChange,
        (from, to): (i64, i64),
        stored: Stored,
        progress: &mut Progress,
    ) -> Vec<Detail> {
        let wanted = change.present.as_ref().and_then(|present| present.shards());
        let [from, to, wanted] =
            [from, to, wanted.unwrap_or(0)].map(|count| usize::try_from(count).unwrap_or(0));
        let shards = shards_of(self.workloads, change.name());
        let expected = from.abs_diff(to);
        let (details, completed) = if expected == 0 {
            (Vec::new(), 0)
        } else if to > from {
            self.track_growth(change, shards, from, stored, &mut progress.failed)
        } else {
            let is_there = shards.len() == to || (shards.len() < to && wanted < to);
            let gone = if is_there { expected } else { from.saturating_sub(shards.len()).min(expected - 1) };
            (self.track_shrinking(change, &shards, stored), gone)
        };
        progress.expected += expected;
        progress.completed += completed.min(expected);
        if completed < expected {
            if (to > from && wanted < to) || (to < from && wanted > to) {
                progress.overtaken.push(change.name().to_owned());
            } else {
                progress.is_waiting = true;
            }
        }
        details
    }

    /// A shard that was rebuilt meanwhile is as young as a new one, but does not raise the count.
    fn track_growth(
        &self,
        change: &ComponentChange,
        mut shards: Vec<Arc<Value>>,
        from: usize,
        mut stored: Stored,
        failed: &mut Vec<String>,
    ) -> (Vec<Detail>, usize) {
        let created = |shard: &Value| time(&shard["metadata"]["creationTimestamp"]);
        let start = time(&self.request["status"]["startTimestamp"]);
        shards.retain(|shard| !is_being_deleted(shard));
        shards.sort_by_cached_key(|shard| name(shard).to_owned());
        shards.sort_by_cached_key(|shard| created(shard).map_or(i64::MIN, |time| time.as_second()));
        // Shards beyond the old count are new even if the API server's clock is behind ours.
        let old = shards.iter().take(from).take_while(|shard| created(shard) < start).count();
        let mut details = Vec::new();
        for shard in &shards[old..] {
            let status = match shard["status"]["phase"].as_str() {
                Some("Running") => DetailStatus::Succeed,
                Some("Failed") => DetailStatus::Failed,
                _ => DetailStatus::Processing,
            };
            let key = ["Component/", name(shard)].concat();
            let mut detail = stored.swap_remove(&key).unwrap_or_else(|| Detail::new(String::new(), key));
            self.update(&mut detail, status, true, change.name());
            failed.extend((detail.status == DetailStatus::Failed).then(|| name(shard).to_owned()));
            details.push(detail);
        }
        let settled = old + details.iter().filter(|detail| detail.status.is_completed()).count();
        (details, settled.saturating_sub(from))
    }

    fn track_shrinking(
        &self,
        change: &ComponentChange,
        shards: &[Arc<Value>],
        mut stored: Stored,
    ) -> Vec<Detail> {
        let start = time(&self.request["status"]["startTimestamp"]);
        let mut leaving = Vec::new();
        for shard in shards {
            let key = ["Component/", name(shard)].concat();
            let known = stored.swap_remove(&key);
            if is_being_deleted(shard)
                && (known.is_some() || time(&shard["metadata"]["deletionTimestamp"]) >= start)
            {
                leaving.push((
                    known.unwrap_or_else(|| Detail::new(String::new(), key)),
                    DetailStatus::Processing,
                ));
            }
        }
        leaving.extend(stored.into_values().map(|gone| (gone, DetailStatus::Succeed)));
        let mut details = Vec::new();
        for (mut detail, status) in leaving {
            self.update(&mut detail, status, false, change.name());
            details.push(detail);
        }
        details.sort_by_cached_key(|detail| detail.object_key.clone());
        details
    }

    /// Gives a detail a status, and the message that goes with it.
    pub(super) fn update(
        &self,
        detail: &mut Detail,
        status: DetailStatus,
        is_created: bool,
        component: &str,
    ) {
        let action = match (status, is_created) {
            (DetailStatus::Pending, true) => "Waiting to create",
            (DetailStatus::Pending, false) => "Waiting to delete",
            (DetailStatus::Processing, true) => "Creating",
            (DetailStatus::Processing, false) => "Deleting",
            (DetailStatus::Succeed, true) => "Created",
            (DetailStatus::Succeed, false) => "Deleted",
            (DetailStatus::Failed, true) => "Failed to create",
            (DetailStatus::Failed, false) => "Failed to delete",
        };
        detail.update(status, format!("{action} {} in component {component}", detail.object_key), self.now);
    }
}
