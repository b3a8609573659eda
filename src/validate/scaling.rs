//! The checks that KubeBlocks makes of one entry of a request before it lets the request start.

use std::sync::Arc;

use indexmap::IndexSet;

use super::limits::Bounds;
use crate::api::{Component, Direction, Entry, Side, count_by_group};
use crate::diagnostic::wording::{counted, did_you_mean, listed, quoted};
use crate::diagnostic::{Code, Diagnostic};
use crate::instances::Layout;

/// One resolved entry and the component that it names.
pub(crate) struct Target<'a> {
    pub workload: &'a str,
    pub component: &'a Component,
    pub entry: &'a Entry,
}

impl Target<'_> {
    pub fn check_backup_use(&self) -> Option<Diagnostic> {
        (self.component.sharding.is_some() && self.entry.backup().is_some()).then(|| {
            let message = format!("{} cannot be scaled out from a backup", self.component.title());
            let help = "Remove `fromBackup`; only a plain component can use it.";
            Diagnostic::new(Code::BACKUP_ON_SHARDING, message, help)
                .at(None, self.entry.path(".scaleOut.fromBackup"))
        })
    }

    /// The first failure of each side, then of the two together. Paths are set, the document is not.
    pub fn check(&self, bounds: Bounds, found: &mut Vec<Diagnostic>) {
        if let Some(shards) = self.entry.shards {
            let fault = if self.component.sharding.is_some() {
                bounds.check_shards(self.component, shards)
            } else {
                let message =
                    format!("{} is not a sharding, so it has no shard count", self.component.title());
                Some(Diagnostic::new(
                    Code::SHARDS_ON_COMPONENT,
                    message,
                    "Use `scaleIn` or `scaleOut` to change its replicas.",
                ))
            };
            return found.extend(fault.map(|fault| fault.at(None, self.entry.path(".shards"))));
        }
        for direction in [Direction::In, Direction::Out] {
            if let Some(side) = self.entry.side(direction) {
                found.extend(
                    self.check_names(direction, side).or_else(|| self.check_counts(direction, side, bounds)),
                );
            }
        }
        found.extend(self.check_both_lists());
    }

    fn check_names(&self, direction: Direction, side: &Side) -> Option<Diagnostic> {
        let named = side.names.len() as i64;
        let field = direction.names_key();
        if named > 0 && self.component.sharding.is_some() {
            let message = format!("`{field}` cannot be used on {}", self.component.title());
            let help = "A request changes every shard alike. Use a count, or `podplan suggest --replace POD` for the Cluster edit.";
            return Some(
                Diagnostic::new(Code::NAMED_INSTANCE_ON_SHARDING, message, help)
                    .at(None, self.entry.name_path(direction, 0)),
            );
        }
        if let Some(changes) = side.changes.filter(|changes| named > *changes) {
            let message = format!(
                "`{field}` names {} of {}, but `replicaChanges` is {changes}",
                counted(named, "pod"),
                self.component.title()
            );
            let help =
                format!("Named pods count towards `replicaChanges`. Raise it to {named}, or leave it out.");
            return Some(
                Diagnostic::new(Code::NAMES_EXCEED_CHANGES, message, help)
                    .at(None, self.entry.count_path(direction)),
            );
        }
        let index = side.names.iter().position(|name| !name.contains('-'))?;
        let name = &side.names[index];
        let message = format!("{} is not the name of a pod of {}", quoted(name), self.component.title());
        let shape = &self.component.spec.shape;
        let help = match direction {
            Direction::In => pod_hint(name, &Layout::predicted(self.workload, shape)),
            Direction::Out => offline_hint(name, &shape.offline),
        };
        Some(
            Diagnostic::new(Code::MALFORMED_INSTANCE_NAME, message, help)
                .at(None, self.entry.name_path(direction, index)),
        )
    }

    fn check_counts(&self, direction: Direction, side: &Side, bounds: Bounds) -> Option<Diagnostic> {
        if let Some(fault) = self.check_templates(direction, side) {
            return Some(fault);
        }
        let shape = &self.component.spec.shape;
        let names = if side.templates.is_empty() { &[] } else { &side.names[..] };
        let named = count_by_group(self.workload, names);
        // Every named pod counts once, alone or within its template's listed change.
        let mut total = side.names.len() as i64;
        for change in &side.templates {
            let pods = named.get(&*change.name).copied().unwrap_or(0);
            if pods > change.changes {
                let message = format!(
                    "`{}` names {} of template {} in {}, which changes by only {}",
                    direction.names_key(),
                    counted(pods, "pod"),
                    quoted(&change.name),
                    self.component.title(),
                    change.changes
                );
                let help = format!(
                    "Raise that template's `replicaChanges` to {pods}, or remove its entry from `instances`."
                );
                let path = self.entry.template_path(direction, change);
                return Some(
                    Diagnostic::new(Code::NAMES_EXCEED_TEMPLATE_CHANGES, message, help).at(None, path),
                );
            }
            total += change.changes - pods;
        }
        for (index, template) in side.new_templates.iter().enumerate() {
            if shape.template(&template.name).is_some() {
                let message =
                    format!("{} already has a template {}", self.component.title(), quoted(&template.name));
                let help = "Grow it under `scaleOut.instances`, or give the new one another name.";
                return Some(
                    Diagnostic::new(Code::TEMPLATE_EXISTS, message, help)
                        .at(None, self.entry.new_template_path(index) + ".name"),
                );
            }
            total += template.replicas;
        }
        let changes = side.changes.unwrap_or(total);
        let fault = if total > changes {
            let message = format!(
                "the templates and named pods of {} change by {total} in all, but `replicaChanges` is {changes}",
                self.component.title()
            );
            let help = format!("`replicaChanges` is the total. Raise it to {total}, or leave it out.");
            Diagnostic::new(Code::TEMPLATE_CHANGES_EXCEED_TOTAL, message, help)
        } else {
            let mut fault = match direction {
                Direction::In => bounds.check_replicas(
                    self.component,
                    Some(shape.replicas),
                    shape.replicas - changes,
                    i64::MIN,
                ),
                Direction::Out => bounds.check_replicas(
                    self.component,
                    Some(shape.replicas),
                    i64::MAX,
                    shape.replicas + changes,
                ),
            }?;
            if self.entry.scale_in.is_some() && self.entry.scale_out.is_some() {
                fault.help =
                    "KubeBlocks judges each side alone. Send the other side first, in a request of its own."
                        .into();
            } else if side.changes.is_some() && !self.entry.is_absolute() {
                fault.help.push_str(" The count is a change, not the new total.");
            }
            fault
        };
        Some(fault.at(None, self.entry.count_path(direction)))
    }

    fn check_templates(&self, direction: Direction, side: &Side) -> Option<Diagnostic> {
        let shape = &self.component.spec.shape;
        side.templates.iter().find_map(|change| {
            let (code, message, help, field) = match shape.template(&change.name) {
                None => {
                    let names: Vec<&str> = shape.templates.iter().map(|template| &*template.name).collect();
                    let message =
                        format!("{} has no template {}", self.component.title(), quoted(&change.name));
                    let help = format!(
                        "{}Its templates: {}. A new one goes under `scaleOut.newInstances`.",
                        did_you_mean(&change.name, &names),
                        listed(&names)
                    );
                    (Code::UNKNOWN_TEMPLATE, message, help, ".name")
                }
                Some(template) if direction == Direction::In && change.changes > template.replicas => {
                    let message = format!(
                        "template {} of {} has {}, so it cannot lose {}",
                        quoted(&change.name),
                        self.component.title(),
                        counted(template.replicas, "replica"),
                        change.changes
                    );
                    (
                        Code::TEMPLATE_SCALE_IN_TOO_LARGE,
                        message,
                        format!("Remove at most {}.", template.replicas),
                        ".replicaChanges",
                    )
                }
                Some(_) => return None,
            };
            Some(
                Diagnostic::new(code, message, help)
                    .at(None, self.entry.template_path(direction, change) + field),
            )
        })
    }

    fn check_both_lists(&self) -> Option<Diagnostic> {
        let coming = Some(self.entry.names(Direction::Out)).filter(|names| !names.is_empty())?;
        let going: IndexSet<&str> = self.entry.names(Direction::In).iter().map(|name| &**name).collect();
        let index = coming.iter().position(|name| going.contains(&**name))?;
        let message = format!(
            "pod {} of {} is to go offline and to come online",
            quoted(&coming[index]),
            self.component.title()
        );
        let help = "Keep it in one list. To make it afresh, take it offline in one request and bring it back in the next.";
        Some(
            Diagnostic::new(Code::INSTANCE_IN_BOTH_LISTS, message, help)
                .at(None, self.entry.name_path(Direction::Out, index)),
        )
    }
}

