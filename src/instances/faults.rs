//! Specs that KubeBlocks stores but whose pods it cannot name.

use indexmap::IndexSet;

use super::{Assignment, Group, Layout, OrdinalSet, flat, shard_sets, trailing_ordinal, unnamed_shard};
use crate::api::{Cluster, Component, Objects, Ordinals, Shape, Shard, WorkloadSpec};
use crate::diagnostic::wording::{counted, quoted};
use crate::diagnostic::{Code, Diagnostic};

/// Everything that keeps KubeBlocks from naming a component's or sharding's pods, deciding fault first.
pub fn faults(cluster: &Cluster, component: &Component, objects: &Objects) -> Vec<Diagnostic> {
    let shards = objects.shards(&cluster.meta.name, &component.name, cluster.meta.namespace.as_deref());
    let mut faults = workload_faults(&cluster.workload_name(&component.name), component, &shards);
    faults.iter_mut().for_each(|fault| fault.document = cluster.meta.document);
    faults
}

/// As `faults`, with paths into the Cluster but no document.
pub(crate) fn workload_faults(workload: &str, component: &Component, shards: &[Shard]) -> Vec<Diagnostic> {
    let Some(sharding) = &component.sharding else {
        return spec_faults(workload, &component.spec, component, "");
    };
    let mut faults = Vec::new();
    for set in shard_sets(component, shards) {
        // Shards differ only in their offline names.
        let is_offline_in =
            |shard: &&String| component.spec.shape.offline.iter().any(|name| name.starts_with(*shard));
        let special = set.named.iter().filter(is_offline_in).take(64).cloned();
        let typical = (set.unnamed > 0 || !set.named.is_empty()).then(|| unnamed_shard(workload));
        let found = typical
            .into_iter()
            .chain(special)
            .map(|shard| spec_faults(&shard, &set.spec, component, set.template));
        faults.extend(found.into_iter().find(|found| !found.is_empty()).unwrap_or_default());
    }
    let in_templates: i64 = sharding.templates.iter().map(|template| template.shards).sum();
    if in_templates > sharding.shards {
        let message = format!(
            "the shard templates of {} take {}, but it would have {}",
            component.title(),
            counted(in_templates, "shard"),
            sharding.shards
        );
        let help = "A request resizes only the shards outside any template. Lower `shardTemplates[].shards` in the Cluster.";
        faults.push(
            Diagnostic::new(Code::SHARD_TEMPLATES_EXCEED_SHARDS, message, help)
                .at(None, format!("{}.shards", component.path)),
        );
    }
    let mut ids = IndexSet::new();
    if let Some(id) =
        sharding.templates.iter().flat_map(|template| &template.shard_ids).find(|id| !ids.insert(id.as_str()))
    {
        let message =
            format!("the shard templates of {} repeat the shard id {}", component.title(), quoted(id));
        let path = format!("{}.shardTemplates", component.path);
        faults.push(Diagnostic::new(Code::DUPLICATE_NAME, message, "List each id once.").at(None, path));
    }
    faults.sort_by_cached_key(|fault| fault.code.rank());
    faults
}

fn spec_faults(
    workload: &str,
    spec: &WorkloadSpec,
    component: &Component,
    shard_template: &str,
) -> Vec<Diagnostic> {
    let shape = &spec.shape;
    let place = Place { component, shard_template, shape };
    let mut faults = Vec::new();
    if shape.template_replicas() > shape.replicas {
        let message = format!(
            "the instance templates of {} take {}, but it would have {}",
            place.title(),
            counted(shape.template_replicas(), "replica"),
            shape.replicas
        );
        let help = "Template replicas count towards the total. Shrink a template too, or keep more replicas.";
        faults.push(
            Diagnostic::new(Code::TEMPLATES_EXCEED_REPLICAS, message, help)
                .at(None, component.spec_path("replicas")),
        );
    }
    let declares = |ordinals: &Ordinals| !ordinals.ranges.is_empty();
    if spec.is_flat {
        flat_faults(workload, spec, &place, &mut faults);
    } else if declares(&spec.ordinals) || shape.templates.iter().any(|template| declares(&template.ordinals))
    {
        faults.extend(shortage(&Layout::real(workload, spec, &Assignment::default()), &place));
        faults.extend(inverted_template_range(&place));
    }
    faults.sort_by_cached_key(|fault| fault.code.rank());
    faults
}

