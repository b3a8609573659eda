//! The signatures, fields, variants and traits of 0.1.0. Compiling is the test: a pattern without `..` or `_`
//! stops doing so when an exhaustive type grows.
#![allow(dead_code, clippy::type_complexity, reason = "nothing here is run")]

use std::borrow::Cow;
use std::error::Error;
use std::fmt::Debug;
use std::fmt::Display;
use std::hash::Hash;
use std::ops::Add;
use std::ops::AddAssign;
use std::ops::Mul;
use std::ops::Neg;
use std::sync::Arc;
use std::time::Duration;
use std::vec::IntoIter;

use indexmap::IndexMap;
use jiff::Timestamp;
use podplan::{
    admission, api, convert, derived, diagnostic, explain, input, instances, plan, progress, reconcile,
    render, simulate, status, validate,
};
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::Map;
use serde_json::Value;

fn any<T>() -> T {
    unreachable!()
}

macro_rules! implements {
    ($type:ty: $($bounds:tt)+) => {{
        fn check<T: $($bounds)+>() {}
        check::<$type>();
    }};
}

fn items_of_admission() {
    let _: &str = admission::ACCEPT_ANNOTATION;
    implements!(admission::MalformedReview: Clone + Debug + Display + Eq + Error + Send + Sync);
    let admission::Reference { kind, namespace, name, .. } = any();
    let _: (api::Kind, String, String) = (kind, namespace, name);
    let _: admission::Reference = admission::Reference::new(any::<api::Kind>(), any::<&str>(), any::<&str>());
    implements!(admission::Reference: Clone + Debug + Ord + Send + Sync);
    let admission::Review { uid, user, namespace, object, old_object, is_dry_run, .. } = any();
    let _: (String, String, String, Value, Value, bool) =
        (uid, user, namespace, object, old_object, is_dry_run);
    let _: Result<admission::Review, admission::MalformedReview> =
        admission::Review::from_json(any::<&[u8]>());
    let _: &str = admission::Review::name(any::<&admission::Review>());
    implements!(admission::Review: Clone + Debug + Send + Sync);
    let admission::Settings { policy, operators, .. } = any();
    let _: (diagnostic::Policy, Vec<String>) = (policy, operators);
    implements!(admission::Settings: Clone + Debug + Default + Send + Sync);
    struct OwnState;
    impl admission::State for OwnState {
        fn get(&self, _: &admission::Reference) -> Option<Arc<Value>> {
            any()
        }
        fn of_cluster(&self, _: api::Kind, _: &str, _: &str) -> Vec<Arc<Value>> {
            any()
        }
        fn is_complete(&self, _: api::Kind, _: &str) -> bool {
            any()
        }
    }
    let admission::Verdict { diagnostics, accepted, preview, doubts, .. } = any();
    let _: (Vec<diagnostic::Diagnostic>, Vec<diagnostic::Code>, Vec<String>, Vec<admission::Reference>) =
        (diagnostics, accepted, preview, doubts);
    let _: bool = admission::Verdict::is_allowed(any::<&admission::Verdict>());
    let _: Value = admission::Verdict::response(any::<&admission::Verdict>(), any::<&str>());
    implements!(admission::Verdict: Clone + Debug + Default + Eq + Send + Sync);
    let _: Value = admission::as_present_state(any::<Value>());
    let _: admission::Verdict = admission::decide(
        any::<&admission::Review>(),
        any::<&dyn admission::State>(),
        any::<&admission::Settings>(),
    );
    let _: bool = admission::needs_plan(any::<&admission::Review>(), any::<&admission::Settings>());
    let _: Vec<admission::Reference> = admission::references(any::<&Value>(), any::<&str>());
}

