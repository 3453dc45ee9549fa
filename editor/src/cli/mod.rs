//! The command line. Results go to standard output, and everything else to standard error.

mod bake;
mod completions;
mod export;
#[cfg(unix)]
mod interrupt;
mod join;
mod map;
mod merge;
mod pallets;
mod program;
mod render;
mod run;
mod sample;
mod schema;
mod serve;
mod session;
mod tour;

use std::error::Error;
use std::io::Write;
use std::process::ExitCode;

use clap::{Parser, Subcommand};
use glam::UVec2;

pub use self::program::Program;

/// The exit status, or why the command was refused.
type Status = Result<ExitCode, Box<dyn Error>>;

/// The DigitalHeaven game and its level editor. Press F2 in the game to edit the level.
#[derive(Parser)]
#[command(name = "dh", version, args_conflicts_with_subcommands = true)]
struct Arguments {
    #[command(subcommand)]
    command: Option<Command>,
    #[command(flatten)]
    play: session::Play,
}

#[derive(Subcommand)]
enum Command {
    /// Makes a pallet with one map
    New(pallets::New),
    /// Copies a model into a pallet, and writes a map that places it
    Import(pallets::Import),
    /// Validates a source file or a pallet
    Check(pallets::Check),
    /// Compiles a pallet
    Build(pallets::Build),
    /// Bakes a map's lightmap, probes or reflections into files beside its source
    Bake(bake::Bake),
    /// Edits a map's source
    #[command(subcommand)]
    Map(map::Map),
    /// Merges two branches of a map by id and by field, as git's merge driver
    Merge(merge::Merge),
    /// Prints the JSON Schema of maps, materials and pallet.dh
    Schema(schema::Schema),
    /// Runs console lines in a session with no window
    Run(run::Run),
    /// Serves a map to others, with no window, and prints its invites
    Serve(serve::Serve),
    /// Joins a room
    Join(join::Join),
    /// Photographs a map
    Render(render::Render),
    /// Writes a map as a GLB file, for other engines
    Export(export::Export),
    /// Edits a copy of the sample level offscreen, and prints the paths of the picture and the map
    Tour(tour::Tour),
    /// Prints the script that completes these commands in a shell
    Completions(completions::Completions),
}

impl Arguments {
    fn run(self, program: Program) -> Status {
        match self.command {
            None => self.play.run(program),
            Some(Command::New(command)) => command.run(),
            Some(Command::Import(command)) => command.run(),
            Some(Command::Check(command)) => command.run(),
            Some(Command::Build(command)) => command.run(),
            Some(Command::Bake(command)) => command.run(),
            Some(Command::Map(command)) => command.run(),
            Some(Command::Merge(command)) => command.run(),
            Some(Command::Schema(command)) => command.run(),
            Some(Command::Run(command)) => command.run(program),
            Some(Command::Serve(command)) => command.run(program),
            Some(Command::Join(command)) => command.run(program),
            Some(Command::Render(command)) => command.run(),
            Some(Command::Export(command)) => command.run(),
            Some(Command::Tour(command)) => command.run(),
            Some(Command::Completions(command)) => command.run(),
        }
    }
}

/// Our own lines are logged bare. `DH_LOG` takes `env_logger`'s filters.
fn start_logging(program: &str) {
    let own = (program.to_lowercase()).replace(|letter: char| !letter.is_alphanumeric(), "_");
    let usual = format!("error,dh=info,{own}=info,halcyon=warn,wgpu_hal=off");
    let filters = env_logger::Env::new().filter_or("DH_LOG", usual);
    let logger = env_logger::Builder::from_env(filters)
        .format(|out, record| writeln!(out, "{}", record.args()))
        .build();
    let level = logger.filter();
    dh_engine::log_to_console(logger, level).expect("the logger is set only here");
}

/// Writes a line of the result. Unlike `println!`, a closed pipe is an error and not a panic.
fn print(line: impl std::fmt::Display) -> std::io::Result<()> {
    let mut out = std::io::stdout().lock();
    writeln!(out, "{line}")?;
    out.flush()
}

/// Reads `1600x900`.
fn parse_size(text: &str) -> Result<UVec2, String> {
    let side = |text: &str| {
        text.parse::<u32>()
            .ok()
            .filter(|side| (1..=16_384).contains(side))
    };
    text.split_once(['x', 'X'])
        .and_then(|(width, height)| Some(UVec2::new(side(width)?, side(height)?)))
        .ok_or_else(|| "write it like 1600x900, with each side from 1 to 16384".to_owned())
}
