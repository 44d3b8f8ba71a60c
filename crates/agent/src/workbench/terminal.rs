//! The terminals that are open, and the requests about them.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use api::workbench::Place;
use api::workbench::terminal::{TerminalOp, TerminalOutput, TerminalPiece, TerminalView};
use api::{HostKind, Response};
use base64::prelude::{BASE64_STANDARD, Engine};
use futures_util::future::join_all;
use host::files::Canonical;
use host::process::Environment;
use host::process::terminal::{Excerpt, Size, Terminal, TerminalError};
use parking_lot::Mutex;

use crate::agent::Agent;
use crate::failure::Failure;
use crate::home;
use crate::ids::short_id;
use crate::spawning::off_thread;
use crate::workspaces::tidying;

const MOST_TERMINALS: usize = 32;
const LONGEST_WAIT: Duration = Duration::from_secs(50);

#[derive(Default)]
pub struct Terminals {
    open: Mutex<Vec<Arc<Open>>>,
    /// Held while one is opened, so that none is added behind the back of whoever closes them all.
    opening: tokio::sync::Mutex<()>,
}

struct Open {
    id: String,
    /// With the whole id.
    place: Place,
    number: u32,
    folder: PathBuf,
    terminal: Terminal,
}

impl Open {
    /// The item or the Session.
    fn owner(&self) -> &str {
        let (Place::Item { item: id, .. } | Place::Session { session: id, .. }) = &self.place;
        id
    }

    fn view(&self) -> TerminalView {
        TerminalView {
            id: self.id.clone(),
            place: self.place.clone(),
            number: self.number,
            folder: self.folder.to_string_lossy().into(),
            shell: self.terminal.shell.clone(),
            busy: self.terminal.is_busy(),
            exit_code: self.terminal.exit(),
        }
    }
}

impl Terminals {
    /// A worktree is not removed from under a shell.
    pub fn is_in(&self, folder: &Path) -> bool {
        folder.canonical().is_ok_and(|folder| self.open.lock().iter().any(|open| open.folder == folder))
    }

    pub async fn close_of(&self, id: &str) {
        self.close(|open| open.owner() == id).await;
    }

    async fn close(&self, is_meant: impl Fn(&Open) -> bool) -> Vec<Arc<Open>> {
        let meant: Vec<_> = {
            let _turn = self.opening.lock().await;
            self.open.lock().extract_if(.., |open| is_meant(open)).collect()
        };
        join_all(meant.iter().map(|open| open.terminal.close())).await;
        meant
    }

    fn get(&self, id: &str) -> Result<Arc<Open>, Failure> {
        self.open.lock().iter().find(|open| open.id == id).cloned().ok_or_else(|| {
            let id = work::text::headline(id, 60);
            Failure::not_found(format!("There is no terminal {id}. `workcenter terminal list` shows the open ones."))
        })
    }
}

pub async fn handle(agent: &Arc<Agent>, op: TerminalOp) -> Result<Response, Failure> {
    let terminals = &agent.terminals;
    match op {
        TerminalOp::List { place } => {
            let place = match place {
                Some(place) => Some(whole(agent, place).await?),
                None => None,
            };
            let all = terminals.open.lock().clone();
            let meant = all.iter().filter(|open| place.as_ref().is_none_or(|place| open.place == *place));
            return Ok(Response::Terminals(meant.map(|open| open.view()).collect()));
        }
        TerminalOp::Open { place, columns, rows } => {
            return open(agent, whole(agent, place).await?, Size { columns, rows }).await.map(Response::Terminal);
        }
        TerminalOp::Read { id, cursor, follow } => {
            let terminal = &terminals.get(&id)?.terminal;
            let excerpt =
                if follow == Some(true) { terminal.follow(cursor, LONGEST_WAIT).await } else { terminal.read(cursor) };
            // The end of a shell that was closed meanwhile is no news of its own.
            terminals.get(&id)?;
            return Ok(Response::TerminalOutput(output(excerpt)));
        }
        TerminalOp::Write { id, base64 } => {
            let bytes = BASE64_STANDARD.decode(base64).map_err(|_| Failure::invalid("The input is not base64."))?;
            terminals.get(&id)?.terminal.write(bytes)?;
        }
        TerminalOp::Resize { id, columns, rows } => terminals.get(&id)?.terminal.resize(Size { columns, rows })?,
        TerminalOp::Close { id } => {
            terminals.get(&id)?;
            close_and_tidy(agent, |open| open.id == id).await;
        }
    }
    Ok(Response::Done(()))
}

