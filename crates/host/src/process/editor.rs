//! Opens a file in the user's own editor.
//!
//! A model may have written the file and chosen its name. So it goes to a program that is known to edit, as one
//! argument and with no shell, and never to the system's opener, which would run a script or a launcher.

use std::path::{Path, PathBuf};
use std::process::Stdio;
use std::time::Duration;

use super::Environment;
use crate::Secrets;

/// A command that is wrong ends within this time, and an editor may stay for days.
const FIRST_MOMENTS: Duration = Duration::from_millis(600);
/// Editors with a window of their own, in the order in which they are looked for.
const KNOWN: [(&str, &str); 14] = [
    ("code", "--goto {file}:{line}"),
    ("cursor", "--goto {file}:{line}"),
    ("codium", "--goto {file}:{line}"),
    ("zed", "{file}:{line}"),
    ("zeditor", "{file}:{line}"),
    ("subl", "{file}:{line}"),
    ("idea", "--line {line} {file}"),
    ("kate", "--line {line} {file}"),
    ("gvim", "+{line} {file}"),
    ("gnome-text-editor", "{file}"),
    ("gedit", "+{line} {file}"),
    ("xed", "{file}"),
    ("mousepad", "{file}"),
    if cfg!(target_os = "macos") { ("open", "-t {file}") } else { ("notepad", "{file}") },
];
/// They choose a program by the file's type, or are handed the file as a script.
const RUNNERS: [&str; 13] = [
    "xdg-open",
    "gio",
    "kde-open",
    "exo-open",
    "open",
    "start",
    "explorer",
    "cmd",
    "powershell",
    "pwsh",
    "sh",
    "bash",
    "zsh",
];

#[derive(Debug, thiserror::Error)]
pub enum EditorError {
    #[error(
        "No editor was found. Name yours in Settings, or as editor.command, such as `code --goto {{file}}:{{line}}`."
    )]
    NoneFound,
    #[error("editor.command was not run, because {0}. Mend it in Settings.")]
    Unfit(&'static str),
    #[error("The editor {0} is not on your PATH. Install it, or give its whole path as editor.command in Settings.")]
    Missing(String),
    #[error(
        "The editor {program} did not start: {cause}. It must open a window of its own. Choose another in Settings."
    )]
    Failed { program: String, cause: String },
}

/// `file` is absolute, so no editor takes it for an option.
pub async fn open_in_editor(
    command: Option<&str>,
    (file, line): (&Path, u32),
    secrets: &Secrets,
    withheld: &[String],
) -> Result<(), EditorError> {
    let environment = Environment::inherited().with_login_path().await.without_secrets(secrets, withheld, &[]);
    let command = command.filter(|command| !command.trim().is_empty()).map(String::from);
    let command = command.or_else(|| usual(&environment)).ok_or(EditorError::NoneFound)?;
    let (program, arguments) = words(&command, &file.to_string_lossy(), line)?;
    let found = Some(PathBuf::from(&program)).filter(|path| path.is_absolute()).or_else(|| environment.find(&program));
    let mut editor = environment.command(&found.ok_or_else(|| EditorError::Missing(program.clone()))?);
    // Not the workspace, where an editor may find start-up files that a model wrote.
    let folder = std::env::home_dir().filter(|home| home.is_dir()).unwrap_or_else(std::env::temp_dir);
    editor.args(arguments).current_dir(folder).stdout(Stdio::null()).stderr(Stdio::null());
    // A Ctrl-C that ends the Agent must not reach the editor.
    #[cfg(unix)]
    editor.process_group(0);
    let failed = |cause: String| EditorError::Failed { program: program.clone(), cause };
    let mut child = editor.spawn().map_err(|cause| failed(cause.to_string()))?;
    match tokio::time::timeout(FIRST_MOMENTS, tokio::spawn(async move { child.wait().await })).await {
        Ok(Ok(Ok(status))) if !status.success() => Err(failed(status.to_string())),
        _ => Ok(()),
    }
}

/// The one that the user's variables name goes first, unless it needs a terminal.
fn usual(environment: &Environment) -> Option<String> {
    let named = ["VISUAL", "EDITOR"].into_iter().filter_map(|name| environment.get(name)?.to_str()?.split(' ').next());
    let preferred = named.filter_map(|program| KNOWN.iter().find(|(known, _)| *known == stem(program)));
    let (program, arguments) = preferred.chain(&KNOWN).find(|(program, _)| environment.find(program).is_some())?;
    Some(format!("{program} {arguments}"))
}

fn stem(program: &str) -> String {
    Path::new(program).file_stem().unwrap_or_default().to_string_lossy().to_lowercase()
}

fn words(command: &str, file: &str, line: u32) -> Result<(String, Vec<String>), EditorError> {
    let escaped = if cfg!(windows) { command.replace('\\', "/") } else { command.into() };
    let mut arguments = shlex::split(&escaped).filter(|words| !words.is_empty());
    let arguments = arguments.as_mut().ok_or(EditorError::Unfit("a quote in it is not closed"))?;
    let program = arguments.remove(0);
    let names_an_app = stem(&program) == "open" && arguments.iter().any(|it| ["-a", "-b", "-e", "-t"].contains(&&**it));
    if program.contains("{file}") || RUNNERS.contains(&stem(&program).as_str()) && !names_an_app {
        return Err(EditorError::Unfit("it could run the file instead of showing it"));
    } else if arguments.iter().any(|word| word.contains("{file}") && word.contains(char::is_whitespace)) {
        return Err(EditorError::Unfit("{file} stands inside quoted words, where a name could be run as a command"));
    }
    if !arguments.iter().any(|word| word.contains("{file}")) {
        arguments.push("{file}".into());
    }
    let filled = |word: &String| word.replace("{line}", &line.max(1).to_string()).replace("{file}", file);
    Ok((program, arguments.iter().map(filled).collect()))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_file_is_one_argument_whatever_its_name() {
        let file = "/w/-x $(rm y); {line} 'z'\n.sh";
        for (command, arguments) in [
            ("code --goto {file}:{line}", vec!["--goto".into(), format!("{file}:7")]),
            ("'/opt/my editor' -n", vec!["-n".into(), file.into()]),
            ("open -a Zed", vec!["-a".into(), "Zed".into(), file.into()]),
        ] {
            assert_eq!(words(command, file, 7).unwrap().1, arguments);
        }
    }

    #[test]
    fn a_command_that_could_run_the_file_is_refused() {
        for command in
            ["{file}", "xdg-open", "/usr/bin/open {file}", "Explorer.EXE", "sh", "xterm -e 'vi {file}'", "'vi"]
        {
            assert!(matches!(words(command, "/w/a.sh", 1), Err(EditorError::Unfit(_))), "{command}");
        }
        for (program, arguments) in KNOWN {
            assert!(words(&format!("{program} {arguments}"), "/w/a.sh", 1).is_ok(), "{program}");
        }
    }
}
