//! From rules to folders, advice and the profile for macOS.

use std::os::unix::fs::symlink;

use super::*;

#[test]
fn reading_is_decided_by_the_innermost_folder_wherever_links_lead() {
    let mut machine = Machine::new();
    machine.rules.workspace = machine.path("user");
    machine.rules.readable = vec![machine.path(HOME).join("skills")];
    symlink(machine.path(HOME), machine.path("tmp/link")).unwrap();
    let sandbox = machine.sandbox();
    for (path, is_readable) in [
        ("user/notes.txt", true),
        (&format!("{HOME}-2/a"), true),
        (&format!("{HOME}/skills/a"), true),
        (HOME, false),
        (&format!("{HOME}/missing"), false),
        (&format!("{HOME}/skills/../store"), false),
        ("tmp/link/store", false),
    ] {
        assert_eq!(sandbox.may_read(&machine.path(path)), is_readable, "{path}");
    }
}

#[tokio::test]
async fn a_forged_git_pointer_opens_no_folder() {
    let machine = Machine::new();
    machine
        .prepare("cd; git init -q other; cd other; git commit -qm First --allow-empty; git worktree add -q ../linked")
        .await;
    for forgery in [
        "echo \"gitdir: $HOME\" >.git",
        "echo \"gitdir: $HOME/other/.git\" >.git",
        "cp ~/linked/.git .git",
        "ln -s ~/other/.git .git",
        "mkdir -p worktrees/a; echo \"$PWD/.git\" >worktrees/a/gitdir; echo ~/other/.git >worktrees/a/commondir
         echo 'gitdir: worktrees/a' >.git",
    ] {
        machine.prepare(&format!("rm -f .git; {forgery}")).await;
        assert_eq!(machine.sandbox().layout.folders, [machine.path(WORK), machine.path("tmp")], "{forgery}");
    }
}

#[test]
fn only_the_caches_of_tools_in_use_are_created() {
    let mut machine = Machine::new();
    machine.put("user/.m2/settings.xml", "");
    machine.put("elsewhere/uv/a", "");
    machine
        .variables
        .extend([("PATH", machine.path("bin").into()), ("UV_CACHE_DIR", machine.path("elsewhere/uv").into())]);
    let expected = ["elsewhere/uv", "user/.m2/repository", "user/.m2/wrapper"].map(|name| machine.path(name));
    assert_eq!(machine.sandbox().layout.caches, expected);
}

#[test]
fn an_entry_that_cannot_be_made_writable_is_named_with_the_cause() {
    let mut machine = Machine::new();
    machine.rules.writable = vec!["build".into(), machine.path(HOME).join("logs"), "~/notes.txt/a".into()];
    let sandbox = machine.sandbox();
    for cause in ["must begin with / or ~/", "part of Work Center's own data", "could not be created"] {
        assert!(sandbox.gaps().iter().any(|gap| gap.contains(cause)), "{cause}");
    }
    assert_eq!(sandbox.layout.folders, [machine.path(WORK), machine.path("tmp")]);
}

#[test]
fn a_permission_error_gets_the_folders_and_the_ways_to_add_one() {
    let machine = Machine::new();
    let advice = |output| advice::on(output, &machine.sandbox().layout);
    let note = advice("Error: EACCES: mkdir '/opt/a'").unwrap();
    for told in [WORK, "/tmp and", "`writable` under [commands] in config.toml", "--access full"] {
        assert!(note.contains(told), "{note}");
    }
    assert!(advice("kill: (7) - Operation not permitted").unwrap().contains("CancelTask"));
    assert_eq!((advice("2 tests failed"), advice("git@host: Permission denied (publickey).")), (None, None));
}

#[test]
fn the_seatbelt_profile_puts_the_innermost_rule_last_and_holds_no_path() {
    let odd = "/tmp/home/\") (allow default";
    let layout = Layout {
        folders: vec![odd.into(), "/tmp".into()],
        read_only: Some("/tmp/work".into()),
        shield: Shield { denied: vec!["/tmp/home".into()], readable: vec!["/tmp/home/skills/a".into()] },
        ..Layout::default()
    };
    let arguments: Vec<_> = seatbelt::arguments(&layout).into_iter().map(|it| it.into_string().unwrap()).collect();
    let [parameters @ .., flag, profile, end] = &arguments[..] else { panic!("{arguments:?}") };
    let paths = ["/tmp", "/tmp/work", "/tmp/home", odd, "/tmp/home/skills/a", "/tmp/home", "/tmp"];
    assert_eq!(parameters, (0..).zip(paths).map(|(number, path)| format!("-DP{number}={path}")).collect::<Vec<_>>());
    assert_eq!((flag.as_str(), end.as_str()), ("-p", "--"));
    assert!(profile.starts_with("(version 1)\n(allow default)\n(deny appleevent-send lsopen signal file-write*)\n"));
    assert_eq!(
        profile.lines().skip_while(|line| !line.contains("param")).collect::<Vec<_>>(),
        [
            r#"(allow file-read-data file-write* (subpath (param "P0")))"#,
            r#"(allow network-outbound (remote unix-socket (subpath (param "P0"))))"#,
            r#"(deny file-write* (subpath (param "P1")))"#,
            r#"(deny file-read-data file-write* (subpath (param "P2")))"#,
            r#"(deny network-outbound (remote unix-socket (subpath (param "P2"))))"#,
            r#"(allow file-read-data file-write* (subpath (param "P3")))"#,
            r#"(allow network-outbound (remote unix-socket (subpath (param "P3"))))"#,
            r#"(allow file-read-data (subpath (param "P4")))"#,
            r#"(deny file-write-unlink (literal (param "P5")))"#,
            r#"(deny file-write-unlink (literal (param "P6")))"#,
        ]
    );
}
