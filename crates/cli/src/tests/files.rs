use std::path::Path;

use api::{ChangeKind, Diff, FileChange, Written};
use work::changes::{Span, Worktree};
use work::{ActionStatus, Item, Phase, RunStatus};

use super::{noon, offered, paths, planned, text, view};
use crate::commands::files::inside;
use crate::output::{Existing, save};
use crate::page::Look;
use crate::render::{changes, diff, list};

fn done(undone: bool) -> Item {
    let mut item = Item { phase: Phase::Done, ..planned(ActionStatus::Completed, RunStatus::Completed) };
    let span = Span { epoch: 0, from: "a".into(), to: Some("b".into()), paths: paths(&["calc.py"]), undone };
    item.actions[0].spans.push(span);
    item
}

#[test]
fn changes_come_with_the_command_that_fits_where_they_are() {
    let mut unapplied = done(false);
    unapplied.worktree =
        Some(Worktree { paths: paths(&["calc.py"]), ..Worktree::new("/home/user/tree".into(), "a".into()) });
    assert!(text(&list::rows(&[view(&unapplied).summary], noon())).contains("[not applied] Make"));
    let mut apart = planned(ActionStatus::Completed, RunStatus::Completed);
    apart.actions[0].worktree.clone_from(&unapplied.worktree);
    let note = diff::Shown { item: &view(&apart), diff: &Diff::default(), action: None, path: None }.note(false);
    assert_eq!(offered(&text(&note)), ["diff ID --action 1"]);
    let cases: [(Item, &str, &[&str]); 4] = [
        (done(false), "in /home/user/calc\n  calc.py", &["diff ID", "undo ID"]),
        (done(true), "Undone: calc.py", &["redo ID"]),
        (unapplied, "/home/user/calc is untouched", &["diff ID", "apply ID"]),
        (apart, "Not merged from Action 1: calc.py", &["diff ID --action 1"]),
    ];
    for (item, words, ways) in cases {
        let shown = text(&changes::overview(&view(&item)));
        assert!(shown.contains(words), "{shown}");
        assert_eq!(offered(&shown), ways);
    }
    assert!(changes::overview(&view(&super::item())).is_empty());
}

#[test]
fn what_was_written_and_what_was_left_are_both_named() {
    let written = Written { item: *view(&done(false)), paths: vec!["calc.py".into()], left: vec!["huge.bin".into()] };
    let undone = text(&changes::reversed(&written, Some(1), false));
    assert!(
        undone.contains("1 file of /home/user/calc:\n  calc.py\n! Ignored or too large")
            && undone.contains(":\n  huge.bin\n")
    );
    assert_eq!(offered(&undone), ["redo ID --action 1"]);
    assert_eq!(offered(&text(&changes::applied(&written))), ["verify ID", "undo ID"]);

    let mut proven = written;
    proven.item.summary.verified = proven.item.summary.criteria_count;
    assert_eq!(offered(&text(&changes::applied(&proven))), ["undo ID"]);
}

#[test]
fn a_patch_on_a_terminal_tells_headers_from_lines_and_obeys_nothing() {
    let patch = "diff --git a/q b/q\n--- a/q\n+++ b/q\n@@ -1 +1 @@\n--- old\n+\x1b[2Jnew\rx\r\ndiff --git a/r b/r\n";
    let shown = diff::patch(patch).render(Look { width: Some(20), colour: true });
    let lines = Vec::from_iter(shown.lines());
    assert_eq!(lines[1], "\x1b[1m--- a/q\x1b[0m");
    assert_eq!(lines[4..], ["\x1b[31m--- old\x1b[0m", "\x1b[32m+�[2Jnew�x\x1b[0m", "\x1b[1mdiff --git a/r b/r\x1b[0m"]);
}

#[test]
fn the_stat_lists_the_files_and_a_cut_or_mixed_patch_is_said() {
    let file =
        |path: &str| FileChange { path: path.into(), kind: ChangeKind::Added, added: 2, removed: 0, binary: false };
    let files = vec![file("src/a.rs")];
    let found = Diff { files, count: 1, added: 2, removed: 0, patch: "diff".into(), truncated: true, mixed: true };
    let shown = diff::Shown { item: &view(&done(false)), diff: &found, action: Some(1), path: Some("src") };
    assert_eq!(text(&shown.stat()), "added    src/a.rs  +2 -0\n1 file, +2 -0\n");
    let note = text(&shown.note(false));
    assert!(note.contains("cut short") && note.contains("edits that others made"), "{note}");
    assert_eq!(offered(&note), ["diff ID --action 1 --stat", "diff ID --action 1 PATH"]);
    assert!(!text(&shown.note(true)).contains("cut short"));
}

#[test]
fn a_patch_that_git_cannot_apply_is_said_to_be_so() {
    let note = |patch: &str| {
        let diff = &Diff { count: 1, patch: patch.into(), ..Diff::default() };
        text(&diff::Shown { item: &view(&done(false)), diff, action: None, path: None }.note(false))
    };
    assert!(note("diff --git a/x b/x\nBinary files a/x and b/x differ\n").contains("without their content"));
    assert_eq!(note("+Binary files differ"), "");
}

#[test]
fn a_path_is_taken_as_a_shell_completes_it() {
    let named = ["./src/", "/my work/src", "src", ".", "/my work"].map(|path| inside(Path::new(path), &["/my work"]));
    assert_eq!(named.each_ref().map(Option::as_deref), [Some("src"), Some("src"), Some("src"), None, None]);
}

#[test]
fn a_file_is_overwritten_only_when_that_is_asked_for() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("receipt.md");
    save(&path, b"the first", Existing::Keep("Add --force.")).unwrap();
    assert!(save(&path, b"second", Existing::Keep("Add --force.")).unwrap_err().message.ends_with("Add --force."));
    assert_eq!(std::fs::read(&path).unwrap(), b"the first");
    save(&path, b"second", Existing::Overwrite).unwrap();
    assert_eq!(std::fs::read(&path).unwrap(), b"second");
}
