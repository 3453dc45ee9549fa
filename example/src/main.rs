//! `coins PALLET [SCRIPT]`: the game as it is shipped. With a script of console lines, it has no window.

use std::error::Error;
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::sync::Arc;

use dh_content::{Barcode, Library, Pallet};
use dh_engine::{Client, Folders, Preferences, Script};
use dh_world::Replica;
use glam::UVec2;
use halcyon::WindowOptions;

fn main() -> ExitCode {
    let arguments: Vec<PathBuf> = std::env::args_os().skip(1).map(PathBuf::from).collect();
    let outcome = match &arguments[..] {
        [pallet] => play(pallet),
        [pallet, script] => run(pallet, script),
        _ => {
            eprintln!("Usage: coins PALLET [SCRIPT], with a pallet from `dh build --out`");
            return ExitCode::from(2);
        }
    };
    let outcome = outcome.inspect_err(|refusal| eprintln!("{refusal}"));
    outcome.map_or(ExitCode::FAILURE, |()| ExitCode::SUCCESS)
}

fn client(pallet: &Path) -> Result<Client, Box<dyn Error>> {
    let library = Arc::new(Library::new(vec![Pallet::open(pallet)?]));
    let world = Replica::local(Barcode::new("coins", "maps/garden.dh-map"), library)?;
    let preferences = Preferences::open(&Folders::of_program(coins::NAME)?.config);
    Ok(Client::new(world, preferences)
        .with_rules(coins::rules(coins::Gameplay::default()))
        .with_hud(coins::hud()))
}

fn play(pallet: &Path) -> Result<(), Box<dyn Error>> {
    let game = client(pallet)?.with_gamepads();
    Ok(halcyon::run(WindowOptions::new(coins::NAME), game)?)
}

fn run(pallet: &Path, lines: &Path) -> Result<(), Box<dyn Error>> {
    let mut script = Script::new(client(pallet)?, UVec2::new(1280, 720), 1.0);
    let file = lines.display();
    let text = std::fs::read_to_string(lines).map_err(|why| format!("{file}: {why}"))?;
    for (number, line) in (1..).zip(text.trim_start_matches('\u{feff}').lines()) {
        let answer = (script.run(line)).map_err(|why| format!("{file}({number}): {why}"))?;
        answer.inspect(|answer| println!("{answer}"));
    }
    Ok(())
}
