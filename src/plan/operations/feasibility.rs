//! Specs that KubeBlocks stores and then never carries out. Paths are into the Cluster.

use crate::api::{Component, Kind, Limits, ShardTemplate, WorkloadSpec};
use crate::diagnostic::wording::{did_you_mean, listed, quoted};
use crate::diagnostic::{Code, Diagnostic};
use crate::instances::{shard_sets, workload_faults};
use crate::plan::context::Context;
use crate::plan::effect::Engine;
use crate::release::LimitRule;
use crate::validate::limits::Bounds;
use crate::validate::{definition_of, sharding_definition_of};

pub(super) const NO_LIMITS: Limits = Limits { min: 0, max: i32::MAX as i64 };

/// The limits on a component's replicas: its definition's, or else `default`.
pub(super) fn replica_bounds<'a>(
    context: &Context<'a>,
    component: &'a Component,
    default: Limits,
) -> Result<Bounds<'a>, Box<Diagnostic>> {
    let lookup = definition_of(context.objects, component);
    // Before 1.0 a component can do without a ComponentDefinition.
    let has_one = component.definition.is_some() || !context.rules().serves_old_api;
    let missing =
        has_one.then(|| context.rely_on(lookup, Kind::ComponentDefinition, component, &[])).flatten();
    missing.map_or(Ok(Bounds::of(lookup, default)), |missing| Err(Box::new(missing)))
}

/// The limits on a sharding's shards.
pub(super) fn shard_bounds<'a>(
    context: &Context<'a>,
    component: &'a Component,
    default: Limits,
) -> Result<Bounds<'a>, Box<Diagnostic>> {
    let lookup = sharding_definition_of(context.objects, component);
    let missing = context
        .rules()
        .fails_outside_limits
        .then(|| context.rely_on(lookup, Kind::ShardingDefinition, component, &[]))
        .flatten();
    missing.map_or(Ok(Bounds::of(lookup, default)), |missing| Err(Box::new(missing)))
}

pub(super) fn shard_templates(component: &Component) -> &[ShardTemplate] {
    component.sharding.as_ref().map_or(&[], |sharding| &sharding.templates)
}

/// The counts that change and end outside their limits.
pub(super) fn outside_limits<'a>(
    context: &Context<'a>,
    before: Option<&'a Component>,
    after: &'a Component,
) -> Vec<Diagnostic> {
    let rules = context.rules();
    let (had, has) = (before.map(|before| before.spec.shape.replicas), after.spec.shape.replicas);
    let mut resized = Vec::from_iter((had != Some(has)).then(|| (had, has, after.spec_path("replicas"))));
    for (index, template) in shard_templates(after).iter().enumerate() {
        let mut earlier = before.map_or(&[][..], shard_templates).iter().filter(|earlier| earlier.shards > 0);
        let own = earlier.find(|earlier| earlier.name == template.name).and_then(|earlier| earlier.replicas);
        if let Some(has) = template.replicas.filter(|has| template.shards > 0 && own != Some(*has)) {
            resized.push((own.or(had), has, format!("{}.shardTemplates[{index}].replicas", after.path)));
        }
    }
    let mut found = Vec::new();
    if let Some((.., first_path)) = resized.first().filter(|_| rules.replica_limits != LimitRule::None) {
        let default = if rules.replica_limits == LimitRule::Declared { NO_LIMITS } else { Limits::REPLICAS };
        match replica_bounds(context, after, default) {
            Ok(bounds) => {
                let faults = resized.iter().filter_map(|(had, has, path)| {
                    Some(bounds.check_replicas(after, *had, *has, *has)?.at(None, path))
                });
                found.extend(faults.map(|fault| {
                    if rules.fails_outside_limits { fault } else { context.stall_of_release(fault) }
                }));
            }
            Err(missing) => found.push(missing.at(None, first_path)),
        }
    }
    if let Some(shards) = after.shards().filter(|shards| before.and_then(Component::shards) != Some(*shards))
    {
        // Without a declared limit only the schema bounds a Cluster, and it allows 0.
        let fault = shard_bounds(context, after, Limits { min: 0, ..Limits::SHARDS })
            .map_or_else(|missing| Some(*missing), |bounds| bounds.check_shards(after, shards));
        found.extend(fault.map(|fault| fault.at(None, format!("{}.shards", after.path))));
    }
    found
}

