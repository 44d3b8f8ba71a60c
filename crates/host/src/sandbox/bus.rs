//! Where the desktop's session bus listens. Through it a command could read the keychain or start a free program.

use std::path::PathBuf;

use bstr::ByteSlice;
use percent_encoding::percent_decode;

use super::shield::real;
use crate::platform;
use crate::process::Environment;

#[derive(Debug, Default)]
#[cfg_attr(not(target_os = "linux"), allow(dead_code))]
pub(super) struct Bus {
    /// Sockets, and folders of them.
    pub paths: Vec<PathBuf>,
    /// It listens on a socket that has a name and no path.
    pub is_abstract: bool,
}

impl Bus {
    pub fn of(environment: &Environment) -> Self {
        let address = environment.get("DBUS_SESSION_BUS_ADDRESS").unwrap_or_default().as_encoded_bytes();
        let keys = address.split_str(";").filter_map(|one| one.strip_prefix(b"unix:"));
        let keys: Vec<_> = keys.flat_map(|keys| keys.split_str(",")).collect();
        let named = keys.iter().filter_map(|key| key.strip_prefix(b"path="));
        let named = named.map(|path| real(&platform::from_bytes(&percent_decode(path).collect::<Vec<_>>())));
        // The user's service manager and keyring also have sockets of their own.
        let runtime = environment.folder("XDG_RUNTIME_DIR").into_iter();
        let usual =
            runtime.flat_map(|folder| ["bus", "systemd", "keyring/control"].map(|name| real(&folder.join(name))));
        Self {
            paths: named.chain(usual).filter(|path| path.exists()).collect(),
            is_abstract: keys.iter().any(|key| key.starts_with(b"abstract=")),
        }
    }
}
