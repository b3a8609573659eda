//! `podplan cancel`

use std::process::ExitCode;

use podplan::api::{OpsRequest, Phase};
use podplan::diagnostic::wording::quoted;
use podplan::{Code, Diagnostic, Input};

use crate::kubernetes::Connection;
use crate::live::approval::{ApprovalArgs, report_change};
use crate::live::cancellation::Cancellation;
use crate::live::{self, Interrupt, Session, briefly};
use crate::output;
use serde_json::Value;

const EXIT_STATUS: &str = "\
Exit status: 0 the request was cancelled; 1 that was refused or declined, the plan changed, or the
request ended otherwise; 2 bad usage or no access; 130 Ctrl-C, after which a rollback carries on.";

#[derive(clap::Args)]
#[command(after_help = EXIT_STATUS)]
pub struct Args {
    /// The request's name
    name: String,
    #[command(flatten)]
    approval: ApprovalArgs,
    #[command(flatten)]
    connection: Connection,
}

pub fn run(args: Args) -> anyhow::Result<ExitCode> {
    let Args { name, approval, connection } = &args;
    live::run_writing(async |interrupt| {
        let session = &interrupt.guard(Session::open(connection)).await??;
        let stored = interrupt.guard(session.request(name)).await??;
        if let Some(status) = interrupt.guard(approve(&args, session, &stored)).await?? {
            return Ok(status);
        }
        if Phase::of(&stored) != Some(Phase::Cancelling)
            && let Some(status) = cancel(&args, session, &stored, interrupt).await?
        {
            return Ok(status);
        }
        if approval.no_wait {
            return Ok(ExitCode::SUCCESS);
        }
        live::follow(session, connection, &[stored], Phase::Cancelled, interrupt).await
    })
}

/// Shows what cancelling would do, and asks. Gives the status to exit with, unless it is to go ahead.
async fn approve(args: &Args, session: &Session, stored: &Value) -> anyhow::Result<Option<ExitCode>> {
    let Args { name, approval, .. } = args;
    let request = OpsRequest::read(stored, None);
    let question = format!("Cancel request {name} in namespace {}?", session.namespace());
    let is_agreed = match request.phase {
        Some(phase) if phase.is_terminal() => {
            output::print(&format!("{name}: {}, so there is nothing to cancel\n", phase.as_str()))?;
            return Ok(Some(if phase == Phase::Cancelled { ExitCode::SUCCESS } else { ExitCode::FAILURE }));
        }
        Some(Phase::Cancelling) => {
            output::print(&format!("{name}: already being cancelled\n"))?;
            true
        }
        Some(Phase::Creating | Phase::Running) => {
            let mut cancelled = stored.clone();
            cancelled["spec"]["cancel"] = true.into();
            let input = Input::from_values([cancelled]);
            let plan = async || approval.plan(session, &input).await;
            let shown = plan().await?;
            if let Some(status) = approval.show(&shown)? {
                return Ok(Some(status));
            }
            approval.ask(&question).await? && approval.still_holds(&shown, &plan().await?)?
        }
        _ if !request.is_scaling && Cancellation::new(session, stored).is_refused().await => {
            let message = format!(
                "this release of KubeBlocks does not cancel a request of type {}, even before it starts",
                quoted(&request.request_type)
            );
            let help = format!("While it waits, you can delete it instead: {}", deletion(args, session));
            let refusal = Diagnostic::new(Code::CANCEL_NOT_SUPPORTED, message, help);
            output::eprint_diagnostics(&[refusal], &Input::default());
            false
        }
        _ => {
            output::print(&format!("Request {name} has not started, so cancelling it changes no pod.\n"))?;
            approval.ask(&question).await?
        }
    };
    Ok((!is_agreed).then_some(ExitCode::FAILURE))
}

/// The kubectl line that deletes the request.
fn deletion(Args { name, connection, .. }: &Args, session: &Session) -> String {
    let kind = session.served.requests().full_name();
    format!("kubectl delete {kind} {}", live::arguments(name, connection, session.namespace()))
}

/// Gives the status to exit with, unless the request has been asked to cancel.
async fn cancel(
    Args { name, connection, .. }: &Args,
    session: &Session,
    stored: &Value,
    interrupt: &mut Interrupt,
) -> anyhow::Result<Option<ExitCode>> {
    let cancellation = Cancellation::new(session, stored);
    match interrupt.guard(cancellation.store()).await {
        Ok(Ok(true)) => output::print(&format!("\n{name}: asked to cancel\n")).map(|()| None),
        Ok(Ok(false)) => {
            report_change();
            Ok(Some(ExitCode::FAILURE))
        }
        Ok(Err(error)) => Err(error),
        Err(interrupted) if cancellation.is_sent() => {
            let was =
                if briefly(cancellation.is_stored()).await == Some(true) { "was" } else { "may have been" };
            let follow = live::command(live::RESUME, name, connection, session.namespace());
            output::eprint(&format!("\nInterrupted, but {name} {was} asked to cancel. To see: {follow}\n"));
            Ok(Some(interrupted.into()))
        }
        Err(interrupted) => Err(interrupted.into()),
    }
}
