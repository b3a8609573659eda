//! `podplan completions`

use std::process::ExitCode;

use clap::builder::PossibleValuesParser;
use clap::{Arg, CommandFactory};
use clap_complete::Shell;
use podplan::{Code, Severity};

use crate::output;

const EXAMPLES: &str = "\
Add the line for your shell to its start-up file:
  source <(podplan completions bash)
  source <(podplan completions zsh)                               after compinit
  podplan completions fish | source
  podplan completions powershell | Out-String | Invoke-Expression
  eval (podplan completions elvish | slurp)";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// The shell
    shell: Shell,
}

pub fn run(args: Args) -> anyhow::Result<ExitCode> {
    let mut command = crate::Cli::command().mut_subcommands(|command| command.mut_args(with_codes));
    // Into memory first, because the generator panics on a closed pipe.
    let mut script = Vec::new();
    clap_complete::generate(args.shell, &mut command, "podplan", &mut script);
    output::print(&String::from_utf8(script)?)?;
    Ok(ExitCode::SUCCESS)
}

/// Lists the codes for the shell only; when a command runs, the library checks them.
fn with_codes(argument: Arg) -> Arg {
    let names: Vec<_> = match argument.get_id().as_str() {
        "code" => Code::all().map(Code::as_str).collect(),
        "deny" | "allow" => {
            let codes = Code::all().filter(|code| code.severity() != Severity::Error);
            codes.map(Code::as_str).chain(["warnings"]).collect()
        }
        _ => return argument,
    };
    argument.value_parser(PossibleValuesParser::new(names))
}
