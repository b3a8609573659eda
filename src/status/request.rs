//! Chooses the rules by which a request's progress is worked out.

use jiff::Timestamp;
use serde_json::Value;

use super::pod_age::{self, Work};
use super::{Basis, RequestComponent, RequestStatus, StatusOptions};
use crate::api::{ApiVersion, Kind, OpsRequest, cluster_of, items};
use crate::derived::{Catalog, components, name_of, namespace_of, replicas, text};
use crate::diagnostic::wording::quoted;
use crate::diagnostic::{Code, Diagnostic};
use crate::progress::{Detail, Outcome, Supplied};

impl RequestStatus {
    /// The status as it is stored.
    pub(super) fn stored(request: &Value) -> Self {
        let (spec, status) = (&request["spec"], &request["status"]);
        let mut stored = Self {
            name: name_of(request).to_owned(),
            namespace: namespace_of(request).map(str::to_owned),
            cluster: cluster_of(request).to_owned(),
            kind: text(&spec["type"]).to_owned(),
            phase: text(&status["phase"]).to_owned(),
            stored_phase: text(&status["phase"]).to_owned(),
            progress: status["progress"].as_str().unwrap_or("-/-").to_owned(),
            ..Self::default()
        };
        for (name, component) in status["components"].as_object().into_iter().flatten() {
            stored.components.push(RequestComponent {
                name: name.clone(),
                phase: text(&component["phase"]).to_owned(),
                message: text(&component["message"]).to_owned(),
                last_failed_time: component["lastFailedTime"].as_str().map(str::to_owned),
                progress_details: Detail::read_all(&component["progressDetails"]),
            });
        }
        stored
    }

    pub(super) fn is_cancelling(&self) -> bool {
        self.stored_phase == "Cancelling"
    }

    pub(super) fn end(&mut self, outcome: Outcome) {
        self.phase = outcome.phase(self.is_cancelling()).as_str().to_owned();
    }

    fn shown_as_stored(&self, code: Code, reason: &str, help: &str) -> Box<Diagnostic> {
        let message = format!("the progress of {} is shown as stored, because {reason}", quoted(&self.name));
        Box::new(Diagnostic::new(code, message, help))
    }
}

pub(super) struct Requests<'a> {
    pub(super) catalog: &'a Catalog<'a>,
    pub(super) supplied: &'a Supplied<'a>,
    pub(super) now: Timestamp,
    pub(super) options: &'a StatusOptions,
}

impl Requests<'_> {
    /// Brings the status of a request that is under way up to date, or says why it cannot.
    pub(super) fn pass(&self, request: &Value, status: &mut RequestStatus) -> Result<(), Box<Diagnostic>> {
        let is_scaling = status.kind == OpsRequest::SCALING;
        let work = Work::of(&status.kind).filter(|_| ApiVersion::of(request) == ApiVersion::Older);
        if !matches!(&*status.stored_phase, "Running" | "Cancelling") || !(is_scaling || work.is_some()) {
            return Ok(());
        }
        let versions = self.catalog.all_named("Cluster", &status.cluster, namespace_of(request));
        let Some(cluster) = versions.iter().find(|cluster| !cluster["status"].is_null()).or(versions.first())
        else {
            let help = format!("Supply Cluster {}.", quoted(&status.cluster));
            return Err(status.shown_as_stored(Code::UNCHECKED, "its Cluster is missing", &help));
        };
        match work.filter(|_| self.is_of_0_7(request, cluster)) {
            Some(work) => self.by_pod_age(request, cluster, work, status),
            None if is_scaling => self.by_plan(request, cluster, status),
            None => Ok(()),
        }
    }

    /// 0.9 shares the `apiVersion`, but has InstanceSets, ComponentDefinitions and relative changes.
    fn is_of_0_7(&self, request: &Value, cluster: &Value) -> bool {
        let is_relative =
            |entry: &Value| ["scaleIn", "scaleOut", "shards"].iter().any(|key| !entry[key].is_null());
        ApiVersion::of(cluster) == ApiVersion::Older
            && !items(&request["spec"]["horizontalScaling"]).iter().any(is_relative)
            && !components(cluster).iter().any(|component| component["componentDef"].is_string())
            && !self.has_instance_sets(cluster)
    }

    fn has_instance_sets(&self, cluster: &Value) -> bool {
        let is_supplied = |component: &Value| {
            let name = [name_of(cluster), "-", text(&component["name"])].concat();
            self.catalog.named("InstanceSet", &name, namespace_of(cluster)).is_some()
        };
        components(cluster).iter().any(is_supplied)
            || !self.catalog.of_cluster("InstanceSet", cluster).is_empty()
    }

    /// Whether a pod that is not in the input can be taken to be gone.
    fn knows(&self, kind: Kind, cluster: &Value) -> bool {
        self.options.complete.contains(&kind) || !self.catalog.of_cluster(kind.as_str(), cluster).is_empty()
    }

    fn by_plan(
        &self,
        request: &Value,
        cluster: &Value,
        status: &mut RequestStatus,
    ) -> Result<(), Box<Diagnostic>> {
        let entries = items(&request["spec"]["horizontalScaling"]);
        let counts_shards = |entry: &Value| !entry["shards"].is_null();
        if entries.iter().any(counts_shards) && !self.knows(Kind::Component, cluster) {
            return Err(status.shown_as_stored(
                Code::UNCHECKED,
                "its shards are missing",
                "Supply their Components.",
            ));
        }
        if !entries.iter().all(counts_shards)
            && !self.has_instance_sets(cluster)
            && !self.knows(Kind::Pod, cluster)
        {
            let help = "Supply the Cluster's InstanceSets or Pods.";
            return Err(status.shown_as_stored(Code::UNCHECKED, "its pods are missing", help));
        }
        let progress = self.supplied.progress(request, cluster, self.now).map_err(|reason| {
            status.shown_as_stored(
                Code::PROGRESS_UNKNOWN,
                &reason,
                "Take the objects from the API server again.",
            )
        })?;
        (status.basis, status.progress) = (Basis::Plan, progress.to_string());
        status.recheck_after_seconds =
            progress.wake.map(|wake| (wake.as_second() - self.now.as_second()).max(1));
        if progress.is_over() {
            status.end(progress.outcome());
        }
        status.components.clear();
        status.components.extend(progress.components.into_iter().map(|component| RequestComponent {
            name: component.name,
            phase: component.phase,
            message: component.message,
            last_failed_time: None,
            progress_details: component.details,
        }));
        Ok(())
    }

    fn by_pod_age(
        &self,
        request: &Value,
        cluster: &Value,
        work: Work,
        status: &mut RequestStatus,
    ) -> Result<(), Box<Diagnostic>> {
        let Some(definition) = self.catalog.cluster_definition(cluster) else {
            let reason = "the workload types are not known";
            return Err(status.shown_as_stored(Code::UNCHECKED, reason, "Supply the ClusterDefinition."));
        };
        let has_no_pods = components(cluster).iter().all(|component| replicas(component) == 0);
        if !has_no_pods && !self.knows(Kind::Pod, cluster) {
            return Err(status.shown_as_stored(
                Code::UNCHECKED,
                "its pods are missing",
                "Supply the Cluster's Pods.",
            ));
        }
        let pass = pod_age::Pass { request, cluster, definition, work, catalog: self.catalog, now: self.now };
        *status = pass.run(status).map_err(|reason| {
            status.shown_as_stored(Code::PROGRESS_UNKNOWN, &reason, "Correct the ClusterDefinition.")
        })?;
        Ok(())
    }
}
