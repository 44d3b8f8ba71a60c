//! What a model works with, and its sub-agents: the executor of a Run, or a VP that replies in a Session.

mod instructions;
mod system;
mod team;

use std::sync::Arc;
use std::sync::atomic::AtomicU32;

use engine::{Abort, Conversation, Ending, Entry, Frame, Keeper as _, Patience, Toolbox, Turn};
pub use instructions::Instructions;
use store::{Journal, Owner};
pub use system::system;
pub use team::{Team, halt_sub_agents, sub_agents};
use tools::mcp::Wanted;
use tools::skills::Skills;
use tools::{Bench, Tasks, web};
use work::{Access, Refusal};

use crate::failure::Failure;
use crate::spawning::off_thread;
use crate::turns::employer::Employer;
use crate::turns::journal::{self, History};
use crate::turns::keeper::{Crew, Keeper};
use crate::turns::models::Chosen;
use crate::workspaces::consent;
use crate::workspaces::site::{Licence, Site};

const FULL_ACCESS: &str = "Access is full, so commands run with no sandbox and can change whatever you can.";

pub struct Workshop {
    pub employer: Arc<dyn Employer>,
    pub site: Site,
    /// In a Session, the window.
    pub action: u32,
    pub licence: Licence,
    pub skills: Skills,
    /// In bytes, for what a model is told before it begins.
    pub room: usize,
    /// In a Session, the reply, which moves on when a message comes in mid-turn.
    run: Arc<AtomicU32>,
    chosen: Chosen,
}

/// What one model in the workshop is equipped with.
pub struct Kit {
    pub journal: Journal,
    pub writes: bool,
    pub bench: Bench,
    pub tools: Toolbox,
    /// For the user.
    pub warnings: Vec<String>,
    standing: Option<Instructions>,
    instructions: Vec<Instructions>,
}

/// What one turn is made of.
pub struct Conversing<'a> {
    pub kit: &'a Kit,
    pub team: &'a Team,
    pub system: &'a str,
    pub conversation: Conversation,
    /// Journalled first, and the turn goes on from there.
    pub opening: Vec<Entry>,
    /// The answer to a reply with no call, for as long as `patience` lasts.
    pub reminder: &'a str,
    pub patience: Patience,
}

impl Workshop {
    pub async fn new(
        employer: Arc<dyn Employer>,
        site: &Site,
        action: u32,
        run: Arc<AtomicU32>,
        licence: Licence,
        chosen: Chosen,
    ) -> Result<Self, Failure> {
        let (root, own) = (site.workspace.root().to_owned(), site.agent.home.skills());
        Ok(Self {
            employer,
            site: site.clone(),
            action,
            licence,
            skills: off_thread(move || Skills::find(&root, &own)).await?,
            room: chosen.room(),
            run,
            chosen,
        })
    }

    /// One whose background tasks end with its work.
    pub async fn kit(&self, sub_agent: Option<u32>, writes: bool) -> Result<Kit, Failure> {
        let (Site { agent, id, .. }, action) = (&self.site, self.action);
        let name = sub_agent.map_or_else(|| action.to_string(), |number| format!("{action}-{number}"));
        let tasks = Tasks::open(&agent.home.tasks(id).join(name), agent.secrets.clone());
        self.equip(sub_agent, writes, tasks, |history| history).await
    }

