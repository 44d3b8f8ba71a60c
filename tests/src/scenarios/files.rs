use std::fs;
use std::os::unix::fs::{PermissionsExt, symlink};

use crate::support::*;

/// Saves `text` over the version with the digest `base`.
fn save(world: &World, id: &str, (path, text): (&str, &str), base: &Value) -> Process {
    let arguments = ["files", "save", "--json", "--base", base.as_str().unwrap(), id, "--", path];
    let mut command = world.command(World::program(), &arguments);
    command.stdin(fs::File::open(world.file("input", text)).unwrap());
    Process::start(command)
}

fn digest(world: &World, id: &str, path: &str) -> Value {
    world.ask(&["files", "show", id, path])["body"]["digest"].clone()
}

fn script(world: &World, name: &str, text: &str) -> String {
    let path = world.file(name, format!("#!/bin/sh\n{text}\n"));
    fs::set_permissions(&path, fs::Permissions::from_mode(0o755)).unwrap();
    path
}

#[test]
fn a_save_keeps_the_files_form_and_makes_a_done_items_proof_lapse_until_it_is_verified() {
    let world = World::new(Cast::usual());
    world.repository.write("notes.txt", "\u{feff}one\r\ntwo\nthree");
    let item = id(&world.run(DONE, &[]));
    assert_eq!(world.print(&["files", "show", &item, "notes.txt"]), "one\ntwo\nthree");
    let base = digest(&world, &item, "notes.txt");
    let saved = save(&world, &item, ("notes.txt", "ONE\ntwo\nthree"), &base).ends(0);
    assert_eq!(
        (world.repository.read("notes.txt"), &saved["atWork"]),
        ("\u{feff}ONE\r\ntwo\nthree".into(), &json!(null))
    );
    let after = world.show(&item);
    assert_eq!((&after["status"], &after["verified"]), (&json!("done"), &json!(0)));
    assert_eq!(each(&world.ask(&["diff", &item])["files"], "path"), ["greeting.txt"], "the edit is not the item's");
    assert_eq!(world.ask(&["verify", &item])["verified"], 1);

    let late = save(&world, &item, ("notes.txt", "from the old version"), &base).finish();
    assert_says(String::from_utf8_lossy(&late.stderr), "changed on disk");
    assert_eq!(digest(&world, &item, "notes.txt"), saved["digest"]);
}

#[test]
fn a_save_does_not_wait_for_a_run_and_the_run_cannot_overwrite_it_unseen() {
    let gate = Gate::default();
    let read = call("FileRead", json!({"file_path": "notes.txt"}));
    let overwrite = call("FileWrite", json!({"file_path": "notes.txt", "content": "the model's\n"}));
    let world = World::new(Cast::solo([read, gate.before(overwrite), mend(), finish(&[])]));
    world.repository.write("notes.txt", "old\n");
    let (_agent, item) = (world.serve(), world.add(&[]));
    gate.wait_for(1);
    assert_eq!(save(&world, &item, ("notes.txt", "mine\n"), &digest(&world, &item, "notes.txt")).ends(0)["atWork"], 1);
    gate.open();
    assert_eq!(world.wait(DONE, &item)["verified"], 1);
    assert_eq!(world.repository.read("notes.txt"), "mine\n");
}

#[test]
fn files_are_listed_found_and_renamed_and_no_path_leads_out() {
    let world = World::new(Cast::usual());
    let (item, secret) = (world.add(&["--draft"]), world.file("secret.txt", "helo\n"));
    symlink(&secret, world.repository.path().join("leak")).unwrap();
    world.print(&["files", "rename", &item, "--", "greeting.txt", "-新 folder/two\nlines"]);
    let listed = "-新 folder/\n.gitignore\ncheck.sh\nleak (a link that leads outside)\n";
    assert_eq!(world.print(&["files", "list", &item]), listed);
    assert_eq!(world.ask(&["files", "find", &item, "新two"])["paths"], json!(["-新 folder/two\nlines"]));
    assert_eq!(world.print(&["files", "search", &item, "HELO"]), "-新 folder/two\\nlines:1:helo\n");
    for path in ["leak", "../secret.txt", &secret] {
        assert_says(world.refuses(&["files", "show", &item, path]), "outside the workspace");
        assert_says(world.refuses(&["files", "open", &item, path]), "outside the workspace");
    }
}

#[cfg(target_os = "linux")]
#[test]
fn what_is_deleted_lies_in_the_trash_and_of_a_link_only_the_link() {
    let world = World::new(Cast::usual());
    let (item, secret) = (world.add(&["--draft"]), world.file("secret.txt", "kept\n"));
    symlink(&secret, world.repository.path().join("leak")).unwrap();
    world.repository.write("-a b\nc/笔记", "notes\n");
    for path in ["leak", "-a b\nc"] {
        world.print(&["files", "trash", &item, "--", path]);
    }
    let trash = world.home.with_file_name(".local/share/Trash/files");
    assert_eq!(fs::read_to_string(trash.join("-a b\nc/笔记")).unwrap(), "notes\n");
    assert_eq!((trash.join("leak").is_symlink(), fs::read_to_string(secret).unwrap()), (true, "kept\n".into()));
    assert!(!world.has("leak") && !world.has("-a b\nc"));
}

#[test]
fn a_file_goes_to_the_users_editor_as_one_argument_with_no_key_and_is_never_run() {
    let mut world = World::new(Cast::usual());
    let (item, name, told) = (world.add(&["--draft"]), "-x; touch ran $(touch ran).sh", world.file("told", ""));
    world.repository.write(name, "#!/bin/sh\ntouch ran\n");
    let editor = script(&world, "zed", &format!("printf '%s|' \"$SCENARIO_KEY\" \"$@\" >'{told}'"));
    let folder = editor.strip_suffix("/zed").unwrap();
    world.variables.extend([("PATH", format!("{folder}:/usr/bin:/bin")), ("VISUAL", "zed --wait".into())]);
    let (open, file) = (
        ["files", "open", &item, "--line", "2", "--", name],
        world.repository.path().canonicalize().unwrap().join(name),
    );
    let is_told = |expected: String| until("the editor is told", || fs::read_to_string(&told).unwrap() == expected);
    world.print(&open);
    is_told(format!("|{}:2|", file.display()));

    world.configure(&format!("[editor]\ncommand = '{editor} +{{line}}'"));
    world.print(&open);
    is_told(format!("|+2|{}|", file.display()));
    for (command, why) in [("xdg-open", "could run the file"), ("no-such-editor", "not on your PATH")] {
        world.configure(&format!("[editor]\ncommand = '{command}'"));
        assert_says(world.refuses(&open), why);
    }
    assert!(!world.has("ran") && !world.home.with_file_name("ran").exists());
}
