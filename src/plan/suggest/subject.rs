//! Which Cluster and which component a goal is about.

use super::{Goal, Ground, invalid, node};
use crate::api::{Cluster, Component};
use crate::diagnostic::wording::{did_you_mean, listed, quoted};
use crate::diagnostic::{Code, Diagnostic};
use crate::plan::context::{Refusal, errors_in, refuse_if_any};
use crate::plan::standing::{Present, Standing};

pub(super) fn choose_cluster<'p, 'a>(
    present: &'p Present<'a>,
    goal: &Goal,
) -> Result<&'p Standing<'a>, Refusal> {
    let all = || present.clusters.iter().map(|standing| standing.first);
    let is_asked_for = |standing: &&Standing| {
        let meta = &standing.first.meta;
        goal.cluster.as_ref().is_none_or(|name| *name == meta.name)
            && meta.can_be_in(goal.namespace.as_deref())
    };
    let mut candidates: Vec<&Standing> = present.clusters.iter().filter(is_asked_for).collect();
    let title = |cluster: &Cluster| match &cluster.meta.namespace {
        Some(namespace) => [namespace, "/", &cluster.meta.name].concat(),
        None => cluster.meta.name.clone(),
    };
    let titles = || listed(&all().map(title).collect::<Vec<_>>());
    if candidates.is_empty() {
        let mut message = "the input has no Cluster".to_owned();
        for (words, name) in [(" ", &goal.cluster), (" in namespace ", &goal.namespace)] {
            if let Some(name) = name {
                message.extend([words, &quoted(name)]);
            }
        }
        let wanted = goal.cluster.as_deref().unwrap_or_default();
        let names: Vec<&str> =
            all().map(|cluster| &*cluster.meta.name).filter(|name| *name != wanted).collect();
        let help = format!(
            "{}Give the Cluster as it is now; the input has {}.",
            did_you_mean(wanted, &names),
            titles()
        );
        return Err(vec![Diagnostic::new(Code::CLUSTER_NOT_FOUND, message, help)]);
    }
    if candidates.len() > 1 {
        candidates.retain(|standing| match &goal.component {
            Some(component) => standing.first.component(component).is_some(),
            None => owner_of_names(standing.first, goal).is_some(),
        });
    }
    match candidates[..] {
        [standing] => Ok(standing),
        _ => Err(invalid(
            format!("the input has several Clusters: {}", titles()),
            "Say which, with `--cluster` and if need be `--namespace`.",
        )),
    }
}

/// The component whose pods' names start like the first name in the goal.
fn owner_of_names<'c>(cluster: &'c Cluster, goal: &Goal) -> Option<&'c Component> {
    let names = goal.remove.iter().chain(&goal.replace).chain(&goal.restore).chain(&goal.keep);
    let name = names.map(String::as_str).chain(goal.successor()).next()?;
    let owns = |component: &&Component| name.starts_with(&(cluster.workload_name(&component.name) + "-"));
    cluster
        .components()
        .iter()
        .map(|component| &**component)
        .filter(owns)
        .max_by_key(|component| component.name.len())
}

pub(super) fn choose_component<'c>(cluster: &'c Cluster, goal: &Goal) -> Result<&'c Component, Refusal> {
    let all = || cluster.components().iter().map(|component| &**component);
    let names: Vec<&str> = all().map(|component| component.name.as_str()).collect();
    let title = quoted(&cluster.meta.name);
    let component = if let Some(name) = &goal.component {
        cluster.component(name).ok_or_else(|| {
            let message = format!("Cluster {title} has no component or sharding {}", quoted(name));
            vec![Diagnostic::new(
                Code::UNKNOWN_COMPONENT,
                message,
                format!("{}It has {}.", did_you_mean(name, &names), listed(&names)),
            )]
        })?
    } else {
        let fitting: Vec<_> = all()
            .filter(|component| goal.shards.is_none() || names.len() == 1 || component.sharding.is_some())
            .collect();
        owner_of_names(cluster, goal).or(fitting.first().copied().filter(|_| fitting.len() == 1)).ok_or_else(
            || {
                invalid(
                    format!("the goal names no component, and Cluster {title} has {}", listed(&names)),
                    "Say which, with `--component`.",
                )
            },
        )?
    };
    refuse_if_any(errors_in(&component.faults))?;
    Ok(component)
}

/// One goal for each component that is meant, with its name in it and a node's pods spelt out.
pub(super) fn aims(ground: &Ground, goals: &[Goal]) -> Result<Vec<Goal>, Refusal> {
    let mut aims: Vec<Goal> = Vec::new();
    for goal in goals {
        for mut aim in node::spell_out(ground, goal)? {
            let component = choose_component(ground.cluster, &aim)?;
            check(&aim)?;
            aim.component = Some(component.name.clone());
            if aims.iter().any(|other| other.component == aim.component) {
                let message = format!("there are two goals for {}", component.title());
                return Err(invalid(message, "Merge them into one."));
            }
            aim.keep.extend(aim.successor().filter(|_| aim.scales()).map(str::to_owned));
            aims.push(aim);
        }
    }
    Ok(aims)
}

fn check(goal: &Goal) -> Result<(), Refusal> {
    if !goal.edits() && !goal.switches_over() {
        let help = "Give `--replicas`, `--remove`, `--replace`, `--restore`, `--template`, `--shards`, `--node`, \
                    `--cpu`, `--memory`, `--storage` or `--switchover`.";
        return Err(vec![Diagnostic::new(Code::INVALID_OPTION, "the goal asks for nothing", help)]);
    }
    if goal.switches_over() && goal.keep_leader {
        let message = "the goal both moves the leading role and keeps the leader".into();
        return Err(invalid(message, "Drop `--keep-leader`: the pod that takes over stays."));
    }
    if goal.switches_over() && goal.sets_resources() {
        let message = "other CPU or memory restarts the pods, which moves the leading role again".into();
        return Err(invalid(
            message,
            "Change those first, and ask for the switchover once that has finished.",
        ));
    }
    Ok(())
}
