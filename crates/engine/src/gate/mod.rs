//! Every call passes here: it is admitted or refused, its intent is journalled, and its result is made fit to keep.

mod execution;

use futures_util::future::join_all;
use llm::{Block, Call, Stop, ToolResult};

use self::execution::{Admitted, Outcome};
use crate::conversation::{Begun, Step};
use crate::guard::Guard;
use crate::keeper::Journal;
use crate::progress::{Finding, Observation, Observer, identity};
use crate::text::{clip, fingerprint};
use crate::{Counters, Entry, Extras, Keeper, Patience, Replay, Turn, subject};

const RESULT_BYTES: usize = 99_000;
const MOST_AT_ONCE: usize = 8;
const MOST_IMAGES: usize = 4;

const CUT_OFF: &str = "This call was cut off by the output limit, so nothing was run. Send it again, and make long \
    content in several smaller calls.";
const AFTER_CONCLUSION: &str = "Not run: an earlier call ended the turn.";
const AFTER_ABORT: &str = "Not run: the turn was stopped first. Make the call again if you still need it.";
const AFTER_DECLINING: &str = "Not run: the provider declined the reply that held this call.";
const OVERTAKEN: &str = "Not run: the user wrote meanwhile. Read that, and make the call again if it is still wanted.";
const WHILE_CLOSING: &str = "Not run: the turn was ended because it made no progress.";

/// What the calls of one reply came to.
#[derive(Debug, Clone, Copy, Default)]
pub(crate) struct Batch {
    pub concluded: bool,
    pub evidence: bool,
    /// A call repeated itself or failed.
    pub stale: bool,
}

pub(crate) struct Gate<'a> {
    turn: &'a Turn<'a>,
    observer: Observer,
    guard: Guard,
    counters: Counters,
}

impl<'a> Gate<'a> {
    pub fn new(turn: &'a Turn<'a>) -> Self {
        Self { turn, observer: Observer::default(), guard: Guard::default(), counters: Counters::default() }
    }

    pub fn counters(&self) -> Counters {
        self.counters
    }

    pub fn note_new_input(&mut self) {
        self.guard.note_change();
    }

    /// Gives a result to each call that has none, whether it is new or was left by a crash.
    pub async fn answer<K: Keeper>(&mut self, journal: &mut Journal<'_, K>, closing: bool) -> Result<Batch, K::Error> {
        let mut batch = Batch::default();
        loop {
            let Some(step) = journal.conversation.steps().next_back() else { return Ok(batch) };
            let Some(call) = step.unanswered().next() else { return Ok(batch) };
            let names: Vec<_> = step.unanswered().take(MOST_AT_ONCE).map(|call| call.name.clone()).collect();
            let outcomes = match self.admit(step, call, closing) {
                Ok(first) if first.begun.is_none() && !first.nature.parallel && journal.keeper.is_overtaken().await => {
                    vec![Outcome::refusal(call, OVERTAKEN)]
                }
                Ok(first) => {
                    let group = self.group(first, step);
                    self.run(&group, journal).await?
                }
                Err(refusal) => vec![*refusal],
            };
            for (mut outcome, name) in outcomes.into_iter().zip(names) {
                // Also after a call that did not fit, since the model then needs the parameters most.
                outcome.output.loads.extend(self.turn.tools.is_deferred(&name).then_some(name));
                self.weigh(&outcome, &mut batch);
                record(outcome, journal).await?;
            }
        }
    }

    /// A turn that is taken up after its conclusion, with nothing new said, lost that conclusion to a crash. The call
    /// is made once more where that is safe, so that no request is needed.
    pub async fn conclude_again<K: Keeper>(&self, journal: &mut Journal<'_, K>) -> Result<bool, K::Error> {
        let Some(call) = journal.conversation.last_word().and_then(Step::concluded_by) else { return Ok(false) };
        let outcome = match Admitted::new(self.turn.tools, call, None) {
            Ok(admitted) if admitted.nature.replay != Replay::Safe => return Ok(true),
            Ok(admitted) => admitted.run(self.turn.abort).await,
            Err(error) => Outcome::refusal(call, error.text),
        };
        if !outcome.output.concludes && !self.turn.abort.is_cancelled() {
            let answer = fit_to_keep(&outcome, journal.keeper);
            let text = format!("Your last call was made again after a restart, and did not end the turn.\n{answer}");
            journal.write(Entry::Nudge { text }).await?;
        }
        Ok(outcome.output.concludes)
    }

