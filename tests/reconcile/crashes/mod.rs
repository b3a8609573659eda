//! The state machine under crashes, stale reads, conflicts, lost replies and concurrent edits.
//!
//! `PODPLAN_SCHEDULES` sets how many seeds are tried. `PODPLAN_SEED` replays one and prints it.
//!
//! To replay one: `PODPLAN_SEED=n cargo test --release --test reconcile every_promise -- --nocapture`.

mod controller;
mod defects;
mod referee;
mod scenarios;
mod schedule;

use std::thread;

use fastrand::Rng;
use podplan::reconcile::step;

use referee::{Promise, Verdict};
use scenarios::{Scenario, pods_of};
use schedule::{Crash, Machine, Schedule};

/// Fewer without optimisation, where each takes far longer.
const SCHEDULES: u64 = if cfg!(debug_assertions) { 500 } else { 10_000 };

fn number(variable: &str) -> Option<u64> {
    std::env::var(variable)
        .ok()
        .map(|text| text.parse().unwrap_or_else(|_| panic!("{variable} is not a number")))
}

fn run_seed(scenarios: &[Scenario], machine: Machine, seed: u64, is_traced: bool) -> Verdict {
    let scenario = &scenarios[(seed % scenarios.len() as u64) as usize];
    let mut schedule = Schedule::new(scenario, machine);
    schedule.is_traced = is_traced;
    let verdict = schedule.shuffle(&mut Rng::with_seed(seed)).and_then(|()| schedule.finish());
    verdict.map_err(|(promise, particulars)| {
        (promise, format!("{}, PODPLAN_SEED={seed}: {particulars}", scenario.name))
    })
}

#[test]
#[cfg_attr(debug_assertions, ignore = "slow unless optimised")]
fn a_crash_before_or_after_any_write_changes_no_outcome() {
    for scenario in scenarios::all() {
        let run = |crash: Option<Crash>| {
            let mut schedule = Schedule::new(&scenario, step);
            schedule.crash = crash;
            let place = format!("{}, {crash:?}", scenario.name);
            assert_eq!(schedule.finish(), Ok(()), "{place}");
            assert!(schedule.crash.is_none(), "{place} never came");
            for (name, phase) in &scenario.phases {
                assert_eq!(schedule.world.phase(name), *phase, "{place}: {:#}", schedule.world.status(name));
            }
            assert_eq!(pods_of(&schedule.world), scenario.pods, "{place}");
            assert_eq!(schedule.world.failover(), "true", "{place}");
            (schedule.writes, schedule.world.cluster()["spec"].take())
        };
        let (writes, spec) = run(None);
        for write in 0..writes {
            for (is_after, is_long) in [(false, false), (false, true), (true, false), (true, true)] {
                let crash = Crash { write, is_after, is_long };
                assert_eq!(run(Some(crash)).1, spec, "{}, {crash:?}", scenario.name);
            }
        }
    }
}

#[test]
#[cfg_attr(debug_assertions, ignore = "slow unless optimised")]
fn every_promise_holds_in_every_seeded_schedule() {
    let scenarios = scenarios::all();
    if let Some(seed) = number("PODPLAN_SEED") {
        return assert_eq!(run_seed(&scenarios, step, seed, true), Ok(()));
    }
    let count = number("PODPLAN_SCHEDULES").unwrap_or(SCHEDULES);
    let threads = thread::available_parallelism().map_or(1, usize::from);
    thread::scope(|scope| {
        for first in 0..threads {
            let scenarios = &scenarios;
            scope.spawn(move || {
                for seed in (first as u64..count).step_by(threads) {
                    assert_eq!(run_seed(scenarios, step, seed, false), Ok(()));
                }
            });
        }
    });
    println!("{count} schedules of {} scenarios kept every promise", scenarios.len());
}

#[track_caller]
fn assert_caught(machine: Machine, promise: Promise) {
    let scenarios = scenarios::all();
    let mut broken = (0..10_000).filter_map(|seed| run_seed(&scenarios, machine, seed, false).err());
    let (_, particulars) =
        broken.find(|(found, _)| *found == promise).expect("no schedule caught the defect");
    println!("caught, as {promise:?}, in {particulars}");
}

#[test]
fn the_schedules_catch_a_cancel_that_writes_the_scale_out() {
    assert_caught(defects::scales_out_on_cancel, Promise::CancelledRequestScalesNothing);
}

#[test]
#[cfg_attr(debug_assertions, ignore = "slow unless optimised")]
fn the_schedules_catch_an_apply_that_overwrites_later_edits() {
    assert_caught(defects::trusts_its_snapshot, Promise::NoEditIsLost);
}

#[test]
#[cfg_attr(debug_assertions, ignore = "slow unless optimised")]
fn the_schedules_catch_leaving_the_queue_before_the_phase_is_written() {
    assert_caught(defects::leaves_the_queue_first, Promise::OneAtATime);
}

#[test]
#[cfg_attr(debug_assertions, ignore = "slow unless optimised")]
fn the_schedules_catch_status_writes_that_are_not_checked() {
    assert_caught(defects::writes_status_blindly, Promise::EndingsAreFinal);
}