/// For a clean stop.
pub async fn close_all(agent: &Arc<Agent>) {
    close_and_tidy(agent, |_| true).await;
}

/// A worktree may have been kept only for the sake of these.
async fn close_and_tidy(agent: &Arc<Agent>, is_meant: impl Fn(&Open) -> bool) {
    let closed = agent.terminals.close(is_meant).await;
    let was_in_worktree = |open: &&Arc<Open>| {
        matches!(open.place, Place::Item { .. })
            && agent.home.worktrees(open.owner()).canonical().is_ok_and(|worktrees| open.folder.starts_with(worktrees))
    };
    for item in closed.iter().filter(was_in_worktree).map(|open| open.owner()).collect::<BTreeSet<_>>() {
        tidying::tidy(agent, item).await;
    }
}

async fn whole(agent: &Agent, place: Place) -> Result<Place, Failure> {
    Ok(match place {
        Place::Item { item, action } => Place::Item { item: agent.item_id(&item).await?, action },
        Place::Session { session, worktree } => {
            Place::Session { session: agent.session_id(&session).await?, worktree: worktree.filter(|apart| *apart) }
        }
    })
}

async fn open(agent: &Arc<Agent>, place: Place, size: Size) -> Result<TerminalView, Failure> {
    // A broken config.toml may be just what the user wants a terminal for.
    let config = agent.config().unwrap_or_default();
    // A place that cannot be found is refused below, where no worktree can be removed meanwhile.
    let passed =
        super::locate(agent, &place).await.map(|found| config.pass_env(&found.user_folder)).unwrap_or_default();
    let mut environment = Environment::for_terminal(&agent.secrets, &config.withheld(), &passed).await;
    if let Some(root) = home::given(&agent.home) {
        environment = environment.with(home::VARIABLE, root);
    }
    let _no_removal = agent.tidying.lock().await;
    let _turn = agent.terminals.opening.lock().await;
    if matches!(agent.kind, HostKind::None | HostKind::Temporary) || agent.stopping.is_cancelled() {
        return Err(Failure::refused(
            "A terminal needs an Agent that stays. Open the window, or run `workcenter serve`.",
        ));
    }
    let others = agent.terminals.open.lock().clone();
    if others.len() >= MOST_TERMINALS {
        return Err(Failure::refused(format!(
            "{MOST_TERMINALS} terminals are open, which is the limit. Close one. `workcenter terminal list` shows them all."
        )));
    }
    let number = others.iter().filter(|open| open.place == place).map(|open| open.number).max().unwrap_or(0) + 1;
    let folder = super::open(agent, &place).await?.root().to_owned();
    let start = folder.clone();
    let terminal = off_thread(move || Terminal::open(&start, &environment, size)).await??;
    let id = short_id();
    let open = Arc::new(Open { id, place, number, folder, terminal });
    agent.terminals.open.lock().push(open.clone());
    Ok(open.view())
}

fn output(excerpt: Excerpt) -> TerminalOutput {
    let pieces = excerpt.pieces.into_iter().map(|piece| TerminalPiece {
        base64: BASE64_STANDARD.encode(piece.bytes),
        columns: piece.size.columns,
        rows: piece.size.rows,
    });
    TerminalOutput {
        pieces: pieces.collect(),
        cursor: excerpt.cursor,
        restart: excerpt.is_restart,
        replay: excerpt.is_replay,
        exit_code: excerpt.exit,
    }
}

impl From<TerminalError> for Failure {
    fn from(cause: TerminalError) -> Self {
        match cause {
            TerminalError::Size(_) | TerminalError::TooMuchInput => Self::invalid(cause),
            TerminalError::Start { .. } | TerminalError::Ended => Self::refused(cause),
        }
    }
}
