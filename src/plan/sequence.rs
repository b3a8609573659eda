//! Takes the changes of an input in order, each on the result of the accepted ones before it.

use indexmap::IndexSet;
use serde_json::Value;

use super::assess::{Accepted, Wanted};
use super::budget::Budget;
use super::context::World;
use super::effect::drawing;
use super::operations::HAZARDS_OF_A_QUEUE;
use super::operations::request::{self, Planned};
use super::operations::{Request, creation, deletion, edit};
use super::standing::{Change, Manifest, Present, Standing};
use super::{ChangeKind, Options, Plan, Report, patch, remarks};
use crate::api::OpsRequest;
use crate::diagnostic::{Policy, has_errors};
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
    run(input, options, &mut |sequence, report| {
        let steps;
        (sequence.present, steps) = Present::sort_out(input, options);
        sequence.begin(report);
        if steps.is_empty() {
            remarks::on_absence(input, options, &mut report.diagnostics);
        }
        remarks::on_other_types(input.objects(), &mut report.diagnostics);
        let last = steps.len().saturating_sub(1);
        for (index, (position, change)) in steps.into_iter().enumerate() {
            report.plans.push(sequence.take(position, change, index < last && !options.each));
        }
    })
}

/// The report that `fill` makes with a new sequence, if the input and the options can be read.
pub(super) fn run<'a>(
    input: &'a Input,
    options: &'a Options,
    fill: &mut dyn FnMut(&mut Sequence<'a>, &mut Report),
) -> Report {
    let mut report =
        Report { version: Report::VERSION, diagnostics: input.diagnostics().to_vec(), ..Report::default() };
    let policy = Policy::new(&options.deny, &options.allow).unwrap_or_else(|error| {
        report.diagnostics.push(*error);
        Policy::default()
    });
    let mut sequence = Sequence {
        input,
        options,
        policy,
        present: Present::default(),
        budget: Budget::within(options.most_bytes),
        sent: IndexSet::new(),
        lost: 0,
    };
    if !has_errors(&report.diagnostics) {
        fill(&mut sequence, &mut report);
        if options.pod_map {
            report.sum_up();
        }
    }
    input.locate(&mut report.diagnostics);
    sequence.policy.apply(&mut report.diagnostics);
    report.ok = !has_errors(&report.diagnostics) && report.plans.iter().all(|plan| plan.ok);
    report
}

pub(super) struct Sequence<'a> {
    pub input: &'a Input,
    options: &'a Options,
    policy: Policy,
    pub present: Present<'a>,
    budget: Budget,
    /// The namespaces and names of the requests that later changes build on.
    sent: IndexSet<String>,
    /// How many changes have named a Cluster that is not there.
    lost: usize,
}

