//! The sandbox on Linux.
//!
//! Landlock only grants, and a grant covers all that lies below it. So a folder is closed by granting everything
//! beside it, at each level down from the root, and it cannot be closed inside a folder that is writable.

use std::collections::BTreeSet;
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::{fs, io, thread};

use landlock::{
    ABI, AccessFs, BitFlags, LandlockStatus, PathBeneath, RestrictSelf, Ruleset, RulesetAttr, RulesetCreated,
    RulesetCreatedAttr, RulesetError, RulesetStatus, Scope,
};
use rustix::fs::{CWD, Mode, OFlags, ResolveFlags, openat2};
use rustix::thread::{CapabilitySet, capabilities, set_capabilities};

use super::layout::{DEVICES, Layout};

#[derive(Debug, Clone, Copy)]
pub(super) struct Kernel {
    pub abi: ABI,
}

impl Kernel {
    pub fn detect() -> Self {
        // With no flag set, this only asks.
        match RestrictSelf::default().no_new_privs(false).apply().map(|status| status.landlock) {
            Ok(LandlockStatus::Available { effective_abi, .. }) => Self { abi: effective_abi.min(ABI::V9) },
            _ => Self { abi: ABI::Unsupported },
        }
    }

    pub fn confines(self) -> bool {
        self.abi != ABI::Unsupported
    }

    pub fn gaps(self, layout: &Layout) -> Vec<String> {
        if !self.confines() {
            return vec![super::unconfined("this kernel has no Landlock (Linux 5.13 or later, with it switched on)")];
        }
        let lacking = [
            (ABI::V2, "move a file from one folder to another, which some build tools need", "cannot"),
            (ABI::V3, "empty files outside the writable folders", "can"),
            (ABI::V6, "end your other programs, Work Center too", "can"),
            (ABI::V9, "reach Work Center's socket and the desktop's session bus", "can"),
        ];
        let lacking = lacking.into_iter().filter(|(needed, ..)| self.abi < *needed).map(|(needed, what, can)| {
            format!(
                "Commands {can} {what}: this kernel has Landlock {}, and it takes {needed} to change that.",
                self.abi
            )
        });
        let around = |path: &Path| layout.writable().find(|folder| path.starts_with(folder)).map(|it| it.display());
        let mut gaps: Vec<_> = lacking.collect();
        gaps.extend(layout.shield.denied.iter().filter_map(|denied| {
            Some(format!(
                "Commands can read and change Work Center's own data in {}, because it lies inside the writable folder \
                 {}. To shield it, keep it outside that folder (WORKCENTER_HOME).",
                denied.display(),
                around(denied)?
            ))
        }));
        gaps.extend(layout.read_only.as_deref().and_then(around).map(|folder| {
            format!("Commands of this read Action can change the workspace, because it lies inside the writable folder {folder}.")
        }));
        gaps
            .extend(layout.bus.paths.iter().find_map(|path| around(path)).filter(|_| self.abi >= ABI::V9).map(|folder| {
            format!(
                "Commands can reach the desktop's session bus, because it lies inside the writable folder {folder}. \
                     To shield it, keep it outside that folder (XDG_RUNTIME_DIR and DBUS_SESSION_BUS_ADDRESS)."
            )
        }));
        gaps
    }

    pub fn wrapper(self, _layout: &Layout) -> Option<(&'static Path, Vec<OsString>)> {
        None
    }

    /// Landlock binds a thread and what it starts, for good. This thread is gone before the command is let go:
    /// one that stayed would share the command's sandbox, and be a way to signal or trace the Agent.
    pub fn enter<T: Send>(self, layout: &Layout, start: impl FnOnce() -> T + Send) -> io::Result<T> {
        if !self.confines() {
            return Ok(start());
        }
        let runtime = tokio::runtime::Handle::current();
        let confined = || {
            let status = self.ruleset(layout).and_then(RulesetCreated::restrict_self).map_err(io::Error::other)?;
            if status.ruleset == RulesetStatus::NotEnforced {
                return Err(io::Error::other("the kernel did not enforce it"));
            }
            give_up_powers()?;
            let _runtime = runtime.enter();
            Ok(start())
        };
        thread::scope(|scope| {
            let ended = thread::Builder::new().spawn_scoped(scope, confined)?.join();
            ended.unwrap_or_else(|panic| std::panic::resume_unwind(panic))
        })
    }

