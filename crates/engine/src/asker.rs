//! One request: fitted, reserved, sent and settled. After a fault, what the next one does differently.

use std::time::Instant;

use llm::{Error, ErrorKind, Model, Prompt, Reply};

use crate::gallery::Gallery;
use crate::keeper::Journal;
use crate::window::{HISTORY_SEARCH, Size, Window};
use crate::{Charge, Conversation, Entry, Keeper, Live, Turn, backoff};

/// How often one request is made smaller after the provider found it too long.
const OVERFLOWS: u32 = 3;

pub(crate) struct Asker<'a> {
    turn: &'a Turn<'a>,
    model: &'a dyn Model,
    fallback: Option<&'a dyn Model>,
    /// Why the fallback took over, until it has answered.
    first_error: Option<Error>,
    gallery: Gallery,
    warned_of_crowding: bool,
    /// Since the last reply. A new key that is refused too has not merely expired.
    has_renewed_key: bool,
    retries: u32,
    overflows: u32,
    requests: u64,
    replies: u64,
}

impl<'a> Asker<'a> {
    pub fn new(turn: &'a Turn<'a>) -> Self {
        Self {
            turn,
            model: turn.model,
            fallback: turn.fallback.filter(|fallback| fallback.name() != turn.model.name()),
            first_error: None,
            gallery: Gallery::default(),
            warned_of_crowding: false,
            has_renewed_key: false,
            retries: 0,
            overflows: 0,
            requests: 0,
            replies: 0,
        }
    }

    pub fn requests(&self) -> u64 {
        self.requests
    }

    pub fn replies(&self) -> u64 {
        self.replies
    }

    /// Makes at most one request. Gives an error only if asking again is of no use.
    pub async fn ask<K: Keeper>(
        &mut self,
        journal: &mut Journal<'_, K>,
        progressing: bool,
    ) -> Result<Option<Error>, K::Error> {
        let (Turn { system, tools, cache_key, abort, .. }, keeper, model) = (self.turn, journal.keeper, self.model);
        if abort.is_cancelled() {
            return Ok(None);
        }
        let window_for = |conversation: &Conversation| {
            let specs = tools.specs_for(conversation);
            (Window::new((model.name(), model.limits()), system, &specs, tools.has(HISTORY_SEARCH)), specs)
        };
        let (mut window, mut specs) = window_for(journal.conversation);
        if let Some(compaction) = window.relieve(journal.conversation) {
            journal.write(Entry::Compaction(compaction)).await?;
            (window, specs) = window_for(journal.conversation);
        }
        if !self.warned_of_crowding && window.is_crowded(journal.conversation) {
            self.warned_of_crowding = true;
            let advice = "Choose a model with a larger window, or attach less";
            keeper
                .warn(format!("The brief and the messages leave {} little room to work in. {advice}.", model.name()))
                .await?;
        }
        let (messages, size) =
            window.view(journal.conversation, self.gallery.fetch(journal.conversation, keeper).await);
        for call in window.clipped(journal.conversation) {
            tools.find(&call.name).into_iter().for_each(|tool| tool.clipped(&call.arguments));
        }

        let reservation = keeper.reserve(size.tokens.saturating_add(model.limits().max_output), progressing).await?;
        if abort.is_cancelled() {
            return keeper.settle(reservation, model.name(), Charge::Unsent).await.map(|()| None);
        }
        self.requests += 1;
        keeper.show(Live::Asking);
        let started = Instant::now();
        let prompt = Prompt { system, tools: &specs, messages: &messages, cache_key };
        let answer = abort.run_until_cancelled(model.reply(prompt, &|delta| keeper.show(Live::Delta(delta)))).await;
        drop(messages);

        match answer {
            None => keeper.settle(reservation, model.name(), Charge::Lost).await.map(|()| None),
            Some(Ok(reply)) => self.accept(reply, started, reservation, size, journal).await.map(|()| None),
            Some(Err(error)) => {
                keeper.settle(reservation, model.name(), charge(&error)).await?;
                self.recover(error, &window, journal).await
            }
        }
    }

