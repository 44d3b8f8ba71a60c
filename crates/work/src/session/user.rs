//! What the user does to a Session.

use super::{Advance, Change, Effect, MAX_ROSTER, Objection, PostBody, Quote, address, one_line};
use crate::text::is_same_name;
use crate::{Attachment, Refusal, Time, text};

const TITLE: usize = 60;

pub(super) fn change(next: &mut Advance, change: Change, now: Time) -> Result<(), Refusal> {
    let session = &mut next.session;
    match change {
        Change::Send { text, to, quote, attachments } => send(next, &text, to, (quote, attachments), now)?,
        Change::Stop(vp) => stop(next, |name| vp.as_ref().is_none_or(|vp| is_same_name(vp, name))),
        Change::Resume(vp) => {
            let (vp, latest) = (session.member(&vp)?.to_owned(), session.messages);
            if session.turn == 0 {
                return Err(Objection::NothingToResume.into());
            } else if session.at_work().any(|seat| is_same_name(&seat.vp, &vp)) {
                return Err(Objection::AtWork(vp).into());
            }
            (session.archived, session.handovers) = (false, Vec::new());
            next.call_on(&vp, latest, now);
        }
        Change::Rename(title) => session.title = Some(one_line("title", &title)?),
        Change::Pin(pinned) => session.pinned = pinned,
        Change::Archive(archived) => {
            session.archived = archived;
            // Nothing goes on spending out of sight.
            stop(next, |_| archived);
        }
        Change::Move(project) => session.project = project,
        Change::Roster(names) => {
            let names = roster(names)?;
            stop(next, |vp| !names.iter().any(|name| is_same_name(name, vp)));
            next.session.roster = names;
        }
        Change::Model(model, effort) => (session.model, session.effort) = (model, effort),
        Change::Access(access) => {
            // A reply's sandbox is frozen, so the new access would only seem to hold.
            if let Some(seat) = session.at_work().find(|_| access != session.access) {
                return Err(Objection::AtWork(seat.vp.clone()).into());
            }
            session.access = access;
        }
    }
    Ok(())
}

pub(super) fn roster(names: Vec<String>) -> Result<Vec<String>, Refusal> {
    let mut roster: Vec<String> = Vec::new();
    for name in names {
        if roster.iter().any(|known| is_same_name(known, &name)) {
            continue;
        } else if roster.len() == MAX_ROSTER {
            return Err(Refusal::TooMany { what: "VPs in a Session", limit: MAX_ROSTER });
        }
        roster.push(name);
    }
    if roster.is_empty() { Err(Objection::EmptyRoster.into()) } else { Ok(roster) }
}

fn send(
    next: &mut Advance,
    given: &str,
    to: Option<Vec<String>>,
    (quote, attachments): (Option<Quote>, Vec<Attachment>),
    now: Time,
) -> Result<(), Refusal> {
    let session = &mut next.session;
    let text = text::optional("message", given, text::LONG)?;
    let headline = text.as_deref().map(topic).or(attachments.first().map(|file| file.name.as_str()));
    let headline = text::headline(headline.ok_or(Refusal::Empty { what: "message" })?, TITLE);
    let text = text.unwrap_or_default();
    let mut bytes = 0;
    for Attachment { name, bytes: size, .. } in &attachments {
        bytes += size;
        if bytes > Attachment::MAX_TOTAL_BYTES {
            return Err(Refusal::NoRoomForAttachment { name: name.clone() });
        }
    }
    let quote = match quote {
        Some(Quote { message, .. }) if !(1..=session.messages).contains(&message) => {
            return Err(Objection::NoSuchMessage(message).into());
        }
        Some(Quote { message, text }) => Some(Quote { message, text: text::required("quote", &text, text::LONG)? }),
        None => None,
    };
    let to = match to.filter(|names| !names.is_empty()) {
        Some(names) => {
            roster(names.iter().map(|name| session.member(name).map(String::from)).collect::<Result<_, _>>()?)?
        }
        None => {
            let found = address(&text, &session.roster);
            if let Some(name) = found.unknown.into_iter().next() {
                return Err(Objection::UnknownMention { name, roster: session.roster.clone() }.into());
            }
            found.to
        }
    };

    session.title.get_or_insert(headline);
    (session.turn, session.asking, session.archived) = (session.messages + 1, false, false);
    session.handovers.clear();
    let message = next.post(PostBody::User { text, to: to.clone(), quote, attachments }, now).number;
    to.iter().for_each(|vp| next.call_on(vp, message, now));
    Ok(())
}

/// Without the mentions that it opens with, unless there is nothing else.
fn topic(text: &str) -> &str {
    let mut rest = text;
    while let Some((_, after)) = rest.split_once(char::is_whitespace).filter(|_| rest.starts_with('@')) {
        rest = after.trim_start();
    }
    if rest.is_empty() { text } else { rest }
}

/// Each reply ends once its task has journalled how its calls ended.
fn stop(next: &mut Advance, is_meant: impl Fn(&str) -> bool) {
    for seat in next.session.seats.iter_mut().filter(|seat| seat.reply.is_some() && is_meant(&seat.vp)) {
        (seat.due, seat.stopping) = (None, true);
        next.effects.push(Effect::Abort(seat.number));
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_roster_takes_sixteen_vps_and_no_more() {
        let of = |count: usize| roster((0..count).map(|number| format!("VP {number}")).collect());
        assert_eq!(of(16).unwrap().len(), 16);
        assert_eq!(of(17), Err(Refusal::TooMany { what: "VPs in a Session", limit: 16 }));
    }
}
