//! How many pods serve, and how many vote, while a workload changes.

use super::{Action, Transition, Workload};
use crate::plan::context::Context;
use crate::plan::{Availability, Fate, PodRestart, Serving};

pub(in crate::plan) fn majority(voters: i64) -> i64 {
    voters / 2 + 1
}

/// The voters of one workload, as some of them go.
#[derive(Clone, Copy)]
pub(in crate::plan) struct Vote {
    pub today: i64,
    pub ready_today: i64,
    pub staying: i64,
    pub ready_staying: i64,
    pub joining: i64,
}

impl Vote {
    /// `None` if no voter goes.
    pub fn of(transition: Transition, workload: &Workload) -> Option<Self> {
        let facts = &workload.facts;
        let (going, ready_going) =
            Some(facts.voters_among(&workload.deleted)).filter(|(going, _)| *going > 0)?;
        let (today, ready_today) = facts.voters_among(&workload.before.layout);
        // New pods take the place of the voters that go.
        let joining =
            if facts.votes_by_default() { workload.created.len() } else { workload.created.len().min(going) };
        let early = if transition.action == Some(&Action::Replace) { joining } else { 0 };
        Some(Self {
            today,
            ready_today,
            staying: today - going + early,
            ready_staying: ready_today - ready_going + early,
            joining: joining - early,
        })
    }

    pub fn afterwards(&self) -> i64 {
        self.staying + self.joining
    }
}

/// The pods that each wave takes down, leaving out those that are down already.
fn waves(workload: &Workload) -> impl Iterator<Item = impl Iterator<Item = &PodRestart>> {
    let waves = workload.rollout.pods.chunk_by(|a, b| a.wave == b.wave);
    waves.map(|wave| wave.iter().filter(|pod| workload.facts.is_ready(&pod.name) != Some(false)))
}

/// `None` if no pod that serves is interrupted or goes.
fn serving(transition: Transition, workload: &Workload) -> Option<Serving> {
    let ready = |pods: &crate::instances::Layout| {
        pods.len() - workload.facts.unready().filter(|pod| pods.contains(pod)).count() as i64
    };
    let after = ready(&workload.after.layout);
    let waves: Vec<i64> = waves(workload).map(|wave| after - wave.count() as i64).collect();
    if waves.iter().all(|serving| *serving == after) && ready(&workload.deleted) == 0 {
        return None;
    }
    // New pods are up before the rollout starts, but only a replacement waits for them to remove others.
    let comes_first = workload.deleted.is_empty() || transition.action == Some(&Action::Replace);
    let scaling = if comes_first { after } else { after - workload.created.len() };
    Some(Serving { before: ready(&workload.before.layout), scaling, waves, after })
}

impl Serving {
    fn fewest(&self) -> i64 {
        self.waves.iter().copied().fold(self.scaling, i64::min)
    }
}

impl super::Effect<'_> {
    /// Of the workloads whose pods restart, the one that fares worst.
    pub fn serving(&self) -> Option<Serving> {
        let rolling = self.staying().filter(|workload| !workload.rollout.pods.is_empty());
        rolling.filter_map(|workload| serving(self.transition, workload)).min_by_key(Serving::fewest)
    }
}

/// The worst moment of one workload's change.
#[derive(Clone, Copy)]
pub(in crate::plan) struct Low {
    pub serving: i64,
    /// The voters that are up, and all of them, in the wave of the rollout that leaves fewest.
    pub rolling_vote: Option<(i64, i64)>,
}

impl Low {
    /// `None` if no pod that serves is interrupted or goes.
    pub fn of(transition: Transition, workload: &Workload) -> Option<Self> {
        let facts = &workload.facts;
        let serving = serving(transition, workload)?.fewest();
        let (voters, up) = facts.voters_among(&workload.after.layout);
        let voters_down =
            waves(workload).map(|wave| wave.filter(|pod| facts.votes(&pod.name)).count() as i64).max();
        Some(Self {
            serving,
            rolling_vote: voters_down.filter(|down| *down > 0).map(|down| (up - down, voters)),
        })
    }

    pub fn loses_quorum(&self) -> bool {
        self.rolling_vote.is_some_and(|(up, voters)| up < majority(voters))
    }
}

/// A shard that goes whole while the others stay is not counted.
pub(super) fn summarise(
    context: &Context,
    transition: Transition,
    workloads: &[Workload],
) -> Option<Availability> {
    let counted =
        workloads.iter().filter(|workload| workload.fate == Fate::Kept || transition.after.is_none());
    let lows: Vec<_> =
        counted.filter_map(|workload| Some((workload, Low::of(transition, workload)?))).collect();
    let fewest_serving = lows.iter().map(|(_, low)| low.serving).min()?;
    let interrupts_leader = |workload: &Workload| {
        let mut leaders = workload.facts.leaders().map(|(pod, _)| pod);
        let is_hit = leaders.any(|pod| {
            workload.deleted.contains(pod) || workload.rollout.pods.iter().any(|other| other.name == *pod)
        });
        let leads = workload.facts.declared_roles.iter().any(|role| role.leads);
        let hits_all =
            workload.deleted.len() + workload.rollout.pods.len() as i64 == workload.before.layout.len();
        let is_unknown = workload.facts.may_hide_leader(&workload.before.layout);
        if is_hit || (is_unknown && leads && hits_all) { Some(true) } else { (!is_unknown).then_some(false) }
    };
    let holds_quorum = |(workload, low): &(&Workload, Low)| {
        let has_voters = workload.facts.voters_among(&workload.before.layout).0 > 0;
        let keeps_majority =
            Vote::of(transition, workload).is_none_or(|vote| vote.ready_staying >= majority(vote.today));
        has_voters.then(|| keeps_majority && !low.loses_quorum())
    };
    let leaders: Vec<_> = lows.iter().map(|(workload, _)| interrupts_leader(workload)).collect();
    let is_called = context.rules().switches_over_in_rollouts
        || lows.iter().all(|(workload, _)| workload.rollout.pods.is_empty());
    Some(Availability {
        fewest_serving,
        leader_interrupted: if leaders.contains(&Some(true)) {
            Some(true)
        } else {
            leaders.into_iter().min().flatten()
        },
        switchover_defined: context
            .definition(transition.latest)
            .map(|definition| definition.behaviour.has_switchover && is_called),
        quorum_holds: lows.iter().filter_map(holds_quorum).min(),
    })
}
