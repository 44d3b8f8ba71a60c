//! Holds the requests, answers and notices to those of every release, as its `api.ts` declares them.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::io::Write;
use std::iter::Peekable;
use std::str::SplitWhitespace;

use serde_json::json;

const RELEASES: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../../tests/released");
/// Another test keeps it current.
const PRESENT: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../../ui/src/api/generated.ts");
const NOTHING: [&str; 2] = ["null", "undefined"];

/// What may stand in each place, such as `Request("show").item` or `Listing.items[]`.
type Places = BTreeMap<String, BTreeSet<String>>;

/// Knows as much of TypeScript as is generated.
struct Reader<'a> {
    words: Peekable<SplitWhitespace<'a>>,
    places: Places,
}

fn read(typescript: &str) -> Places {
    let (_heading, declarations) = typescript.split_once('\n').unwrap();
    let code = declarations.split("*/").map(|part| part.split_once("/**").map_or(part, |(code, _)| code));
    let mut code = String::from_iter(code).replace(',', " ");
    for sign in ["{", "}", "<", ">", "|", "&", "?", ":", ";"] {
        code = code.replace(sign, &format!(" {sign} "));
    }
    let mut reader = Reader { words: code.split_whitespace().peekable(), places: Places::new() };
    while reader.words.peek().is_some() {
        reader.pass("export");
        reader.pass("type");
        let name = reader.word();
        reader.pass("=");
        reader.union(name);
        reader.pass(";");
    }
    reader.places
}

impl<'a> Reader<'a> {
    fn word(&mut self) -> &'a str {
        self.words.next().unwrap()
    }

    fn takes(&mut self, word: &str) -> bool {
        self.words.next_if(|next| *next == word).is_some()
    }

    fn pass(&mut self, word: &str) {
        assert_eq!(self.word(), word, "the reader has to be taught this form of a type");
    }

    fn note(&mut self, place: &str, what: &str) {
        self.places.entry(place.into()).or_default().insert(what.into());
    }

    fn union(&mut self, place: &str) {
        let variant = self.term(place);
        while self.takes("&") {
            self.term(&variant);
        }
        if self.takes("|") {
            self.union(place);
        }
    }

    /// Gives the place of its fields.
    fn term(&mut self, place: &str) -> String {
        let (word, mut place) = (self.word(), place.to_owned());
        if word != "{" {
            self.note(&place, word);
            if self.takes("<") {
                while !self.takes(">") {
                    self.union(&format!("{place}[]"));
                }
            }
            return place;
        }
        if self.takes(r#""type""#) {
            self.pass(":");
            let tag = self.word();
            self.note(&place, tag);
            place = format!("{place}({tag})");
        }
        self.note(&place, "object");
        while !self.takes("}") {
            let field = format!("{place}.{}", self.word().trim_matches('"'));
            if self.takes("?") {
                self.note(&field, "undefined");
            }
            self.pass(":");
            self.union(&field);
        }
        place
    }
}

fn type_of(place: &str) -> &str {
    place.split(['.', '(', '[']).next().unwrap()
}

