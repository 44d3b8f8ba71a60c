//! The compaction after a turn: a model sums up the older messages, for the windows that are opened later.

use std::sync::Arc;

use api::Happening;
use async_trait::async_trait;
use engine::{Abort, Conversation, Ending, Entry, Patience, Toolbox, Turn, Voice};
use futures_util::future::BoxFuture;
use minijinja::context;
use store::Owner;
use work::session::{Command, Recap};
use work::text::clip;
use work::{Charge, Day, Refusal, assignment};

use super::{insist, telling};
use crate::agent::Agent;
use crate::attachments;
use crate::failure::Failure;
use crate::turns::employer::Employer;
use crate::turns::journal::Writer;
use crate::turns::keeper::Keeper;
use crate::turns::{models, prompts};

/// The last messages stay as they are.
const KEPT: usize = 20;
/// After recaps that failed, no more than this many are made up for.
const MOST_READ: u32 = 400;
/// In bytes, of one message.
const SHORTEST: usize = 200;

struct Recapper {
    agent: Arc<Agent>,
    id: String,
    abort: Abort,
}

/// Without a recap, a new window begins with the latest messages alone. Boxed, since a change of the Session begins it.
pub fn work(agent: Arc<Agent>, id: String, abort: Abort) -> BoxFuture<'static, ()> {
    Box::pin(async move {
        let _active = agent.activity.begin();
        let recapper = Recapper { agent, id, abort };
        let recap = recapper.write().await.unwrap_or_else(|cause| {
            let cause = recapper.agent.secrets.redact(&cause.to_string());
            tracing::warn!(session = recapper.id, cause, "no recap was written");
            None
        });
        insist(&recapper.agent, &recapper.id, Command::Recapped(recap)).await;
    })
}

impl Recapper {
    async fn write(&self) -> Result<Option<Recap>, Failure> {
        let Self { agent, id, abort } = self;
        let (session, config) = (agent.store.session(id).await?, agent.config()?);
        // A Session that was given a model by name is sent to no other.
        let usual = if config.models.fast.is_some() { "fast" } else { "primary" };
        let (model, _) = assignment::model(session.model.as_deref().unwrap_or(usual), &config.models)?;
        let choosing = models::choose(&config, &agent.keys, (&model, None), None);
        let chosen = abort.run_until_cancelled(choosing).await.ok_or(Refusal::Late)??;
        let room = chosen.room();

        let after = session.recap.as_ref().map_or(0, |recap| recap.up_to);
        let count = (session.messages - after).min(MOST_READ);
        let mut posts = agent.store.posts(id, Some(session.messages + 1), count).await?;
        let short = telling::latest(&posts, room / 4, |post, _| telling::fenced(post, room / 16, None)).len();
        // Then it was calls and results that filled the window, and a new one has room for every message.
        if posts.len() <= 2 * KEPT && short == posts.len() {
            return Ok(None);
        }
        let kept = short.min(KEPT);
        let unfinished = posts.iter().position(|post| post.is_under_way()).unwrap_or(usize::MAX);
        posts.truncate(unfinished.min(posts.len() - kept));
        let Some(last) = posts.last() else { return Ok(None) };

        // Long messages are shortened before any is left out.
        let files = attachments::folder(&agent.home, id);
        let within = |share| telling::latest(&posts, 2 * room, |post, _| telling::fenced(post, share, Some(&files)));
        let whole = (1..6).map(|halvings| within(room >> halvings)).find(|told| told.len() == posts.len());
        let told = session.recap.iter().map(telling::recapped).chain(whole.unwrap_or_else(|| within(SHORTEST)));
        let text = agent.secrets.redact(&format!("{}\n\nWrite the recap now.", told.collect::<Vec<_>>().join("\n\n")));
        let mut conversation = Conversation::replay([Entry::User { from: Voice::Brief, text, media: Vec::new() }]);
        let turn = Turn {
            model: chosen.model.as_ref(),
            fallback: None,
            system: &prompts::render("recap.md", &context! { words => (room / 64).min(800) })?,
            tools: &Toolbox::default(),
            cache_key: id,
            reminder: "",
            patience: Patience::Reminders(0),
            abort,
        };
        match turn.run(&mut conversation, &Keeper { employer: self, config: &config, crew: None, room }).await? {
            Ending::OutOfPatience { last: text } if !text.trim().is_empty() => {
                Ok(Some(Recap { up_to: last.number, text: agent.secrets.redact(&clip(text.trim(), room / 4)) }))
            }
            Ending::AtOutputLimit { .. } => Err(Failure::refused(models::AT_OUTPUT_LIMIT)),
            Ending::ModelFailed(error) => Err(models::fault(&error).into()),
            _ => Ok(None),
        }
    }
}

#[async_trait]
impl Employer for Recapper {
    fn agent(&self) -> &Arc<Agent> {
        &self.agent
    }

    fn owner(&self) -> Owner<'_> {
        Owner::Session(&self.id)
    }

    fn abort(&self) -> &Abort {
        &self.abort
    }

    async fn hear(&self, _: Writer, _: usize) -> Result<Vec<Entry>, Failure> {
        Ok(Vec::new())
    }

    async fn reserve(&self, tokens: u64, _progressing: bool, day: Option<Day>) -> Result<u64, Failure> {
        let reserved = self.agent.change_session(&self.id, Command::Reserve { seat: None, tokens, day }).await?;
        Ok(reserved.reservation.ok_or(Refusal::Late)?)
    }

    async fn settle(&self, reservation: u64, charge: Charge) -> Result<(), Failure> {
        self.agent.change_session(&self.id, Command::Settle { reservation, charge }).await.map(drop)
    }

    async fn warn(&self, text: String) -> Result<(), Failure> {
        tracing::warn!(session = self.id, text = self.agent.secrets.redact(&text), "a recap met trouble");
        Ok(())
    }

    /// Nobody watches a recap being written.
    fn tell(&self, _: Option<u32>, _: Happening) {}
}
