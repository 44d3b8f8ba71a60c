//! How this program was started, and how it is to be started at login.

use std::ffi::OsString;
use std::io;
use std::path::PathBuf;

use agent::Home;
use host::desktop::autostart::Autostart;

const BACKGROUND: &str = "--background";
const HOME: &str = "--home";

pub struct Launch {
    pub home: Home,
    /// With the tray icon only.
    pub is_in_background: bool,
    /// A login does not have this process's variables, so it must be told the home.
    is_own_home: bool,
    /// Asked for at once, since an upgrade replaces the file.
    program: Option<PathBuf>,
}

impl Launch {
    pub fn of_this_process() -> Result<Self, Box<dyn std::error::Error>> {
        let arguments: Vec<_> = std::env::args_os().skip(1).collect();
        let named = named_home(&arguments)?;
        Ok(Self {
            is_own_home: named.is_some() || std::env::var_os("WORKCENTER_HOME").is_some_and(|path| !path.is_empty()),
            home: named.map_or_else(Home::locate, |root| Ok(Home::at(root)))?,
            is_in_background: arguments.iter().any(|argument| argument == BACKGROUND),
            program: tauri::process::current_binary(&tauri::Env::default()).ok(),
        })
    }

    /// Each home has an entry of its own.
    pub fn autostart(&self) -> io::Result<Autostart> {
        let unnamed = |what| io::Error::other(format!("the path of {what} is unknown, or is not Unicode"));
        let program = self.program.as_ref().and_then(|path| path.to_str()).ok_or_else(|| unnamed("the program"))?;
        let mut entry = Autostart { id: "workcenter".into(), command: vec![program.into(), BACKGROUND.into()] };
        if self.is_own_home {
            let root = self.home.root().to_str().ok_or_else(|| unnamed("the home"))?;
            entry.id = format!("{}-{:.8}", entry.id, host::files::digest_bytes(root.as_bytes()));
            entry.command.extend([HOME.into(), root.into()]);
        }
        Ok(entry)
    }
}

/// Other arguments are passed over, since launchers add their own.
fn named_home(arguments: &[OsString]) -> Result<Option<PathBuf>, String> {
    let Some(place) = arguments.iter().position(|argument| argument == HOME) else { return Ok(None) };
    let path = arguments.get(place + 1).filter(|path| *path != BACKGROUND);
    let path = path.and_then(|path| std::path::absolute(path).ok());
    path.map(Some).ok_or_else(|| format!("{HOME} needs the path of a folder after it."))
}

#[cfg(all(test, unix))]
mod tests {
    use super::*;

    #[test]
    fn a_home_is_named_with_its_path() {
        let home = |arguments: &[&str]| named_home(&arguments.iter().map(OsString::from).collect::<Vec<_>>());
        assert_eq!(home(&["-psn_0_1"]), Ok(None));
        assert_eq!(home(&["--home", "/my home", "--background"]), Ok(Some("/my home".into())));
        for lacking in [&["--home"][..], &["--home", ""], &["--home", "--background"]] {
            assert!(home(lacking).unwrap_err().contains("needs the path"));
        }
    }

    #[test]
    fn a_login_starts_the_same_home_and_leaves_other_homes_entries_alone() {
        let entry = |root: &str, is_own_home| {
            let (home, program) = (Home::at(root.into()), Some("/bin/app".into()));
            Launch { home, is_in_background: false, is_own_home, program }.autostart().unwrap()
        };
        assert_eq!(entry("/usual", false).command, ["/bin/app", "--background"]);
        assert_eq!(entry("/a", true).command, ["/bin/app", "--background", "--home", "/a"]);
        assert_ne!(entry("/a", true).id, entry("/b", true).id);
        assert_ne!(entry("/a", true).id, entry("/usual", false).id);
    }
}
