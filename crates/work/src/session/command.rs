//! All that can happen to a Session, and the one way in which it changes.

use super::{Post, PostBody, Quote, Recap, Reply, ReplyState, Seat, Session, SessionWorktree, one_line, replies, user};
use crate::assignment::Effort;
use crate::text::is_same_name;
use crate::{Access, Attachment, Budget, Charge, Day, Refusal, Terms, Time};

#[derive(Debug, Clone)]
pub struct NewSession {
    pub id: String,
    pub title: Option<String>,
    /// Canonical.
    pub workspace: String,
    pub roster: Vec<String>,
    pub model: Option<String>,
    pub effort: Option<Effort>,
    pub access: Access,
    pub project: Option<String>,
    pub terms: Terms,
}

/// What a user can ask for.
#[derive(Debug, Clone)]
pub enum Change {
    /// `to` takes the place of the mentions.
    Send {
        text: String,
        to: Option<Vec<String>>,
        quote: Option<Quote>,
        attachments: Vec<Attachment>,
    },
    /// One VP, or all.
    Stop(Option<String>),
    /// Has a VP go on with no new message.
    Resume(String),
    Rename(String),
    Pin(bool),
    Archive(bool),
    Move(Option<String>),
    Roster(Vec<String>),
    Model(Option<String>, Option<Effort>),
    Access(Access),
}

/// `seat` names one whose reply is under way.
#[derive(Debug, Clone)]
pub enum Command {
    User(Change),
    /// With `renew`, the seat gets a new and empty window.
    Begin {
        seat: u32,
        model: String,
        effort: Option<Effort>,
        renew: bool,
    },
    Warn {
        seat: u32,
        warnings: Vec<String>,
    },
    /// Ends the reply with what it has said, and puts another after the messages that have come since.
    Continue {
        seat: u32,
        text: String,
        worked: bool,
    },
    /// The messages up to `up_to`, but for the replies in `unseen`, are now in the seat's journal.
    Hear {
        seat: u32,
        up_to: u32,
        unseen: Vec<u32>,
    },
    Forward {
        seat: u32,
        to: String,
        text: String,
    },
    /// With no `seat`, it is for the recap.
    Reserve {
        seat: Option<u32>,
        tokens: u64,
        day: Option<Day>,
    },
    Settle {
        reservation: u64,
        charge: Charge,
    },
    /// `full` asks for a new window, and so for a recap.
    End {
        seat: u32,
        state: ReplyState,
        text: String,
        worked: bool,
        full: bool,
    },
    /// `None` where none was needed, or none could be had.
    Recapped(Option<Recap>),
    Worktree {
        worktree: Option<SessionWorktree>,
        note: String,
    },
    Card {
        item: String,
        title: String,
        vp: Option<String>,
    },
    /// No request is in flight any more, and no recap is being written.
    Recover,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Effect {
    Start(u32),
    Abort(u32),
    Recap,
}

#[derive(Debug, Clone, PartialEq)]
pub struct Advance {
    pub session: Session,
    /// New or changed, each once.
    pub posts: Vec<Post>,
    pub effects: Vec<Effect>,
    /// The id under which [`Command::Reserve`] was granted.
    pub reservation: Option<u64>,
}

pub fn create(new: NewSession, now: Time) -> Result<Advance, Refusal> {
    let title = new.title.filter(|title| !title.trim().is_empty());
    Ok(Advance::of(Session {
        id: new.id,
        revision: 1,
        created_at: now,
        active_at: now,
        title: title.map(|title| one_line("title", &title)).transpose()?,
        workspace: new.workspace,
        roster: user::roster(new.roster)?,
        model: new.model,
        effort: new.effort,
        access: new.access,
        project: new.project,
        pinned: false,
        archived: false,
        messages: 0,
        turn: 0,
        asking: false,
        handovers: Vec::new(),
        seats: Vec::new(),
        windows: 0,
        recap: None,
        recapping: false,
        worktree: None,
        budget: Budget::new(new.terms)?,
    }))
}

pub fn apply(session: &Session, command: Command, now: Time) -> Result<Advance, Refusal> {
    let mut next = Advance::of(Session { revision: session.revision + 1, ..session.clone() });
    match command {
        Command::User(change) => user::change(&mut next, change, now)?,
        Command::Begin { seat, model, effort, renew } => replies::begin(&mut next, seat, (model, effort), renew)?,
        Command::Warn { seat, warnings } => replies::warn(&mut next, seat, warnings)?,
        Command::Continue { seat, text, worked } => replies::go_on(&mut next, seat, (text, worked), now)?,
        Command::Hear { seat, up_to, unseen } => replies::hear(&mut next, seat, up_to, unseen)?,
        Command::Forward { seat, to, text } => replies::forward(&mut next, seat, &to, &text, now)?,
        Command::Reserve { seat, tokens, day } => replies::reserve(&mut next, seat, tokens, day)?,
        Command::Settle { reservation, charge } => replies::settle(&mut next, reservation, charge)?,
        Command::End { seat, state, text, worked, full } => {
            replies::end(&mut next, seat, (state, text, worked), full, now)?;
        }
        Command::Recapped(recap) => {
            next.session.recapping = false;
            next.session.recap = recap.or(next.session.recap.take());
        }
        Command::Worktree { worktree, note } => {
            next.session.worktree = worktree;
            next.post(PostBody::Note { text: note }, now);
        }
        Command::Card { item, title, vp } => drop(next.post(PostBody::Item { item, title, vp }, now)),
        Command::Recover => replies::recover(&mut next)?,
    }
    Ok(next)
}

impl Advance {
    fn of(session: Session) -> Self {
        Self { session, posts: Vec::new(), effects: Vec::new(), reservation: None }
    }

    pub(super) fn post(&mut self, body: PostBody, at: Time) -> Post {
        let session = &mut self.session;
        (session.messages, session.active_at) = (session.messages + 1, at);
        let post = Post { number: session.messages, turn: session.turn, at, version: session.revision, body };
        self.posts.push(post.clone());
        post
    }

    pub(super) fn seat(&mut self, number: u32) -> Result<&mut Seat, Refusal> {
        let is_it = |seat: &&mut Seat| seat.number == number && seat.reply.is_some();
        self.session.seats.iter_mut().find(is_it).ok_or(Refusal::Late)
    }

    /// Changes the seat's reply, there and in the transcript.
    pub(super) fn edit(&mut self, seat: u32, edit: impl FnOnce(&mut Reply)) -> Result<Post, Refusal> {
        let version = self.session.revision;
        let post = self.seat(seat)?.reply.as_mut().ok_or(Refusal::Late)?;
        if let PostBody::Reply(reply) = &mut post.body {
            edit(reply);
        }
        post.version = version;
        let post = post.clone();
        self.posts.retain(|other| other.number != post.number);
        self.posts.push(post.clone());
        Ok(post)
    }

    /// Has a VP answer the latest message: in a new reply, or within the one that is under way.
    pub(super) fn call_on(&mut self, vp: &str, message: u32, now: Time) {
        let seats = &mut self.session.seats;
        let place = seats.iter().position(|seat| is_same_name(&seat.vp, vp)).unwrap_or_else(|| {
            seats.push(Seat { number: seats.len() as u32 + 1, ..Seat::default() });
            seats.len() - 1
        });
        let seat = &mut seats[place];
        (seat.vp, seat.due) = (vp.into(), Some(message));
        if seat.reply.is_none() {
            self.effects.push(Effect::Start(seat.number));
            let reply = self.post(PostBody::Reply(Reply { vp: vp.into(), ..Reply::default() }), now);
            self.session.seats[place].reply = Some(reply);
        }
    }
}
