//! Finding and ending all that a command started, and nothing else.

use std::collections::HashSet;
use std::io;
use std::time::{Duration, Instant};

use rustix::process::{Pid, Signal, getpid, kill_process, kill_process_group, test_kill_process_group};
use tokio::process::Child;

use super::table::{self, Identity, Process};

/// Between TERM and KILL: time to remove a lock file.
const GRACE: Duration = Duration::from_secs(2);
/// The same in a destructor, which holds up its thread.
const SHORT_GRACE: Duration = Duration::from_millis(50);
/// A process that survives KILL is stuck in the kernel or belongs to another user.
const PATIENCE: Duration = Duration::from_secs(2);

/// Makes a child that has just started the head of a family. `None` if it is gone already.
pub(super) fn adopt(child: &Child) -> io::Result<Option<Identity>> {
    Ok(child.id().and_then(|pid| table::identify(pid.cast_signed())))
}

/// Those to record once a head has exited: only they can show that its session is still ours.
pub(super) fn survivors(head: i32, holds_output: bool) -> Vec<Identity> {
    if !holds_output && Pid::from_raw(head).is_none_or(|group| test_kill_process_group(group).is_err()) {
        return Vec::new();
    }
    table::processes().into_iter().filter(|process| process.session == head).map(|process| process.identity).collect()
}

/// The recorded processes, those in their sessions, those that carry the mark, and the descendants of all these.
///
/// Sessions rather than groups, because `timeout` and job control move children to other groups.
pub(super) struct Family {
    mark: Option<String>,
    recorded: HashSet<Identity>,
    /// Those that had a member at the last look. A number alone proves nothing, since it can be used again.
    sessions: HashSet<i32>,
    /// Members that were found by their parent, who may be gone at the next look.
    found: HashSet<Identity>,
}

impl Family {
    /// `mark` is what the marker variable of a member begins with.
    pub fn new(mark: Option<String>, recorded: Vec<Identity>) -> Self {
        Self { mark, recorded: recorded.into_iter().collect(), sessions: HashSet::new(), found: HashSet::new() }
    }

    pub fn member(mut self, pid: i32) -> Option<Identity> {
        self.members().into_iter().map(|member| member.identity).find(|identity| identity.pid == pid)
    }

    /// How many processes there were to end.
    pub async fn end(self) -> usize {
        tokio::task::spawn_blocking(move || self.end_within(GRACE)).await.unwrap_or(0)
    }

    pub fn end_now(self) {
        self.end_within(SHORT_GRACE);
    }

    fn end_within(mut self, grace: Duration) -> usize {
        let mut members = self.members();
        self.signal(&members, Signal::TERM);
        // A stopped process acts on TERM only once it runs.
        self.signal(&members, Signal::CONT);
        let began = Instant::now();
        // Nothing portable tells when another's child exits, so this looks again, less and less often.
        let mut pause = Duration::from_millis(1);
        while !members.is_empty() {
            if began.elapsed() > grace + PATIENCE {
                tracing::warn!(count = members.len(), "some processes of a command could not be ended");
                break;
            } else if began.elapsed() > grace {
                self.signal(&members, Signal::KILL);
            }
            std::thread::sleep(pause);
            pause = (pause * 2).min(SHORT_GRACE);
            members = self.members();
        }
        self.found.len()
    }

    fn members(&mut self) -> Vec<Process> {
        let Some(earliest) = self.recorded.iter().map(|identity| identity.started).min() else { return Vec::new() };
        // An Agent that a command of an earlier Agent started carries the mark itself.
        let own = getpid().as_raw_pid();
        let mut others = table::processes();
        let own_session = others.iter().find(|process| process.identity.pid == own).map(|process| process.session);
        others.retain(|process| process.identity.started >= earliest && Some(process.session) != own_session);

        let marked: HashSet<i32> =
            others.iter().map(|process| process.identity.pid).filter(|pid| self.is_marked(*pid)).collect();
        let leaders: HashSet<i32> = self.recorded.iter().map(|identity| identity.pid).collect();
        let vouches_for_session = |process: &&Process| {
            self.recorded.contains(&process.identity)
                || self.sessions.contains(&process.session)
                || (marked.contains(&process.identity.pid) && leaders.contains(&process.session))
        };
        self.sessions = others.iter().filter(vouches_for_session).map(|process| process.session).collect();

        let belongs = |process: &mut Process| {
            self.sessions.contains(&process.session)
                || marked.contains(&process.identity.pid)
                || self.found.contains(&process.identity)
        };
        let mut members: Vec<Process> = others.extract_if(.., belongs).collect();
        let mut next = 0;
        while let Some(parent) = members.get(next).map(|member| member.identity.pid) {
            members.extend(others.extract_if(.., |process| process.parent == parent));
            next += 1;
        }
        self.found.extend(members.iter().map(|member| member.identity));
        members
    }

    fn is_marked(&self, pid: i32) -> bool {
        self.mark.as_ref().is_some_and(|mark| table::mark(pid).is_some_and(|value| value.starts_with(mark)))
    }

    /// Whole groups at once where they are ours, or a shell could go on to its next command as its child dies.
    fn signal(&self, members: &[Process], signal: Signal) {
        let mut groups = HashSet::new();
        // A failure means that the process is gone or not ours to end. The next look tells which.
        for member in members {
            if !self.sessions.contains(&member.session) {
                let _ = target(member.identity.pid).map(|pid| kill_process(pid, signal));
            } else if groups.insert(member.group) {
                let _ = target(member.group).map(|group| kill_process_group(group, signal));
            }
        }
    }
}

/// To `kill`, group 1 means every process.
fn target(id: i32) -> Option<Pid> {
    if id > 1 { Pid::from_raw(id) } else { None }
}
