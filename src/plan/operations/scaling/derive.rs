//! From an entry to the spec that KubeBlocks writes.
//!
//! `replicaChanges` is the whole change of its side. Without it, the change is the sum of the listed
//! template changes, new templates and named pods. A named pod shrinks its template unless `instances`
//! lists that template, and a bare count shrinks only the default group. Templates stay at size 0.

use std::borrow::Cow;
use std::sync::Arc;

use indexmap::{IndexMap, IndexSet};

use crate::api::{Cluster, Component, Direction, Entry, Shape, Side, count_by_group, group_of};
use crate::diagnostic::wording::quoted;
use crate::diagnostic::{Code, Diagnostic};
use crate::instances::{Assignment, Layout, predicted_fault};
use crate::release::{OnlineRule, Release, Rules};
use crate::validate::scaling::{Target, offline_hint, pod_hint};

type Failure = Box<Diagnostic>;

/// The names of an entry that take effect, sorted, and those that were dropped.
#[derive(Default)]
pub(in crate::plan) struct SelectedNames {
    pub to_offline: Vec<Arc<str>>,
    pub to_online: Vec<Arc<str>>,
    /// Each with its side and its index there.
    pub dropped: Vec<(Direction, usize)>,
}

/// The component as KubeBlocks would leave it after this entry, with no check made: names that do
/// not apply are dropped.
///
/// # Errors
/// KubeBlocks could not name the pods that it needs for the derivation.
pub fn derive(cluster: &Cluster, component: &Component, entry: &Entry) -> Result<Component, Box<Diagnostic>> {
    derive_for(Release::MAIN, cluster, component, entry)
}

/// The same by the rules of one release, where `derive` has those that podplan's controller follows.
pub(crate) fn derive_for(
    release: Release,
    cluster: &Cluster,
    component: &Component,
    entry: &Entry,
) -> Result<Component, Failure> {
    let workload = cluster.workload_name(&component.name);
    let entry = entry.resolve(&workload, &component.spec.shape, component.sharding.is_some());
    derive_target(release.rules(), &Target { workload: &workload, component, entry: &entry }, false)
        .map(|(after, _)| after)
}

/// With `is_strict`, a repeated or wrong name is refused instead of dropped.
pub(super) fn derive_target(
    rules: &Rules,
    target: &Target,
    is_strict: bool,
) -> Result<(Component, SelectedNames), Failure> {
    let mut after = target.component.clone();
    if let (Some(shards), Some(sharding)) = (target.entry.shards, &mut after.sharding) {
        sharding.shards = shards;
        return Ok((after, SelectedNames::default()));
    }
    let names = select_names(rules, target, is_strict)?;
    let base = &target.component.spec.shape;
    let shape = &mut after.spec.shape;
    if !names.to_offline.is_empty() || !names.to_online.is_empty() {
        let stays = |name: &&Arc<str>| names.to_online.binary_search(name).is_err();
        shape.offline = base.offline.iter().chain(&names.to_offline).filter(stays).cloned().collect();
    }
    let infers = rules.infers_for_shardings || target.component.sharding.is_none();
    if let Some(side) = &target.entry.scale_out {
        let returning = match rules.online {
            OnlineRule::OneMoreEach if side.changes.is_some() => IndexMap::new(),
            OnlineRule::OneMoreEach => count_returning(target, side, &names.to_online, &shape.offline)?,
            rule => count_reached(rule, target, &names.to_online, &shape.offline)?,
        };
        resize(shape, side, returning, 1, infers);
    }
    if let Some(side) = &target.entry.scale_in {
        resize(shape, side, count_by_group(target.workload, &names.to_offline), -1, infers);
    }
    shape.templates.extend(target.entry.scale_out.iter().flat_map(|side| side.new_templates.iter().cloned()));
    Ok((after, names))
}

/// Applies one side: its listed changes, and the named pods of the groups that it does not list.
fn resize(shape: &mut Shape, side: &Side, mut changes: IndexMap<Cow<str>, i64>, sign: i64, infers: bool) {
    for listed in &side.templates {
        changes.insert(Cow::Owned(listed.name.to_string()), listed.changes);
    }
    for template in &mut shape.templates {
        template.replicas += sign * changes.get(&*template.name).unwrap_or(&0);
    }
    let added: i64 = side.new_templates.iter().map(|template| template.replicas).sum();
    shape.replicas +=
        sign * side.changes.unwrap_or(if infers { changes.values().sum::<i64>() + added } else { 0 });
}

/// How many replicas each unlisted group gains from pods named to come online. KubeBlocks tries one
/// more replica for each name, and counts names up to the first that this would not bring back.
fn count_returning<'n>(
    target: &Target,
    side: &Side,
    names: &'n [Arc<str>],
    offline: &Arc<[Arc<str>]>,
) -> Result<IndexMap<Cow<'n, str>, i64>, Failure> {
    if names.is_empty() {
        return Ok(IndexMap::new());
    }
    let mut counts = count_by_group(target.workload, names);
    for listed in &side.templates {
        counts.swap_remove(&*listed.name);
    }
    let mut trial = Shape { offline: offline.clone(), ..target.component.spec.shape.clone() };
    resize(&mut trial, &Side::default(), counts.clone(), 1, true);
    let pods = predict(target, &trial)?;
    let mut returning = IndexMap::new();
    for (group, name) in names.iter().filter_map(|name| Some((group_of(target.workload, name)?, name))) {
        if !pods.contains(name) {
            counts.swap_remove(&group);
        } else if counts.contains_key(&group) {
            *returning.entry(group).or_default() += 1;
        }
    }
    Ok(returning)
}

