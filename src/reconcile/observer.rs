//! Observe mode: what each request is planned to do, and whether KubeBlocks then did that.

use std::collections::BTreeMap;

use indexmap::IndexSet;
use jiff::Timestamp;
use serde_json::Value;

use super::pass::{Pass, Target};
use super::{Key, Observed, Resource, Settings, planning};
use crate::api::object::{items, text};
use crate::api::{OpsRequest, Phase};
use crate::diagnostic::wording::{counted, listed, quoted};
use crate::diagnostic::{Diagnostic, Severity};
use crate::plan::{ComponentPlan, Plan, PodChange};
use crate::progress::{Detail, changes};

/// What a [`Finding`] says.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Verdict {
    /// The request is accepted, with this plan.
    Planned,
    /// The request is refused.
    Refused,
    /// It has ended as planned.
    Matched,
    /// It has ended otherwise.
    Differed,
    /// It has ended in a way that neither bears the plan out nor contradicts it.
    Inconclusive,
}

impl Verdict {
    /// The verdict in one lower-case word.
    pub fn as_str(self) -> &'static str {
        match self {
            Self::Planned => "planned",
            Self::Refused => "refused",
            Self::Matched => "matched",
            Self::Differed => "differed",
            Self::Inconclusive => "inconclusive",
        }
    }
}

/// Something to log about a request.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Finding {
    /// The request.
    pub request: Key,
    /// What kind of finding it is.
    pub verdict: Verdict,
    /// The plan or the comparison, in sentences.
    pub message: String,
}

/// Remembers each request's plan until the request has ended.
#[derive(Debug, Default)]
pub struct Observer {
    requests: BTreeMap<Key, Watched>,
}

#[derive(Debug, Default)]
struct Watched {
    uid: String,
    plan: Option<Plan>,
    /// Whether the plan rests on the request's own snapshot, and so will not change.
    is_final: bool,
    described: String,
    is_judged: bool,
}

impl Observer {
    /// Looks at one request, which may be of any type, or gone, and returns what is new.
    pub fn look(&mut self, observed: &dyn Observed, request: &Key, settings: &Settings) -> Vec<Finding> {
        let pass = Pass::new(observed, request, Timestamp::UNIX_EPOCH, settings);
        if pass.request.request_type != OpsRequest::SCALING {
            self.requests.remove(request);
            return Vec::new();
        }
        let watched = self.requests.entry(request.clone()).or_default();
        if watched.uid != pass.uid() {
            *watched = Watched { uid: pass.uid().to_owned(), ..Watched::default() };
        }
        let cluster = pass.find(Resource::Cluster, &pass.request.cluster);
        let target = cluster.and_then(|cluster| Target::read(&request.namespace, cluster).ok());
        let Some(target) = target.filter(|_| !watched.is_judged) else { return Vec::new() };
        let mut findings = Vec::new();
        let ending = pass.request.phase.filter(|phase| phase.is_terminal());
        let has_snapshot = !pass.request.snapshots.is_empty();
        if !watched.is_final && (ending.is_none() || has_snapshot || watched.plan.is_none()) {
            let plan = planning::predict(&pass, &target);
            let (verdict, message) = describe(&plan, settings);
            if message != watched.described {
                watched.described.clone_from(&message);
                findings.push((verdict, message));
            }
            (watched.plan, watched.is_final) = (Some(plan), has_snapshot);
        }
        if let Some(finding) =
            ending.zip(watched.plan.as_ref()).and_then(|(phase, plan)| judge(&pass, &target, phase, plan))
        {
            findings.push(finding);
            *watched = Watched { uid: pass.uid().to_owned(), is_judged: true, ..Watched::default() };
        }
        findings
            .into_iter()
            .map(|(verdict, message)| Finding { request: request.clone(), verdict, message })
            .collect()
    }
}

