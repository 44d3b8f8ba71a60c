use host::sandbox::Rules;

use super::*;

/// The Agent's home lies inside the workspace, where only the tools themselves can shield it.
async fn confined() -> Desk {
    let desk = Desk::new().await;
    for name in ["notes.txt", "home/store.txt", "home/skills/skill.txt"] {
        desk.put(name, "capybara\n");
    }
    std::os::unix::fs::symlink("home", desk.path("link")).unwrap();
    let rules = Rules {
        workspace: desk.path(""),
        writes_workspace: true,
        denied: vec![desk.path("home")],
        readable: vec![desk.path("home/skills")],
        ..Rules::default()
    };
    // With no user folder, no cache is created on the machine that runs the tests.
    let environment = Environment::for_commands(&Secrets::default(), &["HOME".into()], &[]).await;
    let shell = Shell::confined(environment, &desk.path("home/ledger"), &rules);
    let bench = Bench::new(desk.bench.workspace.clone(), shell, desk.bench.tasks.clone());
    Desk { tools: crate::writing(&bench), bench, ..desk }
}

#[tokio::test]
async fn the_file_tools_keep_out_of_the_home() {
    let desk = confined().await;
    for (tool, arguments) in [
        ("FileRead", json!({"file_path": "home/store.txt"})),
        ("FileRead", json!({"file_path": "link/skills/../store.txt"})),
        ("FileWrite", json!({"file_path": "home/config.toml", "content": ""})),
        ("Grep", json!({"pattern": "capy", "path": "link/store.txt"})),
        ("Glob", json!({"pattern": "home/*"})),
        ("ListDir", json!({"path": "link"})),
        ("DiskUsage", json!({"path": "home"})),
        ("ViewImage", json!({"file_path": "home/store.txt"})),
        ("NotebookEdit", json!({"file_path": "home/store.txt"})),
        ("ApplyPatch", json!({"patch": "*** Begin Patch\n*** Delete File: link/store.txt\n*** End Patch"})),
    ] {
        refused(desk.call(tool, arguments).await, "Work Center's own data");
    }
    assert_eq!(desk.call("Grep", json!({"pattern": "capy"})).await.unwrap().trim(), "notes.txt:1:capybara");
    assert_eq!(desk.call("Glob", json!({"pattern": "*.txt"})).await.unwrap().trim(), "notes.txt");
    assert!(!desk.call("DiskUsage", json!({})).await.unwrap().contains("home"));
    assert!(desk.read("home/skills/skill.txt").await.unwrap().contains("capybara"));
}

#[tokio::test]
#[cfg(target_os = "linux")]
async fn a_command_that_the_sandbox_refused_is_told_where_it_may_write() {
    let desk = confined().await;
    let ToolError { text, kind } = desk.failure("Bash", json!({"command": "echo name >/proc/self/comm"})).await;
    assert!(text.contains("my 项目") && text.contains("--access full"), "{text}");
    assert_eq!(kind, Some(ToolErrorKind::Exited));
    assert_eq!(desk.bash("echo Permission denied").await.unwrap(), "Permission denied");
}
