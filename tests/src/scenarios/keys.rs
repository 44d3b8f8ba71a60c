use super::pulls::PR;
use crate::support::*;

/// A command that prints `then`, in which `$n` counts its runs; and the file that has a line for each.
fn counting(world: &World, then: &str) -> (String, String) {
    let count = world.file("count", "");
    (format!("echo >> {count}; n=$(grep -c ^ {count}); {then}"), count)
}

fn runs(count: &str) -> usize {
    std::fs::read_to_string(count).unwrap().lines().count()
}

fn with_key_command(cast: Cast, then: &str) -> (World, String) {
    let world = World::new(cast);
    let (url, (command, count)) = (world.model.url(), counting(&world, then));
    let provider = format!("protocol = 'openai-chat'\nbase_url = '{url}'\napi_key_command = '{command}'");
    world.put("config.toml", &format!("[providers.test]\n{provider}\n[models]\nprimary = 'test/x'"));
    (world, count)
}

fn only_for(key: &'static str, then: Line) -> Line {
    line(move |request| match request.key.as_deref() == Some(key) {
        true => then.say(request),
        false => Answer::refuse(401, "authentication_error", "The token has expired"),
    })
}

#[test]
fn a_printed_key_is_renewed_each_time_that_it_expires_and_the_run_goes_on() {
    let cast = Cast::solo([only_for("number-2", mend()), only_for("number-3", finish(&[]))]);
    let (world, count) = with_key_command(cast, "echo number-$n");
    assert_eq!(each(&world.run(DONE, &[])["actions"][0]["runs"], "status"), ["completed"]);
    let sent = Vec::from_iter(world.requests_of("solo").into_iter().filter_map(|request| request.key));
    assert_eq!(sent, ["number-1", "number-2", "number-2", "number-3"]);
    assert_eq!(runs(&count), 3);
}

#[test]
fn a_key_that_renewing_does_not_mend_needs_a_person() {
    for (then, requests) in [("echo number-$n", 2), ("echo the-same-key", 1), ("test $n = 1 && echo only-once", 1)] {
        let (world, count) = with_key_command(Cast::solo([only_for("another", mend())]), then);
        assert_says(&world.run(NEEDS_A_PERSON, &[])["attention"], "The token has expired");
        assert_eq!((world.requests_of("solo").len(), runs(&count)), (requests, 2), "{then}");
    }
}

#[test]
fn a_key_command_that_fails_is_named_by_its_setting() {
    let (world, _) = with_key_command(Cast::usual(), "exit 7");
    let item = world.run(NEEDS_A_PERSON, &[]);
    assert_says(&item["attention"], "Its api_key_command gave none. The command failed with exit code 7.");
}

#[test]
fn a_forges_printed_token_is_renewed_when_it_has_expired() {
    let project = Project::new(Cast::usual());
    let (world, url) = (&project.world, &project.relay.url);
    // The first run is for creating the item, and the second for publishing it.
    let (command, count) = counting(world, "test $n = 2 && echo expired-token || echo $TEA");
    world.configure(&format!("[forges.tea]\nkind = 'gitea'\nbase_url = '{url}'\ntoken_command = '{command}'"));
    world.wait(DONE, &world.add(&PR));
    assert_eq!((project.hosted.pulls().len(), runs(&count)), (1, 3));
}

#[test]
fn a_folder_gets_its_own_secrets_and_no_others_and_none_is_shown_to_the_model() {
    let mut world = World::new(Cast::solo([shell("echo \"$DATABASE_URL|$SHOP|$BLOG|\""), mend(), finish(&[])]));
    let address = "postgres://app:word@db.invalid/app";
    world.variables.extend(
        [("DATABASE_URL", address), ("SHOP", "only-of-the-shop"), ("BLOG", "only-of-the-blog")]
            .map(|(name, value)| (name, value.to_owned())),
    );
    world.configure(&format!(
        "[commands]\npass_env = ['DATABASE_URL']\n[workspaces.'{}']\npass_env = ['SHOP']\n\
         [workspaces.'~/blog']\npass_env = ['BLOG']",
        world.repository.path().display()
    ));
    world.run(DONE, &["--isolate"]);
    assert_eq!(world.requests_of("solo")[1].last_result(), "[redacted secret]|[redacted secret]||");
}
