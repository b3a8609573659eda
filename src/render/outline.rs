//! What a plan does to one component, as the rows that every format shows.

use indexmap::{IndexMap, IndexSet};

use super::fold::fold;
use super::{printable, summary};
use crate::diagnostic::wording::{counted, joined};
use crate::plan::{
    ComponentPlan, Counts, Fate, FieldEffect, How, Plan, PodChange, PodRestart, Resize, ShardChanges, Volume,
};

/// Longer subjects push their own note out, instead of everyone's.
const WIDEST_COLUMN: usize = 64;
/// Of a list that does not fold into runs.
const MOST_ROWS: usize = 12;

#[derive(Clone, Copy, Eq, PartialEq)]
pub(super) enum Sign {
    Create,
    Delete,
    Change,
    Keep,
}

impl Sign {
    pub fn symbol(self) -> char {
        match self {
            Sign::Create => '+',
            Sign::Delete => '-',
            Sign::Change => '~',
            Sign::Keep => '=',
        }
    }
}

pub(super) struct Row {
    pub sign: Sign,
    /// Padded, so that the notes line up.
    pub subject: String,
    pub note: String,
}

/// One component or sharding. All of its text is printable.
pub(super) struct Outline {
    pub heading: String,
    pub rows: Vec<Row>,
    lists_all: bool,
}

pub(super) fn outlines(plan: &Plan, lists_all: bool) -> impl Iterator<Item = Outline> {
    let components = plan.components.iter().map(move |component| {
        let mut outline = Outline { heading: heading(component), rows: Vec::new(), lists_all };
        outline.add_templates(&component.before, &component.after);
        outline.add_offline_names(&component.before, &component.after);
        if let Some(shards) = &component.shard_changes {
            outline.add_shards(shards);
        }
        let totals = &component.totals;
        outline.add_pods(Sign::Create, &component.create, totals.pods_created);
        outline.add_pods(Sign::Delete, &component.delete, totals.pods_deleted);
        outline.add_restarts(&component.restart, totals.pods_restarted);
        let disks = &component.volumes;
        outline.add_resizes(&disks.resize, totals.volumes_resized);
        outline.add_disks(Sign::Create, &disks.create, totals.volumes_created, "new");
        outline.add_disks(Sign::Keep, &disks.reuse, 0, "reused with its old data");
        outline.add_disks(Sign::Delete, &disks.delete, totals.volumes_deleted, "deleted with its data");
        outline.add_disks(Sign::Keep, &disks.keep, totals.volumes_kept, "kept");
        outline.add_availability(component);
        if let Some(capacity) = summary::capacity(&totals.capacity).filter(|_| plan.components.len() > 1) {
            outline.add(Sign::Change, "capacity", &capacity);
        }
        outline.align();
        outline
    });
    fields(plan, lists_all).into_iter().chain(components).chain(backups(plan, lists_all))
}

/// The fields that change, bar the counts, which each component's heading shows.
fn fields(plan: &Plan, lists_all: bool) -> Option<Outline> {
    let mut outline = Outline { heading: "fields".to_owned(), rows: Vec::new(), lists_all };
    let changed: Vec<_> = plan.changed.iter().filter(|field| field.effect != FieldEffect::Scale).collect();
    let shown = if lists_all { changed.len() } else { changed.len().min(MOST_ROWS) };
    for field in &changed[..shown] {
        let note = match field.effect {
            FieldEffect::InPlace => "changes pods while they run",
            FieldEffect::Volumes => "bears on disks",
            FieldEffect::Restart => "restarts containers",
            FieldEffect::Recreate => "takes new pods",
            FieldEffect::Unjudged => "effect unknown",
            FieldEffect::None | FieldEffect::Scale => "touches no running pod",
        };
        outline.add(Sign::Change, &field.path, note);
    }
    outline.add_left_out(Sign::Change, changed.len() - shown, "field");
    outline.align();
    Some(outline).filter(|outline| !outline.rows.is_empty())
}

fn backups(plan: &Plan, lists_all: bool) -> Option<Outline> {
    let mut outline = Outline { heading: "backups".to_owned(), rows: Vec::new(), lists_all };
    for (sign, names, fate) in
        [(Sign::Delete, &plan.backups.delete, "deleted"), (Sign::Keep, &plan.backups.keep, "kept")]
    {
        let shown = if lists_all { names.len() } else { names.len().min(MOST_ROWS) };
        names[..shown].iter().for_each(|name| outline.add(sign, name, fate));
        outline.add_left_out(sign, names.len() - shown, "Backup");
    }
    outline.align();
    Some(outline).filter(|outline| !outline.rows.is_empty())
}

