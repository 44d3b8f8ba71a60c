//! The Workbench's Git, in the user's own repository.

use std::fs;
use std::os::unix::fs::PermissionsExt;

use crate::support::*;

/// A draft, which is enough to name the folder.
pub struct Bench {
    pub world: World,
    pub item: String,
}

impl Bench {
    pub fn new() -> Self {
        Self::of(World::new(Cast::usual()))
    }

    pub fn of(world: World) -> Self {
        Self { item: world.add(&["--draft"]), world }
    }

    #[track_caller]
    pub fn ends(&self, code: i32, arguments: &[&str]) -> Value {
        self.world.ends(code, &[&["git", &self.item], arguments].concat())
    }

    #[track_caller]
    pub fn git(&self, arguments: &[&str]) -> Value {
        self.world.start(&[&["--json", "git", &self.item], arguments].concat()).ends(0)
    }

    #[track_caller]
    pub fn refuses(&self, arguments: &[&str]) -> String {
        let said = self.world.refuses(&[&["git", &self.item], arguments].concat());
        said.split_whitespace().collect::<Vec<_>>().join(" ")
    }

    pub fn own(&self, arguments: &[&str]) -> String {
        self.world.repository.git(arguments)
    }

    pub fn write(&self, path: &str, content: impl AsRef<[u8]>) {
        self.world.repository.write(path, content);
    }

    pub fn commit(&self, path: &str, content: impl AsRef<[u8]>) {
        self.write(path, content);
        self.own(&["add", "--all"]);
        self.own(&["commit", "--quiet", "--message", path]);
    }

    pub fn hook(&self, name: &str, body: &str) {
        self.write(&format!(".git/hooks/{name}"), format!("#!/bin/sh\n{body}\n"));
        let path = self.world.repository.path().join(".git/hooks").join(name);
        fs::set_permissions(path, fs::Permissions::from_mode(0o755)).unwrap();
    }

    fn bytes(&self, path: &str) -> Vec<u8> {
        fs::read(self.world.repository.path().join(path)).unwrap()
    }

    fn staged(&self, path: &str) -> Vec<u8> {
        self.world.command("git", &["cat-file", "blob", &format!(":0:{path}")]).output().unwrap().stdout
    }

    fn hunks(&self, arguments: &[&str]) -> Vec<String> {
        serde_json::from_value(self.git(&[&["diff"], arguments].concat())["hunks"].clone()).unwrap()
    }
}

/// Latin-1, with Windows line ends and none after the last line.
fn awkward(first: &str, last: &str) -> Vec<u8> {
    [first.as_bytes(), &b"\r\ncaf\xe9 ".repeat(12), b"\r\n", last.as_bytes()].concat()
}

#[test]
fn a_hunk_moves_alone_and_keeps_every_byte_whatever_the_settings() {
    let (bench, name) = (Bench::new(), "-a [b]*\n\"说明\".txt");
    for setting in ["diff.noprefix=true", "color.ui=always", "diff.context=0", "apply.whitespace=fix"] {
        let (key, value) = setting.split_once('=').unwrap();
        bench.own(&["config", key, value]);
    }
    bench.write(name, awkward("one", "two"));
    bench.commit("other", "");
    bench.write(name, awkward("ONE \r\nmore", "TWO"));
    let hunks = bench.hunks(&["--", name]);
    assert_eq!(hunks.len(), 2);

    bench.git(&["stage", "--hunk", &hunks[1], "--", name]);
    assert_eq!(bench.staged(name), awkward("one", "TWO"));
    assert_says(bench.refuses(&["stage", "--hunk", &hunks[1], "--", name]), "has changed since");
    bench.git(&["unstage", "--hunk", &bench.hunks(&["--staged", "--", name])[0], "--", name]);
    assert_eq!(bench.staged(name), awkward("one", "two"));

    let discarded = bench.git(&["discard", "--hunk", &hunks[0], "--", name]);
    assert_eq!(bench.bytes(name), awkward("one", "TWO"));
    bench.git(&["restore", discarded["discard"].as_str().unwrap()]);
    assert_eq!(bench.bytes(name), awkward("ONE \r\nmore", "TWO"));
}

