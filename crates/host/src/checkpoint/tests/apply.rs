use std::os::unix::fs::{MetadataExt, symlink};

use super::*;

fn refused(outcome: Result<()>) -> Vec<String> {
    match outcome {
        Err(CheckpointError::Diverged(paths)) => paths,
        other => panic!("{other:?}"),
    }
}

#[test]
fn only_what_differs_is_written_and_permissions_survive() {
    let it = Fixture::new(&[("same", "1"), ("private", "1"), ("old/deep/a", "1"), ("script", "1")]);
    it.set_mode("private", 0o600);
    it.set_mode("script", 0o750);
    let (from, inode) = (it.take(), fs::metadata(it.path("same")).unwrap().ino());
    let to = it.tree(&[("same", "1"), ("private", "2"), ("new/deep/a", "1"), ("script", "1")]);
    let mode = |path| fs::metadata(it.path(path)).unwrap().mode() & 0o777;
    it.apply(&from, &to).unwrap();
    assert_eq!((it.take(), mode("private"), mode("script")), (to.clone(), 0o600, 0o640));
    assert!(!it.path("old").exists() && !it.path(confined::STAGING).exists());
    it.apply(&to, &from).unwrap();
    assert_eq!((it.take(), mode("script"), fs::metadata(it.path("same")).unwrap().ino()), (from, 0o750, inode));
}

#[test]
fn every_path_that_has_changed_since_is_named_and_nothing_is_written() {
    let it = Fixture::new(&[("edited", "1"), ("deleted", "1"), ("doomed", "1"), ("fine", "1"), ("other", "1")]);
    let from = it.take();
    let to = it.tree(&[("edited", "2"), ("deleted", "2"), ("added", "2"), ("fine", "2"), ("other", "1")]);
    ["edited", "doomed", "added", "other"].iter().for_each(|path| it.work.write(path, "mine"));
    fs::remove_file(it.path("deleted")).unwrap();
    let before = it.take();
    assert_eq!(refused(it.apply(&from, &to)), ["added", "deleted", "doomed", "edited"]);
    assert_eq!(it.take(), before);
}

#[test]
fn what_no_checkpoint_holds_is_never_overwritten() {
    let it = Fixture::with_small_limit(&[(".gitignore", "*.env"), ("folder/a", "1")]);
    ["a.env", "folder/b.env", "c.env"].iter().for_each(|path| it.work.write(path, "secret"));
    it.work.write("huge", [0; 101]);
    it.make_fifo("fifo");
    let to = it.tree(&["a.env", "folder", "c.env/inner", "huge", "fifo"].map(|path| (path, "new")));
    assert_eq!(refused(it.apply(&it.take(), &to)), ["a.env", "c.env/inner", "fifo", "folder", "huge"]);
    assert_eq!(it.work.read("folder/b.env"), "secret");
}

#[test]
fn a_huge_file_is_neither_deleted_nor_restored_and_is_named() {
    let it = Fixture::with_small_limit(&[("a", "1"), ("deleted", &"x".repeat(101))]);
    let before = it.take();
    fs::rename(it.path("deleted"), it.path("made")).unwrap();
    it.work.write("a", "2");
    let after = it.take();
    it.apply(&after, &before).unwrap();
    assert_eq!((it.work.read("a"), it.path("made").exists(), it.path("deleted").exists()), ("1".into(), true, false));
    assert_eq!(it.checkpoints.left_out_changes(&after, &before).unwrap(), ["deleted", "made"]);
}

#[test]
fn nothing_is_written_through_a_link() {
    let (it, outside) = (Fixture::new(&[("folder/a", "1"), ("file", "1")]), tempfile::tempdir().unwrap());
    let (from, to) = (it.take(), it.tree(&[("folder/a", "2"), ("folder/b", "2"), ("file", "2")]));
    fs::write(outside.path().join("a"), "1").unwrap();
    fs::remove_dir_all(it.path("folder")).unwrap();
    fs::remove_file(it.path("file")).unwrap();
    symlink(outside.path(), it.path("folder")).unwrap();
    symlink(outside.path().join("a"), it.path("file")).unwrap();
    symlink(outside.path(), it.path(confined::STAGING)).unwrap();
    assert_eq!(refused(it.apply(&from, &to)), ["file", "folder/a", "folder/b"]);
    // Once the links are part of the change, they are replaced.
    it.apply(&it.take(), &to).unwrap();
    assert_eq!(it.take(), to);
    assert_eq!(fs::read_to_string(outside.path().join("a")).unwrap(), "1");
    assert_eq!(fs::read_dir(outside.path()).unwrap().count(), 1);
}

#[test]
fn a_crash_half_way_is_finished_by_the_next_call() {
    let it = Fixture::new(&[("a", "1"), ("b", "1"), ("file", "1"), ("folder/x", "1"), ("gone", "1")]);
    let (from, to) = (it.take(), it.tree(&[("a", "2"), ("b", "2"), ("file/x", "2"), ("folder", "2")]));
    ["file", "folder/x", "gone"].iter().for_each(|path| fs::remove_file(it.path(path)).unwrap());
    it.work.write("a", "2");
    it.work.write(&format!("{}/1", confined::STAGING), "half a dra");
    assert_eq!(it.files(""), ["a", "b"]);
    for _ in 0..2 {
        it.apply(&from, &to).unwrap();
        assert_eq!((it.take(), it.path(confined::STAGING).exists()), (to.clone(), false));
    }
}

#[test]
fn a_failure_half_way_puts_everything_back() {
    if ran_without_root() {
        return;
    }
    let it = Fixture::new(&[("a", "1"), ("gone/a", "1"), ("z/locked", "1")]);
    let (from, to) = (it.take(), it.tree(&[("a", "2"), ("new/a", "2"), ("z/locked", "2")]));
    it.set_mode("z", 0o555);
    let error = it.apply(&from, &to).unwrap_err();
    assert!(matches!(error, CheckpointError::Io { .. }) && error.to_string().contains("z/locked"), "{error}");
    assert_eq!((it.take(), it.path("new").exists()), (from, false));
    it.set_mode("z", 0o755);
}

#[test]
fn a_file_that_only_became_ignored_is_not_deleted() {
    let it = Fixture::new(&[("tracked.env", "1")]);
    it.work.write("config/mine.env", "secret");
    it.work.write("junk", "");
    let to = it.tree(&[(".gitignore", "*.env"), ("config/mine.env", "secret")]);
    it.apply(&it.take(), &to).unwrap();
    assert_eq!(["config/mine.env", "tracked.env"].map(|path| it.work.read(path)), ["secret", "1"]);
    assert!(!it.path("junk").exists());
}

#[test]
fn a_rename_that_changes_only_letter_case_keeps_the_file() {
    let it = Fixture::new(&[("readme", "1")]);
    it.apply(&it.take(), &it.tree(&[("README", "1")])).unwrap();
    assert_eq!(it.files(""), ["README"]);
}
