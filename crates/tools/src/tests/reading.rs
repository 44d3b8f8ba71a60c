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
    desk.put("tool.zip", b"PK\x03\x04\0\0");
    desk.put("wide.txt", b"\xFF\xFEa\0");
    desk.bash("mkfifo fifo").await.unwrap();
    for (name, told) in [
        ("src/image.png", "binary file. Use ViewImage"),
        ("tool.zip", "binary file. Use Bash"),
        ("wide.txt", "UTF-16"),
        ("fifo", "not a regular file"),
        ("src", "a folder"),
        ("gone", "does not exist"),
    ] {
        refused(desk.read(name).await, told);
        refused(desk.edit(name, "a", "b").await, told);
    }
}

#[tokio::test]
async fn in_a_small_window_every_read_comes_in_pages_that_fit() {
    let desk = Desk::new().await;
    let limits = llm::Limits { context_window: 8000, max_output: 1000 };
    let desk = Desk { tools: crate::writing(&desk.bench.clone().fitting(limits)), ..desk };
    let line = "a line of some length, with 你好 in it\n";
    desk.put("long", line.repeat(1000));
    (0..300).for_each(|n| desk.put(&format!("a file with a long name {n}"), ""));
    desk.call("Bash", json!({"command": "cat long", "background": true})).await.unwrap();
    for (tool, arguments, told) in [
        ("FileRead", json!({"file_path": "long"}), "Continue with offset"),
        ("Grep", json!({"pattern": "line"}), "There are more"),
        ("Glob", json!({"pattern": "*"}), "left out"),
        ("ListDir", json!({}), "Continue with offset"),
        ("ReadTaskLog", json!({"task": 1, "offset": 0, "wait": 60}), "Read on with offset"),
        ("JsRepl", json!({"code": "console.log('x'.repeat(1e5)); 'y'.repeat(1e5)"}), "left out"),
    ] {
        let text = desk.call(tool, arguments).await.unwrap();
        assert!(text.len().abs_diff(engine::page_bytes(limits)) < 300 && text.contains(told), "{tool}: {text}");
    }
}

#[tokio::test]
async fn a_page_that_the_window_cut_does_not_count_as_read() {
    let desk = Desk::new().await;
    desk.put("a", "one\ntwo\n");
    let (workspace, seen) = (desk.bench.workspace.clone(), crate::seen::Seen::default());
    let reader = FileRead {
        workspace: workspace.clone(),
        shell: desk.bench.shell.clone(),
        seen: seen.clone(),
        page: usize::MAX,
    };
    let tools = Toolbox::default().with(reader.clone()).with(crate::file_write::FileWrite { workspace, seen });
    let desk = Desk { tools, ..desk };
    desk.read("a").await.unwrap();
    reader.clipped(&serde_json::from_value(json!({"file_path": "a"})).unwrap());
    refused(desk.write("a", "x").await, "from line 1 on");
    desk.read("a").await.unwrap();
    desk.write("a", "x").await.unwrap();
}
