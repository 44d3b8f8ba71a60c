//! One project on one forge, and what holds on all three.

use std::collections::HashMap;
use std::fmt;
use std::sync::{Arc, LazyLock, Weak};

use parking_lot::Mutex;

use crate::address::Kind;
use crate::api::Api;
use crate::error::{Error, ErrorKind};
use crate::pull::{Found, Issue, Job, Log, NewPull, Project, Pull, Rules, State, Verdict};
use crate::{gitea, github, gitlab, log, rules};

/// The least that any of the forges takes.
const MAX_TITLE_CHARS: usize = 255;
const MAX_BODY_CHARS: usize = 65_000;

/// Calls the function of this name in the module of the forge's kind.
macro_rules! ask {
    ($forge:ident.$function:ident($($argument:expr),*)) => {
        match $forge.api.wire.kind {
            Kind::Github => github::$function(&$forge.api, $($argument),*).await,
            Kind::Gitlab => gitlab::$function(&$forge.api, $($argument),*).await,
            Kind::Gitea => gitea::$function(&$forge.api, $($argument),*).await,
        }
    };
}

/// Cheap to make and to clone. Connections and remembered answers belong to the process.
#[derive(Clone)]
pub struct Forge {
    api: Arc<Api>,
}

impl fmt::Debug for Forge {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{} on {}", self.api.project, self.api.wire.name())
    }
}

impl Forge {
    /// Makes no request.
    pub fn new(kind: Kind, base_url: &str, project: &str, token: Option<&str>) -> Result<Self, Error> {
        Ok(Self { api: Arc::new(Api::new(kind, base_url, project, token)?) })
    }

    pub async fn project(&self) -> Result<Project, Error> {
        ask!(self.project())
    }

    /// Whether the forge shows signs of CI for this branch: required checks, or jobs on its latest commit.
    pub async fn has_ci(&self, base: &str) -> Result<bool, Error> {
        ask!(self.has_ci(base))
    }

    /// The pull request of this branch, in any state, or else a new one.
    pub async fn open(&self, new: NewPull<'_>) -> Result<u64, Error> {
        let turn = turn_to_open(format!("{self:?} {}", new.branch));
        let _turn = turn.lock().await;
        if let Some(found) = self.find(new).await? {
            return Ok(found.number);
        }
        let title = cut(&new.title.split_whitespace().collect::<Vec<_>>().join(" "), MAX_TITLE_CHARS);
        let body = cut(new.body, MAX_BODY_CHARS);
        let made = ask!(self.create(NewPull { title: &title, body: &body, ..new }));
        if made.as_ref().is_err_and(|error| !matches!(error.kind, ErrorKind::Refused | ErrorKind::Down)) {
            return made;
        }
        // The answer may have been lost, or another process was first. Not every forge refuses the second of two.
        match (made, self.find(new).await) {
            (Ok(number), Ok(Some(first))) if first.is_open && first.number < number => {
                ask!(self.close(number))?;
                Ok(first.number)
            }
            (Err(_), Ok(Some(found))) => Ok(found.number),
            (made, _) => made,
        }
    }

    pub async fn set_body(&self, number: u64, body: &str) -> Result<(), Error> {
        let body = cut(body, MAX_BODY_CHARS);
        ask!(self.set_body(number, &body))
    }

    pub async fn look(&self, number: u64) -> Result<Pull, Error> {
        ask!(self.look(number))
    }

    /// Asks those who want changes to another commit than `head` to look again. Only on GitHub: on Gitea the request
    /// would take the place of their verdict, and so lift its block on the merge.
    pub async fn ask_again(&self, pull: &Pull, head: &str) -> Result<(), Error> {
        let mut objections = rules::standing(&pull.reviews);
        objections
            .retain(|it| it.verdict == Verdict::ChangesRequested && !it.is_bot && it.commit.as_deref() != Some(head));
        if self.api.wire.kind != Kind::Github || objections.is_empty() {
            return Ok(());
        }
        let reviewers = Vec::from_iter(objections.iter().map(|review| review.author.as_str()));
        github::request_reviews(&self.api, pull.number, &reviewers).await
    }

