//! Moving pods off a node, which is to replace them.

use indexmap::IndexSet;
use serde_json::Value;

use super::subject::choose_component;
use super::{Goal, Ground, Suggestion, invalid, unreachable};
use crate::api::{Component, Kind, component_spec, is_valid_name, items};
use crate::diagnostic::wording::{did_you_mean, listed, quoted};
use crate::diagnostic::{Code, Diagnostic};
use crate::input::to_yaml_comment;
use crate::plan::context::Refusal;
use crate::plan::standing::running;

/// The goal without a node, or one for each component that has pods on it.
pub(super) fn spell_out(ground: &Ground, goal: &Goal) -> Result<Vec<Goal>, Refusal> {
    let Some(node) = &goal.node else { return Ok(vec![goal.clone()]) };
    if !is_valid_name(node) {
        return Err(invalid(
            format!("{} cannot name a node", quoted(node)),
            "Give it as `kubectl get nodes` does.",
        ));
    }
    let components = if goal.component.is_some() || goal.edits() || goal.switches_over() {
        vec![choose_component(ground.cluster, goal)?]
    } else {
        ground.cluster.components().iter().map(|component| &**component).collect()
    };
    let (mut goals, mut nodes) = (Vec::new(), IndexSet::new());
    for component in components {
        let placed = placements(ground, component)?;
        let mut goal = Goal { component: Some(component.name.clone()), ..goal.clone() };
        let here: Vec<_> = placed.iter().filter(|placed| placed.node == *node).collect();
        for Placement { pod, template, .. } in here.iter().filter(|placed| !goal.remove.contains(&placed.pod))
        {
            if is_pinned(ground, component, template, node) {
                let message = format!(
                    "the Cluster pins {} to node {}, so a new pod would be pinned too",
                    quoted(pod),
                    quoted(node)
                );
                return Err(unreachable(message, "Change its `schedulingPolicy` first."));
            }
            goal.replace.push(pod.clone());
        }
        goals.extend((!here.is_empty()).then_some(goal));
        nodes.extend(placed.into_iter().map(|placed| placed.node));
    }
    if goals.is_empty() {
        let nodes: Vec<_> = nodes.into_iter().collect();
        let help = format!("{}The pods are on {}.", did_you_mean(node, &nodes), listed(&nodes));
        return Err(invalid(format!("no pod that the goal is about is on node {}", quoted(node)), &help));
    }
    Ok(goals)
}

struct Placement {
    pod: String,
    template: String,
    node: String,
}

/// Where a component's pods are. A pod that the input leaves out could be on any node.
fn placements(ground: &Ground, component: &Component) -> Result<Vec<Placement>, Refusal> {
    ground.observing(component, |context, all| {
        let (mut placed, mut is_whole) = (Vec::new(), true);
        for workload in all {
            let layout = &workload.before.layout;
            let mut known = 0;
            for pod in running::supplied(context, layout) {
                let Some((group, _)) = layout.find(&pod.name) else { continue };
                known += i64::from(pod.node.is_some() || pod.is_ready == Some(false));
                let template = group.template.to_string();
                placed.extend(pod.node.clone().map(|node| Placement {
                    pod: pod.name.clone(),
                    template,
                    node,
                }));
            }
            is_whole &= known >= layout.len();
        }
        if is_whole || context.knows_all(Kind::Pod) {
            return Ok(placed);
        }
        let message = format!("the input does not show the node of every pod of {}", component.title());
        Err(unreachable(message, "Add its Pods to the input, use `--live`, or name another `--component`."))
    })?
}

fn is_pinned(ground: &Ground, component: &Component, template: &str, node: &str) -> bool {
    let spec = component_spec(ground.object, &component.name).unwrap_or(&Value::Null);
    let own = items(&spec["instances"]).iter().find(|own| own["name"] == template).unwrap_or(&Value::Null);
    let policy = [own, spec, &ground.object["spec"]].map(|level| &level["schedulingPolicy"]);
    let policy = policy.into_iter().find(|policy| policy.is_object()).unwrap_or(own);
    policy["nodeName"] == node || policy["nodeSelector"]["kubernetes.io/hostname"] == node
}

/// Says, beside the YAML and in it, that the node has to be cordoned.
pub(super) fn remind(goals: &[Goal], suggestion: &mut Suggestion) {
    for node in goals.iter().filter_map(|goal| goal.node.as_ref()).collect::<IndexSet<_>>() {
        let message =
            format!("node {} must be cordoned first, or a new pod may land on it again", quoted(node));
        let help = format!("Run `kubectl cordon {node}`. podplan neither does nor checks that.");
        suggestion.text.insert_str(0, &to_yaml_comment(&format!("First: kubectl cordon {node}")));
        suggestion.diagnostics.push(Diagnostic::new(Code::NEEDS_CORDON, message, help));
    }
}
