//! What comes of writing a request: for a goal, or from an older dialect.

codes! {
    INVALID_GOAL = Error "invalid-goal",
    GOAL_UNREACHABLE = Error "goal-unreachable",
    NEEDS_CLUSTER_EDIT = Note "needs-cluster-edit",
    NEEDS_CORDON = Note "needs-cordon",
    CONVERSION_CHANGES_PLAN = Error "conversion-changes-plan",
    CONVERTED_TOTAL = Note "converted-total",
}
