//! One function for each command.

pub mod attachment;
mod away;
mod browse;
pub mod change;
pub mod create;
pub mod files;
pub mod folder;
pub mod follow;
mod git;
mod pull;
mod read;
mod schedule;
mod serve;
pub mod settings;
mod shells;
mod verify;

use agent::Home;
use api::{Change, HostKind, Request};
use clap::CommandFactory;

use crate::args::schedule::Schedule;
use crate::args::{Cli, Command};
use crate::failure::Failure;
use crate::page::Page;
use crate::session::{Session, request_id};
use crate::terminal::Answer;

/// Returns the exit code.
pub async fn carry_out(Cli { command, json }: Cli) -> Result<u8, Failure> {
    let home = Home::locate()?;
    let kind = match command {
        Command::Run { .. } | Command::Wait { .. } | Command::Demo(_) | Command::Verify { .. } => HostKind::Temporary,
        // It runs the condition.
        Command::Schedule(Schedule::RunNow(_)) => HostKind::Temporary,
        Command::Serve => HostKind::Serve,
        _ => HostKind::None,
    };
    if !matches!(command, Command::Status | Command::Completions { .. }) {
        agent::log::start(&home);
    }
    let mut session = Session::new(home, kind);
    let code = dispatch(&mut session, command, json).await;
    session.close().await;
    code
}

async fn dispatch(session: &mut Session, command: Command, json: bool) -> Result<u8, Failure> {
    let answer = match command {
        Command::Run { new, watch } => {
            let item = create::create(session, new).await?;
            return follow::follow(session, &item.summary.id, &watch, json).await;
        }
        Command::Demo(watch) => {
            let item: Box<api::ItemView> = session.ask(Request::Demo { request_id: request_id(None) }).await?;
            return follow::follow(session, &item.summary.id, &watch, json).await;
        }
        Command::Wait { id, watch } => return follow::follow(session, &id, &watch, json).await,
        Command::Verify { id } => return verify::verify(session, id, json).await,
        Command::Serve => return serve::serve(session, json).await,
        Command::Completions { shell } => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Cli::command(), "workcenter", &mut script);
            let script = String::from_utf8_lossy(&script).into_owned();
            Ok(Answer::new(Page::default(), &script).piping(script))
        }
        Command::Attachment(wanted) if attachment::is_for_stdout(&wanted) => {
            return attachment::print(session, &wanted, json).await;
        }
        Command::Attachment(wanted) => attachment::save(session, &wanted).await,
        Command::Status => serve::status(session.home()).await,
        Command::Add(new) => create::add(session, new).await,
        Command::List(list) => read::list(session, list).await,
        Command::Show { id } => read::show(session, &id).await,
        Command::Log(log) => read::log(session, log).await,
        Command::Diff(wanted) => files::diff(session, wanted).await,
        Command::Undo(reversal) => files::reverse(session, reversal, false).await,
        Command::Redo(reversal) => files::reverse(session, reversal, true).await,
        Command::Apply { id } => files::apply(session, id).await,
        Command::Review(review) => git::review(session, review).await,
        Command::Git(wanted) => git::git(session, wanted).await,
        Command::Report(wanted) => files::report(session, wanted, json).await,
        Command::Files(wanted) => browse::files(session, wanted).await,
        Command::Workbench(wanted) => shells::workbench(session, wanted).await,
        Command::Terminal(command) => shells::terminal(session, command).await,
        Command::Reply(reply) => change::reply(session, reply).await,
        Command::Start(subject) => change::make(session, subject, Change::Start).await,
        Command::Stop(subject) => change::make(session, subject, Change::Stop).await,
        Command::Cancel(subject) => change::make(session, subject, Change::Cancel).await,
        Command::Reschedule { subject, at, zone } => {
            change::make(session, subject, Change::Reschedule { at, zone }).await
        }
        Command::Schedule(command) => schedule::carry_out(session, command).await,
        Command::Digest(wanted) => away::digest(session, wanted).await,
        Command::PauseAll => away::sweep(session, true).await,
        Command::ResumeAll => away::sweep(session, false).await,
        Command::TestAlert => away::test_alert(session).await,
        Command::UndoRefinement(subject) => change::make(session, subject, Change::UndoRefinement).await,
        Command::Deliver { subject, target } => {
            change::make(session, subject, Change::Deliver { target: target.into() }).await
        }
        Command::Approve { subject, commit } => change::make(session, subject, Change::Approve { commit }).await,
        Command::SkipCi(subject) => change::make(session, subject, Change::SkipCi).await,
        Command::Refresh { id } => pull::refresh(session, id).await,
        Command::Forge { folder, base } => pull::route(session, &folder, base).await,
        Command::Access { subject, access } => {
            change::make(session, subject, Change::Access { access: access.into() }).await
        }
        Command::Resolve { subject, action } => change::make(session, subject, Change::Resolve { action }).await,
        Command::DropSource { subject, source } => change::make(session, subject, Change::DropSource { source }).await,
        Command::Check(check) => change::check(session, check).await,
        Command::Resume(resume) => change::resume(session, resume).await,
        Command::Extend(extend) => change::extend(session, extend).await,
        Command::Retry(retry) => change::retry(session, retry).await,
        Command::Close(close) => change::close(session, close).await,
        Command::Delete { id, discard } => change::delete(session, &id, discard).await,
        Command::Checks(wanted) => folder::checks(session, &wanted).await,
        Command::Mcp(mcp) => folder::mcp(session, mcp).await,
        Command::Config(config) => settings::config(session, config).await,
        Command::Settings => settings::show(session).await,
        Command::Provider(provider) => settings::provider(session, provider).await,
        Command::Vp(vp) => settings::vp(session, vp).await,
        Command::Key(key) => settings::key(session, key).await,
    }?;
    // First, because a pager may hold the output up for as long as it likes.
    session.close().await;
    answer.print(json)
}
