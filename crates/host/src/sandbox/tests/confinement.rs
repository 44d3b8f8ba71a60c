//! What a command cannot do.

use std::os::linux::net::SocketAddrExt;
use std::os::unix::net::{SocketAddr, UnixListener};

use super::*;

#[tokio::test]
async fn nothing_outside_can_be_changed() {
    let machine = Machine::new();
    for command in [
        "echo x >~/new",
        "echo x >>~/notes.txt",
        "rm ~/notes.txt",
        "mv ~/notes.txt .",
        "mkdir ~/folder",
        "ln -s ~/notes.txt link; echo x >>link",
        "sh -c 'env -i setsid -w touch $HOME/new'",
    ] {
        machine.refuses(command).await;
    }
    machine.run("ln ~/notes.txt hard").await.unwrap_err();
    assert_eq!(machine.run("cat ~/notes.txt; test ! -e ~/new").await.unwrap(), "notes");
    machine.put("user/the Agent itself is free", "");
}

#[tokio::test]
async fn the_home_can_be_neither_read_nor_changed() {
    let machine = Machine::new();
    std::os::unix::fs::symlink(machine.path(HOME), machine.path("user/shortcut")).unwrap();
    for command in
        ["cat $DATA/store", "cat ~/shortcut/store", "echo x >>$DATA/store", "touch $DATA/new", "rm $DATA/store"]
    {
        machine.refuses(command).await;
    }
    machine.refuses("cat /proc/$PPID/environ >/dev/null").await;
}

#[tokio::test]
async fn a_workspace_inside_the_home_opens_only_itself_and_what_is_named_readable() {
    let mut machine = Machine::new();
    for name in ["worktrees/1/a", "worktrees/2/a", "skills/a"] {
        machine.put(&format!("{HOME}/{name}"), name);
    }
    machine.rules.workspace = machine.path(HOME).join("worktrees/1");
    machine.rules.readable = vec![machine.path(HOME).join("skills"), machine.path(HOME).join("attachments")];
    let shell = machine.shell();
    machine.put(&format!("{HOME}/attachments/a"), " came later");
    let read = machine.run_in(&shell, "cp a b; cat b $DATA/skills/a $DATA/attachments/a").await;
    assert_eq!(read.unwrap(), "worktrees/1/askills/a came later");
    for command in ["cat ../2/a", "touch ../3", "cat $DATA/store", "touch $DATA/skills/b"] {
        machine.refuses(command).await;
    }
}

#[tokio::test]
async fn a_read_action_changes_neither_the_workspace_nor_its_repository() {
    let mut machine = Machine::new();
    machine.prepare("git init -q; git add .; git commit -qm First").await;
    machine.rules.writes_workspace = false;
    for command in ["touch b", "echo x >>a.txt", "git tag mine"] {
        machine.refuses(command).await;
    }
    assert_eq!(
        machine.run("git status -s; git log --format=%s >$TMPDIR/log; cat $TMPDIR/log").await.unwrap(),
        "First\n"
    );
}

#[tokio::test]
async fn a_workspace_that_is_swapped_for_a_link_opens_nothing() {
    let mut machine = Machine::new();
    machine.put("tmp/work/a", "");
    machine.rules.workspace = machine.path("tmp/work");
    let shell = machine.shell();
    machine.run_in(&shell, "cd ..; mv work old; ln -s ~ work").await.unwrap();
    machine.run_in(&shell, "touch ~/new").await.unwrap_err();
}

#[tokio::test]
async fn the_agents_socket_and_the_bus_are_out_of_reach_and_other_sockets_are_not() {
    let mut machine = Machine::new();
    machine.put("run/systemd/.keep", "");
    let closed = [&format!("{HOME}/agent.sock"), "run/bus", "run/systemd/private", "named bus"];
    let open = ["run/database", "tmp/server"];
    let _listeners: Vec<_> =
        closed.iter().chain(&open).map(|name| UnixListener::bind(machine.path(name)).unwrap()).collect();
    machine.variables.push(("XDG_RUNTIME_DIR", machine.path("run").into()));
    machine
        .variables
        .push(("DBUS_SESSION_BUS_ADDRESS", format!("unix:path={}/named%20bus,guid=1", machine.root.display()).into()));
    for name in closed {
        machine.prepare(&connect(&format!("$ROOT/{name}"))).await;
        machine.refuses_or_admits(&connect(&format!("$ROOT/{name}")), "socket").await;
    }
    for name in open {
        machine.run(&connect(&format!("$ROOT/{name}"))).await.unwrap();
    }
}

#[tokio::test]
async fn a_bus_with_no_path_is_out_of_reach_too() {
    let mut machine = Machine::new();
    let name = uuid::Uuid::new_v4().to_string();
    let _bus = UnixListener::bind_addr(&SocketAddr::from_abstract_name(&name).unwrap()).unwrap();
    machine.run(&connect(&format!("@{name}"))).await.unwrap();
    machine.variables.push(("DBUS_SESSION_BUS_ADDRESS", format!("unix:abstract={name}").into()));
    machine.refuses_or_admits(&connect(&format!("@{name}")), "end your other programs").await;
}

#[tokio::test]
async fn a_command_cannot_signal_the_agent_and_the_agent_can_end_it() {
    let machine = Machine::new();
    machine.refuses_or_admits("kill -0 $PPID", "end your other programs").await;
    machine.run("sleep 300 & kill $!").await.unwrap();
    let shell = machine.shell();
    let left = machine.run_in(&shell, "sleep 300 & echo $!").await.unwrap();
    assert!(shell.end_process(left.trim().parse().unwrap()).await);
    let finished = shell.run("sleep 300", &machine.root, Duration::from_millis(50), &CancellationToken::new()).await;
    assert_eq!(finished.unwrap().ending, Ending::TimedOut);
}
