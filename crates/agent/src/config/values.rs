//! Values that are checked as they are read, so that an error can name their line and key.

use serde::Deserialize;
use work::text::grouped;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Deserialize)]
#[serde(try_from = "i64")]
pub struct Count<const MAX: u64>(u64);

impl<const MAX: u64> TryFrom<i64> for Count<MAX> {
    type Error = String;

    fn try_from(given: i64) -> Result<Self, String> {
        let count = u64::try_from(given).ok().filter(|count| (1..=MAX).contains(count));
        count.map(Self).ok_or_else(|| format!("it must be a whole number from 1 to {}", grouped(MAX)))
    }
}

impl<const MAX: u64> From<Count<MAX>> for u64 {
    fn from(count: Count<MAX>) -> Self {
        count.0
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Deserialize)]
#[serde(try_from = "f64")]
pub struct Weight(pub f64);

impl TryFrom<f64> for Weight {
    type Error = &'static str;

    fn try_from(given: f64) -> Result<Self, Self::Error> {
        (0.0..=1.0).contains(&given).then_some(Self(given)).ok_or("it must be a number from 0 to 1")
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Deserialize)]
#[serde(try_from = "f64")]
pub struct Amount(pub f64);

impl TryFrom<f64> for Amount {
    type Error = &'static str;

    fn try_from(given: f64) -> Result<Self, Self::Error> {
        (0.0..=1e6).contains(&given).then_some(Self(given)).ok_or("it must be a number from 0 to 1,000,000")
    }
}

#[derive(Debug, Clone, PartialEq, Eq, Deserialize)]
#[serde(try_from = "String")]
pub struct Address(pub String);

impl TryFrom<String> for Address {
    type Error = String;

    fn try_from(given: String) -> Result<Self, String> {
        llm::check_base_url(&given).map_err(|error| error.message.trim_end_matches('.').to_owned())?;
        Ok(Self(given.trim().into()))
    }
}

#[derive(Debug, Clone, PartialEq, Eq, Deserialize)]
#[serde(try_from = "String")]
pub struct VariableName(pub String);

impl TryFrom<String> for VariableName {
    type Error = &'static str;

    /// People put the key itself here, and a name is shown in messages.
    fn try_from(given: String) -> Result<Self, Self::Error> {
        let is_name = !given.is_empty() && given.chars().all(|letter| letter.is_ascii_alphanumeric() || letter == '_');
        is_name
            .then_some(Self(given))
            .ok_or("it must be the name of a variable, such as MY_KEY, and not the key itself")
    }
}

#[derive(Debug, Clone, PartialEq, Eq, Deserialize)]
#[serde(try_from = "String")]
pub struct WholePath(pub std::path::PathBuf);

impl TryFrom<String> for WholePath {
    type Error = &'static str;

    fn try_from(given: String) -> Result<Self, Self::Error> {
        let path = host::files::with_home(given.trim());
        path.is_absolute().then_some(Self(path)).ok_or("it must be a whole path, which starts with / or ~/")
    }
}
