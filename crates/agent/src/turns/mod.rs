//! What the engine needs for a model's turn: the model, the prompts, the budget and the journal.

pub mod employer;
pub mod journal;
pub mod keeper;
pub mod models;
pub mod prompts;
pub mod steps;
