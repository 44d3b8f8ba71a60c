//! VPs that talk in a Session.

use super::{Answer, Cast, Line, Process, Request, Value, World, one_by_one, until};

pub fn words(text: &str) -> Line {
    Answer::text(text).into()
}

fn cue(vp: &str) -> String {
    format!("You are {vp}, talking")
}

impl Cast {
    /// Each of this VP's requests gets the next line, and the last one repeats.
    pub fn talking(self, vp: &str, lines: impl IntoIterator<Item = Line>) -> Self {
        self.when(&cue(vp), [one_by_one(lines)])
    }
}

/// One Session of a world.
pub struct Chat<'a> {
    world: &'a World,
    pub id: String,
}

impl World {
    /// Gives the Session, and what the first turn printed.
    #[track_caller]
    pub fn chat(&self, code: i32, arguments: &[&str]) -> (Chat<'_>, Value) {
        let turn = self.ends(code, &[&["chat"], arguments].concat());
        (Chat { world: self, id: turn["session"].as_str().unwrap().into() }, turn)
    }

    /// With no message yet.
    pub fn empty_chat(&self) -> Chat<'_> {
        self.chat(0, &[]).0
    }

    pub fn asked_of(&self, vp: &str) -> Vec<Request> {
        self.model.requests().into_iter().filter(|request| request.text().contains(&cue(vp))).collect()
    }
}

impl Chat<'_> {
    pub fn begin(&self, text: &str) -> Process {
        self.world.start(&["chat", text, "--session", &self.id, "--json"])
    }

    #[track_caller]
    pub fn say(&self, text: &str) -> Vec<String> {
        replies(&self.begin(text).ends(0))
    }

    #[track_caller]
    pub fn ask(&self, command: &str, more: &[&str]) -> Value {
        self.world.ask(&[&["session", command, &self.id], more].concat())
    }

    pub fn view(&self) -> Value {
        self.ask("show", &[])["session"].clone()
    }

    pub fn bodies(&self) -> Vec<Value> {
        let posts = self.ask("show", &["--limit", "500"]);
        posts["posts"].as_array().unwrap().iter().map(|post| post["body"].clone()).collect()
    }

    /// Each message as its kind or, for a reply, as its VP and state.
    pub fn outline(&self) -> Vec<String> {
        let line = |body: &Value| match body["state"]["type"].as_str() {
            Some(state) => format!("{} {state}", body["vp"].as_str().unwrap()),
            None => body["type"].as_str().unwrap().into(),
        };
        self.bodies().iter().map(line).collect()
    }

    pub fn until_it_has(&self, messages: u64) {
        until("the message is stored", || self.view()["messages"] == messages);
    }
}

/// Each as `VP: text`.
pub fn replies(turn: &Value) -> Vec<String> {
    let line = |reply: &Value| format!("{}: {}", reply["vp"].as_str().unwrap(), reply["text"].as_str().unwrap());
    turn["replies"].as_array().unwrap().iter().map(line).collect()
}