/// Help for a name that is none of these pods: the likeliest of them, and the first few.
pub(crate) fn pod_hint(name: &str, pods: &Layout) -> String {
    let digits = &name[name.trim_end().trim_end_matches(|mark: char| mark.is_ascii_digit()).len()..];
    // A slip in the words is likelier than one in the number, so only that ordinal's pods are offered.
    let alike: Vec<String> = match digits.trim().parse() {
        Ok(ordinal) => {
            let holders = pods.groups().iter().filter(|group| group.ordinals.contains(ordinal));
            holders.map(|group| pods.name(group, ordinal)).collect()
        }
        Err(_) => pods.first_names(100),
    };
    let guess = match &alike[..] {
        [only] if pods.split(name).is_none_or(|(stem, _)| pods.group(stem).is_none()) => {
            format!("Did you mean {}? ", quoted(only))
        }
        _ => did_you_mean(name, &alike),
    };
    format!("{guess}Its pods: {}.", pod_list(pods))
}

/// Help for a name that is not offline.
pub(crate) fn offline_hint(name: &str, offline: &[Arc<str>]) -> String {
    if offline.is_empty() {
        return "No pod of it is offline. To add a pod, use `replicaChanges` without a name.".to_owned();
    }
    format!("{}Its offline pods: {}.", did_you_mean(name, offline), listed(offline))
}

/// The first few of a set of pods, for a message.
pub(crate) fn pod_list(pods: &Layout) -> String {
    let total = usize::try_from(pods.len()).unwrap_or(usize::MAX);
    crate::diagnostic::wording::joined(pods.pods().map(|pod| quoted(&pod.name)), total)
}
