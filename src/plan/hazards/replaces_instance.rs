use super::{Assessment, Names, Subject};
use crate::api::Direction;
use crate::diagnostic::wording::{counted, nearest, quoted};
use crate::diagnostic::{Code, Diagnostic};
use crate::plan::{Fate, PodChange};

hazard!(
    REPLACES_INSTANCE = "replaces-instance",
    check,
    r#"
summary: One component both loses and gains pods.
details: |
  Listing a pod as offline, or adding a template, does not change `replicas`, so another pod comes or goes to
  make up the count. A new pod starts without the old one's data. If no swap is meant, change `replicas` too.
  If one is, `podplan suggest --replace POD` writes the steps.
sample:
  component: {}
  edit: {offlineInstances: [demo-db-1]}
miss: {edit: {replicas: 2}}
"#
);

fn check(change: &Assessment, found: &mut Vec<Diagnostic>) {
    for subject in change.subjects() {
        found.extend(renames(change, &subject));
        let plan = &subject.effect.plan;
        if plan.totals.pods_created == 0
            || plan.totals.pods_deleted == 0
            || subject.effect.transition.rebuilds()
        {
            continue;
        }
        let describe = |pods: &[PodChange], total| match pods {
            [] => counted(total, "pod"),
            pods => Names::of_pods(pods).out_of(total).to_string(),
        };
        let message = format!(
            "{} loses {} and gains {}; no data moves from one to the other",
            subject.title(),
            describe(&plan.delete, plan.totals.pods_deleted),
            describe(&plan.create, plan.totals.pods_created)
        );
        let help = "If a replacement is meant, add the new pod first and remove the old one once it has caught up. If not, check the counts.";
        found.push(subject.hazard(
            Code::REPLACES_INSTANCE,
            Direction::In,
            message,
            help,
            &Names::of_pods(&plan.delete),
        ));
    }
}

/// An edit that drops a component and adds one of nearly the same name, or of the same definition.
fn renames(change: &Assessment, subject: &Subject) -> Option<Diagnostic> {
    let plan = Some(&subject.effect.plan).filter(|plan| plan.fate == Fate::Deleted)?;
    let old = subject.effect.transition.latest;
    let transitions = change.effects.iter().take(256).map(|effect| effect.transition);
    let new = transitions.filter(|other| other.before.is_none()).map(|other| other.latest).find(|new| {
        (new.definition.is_some() && new.definition == old.definition)
            || nearest(&old.name, [&new.name]).is_some()
    })?;
    let message = format!(
        "{} looks renamed to {}, but KubeBlocks deletes the one and starts the other empty",
        old.title(),
        quoted(&new.name)
    );
    let help = "Keep the old name, or move the data by backup and restore.";
    let hazard = Diagnostic::new(Code::REPLACES_INSTANCE, message, help);
    Some(hazard.at(None, format!("{}.name", new.path)).with_pods(Names::of_pods(&plan.delete).first()))
}
