//! Save: writes what changed in the world into a map's source, and nothing else.
//!
//! The file is read anew each time and compared property by property, so an outside change to
//! anything else is kept.

mod carrying;
mod declarations;
mod guard;
mod inherited;
mod locate;
mod material;
mod outline;
mod plan;
mod record;
mod settings;
mod spelling;
mod tangles;
mod terrain;

use std::fmt::{self, Display, Formatter};
use std::path::{Path, PathBuf};

pub use self::declarations::declare_components;
pub use self::guard::{Saved, save_map, save_map_over, save_map_unless};
pub use self::locate::clash_lines;
pub use self::material::{material_text, splice_dependencies, splice_material};
pub use self::tangles::{Entanglement, Tangle};
pub use self::terrain::splice_map_and_terrain;
use crate::{Changes, Diagnostic, Diagnostics, Registry, Severity};

/// Why a Save wrote nothing.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum SaveError {
    /// The file could not be read or written.
    #[error(transparent)]
    File(#[from] Diagnostic),
    /// The file is not a sound map, or would not be one with these changes.
    #[error(transparent)]
    Malformed(#[from] Diagnostics),
    /// What was edited has also changed in the file.
    #[error("{}: not saved, because the file has its own change to {}", file.display(), list(clashes))]
    Clash {
        /// The map's source.
        file: PathBuf,
        /// Everything that both changed.
        clashes: Vec<Clash>,
    },
}

/// Something that both the world and the file have changed, differently.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Clash {
    /// A record's id, a part's path or a setting's path.
    pub subject: String,
    /// The property, unless it is the whole subject that clashes.
    pub property: Option<crate::Property>,
}

impl Display for Clash {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        match &self.property {
            Some(property) => write!(out, "the {property} of \"{}\"", self.subject),
            None => write!(out, "\"{}\"", self.subject),
        }
    }
}

/// The text of a map with `changes` written into it. A terrain's tiles are neither compared nor kept:
/// see [`splice_map_and_terrain`].
pub fn splice_map(
    text: &str,
    pallet: &str,
    registry: &Registry,
    changes: &Changes,
) -> Result<String, SaveError> {
    Ok(
        plan::plan(Path::new("map"), text, false, pallet, registry, changes)?
            .pieces()
            .concat(),
    )
}

fn malformed(problems: Diagnostics) -> SaveError {
    let errors = problems
        .into_iter()
        .filter(|it| it.severity == Severity::Error);
    SaveError::Malformed(errors.collect())
}

fn list(clashes: &[Clash]) -> String {
    const SHOWN: usize = 5;
    let mut words: Vec<_> = clashes.iter().take(SHOWN).map(Clash::to_string).collect();
    if clashes.len() > SHOWN {
        words.push(format!("and {} more", clashes.len() - SHOWN));
    }
    words.join(", ")
}
