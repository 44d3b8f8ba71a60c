use std::path::Path;

use super::*;
use crate::Tasks;

const KEY: &str = "sk-0123456789abcdef";

/// One Run of an Action.
struct Run {
    bench: Bench,
    tools: Toolbox,
    abort: Abort,
}

impl Run {
    fn of(desk: &Desk) -> Self {
        let secrets = Secrets::default();
        secrets.add(KEY);
        let bench = Bench { tasks: Tasks::open(&folder(desk), secrets), ..desk.bench.clone() };
        Self { tools: crate::reading(&bench), bench, abort: Abort::new() }
    }

    async fn call(&self, tool: &str, arguments: Value) -> Result<String, String> {
        self.tools
            .call(tool, &arguments.to_string(), &self.abort)
            .await
            .map(|output| output.text)
            .map_err(|error| error.text)
    }

    async fn start(&self, command: &str) -> Result<String, String> {
        self.call("Bash", json!({"command": command, "background": true})).await
    }

    async fn log(&self, arguments: Value) -> String {
        self.call("ReadTaskLog", arguments).await.unwrap()
    }

    fn hear(&self) -> Vec<String> {
        let (numbers, lines): (Vec<_>, Vec<_>) = self.bench.tasks.notices().into_iter().unzip();
        numbers.into_iter().for_each(|number| self.bench.tasks.mark_told(number));
        lines
    }

    /// Starts a task that stays, and gives the id of its process.
    async fn serve(&self, task: u32) -> String {
        self.start("sleep 300 & echo $! is up").await.unwrap();
        let log = self.log(json!({"task": task, "wait": 60, "until": "is up\n"})).await;
        log.lines().nth(1).unwrap().trim_end_matches(" is up").to_owned()
    }
}

fn folder(desk: &Desk) -> PathBuf {
    desk.outer.path().join("tasks")
}

fn kept(task: &Path) -> Vec<u8> {
    fs::read_dir(task).unwrap().flat_map(|entry| fs::read(entry.unwrap().path()).unwrap()).collect()
}

fn is_alive(pid: &str) -> bool {
    let state = std::process::Command::new("ps").args(["-o", "stat=", "-p", pid]).output().unwrap();
    state.status.success() && !state.stdout.trim_ascii().starts_with(b"Z")
}

#[track_caller]
fn says(text: &str, parts: &[&str]) {
    assert!(parts.iter().all(|part| text.contains(part)), "{text}");
}

#[tokio::test]
async fn a_task_runs_beside_other_calls_and_its_end_is_noticed_once() {
    let desk = Desk::new().await;
    let run = Run::of(&desk);
    says(&run.call("ListTasks", json!({})).await.unwrap(), &["There is no task"]);
    let started = run.start("printf ready; until [ -e go ]; do sleep 0.01; done; echo , 完成 >&2; exit 3").await;
    says(&started.unwrap(), &["task 1", "ReadTaskLog", "CancelTask"]);
    let early = run.log(json!({"task": 1, "wait": 60, "until": "ready"})).await;
    assert!(early.ends_with("is running.\nready\n[Bytes 0 to 5 of 5. Read on with offset 5.]"), "{early}");
    assert!(run.hear().is_empty());

    desk.bash("touch go").await.unwrap();
    says(
        &run.log(json!({"task": 1, "wait": 60, "offset": 5})).await,
        &["code 3", " s.\n, 完成\n[Bytes 5 to 14 of 14.]"],
    );
    assert!(run.hear().is_empty(), "its end has been read");
    run.start("sleep 300").await.unwrap();
    run.bench.tasks.close().await;
    assert_eq!(
        (run.bench.tasks.notices().len(), Run::of(&desk).bench.tasks.notices().len()),
        (1, 1),
        "until it is told"
    );
    says(&run.hear().concat(), &["Background task 2 (`sleep 300`"]);
    assert!(run.hear().is_empty() && Run::of(&desk).hear().is_empty());
}

