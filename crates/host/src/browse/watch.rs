//! Tells when the folders and files that someone is looking at change.
//!
//! Only those are watched, each without what lies deeper, so the size of a workspace costs no watches.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::time::Duration;

use notify::event::ModifyKind;
use notify::{Config, ErrorKind, Event, EventKind, EventKindMask, RecommendedWatcher, RecursiveMode, Watcher};
use parking_lot::Mutex;
use tokio::sync::watch::Sender;

use super::{locate, locate_entry};
use crate::Workspace;

/// Changes come in bursts, and one answer serves a burst.
const BURST: Duration = Duration::from_millis(80);
/// With no watches, everything counts as changed this often.
const REFRESH: Duration = Duration::from_secs(3);

#[derive(Debug, PartialEq, Eq)]
pub struct Changes {
    pub cursor: u64,
    /// Files that were written, and folders whose entries changed. It may be empty though the cursor has moved: then
    /// another file in one of the folders was written.
    pub paths: Vec<String>,
    /// Why changes cannot be seen as they happen.
    pub blind: Option<String>,
}

#[derive(Default)]
struct Log {
    cursor: u64,
    subjects: BTreeMap<String, Subject>,
    /// The folders whose watches hold.
    watched: BTreeSet<PathBuf>,
}

struct Subject {
    /// Where it really is and, of a link, where that is.
    places: BTreeSet<PathBuf>,
    changed_at: u64,
}

/// Dropping it frees its watches.
#[derive(Default)]
pub struct Watch {
    log: Sender<Log>,
    watcher: Mutex<Option<RecommendedWatcher>>,
}

impl Watch {
    /// From now on these paths are watched and no others. A new one counts as changed, since it may have been read
    /// before. Gives the reason if the system has no watches left.
    pub fn cover(&self, workspace: &Workspace, paths: &[String]) -> Option<String> {
        let mut watcher = self.watcher.lock();
        let places = |path: &String| {
            let real = locate(workspace, path).ok()?;
            Some((path.clone(), locate_entry(workspace, path).into_iter().chain([real]).collect()))
        };
        let wanted: BTreeMap<String, BTreeSet<PathBuf>> = paths.iter().filter_map(places).collect();
        // What is not there is seen to arrive from the nearest folder that is.
        let nearest = |place: &PathBuf| {
            let mut inside = place.ancestors().take_while(|folder| folder.starts_with(workspace.root()));
            inside.find(|folder| folder.symlink_metadata().is_ok_and(|it| it.is_dir())).map(Path::to_owned)
        };
        let folders: BTreeSet<_> = wanted.values().flatten().filter_map(nearest).collect();
        let held = self.log.borrow().watched.clone();
        self.log.send_modify(|log| log.watched.clone_from(&folders));
        let outcome = self.rewatch(&mut watcher, &held, &folders);
        self.log.send_modify(|log| log.follow(wanted, &(&folders - &held), outcome.is_ok()));
        let cause = outcome.err()?;
        // Half of the watches are of no use here, and other programs lack them.
        *watcher = None;
        Some(match cause.kind {
            ErrorKind::MaxFilesWatch => "The system has no file watches left (fs.inotify.max_user_watches).".into(),
            _ => format!("The system gives no file watch: {cause}."),
        })
    }

    fn rewatch(
        &self,
        watcher: &mut Option<RecommendedWatcher>,
        held: &BTreeSet<PathBuf>,
        wanted: &BTreeSet<PathBuf>,
    ) -> notify::Result<()> {
        let watcher = match watcher {
            Some(watcher) => watcher,
            None => {
                let log = self.log.clone();
                let hear = move |event: notify::Result<Event>| log.send_modify(|log| log.hear(event.ok()));
                watcher.insert(RecommendedWatcher::new(hear, Config::default().with_event_kinds(EventKindMask::CORE))?)
            }
        };
        // A folder that was replaced may still be known under its name.
        held.symmetric_difference(wanted).for_each(|folder| drop(watcher.unwatch(folder)));
        for folder in wanted.difference(held) {
            match watcher.watch(folder, RecursiveMode::NonRecursive) {
                // One that has just gone or is closed to the user cannot be shown either.
                Err(cause) if folder.read_dir().is_ok() => return Err(cause),
                _ => {}
            }
        }
        Ok(())
    }

    /// Waits for what changed after `cursor`. `blind` is what `cover` gave.
    pub async fn after(&self, cursor: u64, blind: Option<String>) -> Changes {
        let mut log = self.log.subscribe();
        let moved = async { drop(log.wait_for(|log| log.cursor != cursor).await) };
        if blind.is_none() {
            moved.await;
            tokio::time::sleep(BURST).await;
        } else if tokio::time::timeout(REFRESH, moved).await.is_err() {
            self.log.send_modify(|log| log.hear(None));
        }
        let log = self.log.borrow();
        // A cursor from the future is that of an earlier watch.
        let changed = log.subjects.iter().filter(|(_, subject)| subject.changed_at > cursor || cursor > log.cursor);
        Changes { cursor: log.cursor, paths: changed.map(|(path, _)| path.clone()).collect(), blind }
    }
}

impl Log {
    /// `fresh` are the folders in which changes went unseen until now.
    fn follow(&mut self, wanted: BTreeMap<String, BTreeSet<PathBuf>>, fresh: &BTreeSet<PathBuf>, can_see: bool) {
        let (next, earlier) = (self.cursor + 1, std::mem::take(&mut self.subjects));
        let is_fresh = |place: &PathBuf| can_see && place.ancestors().take(2).any(|folder| fresh.contains(folder));
        for (path, places) in wanted {
            let known = earlier.get(&path).filter(|known| known.places == places && !places.iter().any(is_fresh));
            let changed_at = known.map_or(next, |known| known.changed_at);
            self.cursor = self.cursor.max(changed_at);
            self.subjects.insert(path, Subject { places, changed_at });
        }
        if !can_see {
            self.watched.clear();
        }
    }

    /// With no event, anything may have changed.
    fn hear(&mut self, event: Option<Event>) {
        self.cursor += 1;
        let Some(event) = event.filter(|event| !event.need_rescan()) else {
            self.watched.clear();
            return self.subjects.values_mut().for_each(|subject| subject.changed_at = self.cursor);
        };
        let is_in_place = matches!(event.kind, EventKind::Modify(kind) if !matches!(kind, ModifyKind::Name(_)));
        for path in &event.paths {
            let touches = |place: &PathBuf| {
                place == path || !is_in_place && (place.starts_with(path) || path.parent() == Some(place))
            };
            let touched = self.subjects.values_mut().filter(|subject| subject.places.iter().any(touches));
            touched.for_each(|subject| subject.changed_at = self.cursor);
            if !is_in_place {
                self.watched.retain(|folder| !folder.starts_with(path));
            }
        }
    }
}
