//! Reads past the shelves, for a review that cannot rest on them.

use std::collections::BTreeMap;
use std::sync::{Mutex, PoisonError};
use std::time::{Duration, Instant};

use kube::api::GetParams;
use podplan::api::{Kind, is_valid_name, keys};
use tokio::time::timeout;

use super::watches::{Watches, trim};
use crate::kubernetes::{self, Pages, is_missing_kind, status_code};
use crate::store::{self, Stored};

/// At most, so that a flood of bad requests stops here.
pub const READS_PER_SECOND: usize = 50;
/// Well within the registration's timeout.
const READ_TIMEOUT: Duration = Duration::from_secs(1);
/// Of the trimmed text of one read.
const MOST_BYTES: usize = 512 * 1024;

/// Something that a review asks of the cluster.
#[derive(Clone, Eq, Ord, PartialEq, PartialOrd)]
pub struct Question {
    pub kind: Kind,
    pub namespace: String,
    pub subject: Subject,
}

#[derive(Clone, Eq, Ord, PartialEq, PartialOrd)]
pub enum Subject {
    Named(String),
    OfCluster(String),
}

/// The API server's answers.
pub type Fresh = BTreeMap<Question, Vec<Stored>>;

/// When the current second began, and the reads in it.
pub struct Allowance(Mutex<(Instant, usize)>);

impl Allowance {
    pub fn new() -> Self {
        Self(Mutex::new((Instant::now(), 0)))
    }

    /// Asks the questions that there is room for, and leaves out those that get no answer in time.
    pub async fn ask(&self, watches: &Watches, mut questions: Vec<Question>) -> Fresh {
        questions.truncate(self.take(questions.len()));
        let ask = async |question: Question| {
            let answer = timeout(READ_TIMEOUT, read(watches, &question)).await.ok()??;
            Some((question, answer))
        };
        futures::future::join_all(questions.into_iter().map(ask)).await.into_iter().flatten().collect()
    }

    fn take(&self, wanted: usize) -> usize {
        let mut reads = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        if reads.0.elapsed() >= Duration::from_secs(1) {
            *reads = (Instant::now(), 0);
        }
        let granted = wanted.min(READS_PER_SECOND - reads.1);
        reads.1 += granted;
        granted
    }
}

async fn read(watches: &Watches, question: &Question) -> Option<Vec<Stored>> {
    let Question { namespace, subject, .. } = question;
    let kind = watches.of(question.kind).filter(|_| watches.covers(namespace))?.kind;
    // Names become part of a URL or a selector, and no object has any other.
    let (Subject::Named(name) | Subject::OfCluster(name)) = subject;
    let is_catalogue = !kind.namespaced && matches!(subject, Subject::OfCluster(_));
    if !(is_catalogue || is_valid_name(name))
        || (kind.namespaced && kubernetes::namespace(namespace).is_err())
    {
        return Some(Vec::new());
    }
    match subject {
        Subject::OfCluster(cluster) => list(&watches.client, kind, namespace, cluster).await,
        Subject::Named(name) => {
            match watches.client.request(kind.calls(namespace).get(name, &GetParams::default()).ok()?).await {
                Ok(object) => {
                    let stored = Stored::new(kind, object, trim);
                    stored
                        .iter()
                        .all(|stored| stored.json.len() <= MOST_BYTES)
                        .then(|| stored.into_iter().collect())
                }
                Err(error) => (status_code(&error) == Some(404) && !is_missing_kind(&error)).then(Vec::new),
            }
        }
    }
}

async fn list(
    client: &kube::Client,
    kind: kubernetes::Kind,
    namespace: &str,
    cluster: &str,
) -> Option<Vec<Stored>> {
    // A request gets its labels only once a controller has seen it.
    let is_labelled = kind.namespaced && kind.kind != Kind::OpsRequest.as_str();
    let labels =
        store::selector(kind).into_iter().chain(is_labelled.then(|| format!("{}={cluster}", keys::INSTANCE)));
    let mut pages =
        Pages::new(client, kind, Some(namespace), labels.reduce(|one, other| format!("{one},{other}")));
    let (mut found, mut room) = (Vec::new(), MOST_BYTES);
    while let Some(object) = pages.next().await.ok()? {
        if let Some(stored) = Stored::new(kind, object, trim).filter(|stored| stored.cluster == cluster) {
            room = room.checked_sub(stored.json.len())?;
            found.push(stored);
        }
    }
    Some(found)
}
