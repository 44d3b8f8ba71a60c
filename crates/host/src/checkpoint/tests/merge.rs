use super::*;
use crate::checkpoint::{Sides, is_unresolved};

type Files<'a> = &'a [(&'a str, &'a str)];

const TEXT: &str = "1\n2\n3\n4\n5\n6\n7\n8\n9\n";

fn sides(changes: &[&str]) -> Sides {
    Sides { onto: "yours".into(), changes: changes.iter().map(ToString::to_string).collect() }
}

#[test]
fn changes_merge_in_order_around_what_is_there_and_follow_a_rename() {
    let it = Fixture::new(&[]);
    let base = it.tree(&[("a", TEXT), ("b", "b")]);
    let mine = it.tree(&[("moved/a", TEXT), ("b", "b"), ("mine", "mine")]);
    let one = it.tree(&[("a", &TEXT.replace('1', "one")), ("b", "b"), ("new/c", "c")]);
    let two = it.tree(&[("a", &TEXT.replace('9', "nine"))]);
    let merged = it.checkpoints.merge(&mine, &[(base.clone(), one), (base, two)]).unwrap();
    let Merged::Tree(tree) = merged else { panic!("{merged:?}") };
    assert_eq!(it.checkpoints.changes(EMPTY, &tree, None).unwrap().len(), 3);
    let both = TEXT.replace('1', "one").replace('9', "nine");
    assert_eq!(tree, it.tree(&[("moved/a", &both), ("mine", "mine"), ("new/c", "c")]));
}

#[test]
fn the_draft_of_a_write_is_not_taken_for_a_file_that_both_sides_renamed() {
    let it = Fixture::new(&[("a", "a")]);
    let draft = crate::platform::draft(it.work.path(), TEXT.as_bytes(), None).unwrap();
    let base = it.take();
    draft.persist(it.work.path().join("mine")).unwrap();
    let theirs = it.tree(&[("a", "a"), ("theirs", TEXT)]);
    let both = it.tree(&[("a", "a"), ("mine", TEXT), ("theirs", TEXT)]);
    assert_eq!(it.checkpoints.merge(&it.take(), &[(base, theirs)]).unwrap(), Merged::Tree(both));
}

#[test]
fn a_revert_keeps_the_users_uncommitted_edits_and_an_overlap_is_named() {
    let it = Fixture::new(&[("a", TEXT)]);
    let before = it.take();
    it.work.write("a", TEXT.replace('1', "one"));
    let revert = [(it.take(), before)];
    it.work.write("a", TEXT.replace('1', "mine"));
    assert_eq!(it.checkpoints.merge(&it.take(), &revert).unwrap(), Merged::Conflicts(vec!["a".into()]));
    it.work.write("a", TEXT.replace('1', "one").replace('9', "mine"));
    let now = it.take();
    let Merged::Tree(undone) = it.checkpoints.merge(&now, &revert).unwrap() else { panic!("a conflict") };
    it.apply(&now, &undone).unwrap();
    assert_eq!(it.work.read("a"), TEXT.replace('9', "mine"));
}

#[test]
fn every_kind_of_conflict_is_named_and_loses_neither_side() {
    let markers = |base| format!("<<<<<<< present: yours\nours\n|||||||{base}=======\ntheirs\n>>>>>>> incoming: one\n");
    let (edited, added) = (markers(" before both\nbase\n"), markers("\n"));
    let cases: [[Files; 4]; 7] = [
        [&[("a", "base\n")], &[("a", "ours\n")], &[("a", "theirs\n")], &[("a", &edited)]],
        [&[], &[("a", "ours\n")], &[("a", "theirs\n")], &[("a", &added)]],
        [&[("a", "base")], &[], &[("a", "theirs")], &[("a", "theirs")]],
        [&[("a", "base")], &[("a", "ours")], &[], &[("a", "ours")]],
        [&[("a", "\0")], &[("a", "\0o")], &[("a", "\0t")], &[("a", "\0o"), ("a~conflict", "\0t")]],
        [&[], &[("a", "file")], &[("a/b", "inner")], &[("a~conflict", "file"), ("a/b", "inner")]],
        [
            &[],
            &[("a", "file"), ("a.txt", "")],
            &[("a/b", "in")],
            &[("a~conflict", "file"), ("a.txt", ""), ("a/b", "in")],
        ],
    ];
    let it = Fixture::new(&[]);
    for case in cases {
        let [base, ours, theirs, expected] = case.map(|files| it.tree(files));
        let changes = [(base, theirs)];
        assert_eq!(it.checkpoints.merge(&ours, &changes).unwrap(), Merged::Conflicts(vec!["a".into()]), "{case:?}");
        let (tree, conflicts) = it.checkpoints.merge_with_markers(&ours, &changes, &sides(&["one"])).unwrap();
        assert_eq!(it.checkpoints.patch(&expected, &tree, None, 1000).unwrap().text, "", "{case:?}");
        assert_eq!(conflicts, ["a"]);
    }
}

