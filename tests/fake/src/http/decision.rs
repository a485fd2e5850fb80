//! What becomes of a request: a fault, a refusal, or the API's reply.

use std::time::Instant;

use hyper::Request;
use hyper::body::Bytes;

use super::Fault;
use super::answer::Answer;
use super::rate_limit::{Budget, RateLimiter};
use super::request_log::Arrival;
use super::state::State;
use crate::api::{self, Caller, Endpoint};
use crate::model::{Id, IdKind, Refusal, Result};

pub(super) const MAX_BODY_BYTES: usize = 32 << 20;

pub(super) enum Outcome {
    Whole(Answer),
    Cut(Answer),
    Silence,
}

pub(super) fn decide(state: &mut State, request: &Request<Bytes>, arrived_at: Instant) -> Outcome {
    let endpoint = Endpoint::find(request.method().as_str(), request.uri().path());
    let caller = Caller::identify(&state.organization, request.headers());
    let arrival = Arrival {
        time: arrived_at,
        operation: endpoint.as_ref().ok().map(Endpoint::name),
        workspace_id: caller.as_ref().ok().map(|it| it.workspace_id.as_str()),
    };
    let logged = state.log.add(request, &arrival);
    let request_id = Id {
        serial: state.log.count() as u64,
        kind: IdKind::Request,
    };
    let refuse = |refusal| Answer::new(Err(refusal), request_id);
    if let Err(error) = logged {
        let message = format!("the fake cannot write its request log: {error}");
        return Outcome::Whole(refuse(Refusal::new(500, message)));
    }

    let Conditions { fault, budget } = conditions(state, &arrival);
    if fault.is_some() {
        state.fault_count += 1;
    }
    let mut answer = match fault {
        Some(Fault::ResetBeforeWrite) => return Outcome::Silence,
        Some(Fault::Status {
            status,
            retry_after,
        }) => refuse(Refusal::simulated(status)).retry_after(retry_after),
        Some(Fault::TransientPathConflict) => refuse(Refusal::transient_path_conflict()),
        Some(Fault::ResetAfterWrite | Fault::CutBody) | None => {
            serve(state, endpoint, caller, request, request_id)
        }
    };
    if let Some(budget) = budget {
        answer.set_budget(&budget);
    }
    match fault {
        Some(Fault::ResetAfterWrite) => Outcome::Silence,
        Some(Fault::CutBody) => Outcome::Cut(answer),
        _ => Outcome::Whole(answer),
    }
}

struct Conditions {
    fault: Option<Fault>,
    budget: Option<Budget>,
}

/// A request meets the first that applies of a scripted fault, a rate limit and a random fault.
fn conditions(state: &mut State, arrival: &Arrival) -> Conditions {
    if let Some(fault) = state.faults.take_scripted(arrival.operation) {
        return Conditions {
            fault: Some(fault),
            budget: None,
        };
    }
    let admission = state.limiter.admit(arrival.operation, arrival.workspace_id);
    let fault = if admission.is_admitted {
        state.faults.draw()
    } else if admission.budget.is_some() {
        Some(Fault::rate_limited(RateLimiter::RETRY_AFTER))
    } else {
        Some(Fault::status(429))
    };
    Conditions {
        fault,
        budget: admission.budget,
    }
}

fn serve(
    state: &mut State,
    endpoint: Result<Endpoint>,
    caller: Result<Caller>,
    request: &Request<Bytes>,
    request_id: Id,
) -> Answer {
    if request.body().len() > MAX_BODY_BYTES {
        let refusal = Refusal::new(413, "the request body is over 32 MiB");
        return Answer::new(Err(refusal), request_id);
    }
    let organization = &mut state.organization;
    let route = match endpoint {
        Ok(Endpoint::TokenExchange) => {
            return Answer::new(api::exchange_token(organization, request), request_id);
        }
        Ok(Endpoint::Operation(route)) => Ok(route),
        Err(refusal) => Err(refusal),
    };
    // Only a known caller learns that a path does not exist.
    let caller = match caller {
        Ok(caller) => caller,
        Err(refusal) => return Answer::new(Err(refusal), request_id),
    };
    let reply =
        route.and_then(|route| api::serve(organization, &caller, route, request, state.rounding));
    Answer::new(reply, request_id).in_workspace(&caller.workspace_id)
}
