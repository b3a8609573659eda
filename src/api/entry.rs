use std::sync::Arc;

use super::component::check_unique;
use super::dialect::FlatCounts;
use super::{Field, Template};
use crate::diagnostic::Code;
use crate::diagnostic::wording::quoted;

const TEMPLATE_FIELDS: &[&str] = &[
    "name",
    "replicas",
    "ordinals",
    "resources",
    "volumeClaimTemplates",
    "compDef",
    "serviceVersion",
    "canary",
    "annotations",
    "labels",
    "schedulingPolicy",
    "env",
];
const LEGACY_TEMPLATE_FIELDS: &[&str] =
    &["image", "nodeName", "nodeSelector", "tolerations", "volumes", "volumeMounts"];

/// Which side of an entry.
#[derive(Clone, Copy, Debug, Eq, PartialEq)]
pub enum Direction {
    /// `scaleIn`
    In,
    /// `scaleOut`
    Out,
}

impl Direction {
    /// The side's field.
    pub fn key(self) -> &'static str {
        match self {
            Direction::In => "scaleIn",
            Direction::Out => "scaleOut",
        }
    }

    /// The field that lists the side's pods.
    pub fn names_key(self) -> &'static str {
        match self {
            Direction::In => "onlineInstancesToOffline",
            Direction::Out => "offlineInstancesToOnline",
        }
    }
}

/// How an entry was written.
#[derive(Clone, Copy, Debug, Default, Eq, PartialEq)]
pub enum Spelling {
    /// With `scaleIn`, `scaleOut` or `shards`.
    #[default]
    Current,
    /// With the absolute `replicas` of 0.7 to 0.9.
    Absolute,
    /// With the flat fields of the first design, which no release shipped.
    Proposal,
}

/// A change to the size of an existing template.
#[derive(Clone, Debug, Eq, PartialEq)]
pub struct TemplateChange {
    /// The template.
    pub name: Arc<str>,
    /// By how many replicas.
    pub changes: i64,
    /// Its index in the list as written.
    pub index: usize,
}

/// Where the data of new pods comes from.
#[derive(Clone, Debug, Default, Eq, PartialEq)]
#[non_exhaustive]
pub struct FromBackup {
    /// The Backup's name.
    pub name: String,
    /// Its namespace, if not the Cluster's.
    pub namespace: Option<String>,
    /// Which of its targets to restore.
    pub source_target: Option<String>,
}

/// `scaleIn` or `scaleOut`.
#[derive(Clone, Debug, Default, Eq, PartialEq)]
#[non_exhaustive]
pub struct Side {
    /// `replicaChanges`; absent differs from 0.
    pub changes: Option<i64>,
    /// Changes to existing templates.
    pub templates: Vec<TemplateChange>,
    /// The pods to take offline or bring online.
    pub names: Vec<Arc<str>>,
    /// Templates to add.
    pub new_templates: Vec<Template>,
    /// The Backup to fill new pods from.
    pub from_backup: Option<FromBackup>,
}

/// What a request asks of one component or sharding.
#[derive(Clone, Debug, Default, Eq, PartialEq)]
#[non_exhaustive]
pub struct Entry {
    /// The component or sharding.
    pub component: String,
    /// Its index in `horizontalScaling`.
    pub index: usize,
    /// The new shard count.
    pub shards: Option<i64>,
    /// What goes. For the older spellings, `resolve` fills it in.
    pub scale_in: Option<Side>,
    /// What comes. For the older spellings, `resolve` fills it in.
    pub scale_out: Option<Side>,
    /// How it was written.
    pub spelling: Spelling,
    pub(super) flat: Option<Box<FlatCounts>>,
}

