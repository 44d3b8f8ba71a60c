//! The tools of a turn: those that are offered up front, and those that are loaded on demand.

mod discovery;
mod erased;
mod schema;

use llm::ToolSpec;

use self::discovery::DiscoverTools;
use self::erased::Dynamic;
pub(crate) use self::erased::{AnyTool, Nature};
use crate::{Abort, Conversation, DynamicTool, Output, Tool, ToolError};

/// Some providers take no more than 128 tools in a request.
const MOST_LOADED: usize = 80;

/// The order of the tools stays fixed, so that provider caches hit. Of two with one name, the first is kept.
#[derive(Default)]
pub struct Toolbox {
    offered: Shelf,
    deferred: Shelf,
    /// Holds DiscoverTools once anything is deferred.
    discovery: Shelf,
    unlisted: Shelf,
}

#[derive(Default)]
struct Shelf {
    specs: Vec<ToolSpec>,
    tools: Vec<Box<dyn AnyTool>>,
}

impl Shelf {
    fn of(spec: ToolSpec, tool: impl AnyTool + 'static) -> Self {
        Self { specs: vec![spec], tools: vec![Box::new(tool)] }
    }

    fn append(&mut self, other: Self) {
        self.specs.extend(other.specs);
        self.tools.extend(other.tools);
    }

    fn find(&self, name: &str) -> Option<(&ToolSpec, &dyn AnyTool)> {
        self.specs.iter().zip(&self.tools).find(|(spec, _)| spec.name == name).map(|(spec, tool)| (spec, &**tool))
    }
}

impl Toolbox {
    #[must_use]
    pub fn with<T: Tool>(self, tool: T) -> Self {
        self.adding(Shelf::of(spec::<T>(), tool), Shelf::default())
    }

    #[must_use]
    pub fn with_dynamic(self, tool: Box<dyn DynamicTool>) -> Self {
        let spec = tool.spec();
        let name = spec.name.to_string();
        self.adding(Shelf::of(spec, Dynamic { name, tool }), Shelf::default())
    }

    /// A call to it is answered, but no model is told of it.
    #[must_use]
    pub fn with_unlisted<T: Tool>(mut self, tool: T) -> Self {
        self.unlisted.append(Shelf::of(spec::<T>(), tool));
        self
    }

    /// Adds the tools of `other`, each offered or deferred as it is there.
    #[must_use]
    pub fn and(mut self, other: Self) -> Self {
        self.unlisted.append(other.unlisted);
        self.adding(other.offered, other.deferred)
    }

    /// Adds the tools of `other`. They are offered only after DiscoverTools or a call has loaded them.
    #[must_use]
    pub fn deferring(mut self, other: Self) -> Self {
        self.unlisted.append(other.unlisted);
        self.adding(Shelf::default(), other.offered).adding(Shelf::default(), other.deferred)
    }

    /// What the first request offers.
    pub fn specs(&self) -> Vec<ToolSpec> {
        self.offered.specs.iter().chain(&self.discovery.specs).cloned().collect()
    }

    pub fn deferred(&self) -> &[ToolSpec] {
        &self.deferred.specs
    }

    /// Runs a tool on arguments as a model wrote them.
    pub async fn call(&self, name: &str, arguments: &str, abort: &Abort) -> Result<Output, ToolError> {
        self.find(name)?.run(arguments, abort).await
    }

    /// What the next request of a conversation offers.
    pub(crate) fn specs_for(&self, conversation: &Conversation) -> Vec<ToolSpec> {
        with_loaded(self.specs(), self.deferred(), conversation)
    }

    pub(crate) fn is_deferred(&self, name: &str) -> bool {
        self.deferred.find(name).is_some()
    }

    pub(crate) fn has(&self, name: &str) -> bool {
        self.offered.find(name).is_some() || self.is_deferred(name)
    }

    pub(crate) fn find(&self, name: &str) -> Result<&dyn AnyTool, ToolError> {
        let shelves = [&self.offered, &self.discovery, &self.deferred, &self.unlisted];
        let found = shelves.into_iter().find_map(|shelf| shelf.find(name));
        found.map(|(_, tool)| tool).ok_or_else(|| {
            let offered: Vec<_> = self.specs().into_iter().map(|spec| spec.name).collect();
            ToolError::new(format!("There is no tool called {name} here. Your tools are: {}.", offered.join(", ")))
        })
    }

    fn adding(mut self, offered: Shelf, deferred: Shelf) -> Self {
        let deferred_before = self.deferred.specs.len();
        for (added, is_deferred) in [(offered, false), (deferred, true)] {
            for (spec, tool) in added.specs.into_iter().zip(added.tools) {
                if self.has(&spec.name) || spec.name == DiscoverTools::NAME {
                    tracing::warn!(tool = &*spec.name, "a second tool of this name was left out");
                    continue;
                }
                let shelf = if is_deferred { &mut self.deferred } else { &mut self.offered };
                shelf.specs.push(spec);
                shelf.tools.push(tool);
            }
        }
        if self.deferred.specs.len() > deferred_before {
            let discovery = DiscoverTools::over(&self.deferred.specs);
            let spec = ToolSpec { description: discovery.description().into(), ..spec::<DiscoverTools>() };
            self.discovery = Shelf::of(spec, discovery);
        }
        self
    }
}

pub(crate) fn with_loaded(
    mut offered: Vec<ToolSpec>,
    deferred: &[ToolSpec],
    conversation: &Conversation,
) -> Vec<ToolSpec> {
    let named = |name: &str| deferred.iter().find(|spec| spec.name == name);
    let loaded: Vec<_> = conversation.loaded().into_iter().filter_map(named).collect();
    offered.extend(loaded[loaded.len().saturating_sub(MOST_LOADED)..].iter().copied().cloned());
    offered
}

fn spec<T: Tool>() -> ToolSpec {
    ToolSpec { name: T::NAME.into(), description: T::DESCRIPTION.into(), parameters: schema::parameters::<T::Args>() }
}