impl<'a> Sequence<'a> {
    fn world(&self) -> World<'_> {
        World::of(self.input, self.options, &self.budget, &self.present)
    }

    /// Says what there is to say of the present state.
    pub fn begin(&self, report: &mut Report) {
        if self.options.pod_map {
            self.draw_present(report);
        }
        remarks::on_voters(&self.present, self.options, &mut report.diagnostics);
    }

    /// Carries out the requests that have run, if the Cluster is only a manifest and cannot show it.
    pub fn catch_up(&mut self, position: usize) {
        let mut requests = std::mem::take(&mut self.present.clusters[position].manifest.requests);
        // Nothing says which of a Stop and a Start came last, and most Clusters run.
        if requests.iter().any(|request| request.request_type == "Start") {
            requests.retain(|request| request.request_type != "Stop");
        }
        for view in requests {
            let request = Request { view, object: self.input.object(view.meta.document) };
            self.present.clusters[position].write_out();
            let standing = &self.present.clusters[position];
            let outcome = (!standing.first.is_stored).then(|| {
                request::plan_alone(&self.world().on(standing, view.meta.namespace.as_deref()), request)
            });
            let standing = &mut self.present.clusters[position];
            match outcome {
                Some(Err(_)) => continue,
                Some(Ok(mut accepted)) => {
                    let plans = std::mem::take(&mut accepted.components);
                    standing.advance(accepted, &plans, request.object);
                }
                None => {}
            }
            standing.manifest.requests.push(view);
            self.sent.extend(identity(standing.first.meta.namespace.as_deref(), request.object));
        }
    }

    fn draw_present(&self, report: &mut Report) {
        let maps =
            self.present.clusters.iter().map(|standing| drawing::draw(&self.world().on(standing, None), &[]));
        match maps.collect() {
            Ok(maps) => report.present = Some(maps),
            Err(errors) => report.diagnostics.extend(errors),
        }
    }

    pub fn take(&mut self, position: Option<usize>, change: Change<'a>, is_built_on: bool) -> Plan {
        let mut plan = Plan::of_change(change, self.options);
        match position {
            Some(position) => self.take_on(position, change, &mut plan, is_built_on),
            None => {
                self.lost += 1;
                // Looking for a near name costs too much to do for thousands of changes.
                let outcome = remarks::on_lost_cluster(&self.present, self.options, change, self.lost <= 100);
                plan.conclude(outcome, Default::default(), &self.policy);
            }
        }
        self.input.locate(&mut plan.diagnostics);
        plan.source = change.document().and_then(|document| self.input.source(document, ""));
        plan
    }

    fn take_on(&mut self, position: usize, change: Change<'a>, plan: &mut Plan, is_built_on: bool) {
        let is_scale =
            matches!(change, Change::Request(request) | Change::Rollback(request, _) if request.is_scaling);
        if !is_scale || self.options.pod_map || self.options.keeps_wanted {
            self.present.clusters[position].write_out();
        }
        let standing = &self.present.clusters[position];
        let first = &standing.first.meta;
        let is_new = matches!(change, Change::Creation(_));
        plan.cluster_source =
            first.document.filter(|_| !is_new).and_then(|document| self.input.source(document, ""));
        plan.namespace = first.namespace.clone().or(plan.namespace.take());
        plan.document = plan.document.or(first.document);
        plan.release = standing.release;
        plan.renamed_to = standing.memory.successor.clone().filter(|_| plan.kind == ChangeKind::Delete);
        if let Change::Request(request) = change {
            let is_repeat = self.identity(plan).is_some_and(|name| self.sent.contains(&name));
            plan.diagnostics.extend(remarks::on_request(
                self.input.objects(),
                &standing.cluster,
                request,
                is_repeat,
            ));
        }
        plan.diagnostics.extend(remarks::on_ambiguity(&self.present, change));
        plan.diagnostics.extend(remarks::on_release(self.options, standing));

        let Planned { outcome, mut doubts, lifted, base } = self.operate(standing, change);
        if self.options.is_queue_hidden && matches!(change, Change::Request(_)) {
            doubts.add("whether other requests are ahead".to_owned(), &HAZARDS_OF_A_QUEUE);
        }
        plan.lifted = lifted;
        let unjudged = self.options.later_policy.as_ref().map(|policy| doubts.unjudged(policy));
        let Some(accepted) = plan.conclude(outcome, doubts, &self.policy) else {
            let draw = || drawing::draw(&self.world().on(standing, None), &[]).ok();
            plan.unchanged_map = self.options.pod_map.then(draw).flatten();
            return;
        };
        plan.unjudged.extend(unjudged.into_iter().flatten());
        let object = self.input.object(change.document());
        if self.options.keeps_wanted && !matches!(change, Change::Deletion(..)) {
            plan.wanted = Some(wanted_object(base.as_ref().unwrap_or(standing), &accepted, object));
        }
        if self.options.pod_map && !matches!(change, Change::Creation(_) | Change::Deletion(..)) {
            let base = base.as_ref().unwrap_or(standing);
            let edited = wanted_object(base, &accepted, object);
            plan.patch = Some(patch::merge_patch(
                &[self.input.object(first.document), &base.object],
                &edited,
                &plan.components,
            ));
        }
        if !plan.ok || !is_built_on || is_new {
            return;
        }
        self.sent.extend(self.identity(plan));
        let standing = &mut self.present.clusters[position];
        if let Some(base) = base {
            *standing = base;
        }
        standing.advance(accepted, &plan.components, object);
        standing.memory.ended_requests.extend(plan.aborts.iter().cloned());
        match change {
            Change::Rollback(request, _) => {
                _ = standing.memory.ended_requests.insert(request.meta.name.clone())
            }
            Change::Request(request) => standing.manifest.requests.push(request),
            Change::Edit(edited) => standing.manifest = Manifest::of(edited),
            Change::Creation(_) | Change::Deletion(..) => {}
        }
    }

    fn operate(&self, standing: &Standing<'a>, change: Change<'a>) -> Planned<'a> {
        let context = self.world().on(standing, change.cluster().1);
        let with_object =
            |view: &'a OpsRequest| Request { view, object: self.input.object(view.meta.document) };
        let outcome = match change {
            Change::Request(view) => {
                return request::plan(self.world(), self.input, standing, with_object(view));
            }
            Change::Rollback(view, _) => request::roll_back(&context, with_object(view)),
            Change::Edit(edited) => {
                edit::plan(&context, &standing.manifest, edited, self.input.object(edited.meta.document))
            }
            Change::Creation(cluster) => creation::plan(&context, self.input.object(cluster.meta.document)),
            Change::Deletion(..) => deletion::plan(&context),
        };
        Planned::of(&context, outcome)
    }

    fn identity(&self, plan: &Plan) -> Option<String> {
        identity(plan.namespace.as_deref(), self.input.object(plan.document))
            .filter(|_| plan.kind == ChangeKind::Request)
    }
}

/// What no two requests can share. One with a `generateName` is always a new one.
fn identity(namespace: Option<&str>, request: &Value) -> Option<String> {
    Some([namespace.unwrap_or_default(), "/", request["metadata"]["name"].as_str()?].concat())
}

pub(super) fn wanted_object(standing: &Standing, accepted: &Accepted, request: &Value) -> Value {
    match &accepted.wanted {
        Wanted::Cluster(_, object) => object.clone(),
        Wanted::Counts(components) => {
            let mut object = Value::clone(&standing.object);
            for (before, after) in
                components.iter().filter_map(|after| Some((standing.cluster.component(&after.name)?, after)))
            {
                patch::write(&mut object, before, after, request);
            }
            object
        }
    }
}
