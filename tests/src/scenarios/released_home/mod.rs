//! A home that each release wrote, with what that release answered about it. Every later build opens it whole.

mod kept;
mod stage;
mod using;
mod writing;

use std::fs;
use std::path::Path;

use self::kept::{Keep, loss};
use self::stage::Stage;
use crate::support::*;

const RELEASES: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/released");
const ARCHIVE: &str = "home.tar.gz";
/// In the archive. `readings` has the answer to each command that only reads, and `shapes` what going on printed.
const ANSWERS: &str = "answers.json";

/// The goal of each item is this and a file, whose name is the item's title with `.txt`.
const PUT: &str = "Put a word into ";
/// Every executor is told this.
const ANY_PART: &str = "Approach: Play the part";
/// In config.toml.
const COMMENT: &str = "# However old this home gets, nothing in it is to go.";

/// An item's own goal begins a paragraph, and those of the items that it recalls do not.
fn title_in(request: &Request) -> String {
    request.text().split_once(&format!(r"\n\n{PUT}")).unwrap().1.split_once(".txt").unwrap().0.into()
}

fn answer_to(world: &World, line: &str) -> Value {
    world.ask(&Vec::from_iter(line.split(' ')))
}

fn assert_opens_whole(archive: &Path) {
    let stage = Stage::unpacked(archive, using::cast());
    let then: Value = serde_json::from_slice(&fs::read(stage::path(ANSWERS)).unwrap()).unwrap();
    let readings = then["readings"].as_object().unwrap().iter();
    let losses = readings.filter_map(|(line, then)| loss(then, &answer_to(&stage.world, line), line, Keep::Values));
    assert_eq!(Vec::from_iter(losses), [""; 0], "{}", archive.display());
    assert_eq!(loss(&then["shapes"], &using::go_on(&stage.world), "", Keep::Shapes), None, "{}", archive.display());
}

#[test]
fn the_home_of_every_release_opens_whole_and_its_work_goes_on() {
    let releases = Vec::from_iter(fs::read_dir(RELEASES).unwrap());
    assert!(!releases.is_empty());
    for release in releases {
        assert_opens_whole(&release.unwrap().path().join(ARCHIVE));
    }
}

#[test]
#[ignore = "writes a file of a new release"]
fn freeze_a_home_of_this_release() {
    let folder = Path::new(RELEASES).join(env!("CARGO_PKG_VERSION"));
    assert!(!folder.join(ARCHIVE).exists(), "a release is frozen only once");
    let scratch = tempfile::tempdir().unwrap();
    let draft = scratch.path().join(ARCHIVE);
    writing::fill().pack(&draft);

    // Going on changes the home, so the answers are taken from a copy.
    let copy = Stage::unpacked(&draft, using::cast());
    let readings = writing::readings(&copy.world);
    let answers = json!({"readings": readings, "shapes": using::go_on(&copy.world)});
    drop(copy);
    let stage = Stage::unpacked(&draft, using::cast());
    fs::write(stage::path(ANSWERS), format!("{answers:#}\n")).unwrap();
    stage.pack(&draft);

    assert_opens_whole(&draft);
    fs::create_dir_all(&folder).unwrap();
    fs::copy(&draft, folder.join(ARCHIVE)).unwrap();
}
