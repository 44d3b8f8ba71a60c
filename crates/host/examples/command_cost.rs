//! What `Shell::run` and the sandbox add to a command's own time: `cargo run -p host --example command_cost`.

use std::time::{Duration, Instant};

use host::Secrets;
use host::process::{Environment, Shell};
use host::sandbox::Rules;
use tokio_util::sync::CancellationToken;

const ROUNDS: usize = 500;

#[tokio::main]
async fn main() -> Result<(), Box<dyn std::error::Error>> {
    let folder = tempfile::tempdir()?;
    let environment = Environment::for_commands(&Secrets::from_environment(), &[], &[]).await;
    let ledger = folder.path().join("ledger");
    // The usual places of a home, since the cost grows with the number of entries in the folders above it.
    let user = std::env::home_dir().ok_or("there is no user folder")?;
    let denied = vec![user.join(".local/share/workcenter"), user.join(".config/workcenter")];
    let rules = Rules { workspace: folder.path().into(), writes_workspace: true, denied, ..Rules::default() };
    let (shell, confined) = (Shell::new(environment.clone(), &ledger), Shell::confined(environment, &ledger, &rules));
    let (mut bare, mut ours, mut sandboxed) = (Vec::new(), Vec::new(), Vec::new());
    for _ in 0..ROUNDS {
        let began = Instant::now();
        std::process::Command::new(shell.program()).args(["-c", "echo ok"]).output()?;
        bare.push(began.elapsed());
        for (shell, times) in [(&shell, &mut ours), (&confined, &mut sandboxed)] {
            let began = Instant::now();
            shell.run("echo ok", folder.path(), Duration::from_secs(60), &CancellationToken::new()).await?;
            times.push(began.elapsed());
        }
    }
    for (name, mut times) in [("the shell alone", bare), ("Shell::run", ours), ("Shell::run in the sandbox", sandboxed)]
    {
        times.sort();
        println!("{name}: median {:.2?} over {ROUNDS} runs", times[ROUNDS / 2]);
    }
    Ok(())
}
