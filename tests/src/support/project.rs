//! A world whose repository is on a real Gitea.

use std::os::unix::fs::PermissionsExt;

use testkit::{Gitea, Hosted};

use super::*;

pub struct Project {
    pub world: World,
    pub hosted: Hosted,
    pub relay: Relay,
    /// The default branch.
    pub base: String,
}

impl Project {
    pub fn new(cast: Cast) -> Self {
        let (gitea, mut world) = (Gitea::shared(), World::new(cast));
        let (hosted, relay) = (gitea.repository(&world.repository), Relay::to(gitea.url()));
        let address = |url: &str| url.trim_start_matches("http://").to_owned();
        let remote = hosted.remote("author").replace(&address(gitea.url()), &address(&relay.url));
        world.repository.git(&["remote", "set-url", "origin", &remote]);
        // A name that does not look like a secret's.
        world.variables.push(("TEA", gitea.token("author").into()));
        world.configure(&format!("[forges.tea]\nkind = 'gitea'\nbase_url = '{}'\ntoken_env = 'TEA'", relay.url));
        let base = world.repository.git(&["branch", "--show-current"]).trim().into();
        Self { world, hosted, relay, base }
    }

    /// So that a pull request is expected to get a job too.
    pub fn with_ci(self) -> Self {
        self.hosted.set_status(&self.hosted.head(&self.base), "build", "success", "");
        self
    }

    /// Until the item waits for this, with a head other than `not`. Gives the head.
    #[track_caller]
    pub fn awaits(&self, item: &str, what: &str, not: &str) -> String {
        let mut seen = Value::Null;
        until(&format!("it awaits {what}"), || {
            std::thread::sleep(std::time::Duration::from_millis(200));
            seen = self.world.show(item);
            assert!(!["needs_attention", "done"].contains(&seen["status"].as_str().unwrap()), "{}", seen["attention"]);
            let pull = &seen["delivery"]["pull"];
            seen["pull"]["awaiting"] == what && pull["commit"] != not && pull["commit"] == pull["report"]["head"]
        });
        seen["delivery"]["pull"]["commit"].as_str().unwrap().into()
    }

    /// The branch of the one pull request that there is.
    #[track_caller]
    pub fn branch(&self) -> String {
        let (pulls, mut branches) = (self.hosted.pulls(), self.hosted.branches());
        branches.retain(|branch| *branch != self.base);
        assert_eq!((pulls.len(), branches.len()), (1, 1), "{branches:?}");
        branches.remove(0)
    }

    pub fn hook(&self, name: &str, script: &str) {
        let path = self.world.repository.path().join(".git/hooks").join(name);
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        std::fs::write(&path, format!("#!/bin/sh\n{script}\n")).unwrap();
        std::fs::set_permissions(path, std::fs::Permissions::from_mode(0o755)).unwrap();
    }

    /// The paths in which the commit differs from the user's head.
    pub fn changed_by(&self, commit: &str) -> String {
        self.world
            .repository
            .git(&["diff", "--name-only", "HEAD", commit])
            .split_whitespace()
            .collect::<Vec<_>>()
            .join(" ")
    }
}

/// Mends the greeting, and answers each round of feedback with one more Action, whose executor says `lines`.
pub fn mending(lines: impl IntoIterator<Item = Line>) -> Cast {
    let (usual, again) =
        (plain_coordinator(&[part("solo", "implement", "shared")]), plan(&[part("mender", "implement", "shared")]));
    let coordinator = line(move |request| {
        let text = request.text();
        let has_feedback = text.contains("# Feedback on") && !text.contains("No Action is left");
        if has_feedback { again.say(request) } else { usual.say(request) }
    });
    Cast::new(coordinator).with("solo", [mend(), finish(&[])]).with("mender", lines)
}
