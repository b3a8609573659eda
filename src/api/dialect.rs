//! The two older ways to write an entry, and their meaning in today's terms.

use std::borrow::Cow;
use std::sync::Arc;

use indexmap::IndexMap;

use super::component::check_unique;
use super::entry::{misplaced, read_names, read_new_templates};
use super::meta::items;
use super::{Direction, Entry, Field, Shape, Side, Spelling, Template, TemplateChange};
use crate::diagnostic::Code;

const CURRENT_FIELDS: &[&str] = &["componentName", "scaleIn", "scaleOut", "shards"];
const PROPOSAL_FIELDS: &[&str] = &[
    "name",
    "replicasToAdd",
    "replicasToDelete",
    "onlineInstancesToOffline",
    "offlineInstancesToOnline",
    "instances",
];

#[derive(Clone, Copy, Debug, Eq, PartialEq)]
enum Count {
    Add(i64),
    Delete(i64),
    Total(i64),
}

impl Count {
    fn read(field: &Field) -> Option<Self> {
        let mut counts = [
            field.get("replicasToAdd").count().map(Count::Add),
            field.get("replicasToDelete").count().map(Count::Delete),
            field.get("replicas").count().map(Count::Total),
        ]
        .into_iter()
        .flatten();
        let count = counts.next();
        if counts.next().is_some() {
            let help = "Keep one of `replicasToAdd`, `replicasToDelete` and `replicas`.";
            field.report(Code::CONFLICTING_FIELDS, "has more than one replica count", help);
        }
        count
    }

    fn change_from(self, current: i64) -> i64 {
        match self {
            Count::Add(count) => count,
            Count::Delete(count) => -count,
            Count::Total(count) => count - current,
        }
    }
}

/// An entry that states net changes instead of two sides.
#[derive(Clone, Debug, Eq, PartialEq)]
pub(super) struct FlatCounts {
    count: Option<Count>,
    to_offline: Vec<Arc<str>>,
    to_online: Vec<Arc<str>>,
    added: Vec<Template>,
    changed: Vec<(Arc<str>, Option<Count>)>,
    has_any_count: bool,
}

impl FlatCounts {
    fn read(field: &Field, is_legacy: bool) -> Self {
        let mut flat = Self {
            count: Count::read(field),
            to_offline: read_names(&field.get(Direction::In.names_key())),
            to_online: read_names(&field.get(Direction::Out.names_key())),
            added: Vec::new(),
            changed: Vec::new(),
            has_any_count: false,
        };
        let instances = field.get("instances");
        if instances.value().is_object() {
            instances.expect_keys(&["add", "change"]);
            let (add, change) = (instances.get("add"), instances.get("change"));
            flat.added = read_new_templates(&add, is_legacy, &["replicasToAdd"]);
            for (template, field) in flat.added.iter_mut().zip(add.items()) {
                if let Some(Count::Add(size) | Count::Total(size)) = Count::read(&field) {
                    template.replicas = size;
                    flat.has_any_count = true;
                }
            }
            check_unique(&change, "name");
            for field in change.items() {
                field.expect_keys(&["name", "replicasToAdd", "replicasToDelete", "replicas"]);
                flat.changed.push((field.get("name").required_name().into(), Count::read(&field)));
            }
        }
        flat.has_any_count |= flat.count.is_some() || flat.changed.iter().any(|(_, count)| count.is_some());
        flat
    }

    pub(super) fn is_absolute(&self) -> bool {
        matches!(self.count, Some(Count::Total(_)))
    }

    pub(super) fn count_suffix(&self) -> &'static str {
        match self.count {
            Some(Count::Add(_)) => ".replicasToAdd",
            Some(Count::Delete(_)) => ".replicasToDelete",
            Some(Count::Total(_)) => ".replicas",
            None => "",
        }
    }

    /// States every count on both sides, so that KubeBlocks has nothing left to infer.
    fn state_counts(&self, sides: &mut [Side; 2], workload: &str, base: &Shape) {
        let named = sides.each_ref().map(|side| count_by_group(workload, &side.names));
        let named = named.map(|counts| {
            counts
                .into_iter()
                .map(|(group, count)| (Cow::Owned(group.into_owned()), count))
                .collect::<GroupCounts>()
        });
        let unstated = base.templates.iter().map(|template| (template.name.clone(), None));
        let unstated = unstated.filter(|(name, _)| self.changed.iter().all(|(other, _)| other != name));
        let mut totals = [sides[0].names.len() as i64, sides[1].names.len() as i64];
        totals[1] += self.added.iter().map(|template| template.replicas).sum::<i64>();
        for (index, (name, count)) in self.changed.iter().cloned().chain(unstated).enumerate() {
            let template = base.template(&name);
            let net =
                count.map_or(0, |count| count.change_from(template.map_or(0, |template| template.replicas)));
            let pods = named.each_ref().map(|counts| counts.get(&*name).copied().unwrap_or(0));
            let removed = pods[0].max(pods[1] - net);
            for (side, changes) in [removed, removed + net].into_iter().enumerate() {
                // An unknown template is listed even unchanged, so that it is refused.
                if changes > 0 || (template.is_none() && side == 1) {
                    sides[side].templates.push(TemplateChange { name: name.clone(), changes, index });
                    totals[side] += changes - pods[side];
                }
            }
        }
        let net = self.count.map_or(0, |count| count.change_from(base.replicas));
        let removed = totals[0].max(totals[1] - net);
        sides[0].changes = Some(removed);
        sides[1].changes = Some(removed + net);
    }
}

