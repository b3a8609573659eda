//! `podplan apply`

use std::ops::ControlFlow;
use std::process::ExitCode;

use anyhow::{bail, ensure};
use podplan::Input;
use podplan::api::{OpsRequest, Phase, Spelling, cluster_of};
use podplan::diagnostic::wording::{counted, quoted};
use podplan::render::printable;
use serde_json::Value;

use crate::files::FileArgs;
use crate::kubernetes::{Connection, status_code};
use crate::live::approval::{ApprovalArgs, Planned, report_change_with};
use crate::live::cancellation::{Cancellation, is_waiting};
use crate::live::creation::{Creation, Failure, is_taken};
use crate::live::steps::{Steps, are_steps};
use crate::live::{self, Interrupt, Served, Session, Turn, briefly};
use crate::output;

const EXIT_STATUS: &str = "\
Exit status: 0 the request succeeded; 1 it was refused or declined, its plan changed, or it ended
otherwise; 2 bad usage, unreadable input or no access; 130 Ctrl-C, after which a stored request
carries on.";

#[derive(clap::Args)]
#[command(after_help = EXIT_STATUS)]
pub struct Args {
    #[command(flatten)]
    files: FileArgs,
    #[command(flatten)]
    approval: ApprovalArgs,
    #[command(flatten)]
    connection: Connection,
}

pub fn run(args: Args) -> anyhow::Result<ExitCode> {
    let input = args.files.read();
    if !input.is_readable() {
        output::eprint_diagnostics(input.diagnostics(), &input);
        return Ok(ExitCode::from(2));
    }
    if are_steps(&input) {
        return live::run_writing(async |interrupt| run_steps(&args, &input, interrupt).await);
    }
    let (request, object) = only_request(&input)?;
    live::run_writing(async |interrupt| {
        let session = &interrupt.guard(Session::open(&args.connection)).await??;
        check_dialect(request, session.served)?;
        let apply = Apply { args: &args, session, input: &input, creation: Creation::new(session, object) };
        apply.run(cluster_of(object), interrupt).await
    })
}

async fn run_steps(args: &Args, input: &Input, interrupt: &mut Interrupt) -> anyhow::Result<ExitCode> {
    let requests = input.objects().requests();
    requests.iter().try_for_each(check_unsent)?;
    let session = &interrupt.guard(Session::open(&args.connection)).await??;
    requests.iter().try_for_each(|request| check_dialect(request, session.served))?;
    let send = async |input: &Input, agreed: &Planned, interrupt: &mut Interrupt| {
        let object = only_request(input)?.1;
        let apply = Apply { args, session, input, creation: Creation::new(session, object) };
        apply.carry_out(cluster_of(object), agreed, interrupt).await
    };
    Steps { session, approval: &args.approval, input }.run(interrupt, send).await
}

struct Apply<'a> {
    args: &'a Args,
    session: &'a Session,
    input: &'a Input,
    creation: Creation<'a>,
}

