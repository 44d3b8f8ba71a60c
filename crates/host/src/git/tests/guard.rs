use super::*;

#[tokio::test]
async fn every_place_that_can_name_a_program_changes_the_digest() {
    let it = Fixture::new(&[("app/a", "1")]);
    it.add_submodule("lib", Repository::new(&[]));
    let watched = [it.workspace.clone(), it.workspace.join("app"), it.as_it_is().await.folder];
    let mut last = watched.clone().map(|folder| guarded_digest(&folder).unwrap());
    let mut changed = |what: &str| {
        let now = watched.clone().map(|folder| guarded_digest(&folder).unwrap());
        assert!(now.iter().zip(&last).all(|(now, last)| now != last), "{what}");
        last = now;
    };
    let hooks = it.workspace.join("own hooks");
    for setting in [["include.path", "more"], ["includeIf.onbranch:other.path", "later"], ["alias.st", "status"]] {
        it.work.git(&["config", setting[0], setting[1]]);
        changed(setting[0]);
    }
    for (path, content) in [
        (".git/more", "[include]\npath = deeper\n"),
        (".git/deeper", "[core]\npager = less\n"),
        (".git/later", &format!("[core]\nhooksPath = {}\n", hooks.display())),
        ("own hooks/pre-push", "true"),
        (".git/hooks/pre-commit", "true"),
        (".git/hooks/pre-commit", "false"),
        (".git/hooks/pre-commit.d/lint", "true"),
        (".git/info/attributes", "* filter=x"),
        (".git/modules/lib/hooks/post-checkout", "true"),
    ] {
        it.work.write(path, content);
        changed(path);
    }
    fs::set_permissions(it.workspace.join(".git/hooks/pre-commit"), fs::Permissions::from_mode(0o755)).unwrap();
    changed("a hook that can now run");
    std::os::unix::fs::symlink("../../app/a", it.workspace.join(".git/hooks/pre-push")).unwrap();
    changed("a linked hook");
    it.work.write("app/a", "2");
    changed("what a linked hook leads to");
}

#[tokio::test]
async fn everyday_work_leaves_the_digest_as_it_is() {
    let it = Fixture::new(&[("a", "1")]);
    let before = guarded_digest(&it.workspace).unwrap();
    it.work.git(&["switch", "--quiet", "--create", "topic"]);
    it.commit_in(&it.workspace, "a", "2");
    it.work.git(&["gc", "--quiet"]);
    it.as_it_is().await;
    assert_eq!(guarded_digest(&it.workspace).unwrap(), before);
}

#[test]
fn a_plain_folder_has_no_digest_and_a_damaged_repository_has_one() {
    assert_eq!(guarded_digest(tempfile::tempdir().unwrap().path()), None);
    let work = Repository::new(&[]);
    for config in ["[include]\npath = config\npath = ../.git/config\n", "[broken", "[include]\npath\n"] {
        let before = guarded_digest(work.path()).unwrap();
        work.write(".git/config", config);
        assert_ne!(guarded_digest(work.path()).unwrap(), before);
    }
}