impl Entry {
    pub(super) fn read(field: &Field, is_legacy: bool) -> Self {
        // Only the proposal, which has no sides, calls the component `name`.
        let has_sides = field.get("scaleIn").is_set() || field.get("scaleOut").is_set();
        let component =
            if has_sides { field.get("componentName") } else { field.either("componentName", "name") };
        let mut entry = Self {
            component: component.required_name().to_owned(),
            index: field.index(),
            shards: field.get("shards").integer(),
            scale_in: Side::read(&field.get("scaleIn"), Direction::In, is_legacy),
            scale_out: Side::read(&field.get("scaleOut"), Direction::Out, is_legacy),
            ..Self::default()
        };
        entry.read_older_spelling(field, is_legacy);
        if entry.shards.is_some()
            && (entry.scale_in.is_some() || entry.scale_out.is_some() || entry.flat.is_some())
        {
            let help = "Change the shard count and the replicas in two requests.";
            field.get("shards").report(
                Code::CONFLICTING_FIELDS,
                "cannot be combined with a replica change",
                help,
            );
        }
        entry
    }

    /// One side.
    pub fn side(&self, direction: Direction) -> Option<&Side> {
        match direction {
            Direction::In => self.scale_in.as_ref(),
            Direction::Out => self.scale_out.as_ref(),
        }
    }

    /// The pods that one side names.
    pub fn names(&self, direction: Direction) -> &[Arc<str>] {
        self.side(direction).map_or(&[], |side| &side.names)
    }

    /// The Backup that the scale-out restores.
    pub fn backup(&self) -> Option<&FromBackup> {
        self.scale_out.as_ref()?.from_backup.as_ref()
    }

    /// Whether it states a replica count rather than a change.
    pub fn is_absolute(&self) -> bool {
        self.flat.as_ref().is_some_and(|flat| flat.is_absolute())
    }

    /// The path of the entry, followed by `suffix`.
    pub fn path(&self, suffix: &str) -> String {
        format!("spec.horizontalScaling[{}]{suffix}", self.index)
    }

    /// The path of a side as it was written.
    pub fn side_path(&self, direction: Direction) -> String {
        match &self.flat {
            Some(flat) => self.path(flat.count_suffix()),
            None => [&self.path("."), direction.key()].concat(),
        }
    }

    /// The path of a side's count as it was written, or of the side if it has none.
    pub fn count_path(&self, direction: Direction) -> String {
        let is_written =
            self.flat.is_none() && self.side(direction).is_some_and(|side| side.changes.is_some());
        self.side_path(direction) + if is_written { ".replicaChanges" } else { "" }
    }

    /// The path of a named pod as it was written.
    pub fn name_path(&self, direction: Direction, index: usize) -> String {
        let parent = if self.flat.is_some() { self.path("") } else { self.side_path(direction) };
        format!("{parent}.{}[{index}]", direction.names_key())
    }

    /// The path of a template's change as it was written.
    pub fn template_path(&self, direction: Direction, change: &TemplateChange) -> String {
        match self.flat {
            Some(_) => self.path(&format!(".instances.change[{}]", change.index)),
            None => format!("{}.instances[{}]", self.side_path(direction), change.index),
        }
    }

    /// The path of a new template as it was written.
    pub fn new_template_path(&self, index: usize) -> String {
        let list = if self.flat.is_some() { "instances.add" } else { "scaleOut.newInstances" };
        self.path(&format!(".{list}[{index}]"))
    }
}

impl Side {
    fn read(field: &Field, direction: Direction, is_legacy: bool) -> Option<Self> {
        if !field.is_set() {
            return None;
        }
        let fields = ["replicaChanges", "instances", direction.names_key(), "newInstances", "fromBackup"];
        if field.value().is_number() {
            let help = format!("Write `{}: {{replicaChanges: {}}}`.", direction.key(), field.value());
            field.report(Code::WRONG_TYPE, "must be a mapping, but is a number", &help);
            return None;
        }
        field.expect_keys_or_advise(&fields[..if direction == Direction::In { 3 } else { 5 }], &misplaced);
        let read_change = |change: Field| {
            change.expect_keys(&["name", "replicaChanges"]);
            let changes = change.get("replicaChanges");
            if !changes.is_set() {
                changes.report_missing();
            }
            let name = change.get("name").required_name().into();
            TemplateChange { name, changes: changes.count().unwrap_or(0), index: change.index() }
        };
        let templates = field.get("instances");
        check_unique(&templates, "name");
        if let Some(name) = templates.items().find(|item| item.value().is_string()) {
            let help = format!(
                "Pods are named under `{}`; a template is `{{name: …, replicaChanges: …}}`.",
                direction.names_key()
            );
            name.report(Code::WRONG_TYPE, "must be a change to a template, but is text", &help);
            return None;
        }
        let mut side = Self {
            changes: field.get("replicaChanges").count(),
            templates: templates.items().map(read_change).collect(),
            names: read_names(&field.get(direction.names_key())),
            ..Self::default()
        };
        if direction == Direction::Out {
            side.new_templates = read_new_templates(&field.get("newInstances"), is_legacy, &[]);
            side.from_backup = FromBackup::read(&field.get("fromBackup"), is_legacy);
        }
        Some(side)
    }
}

