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

fn spooled(result: &str) -> PathBuf {
    result.lines().next().unwrap().split('`').nth(1).unwrap().into()
}

#[tokio::test]
async fn only_an_output_that_is_cut_is_kept_in_a_file_and_the_same_one_gives_the_same_result() {
    let desk = Desk::new().await;
    assert_eq!(desk.bash("yes | head -c 30000").await.unwrap().len(), 29_999);
    assert!(!desk.outer.path().join("tasks").exists());
    let result = desk.bash("seq 20000").await.unwrap();
    assert!(result.contains("All of it is in") && !result.contains("\n10000\n"), "{result:.300}");
    let whole: String = (1..=20_000).map(|number| format!("{number}\n")).collect();
    assert_eq!(fs::read_to_string(spooled(&result)).unwrap(), whole);
    assert_eq!(desk.bash("seq 20000").await.unwrap(), result);
}

#[tokio::test]
async fn kept_output_is_bounded_in_size_and_number_and_a_failure_to_keep_it_is_told() {
    let desk = Desk::new().await;
    let flood = desk.bash("yes 'a line of a flood' | head -c 12000000").await.unwrap();
    assert!(flood.contains("Its first 8 MiB are in"), "{flood:.300}");
    assert!(((8 << 20)..(9 << 20)).contains(&spooled(&flood).metadata().unwrap().len()));
    for last in 20_000..20_010 {
        assert!(spooled(&desk.bash(&format!("seq {last}")).await.unwrap()).exists());
    }
    let folder = desk.outer.path().join("tasks/output");
    assert_eq!(fs::read_dir(&folder).unwrap().count(), 10);

    fs::remove_dir_all(&folder).unwrap();
    fs::write(&folder, "not a folder").unwrap();
    let result = desk.bash("seq 20000").await.unwrap();
    assert!(result.contains("could not be kept") && result.ends_with("\n20000"), "{result:.300}");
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
