//! Prints the plan of manifests with the library alone, which compiles far sooner than the command.
//!
//! `cargo run --no-default-features --example plan -- cluster.yaml request.yaml`

use std::io::IsTerminal;

use podplan::render::{self, TextOptions};
use podplan::{File, Input, Options};

fn main() -> Result<(), String> {
    let mut input = Input::default();
    for path in std::env::args().skip(1) {
        let text = std::fs::read_to_string(&path).map_err(|error| format!("cannot read {path}: {error}"))?;
        input.add_file(File::new(path, text));
    }
    let report = podplan::plan(&input, &Options::default());
    let mut look = TextOptions::default();
    look.color = std::io::stdout().is_terminal();
    print!("{}", render::text(&report, &input, look));
    Ok(())
}
