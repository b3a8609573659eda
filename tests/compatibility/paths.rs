//! Every public path of 0.1.0.
#![allow(unused_imports, reason = "importing them is the test")]

mod root {
    use podplan::{
        Code, Diagnostic, File, Goal, Input, Options, Report, Severity, Suggestion, convert, derive, plan,
        redact, simulate, status, suggest, validate,
    };
}

mod admission {
    use podplan::admission::{
        ACCEPT_ANNOTATION, MalformedReview, Reference, Review, Settings, State, Verdict, as_present_state,
        decide, needs_plan, references,
    };
}

mod api {
    use podplan::api::{
        Backup, Claim, ClaimTemplate, Cluster, Component, Definition, Direction, Entry, Faults, Field,
        FromBackup, InstanceSet, Kind, Limits, Member, Meta, Objects, OpsRequest, Ordinals, Phase, Pod,
        QUEUE_CAPACITY, Quantity, QueueEntry, Resources, Role, Shape, Shard, ShardTemplate, Sharding, Side,
        Snapshot, Spelling, Template, TemplateChange, WorkloadSpec, cluster_of, component_spec,
        is_valid_name, name_of, read_queue, restore_snapshot, take_snapshot, text, write_queue, write_shape,
        write_shards,
    };
}

mod api_keys {
    use podplan::api::keys::{
        COMPONENT_NAME, IGNORE_VALIDATION, INSTANCE, MANAGED_BY, POD_NAME, PVC_NAME_PREFIX, QUEUE, QUEUE_END,
        ROLE, SHARD_TEMPLATE, SHARDING_NAME,
    };
}

mod convert {
    use podplan::convert::{Conversion, ConvertOptions, ConvertedRequest, convert};
}

mod derived {
    use podplan::derived::{
        Derived, DerivedCluster, DerivedComponent, Lifecycle, Options, PhaseSets, PodCount, RoleHolder,
        claim_from_template, claim_names, component, component_def_ref, components_by_def_ref,
        definition_entry, derive, effective_component, min_available, object_message, pods_ready,
        preferred_min_available, role_holders,
    };
}

mod diagnostic {
    use podplan::diagnostic::{Code, Diagnostic, Policy, Severity, Source, has_errors};
}

mod diagnostic_wording {
    use podplan::diagnostic::wording::{counted, did_you_mean, joined, listed, nearest, quoted};
}

mod explain {
    use podplan::explain::{Catalogue, Entry, Sample};
}

mod input {
    use podplan::input::{
        Document, File, Input, MAX_BYTES, MAX_DEPTH, MAX_NODES, Redacted, parse_json, redact, redact_object,
        to_yaml, too_large,
    };
}

mod instances {
    use podplan::instances::{
        Assignment, Group, GroupClaim, Layout, OrdinalSet, PodName, ShardSet, claims, faults, shard_sets,
        unnamed_shard,
    };
}

mod plan {
    use podplan::plan::{
        Capacity, ChangeKind, ClusterMap, ComponentMap, ComponentPlan, Counts, Disk, Fate, Form, Goal,
        GroupMap, MAX_LISTED_PODS, ObservedPod, Options, Outcome, Plan, PodChange, Reason, Report, Run,
        ShardChanges, Suggestion, TemplateCount, Totals, Volume, Volumes, WorkloadMap, check_request, derive,
        plan, plan_admitted, suggest, suggest_all,
    };
}

mod progress {
    use podplan::progress::{
        ComponentProgress, DEFAULT_FAILURE_GRACE, Detail, DetailStatus, Progress, Supplied,
    };
}

mod reconcile {
    use podplan::reconcile::{
        APPLIED_ANNOTATION, Action, Change, Event, Finding, Key, Mode, Observed, Observer, Resource,
        Settings, Step, Verdict, Write, fence_patch, reject, requests_of, step,
    };
}

mod render {
    use podplan::render::{
        TextOptions, github, github_diagnostics, markdown, markdown_diagnostics, printable, sarif,
        sarif_diagnostics, text, text_diagnostics, text_plan,
    };
}

mod simulate {
    use podplan::simulate::{
        Actor, Model, PodState, PodUpdate, RequestState, SimulateOptions, Simulation, Store, Tick,
        TimelineEvent, TimelineStep, TooLarge, simulate,
    };
}

mod status {
    use podplan::status::{
        Basis, ClusterStatus, Condition, Options, PartStatus, RequestComponent, RequestStatus, Status,
        Timestamp, aggregate_legacy_phase, aggregate_phase, sharding_phase, status,
    };
}

mod validate {
    use podplan::validate::{Lookup, definition_of, sharding_definition_of};
}

mod validate_schema {
    use podplan::validate::schema::{
        CheckedObject, Operation, Options, Release, Validation, check_object, validate, with_defaults,
    };
}
