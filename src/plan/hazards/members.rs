//! Hazards to the database's members: its leader, its quorum and its healthy replicas.

use super::{Cause, Found, Subject};
use crate::api::{Direction, Kind};
use crate::diagnostic::wording::{counted, quoted};
use crate::diagnostic::{Code, Diagnostic};
use crate::plan::Fate;
use crate::plan::observe::Facts;
use crate::plan::workloads::Workload;
use crate::validate::definition_of;

/// The voters of one workload.
#[derive(Clone, Copy)]
struct Vote {
    today: i64,
    staying: i64,
    afterwards: i64,
}

#[derive(Default)]
pub(super) struct Findings {
    leaders: Found,
    leading_role: String,
    leader_has_successor: bool,
    lost_quorum: Option<Vote>,
    lost_tolerance: Option<Vote>,
    voters_deleted: Found,
    unready_kept: Found,
    ready_deleted: Found,
    cannot_leave: Found,
}

impl Findings {
    pub fn inspect(&mut self, subject: &Subject, workload: &Workload, facts: &Facts) {
        if workload.deleted.is_empty() {
            return;
        }
        for (pod, role) in facts.leaders().filter(|(pod, _)| workload.deleted.contains(pod)) {
            self.leaders.push(pod);
            self.leading_role.clone_from(&role.name);
            self.leader_has_successor |= !workload.after.layout.is_empty();
        }
        // A workload that goes or stops whole has no members left to harm.
        if workload.fate != Fate::Kept || subject.transition.stopped().1 {
            return;
        }
        let lookup = definition_of(subject.context.objects, subject.transition.latest);
        if !subject.context.cluster.is_legacy && !matches!(subject.cause, Cause::Request { .. }) {
            // Roles matter even where no limit was checked, as one always is for a request.
            subject.context.rely_on(lookup, Kind::ComponentDefinition, subject.transition.latest);
        }
        let definition = lookup.found();
        let declared = if workload.is_named {
            facts.declared_roles
        } else {
            definition.map_or(&[][..], |found| &found.roles)
        };
        self.count_votes(workload, facts, !declared.is_empty() && declared.iter().all(|role| role.votes));
        self.compare_readiness(workload, facts);
        let needs_pods = definition.is_some_and(|found| found.has_member_leave)
            && !matches!(subject.cause, Cause::Rollback);
        if needs_pods
            && workload.is_named
            && (facts.has_supplied_pods || subject.context.knows_all(Kind::Pod))
        {
            let is_there = |name: &String| {
                facts.pods.get(name).is_some_and(|pod| pod.is_supplied)
                    || subject.context.memory.touched_pods.contains(name)
            };
            workload
                .deleted
                .pods()
                .filter(|pod| !is_there(&pod.name))
                .for_each(|pod| self.cannot_leave.push(&pod.name));
        }

        let name = || quoted(&subject.transition.latest.name);
        if facts.pods.is_empty() && !facts.others_are_ready {
            subject.context.lacks(Kind::Pod, "its Pods", &["leader and readiness of ", &name()].concat());
        } else if subject.context.cluster.is_legacy
            && declared.is_empty()
            && facts.pods.values().flat_map(|pod| &pod.role).all(|role| !role.votes)
        {
            subject.context.lacks(Kind::InstanceSet, "its InstanceSet", &format!("quorum of {}", name()));
        } else if !declared.is_empty() && !facts.has_roles() {
            subject.context.assume(format!("the leader of {} (none of its pods has a role)", name()));
        } else if needs_pods && !facts.has_supplied_pods {
            subject.context.lacks(
                Kind::Pod,
                "its Pods",
                &format!("whether the pods of {} can leave", name()),
            );
        }
    }

