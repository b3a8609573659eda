use indexmap::IndexMap;

use super::{Group, Layout};
use crate::api::{ClaimTemplate, WorkloadSpec};

/// A claim that each pod of a group has.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct GroupClaim<'s> {
    /// The template that it is made from.
    pub template: &'s ClaimTemplate,
    /// A claim's name is this followed by its pod's ordinal.
    pub prefix: String,
}

impl GroupClaim<'_> {
    /// The name of the claim of the pod with that ordinal.
    pub(crate) fn name(&self, ordinal: i64) -> String {
        format!("{}{ordinal}", self.prefix)
    }

    /// Its claims' names up to the dash before the ordinal.
    pub(crate) fn stem(&self) -> &str {
        self.prefix.strip_suffix('-').unwrap_or(&self.prefix)
    }

    pub(crate) fn ordinal_of(&self, claim: &str) -> Option<i64> {
        claim.strip_prefix(&self.prefix)?.parse::<i32>().ok().map(i64::from)
    }
}

/// The claims of a group's pods: the component's, replaced by name or added to by its template's.
pub fn claims<'s>(spec: &'s WorkloadSpec, layout: &Layout, group: &Group) -> Vec<GroupClaim<'s>> {
    let own = spec.shape.template(&group.template).map_or(&[][..], |template| &template.claims);
    if spec.claims.is_empty() && own.is_empty() {
        return Vec::new();
    }
    let pod_prefix = layout.prefix(group);
    let claim = |template: &'s ClaimTemplate, renamed: Option<&str>| {
        let prefix = match renamed {
            Some(name) => [name, &pod_prefix[layout.workload().len()..]].concat(),
            None => [&template.name, "-", &pod_prefix].concat(),
        };
        GroupClaim { template, prefix }
    };
    // Only the component's claim template can rename claims.
    let mut claims: Vec<_> =
        spec.claims.iter().map(|template| claim(template, template.name_prefix.as_deref())).collect();
    if !own.is_empty() {
        let mut positions = IndexMap::<&str, usize>::new();
        for (position, template) in spec.claims.iter().enumerate() {
            positions.insert(&template.name, position);
        }
        for template in own {
            match positions.get(template.name.as_str()) {
                Some(&position) => claims[position].template = template,
                None => claims.push(claim(template, None)),
            }
        }
    }
    claims
}
