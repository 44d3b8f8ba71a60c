//! The tour: a real item on a small sample project, with a model that follows a script.

mod script;

use work::assignment::Assignment;
use work::{Item, NewCriterion, NewItem, Template, Terms};

use crate::Home;
use crate::failure::Failure;
use crate::turns::models::Chosen;

const MODEL: &str = "tour/scripted";
const SAMPLE: [(&str, &str); 2] =
    [("leap.sh", include_str!("../../tour/leap.sh")), ("test.sh", include_str!("../../tour/test.sh"))];

/// Writes a fresh copy of the sample under the home.
pub fn item(home: &Home, id: &str) -> Result<NewItem, Failure> {
    let folder = home.tour(id);
    host::files::create_private_dir(&folder)
        .and_then(|()| SAMPLE.iter().try_for_each(|(name, text)| std::fs::write(folder.join(name), text)))
        .map_err(|cause| home.unusable(&cause))?;
    let workspace = host::Workspace::open(&folder)?;
    let template = Template {
        title: Some("Tour: fix the leap year rule".into()),
        criteria: vec![NewCriterion {
            text: Some("The tests pass".into()),
            check: Some("sh test.sh".into()),
            suggested: None,
        }],
        terms: Terms { cache_read_weight: 1.0, ..Terms::STANDARD },
        memory: false,
        ..Template::new("Make the failing leap year test pass.", &workspace.root().to_string_lossy())
    };
    Ok(NewItem { scripted: true, ..NewItem::of(id.into(), template) })
}

pub fn assignment() -> Assignment {
    Assignment { vp: "Builder".into(), model: MODEL.into(), fallback: None, effort: None }
}

/// It has no name that a setting could give, so no other item can reach it.
pub fn model(item: &Item) -> Chosen {
    Chosen { model: Box::new(script::Script::at(item)), fallback: None }
}
