//! `podplan schema`

use std::process::ExitCode;

use schemars::generate::SchemaSettings;

use crate::output;

#[derive(clap::Args)]
pub struct Args {}

pub fn run(_: Args) -> anyhow::Result<ExitCode> {
    // Draft 7 is the one that validators read without being set up for it.
    let generator = SchemaSettings::draft07().for_serialize().into_generator();
    output::print_json(&generator.into_root_schema_for::<podplan::Report>())?;
    Ok(ExitCode::SUCCESS)
}
