//! An Agent's parts, its start and its clean stop.

use std::sync::Arc;

use api::{HostKind, News};
use host::{HomeLock, Secrets};
use parking_lot::Mutex;
use store::Store;
use tokio::sync::broadcast;
use tokio_util::sync::CancellationToken;
use work::{Fault, Item};

use crate::Home;
use crate::alerts::{self, Alerts};
use crate::awake::{self, Activity};
use crate::clock::Clock;
use crate::config::Config;
use crate::config::keys::Keys;
use crate::connection::{server, socket};
use crate::failure::Failure;
use crate::items::queue::Queue;
use crate::items::supervisor::Supervisor;
use crate::items::{Items, recovery};
use crate::relief::Relief;
use crate::scheduler::{self, Scheduler};
use crate::sessions::Sessions;

/// A connection that falls further behind than this is shown a gap.
const UNSENT_NEWS: usize = 4_096;

pub struct Agent {
    pub home: Home,
    pub kind: HostKind,
    pub store: Store,
    pub secrets: Secrets,
    pub keys: Keys,
    pub items: Items,
    pub sessions: Sessions,
    pub supervisor: Supervisor,
    pub queue: Queue,
    pub clock: Clock,
    pub scheduler: Scheduler,
    pub alerts: Alerts,
    pub activity: Activity,
    pub relief: Relief,
    pub git: crate::workbench::git::GitLocks,
    pub files: crate::workbench::files::Files,
    pub terminals: crate::workbench::terminal::Terminals,
    pub mcp: tools::mcp::Pool,
    /// Held while worktrees are removed.
    pub tidying: tokio::sync::Mutex<()>,
    /// Held from reading the day's total until the reservation has joined it.
    pub daily_total: tokio::sync::Mutex<()>,
    /// Held while `config.toml` is rewritten.
    pub saving: tokio::sync::Mutex<()>,
    /// Held from counting the open items of callers until a new one has joined them.
    pub admitting_callers: tokio::sync::Mutex<()>,
    pub news: broadcast::Sender<News>,
    pub stopping: CancellationToken,
    /// The home is free.
    pub stopped: CancellationToken,
    home_lock: Mutex<Option<HomeLock>>,
}

impl Agent {
    pub async fn start(home: Home, kind: HostKind, lock: HomeLock) -> Result<Arc<Self>, Failure> {
        crate::upkeep::backup::require_no_loss(&home)?;
        let secrets = Secrets::from_environment();
        let agent = Arc::new(Self {
            store: Store::open(&home.database()).await?,
            mcp: tools::mcp::Pool::new(secrets.clone(), &home.ledger()),
            tidying: tokio::sync::Mutex::default(),
            home,
            kind,
            keys: Keys::new(secrets.clone()),
            secrets,
            items: Items::default(),
            sessions: Sessions::default(),
            supervisor: Supervisor::default(),
            queue: Queue::default(),
            clock: Clock::default(),
            scheduler: Scheduler::default(),
            alerts: Alerts::default(),
            activity: Activity::default(),
            relief: Relief::default(),
            git: Default::default(),
            files: Default::default(),
            terminals: Default::default(),
            daily_total: tokio::sync::Mutex::default(),
            saving: tokio::sync::Mutex::default(),
            admitting_callers: tokio::sync::Mutex::default(),
            news: broadcast::Sender::new(UNSENT_NEWS),
            stopping: CancellationToken::new(),
            stopped: CancellationToken::new(),
            home_lock: Mutex::new(Some(lock)),
        });
        tokio::spawn(awake::keep(agent.clone()));
        agent.queue.set_slots(Config::default().work.slots());
        if kind != HostKind::None || agent.home.at_work().exists() {
            recovery::after_a_crash(&agent).await?;
            drop(std::fs::remove_file(agent.home.at_work()));
        }
        if kind != HostKind::None {
            let unusable = |cause| agent.home.unusable(&cause);
            host::files::write_atomically(&agent.home.at_work(), &[]).map_err(unusable)?;
            let listener = socket::listen(&agent.home).map_err(unusable)?;
            agent.take_up_work().await?;
            agent.supervisor.spawn(alerts::run(agent.clone()));
            if kind != HostKind::Temporary {
                agent.supervisor.spawn(scheduler::run(agent.clone()));
            }
            tokio::spawn(server::accept(agent.clone(), listener));
            tracing::info!(?kind, pid = std::process::id(), "the Agent started");
        }
        Ok(agent)
    }

    /// Ends every request and command, journals that, and frees the home. The work goes on at the next start.
    pub async fn stop(self: &Arc<Self>) {
        let Some(lock) = self.home_lock.lock().take() else { return self.stopped.cancelled().await };
        self.stopping.cancel();
        if self.kind != HostKind::None {
            socket::remove(&self.home);
            self.supervisor.drain().await;
            crate::workbench::terminal::close_all(self).await;
            self.mcp.close().await;
            if recovery::after_a_stop(self, None).await {
                drop(std::fs::remove_file(self.home.at_work()));
            }
            tracing::info!("the Agent stopped");
        }
        self.store.close().await;
        drop(lock);
        self.stopped.cancel();
    }

    /// As the file now is.
    pub fn config(&self) -> Result<Config, Fault> {
        let config = Config::load(&self.home.config())?;
        for key in config.key_variables().iter().filter_map(|name| std::env::var(name).ok()) {
            self.secrets.add(&key);
        }
        for value in config.folder_variables().filter_map(|name| std::env::var(name).ok()) {
            self.secrets.add_guess(&value);
        }
        self.queue.set_slots(config.work.slots());
        Ok(config)
    }

    /// Makes the keys that the settings name known as secrets, for whoever redacts and needs no setting.
    pub fn learn_secrets(&self) {
        drop(self.config());
    }

    /// The tour needs no setting, so it runs even while the file is broken.
    pub fn config_for(&self, item: &Item) -> Result<Config, Fault> {
        self.config().or_else(|fault| if item.scripted { Ok(Config::default()) } else { Err(fault) })
    }

    pub fn tell(&self, news: News) {
        // It fails only when nobody listens.
        drop(self.news.send(news));
    }
}
