//! The variables that a child is given.

use std::collections::BTreeMap;
use std::env::{join_paths, split_paths};
use std::ffi::{OsStr, OsString};
use std::path::{Path, PathBuf};
use std::process::Stdio;
use std::sync::Arc;

use tokio::process::Command;

use super::system;
use crate::secrets::is_secret_name;
use crate::{Secrets, platform};

/// Nobody is there to answer. `true` as the editor accepts a prepared message, and Git refuses an empty one.
const UNATTENDED: [(&str, &str); 13] = [
    ("EDITOR", "true"),
    ("VISUAL", "true"),
    ("GIT_EDITOR", "true"),
    ("GIT_SEQUENCE_EDITOR", "true"),
    ("PAGER", "cat"),
    ("GIT_PAGER", "cat"),
    ("MANPAGER", "cat"),
    ("GIT_TERMINAL_PROMPT", "0"),
    ("GIT_ASKPASS", ""),
    ("GCM_INTERACTIVE", "never"),
    ("SSH_ASKPASS_REQUIRE", "never"),
    ("DEBIAN_FRONTEND", "noninteractive"),
    ("TERM", "dumb"),
];
/// These lead back to the user's terminal or to a password dialog.
const PROMPTING: [&str; 3] = ["GPG_TTY", "SSH_ASKPASS", "SUDO_ASKPASS"];
const ATTENDED: [(&str, &str); 3] =
    [("TERM", "xterm-256color"), ("COLORTERM", "truecolor"), ("TERM_PROGRAM", "workcenter")];
/// These describe the terminal that the Agent was started in.
const OF_ANOTHER_TERMINAL: [&str; 9] =
    ["COLUMNS", "LINES", "COLORFGBG", "GPG_TTY", "STY", "TMUX", "TMUX_PANE", "TERM_PROGRAM_VERSION", "VTE_VERSION"];
const APPIMAGE: [&str; 4] = ["APPDIR", "APPIMAGE", "ARGV0", "OWD"];

#[derive(Clone)]
pub struct Environment {
    variables: Arc<BTreeMap<OsString, OsString>>,
}

impl Environment {
    /// For commands that a model chose or can influence. A name in `passed` is kept whatever it holds.
    pub async fn for_commands(secrets: &Secrets, withheld: &[String], passed: &[String]) -> Self {
        Self::inherited().with_login_path().await.without_secrets(secrets, withheld, passed).unattended()
    }

    /// A login shell can take a second to tell its PATH. After this, nothing waits for it.
    pub async fn ask_login_shell() {
        #[cfg(unix)]
        super::login::path().await;
    }

    /// For the user's own shell. `workcenter` is on its PATH, if it lies beside this program.
    pub async fn for_terminal(secrets: &Secrets, withheld: &[String], passed: &[String]) -> Self {
        let mut this = Self::inherited().with_login_path().await.without_secrets(secrets, withheld, passed);
        this.remove(&OF_ANOTHER_TERMINAL);
        this.edit().extend(ATTENDED.map(|(name, value)| (name.into(), value.into())));
        if ["LC_ALL", "LC_CTYPE", "LANG"].iter().all(|name| this.get(name).is_none_or(OsStr::is_empty)) {
            this.edit().insert("LC_CTYPE".into(), if cfg!(target_os = "macos") { "UTF-8" } else { "C.UTF-8" }.into());
        }
        let ours = std::env::current_exe().ok().and_then(|program| Some(program.parent()?.to_owned()));
        let path = join_paths(this.get("PATH").into_iter().flat_map(split_paths).chain(ours));
        this.edit().extend(path.map(|path| ("PATH".into(), path)));
        this
    }

    #[must_use]
    pub fn with(mut self, name: &str, value: impl Into<OsString>) -> Self {
        self.edit().insert(name.into(), value.into());
        self
    }

    pub(super) fn variables(&self) -> impl Iterator<Item = (&OsString, &OsString)> {
        self.variables.iter()
    }

    /// What the Agent was started with, but for what its own packaging added.
    pub(super) fn inherited() -> Self {
        // Windows spells it `Path`.
        let spelled = |name: OsString| {
            if system::is_same_variable(&name.to_string_lossy(), "PATH") { "PATH".into() } else { name }
        };
        Self::of(std::env::vars_os().map(|(name, value)| (spelled(name), value))).outside_appimage()
    }

    pub(crate) fn of<N: Into<OsString>, V: Into<OsString>>(variables: impl IntoIterator<Item = (N, V)>) -> Self {
        Self { variables: Arc::new(variables.into_iter().map(|(name, value)| (name.into(), value.into())).collect()) }
    }

    pub(crate) fn get(&self, name: &str) -> Option<&OsStr> {
        self.variables.get(OsStr::new(name)).map(OsString::as_os_str)
    }

    /// The value of a variable that holds an absolute path.
    pub(crate) fn folder(&self, name: &str) -> Option<PathBuf> {
        self.get(name).map(PathBuf::from).filter(|path| path.is_absolute())
    }

    /// `program` with these variables alone, and no input.
    pub(crate) fn command(&self, program: &Path) -> Command {
        let mut command = Command::new(program);
        command.env_clear().envs(self.variables.iter()).stdin(Stdio::null());
        command
    }

    pub(crate) fn find(&self, program: &str) -> Option<PathBuf> {
        split_paths(self.get("PATH")?)
            .filter(|folder| folder.is_absolute())
            .find_map(|folder| platform::program_at(folder.join(program)))
    }

    pub(super) async fn with_login_path(mut self) -> Self {
        if let Some(path) = system::login_path(&self).await {
            self.edit().insert("PATH".into(), path);
        }
        self
    }

