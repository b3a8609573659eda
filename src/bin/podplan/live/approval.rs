//! What `apply` and `cancel` do before they write: show a plan, ask, and see that it still holds.

use std::collections::BTreeSet;
use std::io::{IsTerminal, stdin};
use std::process::ExitCode;

use anyhow::ensure;
use podplan::api::{Kind, cluster_of, name_of, text};
use podplan::diagnostic::wording::listed;
use podplan::plan::Plan;
use podplan::{Code, Diagnostic, Input, Report, Severity};
use serde_json::Value;

use super::{Extras, Live, Session};
use crate::output::{self, Format, PolicyArgs};

#[derive(clap::Args)]
pub struct ApprovalArgs {
    /// Go ahead without asking; needed when standard input is not a terminal
    #[arg(short, long)]
    yes: bool,
    /// Exit once it is written, instead of following the request
    #[arg(long)]
    pub no_wait: bool,
    #[command(flatten)]
    policy: PolicyArgs,
    /// List every pod and disk, instead of folding long runs
    #[arg(long)]
    all: bool,
}

/// A plan, and the objects that it was made from.
pub struct Planned {
    live: Live,
    report: Report,
}

impl Planned {
    pub fn plans(&self) -> &[Plan] {
        &self.report.plans
    }

    /// The stored Cluster of that name.
    pub fn cluster(&self, name: &str) -> Option<&Value> {
        self.live.objects(Kind::Cluster).find(|cluster| name_of(cluster) == name)
    }

    /// The uids of all the requests that were stored at the time, if they could be listed.
    pub fn known_requests(&self) -> Option<BTreeSet<String>> {
        let requests = self.live.objects(Kind::OpsRequest).chain(&self.live.other_requests);
        (!self.live.is_queue_hidden).then(|| requests.map(uid).collect())
    }

    /// Whether this later plan gives the answer that was shown, with no new request beside it.
    pub fn confirms(&self, shown: &Self) -> bool {
        fn answer(report: &Report) -> impl PartialEq {
            // Notes tell of such things as the requests ahead, which move on without changing the plan.
            let weighty = report.all_diagnostics().filter(|found| found.severity != Severity::Note);
            let said: Vec<_> = weighty.map(|found| (found.code, &found.message)).collect();
            let done: Vec<_> = report
                .plans
                .iter()
                .map(|Plan { aborts, components, backups, unjudged, .. }| {
                    (aborts, components, backups, unjudged)
                })
                .collect();
            (report.ok, said, done)
        }
        // One that has ended counts too: it may have run after the Cluster was read.
        let ended = self.live.other_requests.iter().filter(|other| self.cluster(cluster_of(other)).is_some());
        let mut requests = self.live.objects(Kind::OpsRequest).chain(ended);
        let known = shown.known_requests();
        answer(&shown.report) == answer(&self.report)
            && shown.live.is_queue_hidden == self.live.is_queue_hidden
            && known.is_none_or(|known| requests.all(|request| known.contains(&uid(request))))
    }
}

fn uid(object: &Value) -> String {
    text(&object["metadata"]["uid"]).to_owned()
}

impl ApprovalArgs {
    /// Plans the input's changes on the live state.
    pub async fn plan(&self, session: &Session, input: &Input) -> anyhow::Result<Planned> {
        let options = self.policy.options();
        let plans = |live: &Live| live.plan(&options).plans;
        let live = session.read_for_changes(input, &[], Extras::For(&plans)).await?;
        Ok(Planned { report: live.plan(&options), live })
    }

    /// Prints a plan, and returns the status to exit with if it is refused or may break the policy.
    pub fn show(&self, Planned { live, report }: &Planned) -> anyhow::Result<Option<ExitCode>> {
        output::print_report(Format::Text, report, &live.input, self.all)?;
        if !report.ok {
            return Ok(Some(output::exit_status(false, report.all_diagnostics())));
        }
        let unjudged: Vec<_> =
            report.plans.iter().flat_map(|plan| &plan.unjudged).map(|code| code.as_str()).collect();
        if !unjudged.is_empty() {
            output::eprint_error(&format!(
                "the policy denies {}, which could not be judged, so nothing was written.\n\
                 Get the rights that the `unchecked` notes name, or pass `--allow unchecked` to go ahead all the same.",
                listed(&unjudged)
            ));
        }
        Ok((!unjudged.is_empty()).then_some(ExitCode::FAILURE))
    }

    /// Whether the answer is yes. Anything else, the end of input included, is a no.
    pub async fn ask(&self, question: &str) -> anyhow::Result<bool> {
        if self.yes {
            return Ok(true);
        }
        ensure!(
            stdin().is_terminal(),
            "there is no terminal to ask on, so nothing was changed; pass --yes to go ahead"
        );
        output::eprint(&format!("\n{question} [y/N] "));
        // On a thread of its own, so that the client's connections are looked after meanwhile.
        let answer = tokio::task::spawn_blocking(|| stdin().lines().next().transpose()).await??;
        let is_yes =
            answer.is_some_and(|answer| ["y", "yes"].contains(&answer.trim().to_ascii_lowercase().as_str()));
        if !is_yes {
            output::eprint("Nothing was changed.\n");
        }
        Ok(is_yes)
    }

    /// Whether a second plan gives the answer that was shown. If not, it says so and shows the new one.
    pub fn still_holds(&self, shown: &Planned, now: &Planned) -> anyhow::Result<bool> {
        if now.confirms(shown) {
            return Ok(true);
        }
        output::print("\nThe plan is now:\n\n")?;
        self.show(now)?;
        report_change();
        Ok(false)
    }
}

/// Says that what was agreed to is no longer what would happen.
pub fn report_change() {
    report_change_with("so nothing was written");
}

/// The same, with what came of it.
pub fn report_change_with(outcome: &str) {
    let message = format!("the plan has changed since it was shown, {outcome}");
    let help = "Run the command again to review the plan as it is now.";
    output::eprint_diagnostics(&[Diagnostic::new(Code::PLAN_CHANGED, message, help)], &Input::default());
}
