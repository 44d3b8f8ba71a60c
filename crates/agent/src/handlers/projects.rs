//! Requests about Projects.

use std::sync::Arc;

use api::{News, Response};
use work::session::{Change, Command, Project};
use work::text::{headline, is_same_name};

use crate::agent::Agent;
use crate::failure::Failure;
use crate::ids::new_id;

const MAX_PROJECTS: usize = 500;

/// By its id or its name.
pub async fn find(agent: &Agent, given: &str) -> Result<String, Failure> {
    let is_meant = |project: &Project| project.id == given || is_same_name(&project.name, given.trim());
    agent.store.projects().await?.into_iter().find(is_meant).map(|project| project.id).ok_or_else(|| {
        Failure::not_found(format!(
            "There is no Project {}. `workcenter project list` shows them.",
            headline(given, 60)
        ))
    })
}

pub async fn find_if_named(agent: &Agent, given: Option<&str>) -> Result<Option<String>, Failure> {
    match given {
        Some(given) => find(agent, given).await.map(Some),
        None => Ok(None),
    }
}

pub async fn save(agent: &Agent, replaces: Option<&str>, name: &str, instruction: &str) -> Result<Response, Failure> {
    let _saving = agent.saving.lock().await;
    let id = find_if_named(agent, replaces).await?.unwrap_or_else(new_id);
    let project = Project::new(id, &agent.secrets.redact(name), &agent.secrets.redact(instruction))?;
    let mut others = agent.store.projects().await?;
    others.retain(|other| other.id != project.id);
    if others.iter().any(|other| is_same_name(&other.name, &project.name)) {
        return Err(Failure::refused(format!(
            "There is a Project named {} already. Choose another name.",
            project.name
        )));
    } else if others.len() >= MAX_PROJECTS {
        return Err(work::Refusal::TooMany { what: "Projects", limit: MAX_PROJECTS }.into());
    }
    agent.store.put_project(&project).await?;
    agent.tell(News::Projects);
    Ok(Response::Project(project))
}

pub async fn delete(agent: &Arc<Agent>, given: &str) -> Result<Response, Failure> {
    let id = find(agent, given).await?;
    for session in agent.store.sessions_of(&id).await? {
        agent.change_session(&session, Command::User(Change::Move(None))).await?;
    }
    agent.store.delete_project(&id).await?;
    agent.tell(News::Projects);
    Ok(Response::Done(()))
}