fn describe(plan: &Plan, settings: &Settings) -> (Verdict, String) {
    if let Some(refusal) = planning::refusal(&plan.diagnostics) {
        return (Verdict::Refused, refusal);
    }
    let mut sentences: Vec<String> = plan.components.iter().map(describe_component).collect();
    let mut diagnostics = plan.diagnostics.clone();
    if let Ok(policy) = settings.policy() {
        policy.apply(&mut diagnostics);
    }
    for Diagnostic { severity, code, message, .. } in &diagnostics {
        match severity {
            Severity::Error => {
                sentences.push(format!("Outside observe mode it would be refused over {code}: {message}."))
            }
            Severity::Warning => sentences.push(format!("Hazard {code}: {message}.")),
            Severity::Note => {}
        }
    }
    (Verdict::Planned, sentences.join(" "))
}

fn describe_component(component: &ComponentPlan) -> String {
    let (before, after) = (&component.before, &component.after);
    let counts = match before.shards.zip(after.shards).filter(|(before, after)| before != after) {
        Some((before, after)) => format!("{before} to {}", counted(after, "shard")),
        None => format!("{} to {}", before.replicas, counted(after.replicas, "replica")),
    };
    let [created, deleted] = [&component.create, &component.delete].map(|pods| listed(&names(pods)));
    format!("{} goes from {counts}; creates {created}; deletes {deleted}.", quoted(&component.name))
}

fn names(pods: &[PodChange]) -> Vec<&str> {
    pods.iter().map(|pod| pod.name.as_str()).collect()
}

/// `None` while the Cluster in view is older than the request's write.
fn judge(pass: &Pass, target: &Target, phase: Phase, plan: &Plan) -> Option<(Verdict, String)> {
    let status = &pass.object["status"];
    let reason = items(&status["conditions"]).last().map_or("", |last| text(&last["message"]));
    let ended = format!("It ended {}", phase.as_str());
    let finding = match (phase, plan.diagnostics.iter().find(|diagnostic| diagnostic.is_error())) {
        (Phase::Failed, Some(refusal)) => {
            (Verdict::Matched, format!("{ended}, as {} predicted.", refusal.code))
        }
        (Phase::Succeed, Some(refusal)) => {
            (Verdict::Differed, format!("{ended}, though refused over {}.", refusal.code))
        }
        (Phase::Failed, None) => {
            (Verdict::Differed, format!("{ended}, though the plan accepted it: {}", quoted(reason)))
        }
        (Phase::Succeed, None) => return judge_success(pass, target, plan),
        _ => (Verdict::Inconclusive, format!("{ended}, so there is nothing to compare.")),
    };
    Some(finding)
}

fn judge_success(pass: &Pass, target: &Target, plan: &Plan) -> Option<(Verdict, String)> {
    let status = &pass.object["status"];
    for component in
        plan.components.iter().filter(|component| component.before.shards == component.after.shards)
    {
        let details = Detail::read_all(&status["components"][&component.name]["progressDetails"]);
        let awaited: IndexSet<&str> = details.iter().filter_map(Detail::pod).collect();
        let planned: IndexSet<&str> =
            names(&component.create).into_iter().chain(names(&component.delete)).collect();
        // Flat ordinals that were first seen after the write cannot be planned from the start.
        let is_flat =
            target.cluster.component(&component.name).is_some_and(|component| component.spec.is_flat);
        if !awaited.is_empty() && awaited != planned {
            let [awaited, planned] = [awaited, planned].map(|pods| listed(&Vec::from_iter(pods)));
            let verdict = if is_flat { Verdict::Inconclusive } else { Verdict::Differed };
            return Some((
                verdict,
                format!("It ended Succeed after waiting for {awaited}, but the plan has {planned}."),
            ));
        }
    }
    let changes = changes(&pass.object, &pass.request, &target.cluster, None).unwrap_or_default();
    let Some(other) = changes.iter().find(|change| !change.is_at_goal()) else {
        return Some((Verdict::Matched, "It ended Succeed, with the planned spec and pods.".to_owned()));
    };
    let generation = |value: &Value| value.as_i64().unwrap_or(0);
    let (written, present) =
        (generation(&status["clusterGeneration"]), generation(&target.object["metadata"]["generation"]));
    let component = quoted(other.name());
    (present >= written).then(|| {
        if present == written {
            (
                Verdict::Differed,
                format!("It ended Succeed, but component {component} does not have the planned counts."),
            )
        } else {
            (
                Verdict::Inconclusive,
                format!("It ended Succeed, and component {component} has been changed since."),
            )
        }
    })
}
