//! Takes the changes of an input in order, each on the result of the accepted ones before it.

use indexmap::{IndexMap, IndexSet};
use serde_json::Value;

use super::assess::Accepted;
use super::context::{Budget, Context, Refusal};
use super::present::{Change, Present};
use super::request::Stage;
use super::{ChangeKind, Options, Plan, Report, edit, mapping, patch, remarks, request, rollback};
use crate::api::{Cluster, OpsRequest};
use crate::diagnostic::wording::{did_you_mean, joined, quoted};
use crate::diagnostic::{Code, Diagnostic, Policy, Severity, has_errors};
use crate::input::Input;

/// Plans every change in the input: each request, each later version of a Cluster, and each cancel.
///
/// ```
/// let input = podplan::Input::from_text(
///     "{apiVersion: apps.kubeblocks.io/v1, kind: Cluster, metadata: {name: shop},
///       spec: {componentSpecs: [{name: mysql, replicas: 3}]}}
/// ---
/// {apiVersion: operations.kubeblocks.io/v1alpha1, kind: OpsRequest, metadata: {name: shrink},
///       spec: {clusterName: shop, type: HorizontalScaling,
///              horizontalScaling: [{componentName: mysql, scaleIn: {replicaChanges: 1}}]}}",
/// );
/// let report = podplan::plan(&input, &podplan::Options::default());
/// assert_eq!(report.plans[0].components[0].delete[0].name, "shop-mysql-2");
/// ```
pub fn plan(input: &Input, options: &Options) -> Report {
    let mut report =
        Report { version: Report::VERSION, diagnostics: input.diagnostics().to_vec(), ..Report::default() };
    let policy = Policy::new(&options.deny, &options.allow).unwrap_or_else(|error| {
        report.diagnostics.push(*error);
        Policy::default()
    });
    if !has_errors(&report.diagnostics) {
        let (present, changes) = Present::sort_out(input.objects());
        let mut sequence = Sequence {
            input,
            options,
            policy: &policy,
            present,
            budget: Budget::within(options.most_bytes),
            edited: IndexMap::new(),
            sent: IndexSet::new(),
            lost: 0,
        };
        if options.pod_map {
            sequence.draw_present(&mut report);
        }
        if changes.is_empty() {
            explain_absence(input, options, &mut report.diagnostics);
        }
        remarks::on_other_types(input.objects(), &mut report.diagnostics);
        let last = changes.len().saturating_sub(1);
        report.plans = changes
            .iter()
            .enumerate()
            .map(|(index, change)| sequence.take(change, index < last && !options.each))
            .collect();
    }
    input.locate(&mut report.diagnostics);
    policy.apply(&mut report.diagnostics);
    report.ok = !has_errors(&report.diagnostics) && report.plans.iter().all(|plan| plan.ok);
    report
}

struct Sequence<'a> {
    input: &'a Input,
    options: &'a Options,
    policy: &'a Policy,
    present: Present<'a>,
    budget: Budget,
    /// With `podMap`, the objects of the Clusters that have changed, by position.
    edited: IndexMap<usize, Value>,
    /// The namespaces and names of the requests that later changes build on.
    sent: IndexSet<String>,
    /// How many requests have named a Cluster that is not there.
    lost: usize,
}

