//! What goes wrong while a request is carried out or simulated.

codes! {
    BACKUP_NAMESPACE_NOT_ALLOWED = Error "backup-namespace-not-allowed",
    SIMULATION_TOO_LARGE = Error "simulation-too-large",
    REQUEST_STALLS = Error "request-stalls",
    WEDGED = Warning "wedged",
    NOT_SIMULATED = Warning "not-simulated",
    OPTION_UNUSED = Warning "option-unused",
}
