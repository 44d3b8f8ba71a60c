use std::time::Duration;

use api::{Counters, ItemSummary, News, Step, StepBody, SubAgent, SubAgentState, ToolCall};
use work::{ActionStatus, Item, Message, RunStatus, Speaker, Topic, Wait};

use super::{ID, item, noon, planned, text, view};
use crate::render::progress::Progress;
use crate::render::{self, history};

fn changed(item: &Item) -> News {
    News::Item { item: Box::new(ItemSummary::of(item)), messages: item.messages }
}

fn steps() -> Vec<Step> {
    let call = |id: &str, name: &str, subject: &str| ToolCall {
        id: id.into(),
        name: name.into(),
        subject: subject.into(),
        arguments: "{}".into(),
    };
    let result = |id: &str, text: &str, is_error, millis| StepBody::Result {
        call_id: id.into(),
        text: text.into(),
        is_error,
        millis,
    };
    let bodies = [
        StepBody::Reply {
            model: "local/small".into(),
            text: "I will look first.".into(),
            reasoning: "Hmm.".into(),
            calls: vec![call("a", "Bash", "make test"), call("b", "FileEdit", "calc.py")],
            usage: None,
            millis: 900,
        },
        StepBody::Started { call_id: "a".into() },
        result("a", "1 failed", false, 4_500),
        result("b", "The text was not found.", true, 0),
    ];
    (1..).zip(bodies).map(|(number, body)| Step { number, run: 1, at: noon(), shortened: false, body }).collect()
}

fn took(step: Step) -> News {
    News::Step { item: ID.into(), action: 1, step }
}

#[test]
fn a_change_that_no_summary_shows_waits_for_a_frame_or_the_start_of_a_turn() {
    let running = |revision| Item { revision, ..planned(ActionStatus::Running, RunStatus::Running) };
    let counted = |requests| News::Counted {
        item: ID.into(),
        action: 1,
        counters: Counters { requests, executed: 0, reused: 0, repeated: 0, failed: 0 },
    };
    let mut progress = Progress::new(view(&running(5)));
    assert!(!progress.needs_view_for(&changed(&running(6))) && !progress.needs_view_for(&counted(0)));
    progress.hear(&changed(&running(6)));
    assert!(progress.is_behind() && progress.needs_view_for(&counted(0)) && !progress.needs_view_for(&counted(1)));
    let completed = Item { revision: 7, ..planned(ActionStatus::Completed, RunStatus::Completed) };
    assert!(progress.needs_view_for(&changed(&completed)));
}

#[test]
fn a_run_is_told_in_order_even_when_the_view_is_ahead() {
    let running = Item { revision: 5, ..planned(ActionStatus::Running, RunStatus::Running) };
    let completed = Item { revision: 9, ..planned(ActionStatus::Completed, RunStatus::Completed) };
    let mut progress = Progress::new(view(&item()));
    progress.update(view(&completed));
    let mut told = text(&progress.hear(&changed(&running)));
    told.extend(steps().into_iter().map(|step| text(&progress.hear(&took(step)))));
    assert!(!progress.is_current());
    told += &text(&progress.hear(&changed(&completed)));
    let expected = "\
Action 1  Mend the sign
  builder on local/small
  I will look first.
  Bash make test
    Bash took 4.5 s
  FileEdit calc.py
    ✗ The text was not found.
Action 1 completed · 3 requests · 4,210 tokens · 1 min 15 s
  The sign was wrong.
";
    assert_eq!(told, expected);
    assert!(progress.is_current());
    assert_eq!(text(&progress.hear(&changed(&running))), "", "old news is not told");
}

#[test]
fn the_live_lines_name_the_action_its_tool_the_time_and_the_tokens() {
    let mut running = planned(ActionStatus::Running, RunStatus::Running);
    (running.budget.actions.requests, running.budget.actions.reported.input) = (3, 4_210);
    let mut progress = Progress::new(view(&running));
    let now = |progress: &Progress| text(&progress.now(Duration::from_secs(75)));
    assert_eq!(now(&progress), "1:15 · 3 requests · 4,210 tokens\nAction 1  is thinking\n");
    for step in steps().drain(..2) {
        progress.hear(&took(step));
    }
    assert!(now(&progress).contains("\nAction 1  Bash ") && now(&progress).ends_with(" make test\n"));
}

