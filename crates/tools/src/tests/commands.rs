use super::*;

#[tokio::test]
async fn a_command_runs_in_the_workspace_and_a_failure_has_its_output_and_code() {
    let desk = Desk::new().await;
    desk.put("a.txt", "here\n");
    assert_eq!(desk.bash("cat a.txt; cd /").await.unwrap(), "here");
    assert_eq!(desk.bash("test -e a.txt").await.unwrap(), "[Exit code 0, no output]");
    assert_eq!(desk.bash("echo broken >&2; exit 3").await.unwrap_err(), "broken\n[Exit code 3]");
    refused(desk.bash(" ").await, "empty");
}

#[tokio::test]
async fn a_timeout_keeps_the_output_and_says_what_to_do() {
    let desk = Desk::new().await;
    let result = desk.call("Bash", json!({"command": "echo begun; sleep 300", "timeout": 1})).await;
    refused(result, "begun\n[Timed out after 1 s");
    assert!(desk.call("Bash", json!({"command": "true", "timeout": u64::MAX})).await.is_ok());
}

#[tokio::test]
async fn an_aborted_command_says_that_its_effect_is_unknown() {
    let desk = Desk::new().await;
    let (result, ()) = tokio::join!(desk.bash("touch begun; sleep 300"), async {
        while !desk.path("begun").exists() {
            tokio::time::sleep(std::time::Duration::from_millis(5)).await;
        }
        desk.abort.cancel();
    });
    refused(result, "stopped, effect unknown");
}

#[tokio::test]
async fn a_flood_of_text_or_of_binary_keeps_its_end_and_the_exit_code() {
    let desk = Desk::new().await;
    for flood in ["yes 🙂", "cat /dev/urandom", "cat /dev/zero"] {
        let text = desk.bash(&format!("{flood} | head -c 20000000; echo; echo the end; exit 4")).await.unwrap_err();
        assert!(text.chars().count() < 31_000 && text.ends_with("the end\n[Exit code 4]"), "{flood}");
    }
}

#[test]
fn only_a_command_that_does_nothing_but_sleep_waits() {
    let waits = |arguments: Value| crate::bash::Bash::waits(&serde_json::from_value(arguments).unwrap());
    for command in ["sleep 60", " sleep  0.5\n", "sleep 2m"] {
        assert!(waits(json!({"command": command})), "{command}");
    }
    for command in ["sleep 0", "sleep", "sleep 5; make", "sleep 5 &", "echo sleep 5"] {
        assert!(!waits(json!({"command": command})), "{command}");
    }
    assert!(!waits(json!({"command": "sleep 60", "background": true})));
}
