//! What each command does.

pub(crate) mod callers;
pub(crate) mod conversation;
pub(crate) mod coordination;
mod decision;
pub(crate) mod delivery;
pub(crate) mod facts;
pub(crate) mod fault;
pub(crate) mod integration;
pub(crate) mod lifecycle;
pub(crate) mod proof;
pub(crate) mod run;
pub(crate) mod spending;
mod step;
pub(crate) mod timing;

pub(crate) use step::Step;
