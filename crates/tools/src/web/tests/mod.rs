//! Every request goes to a server that the test itself started on loopback.

mod fetching;
mod reach;
mod services;
pub mod site;

use engine::{Abort, Toolbox};
use serde_json::Value;

pub const PNG: &[u8] = b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR\0\0\0\x01\0\0\0\x01\x08\x06\0\0\0\x1f\x15\xc4\x89\
    \0\0\0\x0bIDATx\x9cc`\0\x02\0\0\x05\0\x01z^\xab?\0\0\0\0IEND\xaeB`\x82";

pub async fn call(tools: &Toolbox, tool: &str, arguments: Value) -> Result<String, String> {
    let result = tools.call(tool, &arguments.to_string(), &Abort::new()).await;
    result.map(|output| output.text).map_err(|error| error.text)
}

pub fn names(tools: &Toolbox) -> Vec<String> {
    tools.specs().iter().map(|spec| spec.name.to_string()).collect()
}

pub fn settings<T: serde::de::DeserializeOwned>(toml: &str) -> Result<T, String> {
    toml_edit::de::from_str(toml).map_err(|error| error.message().to_owned())
}

#[track_caller]
pub fn refused<T: std::fmt::Debug>(result: Result<T, String>, told: &str) {
    let error = result.unwrap_err();
    assert!(error.contains(told), "{error}");
}

/// What stands between the tags that mark it as untrusted.
#[track_caller]
pub fn fenced(result: &str) -> &str {
    let (tag, rest) = result.split_once("\n<untrusted-").unwrap().1.split_once(">\n").unwrap();
    rest.split_once(&format!("\n</untrusted-{tag}>")).unwrap().0
}

/// Runs the present test again in a process of its own that has `variables`, and says whether this is that process.
pub async fn apart(variables: &[(&str, &str)]) -> bool {
    const MARK: &str = "TOOLS_TEST_APART";
    if std::env::var_os(MARK).is_some() {
        return true;
    }
    let mut command = tokio::process::Command::new(std::env::current_exe().unwrap());
    command.args(["--include-ignored", "--exact", std::thread::current().name().unwrap()]).env_clear();
    command.env("PATH", std::env::var_os("PATH").unwrap()).env(MARK, "1").envs(variables.iter().copied());
    let report = String::from_utf8(command.output().await.unwrap().stdout).unwrap();
    assert!(report.contains("1 passed"), "{report}");
    false
}
