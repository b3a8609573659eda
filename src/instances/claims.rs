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

/// The claims of a group's pods: the component's, replaced by name or added to by its template's.
pub fn claims<'s>(spec: &'s WorkloadSpec, layout: &Layout, group: &Group) -> Vec<GroupClaim<'s>> {
    let own = spec.shape.template(&group.template).map_or(&[][..], |template| &template.claims);
    if spec.claims.is_empty() && own.is_empty() {
        return Vec::new();
    }
    let named = |list: &'s [ClaimTemplate], name: &str| list.iter().find(|claim| claim.name == name);
    let inherited = spec.claims.iter().map(|claim| named(own, &claim.name).unwrap_or(claim));
    let added = own.iter().filter(|claim| named(&spec.claims, &claim.name).is_none());
    let pod_prefix = layout.prefix(group);
    let claim = |template: &'s ClaimTemplate| {
        // Only the component's claim template can rename claims.
        let prefix = match named(&spec.claims, &template.name).and_then(|claim| claim.name_prefix.as_deref())
        {
            Some(name) => [name, &pod_prefix[layout.workload().len()..]].concat(),
            None => [&template.name, "-", &pod_prefix].concat(),
        };
        GroupClaim { template, prefix }
    };
    inherited.chain(added).map(claim).collect()
}
