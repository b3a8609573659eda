//! Roles and readiness, from whichever of Pods, InstanceSets and Cluster status are supplied.

use indexmap::IndexMap;

use super::context::Context;
use super::workloads::Workload;
use crate::api::{Component, Member, Role};
use crate::validate::definition_of;

/// Where no definition says which role leads, these names are taken to.
const LEADING_ROLE_NAMES: [&str; 3] = ["leader", "primary", "master"];

#[derive(Clone, Default)]
pub(super) struct PodFacts {
    pub role: Option<Role>,
    pub is_ready: Option<bool>,
    /// Whether the Pod itself was supplied.
    pub is_supplied: bool,
}

/// What is known of the pods that a workload has before the change.
#[derive(Default)]
pub(super) struct Facts<'a> {
    pub pods: IndexMap<String, PodFacts>,
    /// The roles that its definition or InstanceSet declares.
    pub declared_roles: &'a [Role],
    /// Whether every pod that `pods` does not call unready is ready.
    pub others_are_ready: bool,
    /// Whether any of its Pods was supplied, so that one which was not is missing.
    pub has_supplied_pods: bool,
}

impl<'a> Facts<'a> {
    pub fn gather(context: &Context<'a>, component: &'a Component, workload: &Workload) -> Self {
        if !workload.is_named {
            return Self::default();
        }
        let objects = context.objects;
        let set = objects.instance_set(workload.name, context.namespace);
        let of_definition = definition_of(objects, component).found().map(|definition| &definition.roles[..]);
        let declared = of_definition.filter(|roles| !roles.is_empty()).or(set.map(|set| &set.roles[..]));
        let mut facts = Self { declared_roles: declared.unwrap_or_default(), ..Self::default() };

        let short_name = workload.name.get(context.cluster.meta.name.len() + 1..).unwrap_or_default();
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
        let layout = &workload.before.layout;
        let groups = if !objects.has_pods() {
            0
        } else if layout.is_flat() {
            1
        } else {
            usize::MAX
        };
        for group in layout.groups().iter().take(groups) {
            let prefix = layout.prefix(group);
            for pod in objects.pods(&prefix[..prefix.len() - 1], context.namespace) {
                let role = pod.role.as_deref().map(|name| facts.role_named(name, facts.role(&pod.name)));
                let known = facts.pods.entry(pod.name.clone()).or_default();
                *known = PodFacts {
                    role: role.or(known.role.take()),
                    is_ready: pod.is_ready.or(known.is_ready),
                    is_supplied: true,
                };
                facts.has_supplied_pods = true;
            }
        }
        context.budget.observe(facts.pods.len());
        facts.pods.retain(|name, _| layout.contains(name) && !context.memory.touched_pods.contains(name));
        facts
    }

    fn add_member(&mut self, member: &Member, is_ready: Option<bool>) {
        let role = self.role_named(&member.role.name, Some(&member.role).filter(|_| member.describes_role));
        self.pods.insert(member.pod.clone(), PodFacts { role: Some(role), is_ready, is_supplied: false });
    }

    fn role_named(&self, name: &str, described: Option<&Role>) -> Role {
        let known = self.declared_roles.iter().chain(described).find(|role| role.name == name);
        known.cloned().unwrap_or_else(|| {
            Role::new(name, self.declared_roles.is_empty() && LEADING_ROLE_NAMES.contains(&name))
        })
    }

    pub fn role(&self, pod: &str) -> Option<&Role> {
        self.pods.get(pod)?.role.as_ref()
    }

    pub fn has_roles(&self) -> bool {
        self.pods.values().any(|pod| pod.role.is_some())
    }

    pub fn is_ready(&self, pod: &str) -> Option<bool> {
        self.pods.get(pod).and_then(|pod| pod.is_ready).or(self.others_are_ready.then_some(true))
    }

    /// The pods that hold a leading role.
    pub fn leaders(&self) -> impl Iterator<Item = (&String, &Role)> {
        self.pods.iter().filter_map(|(name, pod)| Some((name, pod.role.as_ref().filter(|role| role.leads)?)))
    }
}
