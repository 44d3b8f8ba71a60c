use crate::api::Api;
use crate::{Address, ErrorKind, Forge, Kind};

fn remote(url: &str) -> Address {
    Address::of_remote(url).unwrap_or_else(|| panic!("{url} is a remote"))
}

#[test]
fn every_form_of_a_remote_names_the_same_project() {
    for (url, port, is_web) in [
        ("https://git.example/ada/tools", None, true),
        (" HTTPS://ada@Git.Example:443/ada/tools.git/\r\n", None, true),
        ("http://git.example:3000/ada/tools.git", Some(3000), true),
        ("git@GIT.example:ada/tools.git", None, false),
        ("git.example:/ada/tools", None, false),
        ("[git@git.example:2222]:ada/tools.git", Some(2222), false),
        ("ssh://git@git.example:2222/ada/tools.git", Some(2222), false),
        ("git://git.example/ada/tools.git", None, false),
    ] {
        let expected = Address { host: "git.example".into(), port, is_web, path: "ada/tools".into(), password: None };
        assert_eq!(remote(url), expected, "{url}");
    }
    assert_eq!(remote("git@[::1]:ada/tools.git").host, "[::1]");
}

#[test]
fn a_local_path_is_no_remote() {
    for path in
        ["", "/srv/tools.git", "../a:b/c", "C:\\code\\tools", "c:/code/tools", "file:///srv/a/b", "hg::a/b", "é"]
    {
        assert_eq!(Address::of_remote(path), None, "{path}");
    }
}

#[test]
fn a_password_is_decoded_and_never_shown() {
    let address = remote("https://ada:se%40cret@git.example/ada/tools.git");
    assert_eq!(address.password.as_deref(), Some("se@cret"));
    assert!(!format!("{address:?}").contains("cret"));
    let forge = Forge::new(Kind::Gitea, "https://git.example", "ada/tools", Some("secret")).unwrap();
    assert_eq!(format!("{forge:?}"), "ada/tools on Gitea at git.example");
}

#[test]
fn only_the_whole_address_of_an_issue_is_one() {
    let issue = |url| Address::of_issue(url).map(|(address, number)| (address.path, number));
    assert_eq!(issue(" https://git.example/ada/tools/issues/12/?x=1#note_3\n"), Some(("ada/tools".into(), 12)));
    assert_eq!(issue("https://git.example/a/b/c/-/issues/7"), Some(("a/b/c".into(), 7)));
    assert_eq!(issue("https://git.example/a/b/-/work_items/7"), Some(("a/b".into(), 7)));
    for other in [
        "Fix https://git.example/ada/tools/issues/12",
        "https://git.example/ada/tools/issues/12#top and more",
        "https://git.example/ada/tools/pull/12",
        "https://git.example/ada/tools/issues/new",
        "https://git.example/ada/issues/12",
    ] {
        assert_eq!(issue(other), None, "{other}");
    }
}

#[test]
fn a_host_tells_its_kind_only_by_its_name() {
    for (url, kind, base_url) in [
        ("ssh://git@ssh.github.com:443/a/b", Kind::Github, "https://github.com"),
        ("acme@acme.ghe.com:a/b", Kind::Github, "https://acme.ghe.com"),
        ("https://gitlab.acme.example:8443/a/b", Kind::Gitlab, "https://gitlab.acme.example:8443"),
        ("ssh://git@forgejo.acme.example:2222/a/b", Kind::Gitea, "https://forgejo.acme.example"),
        ("git@codeberg.org:a/b", Kind::Gitea, "https://codeberg.org"),
    ] {
        assert_eq!(remote(url).known(), Some((kind, base_url.into())), "{url}");
        assert_eq!(remote(url).on(base_url).as_deref(), Some("a/b"), "{url}");
    }
    for url in ["git@git.example:a/b", "git@notgithub.com:a/b", "git@github:a/b"] {
        assert_eq!(remote(url).known(), None, "{url}");
    }
    assert_eq!(serde_json::from_str::<Kind>("\"forgejo\"").unwrap(), Kind::Gitea);
}

#[test]
fn a_project_lies_only_on_its_own_host_port_and_sub_path() {
    for (url, base_url, path) in [
        ("https://github.com/a/b", "https://api.github.com/", Some("a/b")),
        ("https://git.example/lab/a/b/c.git", "Git.Example/lab/api/v4/", Some("a/b/c")),
        ("ssh://git@git.example:22/a/b.git", "https://git.example:8443/lab", Some("a/b")),
        ("https://git.example/laboratory/a/b", "https://git.example/lab", None),
        ("https://git.example:8443/a/b", "https://git.example", None),
        ("https://git.example.org/a/b", "https://git.example", None),
        ("https://git.example/b", "https://git.example", None),
    ] {
        assert_eq!(remote(url).on(base_url).as_deref(), path, "{url} on {base_url}");
    }
}

#[test]
fn each_kind_has_its_own_address_for_the_api() {
    for (kind, base_url, path, url) in [
        (Kind::Github, "https://github.com", "pulls", "https://api.github.com/repos/a/b/pulls"),
        (Kind::Github, "https://github.com", "/../graphql", "https://api.github.com/graphql"),
        (Kind::Github, "https://api.acme.ghe.com", "", "https://api.acme.ghe.com/repos/a/b"),
        (Kind::Github, "https://git.example/api/v3/", "", "https://git.example/api/v3/repos/a/b"),
        (Kind::Gitlab, "git.example/lab", "", "https://git.example/lab/api/v4/projects/a%2Fb"),
        (Kind::Gitea, "http://git.example:3000/", "/user", "http://git.example:3000/api/v1/user"),
    ] {
        assert_eq!(Api::new(kind, base_url, "a/b", None).unwrap().url(path).unwrap().as_str(), url);
    }
}

#[test]
fn a_bad_address_project_or_token_is_refused_without_being_repeated() {
    for (base_url, project, token, kind) in [
        ("https://ada:secret@git.example", "a/b", "t", ErrorKind::Refused),
        ("ssh://git.example", "a/b", "t", ErrorKind::Refused),
        ("https://git.example", "a/..", "t", ErrorKind::Refused),
        ("https://git.example", "a/b/c", "t", ErrorKind::Refused),
        ("https://git.example", "a/b", "secret\nmore", ErrorKind::Token),
    ] {
        let error = Forge::new(Kind::Github, base_url, project, Some(token)).unwrap_err();
        assert_eq!((error.kind, error.message.contains("secret")), (kind, false), "{error}");
    }
}
