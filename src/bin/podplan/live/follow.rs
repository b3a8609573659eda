//! Following requests to their ends: a line for each change of a phase or a pod, over a progress bar.

use std::collections::BTreeMap;
use std::path::Path;
use std::pin::pin;
use std::process::ExitCode;
use std::time::Duration;

use futures::StreamExt;
use indicatif::{ProgressBar, ProgressStyle};
use kube::runtime::watcher::Event;
use podplan::api::{Phase, name_of, text};
use podplan::progress::{Detail, DetailStatus};
use podplan::render::printable;
use serde_json::Value;

use super::{Interrupt, Session};
use crate::kubernetes::{self, Connection, status_code};
use crate::output;

/// The command that follows a request.
pub const RESUME: &str = "status --live --watch";
/// A controller gives a request its first phase well within this.
const UNSEEN_AFTER: Duration = Duration::from_secs(15);
/// An API server that is starting refuses everyone until it has read the roles.
const REFUSALS_AFTER_OUTAGE: u32 = 12;

/// Follows stored requests of one namespace. Succeeds if every one ends in `goal`.
pub async fn follow(
    session: &Session,
    connection: &Connection,
    requests: &[Value],
    goal: Phase,
    interrupt: &mut Interrupt,
) -> anyhow::Result<ExitCode> {
    let mut display = Display::new(requests);
    let Some(namespace) = requests.first().map(|request| session.namespace_of(request)) else {
        display.say("No request is under way.");
        return Ok(ExitCode::SUCCESS);
    };
    requests.iter().for_each(|request| display.update(request));
    let kind = session.served.requests();
    let mut events = pin!(kubernetes::watch(&session.client, kind, Some(namespace), None));
    let mut unseen = pin!(futures::FutureExt::fuse(tokio::time::sleep(UNSEEN_AFTER)));
    let (mut listed, mut is_cut_off, mut refusals, mut last_problem) = (Vec::new(), false, 0, String::new());
    while display.unfinished().any(|request| goal != Phase::Cancelled || !request.is_past_cancelling) {
        let event = tokio::select! {
            event = interrupt.guard(events.next()) => match event {
                Ok(Some(event)) => event,
                Ok(None) => break,
                Err(interrupted) => {
                    display.leave(connection, namespace);
                    return Ok(interrupted.into());
                }
            },
            () = &mut unseen => {
                display.mention_unseen();
                continue;
            }
        };
        match &event {
            Ok(Event::Init) => {
                listed.clear();
                continue;
            }
            Ok(Event::InitApply(object) | Event::Apply(object) | Event::Delete(object)) => {
                let Some(request) = &object.value else { continue };
                display.update(request);
                match event {
                    Ok(Event::Delete(_)) => display.lose(|uid| *uid == request["metadata"]["uid"]),
                    Ok(Event::InitApply(_)) => listed.push(request["metadata"]["uid"].clone()),
                    _ => {}
                }
            }
            Ok(Event::InitDone) => display.lose(|uid| !listed.contains(uid)),
            Err((verb, error)) if matches!(status_code(error), Some(401 | 403)) => {
                refusals += 1;
                // After a 401 the client logs in anew.
                if (!is_cut_off && status_code(error) == Some(403)) || refusals > REFUSALS_AFTER_OUTAGE {
                    display.leave(connection, namespace);
                    return Err(kind.explain(verb, error));
                }
            }
            Err((verb, error)) if !is_cut_off => {
                let problem = kind.explain(verb, error).to_string();
                if std::mem::replace(&mut last_problem, problem) != last_problem {
                    display.say(&format!("Still trying: {last_problem}"));
                }
            }
            Err(_) => {}
        }
        is_cut_off = event.is_err();
        refusals = if is_cut_off { refusals } else { 0 };
    }
    display.bar.finish_and_clear();
    let is_reached =
        display.requests.iter().all(|request| request.phase == Some(goal) && !request.has_failed_rollback);
    Ok(if is_reached { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}

/// A shell line that runs a command on a request, in the same cluster and by the same program name.
pub fn command(command: &str, request: &str, connection: &Connection, namespace: &str) -> String {
    let started_as = std::env::args_os().next().unwrap_or_default();
    let is_plugin = Path::new(&started_as).file_stem().is_some_and(|name| name == "kubectl-podplan");
    let program = if is_plugin { "kubectl podplan" } else { "podplan" };
    format!("{program} {command} {}", arguments(request, connection, namespace))
}

/// The words that name a request and its cluster, to podplan and to kubectl.
pub fn arguments(request: &str, connection: &Connection, namespace: &str) -> String {
    let mut line = format!("{request} -n {namespace}");
    for (flag, value) in connection.flags() {
        let is_plain =
            value.chars().all(|letter| letter.is_ascii_alphanumeric() || "-_./:@".contains(letter));
        let value = if is_plain { value } else { format!("'{}'", value.replace('\'', r"'\''")) };
        line = format!("{line} --{flag}={value}");
    }
    line
}

/// The lines that tell how to go on with a request that is no longer followed.
pub fn ways_on(request: &str, connection: &Connection, namespace: &str) -> [String; 2] {
    [("resume", RESUME), ("cancel", "cancel")]
        .map(|(way, words)| format!("  To {way}: {}", command(words, request, connection, namespace)))
}

/// What has been shown of one request.
#[derive(Default)]
struct Followed {
    name: String,
    uid: Value,
    phase: Option<Phase>,
    is_gone: bool,
    has_failed_rollback: bool,
    /// The controller has declined to cancel it, and it goes on.
    is_past_cancelling: bool,
    /// Completed and expected.
    progress: (u64, u64),
    /// The last line for each pod, shard or component.
    lines: BTreeMap<String, String>,
}

struct Display {
    requests: Vec<Followed>,
    /// Drawn on standard error, and only if that is a terminal.
    bar: ProgressBar,
}

impl Display {
    fn new(requests: &[Value]) -> Self {
        let style = ProgressStyle::with_template("{spinner} [{bar:30}] {pos}/{len} {elapsed} {wide_msg}");
        let bar = ProgressBar::new(0)
            .with_style(style.unwrap_or(ProgressStyle::default_bar()).progress_chars("=> "));
        bar.enable_steady_tick(Duration::from_millis(200));
        let start = |request: &Value| Followed {
            name: name_of(request).to_owned(),
            uid: request["metadata"]["uid"].clone(),
            ..Followed::default()
        };
        Self { requests: requests.iter().map(start).collect(), bar }
    }

    fn unfinished(&self) -> impl Iterator<Item = &Followed> {
        self.requests
            .iter()
            .filter(|request| !request.is_gone && !request.phase.is_some_and(Phase::is_terminal))
    }

    /// Statuses hold text that others wrote, which must not steer the terminal.
    fn say(&self, line: &str) {
        // The request goes on whether or not anyone reads this.
        let _ = self.bar.suspend(|| output::print(&(printable(line) + "\n")));
    }

    fn update(&mut self, request: &Value) {
        let uid = &request["metadata"]["uid"];
        let Some(followed) = self.requests.iter_mut().find(|followed| followed.uid == *uid) else { return };
        for line in followed.update(&request["status"]) {
            self.say(&line);
        }
        self.bar.set_length(self.requests.iter().map(|request| request.progress.1).sum());
        self.bar.set_position(self.requests.iter().map(|request| request.progress.0).sum());
        let title = |request: &Followed| {
            format!("{} {}", request.name, request.phase.map_or("waiting", Phase::as_str))
        };
        self.bar.set_message(self.unfinished().map(title).collect::<Vec<_>>().join(", "));
    }

    fn lose(&mut self, is_gone: impl Fn(&Value) -> bool) {
        for request in self.unfinished().filter(|request| is_gone(&request.uid)) {
            self.say(&format!("{}: deleted before it ended", request.name));
        }
        self.requests.iter_mut().for_each(|request| request.is_gone |= is_gone(&request.uid));
    }

    fn mention_unseen(&self) {
        for request in self.unfinished().filter(|request| request.phase.is_none()) {
            self.say(&format!("{}: no controller has taken it yet. Is KubeBlocks running?", request.name));
        }
    }

    fn leave(&self, connection: &Connection, namespace: &str) {
        self.bar.finish_and_clear();
        for Followed { name, .. } in self.unfinished() {
            self.say(&format!("Stopped watching; {name} carries on."));
            ways_on(name, connection, namespace).iter().for_each(|line| self.say(line));
        }
    }
}

impl Followed {
    /// Takes in a status, and returns the lines for what is new in it.
    fn update(&mut self, status: &Value) -> Vec<String> {
        if self.phase.is_some_and(Phase::is_terminal) {
            return Vec::new();
        }
        let mut lines = Vec::new();
        for (component, reported) in status["components"].as_object().into_iter().flatten() {
            let message = reported["message"]
                .as_str()
                .map(|message| (component.clone(), format!("  {component}: {message}")));
            let stored = &reported["progressDetails"];
            let mut details = Detail::read_all(stored);
            // The steps of a Custom request have a name instead of an object.
            for (detail, stored) in details
                .iter_mut()
                .zip(stored.as_array().into_iter().flatten())
                .filter(|(detail, _)| detail.object_key.is_empty())
            {
                detail.object_key = format!("{component}/{}", text(&stored["actionName"]));
            }
            for (key, line) in message.into_iter().chain(details.iter().map(detail_line)) {
                if self.lines.insert(key, line.clone()).as_ref() != Some(&line) {
                    lines.push(line);
                }
            }
        }
        let conditions = || status["conditions"].as_array().into_iter().flatten();
        let declined =
            conditions().find(|found| found["type"] == "Cancellable" && found["status"] == "False");
        if let Some(declined) = declined.filter(|_| !self.is_past_cancelling) {
            lines.push(format!("{}: not cancelled: {}", self.name, text(&declined["message"])));
        }
        self.is_past_cancelling = declined.is_some();
        let progress = text(&status["progress"]).split_once('/');
        let count = |text: &str| text.parse::<u32>().map_or(0, u64::from);
        self.progress = progress.map_or((0, 0), |(completed, expected)| (count(completed), count(expected)));
        let phase = Phase::named(text(&status["phase"]));
        if let Some(phase) = phase.filter(|_| phase != self.phase) {
            let place = if phase.is_terminal() { lines.len() } else { 0 };
            lines.insert(place, self.phase_line(phase, status));
        }
        self.phase = phase;
        self.has_failed_rollback = conditions().any(|condition| condition["reason"] == "CancelFailed");
        lines
    }

    fn phase_line(&self, phase: Phase, status: &Value) -> String {
        let mut line = format!("{}: {}", self.name, phase.as_str());
        if let (true, (completed, expected @ 1..)) = (phase.is_terminal(), self.progress) {
            line = format!("{line} ({completed}/{expected})");
        }
        let conditions = status["conditions"].as_array().into_iter().flatten();
        let explains = |condition: &&Value| {
            condition["type"] == phase.as_str()
                || (condition["type"] == "Validated" && condition["status"] == "False")
        };
        match conditions.rev().find(explains).map(|condition| text(&condition["message"])) {
            Some(why) if phase != Phase::Succeed && !why.is_empty() => format!("{line}: {why}"),
            _ => line,
        }
    }
}

fn detail_line(Detail { group, object_key, status, message, .. }: &Detail) -> (String, String) {
    let sign = match group.rsplit('/').next() {
        Some("Create") => '+',
        Some("Delete") => '-',
        _ => '~',
    };
    let mut line =
        format!("  {sign} {}  {}", object_key.strip_prefix("Pod/").unwrap_or(object_key), status.as_str());
    if *status == DetailStatus::Failed {
        line = format!("{line}: {message}");
    }
    (format!("{group} {object_key}"), line)
}
