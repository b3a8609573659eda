//! Changes that are legal but dangerous.

codes! {
    DELETES_VOLUMES = Warning "deletes-volumes",
    DELETES_LEADER = Warning "deletes-leader",
    LOSES_QUORUM = Warning "loses-quorum",
    NO_FAULT_TOLERANCE = Warning "no-fault-tolerance",
    KEEPS_UNREADY_INSTANCE = Warning "keeps-unready-instance",
    DELETES_UNNAMED_INSTANCE = Warning "deletes-unnamed-instance",
    REPLACES_INSTANCE = Warning "replaces-instance",
    INSTANCE_STAYS_OFFLINE = Warning "instance-stays-offline",
    INSTANCE_IGNORED = Warning "instance-ignored",
    UNKNOWN_OFFLINE_INSTANCE = Warning "unknown-offline-instance",
    PHANTOM_INSTANCE = Warning "phantom-instance",
    OVERLAPS_RUNNING_REQUEST = Warning "overlaps-running-request",
    REMOVES_SHARD = Warning "removes-shard",
    AFFECTS_EVERY_SHARD = Warning "affects-every-shard",
    MAY_NEVER_FINISH = Warning "may-never-finish",
    INSTANCE_NAME_CLASH = Warning "instance-name-clash",
    GITOPS_MANAGED = Warning "gitops-managed",
    NO_CHANGE = Warning "no-change",
    PARTLY_APPLIED = Warning "partly-applied",
}