/// Why KubeBlocks' request controller cannot predict the names of a shape.
pub(crate) fn predicted_fault(layout: &Layout, shape: &Shape, component: &Component) -> Option<Diagnostic> {
    let place = Place { component, shard_template: "", shape };
    inverted_template_range(&place).or_else(|| shortage(layout, &place))
}

struct Place<'a> {
    component: &'a Component,
    shard_template: &'a str,
    shape: &'a Shape,
}

impl Place<'_> {
    fn title(&self) -> String {
        match self.shard_template {
            "" => self.component.title(),
            template => format!("shard template {} of {}", quoted(template), self.component.title()),
        }
    }

    /// A fault in the ordinals of a template, or of the default group.
    fn fault(&self, code: Code, template: &str, problem: &str, help: &str) -> Diagnostic {
        let (subject, field) = match self.shape.templates.iter().position(|other| &*other.name == template) {
            Some(index) => (format!("template {}", quoted(template)), format!("instances[{index}].ordinals")),
            None => ("the default template".to_owned(), "ordinals".to_owned()),
        };
        Diagnostic::new(code, format!("{subject} of {} {problem}", self.title()), help)
            .at(None, self.component.spec_path(&field))
    }

    fn too_few(&self, group: &Group, usable: i64) -> Diagnostic {
        let problem = format!(
            "needs {}, but its `ordinals` leave {usable} that are not offline",
            counted(group.wanted, "ordinal")
        );
        let help = "Widen its `ordinals` in the Cluster, bring an offline pod of it back, or ask for fewer replicas.";
        self.fault(Code::NOT_ENOUGH_ORDINALS, &group.template, &problem, help)
    }

    fn inverted(&self, template: &str, ordinals: &Ordinals) -> Option<Diagnostic> {
        let (start, end) = ordinals.ranges.iter().find(|(start, end)| start > end)?;
        let problem = format!("has an ordinal range from {start} down to {end}");
        Some(self.fault(Code::INVERTED_ORDINAL_RANGE, template, &problem, "Swap `start` and `end`."))
    }
}

fn shortage(layout: &Layout, place: &Place) -> Option<Diagnostic> {
    let is_short = |group: &&Group| !group.declared.is_empty() && group.ordinals.len() < group.wanted;
    layout.groups().iter().find(is_short).map(|group| place.too_few(group, group.ordinals.len()))
}

fn inverted_template_range(place: &Place) -> Option<Diagnostic> {
    place.shape.templates.iter().find_map(|template| place.inverted(&template.name, &template.ordinals))
}

fn flat_faults(workload: &str, spec: &WorkloadSpec, place: &Place, faults: &mut Vec<Diagnostic>) {
    let shape = &spec.shape;
    if let Some(index) = shape.offline.iter().position(|name| trailing_ordinal(name).is_none()) {
        let message = format!(
            "{} has flat ordinals, but its offline name {} ends in no number",
            place.title(),
            quoted(&shape.offline[index])
        );
        let path = place.component.spec_path(&format!("offlineInstances[{index}]"));
        faults.push(
            Diagnostic::new(
                Code::MALFORMED_INSTANCE_NAME,
                message,
                "Write the pod's full name, or remove the entry.",
            )
            .at(None, path),
        );
    }
    let offline = flat::offline_ordinals(&shape.offline);
    let mut claimed = OrdinalSet::EMPTY;
    let layout = Layout::unfilled(workload, shape, &spec.ordinals, true);
    for group in layout.groups().iter().filter(|group| flat::takes_part(group)) {
        let written = shape.template(&group.template).map_or(&spec.ordinals, |template| &template.ordinals);
        let usable = group.declared.without(&offline).len();
        let fault = if let Some(fault) = place.inverted(&group.template, written) {
            fault
        } else if let Some((ordinal, _)) = group.declared.runs().first().filter(|run| run.0 < 0) {
            place.fault(
                Code::NEGATIVE_ORDINAL,
                &group.template,
                &format!("has the ordinal {ordinal}"),
                "Flat ordinals start at 0.",
            )
        } else if let Some((ordinal, _)) = group.declared.intersection(&claimed).runs().first() {
            let problem = format!("claims the ordinal {ordinal}, as another template does");
            place.fault(
                Code::ORDINAL_OVERLAP,
                &group.template,
                &problem,
                "With flat ordinals, give each template numbers of its own.",
            )
        } else if !group.declared.is_empty() && usable < group.wanted {
            place.too_few(group, usable)
        } else {
            claimed = claimed.union(&group.declared);
            continue;
        };
        faults.push(fault);
    }
}
