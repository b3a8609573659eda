//! What requests of every type go through: the API server, the queue, and then their own operation.

use super::{Request, RequestType, Stage, scaling, turn};
use crate::api::{OpsRequest, Spelling};
use crate::diagnostic::wording::quoted;
use crate::diagnostic::{Code, Diagnostic};
use crate::input::Input;
use crate::plan::assess::Accepted;
use crate::plan::context::{Context, Refusal, World, errors_in, refuse_if_any};
use crate::plan::doubts::Doubts;
use crate::plan::hazards::field_not_in_release;
use crate::plan::standing::Standing;
use crate::validate::schema::{certain_refusals, store};

/// The outcome of one change.
pub(in crate::plan) struct Planned<'a> {
    pub outcome: Result<Accepted, Refusal>,
    pub doubts: Doubts,
    /// With `is_patient`, the refusals that were gone past.
    pub lifted: Vec<Diagnostic>,
    /// The Cluster once the requests ahead are done, if the plan starts from there.
    pub base: Option<Standing<'a>>,
}

impl Planned<'_> {
    pub fn of(context: &Context, outcome: Result<Accepted, Refusal>) -> Self {
        Self { outcome, doubts: context.take_doubts(), lifted: Vec::new(), base: None }
    }
}

/// Plans a request that has not been sent.
pub(in crate::plan) fn plan<'a>(
    world: World<'_>,
    input: &'a Input,
    standing: &Standing<'a>,
    request: Request,
) -> Planned<'a> {
    let now = world.on(standing, request.view.meta.namespace.as_deref());
    if request.view.cancel {
        return Planned::of(&now, Err(vec![cancelled_at_creation(request.view)]));
    }
    // No release takes the first design, and it is planned all the same.
    let is_real = request.view.entries.iter().all(|entry| match entry.spelling {
        Spelling::Current => true,
        Spelling::Absolute => request.view.is_legacy,
        Spelling::Proposal => false,
    });
    let kept = (is_real && now.is_release_certain()).then(|| store(request.object, None, now.release.name));
    let pruned = kept
        .as_ref()
        .filter(|kept| !kept.dropped.is_empty())
        .map(|kept| OpsRequest::read(&kept.object, request.view.meta.document));
    let as_stored = kept
        .as_ref()
        .zip(pruned.as_ref())
        .map_or(request, |(kept, view)| Request { view, object: &kept.object });
    let mut planned = take_turn(world, input, standing, as_stored);

    // The operation's own refusals come first, since they know the Cluster.
    if planned.outcome.is_ok() && is_real {
        let mut refusals = kept
            .as_ref()
            .map_or_else(|| certain_refusals(request.object, None), |kept| kept.refusals.clone());
        refusals.retain(|refusal| request.view.faults.iter().all(|fault| fault.path != refusal.path));
        planned.outcome = refuse_if_any(refusals).and(planned.outcome);
    }
    let dropped = kept.iter().flat_map(|kept| field_not_in_release::dropped(&now, &kept.dropped));
    match &mut planned.outcome {
        Ok(accepted) => accepted.diagnostics.extend(dropped.chain(never_starts(&now, as_stored.view))),
        Err(errors) => errors.extend(dropped),
    }
    planned
}

