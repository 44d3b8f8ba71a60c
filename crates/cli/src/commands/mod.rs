//! One function for each command.

mod agents;
pub mod attachment;
mod away;
mod browse;
pub mod change;
mod chat;
pub mod completions;
pub mod create;
pub mod files;
pub mod folder;
pub mod follow;
mod git;
mod pull;
mod read;
mod schedule;
mod serve;
mod session;
pub mod settings;
mod shells;
mod turn;
mod upkeep;
mod verify;
mod watch;

use agent::Home;
use api::{Change, HostKind, Request};

use crate::args::schedule::Schedule;
use crate::args::session::Session;
use crate::args::{Cli, Command};
use crate::channel::{Channel, request_id};
use crate::elsewhere;
use crate::failure::Failure;
use crate::page::Page;
use crate::terminal::Answer;

/// Returns the exit code.
pub async fn carry_out(Cli { command, json, agent }: Cli) -> Result<u8, Failure> {
    let home = Home::locate()?;
    let kind = match command {
        Command::Run { .. } | Command::Wait { .. } | Command::Demo(_) | Command::Verify { .. } => HostKind::Temporary,
        // It runs the condition.
        Command::Schedule(Schedule::RunNow(_)) => HostKind::Temporary,
        Command::Chat(_) | Command::Session(Session::Resume { .. }) => HostKind::Temporary,
        Command::Serve => HostKind::Serve,
        _ => HostKind::None,
    };
    if !matches!(command, Command::Status | Command::Completions { .. } | Command::Connect { .. }) {
        agent::log::start(&home);
    }
    let remote = elsewhere::choose(&home, agent.as_deref())?;
    let mut channel = Channel::new(home, remote, kind);
    let code = dispatch(&mut channel, command, json).await;
    channel.close().await;
    code
}

async fn dispatch(channel: &mut Channel, command: Command, json: bool) -> Result<u8, Failure> {
    let answer = match command {
        Command::Run { new, watch } => {
            let item = create::create(channel, new).await?;
            return follow::follow(channel, &item.summary.id, &watch, json).await;
        }
        Command::Demo(watch) => {
            let item: Box<api::ItemView> = channel.ask(Request::Demo { request_id: request_id(None) }).await?;
            return follow::follow(channel, &item.summary.id, &watch, json).await;
        }
        Command::Wait { id, watch } => return follow::follow(channel, &id, &watch, json).await,
        Command::Chat(wanted) => return chat::chat(channel, wanted, json).await,
        Command::Session(Session::Resume { session, vp, watch }) => {
            return chat::resume(channel, &session.id, vp, &watch, json).await;
        }
        Command::Session(command) => session::session(channel, command).await,
        Command::Project(command) => session::project(channel, command).await,
        Command::Confirm(confirm) => change::confirm(channel, confirm).await,
        Command::Verify { id } => return verify::verify(channel, id, json).await,
        Command::Serve => return serve::serve(channel, json).await,
        Command::Connect { no_start } => return Box::pin(serve::connect(channel.home(), no_start)).await,
        Command::Changes { id, steps } => return Box::pin(watch::watch(channel, id, steps)).await,
        Command::Mcp { consent: None } => return Box::pin(crate::mcp::serve(channel)).await,
        Command::Agents(command) => Box::pin(agents::agents(channel, command)).await,
        Command::Completions { shell } => {
            let script = completions::script(shell);
            Ok(Answer::new(Page::default(), &script).piping(script))
        }
        Command::Attachment(wanted) if attachment::is_for_stdout(&wanted) => {
            return attachment::print(channel, &wanted, json).await;
        }
        Command::Attachment(wanted) => attachment::save(channel, &wanted).await,
        Command::Status => Box::pin(serve::status(channel)).await,
        Command::Add(new) => create::add(channel, new).await,
        Command::List(list) => read::list(channel, list).await,
        Command::Show { id } => read::show(channel, &id).await,
        Command::Log(log) => read::log(channel, log).await,
        Command::Diff(wanted) => files::diff(channel, wanted).await,
        Command::Undo(reversal) => files::reverse(channel, reversal, false).await,
        Command::Redo(reversal) => files::reverse(channel, reversal, true).await,
        Command::Apply { id } => files::apply(channel, id).await,
        Command::Review(review) => git::review(channel, review).await,
        Command::Git(wanted) => git::git(channel, wanted).await,
        Command::Report(wanted) => files::report(channel, wanted, json).await,
        Command::Files(wanted) => browse::files(channel, wanted).await,
        Command::Workbench(wanted) => shells::workbench(channel, wanted).await,
        Command::Terminal(command) => shells::terminal(channel, command).await,
        Command::Reply(reply) => change::reply(channel, reply).await,
        Command::Start(subject) => change::make(channel, subject, Change::Start).await,
        Command::Stop(subject) => change::make(channel, subject, Change::Stop).await,
        Command::Cancel(subject) => change::make(channel, subject, Change::Cancel).await,
        Command::Reschedule { subject, at, zone } => {
            change::make(channel, subject, Change::Reschedule { at, zone }).await
        }
        Command::Schedule(command) => schedule::carry_out(channel, command).await,
        Command::Digest(wanted) => away::digest(channel, wanted).await,
        Command::PauseAll => away::sweep(channel, true).await,
        Command::ResumeAll => away::sweep(channel, false).await,
        Command::TestAlert => away::test_alert(channel).await,
        Command::UndoRefinement(subject) => change::make(channel, subject, Change::UndoRefinement).await,
        Command::Deliver { subject, target } => {
            change::make(channel, subject, Change::Deliver { target: target.into() }).await
        }
        Command::Approve { subject, commit } => change::make(channel, subject, Change::Approve { commit }).await,
        Command::SkipCi(subject) => change::make(channel, subject, Change::SkipCi).await,
        Command::Refresh { id } => pull::refresh(channel, id).await,
        Command::Forge { folder, base } => pull::route(channel, &folder, base).await,
        Command::Access { subject, access } => {
            change::make(channel, subject, Change::Access { access: access.into() }).await
        }
        Command::Resolve { subject, number, action } => {
            change::make(channel, subject, Change::Resolve { action: number.or(action).unwrap_or_default() }).await
        }
        Command::DropSource { subject, source } => change::make(channel, subject, Change::DropSource { source }).await,
        Command::Check(check) => change::check(channel, check).await,
        Command::Resume(resume) => change::resume(channel, resume).await,
        Command::Extend(extend) => change::extend(channel, extend).await,
        Command::Retry(retry) => change::retry(channel, retry).await,
        Command::Close(close) => change::close(channel, close).await,
        Command::Delete { id, discard } => change::delete(channel, &id, discard).await,
        Command::Checks(wanted) => folder::checks(channel, &wanted).await,
        Command::Folders { path, hidden } => folder::list(channel, path.as_deref(), hidden).await,
        Command::Mcp { consent: Some(mcp) } => folder::mcp(channel, mcp).await,
        Command::Config(config) => settings::config(channel, config).await,
        Command::Doctor => Box::pin(upkeep::doctor(channel)).await,
        Command::Backup { folder } => upkeep::backup(channel, &folder).await,
        Command::Restore { backup } => Box::pin(upkeep::restore(channel.home(), &backup)).await,
        Command::Settings => settings::show(channel).await,
        Command::Provider(provider) => settings::provider(channel, provider).await,
        Command::Vp(vp) => settings::vp(channel, vp).await,
        Command::Key(key) => settings::key(channel, key).await,
    }?;
    // First, because a pager may hold the output up for as long as it likes.
    channel.close().await;
    answer.print(json)
}
