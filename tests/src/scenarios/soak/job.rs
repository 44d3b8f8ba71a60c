//! The work that is handed over. All of a job follows from its number, which its goal gives.

use crate::support::*;

#[derive(Debug, Clone, Copy)]
pub struct Job(pub u64);

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    /// In the user's folder, with a question and a background command.
    Shared,
    /// Two worktrees and their integration.
    Parallel,
    /// In a worktree, which is then applied.
    Isolated,
    /// Waits for its one time.
    Timed,
    /// Made by a schedule's Run now.
    Recurring,
    Session,
}

const KINDS: [Kind; 6] = [Kind::Shared, Kind::Parallel, Kind::Isolated, Kind::Timed, Kind::Recurring, Kind::Session];

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Step {
    Command,
    /// Runs until something ends it, so a kill is sure to find it in flight.
    Endless,
    Background,
    Write,
    /// Done twice, it would show.
    Edit,
    Ask,
}

pub const WRITTEN: &str = "note\n";
pub const EDITED: &str = "note note\n";
const GOAL: &str = "Do the soak's job #";

impl Job {
    /// By the goal under its heading, in a request's JSON. Those of recalled items are there too.
    pub fn named_in(text: &str) -> Option<Self> {
        let under = |heading| text.split_once(&format!(r"# {heading}\n\n{GOAL}"));
        under("Goal").or(under("The user's goal"))?.1.split_once('.')?.0.parse().ok().map(Self)
    }

    pub fn goal(self) -> String {
        format!("{GOAL}{}.", self.0)
    }

    pub fn kind(self) -> Kind {
        KINDS[self.0 as usize % KINDS.len()]
    }

    /// Each kind comes to both.
    pub fn repository(self) -> usize {
        (self.0 as usize + self.0 as usize / KINDS.len()) % 2
    }

    /// Those of Actions 1, 2 and so on, each with what its executor does before it completes.
    pub fn parts(self) -> &'static [(&'static str, &'static [Step])] {
        use Step::*;
        match self.kind() {
            Kind::Shared => &[("all", &[Command, Write, Ask, Background, Edit, Command])],
            Kind::Parallel => {
                &[("left", &[Write, Endless, Edit]), ("right", &[Command, Write, Edit]), ("join", &[Command])]
            }
            Kind::Isolated => &[("all", &[Background, Write, Command, Edit, Endless])],
            Kind::Timed => &[("all", &[Write, Edit, Command])],
            Kind::Recurring => &[("all", &[Command, Write, Edit])],
            Kind::Session => &[],
        }
    }

    pub fn plan(self) -> Vec<Value> {
        let apart = |name| part(name, "implement", "isolated-write");
        match self.kind() {
            Kind::Parallel => {
                vec![apart("left"), apart("right"), from(part("join", "integrate", "integrate"), &[1, 2])]
            }
            _ => vec![part("all", "implement", "shared")],
        }
    }

    pub fn file(self, part: &str) -> String {
        format!("{}-{part}.txt", self.0)
    }

    pub fn files(self) -> Vec<String> {
        self.parts().iter().filter(|(_, steps)| steps.contains(&Step::Write)).map(|(part, _)| self.file(part)).collect()
    }

    pub fn check(self) -> String {
        Vec::from_iter(self.files().iter().map(|file| format!("grep -q 'note note' {file}"))).join(" && ")
    }

    /// What a command writes into the witness file. None is a part of another.
    pub fn tag(self, part: &str, step: usize) -> String {
        format!("job{}-{part}-{step}.", self.0)
    }
}
