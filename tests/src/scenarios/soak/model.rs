//! The scripted model, and its faults. What it says follows from the request alone, so any request may come again.

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::SeqCst};

use testkit::ModelServer;

use super::job::{EDITED, Job, Step, WRITTEN};
use super::tally::{Count, Tally};
use super::witness::Witness;
use crate::support::*;

pub const QUESTION: &str = "Shall I go on?";
pub const AFTER_A_FAILURE: &str = "An Action failed. What now?";

pub fn start(witness: Arc<Witness>, tally: Arc<Tally>) -> ModelServer {
    let requests = AtomicU64::new(0);
    ModelServer::start(move |request| {
        let refuse = |status, kind| Answer::refuse(status, kind, "Try again.").with_header("retry-after", "0");
        let answer = line_for(request, &witness).say(request);
        let (count, answer) = match requests.fetch_add(1, SeqCst) % 30 {
            9 => (Count::RateLimits, refuse(429, "rate_limit_error")),
            19 => (Count::Overloads, refuse(529, "overloaded_error")),
            29 => (Count::CutStreams, answer.cut()),
            _ => (Count::Replies, answer),
        };
        tally.add(count, 1);
        answer
    })
}

/// A call that a stop kept from beginning.
pub fn was_not_run(result: &str) -> bool {
    result.starts_with("Error: Not run")
}

fn line_for(request: &Request, witness: &Witness) -> Line {
    let text = request.text();
    let Some(job) = Job::named_in(&text) else { return words("Noted.") };
    if is_coordinator(request) {
        return coordinator(job, request, &text);
    }
    let (part, steps) = job.parts().iter().find(|(part, _)| is_played_by(request, part)).expect("a known part");
    // It never repeats a command whose effect is unknown, so a command that ran twice is always the Agent's doing.
    let place = request.results.iter().filter(|result| !was_not_run(result)).count();
    let (file, tag) = (job.file(part), job.tag(part, place));
    match steps.get(place) {
        Some(Step::Command) => shell(&witness.command(&tag)),
        Some(Step::Endless) => shell(&witness.endless_command(&tag)),
        Some(Step::Background) => call("Bash", json!({"command": witness.server(&tag), "background": true})),
        Some(Step::Write) => call("FileWrite", json!({"file_path": file, "content": WRITTEN})),
        Some(Step::Edit) => {
            call("FileEdit", json!({"file_path": file, "old_string": WRITTEN.trim(), "new_string": EDITED.trim()}))
        }
        Some(Step::Ask) => {
            call("SubmitOutcome", json!({"outcome": "waiting", "summary": "Half.", "question": QUESTION}))
        }
        None if ["left", "right"].contains(part) => leave(),
        None => finish(&[]),
    }
}

fn coordinator(job: Job, request: &Request, report: &str) -> Line {
    let has_action = |status: &str| report.contains(&format!(". [{status}] i"));
    if !request.results.is_empty() {
        say("AskHuman", &format!("My decision was refused. {}", request.last_result()))
    } else if !report.contains("# Actions") {
        plan(&job.plan())
    } else if has_action("failed") {
        say("AskHuman", AFTER_A_FAILURE)
    } else if ["ready", "running", "waiting"].into_iter().any(has_action) {
        say("Reply", "It is under way.")
    } else {
        say("Complete", "Finished.")
    }
}
