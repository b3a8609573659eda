use serde::Serialize;
use wasm_bindgen::prelude::*;

use super::boundary::{read_arguments, write};
use crate::api::Quantity;
use crate::diagnostic::Diagnostic;

/// A plan as a pull-request comment.
#[derive(Serialize, tsify::Tsify)]
pub struct MarkdownPlan {
    /// The version of this format.
    version: u32,
    /// Whether the input could be read and every change is accepted.
    ok: bool,
    /// Every diagnostic that the comment shows.
    diagnostics: Vec<Diagnostic>,
    /// What `podplan plan -o markdown` prints.
    markdown: String,
}

/// Plans as `plan` does, and writes the answer as Markdown.
#[wasm_bindgen(js_name = renderMarkdown, unchecked_return_type = "MarkdownPlan")]
pub fn render_markdown(
    #[wasm_bindgen(unchecked_param_type = "Input")] input: &JsValue,
    #[wasm_bindgen(unchecked_optional_param_type = "PlanOptions")] options: &JsValue,
) -> JsValue {
    let (input, options) = read_arguments(input, options);
    as_markdown(&crate::plan(&input, &options))
}

/// Compares as `diff` does, and writes the answer as Markdown.
#[wasm_bindgen(js_name = renderDiffMarkdown, unchecked_return_type = "MarkdownPlan")]
pub fn render_diff_markdown(
    #[wasm_bindgen(unchecked_param_type = "Input")] before: &JsValue,
    #[wasm_bindgen(unchecked_param_type = "Input")] after: &JsValue,
    #[wasm_bindgen(unchecked_optional_param_type = "PlanOptions")] options: &JsValue,
) -> JsValue {
    as_markdown(&super::plan::read_and_diff(before, after, options))
}

fn as_markdown(report: &crate::Report) -> JsValue {
    write(&MarkdownPlan {
        version: report.version,
        ok: report.ok,
        diagnostics: report.all_diagnostics().cloned().collect(),
        markdown: crate::render::markdown(report),
    })
}

/// Writes a quantity for people, as a plan's text does: `2.2Gi` for `2362232012800m`. Other text stays as it is.
#[wasm_bindgen(js_name = formatQuantity)]
pub fn format_quantity(#[wasm_bindgen(unchecked_param_type = "string")] quantity: &JsValue) -> String {
    let text = quantity.as_string().unwrap_or_default();
    Quantity::parse(&text).map_or(text, Quantity::rounded)
}
