//! A checkpoint after one edit, against `git status`: `cargo run --release -p host --example checkpoint_cost`.

use std::error::Error;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::{Duration, Instant};

use host::checkpoint::Checkpoints;

const FILES: usize = 50_000;
const ROUNDS: usize = 31;
/// Neither side trusts the times of a file that was only just written.
const SETTLING: Duration = Duration::from_secs(4);

fn main() -> Result<(), Box<dyn Error>> {
    let (folder, home) = (tempfile::tempdir()?, tempfile::tempdir()?);
    let work = folder.path();
    let file =
        |number: usize| -> PathBuf { work.join(format!("part{}/module{}/{number}.rs", number / 1000, number / 20)) };
    for number in 0..FILES {
        fs::create_dir_all(file(number).with_file_name(""))?;
        fs::write(file(number), format!("// Line of file {number}\n").repeat(40))?;
    }
    // With something to ignore, a checkpoint has to read the user's index too.
    fs::write(work.join(".gitignore"), "/target\n*.log\nnode_modules/\n")?;
    fs::write(work.join("build.log"), "")?;
    std::thread::sleep(SETTLING);
    git(work, "init --quiet")?;
    git(work, "add --all")?;
    git(work, "-c user.name=Benchmark -c user.email=benchmark@example.invalid -c gc.auto=0 commit --quiet -m Start")?;

    let checkpoints = Checkpoints::open(home.path(), &[])?;
    let began = Instant::now();
    let mut last = checkpoints.take(work)?.tree;
    println!("the first checkpoint of {FILES} files: {:.2?}", began.elapsed());
    let (mut ours, mut theirs) = (Vec::new(), Vec::new());
    for round in 0..ROUNDS {
        fs::write(file(round * 1601), format!("// Edit {round}\n"))?;
        let began = Instant::now();
        git(work, "status")?;
        theirs.push(began.elapsed());
        let began = Instant::now();
        let tree = checkpoints.take(work)?.tree;
        ours.push(began.elapsed());
        assert_eq!(checkpoints.changed_paths(&last, &tree)?.len(), 1);
        last = tree;
    }
    let (ours, theirs) = (median("a checkpoint", ours), median("git status", theirs));
    println!("ratio of the medians: {:.2}", ours.div_duration_f64(theirs));
    Ok(())
}

fn median(name: &str, mut times: Vec<Duration>) -> Duration {
    times.sort();
    println!("{name}: median {:.1?}, from {:.1?} to {:.1?}", times[ROUNDS / 2], times[0], times[ROUNDS - 1]);
    times[ROUNDS / 2]
}

/// With Git's own defaults, whatever the user has set.
fn git(folder: &Path, arguments: &str) -> Result<(), Box<dyn Error>> {
    let mut git = Command::new("git");
    git.env_clear().env("PATH", std::env::var_os("PATH").unwrap_or_default()).env("GIT_CONFIG_NOSYSTEM", "1");
    let output = git.args(arguments.split(' ')).current_dir(folder).output()?;
    if output.status.success() { Ok(()) } else { Err(String::from_utf8_lossy(&output.stderr).into()) }
}