    fn admit(&self, step: &Step, call: &Call, closing: bool) -> Result<Admitted<'a>, Box<Outcome>> {
        let begun = step.begun.get(&call.id);
        let is_last = matches!(step.reply.blocks.last(), Some(Block::Call(last)) if last.id == call.id);
        let objection = match step.reply.stop {
            _ if matches!(begun, Some(Begun { replay: Replay::Unknown, .. })) => {
                return Err(Outcome::unknown(call).into());
            }
            _ if begun.is_some() => None,
            _ if step.concluded_by().is_some() => Some(AFTER_CONCLUSION),
            _ if self.turn.abort.is_cancelled() => Some(AFTER_ABORT),
            _ if closing => Some(WHILE_CLOSING),
            Stop::Declined => Some(AFTER_DECLINING),
            Stop::CutOff if is_last => Some(CUT_OFF),
            _ if matches!(self.turn.patience, Patience::Corrections(_)) => None,
            _ => self.guard.objection(identity(call)),
        };
        match objection {
            Some(objection) => Err(Outcome::refusal(call, objection).into()),
            None => {
                Admitted::new(self.turn.tools, call, begun).map_err(|error| Outcome::refusal(call, error.text).into())
            }
        }
    }

    /// The first unanswered call and, if it is a read, the reads that directly follow it.
    fn group(&self, first: Admitted<'a>, step: &Step) -> Vec<Admitted<'a>> {
        let others = if first.nature.parallel { MOST_AT_ONCE - 1 } else { 0 };
        let read = |call| self.admit(step, call, false).ok().filter(|admitted| admitted.nature.parallel);
        std::iter::once(first).chain(step.unanswered().skip(1).take(others).map_while(read)).collect()
    }

    async fn run<K: Keeper>(
        &self,
        group: &[Admitted<'_>],
        journal: &mut Journal<'_, K>,
    ) -> Result<Vec<Outcome>, K::Error> {
        for admitted in group.iter().filter(|admitted| admitted.begun.is_none()) {
            let Admitted { call, nature, .. } = admitted;
            let what = subject(&Call { arguments: journal.keeper.redact(call.arguments.clone()), ..call.clone() });
            let what = if what.is_empty() { call.name.clone() } else { what };
            let witness = admitted.witness().await;
            journal.write(Entry::Intent { call_id: call.id.clone(), replay: nature.replay, witness, what }).await?;
        }
        Ok(join_all(group.iter().map(|admitted| admitted.run(self.turn.abort))).await)
    }

    fn weigh(&mut self, outcome: &Outcome, batch: &mut Batch) {
        batch.concluded |= outcome.output.concludes;
        self.counters.failed += u64::from(outcome.fault.is_some());
        let Some(nature) = outcome.reached else {
            batch.stale = true;
            return;
        };
        self.counters.executed += 1;
        self.counters.reused += u64::from(outcome.output.reused);
        if outcome.output.pinned {
            return;
        }
        let result = fingerprint((&outcome.output.text, &outcome.output.images));
        let observation = Observation { call: outcome.identity, result, replay: nature.replay, fault: outcome.fault };
        self.guard.note(observation, nature.inspects);
        let finding = self.observer.observe(observation);
        let finding = if outcome.output.reused { Finding::Repeat } else { finding };
        batch.evidence |= finding == Finding::Evidence;
        if !nature.waits || outcome.fault.is_some() {
            self.counters.repeated += u64::from(finding == Finding::Repeat);
            batch.stale |= finding != Finding::Evidence;
        }
    }
}

async fn record<K: Keeper>(outcome: Outcome, journal: &mut Journal<'_, K>) -> Result<(), K::Error> {
    let (call_id, mut text) = (outcome.call_id.clone(), fit_to_keep(&outcome, journal.keeper));
    let mut extras = Extras { images: Vec::new(), loads: outcome.output.loads, pinned: outcome.output.pinned };
    for image in outcome.output.images.iter().take(MOST_IMAGES) {
        extras.images.extend(journal.keeper.keep(image).await);
    }
    if let left_out @ 1.. = outcome.output.images.len() - extras.images.len() {
        text += &format!("\n[Images of this result that cannot be shown to you: {left_out}.]");
    }
    let result = ToolResult { call_id, text, is_error: outcome.fault.is_some() };
    let mut entries = vec![Entry::Result { result, millis: outcome.millis, extras }];
    if outcome.output.concludes {
        // The mark goes first, so that no crash hides it. But nothing may part an unknown effect from its result.
        let is_unknown = outcome.reached.is_some_and(|nature| nature.replay == Replay::Unknown);
        entries.insert(usize::from(is_unknown), Entry::Conclusion { call_id: outcome.call_id });
    }
    for entry in entries {
        journal.write(entry).await?;
    }
    Ok(())
}

/// Redacting comes first, since a cut could leave half of a secret.
fn fit_to_keep(outcome: &Outcome, keeper: &impl Keeper) -> String {
    let text = keeper.redact(outcome.output.text.clone());
    // Only one protocol has a flag for failure.
    let label = if outcome.fault.is_some() { "Error: " } else { "" };
    format!("{label}{}", clip(&text, RESULT_BYTES, "Ask for less at once."))
}
