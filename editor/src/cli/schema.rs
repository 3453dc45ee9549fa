//! `dh schema`: the source formats, for a text editor or for a reader.

use std::path::PathBuf;
use std::process::ExitCode;

use clap::Args;
use dh_content::Registry;

use super::{Status, print};

#[derive(Args)]
pub(super) struct Schema {
    /// A pallet, whose components are included with those of its dependencies
    pallet: Option<PathBuf>,
    /// Prints the reference page in its place
    #[arg(long)]
    markdown: bool,
}

impl Schema {
    pub(super) fn run(self) -> Status {
        let registry = match &self.pallet {
            Some(pallet) => dh_compiler::registry_of(pallet)?,
            None => Registry::standard(),
        };
        let text = if self.markdown {
            registry.reference()
        } else {
            registry.json_schema()
        };
        print(text.trim_end())?;
        Ok(ExitCode::SUCCESS)
    }
}