fn heading(component: &ComponentPlan) -> String {
    let (before, after) = (&component.before, &component.after);
    let name = printable(&component.name);
    let fate = match component.fate {
        Fate::Created => " (new)",
        Fate::Deleted => " (removed)",
        _ => "",
    };
    let replicas = transition(before.replicas, after.replicas);
    if before.shards.is_none() && after.shards.is_none() {
        return format!("component {name}{fate}: replicas {replicas}");
    }
    let shards = transition(before.shards.unwrap_or(0), after.shards.unwrap_or(0));
    format!("sharding {name}{fate}: shards {shards}, replicas per shard {replicas}")
}

fn transition(before: i64, after: i64) -> String {
    if before == after { format!("{before} (unchanged)") } else { format!("{before} → {after}") }
}

impl Outline {
    fn add(&mut self, sign: Sign, subject: &str, note: &str) {
        self.rows.push(Row { sign, subject: printable(subject), note: printable(note) });
    }

    fn add_templates(&mut self, before: &Counts, after: &Counts) {
        let mut sizes = IndexMap::<&str, [Option<i64>; 2]>::new();
        for (side, counts) in [before, after].into_iter().enumerate() {
            for template in &counts.instances {
                sizes.entry(&template.name).or_default()[side] = Some(template.replicas);
            }
        }
        for (name, sizes) in sizes {
            let note = match sizes {
                [Some(before), Some(after)] if before != after => format!("{before} → {after}"),
                [None, Some(after)] => format!("0 → {after}, new"),
                [Some(before), None] => format!("{before} → 0, removed"),
                _ => continue,
            };
            self.add(Sign::Change, &format!("template {name}"), &note);
        }
    }

    fn add_offline_names(&mut self, before: &Counts, after: &Counts) {
        let (before, after) = (&before.offline_instances, &after.offline_instances);
        let mut changes = String::new();
        for (verb, names, others) in [("gains", after, before), ("loses", before, after)] {
            let others: IndexSet<&str> = others.iter().map(|name| &**name).collect();
            let names: Vec<_> = names.iter().filter(|name| !others.contains(&***name)).collect();
            if !names.is_empty() {
                changes +=
                    &format!(", {verb} {}", joined(names.iter().map(|name| name.to_string()), names.len()));
            }
        }
        if !changes.is_empty() {
            self.add(Sign::Change, "offline list", &format!("{} → {}{changes}", before.len(), after.len()));
        }
    }

    fn add_shards(&mut self, shards: &ShardChanges) {
        if shards.created > 0 {
            self.add(Sign::Create, &counted(shards.created, "shard"), "named at random on creation");
        }
        let names = shards.deleted_names.iter().map(|name| (name.as_str(), ()));
        let (runs, left_out) = fold(names, self.lists_all);
        for run in runs {
            self.add_run(Sign::Delete, "shard", (run.first, run.last), run.count, "removed whole");
        }
        self.add_left_out(Sign::Delete, left_out, "shard");
        let unnamed = shards.deleted - shards.deleted_names.len() as i64;
        if unnamed > 0 {
            self.add(Sign::Delete, &counted(unnamed, "shard"), "not known by name");
        }
    }

    fn add_pods(&mut self, sign: Sign, pods: &[PodChange], total: i64) {
        let items =
            pods.iter().map(|pod| (pod.name.as_str(), (pod.why, &*pod.template, pod.role.as_deref())));
        let (runs, left_out) = fold(items, self.lists_all);
        for run in runs {
            let (why, template, role) = run.detail;
            // Only a flat name leaves its template out.
            let is_flat = !template.is_empty() && !run.first.contains(&format!("-{template}-"));
            let note = if is_flat { format!("{why}, in template {template}") } else { why.to_owned() };
            let role = role.map_or_else(String::new, |role| format!(" ({role})"));
            self.add_run(sign, "pod", (run.first, &[run.last, &role].concat()), run.count, &note);
        }
        self.add_left_out(sign, left_out, "pod");
        self.add_unnamed(sign, total - pods.len() as i64, "pod", "");
    }

