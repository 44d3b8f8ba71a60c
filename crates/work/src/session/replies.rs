//! A reply, from its beginning to its end.

use super::{Advance, Effect, MAX_HANDOVERS, MAX_REQUESTS, Objection, Post, PostBody, Reply, ReplyState, Window};
use crate::assignment::Effort;
use crate::budget::Reservation;
use crate::text::is_same_name;
use crate::{Charge, Day, Refusal, Time, text};

const MAX_WARNINGS: usize = 20;

pub(super) fn begin(
    next: &mut Advance,
    number: u32,
    (model, effort): (String, Option<Effort>),
    renew: bool,
) -> Result<(), Refusal> {
    let fresh = Window { number: next.session.windows + 1, opened: next.session.messages, full: false };
    let seat = next.seat(number)?;
    let window = seat.window.filter(|_| !renew).unwrap_or(fresh);
    if seat.window.replace(window) != Some(window) {
        (seat.heard, seat.unseen) = (0, Vec::new());
        next.session.windows = window.number;
    }
    next.edit(number, |reply| (reply.model, reply.effort, reply.window) = (Some(model), effort, Some(window.number)))?;
    Ok(())
}

pub(super) fn warn(next: &mut Advance, seat: u32, warnings: Vec<String>) -> Result<(), Refusal> {
    let add = |reply: &mut Reply| {
        for warning in warnings {
            if reply.warnings.len() < MAX_WARNINGS && !reply.warnings.contains(&warning) {
                reply.warnings.push(warning);
            }
        }
    };
    next.edit(seat, add).map(drop)
}

pub(super) fn go_on(next: &mut Advance, seat: u32, (text, worked): (String, bool), now: Time) -> Result<(), Refusal> {
    let ended =
        next.edit(seat, |reply| (reply.state, reply.text, reply.worked) = (ReplyState::Continued, text, worked))?;
    let Reply { vp, model, effort, window, .. } = ended.reply().ok_or(Refusal::Late)?.clone();
    let post = next.post(PostBody::Reply(Reply { vp, model, effort, window, ..Reply::default() }), now);
    next.seat(seat)?.reply = Some(post);
    Ok(())
}

pub(super) fn hear(next: &mut Advance, seat: u32, up_to: u32, unseen: Vec<u32>) -> Result<(), Refusal> {
    let seat = next.seat(seat)?;
    (seat.heard, seat.unseen, seat.last) = (up_to, unseen, None);
    seat.due = seat.due.filter(|due| *due > up_to);
    Ok(())
}

/// The loop guard is here.
pub(super) fn forward(next: &mut Advance, seat: u32, to: &str, words: &str, now: Time) -> Result<(), Refusal> {
    let seat = next.seat(seat)?.clone();
    let session = &mut next.session;
    let (from, to) = (seat.vp, session.member(to)?.to_owned());
    let (text, pair) = (text::required("message", words, text::SHORT)?, (from.clone(), to.clone()));
    if seat.stopping {
        return Err(Refusal::Late);
    } else if is_same_name(&from, &to) {
        return Err(Objection::ToItself.into());
    } else if session.handovers.iter().filter(|earlier| **earlier == pair).count() == 2 {
        return Err(Objection::Circling(to).into());
    } else if session.handovers.len() >= MAX_HANDOVERS {
        return Err(Objection::TooManyHandovers.into());
    }
    session.handovers.push(pair);
    let message = next.post(PostBody::Handover { from, to: to.clone(), text }, now).number;
    next.call_on(&to, message, now);
    Ok(())
}

pub(super) fn reserve(next: &mut Advance, seat: Option<u32>, tokens: u64, day: Option<Day>) -> Result<(), Refusal> {
    if let Some(seat) = seat {
        let reply = next.seat(seat)?.reply.as_ref().and_then(Post::reply);
        if reply.is_some_and(|reply| reply.spend.requests >= MAX_REQUESTS) {
            return Err(Objection::TooManyRequests.into());
        }
    }
    if let Some(day) = day.filter(|day| !day.has_room_for(tokens)) {
        return Err(Objection::DailyCap(day.cap).into());
    }
    let id = next.session.revision;
    next.session.budget.reserve(Reservation { id, tokens, run: seat.map(|seat| (seat, 0)) });
    next.reservation = Some(id);
    Ok(())
}

pub(super) fn settle(next: &mut Advance, id: u64, charge: Charge) -> Result<(), Refusal> {
    let Reservation { tokens, run, .. } = next.session.budget.settle(id, charge)?;
    if let Some((seat, _)) = run.filter(|(seat, _)| next.seat(*seat).is_ok()) {
        let count = |Reply { spend, .. }: &mut Reply| {
            spend.requests += 1;
            spend.settle(tokens, charge);
        };
        next.edit(seat, count)?;
    }
    Ok(())
}

pub(super) fn end(
    next: &mut Advance,
    number: u32,
    (state, text, worked): (ReplyState, String, bool),
    full: bool,
    now: Time,
) -> Result<(), Refusal> {
    let is_cut_off = state == ReplyState::Interrupted;
    let is_stopped = std::mem::take(&mut next.seat(number)?.stopping);
    let state = if is_stopped && is_cut_off { ReplyState::Stopped } else { state };
    let is_asking = matches!(state, ReplyState::Asking { .. });
    let is_agent_gone = state == ReplyState::Interrupted;
    let has_failed = matches!(state, ReplyState::Failed { .. });
    let ended = next.edit(number, |reply| (reply.state, reply.text, reply.worked) = (state, text, worked))?;
    next.session.asking |= is_asking && ended.turn == next.session.turn;

    let seat = next.seat(number)?;
    seat.reply = None;
    // One that failed before it heard anything must not hide how the one before it ended.
    seat.last = seat.last.filter(|_| has_failed).or(Some(ended.number));
    // What came after the reply's last look is owed an answer of its own.
    let owed = seat.due.take().filter(|due| *due > ended.number && !is_agent_gone).map(|due| (seat.vp.clone(), due));
    if let Some(window) = seat.window.as_mut().filter(|window| full && !window.full) {
        window.full = true;
        if !std::mem::replace(&mut next.session.recapping, true) {
            next.effects.push(Effect::Recap);
        }
    }
    owed.into_iter().for_each(|(vp, message)| next.call_on(&vp, message, now));
    Ok(())
}

/// A request that was in flight may have been paid for.
pub(super) fn recover(next: &mut Advance) -> Result<(), Refusal> {
    next.session.recapping = false;
    for Reservation { id, .. } in next.session.budget.in_flight.clone() {
        settle(next, id, Charge::Lost)?;
    }
    Ok(())
}
