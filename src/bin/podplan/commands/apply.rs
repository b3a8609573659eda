//! `podplan apply`

use std::process::ExitCode;

use anyhow::{bail, ensure};
use podplan::Input;
use podplan::api::{OpsRequest, Phase, Spelling, name_of};
use podplan::diagnostic::wording::{counted, quoted};
use serde_json::Value;

use crate::files::FileArgs;
use crate::kubernetes::{Connection, status_code};
use crate::live::approval::ApprovalArgs;
use crate::live::{self, Served, Session};
use crate::output;

const EXIT_STATUS: &str = "\
Exit status: 0 the request succeeded; 1 it was refused or declined, its plan changed, or it ended
otherwise; 2 bad usage, unreadable input or no access; 130 Ctrl-C, after which the request carries on.";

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
    let (request, object) = only_request(&input)?;
    live::run(async {
        let session = Session::open(&args.connection).await?;
        check_dialect(request, session.served)?;
        apply(&args, &session, &input, object).await
    })
}

async fn apply(args: &Args, session: &Session, input: &Input, request: &Value) -> anyhow::Result<ExitCode> {
    let Args { approval, connection, .. } = args;
    let plan = async || session.read_for_changes(input, &[]).await.map(|live| approval.plan(live));
    let namespace = session.namespace_of(request);
    let resume = |name: &str| live::command(live::RESUME, name, connection, namespace);
    let refused = |error: kube::Error| match &error {
        kube::Error::Api(status) if status.reason == "AlreadyExists" => {
            let name = name_of(request);
            bail!(
                "request `{name}` already exists. Give this one another name, or follow that one: {}",
                resume(name)
            )
        }
        kube::Error::Api(status) if is_denial(&error) => {
            let lines: Vec<_> = status.message.lines().map(podplan::render::printable).collect();
            output::eprint(&format!("error: the API server refuses the request: {}\n", lines.join("\n")));
            Ok(ExitCode::FAILURE)
        }
        _ => Err(session.served.requests().explain("create", &error)),
    };

    let shown = plan().await?;
    if let Some(status) = approval.show(&shown)? {
        return Ok(status);
    }
    // No one should be asked about a request that the server will not take.
    if let Err(error) = create(session, request, true).await {
        return refused(error);
    }
    if !approval.ask(&format!("Create this request in namespace {namespace}?")).await?
        || !approval.still_holds(&shown, &plan().await?)?
    {
        return Ok(ExitCode::FAILURE);
    }
    let interrupt = live::catch_interrupt()?;
    let created = match create(session, request, false).await {
        Ok(created) => created,
        Err(error) => return refused(error),
    };
    output::print(&format!("\n{}: created\n", name_of(&created)))?;
    if approval.no_wait {
        output::print(&format!("  To follow: {}\n", resume(name_of(&created))))?;
        return Ok(ExitCode::SUCCESS);
    }
    live::follow(session, connection, &[created], Phase::Succeed, interrupt).await
}

fn only_request(input: &Input) -> anyhow::Result<(&OpsRequest, &Value)> {
    let ([request], [document]) = (input.objects().requests(), input.documents()) else {
        output::eprint_diagnostics(input.diagnostics(), input);
        bail!(
            "apply takes one OpsRequest and nothing else, but the input holds {} among {}. \
             For a Cluster edit, run `podplan plan --live` and then `kubectl apply`",
            counted(input.objects().requests().len() as i64, "request"),
            counted(input.documents().len() as i64, "object"),
        );
    };
    let name = quoted(&request.meta.name);
    ensure!(request.is_scaling, "request {name} is not of type HorizontalScaling; create it with kubectl");
    ensure!(
        request.phase.is_none(),
        "request {name} has a status; to run it anew, remove that and rename it"
    );
    ensure!(!request.cancel, "request {name} has `cancel: true`; use `podplan cancel` on the stored one");
    Ok((request, &document.value))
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

/// Strictly, as kubectl does, so that a misspelt field is refused instead of dropped.
async fn create(session: &Session, request: &Value, is_dry_run: bool) -> kube::Result<Value> {
    let api = session.served.requests().api(&session.client, Some(session.namespace_of(request)));
    let dry_run = if is_dry_run { "&dryRun=All" } else { "" };
    let call = http::Request::post(format!(
        "{}?fieldManager=podplan&fieldValidation=Strict{dry_run}",
        api.resource_url()
    ))
    .header(http::header::CONTENT_TYPE, "application/json")
    .body(request.to_string().into_bytes());
    session.client.request(call.map_err(kube::Error::HttpError)?).await
}
