//! The body of a pull request: the repository's template, then each item's receipt.

use std::sync::Arc;

use forge::Kind;
use host::git::Upstream;
use work::Item;
use work::text::clip;

use crate::agent::Agent;
use crate::failure::Failure;
use crate::items::receipt;

/// GitHub takes 65,536 characters, and follow-up items add theirs.
const LONGEST_BODY: usize = 60_000;
const LONGEST_TEMPLATE: usize = 10_000;
const FOLDERS: [&str; 5] = [".github/", ".gitea/", ".forgejo/", "docs/", ".gitlab/merge_request_templates/"];
const ANY_CI: [&str; 8] = [
    ".buildkite",
    ".circleci",
    ".drone.yml",
    ".travis.yml",
    ".woodpecker",
    ".woodpecker.yml",
    "azure-pipelines.yml",
    "jenkinsfile",
];

/// What a repository's files say of how it takes pull requests.
pub struct Customs {
    pub template: String,
    pub has_ci: bool,
}

pub async fn customs(git: Upstream<'_>, kind: Kind, commit: &str) -> Result<Customs, Failure> {
    let names = git.names(commit, &FOLDERS).await?;
    let own_ci: &[&str] = match kind {
        Kind::Github => &[".github/workflows"],
        Kind::Gitlab => &[".gitlab-ci.yml"],
        Kind::Gitea => &[".gitea/workflows", ".forgejo/workflows", ".github/workflows"],
    };
    let has_ci = names.iter().any(|name| ANY_CI.iter().chain(own_ci).any(|sign| name.eq_ignore_ascii_case(sign)));
    let is_template = |name: &&String| {
        let name = name.to_lowercase();
        name.rsplit('/').next() == Some("pull_request_template.md")
            || name == ".gitlab/merge_request_templates/default.md"
    };
    let template = match names.iter().find(is_template) {
        // One that is not UTF-8 is left out.
        Some(name) => git.read(commit, name).await.unwrap_or_default(),
        None => String::new(),
    };
    let template = template.trim_start_matches('\u{feff}').replace("\r\n", "\n");
    Ok(Customs { template: clip(&template, LONGEST_TEMPLATE).into(), has_ci })
}

pub async fn section(agent: &Arc<Agent>, item: &Item, commit: &str) -> Result<String, Failure> {
    Ok(agent.secrets.redact(&receipt::for_a_pull_request(agent, item, commit).await?))
}

/// `body` with the item's own section put in, or renewed. What people have written around that stays.
pub fn with(body: &str, item: &Item, section: &str) -> String {
    let (opening, closing) =
        (format!("<!-- work-center {} -->", item.id), format!("<!-- /work-center {} -->", item.id));
    let (before, rest) = body.split_once(&opening).unwrap_or((body, ""));
    let after = rest.rsplit_once(&closing).map_or("", |(_, after)| after);
    let section = clip(section, LONGEST_BODY.saturating_sub(before.len() + after.len()).max(2_000));
    format!("{}\n\n{opening}\n\n{}\n\n{closing}{after}", before.trim_end(), section.trim()).trim().into()
}
