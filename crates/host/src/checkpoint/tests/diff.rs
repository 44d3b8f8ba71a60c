use std::os::unix::fs::symlink;

use super::*;

#[test]
fn changes_have_their_kind_and_their_lines() {
    let it = Fixture::with_small_limit(&[]);
    let from = it.tree(&[("edit", "1\n2\n3\n"), ("gone/a", "1\n2"), ("picture", "\0a"), ("same", "1"), ("grows", "")]);
    let huge = "x".repeat(101);
    let to = it.tree(&[("edit", "1\nb\nc\n3\n"), ("gone", "1\n"), ("picture", "\0b"), ("same", "1"), ("grows", &huge)]);
    let change =
        |path: &str, kind, added, removed, binary| FileChange { path: path.into(), kind, added, removed, binary };
    let expected = [
        change("edit", ChangeKind::Changed, 2, 1, false),
        change("gone", ChangeKind::Added, 1, 0, false),
        change("gone/a", ChangeKind::Deleted, 0, 2, false),
        change("grows", ChangeKind::Changed, 0, 0, true),
        change("picture", ChangeKind::Changed, 0, 0, true),
    ];
    assert_eq!(it.checkpoints.changes(&from, &to, None).unwrap(), expected);
    assert_eq!(it.checkpoints.changed_paths(&from, &to).unwrap(), expected.map(|change| change.path));
    let patch = |path| it.checkpoints.patch(&from, &to, Some(path), 1000).unwrap().text;
    assert_eq!(
        patch("edit"),
        "diff --git a/edit b/edit\n--- a/edit\n+++ b/edit\n@@ -1,3 +1,4 @@\n 1\n-2\n+b\n+c\n 3\n"
    );
    assert!(patch("picture").contains("GIT binary patch\n"));
    assert!(patch("grows").contains("left out") && patch("ed").is_empty());
}

#[test]
fn git_can_apply_a_patch() {
    let names = ["a b", "中文", "quo\"te\nline", "mode", "link", "gone", "crlf"];
    let it = Fixture::new(&names.map(|name| (name, "one\r\ntwo")));
    let from = it.take();
    names[..3].iter().for_each(|name| it.work.write(name, "changed\n"));
    it.work.write("crlf", "one\r\nthree");
    it.work.write("new/empty", "");
    it.work.write("new/picture", b"\0\xff");
    it.work.write("a b", b"caf\xe9\n");
    it.set_mode("mode", 0o755);
    ["link", "gone"].iter().for_each(|name| fs::remove_file(it.path(name)).unwrap());
    symlink("mode", it.path("link")).unwrap();
    let to = it.take();
    let file = it.home.path().join("patch");
    fs::write(&file, it.checkpoints.patch(&from, &to, None, usize::MAX).unwrap().text).unwrap();
    it.apply(&to, &from).unwrap();
    it.work.git(&["apply", file.to_str().unwrap()]);
    assert_eq!(it.take(), to);
}

#[test]
fn a_patch_is_cut_between_lines_at_any_limit() {
    let it = Fixture::new(&[]);
    let to = it.tree(&[("🙂", "🙂🙂\n你好\n"), ("b", "🙂\n")]);
    let whole = it.checkpoints.patch(EMPTY, &to, None, usize::MAX).unwrap().text;
    for limit in 0..=whole.len() {
        let Patch { text, truncated } = it.checkpoints.patch(EMPTY, &to, None, limit).unwrap();
        assert!(text.len() <= limit && whole.starts_with(&text) && (text.is_empty() || text.ends_with('\n')));
        assert_eq!(truncated, limit < whole.len());
    }
}

#[test]
fn a_name_that_is_no_checkpoint_is_refused() {
    let it = Fixture::new(&[]);
    for name in ["", "HEAD", "4b825dc", "../config"] {
        assert!(matches!(it.checkpoints.changes(name, EMPTY, None), Err(CheckpointError::NotACheckpoint(_))));
    }
}