    /// An address with a password that is `passed` becomes a known secret, since a command may print it.
    pub(super) fn without_secrets(mut self, secrets: &Secrets, withheld: &[String], passed: &[String]) -> Self {
        self.edit().retain(|name, value| {
            let (name, value) = (name.to_string_lossy().into_owned(), value.to_string_lossy());
            let password = password_in_address(&name, &value);
            let secret = is_secret_name(&name) || secrets.appear_in(&value) || password.is_some();
            let is_in = |names: &[String]| names.iter().any(|other| system::is_same_variable(other, &name));
            if let Some(password) = password.filter(|_| is_in(passed)) {
                secrets.add(&value);
                secrets.add_guess(&password);
            }
            // A placeholder key such as `lm-studio` may well be the name of a folder too.
            is_in(passed) || name == "PATH" || !(secret || is_in(withheld))
        });
        self
    }

    pub(super) fn unattended(mut self) -> Self {
        self.remove(&PROMPTING);
        self.edit().extend(UNATTENDED.map(|(name, value)| (name.into(), value.into())));
        self
    }

    /// An AppImage puts its own folders in front of many search paths, and other programs break on its libraries.
    fn outside_appimage(mut self) -> Self {
        let bundle = self.get("APPIMAGE").and(self.get("APPDIR")).map(PathBuf::from);
        let Some(bundle) = bundle.filter(|bundle| bundle.parent().is_some()) else { return self };
        self.remove(&APPIMAGE);
        self.edit().retain(|_, value| {
            if !split_paths(value).any(|entry| entry.starts_with(&bundle)) {
                return true;
            }
            let rest = split_paths(value).filter(|entry| !entry.starts_with(&bundle) && !entry.as_os_str().is_empty());
            *value = join_paths(rest).unwrap_or_default();
            !value.is_empty()
        });
        self
    }

    fn remove(&mut self, names: &[&str]) {
        self.edit().retain(|name, _| !names.iter().any(|removed| name == removed));
    }

    fn edit(&mut self) -> &mut BTreeMap<OsString, OsString> {
        Arc::make_mut(&mut self.variables)
    }
}

/// A proxy is let through, since without it no command reaches the network.
fn password_in_address(name: &str, value: &str) -> Option<String> {
    let url = url::Url::parse(value).ok().filter(|_| !name.to_ascii_uppercase().ends_with("_PROXY"))?;
    url.password().map(String::from)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn lines(environment: &Environment) -> Vec<String> {
        environment.variables.iter().map(|(name, value)| format!("{}={}", name.display(), value.display())).collect()
    }

    #[test]
    fn secrets_are_left_out_unless_the_user_passes_them() {
        let secrets = Secrets::default();
        secrets.add("sk-0123456789");
        secrets.add("lm-studio");
        let environment = Environment::of([
            ("GH_TOKEN", "by its name"),
            ("HEADER", "Bearer sk-0123456789"),
            ("DATABASE_URL", "postgres://app:word@db.invalid/app"),
            ("MINE", "withheld"),
            ("NPM_TOKEN", "passed"),
            ("LANG", "C"),
            ("PATH", "/opt/lm-studio/bin"),
            ("https_proxy", "http://me:word@proxy.invalid"),
        ]);
        let kept = environment.without_secrets(&secrets, &["MINE".into(), "NPM_TOKEN".into()], &["NPM_TOKEN".into()]);
        assert_eq!(
            lines(&kept),
            ["LANG=C", "NPM_TOKEN=passed", "PATH=/opt/lm-studio/bin", "https_proxy=http://me:word@proxy.invalid"]
        );
    }

    #[test]
    fn a_passed_address_is_redacted_and_so_is_its_password_unless_that_may_be_a_word() {
        let (long, short) = ("postgres://app:0123456789ab@db.invalid/app", "redis://:postgres@cache.invalid");
        let (secrets, passed) = (Secrets::default(), ["LONG", "SHORT", "PLAIN"].map(String::from));
        let environment = Environment::of([("LONG", long), ("SHORT", short), ("PLAIN", "development")]);
        assert_eq!(lines(&environment.without_secrets(&secrets, &[], &passed)).len(), 3);
        let printed = secrets.redact(&format!("{long} {short} 0123456789ab postgres development"));
        assert_eq!(printed, format!("{0} {0} {0} postgres development", Secrets::MASK));
    }

    #[test]
    fn children_do_not_inherit_the_paths_of_an_appimage() {
        let environment = Environment::of([
            ("APPDIR", "/tmp/.mount_wc"),
            ("APPIMAGE", "/opt/wc.AppImage"),
            ("GIO_EXTRA_MODULES", "/tmp/.mount_wc//usr/lib/gio"),
            ("LD_LIBRARY_PATH", "/tmp/.mount_wc/usr/lib/:/opt/cuda/lib:"),
            ("OTHER", "/tmp/.mount_wc2::a"),
            ("PATH", "/tmp/.mount_wc/usr/bin:/usr/bin"),
        ]);
        let expected = ["LD_LIBRARY_PATH=/opt/cuda/lib", "OTHER=/tmp/.mount_wc2::a", "PATH=/usr/bin"];
        assert_eq!(lines(&environment.outside_appimage()), expected);
    }

    #[test]
    fn a_variable_called_appdir_is_left_alone_outside_an_appimage() {
        let environment = Environment::of([("APPDIR", "/srv/app"), ("PATH", "/srv/app/bin")]);
        assert_eq!(lines(&environment.outside_appimage()), ["APPDIR=/srv/app", "PATH=/srv/app/bin"]);
    }
}
