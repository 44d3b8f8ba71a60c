//! What the executor of a Run and its sub-agents work with.

use engine::{Abort, Ending, Entry, Keeper as _, Patience, Toolbox, Turn};
use store::Journal;
use tools::mcp::Wanted;
use tools::skills::Skills;
use tools::{Bench, Tasks, web};
use work::{Access, Action, Run};

use super::Team;
use crate::consent;
use crate::failure::{Failure, off_thread};
use crate::journal::{self, History, Writer};
use crate::keeper::{Crew, Keeper};
use crate::models::Chosen;
use crate::shift::Shift;
use crate::site::{Licence, Site};

const FULL_ACCESS: &str = "Access is full, so commands run with no sandbox and can change whatever you can.";

pub struct Workshop {
    pub shift: Shift,
    pub site: Site,
    pub action: u32,
    pub licence: Licence,
    pub skills: Skills,
    /// In bytes, for what a model is told before it begins.
    pub room: usize,
    run: u32,
    chosen: Chosen,
}

/// One model's place in the Run.
pub struct Seat {
    pub journal: Journal,
    pub writes: bool,
    pub bench: Bench,
    pub tools: Toolbox,
    /// For the user.
    pub warnings: Vec<String>,
}

impl Workshop {
    pub async fn new(
        shift: &Shift,
        site: &Site,
        (action, run): (&Action, &Run),
        chosen: Chosen,
    ) -> Result<Self, Failure> {
        let (root, own) = (site.workspace.root().to_owned(), site.agent.home.skills());
        Ok(Self {
            shift: shift.clone(),
            site: site.clone(),
            action: action.number,
            licence: Licence { access: run.access, writes: action.writes() },
            skills: off_thread(move || Skills::find(&root, &own)).await?,
            // A token is about four bytes, so this is a quarter of the window.
            room: chosen.model.limits().context_window.min(100_000) as usize,
            run: run.number,
            chosen,
        })
    }

    /// This is the tool policy: whoever does not write is offered nothing that writes.
    pub async fn seat(&self, sub_agent: Option<u32>, writes: bool) -> Result<Seat, Failure> {
        let (Site { agent, config, id, workspace, .. }, action) = (&self.site, self.action);
        let (journal, licence) = (Journal { action, sub_agent }, Licence { writes, ..self.licence });
        let name = sub_agent.map_or_else(|| action.to_string(), |number| format!("{action}-{number}"));
        let tasks = Tasks::open(&agent.home.item(id).join("tasks").join(name), agent.secrets.clone());
        let bench = Bench::new(workspace.clone(), self.site.shell(licence).await, tasks);
        let limits = self.chosen.fallback.iter().map(|fallback| fallback.limits());
        let smaller = |a: llm::Limits, b: llm::Limits| if b.context_window < a.context_window { b } else { a };
        let bench = bench.fitting(limits.fold(self.chosen.model.limits(), smaller));

        let mcp = self.shift.unless_aborted(self.mcp(writes)).await?;
        let mut deferred = web::tools(&config.web, &agent.secrets).and(mcp.tools);
        if writes {
            deferred = deferred.and(web::image_tools(&config.images, &bench.workspace, &agent.secrets));
        }
        let history = tools::history(&bench, History { store: agent.store.clone(), id: id.clone(), journal });
        let local = if writes { tools::writing(&bench) } else { tools::reading(&bench) };
        let tools = local.and(self.skills.tools()).and(history).deferring(deferred);

        let mut warnings = bench.shell.sandbox().map(|sandbox| sandbox.gaps()).unwrap_or_default();
        warnings.extend((licence.access == Access::Full).then(|| FULL_ACCESS.into()));
        warnings.extend(self.skills.warnings().iter().cloned().chain(mcp.warnings));
        let warnings = warnings.iter().map(|warning| agent.secrets.redact(warning)).collect();
        Ok(Seat { journal, writes, bench, tools, warnings })
    }

    async fn mcp(&self, writes: bool) -> tools::mcp::Offer {
        let Site { agent, config, users, workspace, .. } = &self.site;
        // A workspace's server outlives the Run and serves every item there, so it gets no folder of this item's.
        let sandbox = self.site.rules(Licence { writes: true, ..self.licence });
        let sandbox =
            sandbox.map(|rules| host::sandbox::Rules { workspace: users.into(), readable: Vec::new(), ..rules });
        let wanted = Wanted {
            configured: &config.mcp,
            workspace: users.as_ref(),
            consented: &consent::given(&agent.home, users),
            sandbox: sandbox.as_ref(),
            withheld: &config.key_variables(),
            read_only: !writes,
            is_apart: workspace.root() != std::path::Path::new(users),
        };
        agent.mcp.tools(wanted).await
    }

    /// Goes on from the seat's journal, which `brief` begins if it is empty. `manner` answers a reply with no call.
    pub async fn converse(
        &self,
        (seat, team): (&Seat, &Team),
        system: &str,
        brief: impl Future<Output = Result<Entry, Failure>>,
        (reminder, patience): (&str, Patience),
        abort: &Abort,
    ) -> Result<Ending, Failure> {
        let (Site { agent, config, id, .. }, journal) = (&self.site, seat.journal);
        let crew = Crew { writer: Writer { journal, run: self.run }, tasks: &seat.bench.tasks, team };
        let keeper = Keeper { shift: &self.shift, config, crew: Some(crew), room: self.room / 2 };
        let mut conversation = journal::replay(&agent.store, id, journal).await?;
        if conversation.is_empty() {
            let brief = brief.await?;
            keeper.record(&brief).await?;
            conversation.push(brief);
        }
        let turn = Turn {
            model: self.chosen.model.as_ref(),
            fallback: self.chosen.fallback.as_deref(),
            system,
            tools: &seat.tools,
            cache_key: &format!("{id}-{}-{}", journal.action, journal.sub_agent.unwrap_or_default()),
            reminder,
            patience,
            abort,
        };
        turn.run(&mut conversation, &keeper).await
    }
}
