//! Which Cluster of one side is which of the other.

use indexmap::IndexMap;

use super::{Side, Sides, identity};
use crate::api::{Cluster, prune_guard};
use crate::diagnostic::wording::quoted;
use crate::diagnostic::{Code, Diagnostic};
use crate::input::Input;
use crate::plan::is_same;

/// One Cluster, in each place that has it.
#[derive(Clone, Copy, Default)]
pub(super) struct Versions<'a> {
    live: Option<&'a Cluster>,
    pub old: Option<&'a Cluster>,
    pub new: Option<&'a Cluster>,
    /// Whether both sides have it, alike in all that could bear on a plan.
    pub is_same: bool,
}

impl<'a> Versions<'a> {
    pub fn present(&self, is_live: bool) -> Option<&'a Cluster> {
        if is_live { self.live } else { self.old }
    }
}

/// Every Cluster once, in the order given.
pub(super) fn gather<'a>(
    input: &'a Input,
    sides: &Sides,
    remarks: &mut Vec<Diagnostic>,
) -> Vec<Versions<'a>> {
    let mut by_identity = IndexMap::<String, [Vec<&Cluster>; 3]>::new();
    for cluster in input.objects().clusters() {
        let document = cluster.meta.document;
        by_identity.entry(identity(input.object(document))).or_default()[sides.of(document) as usize]
            .push(cluster);
    }
    let are_alike = |one: &Cluster, other: &Cluster| are_alike(input, one, other);
    let mut all = Vec::new();
    for [live, old, new] in by_identity.values() {
        // Namesakes of several environments are no fault until one of them changes.
        let is_same = old.len() == new.len() && old.iter().zip(new).all(|(old, new)| are_alike(old, new));
        for (side, copies) in
            [(Side::Old, old), (Side::New, new)].iter().filter(|_| sides.is_live || !is_same)
        {
            let other = copies.iter().find(|other| !are_alike(copies[0], other));
            remarks.extend(other.map(|other| repeated(input, *side, copies[0], other)));
        }
        let [live, old, new] = [live, old, new].map(|copies| copies.first().copied());
        all.push(Versions { live, old, new, is_same: is_same && new.is_some() });
    }
    match_without_namespace(input, &mut all, remarks);
    all
}

fn are_alike(input: &Input, one: &Cluster, other: &Cluster) -> bool {
    let [one, other] = [one, other].map(|cluster| input.object(cluster.meta.document));
    one["apiVersion"] == other["apiVersion"]
        && is_same("", &one["spec"], &other["spec"])
        && is_same("", &one["metadata"]["annotations"], &other["metadata"]["annotations"])
        && prune_guard(one) == prune_guard(other)
}

fn repeated(input: &Input, side: Side, first: &Cluster, other: &Cluster) -> Diagnostic {
    let source = first.meta.document.and_then(|document| input.source(document, "metadata.name"));
    let message = format!(
        "the {} side has two different Clusters {}{}",
        if side == Side::Old { "old" } else { "new" },
        quoted(&first.meta.name),
        source.map_or_else(String::new, |first| format!(
            "; the first is in {}, line {}",
            quoted(&first.file),
            first.line
        ))
    );
    let help =
        "Give what is applied: render a base and its overlays first, and compare one environment at a time.";
    Diagnostic::new(Code::DUPLICATE_CLUSTER, message, help).at(other.meta.document, "metadata.name")
}

/// A Cluster that names its namespace on one side only is taken to stay where it is.
fn match_without_namespace(input: &Input, all: &mut Vec<Versions>, remarks: &mut Vec<Diagnostic>) {
    let mut gone = crate::api::Index::<usize>::default();
    for (position, versions) in all.iter().enumerate() {
        if let (Some(old), None) = (versions.old, versions.new) {
            gone.add(&old.meta.name, old.meta.namespace.as_deref(), position);
        }
    }
    for position in 0..all.len() {
        let Versions { old: None, new: Some(new), .. } = all[position] else { continue };
        let mut namesakes = gone.find(&new.meta.name, new.meta.namespace.as_deref());
        let Some(&earlier) = namesakes.find(|earlier| all[**earlier].new.is_none()) else { continue };
        all[earlier].new = all[position].new.take();
        all[earlier].is_same = all[earlier].old.is_some_and(|old| are_alike(input, old, new));
        let message = format!(
            "Cluster {} names its namespace on one side only; if it moves, it is deleted and made again, empty",
            quoted(&new.meta.name)
        );
        let help = "Say with `--namespace` where the manifests that name none are applied, or use `--live`.";
        remarks.push(
            Diagnostic::new(Code::UNJUDGED_CHANGE, message, help).at(new.meta.document, "metadata.namespace"),
        );
    }
    all.retain(|versions| versions.live.or(versions.old).or(versions.new).is_some());
}
