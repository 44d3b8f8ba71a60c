//! A desktop entry in the autostart folder. `auto-launch` would neither quote it nor heed `XDG_CONFIG_HOME`.

use std::path::PathBuf;
use std::{fs, io};

use super::Autostart;
use crate::desktop::NAME;
use crate::files;

/// How desktops switch an entry off without removing it.
const SWITCHED_OFF: [&str; 2] = ["Hidden=true", "X-GNOME-Autostart-enabled=false"];

impl Autostart {
    pub fn is_on(&self) -> io::Result<bool> {
        match fs::read_to_string(self.file()?) {
            Ok(entry) => Ok(!entry.lines().any(|line| SWITCHED_OFF.contains(&line.replace(' ', "").as_str()))),
            Err(cause) if cause.kind() == io::ErrorKind::NotFound => Ok(false),
            Err(cause) => Err(cause),
        }
    }

    pub fn set(&self, on: bool) -> io::Result<()> {
        let file = self.file()?;
        if !on {
            return if file.exists() { fs::remove_file(file) } else { Ok(()) };
        }
        fs::create_dir_all(folder()?)?;
        files::write_atomically(&file, self.entry().as_bytes())
    }

    fn file(&self) -> io::Result<PathBuf> {
        Ok(folder()?.join(format!("{}.desktop", self.id)))
    }

    /// With `TryExec`, it is passed over once the program has been removed.
    fn entry(&self) -> String {
        let program = escaped(self.command.first().map_or("", String::as_str));
        let command = escaped(&self.command.iter().map(|word| quoted(word)).collect::<Vec<_>>().join(" "));
        format!(
            "[Desktop Entry]\nType=Application\nName={NAME}\nIcon=workcenter-desktop\nTryExec={program}\n\
             Exec={command}\nTerminal=false\nStartupNotify=false\n"
        )
    }
}

fn folder() -> io::Result<PathBuf> {
    Ok(dirs::config_dir().ok_or_else(|| io::Error::other("the user has no home folder"))?.join("autostart"))
}

/// As one argument of `Exec`.
fn quoted(word: &str) -> String {
    let inner = ['\\', '"', '`', '$'].iter().fold(word.replace('%', "%%"), |it, c| it.replace(*c, &format!("\\{c}")));
    format!("\"{inner}\"")
}

/// As any value of an entry.
fn escaped(value: &str) -> String {
    value.replace('\\', "\\\\").replace('\n', "\\n").replace('\r', "\\r")
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::{Apart, apart};

    fn entry() -> Autostart {
        let command = ["/opt/my apps/工作", "--home", "/a \"$b\"\\ 5%\nHidden=true"];
        Autostart { id: "sample".into(), command: command.map(String::from).into() }
    }

    #[test]
    fn odd_paths_stay_one_argument_each() {
        let exec = r#"Exec="/opt/my apps/工作" "--home" "/a \\"\\$b\\"\\\\ 5%%\nHidden=true""#;
        assert!(entry().entry().lines().any(|line| line == exec), "{}", entry().entry());
    }

    #[test]
    fn it_is_switched_on_and_off_here_or_by_the_desktop() {
        let Some(home) = apart() else { return Apart::new().passes() };
        let (entry, file) = (entry(), home.join(".config/autostart/sample.desktop"));
        entry.set(false).unwrap();
        assert!(!entry.is_on().unwrap());
        entry.set(true).unwrap();
        assert!(entry.is_on().unwrap());
        fs::write(&file, fs::read_to_string(&file).unwrap() + "Hidden = true\r\n").unwrap();
        assert!(!entry.is_on().unwrap());
        entry.set(true).unwrap();
        assert!(entry.is_on().unwrap());
        entry.set(false).unwrap();
        assert!(!file.exists());
    }
}
