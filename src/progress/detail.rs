//! The progress of one pod or shard, as a request's status stores it.

use jiff::Timestamp;
use serde::Serialize;
use serde_json::Value;

use crate::api::object::{items, mapping, stamp, text};

const POD_PREFIX: &str = "Pod/";

/// How far one pod or shard has come.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "wasm", derive(tsify::Tsify))]
pub enum DetailStatus {
    /// Nothing has happened to it yet.
    #[default]
    Pending,
    /// It is starting, or on its way out.
    Processing,
    /// It is ready, or gone.
    Succeed,
    /// It does not start.
    Failed,
}

impl DetailStatus {
    /// The word that KubeBlocks stores.
    pub fn as_str(self) -> &'static str {
        match self {
            Self::Pending => "Pending",
            Self::Processing => "Processing",
            Self::Succeed => "Succeed",
            Self::Failed => "Failed",
        }
    }

    /// Whether it counts as completed.
    pub fn is_completed(self) -> bool {
        matches!(self, Self::Succeed | Self::Failed)
    }
}

/// One item of `progressDetails`.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "wasm", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Detail {
    /// `<component>/Create` or `<component>/Delete` for a pod; empty for a shard.
    pub group: String,
    /// `Pod/<name>` or `Component/<name>`.
    pub object_key: String,
    /// How far it has come.
    pub status: DetailStatus,
    /// The same, in a sentence.
    pub message: String,
    /// When it was first seen `Processing`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub start_time: Option<String>,
    /// When it was first seen completed.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub end_time: Option<String>,
    /// Whether its status has changed since it was stored, which is worth an event.
    #[serde(skip)]
    pub(crate) is_news: bool,
}

impl Detail {
    /// A detail that is `Pending`.
    pub(crate) fn new(group: String, object_key: String) -> Self {
        Self { group, object_key, ..Self::default() }
    }

    pub(crate) fn pod_key(pod: &str) -> String {
        [POD_PREFIX, pod].concat()
    }

    /// The pod that it is about, unless that is a shard.
    pub(crate) fn pod(&self) -> Option<&str> {
        self.object_key.strip_prefix(POD_PREFIX)
    }

    /// Reads a stored `progressDetails`.
    pub fn read_all(stored: &Value) -> Vec<Self> {
        items(stored).iter().map(Self::read).collect()
    }

    fn read(stored: &Value) -> Self {
        let statuses = [DetailStatus::Processing, DetailStatus::Succeed, DetailStatus::Failed];
        Self {
            group: text(&stored["group"]).to_owned(),
            object_key: text(&stored["objectKey"]).to_owned(),
            status: statuses
                .into_iter()
                .find(|status| stored["status"] == status.as_str())
                .unwrap_or_default(),
            message: text(&stored["message"]).to_owned(),
            start_time: stored["startTime"].as_str().map(str::to_owned),
            end_time: stored["endTime"].as_str().map(str::to_owned),
            is_news: false,
        }
    }

    /// Takes a new status and message. `Failed` yields only to `Succeed`, and times are never reset.
    pub(crate) fn update(&mut self, status: DetailStatus, message: String, now: Timestamp) {
        if self.status == DetailStatus::Failed && status != DetailStatus::Succeed {
            return;
        }
        self.is_news |= status != self.status && status != DetailStatus::Pending;
        (self.status, self.message) = (status, message);
        if status == DetailStatus::Processing {
            self.start_time.get_or_insert_with(|| stamp(now));
        } else if status.is_completed() {
            self.end_time.get_or_insert_with(|| stamp(now));
        }
    }

    pub(crate) fn to_value(&self) -> Value {
        mapping([
            ("group", Some(self.group.as_str()).filter(|group| !group.is_empty()).into()),
            ("objectKey", self.object_key.as_str().into()),
            ("status", self.status.as_str().into()),
            ("message", self.message.as_str().into()),
            ("startTime", self.start_time.as_deref().into()),
            ("endTime", self.end_time.as_deref().into()),
        ])
    }
}