/// A definition or engine version that the component changes to, and that is not on offer.
pub(super) fn unknown_engine<'a>(
    context: &Context<'a>,
    before: Option<&'a Component>,
    after: &'a Component,
) -> Option<Diagnostic> {
    if before.is_some_and(|before| {
        (&before.definition, &before.service_version) == (&after.definition, &after.service_version)
    }) {
        return None;
    }
    let lookup = definition_of(context.objects, after);
    if let Some(missing) = after
        .definition
        .as_ref()
        .and_then(|_| context.rely_on(lookup, Kind::ComponentDefinition, after, &[Code::MAY_NEVER_FINISH]))
    {
        return Some(missing.at(None, after.spec_path("componentDef")));
    }
    let version = after.service_version.as_deref().filter(|version| !version.is_empty())?;
    let Some((definition, offered)) =
        lookup.found().and_then(|definition| Some((definition, Engine::offered(context, definition)?)))
    else {
        if lookup.found().and_then(|definition| definition.service_version.as_deref()) != Some(version) {
            let check = format!(
                "whether version {} of {} exists (needs its ComponentVersion)",
                quoted(version),
                quoted(&after.name)
            );
            context.doubt(check, &[Code::MAY_NEVER_FINISH]);
        }
        return None;
    };
    (!offered.contains(&version)).then(|| {
        let message = format!(
            "definition {} of {} has no version {}, and KubeBlocks applies nothing to the Cluster while it asks for one",
            quoted(&definition.name),
            after.title(),
            quoted(version)
        );
        let offered: Vec<_> = offered.into_iter().collect::<indexmap::IndexSet<_>>().into_iter().collect();
        let help = format!("{}Its versions: {}.", did_you_mean(version, &offered), listed(&offered));
        Diagnostic::new(Code::VERSION_NOT_FOUND, message, help).at(None, after.spec_path("serviceVersion"))
    })
}

/// Why KubeBlocks could not name the pods, or would not remove the last of them.
pub(super) fn impossible_pods(
    context: &Context,
    before: Option<&Component>,
    after: &Component,
) -> Vec<Diagnostic> {
    let mut faults =
        workload_faults(&context.cluster.workload_name(&after.name), after, &context.shards(after));
    for template in
        shard_templates(after).iter().filter(|template| template.replicas.is_none() && template.shards > 0)
    {
        let name = quoted(&template.name);
        context.doubt(
            format!("the replicas of shard template {name} (it has none, and the API server would store 1)"),
            &[],
        );
    }
    let is_guarded = context.rules().retains_when_scaled && !after.retains_when_scaled && !after.is_stopped;
    if before.is_some_and(|before| is_guarded && goes_to_zero(before, after)) {
        let message = format!(
            "{} has volume claims, and KubeBlocks will not scale it to 0 while they would be deleted",
            after.title()
        );
        let help = "First set `persistentVolumeClaimRetentionPolicy.whenScaled: Retain` on it, or send a Stop request instead.";
        faults.push(
            Diagnostic::new(Code::SCALE_TO_ZERO_STALLS, message, help).at(None, after.spec_path("replicas")),
        );
    }
    faults
}

fn goes_to_zero(before: &Component, after: &Component) -> bool {
    let empties = |had: &WorkloadSpec, has: &WorkloadSpec| {
        had.shape.replicas > 0 && has.shape.replicas == 0 && !has.claims.is_empty()
    };
    if after.sharding.is_none() {
        return empties(&before.spec, &after.spec);
    }
    let had = shard_sets(before, &[]);
    let mut in_use = shard_sets(after, &[]).into_iter().filter(|set| set.unnamed > 0);
    in_use.any(|has| {
        had.iter().any(|had| had.template == has.template && had.unnamed > 0 && empties(&had.spec, &has.spec))
    })
}
