//! One VP's reply, from choosing its model to its end.

use std::panic::AssertUnwindSafe;
use std::sync::Arc;

use api::Happening;
use engine::{Abort, Ending, Entry, Patience, Voice};
use futures_util::FutureExt;
use futures_util::future::BoxFuture;
use llm::Limits;
use minijinja::context;
use work::assignment::{self, Vp};
use work::session::{Command, Post, Reply, ReplyState, Seat, Session, Window};
use work::text::is_same_name;
use work::{Fault, FaultKind, Refusal};

use super::recall::Recall;
use super::replier::Replier;
use super::tools::{self, Conclusion, ReplyTools};
use super::{insist, sent, tasks, telling, worktree};
use crate::agent::Agent;
use crate::config::{Config, vps};
use crate::failure::{Failure, internal};
use crate::turns::employer::Employer;
use crate::turns::models::{self, Chosen};
use crate::workshop::{self, Conversing, Team, Workshop};
use crate::workspaces::git_guard::Watch;
use crate::workspaces::site::{Licence, Site};

/// In tokens. A larger window is not filled, since every turn would pay for it.
const LARGEST_WINDOW: u64 = 200_000;
/// A window is full at this many bytes of journal for each token, which is a little over half.
const FULL_AT: u64 = 2;

/// Boxed, since its end may begin the next reply.
pub fn work(agent: &Arc<Agent>, session: &Session, seat: u32, abort: Abort) -> BoxFuture<'static, ()> {
    let replier = Replier::new(agent, session, seat, abort);
    Box::pin(async move {
        let Ok(replier) = replier.map(Arc::new) else { return };
        let (_active, mut full) = (replier.agent.activity.begin(), false);
        let state = tokio::select! {
            state = AssertUnwindSafe(reply(&replier, &mut full)).catch_unwind() => state,
            never = replier.streamed.keep_saving() => match never {},
        };
        let state = match state.unwrap_or_else(|_| Err(internal("a reply panicked").into())) {
            Ok(state) => state,
            Err(_) if replier.abort.is_cancelled() => ReplyState::Interrupted,
            Err(failure) => failed(&replier.agent, &failure).await,
        };
        let (text, worked) = replier.said().await.unwrap_or_default();
        replier.streamed.clear();
        insist(&replier.agent, &replier.id, Command::End { seat, state, text, worked, full }).await;
        if let Ok(session) = replier.session().await {
            Box::pin(crate::upkeep::retention::after_a_reply(&replier.agent, &session.workspace)).await;
        }
    })
}

async fn failed(agent: &Agent, failure: &Failure) -> ReplyState {
    let kind = if let Failure::Fault(fault) = failure { Some(fault.kind) } else { None };
    if kind == Some(FaultKind::Key) {
        agent.keys.forget().await;
    }
    let is_capped = matches!(failure, Failure::Refused(Refusal::Session(work::session::Objection::DailyCap(_))));
    let settings = is_capped || kind.is_some_and(FaultKind::is_mended_in_settings);
    ReplyState::Failed { reason: agent.secrets.redact(&failure.to_string()), settings }
}

async fn reply(replier: &Arc<Replier>, full: &mut bool) -> Result<ReplyState, Failure> {
    let (Replier { agent, seat, abort, .. }, mut has_moved) = (&**replier, false);
    loop {
        drop(worktree::hold(agent, &replier.id, abort).await?);
        let (session, config) = (replier.session().await?, agent.config()?);
        let library = vps::roster(&agent.home.vps())?;
        let vp = library.iter().find(|vp| is_same_name(&vp.name, &replier.vp)).ok_or_else(|| deleted(&replier.vp))?;
        let chosen = abort.run_until_cancelled(choose(agent, &config, &session, vp)).await.ok_or(Refusal::Late)??;
        let (model, limits) = (chosen.model.name().to_owned(), chosen.model.limits());

        let renew = !has_moved && needs_a_new_window(agent, &session, session.seat(*seat)?, limits).await?;
        let begin = Command::Begin { seat: *seat, model, effort: session.effort.or(vp.effort), renew };
        let session = replier.apply(begin).await?.session;
        let window = session.seat(*seat)?.window.ok_or(Refusal::Late)?;

        let workspace = worktree::folder(&session, session.folder() != session.workspace)?;
        let site = Site::at(agent, config, (&session.id, &session.workspace), workspace).await?;
        let (message, licence) = (replier.message.clone(), Licence { access: session.access, writes: true });
        let workshop = Arc::new(Workshop::new(replier.clone(), &site, window.number, message, licence, chosen).await?);
        let ending = converse(replier, workshop, &session, (vp, &library), has_moved).await;
        // Both bounds keep the start of a turn from growing with the Session.
        *full = replier.session().await?.messages - window.opened > telling::MOST_MESSAGES
            || is_heavy(agent, &session.id, window, limits).await?;
        return Ok(match ending? {
            (Ending::Concluded, Some(Conclusion::Moved)) if !abort.is_cancelled() => {
                has_moved = true;
                continue;
            }
            (Ending::Aborted, _) | (_, Some(Conclusion::Moved)) => ReplyState::Interrupted,
            (_, Some(Conclusion::Asked { question, options })) => ReplyState::Asking { question, options },
            (Ending::Concluded, _) => ReplyState::Done,
            (Ending::OutOfPatience { .. }, _) if replier.said().await? == (String::new(), false) => {
                gave_up("The model's reply was empty. Resume to ask again.")
            }
            (Ending::OutOfPatience { .. }, _) => ReplyState::Done,
            (Ending::AtOutputLimit { .. }, _) => gave_up(models::AT_OUTPUT_LIMIT),
            (Ending::NoProgress { .. }, _) => gave_up("It was making no progress, and was stopped. Say how to go on."),
            (Ending::Declined { .. }, _) => gave_up("The model declined to go on. Reword it, or choose another model."),
            (Ending::ModelFailed(error), _) => return Err(models::fault(&error).into()),
        });
    }
}

