use super::*;
use crate::browse::listing::MOST_ENTRIES;

#[test]
fn folders_come_first_numbers_count_up_and_links_say_where_they_lead() {
    let desk = Desk::new(&[("b10", b""), ("B9", b""), ("a", b""), ("z/f", b""), (".git/HEAD", b""), (".env", b"")]);
    for (link, target) in [("in", "z"), ("out", ".."), ("lost", "nothing")] {
        desk.link(link, target);
    }
    assert!(std::process::Command::new("mkfifo").arg(desk.at("pipe")).status().unwrap().success());
    let entries = list(&desk.workspace, "").unwrap().entries;
    let shown = entries.iter().map(|it| format!("{} {:?}{}", it.name, it.kind, if it.is_link { "@" } else { "" }));
    assert_eq!(
        Vec::from_iter(shown).join(", "),
        "in Folder@, z Folder, .env File, a File, B9 File, b10 File, lost Other@, out Outside@, pipe Other"
    );
    assert!(read(&desk.workspace, "pipe").unwrap_err().to_string().contains("not a regular file"));
}

#[cfg(target_os = "linux")]
#[test]
fn a_name_that_is_not_utf8_is_listed_and_cannot_be_opened() {
    let (desk, name) = (Desk::new(&[]), <std::ffi::OsStr as std::os::unix::ffi::OsStrExt>::from_bytes(b"caf\xe9"));
    fs::write(desk.workspace.root().join(name), "").unwrap();
    let expected = Entry { name: "caf\u{fffd}".into(), kind: Kind::Other, is_link: false };
    assert_eq!(list(&desk.workspace, "").unwrap().entries, [expected]);
}

#[test]
fn a_huge_folder_gives_its_first_entries_and_counts_the_rest() {
    let desk = Desk::new(&[("z/f", b"")]);
    (0..2 * MOST_ENTRIES + 9).for_each(|number| fs::hard_link(desk.at("z/f"), desk.at(&format!("f{number}"))).unwrap());
    let expected = ["z".to_owned()].into_iter().chain((0..MOST_ENTRIES - 1).map(|number| format!("f{number}")));
    assert!(desk.names("").into_iter().eq(expected));
    assert_eq!(list(&desk.workspace, "").unwrap().total, 2 * MOST_ENTRIES + 10);
}

#[test]
fn names_with_spaces_newlines_dashes_and_other_scripts_work() {
    for name in [" two  words ", "line\nbreak", "-rf", "--help", "笔记 🙂.md", "שלום", "back\\slash", "*?[a]", "~"]
    {
        let (desk, path) = (Desk::new(&[]), format!("{name}/{name}"));
        create(&desk.workspace, &path, false).unwrap();
        desk.edit(&path, |_| "needle\n".into()).unwrap();
        assert_eq!((desk.names(""), desk.names(name)), (vec![name.into()], vec![name.into()]));
        assert_eq!(desk.search("needle", Query::default()), [format!("{path}:1:[needle]")]);
        assert_eq!(Names::of(&desk.workspace).matching(name, 9).0, [path.as_str()]);
        rename(&desk.workspace, &path, &format!("{name}2")).unwrap();
        assert_eq!(desk.bytes(&format!("{name}2")), b"needle\n");
    }
}

#[test]
fn creating_and_renaming_replace_nothing_and_move_a_link_as_itself() {
    let desk = Desk::new(&[("a", b"a"), ("b", b"b"), ("d/f", b"")]);
    desk.link("link", "a");
    let workspace = &desk.workspace;
    for taken in [create(workspace, "a", false), create(workspace, "d", true), rename(workspace, "a", "b")] {
        assert!(matches!(taken, Err(BrowseError::Exists(_))));
    }
    assert!(matches!(rename(workspace, "a", "link"), Err(BrowseError::Exists(_))));
    assert!(rename(workspace, "d", "d/e/d").unwrap_err().to_string().contains("into itself"));
    assert!(create(workspace, "a/below", false).unwrap_err().to_string().contains("a file stands where"));
    rename(workspace, "link", "other").unwrap();
    rename(workspace, "b", "B").unwrap();
    assert_eq!(
        (desk.names(""), desk.names("d")),
        (["d", "a", "B", "other"].map(String::from).into(), vec!["f".into()])
    );
    assert_eq!((desk.at("other").is_symlink(), desk.bytes("a"), desk.bytes("B")), (true, b"a".into(), b"b".into()));
}
