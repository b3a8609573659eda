//! Roles and readiness, from whichever of Pods, InstanceSets and Cluster status are supplied.

use indexmap::IndexMap;

use super::running;
use crate::api::{Component, Member, Role};
use crate::instances::Layout;
use crate::plan::context::Context;

/// Where no definition says which role leads, these names are taken to.
const LEADING_ROLE_NAMES: [&str; 3] = ["leader", "primary", "master"];

#[derive(Clone, Default)]
pub(in crate::plan) struct PodFacts {
    pub role: Option<Role>,
    pub is_ready: Option<bool>,
    /// Whether the Pod itself was supplied.
    pub is_supplied: bool,
}

/// What is known of the pods that a workload has before the change.
#[derive(Default)]
pub(in crate::plan) struct Facts {
    pub pods: IndexMap<String, PodFacts>,
    /// The roles that its definition or InstanceSet declares.
    pub declared_roles: Vec<Role>,
    /// Whether its definition was supplied, so that there are no other roles.
    pub has_definition: bool,
    /// Whether the user has said that all of its pods vote.
    pub all_vote: bool,
    /// Whether every pod that `pods` does not call unready is ready.
    pub others_are_ready: bool,
    /// Whether any of its Pods was supplied, so that one which was not is missing.
    pub has_supplied_pods: bool,
    pub has_roles: bool,
    /// The pod that has handed the lead to a successor which is not known.
    pub stepped_down: Option<String>,
}

impl Facts {
    /// Without a `layout`, the pods have no known names.
    pub fn gather(context: &Context, component: &Component, layout: Option<&Layout>) -> Self {
        let set =
            layout.and_then(|layout| context.objects.instance_set(layout.workload(), context.namespace));
        let definition = context.definition(component);
        let of_definition = definition.map(|definition| &definition.roles).filter(|roles| !roles.is_empty());
        let mut facts = Self {
            declared_roles: of_definition.or(set.map(|set| &set.roles)).cloned().unwrap_or_default(),
            has_definition: definition.is_some(),
            all_vote: context.is_named_as_voter(&component.name) == Some(true),
            ..Self::default()
        };
        let Some(layout) = layout else { return facts };

        let short_name = layout.workload().get(context.cluster.meta.name.len() + 1..).unwrap_or_default();
        for member in context.cluster.members(short_name) {
            facts.add_member(member, None);
        }
        if let Some(set) = set {
            set.members.iter().for_each(|member| facts.add_member(member, Some(true)));
            for pod in set.unready.iter().flatten() {
                facts.pods.entry(pod.clone()).or_default().is_ready = Some(false);
            }
            facts.others_are_ready = set.unready.is_some();
        }
        for pod in running::supplied(context, layout) {
            let role = pod.role.as_deref().map(|name| facts.role_named(name, facts.role(&pod.name)));
            let known = facts.pods.entry(pod.name.clone()).or_default();
            *known = PodFacts {
                role: role.or(known.role.take()),
                is_ready: pod.is_ready.or(known.is_ready),
                is_supplied: true,
            };
            facts.has_supplied_pods = true;
        }
        context.budget.observe(facts.pods.len());
        facts.pods.retain(|name, _| layout.contains(name) && !context.memory.touched_pods.contains(name));
        if context.memory.has_waited && context.cluster.phase.as_deref() == Some("Running") {
            facts.pods.retain(|_, pod| pod.is_ready != Some(false) || pod.role.is_some());
            facts.pods.values_mut().for_each(|pod| pod.is_ready = pod.is_ready.map(|_| true));
        }
        context.memory.move_roles(&component.name, layout, &mut facts);
        facts.has_roles = facts.pods.values().any(|pod| pod.role.is_some());
        facts
    }

    fn add_member(&mut self, member: &Member, is_ready: Option<bool>) {
        let role = self.role_named(&member.role.name, Some(&member.role).filter(|_| member.describes_role));
        self.pods.insert(member.pod.clone(), PodFacts { role: Some(role), is_ready, ..PodFacts::default() });
    }

    fn role_named(&self, name: &str, described: Option<&Role>) -> Role {
        let known = self.declared_roles.iter().chain(described).find(|role| role.name == name);
        let leads = self.declared_roles.is_empty() && LEADING_ROLE_NAMES.contains(&name);
        known.cloned().unwrap_or_else(|| Role::new(name, leads))
    }

    pub fn role(&self, pod: &str) -> Option<&Role> {
        self.pods.get(pod)?.role.as_ref()
    }

    pub fn is_ready(&self, pod: &str) -> Option<bool> {
        self.pods.get(pod).and_then(|pod| pod.is_ready).or(self.others_are_ready.then_some(true))
    }

    /// Whether anything at all is known of the pods.
    pub fn are_observed(&self) -> bool {
        !self.pods.is_empty() || self.others_are_ready
    }

    pub fn unready(&self) -> impl Iterator<Item = &String> {
        self.pods.iter().filter(|(_, pod)| pod.is_ready == Some(false)).map(|(name, _)| name)
    }

    /// The pods that hold a leading role.
    pub fn leaders(&self) -> impl Iterator<Item = (&String, &Role)> {
        self.pods.iter().filter_map(|(name, pod)| Some((name, pod.role.as_ref().filter(|role| role.leads)?)))
    }

    /// Whether one of these pods could lead, though none is known to.
    pub fn may_hide_leader(&self, pods: &Layout) -> bool {
        let declares_leader = self.declared_roles.iter().any(|role| role.leads);
        let cannot_lead = !declares_leader && (self.has_definition || self.others_are_ready);
        if pods.is_empty() || cannot_lead || self.leaders().next().is_some() {
            return false;
        }
        let is_cleared = |(name, pod): &(&String, &PodFacts)| {
            let has_lesser_role = pod.role.is_some() || !declares_leader;
            pods.contains(name)
                && self.stepped_down.as_ref().map_or(has_lesser_role, |former| former == *name)
        };
        (self.pods.iter().filter(is_cleared).count() as i64) < pods.len()
    }

    /// Whether a pod of which nothing is known votes.
    pub fn votes_by_default(&self) -> bool {
        self.all_vote
            || (!self.declared_roles.is_empty() && self.declared_roles.iter().all(|role| role.votes))
    }

    /// A member that is down loses its role, but not its seat.
    pub fn votes(&self, pod: &str) -> bool {
        match self.pods.get(pod).filter(|_| self.has_roles && !self.all_vote) {
            Some(PodFacts { role: Some(role), .. }) => role.votes,
            Some(known) => known.is_ready == Some(false) && self.votes_by_default(),
            None => self.votes_by_default(),
        }
    }

    /// How many of these pods vote, and how many of those are not known to be down.
    pub fn voters_among(&self, pods: &Layout) -> (i64, i64) {
        let known = || self.pods.iter().filter(|(name, _)| pods.contains(name));
        let unknown = if self.votes_by_default() { pods.len() - known().count() as i64 } else { 0 };
        let voting = || known().filter(|(name, _)| self.votes(name));
        let ready = voting().filter(|(_, pod)| pod.is_ready != Some(false));
        (unknown + voting().count() as i64, unknown + ready.count() as i64)
    }
}