/// The same for the releases that go by today's counts, and through the names as they are written.
fn count_reached<'n>(
    rule: OnlineRule,
    target: &Target<'n>,
    selected: &[Arc<str>],
    offline: &Arc<[Arc<str>]>,
) -> Result<IndexMap<Cow<'n, str>, i64>, Failure> {
    let mut returning = IndexMap::new();
    if selected.is_empty() {
        return Ok(returning);
    }
    let pods = predict(target, &Shape { offline: offline.clone(), ..target.component.spec.shape.clone() })?;
    let mut reached = IndexSet::new();
    for name in target.entry.names(Direction::Out).iter().filter(|name| selected.binary_search(name).is_ok())
    {
        let follows = |(stem, ordinal): (&str, i64)| {
            ordinal == 0
                || pods.ordinals_with_stem(stem).contains(ordinal - 1)
                || reached.contains(&(stem.to_owned(), ordinal - 1))
        };
        let place = pods.split(name);
        if pods.contains(name) || (rule == OnlineRule::WithinCountOrNext && place.is_some_and(follows)) {
            reached.extend(place.map(|(stem, ordinal)| (stem.to_owned(), ordinal)));
            group_of(target.workload, name)
                .into_iter()
                .for_each(|group| *returning.entry(group).or_default() += 1);
        }
    }
    Ok(returning)
}

/// The names that KubeBlocks' request controller expects of a shape.
pub(super) fn predict(target: &Target, shape: &Shape) -> Result<Layout, Failure> {
    let pods = Layout::predicted(target.workload, shape);
    match predicted_fault(&pods, shape, target.component) {
        Some(fault) => Err(Box::new(fault.at(None, target.entry.path("")))),
        None => Ok(pods),
    }
}

fn select_names(rules: &Rules, target: &Target, is_strict: bool) -> Result<SelectedNames, Failure> {
    let base = &target.component.spec.shape;
    let declares_ordinals = base.templates.iter().any(|template| !template.ordinals.ranges.is_empty());
    let needs_pods = declares_ordinals || !target.entry.names(Direction::In).is_empty();
    let pods = if needs_pods { predict(target, base)? } else { Layout::default() };
    let mut offline = IndexSet::new();
    if !target.entry.names(Direction::Out).is_empty() {
        offline.extend(base.offline.iter().map(|name| &**name));
    }
    let mut names = SelectedNames::default();
    for direction in [Direction::In, Direction::Out] {
        let written = target.entry.names(direction);
        let mut seen = IndexSet::new();
        if is_strict
            && rules.checks_repeated_names
            && written.len() > 1
            && let Some(index) = written.iter().position(|name| !seen.insert(&**name))
        {
            return Err(Box::new(repeated(target, direction, index)));
        }
        let selected = if direction == Direction::In { &mut names.to_offline } else { &mut names.to_online };
        for (index, name) in written.iter().enumerate() {
            if if direction == Direction::In { pods.contains(name) } else { offline.contains(&**name) } {
                selected.push(name.clone());
            } else if is_strict {
                return Err(Box::new(wrong_name(target, direction, index, &pods)));
            } else {
                names.dropped.push((direction, index));
            }
        }
        selected.sort_by_cached_key(|name| name.to_string());
        if rules.checks_repeated_names {
            selected.dedup();
        }
    }
    Ok(names)
}

fn repeated(target: &Target, direction: Direction, index: usize) -> Diagnostic {
    let code =
        if direction == Direction::In { Code::DUPLICATE_TO_OFFLINE } else { Code::DUPLICATE_TO_ONLINE };
    let name = quoted(&target.entry.names(direction)[index]);
    let message = format!("`{}` of {} repeats {name}", direction.names_key(), target.component.title());
    Diagnostic::new(code, message, "List each pod once.").at(None, target.entry.name_path(direction, index))
}

fn wrong_name(target: &Target, direction: Direction, index: usize, predicted: &Layout) -> Diagnostic {
    let name = &target.entry.names(direction)[index];
    let spec = &target.component.spec;
    let (pod, title) = (quoted(name), target.component.title());
    let real = Layout::real(target.workload, spec, &Assignment::default());
    let may_be_real =
        real.contains(name) || (spec.is_flat && real.split(name).is_some_and(|(stem, _)| stem.is_empty()));
    let (code, message, help) = match direction {
        Direction::Out => {
            let help = if real.contains(name) { "It is online already.".to_owned() } else { offline_hint(name, &spec.shape.offline) };
            (Code::INSTANCE_NOT_OFFLINE, format!("{pod} is not in `offlineInstances` of {title}"), help)
        }
        Direction::In if spec.shape.offline.contains(name) => {
            (Code::INSTANCE_NOT_ONLINE, format!("{pod} of {title} is offline already"), "Remove it from the list.".to_owned())
        }
        Direction::In if may_be_real => (
            Code::INSTANCE_NOT_ONLINE,
            format!("KubeBlocks does not take {pod} for a pod of {title}, because requests ignore the component's own and flat ordinals"),
            "Edit the Cluster instead: add the pod to `offlineInstances` and lower `replicas`. `podplan suggest --remove POD` writes that edit."
                .to_owned(),
        ),
        Direction::In => {
            let pods = if spec.is_flat { predicted } else { &real };
            (Code::INSTANCE_NOT_ONLINE, format!("{title} has no pod {pod}"), pod_hint(name, pods))
        }
    };
    Diagnostic::new(code, message, help).at(None, target.entry.name_path(direction, index)).with_pods(&[name])
}