impl Apply<'_> {
    async fn run(&self, cluster: &str, interrupt: &mut Interrupt) -> anyhow::Result<ExitCode> {
        let Self { args: Args { approval, .. }, creation, .. } = self;
        let shown = interrupt.guard(self.plan()).await??;
        if let Some(status) = approval.show(&shown)? {
            return Ok(status);
        }
        // No one should be asked about a request that the server will not take.
        if let Err(error) = interrupt.guard(creation.dry_run()).await? {
            return self.refused(&error);
        }
        let question = format!("Create this request in namespace {}?", creation.namespace());
        if !interrupt.guard(approval.ask(&question)).await?? {
            return Ok(ExitCode::FAILURE);
        }
        self.carry_out(cluster, &shown, interrupt).await
    }

    /// Creates the request whose plan has been agreed to, and follows it.
    async fn carry_out(
        &self,
        cluster: &str,
        shown: &Planned,
        interrupt: &mut Interrupt,
    ) -> anyhow::Result<ExitCode> {
        let Self { args: Args { approval, connection, .. }, session, creation, .. } = self;
        let turn = Turn::new(session, shown.cluster(cluster), &creation.id);
        let submitted = match interrupt.guard(turn.during(self.submit(shown))).await {
            Ok(submitted) => submitted,
            Err(interrupted) if creation.is_sent() => {
                self.report_interruption().await.map(|()| ControlFlow::Break(interrupted.into()))
            }
            Err(interrupted) => Err(interrupted.into()),
        };
        turn.end().await;
        match submitted? {
            ControlFlow::Break(status) => Ok(status),
            ControlFlow::Continue(_) if approval.no_wait => {
                output::print(&format!("  To follow: {}\n", self.command(live::RESUME)))?;
                Ok(ExitCode::SUCCESS)
            }
            ControlFlow::Continue(stored) => {
                live::follow(session, connection, &[stored], Phase::Succeed, interrupt).await
            }
        }
    }

    async fn plan(&self) -> anyhow::Result<Planned> {
        self.args.approval.plan(self.session, self.input).await
    }

    /// Creates the request if its plan still holds. Gives it as stored, or else the status to exit with.
    async fn submit(&self, shown: &Planned) -> anyhow::Result<ControlFlow<ExitCode, Value>> {
        let (name, kind) = (self.creation.name(), self.session.served.requests());
        let last = self.plan().await?;
        if !self.args.approval.still_holds(shown, &last)? {
            return Ok(ControlFlow::Break(ExitCode::FAILURE));
        }
        let stored = match self
            .creation
            .store(async || self.plan().await.is_ok_and(|now| now.confirms(shown)))
            .await
        {
            Ok(stored) => stored,
            Err(Failure::Refused(error)) => return self.refused(&error).map(ControlFlow::Break),
            Err(Failure::Unknown(error)) => bail!("{}\n{}", kind.explain("create", &error), self.doubt()),
        };
        // The request goes on whether or not anyone reads this.
        let _ = output::print(&format!("\n{name}: created\n"));
        let Some(known) = last.known_requests() else { return Ok(ControlFlow::Continue(stored)) };
        match self.creation.rival(&stored, &known).await {
            Ok(Some(rival)) => return self.withdraw(&stored, &rival).await.map(ControlFlow::Break),
            Ok(None) => {}
            Err(error) => output::eprint(&format!(
                "warning: another request may have come in just before this one: {}\n",
                printable(&kind.explain("list", &error).to_string())
            )),
        }
        Ok(ControlFlow::Continue(stored))
    }

    /// Gives way to a request that was stored between the last plan and this one.
    async fn withdraw(&self, stored: &Value, rival: &str) -> anyhow::Result<ExitCode> {
        let name = self.creation.name();
        let cause = format!("because request `{rival}` came in just before this one");
        let withdrawn = if is_waiting(stored) {
            Cancellation::new(self.session, stored).store().await
        } else {
            Ok(false)
        };
        let outcome = match withdrawn {
            Ok(true) => format!("{cause}, so `{name}` was cancelled before it started"),
            Ok(false) => {
                format!("{cause}, but `{name}` has started. To cancel it: {}", self.command("cancel"))
            }
            Err(error) => format!(
                "{cause}, but `{name}` carries on: {error:#}. To cancel it: {}",
                self.command("cancel")
            ),
        };
        report_change_with(&outcome);
        Ok(ExitCode::FAILURE)
    }

    async fn report_interruption(&self) -> anyhow::Result<()> {
        let (name, namespace) = (self.creation.name(), self.creation.namespace());
        if briefly(self.creation.find()).await.flatten().is_some() {
            let ways_on = live::ways_on(name, &self.args.connection, namespace).join("\n");
            return output::print(&format!(
                "\nInterrupted, but {name} was stored and carries on.\n{ways_on}\n"
            ));
        }
        output::eprint(&format!("\nInterrupted. {}\n", self.doubt()));
        Ok(())
    }

    fn doubt(&self) -> String {
        format!(
            "Request `{}` may have been stored, though it has not been seen. Look before you apply again: {}",
            self.creation.name(),
            self.command("status --live")
        )
    }

    fn refused(&self, error: &kube::Error) -> anyhow::Result<ExitCode> {
        match error {
            _ if is_taken(error) => bail!(
                "request `{}` already exists, so nothing was created. It may be this very change; to see: {}",
                self.creation.name(),
                self.command(live::RESUME)
            ),
            kube::Error::Api(status) if is_denial(error) => {
                let lines: Vec<_> = status.message.lines().map(printable).collect();
                output::eprint(&format!(
                    "error: the API server refuses the request: {}\n",
                    lines.join("\n  ")
                ));
                Ok(ExitCode::FAILURE)
            }
            _ => Err(self.session.served.requests().explain("create", error)),
        }
    }

    fn command(&self, words: &str) -> String {
        live::command(words, self.creation.name(), &self.args.connection, self.creation.namespace())
    }
}

fn only_request(input: &Input) -> anyhow::Result<(&OpsRequest, &Value)> {
    let ([request], [document]) = (input.objects().requests(), input.documents()) else {
        output::eprint_diagnostics(input.diagnostics(), input);
        bail!(
            "apply takes one OpsRequest and nothing else, or the steps that `podplan suggest` writes, but the input holds {} among {}. \
             For a Cluster edit, run `podplan plan --live` and then `kubectl apply`",
            counted(input.objects().requests().len() as i64, "request"),
            counted(input.documents().len() as i64, "object"),
        );
    };
    check_unsent(request)?;
    Ok((request, &document.value))
}

fn check_unsent(request: &OpsRequest) -> anyhow::Result<()> {
    let name = quoted(&request.meta.name);
    ensure!(
        request.phase.is_none(),
        "request {name} has a status; to run it anew, remove that and rename it"
    );
    ensure!(!request.cancel, "request {name} has `cancel: true`; use `podplan cancel` on the stored one");
    Ok(())
}

/// The planner reads every dialect, but a server only its own.
fn check_dialect(request: &OpsRequest, served: Served) -> anyhow::Result<()> {
    let is_spelt = |spelling| request.entries.iter().any(|entry| entry.spelling == spelling);
    let (name, api_version) = (quoted(&request.meta.name), served.requests().api_version());
    let is_outdated = served == Served::Current && (request.is_legacy || is_spelt(Spelling::Absolute));
    ensure!(
        !is_outdated && !is_spelt(Spelling::Proposal),
        "request {name} is in a dialect that this cluster's {api_version} lacks; rewrite it with `podplan convert`"
    );
    ensure!(
        served == Served::Current || request.is_legacy,
        "request {name} is for KubeBlocks 1.x, but this cluster has an older release; set `apiVersion: {api_version}`"
    );
    Ok(())
}

/// Whether the schema or an admission check turned the object down, rather than the authorizer the user.
fn is_denial(error: &kube::Error) -> bool {
    let is_unauthorized =
        matches!(error, kube::Error::Api(status) if status.message.contains("forbidden: User "));
    matches!(status_code(error), Some(400 | 403 | 422)) && !is_unauthorized
}