    /// Built for each command, since a rule holds for the file that is there now and not for its name.
    fn ruleset(self, layout: &Layout) -> Result<RulesetCreated, RulesetError> {
        // Listing stays free everywhere, or the folders above a closed one could not be listed either.
        let handled = (AccessFs::from_write(self.abi) | AccessFs::ReadFile) & !AccessFs::IoctlDev;
        let mut ruleset = Ruleset::default().handle_access(handled)?;
        if self.abi >= ABI::V6 {
            ruleset = ruleset.scope(Scope::Signal)?;
            // This also parts one command from the next, so it is used only where the bus calls for it.
            if layout.bus.is_abstract {
                ruleset = ruleset.scope(Scope::AbstractUnixSocket)?;
            }
        }
        let mut grants = Grants { ruleset: ruleset.create()?, handled, writable: layout.writable().collect() };
        let closed =
            layout.shield.denied.iter().map(|folder| (folder.as_path(), AccessFs::ReadFile | AccessFs::ResolveUnix));
        let closed = closed.chain(layout.bus.paths.iter().map(|path| (path.as_path(), AccessFs::ResolveUnix.into())));
        grants.around(Path::new("/"), AccessFs::ReadFile | AccessFs::ResolveUnix, &closed.collect::<Vec<_>>())?;
        for path in &layout.shield.readable {
            grants.add(path, AccessFs::ReadFile.into())?;
        }
        for path in layout.writable().map(PathBuf::as_path).chain(DEVICES.map(Path::new)) {
            grants.add(path, handled & !(AccessFs::MakeBlock | AccessFs::MakeChar))?;
        }
        Ok(grants.ruleset)
    }
}

/// Root could use these to read the Agent's memory, or to get around Landlock. No program regains them inside it.
fn give_up_powers() -> io::Result<()> {
    let powers = CapabilitySet::SYS_ADMIN
        | CapabilitySet::PERFMON
        | CapabilitySet::BPF
        | CapabilitySet::SYS_MODULE
        | CapabilitySet::SYS_RAWIO
        | CapabilitySet::SYS_BOOT;
    let mut held = capabilities(None)?;
    if held.permitted.intersects(powers) {
        held.effective -= powers;
        held.permitted -= powers;
        set_capabilities(None, held)?;
    }
    Ok(())
}

type Rights = BitFlags<AccessFs>;

struct Grants<'a> {
    ruleset: RulesetCreated,
    handled: Rights,
    writable: Vec<&'a PathBuf>,
}

impl Grants<'_> {
    /// What is missing, or is reached through a link, gets nothing: a command may have put the link there.
    fn add(&mut self, path: &Path, rights: Rights) -> Result<(), RulesetError> {
        let rights = rights & self.handled;
        if !rights.is_empty()
            && let Ok(place) =
                openat2(CWD, path, OFlags::PATH | OFlags::CLOEXEC, Mode::empty(), ResolveFlags::NO_SYMLINKS)
        {
            (&mut self.ruleset).add_rule(PathBeneath::new(place, rights))?;
        }
        Ok(())
    }

    /// Grants `rights` at and below `path`, but for those that each of the `closed` places withholds.
    fn around(&mut self, path: &Path, mut rights: Rights, closed: &[(&Path, Rights)]) -> Result<(), RulesetError> {
        let (mut below, mut names) = (Rights::empty(), BTreeSet::new());
        for (place, withheld) in closed {
            match place.strip_prefix(path).map(|rest| rest.iter().next()) {
                Ok(None) => rights &= !*withheld,
                // The way on is known even through a folder that cannot be listed.
                Ok(Some(name)) => {
                    below |= *withheld;
                    names.insert(name.to_owned());
                }
                Err(_) => {}
            }
        }
        self.add(path, rights & !below)?;
        let rest = rights & below & self.handled;
        // A writable folder is granted whole anyway, and /tmp may hold thousands of files.
        if !rest.is_empty() && !self.writable.iter().any(|folder| *folder == path) {
            names.extend(fs::read_dir(path).into_iter().flatten().flatten().map(|entry| entry.file_name()));
            names.iter().try_for_each(|name| self.around(&path.join(name), rest, closed))?;
        }
        Ok(())
    }
}