#[test]
fn a_hunk_lands_on_its_own_lines_though_others_look_the_same() {
    let bench = Bench::new();
    let block = |middle: &str| format!("a\nb\nc\n{middle}\nd\ne\nf\ng\n");
    let file = |top: &str, middle: &str| format!("{top}{}{}{}", "1\n2\n3\n4\n5\n6\n7\n8\n", block(middle), block("x"));
    bench.commit("f", file("", "x"));
    bench.write("f", file(&"new\n".repeat(8), "y"));
    bench.git(&["stage", "f", "--hunk", &bench.hunks(&["f"])[1]]);
    assert_eq!(bench.staged("f"), file("", "y").as_bytes());
}

#[test]
fn new_deleted_and_renamed_files_go_in_and_out_of_the_index_by_their_exact_names() {
    let (bench, poem) = (Bench::new(), awkward("one", "two"));
    bench.commit("old name", &poem);
    bench.own(&["mv", "old name", "new*"]);
    bench.write("new*", awkward("one", "TWO"));
    bench.write("newer", "\0binary");
    bench.write("-", "dash\n");
    fs::remove_file(bench.world.repository.path().join("check.sh")).unwrap();
    assert_says(&bench.git(&["diff", "-"])["patch"], "+dash");

    bench.git(&["stage", "new*", "check.sh"]);
    let status = bench.git(&[]);
    let renamed = json!({"path": "new*", "from": "old name", "mark": "renamed"});
    assert_eq!(status["staged"]["files"], json!([{"path": "check.sh", "from": null, "mark": "deleted"}, renamed]));
    assert_eq!(each(&status["unstaged"]["files"], "path"), ["-", "newer"]);
    bench.git(&["unstage", "new*", "--hunk", &bench.hunks(&["--staged", "new*"])[0]]);
    assert_eq!(bench.staged("new*"), poem);

    bench.git(&["unstage", "--all"]);
    assert_eq!(bench.own(&["diff", "--cached", "--name-only"]), "");
    assert_says(bench.refuses(&["stage", "../outside"]), "no path from the repository's root");
    assert_says(bench.refuses(&["stage", "greeting.txt"]), "has no unstaged change");
}

#[test]
fn a_discard_spares_what_it_cannot_keep_and_comes_back_beside_later_edits() {
    let bench = Bench::new();
    let root = bench.world.repository.path();
    bench.write("greeting.txt", "mine\n");
    bench.write("notes/deep/new.md", "an idea");
    fs::File::create(root.join("huge.bin")).unwrap().set_len(600_000_000).unwrap();
    bench.own(&["init", "--quiet", "inner"]);
    fs::remove_file(root.join("check.sh")).unwrap();
    bench.write("check.sh/ignored.tmp", "precious");
    assert_says(&bench.git(&["diff", "huge.bin"])["patch"], "Binary files");

    let outcome = bench.git(&["discard", "--all"]);
    assert_eq!(outcome["left"]["named"], json!(["huge.bin", "inner/", "check.sh"]));
    assert_eq!((bench.bytes("greeting.txt"), bench.world.has("notes")), (b"helo\n".into(), false));
    assert_eq!((bench.bytes("check.sh/ignored.tmp"), bench.world.has("huge.bin")), (b"precious".into(), true));

    bench.write("greeting.txt", "later\n");
    let listed = each(&bench.git(&[])["discards"], "id");
    assert_eq!(bench.git(&["restore", &listed[0]])["conflicts"]["named"], json!(["greeting.txt"]));
    let both = bench.world.repository.read("greeting.txt");
    assert!(both.contains("later\n") && both.contains("mine\n"), "{both}");
    assert_eq!(bench.bytes("notes/deep/new.md"), b"an idea");
    assert_says(bench.refuses(&["restore", &listed[0]]), "no discard");
}

