//! What an item is made from.

use serde::{Deserialize, Serialize};

use crate::pull::{Pull, Route};
use crate::schedule::{Occasion, Start};
use crate::session::Origin;
use crate::{Access, Attachment, Isolation, Link, NewCriterion, Proposal, Target, Terms, text};

const FALLBACK_TITLE: usize = 60;

/// The work itself, with every default filled in. A schedule keeps one for all its items.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Template {
    pub goal: String,
    pub title: Option<String>,
    pub criteria: Vec<NewCriterion>,
    /// Canonical.
    pub workspace: String,
    pub target: Target,
    /// The user's own words for what is to be delivered.
    pub custom_delivery: Option<String>,
    pub access: Access,
    pub isolation: Option<Isolation>,
    pub setup: Option<String>,
    pub attachments: Vec<Attachment>,
    pub terms: Terms,
    pub memory: bool,
    pub separate_review: bool,
    pub unattended: bool,
    /// For a target on a forge.
    pub route: Option<Route>,
}

impl Template {
    /// A goal in a folder, with the standard terms and nothing else.
    pub fn new(goal: &str, workspace: &str) -> Self {
        Self {
            goal: goal.into(),
            title: None,
            criteria: Vec::new(),
            workspace: workspace.into(),
            target: Target::default(),
            custom_delivery: None,
            access: Access::default(),
            isolation: None,
            setup: None,
            attachments: Vec::new(),
            terms: Terms::STANDARD,
            memory: true,
            separate_review: false,
            unattended: false,
            route: None,
        }
    }

    pub(crate) fn shown_title(&self) -> String {
        let given = self.title.as_deref().and_then(|title| text::optional("title", title, text::SHORT).ok()?);
        given.unwrap_or_else(|| text::headline(self.goal.trim_start_matches('\u{feff}'), FALLBACK_TITLE))
    }
}

#[derive(Debug, Clone)]
pub struct NewItem {
    pub id: String,
    pub template: Template,
    pub link: Option<Link>,
    pub draft: bool,
    pub start: Option<Start>,
    pub occasion: Option<Occasion>,
    /// By default a new one on the template's route.
    pub pull: Option<Pull>,
    pub scripted: bool,
    pub session: Option<Origin>,
    /// From a model. It makes the item a draft.
    pub proposal: Option<Proposal>,
    /// The name of the program whose model asked for it.
    pub caller: Option<String>,
}

impl NewItem {
    /// One that starts at once.
    pub fn of(id: String, template: Template) -> Self {
        Self {
            id,
            template,
            link: None,
            draft: false,
            start: None,
            occasion: None,
            pull: None,
            scripted: false,
            session: None,
            proposal: None,
            caller: None,
        }
    }
}
