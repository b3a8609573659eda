//! Several changes to one Cluster, made one at a time. They are agreed to as a chain, and each is planned
//! again when its turn has come.

use std::collections::BTreeSet;
use std::process::ExitCode;
use std::time::Duration;

use anyhow::{Context, bail, ensure};
use kube::api::{Patch, PatchParams};
use podplan::api::{Kind, cluster_of, name_of, read_queue, text};
use podplan::diagnostic::wording::quoted;
use podplan::plan::{ComponentPlan, Plan};
use podplan::{Input, Severity};
use serde_json::Value;
use tokio::time::{Instant, sleep};
use tracing::warn;

use super::approval::{ApprovalArgs, Planned, report_change_with};
use super::{Interrupt, Session, objects};
use crate::kubernetes::status_code;
use crate::output;

const COMPONENT_LISTS: [&str; 3] = ["componentSpecs", "shardings", "shardingSpecs"];
const LOOK_EVERY: Duration = Duration::from_millis(500);
const MENTION_WAIT_AFTER: Duration = Duration::from_secs(5);
const SETTLES_WITHIN: Duration = Duration::from_secs(600);
/// A Switchover can succeed before the pods' labels show the new roles.
const ROLES_MOVE_WITHIN: Duration = Duration::from_secs(30);

/// Whether the input is several requests and patches, and nothing else.
pub fn are_steps(input: &Input) -> bool {
    let is_step = |object: &Value| match Kind::of(object) {
        Some(Kind::OpsRequest) => true,
        Some(Kind::Cluster) => is_patch(object),
        _ => false,
    };
    input.documents().len() > 1 && input.documents().iter().all(|document| is_step(&document.value))
}

/// Only the lists of components mean the same in a plan and in a merge patch.
fn is_patch(cluster: &Value) -> bool {
    let spec = cluster["spec"].as_object();
    cluster["status"].is_null()
        && spec.is_some_and(|spec| spec.keys().all(|key| COMPONENT_LISTS.contains(&&**key)))
}

pub struct Steps<'a> {
    pub session: &'a Session,
    pub approval: &'a ApprovalArgs,
    pub input: &'a Input,
}

