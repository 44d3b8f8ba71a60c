use super::*;

fn desk() -> Desk {
    let desk = Desk::new(&[("a.txt", b"a\n"), ("src/b.txt", b"b\n")]);
    desk.link("up", "..");
    desk.link("leak", "../secret.txt");
    desk.link("soon", "../new.txt");
    desk
}

fn is_outside<T>(result: Result<T, BrowseError>) -> bool {
    matches!(result, Err(BrowseError::Path(PathError::Outside { .. })))
}

#[test]
fn dots_absolute_paths_and_links_never_lead_out() {
    let desk = desk();
    let (workspace, digest) = (&desk.workspace, crate::files::digest_bytes(b"secret\n"));
    let outer = desk.outer.path().to_str().unwrap();
    for folder in ["..", "src/../..", "missing/../..", "up", outer] {
        let (secret, new) = (format!("{folder}/secret.txt"), format!("{folder}/new/new.txt"));
        assert!(is_outside(list(workspace, folder)), "{folder}");
        assert!(is_outside(read(workspace, &secret)), "{folder}");
        assert!(is_outside(locate_file(workspace, &secret)), "{folder}");
        assert!(is_outside(save(workspace, &secret, "x", Some(&digest))), "{folder}");
        assert!(is_outside(save(workspace, &new, "x", None)), "{folder}");
        assert!(is_outside(create(workspace, &new, false)), "{folder}");
        assert!(is_outside(rename(workspace, "a.txt", &new)), "{folder}");
        assert!(is_outside(rename(workspace, &secret, "mine.txt")), "{folder}");
        assert!(is_outside(trash(workspace, &secret)), "{folder}");
    }
    assert!(is_outside(read(workspace, "leak")));
    assert!(is_outside(save(workspace, "leak", "x", Some(&digest))));
    assert!(is_outside(save(workspace, "soon", "x", None)));
    assert!(matches!(create(workspace, "soon", false), Err(BrowseError::Exists(_))));
    assert_eq!((desk.bytes("../secret.txt"), fs::read_dir(outer).unwrap().count()), (b"secret\n".to_vec(), 2));
}

#[test]
fn neither_search_follows_a_link_out() {
    let desk = desk();
    assert_eq!(desk.search("secret", Query::default()), [""; 0]);
    assert_eq!(Names::of(&desk.workspace).matching("", 9).0, ["a.txt", "src/b.txt"]);
}

#[test]
fn the_workspace_itself_is_neither_renamed_nor_trashed() {
    let desk = desk();
    for path in ["", ".", "src/..", "up/my 项目", desk.workspace.root().to_str().unwrap()] {
        assert!(trash(&desk.workspace, path).is_err() && rename(&desk.workspace, path, "x").is_err(), "{path}");
    }
    assert_eq!(desk.bytes("a.txt"), b"a\n");
}

#[test]
fn a_tilde_is_a_name_and_an_absolute_path_inside_is_taken() {
    let desk = Desk::new(&[("~/a.txt", b"mine\n")]);
    assert_eq!((desk.names("~"), desk.open("~/a.txt").0), (vec!["a.txt".into()], "mine\n".into()));
    assert_eq!(desk.open(desk.at("~/a.txt").to_str().unwrap()).0, "mine\n");
}
