//! What the desktop program keeps between starts. None of it is the user's work, so a damaged file is begun anew.

use std::collections::BTreeMap;
use std::path::PathBuf;

use parking_lot::Mutex;
use serde::{Deserialize, Serialize};
use work::Time;

use crate::line::Name;
use crate::words::Language;

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Remembered {
    /// The page's width and height when the window was last neither maximised nor full screen.
    pub size: Option<(u32, u32)>,
    pub is_maximised: bool,
    /// Where the window was when it was closed.
    pub route: Option<String>,
    pub language: Language,
    /// The user has been told that closing the window does not quit.
    pub knows_of_tray: bool,
    /// What happened before this has had its notification.
    pub announced_until: Option<Time>,
    /// The same for each Agent on another machine, by that machine's clock.
    pub announced_elsewhere: BTreeMap<String, Time>,
}

impl Remembered {
    pub fn announced(&self, agent: &Name) -> Option<Time> {
        agent.as_ref().map_or(self.announced_until, |name| self.announced_elsewhere.get(name).copied())
    }

    pub fn note_announced(&mut self, agent: &Name, at: Time) {
        let until = self.announced(agent).map_or(at, |earlier| earlier.max(at));
        match agent {
            Some(name) => drop(self.announced_elsewhere.insert(name.clone(), until)),
            None => self.announced_until = Some(until),
        }
    }
}

pub struct Keeper {
    file: PathBuf,
    now: Mutex<Remembered>,
}

impl Keeper {
    pub fn of(file: PathBuf) -> Self {
        let stored = std::fs::read(&file).ok().and_then(|bytes| serde_json::from_slice(&bytes).ok());
        Self { file, now: Mutex::new(stored.unwrap_or_default()) }
    }

    pub fn get(&self) -> Remembered {
        self.now.lock().clone()
    }

    /// It is on the disk when this returns. The answer says whether anything changed.
    pub fn change(&self, change: impl FnOnce(&mut Remembered)) -> bool {
        let mut now = self.now.lock();
        let before = now.clone();
        change(&mut now);
        if *now == before {
            return false;
        }
        let bytes = serde_json::to_vec_pretty(&*now).map_err(std::io::Error::from);
        if let Err(cause) = bytes.and_then(|bytes| host::files::write_privately(&self.file, &bytes)) {
            tracing::warn!(%cause, "the window's size and place were not saved");
        }
        true
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn it_outlasts_the_program_and_a_damaged_file_stops_nothing() {
        let folder = tempfile::tempdir().unwrap();
        let file = folder.path().join("desktop.json");
        assert!(Keeper::of(file.clone()).change(|it| it.size = Some((900, 700))));
        assert_eq!(Keeper::of(file.clone()).get().size, Some((900, 700)));
        std::fs::write(&file, r#"{"language": "zh-CN", "fromALaterRelease": 1}"#).unwrap();
        assert_eq!(Keeper::of(file.clone()).get().language, Language::Chinese);
        std::fs::write(&file, "{\"size\": [9").unwrap();
        assert_eq!(Keeper::of(file).get(), Remembered::default());
    }
}
