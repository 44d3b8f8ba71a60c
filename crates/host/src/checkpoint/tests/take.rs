use std::ffi::OsStr;
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::symlink;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use super::super::confined::Stat;
use super::*;

#[test]
fn a_checkpoint_is_the_tree_that_git_makes_of_the_same_files() {
    let names = ["a/b", "a.b", "a-b/c", "a0", "中文 名/🙂.txt", "-dash", "back\\slash", "line\nbreak", "*", " "];
    let it = Fixture::new(&names.map(|name| (name, name)));
    for number in 0..40 {
        it.work.write(&format!("many/{number}"), "x".repeat(number * 1000));
    }
    it.set_mode("a0", 0o755);
    symlink("/no/such/place", it.path("dangling")).unwrap();
    symlink("a", it.path("to a folder")).unwrap();
    fs::create_dir_all(it.path("empty/inside")).unwrap();
    it.make_fifo("fifo");
    if cfg!(target_os = "linux") {
        fs::write(it.work.path().join(OsStr::from_bytes(b"latin-\xe9")), "é").unwrap();
    }
    let tree = it.take();
    it.work.git(&["add", "--all"]);
    assert_eq!(tree, it.work.git(&["write-tree"]));
    it.private_git(&["fsck", "--full", "--strict", &tree]);
    assert!(it.private_git(&["count-objects", "-v"]).starts_with("count: 0\n"), "many objects go into a pack");
}

#[test]
fn bytes_are_kept_as_they_are_whatever_the_attributes_say() {
    let it = Fixture::new(&[(".gitattributes", "* text=auto eol=lf ident\n")]);
    it.work.write("a.txt", "one\r\n$Id: x $\r\ntwo");
    assert_eq!(it.private_git(&["cat-file", "blob", &format!("{}:a.txt", it.take())]), "one\r\n$Id: x $\r\ntwo");
}

#[test]
fn nothing_in_the_users_repository_is_written() {
    let it = Fixture::new(&[("a", "1"), (".gitignore", "log\n")]);
    it.work.write("log", "");
    it.work.write("a", "2");
    let listing = || Command::new("ls").arg("-lARi").arg(it.work.path()).output().unwrap().stdout;
    let before = listing();
    it.take();
    assert_eq!(listing(), before);
}

#[test]
fn an_edit_that_keeps_size_and_time_is_seen_with_a_fresh_cache_and_with_a_settled_one() {
    let it = Fixture::new(&[("deep/er/a", "000"), ("deep/b", "b"), ("other/c", "c"), ("other/d", "d")]);
    let modified = fs::metadata(it.path("deep/er/a")).unwrap().modified().unwrap();
    let mut last = it.take();
    let mut changed = || {
        let before = std::mem::replace(&mut last, it.take());
        it.checkpoints.changed_paths(&before, &last).unwrap()
    };
    for round in 1..=20 {
        if round == 20 {
            std::thread::sleep(Duration::from_millis(3100));
            assert!(changed().is_empty() && changed().is_empty());
        }
        it.work.write("deep/er/a", format!("{round:03}"));
        fs::File::open(it.path("deep/er/a")).unwrap().set_modified(modified).unwrap();
        assert_eq!(changed(), ["deep/er/a"]);
    }
    fs::remove_file(it.path("other/c")).unwrap();
    assert_eq!(changed(), ["other/c"]);
    it.set_mode("deep/b", 0o755);
    assert_eq!(changed(), ["deep/b"]);
    fs::rename(it.path("other"), it.path("moved")).unwrap();
    assert_eq!(changed(), ["moved/d", "other/d"]);
}

#[test]
fn the_times_of_a_file_are_not_trusted_while_a_write_could_leave_them_the_same() {
    let it = Fixture::new(&[("a", "1")]);
    let stamp = Stat::at(&it.path("a")).unwrap().stamp;
    let written = fs::metadata(it.path("a")).unwrap().modified().unwrap();
    let written = written.duration_since(std::time::UNIX_EPOCH).unwrap().as_nanos() as i64;
    let settled = [-10, 0, 2, 4].map(|seconds| stamp.is_settled(written + seconds * 1_000_000_000));
    assert_eq!(settled, [false, false, false, true]);
}

#[test]
fn a_damaged_cache_changes_nothing() {
    let it = Fixture::new(&[("a", "1"), ("b/c", "2")]);
    let tree = it.take();
    let cache = it.checkpoints.storage.about(storage::CACHES, it.work.path());
    let whole = fs::read(&cache).unwrap();
    for bytes in [&[], &whole[..whole.len() / 2], &whole.repeat(2)] {
        fs::write(&cache, bytes).unwrap();
        assert_eq!(it.take(), tree);
    }
}

#[test]
fn a_huge_file_is_named_and_not_stored_but_a_change_to_it_still_shows() {
    let it = Fixture::new(&[("a", "1")]);
    let huge = fs::File::create(it.path("huge")).unwrap();
    huge.set_len(600_000_000).unwrap();
    let first = it.checkpoints.take(it.work.path()).unwrap();
    assert_eq!(first.left_out, ["huge"]);
    assert_eq!(it.checkpoints.take(it.work.path()).unwrap(), first);
    huge.set_len(600_000_001).unwrap();
    assert_eq!(it.checkpoints.left_out_changes(&first.tree, &it.take()).unwrap(), ["huge"]);
    assert!(it.private_git(&["count-objects", "-v"]).starts_with("count: 3\n"), "one file and two trees");
}