#[test]
fn only_messages_that_came_since_the_wait_began_are_fetched() {
    let mut progress = Progress::new(view(&Item { messages: 4, ..item() }));
    assert_eq!(progress.unread(), None);
    progress.hear(&changed(&Item { messages: 6, revision: 8, ..item() }));
    assert_eq!(progress.unread(), Some((7, 2)));
    progress.read(&[]);
    assert_eq!(progress.unread(), None);
}

#[test]
fn a_question_is_worded_once_in_the_result() {
    let question = "Which sign is meant?";
    let mut waiting = Item { revision: 9, ..planned(ActionStatus::Waiting, RunStatus::Waiting) };
    waiting.actions[0].wait = Some(Wait::Question(question.into()));
    waiting.actions[0].runs[0].summary = Some(question.into());
    let asked = Message {
        number: 1,
        at: noon(),
        from: Speaker::Executor,
        action: Some(1),
        text: question.into(),
        topic: Topic::Question,
        attachments: Vec::new(),
    };
    let mut progress = Progress::new(view(&planned(ActionStatus::Running, RunStatus::Running)));
    let mut asking = steps();
    if let StepBody::Reply { calls, .. } = &mut asking[0].body {
        (calls[0].name, calls[0].subject) = ("AskUser".into(), question.into());
    }
    let called: String = asking.drain(..2).map(|step| text(&progress.hear(&took(step)))).collect();
    assert!(called.ends_with("  AskUser\n"), "{called}");
    progress.update(view(&waiting));
    let told = text(&progress.hear(&changed(&waiting))) + &text(&progress.read(&[asked]));
    assert!(told.starts_with("Action 1 waiting") && told.contains("\nAction 1 has a question\n"), "{told}");
    let result = text(&render::item::result(progress.item()));
    assert_eq!([&told, &result].map(|page| page.matches(question).count()), [0, 1], "{told}{result}");
}

#[test]
fn the_log_pairs_results_with_their_tools_and_keeps_reasoning_for_the_whole_step() {
    let listed = text(&history::steps(&steps()));
    assert!(
        listed.ends_with(
            "   3  ✓ Bash · 4.5 s\n      │ 1 failed\n   4  ✗ FileEdit · 0 ms\n      │ The text was not found.\n"
        ),
        "{listed}"
    );
    assert!(!listed.contains("Hmm.") && text(&history::whole_steps(&steps())).contains("Hmm."));
}

#[test]
fn a_warning_is_told_once_when_its_run_is_under_way_or_else_at_the_end() {
    let mut running = Item { revision: 5, ..planned(ActionStatus::Running, RunStatus::Running) };
    running.actions[0].runs[0].warnings = vec!["No sandbox.".into()];
    let mut progress = Progress::new(view(&item()));
    progress.update(view(&running));
    assert_eq!(text(&progress.new_warnings()), "", "the Run's start has not been told yet");
    progress.hear(&changed(&running));
    assert_eq!(text(&progress.new_warnings()), "! No sandbox.\n");
    running.actions[0].runs[0].warnings.push("A server is down.".into());
    progress.update(view(&running));
    assert_eq!(text(&progress.remaining_warnings()), "! A server is down.\n");
    assert_eq!(text(&progress.new_warnings()), "");
}

#[test]
fn a_sub_agent_is_told_when_its_state_changes_and_counted_while_it_works() {
    let member = |state, requests| SubAgent {
        number: 1,
        task: "Find the callers".into(),
        key: None,
        writes: false,
        state,
        allowance: 12,
        limit: 12,
        requests,
        tokens: 900,
        active_at: noon(),
        inbox: Vec::new(),
        redirected: false,
        replies: vec!["There are two.".into()],
        collected: 0,
        announced: 0,
    };
    let news = |member| News::SubAgent { item: ID.into(), action: 1, sub_agent: Box::new(member) };
    let mut progress = Progress::new(view(&planned(ActionStatus::Running, RunStatus::Running)));
    let told = [0, 1].map(|requests| text(&progress.hear(&news(member(SubAgentState::Working, requests)))));
    assert_eq!(told, ["  Sub-agent 1 works on: Find the callers\n", ""]);
    let counters = Counters { requests: 4, executed: 7, reused: 0, repeated: 0, failed: 1 };
    progress.hear(&News::Counted { item: ID.into(), action: 1, counters });
    assert!(text(&progress.now(Duration::ZERO)).ends_with("Action 1  7 calls, 1 failed, 1 sub-agent  is thinking\n"));
    assert_eq!(
        text(&history::sub_agents(&[member(SubAgentState::Idle, 2)])),
        "   1  Find the callers\n      idle · only reads · 2 requests · 900 tokens\n      There are two.\n"
    );
}
