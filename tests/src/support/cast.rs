//! What the scripted Coordinator and executors say.

use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, Condvar, Mutex};

use super::{Answer, Request, Value, json, until};

#[derive(Clone)]
pub struct Line(Arc<dyn Fn(&Request) -> Answer + Send + Sync>);

impl From<Answer> for Line {
    fn from(answer: Answer) -> Self {
        line(move |_| answer.clone())
    }
}

impl Line {
    pub fn say(&self, request: &Request) -> Answer {
        self.0(request)
    }
}

pub fn line(say: impl Fn(&Request) -> Answer + Send + Sync + 'static) -> Line {
    Line(Arc::new(say))
}

/// Each request gets the next line, and the last one repeats.
pub fn one_by_one(lines: impl IntoIterator<Item = Line>) -> Line {
    let (lines, asked) = (Vec::from_iter(lines), AtomicUsize::new(0));
    line(move |request| lines[asked.fetch_add(1, Ordering::SeqCst).min(lines.len() - 1)].0(request))
}

pub fn call(tool: &str, arguments: Value) -> Line {
    Answer::call(tool, arguments).into()
}

pub fn say(tool: &str, message: &str) -> Line {
    call(tool, json!({"message": message}))
}

pub fn shell(command: &str) -> Line {
    call("Bash", json!({"command": command}))
}

pub fn outcome(outcome: &str, summary: &str) -> Line {
    call("SubmitOutcome", json!({"outcome": outcome, "summary": summary}))
}

/// Claims the first criterion.
pub fn finish(files: &[&str]) -> Line {
    claim(files, json!([{"criterion": 1, "status": "passed", "note": "Seen."}]))
}

pub fn claim(files: &[&str], checks: Value) -> Line {
    let (summary, response) = ("The greeting is mended.", "It now says hello.");
    let outcome =
        json!({"outcome": "completed", "summary": summary, "response": response, "files": files, "checks": checks});
    call("SubmitOutcome", outcome)
}

/// Makes the world's check pass.
pub fn mend() -> Line {
    call("FileEdit", json!({"file_path": "greeting.txt", "old_string": "helo", "new_string": "hello"}))
}

/// An Action for the executor of this name.
pub fn part(name: &str, kind: &str, workspace: &str) -> Value {
    let approach = format!("Play the part <{name}>.");
    json!({"type": kind, "workspace": workspace, "objective": name, "approach": approach, "expected_result": "Done"})
}

pub fn from(mut action: Value, sources: &[u32]) -> Value {
    action["sources"] = json!(sources);
    action
}

/// Completes, and claims nothing.
pub fn leave() -> Line {
    claim(&[], json!([]))
}

pub fn plan(actions: &[Value]) -> Line {
    call("CreateActions", json!({"message": "Here is the plan.", "actions": actions}))
}

/// A Coordinator that keeps no state: it plans, tries to complete, and asks the user if that is refused.
pub fn plain_coordinator(actions: &[Value]) -> Line {
    let (plan, complete, ask) = (plan(actions), say("Complete", "Finished."), say("AskHuman", "What next?"));
    line(move |request| match (request.text().contains("# Actions"), request.results.is_empty()) {
        (false, _) => plan.0(request),
        (true, true) => complete.0(request),
        (true, false) => ask.0(request),
    })
}

#[derive(Clone)]
pub struct Cast {
    coordinator: Line,
    executors: Vec<(String, Vec<Line>)>,
}

impl Cast {
    pub fn new(coordinator: Line) -> Self {
        Self { coordinator, executors: Vec::new() }
    }

    /// One Action that may write, whose executor is called `solo`.
    pub fn solo(lines: impl IntoIterator<Item = Line>) -> Self {
        Self::new(plain_coordinator(&[part("solo", "implement", "shared")])).with("solo", lines)
    }

    pub fn usual() -> Self {
        Self::solo([mend(), finish(&["greeting.txt"])])
    }

    /// Its place is the number of results that it has been given. The last line repeats.
    pub fn with(self, name: &str, lines: impl IntoIterator<Item = Line>) -> Self {
        self.when(&cue(name), lines)
    }

    /// For whoever is first told these words. Earlier parts go before later ones.
    pub fn when(mut self, words: &str, lines: impl IntoIterator<Item = Line>) -> Self {
        self.executors.retain(|(known, _)| known != words);
        self.executors.push((words.into(), lines.into_iter().collect()));
        self
    }

    pub fn answer(&self, request: &Request) -> Answer {
        if is_coordinator(request) {
            return self.coordinator.0(request);
        }
        let (_, lines) = self.executors.iter().find(|(words, _)| request.text().contains(words)).expect("a known part");
        lines[request.results.len().min(lines.len() - 1)].0(request)
    }
}

pub fn is_coordinator(request: &Request) -> bool {
    request.tools().iter().any(|tool| tool == "Complete")
}

pub fn is_played_by(request: &Request, name: &str) -> bool {
    !is_coordinator(request) && request.text().contains(&cue(name))
}

fn cue(name: &str) -> String {
    format!("Approach: Play the part <{name}>")
}

/// Keeps replies back until it is opened.
#[derive(Clone, Default)]
pub struct Gate(Arc<(Mutex<(bool, usize)>, Condvar)>);

impl Gate {
    pub fn before(&self, then: Line) -> Line {
        let gate = self.0.clone();
        line(move |request| {
            let mut state = gate.0.lock().unwrap();
            state.1 += 1;
            drop(gate.1.wait_while(state, |(is_open, _)| !*is_open));
            then.0(request)
        })
    }

    pub fn arrivals(&self) -> usize {
        self.0.0.lock().unwrap().1
    }

    pub fn wait_for(&self, arrivals: usize) {
        until("a request reaches the gate", || self.arrivals() >= arrivals);
    }

    pub fn open(&self) {
        self.0.0.lock().unwrap().0 = true;
        self.0.1.notify_all();
    }
}
