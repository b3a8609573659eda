use super::{Assessment, Names, Subject};
use crate::api::Direction;
use crate::diagnostic::wording::{counted, listed, quoted};
use crate::diagnostic::{Code, Diagnostic};
use crate::plan::FieldEffect;
use crate::plan::effect::Action;

hazard!(
    RESTARTS_PODS = "restarts-pods",
    check,
    r#"
summary: Running pods are interrupted by something other than a Restart request.
details: |
  Most fields of a component end up in its pods, and KubeBlocks then makes each pod anew or restarts its containers.
  The plan lists them in the order of the rollout. From 1.0 it runs the definition's `switchover` action first, if
  there is one. CPU and memory change in place only if the operator allows it: say so with `--feature in-place-resize`.
sample:
  component: {}
  edit: {env: [{name: TZ, value: UTC}]}
miss: {edit: {env: null, labels: {team: shop}}}
"#
);

fn check(change: &Assessment, found: &mut Vec<Diagnostic>) {
    for subject in change.subjects() {
        let (effect, plan) = (subject.effect, &subject.effect.plan);
        if plan.totals.pods_restarted == 0 {
            continue;
        }
        if effect.workloads.iter().any(|workload| workload.facts.may_hide_leader(&workload.after.layout)) {
            subject.doubt_roles(Code::CAUSES_DOWNTIME);
        }
        if effect.transition.action == Some(&Action::Restart) || effect.transition.rebuilds() {
            continue;
        }
        let all = effect.workloads.iter().flat_map(|workload| &workload.rollout.effects);
        let restarting =
            all.filter(|(_, effect)| [FieldEffect::Restart, FieldEffect::Recreate].contains(effect));
        let fields = Vec::from_iter(restarting.map(|(field, _)| *field).collect::<indexmap::IndexSet<_>>());
        let pods = counted(plan.totals.pods_restarted, "pod");
        let message =
            format!("{} restarts {pods} for {}{}", subject.title(), listed(&fields), leader(&subject));
        let help = "Choose a quiet time, and expect connections to drop as each pod takes its turn.";
        let pods: Names = plan.restart.iter().map(|pod| &*pod.name).collect();
        let hazard = subject.hazard(Code::RESTARTS_PODS, Direction::Out, message, help, &pods);
        found.push(subject.point_at(hazard, |difference| fields.contains(&&*difference.field)));
    }
}

fn leader(subject: &Subject) -> String {
    let Some(availability) =
        subject.effect.plan.availability.as_ref().filter(|found| found.leader_interrupted == Some(true))
    else {
        return String::new();
    };
    let mut leaders = subject.effect.workloads.iter().flat_map(|workload| {
        workload
            .facts
            .leaders()
            .filter(|(pod, _)| workload.rollout.pods.iter().any(|restarted| restarted.name == **pod))
    });
    let who = match leaders.next() {
        Some((pod, role)) => format!(
            "its {} {}",
            quoted(&role.name),
            [pod].into_iter().chain(leaders.map(|(pod, _)| pod)).map(String::as_str).collect::<Names>()
        ),
        None => "its leader".to_owned(),
    };
    match availability.switchover_defined {
        Some(true) => format!(", {who} among them, after a switchover"),
        Some(false) => format!(", {who} among them, with no switchover first"),
        None => format!(", {who} among them"),
    }
}
