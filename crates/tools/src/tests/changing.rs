use std::os::unix::fs::{PermissionsExt, symlink};

use bstr::ByteSlice;

use super::*;
use crate::target::witness;

#[tokio::test]
async fn an_edit_changes_no_other_byte() {
    let desk = Desk::new().await;
    let cases: [(&[u8], &str, &str, &[u8]); 11] = [
        (b"\xEF\xBB\xBFx = 1\r\ny = 2\r\n", "x = 1\ny = 2", "x = 3\ny = 4", b"\xEF\xBB\xBFx = 3\r\ny = 4\r\n"),
        (b"a\r\nb\r\n", "a", "a\nnew", b"a\r\nnew\r\nb\r\n"),
        (b"a\r\nb\r\n", "a\r\nb", "c\r\nd", b"c\r\nd\r\n"),
        (b"a\r\nb\r\nc\r\n", "\nb", "", b"a\r\nc\r\n"),
        (b"a\r\nb", "b", "b\nc", b"a\r\nb\r\nc"),
        (b"a\r\nb\nc\r\nd\n", "a\nb\nc", "A\nb\nC", b"A\r\nb\nC\r\nd\n"),
        (b"a\r\nb\nc\r\nd\n", "a\nb\nc\n", "b\nc\n", b"b\nc\r\nd\n"),
        (b"a\rb\r\r\nc", "c", "d", b"a\rb\r\r\nd"),
        (b"no end", "end", "$& \\1", b"no $& \\1"),
        (b"caf\xE9\nx = 1\n", "x = 1", "x = 2", b"caf\xE9\nx = 2\n"),
        ("é🙂\r\n".as_bytes(), "é🙂", "è🙃", "è🙃\r\n".as_bytes()),
    ];
    for (before, old, new, after) in cases {
        desk.put("a", before);
        desk.edit("a", old, new).await.unwrap();
        assert_eq!(desk.get("a"), after.as_bstr(), "{old:?}");
    }
}

#[tokio::test]
async fn an_edit_through_a_link_keeps_the_link_and_the_mode() {
    let desk = Desk::new().await;
    desk.put("bin/go.sh", "echo old\n");
    fs::set_permissions(desk.path("bin/go.sh"), fs::Permissions::from_mode(0o755)).unwrap();
    symlink("bin/go.sh", desk.path("go")).unwrap();
    assert_eq!(desk.edit("go", "old", "new").await.unwrap(), "Edited bin/go.sh: 1 replacement at line 1.");
    assert_eq!((desk.bash("./go").await.unwrap().as_str(), desk.path("go").is_symlink()), ("new", true));
}

#[tokio::test]
async fn an_ambiguous_edit_changes_nothing_unless_all_are_meant() {
    let desk = Desk::new().await;
    desk.put("a", "same\r\naaa\nsame\n");
    refused(desk.edit("a", "same", "x").await, "occurs 2 times, at lines 1, 3");
    refused(desk.edit("a", "aa", "x").await, "occurs 2 times");
    refused(desk.edit("a", "", "x").await, "empty");
    refused(desk.edit("a", "aaa", "aaa").await, "the same");
    let all = json!({"file_path": "a", "old_string": "same", "new_string": "x\ny", "replace_all": true});
    desk.call("FileEdit", all).await.unwrap();
    assert_eq!(desk.get("a"), "x\r\ny\r\naaa\nx\ny\n");
}

#[tokio::test]
async fn a_miss_shows_the_nearest_match() {
    let desk = Desk::new().await;
    desk.put("calc.py", "import os\n\n\ndef add(a, b):\n\treturn a - b\n\n\nprint(add(2, 3))\n");
    let spaces = desk.edit("calc.py", "def add(a, b):\n    return a - b", "x").await.unwrap_err();
    assert!(spaces.ends_with(":\n3\t\n4\tdef add(a, b):\n5\t\treturn a - b\n6\t"), "{spaces}");
    refused(desk.edit("calc.py", "print(add(2, 4))", "x").await, "8\tprint(add(2, 3))");
    refused(desk.edit("calc.py", "zzzz qqqq", "x").await, "Nothing in it is close");
}

#[tokio::test]
async fn edits_of_one_file_at_the_same_time_all_land() {
    let desk = Desk::new().await;
    desk.put("a", "1 2 3");
    let results = tokio::join!(desk.edit("a", "1", "x"), desk.edit("a", "2", "y"), desk.edit("a", "3", "z"));
    assert_eq!(desk.get("a"), "x y z", "{results:?}");
}

