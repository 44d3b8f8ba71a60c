use super::*;

async fn js(desk: &Desk, code: &str) -> Result<String, String> {
    desk.call("JsRepl", json!({"code": code})).await
}

async fn started() -> Desk {
    let desk = Desk::new().await;
    assert!(js(&desk, "let kept = 42").await.unwrap().contains("a new context"));
    desk
}

#[tokio::test]
async fn variables_last_until_a_reset_and_values_are_shown_as_they_are() {
    let desk = started().await;
    for (code, shown) in [
        ("console.log('你好', [1]); kept + 1", "你好 [1]\n43"),
        ("await Promise.resolve(2n ** 70n)", "1180591620717411303424n"),
        (
            "var ring = {map: new Map([[1, /a/]])}; ring.self = ring; ring",
            r#"{"map": Map [[1, /a/]], "self": [Circular]}"#,
        ),
        ("'🙂'.slice(0, 1)", "\u{FFFD}"),
        ("", "undefined"),
        ("[typeof require, typeof fetch, typeof std, typeof os].join()", "undefined,undefined,undefined,undefined"),
    ] {
        assert_eq!(js(&desk, code).await.unwrap(), shown);
    }
    refused(desk.call("JsRepl", json!({"code": "kept", "reset": true})).await, "kept is not defined");
}

#[tokio::test]
async fn an_error_comes_with_what_was_printed_and_loses_no_variable() {
    let desk = started().await;
    for (code, told) in [
        ("console.log('so far'); null.x", "so far\nUncaught TypeError"),
        ("1 +* 2", "SyntaxError"),
        ("(function down() { down() + 1 })()", "stack"),
        ("await new Promise(() => {})", "nothing will settle"),
        ("await import('os')", "Uncaught"),
        ("throw null", "Uncaught null"),
        ("throw { get x() { throw 1 } }", "Uncaught"),
        ("({ get x() { throw new Error('in a getter') } })", "in a getter"),
    ] {
        refused(js(&desk, code).await, told);
        assert_eq!(js(&desk, "kept").await.unwrap(), "42", "{code}");
    }
}

#[tokio::test]
async fn endless_code_is_ended_however_it_goes_round() {
    let endless = [
        "for (;;) try { for (;;); } catch {}",
        "for (;;) await 0",
        "(function again() { Promise.resolve().then(again) })()",
        "/(a+)+$/.test('a'.repeat(60) + 'b')",
    ];
    let ends = async |code| {
        let desk = started().await;
        refused(desk.call("JsRepl", json!({"code": code, "timeout": 1})).await, "Ended after 1 s");
        assert_eq!(js(&desk, "kept").await.unwrap(), "42", "{code}");
    };
    futures_util::future::join_all(endless.map(ends)).await;
    let desk = started().await;
    desk.abort.cancel();
    refused(js(&desk, "for (;;);").await, "stopped");
}

#[tokio::test]
async fn memory_is_limited_and_the_next_call_starts_afresh() {
    for code in [
        "var all = []; for (;;) all.push(new Uint8Array(1 << 20))",
        "new ArrayBuffer(1 << 30)",
        "var pad = new ArrayBuffer(126 << 20), all; for (;;) all = {all}",
    ] {
        let desk = started().await;
        refused(desk.call("JsRepl", json!({"code": code, "timeout": 120})).await, "Out of memory at 128 MiB");
        let next = js(&desk, "typeof kept").await.unwrap();
        assert!(next.contains("a new context") && next.ends_with("\nundefined"), "{next}");
    }
}

#[tokio::test]
async fn a_flood_is_cut_between_characters_and_the_value_still_shows() {
    let desk = started().await;
    let text = js(&desk, "for (let i = 0; i < 5000; i++) console.log('a' + '🙂'.repeat(50)); 'end'").await.unwrap();
    assert!(text.len() < 10_200 && text.ends_with("Show less at once.]\nend") && !text.contains('\u{FFFD}'));
    let text = js(&desk, "'x'.repeat(1e6)").await.unwrap();
    assert!(text.len() < 10_200 && text.contains("[990000 more bytes"));
}
