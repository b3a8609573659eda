//! Values that KubeBlocks derives from a Cluster: its lifecycle, disruption budgets, claims, roles
//! and the sets of phases. Each function takes whole objects; `derive` gives all of them at once.

mod catalog;
mod components;
mod phases;
mod report;
mod reported;

pub use components::{
    PodCount, claim_from_template, claim_names, component, component_def_ref, components_by_def_ref,
    definition_entry, effective_component, min_available, preferred_min_available,
};
pub use phases::{Lifecycle, PhaseSets};
pub use report::{
    DeriveOptions, DeriveOptions as Options, Derived, DerivedCluster, DerivedComponent, derive,
};
pub use reported::{RoleHolder, object_message, pods_ready, role_holders};

pub(crate) use catalog::Catalog;

pub(crate) use crate::api::{name_of, namespace_of, text};
pub(crate) use components::{components, effective_service_ref, replicas};
pub(crate) use phases::is_observed;
pub(crate) use report::missing_entry;