fn notice(text: String) -> Entry {
    Entry::User { from: Voice::Agent, text, media: Vec::new() }
}

fn gave_up(reason: &str) -> ReplyState {
    ReplyState::Failed { reason: reason.into(), settings: false }
}

fn deleted(vp: &str) -> Fault {
    Fault::new(FaultKind::Vp, format!("There is no VP called {vp} any more. Choose another, or add it to the library."))
}

async fn choose(agent: &Agent, config: &Config, session: &Session, vp: &Vp) -> Result<Chosen, Fault> {
    let wanted = session.model.as_deref().or(vp.model.as_deref()).unwrap_or("primary");
    let (model, fallback) = assignment::model(wanted, &config.models)?;
    models::choose(config, &agent.keys, (&model, fallback.as_deref()), session.effort.or(vp.effort)).await
}

async fn needs_a_new_window(agent: &Agent, session: &Session, seat: &Seat, limits: Limits) -> Result<bool, Failure> {
    let Some(window) = seat.window else { return Ok(false) };
    let is_far_behind = session.messages - seat.heard > telling::MOST_MESSAGES;
    if is_far_behind || session.messages - window.opened > 2 * telling::MOST_MESSAGES {
        return Ok(true);
    }
    // The old window serves once more while the recap is being written, and for work that was left half done.
    let is_half_done = |post: &Post| {
        let asks = |reply: &Reply| matches!(reply.state, ReplyState::Asking { .. });
        post.reply().is_some_and(|reply| asks(reply) || reply.worked && post.is_cut_off())
    };
    if session.recapping || telling::last_reply(agent, session, seat).await?.as_ref().is_some_and(is_half_done) {
        return Ok(false);
    }
    Ok(window.full || is_heavy(agent, &session.id, window, limits).await?)
}

async fn is_heavy(agent: &Agent, id: &str, window: Window, limits: Limits) -> Result<bool, Failure> {
    Ok(agent.store.window_bytes(id, window.number).await? > FULL_AT * limits.context_window.min(LARGEST_WINDOW))
}

async fn converse(
    replier: &Arc<Replier>,
    workshop: Arc<Workshop>,
    session: &Session,
    (vp, library): (&Vp, &[Vp]),
    has_moved: bool,
) -> Result<(Ending, Option<Conclusion>), Failure> {
    let (agent, site) = (&replier.agent, &workshop.site);
    let (watch, book) = (Watch::begin(site)?, tasks::of(agent, &session.id, replier.seat));
    let running = book.running();
    let recall = |calls| Recall::tools(replier.clone(), calls, workshop.room);
    let mut kit = workshop.equip(None, true, book, recall).await?;
    if !kit.warnings.is_empty() {
        replier.apply(Command::Warn { seat: replier.seat, warnings: kit.warnings.clone() }).await?;
    }

    let is_a_peer = |other: &&Vp| other.name != vp.name && session.member(&other.name).is_ok();
    let others: Vec<_> = library.iter().filter(is_a_peer).collect();
    let project = super::project(agent, session).await?;
    let own = context! { vp => vp.name, persona => vp.persona, others, project };
    let system = workshop::system("session.md", &workshop, &kit, own)?;
    let conversation = workshop.replay(&kit).await?;

    let team = Team::open(workshop.clone()).await?;
    let shared = ReplyTools::new(replier.clone(), team.clone());
    kit.tools = kit.tools.and(tools::toolbox(&shared, !others.is_empty())).deferring(team.tools());
    let turn = async {
        let mut opening = conversation.abandon_calls();
        let digest = sent::keep(agent, &session.id, &workshop.frame(&kit, &system))?;
        opening.extend((conversation.frame() != Some(&digest)).then_some(Entry::Frame { digest }));
        if has_moved {
            opening.push(notice(format!("Your tools now work in {}. Go on.", session.folder())));
        }
        let conversing = |conversation, opening| Conversing {
            kit: &kit,
            team: &team,
            system: &system,
            conversation,
            opening,
            reminder: "",
            patience: Patience::Reminders(0),
        };
        let ending = workshop.converse(conversing(conversation, opening), &replier.abort).await?;
        // Once, so that "a helper will report back" is not the last word on a helper that is about to be stopped.
        let (true, Some(number)) = (matches!(ending, Ending::OutOfPatience { .. }), team.at_work().await) else {
            return Ok(ending);
        };
        let warning = notice(format!(
            "Sub-agent {number} is still at work, and is stopped when your reply ends. Call WaitAgent for its answer, \
             or tell the user in a line that it was stopped."
        ));
        let conversation = workshop.replay(&kit).await?;
        workshop.converse(conversing(conversation, vec![warning]), &replier.abort).await
    };
    let ending = turn.await;
    team.close().await;
    tasks::close_after(agent, kit.bench, &running, watch).await;
    for halted in workshop::halt_sub_agents(agent, replier.owner(), workshop.action).await? {
        replier.tell(None, Happening::SubAgent { sub_agent: halted.into() });
    }
    Ok((ending?, shared.conclusion()))
}