fn items_of_api() {
    let api::Backup { phase, has_method, volumes, targets, .. } = any();
    let _: (String, bool, Vec<String>, Vec<String>) = (phase, has_method, volumes, targets);
    let _: api::Backup = api::Backup::read(any::<&Value>());
    implements!(api::Backup: Clone + Debug + Default + Send + Sync);
    let api::Claim { name, pod, size, is_being_deleted, .. } = any();
    let _: (String, Option<String>, Option<api::Quantity>, bool) = (name, pod, size, is_being_deleted);
    let _: api::Claim = api::Claim::read(any::<&Value>());
    implements!(api::Claim: Clone + Debug + Send + Sync);
    let api::ClaimTemplate { name, name_prefix, size, .. } = any();
    let _: (String, Option<String>, Option<api::Quantity>) = (name, name_prefix, size);
    implements!(api::ClaimTemplate: Clone + Debug + Eq + Send + Sync);
    let api::Cluster { meta, is_legacy, is_stored, has_topology, phase, queue, managed_by, faults, .. } =
        any();
    let _: (
        api::Meta,
        bool,
        bool,
        bool,
        Option<String>,
        Option<Vec<api::QueueEntry>>,
        Option<&'static str>,
        Vec<diagnostic::Diagnostic>,
    ) = (meta, is_legacy, is_stored, has_topology, phase, queue, managed_by, faults);
    let _: api::Cluster = api::Cluster::read(any::<&Value>(), any::<Option<usize>>());
    let _: &[Arc<api::Component>] = api::Cluster::components(any::<&api::Cluster>());
    let _: Option<usize> = api::Cluster::position(any::<&api::Cluster>(), any::<&str>());
    let _: Option<&api::Component> = api::Cluster::component(any::<&api::Cluster>(), any::<&str>());
    let _: String = api::Cluster::workload_name(any::<&api::Cluster>(), any::<&str>());
    let _: &[api::Member] = api::Cluster::members(any::<&api::Cluster>(), any::<&str>());
    api::Cluster::set_component(any::<&mut api::Cluster>(), any::<api::Component>());
    api::Cluster::take_spec(any::<&mut api::Cluster>(), any::<&api::Cluster>());
    let _: api::Cluster = api::Cluster::at_snapshot(any::<&api::Cluster>(), any::<&api::OpsRequest>());
    implements!(api::Cluster: Clone + Debug + Default + Send + Sync);
    let api::Component {
        name,
        path,
        spec,
        sharding,
        definition,
        service_version,
        retains_when_scaled,
        retains_when_deleted,
        is_stopped,
        faults,
        ..
    } = any();
    let _: (
        String,
        String,
        api::WorkloadSpec,
        Option<api::Sharding>,
        Option<String>,
        Option<String>,
        bool,
        bool,
        bool,
        Vec<diagnostic::Diagnostic>,
    ) = (
        name,
        path,
        spec,
        sharding,
        definition,
        service_version,
        retains_when_scaled,
        retains_when_deleted,
        is_stopped,
        faults,
    );
    let _: Option<i64> = api::Component::shards(any::<&api::Component>());
    let _: String = api::Component::spec_path(any::<&api::Component>(), any::<&str>());
    let _: String = api::Component::title(any::<&api::Component>());
    implements!(api::Component: Clone + Debug + Default + Eq + Send + Sync);
    let api::Definition {
        name, limits, roles, has_member_leave, service_version, component_definition, ..
    } = any();
    let _: (String, Option<api::Limits>, Vec<api::Role>, bool, Option<String>, Option<String>) =
        (name, limits, roles, has_member_leave, service_version, component_definition);
    let _: api::Definition = api::Definition::read(any::<&Value>());
    implements!(api::Definition: Clone + Debug + Default + Send + Sync);
    match any() {
        api::Direction::In | api::Direction::Out => {}
    }
    let _: &'static str = api::Direction::key(any::<api::Direction>());
    let _: &'static str = api::Direction::names_key(any::<api::Direction>());
    implements!(api::Direction: Copy + Debug + Eq + Send + Sync);
    let api::Entry { component, index, shards, scale_in, scale_out, spelling, .. } = any();
    let _: (String, usize, Option<i64>, Option<api::Side>, Option<api::Side>, api::Spelling) =
        (component, index, shards, scale_in, scale_out, spelling);
    let _: Cow<'_, api::Entry> =
        api::Entry::resolve(any::<&api::Entry>(), any::<&str>(), any::<&api::Shape>(), any::<bool>());
    let _: Option<&api::Side> = api::Entry::side(any::<&api::Entry>(), any::<api::Direction>());
    let _: &[Arc<str>] = api::Entry::names(any::<&api::Entry>(), any::<api::Direction>());
    let _: Option<&api::FromBackup> = api::Entry::backup(any::<&api::Entry>());
    let _: bool = api::Entry::is_absolute(any::<&api::Entry>());
    let _: String = api::Entry::path(any::<&api::Entry>(), any::<&str>());
    let _: String = api::Entry::side_path(any::<&api::Entry>(), any::<api::Direction>());
    let _: String = api::Entry::count_path(any::<&api::Entry>(), any::<api::Direction>());
    let _: String = api::Entry::name_path(any::<&api::Entry>(), any::<api::Direction>(), any::<usize>());
    let _: String = api::Entry::template_path(
        any::<&api::Entry>(),
        any::<api::Direction>(),
        any::<&api::TemplateChange>(),
    );
    let _: String = api::Entry::new_template_path(any::<&api::Entry>(), any::<usize>());
    implements!(api::Entry: Clone + Debug + Default + Eq + Send + Sync);
    let _: api::Faults = api::Faults::new(any::<Option<usize>>());
    let _: api::Field<'_, '_> = api::Faults::root(any::<&api::Faults>(), any::<&Value>());
    let _: Vec<diagnostic::Diagnostic> = api::Faults::take(any::<&api::Faults>());
    implements!(api::Faults: Debug + Default + Send);
    let _: &Value = api::Field::value(any::<&api::Field<'_, '_>>());
    let _: bool = api::Field::is_set(any::<&api::Field<'_, '_>>());
    let _: api::Field<'_, '_> = api::Field::get(any::<&api::Field<'_, '_>>(), any::<&str>());
    let _: api::Field<'_, '_> =
        api::Field::either(any::<&api::Field<'_, '_>>(), any::<&str>(), any::<&str>());
    let _: Vec<api::Field<'_, '_>> = api::Field::items(any::<&api::Field<'_, '_>>()).collect();
    let _: Vec<(&str, api::Field<'_, '_>)> = api::Field::entries(any::<&api::Field<'_, '_>>()).collect();
    let _: usize = api::Field::index(any::<&api::Field<'_, '_>>());
    let _: Option<&str> = api::Field::text(any::<&api::Field<'_, '_>>());
    let _: Option<&str> = api::Field::name(any::<&api::Field<'_, '_>>());
    let _: &str = api::Field::required_name(any::<&api::Field<'_, '_>>());
    let _: bool = api::Field::flag(any::<&api::Field<'_, '_>>());
    let _: Option<i64> = api::Field::integer(any::<&api::Field<'_, '_>>());
    let _: Option<i64> = api::Field::count(any::<&api::Field<'_, '_>>());
    let _: String = api::Field::path(any::<&api::Field<'_, '_>>());
    api::Field::report(any::<&api::Field<'_, '_>>(), any::<diagnostic::Code>(), any::<&str>(), any::<&str>());
    api::Field::add(any::<&api::Field<'_, '_>>(), any::<diagnostic::Diagnostic>());
    api::Field::report_missing(any::<&api::Field<'_, '_>>());
    api::Field::expect_keys(any::<&api::Field<'_, '_>>(), any::<&[&str]>());
    api::Field::expect_spelling(any::<&api::Field<'_, '_>>(), any::<&[&str]>());
    api::Field::report_type(any::<&api::Field<'_, '_>>(), any::<&str>());
    implements!(api::Field<'_, '_>: Copy);
    let api::FromBackup { name, namespace, source_target, .. } = any();
    let _: (String, Option<String>, Option<String>) = (name, namespace, source_target);
    implements!(api::FromBackup: Clone + Debug + Default + Eq + Send + Sync);
    let api::InstanceSet { assigned_ordinals, roles, members, unready, .. } = any();
    let _: (Vec<(String, Vec<i64>)>, Vec<api::Role>, Vec<api::Member>, Option<Vec<String>>) =
        (assigned_ordinals, roles, members, unready);
    let _: api::InstanceSet = api::InstanceSet::read(any::<&Value>());
    implements!(api::InstanceSet: Clone + Debug + Default + Send + Sync);
    match any() {
        api::Kind::Cluster
        | api::Kind::OpsRequest
        | api::Kind::ComponentDefinition
        | api::Kind::ShardingDefinition
        | api::Kind::InstanceSet
        | api::Kind::Component
        | api::Kind::Pod
        | api::Kind::PersistentVolumeClaim
        | api::Kind::Backup => {}
        _ => {}
    }
    let _: Option<api::Kind> = api::Kind::of(any::<&Value>());
    let _: &'static str = api::Kind::as_str(any::<api::Kind>());
    let _: &[api::Kind] = api::Kind::ALL;
    implements!(api::Kind: Copy + Debug + Ord + Send + Sync);
    let api::Limits { min, max } = any();
    let _: (i64, i64) = (min, max);
    let _: [api::Limits; _] = [api::Limits::REPLICAS, api::Limits::SHARDS];
    implements!(api::Limits: Copy + Debug + Eq + Send + Sync);
    let api::Member { pod, role, describes_role, .. } = any();
    let _: (String, api::Role, bool) = (pod, role, describes_role);
    implements!(api::Member: Clone + Debug + Eq + Send + Sync);
    let api::Meta { name, namespace, document, .. } = any();
    let _: (String, Option<String>, Option<usize>) = (name, namespace, document);
    implements!(api::Meta: Clone + Debug + Default + Eq + Send + Sync);
    api::Objects::add(any::<&mut api::Objects>(), any::<&Value>(), any::<Option<usize>>());
    let _: &[api::Cluster] = api::Objects::clusters(any::<&api::Objects>());
    let _: &[api::OpsRequest] = api::Objects::requests(any::<&api::Objects>());
    let _: Option<&api::OpsRequest> =
        api::Objects::stored_request(any::<&api::Objects>(), any::<&str>(), any::<Option<&str>>());
    let _: Vec<&api::OpsRequest> =
        api::Objects::requests_under_way(any::<&api::Objects>(), any::<&str>(), any::<Option<&str>>());
    let _: &[api::Definition] = api::Objects::definitions(any::<&api::Objects>(), any::<api::Kind>());
    let _: Option<&api::Definition> =
        api::Objects::definition(any::<&api::Objects>(), any::<api::Kind>(), any::<&str>());
    let _: Option<&api::InstanceSet> =
        api::Objects::instance_set(any::<&api::Objects>(), any::<&str>(), any::<Option<&str>>());
    let _: Vec<api::Shard> =
        api::Objects::shards(any::<&api::Objects>(), any::<&str>(), any::<&str>(), any::<Option<&str>>());
    let _: bool = api::Objects::has_pods(any::<&api::Objects>());
    let _: Vec<&api::Pod> =
        api::Objects::pods(any::<&api::Objects>(), any::<&str>(), any::<Option<&str>>()).collect();
    let _: Option<&api::Claim> =
        api::Objects::claim(any::<&api::Objects>(), any::<&str>(), any::<Option<&str>>());
    let _: Vec<&api::Claim> =
        api::Objects::claims_of(any::<&api::Objects>(), any::<&str>(), any::<Option<&str>>());
    let _: Option<&api::Backup> =
        api::Objects::backup(any::<&api::Objects>(), any::<&str>(), any::<Option<&str>>());
    implements!(api::Objects: Clone + Debug + Default + FromIterator<&'static Value> + Send + Sync);
    let api::OpsRequest {
        meta,
        is_legacy,
        cluster,
        cluster_path,
        request_type,
        is_scaling,
        force,
        enqueue_on_force,
        cancel,
        ignores_wrong_names,
        precondition_deadline_seconds,
        rewritten_field,
        entries,
        phase,
        snapshots,
        faults,
        ..
    } = any();
    let _: (
        api::Meta,
        bool,
        String,
        &'static str,
        String,
        bool,
        bool,
        bool,
        bool,
        bool,
        i64,
        Option<String>,
        Vec<api::Entry>,
        Option<api::Phase>,
        Vec<api::Snapshot>,
        Vec<diagnostic::Diagnostic>,
    ) = (
        meta,
        is_legacy,
        cluster,
        cluster_path,
        request_type,
        is_scaling,
        force,
        enqueue_on_force,
        cancel,
        ignores_wrong_names,
        precondition_deadline_seconds,
        rewritten_field,
        entries,
        phase,
        snapshots,
        faults,
    );
    let _: api::OpsRequest = api::OpsRequest::read(any::<&Value>(), any::<Option<usize>>());
    let _: Option<&api::Entry> = api::OpsRequest::entry(any::<&api::OpsRequest>(), any::<&str>());
    let _: Option<&api::Snapshot> = api::OpsRequest::snapshot(any::<&api::OpsRequest>(), any::<&str>());
    let _: &str = api::OpsRequest::SCALING;
    implements!(api::OpsRequest: Clone + Debug + Default + Send + Sync);
    let api::Ordinals { ranges } = any();
    let _: Vec<(i64, i64)> = ranges;
    implements!(api::Ordinals: Clone + Debug + Default + Eq + Send + Sync);
    match any() {
        api::Phase::Pending
        | api::Phase::Creating
        | api::Phase::Running
        | api::Phase::Cancelling
        | api::Phase::Succeed
        | api::Phase::Failed
        | api::Phase::Cancelled
        | api::Phase::Aborted => {}
    }
    let _: Option<api::Phase> = api::Phase::named(any::<&str>());
    let _: Option<api::Phase> = api::Phase::of(any::<&Value>());
    let _: &'static str = api::Phase::as_str(any::<api::Phase>());
    let _: bool = api::Phase::is_terminal(any::<api::Phase>());
    implements!(api::Phase: Copy + Debug + Eq + Send + Sync);
    let api::Pod { name, role, is_ready, .. } = any();
    let _: (String, Option<String>, Option<bool>) = (name, role, is_ready);
    let _: api::Pod = api::Pod::read(any::<&Value>());
    implements!(api::Pod: Clone + Debug + Send + Sync);
    let _: usize = api::QUEUE_CAPACITY;
    let _: Option<api::Quantity> = api::Quantity::read(any::<&Value>());
    let _: Option<api::Quantity> = api::Quantity::parse(any::<&str>());
    let _: bool = api::Quantity::is_zero(any::<api::Quantity>());
    let _: bool = api::Quantity::is_negative(any::<api::Quantity>());
    implements!(api::Quantity: Add + AddAssign + Copy + Debug + Default + Display + Mul<i64> + Neg + Ord + Send + Serialize + Sync);
    let api::QueueEntry { name, request_type, is_waiting, queues_by_itself, stored } = any();
    let _: (String, String, bool, bool, Map<String, Value>) =
        (name, request_type, is_waiting, queues_by_itself, stored);
    implements!(api::QueueEntry: Clone + Debug + Default + Eq + Send + Sync);
    let api::Resources { requests, limits, is_unreadable } = any();
    let _: ([Option<api::Quantity>; 2], [Option<api::Quantity>; 2], bool) = (requests, limits, is_unreadable);
    let _: [api::Quantity; 2] =
        api::Resources::requested(any::<&api::Resources>(), any::<Option<&api::Resources>>());
    implements!(api::Resources: Copy + Debug + Default + Eq + Send + Sync);
    let api::Role { name, leads, votes, .. } = any();
    let _: (String, bool, bool) = (name, leads, votes);
    implements!(api::Role: Clone + Debug + Eq + Send + Sync);
    let api::Shape { replicas, templates, offline } = any();
    let _: (i64, Vec<api::Template>, Arc<[Arc<str>]>) = (replicas, templates, offline);
    let _: Option<&api::Template> = api::Shape::template(any::<&api::Shape>(), any::<&str>());
    let _: i64 = api::Shape::template_replicas(any::<&api::Shape>());
    implements!(api::Shape: Clone + Debug + Default + Eq + Send + Sync);
    let api::Shard { name, template, is_being_deleted, .. } = any();
    let _: (String, String, bool) = (name, template, is_being_deleted);
    let _: api::Shard = api::Shard::new(any::<&str>(), any::<&str>());
    let _: api::Shard = api::Shard::read(any::<&Value>());
    implements!(api::Shard: Clone + Debug + Eq + Send + Sync);
    let api::ShardTemplate { name, shards, shard_ids, replicas, .. } = any();
    let _: (String, i64, Vec<String>, Option<i64>) = (name, shards, shard_ids, replicas);
    let _: api::WorkloadSpec =
        api::ShardTemplate::overriding(any::<&api::ShardTemplate>(), any::<&api::WorkloadSpec>());
    implements!(api::ShardTemplate: Clone + Debug + Eq + Send + Sync);
    let api::Sharding { shards, definition, templates, offline, .. } = any();
    let _: (i64, Option<String>, Vec<api::ShardTemplate>, Vec<String>) =
        (shards, definition, templates, offline);
    implements!(api::Sharding: Clone + Debug + Default + Eq + Send + Sync);
    let api::Side { changes, templates, names, new_templates, from_backup, .. } = any();
    let _: (
        Option<i64>,
        Vec<api::TemplateChange>,
        Vec<Arc<str>>,
        Vec<api::Template>,
        Option<api::FromBackup>,
    ) = (changes, templates, names, new_templates, from_backup);
    implements!(api::Side: Clone + Debug + Default + Eq + Send + Sync);
    let api::Snapshot { component, shape, shards, .. } = any();
    let _: (String, Option<api::Shape>, Option<i64>) = (component, shape, shards);
    let _: api::Component = api::Snapshot::restoring(any::<&api::Snapshot>(), any::<&api::Component>());
    implements!(api::Snapshot: Clone + Debug + Eq + Send + Sync);
    match any() {
        api::Spelling::Current | api::Spelling::Absolute | api::Spelling::Proposal => {}
    }
    implements!(api::Spelling: Copy + Debug + Default + Eq + Send + Sync);
    let api::Template { name, replicas, ordinals, resources, claims, .. } = any();
    let _: (Arc<str>, i64, api::Ordinals, api::Resources, Vec<api::ClaimTemplate>) =
        (name, replicas, ordinals, resources, claims);
    implements!(api::Template: Clone + Debug + Default + Eq + Send + Sync);
    let api::TemplateChange { name, changes, index } = any();
    let _: (Arc<str>, i64, usize) = (name, changes, index);
    implements!(api::TemplateChange: Clone + Debug + Eq + Send + Sync);
    let api::WorkloadSpec { shape, ordinals, is_flat, resources, claims, .. } = any();
    let _: (api::Shape, api::Ordinals, bool, api::Resources, Vec<api::ClaimTemplate>) =
        (shape, ordinals, is_flat, resources, claims);
    implements!(api::WorkloadSpec: Clone + Debug + Default + Eq + Send + Sync);
    let _: &str = api::cluster_of(any::<&Value>());
    let _: Option<&Value> = api::component_spec(any::<&Value>(), any::<&str>());
    let _: bool = api::is_valid_name(any::<&str>());
    let _: &str = api::keys::COMPONENT_NAME;
    let _: &str = api::keys::IGNORE_VALIDATION;
    let _: &str = api::keys::INSTANCE;
    let _: &str = api::keys::MANAGED_BY;
    let _: &str = api::keys::POD_NAME;
    let _: &str = api::keys::PVC_NAME_PREFIX;
    let _: &str = api::keys::QUEUE;
    let _: &str = api::keys::QUEUE_END;
    let _: &str = api::keys::ROLE;
    let _: &str = api::keys::SHARDING_NAME;
    let _: &str = api::keys::SHARD_TEMPLATE;
    let _: &str = api::name_of(any::<&Value>());
    let _: Option<Vec<api::QueueEntry>> = api::read_queue(any::<&Value>());
    let _: bool = api::restore_snapshot(any::<&mut Value>(), any::<&str>(), any::<&Value>());
    let _: Value = api::take_snapshot(any::<&Value>(), any::<&api::OpsRequest>());
    let _: &str = api::text(any::<&Value>());
    api::write_queue(any::<&mut Value>(), any::<&[api::QueueEntry]>());
    let _: bool = api::write_shape(any::<&mut Value>(), any::<&str>(), any::<&api::Shape>(), any::<&Value>());
    let _: bool = api::write_shards(any::<&mut Value>(), any::<&str>(), any::<i64>());
}

fn items_of_convert() {
    let convert::Conversion { version, ok, diagnostics, requests, .. } = any();
    let _: (u32, bool, Vec<diagnostic::Diagnostic>, Vec<convert::ConvertedRequest>) =
        (version, ok, diagnostics, requests);
    implements!(convert::Conversion: Clone + Debug + Default + Send + Serialize + Sync);
    let convert::ConvertOptions { each, .. } = any();
    let _: bool = each;
    implements!(convert::ConvertOptions: Clone + Debug + Default + DeserializeOwned + Send + Sync);
    let convert::ConvertedRequest { name, changed, object, yaml, .. } = any();
    let _: (String, bool, Value, String) = (name, changed, object, yaml);
    implements!(convert::ConvertedRequest: Clone + Debug + Send + Serialize + Sync);
    let _: convert::Conversion = convert::convert(any::<&input::Input>(), any::<&convert::ConvertOptions>());
}

fn items_of_derived() {
    let derived::Derived { version, ok, diagnostics, clusters, .. } = any();
    let _: (u32, bool, Vec<diagnostic::Diagnostic>, Vec<derived::DerivedCluster>) =
        (version, ok, diagnostics, clusters);
    implements!(derived::Derived: Clone + Debug + Send + Serialize + Sync);
    let derived::DerivedCluster {
        name,
        namespace,
        lifecycle,
        is_up,
        is_reconfigurable,
        components,
        components_by_def_ref,
        ..
    } = any();
    let _: (
        String,
        Option<String>,
        derived::Lifecycle,
        bool,
        bool,
        Vec<derived::DerivedComponent>,
        Map<String, Value>,
    ) = (name, namespace, lifecycle, is_up, is_reconfigurable, components, components_by_def_ref);
    implements!(derived::DerivedCluster: Clone + Debug + Send + Serialize + Sync);
    let derived::DerivedComponent {
        name,
        spec,
        min_available,
        claim_names,
        claims,
        is_up,
        is_terminal,
        pods_ready,
        messages,
        roles,
        ..
    } = any();
    let _: (
        String,
        Value,
        Option<derived::PodCount>,
        Option<Vec<String>>,
        Vec<Value>,
        bool,
        bool,
        bool,
        Map<String, Value>,
        Vec<derived::RoleHolder>,
    ) = (name, spec, min_available, claim_names, claims, is_up, is_terminal, pods_ready, messages, roles);
    implements!(derived::DerivedComponent: Clone + Debug + Send + Serialize + Sync);
    let derived::Lifecycle { is_deleting, is_updating, is_status_updating, .. } = any();
    let _: (bool, bool, bool) = (is_deleting, is_updating, is_status_updating);
    let _: derived::Lifecycle = derived::Lifecycle::of(any::<&Value>());
    implements!(derived::Lifecycle: Copy + Debug + Eq + Send + Serialize + Sync);
    let derived::Options { default_storage_class, claims, workload_type, .. } = any();
    let _: (Option<String>, Vec<String>, Option<String>) = (default_storage_class, claims, workload_type);
    implements!(derived::Options: Clone + Debug + Default + DeserializeOwned + Send + Sync);
    let derived::PhaseSets {
        cluster,
        cluster_up,
        cluster_reconfigurable,
        component,
        component_up,
        component_terminal,
        ..
    } = any();
    let _: (
        &'static [&'static str],
        &'static [&'static str],
        &'static [&'static str],
        &'static [&'static str],
        &'static [&'static str],
        &'static [&'static str],
    ) = (cluster, cluster_up, cluster_reconfigurable, component, component_up, component_terminal);
    let _: derived::PhaseSets = derived::PhaseSets::of(any::<bool>());
    let _: [derived::PhaseSets; _] = [derived::PhaseSets::LEGACY, derived::PhaseSets::V1];
    implements!(derived::PhaseSets: Copy + Debug + Eq + Send + Serialize + Sync);
    match any() {
        derived::PodCount::Number(f0) => {
            let _: i64 = f0;
        }
        derived::PodCount::Percent(f0) => {
            let _: String = f0;
        }
    }
    implements!(derived::PodCount: Clone + Debug + Eq + Send + Serialize + Sync);
    let derived::RoleHolder { pod, role, access_mode, leads, .. } = any();
    let _: (String, String, Option<String>, bool) = (pod, role, access_mode, leads);
    implements!(derived::RoleHolder: Clone + Debug + Eq + Send + Serialize + Sync);
    let _: Value = derived::claim_from_template(any::<&Value>(), any::<Option<&str>>());
    let _ = derived::claim_names(any::<&Value>(), any::<&str>(), any::<&[&str]>());
    let _: Option<&Value> = derived::component(any::<&Value>(), any::<&str>());
    let _: Option<&str> = derived::component_def_ref(any::<&Value>(), any::<&str>());
    let _: Vec<(String, Vec<&Value>)> = derived::components_by_def_ref(any::<&Value>());
    let _: Option<&Value> = derived::definition_entry(any::<&Value>(), any::<&str>());
    let _: derived::Derived = derived::derive(any::<&input::Input>(), any::<&derived::Options>());
    let _: Option<Value> = derived::effective_component(any::<&Value>(), any::<usize>());
    let _: Option<derived::PodCount> =
        derived::min_available(any::<Option<&Value>>(), any::<Option<derived::PodCount>>());
    let _: &str = derived::object_message(any::<&Value>(), any::<&str>(), any::<&str>(), any::<&str>());
    let _: bool = derived::pods_ready(any::<&Value>(), any::<&str>());
    let _: Option<derived::PodCount> = derived::preferred_min_available(any::<&str>());
    let _: Result<Vec<derived::RoleHolder>, &'static str> =
        derived::role_holders(any::<&Value>(), any::<&str>());
}

