use super::Assessment;
use crate::api::Direction;
use crate::diagnostic::wording::counted;
use crate::diagnostic::{Code, Diagnostic, Remedy};
use crate::plan::effect::majority;

hazard!(
    LOSES_QUORUM = "loses-quorum",
    check,
    r#"
summary: Less than a majority of today's voters stays.
details: |
  KubeBlocks checks no quorum. If the members do not leave the group cleanly, those left cannot elect a leader.
  Only ready voters count. Scale in by steps that each keep a majority, and let each finish. Where a definition
  declares no voters, as for Kafka's controllers or Redis Sentinel, name the component with `--voters` or in the
  Cluster's annotation `podplan.io/voters`.
sample:
  component: {componentDef: db, replicas: 7}
  definition:
    roles:
      - {name: leader, updatePriority: 2, participatesInQuorum: true}
      - {name: follower, updatePriority: 1, participatesInQuorum: true}
  scale: {scaleIn: {replicaChanges: 4}}
miss: {scale: {scaleIn: {replicaChanges: 3}}}
"#
);

fn check(change: &Assessment, found: &mut Vec<Diagnostic>) {
    for subject in change.subjects() {
        let Some((vote, going)) =
            subject.votes(Code::LOSES_QUORUM, |vote| vote.ready_staying < majority(vote.today))
        else {
            continue;
        };
        let needed = majority(vote.today);
        let ready = if vote.ready_today < vote.today { " ready" } else { "" };
        let message = format!(
            "{} keeps {}{ready} of its {}{}, short of the majority of {needed}",
            subject.title(),
            vote.ready_staying,
            counted(vote.today, "voter"),
            going.after(" without ")
        );
        let help = match vote.ready_today - needed {
            ..=0 if vote.ready_today < vote.today => {
                "Get the unready member back first, or remove that one: `podplan suggest --replicas N` prefers it.".to_owned()
            }
            ..=0 => "Add a member first, or be sure that the engine takes the leaving member out of its quorum.".to_owned(),
            spare => format!("Remove at most {spare} at a time, and let each step finish before the next."),
        };
        let remedy =
            (vote.ready_today <= needed && vote.ready_today < vote.today).then_some(Remedy::RemoveUnready);
        found.push(
            subject.hazard(Code::LOSES_QUORUM, Direction::In, message, &help, &going).with_remedy(remedy),
        );
    }
}
