//! `podplan explain`

use std::process::ExitCode;

use anyhow::Context;
use podplan::Code;
use podplan::diagnostic::wording::{did_you_mean, quoted};
use podplan::explain::Catalogue;

use crate::output;

#[derive(clap::Args)]
pub struct Args {
    /// The code, such as deletes-volumes; without one, every code is listed
    code: Option<String>,
    /// The format of the description
    #[arg(short, long, value_name = "FORMAT", default_value = "text", ignore_case = true)]
    output: Format,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Format {
    Text,
    Markdown,
}

pub fn run(args: Args) -> anyhow::Result<ExitCode> {
    let catalogue = Catalogue::load();
    let find = |name: String| {
        Code::named(&name).and_then(|code| catalogue.get(code)).with_context(|| {
            let nearest = did_you_mean(&name, Code::all().map(Code::as_str));
            format!("{} is not a code. {nearest}`podplan explain` lists the codes.", quoted(&name))
        })
    };
    output::print(&match (args.code.map(find).transpose()?, args.output) {
        (Some(entry), Format::Text) => entry.to_text(),
        (Some(entry), Format::Markdown) => entry.to_markdown(),
        (None, Format::Text) => catalogue.to_list(),
        (None, Format::Markdown) => catalogue.to_markdown(),
    })?;
    Ok(ExitCode::SUCCESS)
}