fn items_of_diagnostic() {
    let _: Vec<diagnostic::Code> = diagnostic::Code::all().collect();
    let _: Option<diagnostic::Code> = diagnostic::Code::named(any::<&str>());
    let _: &'static str = diagnostic::Code::as_str(any::<diagnostic::Code>());
    let _: diagnostic::Severity = diagnostic::Code::severity(any::<diagnostic::Code>());
    let _: bool = diagnostic::Code::is_hazard(any::<diagnostic::Code>());
    let _: bool = diagnostic::Code::is_unreadable_input(any::<diagnostic::Code>());
    let _: [diagnostic::Code; _] = [
        diagnostic::Code::WRONG_TYPE,
        diagnostic::Code::MISSING_FIELD,
        diagnostic::Code::INVALID_VALUE,
        diagnostic::Code::DUPLICATE_NAME,
        diagnostic::Code::CONFLICTING_FIELDS,
        diagnostic::Code::UNSUPPORTED_FIELD,
        diagnostic::Code::UNKNOWN_FIELD,
        diagnostic::Code::DUPLICATE_KEY,
        diagnostic::Code::OBJECT_IGNORED,
        diagnostic::Code::DELETES_VOLUMES,
        diagnostic::Code::DELETES_LEADER,
        diagnostic::Code::LOSES_QUORUM,
        diagnostic::Code::NO_FAULT_TOLERANCE,
        diagnostic::Code::KEEPS_UNREADY_INSTANCE,
        diagnostic::Code::DELETES_UNNAMED_INSTANCE,
        diagnostic::Code::REPLACES_INSTANCE,
        diagnostic::Code::INSTANCE_STAYS_OFFLINE,
        diagnostic::Code::INSTANCE_IGNORED,
        diagnostic::Code::UNKNOWN_OFFLINE_INSTANCE,
        diagnostic::Code::PHANTOM_INSTANCE,
        diagnostic::Code::OVERLAPS_RUNNING_REQUEST,
        diagnostic::Code::REMOVES_SHARD,
        diagnostic::Code::AFFECTS_EVERY_SHARD,
        diagnostic::Code::MAY_NEVER_FINISH,
        diagnostic::Code::INSTANCE_NAME_CLASH,
        diagnostic::Code::GITOPS_MANAGED,
        diagnostic::Code::NO_CHANGE,
        diagnostic::Code::PARTLY_APPLIED,
        diagnostic::Code::UNREADABLE_INPUT,
        diagnostic::Code::INVALID_SYNTAX,
        diagnostic::Code::TAB_INDENTATION,
        diagnostic::Code::UNRENDERED_TEMPLATE,
        diagnostic::Code::EMPTY_INPUT,
        diagnostic::Code::NOTHING_TO_PLAN,
        diagnostic::Code::INPUT_TOO_LARGE,
        diagnostic::Code::NESTING_TOO_DEEP,
        diagnostic::Code::TOO_MANY_ALIASES,
        diagnostic::Code::INVALID_OPTION,
        diagnostic::Code::REQUEST_ALREADY_STARTED,
        diagnostic::Code::PLAN_CHANGED,
        diagnostic::Code::INVALID_ACCEPTANCE,
        diagnostic::Code::UNCHECKED,
        diagnostic::Code::WAITS_IN_QUEUE,
        diagnostic::Code::PROPOSAL_DIALECT,
        diagnostic::Code::REQUEST_EXISTS,
        diagnostic::Code::CLUSTER_NOT_FOUND,
        diagnostic::Code::EMPTY_REQUEST,
        diagnostic::Code::UNKNOWN_COMPONENT,
        diagnostic::Code::BACKUP_ON_SHARDING,
        diagnostic::Code::DEFINITION_NOT_FOUND,
        diagnostic::Code::SHARDS_ON_COMPONENT,
        diagnostic::Code::SHARDS_OUT_OF_RANGE,
        diagnostic::Code::NAMED_INSTANCE_ON_SHARDING,
        diagnostic::Code::NAMES_EXCEED_CHANGES,
        diagnostic::Code::MALFORMED_INSTANCE_NAME,
        diagnostic::Code::UNKNOWN_TEMPLATE,
        diagnostic::Code::TEMPLATE_SCALE_IN_TOO_LARGE,
        diagnostic::Code::NAMES_EXCEED_TEMPLATE_CHANGES,
        diagnostic::Code::TEMPLATE_EXISTS,
        diagnostic::Code::TEMPLATE_CHANGES_EXCEED_TOTAL,
        diagnostic::Code::BELOW_MIN_REPLICAS,
        diagnostic::Code::ABOVE_MAX_REPLICAS,
        diagnostic::Code::INSTANCE_IN_BOTH_LISTS,
        diagnostic::Code::QUEUE_FULL,
        diagnostic::Code::CLUSTER_PHASE_NOT_ALLOWED,
        diagnostic::Code::CLUSTER_STOPPED,
        diagnostic::Code::MIXED_SHARDING_REQUESTS,
        diagnostic::Code::DELETES_IN_FLIGHT_INSTANCE,
        diagnostic::Code::DUPLICATE_TO_OFFLINE,
        diagnostic::Code::INSTANCE_NOT_ONLINE,
        diagnostic::Code::DUPLICATE_TO_ONLINE,
        diagnostic::Code::INSTANCE_NOT_OFFLINE,
        diagnostic::Code::TEMPLATES_EXCEED_REPLICAS,
        diagnostic::Code::SHARD_TEMPLATES_EXCEED_SHARDS,
        diagnostic::Code::NOT_ENOUGH_ORDINALS,
        diagnostic::Code::INVERTED_ORDINAL_RANGE,
        diagnostic::Code::NEGATIVE_ORDINAL,
        diagnostic::Code::ORDINAL_OVERLAP,
        diagnostic::Code::SCALE_TO_ZERO_STALLS,
        diagnostic::Code::BACKUP_NOT_FOUND,
        diagnostic::Code::BACKUP_NOT_COMPLETED,
        diagnostic::Code::BACKUP_WITHOUT_VOLUMES,
        diagnostic::Code::BACKUP_TARGET_AMBIGUOUS,
        diagnostic::Code::CANCEL_NOT_SUPPORTED,
        diagnostic::Code::PLAN_TOO_LARGE,
        diagnostic::Code::BACKUP_NAMESPACE_NOT_ALLOWED,
        diagnostic::Code::SIMULATION_TOO_LARGE,
        diagnostic::Code::REQUEST_STALLS,
        diagnostic::Code::OPTION_UNUSED,
        diagnostic::Code::IMMUTABLE_FIELD,
        diagnostic::Code::INTEGER_OVERFLOW,
        diagnostic::Code::NO_DEFINITION,
        diagnostic::Code::UNKNOWN_TOPOLOGY,
        diagnostic::Code::NOT_IN_TOPOLOGY,
        diagnostic::Code::CLUSTER_BEING_DELETED,
        diagnostic::Code::PROGRESS_UNKNOWN,
        diagnostic::Code::INCOMPLETE_OBJECT,
        diagnostic::Code::UNKNOWN_DEFINITION,
        diagnostic::Code::OUTSIDE_DEFAULT_LIMITS,
        diagnostic::Code::DELETION_REFUSED,
        diagnostic::Code::RELEASE_DEPENDENT,
        diagnostic::Code::UNENFORCED_RULE,
        diagnostic::Code::INCOMPLETE_TLS,
        diagnostic::Code::INVALID_RESOURCES,
        diagnostic::Code::CLAIM_TEMPLATE_CHANGED,
        diagnostic::Code::UNKNOWN_LOG,
        diagnostic::Code::SERVICE_REF_CONFLICT,
        diagnostic::Code::INVALID_GOAL,
        diagnostic::Code::GOAL_UNREACHABLE,
        diagnostic::Code::NEEDS_CLUSTER_EDIT,
        diagnostic::Code::CONVERSION_CHANGES_PLAN,
        diagnostic::Code::CONVERTED_TOTAL,
    ];
    implements!(diagnostic::Code: Copy + Debug + Display + Ord + Send + Serialize + Sync);
    let diagnostic::Diagnostic { severity, code, message, help, path, source, pods, document, .. } = any();
    let _: (
        diagnostic::Severity,
        diagnostic::Code,
        String,
        String,
        String,
        Option<diagnostic::Source>,
        Vec<String>,
        Option<usize>,
    ) = (severity, code, message, help, path, source, pods, document);
    fn _diagnostic_new(code: diagnostic::Code, message: impl Into<String>, help: impl Into<String>) {
        let _: diagnostic::Diagnostic = diagnostic::Diagnostic::new(code, message, help);
    }
    fn _diagnostic_at(this: diagnostic::Diagnostic, document: Option<usize>, path: impl Into<String>) {
        let _: diagnostic::Diagnostic = diagnostic::Diagnostic::at(this, document, path);
    }
    let _: diagnostic::Diagnostic =
        diagnostic::Diagnostic::with_severity(any::<diagnostic::Diagnostic>(), any::<diagnostic::Severity>());
    fn _diagnostic_with_pods<S: AsRef<str>>(this: diagnostic::Diagnostic, pods: &[S]) {
        let _: diagnostic::Diagnostic = diagnostic::Diagnostic::with_pods(this, pods);
    }
    let _: bool = diagnostic::Diagnostic::is_error(any::<&diagnostic::Diagnostic>());
    implements!(diagnostic::Diagnostic: Clone + Debug + Eq + Send + Serialize + Sync);
    let _: Result<diagnostic::Policy, Box<diagnostic::Diagnostic>> =
        diagnostic::Policy::new(any::<&[String]>(), any::<&[String]>());
    diagnostic::Policy::apply(any::<&diagnostic::Policy>(), any::<&mut Vec<diagnostic::Diagnostic>>());
    implements!(diagnostic::Policy: Clone + Debug + Default + Send + Sync);
    match any() {
        diagnostic::Severity::Error | diagnostic::Severity::Warning | diagnostic::Severity::Note => {}
    }
    implements!(diagnostic::Severity: Copy + Debug + Ord + Send + Serialize + Sync);
    let diagnostic::Source { file, line, column, end_line, end_column } = any();
    let _: (String, u32, u32, u32, u32) = (file, line, column, end_line, end_column);
    implements!(diagnostic::Source: Clone + Debug + Eq + Send + Serialize + Sync);
    let _: bool = diagnostic::has_errors(any::<&[diagnostic::Diagnostic]>());
    let _: String = diagnostic::wording::counted(any::<i64>(), any::<&str>());
    fn _wording_did_you_mean<S: AsRef<str>>(name: &str, candidates: impl IntoIterator<Item = S>) {
        let _: String = diagnostic::wording::did_you_mean(name, candidates);
    }
    fn _wording_joined(items: impl IntoIterator<Item = String>, total: usize) {
        let _: String = diagnostic::wording::joined(items, total);
    }
    fn _wording_listed<S: AsRef<str>>(names: &[S]) {
        let _: String = diagnostic::wording::listed(names);
    }
    fn _wording_nearest<S: AsRef<str>>(name: &str, candidates: impl IntoIterator<Item = S>) {
        let _: Option<S> = diagnostic::wording::nearest(name, candidates);
    }
    let _: String = diagnostic::wording::quoted(any::<&str>());
}