impl FromBackup {
    fn read(field: &Field, is_legacy: bool) -> Option<Self> {
        if !field.is_set() {
            return None;
        }
        if is_legacy {
            let help = "Remove it, or use KubeBlocks 1.x and `operations.kubeblocks.io/v1alpha1`.";
            field.report(Code::UNSUPPORTED_FIELD, "does not exist before KubeBlocks 1.0", help);
        }
        field.expect_keys(&["name", "namespace", "restorePointInTime", "restoreEnv", "sourceTargetName"]);
        Some(Self {
            name: field.get("name").required_name().to_owned(),
            namespace: field.get("namespace").name().map(str::to_owned),
            source_target: field.get("sourceTargetName").name().map(str::to_owned),
        })
    }
}

pub(super) fn read_names(list: &Field) -> Vec<Arc<str>> {
    let read = |name: Field| {
        if name.value().is_number() {
            let help = "Give the pod's full name, `<cluster>-<component>-<ordinal>`.";
            name.report(Code::WRONG_TYPE, "must be a pod's name, but is a number", help);
            return None;
        }
        name.text().map(Arc::from)
    };
    list.items().filter_map(read).collect()
}

/// Where a real field belongs. The nearest spelling of these is often their opposite.
pub(super) fn misplaced(key: &str) -> Option<&'static str> {
    Some(match key {
        "onlineInstancesToOffline" => "It belongs under `scaleIn`.",
        "offlineInstancesToOnline" | "newInstances" | "fromBackup" => "It belongs under `scaleOut`.",
        "replicaChanges" | "instances" => "Indent it under `scaleIn` or `scaleOut`.",
        "replicas" => "Did you mean `replicaChanges`? That is the change, not the new total.",
        "shards" => "It belongs beside `componentName`, without `scaleIn` or `scaleOut`.",
        _ => return None,
    })
}

pub(super) fn read_new_templates(list: &Field, is_legacy: bool, extra_fields: &[&str]) -> Vec<Template> {
    check_unique(list, "name");
    let read = |field: Field| {
        let legacy_fields = if is_legacy { LEGACY_TEMPLATE_FIELDS } else { &[] };
        field.expect_keys(&[TEMPLATE_FIELDS, legacy_fields, extra_fields].concat());
        let template = Template::read(&field);
        let name = &*template.name;
        if !name.is_empty() && !is_template_name(name) {
            let help = "Use at most 54 lower-case letters, digits, dots and dashes, with a letter or digit at each end.";
            field.get("name").report(
                Code::INVALID_VALUE,
                &format!("is {}, which is no template name", quoted(name)),
                help,
            );
        }
        for (key, longest) in [("compDef", 64), ("serviceVersion", 32)] {
            if field.get(key).text().is_some_and(|text| text.chars().count() > longest) {
                field.get(key).report(
                    Code::INVALID_VALUE,
                    "is too long",
                    &format!("Use at most {longest} characters."),
                );
            }
        }
        template
    };
    list.items().map(read).collect()
}

/// Lower-case letters, digits and dashes, with a letter or digit at each end.
pub(crate) fn is_label(text: &str) -> bool {
    !text.is_empty()
        && text.trim_matches('-') == text
        && text.bytes().all(|byte| matches!(byte, b'a'..=b'z' | b'0'..=b'9' | b'-'))
}

/// A label of at most 54 characters, in which dots count as dashes.
pub(crate) fn is_template_name(text: &str) -> bool {
    text.len() <= 54 && is_label(&text.replace('.', "-"))
}