    /// This is the tool policy: whoever does not write is offered nothing that writes. `recall` is given the search of
    /// the kit's journal, and gives what is offered for that.
    pub async fn equip(
        &self,
        sub_agent: Option<u32>,
        writes: bool,
        tasks: Tasks,
        recall: impl FnOnce(Toolbox) -> Toolbox + Send,
    ) -> Result<Kit, Failure> {
        let Site { agent, config, workspace, .. } = &self.site;
        let (journal, licence) = (Journal { action: self.action, sub_agent }, Licence { writes, ..self.licence });
        let bench = Bench::new(workspace.clone(), self.site.shell(licence).await, tasks);
        let limits = self.chosen.fallback.iter().map(|fallback| fallback.limits());
        let smaller = |a: llm::Limits, b: llm::Limits| if b.context_window < a.context_window { b } else { a };
        let bench = bench.fitting(limits.fold(self.chosen.model.limits(), smaller));

        let mcp = self.employer.abort().run_until_cancelled(self.mcp(writes)).await.ok_or(Refusal::Late)?;
        let mut deferred = web::tools(&config.web, &agent.secrets).and(mcp.tools);
        if writes {
            deferred = deferred.and(web::image_tools(&config.images, &bench.workspace, &agent.secrets));
        }
        let history = recall(tools::history(&bench, History { employer: self.employer.clone(), journal }));
        let local = if writes { tools::writing(&bench) } else { tools::reading(&bench) };
        let tools = local.and(self.skills.tools()).and(history).deferring(deferred);

        let standing = Instructions::standing(agent.home.settings());
        let instructions = Instructions::down_to(workspace.root(), bench.shell.sandbox());

        let mut warnings = bench.shell.sandbox().map(|sandbox| sandbox.gaps()).unwrap_or_default();
        warnings.extend((licence.access == Access::Full).then(|| FULL_ACCESS.into()));
        warnings.extend(self.skills.warnings().iter().cloned().chain(mcp.warnings));
        warnings.extend(standing.iter().chain(&instructions).filter_map(Instructions::warning));
        let warnings = warnings.iter().map(|warning| agent.secrets.redact(warning)).collect();
        Ok(Kit { journal, writes, bench, tools, warnings, standing, instructions })
    }

    async fn mcp(&self, writes: bool) -> tools::mcp::Offer {
        let Site { agent, config, user_folder, workspace, .. } = &self.site;
        // A workspace's server outlives the Run and serves every item there, so it gets no folder of this item's.
        let sandbox = self.site.rules(Licence { writes: true, ..self.licence });
        let sandbox =
            sandbox.map(|rules| host::sandbox::Rules { workspace: user_folder.into(), readable: Vec::new(), ..rules });
        let wanted = Wanted {
            configured: &config.mcp,
            workspace: user_folder.as_ref(),
            consented: &consent::given(&agent.home, user_folder),
            sandbox: sandbox.as_ref(),
            withheld: &config.withheld(),
            read_only: !writes,
            is_apart: workspace.root() != std::path::Path::new(user_folder),
        };
        agent.mcp.tools(wanted).await
    }

    fn is_in_a_session(&self) -> bool {
        matches!(self.employer.owner(), Owner::Session(_))
    }

    pub fn frame(&self, kit: &Kit, system: &str) -> Frame {
        Frame::of(self.chosen.model.as_ref(), system, &kit.tools)
    }

    pub async fn replay(&self, kit: &Kit) -> Result<Conversation, Failure> {
        journal::replay(&self.site.agent.store, self.employer.owner(), kit.journal, None).await
    }

    pub async fn converse(&self, conversing: Conversing<'_>, abort: &Abort) -> Result<Ending, Failure> {
        let Conversing { kit, team, system, mut conversation, opening, reminder, patience } = conversing;
        let (Site { config, id, .. }, journal) = (&self.site, kit.journal);
        let crew = Some(Crew { journal, run: &self.run, tasks: &kit.bench.tasks, team });
        let keeper = Keeper { employer: &*self.employer, config, crew, room: self.room / 2 };
        for entry in opening {
            keeper.record(&entry).await?;
            conversation.push(entry);
        }
        let turn = Turn {
            model: self.chosen.model.as_ref(),
            fallback: self.chosen.fallback.as_deref(),
            system,
            tools: &kit.tools,
            cache_key: &format!("{id}-{}-{}", journal.action, journal.sub_agent.unwrap_or_default()),
            reminder,
            patience,
            abort,
        };
        turn.run(&mut conversation, &keeper).await
    }
}
