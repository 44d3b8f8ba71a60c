//! The places in the window that the tray and notifications lead to. ui/src/shell/route.ts reads them.

use crate::line::Name;

pub const NEW: &str = "#/new";
const START: &str = "#/";

pub fn board(agent: &Name) -> String {
    agent.as_ref().map_or(START.into(), |name| format!("{START}@{name}/"))
}

pub fn away(agent: &Name) -> String {
    board(agent) + "away"
}

pub fn item(agent: &Name, id: &str) -> String {
    format!("{}item/{id}", board(agent))
}

pub fn schedule(agent: &Name, id: &str) -> String {
    format!("{}schedule/{id}", board(agent))
}

/// Menu ids and notification keys are routes where they lead somewhere.
pub fn of(key: &str) -> Option<String> {
    key.starts_with(START).then(|| key.into())
}

/// Without its tab and pane.
pub fn page(route: &str) -> &str {
    route.split_once('?').map_or(route, |(page, _)| page)
}
