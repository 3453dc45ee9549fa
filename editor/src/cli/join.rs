//! `dh join`, and the joined session that `dh run --join` shares with it.

use std::error::Error;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use clap::Args;
use dh_engine::{Client, Folders, Preferences};
use dh_world::Replica;
use dh_world::net::{Invite, RemoteLink};
use glam::UVec2;

use super::{Program, Status, parse_size, session};
use crate::Options;

const BETWEEN_REPORTS: Duration = Duration::from_millis(500);

#[derive(Args)]
pub(super) struct Join {
    /// What `dh serve` printed, or the host copied
    invite: String,
    /// The folder of this machine's pallets, in which Save and Build find the map's source
    #[arg(long, value_name = "DIR")]
    workspace: Option<PathBuf>,
    /// Starts with the editor open
    #[arg(long)]
    edit: bool,
    /// The window's size
    #[arg(long, value_name = "WxH", default_value = "1600x900", value_parser = parse_size)]
    size: UVec2,
}

impl Join {
    pub(super) fn run(self, program: Program) -> Status {
        let folders = program.folders()?;
        let preferences = Preferences::open(&folders.config);
        let client = client(
            &folders,
            &self.invite,
            self.workspace.as_deref(),
            preferences,
        )?;
        session::open_window(program, client, self.edit, self.size)
    }
}

/// A game in the invite's room, with the editor plugged in.
pub(super) fn client(
    folders: &Folders,
    invite: &str,
    sources: Option<&Path>,
    preferences: Preferences,
) -> Result<Client, Box<dyn Error>> {
    let invite: Invite = invite.parse()?;
    if let Some(folder) = sources.filter(|folder| !folder.is_dir()) {
        return Err(format!("{}: it is no folder", folder.display()).into());
    }
    let mut reported = Instant::now();
    let (link, scene) = RemoteLink::join(&invite, session::store(folders), |progress| {
        if progress.total > 0 && reported.elapsed() > BETWEEN_REPORTS {
            log::info!("receiving pallets: {progress}");
            reported = Instant::now();
        }
        true
    })?;
    let workspace = session::workspace(folders);
    let source = workspace.source_in(sources, scene.barcode());
    let options = Options {
        sources: sources.map(Path::to_owned),
        recovery: Some(folders.recovery.clone()),
        ..Options::default()
    };
    let client = Client::new(Replica::new(scene, link), preferences);
    Ok(client.with_module(crate::plug_with(workspace, source, options)))
}
