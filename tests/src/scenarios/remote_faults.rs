use crate::support::*;

const LIST: [&str; 3] = ["list", "--agent", "far"];

#[test]
fn each_fault_of_ssh_is_named_with_its_way_out_after_one_attempt() {
    let machine = Machine::new(Cast::usual());
    let laptop = machine.laptop();
    let fails_with = |words: &str| {
        let before = machine.attempts();
        assert_says(laptop.refuses(&LIST), words);
        assert_eq!(machine.attempts(), before + 1);
    };
    machine.set_down(true);
    fails_with("box cannot be reached");
    machine.set_down(false);
    machine.put("authorized", "");
    fails_with("never asks for a password. Put a key there with `ssh-copy-id box`");
    machine.new_key("host");
    fails_with("The host key of box has changed");
    machine.put("known", "");
    fails_with("The host key of box is not known yet");
    assert_eq!(machine.read("known"), "");

    // No resolver is asked about a name with an empty part.
    laptop.configure(&machine.entry("no..such", "workcenter"));
    assert_says(laptop.refuses(&LIST), "No host called no..such was found");
    laptop.configure(&machine.entry("box", "workcenter").replace("['-F'", "['-oNoSuchOption=1', '-F'"));
    assert_says(laptop.refuses(&LIST), "Mend this Agent's ssh_args");
    laptop.configure(&machine.entry("-oProxyCommand=touch taken", "workcenter"));
    assert_says(laptop.refuses(&LIST), "key `agents.far.ssh`: it must be a host");
    assert!(!laptop.has("taken"));
}

#[test]
fn a_login_that_does_not_lead_to_a_fitting_agent_is_named_and_never_hangs() {
    let asking = Machine::new(Cast::usual());
    asking.log_in_with(r#"printf 'Accept the terms? '; read -r answer; wc "$@""#);
    let its_laptop = asking.laptop();
    let waiting = its_laptop.start(&LIST);

    let machine = Machine::new(Cast::usual());
    let laptop = machine.laptop();
    for (script, words) in [
        ("exit 0", "Check that `program` there is Work Center"),
        ("yes 'Authorised use only'", "printed text, and did not go on to Work Center"),
        (r#"echo "error: unrecognized subcommand 'connect'" >&2; exit 2"#, "too old"),
        (
            r#"wc "$@" | while read -r it; do echo "$it" | sed 's/"protocol":1/"protocol":9/'; done"#,
            "speaks protocol 9",
        ),
        (r#"wc "$@" | while read -r it; do echo "$it" | sed 's/"sessions",//'; done"#, "lacks \"sessions\""),
        (
            r#"wc "$@" | { read -r it; echo "$it"; echo 'You have mail.'; cat; }"#,
            "Something that is not the Agent wrote",
        ),
    ] {
        machine.log_in_with(script);
        assert_says(laptop.refuses(&["session", "list", "--agent", "far"]), words);
    }

    let broken = Machine::new(Cast::usual());
    broken.world.put("workcenter.db", &"This is no database. ".repeat(100));
    assert_says(broken.laptop().refuses(&LIST), "workcenter.db");

    let said = String::from_utf8(waiting.finish().stderr).unwrap();
    assert_says(&said, "Keep its start-up files from asking questions");
    assert_says(&said, "Accept the terms?");
}