#[test]
fn of_ten_thousand_new_files_half_are_listed_and_the_rest_are_counted() {
    let bench = Bench::new();
    (0..10_000).for_each(|number| bench.write(&format!("many/{number}"), ""));
    let unstaged = &bench.git(&[])["unstaged"];
    assert_eq!((unstaged["files"].as_array().unwrap().len(), unstaged["count"].as_u64()), (5_000, Some(10_000)));
    assert!(bench.world.print(&["git", &bench.item]).contains("and 5,000 others"));
}

#[test]
fn a_repository_with_no_commit_gets_its_first_on_trunk() {
    let bench = Bench::new();
    bench.own(&["checkout", "--quiet", "--orphan", "trunk"]);
    let status = bench.git(&[]);
    assert_eq!((&status["branch"], &status["commit"]), (&json!("trunk"), &Value::Null));
    assert_eq!(bench.git(&["log"])["commits"], json!([]));
    bench.git(&["unstage", "--all"]);
    assert_says(bench.refuses(&["commit", "-m", "Begin"]), "Nothing is staged");
    bench.git(&["stage", "greeting.txt"]);
    assert_says(&bench.git(&["diff", "--staged", "greeting.txt"])["patch"], "+helo");
    assert_says(bench.refuses(&["commit", "-m", " \n"]), "needs a message");
    bench.git(&["commit", "-m", "#1 Begin\r\n\r\n$(a) 正文"]);

    let shown = bench.git(&["show", "HEAD"]);
    assert_eq!((&shown["subject"], &shown["body"]), (&json!("#1 Begin"), &json!("$(a) 正文")));
    assert_eq!(
        (&shown["refs"], each(&shown["changes"]["files"], "path")),
        (&json!(["trunk"]), vec!["greeting.txt".into()])
    );
    assert_says(&bench.git(&["diff", "--commit", "HEAD", "greeting.txt"])["patch"], "+helo");
    assert_says(bench.refuses(&["push"]), "no remote");
}

#[test]
fn reading_leaves_the_index_alone_and_works_while_it_is_locked() {
    let bench = Bench::new();
    // The same content with a new time is what makes `git status` write the index.
    bench.write("check.sh", bench.bytes("check.sh"));
    let file = fs::File::open(bench.world.repository.path().join("check.sh")).unwrap();
    file.set_modified(std::time::UNIX_EPOCH + std::time::Duration::from_secs(1_000_000)).unwrap();
    bench.write("greeting.txt", "hi\n");
    let index = bench.bytes(".git/index");
    assert_eq!(each(&bench.git(&[])["unstaged"]["files"], "path"), ["greeting.txt"]);
    assert_says(&bench.git(&["diff", "greeting.txt"])["patch"], "+hi");
    assert_eq!(bench.bytes(".git/index"), index);
    bench.write(".git/index.lock", "");
    assert_eq!(bench.git(&[])["unstaged"]["count"], 1);
    assert_says(bench.refuses(&["stage", "--all"]), "index.lock");
}

#[test]
fn git_is_offered_only_at_a_repositorys_root() {
    let world = World::new(Cast::usual());
    world.repository.write("part/file", "");
    let item = world.add(&["--draft", "--dir", "part"]);
    assert_says(Bench { world, item }.refuses(&["stage", "--all"]), "only at a repository's root");
}

#[test]
fn files_are_not_discarded_under_a_run_but_can_be_staged() {
    let gate = Gate::default();
    let world = World::new(Cast::solo([mend(), gate.before(finish(&[]))]));
    let _agent = world.serve();
    let bench = Bench { item: world.add(&[]), world };
    gate.wait_for(1);
    assert_says(bench.refuses(&["discard", "--all"]), "is at work in");
    bench.git(&["stage", "--all"]);
    assert_eq!(bench.staged("greeting.txt"), b"hello\n");
    gate.open();
}
