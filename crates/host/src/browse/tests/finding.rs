use super::*;
use crate::browse::search::MOST_HITS;

#[test]
fn quick_open_prefers_the_files_own_name_and_skips_what_is_ignored() {
    let paths = ["main/lib/x.rs", "src/main.rs", "src/domain.rs", "out/main.rs", ".git/main", "docs/Résumé.md"];
    let desk = Desk::new(&paths.map(|path| (path, &b""[..])));
    desk.put(".gitignore", b"out/\n");
    let names = Names::of(&desk.workspace);
    assert_eq!((names.matching("MAIN", 1), names.is_whole()), ((vec!["src/main.rs".into()], 3), true));
    assert_eq!(names.matching("md resume", 9).0, ["docs/Résumé.md"]);
}

#[test]
fn a_search_is_for_the_text_as_typed_unless_told_otherwise() {
    let desk = Desk::new(&[
        ("a.rs", "\u{feff}  Cat(1);\r\nconcat\r\n".as_bytes()),
        ("d/b.md", "猫 cat".as_bytes()),
        ("binary", b"\0cat"),
        (".gitignore", b"*.log"),
        ("c.log", b"cat"),
    ]);
    let (first, second, third) = ("a.rs:1:[Cat](1);", "a.rs:2:con[cat]", "d/b.md:1:猫 [cat]");
    assert_eq!(desk.search("cat", Query::default()), [first, second, third]);
    assert_eq!(desk.search("t(", Query::default()), ["a.rs:1:Ca[t(]1);"]);
    assert_eq!(desk.search("Cat", Query { matches_case: true, ..Query::default() }), [first]);
    assert_eq!(desk.search("cat", Query { is_whole_word: true, ..Query::default() }), [first, third]);
    assert_eq!(desk.search("c.t$", Query { is_regex: true, ..Query::default() }), [second, third]);
    for glob in ["*.md", "d/**", "!*.rs"] {
        assert_eq!(desk.search("cat", Query { glob: Some(glob.into()), ..Query::default() }), [third], "{glob}");
    }
    let broken = Query { pattern: "t(".into(), is_regex: true, ..Query::default() };
    assert!(search(&desk.workspace, &broken, || false).unwrap_err().to_string().contains("unclosed group"));
}

#[test]
fn a_search_is_bounded_and_says_when_it_ended_early() {
    let long = format!("{0}needle{0}\n", "🙂".repeat(9_000));
    let desk = Desk::new(&[("long", long.as_bytes()), ("many", "hay\n".repeat(MOST_HITS + 1).as_bytes())]);
    assert_eq!(
        desk.search("needle", Query::default()),
        [format!("long:1:…{}[needle]{}…", "🙂".repeat(40), "🙂".repeat(200))]
    );
    for (must_stop, hits) in [(false, MOST_HITS), (true, 0)] {
        let found =
            search(&desk.workspace, &Query { pattern: "hay".into(), ..Query::default() }, || must_stop).unwrap();
        assert_eq!((found.hits.len(), found.is_cut_short, found.unread), (hits, true, 0));
    }
}
