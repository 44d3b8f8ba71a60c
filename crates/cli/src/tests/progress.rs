use std::time::Duration;

use api::{ItemSummary, News, Step, StepBody, ToolCall};
use work::{ActionStatus, Item, RunStatus};

use super::{ID, item, noon, planned, text, view};
use crate::render::history;
use crate::render::progress::Progress;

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