impl Steps<'_> {
    /// `send` creates one request whose plan has been agreed to, and follows it to its end.
    pub async fn run(
        &self,
        interrupt: &mut Interrupt,
        send: impl AsyncFn(&Input, &Planned, &mut Interrupt) -> anyhow::Result<ExitCode>,
    ) -> anyhow::Result<ExitCode> {
        let steps: Vec<&Value> = self.input.documents().iter().map(|document| &document.value).collect();
        let (namespace, cluster) = self.only_cluster(&steps)?;
        ensure!(
            !self.approval.no_wait,
            "each step has to finish before the next, so --no-wait cannot be used"
        );
        let chain = interrupt.guard(self.plan(self.input)).await??;
        if let Some(status) = self.approval.show(&chain)? {
            return Ok(status);
        }
        ensure!(
            chain.plans().len() == steps.len(),
            "there is no stored Cluster {} for every step to change",
            quoted(cluster)
        );
        let question =
            format!("Take these {} steps in namespace {namespace}, one after another?", steps.len());
        if !interrupt.guard(self.approval.ask(&question)).await?? {
            return Ok(ExitCode::FAILURE);
        }
        for (index, (step, agreed)) in steps.iter().zip(chain.plans()).enumerate() {
            let taken = async {
                output::print(&format!("\nStep {} of {}\n\n", index + 1, steps.len()))?;
                let is_edit = Kind::of(step) == Some(Kind::Cluster);
                if index > 0 || is_edit {
                    interrupt.guard(self.settle(namespace, cluster)).await??;
                }
                let follows_switchover = index > 0 && steps[index - 1]["spec"]["type"] == "Switchover";
                let input = Input::from_values([(*step).clone()]);
                let now = interrupt.guard(self.plan_again(&input, agreed, follows_switchover)).await??;
                let refusal = self.approval.show(&now)?;
                if refusal.is_some() || !keeps_to(&now, agreed) {
                    report_change_with("so this step was not taken");
                    return Ok(refusal.unwrap_or(ExitCode::FAILURE));
                }
                if is_edit { self.edit(step, &now).await } else { send(&input, &now, interrupt).await }
            };
            let outcome = taken.await;
            if outcome.as_ref().ok() != Some(&ExitCode::SUCCESS) {
                output::eprint(&format!(
                    "\nStopped at step {} of {}. Earlier steps stay made, and no later one was started.\n",
                    index + 1,
                    steps.len()
                ));
                return outcome;
            }
        }
        Ok(ExitCode::SUCCESS)
    }

    fn only_cluster<'s>(&'s self, steps: &[&'s Value]) -> anyhow::Result<(&'s str, &'s str)> {
        let cluster = |step: &&'s Value| {
            let name = if Kind::of(step) == Some(Kind::Cluster) { name_of(step) } else { cluster_of(step) };
            (self.session.namespace_of(step), name)
        };
        let mut clusters: BTreeSet<_> = steps.iter().map(cluster).collect();
        let only = clusters.pop_first().filter(|_| clusters.is_empty());
        only.context("these steps are for several Clusters; apply those of each by themselves")
    }

    async fn plan(&self, input: &Input) -> anyhow::Result<Planned> {
        self.approval.plan(self.session, input).await
    }

    async fn plan_again(
        &self,
        input: &Input,
        agreed: &Plan,
        follows_switchover: bool,
    ) -> anyhow::Result<Planned> {
        let since = Instant::now();
        loop {
            let now = self.plan(input).await?;
            if keeps_to(&now, agreed) || !follows_switchover || since.elapsed() > ROLES_MOVE_WITHIN {
                return Ok(now);
            }
            sleep(4 * LOOK_EVERY).await;
        }
    }

    /// Waits until the operator has carried out the Cluster's spec, and no request is in its queue.
    async fn settle(&self, namespace: &str, name: &str) -> anyhow::Result<()> {
        let (kind, since, mut is_mentioned) = (self.session.served.clusters(), Instant::now(), false);
        while since.elapsed() < SETTLES_WITHIN {
            let cluster = objects::get(&self.session.client, kind, namespace, name).await;
            let cluster =
                cluster.map_err(|error| kind.explain("get", &error))?.context("the Cluster is gone")?;
            if cluster["status"]["observedGeneration"] == cluster["metadata"]["generation"]
                && !["Creating", "Updating", "Stopping"].contains(&text(&cluster["status"]["phase"]))
                && read_queue(&cluster).unwrap_or_default().is_empty()
            {
                return Ok(());
            }
            if since.elapsed() > MENTION_WAIT_AFTER && !std::mem::replace(&mut is_mentioned, true) {
                warn!("waiting for Cluster {name} to finish what is under way");
            }
            sleep(LOOK_EVERY).await;
        }
        bail!("Cluster {} is still changing; `podplan status --live` shows why", quoted(name))
    }

    /// Patches the Cluster, if it is still the one that the step was planned on.
    async fn edit(&self, step: &Value, planned: &Planned) -> anyhow::Result<ExitCode> {
        let (kind, name) = (self.session.served.clusters(), name_of(step));
        let stored = planned.cluster(name).context("the Cluster is gone")?;
        let version = stored["metadata"]["resourceVersion"].as_str().context("the Cluster cannot be read")?;
        let is_left_out = |list: &&str| !stored["spec"][list].is_null() && step["spec"].get(list).is_none();
        if let Some(list) = COMPONENT_LISTS.into_iter().find(is_left_out) {
            bail!(
                "the patch leaves out `spec.{list}`, which the Cluster has; make it again from the Cluster as it is"
            );
        }
        let mut patch = step.clone();
        patch["metadata"]["resourceVersion"] = version.into();
        let calls = kind.calls(self.session.namespace_of(step));
        let call = calls.patch(name, &PatchParams::default(), &Patch::Merge(patch))?;
        match self.session.client.request::<Value>(call).await {
            Ok(_) => output::print(&format!("\nCluster {name}: patched\n")).map(|()| ExitCode::SUCCESS),
            Err(error) if status_code(&error) == Some(409) => {
                report_change_with("so the Cluster was not patched");
                Ok(ExitCode::FAILURE)
            }
            Err(error) => Err(kind.explain("patch", &error)),
        }
    }
}

/// Whether a step touches the pods, disks and fields that were agreed to, with no new kind of warning.
/// Roles and readiness may differ, since the chain could only foresee them.
fn keeps_to(now: &Planned, agreed: &Plan) -> bool {
    fn effect(plan: &ComponentPlan) -> impl PartialEq {
        let pods =
            [&plan.create, &plan.delete].map(|pods| pods.iter().map(|pod| &pod.name).collect::<Vec<_>>());
        let claims = [&plan.volumes.delete, &plan.volumes.reuse]
            .map(|claims| claims.iter().map(|claim| &claim.name).collect::<BTreeSet<_>>());
        let restarted: BTreeSet<_> = plan.restart.iter().map(|pod| &pod.name).collect();
        (&plan.name, &plan.after, pods, restarted, claims, &plan.switchover, &plan.shard_changes)
    }
    fn warnings(plan: &Plan) -> BTreeSet<&str> {
        let weighty = plan.diagnostics.iter().filter(|found| found.severity != Severity::Note);
        weighty.map(|found| found.code.as_str()).collect()
    }
    let [now] = now.plans() else { return false };
    now.ok
        && (&now.aborts, &now.changed) == (&agreed.aborts, &agreed.changed)
        && now.components.iter().map(effect).eq(agreed.components.iter().map(effect))
        && warnings(now).is_subset(&warnings(agreed))
}
