//! Two whole sets of manifests, and the plan of what it takes to get from one to the other.

mod others;
mod renames;
mod requests;
mod versions;

use std::ops::Range;

use indexmap::IndexMap;
use serde_json::Value;

use self::versions::Versions;
use super::sequence::{self, Sequence};
use super::standing::{Change, Manifest, Standing, Step};
use super::{ChangeKind, Options, Plan, Report};
use crate::api::{Kind, is_stored, name_of, namespace_of};
use crate::diagnostic::{Code, Diagnostic, Severity, has_errors};
use crate::input::Input;

/// Plans the Clusters that are created, edited or deleted between two sets of manifests, and the new
/// requests. The worst plan comes first, and Clusters without one are only counted.
///
/// ```
/// let cluster = |replicas| podplan::Input::from_text(format!(
///     "{{apiVersion: apps.kubeblocks.io/v1, kind: Cluster, metadata: {{name: shop}},
///        spec: {{componentSpecs: [{{name: mysql, replicas: {replicas}}}]}}}}"
/// ));
/// let report = podplan::diff(cluster(3), cluster(2), &podplan::Options::default());
/// assert_eq!(report.plans[0].components[0].delete[0].name, "shop-mysql-2");
/// ```
pub fn diff(old: Input, new: Input, options: &Options) -> Report {
    let (input, sides) = Sides::join(old, new, None);
    sides.plan(&input, options)
}

/// Where the two sets stand in one input. Any other object there is live.
#[derive(Clone, Debug)]
pub struct Sides {
    old: Range<usize>,
    new: Range<usize>,
    is_live: bool,
}

/// The places that an object can come from.
#[derive(Clone, Copy, PartialEq)]
enum Side {
    Live,
    Old,
    New,
}

impl Sides {
    /// Makes one input of both sets, and of what a cluster holds of the Clusters that they name.
    pub fn join(mut old: Input, mut new: Input, live: Option<Input>) -> (Input, Self) {
        let remarks = others::on_texts(&mut old, &mut new);
        let (is_live, mut input) = (live.is_some(), live.unwrap_or_default());
        let sides = Self { old: input.append(old), new: input.append(new), is_live };
        remarks.into_iter().for_each(|remark| input.add_diagnostic(remark));
        let indexed = unshadowed(&input);
        input.index_only(&indexed);
        (input, sides)
    }

    /// Plans as [`diff`] does. `input` is the one that `join` gave, perhaps with more live objects.
    pub fn plan(&self, input: &Input, options: &Options) -> Report {
        let mut unchanged = 0;
        let mut report = sequence::run(input, options, &mut |sequence, report| {
            let mut clusters = versions::gather(input, self, &mut report.diagnostics);
            if has_errors(&report.diagnostics) {
                return;
            }
            others::on_objects(input, self, &mut report.diagnostics);
            let steps = self.sort_out(sequence, &mut clusters, &mut report.diagnostics);
            sequence.present.choose_releases(input, options, &steps, options.pod_map);
            let mut is_changed = vec![false; clusters.len()];
            for position in steps.iter().filter_map(|(position, _)| *position) {
                if !std::mem::replace(&mut is_changed[position], true) {
                    sequence.catch_up(position);
                }
            }
            sequence.begin(report);
            let mut is_planned = vec![false; clusters.len()];
            for (position, change) in steps {
                let plan = sequence.take(position, change, true);
                let versions = position.map(|position| &clusters[position]);
                if !is_idle(&plan, versions.is_some_and(|versions| versions.is_same)) {
                    position.into_iter().for_each(|position| is_planned[position] = true);
                    report.plans.push(plan);
                }
            }
            let is_left_out =
                |(versions, is_planned): &(&Versions, bool)| versions.new.is_some() && !is_planned;
            unchanged = clusters.iter().zip(is_planned).filter(is_left_out).count();
        });
        report.unchanged = Some(unchanged);
        report.plans.sort_by_cached_key(Plan::mildness);
        report
    }

    fn of(&self, document: Option<usize>) -> Side {
        match document {
            Some(document) if self.old.contains(&document) => Side::Old,
            Some(document) if self.new.contains(&document) => Side::New,
            _ => Side::Live,
        }
    }

    /// Gives the sequence its present state, with each Cluster at its position in `clusters`, and returns the
    /// changes: the Clusters' own, then the requests, then the deletions.
    fn sort_out<'a>(
        &self,
        sequence: &mut Sequence<'a>,
        clusters: &mut Vec<Versions<'a>>,
        remarks: &mut Vec<Diagnostic>,
    ) -> Vec<Step<'a>> {
        let input = sequence.input;
        clusters.retain(|versions| versions.present(self.is_live).or(versions.new).is_some());
        let (mut steps, mut deletions) = (Vec::new(), Vec::new());
        for (versions, successor) in clusters.iter().zip(renames::find(input, clusters, self.is_live)) {
            let present = versions.present(self.is_live);
            let Some(first) = present.or(versions.new) else { continue };
            let mut standing = Standing::new(first, input.object(first.meta.document));
            let applied = input.object(versions.old.and_then(|old| old.meta.document));
            standing.manifest = Manifest {
                cluster: versions.old.unwrap_or(first),
                applied: Some(applied),
                requests: Vec::new(),
            };
            standing.memory.successor.clone_from(&successor);
            let position = Some(sequence.present.push(standing));
            match (present, versions.new) {
                (None, _) => steps.push((position, Change::Creation(first))),
                (_, Some(new)) if self.is_live || !versions.is_same => {
                    steps.push((position, Change::Edit(new)))
                }
                (_, None) if versions.old.is_some() => {
                    match others::on_guard(input, self, first, successor) {
                        Some(note) => remarks.push(note),
                        None => deletions.push((
                            position,
                            Change::Deletion(&first.meta.name, first.meta.namespace.as_deref()),
                        )),
                    }
                }
                _ => {}
            }
        }
        steps.extend(requests::sort_out(input, self, &mut sequence.present, remarks));
        steps.extend(deletions);
        steps
    }
}

/// An edit that does nothing. Where the manifests are the same, only the cluster's own drift could be news.
fn is_idle(plan: &Plan, is_same: bool) -> bool {
    let is_news = |found: &Diagnostic| match is_same {
        true => found.code == Code::UNDOES_REQUEST,
        false => found.code.severity() != Severity::Note,
    };
    plan.kind == ChangeKind::Edit
        && !plan.is_refused
        && plan.components.is_empty()
        && (is_same || plan.changed.is_empty())
        && !plan.diagnostics.iter().any(is_news)
}

/// Which documents to look objects up in. Of one that several sides have, the present state counts, but of
/// a definition or a StorageClass the one that is applied.
fn unshadowed(input: &Input) -> Vec<bool> {
    let mut indexed = vec![true; input.documents().len()];
    let mut seen = IndexMap::<String, usize>::new();
    for (index, document) in input.documents().iter().enumerate() {
        let object = &document.value;
        let is_change = |kind: &Kind| match kind {
            Kind::OpsRequest => !is_stored(object) || object["spec"]["cancel"] == true,
            kind => *kind == Kind::Cluster,
        };
        let Some(kind) = Kind::of(object).filter(|kind| !is_change(kind)) else { continue };
        let known = seen.entry(identity(object)).or_insert(index);
        if *known != index {
            indexed[if kind.is_cluster_wide() { std::mem::replace(known, index) } else { index }] = false;
        }
    }
    indexed
}

/// What no two objects of one cluster share.
fn identity(object: &Value) -> String {
    [crate::api::text(&object["kind"]), namespace_of(object).unwrap_or_default(), name_of(object)].join("/")
}
