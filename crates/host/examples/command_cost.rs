//! What `Shell::run` adds to a command's own time: `cargo run -p host --example command_cost`.

use std::time::{Duration, Instant};

use host::Secrets;
use host::process::{Environment, Shell};
use tokio_util::sync::CancellationToken;

const ROUNDS: usize = 500;

#[tokio::main]
async fn main() -> Result<(), Box<dyn std::error::Error>> {
    let folder = tempfile::tempdir()?;
    let environment = Environment::for_commands(&Secrets::from_environment(), &[], &[]).await;
    let shell = Shell::new(environment, &folder.path().join("ledger"));
    let (mut bare, mut ours) = (Vec::new(), Vec::new());
    for _ in 0..ROUNDS {
        let began = Instant::now();
        std::process::Command::new(shell.program()).args(["-c", "echo ok"]).output()?;
        bare.push(began.elapsed());
        let began = Instant::now();
        shell.run("echo ok", folder.path(), Duration::from_secs(60), &CancellationToken::new()).await?;
        ours.push(began.elapsed());
    }
    for (name, mut times) in [("the shell alone", bare), ("Shell::run", ours)] {
        times.sort();
        println!("{name}: median {:.2?} over {ROUNDS} runs", times[ROUNDS / 2]);
    }
    Ok(())
}