#[tokio::test]
async fn nothing_is_written_outside_the_workspace() {
    let desk = Desk::new().await;
    let outside = desk.outer.path().join("out.txt");
    symlink("..", desk.path("up")).unwrap();
    symlink(&outside, desk.path("dangling")).unwrap();
    for name in ["../out.txt", "up/out.txt", "dangling", outside.to_str().unwrap()] {
        refused(desk.write(name, "x").await, "outside the workspace");
        refused(desk.edit(name, "x", "y").await, "outside the workspace");
    }
    assert!(!outside.exists());
}

#[tokio::test]
async fn the_model_may_replace_what_it_wrote_and_edited_itself() {
    let desk = Desk::new().await;
    assert_eq!(desk.write("new/folder/a", "one\n").await.unwrap(), "Created new/folder/a (1 line).");
    desk.edit("new/folder/a", "one", "two").await.unwrap();
    desk.write("new/folder/a", "three\n").await.unwrap();
    assert_eq!(desk.get("new/folder/a"), "three\n");
}

#[tokio::test]
async fn a_file_is_replaced_only_when_all_of_its_present_content_was_read() {
    let desk = Desk::new().await;
    let page = |offset| desk.call("FileRead", json!({"file_path": "./a", "offset": offset, "limit": 1}));
    desk.put("a", "one\ntwo\n");
    refused(desk.write("a", "x").await, "you have not read it");
    page(2).await.unwrap();
    refused(desk.write("a", "x").await, "from line 1 on");
    page(1).await.unwrap();
    refused(desk.write("a", "x").await, "from line 2 on");
    page(2).await.unwrap();
    desk.put("a", "the user's change\n");
    refused(desk.write("a", "x").await, "changed since you read it");
    desk.edit("a", "change", "edit").await.unwrap();
    refused(desk.write("a", "x").await, "changed since you read it");
    assert_eq!(desk.write("a", "the user's edit\n").await.unwrap(), "a already has this content.");
    desk.put("a", "one\ntwo\n");
    page(1).await.unwrap();
    page(2).await.unwrap();
    assert_eq!(desk.write("a", "x").await.unwrap(), "Replaced a (1 line).");
}

#[tokio::test]
async fn a_replaced_file_keeps_its_line_ends_and_byte_order_mark() {
    let desk = Desk::new().await;
    desk.put("a", "\u{FEFF}one\r\n");
    desk.read("a").await.unwrap();
    desk.write("a", "two\nthree\n").await.unwrap();
    assert_eq!(desk.get("a"), "\u{FEFF}two\r\nthree\r\n");
}

#[tokio::test]
async fn lossy_or_redacted_text_is_never_written_back() {
    let desk = Desk::new().await;
    let before = b"caf\xE9\nKEY=sk-0123456789\n";
    desk.put("a", before);
    assert!(desk.read("a").await.unwrap().starts_with("1\tcaf\u{FFFD}\n"));
    refused(desk.write("a", "caf\u{FFFD}\n").await, "not UTF-8");
    refused(desk.edit("a", "caf\u{FFFD}", "tea").await, "stands for other bytes");
    refused(desk.write("a", &format!("KEY={}\n", Secrets::MASK)).await, "hidden from you");
    assert_eq!(desk.get("a"), before.as_bstr());
}

#[tokio::test]
async fn a_read_only_file_is_left_alone() {
    let desk = Desk::new().await;
    desk.put("a", "one");
    fs::set_permissions(desk.path("a"), fs::Permissions::from_mode(0o444)).unwrap();
    refused(desk.edit("a", "one", "two").await, "read-only");
}

#[tokio::test]
async fn the_witness_changes_exactly_when_the_file_does() {
    let desk = Desk::new().await;
    let look = || witness(&desk.bench.workspace, "a");
    assert_eq!(look().await.unwrap(), "absent");
    desk.write("a", "one").await.unwrap();
    desk.edit("a", "missing", "two").await.unwrap_err();
    assert_eq!(look().await.unwrap(), host::files::digest_bytes(b"one"));
    desk.edit("a", "one", "two").await.unwrap();
    assert_eq!(look().await.unwrap(), host::files::digest_bytes(b"two"));
}
