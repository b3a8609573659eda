//! What goes wrong while a request is carried out or simulated.

codes! {
    BACKUP_NAMESPACE_NOT_ALLOWED = Error "backup-namespace-not-allowed",
}
