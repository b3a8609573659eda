//! `bindgen WASM FOLDER` writes the glue for browsers to `FOLDER/web`, and for Node to `FOLDER/nodejs`.
//!
//! The wasm-bindgen command does the same, but also compiles a test runner, a web server and TLS.

use std::error::Error;

use wasm_bindgen_cli_support::Bindgen;

fn main() -> Result<(), Box<dyn Error>> {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let [wasm, folder] = &arguments[..] else { return Err("usage: bindgen WASM FOLDER".into()) };
    for target in ["web", "nodejs"] {
        Bindgen::new()
            .input_path(wasm)
            .web(target == "web")?
            .nodejs(target == "nodejs")?
            .typescript(true)
            .omit_default_module_path(false)
            .generate(format!("{folder}/{target}"))?;
    }
    Ok(())
}
