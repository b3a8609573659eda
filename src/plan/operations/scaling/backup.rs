//! Whether a Backup can fill the pods of a scale-out.

use crate::api::{Component, Entry, Kind};
use crate::diagnostic::wording::{listed, quoted};
use crate::diagnostic::{Code, Diagnostic};
use crate::plan::context::Context;

pub(super) fn check(context: &Context, entry: &Entry, component: &Component) -> Option<Diagnostic> {
    let wanted = entry.backup()?;
    let title = format!("Backup {}", quoted(&wanted.name));
    let refuse = |code, problem: String, help: &str| {
        Some(
            Diagnostic::new(code, format!("{title} {problem}"), help)
                .at(None, entry.path(".scaleOut.fromBackup.name")),
        )
    };
    let Some(backup) =
        context.objects.backup(&wanted.name, wanted.namespace.as_deref().or(context.namespace))
    else {
        if context.knows_all(Kind::Backup) {
            let problem = format!("does not exist, so {} cannot be filled from it", component.title());
            return refuse(Code::BACKUP_NOT_FOUND, problem, "Correct its `name` or `namespace`.");
        }
        context.lacks(Kind::Backup, &title, &format!("the restore of {}", quoted(&component.name)), &[]);
        return None;
    };
    if backup.phase != "Completed" {
        let state = if backup.phase.is_empty() {
            "has not started".to_owned()
        } else {
            format!("is {}", quoted(&backup.phase))
        };
        let problem = format!("{state}, so {} cannot be filled from it", component.title());
        return refuse(
            Code::BACKUP_NOT_COMPLETED,
            problem,
            "Wait until it is Completed, or choose one that is.",
        );
    }
    let of_templates = component.spec.shape.templates.iter().flat_map(|template| &template.claims);
    let claims: Vec<&String> =
        component.spec.claims.iter().chain(of_templates).map(|claim| &claim.name).collect();
    if !backup.has_method || !claims.iter().any(|claim| backup.volumes.contains(claim)) {
        let problem = format!(
            "holds no volume of {}: it saved {}, and the claims are {}",
            component.title(),
            listed(&backup.volumes),
            listed(&claims)
        );
        let help =
            "Use a physical or snapshot backup of this component; a logical dump cannot fill a volume.";
        return refuse(Code::BACKUP_WITHOUT_VOLUMES, problem, help);
    }
    if backup.targets.len() > 1 && wanted.source_target.is_none() {
        let problem = format!(
            "has several targets, {}, and the request for {} chooses none",
            listed(&backup.targets),
            component.title()
        );
        let help = "Use a backup with one target, or set `sourceTargetName` where the OpsRequest CRD has that field.";
        return refuse(Code::BACKUP_TARGET_AMBIGUOUS, problem, help);
    }
    None
}
