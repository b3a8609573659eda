//! From a goal to the edit of the Cluster that reaches it.

use std::sync::Arc;

use indexmap::{IndexMap, IndexSet};
use serde_json::Value;

use super::pods::{Choice, choose};
use super::{Goal, invalid, shards, unreachable};
use crate::api::{Component, Template, is_template_name, write_field};
use crate::diagnostic::wording::{listed, quoted};
use crate::diagnostic::{Code, Diagnostic};
use crate::instances::{Layout, trailing_ordinal};
use crate::plan::context::{Context, Refusal};
use crate::plan::effect::{Transition, workloads};
use crate::plan::{Fate, Plan, patch};
use crate::validate::scaling::{offline_hint, pod_hint};

/// What a goal asks of one component, by which its edit is verified.
pub(super) struct Wish<'a> {
    pub component: &'a Component,
    /// The pods and shards that must go, come back and stay.
    pub going: Vec<String>,
    pub returning: Vec<String>,
    pub staying: Vec<String>,
    /// How many pods of workloads that stay may go. As the sizes are fixed, this fixes how many come.
    pub deletions: i64,
    /// Why no request can do it, if that is known already.
    pub obstacle: Option<String>,
}

/// The pods that a goal names, sorted.
pub(super) struct Named {
    pub removed: Vec<String>,
    pub replaced: Vec<String>,
    pub restored: Vec<String>,
    pub kept: Vec<String>,
}

/// Makes the goal's edit in `cluster`. New templates take their other fields from the request `draft`.
pub(super) fn edit<'a>(
    context: &Context,
    component: &'a Component,
    goal: &Goal,
    draft: &Value,
    cluster: &mut Value,
) -> Result<Wish<'a>, Refusal> {
    let mut named = read_names(goal)?;
    let mut wish = Wish {
        component,
        going: [&named.removed[..], &named.replaced].concat(),
        returning: named.restored.clone(),
        staying: named.kept.clone(),
        deletions: 0,
        obstacle: None,
    };
    context.budget.spend_on(component)?;
    context.budget.spend(named.restored.len() as i64, component.spec.shape.offline.len() as i64)?;
    let mut after = component.clone();
    shards::edit(context, goal, &mut named, &mut after, cluster, &mut wish)?;
    prefer_unready(context, goal, &mut named, &mut wish)?;
    let survey = survey(context, component, &after, goal, &mut named, &mut wish)?;
    resize(&mut after, goal, &named, &survey)?;

    let mut choice = Choice::default();
    for workload in workloads::of(context, Transition::kept(component, &after))?
        .iter()
        .filter(|workload| workload.fate == Fate::Kept)
    {
        choose(context, workload, &named, &survey.homes, &mut choice)?;
    }
    if goal.keep_leader && choice.deletions > 0 && !survey.knows_leaders {
        let help =
            "Add its Pods or its InstanceSet to the input, use `--live`, or name the pod with `--keep`.";
        return Err(unreachable(
            format!("the input does not show which pod leads {}", component.title()),
            help,
        ));
    }
    wish.deletions = choice.deletions;
    wish.obstacle = wish.obstacle.or(choice.obstacle);
    let shape = &mut after.spec.shape;
    // With flat ordinals, any name that ends in the same number holds a pod back.
    let holds_back = |name: &str, pod: &str| {
        name == pod || (component.spec.is_flat && trailing_ordinal(name) == trailing_ordinal(pod))
    };
    let stays_offline = |name: &&Arc<str>| !named.restored.iter().any(|pod| holds_back(name, pod));
    choice.offline.sort_by_cached_key(String::clone);
    shape.offline = shape
        .offline
        .iter()
        .filter(stays_offline)
        .cloned()
        .chain(choice.offline.iter().map(|name| name.as_str().into()))
        .collect();
    patch::write(cluster, component, &after, draft);
    for (template, ordinals) in choice.ordinals {
        let index = after.spec.shape.templates.iter().position(|other| other.name == template);
        let field =
            index.map_or_else(|| "ordinals".to_owned(), |index| format!("instances[{index}].ordinals"));
        write_field(cluster, &after.spec_path(&field), ordinals);
    }
    Ok(wish)
}

