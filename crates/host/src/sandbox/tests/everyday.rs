//! Ordinary work goes on inside the sandbox.

use super::*;

impl Machine {
    /// The toolchains stay where they are installed, though the user's folder is new.
    fn with_toolchains() -> Self {
        let mut machine = Self::new();
        for (name, usual) in [("RUSTUP_HOME", ".rustup"), ("PYENV_ROOT", ".pyenv")] {
            let folder = std::env::var_os(name).unwrap_or_else(|| std::env::home_dir().unwrap().join(usual).into());
            machine.variables.push((name, folder));
        }
        let for_the_network =
            ["CARGO_HTTP_CAINFO", "NODE_EXTRA_CA_CERTS", "PIP_CERT", "SSL_CERT_FILE", "HTTPS_PROXY", "https_proxy"];
        machine.variables.extend(for_the_network.into_iter().filter_map(|name| Some((name, std::env::var_os(name)?))));
        machine
    }
}

#[tokio::test]
async fn files_devices_terminals_and_the_network_work() {
    let machine = Machine::new();
    let server = std::net::TcpListener::bind("127.0.0.1:0").unwrap();
    let command = format!(
        r#"mkdir -p src; made=$(mktemp); echo moved >$made; perl -e 'rename shift, "src/b" or die $!' $made
           : >a.txt; rm a.txt; ls / ~ ~/.local/share >/dev/null; head -c1 /dev/urandom >/dev/null
           exec 3<>/dev/ptmx 4<>/dev/tcp/127.0.0.1/{}; cat <(cat src/b) >/dev/stderr"#,
        server.local_addr().unwrap().port()
    );
    assert_eq!(machine.run(&command).await.unwrap(), "moved\n");
}

#[tokio::test]
async fn a_setting_that_the_user_saves_during_a_run_can_be_read() {
    let machine = Machine::new();
    let shell = machine.shell();
    machine.run_in(&shell, "true").await.unwrap();
    crate::files::write_atomically(&machine.path("user/notes.txt"), b"saved again").unwrap();
    assert_eq!(machine.run_in(&shell, "cat ~/notes.txt").await.unwrap(), "saved again");
}

#[tokio::test]
async fn git_commits_in_a_repository_a_subfolder_a_linked_worktree_and_a_submodule() {
    let mut machine = Machine::new();
    machine.put(&format!("{WORK}/part/a"), "");
    let repositories = "git init -q; git add .; git commit -qm First; git worktree add -q $DATA/worktrees/1
                        git clone -q . ~/library; git -c protocol.file.allow=always submodule -q add ~/library library";
    machine.prepare(repositories).await;
    for workspace in [WORK, &format!("{WORK}/part"), &format!("{HOME}/worktrees/1"), &format!("{WORK}/library")] {
        machine.rules.workspace = machine.path(workspace);
        let log = machine.run("echo $$ >new; git add new; git commit -qm Second; git log -1 --format=%s").await;
        assert_eq!(log.as_deref(), Ok("Second\n"), "{workspace}");
        machine.refuses("touch ../outside").await;
    }
}

#[tokio::test]
async fn caches_and_what_the_user_added_are_writable_but_programs_and_settings_are_not() {
    let mut machine = Machine::new();
    machine.put("user/.cargo/bin/cargo", "");
    machine.put("user/.gradle/init.d/a", "");
    machine.rules.writable = vec!["~/models".into()];
    machine.run("touch ~/.cargo/registry/a ~/.gradle/caches/a ~/models/a").await.unwrap();
    for path in [".cargo/bin/cargo", ".cargo/config.toml", ".gradle/init.d/a", ".bashrc"] {
        machine.refuses(&format!("echo x >>~/{path}")).await;
    }
}

#[tokio::test]
async fn cargo_test_and_npm_ci_work() {
    let machine = Machine::with_toolchains();
    machine.put("tmp/package/package.json", r#"{"name": "two", "version": "1.0.0"}"#);
    machine.put("tmp/package/index.js", "module.exports = 2");
    let command = "cargo init -q --lib --name sample; cargo test --offline --lib
                   tar -C $TMPDIR -czf two.tgz package; echo {} >package.json
                   npm install --offline ./two.tgz; npm ci --offline; node -p '\"two is \" + require(\"two\")'";
    let output = machine.run(command).await.unwrap();
    assert!(output.contains("1 passed") && output.ends_with("two is 2\n"), "{output}");
}

#[tokio::test]
#[ignore = "downloads from the registries of Cargo, npm and Python"]
async fn packages_are_downloaded_into_empty_caches_and_tested() {
    let machine = Machine::with_toolchains();
    machine.put(&format!("{WORK}/test_sum.py"), "def test_sum(tmp_path):\n    (tmp_path / 'a').write_text('a')\n");
    let command = "cargo init -q --lib --name sample; cargo add itoa; cargo test
                   echo {} >package.json; npm install ms; npm ci; node -e 'require(\"ms\")'
                   python3 -m venv .venv; .venv/bin/pip install -q pytest; .venv/bin/pytest -q test_sum.py";
    let output = machine.run(command).await.unwrap();
    assert!(output.matches("1 passed").count() == 2 && machine.sandbox().advice(&output).is_none(), "{output}");
    for cache in [".cargo/registry", ".npm/_cacache"] {
        assert!(fs::read_dir(machine.path("user").join(cache)).unwrap().count() > 0, "{cache}");
    }
}
