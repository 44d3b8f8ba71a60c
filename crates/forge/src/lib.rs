//! One vocabulary for pull requests, and the three forges that speak it. It knows nothing of Git or WorkItems.

mod address;
mod api;
mod dialect;
mod error;
mod forge;
mod gitea;
mod github;
mod gitlab;
mod http;
mod log;
mod pull;
mod refusal;
mod rules;
#[cfg(test)]
mod tests;

pub use address::{Address, Kind};
pub use error::{Error, ErrorKind};
pub use forge::Forge;
pub use pull::{Issue, Job, JobState, LineComment, NewPull, Project, Pull, Review, Rules, State, Verdict};
