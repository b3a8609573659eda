//! The plan for a terminal.

use anstyle::{AnsiColor, Style};

use super::excerpt::Excerpts;
use super::outline::{Sign, outlines};
use super::summary::{self, Verdict};
use super::{file_and_line, printable, severity_name};
use crate::diagnostic::{Diagnostic, Severity};
use crate::input::Input;
use crate::plan::{Plan, Report};

const BOLD: Style = Style::new().bold();
const DIM: Style = Style::new().dimmed();
const RED: Style = AnsiColor::Red.on_default();
const GREEN: Style = AnsiColor::Green.on_default();
const YELLOW: Style = AnsiColor::Yellow.on_default();
const CYAN: Style = AnsiColor::Cyan.on_default();

/// How to write text. The default is plain, folded and unwrapped.
#[derive(Clone, Copy, Debug, Default)]
#[non_exhaustive]
pub struct TextOptions {
    /// Use ANSI colours.
    pub color: bool,
    /// Wrap sentences to this many columns.
    pub width: Option<usize>,
    /// List every pod and disk instead of folding long runs.
    pub all: bool,
}

/// A report as a plan for people. `input` supplies the source lines that errors are shown on.
pub fn text(report: &Report, input: &Input, options: TextOptions) -> String {
    let mut page = Page::new(input, options);
    let (before, after) = summary::around_plans(report);
    page.diagnostics(before);
    for plan in &report.plans {
        page.plan(plan);
    }
    page.diagnostics(after);
    if let Some(tally) = summary::tally(report) {
        page.paragraph();
        page.line(&page.paint(BOLD, &tally));
    }
    page.text
}

/// One plan, as `text` shows it.
pub fn text_plan(plan: &Plan, input: &Input, options: TextOptions) -> String {
    let mut page = Page::new(input, options);
    page.plan(plan);
    page.text
}

/// Any diagnostics, as `text` shows them.
pub fn text_diagnostics(diagnostics: &[Diagnostic], input: &Input, options: TextOptions) -> String {
    let mut page = Page::new(input, options);
    page.diagnostics(diagnostics);
    page.text
}

struct Page<'a> {
    text: String,
    options: TextOptions,
    excerpts: Excerpts<'a>,
}

impl<'a> Page<'a> {
    fn new(input: &'a Input, options: TextOptions) -> Self {
        Self { text: String::new(), options, excerpts: Excerpts::new(input.files(), options.color) }
    }

    fn plan(&mut self, plan: &Plan) {
        self.paragraph();
        self.line(&self.paint(BOLD, &summary::title(plan, printable)));
        for (role, source) in [("present state", &plan.cluster_source), ("change", &plan.source)] {
            if let Some(source) = source {
                self.line(&self.paint(DIM, &format!("  {role:13}  {}", file_and_line(source))));
            }
        }
        self.line(&self.paint(DIM, &format!("  {:13}  {}", "release", summary::release(plan))));
        for outline in outlines(plan, self.options.all) {
            self.paragraph();
            self.line(&format!("  {}", self.paint(BOLD, &outline.heading)));
            for row in outline.rows {
                let style = match row.sign {
                    Sign::Create => GREEN,
                    Sign::Delete => RED,
                    Sign::Change => YELLOW,
                    Sign::Keep => CYAN,
                };
                let subject = self.paint(style, &format!("{} {}", row.sign.symbol(), row.subject));
                self.line(&format!("    {subject}  {}", row.note));
            }
        }
        if !plan.aborts.is_empty() {
            self.paragraph();
            self.labelled("  ", YELLOW.bold(), "aborts", &plan.aborts.join(", "));
        }
        self.diagnostics(&plan.diagnostics);
        let style = match Verdict::of(plan) {
            Verdict::Harmless => GREEN,
            Verdict::Hazardous => YELLOW,
            Verdict::Denied | Verdict::Refused => RED,
        };
        self.paragraph();
        self.labelled("", style.bold(), &summary::verdict(plan), &summary::totals(plan));
    }

    fn diagnostics(&mut self, diagnostics: &[Diagnostic]) {
        for diagnostic in diagnostics.iter().filter(|diagnostic| !summary::is_unchecked_note(diagnostic)) {
            self.diagnostic(diagnostic);
        }
        if let Some(unchecked) = summary::unchecked(diagnostics) {
            self.paragraph();
            self.labelled("", DIM, "unchecked", &unchecked);
        }
    }

    fn diagnostic(&mut self, diagnostic: &Diagnostic) {
        let Diagnostic { severity, code, .. } = *diagnostic;
        let style = match severity {
            Severity::Error => RED,
            Severity::Warning => YELLOW,
            Severity::Note => CYAN,
        };
        self.paragraph();
        self.labelled("", style.bold(), &format!("{}[{code}]", severity_name(severity)), &diagnostic.message);
        if let Some(source) = &diagnostic.source {
            self.line(&self.paint(DIM, &format!("  --> {}:{}", file_and_line(source), source.column)));
            // A hazard is about the outcome, which the rows above show, rather than about the text.
            if severity == Severity::Error || (severity == Severity::Warning && !code.is_hazard()) {
                for line in self.excerpts.lines(source, severity) {
                    self.line(&format!("  {line}"));
                }
            }
        } else if !diagnostic.path.is_empty() {
            self.line(&self.paint(DIM, &format!("  --> {}", printable(&diagnostic.path))));
        }
        if !diagnostic.help.is_empty() {
            self.labelled("  ", CYAN.bold(), "help", &diagnostic.help);
        }
    }

    /// `label: sentence`, wrapped with a hanging indent.
    fn labelled(&mut self, indent: &str, style: Style, label: &str, sentence: &str) {
        let width = self.options.width.unwrap_or(usize::MAX);
        let mut line = format!("{indent}{}:", self.paint(style, label));
        let mut column = indent.len() + label.len() + 1;
        for word in unbreakable_parts(&printable(sentence), width.saturating_sub(indent.len() + 2)) {
            let length = word.chars().count() + 1;
            if column + length > width {
                self.line(&line);
                line = format!("{indent} ");
                column = line.len();
            }
            line.extend([" ", word]);
            column += length;
        }
        self.line(&line);
    }

    fn paint(&self, style: Style, text: &str) -> String {
        if self.options.color { format!("{style}{text}{style:#}") } else { text.to_owned() }
    }

    fn line(&mut self, line: &str) {
        self.text.extend([line, "\n"]);
    }

    fn paragraph(&mut self) {
        if !self.text.is_empty() {
            self.text.push('\n');
        }
    }
}

/// Words, with a command in backticks as one where it fits a line, so that it can be copied.
fn unbreakable_parts(sentence: &str, width: usize) -> Vec<&str> {
    let mut is_quoted = false;
    let is_break = |character| {
        is_quoted ^= character == '`';
        character == ' ' && !is_quoted
    };
    let parts = sentence.split(is_break);
    parts.flat_map(|part| part.split(|character| character == ' ' && part.len() > width)).collect()
}

#[cfg(test)]
mod tests {
    use super::unbreakable_parts;

    #[test]
    fn a_command_is_broken_only_if_no_line_holds_it() {
        assert_eq!(unbreakable_parts("run `a b c`, then", 10), ["run", "`a b c`,", "then"]);
        assert_eq!(unbreakable_parts("run `a b c`, then", 5), ["run", "`a", "b", "c`,", "then"]);
    }
}