fn read_names(goal: &Goal) -> Result<Named, Refusal> {
    let sorted = |names: &[String]| {
        let mut names = names.to_vec();
        names.sort_by_cached_key(String::clone);
        names.dedup();
        names
    };
    let named = Named {
        removed: sorted(&goal.remove),
        replaced: sorted(&goal.replace),
        restored: sorted(&goal.restore),
        kept: sorted(&goal.keep),
    };
    let mut all = [&named.removed[..], &named.replaced, &named.restored].concat();
    all.extend(named.kept.iter().cloned());
    all.sort_by_cached_key(String::clone);
    if let Some(pair) = all.windows(2).find(|pair| pair[0] == pair[1]) {
        return Err(invalid(
            format!("the goal asks two things of {}", quoted(&pair[0])),
            "Name each pod once.",
        ));
    }
    if goal.replicas.iter().chain(&goal.shards).chain(goal.templates.values()).any(|count| *count < 0) {
        return Err(invalid(
            "the goal has a negative count".into(),
            "Counts are the totals to end with, so 0 or more.",
        ));
    }
    Ok(named)
}

/// Where a lower count leaves the choice open, pods that are down go before healthy ones.
fn prefer_unready(context: &Context, goal: &Goal, named: &mut Named, wish: &mut Wish) -> Result<(), Refusal> {
    let component = wish.component;
    let expected = component.spec.shape.replicas - named.removed.len() as i64 + named.restored.len() as i64;
    let excess = goal.replicas.map_or(0, |replicas| expected - i64::from(replicas));
    if excess <= 0 || component.sharding.is_some() || !goal.templates.is_empty() {
        return Ok(());
    }
    for mut workload in workloads::of(context, Transition::kept(component, component))? {
        workload.observe(context, component);
        let (facts, pods) = (&workload.facts, &workload.specified);
        let is_open = |pod: &&String| {
            pods.contains(pod)
                && !wish.going.contains(pod)
                && !named.kept.contains(pod)
                && !facts.role(pod).is_some_and(|role| role.leads && goal.keep_leader)
        };
        let mut unready: Vec<&String> = facts.unready().filter(is_open).collect();
        unready.sort_by_cached_key(|pod| pods.split(pod).map_or(0, |(_, ordinal)| -ordinal));
        unready
            .sort_by_cached_key(|pod| pods.split(pod).map_or(2, |(stem, _)| usize::from(!stem.is_empty())));
        unready.truncate(excess as usize);
        // The count alone takes the highest, and needs no name on the offline list.
        let staying = pods
            .group("")
            .map(|group| group.ordinals.clone().lowest(group.ordinals.len() - excess))
            .unwrap_or_default();
        let would_stay = |pod: &&String| {
            pods.find(pod)
                .is_some_and(|(group, ordinal)| !group.template.is_empty() || staying.contains(ordinal))
        };
        if unready.iter().any(would_stay) {
            wish.going.extend(unready.iter().copied().cloned());
            named.removed.extend(unready.into_iter().cloned());
            named.removed.sort_by_cached_key(String::clone);
        }
    }
    Ok(())
}

/// Where the named pods are.
#[derive(Default)]
pub(super) struct Survey {
    /// The template of each pod that is removed, replaced, restored or kept.
    homes: IndexMap<String, Arc<str>>,
    knows_leaders: bool,
}