    fn count_votes(&mut self, workload: &Workload, facts: &Facts, every_role_votes: bool) {
        // With roles observed, a pod that has none does not vote. One that nothing is known of does.
        let is_observed = facts.has_roles();
        let votes = |pod: &str| match facts.pods.get(pod).filter(|_| is_observed) {
            Some(known) => known.role.as_ref().is_some_and(|role| role.votes),
            None => every_role_votes,
        };
        let count = |pods: &crate::instances::Layout| {
            let known = facts.pods.keys().filter(|pod| pods.contains(pod));
            let (known, voting) =
                known.fold((0, 0), |(known, voting), pod| (known + 1, voting + i64::from(votes(pod))));
            voting + if every_role_votes { pods.len() - known } else { 0 }
        };
        let (today, going) = (count(&workload.before.layout), count(&workload.deleted));
        if going == 0 {
            return;
        }
        // New pods take the place of the voters that go.
        let joining =
            if every_role_votes { workload.created.len() } else { workload.created.len().min(going) };
        let vote = Vote { today, staying: today - going, afterwards: today - going + joining };
        let loses_quorum = vote.staying <= today / 2;
        let loses_tolerance = today >= 3 && vote.afterwards < 3;
        if loses_quorum {
            self.lost_quorum.get_or_insert(vote);
        }
        if loses_tolerance {
            self.lost_tolerance.get_or_insert(vote);
        }
        if (loses_quorum || loses_tolerance) && workload.is_named {
            workload
                .deleted
                .pods()
                .filter(|pod| votes(&pod.name))
                .for_each(|pod| self.voters_deleted.push(&pod.name));
        }
    }

    fn compare_readiness(&mut self, workload: &Workload, facts: &Facts) {
        let stays_unready =
            |name: &&String| facts.is_ready(name) == Some(false) && !workload.deleted.contains(name);
        let mut unready = facts.pods.keys().filter(stays_unready).peekable();
        if unready.peek().is_none() {
            return;
        }
        let found_before = self.ready_deleted.total;
        for pod in workload.deleted.pods().filter(|pod| facts.is_ready(&pod.name) == Some(true)) {
            self.ready_deleted.push(&pod.name);
        }
        if self.ready_deleted.total > found_before {
            unready.for_each(|pod| self.unready_kept.push(pod));
        }
    }

    pub fn report(&self, subject: &Subject, found: &mut Vec<Diagnostic>) {
        let mut add = |code, message, help: &str, pods: &Found| {
            found.push(subject.hazard(code, Direction::In, message, help, &pods.first))
        };
        let voters = || {
            self.voters_deleted.if_any().map_or_else(String::new, |pods| format!(" without {}", pods.list()))
        };
        if let Some(leaders) = self.leaders.if_any() {
            let message =
                format!("{} loses its {}: {}", subject.title(), quoted(&self.leading_role), leaders.list());
            let help = if self.leader_has_successor {
                "Switch over first, or remove another pod: `podplan suggest --replicas N --keep-leader` writes that change."
            } else {
                "No pod is left to take over, so make sure that nothing still writes to it."
            };
            add(Code::DELETES_LEADER, message, help, leaders);
        }
        if let Some(vote) = self.lost_quorum {
            let majority = vote.today / 2 + 1;
            let message = format!(
                "{} keeps {} of its {}{}, short of the majority of {majority}",
                subject.title(),
                vote.staying,
                counted(vote.today, "voter"),
                voters()
            );
            let help = match vote.today - majority {
                0 => "Add a member first, or be sure that the engine takes the leaving member out of its quorum.".to_owned(),
                spare => format!("Remove at most {spare} at a time, and let each step finish before the next."),
            };
            add(Code::LOSES_QUORUM, message, &help, &self.voters_deleted);
        }
        if let Some(vote) = self.lost_tolerance {
            let message = format!(
                "{} is left with {}{}, so one more failure stops it; today's {} survive {}",
                subject.title(),
                counted(vote.afterwards, "voter"),
                voters(),
                vote.today,
                (vote.today - 1) / 2
            );
            add(Code::NO_FAULT_TOLERANCE, message, "Keep at least three voters.", &self.voters_deleted);
        }
        if let Some(unready) = self.unready_kept.if_any() {
            let message = format!(
                "{} loses the ready {} and keeps the unready {}",
                subject.title(),
                self.ready_deleted.list(),
                unready.list()
            );
            let help = "Wait until it is ready, or remove the unready pod instead: `podplan suggest --remove POD` writes that change.";
            add(Code::KEEPS_UNREADY_INSTANCE, message, help, unready);
        }
        if let Some(missing) = self.cannot_leave.if_any() {
            let message = format!(
                "{} must run `memberLeave` for {}, but no such Pod exists, so the scale-in waits",
                subject.title(),
                missing.list()
            );
            add(Code::MAY_NEVER_FINISH, message, "Get the pod running again first.", missing);
        }
    }
}
