//! Making ids, and finding a whole one from the start that a person gave.

use std::sync::Arc;

use work::Item;

use crate::agent::Agent;
use crate::failure::Failure;

pub fn new_id() -> String {
    random(12)
}

/// For a terminal or a discard, of which there are few.
pub fn short_id() -> String {
    random(8)
}

fn random(digits: usize) -> String {
    uuid::Uuid::new_v4().simple().to_string().chars().take(digits).collect()
}

impl Agent {
    pub async fn item_id(&self, start: &str) -> Result<String, Failure> {
        let ids = self.store.matching(start.trim()).await?;
        if ids.is_empty()
            && let Ok(schedule) = self.schedule_id(start).await
        {
            return Err(Failure::not_found(format!(
                "There is no item {}. That is a schedule's id: `workcenter schedule show {schedule}` shows it.",
                start.trim()
            )));
        }
        only_match("item", start, ids)
    }

    pub async fn schedule_id(&self, start: &str) -> Result<String, Failure> {
        only_match("schedule", start, self.store.matching_schedules(start.trim()).await?)
    }

    pub async fn session_id(&self, start: &str) -> Result<String, Failure> {
        only_match("Session", start, self.store.matching_sessions(start.trim()).await?)
    }

    pub async fn find_item(&self, start: &str) -> Result<Arc<Item>, Failure> {
        self.item(&self.item_id(start).await?).await
    }
}

/// The one of `ids`, which all begin with `start`. `what` is "item", "schedule" or "Session".
fn only_match(what: &str, start: &str, mut ids: Vec<String>) -> Result<String, Failure> {
    let start = work::text::headline(start, 60);
    let command = if what == "item" { "list".into() } else { format!("{} list", what.to_lowercase()) };
    let way = format!("`workcenter {command}` shows the ids.");
    if start.is_empty() {
        return Err(Failure::invalid(format!("The {what}'s id is empty. {way}")));
    } else if ids.len() > 1 {
        let ids = ids.join(", ");
        return Err(Failure::invalid(format!("The id {start} is ambiguous: it fits {ids}. Give more of it.")));
    }
    ids.pop().ok_or_else(|| Failure::not_found(format!("There is no {what} {start}. {way}")))
}
