//! The per-user folders: preferences, caches and the default workspace.

use std::io;
use std::path::{Path, PathBuf};

use directories::ProjectDirs;

/// Where one user's files live.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Folders {
    /// Holds the preferences.
    pub config: PathBuf,
    /// Holds what can be made again, such as built pallets.
    pub cache: PathBuf,
    /// Holds the snapshots of unsaved edits.
    pub recovery: PathBuf,
    /// Holds the user's own pallets.
    pub workspace: PathBuf,
}

impl Folders {
    /// The folders under `DH_HOME` when that is set, and the platform's otherwise.
    pub fn of_user() -> io::Result<Self> {
        Self::of_program("DigitalHeaven")
    }

    /// The same for a game of this name, which keeps preferences of its own.
    pub fn of_program(name: &str) -> io::Result<Self> {
        if let Some(home) = std::env::var_os("DH_HOME").filter(|home| !home.is_empty()) {
            return Ok(Self::under(&std::path::absolute(home)?));
        }
        let platform = ProjectDirs::from("", "", name).ok_or_else(|| {
            io::Error::other("this user has no home folder; set DH_HOME to a folder to use instead")
        })?;
        Ok(Self {
            config: platform.config_dir().to_owned(),
            cache: platform.cache_dir().to_owned(),
            recovery: platform.data_local_dir().join("recovery"),
            workspace: platform.data_dir().join("workspace"),
        })
    }

    /// The same folders, all inside `home`.
    pub fn under(home: &Path) -> Self {
        Self {
            config: home.to_owned(),
            cache: home.join("cache"),
            recovery: home.join("recovery"),
            workspace: home.join("workspace"),
        }
    }
}