fn take_turn<'a>(
    world: World<'_>,
    input: &'a Input,
    standing: &Standing<'a>,
    request: Request,
) -> Planned<'a> {
    let (view, kind) = (request.view, RequestType::of(request.view));
    let now = world.on(standing, view.meta.namespace.as_deref());
    let ahead = turn::Ahead::of(&now, view);
    // KubeBlocks checks a scale as soon as it sees it, whatever is ahead.
    let early = if view.is_scaling {
        scaling::check(&now, view).err()
    } else {
        refuse_if_any(errors_in(&view.faults)).err()
    };
    if let Some(errors) = early.clone().filter(|_| ahead.is_empty() || !world.options.is_patient) {
        return Planned::of(&now, Err(errors));
    }
    let mut lifted = Vec::new();
    match turn::refusal(&now, view, &ahead) {
        Some(turn::Refused::ForNow(refusal)) if world.options.is_patient => lifted.push(refusal),
        Some(turn::Refused::ForNow(refusal) | turn::Refused::ForGood(refusal)) => {
            return Planned::of(&now, Err(vec![refusal]));
        }
        None => {}
    }
    if ahead.is_empty() {
        let outcome = (kind.plan)(&now, request, Stage::Unsent);
        return Planned { lifted, ..Planned::of(&now, outcome) };
    }

    let base = ahead.carry_out(world, input, standing);
    let later = world.on(&base, view.meta.namespace.as_deref());
    ahead.doubt_missing(&later);
    let outcome = turn::admit_later(&later, view).and_then(|()| (kind.plan)(&later, request, Stage::Waiting));
    let say_when = |words: &str, errors: Refusal| -> Refusal {
        let when = |error: Diagnostic| Diagnostic {
            message: format!("{words} {}: {}", ahead.names(), error.message),
            ..error
        };
        errors.into_iter().map(when).collect()
    };
    // Those ahead may fail or be cancelled, so at admission only what is wrong either way is refused.
    let mut planned = match (early, outcome) {
        (Some(errors), Err(_)) => Planned::of(&now, Err(errors)),
        (Some(errors), accepted) => {
            let help = format!(
                "KubeBlocks checks counts while a request waits; to be safe, create this one after {}.",
                ahead.names()
            );
            lifted.extend(
                say_when("unless it is checked after", errors)
                    .into_iter()
                    .map(|error| Diagnostic { help: help.clone(), ..error }),
            );
            Planned::of(&later, accepted)
        }
        (None, Err(errors)) => {
            match world.options.is_patient.then(|| (kind.plan)(&now, request, Stage::Waiting)) {
                Some(outcome) => {
                    lifted.extend(outcome.is_ok().then(|| say_when("after", errors)).into_iter().flatten());
                    Planned::of(&now, outcome)
                }
                None => Planned::of(&later, Err(say_when("after", errors))),
            }
        }
        (None, accepted) => Planned::of(&later, accepted),
    };
    if let Ok(accepted) = &mut planned.outcome {
        accepted.diagnostics.push(ahead.note(view));
    }
    Planned { lifted, base: Some(base), ..planned }
}

/// Plans a request as if the Cluster were running and had no other.
pub(in crate::plan) fn plan_alone(context: &Context, request: Request) -> Result<Accepted, Refusal> {
    (RequestType::of(request.view).plan)(context, request, Stage::Alone)
}

/// Plans the cancelling of a request that is under way.
pub(in crate::plan) fn roll_back(context: &Context, request: Request) -> Result<Accepted, Refusal> {
    let Some(roll_back) = RequestType::of(request.view).roll_back else {
        let view = request.view;
        let verdict = if context.rules().cancels_any_type {
            "KubeBlocks ignores the cancel and carries on"
        } else {
            "the API server refuses the cancel"
        };
        let message = format!(
            "request {} is a {} that has started, so {verdict}",
            quoted(&view.meta.name),
            quoted(&view.request_type)
        );
        let help = "Only scales can be rolled back. Let it finish, and then send a request that undoes it.";
        return Err(vec![Diagnostic::new(Code::CANCEL_NOT_SUPPORTED, message, help).at(None, "spec.cancel")]);
    };
    roll_back(context, request, Stage::Admitted)
}

fn cancelled_at_creation(request: &OpsRequest) -> Diagnostic {
    let message = format!(
        "request {} has `cancel: true` but has not started, so there is nothing to plan or roll back",
        quoted(&request.meta.name)
    );
    let help = "Remove `cancel`; creating a request with it can crash KubeBlocks. To plan a rollback, give the running request with its status.";
    Diagnostic::new(Code::CANCEL_NOT_SUPPORTED, message, help).at(None, "spec.cancel")
}

/// KubeBlocks writes a request back whole, to add its finalizer or to start a deadline, and the API server
/// rejects that if a field comes out changed.
pub(in crate::plan) fn never_starts(context: &Context, request: &OpsRequest) -> Option<Diagnostic> {
    let advice = "each new template `ordinals: {}`, drop empty lists and 0.9's `inPlace: false`, and write quantities as canonical strings such as \"500m\".";
    let (field, outcome, help, path) = if context.rules().rewrites_new_requests {
        let field = request.respelled_field.as_ref()?;
        (
            field,
            format!("{} never starts the request", context.release_title()),
            format!("Give {advice}"),
            field.as_str(),
        )
    } else {
        (
            request.rewritten_field.as_ref().filter(|_| request.precondition_deadline_seconds != 0)?,
            "with a deadline, KubeBlocks leaves the request Pending for ever and blocks the queue".to_owned(),
            format!("Remove `preConditionDeadlineSeconds`. Or give {advice}"),
            "spec.preConditionDeadlineSeconds",
        )
    };
    let message = format!("{outcome}, because it cannot store {} as it is written", quoted(field));
    Some(Diagnostic::new(Code::MAY_NEVER_FINISH, message, help).at(None, path))
}
