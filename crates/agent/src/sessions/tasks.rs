//! A Session's background tasks, which go on after the reply that began them.

use std::collections::HashMap;
use std::sync::Arc;

use api::{News, TaskState, TaskView};
use parking_lot::Mutex;
use tools::{Bench, Tasks};
use work::session::Session;
use work::text::is_same_name;

use crate::agent::Agent;
use crate::failure::Failure;
use crate::spawning::off_thread;
use crate::workspaces::git_guard::Watch;

/// In bytes.
const SHOWN_OUTPUT: usize = 100_000;

/// By Session and seat.
#[derive(Default)]
pub struct Books(Mutex<HashMap<(String, u32), Tasks>>);

pub fn of(agent: &Agent, id: &str, seat: u32) -> Tasks {
    let open = || {
        let (news, session) = (agent.news.clone(), id.to_owned());
        let tell = move || drop(news.send(News::Tasks { session: session.clone() }));
        Tasks::lasting(&agent.home.tasks(id).join(format!("seat-{seat}")), agent.secrets.clone(), tell)
    };
    agent.sessions.tasks.0.lock().entry((id.into(), seat)).or_insert_with(open).clone()
}

fn all(agent: &Agent, id: &str) -> Vec<Tasks> {
    let books = agent.sessions.tasks.0.lock();
    books.iter().filter(|((session, _), _)| session == id).map(|(_, tasks)| tasks.clone()).collect()
}

/// Ends what a reply's commands left behind: now, or once the tasks that it began have ended. `earlier` ran before it.
pub async fn close_after(agent: &Arc<Agent>, Bench { tasks, shell, .. }: Bench, earlier: &[u32], watch: Watch) {
    let own: Vec<_> = tasks.running().into_iter().filter(|task| !earlier.contains(task)).collect();
    if own.is_empty() {
        return shell.close().await;
    }
    let stopping = agent.stopping.clone();
    agent.supervisor.spawn(async move {
        if stopping.run_until_cancelled(tasks.ended(&own)).await.is_none() {
            tasks.orphan().await;
        }
        shell.close().await;
        drop(watch);
    });
}

pub fn any_runs(agent: &Agent, id: &str) -> bool {
    all(agent, id).iter().any(|tasks| !tasks.running().is_empty())
}

pub async fn cancel_all(agent: &Agent, id: &str) {
    for tasks in all(agent, id) {
        tasks.cancel(None).await;
    }
}

pub fn forget(agent: &Agent, id: &str) {
    agent.sessions.tasks.0.lock().retain(|(session, _), _| session != id);
}

pub fn list(agent: &Agent, session: &Session) -> Vec<TaskView> {
    let mut views = Vec::new();
    for seat in &session.seats {
        for tools::TaskRecord { number, command, state, seconds, .. } in of(agent, &session.id, seat.number).records() {
            use tools::TaskState::*;
            let (state, exit_code) = match state {
                Running => (TaskState::Running, None),
                Exited { code } => (TaskState::Exited, Some(code)),
                Signalled { .. } | TimedOut | Failed { .. } => (TaskState::Failed, None),
                Cancelled | Closed => (TaskState::Cancelled, None),
                Orphaned => (TaskState::Orphaned, None),
            };
            views.push(TaskView { vp: seat.vp.clone(), number, command, state, exit_code, seconds });
        }
    }
    views
}

/// The tasks of a VP that has one with this number.
pub fn holding(agent: &Agent, session: &Session, vp: &str, task: u32) -> Result<Tasks, Failure> {
    let seat = session.seats.iter().find(|seat| is_same_name(&seat.vp, vp));
    let tasks = seat.map(|seat| of(agent, &session.id, seat.number));
    tasks.filter(|tasks| tasks.records().iter().any(|record| record.number == task)).ok_or_else(|| {
        let vp = work::text::headline(vp, 60);
        Failure::not_found(format!("{vp} has no task {task} here. `workcenter session tasks` shows them."))
    })
}

pub async fn log(agent: &Agent, tasks: Tasks, task: u32) -> Result<String, Failure> {
    Ok(off_thread(move || tasks.tail(task, SHOWN_OUTPUT)).await?.map_err(|cause| agent.home.unusable(&cause))?)
}
