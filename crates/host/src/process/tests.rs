//! Commands, with real processes.

use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::path::Path;

use tokio_util::sync::CancellationToken;

use super::*;
use crate::Secrets;
use crate::testing::{Apart, apart, until};

const LONG: Duration = Duration::from_secs(60);

/// Each leaves a `sleep` in another way, and adds its id to the file `pids`.
const WAYS_TO_STAY: &str = r#"
stay='echo $$ >>pids; exec sleep 300'
sh -c "$stay" &
env -i sh -c "$stay" &
(set -m; env -i sh -c "$stay" &)
(perl -MPOSIX -e 'setsid; exec @ARGV' sh -c "$stay" >/dev/null 2>&1 &)
sh -c "trap '' TERM; $stay" &
until [ "$(cat pids 2>/dev/null | wc -l)" -eq 5 ]; do sleep 0.01; done
touch ready
"#;

fn shell_in(folder: &Path) -> Shell {
    let environment = Environment::of([("PATH", std::env::var_os("PATH").unwrap()), ("HOME", folder.into())]);
    Shell::new(environment.unattended(), &folder.join("ledger"))
}

fn setup() -> (tempfile::TempDir, Shell) {
    let folder = tempfile::tempdir().unwrap();
    let shell = shell_in(folder.path());
    (folder, shell)
}

async fn run(shell: &Shell, folder: impl AsRef<Path>, command: &str) -> (Ending, String) {
    let finished = shell.run(command, folder.as_ref(), LONG, &CancellationToken::new()).await.unwrap();
    (finished.ending, finished.output)
}

/// How many of the processes in the file `pids` are alive.
fn alive(folder: impl AsRef<Path>) -> usize {
    let pids = fs::read_to_string(folder.as_ref().join("pids")).unwrap();
    table::processes().iter().filter(|process| pids.lines().any(|pid| pid == process.identity.pid.to_string())).count()
}

async fn appears(path: PathBuf) {
    tokio::task::spawn_blocking(move || until("a file", || path.exists())).await.unwrap();
}

#[tokio::test]
async fn output_is_merged_in_order_and_the_ending_is_told() {
    let (folder, shell) = setup();
    let ended = run(&shell, &folder, "echo a; echo b >&2\nprintf '%s caf\\351' $#; exit 3").await;
    assert_eq!(ended, (Ending::Exited(3), "a\nb\n0 caf\u{FFFD}".to_owned()));
    assert_eq!(run(&shell, &folder, "kill -KILL $$").await.0, Ending::Signalled(9));
}

#[tokio::test]
async fn a_writer_ends_quietly_with_the_end_of_its_pipeline() {
    let (folder, shell) = setup();
    let ran = run(&shell, &folder, "yes | head -1; echo ${PIPESTATUS[0]}").await;
    assert_eq!(ran, (Ending::Exited(0), "y\n141\n".into()));
}

#[tokio::test]
async fn plain_sh_serves_where_there_is_no_bash() {
    let folder = tempfile::tempdir().unwrap();
    let shell = Shell::new(Environment::of([("PATH", folder.path())]), &folder.path().join("ledger"));
    assert_eq!(shell.program(), Path::new("/bin/sh"));
    assert_eq!(run(&shell, &folder, "echo 'it''s' $#").await, (Ending::Exited(0), "its 0\n".to_owned()));
}

#[tokio::test]
async fn a_flood_keeps_its_head_and_tail() {
    let (folder, shell) = setup();
    let (_, output) = run(&shell, &folder, "seq 100000 900000").await;
    assert!(output.starts_with("100000\n") && output.ends_with("\n900000\n") && output.len() < 31_000);
}

#[tokio::test]
async fn a_command_returns_at_once_and_what_it_left_ends_at_close() {
    let (folder, shell) = setup();
    assert_eq!(run(&shell, &folder, &format!("{WAYS_TO_STAY}echo ok")).await, (Ending::Exited(0), "ok\n".to_owned()));
    assert_eq!((end_leftovers(&folder.path().join("ledger")).await, alive(&folder)), (0, 5), "its owner is alive");
    shell.close().await;
    assert_eq!((alive(&folder), fs::read_dir(folder.path().join("ledger")).unwrap().count()), (0, 0));
    assert_eq!(run(&shell, &folder, "true").await.0, Ending::Exited(0));
}

#[tokio::test]
async fn dropping_the_last_clone_ends_what_was_left() {
    let (folder, shell) = setup();
    run(&shell.clone(), &folder, WAYS_TO_STAY).await;
    assert_eq!(alive(&folder), 5);
    drop(shell);
    assert_eq!(alive(&folder), 0);
}

#[tokio::test]
async fn a_background_process_can_go_on_printing() {
    let (folder, shell) = setup();
    run(&shell, &folder, "(until [ -e go ]; do sleep 0.01; done; seq 200000 && touch printed) &").await;
    fs::write(folder.path().join("go"), "").unwrap();
    appears(folder.path().join("printed")).await;
}

