use super::Assessment;
use crate::diagnostic::wording::listed;
use crate::diagnostic::{Code, Diagnostic};
use crate::plan::FieldEffect;

hazard!(
    UNJUDGED_CHANGE = "unjudged-change",
    check,
    r#"
summary: podplan does not know what a field or a type of request does.
details: |
  The field may be newer than podplan, or its effect may depend on something that podplan does not read, such as
  the contents of a configuration. The rest of the plan holds, but this part may restart pods.
sample:
  component: {}
  edit: {quantumMode: true}
miss: {edit: {quantumMode: null, replicas: 4}}
"#
);

fn check(change: &Assessment, found: &mut Vec<Diagnostic>) {
    let unjudged = change.changed.iter().filter(|field| field.effect == FieldEffect::Unjudged);
    let paths: Vec<&String> = unjudged.map(|field| &field.path).collect();
    if let Some(first) = paths.first() {
        found.push(of(&format!("a change of {}", listed(&paths))).at(None, change.path_of(first)));
    }
}

pub(in crate::plan) fn of(what: &str) -> Diagnostic {
    let help = "It may restart pods or touch disks. Try it on a copy of the Cluster first.";
    Diagnostic::new(Code::UNJUDGED_CHANGE, format!("podplan does not know the effect of {what}"), help)
}