    /// A long rollout keeps its start and its end, where the leader is.
    fn add_restarts(&mut self, pods: &[PodRestart], total: i64) {
        let hidden = if self.lists_all || pods.len() <= MOST_ROWS {
            0..0
        } else {
            MOST_ROWS / 2..pods.len() - MOST_ROWS / 4
        };
        for (index, pod) in pods.iter().enumerate() {
            if !hidden.contains(&index) {
                let role = pod.role.as_ref().map_or_else(String::new, |role| format!(" ({role})"));
                let how = if pod.how == How::InPlace { "restarted in place" } else { "recreated" };
                self.add(
                    Sign::Change,
                    &format!("{}{role}", pod.name),
                    &format!("wave {}, {how} for {}", pod.wave, pod.reason),
                );
            } else if index == hidden.start {
                self.add_left_out(Sign::Change, hidden.len(), "pod");
            }
        }
        self.add_unnamed(Sign::Change, total - pods.len() as i64, "pod", "restarted, ");
    }

    fn add_resizes(&mut self, disks: &[Resize], total: i64) {
        let (runs, left_out) =
            fold(disks.iter().map(|disk| (disk.name.as_str(), (disk.from, disk.to))), self.lists_all);
        for run in runs {
            let note = format!("{} → {}", run.detail.0.rounded(), run.detail.1.rounded());
            self.add_run(Sign::Change, "disk", (run.first, run.last), run.count, &note);
        }
        self.add_left_out(Sign::Change, left_out, "disk");
        self.add_unnamed(Sign::Change, total - disks.len() as i64, "disk", "resized, ");
    }

    fn add_availability(&mut self, component: &ComponentPlan) {
        if let Some(switchover) = &component.switchover {
            let (from, to) = (switchover.from.as_deref(), switchover.to.as_deref());
            self.add(
                Sign::Change,
                "switchover",
                &format!(
                    "{} → {}",
                    from.unwrap_or("the leader"),
                    to.unwrap_or("a pod that the engine chooses")
                ),
            );
        }
        if let Some(availability) =
            component.availability.as_ref().filter(|_| component.totals.pods_restarted > 0)
        {
            let serving = match availability.fewest_serving {
                ..=0 => "none at times".to_owned(),
                pods => format!("at least {}", counted(pods, "pod")),
            };
            let each = if component.shard_changes.is_some() { " in each shard" } else { "" };
            let quorum = availability
                .quorum_holds
                .map_or("", |holds| if holds { "; quorum holds" } else { "; quorum is lost" });
            self.add(Sign::Keep, "serving", &format!("{serving}{each}{quorum}"));
        }
    }

    fn add_disks(&mut self, sign: Sign, disks: &[Volume], total: i64, fate: &str) {
        let (runs, left_out) = fold(
            disks.iter().map(|disk| (disk.name.as_str(), (disk.size, disk.data_survives()))),
            self.lists_all,
        );
        for run in runs {
            let each = if run.count > 1 { " each" } else { "" };
            let (size, survives) = run.detail;
            let fate =
                if survives && sign == Sign::Delete { "deleted, but its volume is retained" } else { fate };
            let note =
                size.map_or_else(|| fate.to_owned(), |size| format!("{}{each}, {fate}", size.rounded()));
            self.add_run(sign, "disk", (run.first, run.last), run.count, &note);
        }
        self.add_left_out(sign, left_out, "disk");
        self.add_unnamed(
            sign,
            total - disks.len() as i64,
            "disk",
            &format!("{}, ", fate.replace(" its ", " their ")),
        );
    }

    fn add_run(&mut self, sign: Sign, noun: &str, (first, last): (&str, &str), count: usize, note: &str) {
        let label = if noun == "pod" { String::new() } else { format!("{noun} ") };
        if count == 1 {
            self.add(sign, &format!("{label}{last}"), note);
        } else {
            self.add(sign, &format!("{label}{first} … {last}"), &format!("{count} {noun}s, {note}"));
        }
    }

    fn add_left_out(&mut self, sign: Sign, count: usize, noun: &str) {
        if count > 0 {
            let subject = format!("… {}", counted(count as i64, &format!("more {noun}")));
            self.add(sign, &subject, "`podplan plan --all` lists each");
        }
    }

    fn add_unnamed(&mut self, sign: Sign, count: i64, noun: &str, fate: &str) {
        if count > 0 {
            self.add(sign, &counted(count, noun), &format!("{fate}in shards whose names are not known"));
        }
    }

    fn align(&mut self) {
        let widths = self.rows.iter().map(|row| row.subject.chars().count());
        let width = widths.filter(|width| *width <= WIDEST_COLUMN).max().unwrap_or(0);
        for row in &mut self.rows {
            row.subject = format!("{:width$}", row.subject);
        }
    }
}
