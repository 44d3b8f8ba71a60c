use std::fs;

use tempfile::TempDir;

use super::output::{AHEAD, CHUNK};
use super::*;
use crate::process::table;
use crate::testing::until;

const SIZE: Size = Size { columns: 80, rows: 24 };
const WAIT: Duration = Duration::from_secs(30);

fn start(arguments: &[&str]) -> (TempDir, Terminal) {
    let folder = TempDir::new().unwrap();
    let environment = Environment::of([("PATH", "/usr/bin:/bin"), ("LANG", "C.UTF-8"), ("PS1", "ready>")]);
    let command = CommandBuilder::from_argv(arguments.iter().map(Into::into).collect());
    let terminal = Terminal::run(command, arguments[0], folder.path(), &environment, SIZE).unwrap();
    (folder, terminal)
}

fn text(excerpt: &Excerpt) -> String {
    String::from_utf8_lossy(&excerpt.pieces.iter().flat_map(|piece| piece.bytes.clone()).collect::<Vec<_>>()).into()
}

fn shows(terminal: &Terminal, words: &str) {
    until(words, || text(&terminal.read(None)).contains(words));
}

fn enter(terminal: &Terminal, keys: &str) {
    terminal.write(keys.into()).unwrap();
}

fn session_of(terminal: &Terminal) -> usize {
    table::processes().iter().filter(|process| process.session == terminal.pid.cast_signed()).count()
}

#[test]
fn a_program_sees_a_terminal_of_the_size_that_was_last_set() {
    let (_folder, terminal) = start(&["/bin/sh"]);
    enter(&terminal, "stty size\r");
    shows(&terminal, "24 80");
    terminal.resize(Size { columns: 101, rows: 33 }).unwrap();
    enter(&terminal, "stty size\r");
    shows(&terminal, "33 101");
    assert!(matches!(terminal.resize(Size { columns: 0, rows: 33 }), Err(TerminalError::Size(_))));
}

#[test]
fn backspace_takes_a_whole_character() {
    let (folder, terminal) = start(&["/bin/sh", "-c", "head -n 1 > line"]);
    enter(&terminal, "你好\x7f们\r");
    until("the end", || terminal.exit().is_some());
    assert_eq!(fs::read(folder.path().join("line")).unwrap(), "你们\n".as_bytes());
}

#[tokio::test]
async fn a_follower_gets_every_byte_in_order_and_the_program_waits_for_it() {
    let (_folder, terminal) = start(&["/bin/sh", "-c", "seq 400000; exit 3"]);
    until("the first lead", || terminal.read(None).cursor >= AHEAD);
    let (mut all, mut cursor) = (String::new(), 0);
    let code = loop {
        let excerpt = terminal.follow(Some(cursor), WAIT).await;
        // What the system itself still held follows the exit at once.
        assert!(!excerpt.is_replay && excerpt.cursor - cursor < AHEAD + 8 * CHUNK as u64);
        (all, cursor) = (all + &text(&excerpt), excerpt.cursor);
        if let Some(code) = excerpt.exit {
            break code;
        }
    };
    assert_eq!(code, 3);
    assert!(all.lines().eq((1..=400_000).map(|number| number.to_string())));

    let late = terminal.follow(Some(0), WAIT).await;
    assert!(late.is_restart && late.is_replay && text(&late).ends_with("400000\r\n") && text(&late).len() < all.len());
    assert!(matches!(terminal.write("x".into()), Err(TerminalError::Ended)));
}

#[tokio::test]
async fn a_follower_that_is_gone_holds_nothing_up_and_is_told_what_it_missed() {
    let (_folder, terminal) = start(&["/bin/sh", "-c", "seq 50000; cat"]);
    shows(&terminal, "50000");
    let missed = terminal.follow(Some(0), WAIT).await;
    assert!(missed.is_replay && !missed.is_restart);
    enter(&terminal, "live");
    assert!(!terminal.follow(Some(missed.cursor), WAIT).await.is_replay);
}

#[test]
fn input_keeps_its_order_and_too_much_is_refused() {
    let (folder, terminal) = start(&["/bin/sh", "-c", "stty raw -echo; echo raw; head -c 600000 > got; sleep 300"]);
    shows(&terminal, "raw");
    let parts = Vec::from_iter((0..1000).map(|number| format!("{number:06}").repeat(100)));
    parts.iter().for_each(|part| enter(&terminal, part));
    until("all input", || fs::read_to_string(folder.path().join("got")).is_ok_and(|got| got == parts.concat()));
    terminal.write(vec![b'x'; MOST_INPUT / 2 + 1]).unwrap();
    assert!(matches!(terminal.write(vec![b'x'; MOST_INPUT / 2]), Err(TerminalError::TooMuchInput)));
}

#[test]
fn ctrl_c_ends_a_flood_and_leaves_the_shell() {
    let (_folder, terminal) = start(&["/bin/sh"]);
    shows(&terminal, "ready>");
    assert!(!terminal.is_busy());
    enter(&terminal, "yes\r");
    until("the flood is held up", || terminal.read(None).cursor >= AHEAD);
    assert!(terminal.is_busy());
    enter(&terminal, "\x03");
    until("the flood ends", || session_of(&terminal) == 1);
    assert_eq!(terminal.exit(), None);
}

#[tokio::test]
async fn closing_ends_jobs_that_are_behind_stopped_or_deaf() {
    let (_folder, terminal) = start(&["/bin/sh"]);
    enter(&terminal, "sleep 300 & sleep 301 & kill -STOP $!; trap '' HUP TERM; sleep 302 & echo $((6*7))up; yes\r");
    shows(&terminal, "42up");
    until("all have started", || session_of(&terminal) == 5);
    terminal.close().await;
    assert_eq!((session_of(&terminal), terminal.exit().is_some()), (0, true));
}

#[tokio::test]
async fn closing_never_runs_a_half_typed_line() {
    let (folder, terminal) = start(&["/bin/sh"]);
    enter(&terminal, "trap '' HUP; echo $((6*7))up\r");
    shows(&terminal, "42up");
    enter(&terminal, ": > ran");
    shows(&terminal, "> ran");
    terminal.close().await;
    assert!(!folder.path().join("ran").exists());
}
