//! One function for each command.

pub mod attachment;
pub mod change;
pub mod create;
pub mod follow;
mod read;
mod serve;
pub mod settings;

use agent::Home;
use api::{Change, HostKind, Request};

use crate::args::{Cli, Command};
use crate::failure::Failure;
use crate::session::{Session, request_id};

/// Returns the exit code.
pub async fn carry_out(Cli { command, json }: Cli) -> Result<u8, Failure> {
    let home = Home::locate()?;
    let kind = match command {
        Command::Run { .. } | Command::Wait { .. } | Command::Demo(_) => HostKind::Temporary,
        Command::Serve => HostKind::Serve,
        _ => HostKind::None,
    };
    if !matches!(command, Command::Status) {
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
        Command::Serve => return serve::serve(session, json).await,
        Command::Attachment(wanted) if attachment::is_for_stdout(&wanted) => {
            return attachment::print(session, &wanted, json).await;
        }
        Command::Attachment(wanted) => attachment::save(session, &wanted).await,
        Command::Status => serve::status(session.home()).await,
        Command::Add(new) => create::add(session, new).await,
        Command::List(list) => read::list(session, list).await,
        Command::Show { id } => read::show(session, &id).await,
        Command::Log(log) => read::log(session, log).await,
        Command::Reply(reply) => change::reply(session, reply).await,
        Command::Start(subject) => change::make(session, subject, Change::Start).await,
        Command::Stop(subject) => change::make(session, subject, Change::Stop).await,
        Command::Cancel(subject) => change::make(session, subject, Change::Cancel).await,
        Command::UndoRefinement(subject) => change::make(session, subject, Change::UndoRefinement).await,
        Command::Deliver { subject, target } => {
            change::make(session, subject, Change::Deliver { target: target.into() }).await
        }
        Command::Resume(resume) => change::resume(session, resume).await,
        Command::Extend(extend) => change::extend(session, extend).await,
        Command::Retry(retry) => change::retry(session, retry).await,
        Command::Close(close) => change::close(session, close).await,
        Command::Delete { id } => change::delete(session, &id).await,
        Command::Settings => settings::show(session).await,
        Command::Provider(provider) => settings::provider(session, provider).await,
        Command::Key(key) => settings::key(session, key).await,
    }?;
    // First, because a pager may hold the output up for as long as it likes.
    session.close().await;
    answer.print(json)
}
