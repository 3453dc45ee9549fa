//! From a map's name on the command line to a running game, and the game in a window.

use std::error::Error;
use std::path::Path;
use std::process::ExitCode;
use std::sync::Arc;

use clap::Args;
use dh_compiler::{MapSource, Progress, Workspace};
use dh_content::Library;
use dh_engine::{Client, Folders, Notice, Preferences};
use dh_world::Replica;
use dh_world::net::Store;
use glam::{UVec2, Vec2};
use halcyon::WindowOptions;

use super::{Program, Status, pallets, parse_size, sample};
use crate::{MapReload, Options};

#[derive(Args)]
pub(super) struct Play {
    /// A .dh-map file, a .pallet file, a barcode, or a folder to pick a map from [default: the sample level]
    map: Option<String>,
    /// Starts with the editor open
    #[arg(long)]
    edit: bool,
    /// Starts with the map picker
    #[arg(long)]
    pick: bool,
    /// The window's size
    #[arg(long, value_name = "WxH", default_value = "1600x900", value_parser = parse_size)]
    size: UVec2,
    #[command(flatten)]
    reloading: Reloading,
}

#[derive(Args, Default)]
pub(super) struct Reloading {
    /// Keeps the world as it is when its pallet is rebuilt
    #[arg(long = "noMapReload", alias = "no-map-reload")]
    no_map_reload: bool,
}

impl Play {
    pub(super) fn run(self, program: Program) -> Status {
        let folders = program.folders()?;
        let its_own = program.map.as_deref().map(text_of).transpose()?;
        let map = match self.map.or(its_own.map(str::to_owned)) {
            Some(map) => map,
            None if self.pick => {
                sample::install(&folders.workspace)?;
                WAITING_ROOM.to_owned()
            }
            None => text_of(&sample::install(&folders.workspace)?)?.to_owned(),
        };
        let mut client = client(
            &folders,
            &map,
            Preferences::open(&folders.config),
            &self.reloading,
            Failure::Offers,
        )?;
        if self.pick && !Path::new(&map).is_dir() {
            client.run("editor.pick")?;
        }
        open_window(program, client, self.edit, self.size)
    }
}

/// Runs a game in a window until it is closed.
pub(super) fn open_window(program: Program, client: Client, edit: bool, size: UVec2) -> Status {
    let title = program.name.clone();
    let mut client = program.equip(client)?;
    if edit {
        client.run("editor")?;
    } else {
        client
            .game()
            .notify(Notice::Info, "F2 edits the level · Escape pauses");
    }
    let window = WindowOptions::new(title)
        .size(size.as_vec2())
        .min_size(Vec2::new(320.0, 240.0))
        .app_id("dh");
    let app = client.with_gamepads().with_live_sources();
    #[cfg(unix)]
    let app = super::interrupt::Interruptible::new(app);
    halcyon::run(window, app)?;
    Ok(ExitCode::SUCCESS)
}

/// Where the pallets that other machines send are kept.
pub(super) fn store(folders: &Folders) -> Store {
    Store::in_folder(folders.cache.join("rooms"))
}

pub(super) fn workspace(folders: &Folders) -> Workspace {
    Workspace::new(folders.cache.clone(), folders.workspace.clone())
}

/// Finds the map that a command names. One of the sample's is installed first.
pub(super) fn locate(workspace: &Workspace, map: &str) -> Result<MapSource, Box<dyn Error>> {
    if map.starts_with("sample:") {
        sample::install(workspace.default_workspace())?;
    }
    Ok(workspace.locate(map)?)
}

/// The map's world, built first if its pallet is missing or stale.
pub(super) fn world(
    workspace: &Workspace,
    map: &str,
) -> Result<(MapSource, Replica), Box<dyn Error>> {
    let source = locate(workspace, map)?;
    let built = workspace.load(&source, &Progress::new())?;
    pallets::report(&built.warnings);
    let replica = replica(&source, built.library)?;
    Ok((source, replica))
}

pub(super) fn replica(source: &MapSource, library: Library) -> Result<Replica, String> {
    Replica::local(source.barcode.clone(), Arc::new(library))
        .map_err(|refusal| format!("{}: {refusal}", source.barcode))
}

/// What follows when the map that a session is started on does not build.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Failure {
    /// The program ends.
    Ends,
    /// The session starts elsewhere and opens the map from there, which gives its last good build
    /// or the offer to rebuild.
    Offers,
}

const WAITING_ROOM: &str = "core:maps/flat-map";

/// A game in the map, with the editor plugged in.
pub(super) fn client(
    folders: &Folders,
    map: &str,
    preferences: Preferences,
    reloading: &Reloading,
    failure: Failure,
) -> Result<Client, Box<dyn Error>> {
    if failure == Failure::Offers && Path::new(map).is_dir() {
        let mut client = client(folders, WAITING_ROOM, preferences, reloading, Failure::Ends)?;
        client.run(&format!("editor.pickFrom {}", serde_json::to_string(map)?))?;
        return Ok(client);
    }
    let workspace = workspace(folders);
    let source = locate(&workspace, map)?;
    if failure == Failure::Offers
        && crate::exits::resume::has_crashed_with(&folders.recovery, &source)
    {
        let mut client = client(folders, WAITING_ROOM, preferences, reloading, Failure::Ends)?;
        client.run(&format!(
            "editor.offerResume {}",
            serde_json::to_string(map)?
        ))?;
        return Ok(client);
    }
    let built = match workspace.open(&source, &Progress::new()) {
        Ok(built) => built,
        Err(problems) if failure == Failure::Offers && source.file.is_some() => {
            let mut client = client(folders, WAITING_ROOM, preferences, reloading, Failure::Ends)?;
            client.game().notify(Notice::Warning, problems.to_string());
            client.run(&format!("editor.open {}", serde_json::to_string(map)?))?;
            return Ok(client);
        }
        Err(problems) => return Err(problems.into()),
    };
    pallets::report(&built.warnings);
    let mut options = Options::default();
    let whereabouts = options.whereabouts.clone();
    whereabouts.set(&source);
    let mut client = Client::new(replica(&source, built.library)?, preferences)
        .with_deltas(folders.config.join("deltas"), move |_| whereabouts.file());
    client.game().console.add_diagnostics(&built.warnings);
    crate::building::announce_repairs(client.game(), &built.repairs);
    let reload = match reloading.no_map_reload {
        true => MapReload::Never,
        false => MapReload::Follow,
    };
    (options.reload, options.recovery) = (reload, Some(folders.recovery.clone()));
    Ok(client.with_module(crate::plug_with(workspace, source, options)))
}

pub(super) fn text_of(path: &Path) -> Result<&str, String> {
    path.to_str()
        .ok_or_else(|| format!("{}: the path is not Unicode", path.display()))
}
