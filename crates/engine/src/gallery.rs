//! The images and PDFs of a conversation, and finding out whether they are why a provider refuses a request.

use std::collections::{HashMap, HashSet};

use llm::Media;

use crate::{Conversation, Keeper};

/// By id. It lasts for one turn, so the next, whose model may be another, is shown everything again.
#[derive(Default)]
pub(crate) struct Gallery {
    held: HashMap<String, Media>,
    /// They were part of a request that was answered.
    accepted: HashSet<String>,
    /// They are left out of the request that follows a refusal.
    on_trial: HashSet<String>,
    refused: HashSet<String>,
}

impl Gallery {
    /// What the next request may show.
    pub async fn fetch(&mut self, conversation: &Conversation, keeper: &impl Keeper) -> &HashMap<String, Media> {
        let mut before = std::mem::take(&mut self.held);
        for attached in conversation.attached() {
            let id = &attached.id;
            if self.held.contains_key(id) || self.on_trial.contains(id) || self.refused.contains(id) {
                continue;
            }
            let media = match before.remove(id) {
                None => keeper.media(attached).await,
                held => held,
            };
            self.held.extend(media.map(|media| (id.clone(), media)));
        }
        &self.held
    }

    /// After a refusal: whether to ask again without what is new. If that was just tried, the cause lies elsewhere.
    pub fn suspect(&mut self) -> bool {
        if self.on_trial.is_empty() {
            self.on_trial = self.held.keys().filter(|id| !self.accepted.contains(*id)).cloned().collect();
        } else {
            self.on_trial.clear();
        }
        !self.on_trial.is_empty()
    }

    /// After an answer: whether that was the first proof that the model refuses something.
    pub fn note_answer(&mut self) -> bool {
        let is_first = self.refused.is_empty() && !self.on_trial.is_empty();
        self.refused.extend(self.on_trial.drain());
        self.accepted = self.held.keys().cloned().collect();
        is_first
    }
}