#[tokio::test]
async fn a_wait_ends_at_its_limit_or_at_a_stop_and_cannot_be_spun_on() {
    let desk = Desk::new().await;
    let run = Run::of(&desk);
    run.start("sleep 300").await.unwrap();
    says(&run.log(json!({"task": 1, "wait": 1})).await, &["is running.\n[No output.]"]);
    run.start("true").await.unwrap();
    while run.hear().is_empty() {
        tokio::time::sleep(std::time::Duration::from_millis(5)).await;
    }
    says(&run.log(json!({"task": 2, "wait": 60})).await, &["code 0"]);
    refused(run.call("ReadTaskLog", json!({"task": 2, "wait": 60})).await, "has happened");
    let (waited, ()) =
        tokio::join!(run.call("ReadTaskLog", json!({"task": 1, "wait": u64::MAX})), async { run.abort.cancel() });
    refused(waited, "stopped");
    run.bench.close().await;
}

#[tokio::test]
async fn a_flood_is_bounded_on_disk_and_in_each_answer() {
    let desk = Desk::new().await;
    let run = Run::of(&desk);
    run.start("seq 1000000 1999999").await.unwrap();
    let last = run.log(json!({"task": 1, "wait": 120, "tail": 2})).await;
    assert!(last.ends_with(" s.\n1999998\n1999999\n[Bytes 7999984 to 8000000 of 8000000.]"), "{last}");
    says(&run.log(json!({"task": 1, "offset": 0})).await, &["no longer kept", "Read on with offset"]);
    says(&run.log(json!({"task": 1, "offset": 7_000_000})).await, &[" s.\n1875000\n", "with offset 7020000."]);
    says(&run.log(json!({"task": 1, "offset": u64::MAX})).await, &[" s.\n[Bytes 8000000 to 8000000"]);
    assert!(run.log(json!({"task": 1, "tail": u64::MAX})).await.len() < 20_200);
    assert!(kept(&folder(&desk).join("1")).len() < 4_400_000);
}

#[tokio::test]
async fn no_cut_falls_inside_an_emoji() {
    let desk = Desk::new().await;
    let run = Run::of(&desk);
    run.start(r"printf '\360\237'; sleep 0.1; printf '\231\202a'; yes 🙂 | head -n 9000 | tr -d '\n'; printf b")
        .await
        .unwrap();
    for arguments in [json!({"task": 1, "wait": 60}), json!({"task": 1, "offset": 0}), json!({"task": 1, "offset": 2})]
    {
        let text = run.log(arguments).await;
        assert!(text.contains("🙂🙂") && !text.contains('\u{FFFD}'));
    }
}

#[tokio::test]
async fn a_key_reaches_neither_the_record_nor_the_log_even_in_pieces() {
    let desk = Desk::new().await;
    let run = Run::of(&desk);
    run.start(&format!("key={KEY}; printf ${{key:0:7}}; sleep 0.1; echo ${{key:7}}; printf sk-")).await.unwrap();
    says(&run.log(json!({"task": 1, "wait": 60})).await, &["\n[redacted secret]\nsk-\n"]);
    assert!(!String::from_utf8(kept(&folder(&desk).join("1"))).unwrap().contains(&KEY[7..]));
}

#[tokio::test]
async fn cancelling_ends_that_task_alone_and_closing_ends_the_rest() {
    let desk = Desk::new().await;
    let run = Run::of(&desk);
    let (first, second) = (run.serve(1).await, run.serve(2).await);
    says(&run.call("CancelTask", json!({"task": 1})).await.unwrap(), &["was cancelled"]);
    assert_eq!((is_alive(&first), is_alive(&second)), (false, true));
    run.bench.close().await;
    assert!(!is_alive(&second));

    let later = Run::of(&desk);
    says(&later.hear()[1], &["task 2", "when you stopped or gave an outcome"]);
    says(&later.call("CancelTask", json!({"task": 1})).await.unwrap(), &["was cancelled"]);
    for (tool, arguments, told) in [
        ("CancelTask", json!({"task": 9}), "no task 9"),
        ("ReadTaskLog", json!({"task": 9, "wait": 60}), "no task 9"),
        ("CancelTask", json!({}), "Give `task` or `pid`"),
    ] {
        refused(later.call(tool, arguments).await, told);
    }
}

