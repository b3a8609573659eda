//! `podplan convert`

use std::process::ExitCode;

use podplan::convert::{ConvertOptions, convert};

use crate::files::SourceArgs;
use crate::output::{self, OutputArgs, PlainFormat};

const EXAMPLE: &str = "Example:\n  podplan convert -f cluster.yaml -f old-request.yaml > request.yaml";

#[derive(clap::Args)]
#[command(override_usage = "podplan convert -f <FILE|DIR|->... [OPTIONS]", after_help = EXAMPLE)]
pub struct Args {
    #[command(flatten)]
    source: SourceArgs,
    /// Count every total from the present state, not from the result of the changes before it
    #[arg(long)]
    each: bool,
    /// The release of KubeBlocks that is to run the new form, such as 1.0 or main
    #[arg(long, value_name = "RELEASE")]
    release: Option<podplan::Release>,
    #[command(flatten)]
    output: OutputArgs<PlainFormat>,
}

pub fn run(args: Args) -> anyhow::Result<ExitCode> {
    let input = args.source.read().input;
    let mut options = ConvertOptions::default();
    (options.each, options.release) = (args.each, args.release);
    let conversion = convert(&input, &options);
    match args.output.format {
        PlainFormat::Json => output::print_json(&conversion)?,
        PlainFormat::Text => {
            let documents: Vec<_> = conversion.requests.iter().map(|request| request.yaml.as_str()).collect();
            output::eprint_diagnostics(&conversion.diagnostics, &input);
            if !conversion.diagnostics.is_empty() && !documents.is_empty() {
                output::eprint("\n");
            }
            output::print(&documents.join("---\n"))?;
        }
    }
    Ok(output::exit_status(conversion.ok, &conversion.diagnostics))
}
