use super::*;

#[tokio::test]
async fn a_file_reads_the_same_however_it_was_saved() {
    let desk = Desk::new().await;
    for content in ["a\n你好\n", "a\r\n你好\r\n", "\u{FEFF}a\r\n你好"] {
        desk.put("a b.txt", content);
        assert_eq!(desk.read("a b.txt").await.unwrap(), "1\ta\n2\t你好");
    }
    desk.put("empty", "");
    assert_eq!(desk.read("empty").await.unwrap(), "[empty is empty.]");
}

#[tokio::test]
async fn a_page_says_where_to_go_on() {
    let desk = Desk::new().await;
    desk.put("a", "one\ntwo\nthree\n");
    let page = |offset, limit| desk.call("FileRead", json!({"file_path": "a", "offset": offset, "limit": limit}));
    assert_eq!(page(2, 1).await.unwrap(), "2\ttwo\n[The file (3 lines) goes on. Continue with offset 3.]");
    assert_eq!(page(3, 1).await.unwrap(), "3\tthree");
    assert_eq!(page(0, 0).await, desk.read("a").await);
    refused(page(usize::MAX, usize::MAX).await, "(3 lines) ends before line");
}

#[tokio::test]
async fn a_long_line_is_cut_between_characters_and_the_next_is_still_shown() {
    let desk = Desk::new().await;
    for padding in ["", "a", "aa", "aaa"] {
        desk.put("a", format!("{padding}{}\nnext", "🙂".repeat(5000)));
        let text = desk.read("a").await.unwrap();
        assert!(text.len() < 2100 && text.contains("line cut") && text.ends_with("\n2\tnext"));
        assert!(!text.contains('\u{FFFD}'));
    }
}

#[tokio::test]
async fn a_600_mb_file_gives_bounded_results_that_say_what_they_left_out() {
    let desk = Desk::new().await;
    desk.put("huge.log", "a line of the log, with some more words in it to fill the page\n".repeat(5000));
    fs::File::options().write(true).open(desk.path("huge.log")).unwrap().set_len(600 << 20).unwrap();
    let text = desk.read("huge.log").await.unwrap();
    assert!(text.len() < 51_000 && text.contains("[The file (600 MiB) goes on. Continue with offset"));
    let found = desk.call("Grep", json!({"pattern": "line"})).await.unwrap();
    assert!(found.len() < 31_000 && found.contains("more than these 200 matches"));
    refused(desk.edit("huge.log", "line", "row").await, "larger than 16 MiB");
    refused(desk.write("huge.log", "").await, "larger than 16 MiB");
}

#[tokio::test]
async fn what_is_not_a_text_file_is_named_at_once() {
    let desk = Desk::new().await;
    desk.put("src/image.png", b"\x89PNG\0\0");
    desk.put("wide.txt", b"\xFF\xFEa\0");
    desk.bash("mkfifo fifo").await.unwrap();
    for (name, told) in [
        ("src/image.png", "binary"),
        ("wide.txt", "UTF-16"),
        ("fifo", "not a regular file"),
        ("src", "a folder"),
        ("gone", "does not exist"),
    ] {
        refused(desk.read(name).await, told);
        refused(desk.edit(name, "a", "b").await, told);
    }
}
