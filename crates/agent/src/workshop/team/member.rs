//! One sub-agent's turn, which ends with its first reply that calls no tool.

use std::panic::AssertUnwindSafe;

use api::{SubAgent, SubAgentState};
use engine::{Abort, Ending, Entry, Patience, Voice};
use futures_util::FutureExt;
use futures_util::future::BoxFuture;
use minijinja::context;
use work::Refusal;
use work::text::clip;

use super::{Member, Team};
use crate::failure::{Failure, internal};
use crate::turns::models::AT_OUTPUT_LIMIT;
use crate::workshop::{Conversing, system};

/// In bytes. Its journal has the whole.
const KEPT_REPLY: usize = 30_000;

/// Boxed, since its end may begin the next turn.
pub fn work(team: Team, record: SubAgent, abort: Abort) -> BoxFuture<'static, ()> {
    Box::pin(async move {
        let ending = AssertUnwindSafe(converse(&team, &record, &abort)).catch_unwind().await;
        let failed =
            |words: String| Some((SubAgentState::Failed, format!("It stopped before it had finished. {words}")));
        let reply = match ending.unwrap_or_else(|_| Err(internal("a sub-agent panicked").into())) {
            Ok(Ending::Aborted | Ending::Concluded) => None,
            Err(Failure::Refused(Refusal::Late)) => {
                team.0.abort.cancel();
                None
            }
            Ok(Ending::OutOfPatience { last }) => Some((SubAgentState::Idle, last)),
            Ok(Ending::AtOutputLimit { last }) => failed(format!("{AT_OUTPUT_LIMIT} Its last words: {last}")),
            Ok(Ending::NoProgress { last } | Ending::Declined { last }) => failed(last),
            Ok(Ending::ModelFailed(error)) => failed(error.to_string()),
            Err(failure) => failed(failure.to_string()),
        };
        let secrets = &team.0.workshop.site.agent.secrets;
        let end = |Member { record, abort }: &mut Member| {
            *abort = None;
            if let Some((state, words)) = reply.filter(|_| record.state == SubAgentState::Working) {
                record.replies.push(clip(&secrets.redact(&words), KEPT_REPLY).into());
                if record.inbox.is_empty() || state == SubAgentState::Failed {
                    record.state = state;
                }
            }
            Ok(())
        };
        if let Err(cause) = team.change(record.number, end).await {
            tracing::warn!(%cause, "the end of a sub-agent's turn was not recorded");
        }
    })
}

async fn converse(team: &Team, record: &SubAgent, abort: &Abort) -> Result<Ending, Failure> {
    let workshop = &team.0.workshop;
    let kit = workshop.kit(Some(record.number), record.writes).await?;
    let instruction = workshop.employer.instruction().await?.map(|text| clip(&text, workshop.room / 2).into_owned());
    let system = system("sub-agent.md", workshop, &kit, context! { instruction })?;
    let conversation = workshop.replay(&kit).await?;
    let brief = || Entry::User { from: Voice::Brief, text: record.task.clone(), media: Vec::new() };
    let mut opening = Vec::from_iter(conversation.is_empty().then(brief));
    if workshop.is_in_a_session() {
        opening.extend(conversation.abandon_calls());
    }
    let conversing = Conversing {
        kit: &kit,
        team,
        system: &system,
        conversation,
        opening,
        reminder: "",
        patience: Patience::Reminders(0),
    };
    let ending = workshop.converse(conversing, abort).await;
    kit.bench.close().await;
    ending
}
