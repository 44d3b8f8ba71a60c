//! `verify`: the checks once more, with no model.

use std::pin::pin;

use api::{ItemView, Request};

use super::follow::conclude;
use crate::channel::Channel;
use crate::failure::Failure;
use crate::page::{Page, dim};
use crate::render::{self, words};
use crate::screen::{FRAME, Screen};
use crate::signal;
use crate::terminal::Answer;

pub async fn verify(channel: &mut Channel, id: String, json: bool) -> Result<u8, Failure> {
    let mut termination = pin!(signal::termination()?);
    let mut screen = Screen::new(false);
    let verified = tokio::select! {
        item = channel.ask::<Box<ItemView>>(Request::Verify { item: id }) => Some(item),
        () = &mut termination => None,
        () = show_time(&mut screen) => None,
    };
    screen.clear();
    let Some(item) = verified.transpose()? else {
        return Err(Failure::new(if channel.is_alone() {
            "Interrupted. The checks were ended, and count neither way."
        } else {
            "No longer waiting. The Agent that is running finishes the checks, and `show` has the result."
        }));
    };
    let code = if item.summary.verified == item.summary.criteria_count { 0 } else { crate::ERROR };
    conclude(channel, Answer::new(render::item::verified(&item), &item).exiting(code), json, termination).await
}

/// Never ends.
async fn show_time(screen: &mut Screen) {
    while screen.is_live() {
        tokio::time::sleep(FRAME).await;
        screen.draw(Page::of([dim(format!("{} · Running the checks", words::stopwatch(screen.elapsed())))]));
    }
    std::future::pending().await
}