impl<'a> Sequence<'a> {
    fn context(&self, position: usize) -> Context<'_> {
        let standing = &self.present.clusters[position];
        let mut context = Context::new(
            self.input.objects(),
            self.options,
            &standing.cluster,
            &standing.memory,
            &self.budget,
        );
        context.neighbours = Some(&self.present);
        context
    }

    fn draw_present(&self, report: &mut Report) {
        let maps =
            (0..self.present.clusters.len()).map(|position| mapping::draw(&self.context(position), &[]));
        match maps.collect() {
            Ok(maps) => report.present = Some(maps),
            Err(errors) => report.diagnostics.extend(errors),
        }
    }

    fn take(&mut self, change: &Change<'a>, is_built_on: bool) -> Plan {
        let (mut plan, position) = match *change {
            Change::Request(request) => (Plan::of_request(request, ChangeKind::Request), self.find(request)),
            Change::Rollback(request, _) => {
                (Plan::of_request(request, ChangeKind::Rollback), self.find(request))
            }
            Change::Edit(cluster, position) => (Plan::of_edit(cluster), Ok(position)),
        };
        plan.document = change.document();
        match position {
            Ok(position) => self.take_on(position, change, &mut plan, is_built_on),
            Err(errors) => {
                plan.conclude(Err(errors), None, self.policy);
            }
        }
        self.input.locate(&mut plan.diagnostics);
        plan.source = plan.document.and_then(|document| self.input.source(document, ""));
        plan
    }

    fn take_on(&mut self, position: usize, change: &Change<'a>, plan: &mut Plan, is_built_on: bool) {
        let first = &self.present.clusters[position].first.meta;
        plan.cluster_source = first.document.and_then(|document| self.input.source(document, ""));
        plan.namespace = first.namespace.clone().or(plan.namespace.take());
        let mut context = self.context(position);
        context.namespace = plan.namespace.as_deref();
        let outcome = match *change {
            Change::Request(request) if request.cancel => Err(vec![cancelled_at_creation(request)]),
            Change::Request(request) => request::plan(&context, request, Stage::Unsent),
            Change::Edit(edited, _) => edit::plan(&context, edited),
            Change::Rollback(request, _) => rollback::plan(&context, request),
        };
        let unchecked = context.take_unchecked();
        if let Change::Request(request) = change {
            let is_repeat =
                !self.sent.is_empty() && self.identity(plan).is_some_and(|name| self.sent.contains(&name));
            plan.diagnostics.extend(remarks::on_request(
                context.objects,
                context.cluster,
                request,
                is_repeat,
            ));
        }
        plan.diagnostics.extend(remarks::on_ambiguity(&self.present, change));
        let Some(mut accepted) = plan.conclude(outcome, unchecked, self.policy) else { return };
        let edited = self.options.pod_map.then(|| self.edited_object(position, change, &accepted));
        plan.patch = edited.as_ref().map(|edited| {
            let given = self.input.object(self.present.clusters[position].first.meta.document);
            patch::merge_patch(
                &[given, self.edited.get(&position).unwrap_or(given)],
                edited,
                &plan.components,
            )
        });
        if !plan.ok || !is_built_on {
            return;
        }
        if let Some(name) = self.identity(plan) {
            self.sent.insert(name);
        }
        self.edited.extend(edited.map(|edited| (position, edited)));
        let standing = &mut self.present.clusters[position];
        accepted.remember(plan, &mut standing.memory);
        if let Change::Edit(edited, _) = change {
            standing.cluster.to_mut().take_spec(edited);
        }
        accepted.after.into_iter().for_each(|after| standing.cluster.to_mut().set_component(after));
        if let Change::Rollback(request, _) = change {
            standing.memory.ended_requests.insert(request.meta.name.clone());
        }
    }

    /// What no two requests can share. One with a `generateName` is always a new one.
    fn identity(&self, plan: &Plan) -> Option<String> {
        let name = self.input.object(plan.document)["metadata"]["name"].as_str();
        let name = name.filter(|_| plan.kind == ChangeKind::Request)?;
        Some([plan.namespace.as_deref().unwrap_or_default(), "/", name].concat())
    }

    fn edited_object(&self, position: usize, change: &Change, accepted: &Accepted) -> Value {
        let object = |document| self.input.object(document);
        let standing = &self.present.clusters[position];
        let mut edited = match change {
            Change::Edit(..) => return object(change.document()).clone(),
            _ => self.edited.get(&position).unwrap_or(object(standing.first.meta.document)).clone(),
        };
        for after in &accepted.after {
            if let Some(before) = standing.cluster.component(&after.name) {
                patch::write(&mut edited, before, after, object(change.document()));
            }
        }
        edited
    }

    fn find(&mut self, request: &OpsRequest) -> Result<usize, Refusal> {
        let namespace = request.meta.namespace.as_deref();
        if let Some(position) =
            self.present.find(&request.cluster, namespace).filter(|_| !request.cluster.is_empty())
        {
            return Ok(position);
        }
        self.lost += 1;
        // Looking for a near name costs too much to do for thousands of requests.
        let given = &self.present.clusters[..if self.lost > 100 { 0 } else { self.present.clusters.len() }];
        let names = || given.iter().map(|standing| standing.first.meta.name.as_str());
        let name = quoted(&request.cluster);
        let (message, help) = match self.present.cluster_named(&request.cluster, None) {
            _ if request.cluster.is_empty() => ("the request names no Cluster".to_owned(), "Add `spec.clusterName`.".to_owned()),
            Some(Cluster { meta, .. }) => (
                format!("there is no Cluster {name} in namespace {}", quoted(namespace.unwrap_or_default())),
                format!("There is one in {}. A request acts only in its own namespace.", quoted(meta.namespace.as_deref().unwrap_or_default())),
            ),
            None if self.options.complete.contains(&crate::api::Kind::Cluster) => {
                (format!("Cluster {name} does not exist"), format!("{}Check the name and the namespace.", did_you_mean(&request.cluster, names())))
            }
            None if given.is_empty() => (
                format!("the input has no Cluster {name}"),
                "Give its manifest too, as `kubectl get cluster NAME -o yaml` prints it, or plan with `--live`.".to_owned(),
            ),
            None => (
                format!("the input has no Cluster {name}"),
                format!("{}It has {}.", did_you_mean(&request.cluster, names()), joined(names().map(quoted), given.len())),
            ),
        };
        let missing = Diagnostic::new(Code::CLUSTER_NOT_FOUND, message, help).at(None, request.cluster_path);
        // A name that could not be read is the cause, and the missing Cluster only its symptom.
        let of_clusters = given.iter().take(100).flat_map(|standing| &standing.first.faults);
        let causes = request.faults.iter().chain(of_clusters).filter(|fault| {
            fault.is_error()
                && [request.cluster_path, "metadata.name", "metadata.namespace", "metadata", "spec"]
                    .contains(&fault.path.as_str())
        });
        Err(causes.cloned().chain([missing]).collect())
    }
}

