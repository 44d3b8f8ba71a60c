//! A request that comes twice under one id is applied once.

use crate::agent::Agent;
use crate::failure::Failure;

const MAX_REQUEST_ID: usize = 200;

/// The id that `change` gives, or that `applied` finds from an earlier time that this request came.
pub async fn unless_applied<F: Future<Output = Result<Option<String>, store::Error>>>(
    request_id: &str,
    applied: impl Fn() -> F,
    change: impl Future<Output = Result<String, Failure>>,
) -> Result<String, Failure> {
    require_request_id(request_id)?;
    if let Some(id) = applied().await? {
        return Ok(id);
    }
    match change.await {
        Ok(id) => Ok(id),
        // Its twin may have come at the same moment, and won.
        Err(failure) => applied().await.ok().flatten().ok_or(failure),
    }
}

/// The item that this request has changed already.
pub async fn item_changed_by(agent: &Agent, request_id: &str) -> Result<Option<String>, Failure> {
    require_request_id(request_id)?;
    Ok(agent.store.applied(request_id).await?)
}

/// Whether it was applied: to an item, a schedule or a Session.
pub async fn is_known_request(agent: &Agent, request_id: &str) -> Result<bool, Failure> {
    Ok(item_changed_by(agent, request_id).await?.is_some()
        || agent.store.applied_to_schedule(request_id).await?.is_some()
        || agent.store.applied_to_session(request_id).await?.is_some())
}

fn require_request_id(request_id: &str) -> Result<(), Failure> {
    if request_id.is_empty() || request_id.len() > MAX_REQUEST_ID {
        return Err(Failure::invalid(format!("A request id has 1 to {MAX_REQUEST_ID} bytes. Give a new, unique one.")));
    }
    Ok(())
}