    /// The last 8 KB of a job's log, as plain text, where the forge has it.
    pub async fn log(&self, job: &Job) -> Result<Option<String>, Error> {
        let api = &self.api;
        match &job.log {
            Log::Nowhere => Ok(None),
            Log::Text(text) => Ok(log::end_of(api, text)),
            Log::Job(id) => match api.wire.kind {
                Kind::Gitlab => gitlab::job_log(api, *id).await,
                Kind::Github | Kind::Gitea => log::fetch(api, &format!("actions/jobs/{id}/logs")).await,
            },
            Log::Pipeline(id) => gitlab::pipeline_log(api, *id).await,
            Log::Page { commit, end } => gitea::job_log(api, commit, end).await,
        }
    }

    /// Merges only that head, and only if the rules are met. One that is merged already is no error.
    /// While the forge is still checking, the error is `NotMergeable` with a `retry_after`.
    pub async fn merge(&self, number: u64, head: &str) -> Result<(), Error> {
        // GitHub lets an admin's token past its rules without being asked to, so they are looked at here.
        let pull = self.look(number).await?;
        if let Some(outcome) = self.settled(&pull, head) {
            return outcome;
        }
        let refusal = match &pull.rules {
            Rules::Unknown => return Err(self.api.not_mergeable_yet()),
            Rules::Behind => {
                return Err(self.api.not_mergeable("It is behind its base, which must be merged in first"));
            }
            Rules::Unmet(reason) => return Err(self.api.not_mergeable(reason)),
            Rules::Met => match ask!(self.merge(&pull)) {
                Err(error) if error.kind != ErrorKind::RateLimit => error,
                outcome => return outcome,
            },
        };
        // The forges' words for a head that moved differ, and an answer can be lost after the merge was made.
        self.look(number).await.ok().and_then(|pull| self.settled(&pull, head)).unwrap_or(Err(refusal))
    }

    pub async fn issue(&self, number: u64) -> Result<Issue, Error> {
        ask!(self.issue(number))
    }

    /// The first that is open, or else the latest.
    async fn find(&self, new: NewPull<'_>) -> Result<Option<Found>, Error> {
        let mut all: Vec<Found> = ask!(self.find(new))?;
        all.sort_by_key(|found| found.number);
        let place = all.iter().position(|found| found.is_open).unwrap_or(all.len().saturating_sub(1));
        Ok(all.into_iter().nth(place))
    }

    /// The outcome of a merge that need not or must not be asked for.
    fn settled(&self, pull: &Pull, head: &str) -> Option<Result<(), Error>> {
        match pull.state {
            State::Merged { .. } => Some(Ok(())),
            State::Open if !pull.head.eq_ignore_ascii_case(head) => {
                let now = self.api.quote(&pull.head);
                let message =
                    format!("The pull request's head is now {now:.10}, and not {head:.10}. Review what was added.");
                Some(Err(Error::new(ErrorKind::HeadMoved, message)))
            }
            State::Open | State::Closed => None,
        }
    }
}

/// One lock for each branch that is being opened just now.
fn turn_to_open(branch: String) -> Arc<tokio::sync::Mutex<()>> {
    static TURNS: LazyLock<Mutex<HashMap<String, Weak<tokio::sync::Mutex<()>>>>> = LazyLock::new(Mutex::default);
    let mut turns = TURNS.lock();
    turns.retain(|_, turn| turn.strong_count() > 0);
    let turn = turns.get(&branch).and_then(Weak::upgrade).unwrap_or_default();
    turns.insert(branch, Arc::downgrade(&turn));
    turn
}

fn cut(text: &str, limit: usize) -> String {
    if text.chars().nth(limit).is_none() { text.into() } else { text.chars().take(limit - 1).chain(['…']).collect() }
}