#[tokio::test]
async fn a_timeout_kills_and_reaps_a_pipeline_that_ignores_term() {
    let (folder, shell) = setup();
    let command = "trap '' TERM; echo $$ | tee pids; sh -c 'echo $$ >>pids; exec sleep 300' | cat";
    let finished = shell.run(command, folder.path(), Duration::from_secs(1), &CancellationToken::new()).await.unwrap();
    assert_eq!((finished.ending, alive(&folder)), (Ending::TimedOut, 0));
    let leader = finished.output.trim().parse().unwrap();
    until("the shell to be reaped", || table::identify(leader).is_none());
}

#[tokio::test]
async fn an_abort_ends_that_command_alone_and_lets_it_clean_up() {
    let (folder, shell) = setup();
    let earlier = tempfile::tempdir().unwrap();
    run(&shell, &earlier, "sleep 300 & echo $! >pids").await;
    let (abort, command) = (CancellationToken::new(), format!("trap 'seq 99999; exit' TERM{WAYS_TO_STAY}wait"));
    let (finished, ()) = tokio::join!(shell.run(&command, folder.path(), LONG, &abort), async {
        appears(folder.path().join("ready")).await;
        abort.cancel();
    });
    let finished = finished.unwrap();
    assert_eq!((finished.ending, alive(&folder), alive(&earlier)), (Ending::Aborted, 0, 1));
    assert!(finished.output.ends_with("99999\n"));
}

#[tokio::test]
async fn a_call_that_is_dropped_ends_its_command() {
    let (folder, shell) = setup();
    let command = format!("{WAYS_TO_STAY}wait");
    tokio::select! {
        ended = run(&shell, &folder, &command) => panic!("{ended:?}"),
        () = appears(folder.path().join("ready")) => {}
    }
    assert_eq!(alive(&folder), 0);
}

#[tokio::test]
async fn nothing_waits_for_input_an_editor_or_a_terminal() {
    let (folder, shell) = setup();
    let commit = "git init -q; git config user.name T; git config user.email t@example.invalid
                  git config core.editor 'sleep 300;:'; git commit --allow-empty";
    for command in ["read answer", "cat /dev/tty", commit] {
        assert_eq!(run(&shell, &folder, command).await.0, Ending::Exited(1), "{command}");
    }
    let pagers = Environment::of(["PAGER", "GIT_PAGER", "MANPAGER"].map(|name| (name, "less")));
    let environment = pagers.with("PATH", std::env::var_os("PATH").unwrap()).unattended();
    let paging = Shell::new(environment, &folder.path().join("ledger"));
    assert_eq!(run(&paging, &folder, "echo $PAGER $GIT_PAGER $MANPAGER").await.1, "cat cat cat\n");
    let (_, own) = run(&shell, &folder, "echo $$; sleep 300 & echo $!").await;
    let ids: Vec<i32> = own.lines().map(|id| id.parse().unwrap()).collect();
    let child = table::processes().into_iter().find(|process| process.identity.pid == ids[1]).unwrap();
    assert_eq!(child.session, ids[0], "a session of its own has no terminal, even if the Agent has one");
}

#[tokio::test]
async fn a_command_that_cannot_or_may_not_run_has_no_effect() {
    let (folder, shell) = setup();
    let (here, abort) = (folder.path(), CancellationToken::new());
    let gone = here.join("gone");
    assert!(matches!(shell.run("true", &gone, LONG, &abort).await, Err(ProcessError::MissingFolder(_))));
    assert!(matches!(shell.run("touch ran\0", here, LONG, &abort).await, Err(ProcessError::Nul)));
    assert!(matches!(shell.run(&"x".repeat(200_000), here, LONG, &abort).await, Err(ProcessError::TooLong { .. })));
    fs::write(here.join("ledger"), "not a folder").unwrap();
    assert!(matches!(shell.run("touch ran", here, LONG, &abort).await, Err(ProcessError::Unrecorded { .. })));
    abort.cancel();
    assert_eq!(shell.run("touch ran", here, LONG, &abort).await.unwrap().ending, Ending::Aborted);
    assert!(!here.join("ran").exists());
}

