//! The cells of a notebook, each as a slice of its text, and the three edits.

use std::collections::HashMap;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::value::RawValue;
use serde_json::{Value, json};

use super::layout::Layout;
use crate::listing::Listing;

/// The depths of the list of cells, of a cell and of its fields.
const LIST: usize = 1;
const CELL: usize = 2;
const FIELD: usize = 3;

#[derive(Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Kind {
    Code,
    Markdown,
    Raw,
}

pub struct Notebook<'a> {
    layout: Layout<'a>,
    list: &'a str,
    cells: Vec<Cell<'a>>,
    /// Cells have ids from format 4.5 on, and must not before.
    has_ids: bool,
}

struct Cell<'a> {
    text: &'a str,
    fields: HashMap<String, &'a RawValue>,
}

impl Cell<'_> {
    fn get(&self, field: &str) -> Value {
        self.fields.get(field).and_then(|raw| serde_json::from_str(raw.get()).ok()).unwrap_or_default()
    }
}

impl<'a> Notebook<'a> {
    pub fn parse(text: &'a str) -> serde_json::Result<Self> {
        #[derive(Deserialize)]
        struct File<'a> {
            #[serde(borrow)]
            cells: &'a RawValue,
            #[serde(default)]
            nbformat_minor: u64,
        }
        let file: File = serde_json::from_str(text.trim_start_matches('\u{FEFF}'))?;
        let cell = |raw: &'a RawValue| {
            let cell = Cell { text: raw.get(), fields: serde_json::from_str(raw.get())? };
            if cell.fields.contains_key("source") { Ok(cell) } else { Err(serde::de::Error::missing_field("source")) }
        };
        let cells = serde_json::from_str::<Vec<&RawValue>>(file.cells.get())?.into_iter().map(cell);
        let cells = cells.collect::<serde_json::Result<_>>()?;
        Ok(Self { layout: Layout::of(text), list: file.cells.get(), cells, has_ids: file.nbformat_minor >= 5 })
    }

    pub fn count(&self) -> usize {
        self.cells.len()
    }

    pub fn index_of(&self, id: &str) -> Option<usize> {
        self.cells.iter().position(|cell| cell.get("id") == id)
    }

    pub fn outline(&self) -> String {
        let mut listing = Listing::new(200, 12_000);
        let line = |(index, cell): (usize, &Cell)| {
            let source = cell.get("source");
            let first = source.as_str().or(source[0].as_str()).and_then(|text| text.lines().next()).unwrap_or_default();
            let id = cell.get("id").as_str().map_or_else(String::new, |id| format!(", id {id}"));
            format!("{index} ({}{id}): {first:.60}", cell.get("cell_type").as_str().unwrap_or_default())
        };
        if !self.cells.iter().enumerate().map(line).all(|line| listing.push(&line)) {
            listing.note(&format!("There are {} cells in all.", self.count()));
        }
        listing.into_text()
    }

    pub fn replace(mut self, index: usize, source: &str, kind: Option<Kind>) -> String {
        let (cell, layout) = (&self.cells[index], &mut self.layout);
        let source = if cell.get("source").is_string() { source.into() } else { lines(source) };
        if let Some(kind) = kind.filter(|kind| cell.get("cell_type") != json!(kind)) {
            let fresh = fresh(kind, cell.get("id"), cell.get("metadata"), source);
            layout.replace(layout.span(cell.text), layout.render(&fresh, CELL));
        } else if cell.get("source") != source {
            // The outputs were those of other code.
            for (field, value) in [("source", source), ("outputs", json!([])), ("execution_count", Value::Null)] {
                if let Some(old) = cell.fields.get(field) {
                    layout.replace(layout.span(old.get()), layout.render(&value, FIELD));
                }
            }
        }
        self.layout.into_text()
    }

    /// The new cell gets `index`, which may be one past the last.
    pub fn insert(mut self, index: usize, source: &str, kind: Kind) -> String {
        let id =
            |try_number: usize| host::files::digest_bytes(format!("{try_number} {source}").as_bytes())[..8].to_owned();
        let id = (0..=self.count()).map(id).find(|id| self.index_of(id).is_none()).filter(|_| self.has_ids);
        let (cell, layout) = (fresh(kind, id.into(), Value::Null, lines(source)), &mut self.layout);
        let (text, gap) = (layout.render(&cell, CELL), layout.new_line(CELL));
        let span = |cell: &Cell| layout.span(cell.text);
        match (self.cells.get(index).map(span), self.cells.last().map(span)) {
            (Some(next), _) => layout.replace(next.start..next.start, format!("{text},{gap}")),
            (None, Some(last)) => layout.replace(last.end..last.end, format!(",{gap}{text}")),
            (None, None) => layout.replace(layout.span(self.list), layout.render(&json!([cell]), LIST)),
        }
        self.layout.into_text()
    }

    pub fn delete(mut self, index: usize) -> String {
        let span = |index: usize| self.cells.get(index).map(|cell| self.layout.span(cell.text));
        let gone = self.layout.span(self.cells[index].text);
        match (index.checked_sub(1).and_then(span), span(index + 1)) {
            (_, Some(next)) => self.layout.replace(gone.start..next.start, String::new()),
            (Some(before), None) => self.layout.replace(before.end..gone.end, String::new()),
            (None, None) => self.layout.replace(self.layout.span(self.list), "[]".into()),
        }
        self.layout.into_text()
    }
}

fn lines(source: &str) -> Value {
    source.split_inclusive('\n').collect()
}

/// With its fields in alphabetical order, as Jupyter writes them.
fn fresh(kind: Kind, id: Value, metadata: Value, source: Value) -> Value {
    let metadata = if metadata.is_object() { metadata } else { json!({}) };
    let code = |value: Value| (kind == Kind::Code).then_some(value);
    let fields = [
        ("cell_type", Some(json!(kind))),
        ("execution_count", code(Value::Null)),
        ("id", id.is_string().then_some(id)),
        ("metadata", Some(metadata)),
        ("outputs", code(json!([]))),
        ("source", Some(source)),
    ];
    fields.into_iter().filter_map(|(name, value)| Some((name, value?))).collect()
}