fn survey(
    context: &Context,
    component: &Component,
    after: &Component,
    goal: &Goal,
    named: &mut Named,
    wish: &mut Wish,
) -> Result<Survey, Refusal> {
    let mut survey = Survey { knows_leaders: true, ..Survey::default() };
    let mut nearest = Layout::default();
    let (mut leaders, mut returning) = (Vec::new(), Vec::new());
    let online: Vec<&String> = named.removed.iter().chain(&named.replaced).chain(&named.kept).collect();
    for mut workload in workloads::of(context, Transition::kept(component, after))? {
        if goal.keep_leader {
            workload.observe(context, component);
        }
        let pods = &workload.before.layout;
        context.budget.spend((online.len() + named.restored.len()) as i64, 16)?;
        for name in &online {
            survey.homes.extend(pods.find(name).map(|(group, _)| ((*name).clone(), group.template.clone())));
        }
        for name in &named.restored {
            let home = home_of_offline(pods, name, goal, &mut returning);
            survey.homes.extend(home.map(|template| (name.clone(), template)));
        }
        if nearest.groups().is_empty()
            || online.iter().any(|name| name.starts_with(&workload.name) && !pods.contains(name))
        {
            nearest = pods.clone();
        }
        if goal.keep_leader && workload.fate == Fate::Kept {
            let facts = &workload.facts;
            survey.knows_leaders &= facts.leaders().next().is_some();
            for (name, _) in facts.leaders() {
                survey.homes.extend(pods.find(name).map(|(group, _)| (name.clone(), group.template.clone())));
                leaders.push(name.clone());
            }
        }
    }
    let refuse = |code, message, help: String| Err(vec![Diagnostic::new(code, message, help)]);
    if let Some(name) = online.iter().find(|name| !survey.homes.contains_key(**name)) {
        return refuse(
            Code::INSTANCE_NOT_ONLINE,
            format!("{} has no pod {}", component.title(), quoted(name)),
            pod_hint(name, &nearest),
        );
    }
    let offline = &component.spec.shape.offline;
    for name in &named.restored {
        if !offline.iter().any(|other| **other == **name) {
            let message = format!("{} is not in `offlineInstances` of {}", quoted(name), component.title());
            return refuse(Code::INSTANCE_NOT_OFFLINE, message, offline_hint(name, offline));
        }
        if !survey.homes.contains_key(name) {
            let message =
                format!("no template of {} gives a pod the name {}", component.title(), quoted(name));
            return Err(unreachable(
                message,
                "Add its template in the same goal, or just remove the name from `offlineInstances`.",
            ));
        }
    }
    if let Some(leader) = leaders.iter().find(|leader| wish.going.contains(leader)) {
        return Err(invalid(
            format!("{} leads, so it cannot both go and be kept", quoted(leader)),
            "Switch over first, or drop `--keep-leader`.",
        ));
    }
    wish.staying.extend(leaders.iter().cloned());
    named.kept.extend(leaders);
    named.kept.sort_by_cached_key(String::clone);
    named.kept.dedup();
    Ok(survey)
}

/// A flat name does not show its template, so it joins the one that declares its ordinal, else one
/// that the goal grows by more than are `placed` in it already, else the default one.
fn home_of_offline(pods: &Layout, name: &str, goal: &Goal, placed: &mut Vec<Arc<str>>) -> Option<Arc<str>> {
    let (stem, ordinal) = pods.split(name)?;
    if !pods.is_flat() {
        return (pods.group(stem).is_some() || goal.templates.contains_key(stem)).then(|| stem.into());
    }
    let groups = || pods.groups().iter().filter(|_| stem.is_empty());
    let grows = |template: &str, size: i64| {
        goal.templates.get(template).is_some_and(|wanted| {
            i64::from(*wanted) > size + placed.iter().filter(|other| ***other == *template).count() as i64
        })
    };
    let declaring = groups().find(|group| group.declared.contains(ordinal));
    let growing = groups().find(|group| group.declared.is_empty() && grows(&group.template, group.wanted));
    let home = declaring.or(growing).or(groups().next())?.template.clone();
    placed.push(home.clone());
    Some(home)
}

