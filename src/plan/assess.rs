//! What every kind of change shares: once it is known what is wanted, what follows from it.

use indexmap::IndexMap;
use serde_json::Value;

use super::context::{Context, Refusal, refuse_if_any};
use super::effect::{Action, Effect, Transition, drawing};
use super::fields::{Bearing, Difference};
use super::hazards::{self, Assessment, Cause, Origin, Revision};
use super::operations::deletion;
use super::{Backups, ChangedField, ClusterMap, ComponentPlan, Fate, FieldEffect, Volume};
use crate::api::{Cluster, Component, Shard};
use crate::diagnostic::Diagnostic;
use crate::instances::Assignment;

/// An accepted change.
#[derive(Default)]
pub(super) struct Accepted {
    pub components: Vec<ComponentPlan>,
    pub wanted: Wanted,
    /// Hazards and notes. Those without a document are about the change's own.
    pub diagnostics: Vec<Diagnostic>,
    pub aborts: Vec<String>,
    pub changed: Vec<ChangedField>,
    pub backups: Backups,
    pub map: Option<ClusterMap>,
    pub remembered: Remembered,
}

/// The Cluster that a change leads to.
pub(super) enum Wanted {
    /// These components get other counts. They are in the order of `Accepted::components`.
    Counts(Vec<Component>),
    Cluster(Box<Cluster>, Value),
}

impl Default for Wanted {
    fn default() -> Self {
        Wanted::Counts(Vec::new())
    }
}

/// What the next change has to know beyond the plans.
#[derive(Default)]
pub(super) struct Remembered {
    pub assignments: IndexMap<String, Assignment>,
    pub shards: IndexMap<String, Vec<Shard>>,
    pub retained: Vec<(String, Vec<Volume>)>,
}

/// Works out each component's effect, and then the hazards. The caller fills `wanted` in.
pub(super) fn assess(
    context: &Context,
    origin: Origin,
    (transitions, causes): (&[Transition], &[Cause]),
    revision: Option<&Revision>,
) -> Result<Accepted, Refusal> {
    let effects = transitions.iter().map(|transition| Effect::of(context, *transition));
    let effects = effects.collect::<Result<Vec<_>, _>>()?;
    let changed = revision.map_or_else(Vec::new, |revision| changed_fields(revision.differences, &effects));
    let backups = deletion::backups(context, origin, &effects);
    let change = Assessment {
        context,
        origin,
        effects: &effects,
        causes,
        revision,
        changed: &changed,
        backups: &backups,
    };
    let mut errors = Vec::new();
    for subject in change.subjects() {
        let stalls =
            subject.effect.stalls.iter().filter(|stall| stall.is_universal || context.is_release_certain());
        errors.extend(stalls.filter_map(|stall| Some(subject.stall(stall.refusal?, stall))));
    }
    errors.retain(|error| !context.options.overlooked.contains(&error.code));
    refuse_if_any(errors)?;
    let diagnostics = hazards::find(&change);
    let map = context
        .options
        .pod_map
        .then(|| context.without_doubts(|| drawing::draw(context, transitions)))
        .transpose()?;
    let mut accepted = Accepted { diagnostics, changed, backups, map, ..Accepted::default() };
    for effect in effects {
        let mut drawn = accepted.map.iter_mut().flat_map(|map| &mut map.components);
        if let Some(drawn) = drawn.find(|drawn| drawn.name == effect.plan.name) {
            drawn.serving = effect.serving();
        }
        accepted.remembered.add(&effect);
        accepted.remembered.retained.extend(effect.retained);
        accepted.components.push(effect.plan);
    }
    Ok(accepted)
}

impl Remembered {
    fn add(&mut self, effect: &Effect) {
        let flat =
            effect.named().filter(|workload| workload.before.spec.is_flat || workload.after.spec.is_flat);
        let held = flat
            .filter(|_| !effect.transition.stopped().1)
            .map(|workload| (workload.name.clone(), workload.after.layout.assignment()));
        self.assignments.extend(held);
        if effect.transition.latest.sharding.is_some() {
            let kept = effect.named().filter(|workload| workload.fate == Fate::Kept);
            let shards = kept.map(|workload| Shard::new(&workload.name, &workload.shard_template));
            self.shards.insert(effect.plan.name.clone(), shards.collect());
        }
    }
}

/// What each field that differs comes to for the pods that there are.
fn changed_fields(differences: &[Difference], effects: &[Effect]) -> Vec<ChangedField> {
    let mut of_pods = IndexMap::<(Option<&str>, &str), FieldEffect>::new();
    for effect in effects.iter().filter(|effect| effect.transition.action != Some(&Action::Replace)) {
        for (field, found) in effect.workloads.iter().flat_map(|workload| &workload.rollout.effects) {
            for component in [Some(&*effect.plan.name), None] {
                let worst = of_pods.entry((component, field)).or_default();
                *worst = (*found).max(*worst);
            }
        }
    }
    let changed = |difference: &Difference| {
        let field = match &*difference.field {
            "compDef" => "componentDef",
            "monitor" => "disableExporter",
            field => field,
        };
        let effect = match difference.bearing {
            Bearing::Nothing => FieldEffect::None,
            Bearing::Counts => FieldEffect::Scale,
            Bearing::Claims => FieldEffect::Volumes,
            Bearing::Unknown => FieldEffect::Unjudged,
            Bearing::Pods | Bearing::PodSpec => {
                let of = |field| of_pods.get(&(difference.component.as_deref(), field)).copied();
                // A new definition brings its version along.
                of(field)
                    .or_else(|| of("componentDef").filter(|_| field == "serviceVersion"))
                    .unwrap_or_default()
            }
        };
        ChangedField { path: difference.path.clone(), effect }
    };
    differences.iter().map(changed).collect()
}
