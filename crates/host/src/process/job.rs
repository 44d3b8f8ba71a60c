//! Families on Windows. Each child is put in a job object, which all that it starts joins and cannot leave.
//!
//! Windows ends a job when its handle closes, so a dead Agent leaves nothing running.

use std::collections::HashMap;
use std::io;
use std::sync::LazyLock;
use std::time::{Duration, Instant, SystemTime};

use parking_lot::{Mutex, MutexGuard};
use tokio::process::Child;
use win32job::{ExtendedLimitInfo, Job};

use super::table::{self, Identity};

/// A process that outlasts this is stuck in the kernel.
const PATIENCE: Duration = Duration::from_secs(2);
const PAUSE: Duration = Duration::from_millis(10);

/// By the child that each was made for.
fn jobs() -> MutexGuard<'static, HashMap<Identity, Job>> {
    static JOBS: LazyLock<Mutex<HashMap<Identity, Job>>> = LazyLock::new(Mutex::default);
    JOBS.lock()
}

/// Makes a child that has just started the head of a family. `None` if it is gone already.
pub(super) fn adopt(child: &Child) -> io::Result<Option<Identity>> {
    let Some((pid, handle)) = child.id().zip(child.raw_handle()) else { return Ok(None) };
    let job = Job::create_with_limit_info(ExtendedLimitInfo::new().limit_kill_on_job_close())?;
    job.assign_process(handle as isize)?;
    let started = SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default().as_micros() as u64;
    let identity = Identity { pid: pid.cast_signed(), started };
    let mut jobs = jobs();
    jobs.retain(|_, job| members(job).is_none_or(|members| !members.is_empty()));
    jobs.insert(identity, job);
    Ok(Some(identity))
}

/// Those to record once a head has exited: none, since its job still holds them.
pub(super) fn survivors(_head: i32, _holds_output: bool) -> Vec<Identity> {
    Vec::new()
}

/// `None` for more than can be listed, which is about a thousand.
fn members(job: &Job) -> Option<Vec<i32>> {
    Some(job.query_process_id_list().ok()?.into_iter().map(|pid| pid as i32).collect())
}

/// The jobs of the recorded children.
pub(super) struct Family {
    recorded: Vec<Identity>,
}

impl Family {
    pub fn new(_mark: Option<String>, recorded: Vec<Identity>) -> Self {
        Self { recorded }
    }

    /// The head of the job that holds `pid`. A job that cannot be listed may hold any.
    pub fn member(self, pid: i32) -> Option<Identity> {
        let jobs = jobs();
        let holds = |job: &Job| members(job).is_none_or(|members| members.contains(&pid));
        self.recorded.into_iter().find(|head| jobs.get(head).is_some_and(holds))
    }

    /// How many processes there were to end. Windows has no way to ask them first.
    pub async fn end(self) -> usize {
        let (mut ending, began) = (self.close(), Instant::now());
        let count = ending.len();
        let wait = move || {
            // Until they are gone, their files cannot be deleted.
            while !ending.is_empty() && began.elapsed() < PATIENCE {
                std::thread::sleep(PAUSE);
                ending.retain(|pid| table::is_running(*pid));
            }
        };
        let _ = tokio::task::spawn_blocking(wait).await;
        count
    }

    pub fn end_now(self) {
        self.close();
    }

    fn close(self) -> Vec<i32> {
        let mut jobs = jobs();
        self.recorded.iter().filter_map(|head| members(&jobs.remove(head)?)).flatten().collect()
    }
}
