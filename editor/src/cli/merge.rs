//! `dh merge`: git's merge driver for maps.

use std::path::PathBuf;
use std::process::ExitCode;

use clap::Args;
use dh_content::source::{SourceText, read_text};
use dh_content::{merge_maps, write_atomically};

use super::{Status, pallets};

/// How to make git use the driver that a new pallet's `.gitattributes` names.
pub(super) const HOW_TO_ENABLE: &str = "\
To have git merge maps by id and by field, run this once in each clone:
  git config merge.dh.driver \"dh merge %O %A %B --path %P\"";

#[derive(Args)]
#[command(after_help = HOW_TO_ENABLE)]
pub(super) struct Merge {
    /// The map as both branches began with it; empty if both added it
    base: PathBuf,
    /// Our map, which the result replaces
    ours: PathBuf,
    /// Their map
    theirs: PathBuf,
    /// What to call the map in messages [default: OURS]
    #[arg(long, allow_hyphen_values = true)]
    path: Option<PathBuf>,
}

impl Merge {
    pub(super) fn run(self) -> Status {
        let name = self.path.as_ref().unwrap_or(&self.ours);
        let read =
            |file| read_text(file).map_err(|why| format!("{}: not merged: {why}", name.display()));
        let ours = SourceText::new(name, read(&self.ours)?.text());
        let merged = merge_maps(&read(&self.base)?, &ours, &read(&self.theirs)?);
        if merged.text != ours.text() {
            write_atomically(&self.ours, merged.text.as_bytes())?;
        }
        pallets::report(&merged.conflicts);
        Ok(if merged.conflicts.is_empty() {
            ExitCode::SUCCESS
        } else {
            ExitCode::FAILURE
        })
    }
}
