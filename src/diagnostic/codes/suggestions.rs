//! Goals that a request cannot reach.

codes! {
    INVALID_GOAL = Error "invalid-goal",
    GOAL_UNREACHABLE = Error "goal-unreachable",
    NEEDS_CLUSTER_EDIT = Note "needs-cluster-edit",
}
