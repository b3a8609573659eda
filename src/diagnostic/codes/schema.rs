//! Rules that only validation and status report.

codes! {
    IMMUTABLE_FIELD = Error "immutable-field",
    INTEGER_OVERFLOW = Error "integer-overflow",
    NO_DEFINITION = Error "no-definition",
    UNKNOWN_TOPOLOGY = Error "unknown-topology",
    NOT_IN_TOPOLOGY = Error "not-in-topology",
    CLUSTER_BEING_DELETED = Error "cluster-being-deleted",
    PROGRESS_UNKNOWN = Error "progress-unknown",
    INCOMPLETE_OBJECT = Warning "incomplete-object",
    UNKNOWN_DEFINITION = Warning "unknown-definition",
    OUTSIDE_DEFAULT_LIMITS = Warning "outside-default-limits",
    DELETION_REFUSED = Warning "deletion-refused",
    RELEASE_DEPENDENT = Warning "release-dependent",
    UNENFORCED_RULE = Warning "unenforced-rule",
    INCOMPLETE_TLS = Warning "incomplete-tls",
    INVALID_RESOURCES = Warning "invalid-resources",
    CLAIM_TEMPLATE_CHANGED = Warning "claim-template-changed",
    UNKNOWN_LOG = Warning "unknown-log",
    SERVICE_REF_CONFLICT = Warning "service-ref-conflict",
}
