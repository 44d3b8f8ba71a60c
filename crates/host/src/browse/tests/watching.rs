use std::collections::BTreeSet;
use std::time::Duration;

use super::*;

struct Looker<'a> {
    desk: &'a Desk,
    watch: Watch,
    paths: Vec<String>,
    cursor: u64,
}

impl<'a> Looker<'a> {
    async fn at(desk: &'a Desk, paths: &[&str]) -> Self {
        let mut looker =
            Self { desk, watch: Watch::default(), paths: paths.iter().map(|&it| it.into()).collect(), cursor: 0 };
        assert_eq!(looker.next().await.paths, paths, "what is new may have changed since it was read");
        looker
    }

    async fn next(&mut self) -> Changes {
        let blind = self.watch.cover(&self.desk.workspace, &self.paths);
        let changes =
            tokio::time::timeout(Duration::from_secs(30), self.watch.after(self.cursor, blind)).await.unwrap();
        self.cursor = changes.cursor;
        changes
    }

    /// All that is named up to and with `path`.
    async fn until(&mut self, path: &str) -> Vec<String> {
        let mut named = BTreeSet::new();
        while !named.contains(path) {
            named.extend(self.next().await.paths);
        }
        named.into_iter().collect()
    }

    /// Lets the news of earlier changes pass.
    async fn settle(&mut self) {
        self.desk.put("bell", b"ring");
        self.until("bell").await;
        while tokio::time::timeout(Duration::from_millis(200), self.next()).await.is_ok() {}
    }
}

#[tokio::test]
async fn a_folder_changes_with_its_entries_and_a_file_with_its_content() {
    let desk = Desk::new(&[("a/f", b""), ("b/g", b""), ("bell", b"")]);
    desk.link("link", "b/g");
    let mut looker = Looker::at(&desk, &["a", "bell", "link"]).await;
    desk.put("a/new", b"");
    assert_eq!(looker.until("a").await, ["a"]);
    looker.settle().await;
    desk.put("a/f", b"written in place");
    desk.edit("b/g", |_| "replaced".into()).unwrap();
    assert_eq!(looker.until("link").await, ["link"]);
}

#[tokio::test]
async fn a_folder_that_is_deleted_and_made_again_is_still_watched() {
    let desk = Desk::new(&[("a/b/f", b""), ("bell", b"")]);
    let mut looker = Looker::at(&desk, &["a/b/f", "bell"]).await;
    fs::remove_dir_all(desk.at("a")).unwrap();
    desk.put("a/b/f", b"again");
    looker.until("a/b/f").await;
    looker.settle().await;
    desk.put("a/b/f", b"and again");
    assert_eq!(looker.until("a/b/f").await, ["a/b/f"]);
}

/// In a process of its own that may open no more files, so that the system refuses it a watcher.
#[cfg(target_os = "linux")]
#[tokio::test]
async fn with_no_watch_to_be_had_everything_is_refreshed_and_the_cause_is_told() {
    use rustix::process::{Resource, Rlimit, getrlimit, setrlimit};

    if crate::testing::apart().is_none() {
        return crate::testing::Apart::new().passes();
    }
    let (desk, usual) = (Desk::new(&[("f", b"")]), getrlimit(Resource::Nofile));
    setrlimit(Resource::Nofile, Rlimit { current: Some(0), ..usual }).unwrap();
    let mut looker = Looker::at(&desk, &["", "f"]).await;
    let refreshed = looker.next().await;
    setrlimit(Resource::Nofile, usual).unwrap();
    assert_eq!(refreshed.paths, ["", "f"]);
    assert!(refreshed.blind.unwrap().contains("Too many open files"));
    assert_eq!(looker.next().await.blind, None, "watching is taken up again");
}