fn items_of_explain() {
    let _: String = explain::Catalogue::to_list(any::<&explain::Catalogue>());
    let _: String = explain::Catalogue::to_markdown(any::<&explain::Catalogue>());
    let _: explain::Catalogue = explain::Catalogue::load();
    let _: &[explain::Entry] = explain::Catalogue::entries(any::<&explain::Catalogue>());
    let _: Option<&explain::Entry> =
        explain::Catalogue::get(any::<&explain::Catalogue>(), any::<diagnostic::Code>());
    implements!(explain::Catalogue: Clone + Debug + Send + Sync);
    let explain::Entry { code, group, summary, details, sample, near_miss, tested_in, .. } = any();
    let _: (
        diagnostic::Code,
        &'static str,
        String,
        String,
        explain::Sample,
        Option<explain::Sample>,
        Option<String>,
    ) = (code, group, summary, details, sample, near_miss, tested_in);
    let _: String = explain::Entry::to_text(any::<&explain::Entry>());
    let _: String = explain::Entry::to_markdown(any::<&explain::Entry>());
    implements!(explain::Entry: Clone + Debug + Send + Sync);
    let explain::Sample { manifests, command, .. } = any();
    let _: (String, String) = (manifests, command);
    implements!(explain::Sample: Clone + Debug + Eq + Send + Sync);
}