    async fn accept<K: Keeper>(
        &mut self,
        mut reply: Reply,
        started: Instant,
        reservation: u64,
        size: Size,
        journal: &mut Journal<'_, K>,
    ) -> Result<(), K::Error> {
        (self.retries, self.overflows, self.first_error, self.has_renewed_key) = (0, 0, None, false);
        self.replies += 1;
        let (name, usage) = (self.model.name(), reply.usage);
        journal.conversation.make_ids_unique(&mut reply);
        let reply = Entry::Reply { reply, millis: started.elapsed().as_millis() as u64 };
        journal.keeper.accept(&reply, reservation, name, usage.map_or(Charge::Unreported, Charge::Reported)).await?;
        journal.conversation.push(reply);

        if self.gallery.note_answer() {
            let advice = "If the work depends on seeing it, choose a model that can";
            journal.keeper.warn(format!("{name} refused an image or a PDF, and goes on without it. {advice}.")).await?;
        }
        if let Some(read) = usage.map(|usage| usage.prompt()).filter(|read| size.was_cut_to(*read))
            && !journal.conversation.warned_of_cut
        {
            let warning = format!(
                "{name} read only {read} tokens of a much longer prompt, so its server seems to cut prompts short. \
                 Raise the server's context window to {}, or lower the model's context_window to match the server.",
                self.model.limits().context_window
            );
            journal.keeper.warn(warning).await?;
            journal.write(Entry::PromptCut).await?;
        }
        Ok(())
    }

    async fn recover<K: Keeper>(
        &mut self,
        error: Error,
        window: &Window<'_>,
        journal: &mut Journal<'_, K>,
    ) -> Result<Option<Error>, K::Error> {
        if error.kind == ErrorKind::Key
            && !std::mem::replace(&mut self.has_renewed_key, true)
            && self.turn.abort.run_until_cancelled(self.model.renew_key()).await != Some(false)
        {
            return Ok(None);
        }
        let keeper = journal.keeper;
        let can_shrink = error.kind == ErrorKind::Overflow && self.overflows < OVERFLOWS;
        let smaller = can_shrink.then(|| window.shrink(journal.conversation)).flatten();
        // Servers refuse an image as invalid, as too large, as a model that is not found, or as a fault of their own.
        let may_be_media = match error.kind {
            ErrorKind::Invalid | ErrorKind::NotFound => true,
            ErrorKind::Overflow => smaller.is_none(),
            ErrorKind::Server => backoff::wait(&error, self.retries).is_none(),
            _ => false,
        };
        if may_be_media && self.gallery.suspect() {
            return Ok(None);
        }
        let edit = match error.kind {
            ErrorKind::Overflow => smaller.inspect(|_| self.overflows += 1),
            // Providers refuse reasoning that was signed under another system prompt or tool list, with no code for it.
            ErrorKind::Invalid => window.unseal(journal.conversation),
            _ => None,
        };
        if let Some(compaction) = edit {
            if compaction.ceiling.is_some() && journal.conversation.ceiling.is_none() {
                keeper.warn(format!("{error} Work goes on with a shorter history.")).await?;
            }
            journal.write(Entry::Compaction(compaction)).await?;
            return Ok(None);
        }
        if error.kind == ErrorKind::Overflow
            && let Some(compaction) = window.lift_ceiling(journal.conversation)
        {
            journal.write(Entry::Compaction(compaction)).await?;
        }
        self.back_off(error, keeper).await
    }

    async fn back_off<K: Keeper>(&mut self, error: Error, keeper: &K) -> Result<Option<Error>, K::Error> {
        if let Some(wait) = backoff::wait(&error, self.retries) {
            self.retries += 1;
            keeper.show(Live::Retrying { reason: error.message, wait });
            self.turn.abort.run_until_cancelled(tokio::time::sleep(wait)).await;
        } else if let Some(fallback) = self.fallback.take_if(|_| error.kind.is_transient()) {
            keeper.warn(format!("{error} The fallback model, {}, takes over.", fallback.name())).await?;
            (self.model, self.first_error, self.retries, self.overflows) = (fallback, Some(error), 0, 0);
            (self.gallery, self.has_renewed_key) = (Gallery::default(), false);
        } else if let Some(first_error) = self.first_error.take() {
            // The next turn begins with the first model, so its error says when to go on.
            keeper.warn(format!("The fallback model failed too. {error}")).await?;
            return Ok(Some(first_error));
        } else {
            return Ok(Some(error));
        }
        Ok(None)
    }
}

fn charge(error: &Error) -> Charge {
    match error.kind {
        _ if error.maybe_charged => Charge::Lost,
        ErrorKind::Unreachable => Charge::Unsent,
        _ => Charge::Refused,
    }
}