#[tokio::test]
async fn what_a_plain_command_left_can_be_cancelled_by_its_id() {
    let desk = Desk::new().await;
    let run = Run::of(&desk);
    let pid = desk.bash("sleep 300 & echo $!").await.unwrap();
    let arguments = json!({"pid": pid.parse::<i32>().unwrap()});
    run.call("CancelTask", arguments.clone()).await.unwrap();
    assert!(!is_alive(&pid));
    refused(run.call("CancelTask", arguments).await, "has ended already");
}

#[tokio::test]
async fn a_timeout_ends_a_task_and_so_does_dropping_its_run() {
    let desk = Desk::new().await;
    let run = Run::of(&desk);
    run.call("Bash", json!({"command": "sleep 300", "background": true, "timeout": 1})).await.unwrap();
    says(&run.log(json!({"task": 1, "wait": 60})).await, &["timed out"]);
    let pid = run.serve(2).await;
    drop(run);
    let record = folder(&desk).join("2/record.json");
    for _ in 0..6000 {
        if fs::read_to_string(&record).unwrap().contains("closed") {
            break;
        }
        tokio::time::sleep(std::time::Duration::from_millis(5)).await;
    }
    assert!(!is_alive(&pid));
}

#[tokio::test]
async fn after_a_crash_a_task_is_orphaned_and_its_log_can_still_be_read() {
    let (desk, restarted) = (Desk::new().await, Desk::new().await);
    let run = Run::of(&desk);
    let pid = run.serve(1).await;
    // What is on disk while it runs is what a crash leaves.
    desk.bash(&format!("cp -R ../tasks '{}'", folder(&restarted).display())).await.unwrap();
    run.bench.close().await;
    restarted.bash("mkdir ../tasks/2; echo damaged >../tasks/2/record.json").await.unwrap();

    let later = Run::of(&restarted);
    says(&fs::read_to_string(folder(&restarted).join("1/record.json")).unwrap(), &[r#""state":"orphaned""#]);
    says(&later.hear().concat(), &["task 1", "orphaned"]);
    says(&later.log(json!({"task": 1, "wait": 60})).await, &["orphaned", &format!("{pid} is up")]);
    says(&later.start("sleep 300").await.unwrap(), &["task 3"]);
    says(&later.call("ListTasks", json!({})).await.unwrap(), &["is orphaned", "\nTask 3 (`sleep 300`) is running."]);
    later.bench.close().await;
}

#[tokio::test]
async fn a_task_that_is_over_the_limit_or_cannot_be_recorded_does_not_run() {
    let desk = Desk::new().await;
    let run = Run::of(&desk);
    fs::write(folder(&desk), "not a folder").unwrap();
    refused(run.start("touch ran").await, "record could not be written");
    fs::remove_file(folder(&desk)).unwrap();
    for _ in 0..16 {
        run.start("sleep 300").await.unwrap();
    }
    let one_more = json!({"command": "touch ran", "background": true}).to_string();
    let error = run.tools.call("Bash", &one_more, &run.abort).await.unwrap_err();
    assert_eq!((error.text.contains("16 tasks are running"), error.kind), (true, Some(ToolErrorKind::Refused)));
    run.bench.close().await;
    assert!(!desk.path("ran").exists());
}

#[tokio::test]
async fn an_action_has_two_hundred_tasks_in_all() {
    let desk = Desk::new().await;
    for number in 1..200 {
        let (earlier, record) = (
            folder(&desk).join(number.to_string()),
            json!({
                "number": number, "command": "true", "state": "exited", "code": 0, "told": true,
            }),
        );
        fs::create_dir_all(&earlier).unwrap();
        fs::write(earlier.join("record.json"), record.to_string()).unwrap();
    }
    let run = Run::of(&desk);
    run.start("true").await.unwrap();
    refused(run.start("true").await, "has had 200 tasks");
}