fn cancelled_at_creation(request: &OpsRequest) -> Diagnostic {
    let message = format!(
        "request {} has `cancel: true` but has not started, so there is nothing to plan or roll back",
        quoted(&request.meta.name)
    );
    let help = "Remove `cancel`; creating a request with it can crash KubeBlocks. To plan a rollback, give the running request with its status.";
    Diagnostic::new(Code::CANCEL_NOT_SUPPORTED, message, help).at(None, "spec.cancel")
}

/// Says why there is no change to plan. A pod map of the present state needs none.
fn explain_absence(input: &Input, options: &Options, diagnostics: &mut Vec<Diagnostic>) {
    let has_cluster = !input.objects().clusters().is_empty();
    let severity = if options.pod_map && has_cluster { Severity::Note } else { Severity::Error };
    let mut empty_files =
        diagnostics.iter_mut().filter(|diagnostic| diagnostic.code == Code::EMPTY_INPUT).peekable();
    if empty_files.peek().is_some() {
        return empty_files.for_each(|empty| empty.severity = severity);
    }
    let stored =
        input.objects().requests().iter().find(|request| request.is_scaling && request.phase.is_some());
    let other = input.objects().requests().iter().find(|request| request.phase.is_none());
    let title = |cluster: &Cluster| match &cluster.meta.namespace {
        Some(namespace) => quoted(&[namespace, "/", &cluster.meta.name].concat()),
        None => quoted(&cluster.meta.name),
    };
    let clusters = input.objects().clusters();
    let (message, help, document) = match (other.or(stored), clusters.first()) {
        (Some(request), _) if !request.is_scaling => (
            format!(
                "there is no change to plan: request {} is of type {}",
                quoted(&request.meta.name),
                quoted(&request.request_type)
            ),
            "podplan plans only HorizontalScaling requests and edits of a Cluster.",
            request.meta.document,
        ),
        (Some(request), _) => (
            format!(
                "there is no change to plan: request {} has a `status.phase`, so it counts as present state",
                quoted(&request.meta.name)
            ),
            "Remove its `status` to plan it as a new request, or set `spec.cancel: true` on a running one to plan its rollback.",
            request.meta.document,
        ),
        (_, Some(cluster)) => (
            format!(
                "there is no change to plan: the input has one version of Cluster {}",
                joined(clusters.iter().map(title), clusters.len())
            ),
            "Add a HorizontalScaling OpsRequest, or an edited copy of the Cluster with the same name and namespace.",
            cluster.meta.document,
        ),
        _ => (
            "the input holds no KubeBlocks Cluster and no HorizontalScaling OpsRequest".to_owned(),
            "Give a Cluster, and a request or an edited copy of the Cluster.",
            (!input.documents().is_empty()).then_some(0),
        ),
    };
    diagnostics
        .push(Diagnostic::new(Code::NOTHING_TO_PLAN, message, help).at(document, "").with_severity(severity));
}