/// These types, and all that they hold.
fn within<'a>(places: &'a Places, roots: &[&'a str]) -> BTreeSet<&'a str> {
    let (mut found, mut waiting) = (BTreeSet::new(), roots.to_vec());
    while let Some(name) = waiting.pop() {
        if places.contains_key(name) && found.insert(name) {
            let own = places.iter().filter(|(place, _)| type_of(place) == name);
            waiting.extend(own.flat_map(|(_, held)| held).map(String::as_str));
        }
    }
    found
}

/// What would fail a program that was written against the first declarations.
fn breaks(then: &str, now: &str) -> Vec<String> {
    let (then, now, none) = (read(then), read(now), BTreeSet::new());
    let (asked, told) = (within(&then, &["Request"]), within(&then, &["Response", "Notice", "ApiError"]));
    let mut found = Vec::new();
    for (place, was) in &then {
        let (is, name) = (now.get(place).unwrap_or(&none), type_of(place));
        // An answer may cease to be empty, and may come in a new variant, whose name is in quotes.
        let lost = was.difference(is).filter(|what| asked.contains(name) || !NOTHING.contains(&what.as_str()));
        let gained = is.difference(was).filter(|what| told.contains(name) && !what.starts_with('"'));
        found.extend(lost.map(|what| format!("{place} can no longer be {what}")));
        found.extend(gained.map(|what| format!("{place} can now be {what}")));
    }
    for (place, is) in now.iter().filter(|(place, _)| !then.contains_key(*place) && !place.ends_with([']', ')'])) {
        let joins_a_request = asked.contains(type_of(place))
            && place.rsplit_once('.').is_some_and(|(object, _)| then.contains_key(object));
        if joins_a_request && !NOTHING.iter().any(|nothing| is.contains(*nothing)) {
            found.push(format!("{place} is now required"));
        }
    }
    found
}

#[test]
fn the_requests_answers_and_notices_of_every_release_still_hold() {
    let (releases, now) = (Vec::from_iter(fs::read_dir(RELEASES).unwrap()), fs::read_to_string(PRESENT).unwrap());
    assert!(!releases.is_empty());
    for release in releases {
        let file = release.unwrap().path().join("api.ts");
        assert_eq!(breaks(&fs::read_to_string(&file).unwrap(), &now), [""; 0], "{}", file.display());
    }
}

#[test]
fn the_lists_of_a_new_item_may_be_left_out_though_their_type_does_not_say_so() {
    let item = json!({"goal": "Mend it", "workspace": "/work"});
    for kind in ["create", "propose"] {
        let request = json!({"type": kind, "requestId": "1", "caller": "editor", "item": item});
        serde_json::from_value::<crate::Request>(request).unwrap();
    }
}

#[test]
fn a_break_is_named_and_an_addition_is_none() {
    let then = fs::read_to_string(PRESENT).unwrap();
    let (show, delete) = (r#""show", item: string,"#, r#""delete", item: string, discard?: boolean"#);
    let cases = [
        (r#""testAlert""#, r#""tryAlert""#, Some(r#"Request can no longer be "testAlert""#)),
        (r#""in_progress" | "#, "", Some(r#"Lane can no longer be "in_progress""#)),
        (delete, r#""delete", item: string"#, Some(r#"Request("delete").discard can no longer be boolean"#)),
        ("discard?:", "discard:", Some(r#"Request("delete").discard can no longer be undefined"#)),
        (show, r#""show", item: string, why: string,"#, Some(r#"Request("show").why is now required"#)),
        ("pid: number", "process: number", Some("AgentStatus.pid can no longer be number")),
        ("pid: number", "pid: number | null", Some("AgentStatus.pid can now be null")),
        ("due: Array<string>", "due: Array<number>", Some("Preview.due[] can no longer be string")),
        ("seq: number", "seq?: number", Some("Notice.seq can now be undefined")),
        (show, r#""show", item: string, why?: Array<string>,"#, None),
        (r#""testAlert" }"#, r#""testAlert" } | { "type": "explain", why: string, }"#, None),
        (r#""in_progress" | "#, r#""later" | "in_progress" | "#, None),
        ("pid: number", "pid: number, threads: number", None),
    ];
    for (old, new, expected) in cases {
        assert!(then.contains(old), "{old}");
        let found = breaks(&then, &then.replace(old, new));
        assert!(expected.map_or(found.is_empty(), |words| found.iter().any(|it| it == words)), "{new}: {found:?}");
    }
}

#[test]
#[ignore = "writes a file of a new release"]
fn freeze_the_api_of_this_release() {
    let folder = format!("{RELEASES}/{}", env!("CARGO_PKG_VERSION"));
    fs::create_dir_all(&folder).unwrap();
    let mut file = fs::File::create_new(format!("{folder}/api.ts")).expect("a release is frozen only once");
    file.write_all(&fs::read(PRESENT).unwrap()).unwrap();
}
