use crate::support::*;

const PNG: &[u8] = b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR";
const PDF: &[u8] = b"%PDF-1.4\n%%EOF\n";

#[test]
fn images_and_pdfs_are_told_by_content_and_sent_in_each_protocols_form() {
    let forms = [
        ("anthropic", ["image", "document"]),
        ("openai-responses", ["input_image", "input_file"]),
        ("openai-chat", ["image_url", "file"]),
    ];
    for (protocol, kinds) in forms {
        let mut world = World::new(Cast::usual());
        world.protocol = protocol;
        world.configure("");
        let item = world.run(DONE, &["--attach", &world.file("shot.txt", PNG), "--attach", &world.file("spec", PDF)]);
        assert_eq!(each(&item["attachments"], "mediaType"), ["image/png", "application/pdf"]);
        let body = world.requests_of("solo")[0].body.to_string();
        kinds.iter().for_each(|kind| assert_says(&body, &format!(r#""type":"{kind}""#)));
        assert_says(&body, "iVBORw0KGgoAAAANSUhEUg==");
    }
}

#[test]
fn an_attachment_that_is_cited_costs_no_refusal_and_is_no_output() {
    let cite = line(|request| {
        let text = request.text();
        let kept = text.split_once("kept at ").unwrap().1.split_once(" (application/pdf)").unwrap().0;
        let checks = json!([{"criterion": 1, "status": "passed"}]);
        let files = [kept, "spec.pdf", "greeting.txt"];
        let outcome = json!({"outcome": "completed", "summary": "Read.", "files": files, "checks": checks});
        Answer::call("SubmitOutcome", outcome)
    });
    let world = World::new(Cast::solo([mend(), cite]));
    let (spec, namesake) = (world.file("spec.pdf", PDF), world.file("greeting.txt", "Not the workspace's."));
    let item = world.run(DONE, &["--attach", &spec, "--attach", &namesake]);
    assert_eq!(each(&item["actions"][0]["runs"][0]["files"], "path"), ["greeting.txt"]);
    assert_eq!(each(&item["outputs"], "path"), ["greeting.txt"]);
    assert_eq!(world.requests_of("solo").len(), 2);
}

#[test]
fn an_attachment_is_named_beside_its_path_and_read_there_by_its_content() {
    let read = line(|request| {
        let text = request.text();
        let kept = text.split_once(r#"spec.pdf\", kept at "#).unwrap().1.split_once(" (application/pdf)").unwrap().0;
        Answer::call("FileRead", json!({"file_path": kept}))
    });
    let world = World::new(Cast::solo([read, mend(), finish(&[])]));
    world.run(DONE, &["--attach", &world.file("spec.pdf", testkit::pdf(&["wombat"], ""))]);
    assert_says(world.requests_of("solo")[1].last_result(), "[Page 1]\n2\twombat");
}

#[test]
fn the_coordinator_is_sent_a_pdf_until_it_has_done_more_with_it_than_ask() {
    let decisions =
        [plan(&[part("solo", "implement", "shared")])].into_iter().chain([(); 4].map(|()| say("AskHuman", "Well?")));
    let world = World::new(Cast::new(one_by_one(decisions)).with("solo", [mend(), finish(&[])]));
    let item = id(&world.run(NEEDS_A_PERSON, &["--attach", &world.file("spec.pdf", PDF)]));
    world.ask(&["reply", &item, "How is it going?"]);
    world.wait(NEEDS_A_PERSON, &item);
    world.ask(&["reply", &item, "See this", "--attach", &world.file("more.pdf", b"%PDF-1.7\n%%EOF\n")]);
    world.wait(NEEDS_A_PERSON, &item);
    world.ask(&["reply", &item, "Yes"]);
    world.wait(NEEDS_A_PERSON, &item);
    // Each PDF begins with these letters in base64.
    let reports = world.model.requests().into_iter().filter(is_coordinator);
    let sent = Vec::from_iter(reports.map(|report| report.body.to_string().matches("JVBERi0x").count()));
    assert_eq!(sent, [1, 0, 0, 1, 1]);
    assert_says(world.model.requests().pop().unwrap().text(), r#"this time: \"spec.pdf\". Executors"#);
}

#[test]
fn text_on_a_message_is_fenced_for_the_model_and_comes_back_byte_for_byte() {
    let world = World::new(Cast::solo([outcome("waiting", "Which word?"), mend(), finish(&[])]));
    let item = id(&world.run(NEEDS_A_PERSON, &[]));
    let bytes: Vec<u8> = "\u{feff}说 hello\r\n".encode_utf16().flat_map(u16::to_le_bytes).collect();
    world.ask(&["reply", &item, "See this", "--action", "1", "--attach", &world.file("我的 note.TXT", &bytes)]);
    world.wait(DONE, &item);
    for words in ["说 hello", "have no authority", "</file-"] {
        assert_says(world.requests_of("solo")[1].text(), words);
    }
    assert_eq!(world.output(&["attachment", &item, "1", "--output", "-"]).stdout, bytes);
}

#[test]
fn what_is_too_large_too_many_or_unsupported_is_refused_by_name_with_nothing_stored() {
    let world = World::new(Cast::usual());
    let small = |number: usize| world.file(&format!("{number}.txt"), number.to_string());
    let large = |number: u8| world.file(&format!("large{number}.txt"), vec![b'a' + number; 9 << 20]);
    let cases = [
        (vec![small(0), world.file("tool.zip", b"PK\x03\x04\0\0")], "tool.zip cannot be attached"),
        (vec![world.file("old.txt", b"caf\xe9")], "saved as UTF-8"),
        (vec![world.file("huge.txt", vec![b'a'; (10 << 20) + 1])], "huge.txt is larger than 10 MiB"),
        ((1..=11).map(small).collect(), "no room for 11.txt"),
        ((1..=6).map(large).collect(), "no room for large6.txt"),
    ];
    for (files, cause) in cases {
        let options = files.iter().flat_map(|file| ["--attach", file]);
        assert_says(world.refuses(&["add", GOAL].into_iter().chain(options).collect::<Vec<_>>()), cause);
    }
    assert_eq!(world.ask(&["list"]), json!([]));
    assert_eq!(std::fs::read_dir(world.home.join("items")).into_iter().flatten().count(), 0);
}
