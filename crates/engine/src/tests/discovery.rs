//! Deferred tools, and how they come to be offered.

use super::*;
use crate::Output;

const UP_FRONT: [&str; 5] = ["Read", "Write", "Shell", "Submit", "DiscoverTools"];

fn deferred() -> Toolbox {
    let tool = |name: &str, description| Canned::toolbox(name, description, |it| Output::text(it.to_string()));
    let own = tool("WebFetch", "Get a page from the web.").and(tool("DiskUsage", "Find the largest folders."));
    let few = tool("mcp__docs__search", "Search the manual.");
    let many = (0..200).fold(Toolbox::default(), |all, n| all.and(tool(&format!("mcp__hub__issue_{n}"), "Issues.")));
    Toolbox::default().deferring(many).deferring(own).deferring(few)
}

fn rig(answers: impl IntoIterator<Item = Answer>) -> Rig {
    Rig { more_tools: deferred, ..Rig::saying(answers.into_iter().chain([submit()])) }
}

fn discover(arguments: serde_json::Value) -> Answer {
    Answer::call("DiscoverTools", arguments)
}

fn loaded(request: &Request) -> Vec<String> {
    assert_eq!(request.tools()[..5], UP_FRONT);
    request.tools().split_off(5)
}

#[test]
fn the_description_groups_a_servers_tools_and_stays_short() {
    let description = |tools: Toolbox| tools.specs().pop().unwrap().description;
    assert!(description(deferred()).ends_with(": WebFetch, DiskUsage, mcp__hub__* (200 tools), mcp__docs__search"));
    let server = |n| Canned::toolbox(&format!("mcp__server{n}__tool"), "", |_| Output::text(""));
    let crowded = description((0..500).map(server).fold(deferred(), Toolbox::deferring));
    assert!(crowded.len() < 750 && crowded.contains("WebFetch") && crowded.ends_with(" more"), "{crowded}");
}

#[tokio::test]
async fn what_is_loaded_is_appended_once_and_a_restart_changes_no_request() {
    for protocol in PROTOCOLS {
        let script =
            || [json!({"names": ["webfetch"]}), json!({"query": "the largest folders", "names": ["WebFetch"]})];
        let [steady, restarted] = [(); 2].map(|()| Rig { protocol, ..rig(script().map(discover)) });
        steady.run().await;
        let tools: Vec<_> = steady.requests().iter().map(loaded).collect();
        assert_eq!(tools, [&[][..], &["WebFetch"], &["WebFetch", "DiskUsage"]]);
        for budget in 1..=3 {
            restarted.shelf.kept().budget = Some(budget);
            assert_eq!(restarted.try_run().await.is_ok(), budget == 3);
        }
        let bodies = |rig: &Rig| rig.requests().into_iter().map(|request| request.body).collect::<Vec<_>>();
        assert_eq!(bodies(&steady), bodies(&restarted));
    }
}

#[tokio::test]
async fn a_direct_call_works_and_loads_its_tool_even_if_its_arguments_do_not_fit() {
    let rig = rig([Answer::call("DiskUsage", json!({"a": 1})).and_raw_call("WebFetch", "[1]")]);
    rig.run().await;
    let request = &rig.requests()[1];
    assert!(request.results[0] == r#"{"a":1}"# && request.results[1].contains("do not fit WebFetch"));
    assert_eq!(loaded(request), ["DiskUsage", "WebFetch"]);
}

#[tokio::test]
async fn a_search_loads_a_few_and_names_the_rest_and_a_miss_lists_what_there_is() {
    let script = [json!({"query": "issues"}), json!({"names": ["mcp__hub__*", "Nope"]}), json!({"query": "quokka"})];
    let rig = rig(script.map(discover));
    rig.run().await;
    let (requests, results) = (rig.requests(), rig.results());
    assert_eq!(requests[1..].iter().map(|request| loaded(request).len()).collect::<Vec<_>>(), [5, 20, 20]);
    assert!(results[0].contains("by name: mcp__hub__issue_5,") && results[1].ends_with("loaded: Nope."));
    assert!(results[2].starts_with("Error: No further tool") && results[2].contains("mcp__docs__search"));
}

#[tokio::test]
async fn a_stray_word_in_common_loads_nothing_but_words_that_spell_a_name_do() {
    let rig =
        rig(["get the text of a PDF", "fetch release notes off the web"].map(|it| discover(json!({"query": it}))));
    rig.run().await;
    let results = rig.results();
    assert!(results[0].starts_with("Error: No further tool") && results[0].contains("mcp__docs__search"));
    assert_eq!(loaded(&rig.requests()[2]), ["WebFetch"]);
}

#[tokio::test]
async fn a_tool_that_is_gone_after_a_restart_is_no_longer_offered() {
    let rig = rig([discover(json!({"names": ["WebFetch"]}))]);
    rig.shelf.kept().budget = Some(1);
    rig.try_run().await.unwrap_err();
    rig.shelf.kept().budget = None;
    let rig = Rig { more_tools: Toolbox::default, ..rig };
    assert_eq!(rig.run().await, Ending::Concluded);
    assert_eq!(rig.requests()[1].tools(), UP_FRONT[..4]);
}

#[tokio::test]
async fn a_loaded_tool_goes_with_the_last_step_that_used_it() {
    let reads = (0..40).map(|n| read(&n.to_string()).and_call("DiskUsage", json!({"n": n})));
    let rig = rig([discover(json!({"names": ["WebFetch"]}))].into_iter().chain(reads)).window(8000);
    (0..40).for_each(|n| rig.world.put(&n.to_string(), &"some words\n".repeat(200)));
    rig.run().await;
    assert_eq!(loaded(&rig.requests()[40]), ["DiskUsage"]);
}

#[test]
fn a_name_is_offered_once() {
    let tool = |description| Canned::toolbox("Twin", description, |_| Output::text(""));
    let tools = tool("first").and(tool("second")).deferring(tool("third"));
    assert!(matches!(&tools.specs()[..], [only] if only.description == "first") && tools.deferred().is_empty());
}