#[tokio::test]
async fn a_command_is_in_the_ledger_before_it_does_anything() {
    let (folder, shell) = setup();
    assert_eq!(run(&shell, &folder, r#"grep -q "^$$ " "ledger/${WORKCENTER_RUN%%/*}""#).await.0, Ending::Exited(0));
}

#[tokio::test]
async fn what_a_killed_agent_left_is_ended_at_the_next_start() {
    if let Some(folder) = apart() {
        let shell = shell_in(&folder);
        run(&shell, &folder, WAYS_TO_STAY).await;
        run(&shell, &folder, "echo $$ >>pids; touch busy; exec env -i sleep 300").await;
        return;
    }
    let mut agent = Apart::new();
    let mut process = agent.command.spawn().unwrap();
    agent.wait_for("busy");
    process.kill().unwrap();
    process.wait().unwrap();
    assert_eq!(alive(agent.path("")), 6);
    assert!(end_leftovers(&agent.path("ledger")).await >= 6);
    assert_eq!((alive(agent.path("")), fs::read_dir(agent.path("ledger")).unwrap().count()), (0, 0));
}

#[tokio::test]
async fn an_id_that_was_used_again_is_never_signalled() {
    let (folder, shell) = setup();
    let (_, pid) = run(&shell, &folder, "sleep 300 & echo $! | tee pids").await;
    let table::Identity { pid, started } = table::identify(pid.trim().parse().unwrap()).unwrap();
    let ledger = tempfile::tempdir().unwrap();
    let boot = table::boot();
    let leave = |page: String| fs::write(ledger.path().join(uuid::Uuid::new_v4().to_string()), page).unwrap();
    leave(format!("{boot}\n{pid} {}\n", started - 1));
    leave(format!("another boot\n{pid} {started}\n"));
    leave(format!("{boot}\nnonsense\n{pid}"));
    assert_eq!((end_leftovers(ledger.path()).await, alive(&folder)), (0, 1));
    leave(format!("{boot}\n{pid} {started}\n"));
    assert_eq!((end_leftovers(ledger.path()).await, alive(&folder)), (1, 0));
}

#[tokio::test]
async fn a_command_finds_what_is_on_the_login_path_and_sees_no_key() {
    if let Some(home) = apart() {
        for _ in 0..2 {
            let environment = Environment::for_commands(&Secrets::from_environment(), &[], &[]).await;
            let ended =
                run(&Shell::new(environment, &home.join("ledger")), &home, "node; echo keys:$MY_KEY$COPY").await;
            assert_eq!(ended.1, "the user's node\nkeys:\n");
        }
        assert_eq!(fs::read_to_string(home.join("probes")).unwrap(), "once\n");
        return;
    }
    let mut app = Apart::new();
    let profile = "echo /welcome; printf 'no line end'; echo once$MY_KEY >>~/probes; export PATH=~/tools:$PATH\n";
    fs::write(app.path(".profile"), profile).unwrap();
    fs::create_dir(app.path("tools")).unwrap();
    fs::write(app.path("tools/node"), "echo \"the user's node\"\n").unwrap();
    fs::set_permissions(app.path("tools/node"), fs::Permissions::from_mode(0o755)).unwrap();
    app.command.env("PATH", "/usr/bin:/bin").env("SHELL", "/bin/bash");
    app.command.env("MY_KEY", "sk-0123456789").env("COPY", "Bearer sk-0123456789");
    app.passes();
}

#[tokio::test]
async fn a_key_command_gives_its_standard_output_and_no_error_quotes_it() {
    if apart().is_none() {
        return Apart::new().passes();
    }
    assert_eq!(read_secret("echo noise >&2; printf ' sk-0123\\r\\n'").await.unwrap(), "sk-0123");
    for (command, patience, told) in [
        ("echo sk-0123; echo sk-0123 >&2; exit 7", LONG, "exit code 7"),
        ("echo sk-0123 >&2", LONG, "printed no key"),
        ("echo sk-0123; sleep 300", Duration::from_millis(100), "did not finish"),
    ] {
        let error = key_command::read_within(command, patience).await.unwrap_err();
        assert!(error.to_string().contains(told) && !format!("{error} {error:?}").contains("sk-0123"), "{error}");
    }
}

#[tokio::test]
async fn what_a_command_started_descends_from_a_run_of_its_own_home_only() {
    let ((folder, shell), (other, other_shell)) = (setup(), setup());
    let (ledger, other_ledger) = (folder.path().join("ledger"), other.path().join("ledger"));
    run(&shell, &folder, WAYS_TO_STAY).await;
    run(&other_shell, &other, "true").await;
    for pid in fs::read_to_string(folder.path().join("pids")).unwrap().lines().map(|pid| pid.parse().unwrap()) {
        assert!(descends_from_a_run(pid, &ledger).await && !descends_from_a_run(pid, &other_ledger).await);
    }
    let mut users =
        tokio::process::Command::new("sleep").arg("300").process_group(0).kill_on_drop(true).spawn().unwrap();
    let pid = users.id().unwrap().cast_signed();
    assert!(!descends_from_a_run(pid, &ledger).await && !shell.end_process(pid).await);
    users.kill().await.unwrap();
    assert!(descends_from_a_run(pid, &ledger).await, "one that is gone cannot be cleared");
    shell.close().await;
    assert!(!descends_from_a_run(pid, &ledger).await);
}

#[tokio::test]
async fn a_background_command_that_is_dropped_never_begins() {
    let (folder, shell) = setup();
    drop(shell.background("touch ran", folder.path()).unwrap());
    shell.close().await;
    assert!(!folder.path().join("ran").exists());
}
