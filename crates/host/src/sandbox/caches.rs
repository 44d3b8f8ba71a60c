//! Where build tools keep what they download. Folders of settings and of installed programs are left out.

use std::path::PathBuf;

use crate::process::Environment;

pub(super) struct Cache {
    pub path: PathBuf,
    /// Its tool is in use here, so the folder is created if it is missing.
    pub is_needed: bool,
}

/// Where a tool's folder is unless its variable says otherwise.
#[derive(Clone, Copy)]
enum Under {
    User(&'static str),
    Caches(&'static str),
    Data(&'static str),
}

const WHOLE: &[&str] = &[""];
const GRADLE: &[&str] = &["caches", "daemon", "native", "notifications", "workers", "wrapper", ".tmp"];

/// The program, its variable, its folder, and the parts of that which are caches.
const TOOLS: [(&str, &str, Under, &[&str]); 21] = [
    ("cargo", "CARGO_HOME", Under::User(".cargo"), &["registry", "git"]),
    ("npm", "npm_config_cache", Under::User(".npm"), &["_cacache", "_logs"]),
    ("node-gyp", "npm_config_devdir", Under::Caches("node-gyp"), WHOLE),
    ("pnpm", "PNPM_HOME", Under::Data("pnpm"), &["store"]),
    ("pnpm", "", Under::Caches("pnpm"), WHOLE),
    ("yarn", "YARN_CACHE_FOLDER", Under::Caches("yarn"), WHOLE),
    ("yarn", "YARN_GLOBAL_FOLDER", Under::User(".yarn/berry"), &["cache", "index", "metadata"]),
    ("bun", "BUN_INSTALL", Under::User(".bun"), &["install/cache"]),
    ("deno", "DENO_DIR", Under::Caches("deno"), WHOLE),
    ("pip3", "PIP_CACHE_DIR", Under::Caches("pip"), WHOLE),
    ("uv", "UV_CACHE_DIR", Under::Caches("uv"), WHOLE),
    ("poetry", "POETRY_CACHE_DIR", Under::Caches("pypoetry"), &["cache", "artifacts"]),
    ("go", "GOCACHE", Under::Caches("go-build"), WHOLE),
    ("go", "GOPATH", Under::User("go"), &["pkg/mod", "pkg/sumdb"]),
    ("gradle", "GRADLE_USER_HOME", Under::User(".gradle"), GRADLE),
    ("mvn", "MAVEN_USER_HOME", Under::User(".m2"), &["repository", "wrapper"]),
    ("dotnet", "NUGET_PACKAGES", Under::User(".nuget/packages"), WHOLE),
    ("composer", "COMPOSER_CACHE_DIR", Under::Caches("composer"), WHOLE),
    ("ccache", "CCACHE_DIR", Under::Caches("ccache"), WHOLE),
    ("sccache", "SCCACHE_DIR", Under::Caches("sccache"), WHOLE),
    ("zig", "ZIG_GLOBAL_CACHE_DIR", Under::Caches("zig"), WHOLE),
];

/// Cargo's locks lie beside its settings. Without them two builds could unpack one crate at once.
const CARGO_LOCKS: [&str; 2] = [".package-cache", ".package-cache-mutate"];

pub(super) fn usual(environment: &Environment) -> Vec<Cache> {
    let Some(user) = environment.folder("HOME") else { return Vec::new() };
    let (caches, data) = if cfg!(target_os = "macos") {
        (user.join("Library/Caches"), user.join("Library"))
    } else {
        let named = |variable, usual| environment.folder(variable).unwrap_or_else(|| user.join(usual));
        (named("XDG_CACHE_HOME", ".cache"), named("XDG_DATA_HOME", ".local/share"))
    };
    let mut found = Vec::new();
    for (program, variable, under, parts) in TOOLS {
        let folder = environment.folder(variable).unwrap_or_else(|| match under {
            Under::User(name) => user.join(name),
            Under::Caches(name) => caches.join(name),
            Under::Data(name) => data.join(name),
        });
        let is_needed = folder.is_dir() || environment.find(program).is_some();
        found.extend(parts.iter().map(|part| Cache { path: folder.join(part), is_needed }));
        if program == "cargo" {
            found.extend(CARGO_LOCKS.map(|lock| Cache { path: folder.join(lock), is_needed: false }));
        }
    }
    found.extend(environment.folder("GOMODCACHE").map(|path| Cache { path, is_needed: true }));
    found
}
