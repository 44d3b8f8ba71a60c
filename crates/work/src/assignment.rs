//! Which VP runs an Action, with which model and effort. What cannot be had is a fault, never a substitute.

use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::text::{is_same_name, word};
use crate::{Action, ActionType, Fault, FaultKind, Item};

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS)]
pub struct Vp {
    pub name: String,
    pub capabilities: Vec<ActionType>,
    /// `primary`, `fast` or `provider/model`.
    pub model: Option<String>,
    pub effort: Option<Effort>,
    pub persona: String,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum Effort {
    Low,
    Medium,
    High,
    Xhigh,
    Max,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, TS)]
#[serde(deny_unknown_fields)]
#[ts(optional_fields)]
pub struct Policy {
    pub vp: Option<VpChoice>,
    /// `inherit` (the VP's, else the primary one), `primary`, `fast` or `provider/model`.
    pub model: Option<String>,
    pub effort: Option<Effort>,
}

impl Policy {
    /// With whatever it leaves open taken from `other`.
    #[must_use]
    pub fn or(&self, other: &Self) -> Self {
        Self {
            vp: self.vp.clone().or_else(|| other.vp.clone()),
            model: self.model.clone().or_else(|| other.model.clone()),
            effort: self.effort.or(other.effort),
        }
    }
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS)]
#[serde(untagged, expecting = "\"auto\", the name of a VP, or a list of names")]
pub enum VpChoice {
    /// `auto` chooses by capability.
    Fixed(String),
    Pool(Vec<String>),
}

/// Each is `provider/model`.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, TS)]
#[serde(deny_unknown_fields)]
pub struct Models {
    pub primary: Option<String>,
    pub fast: Option<String>,
    pub fallback: Option<String>,
}

/// Frozen into a Run.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS)]
pub struct Assignment {
    pub vp: String,
    pub model: String,
    pub fallback: Option<String>,
    pub effort: Option<Effort>,
}

/// The model for a policy's word, and its fallback. A model that was asked for by name has none.
pub fn model(wanted: &str, models: &Models) -> Result<(String, Option<String>), Fault> {
    let (key, configured, missing) = match wanted.to_ascii_lowercase().as_str() {
        "inherit" | "primary" => ("primary", &models.primary, "No model is configured"),
        "fast" => ("fast", &models.fast, "The fast model was asked for, and none is configured"),
        _ => return Ok((wanted.into(), None)),
    };
    let model = configured.clone().ok_or_else(|| {
        let way = format!("Connect a model in the window, or set `{key}` under [models] in config.toml");
        Fault::new(FaultKind::Settings, format!("{missing}. {way}."))
    })?;
    let fallback = models.fallback.clone().filter(|fallback| *fallback != model);
    Ok((model, fallback))
}

/// `configured` is the policy for Actions of this type. Earlier VPs in `roster` are preferred.
pub fn assign<'a>(
    item: &Item,
    action: &Action,
    roster: &'a [Vp],
    configured: &Policy,
    models: &Models,
) -> Result<(Assignment, &'a Vp), Fault> {
    let policy = action.policy.or(configured);
    let vp = choose(item, action, roster, policy.vp.as_ref()).map_err(|cause| {
        let way = "Add or mend a VP, change [assignment] in config.toml, or retry the Action with another VP";
        Fault::new(FaultKind::Vp, format!("No VP can take Action {}: {cause}. {way}.", action.number))
    })?;
    let wanted = policy.model.as_deref().filter(|model| !model.eq_ignore_ascii_case("inherit")).or(vp.model.as_deref());
    let (model, fallback) = model(wanted.unwrap_or("primary"), models)?;
    Ok((Assignment { vp: vp.name.clone(), model, fallback, effort: policy.effort.or(vp.effort) }, vp))
}

fn choose<'a>(item: &Item, action: &Action, roster: &'a [Vp], choice: Option<&VpChoice>) -> Result<&'a Vp, String> {
    let kind = action.brief.r#type;
    let named = |name: &String| {
        let found = roster.iter().find(|vp| is_same_name(&vp.name, name));
        found.ok_or_else(|| format!("there is no VP called {name}"))
    };
    let is_able = |vp: &&Vp| vp.capabilities.contains(&kind);
    let mut candidates: Vec<&Vp> = match choice {
        Some(VpChoice::Pool(names)) => names.iter().map(named).collect::<Result<_, _>>()?,
        Some(VpChoice::Fixed(name)) if !name.eq_ignore_ascii_case("auto") => vec![named(name)?],
        _ => roster.iter().filter(is_able).collect(),
    };
    let makers = if kind == ActionType::Review { makers(item) } else { Vec::new() };
    let is_maker = |vp: &Vp| makers.contains(&vp.name.as_str());
    let previous = action.runs.last().map(|run| &run.assignment.vp);
    candidates.sort_by_key(|vp| (is_maker(vp), Some(&vp.name) != previous, !is_able(vp)));
    match candidates.first() {
        None => Err(format!("none that may be chosen has the capability `{}`", word(&kind))),
        Some(vp) if item.contract.separate_review && is_maker(vp) => {
            Err(format!("review must be separate, and {} implemented or tested this work", vp.name))
        }
        Some(vp) => Ok(vp),
    }
}

/// The VPs that implemented or tested anything in the item.
pub(crate) fn makers(item: &Item) -> Vec<&str> {
    let made = |action: &&Action| matches!(action.brief.r#type, ActionType::Implement | ActionType::Test);
    item.actions.iter().filter(made).flat_map(|action| &action.runs).map(|run| run.assignment.vp.as_str()).collect()
}
