use super::*;

async fn project() -> Desk {
    let desk = Desk::new().await;
    desk.put(".gitignore", "built/\n");
    for name in ["a.rs", "src/b.rs", "src/deep/c.ts", "app/[id]/d.ts", ".ci/run", "built/e.rs"] {
        desk.put(name, "first\nneedle\n");
    }
    desk
}

#[tokio::test]
async fn globs_match_as_people_write_them() {
    let desk = project().await;
    let absolute = format!("{}/src/*.rs", desk.bench.workspace.root().display());
    for (pattern, path, found) in [
        ("*.rs", None, "a.rs\nsrc/b.rs"),
        ("**/*.rs", None, "a.rs\nsrc/b.rs"),
        ("./*", None, ".gitignore\na.rs"),
        ("src/**/*.{rs,ts}", None, "src/b.rs\nsrc/deep/c.ts"),
        ("*/*.rs", Some("."), "src/b.rs"),
        ("src/", None, "src/b.rs\nsrc/deep/c.ts"),
        ("app/[id]/*", None, "app/[id]/d.ts"),
        (&absolute, None, "src/b.rs"),
        ("*", Some("built"), "built/e.rs"),
    ] {
        assert_eq!(desk.call("Glob", json!({"pattern": pattern, "path": path})).await.unwrap(), found, "{pattern}");
    }
}

#[tokio::test]
async fn grep_sees_hidden_files_but_not_ignored_or_binary_ones_or_git() {
    let desk = project().await;
    desk.put("image", b"needle\0");
    desk.bash("mkfifo fifo; ln -s . ring").await.unwrap();
    let all = ".ci/run:2:needle\na.rs:2:needle\napp/[id]/d.ts:2:needle\nsrc/b.rs:2:needle\nsrc/deep/c.ts:2:needle";
    assert_eq!(desk.call("Grep", json!({"pattern": "ne+dle"})).await.unwrap(), all);
    desk.put(".git/notes", "needle");
    fs::write(desk.outer.path().join(".gitignore"), "*\n").unwrap();
    assert_eq!(desk.call("Grep", json!({"pattern": "(?i)NEEDLE"})).await.unwrap(), all);
    let narrowed = desk.call("Grep", json!({"pattern": "needle", "path": "src", "glob": "*.ts"})).await;
    assert_eq!(narrowed.unwrap(), "src/deep/c.ts:2:needle");
}

#[tokio::test]
async fn grep_says_so_when_the_file_that_it_is_given_is_a_pdf_or_binary() {
    let desk = Desk::new().await;
    let named = json!({"pattern": "needle", "path": "a"});
    for content in ["%PDF-1.4\n", "%PDF-1.4\n\0"] {
        desk.put("a", content);
        refused(desk.call("Grep", named.clone()).await, "Read it with FileRead");
    }
    for lines in [0, 50_000] {
        desk.put("a", "hay\n".repeat(lines) + "\0needle\n");
        let told = desk.call("Grep", named.clone()).await.unwrap();
        assert!(told.contains("is binary") && !told.contains("No match"), "{told}");
    }
    assert!(desk.call("Grep", json!({"pattern": "needle"})).await.unwrap().contains("No match"));
}

#[tokio::test]
async fn grep_names_the_pdfs_in_a_folder_when_it_finds_nothing() {
    let desk = Desk::new().await;
    for (name, content) in [("b.pdf", "%PDF-1.4\nneedle\n"), ("a.PDF", "%PDF-1.4\n\0"), ("notes", "hay\n")] {
        desk.put(name, content);
    }
    let told = desk.call("Grep", json!({"pattern": "needle"})).await.unwrap();
    assert!(told.contains("2 PDFs was not searched; use FileRead. First: a.PDF"), "{told}");
    assert_eq!(desk.call("Grep", json!({"pattern": "hay"})).await.unwrap(), "notes:1:hay");
}

#[tokio::test]
async fn grep_finds_a_line_however_the_file_was_saved() {
    let desk = Desk::new().await;
    for content in [&b"end\n"[..], b"end\r\nother\r\n", b"\xEF\xBB\xBFend", b"\xFF\xFEe\0n\0d\0", b"end\ncaf\xE9\n"] {
        desk.put("a", content);
        assert_eq!(desk.call("Grep", json!({"pattern": "^end$", "path": "a"})).await.unwrap(), "a:1:end");
    }
}

#[tokio::test]
async fn of_a_long_line_grep_shows_the_part_that_matched() {
    let desk = Desk::new().await;
    desk.put("min.js", format!("{0}aneedle{0}", "🙂".repeat(5000)));
    let found = desk.call("Grep", json!({"pattern": "needle"})).await.unwrap();
    assert!(
        found.len() < 500 && found.starts_with("min.js:1:…🙂") && found.ends_with("🙂…") && found.contains("needle")
    );
}

#[tokio::test]
async fn ten_thousand_files_give_bounded_results_that_say_what_they_left_out() {
    let desk = Desk::new().await;
    for number in 0..10_000 {
        fs::write(desk.path(&format!("{number}.txt")), "needle").unwrap();
    }
    let listed = desk.call("Glob", json!({"pattern": "*.txt"})).await.unwrap();
    assert_eq!(
        listed.lines().skip(300).collect::<Vec<_>>(),
        ["[9700 more files left out. Narrow `pattern` or `path`.]"]
    );
    let found = desk.call("Grep", json!({"pattern": "needle"})).await.unwrap();
    assert!(found.lines().count() == 201 && found.contains("more than these 200 matches"));
}

#[tokio::test]
async fn a_result_that_is_cut_short_holds_the_first_paths_in_order() {
    let desk = Desk::new().await;
    let names = Vec::from_iter((0..900).map(|number| format!("{:02}/{:02}.txt", number / 30, number % 30)));
    for name in names.iter().rev() {
        fs::create_dir_all(desk.path(&name[..2])).unwrap();
        fs::write(desk.path(name), "needle\nhay\nneedle\nneedle\n").unwrap();
    }
    let listed = desk.call("Glob", json!({"pattern": "*.txt"})).await.unwrap();
    assert_eq!(Vec::from_iter(listed.lines().take(300)), names[..300]);
    let all = names.iter().flat_map(|name| [1, 3, 4].map(|line| format!("{name}:{line}:needle")));
    fs::write(desk.path("00/one line"), vec![b'x'; crate::text::LARGEST_FILE + 1]).unwrap();
    let found = desk.call("Grep", json!({"pattern": "needle"})).await.unwrap();
    assert_eq!(Vec::from_iter(found.lines().take(200)), Vec::from_iter(all.take(200)));
    assert!(found.contains("could not be searched to the end; try Bash. First: 00/one line"), "{found}");
}

#[tokio::test]
async fn a_search_that_finds_nothing_or_cannot_run_says_why() {
    let desk = project().await;
    for tool in ["Grep", "Glob"] {
        assert!(desk.call(tool, json!({"pattern": "absent"})).await.unwrap().contains("Ignored files were skipped"));
        refused(desk.call(tool, json!({"pattern": "a["})).await, "before a literal");
        refused(desk.call(tool, json!({"pattern": "a", "path": "gone"})).await, "gone does not exist");
    }
    desk.abort.cancel();
    for tool in ["Grep", "Glob", "FileRead"] {
        refused(desk.call(tool, json!({"pattern": "a", "file_path": "a.rs"})).await, "stopped");
    }
}
