//! What goes wrong against a live cluster or at admission.

codes! {
    REQUEST_ALREADY_STARTED = Error "request-already-started",
    PLAN_CHANGED = Error "plan-changed",
    INVALID_ACCEPTANCE = Warning "invalid-acceptance",
}
