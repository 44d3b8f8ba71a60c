//! The loop: answer the calls, hear what was said, ask the model.

use llm::Model;

use crate::asker::Asker;
use crate::gate::Gate;
use crate::keeper::Journal;
use crate::steering::{Next, Steering};
use crate::{Abort, Conversation, Counters, Entry, Keeper, Toolbox};

pub struct Turn<'a> {
    pub model: &'a dyn Model,
    /// Takes over for the rest of the turn once `model` has failed for a reason that may pass.
    pub fallback: Option<&'a dyn Model>,
    pub system: &'a str,
    pub tools: &'a Toolbox,
    pub cache_key: &'a str,
    /// What the model is told after a reply with no call.
    pub reminder: &'a str,
    pub patience: Patience,
    pub abort: &'a Abort,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Patience {
    /// Replies with no call get the reminder this many times. New evidence starts the count again.
    Reminders(u32),
    /// This many replies with no accepted call are corrected. The replay guard is off, so every call is judged anew.
    Corrections(u32),
}

/// `last` is what the model said last, whole if it came in pieces, or, if it only made calls, why the last one failed.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Ending {
    Concluded,
    Aborted,
    OutOfPatience { last: String },
    AtOutputLimit { last: String },
    NoProgress { last: String },
    Declined { last: String },
    ModelFailed(llm::Error),
}

impl Turn<'_> {
    /// Goes on from wherever the conversation stands. End it through `abort`: dropping the future is a crash.
    pub async fn run<K: Keeper>(&self, conversation: &mut Conversation, keeper: &K) -> Result<Ending, K::Error> {
        let journal = &mut Journal { conversation, keeper };
        let (mut gate, mut asker, mut steering) = (Gate::new(self), Asker::new(self), Steering::new(self));
        while !self.abort.is_cancelled() {
            let batch = gate.answer(journal, steering.is_closing()).await?;
            keeper.count(Counters { requests: asker.requests(), ..gate.counters() });
            if batch.concluded {
                return Ok(Ending::Concluded);
            } else if self.abort.is_cancelled() {
                break;
            }

            if journal.hear().await? {
                gate.note_new_input();
                if let Some(text) = steering.start_over() {
                    journal.write(Entry::Nudge { text }).await?;
                }
            } else if gate.conclude_again(journal).await? {
                return Ok(Ending::Concluded);
            }
            match steering.next(journal.conversation, batch, asker.replies()) {
                Next::Ask => {}
                Next::Nudge(text) => journal.write(Entry::Nudge { text }).await?,
                Next::End(ending) => return Ok(ending),
            }

            if let Some(error) = asker.ask(journal, steering.is_progressing()).await? {
                return Ok(Ending::ModelFailed(error));
            }
        }
        Ok(Ending::Aborted)
    }
}
