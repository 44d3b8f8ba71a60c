//! The places in the window that the tray and notifications lead to. ui/src/shell/route.ts reads them.

pub const AWAY: &str = "#/away";
pub const BOARD: &str = "#/";
pub const NEW: &str = "#/new";

pub fn item(id: &str) -> String {
    format!("#/item/{id}")
}

pub fn schedule(id: &str) -> String {
    format!("#/schedule/{id}")
}

/// Menu ids and notification keys are routes where they lead somewhere.
pub fn of(key: &str) -> Option<String> {
    key.starts_with(BOARD).then(|| key.into())
}

/// Without its tab and pane.
pub fn page(route: &str) -> &str {
    route.split_once('?').map_or(route, |(page, _)| page)
}
