//! The PATH of the user's login shell, which an app that was started from an icon does not inherit.

use std::env::{join_paths, split_paths};
use std::ffi::{OsStr, OsString};
use std::path::{Path, PathBuf};
use std::time::Duration;

use tokio::sync::OnceCell;
use tokio_util::sync::CancellationToken;

use super::Environment;
use super::child::{Child, Stderr};
use crate::Secrets;

const PATIENCE: Duration = Duration::from_secs(5);
/// The line before the answer. Start-up files print whatever they like around it.
const HEADING: &str = "workcenter-login-path";

pub(super) async fn path() -> Option<&'static str> {
    static PATH: OnceCell<Option<String>> = OnceCell::const_new();
    let ask = || async {
        let environment = Environment::inherited().without_secrets(&Secrets::from_environment(), &[], &[]);
        let path = probe(&environment.unattended(), PATIENCE).await;
        if path.is_none() {
            tracing::warn!("the login shell did not tell its PATH, so commands get the Agent's own");
        }
        path
    };
    PATH.get_or_init(ask).await.as_deref()
}

async fn probe(environment: &Environment, patience: Duration) -> Option<String> {
    let mut shell = environment.command(Path::new(environment.get("SHELL").unwrap_or(OsStr::new("/bin/sh"))));
    // Interactive too, since version managers set themselves up in .bashrc or .zshrc. `printenv` suits any shell.
    shell.args(["-l", "-i", "-c", &format!("echo {HEADING}; printenv PATH")]).current_dir("/");
    let child = Child::start(shell, None, Stderr::Discarded, None).ok()?;
    // An interactive shell outlives the TERM that ends a start-up command which hangs, so it may answer even then.
    let output = child.finish(patience, &CancellationToken::new()).await.ok()?.capture.into_text();
    let answer = output.lines().skip_while(|line| !line.ends_with(HEADING)).nth(1)?;
    answer.contains('/').then(|| answer.to_owned())
}

/// The inherited order stands, so that an activated virtual environment still wins. Each folder that only the
/// login shell has goes ahead of those that it precedes there, so that the user's `node` beats the system's.
pub(super) fn merge(inherited: Option<&OsStr>, login: &str) -> Option<OsString> {
    let mut merged: Vec<PathBuf> = inherited.into_iter().flat_map(split_paths).collect();
    let login: Vec<PathBuf> = split_paths(login).filter(|folder| folder.is_absolute()).collect();
    let mut place = merged.len();
    for (index, folder) in login.iter().enumerate().rev() {
        match merged.iter().position(|known| known == folder) {
            // Of a folder that is listed twice, only the first counts.
            _ if login[..index].contains(folder) => {}
            Some(found) => place = place.min(found),
            None => merged.insert(place, folder.clone()),
        }
    }
    join_paths(merged).ok()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn folders_of_the_login_shell_join_without_displacing_the_inherited_order() {
        for (inherited, login, merged) in [
            (Some("/usr/bin:/bin"), "/nvm:/cargo:/usr/bin:/games", "/nvm:/cargo:/usr/bin:/bin:/games"),
            (Some("/venv:/usr/bin"), "/nvm:/usr/bin", "/venv:/nvm:/usr/bin"),
            (Some("/b:/a"), "/a:/b", "/b:/a"),
            (Some("/usr/bin"), "/nvm:/usr/bin:/nvm:.", "/nvm:/usr/bin"),
            (None, "/a:/b", "/a:/b"),
        ] {
            assert_eq!(merge(inherited.map(OsStr::new), login).unwrap(), merged);
        }
    }

    #[tokio::test]
    async fn a_start_up_file_that_hangs_is_cut_short_and_its_path_still_counts() {
        let home = tempfile::tempdir().unwrap();
        std::fs::write(home.path().join(".profile"), "echo /a/banner; PATH=/mine:/usr/bin:/bin; sleep 300\n").unwrap();
        let environment = Environment::of([("HOME", home.path()), ("PATH", Path::new("/usr/bin:/bin"))]);
        assert_eq!(probe(&environment, Duration::from_secs(2)).await.unwrap(), "/mine:/usr/bin:/bin");
    }
}
