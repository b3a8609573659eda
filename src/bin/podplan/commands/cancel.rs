//! `podplan cancel`

use std::process::ExitCode;

use anyhow::ensure;
use kube::api::{Patch, PatchParams};
use podplan::Input;
use podplan::api::{OpsRequest, Phase};
use serde_json::json;

use crate::kubernetes::{Connection, status_code};
use crate::live::approval::{ApprovalArgs, report_change};
use crate::live::{self, Session};
use crate::output;

const EXIT_STATUS: &str = "\
Exit status: 0 the request was cancelled; 1 that was refused or declined, the plan changed, or the
request ended otherwise; 2 bad usage or no access; 130 Ctrl-C, after which the rollback carries on.";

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
    live::run(async { cancel(&args, &Session::open(&args.connection).await?).await })
}

async fn cancel(Args { name, approval, connection }: &Args, session: &Session) -> anyhow::Result<ExitCode> {
    let stored = session.request(name).await?;
    let request = OpsRequest::read(&stored, None);
    ensure!(
        request.is_scaling,
        "request `{name}` is not of type HorizontalScaling, so podplan cannot plan its rollback"
    );
    let question = format!("Cancel request {name} in namespace {}?", session.namespace());
    // The uid keeps the patch off another request of the same name.
    let mut patch = json!({ "metadata": { "uid": stored["metadata"]["uid"] }, "spec": { "cancel": true } });
    match request.phase {
        Some(phase) if phase.is_terminal() => {
            output::print(&format!("{name}: {}, so there is nothing to cancel\n", phase.as_str()))?;
            return Ok(if phase == Phase::Cancelled { ExitCode::SUCCESS } else { ExitCode::FAILURE });
        }
        Some(Phase::Cancelling) => output::print(&format!("{name}: already being cancelled\n"))?,
        Some(Phase::Creating | Phase::Running) => {
            let mut cancelled = stored.clone();
            cancelled["spec"]["cancel"] = true.into();
            let input = Input::from_values([cancelled]);
            let plan = async || session.read_for_changes(&input, &[]).await.map(|live| approval.plan(live));
            let shown = plan().await?;
            if let Some(status) = approval.show(&shown)? {
                return Ok(status);
            }
            if !approval.ask(&question).await? || !approval.still_holds(&shown, &plan().await?)? {
                return Ok(ExitCode::FAILURE);
            }
        }
        _ => {
            output::print(&format!("Request {name} has not started, so cancelling it changes no pod.\n"))?;
            if !approval.ask(&question).await? {
                return Ok(ExitCode::FAILURE);
            }
            let now = session.request(name).await?;
            if !matches!(OpsRequest::read(&now, None).phase, None | Some(Phase::Pending)) {
                report_change();
                return Ok(ExitCode::FAILURE);
            }
            patch["metadata"]["resourceVersion"] = now["metadata"]["resourceVersion"].clone();
        }
    }

    let interrupt = live::catch_interrupt()?;
    if !request.cancel && request.phase != Some(Phase::Cancelling) {
        let kind = session.served.requests();
        let api = kind.api(&session.client, Some(session.namespace()));
        match api.patch(name, &PatchParams::default(), &Patch::Merge(patch)).await {
            Ok(_) => output::print(&format!("\n{name}: asked to cancel\n"))?,
            Err(error) if status_code(&error) == Some(409) => {
                report_change();
                return Ok(ExitCode::FAILURE);
            }
            Err(error) => return Err(kind.explain("patch", &error)),
        }
    }
    if approval.no_wait {
        return Ok(ExitCode::SUCCESS);
    }
    live::follow(session, connection, &[stored], Phase::Cancelled, interrupt).await
}