impl Entry {
    pub(super) fn read_older_spelling(&mut self, field: &Field, is_legacy: bool) {
        let Some(fields) = field.value().as_object() else { return };
        if fields.keys().all(|key| CURRENT_FIELDS.contains(&key.as_str())) {
            return;
        }
        let has_sides = self.scale_in.is_some() || self.scale_out.is_some();
        let is_set = |key: &str| match key {
            "instances" => field.get(key).value().is_object(),
            "name" => field.get(key).is_set() && !field.get("componentName").is_set(),
            _ => field.get(key).is_set(),
        };
        let is_proposal = !has_sides && PROPOSAL_FIELDS.iter().any(|key| is_set(key));
        let mut known = CURRENT_FIELDS.to_vec();
        if is_proposal {
            known.extend(PROPOSAL_FIELDS);
        }
        if is_legacy || is_proposal || is_set("replicas") {
            known.push("replicas");
        }
        if is_legacy {
            known.extend(["instances", "nodes"]);
        }
        field.expect_keys_or_advise(&known, &misplaced);

        for key in ["instances", "nodes"].into_iter().filter(|_| is_legacy || is_proposal) {
            if !items(field.get(key).value()).is_empty() {
                let problem =
                    "is the 0.8 way to choose pods, which acts only with `rsmTransformPolicy: ToPod`";
                let help =
                    "Remove it. From 0.9, `scaleIn.onlineInstancesToOffline` names the pods to remove.";
                field.get(key).report(Code::UNSUPPORTED_FIELD, problem, help);
            }
        }
        let replicas = field.get("replicas");
        if is_proposal {
            self.spelling = Spelling::Proposal;
            let flat = FlatCounts::read(field, is_legacy);
            let changes_replicas =
                known.iter().any(|key| !["name", "componentName", "shards"].contains(key) && is_set(key));
            self.flat = changes_replicas.then(|| Box::new(flat));
        } else if replicas.is_set() && has_sides {
            let help = "Keep either the total, or `scaleIn` and `scaleOut`.";
            replicas.report(
                Code::CONFLICTING_FIELDS,
                "cannot be combined with `scaleIn` or `scaleOut`",
                help,
            );
        } else if replicas.is_set() {
            self.spelling = Spelling::Absolute;
            self.flat = Some(Box::new(FlatCounts::read(field, is_legacy)));
            if !is_legacy {
                let help =
                    "Write `scaleIn` or `scaleOut` with `replicaChanges`; `podplan convert` does it for you.";
                let problem =
                    "is planned as in 0.9, but KubeBlocks 1.x has no such field and would not act on it";
                replicas.report(Code::UNKNOWN_FIELD, problem, help);
            }
        }
    }

    /// The entry with `scale_in` and `scale_out` filled in, however it was written.
    ///
    /// `workload` is `<cluster>-<component>`, and `base` the component before the request.
    pub fn resolve(&self, workload: &str, base: &Shape, is_sharding: bool) -> Cow<'_, Entry> {
        let Some(flat) = &self.flat else { return Cow::Borrowed(self) };
        let real_name = |name: &Arc<str>| match name.strip_prefix("pod-") {
            Some(ordinal) if ordinal.parse::<u32>().is_ok() => format!("{workload}-{ordinal}").into(),
            _ => name.clone(),
        };
        let mut sides = [&flat.to_offline, &flat.to_online]
            .map(|names| Side { names: names.iter().map(real_name).collect(), ..Side::default() });
        sides[1].new_templates.clone_from(&flat.added);
        if flat.has_any_count || is_sharding {
            flat.state_counts(&mut sides, workload, base);
        }
        let [scale_in, scale_out] = sides.map(|side| {
            let lists_nothing =
                side.names.is_empty() && side.templates.is_empty() && side.new_templates.is_empty();
            Some(side).filter(|side| side.changes.unwrap_or(0) > 0 || !lists_nothing)
        });
        Cow::Owned(Entry { scale_in, scale_out, ..self.clone() })
    }
}

/// The `scaleIn` and `scaleOut` that lead from one shape to another, with every count stated.
pub(crate) fn sides_between(workload: &str, before: &Shape, after: &Shape) -> [Side; 2] {
    let (kept, added): (Vec<_>, _) =
        after.templates.iter().cloned().partition(|template| before.template(&template.name).is_some());
    let flat = FlatCounts {
        count: Some(Count::Total(after.replicas)),
        to_offline: after.offline_unlike(before),
        to_online: before.offline_unlike(after),
        added,
        changed: kept
            .into_iter()
            .map(|template| (template.name, Some(Count::Total(template.replicas))))
            .collect(),
        has_any_count: true,
    };
    let mut sides =
        [&flat.to_offline, &flat.to_online].map(|names| Side { names: names.clone(), ..Side::default() });
    sides[1].new_templates.clone_from(&flat.added);
    flat.state_counts(&mut sides, workload, before);
    sides
}

/// The template that KubeBlocks takes a pod name to be in, `""` being the default one; `None`
/// without a dash. It goes by the text alone, so a stranger's name yields a group of its own.
pub(crate) fn group_of<'n>(workload: &str, pod: &'n str) -> Option<Cow<'n, str>> {
    let (stem, _) = pod.rsplit_once('-')?;
    Some(match stem.strip_prefix(workload) {
        Some("") => Cow::Borrowed(""),
        Some(rest) if rest.starts_with('-') => Cow::Borrowed(&rest[1..]),
        _ => Cow::Owned(stem.replacen(&[workload, "-"].concat(), "", 1)),
    })
}

type GroupCounts<'n> = IndexMap<Cow<'n, str>, i64>;

/// How many of the names are in each group.
pub(crate) fn count_by_group<'n>(workload: &str, names: &'n [Arc<str>]) -> GroupCounts<'n> {
    let mut counts = IndexMap::new();
    for group in names.iter().filter_map(|name| group_of(workload, name)) {
        *counts.entry(group).or_default() += 1;
    }
    counts
}