/// Sets the sizes. A total is met by the default group first, then by the last templates.
fn resize(after: &mut Component, goal: &Goal, named: &Named, survey: &Survey) -> Result<(), Refusal> {
    let (title, is_sharding) = (after.title(), after.sharding.is_some());
    if is_sharding && !named.removed.is_empty() && goal.replicas.is_none() && goal.templates.is_empty() {
        let help = "Replace the pod instead, or add `--replicas` to shrink every shard and choose this pod in its own.";
        return Err(unreachable(
            format!("every shard of {title} has the same size, so one cannot lose a pod alone"),
            help,
        ));
    }
    let count = |names: &[String], template: &str| {
        let is_home = |name: &&String| survey.homes.get(*name).is_some_and(|home| **home == *template);
        if is_sharding { 0 } else { names.iter().filter(is_home).count() as i64 }
    };
    let change = |template: &str| count(&named.restored, template) - count(&named.removed, template);
    let least = |template: &str| {
        count(&named.restored, template) + count(&named.kept, template) + count(&named.replaced, template)
    };
    let shape = &mut after.spec.shape;
    let mut default_size = (shape.replicas - shape.template_replicas()).max(0) + change("");
    for name in goal.templates.keys().filter(|name| shape.template(name).is_none()).collect::<Vec<_>>() {
        if !is_template_name(name) {
            return Err(invalid(
                format!("{} cannot name a template", quoted(name)),
                "Use at most 54 lower-case letters, digits, dots and dashes.",
            ));
        }
        shape.templates.push(Template { name: name.as_str().into(), ..Template::default() });
    }
    for template in &mut shape.templates {
        let stated = goal.templates.get(&*template.name);
        template.replicas = stated.map_or(template.replicas + change(&template.name), |size| (*size).into());
    }
    if let Some(total) = goal.replicas.map(i64::from) {
        default_size = (total - shape.template_replicas()).max(least(""));
        let mut excess = default_size + shape.template_replicas() - total;
        for template in
            shape.templates.iter_mut().rev().filter(|template| !goal.templates.contains_key(&*template.name))
        {
            let taken = excess.min(template.replicas - least(&template.name)).max(0);
            template.replicas -= taken;
            excess -= taken;
        }
        if excess > 0 {
            let message = format!(
                "the templates and pods that the goal keeps in {title} take {}, more than its {total} replicas",
                total + excess
            );
            return Err(invalid(message, "Ask for more replicas, or keep less."));
        }
    }
    shape.replicas = default_size + shape.template_replicas();
    Ok(())
}

impl Wish<'_> {
    /// Checks the plan of the edit against the goal.
    pub fn verify(&self, plan: &Plan) -> Result<(), Refusal> {
        let unchanged = crate::plan::ComponentPlan::default();
        let plan = plan.components.iter().find(|plan| plan.name == self.component.name).unwrap_or(&unchanged);
        let shards = plan.shard_changes.as_ref().map_or(&[][..], |shards| &shards.deleted_names);
        let gone: IndexSet<&str> =
            plan.delete.iter().map(|pod| &pod.name).chain(shards).map(String::as_str).collect();
        let goes = |name: &&String| gone.contains(name.as_str());
        let comes = |name: &&String| {
            plan.create.iter().any(|pod| pod.name == **name) || self.component.sharding.is_some()
        };
        let missed: Vec<&String> = (self.going.iter().filter(|name| !goes(name)))
            .chain(self.returning.iter().filter(|name| !comes(name)))
            .chain(self.staying.iter().filter(goes))
            .collect();
        let deletions =
            plan.delete.iter().filter(|pod| pod.reason != crate::plan::Reason::ShardRemoved).count() as i64;
        let problem = if !missed.is_empty() {
            format!("would not do as asked with {}", listed(&missed))
        } else if deletions > self.deletions {
            format!("would delete {}", listed(&plan.delete.iter().map(|pod| &pod.name).collect::<Vec<_>>()))
        } else {
            return Ok(());
        };
        let message = format!(
            "podplan finds no change to {} that reaches exactly this goal: the nearest {problem}",
            self.component.title()
        );
        Err(unreachable(message, "Split it into steps, and plan each."))
    }
}
