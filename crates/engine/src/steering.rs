//! What follows a reply that did not end the turn: the next request, a nudge, or giving up.

use llm::Stop;

use crate::conversation::Step;
use crate::gate::Batch;
use crate::{Conversation, Ending, Patience, Turn};

/// Batches in a row that repeated or failed and brought no new evidence.
const HINT_AT: u32 = 4;
const INSIST_AT: u32 = 8;
const CLOSE_AT: u32 = 12;
/// Unfinished replies in a row that may be continued.
const CONTINUATIONS: u32 = 3;

const HINT: &str = "Your last few calls repeated themselves or failed, and showed nothing new. Use what you already \
    have, or try something different.";
const INSIST: &str = "You are still making no progress. Work out why from the results above, and change your approach \
    now. If you are blocked, end your turn with the tool meant for that and say what you need.";
const CLOSE: &str = "This turn is being ended because it makes no progress, and no further call will be run. Reply in \
    words: what is done, what is not, and what stands in the way.";
const REOPEN: &str = "That is new, so the turn goes on and your calls are run again. Take it into account first.";
const CONTINUE: &str = "Your reply reached the output limit. Go on from where it stopped, in smaller pieces.";

pub(crate) enum Next {
    Ask,
    Nudge(String),
    End(Ending),
}

pub(crate) struct Steering<'a> {
    turn: &'a Turn<'a>,
    /// The number of the reply that was judged last. One from before this turn is number 0.
    judged: Option<u64>,
    stalled: u32,
    misses: u32,
    unfinished: u32,
}

impl<'a> Steering<'a> {
    pub fn new(turn: &'a Turn<'a>) -> Self {
        Self { turn, judged: None, stalled: 0, misses: 0, unfinished: 0 }
    }

    /// After something new was said. Gives the words that take back a closing.
    pub fn start_over(&mut self) -> Option<String> {
        std::mem::replace(self, Self::new(self.turn)).is_closing().then(|| REOPEN.into())
    }

    pub fn is_progressing(&self) -> bool {
        self.stalled < HINT_AT
    }

    pub fn is_closing(&self) -> bool {
        self.stalled >= CLOSE_AT
    }

    /// `replies` counts those of this turn, so that none is judged again while a request is retried.
    pub fn next(&mut self, conversation: &Conversation, batch: Batch, replies: u64) -> Next {
        let is_new = self.judged.replace(replies) != Some(replies);
        let Some(step) = conversation.last_word().filter(|_| is_new) else { return Next::Ask };
        let (stop, has_calls) = (step.reply.stop, !step.results.is_empty());
        if self.is_closing() {
            return Next::End(Ending::NoProgress { last: last(conversation, step) });
        } else if stop == Stop::Declined && replies > 0 {
            return Next::End(Ending::Declined { last: step.reply.text() });
        }

        let is_unfinished = matches!(stop, Stop::CutOff | Stop::Paused);
        self.unfinished = if is_unfinished && !batch.evidence { self.unfinished + 1 } else { 0 };
        let (allowed, missed) = match self.turn.patience {
            Patience::Reminders(allowed) => {
                self.misses = if batch.evidence { 0 } else { self.misses };
                (allowed, !has_calls)
            }
            Patience::Corrections(allowed) => (allowed, step.results.iter().all(|result| result.is_error)),
        };
        self.misses += u32::from(missed && !is_unfinished);
        if self.unfinished > CONTINUATIONS {
            return Next::End(Ending::AtOutputLimit { last: last(conversation, step) });
        } else if self.misses > allowed {
            return Next::End(Ending::OutOfPatience { last: last(conversation, step) });
        }

        match stop {
            _ if has_calls => self.watch(batch),
            Stop::Paused => Next::Ask,
            Stop::CutOff => Next::Nudge(CONTINUE.into()),
            Stop::Finished | Stop::Declined => Next::Nudge(self.turn.reminder.into()),
        }
    }

    fn watch(&mut self, batch: Batch) -> Next {
        if batch.evidence {
            self.stalled = 0;
        } else if batch.stale {
            self.stalled += 1;
            let nudges = [(HINT_AT, HINT), (INSIST_AT, INSIST), (CLOSE_AT, CLOSE)];
            if let Some((_, text)) = nudges.into_iter().find(|(at, _)| *at == self.stalled) {
                return Next::Nudge(text.into());
            }
        }
        Next::Ask
    }
}

fn last(conversation: &Conversation, step: &Step) -> String {
    let text = conversation.last_text();
    match step.results.iter().rfind(|result| result.is_error) {
        Some(failure) if text.trim().is_empty() => failure.text.clone(),
        _ => text,
    }
}
