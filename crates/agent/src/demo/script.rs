//! What the tour's model says. It claims success too early, is refused, and mends the code.

use std::time::Duration;

use async_trait::async_trait;
use llm::{Block, Call, Delta, Error, Limits, Message, Model, Prompt, Reply, Stop, Usage};
use serde_json::{Value, json};
use work::Item;

/// Slow enough to be followed.
const PAUSE: Duration = Duration::from_millis(400);
const WORD: Duration = Duration::from_millis(25);

const FIRST: &str = "[ $(($1 % 4)) -eq 0 ]";
const SECOND: &str = "[ $(($1 % 4)) -eq 0 ] && [ $(($1 % 100)) -ne 0 ]";
const THIRD: &str = "[ $(($1 % 4)) -eq 0 ] && [ $(($1 % 100)) -ne 0 ] || [ $(($1 % 400)) -eq 0 ]";
const SCRIPTED: &str = "The tour's model is scripted, and cannot read messages or change its plan. Connect a real \
    model to hand over work of your own.";

/// Words, then a tool and its arguments.
type Line = (&'static str, (&'static str, Value));

pub struct Script {
    has_planned: bool,
    is_working: bool,
}

impl Script {
    pub fn at(item: &Item) -> Self {
        Self { has_planned: !item.actions.is_empty(), is_working: item.unfinished().next().is_some() }
    }

    fn coordinate(&self, replies: usize) -> Line {
        let call = if !self.has_planned {
            let action = json!({
                "type": "implement",
                "workspace": "shared",
                "objective": "Fix the leap year rule in leap.sh",
                "approach": "The test says that 1900 is taken for a leap year. Read the rule and correct it.",
                "expected_result": "sh test.sh passes",
            });
            let message = "This tour's model is scripted; the engine, the tools and the checks are real. The test \
                fails on 1900, so one Action will fix the rule.";
            ("CreateActions", json!({"message": message, "actions": [action]}))
        } else if self.is_working || replies > 0 {
            ("Reply", json!({"message": SCRIPTED}))
        } else {
            let message = "The rule now handles centuries. The first claim of success was false: Work Center ran the \
                test itself, refused the claim, and accepted the work only when the test passed.";
            ("Complete", json!({"message": message}))
        };
        ("", call)
    }
}

fn execute(replies: usize) -> Line {
    let edit = |old, new| ("FileEdit", json!({"file_path": "leap.sh", "old_string": old, "new_string": new}));
    let claim = |summary| {
        let checks = json!([{"criterion": 1, "status": "passed"}]);
        ("SubmitOutcome", json!({"outcome": "completed", "summary": summary, "files": ["leap.sh"], "checks": checks}))
    };
    match replies {
        0 => ("First I read the rule.", ("FileRead", json!({"file_path": "leap.sh"}))),
        1 => ("It takes every fourth year, but centuries are not leap years.", edit(FIRST, SECOND)),
        2 => {
            ("That should do it. I will skip the test and call it done.", claim("Centuries are no longer leap years."))
        }
        3 => ("Work Center ran the test, and I was wrong: every 400th year is a leap year.", edit(SECOND, THIRD)),
        4 => ("This time I run the test myself.", ("Bash", json!({"command": "sh test.sh"}))),
        5..9 => ("All five years are right.", claim("Centuries are leap years only if 400 divides them.")),
        _ => ("", ("SubmitOutcome", json!({"outcome": "failed", "summary": SCRIPTED}))),
    }
}

#[async_trait]
impl Model for Script {
    fn name(&self) -> &str {
        super::MODEL
    }

    fn limits(&self) -> Limits {
        Limits { context_window: 100_000, max_output: 1_000 }
    }

    async fn reply(&self, prompt: Prompt<'_>, on_delta: &(dyn for<'d> Fn(Delta<'d>) + Sync)) -> Result<Reply, Error> {
        let replies = prompt.messages.iter().filter(|message| matches!(message, Message::Assistant(_))).count();
        let coordinates = prompt.tools.iter().any(|tool| tool.name == "Complete");
        let (words, (name, arguments)) = if coordinates { self.coordinate(replies) } else { execute(replies) };
        tokio::time::sleep(PAUSE).await;
        for word in words.split_inclusive(' ') {
            on_delta(Delta::Text(word));
            tokio::time::sleep(WORD).await;
        }
        let call =
            Call { id: format!("call_{replies}"), name: name.into(), arguments: arguments.to_string(), opaque: None };
        let mut blocks = Vec::from_iter((!words.is_empty()).then(|| Block::text(words)));
        blocks.push(Block::Call(call));
        // Four bytes to a token, which is about what a real model would report.
        let tokens = |text: String| text.len() as u64 / 4;
        let usage =
            Usage { input: tokens(format!("{prompt:?}")), output: tokens(format!("{blocks:?}")), ..Usage::default() };
        Ok(Reply { origin: super::MODEL.into(), blocks, stop: Stop::Finished, usage: Some(usage) })
    }
}