#[test]
fn markers_name_all_that_each_side_holds_on_one_line() {
    let it = Fixture::new(&[]);
    let [base, one, two] = ["0\n", "1\n", "2\n"].map(|text| it.tree(&[("a", text)]));
    let (changes, sides) = ([(base.clone(), one), (base.clone(), two)], sides(&["one", "t\0w\no"]));
    let (tree, _) = it.checkpoints.merge_with_markers(&base, &changes, &sides).unwrap();
    let marked = "<<<<<<< present: yours + one\n1\n||||||| before both\n0\n=======\n2\n>>>>>>> incoming: t w o\n";
    assert_eq!(tree, it.tree(&[("a", marked)]));
}

#[test]
fn only_the_markers_of_our_own_merges_leave_a_file_unresolved() {
    let it = Fixture::new(&[]);
    let counts = |line: &str| {
        it.work.write("a", format!("text\r\n{line}\r\n"));
        is_unresolved(&it.work.path().join("a"))
    };
    assert!(counts("<<<<<<< present: yours") && counts("<<<<<<< present"));
    assert!(counts(&format!(">>>>>>> {}", "3f".repeat(20))) && !counts(">>>>>>> main"));
    assert!(counts(&format!(">>>>>>> {}:old name", "3f".repeat(20))));
    assert!(counts("||||||| before both") && counts(">>>>>>> incoming: one") && !counts("======="));
    assert!(counts(&format!("{} {}", ">".repeat(32), "3f".repeat(20))) && !counts(">>> incoming: one"));
    assert!(counts("<<<<<<< HEAD") && !counts("<<<<<<< HEAD\n=======\n>>>>>>> incoming"));
    assert!(!counts("<<<<<<< presentation"));
}

#[test]
fn the_conflicts_of_every_source_are_named() {
    let it = Fixture::new(&[]);
    let [base, ours, one, two] =
        [("0", "0"), ("1", "1"), ("2", "0"), ("0", "2")].map(|(a, b)| it.tree(&[("a", a), ("b", b)]));
    let merged = it.checkpoints.merge(&ours, &[(base.clone(), one), (base, two)]).unwrap();
    assert_eq!(merged, Merged::Conflicts(vec!["a".into(), "b".into()]));
}

#[test]
fn huge_files_and_odd_names_do_not_hinder_a_merge() {
    let it = Fixture::with_small_limit(&[]);
    let huge = "x".repeat(101);
    let odd = [("huge", huge.as_str()), ("a\\b", ""), ("A", "upper"), ("nul.", "")];
    odd.iter().for_each(|(path, content)| it.work.write(path, content));
    let ours = it.take();
    // A worktree's copy of a huge file has times of its own.
    let copy = Fixture { checkpoints: it.checkpoints.clone(), ..Fixture::new(&[]) };
    odd.iter().for_each(|(path, content)| copy.work.write(path, content));
    let base = copy.take();
    copy.work.write("new", "new");
    let Merged::Tree(tree) = it.checkpoints.merge(&ours, &[(base, copy.take())]).unwrap() else { panic!("a conflict") };
    assert_eq!(it.checkpoints.changed_paths(&ours, &tree).unwrap(), ["new"]);
}

#[test]
fn a_name_that_git_itself_refuses_is_named() {
    let it = Fixture::new(&[]);
    let [ours, theirs] = ["git~1", "b"].map(|name| it.tree(&[(name, "1")]));
    let error = it.checkpoints.merge(&ours, &[(EMPTY.into(), theirs)]).unwrap_err();
    assert!(matches!(error, CheckpointError::RefusedName(_)) && error.to_string().contains("git~1"), "{error}");
}