#[test]
fn a_huge_file_among_ten_thousand_small_ones_leaves_the_store_and_the_patch_bounded() {
    let it = Fixture::new(&[]);
    (0..10_000).for_each(|number| it.work.write(&format!("{}/{number}", number % 100), format!("{number}\n")));
    fs::File::create(it.path("0 huge")).unwrap().set_len(600_000_000).unwrap();
    let Checkpoint { tree, left_out } = it.checkpoints.take(it.work.path()).unwrap();
    assert_eq!((left_out, it.checkpoints.changed_paths(EMPTY, &tree).unwrap().len()), (vec!["0 huge".into()], 10_001));
    let sizes = it.private_git(&["cat-file", "--batch-all-objects", "--batch-check=%(objectsize)"]);
    assert!(sizes.lines().map(|size| size.parse::<u64>().unwrap()).sum::<u64>() < 1_000_000);
    let patch = it.checkpoints.patch(EMPTY, &tree, None, 10_000).unwrap();
    assert!(patch.truncated && patch.text.len() <= 10_000 && patch.text.contains("left out of checkpoints"));
}

#[test]
fn the_list_of_left_out_files_is_bounded() {
    let it = Fixture::with_small_limit(&[]);
    (0..MOST_NAMED + 5).for_each(|number| it.work.write(&number.to_string(), [0; 101]));
    assert_eq!(it.checkpoints.take(it.work.path()).unwrap().left_out.len(), MOST_NAMED);
}

#[test]
fn what_cannot_be_read_is_named() {
    if ran_without_root() {
        return;
    }
    let it = Fixture::new(&[("secret", "1"), ("locked/a", "2"), ("open", "3")]);
    it.set_mode("secret", 0);
    it.set_mode("locked", 0);
    assert_eq!(it.checkpoints.take(it.work.path()).unwrap().left_out, ["locked", "secret"]);
    it.set_mode("locked", 0o755);
}

#[test]
fn a_folder_that_is_too_large_is_refused_before_anything_is_stored() {
    let it = Fixture::new(&[("a", "12345"), ("b", "12345"), ("c", "12345")]);
    for limits in [Limits { entries: 2, ..Limits::default() }, Limits { total_bytes: 14, ..Limits::default() }] {
        let error = it.checkpoints.clone().with_limits(limits).take(it.work.path()).unwrap_err();
        assert!(matches!(error, CheckpointError::TooLarge { .. }) && error.to_string().contains(".gitignore"));
    }
    assert!(it.private_git(&["count-objects"]).starts_with("0 objects"));
}

#[test]
fn an_empty_folder_and_a_missing_one_are_told_apart() {
    let it = Fixture::new(&[]);
    assert_eq!(it.take(), EMPTY);
    assert!(matches!(it.checkpoints.take(&it.path("gone")), Err(CheckpointError::MissingFolder(_))));
}

#[test]
fn files_that_come_and_go_meanwhile_fail_nothing_and_leave_no_stale_content() {
    let it = Fixture::new(&[("still", "1")]);
    let over = AtomicBool::new(false);
    std::thread::scope(|scope| {
        scope.spawn(|| {
            for round in (0_usize..).take_while(|_| !over.load(Ordering::Relaxed)) {
                it.work.write("busy/inner/a", round.to_string());
                it.work.write("growing", "x".repeat(round % 5000));
                fs::remove_dir_all(it.path("busy")).unwrap();
                symlink("still", it.path("busy")).unwrap();
                fs::remove_file(it.path("busy")).unwrap();
            }
        });
        let outcomes: Vec<_> = (0..40).map(|_| it.checkpoints.take(it.work.path())).collect();
        over.store(true, Ordering::Relaxed);
        outcomes.into_iter().for_each(|outcome| drop(outcome.unwrap()));
    });
    it.work.git(&["add", "--all"]);
    assert_eq!(it.take(), it.work.git(&["write-tree"]));
}

#[test]
fn many_handles_take_and_prune_at_once() {
    let it = Fixture::new(&[]);
    (0..30).for_each(|number| it.work.write(&format!("{}/{number}", number % 3), number.to_string()));
    let (repository, expected) = (it.home.path().join("fresh"), it.take());
    std::thread::scope(|scope| {
        for _ in 0..8 {
            scope.spawn(|| {
                let checkpoints = Checkpoints::open(&repository, &[]).unwrap();
                for folder in ["0", "1", "2"] {
                    checkpoints.take(&it.path(folder)).unwrap();
                    assert_eq!(checkpoints.take(it.work.path()).unwrap().tree, expected);
                    checkpoints.prune(std::slice::from_ref(&expected), Duration::ZERO, 0).unwrap();
                    assert_eq!(checkpoints.changes(EMPTY, &expected, None).unwrap().len(), 30);
                }
            });
        }
    });
}
