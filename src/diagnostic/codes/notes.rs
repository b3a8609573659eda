//! Things to know about a plan.

codes! {
    UNCHECKED = Note "unchecked",
    WAITS_IN_QUEUE = Note "waits-in-queue",
    PROPOSAL_DIALECT = Note "proposal-dialect",
    REQUEST_EXISTS = Note "request-exists",
    CLUSTER_LEFT_BEHIND = Note "cluster-left-behind",
}
