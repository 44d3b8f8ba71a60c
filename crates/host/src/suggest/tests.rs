//! Suggestions and named files, on real folders.

use std::fs;

use super::*;

type Files<'a> = &'a [(&'a str, &'a str)];

/// The files as given, and as an editor on Windows saves them.
fn folders(files: Files) -> [tempfile::TempDir; 2] {
    [("", "\n"), ("\u{feff}", "\r\n")].map(|(mark, line_end)| {
        let folder = tempfile::tempdir().unwrap();
        for (path, content) in files {
            let path = folder.path().join(path);
            fs::create_dir_all(path.parent().unwrap()).unwrap();
            fs::write(path, format!("{mark}{}", content.replace('\n', line_end))).unwrap();
        }
        folder
    })
}

#[test]
fn each_kind_of_project_suggests_its_own_commands() {
    let jest = ("package.json", r#"{"scripts": {"test": "jest"}}"#);
    let cases: &[(Files, &[&str])] = &[
        (&[("README.md", "")], &[]),
        (&[("Cargo.toml", "[package]\n")], &["cargo test < Cargo.toml"]),
        (&[("Cargo.toml", "[workspace]\n")], &["cargo test --workspace < Cargo.toml"]),
        (&[("go.mod", "module a\n")], &["go test ./... < go.mod"]),
        (&[jest], &["npm test < package.json"]),
        (&[jest, ("pnpm-lock.yaml", "")], &["pnpm test < package.json"]),
        (&[jest, ("yarn.lock", "")], &["yarn test < package.json"]),
        (&[jest, ("bun.lock", "")], &["bun run test < package.json"]),
        (
            &[("package.json", r#"{"packageManager": "yarn@4.1.0", "scripts": {"check": "tsc", "dev": "vite"}}"#)],
            &["yarn run check < package.json"],
        ),
        (&[("package.json", r#"{"scripts": {"test": "react-scripts test"}}"#)], &["CI=true npm test < package.json"]),
        (&[("package.json", r#"{"scripts": {"test": "echo \"Error: no test specified\" && exit 1"}}"#)], &[]),
        (&[("package.json", r#"{"scripts": {"test": "jest --watch", "lint": "eslint --fix .", "build": ""}}"#)], &[]),
        (&[("package.json", r#"{"scripts": ["test"]}"#)], &[]),
        (&[("package.json", "{"), ("Cargo.toml/a", "")], &[]),
        (&[("pyproject.toml", "[project]\n")], &[]),
        (&[("pyproject.toml", "[tool.pytest.ini_options]\n"), ("uv.lock", "")], &["uv run pytest < pyproject.toml"]),
        (&[("setup.cfg", "[tool:pytest]\n")], &["python3 -m pytest < setup.cfg"]),
        (&[("tests/test_a.py", ""), (".venv/bin/python", "")], &[".venv/bin/python -m pytest < tests/test_a.py"]),
        (&[("Makefile", ".PHONY: test\ntest := a\n# check:\nall:\n\techo lint: no\n")], &[]),
        (
            &[("Makefile", "lint:\n\truff\nall test: a\n"), ("package.json", r#"{"scripts": {"build": "tsc"}}"#)],
            &["make test < Makefile", "npm run build < package.json", "make lint < Makefile"],
        ),
    ];
    for (files, expected) in cases {
        for folder in folders(files) {
            let found: Vec<_> =
                checks(folder.path()).iter().map(|it| format!("{} < {}", it.command, it.source)).collect();
            assert_eq!(found, *expected, "{files:?}");
        }
    }
}

#[test]
fn a_member_of_a_monorepo_uses_the_manager_at_the_top() {
    let files = [(".git/HEAD", ""), ("pnpm-lock.yaml", ""), ("web/package.json", r#"{"scripts": {"test": "jest"}}"#)];
    assert_eq!(checks(&folders(&files)[0].path().join("web"))[0].command, "pnpm test");
}

#[test]
fn tests_and_their_configuration_are_told_from_other_files() {
    let tests = "tests/a.rs src/tests.rs Test/a.cs test_calc.py calc_test.go a/b.test.tsx a.spec.js a_spec.rb test.sh \
                 src/ParserTest.java App.Tests/A.cs pkg/conftest.py pytest.ini jest.config.js vitest.config.ts \
                 .mocharc.yml __snapshots__/a a.snap testdata/in.txt 模块/test_计算.py";
    let others = "src/main.rs latest.py contest.c attest/a.rs testimony.py inspect.js docs/test-plan.md Cargo.toml";
    assert_eq!(tests.split(' ').filter(|path| !is_test_path(path)).collect::<Vec<_>>(), [""; 0]);
    assert_eq!(others.split(' ').filter(|path| is_test_path(path)).collect::<Vec<_>>(), [""; 0]);
}

#[test]
fn a_command_names_files_itself_and_through_scripts_and_recipes() {
    let package = r#"{"scripts": {"pretest": "node a.js", "test": "npm run unit", "unit": "node b.js && npm test",
        "other": "node 'my 检查.sh'", "all": "make"}}"#;
    let makefile = "RUN := sh\nLOOP = $(LOOP) $(LOOP)\ninclude more.mk\n.PHONY: all\nall: ; node a.js $(LOOP)\n\
                    test: unit calc.py\n\t@$(RUN) \\\n\t  $(SCRIPT)\n\t$(MAKE) -C sub\nunit: b.js test\n\tnode $<\n";
    let empty = ["a.js", "b.js", "check.sh", "my 检查.sh", "calc.py", "out.log", "sub/check.sh", "sub/t.py"];
    let mut files = empty.map(|name| (name, "")).to_vec();
    files.extend([("package.json", package), ("Makefile", makefile), ("more.mk", "SCRIPT ?= ./check.sh\n")]);
    files.push(("sub/Makefile", "go:\n\tpython3 t.py\n"));
    let cases: &[(&str, &[&str])] = &[
        ("true", &[]),
        ("./check.sh;sh \"my 检查.sh\" missing.sh sub", &["check.sh", "my 检查.sh"]),
        ("cd sub && ./check.sh ../a.js", &["a.js", "sub/check.sh"]),
        ("node --require=a.js <b.js >> out.log 2>&1 # not calc.py, it's fine", &["a.js", "b.js"]),
        ("pytest sub/t.py::test_one", &["sub/t.py"]),
        ("python3 -m unittest sub.t", &["sub/t.py"]),
        ("bash -ec 'cd sub; sh check.sh'", &["sub/check.sh"]),
        ("node --test *.js", &["a.js", "b.js"]),
        ("sh /bin/sh 'unclosed", &[]),
        ("CI=1 timeout 60 npm test", &["a.js", "b.js", "package.json"]),
        ("cd sub; yarn other", &["my 检查.sh", "package.json"]),
        ("pnpm run all", &["Makefile", "a.js", "more.mk", "package.json"]),
        ("make -j 4 test", &["Makefile", "b.js", "check.sh", "more.mk", "sub/Makefile", "sub/t.py"]),
    ];
    for folder in folders(&files) {
        for (command, expected) in cases {
            assert_eq!(named_files(command, folder.path()), *expected, "{command}");
        }
        assert_eq!(named_files("sh ../check.sh t.py", &folder.path().join("sub")), ["t.py"]);
        std::os::unix::fs::symlink("check.sh", folder.path().join("link")).unwrap();
        assert_eq!(named_files(&format!("{}/link", folder.path().display()), folder.path()), ["check.sh", "link"]);
    }
}
