use rustix::process::{Signal, kill_process};

use crate::support::*;

fn far<'a>(arguments: &[&'a str]) -> Vec<&'a str> {
    [arguments, &["--agent", "far"]].concat()
}

fn count(machine: &Machine) -> usize {
    machine.world.ask(&["list"]).as_array().unwrap().len()
}

/// Holds back the first line that has `words`, and all after it, and leaves the file `held`.
fn holding(words: &str) -> String {
    let hold = "[ -e ~/held ] || { touch ~/held; cat >/dev/null; exit; }";
    format!(r#"while IFS= read -r line; do case $line in *'{words}'*) {hold};; esac; printf '%s\n' "$line"; done"#)
}

#[test]
fn an_agent_is_added_started_on_demand_and_does_the_work_there_with_its_own_key() {
    let (machine, mut laptop) = (Machine::new(Cast::usual()), World::new(Cast::usual()));
    laptop.variables = vec![("SCENARIO_KEY", "sk-of-the-laptop-0123456789".into())];
    machine.put("ssh_config", &(machine.read("ssh_config") + "SendEnv *\n"));
    machine.put("sshd_config", &(machine.read("sshd_config") + "AcceptEnv SCENARIO_KEY WORKCENTER_HOME\n"));
    machine.log_in_with(r#"env > ~/variables; printf 'Welcome\n{"motd": \377} no line end'; wc "$@""#);
    let config = machine.path("ssh_config");
    let add = ["agent", "add", "Far", "--ssh", "box", "--ssh-arg", "-F", "--ssh-arg", config.to_str().unwrap()];
    assert_says(laptop.refuses(&[&add[..], &["--program", "~/missing"]].concat()), "has no program `~/missing`");
    assert_says(laptop.refuses(&far(&["list"])), "There is no Agent called far, only local");
    laptop.ask(&[&add[..], &["--program", "~/my program", "--no-test"]].concat());
    assert_says(&laptop.ends(1, &far(&["status"]))["problem"], "no Agent is running there");
    assert_eq!(machine.pid(), None);

    let notes = laptop.file("笔记 1.txt", "Mind the spelling.");
    let item = laptop.run(DONE, &far(&["--dir", machine.dir(), "--attach", &notes]));
    assert_eq!(
        (&item["criteria"][0]["basis"], &item["attachments"][0]["name"]),
        (&json!("proven"), &json!("笔记 1.txt"))
    );
    assert_eq!([&machine.world, &laptop].map(|world| world.repository.read("greeting.txt")), ["hello\n", "helo\n"]);
    assert_says(machine.world.reports()[0].header("authorization").unwrap(), KEY);
    let sent = machine.read("variables");
    assert!(sent.contains("WORKCENTER_HOME") && !sent.contains("sk-of-the-laptop"), "{sent}");
    assert_eq!((laptop.ask(&["list"]), count(&machine)), (json!([]), 1));

    assert_eq!(each(&laptop.ask(&["agent", "list"]), "running"), ["false", "true"]);
    assert_says(laptop.refuses(&far(&["add", GOAL])), "name its folder with a whole path");
    std::fs::create_dir_all(machine.path("Projects/.git")).unwrap();
    let folders = laptop.ask(&far(&["folders"]));
    assert_eq!(
        (each(&folders["folders"], "name"), &folders["folders"][0]["isRepository"]),
        (vec!["Projects".into()], &json!(true))
    );
    assert_says(laptop.refuses(&far(&["folders", "~/absent"])), "absent");
    laptop.ask(&["agent", "remove", "far"]);
    assert!(machine.pid().is_some());
}

#[test]
fn a_run_goes_on_while_the_link_is_cut_and_is_found_done_once() {
    let gate = Gate::default();
    let machine = Machine::new(Cast::solo([shell("echo once >> ran.tmp"), gate.before(mend()), finish(&[])]));
    let laptop = machine.laptop();
    let run = laptop.start(&far(&["run", GOAL, "--check", CHECK, "--dir", machine.dir(), "--json"]));
    gate.wait_for(1);
    machine.without_network(|| {
        gate.open();
        until("it is done there", || machine.world.ask(&["list"])[0]["status"] == "done");
    });
    assert_eq!(each(&run.ends(DONE)["actions"][0]["runs"], "status"), ["completed"]);
    assert_eq!((count(&machine), machine.world.repository.read("ran.tmp")), (1, "once\n".into()));
}

#[test]
fn a_change_is_made_once_whether_the_request_or_its_answer_was_lost() {
    let lose_answer = format!(r#"wc "$@" | {}"#, holding(r#""response":{"type":"item""#));
    let lose_request = format!(r#"{} | wc "$@""#, holding(r#""type":"create""#));
    for (script, made_before) in [(lose_answer, 1), (lose_request, 0)] {
        let machine = Machine::new(Cast::usual());
        let laptop = machine.laptop();
        machine.log_in_with(&script);
        let run = laptop.start(&far(&["run", GOAL, "--check", CHECK, "--dir", machine.dir(), "--json"]));
        until("the line is held", || machine.path("held").exists());
        machine.without_network(|| assert_eq!(count(&machine), made_before));
        run.ends(DONE);
        assert_eq!(count(&machine), 1);
    }
}

#[test]
fn a_change_with_no_request_id_is_not_sent_again() {
    let machine = Machine::new(Cast::usual());
    let (laptop, item) = (machine.laptop(), machine.world.add(&["--draft"]));
    machine.log_in_with(&format!(r#"wc "$@" | {}"#, holding(r#""type":"terminal""#)));
    let open = laptop.start(&far(&["terminal", "open", &item]));
    until("the answer is held", || machine.path("held").exists());
    machine.cut();
    assert_says(String::from_utf8_lossy(&open.finish().stderr), "whether this was done is not known");
    assert_eq!(laptop.ask(&far(&["terminal", "list"])).as_array().unwrap().len(), 1);
}

#[test]
fn an_agent_that_dies_there_is_started_again_by_whoever_waits() {
    let gate = Gate::default();
    let machine = Machine::new(Cast::solo([mend(), gate.before(finish(&[]))]));
    let laptop = machine.laptop();
    let item = laptop.add(&far(&["--dir", machine.dir()]));
    gate.wait_for(1);
    let watch = laptop.start(&far(&["watch", &item]));
    until("it watches", || watch.printed().contains("connected"));
    kill_process(machine.pid().unwrap(), Signal::KILL).unwrap();
    gate.wait_for(2);
    gate.open();
    let printed = String::from_utf8(watch.finish().stdout).unwrap();
    let last: Value = serde_json::from_str(printed.lines().last().unwrap()).unwrap();
    assert_eq!((printed.contains("disconnected"), &last["item"]["status"]), (true, &json!("done")));
}

#[test]
fn connect_answers_a_script_and_takes_the_home_from_a_temporary_host() {
    let gate = Gate::default();
    let machine = Machine::new(Cast::solo([mend(), gate.before(finish(&[]))]));
    let run = machine.world.start(&["run", GOAL, "--check", CHECK, "--request-id", "mine", "--json"]);
    gate.wait_for(1);
    let applied = |id| json!({"type": "applied", "requestId": id});
    let values = machine.world.exchange(&[json!({"type": "status"}), applied("mine"), applied("other")]);
    assert_eq!([&values[0]["host"], &values[1], &values[2]], [&json!("serve"), &json!(true), &json!(false)]);
    gate.open();
    run.ends(DONE);
}

#[test]
fn connect_leaves_the_start_to_systemd_where_the_unit_is_enabled() {
    let mut world = World::new(Cast::usual());
    let stand_in = format!(
        "#!/bin/sh\necho \"$*\" >> ~/asked; [ $2 = start ] || exit 0\nsetsid '{}' serve >/dev/null 2>&1 &\necho $! > ~/unit",
        World::program().display()
    );
    let (source, folder) = (world.file("stand-in", stand_in), world.home.parent().unwrap().to_owned());
    assert!(
        world.command("install", &[&source, &format!("{}/systemctl", folder.display())]).status().unwrap().success()
    );
    let path = format!("{}:{}", folder.display(), std::env::var("PATH").unwrap());
    world.file(".profile", format!("PATH='{path}'"));
    world.variables.extend([("WORKCENTER_HOME", String::new()), ("PATH", path)]);
    let pid = world.exchange(&[json!({"type": "status"})])[0]["pid"].as_i64().unwrap();
    kill_process(rustix::process::Pid::from_raw(pid as i32).unwrap(), Signal::KILL).unwrap();
    let read = |name| std::fs::read_to_string(folder.join(name)).unwrap();
    assert_eq!(read("asked"), "--user --quiet is-enabled workcenter\n--user start workcenter\n");
    assert_eq!(read("unit").trim(), pid.to_string());
}
