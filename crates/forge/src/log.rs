//! The end of a CI job's log, as plain text.

use chrono::DateTime;
use reqwest::Method;

use crate::api::Api;
use crate::error::{Error, if_there};
use crate::http::Reach;

const MAX_BYTES: usize = 8 << 10;
/// Much of a raw log is colour codes, time stamps and cleaning up.
const MAX_RAW_BYTES: usize = 256 << 10;

/// `None` if the log has expired, or never was.
pub(crate) async fn fetch(api: &Api, path: &str) -> Result<Option<String>, Error> {
    let mut response = api.wire.send(Method::GET, api.url(path)?, None, None, Reach::Anywhere).await?;
    if !response.status().is_success() {
        return if_there(Err(api.refusal(&api.wire.read(response).await?)));
    }
    let mut raw = Vec::new();
    while let Some(chunk) = response.chunk().await.map_err(|error| api.wire.down(error))? {
        raw.extend_from_slice(&chunk);
        if raw.len() > 2 * MAX_RAW_BYTES {
            raw.drain(..raw.len() - MAX_RAW_BYTES);
        }
    }
    Ok(end_of(api, &String::from_utf8_lossy(&raw)))
}

pub(crate) fn end_of(api: &Api, raw: &str) -> Option<String> {
    let raw = console::strip_ansi_codes(raw.trim_start_matches('\u{feff}'));
    let mut lines: Vec<String> = raw.lines().map(as_shown).collect();
    // What GitHub writes after the last error is the runner cleaning up.
    if let Some(last) = lines.iter().rposition(|line| line.starts_with("##[error]")) {
        lines.truncate(last + 1);
    }
    let text = api.wire.redact(lines.join("\n").trim_end());
    let start = text.ceil_char_boundary(text.len().saturating_sub(MAX_BYTES));
    let end = match text[start..].split_once('\n') {
        Some((_, whole_lines)) if start > 0 && whole_lines.len() > MAX_BYTES / 2 => whole_lines,
        _ => &text[start..],
    };
    (!end.is_empty()).then(|| end.into())
}

fn as_shown(line: &str) -> String {
    let line = match line.split_once(' ') {
        Some((stamp, rest)) if DateTime::parse_from_rfc3339(stamp).is_ok() => rest,
        _ => line,
    };
    // Progress bars and GitLab's section marks are written over after a carriage return.
    let is_shown =
        |text: &&str| !text.is_empty() && !text.starts_with("section_start:") && !text.starts_with("section_end:");
    let last = line.rsplit('\r').find(is_shown).unwrap_or_default();
    last.chars().filter(|sign| !sign.is_control() || *sign == '\t').collect()
}
