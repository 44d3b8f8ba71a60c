//! `workbench` and `terminal`: the folder of some work, and the user's shells in it.

use api::Request;
use api::workbench::terminal::{TerminalOp, TerminalOutput, TerminalView};
use api::workbench::{Place, Workbench};
use base64::prelude::{BASE64_STANDARD, Engine};
use serde_json::json;

use crate::args::{Terminal, Where};
use crate::channel::Channel;
use crate::failure::Failure;
use crate::page::{Page, dim, plain};
use crate::terminal::Answer;

/// Until a window shows it.
const SIZE: (u16, u16) = (120, 40);

pub async fn workbench(channel: &mut Channel, wanted: Where) -> Result<Answer, Failure> {
    let bench: Workbench = channel.ask(Request::Workbench { place: wanted.into() }).await?;
    let page = Page::verbatim(&bench.folder);
    Ok(Answer::new(page, &bench).piping(format!("{}\n", bench.folder)))
}

pub async fn terminal(channel: &mut Channel, command: Terminal) -> Result<Answer, Failure> {
    let request = |op| Request::Terminal { op };
    match command {
        Terminal::List => {
            let all: Vec<TerminalView> = channel.ask(request(TerminalOp::List { place: None })).await?;
            Ok(Answer::listing(rows(&all), &all, "No terminal is open."))
        }
        Terminal::Open(wanted) => {
            let op = TerminalOp::Open { place: wanted.into(), columns: SIZE.0, rows: SIZE.1 };
            let opened: TerminalView = channel.ask(request(op)).await?;
            Ok(Answer::saying(&opened.id, &opened))
        }
        Terminal::Send { terminal: id, text, no_enter } => {
            let base64 = BASE64_STANDARD.encode(if no_enter { text } else { text + "\r" });
            channel.ask::<()>(request(TerminalOp::Write { id: id.clone(), base64 })).await?;
            Ok(Answer::new(Page::default(), &json!({ "sent": id })))
        }
        Terminal::Read { terminal: id } => {
            let output: TerminalOutput =
                channel.ask(request(TerminalOp::Read { id, cursor: None, follow: None })).await?;
            let bytes =
                output.pieces.iter().flat_map(|piece| BASE64_STANDARD.decode(&piece.base64).unwrap_or_default());
            let text = as_text(&String::from_utf8_lossy(&bytes.collect::<Vec<_>>()));
            let page = Page::verbatim(&text);
            Ok(Answer::new(page, &json!({ "text": text, "exitCode": output.exit_code })))
        }
        Terminal::Close { terminal: id } => {
            channel.ask::<()>(request(TerminalOp::Close { id: id.clone() })).await?;
            Ok(Answer::saying(format!("Terminal {id} is closed."), &json!({ "closed": id })))
        }
    }
}

fn rows(all: &[TerminalView]) -> Page {
    let mut page = Page::default();
    for view in all {
        let owner = match &view.place {
            Place::Item { item, action: None } => format!("item {item}"),
            Place::Item { item, action: Some(number) } => format!("item {item}, Action {number}"),
            Place::Session { session, .. } => format!("Session {session}"),
        };
        let state = match view.exit_code {
            Some(code) => format!("exit {code}"),
            None => if view.busy { "busy" } else { "idle" }.into(),
        };
        let lead = [plain(&view.id).padded(10), plain(state).padded(10)];
        page.keep(lead, [plain(format!("{} in {owner}  ", view.shell)), dim(&view.folder)]);
    }
    page
}

/// Without titles and colours. Of a line that was written over, as by a progress bar, the last state stands.
fn as_text(output: &str) -> String {
    let mut parts = output.split("\x1b]");
    let first = parts.next().unwrap_or_default();
    let after_title = |part| Some(str::split_once(part, ['\x07', '\x1b'])?.1.trim_start_matches('\\'));
    let untitled: String = [first].into_iter().chain(parts.filter_map(after_title)).collect();
    let last_state = |line| str::rsplit(line, '\r').find(|state| !state.is_empty()).unwrap_or_default();
    console::strip_ansi_codes(&untitled).split('\n').map(last_state).collect::<Vec<_>>().join("\n")
}

#[cfg(test)]
mod tests {
    #[test]
    fn output_is_read_without_titles_colours_or_overwritten_states() {
        let output = "\x1b]0;me@here\x07$ make\r\n\x1b[?2004l\r10%\r\x1b[32m100%\x1b[0m\r\n\x1b]7;file:///a\x1b\\$ ";
        assert_eq!(super::as_text(output), "$ make\n100%\n$ ");
    }
}