fn items_of_input() {
    let input::Document { value, .. } = any();
    let _: Value = value;
    implements!(input::Document: Clone + Debug + Send + Sync);
    let input::File { name, text } = any();
    let _: (String, String) = (name, text);
    fn _file_new(name: impl Into<String>, text: impl Into<String>) {
        let _: input::File = input::File::new(name, text);
    }
    implements!(input::File: Clone + Debug + Eq + Send + Sync);
    fn _input_from_text(text: impl Into<String>) {
        let _: input::Input = input::Input::from_text(text);
    }
    fn _input_from_files(files: impl IntoIterator<Item = input::File>) {
        let _: input::Input = input::Input::from_files(files);
    }
    fn _input_from_values(values: impl IntoIterator<Item = Value>) {
        let _: input::Input = input::Input::from_values(values);
    }
    input::Input::add_file(any::<&mut input::Input>(), any::<input::File>());
    input::Input::add_value(any::<&mut input::Input>(), any::<Value>());
    input::Input::set_default_namespace(any::<&mut input::Input>(), any::<&str>());
    input::Input::add_diagnostic(any::<&mut input::Input>(), any::<diagnostic::Diagnostic>());
    let _: &[input::File] = input::Input::files(any::<&input::Input>());
    let _: &[input::Document] = input::Input::documents(any::<&input::Input>());
    let _: &Value = input::Input::object(any::<&input::Input>(), any::<Option<usize>>());
    let _: &api::Objects = input::Input::objects(any::<&input::Input>());
    let _: &[diagnostic::Diagnostic] = input::Input::diagnostics(any::<&input::Input>());
    let _: bool = input::Input::is_readable(any::<&input::Input>());
    let _: Option<diagnostic::Source> =
        input::Input::source(any::<&input::Input>(), any::<usize>(), any::<&str>());
    input::Input::locate(any::<&input::Input>(), any::<&mut [diagnostic::Diagnostic]>());
    let _: &str = input::Input::UNNAMED;
    implements!(input::Input: Clone + Debug + Default + Send + Sync);
    let _: usize = input::MAX_BYTES;
    let _: usize = input::MAX_DEPTH;
    let _: usize = input::MAX_NODES;
    let input::Redacted { version, ok, diagnostics, text, kept, left_out, .. } = any();
    let _: (u32, bool, Vec<diagnostic::Diagnostic>, String, Vec<String>, Vec<String>) =
        (version, ok, diagnostics, text, kept, left_out);
    implements!(input::Redacted: Clone + Debug + Default + Send + Serialize + Sync);
    let _: Result<Value, Box<diagnostic::Diagnostic>> = input::parse_json(any::<&str>());
    let _: input::Redacted = input::redact(any::<&input::Input>());
    let _: Option<Value> = input::redact_object(any::<&Value>());
    let _: String = input::to_yaml(any::<&Value>());
    let _: diagnostic::Diagnostic = input::too_large(any::<&str>());
}

