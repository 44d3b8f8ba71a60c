//! Whose journals and sub-agents are meant.

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Owner<'a> {
    Item(&'a str),
    Session(&'a str),
}

impl<'a> Owner<'a> {
    pub fn id(self) -> &'a str {
        let (Self::Item(id) | Self::Session(id)) = self;
        id
    }
}

impl<'a> From<&'a str> for Owner<'a> {
    fn from(item: &'a str) -> Self {
        Self::Item(item)
    }
}

impl<'a> From<&'a String> for Owner<'a> {
    fn from(item: &'a String) -> Self {
        Self::Item(item)
    }
}

/// A statement on the tables of an [`Owner`], which are written in it as `owners`, `journal` and `sub_agents`.
macro_rules! on_tables_of {
    (@part $owners:literal, $prefix:literal, owners) => { $owners };
    (@part $owners:literal, $prefix:literal, $table:ident) => { concat!($prefix, stringify!($table)) };
    (@part $owners:literal, $prefix:literal, $sql:literal) => { $sql };
    ($owner:expr, $($part:tt)*) => {
        match $owner {
            $crate::Owner::Item(_) => concat!($(on_tables_of!(@part "items", "", $part)),*),
            $crate::Owner::Session(_) => concat!($(on_tables_of!(@part "sessions", "session_", $part)),*),
        }
    };
}
pub(crate) use on_tables_of;
