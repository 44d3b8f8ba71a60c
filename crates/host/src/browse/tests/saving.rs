use std::os::unix::fs::PermissionsExt;

use super::*;
use crate::browse::content::{HEAD, LARGEST_TEXT};

#[test]
fn an_edit_changes_no_other_byte() {
    for (old, from, to, new) in [
        ("a\r\nb\r\n", "b", "B\nC", "a\r\nB\r\nC\r\n"),
        ("\u{feff}a\nb", "b", "乙", "\u{feff}a\n乙"),
        ("\u{feff}\u{feff}a\r\nb", "b", "b\n", "\u{feff}\u{feff}a\r\nb\r\n"),
        ("a\rb\r", "a", "A\n", "A\r\rb\r"),
        ("a\r\nb\nc\r\nd\n", "b\nc", "B\nC", "a\r\nB\nC\r\nd\n"),
        ("a\r\nb\nc\r\nd\n", "a\n", "", "b\nc\r\nd\n"),
        ("a\r\nb\nc\r\nd\n", "a\n", "0\na\n1\n", "0\r\na\r\n1\r\nb\nc\r\nd\n"),
        ("a\nb\r\nc", "c", "c\nd", "a\nb\r\nc\r\nd"),
        ("a\rb\nc\n", "b", "", "a\r\r\nc\n"),
        ("a\n", "a", "pasted\r\nlines", "pasted\nlines\n"),
        ("", "", "new\n", "new\n"),
    ] {
        let desk = Desk::new(&[("f", old.as_bytes())]);
        let digest = desk.edit("f", |text| text.replacen(from, to, 1)).unwrap();
        assert_eq!((String::from_utf8(desk.bytes("f")).unwrap(), digest), (new.into(), desk.open("f").1), "{old:?}");
    }
}

#[test]
fn whatever_is_edited_in_a_mixed_file_reads_back_and_the_other_lines_keep_their_ends() {
    let mut random = fastrand::Rng::with_seed(8);
    for _ in 0..300 {
        let old: Vec<_> =
            (0..12).map(|number| format!("line {number}{}", ["\n", "\r\n", "\r"][random.usize(..3)])).collect();
        let (mut edited, mut kept) = (String::new(), Vec::new());
        for line in &old {
            edited += ["", "", "new\n", "\n"][random.usize(..4)];
            if random.usize(..4) > 0 {
                edited += &lines::plain(line);
                kept.push(line);
            }
        }
        let restored = lines::restore(&old.concat(), &edited).unwrap();
        assert_eq!(lines::plain(&restored), edited);
        assert!(kept.iter().all(|line| restored.contains(*line)), "{old:?} became {restored:?}");
    }
}

#[test]
fn a_save_goes_through_a_link_and_keeps_the_mode() {
    let desk = Desk::new(&[("bin/go.sh", b"old\n")]);
    desk.link("go", "bin/go.sh");
    fs::set_permissions(desk.at("go"), fs::Permissions::from_mode(0o751)).unwrap();
    desk.edit("go", |_| "new\n".into()).unwrap();
    let mode = desk.at("go").metadata().unwrap().permissions().mode() & 0o777;
    assert_eq!((desk.bytes("bin/go.sh"), mode, desk.at("go").is_symlink()), (b"new\n".to_vec(), 0o751, true));
}

#[test]
fn a_file_that_changed_appeared_or_vanished_since_it_was_read_is_not_overwritten() {
    let desk = Desk::new(&[("d/f", b"old\n")]);
    let base = desk.open("d/f").1;
    let is_refused = |base| matches!(save(&desk.workspace, "d/f", "mine\n", base), Err(BrowseError::Changed(_)));
    desk.put("d/f", b"theirs\n");
    assert!(is_refused(Some(&base)) && is_refused(None));
    assert_eq!(desk.bytes("d/f"), b"theirs\n");
    fs::remove_dir_all(desk.at("d")).unwrap();
    assert!(is_refused(Some(&base)));
    let digest = save(&desk.workspace, "d/f", "mine\n", None).unwrap();
    assert_eq!(save(&desk.workspace, "d/f", "mine\n", Some(&base)).unwrap(), digest, "sent twice");
}

#[test]
fn text_that_cannot_be_written_back_whole_opens_read_only() {
    let desk =
        Desk::new(&[("latin", b"caf\xe9\n"), ("wide", b"\xff\xfeh\0i\0"), ("locked", b"a"), ("large", &[b'x'; 9_000])]);
    fs::set_permissions(desk.at("locked"), fs::Permissions::from_mode(0o444)).unwrap();
    fs::File::options().write(true).open(desk.at("large")).unwrap().set_len(600 << 20).unwrap();
    assert_eq!(desk.open("large").0.len() as u64, HEAD);
    for (path, start, why) in [
        ("latin", "caf\u{fffd}\n", ReadOnly::NotUtf8),
        ("wide", "hi", ReadOnly::NotUtf8),
        ("locked", "a", ReadOnly::Permission),
        ("large", "xxx", ReadOnly::TooLarge),
    ] {
        let (text, digest, read_only) = desk.open(path);
        assert!(text.starts_with(start) && read_only == Some(why), "{path}");
        assert!(matches!(save(&desk.workspace, path, "new", Some(&digest)), Err(BrowseError::Unwritable { .. })));
        assert_eq!(desk.open(path).1, digest);
    }
    let endless = "x".repeat(LARGEST_TEXT as usize + 1);
    assert!(matches!(save(&desk.workspace, "new", &endless, None), Err(BrowseError::Unwritable { .. })));
}

#[test]
fn a_binary_file_is_described_and_never_written() {
    let png = b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR";
    let desk = Desk::new(&[("a.txt", png), ("huge.png", png), ("data", b"a\0b"), ("cars.png", b"BMW and others\n")]);
    fs::File::options().write(true).open(desk.at("huge.png")).unwrap().set_len(600 << 20).unwrap();
    let body = |path| read(&desk.workspace, path).unwrap().body;
    assert_eq!(body("a.txt"), Body::Media { mime: "image/png", bytes: png.into() });
    assert_eq!(
        (body("huge.png"), body("data")),
        (Body::Binary { mime: Some("image/png") }, Body::Binary { mime: None })
    );
    assert_eq!(desk.open("cars.png").0, "BMW and others\n");
    let digest = crate::files::digest_bytes(b"a\0b");
    assert!(matches!(save(&desk.workspace, "data", "ab", Some(&digest)), Err(BrowseError::Unwritable { .. })));
    assert_eq!(desk.bytes("data"), b"a\0b");
}
