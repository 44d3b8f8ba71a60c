//! Goes on with all that a released home holds. It serves every release, so it only asks for what the first one wrote.

use std::fs;

use super::stage::path;
use super::{ANY_PART, COMMENT, answer_to, title_in};
use crate::scenarios::away::alerts;
use crate::support::*;

/// Its executors take an Action up wherever it stands.
pub fn cast() -> Cast {
    let executor = line(|request| match request.last_result().contains("went on") {
        true => finish(&[]).say(request),
        false => shell(&format!("echo went on | tee -a {}.txt", title_in(request))).say(request),
    });
    let refusal = Answer::refuse(401, "authentication_error", "No such key");
    Cast::new(plain_coordinator(&[part("solo", "implement", "shared")]))
        .talking("Poet", [words("Still three."), refusal.into()])
        .when(ANY_PART, [executor])
}

fn text_of(name: &str) -> String {
    fs::read_to_string(path(name)).unwrap_or_default()
}

/// The ids of the items, by their titles.
fn items(world: &World) -> impl Fn(&str) -> String + use<> {
    let all = world.ask(&["list"]);
    move |title| id(all.as_array().unwrap().iter().find(|item| item["title"] == title).unwrap())
}

fn finish_the_items(world: &World, item: impl Fn(&str) -> String) {
    let ways = [
        ("waiting", "reply", " Any --action 1"),
        ("crashed", "reply", " Yes --action 1"),
        ("stopped", "resume", ""),
        ("draft", "start", ""),
    ];
    for (title, command, rest) in ways {
        answer_to(world, &format!("{command} {}{rest}", item(title)));
        world.wait(DONE, &item(title));
        assert_eq!(text_of(&format!("project/{title}.txt")), "went on\n");
    }
    let taken_up = world.requests_of("waiting")[0].text();
    for held in ["Which word?", "data:image/png;base64,", "Mind the gap.", "How a release is made."] {
        assert_says(&taken_up, held);
    }
    assert_eq!(each(&world.ask(&["diff", &item("waiting")])["files"], "path"), ["half.txt", "waiting.txt"]);

    assert_eq!(world.ask(&["apply", &item("carried")])["paths"], json!(["apart.txt", "carried.txt"]));
    assert_eq!(world.show(&item("apart"))["unapplied"], false);
    assert_eq!(world.ask(&["undo", &item("rich")])["paths"], json!(["rich.txt"]));
    let discard = id(&world.ask(&["git", &item("rich")])["discards"][0]);
    world.ask(&["git", &item("rich"), "restore", &discard]);
    assert_eq!([text_of("project/carried.txt"), text_of("project/scrap.txt")], ["word\n", "An idea.\n"]);

    let resumed = world.ask(&["resume-all"]);
    assert_eq!([each(&resumed["items"], "title"), each(&resumed["schedules"], "status")], [["timed"], ["active"]]);
}

/// Gives what the commands printed whose JSON is the command line's own, and no type of the API.
pub fn go_on(world: &World) -> Value {
    world.ask(&["config", "set", "providers.test.base_url", &world.model.url()]);
    world.ask(&["config", "set", "notifications.command", "cat >> alerts"]);
    assert_says(text_of("home/config.toml"), COMMENT);
    world.ask(&["mcp", "deny", "weather"]);
    let (agent, item) = (world.serve(), items(world));
    let watch = world.start(&["watch"]);
    until("it watches", || watch.printed().contains("connected"));
    until("the alert that was left is handed on", || alerts(world)[0]["title"] == "nightly");
    finish_the_items(world, &item);

    let mut shapes = json!({});
    let session = id(&world.ask(&["session", "list"])["sessions"][0]);
    shapes["chat"] = world.chat(0, &["And now?", "--session", &session]).1;
    for held in ["There are three numbats.", "Mind the animals.", "You rhyme."] {
        assert_says(world.asked_of("Poet")[0].text(), held);
    }
    shapes["chat that fails"] = world.chat(1, &["And now?", "--session", &session]).1;
    world.ask(&["session", "merge", &session]);
    assert_eq!(text_of("project/poem.txt"), "word\n");

    let (rich, schedule) = (item("rich"), id(&world.ask(&["schedule", "list"])[0]));
    let terminal = id(&world.ask(&["terminal", "open", &rich]));
    world.ask(&["schedule", "cancel", &schedule]);
    let commands = [
        ("status", String::new()),
        ("test-alert", String::new()),
        ("agent list", String::new()),
        ("agent add", "far --ssh far.invalid --no-test".into()),
        ("agent remove", "far".into()),
        ("terminal send", format!("{terminal} true")),
        ("terminal read", terminal.clone()),
        ("terminal close", terminal),
        ("attachment", format!("{rich} 1 --output saved.tmp")),
        ("files rename", format!("{rich} saved.tmp renamed.tmp")),
        ("schedule preview", "--every day --at 09:00 --zone UTC".into()),
        ("schedule delete", schedule),
        ("session export", session.clone()),
        ("session delete", session),
        ("project remove", "Zoo".into()),
        ("delete", item("cancelled")),
        ("backup", ".".into()),
    ];
    for (command, rest) in commands {
        shapes[command] = answer_to(world, format!("{command} {rest}").trim_end());
    }

    agent.terminate();
    until("the watcher notices", || watch.printed().contains("disconnected"));
    let printed = String::from_utf8(watch.terminate().stdout).unwrap();
    let lines = printed.lines().map(|line| serde_json::from_str::<Value>(line).unwrap());
    shapes["watch"] = lines.filter(|line| line["type"].as_str().unwrap().ends_with("connected")).collect();
    shapes["status with no Agent"] = world.ends(1, &["status"]);
    let restored = world.ask(&["restore", shapes["backup"]["path"].as_str().unwrap()]);
    shapes["restore"] = restored;
    shapes
}
