//! On Linux, links a release so that little of it has to be in memory. `docs/benchmarks.md` has the effect.

use std::env;
use std::path::PathBuf;
use std::process::Command;

fn main() {
    println!("cargo::rerun-if-changed=hot.ld");
    let variable = |name: &str| env::var(name).unwrap_or_default();
    let is_wanted = variable("PROFILE") == "release" && variable("CARGO_CFG_TARGET_OS") == "linux";
    // Only a program for this machine can be tried.
    if !is_wanted || variable("TARGET") != variable("HOST") {
        return;
    }
    let order = format!("-T{}/hot.ld", variable("CARGO_MANIFEST_DIR"));
    for argument in [order.as_str(), "-Wl,-z,pack-relative-relocs"] {
        if works(argument, variable) {
            println!("cargo::rustc-link-arg-bins={argument}");
        }
    }
}

/// Not every linker knows these, and packed relocations need glibc 2.36. So an empty program is linked and run.
fn works(argument: &str, variable: impl Fn(&str) -> String) -> bool {
    let program = PathBuf::from(variable("OUT_DIR")).join("trial");
    let (source, linker) = (program.with_extension("rs"), variable("RUSTC_LINKER"));
    let mut rustc = Command::new(variable("RUSTC"));
    rustc.arg(&source).arg("-o").arg(&program).arg(format!("-Clink-arg={argument}"));
    rustc.args(variable("CARGO_ENCODED_RUSTFLAGS").split('\x1f').filter(|flag| !flag.is_empty()));
    rustc.args((!linker.is_empty()).then(|| format!("-Clinker={linker}")));
    let succeeds = |command: &mut Command| command.output().is_ok_and(|output| output.status.success());
    std::fs::write(source, "fn main() {}").is_ok() && succeeds(&mut rustc) && succeeds(&mut Command::new(program))
}
