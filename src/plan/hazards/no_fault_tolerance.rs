use super::Assessment;
use crate::api::Direction;
use crate::diagnostic::wording::counted;
use crate::diagnostic::{Code, Diagnostic};
use crate::plan::effect::{Vote, majority};

hazard!(
    NO_FAULT_TOLERANCE = "no-fault-tolerance",
    check,
    r#"
summary: The voters left survive no failure, and today's do.
details: A group of one or two voters stops when any of them fails. Keep at least three.
sample:
  component: {componentDef: db}
  definition:
    roles:
      - {name: leader, updatePriority: 2, participatesInQuorum: true}
      - {name: follower, updatePriority: 1, participatesInQuorum: true}
  scale: {scaleIn: {replicaChanges: 1}}
miss: {component: {replicas: 4}}
"#
);

fn check(change: &Assessment, found: &mut Vec<Diagnostic>) {
    let loses_tolerance = |vote: &Vote| {
        let spares_one = |ready: i64, voters: i64| ready > majority(voters);
        let had_one = spares_one(vote.ready_today, vote.today) || (vote.today >= 3 && vote.afterwards() < 3);
        had_one && !spares_one(vote.ready_staying + vote.joining, vote.afterwards())
    };
    for subject in change.subjects() {
        let Some((vote, going)) = subject.votes(Code::NO_FAULT_TOLERANCE, loses_tolerance) else { continue };
        let unready = match vote.staying - vote.ready_staying {
            0 => String::new(),
            count => format!(", {count} of them unready"),
        };
        let message = format!(
            "{} is left with {}{}{unready}, so one more failure stops it; today's {} survive {}",
            subject.title(),
            counted(vote.afterwards(), "voter"),
            going.after(" without "),
            vote.today,
            (vote.ready_today - majority(vote.today)).max(0)
        );
        let help = if unready.is_empty() {
            "Keep at least three voters."
        } else {
            "Get the unready members back first."
        };
        found.push(subject.hazard(Code::NO_FAULT_TOLERANCE, Direction::In, message, help, &going));
    }
}
