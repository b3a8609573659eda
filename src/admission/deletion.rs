//! The review of a Cluster's deletion.

use super::state::Surroundings;
use super::verdict::Examination;
use super::{Review, State};
use crate::Options;

/// They finish a deletion that someone else began, of a namespace or an owner, and retry a denial for ever.
const COLLECTORS: [&str; 3] = [
    "system:serviceaccount:kube-system:namespace-controller",
    "system:serviceaccount:kube-system:generic-garbage-collector",
    "system:kube-controller-manager",
];

pub(super) fn is_deliberate(review: &Review) -> bool {
    !COLLECTORS.contains(&review.user.as_str())
}

pub(super) fn examine(review: &Review, state: &dyn State, options: Options) -> Examination {
    let options = Options { delete: vec![review.name().to_owned()], ..options };
    let cluster = &review.old_object;
    let surroundings = Surroundings::gather(state, &review.namespace, review.name(), &[cluster], options);
    Examination::from(surroundings.plan([cluster.clone()]))
}
