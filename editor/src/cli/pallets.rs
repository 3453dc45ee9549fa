//! The commands that make, fill, check and compile a pallet.

use std::path::PathBuf;
use std::process::ExitCode;

use clap::Args;
use dh_compiler::Progress;
use dh_content::Diagnostics;
use dh_engine::Folders;

use super::{Status, merge, print, session};

#[derive(Args)]
pub(super) struct New {
    /// The folder to make. Its name becomes the pallet's id
    dir: PathBuf,
}

#[derive(Args)]
pub(super) struct Import {
    /// A glTF, GLB, FBX or OBJ model
    file: PathBuf,
    /// The pallet's folder, which is made if it is missing
    #[arg(long, value_name = "PALLET")]
    into: PathBuf,
    /// The map's name [default: the model's]
    #[arg(long)]
    name: Option<String>,
}

#[derive(Args)]
pub(super) struct Check {
    /// A source file, or a pallet's folder
    path: PathBuf,
}

#[derive(Args)]
pub(super) struct Build {
    /// The pallet's folder
    pallet: PathBuf,
    /// Where to write it [default: the cache]
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,
}

impl New {
    pub(super) fn run(self) -> Status {
        print(dh_compiler::new_pallet(&self.dir)?.display())?;
        eprintln!("{}", merge::HOW_TO_ENABLE);
        Ok(ExitCode::SUCCESS)
    }
}

impl Import {
    pub(super) fn run(self) -> Status {
        let is_new = !self.into.join("pallet.dh").exists();
        let (map, warnings) = dh_compiler::import(&self.file, &self.into, self.name.as_deref())?;
        report(&warnings);
        print(map.display())?;
        if is_new {
            eprintln!("{}", merge::HOW_TO_ENABLE);
        }
        Ok(ExitCode::SUCCESS)
    }
}

impl Check {
    pub(super) fn run(self) -> Status {
        let diagnostics = dh_compiler::check(&self.path);
        report(&diagnostics);
        Ok(if diagnostics.has_errors() {
            ExitCode::FAILURE
        } else {
            ExitCode::SUCCESS
        })
    }
}

impl Build {
    pub(super) fn run(self) -> Status {
        let progress = Progress::new();
        let (built, out) = match self.out {
            Some(out) => (dh_compiler::build_to(&self.pallet, &out, &progress)?, out),
            None => {
                let workspace = session::workspace(&Folders::of_user()?);
                (
                    workspace.build_folder(&self.pallet, &progress)?,
                    workspace.compiled_path(&self.pallet)?,
                )
            }
        };
        report(&built.warnings);
        print(out.display())?;
        Ok(ExitCode::SUCCESS)
    }
}

pub(super) fn report(diagnostics: &Diagnostics) {
    for diagnostic in diagnostics {
        eprintln!("{diagnostic}");
    }
}