fn items_of_instances() {
    let instances::Assignment(f0) = any();
    let _: Vec<(Arc<str>, instances::OrdinalSet)> = f0;
    implements!(instances::Assignment: Clone + Debug + Default + Eq + From<&'static api::InstanceSet> + Send + Sync);
    let instances::Group { template, wanted, ordinals, declared, offline, .. } = any();
    let _: (Arc<str>, i64, instances::OrdinalSet, instances::OrdinalSet, instances::OrdinalSet) =
        (template, wanted, ordinals, declared, offline);
    implements!(instances::Group: Clone + Debug + Default + Eq + Send + Sync);
    let instances::GroupClaim { template, prefix, .. } = any();
    let _: (&api::ClaimTemplate, String) = (template, prefix);
    implements!(instances::GroupClaim<'_>: Clone + Debug + Send + Sync);
    let _: instances::Layout =
        instances::Layout::real(any::<&str>(), any::<&api::WorkloadSpec>(), any::<&instances::Assignment>());
    let _: instances::Layout = instances::Layout::predicted(any::<&str>(), any::<&api::Shape>());
    let _: Option<(&str, i64)> = instances::Layout::split(any::<&instances::Layout>(), any::<&str>());
    let _: &str = instances::Layout::workload(any::<&instances::Layout>());
    let _: bool = instances::Layout::is_flat(any::<&instances::Layout>());
    let _: &[instances::Group] = instances::Layout::groups(any::<&instances::Layout>());
    let _: Option<&instances::Group> = instances::Layout::group(any::<&instances::Layout>(), any::<&str>());
    let _: &str = instances::Layout::stem(any::<&instances::Layout>(), any::<&instances::Group>());
    let _: String = instances::Layout::prefix(any::<&instances::Layout>(), any::<&instances::Group>());
    let _: String =
        instances::Layout::name(any::<&instances::Layout>(), any::<&instances::Group>(), any::<i64>());
    let _: Cow<'_, instances::OrdinalSet> =
        instances::Layout::ordinals_with_stem(any::<&instances::Layout>(), any::<&str>());
    let _: &instances::OrdinalSet =
        instances::Layout::offline_with_stem(any::<&instances::Layout>(), any::<&str>());
    let _: Option<(&instances::Group, i64)> =
        instances::Layout::find(any::<&instances::Layout>(), any::<&str>());
    let _: bool = instances::Layout::contains(any::<&instances::Layout>(), any::<&str>());
    let _: i64 = instances::Layout::len(any::<&instances::Layout>());
    let _: bool = instances::Layout::is_empty(any::<&instances::Layout>());
    let _: Vec<instances::PodName> = instances::Layout::pods(any::<&instances::Layout>()).collect();
    let _: Vec<String> = instances::Layout::first_names(any::<&instances::Layout>(), any::<usize>());
    let _: instances::Layout =
        instances::Layout::without(any::<&instances::Layout>(), any::<&instances::Layout>());
    let _: instances::Layout =
        instances::Layout::shared_with(any::<&instances::Layout>(), any::<&instances::Layout>());
    let _: instances::Assignment = instances::Layout::assignment(any::<&instances::Layout>());
    implements!(instances::Layout: Clone + Debug + Default + Eq + Send + Sync);
    let _: instances::OrdinalSet = instances::OrdinalSet::from_ranges(any::<Vec<(i64, i64)>>());
    let _: instances::OrdinalSet = instances::OrdinalSet::unbounded();
    let _: &[(i64, i64)] = instances::OrdinalSet::runs(any::<&instances::OrdinalSet>());
    let _: Vec<i64> = instances::OrdinalSet::iter(any::<&instances::OrdinalSet>()).collect();
    let _: i64 = instances::OrdinalSet::len(any::<&instances::OrdinalSet>());
    let _: bool = instances::OrdinalSet::is_empty(any::<&instances::OrdinalSet>());
    let _: Option<i64> = instances::OrdinalSet::last(any::<&instances::OrdinalSet>());
    let _: bool = instances::OrdinalSet::contains(any::<&instances::OrdinalSet>(), any::<i64>());
    let _: instances::OrdinalSet =
        instances::OrdinalSet::union(any::<&instances::OrdinalSet>(), any::<&instances::OrdinalSet>());
    let _: instances::OrdinalSet =
        instances::OrdinalSet::intersection(any::<&instances::OrdinalSet>(), any::<&instances::OrdinalSet>());
    let _: instances::OrdinalSet =
        instances::OrdinalSet::without(any::<&instances::OrdinalSet>(), any::<&instances::OrdinalSet>());
    let _: instances::OrdinalSet =
        instances::OrdinalSet::lowest(any::<instances::OrdinalSet>(), any::<i64>());
    let _: instances::OrdinalSet = instances::OrdinalSet::EMPTY;
    implements!(instances::OrdinalSet: Clone + Debug + Default + Eq + From<&'static api::Ordinals> + FromIterator<(i64, i64)> + Send + Sync);
    let instances::PodName { name, template, ordinal, .. } = any();
    let _: (String, Arc<str>, i64) = (name, template, ordinal);
    implements!(instances::PodName: Clone + Debug + Eq + Send + Sync);
    let instances::ShardSet { template, spec, named, unnamed, .. } = any();
    let _: (&str, Cow<'_, api::WorkloadSpec>, Vec<String>, i64) = (template, spec, named, unnamed);
    implements!(instances::ShardSet<'_>: Clone + Debug + Send + Sync);
    let _: Vec<instances::GroupClaim<'_>> = instances::claims(
        any::<&api::WorkloadSpec>(),
        any::<&instances::Layout>(),
        any::<&instances::Group>(),
    );
    let _: Vec<diagnostic::Diagnostic> =
        instances::faults(any::<&api::Cluster>(), any::<&api::Component>(), any::<&api::Objects>());
    let _: Vec<instances::ShardSet<'_>> =
        instances::shard_sets(any::<&api::Component>(), any::<&[api::Shard]>());
    let _: String = instances::unnamed_shard(any::<&str>());
}

fn items_of_plan() {
    let plan::Capacity { cpu, memory, storage, .. } = any();
    let _: (api::Quantity, api::Quantity, api::Quantity) = (cpu, memory, storage);
    implements!(plan::Capacity: Clone + Debug + Default + Eq + Send + Serialize + Sync);
    match any() {
        plan::ChangeKind::Request | plan::ChangeKind::Edit | plan::ChangeKind::Rollback => {}
        _ => {}
    }
    implements!(plan::ChangeKind: Copy + Debug + Default + Eq + Send + Serialize + Sync);
    let plan::ClusterMap { cluster, namespace, components, .. } = any();
    let _: (String, Option<String>, Vec<plan::ComponentMap>) = (cluster, namespace, components);
    implements!(plan::ClusterMap: Clone + Debug + Default + Eq + Send + Serialize + Sync);
    let plan::ComponentMap { name, fate, counts, workloads, .. } = any();
    let _: (String, plan::Fate, plan::Counts, Vec<plan::WorkloadMap>) = (name, fate, counts, workloads);
    implements!(plan::ComponentMap: Clone + Debug + Default + Eq + Send + Serialize + Sync);
    let plan::ComponentPlan {
        name, fate, before, after, create, delete, shard_changes, volumes, totals, ..
    } = any();
    let _: (
        String,
        plan::Fate,
        plan::Counts,
        plan::Counts,
        Vec<plan::PodChange>,
        Vec<plan::PodChange>,
        Option<plan::ShardChanges>,
        plan::Volumes,
        plan::Totals,
    ) = (name, fate, before, after, create, delete, shard_changes, volumes, totals);
    let _: bool = plan::ComponentPlan::changes_anything(any::<&plan::ComponentPlan>());
    implements!(plan::ComponentPlan: Clone + Debug + Default + Eq + Send + Serialize + Sync);
    let plan::Counts { replicas, instances, offline_instances, shards, .. } = any();
    let _: (i64, Vec<plan::TemplateCount>, Arc<[Arc<str>]>, Option<i64>) =
        (replicas, instances, offline_instances, shards);
    implements!(plan::Counts: Clone + Debug + Default + Eq + From<&'static api::Component> + Send + Serialize + Sync);
    let plan::Disk { name, prefix, size, .. } = any();
    let _: (String, String, Option<api::Quantity>) = (name, prefix, size);
    implements!(plan::Disk: Clone + Debug + Default + Eq + Send + Serialize + Sync);
    match any() {
        plan::Fate::Kept | plan::Fate::Created | plan::Fate::Deleted | plan::Fate::Offline => {}
        _ => {}
    }
    implements!(plan::Fate: Copy + Debug + Default + Eq + Send + Serialize + Sync);
    match any() {
        plan::Form::Request | plan::Form::Patch => {}
        _ => {}
    }
    implements!(plan::Form: Copy + Debug + Default + DeserializeOwned + Eq + Send + Serialize + Sync);
    let plan::Goal {
        cluster,
        namespace,
        component,
        replicas,
        remove,
        replace,
        restore,
        templates,
        shards,
        keep,
        keep_leader,
        form,
        name,
        supersedes,
        ..
    } = any();
    let _: (
        Option<String>,
        Option<String>,
        Option<String>,
        Option<i32>,
        Vec<String>,
        Vec<String>,
        Vec<String>,
        IndexMap<String, i32>,
        Option<i32>,
        Vec<String>,
        bool,
        plan::Form,
        Option<String>,
        Option<String>,
    ) = (
        cluster,
        namespace,
        component,
        replicas,
        remove,
        replace,
        restore,
        templates,
        shards,
        keep,
        keep_leader,
        form,
        name,
        supersedes,
    );
    implements!(plan::Goal: Clone + Debug + Default + DeserializeOwned + Send + Sync);
    let plan::GroupMap { template, prefix, runs, disks, .. } = any();
    let _: (Arc<str>, String, Vec<plan::Run>, Vec<plan::Disk>) = (template, prefix, runs, disks);
    implements!(plan::GroupMap: Clone + Debug + Default + Eq + Send + Serialize + Sync);
    let _: i64 = plan::MAX_LISTED_PODS;
    let plan::ObservedPod { name, role, leader, ready, .. } = any();
    let _: (String, Option<String>, bool, Option<bool>) = (name, role, leader, ready);
    implements!(plan::ObservedPod: Clone + Debug + Default + Eq + Send + Serialize + Sync);
    let plan::Options { each, deny, allow, pod_map, complete, .. } = any();
    let _: (bool, Vec<String>, Vec<String>, bool, Vec<api::Kind>) = (each, deny, allow, pod_map, complete);
    implements!(plan::Options: Clone + Debug + Default + DeserializeOwned + Send + Sync);
    let plan::Outcome { plan, after, .. } = any();
    let _: (plan::Plan, Vec<api::Component>) = (plan, after);
    implements!(plan::Outcome: Clone + Debug + Send + Sync);
    let plan::Plan {
        cluster,
        namespace,
        request,
        kind,
        ok,
        aborts,
        diagnostics,
        components,
        totals,
        source,
        cluster_source,
        map,
        patch,
        document,
        ..
    } = any();
    let _: (
        String,
        Option<String>,
        Option<String>,
        plan::ChangeKind,
        bool,
        Vec<String>,
        Vec<diagnostic::Diagnostic>,
        Vec<plan::ComponentPlan>,
        plan::Totals,
        Option<diagnostic::Source>,
        Option<diagnostic::Source>,
        Option<plan::ClusterMap>,
        Option<String>,
        Option<usize>,
    ) = (
        cluster,
        namespace,
        request,
        kind,
        ok,
        aborts,
        diagnostics,
        components,
        totals,
        source,
        cluster_source,
        map,
        patch,
        document,
    );
    implements!(plan::Plan: Clone + Debug + Default + Eq + Send + Serialize + Sync);
    let plan::PodChange { name, template, ordinal, reason, why, role, .. } = any();
    let _: (String, Arc<str>, i64, plan::Reason, &'static str, Option<String>) =
        (name, template, ordinal, reason, why, role);
    implements!(plan::PodChange: Clone + Debug + Default + Eq + Send + Serialize + Sync);
    match any() {
        plan::Reason::LowestFreeOrdinal
        | plan::Reason::Replacement
        | plan::Reason::BroughtOnline
        | plan::Reason::NewTemplate
        | plan::Reason::NewComponent
        | plan::Reason::Started
        | plan::Reason::HighestOrdinal
        | plan::Reason::TakenOffline
        | plan::Reason::Displaced
        | plan::Reason::Renumbered
        | plan::Reason::TemplateRemoved
        | plan::Reason::ShardRemoved
        | plan::Reason::ComponentRemoved
        | plan::Reason::Stopped => {}
        _ => {}
    }
    let _: &'static str = plan::Reason::explain(any::<plan::Reason>());
    implements!(plan::Reason: Copy + Debug + Default + Eq + Send + Serialize + Sync);
    let plan::Report { version, ok, diagnostics, plans, present, .. } = any();
    let _: (u32, bool, Vec<diagnostic::Diagnostic>, Vec<plan::Plan>, Option<Vec<plan::ClusterMap>>) =
        (version, ok, diagnostics, plans, present);
    let _: Vec<&diagnostic::Diagnostic> = plan::Report::all_diagnostics(any::<&plan::Report>()).collect();
    let _: u32 = plan::Report::VERSION;
    implements!(plan::Report: Clone + Debug + Default + Eq + Send + Serialize + Sync);
    let plan::Run { first, last, fate, .. } = any();
    let _: (i64, i64, plan::Fate) = (first, last, fate);
    implements!(plan::Run: Clone + Debug + Default + Eq + Send + Serialize + Sync);
    let plan::ShardChanges { created, deleted, deleted_names, .. } = any();
    let _: (i64, i64, Vec<String>) = (created, deleted, deleted_names);
    implements!(plan::ShardChanges: Clone + Debug + Default + Eq + Send + Serialize + Sync);
    let plan::Suggestion {
        version, ok, diagnostics, form, text, request, patch, edited_cluster, plan, ..
    } = any();
    let _: (
        u32,
        bool,
        Vec<diagnostic::Diagnostic>,
        plan::Form,
        String,
        Option<String>,
        Option<String>,
        Option<String>,
        Option<plan::Plan>,
    ) = (version, ok, diagnostics, form, text, request, patch, edited_cluster, plan);
    implements!(plan::Suggestion: Clone + Debug + Default + Send + Serialize + Sync);
    let plan::TemplateCount { name, replicas, .. } = any();
    let _: (Arc<str>, i64) = (name, replicas);
    implements!(plan::TemplateCount: Clone + Debug + Default + Eq + Send + Serialize + Sync);
    let plan::Totals {
        pods_created,
        pods_deleted,
        volumes_created,
        volumes_deleted,
        volumes_kept,
        capacity,
        ..
    } = any();
    let _: (i64, i64, i64, i64, i64, plan::Capacity) =
        (pods_created, pods_deleted, volumes_created, volumes_deleted, volumes_kept, capacity);
    implements!(plan::Totals: Clone + Debug + Default + Eq + Send + Serialize + Sync);
    let plan::Volume { name, pod, size, .. } = any();
    let _: (String, String, Option<api::Quantity>) = (name, pod, size);
    implements!(plan::Volume: Clone + Debug + Default + Eq + Send + Serialize + Sync);
    let plan::Volumes { create, delete, keep, reuse, .. } = any();
    let _: (Vec<plan::Volume>, Vec<plan::Volume>, Vec<plan::Volume>, Vec<plan::Volume>) =
        (create, delete, keep, reuse);
    implements!(plan::Volumes: Clone + Debug + Default + Eq + Send + Serialize + Sync);
    let plan::WorkloadMap { name, named, count, shard_template, fate, groups, observed, .. } = any();
    let _: (String, bool, i64, String, plan::Fate, Vec<plan::GroupMap>, Vec<plan::ObservedPod>) =
        (name, named, count, shard_template, fate, groups, observed);
    implements!(plan::WorkloadMap: Clone + Debug + Default + Eq + Send + Serialize + Sync);
    let _: Vec<diagnostic::Diagnostic> = plan::check_request(
        any::<&api::Objects>(),
        any::<&api::Cluster>(),
        any::<&api::OpsRequest>(),
        any::<&plan::Options>(),
    );
    let _: Result<api::Component, Box<diagnostic::Diagnostic>> =
        plan::derive(any::<&api::Cluster>(), any::<&api::Component>(), any::<&api::Entry>());
    let _: plan::Report = plan::plan(any::<&input::Input>(), any::<&plan::Options>());
    let _: plan::Outcome = plan::plan_admitted(
        any::<&api::Objects>(),
        any::<&api::Cluster>(),
        any::<&api::OpsRequest>(),
        any::<&plan::Options>(),
    );
    let _: plan::Suggestion = plan::suggest(any::<&input::Input>(), any::<&plan::Goal>());
    let _: plan::Suggestion = plan::suggest_all(any::<&input::Input>(), any::<&[plan::Goal]>());
}

fn items_of_progress() {
    let progress::ComponentProgress { name, phase, message, details, .. } = any();
    let _: (String, String, String, Vec<progress::Detail>) = (name, phase, message, details);
    implements!(progress::ComponentProgress: Clone + Debug + Default + Send + Sync);
    let _: Duration = progress::DEFAULT_FAILURE_GRACE;
    let progress::Detail { group, object_key, status, message, start_time, end_time, .. } = any();
    let _: (String, String, progress::DetailStatus, String, Option<String>, Option<String>) =
        (group, object_key, status, message, start_time, end_time);
    let _: Vec<progress::Detail> = progress::Detail::read_all(any::<&Value>());
    implements!(progress::Detail: Clone + Debug + Default + Eq + Send + Serialize + Sync);
    match any() {
        progress::DetailStatus::Pending
        | progress::DetailStatus::Processing
        | progress::DetailStatus::Succeed
        | progress::DetailStatus::Failed => {}
    }
    let _: &'static str = progress::DetailStatus::as_str(any::<progress::DetailStatus>());
    let _: bool = progress::DetailStatus::is_completed(any::<progress::DetailStatus>());
    implements!(progress::DetailStatus: Copy + Debug + Default + Eq + Send + Serialize + Sync);
    let progress::Progress { completed, expected, components, failed, overtaken, .. } = any();
    let _: (usize, usize, Vec<progress::ComponentProgress>, Vec<String>, Vec<String>) =
        (completed, expected, components, failed, overtaken);
    let _: bool = progress::Progress::is_over(any::<&progress::Progress>());
    implements!(progress::Progress: Clone + Debug + Default + Display + Send + Sync);
    let _: Result<progress::Progress, String> = progress::Supplied::progress(
        any::<&progress::Supplied<'_>>(),
        any::<&Value>(),
        any::<&Value>(),
        any::<Timestamp>(),
    );
    implements!(progress::Supplied<'_>: Debug + Default + FromIterator<&'static Value> + Send + Sync);
}

fn items_of_reconcile() {
    let _: &str = reconcile::APPLIED_ANNOTATION;
    match any() {
        reconcile::Action::Confirm { key, version } => {
            let _: (reconcile::Key, Option<String>) = (key, version);
        }
        reconcile::Action::ProbeFence { key, patch } => {
            let _: (reconcile::Key, Value) = (key, patch);
        }
        reconcile::Action::Write(f0) => {
            let _: reconcile::Write = f0;
        }
    }
    implements!(reconcile::Action: Clone + Debug + PartialEq + Send + Sync);
    match any() {
        reconcile::Change::Patch(f0) => {
            let _: Value = f0;
        }
        reconcile::Change::PatchStatus(f0) => {
            let _: Value = f0;
        }
        reconcile::Change::Replace(f0) => {
            let _: Value = f0;
        }
        reconcile::Change::Create(f0) => {
            let _: Value = f0;
        }
        reconcile::Change::Delete { uid, version } => {
            let _: (String, String) = (uid, version);
        }
    }
    implements!(reconcile::Change: Clone + Debug + PartialEq + Send + Sync);
    let reconcile::Event { request, uid, warning, reason, message, .. } = any();
    let _: (reconcile::Key, String, bool, &'static str, String) = (request, uid, warning, reason, message);
    implements!(reconcile::Event: Clone + Debug + Eq + Send + Sync);
    let reconcile::Finding { request, verdict, message, .. } = any();
    let _: (reconcile::Key, reconcile::Verdict, String) = (request, verdict, message);
    implements!(reconcile::Finding: Clone + Debug + Eq + Send + Sync);
    let reconcile::Key { resource, namespace, name } = any();
    let _: (reconcile::Resource, String, String) = (resource, namespace, name);
    let _: reconcile::Key = reconcile::Key::new(any::<reconcile::Resource>(), any::<&str>(), any::<&str>());
    let _: reconcile::Key = reconcile::Key::request(any::<&str>(), any::<&str>());
    implements!(reconcile::Key: Clone + Debug + Display + Hash + Ord + Send + Sync);
    match any() {
        reconcile::Mode::Observe | reconcile::Mode::Exclusive | reconcile::Mode::Fenced => {}
    }
    implements!(reconcile::Mode: Copy + Debug + Default + Eq + Send + Sync);
    struct OwnObserved;
    impl reconcile::Observed for OwnObserved {
        fn get(&self, _: &reconcile::Key) -> Option<Arc<Value>> {
            any()
        }
        fn of_cluster(&self, _: reconcile::Resource, _: &str, _: &str) -> Vec<Arc<Value>> {
            any()
        }
        fn clusters_holding(&self, _: &str, _: &str) -> Vec<Arc<Value>> {
            any()
        }
    }
    let _: Vec<reconcile::Finding> = reconcile::Observer::look(
        any::<&mut reconcile::Observer>(),
        any::<&dyn reconcile::Observed>(),
        any::<&reconcile::Key>(),
        any::<&reconcile::Settings>(),
    );
    implements!(reconcile::Observer: Debug + Default + Send + Sync);
    match any() {
        reconcile::Resource::OpsRequest
        | reconcile::Resource::Cluster
        | reconcile::Resource::Component
        | reconcile::Resource::ComponentDefinition
        | reconcile::Resource::ShardingDefinition
        | reconcile::Resource::InstanceSet
        | reconcile::Resource::Pod
        | reconcile::Resource::Backup
        | reconcile::Resource::Restore
        | reconcile::Resource::ConfigMap => {}
    }
    let _: &'static str = reconcile::Resource::kind(any::<reconcile::Resource>());
    let _: &'static str = reconcile::Resource::api_version(any::<reconcile::Resource>());
    let _: bool = reconcile::Resource::is_namespaced(any::<reconcile::Resource>());
    let _: &[reconcile::Resource] = reconcile::Resource::ALL;
    implements!(reconcile::Resource: Copy + Debug + Hash + Ord + Send + Sync);
    let reconcile::Settings {
        mode,
        deny,
        allow,
        backup_namespaces,
        default_storage_class,
        failure_grace,
        updating_grace,
        ..
    } = any();
    let _: (reconcile::Mode, Vec<String>, Vec<String>, Vec<String>, Option<String>, Duration, Duration) =
        (mode, deny, allow, backup_namespaces, default_storage_class, failure_grace, updating_grace);
    let _: reconcile::Settings = reconcile::Settings::new(any::<reconcile::Mode>());
    let _: Result<diagnostic::Policy, Box<diagnostic::Diagnostic>> =
        reconcile::Settings::policy(any::<&reconcile::Settings>());
    implements!(reconcile::Settings: Clone + Debug + Default + Send + Sync);
    let reconcile::Step { actions, wake, problem, .. } = any();
    let _: (Vec<reconcile::Action>, Option<Timestamp>, Option<reconcile::Event>) = (actions, wake, problem);
    implements!(reconcile::Step: Clone + Debug + Default + PartialEq + Send + Sync);
    match any() {
        reconcile::Verdict::Planned
        | reconcile::Verdict::Refused
        | reconcile::Verdict::Matched
        | reconcile::Verdict::Differed
        | reconcile::Verdict::Inconclusive => {}
        _ => {}
    }
    let _: &'static str = reconcile::Verdict::as_str(any::<reconcile::Verdict>());
    implements!(reconcile::Verdict: Copy + Debug + Eq + Send + Sync);
    let reconcile::Write { key, change, events, scales, .. } = any();
    let _: (reconcile::Key, reconcile::Change, Vec<reconcile::Event>, bool) = (key, change, events, scales);
    let _: &'static str = reconcile::Write::failure_reason(any::<&reconcile::Write>());
    implements!(reconcile::Write: Clone + Debug + PartialEq + Send + Sync);
    let _: Value = reconcile::fence_patch();
    let _: reconcile::Step = reconcile::reject(
        any::<&dyn reconcile::Observed>(),
        any::<&reconcile::Key>(),
        any::<Timestamp>(),
        any::<&reconcile::Settings>(),
        any::<&str>(),
    );
    let _: Vec<String> = reconcile::requests_of(any::<&Value>());
    let _: reconcile::Step = reconcile::step(
        any::<&dyn reconcile::Observed>(),
        any::<&reconcile::Key>(),
        any::<Timestamp>(),
        any::<&reconcile::Settings>(),
    );
}

fn items_of_render() {
    let render::TextOptions { color, width, all, .. } = any();
    let _: (bool, Option<usize>, bool) = (color, width, all);
    implements!(render::TextOptions: Copy + Debug + Default + Send + Sync);
    let _: String = render::github(any::<&plan::Report>());
    let _: String = render::github_diagnostics(any::<&[diagnostic::Diagnostic]>());
    let _: String = render::markdown(any::<&plan::Report>());
    let _: String = render::markdown_diagnostics(any::<&[diagnostic::Diagnostic]>());
    let _: String = render::printable(any::<&str>());
    let _: Value = render::sarif(any::<&plan::Report>());
    let _: Value = render::sarif_diagnostics(any::<&[diagnostic::Diagnostic]>());
    let _: String =
        render::text(any::<&plan::Report>(), any::<&input::Input>(), any::<render::TextOptions>());
    let _: String = render::text_diagnostics(
        any::<&[diagnostic::Diagnostic]>(),
        any::<&input::Input>(),
        any::<render::TextOptions>(),
    );
    let _: String =
        render::text_plan(any::<&plan::Plan>(), any::<&input::Input>(), any::<render::TextOptions>());
}

fn items_of_simulate() {
    match any() {
        simulate::Actor::User | simulate::Actor::Controller | simulate::Actor::Workload => {}
        _ => {}
    }
    implements!(simulate::Actor: Copy + Debug + Eq + Send + Serialize + Sync);
    let simulate::Model { fail_pods, fail_restore, .. } = any();
    let _: (Vec<String>, bool) = (fail_pods, fail_restore);
    let _: Result<simulate::Model, simulate::TooLarge> = simulate::Model::new(
        any::<&mut simulate::Store>(),
        any::<reconcile::Key>(),
        any::<&api::Cluster>(),
        any::<Vec<String>>(),
        any::<bool>(),
    );
    let _: usize = simulate::Model::size(any::<&simulate::Model>());
    let _: Vec<(&str, simulate::PodState)> = simulate::Model::pods(any::<&simulate::Model>()).collect();
    let _: Result<Option<simulate::Tick>, simulate::TooLarge> =
        simulate::Model::tick(any::<&mut simulate::Model>(), any::<&mut simulate::Store>());
    implements!(simulate::Model: Clone + Debug + Send + Sync);
    match any() {
        simulate::PodState::Absent
        | simulate::PodState::Starting
        | simulate::PodState::Ready
        | simulate::PodState::Failed
        | simulate::PodState::Terminating => {}
        _ => {}
    }
    implements!(simulate::PodState: Copy + Debug + Eq + Send + Serialize + Sync);
    let simulate::PodUpdate { name, component, state, progress, .. } = any();
    let _: (String, String, simulate::PodState, String) = (name, component, state, progress);
    implements!(simulate::PodUpdate: Clone + Debug + Eq + Send + Serialize + Sync);
    let simulate::RequestState { name, phase, progress, message, .. } = any();
    let _: (String, String, String, String) = (name, phase, progress, message);
    implements!(simulate::RequestState: Clone + Debug + Eq + Send + Serialize + Sync);
    let simulate::SimulateOptions {
        fail_pods, fail_restore, cancel_at, second, second_at, deny, allow, ..
    } = any();
    let _: (Vec<String>, bool, Option<u32>, Option<String>, Option<u32>, Vec<String>, Vec<String>) =
        (fail_pods, fail_restore, cancel_at, second, second_at, deny, allow);
    implements!(simulate::SimulateOptions: Clone + Debug + Default + DeserializeOwned + Send + Sync);
    let simulate::Simulation { version, ok, diagnostics, timeline, requests, .. } = any();
    let _: (
        u32,
        bool,
        Vec<diagnostic::Diagnostic>,
        Vec<simulate::TimelineStep>,
        Vec<simulate::RequestState>,
    ) = (version, ok, diagnostics, timeline, requests);
    implements!(simulate::Simulation: Clone + Debug + Default + Send + Serialize + Sync);
    let simulate::Store { now, objects, .. } = any();
    let _: (Timestamp, IndexMap<reconcile::Key, Arc<Value>>) = (now, objects);
    let _: u64 = simulate::Store::revision(any::<&simulate::Store>());
    simulate::Store::create(any::<&mut simulate::Store>(), any::<reconcile::Key>(), any::<Value>());
    simulate::Store::update(
        any::<&mut simulate::Store>(),
        any::<&reconcile::Key>(),
        any::<&mut dyn FnMut(&mut Value)>(),
    );
    simulate::Store::patch(any::<&mut simulate::Store>(), any::<&reconcile::Key>(), any::<&Value>());
    simulate::Store::delete(any::<&mut simulate::Store>(), any::<&reconcile::Key>());
    let _: bool = simulate::Store::perform(any::<&mut simulate::Store>(), any::<&reconcile::Action>());
    let _: IntoIter<(&reconcile::Key, &Arc<Value>)> =
        simulate::Store::list(any::<&simulate::Store>(), any::<reconcile::Resource>(), any::<&str>());
    implements!(simulate::Store: Clone + Debug + Default + Send + Sync + reconcile::Observed);
    let simulate::Tick { note, pods } = any();
    let _: (String, Vec<(String, String, simulate::PodState)>) = (note, pods);
    implements!(simulate::Tick: Clone + Debug + Default + Send + Sync);
    let simulate::TimelineEvent { request, kind, reason, message, .. } = any();
    let _: (String, &'static str, &'static str, String) = (request, kind, reason, message);
    implements!(simulate::TimelineEvent: Clone + Debug + Eq + Send + Serialize + Sync);
    let simulate::TimelineStep {
        step,
        time,
        actor,
        summary,
        cluster,
        cluster_phase,
        requests,
        pods,
        events,
        ..
    } = any();
    let _: (
        u32,
        u32,
        simulate::Actor,
        String,
        String,
        String,
        Vec<simulate::RequestState>,
        Vec<simulate::PodUpdate>,
        Vec<simulate::TimelineEvent>,
    ) = (step, time, actor, summary, cluster, cluster_phase, requests, pods, events);
    implements!(simulate::TimelineStep: Clone + Debug + Send + Serialize + Sync);
    implements!(simulate::TooLarge: Copy + Debug + Send + Sync);
    let _: simulate::Simulation =
        simulate::simulate(any::<&input::Input>(), any::<&simulate::SimulateOptions>());
}

fn items_of_status() {
    match any() {
        status::Basis::Stored | status::Basis::Plan | status::Basis::PodAge => {}
        _ => {}
    }
    implements!(status::Basis: Copy + Debug + Default + Eq + Send + Serialize + Sync);
    let status::ClusterStatus {
        name,
        namespace,
        phase,
        stored_phase,
        components,
        shardings,
        conditions,
        condition_messages,
        observed_generation,
        cluster_def_generation,
        ..
    } = any();
    let _: (
        String,
        Option<String>,
        String,
        String,
        IndexMap<String, status::PartStatus>,
        IndexMap<String, status::PartStatus>,
        Vec<status::Condition>,
        Map<String, Value>,
        Option<i64>,
        Option<i64>,
    ) = (
        name,
        namespace,
        phase,
        stored_phase,
        components,
        shardings,
        conditions,
        condition_messages,
        observed_generation,
        cluster_def_generation,
    );
    implements!(status::ClusterStatus: Clone + Debug + Default + Eq + Send + Serialize + Sync);
    let status::Condition { kind, status, reason, .. } = any();
    let _: (String, String, String) = (kind, status, reason);
    implements!(status::Condition: Clone + Debug + Eq + Send + Serialize + Sync);
    let status::Options { names, complete, .. } = any();
    let _: (Vec<String>, Vec<api::Kind>) = (names, complete);
    implements!(status::Options: Clone + Debug + Default + Send + Sync);
    let status::PartStatus { phase, pods_ready, observed_generation, .. } = any();
    let _: (String, Option<bool>, Option<i64>) = (phase, pods_ready, observed_generation);
    implements!(status::PartStatus: Clone + Debug + Default + Eq + Send + Serialize + Sync);
    let status::RequestComponent { name, phase, message, last_failed_time, progress_details, .. } = any();
    let _: (String, String, String, Option<String>, Vec<progress::Detail>) =
        (name, phase, message, last_failed_time, progress_details);
    implements!(status::RequestComponent: Clone + Debug + Default + Eq + Send + Serialize + Sync);
    let status::RequestStatus {
        name,
        namespace,
        cluster,
        kind,
        phase,
        stored_phase,
        progress,
        basis,
        components,
        recheck_after_seconds,
        ..
    } = any();
    let _: (
        String,
        Option<String>,
        String,
        String,
        String,
        String,
        String,
        status::Basis,
        Vec<status::RequestComponent>,
        Option<i64>,
    ) = (
        name,
        namespace,
        cluster,
        kind,
        phase,
        stored_phase,
        progress,
        basis,
        components,
        recheck_after_seconds,
    );
    implements!(status::RequestStatus: Clone + Debug + Default + Eq + Send + Serialize + Sync);
    let status::Status { version, ok, diagnostics, clusters, requests, .. } = any();
    let _: (u32, bool, Vec<diagnostic::Diagnostic>, Vec<status::ClusterStatus>, Vec<status::RequestStatus>) =
        (version, ok, diagnostics, clusters, requests);
    implements!(status::Status: Clone + Debug + Default + Eq + Send + Serialize + Sync);
    let _: &'static str = status::aggregate_legacy_phase(any::<&[&str]>());
    let _: Option<&'static str> = status::aggregate_phase(any::<&[&str]>());
    let _: &'static str = status::sharding_phase(any::<&[&str]>());
    let _: status::Status =
        status::status(any::<&input::Input>(), any::<Timestamp>(), any::<&status::Options>());
}

fn items_of_validate() {
    match any() {
        validate::Lookup::Missing(f0) => {
            let _: &str = f0;
        }
        validate::Lookup::Exact(f0) => {
            let _: &api::Definition = f0;
        }
        validate::Lookup::Matched(f0) => {
            let _: &api::Definition = f0;
        }
        validate::Lookup::Unnamed => {}
    }
    let _: Option<&api::Definition> = validate::Lookup::found(any::<validate::Lookup<'_>>());
    let _: Option<api::Limits> = validate::Lookup::limits(any::<validate::Lookup<'_>>());
    implements!(validate::Lookup<'_>: Copy + Debug + Send + Sync);
    let _: validate::Lookup<'_> = validate::definition_of(any::<&api::Objects>(), any::<&api::Component>());
    let validate::schema::CheckedObject {
        api_version,
        kind,
        name,
        namespace,
        operation,
        ok,
        admitted,
        findings,
        source,
        with_defaults,
        ..
    } = any();
    let _: (
        String,
        String,
        String,
        Option<String>,
        validate::schema::Operation,
        bool,
        bool,
        Vec<usize>,
        Option<diagnostic::Source>,
        Option<Value>,
    ) = (api_version, kind, name, namespace, operation, ok, admitted, findings, source, with_defaults);
    implements!(validate::schema::CheckedObject: Clone + Debug + Eq + Send + Serialize + Sync);
    match any() {
        validate::schema::Operation::Create | validate::schema::Operation::Update => {}
        _ => {}
    }
    implements!(validate::schema::Operation: Copy + Debug + Eq + Send + Serialize + Sync);
    let validate::schema::Options { release, each, defaults, deny, allow, complete, .. } = any();
    let _: (Option<validate::schema::Release>, bool, bool, Vec<String>, Vec<String>, Vec<api::Kind>) =
        (release, each, defaults, deny, allow, complete);
    implements!(validate::schema::Options: Clone + Debug + Default + DeserializeOwned + Send + Sync);
    match any() {
        validate::schema::Release::V0_7 | validate::schema::Release::V0_9 => {}
        _ => {}
    }
    implements!(validate::schema::Release: Copy + Debug + DeserializeOwned + Eq + Send + Sync);
    let validate::schema::Validation { version, ok, diagnostics, objects, .. } = any();
    let _: (u32, bool, Vec<diagnostic::Diagnostic>, Vec<validate::schema::CheckedObject>) =
        (version, ok, diagnostics, objects);
    implements!(validate::schema::Validation: Clone + Debug + Default + Eq + Send + Serialize + Sync);
    let _: Vec<diagnostic::Diagnostic> = validate::schema::check_object(
        any::<&Value>(),
        any::<Option<&Value>>(),
        any::<&api::Objects>(),
        any::<&validate::schema::Options>(),
    );
    let _: validate::schema::Validation =
        validate::schema::validate(any::<&input::Input>(), any::<&validate::schema::Options>());
    let _: Value =
        validate::schema::with_defaults(any::<&Value>(), any::<Option<validate::schema::Release>>());
    let _: validate::Lookup<'_> =
        validate::sharding_definition_of(any::<&api::Objects>(), any::<&api::Component>());
}
