//! How each component stands. There are no rules here: the answers come from planning changes that nobody
//! has asked for yet.

mod present;
mod report;
mod trials;

pub use self::report::*;
use super::Options;
use super::budget::Budget;
use super::context::{World, errors_in};
use super::remarks;
use super::standing::{Present, Standing};
use crate::diagnostic::wording::quoted;
use crate::diagnostic::{Code, Diagnostic, Policy, Severity, has_errors};
use crate::input::Input;

/// Says of every component what the next scale-in would remove, how many failures its quorum survives,
/// whether it is wedged or a scale would hang, and whether deleting its Cluster would take Backups.
///
/// Of the options, those that choose or order changes (`each`, `delete`, `pod_map`) have no effect.
///
/// ```
/// let input = podplan::Input::from_text(
///     "{apiVersion: apps.kubeblocks.io/v1, kind: Cluster, metadata: {name: shop},
///       spec: {componentSpecs: [{name: mysql, replicas: 3}]}}",
/// );
/// let audit = podplan::audit(&input, &podplan::Options::default());
/// assert_eq!(audit.components[0].scale_in.as_ref().unwrap().pods, ["shop-mysql-2"]);
/// ```
pub fn audit(input: &Input, options: &Options) -> Audit {
    let mut audit = Audit { version: 1, diagnostics: input.diagnostics().to_vec(), ..Audit::default() };
    let policy = Policy::new(&options.deny, &options.allow).unwrap_or_else(|error| {
        audit.diagnostics.push(*error);
        Policy::default()
    });
    if !has_errors(&audit.diagnostics) {
        let (present, _) = Present::sort_out(input, options);
        let budget = Budget::within(options.most_bytes);
        let world = World::of(input, options, &budget, &present);
        remarks::on_voters(&present, options, &mut audit.diagnostics);
        if present.clusters.is_empty() {
            audit.diagnostics.push(absence(options));
        }
        for standing in &present.clusters {
            audit.add_cluster(world, input, standing, &policy);
        }
        audit.components.sort_by_cached_key(|component| usize::MAX - component.gravity());
    }
    input.locate(&mut audit.diagnostics);
    policy.apply(&mut audit.diagnostics);
    audit.ok = !has_errors(&audit.diagnostics) && audit.components.iter().all(|component| component.ok);
    audit
}

/// An empty answer must not pass for a healthy one, unless the cluster itself is empty.
fn absence(options: &Options) -> Diagnostic {
    let help = "Give them as `kubectl get clusters -o yaml` prints them, or look in other namespaces.";
    let severity = if options.complete.is_empty() { Severity::Error } else { Severity::Note };
    Diagnostic::new(Code::EMPTY_INPUT, "the input holds no Cluster", help).with_severity(severity)
}

impl Audit {
    fn add_cluster<'a>(&mut self, world: World, input: &'a Input, standing: &Standing<'a>, policy: &Policy) {
        let (cluster, meta) = (&*standing.cluster, &standing.first.meta);
        self.diagnostics.extend(errors_in(&cluster.faults));
        self.diagnostics.extend(remarks::on_release(world.options, standing));
        if cluster.components().is_empty() {
            let what = format!("Cluster {}, which lists no component", quoted(&meta.name));
            let note = Diagnostic::unchecked(what, "Give it as the API server stores it.");
            return self.diagnostics.push(note.at(meta.document, "spec"));
        }
        let mut shared = ComponentAudit {
            cluster: meta.name.clone(),
            namespace: meta.namespace.clone(),
            release: standing.release,
            phase: cluster.phase.clone(),
            ..ComponentAudit::default()
        };
        shared.check_requests(world, standing);
        shared.try_deletion(&world.on(standing, None));
        let ahead = trials::ahead_of_scales(&world.on(standing, None));
        let later = (!ahead.is_empty()).then(|| ahead.carry_out(world, input, standing));
        for component in cluster.components() {
            let mut row = ComponentAudit {
                name: component.name.clone(),
                replicas: component.spec.shape.replicas,
                shards: component.shards(),
                stopped: component.is_stopped,
                ..shared.clone()
            };
            let faults = errors_in(&component.faults);
            if faults.is_empty() {
                let now = world.on(standing, None);
                row.check_present(&now, component);
                let next = world.on(later.as_ref().unwrap_or(standing), None).with_doubts(now.take_doubts());
                row.try_scales(&next, &ahead);
                let doubts = next.take_doubts();
                let unjudged = doubts.unjudged(policy);
                row.diagnostics.extend(doubts.into_note(&unjudged));
            }
            row.diagnostics.extend(faults);
            let is_unplaced =
                |found: &&mut Diagnostic| found.document.is_none() && found.code != Code::UNCHECKED;
            for found in row.diagnostics.iter_mut().filter(is_unplaced) {
                (found.document, found.path) = (meta.document, component.path.clone());
            }
            policy.apply(&mut row.diagnostics);
            input.locate(&mut row.diagnostics);
            row.ok = !has_errors(&row.diagnostics);
            self.components.push(row);
        }
    }
}

impl ComponentAudit {
    /// Whether it has a finding of that code which is not allowed.
    pub fn has(&self, code: Code) -> bool {
        self.diagnostics.iter().any(|found| found.code == code)
    }

    /// Greater for a component that is worse off. Each fault outweighs all of those after it.
    fn gravity(&self) -> usize {
        let faults = [
            !self.ok,
            self.has(Code::WEDGED),
            self.has(Code::LOSES_QUORUM) && self.quorum.is_some_and(|quorum| quorum.survives < 0),
            self.has(Code::MAY_NEVER_FINISH),
            self.scale_in.as_ref().is_some_and(|scale| scale.removes_last_copy),
            self.has(Code::DELETES_LEADER),
            self.has(Code::LOSES_QUORUM),
            self.has(Code::NO_FAULT_TOLERANCE),
            self.has(Code::DELETES_BACKUPS),
            self.diagnostics.iter().any(|found| found.severity == Severity::Warning),
        ];
        faults.into_iter().fold(0, |gravity, fault| 2 * gravity + usize::from(fault))
    }
}
