//! What a browser needs to know of a pallet without building it.

use std::path::{Path, PathBuf};
use std::time::SystemTime;

use dh_content::bake::Sidecar;
use dh_content::{Diagnostic, Diagnostics, Pallet, PalletHeader, SourceFile};
use include_dir::{Dir, DirEntry};

use crate::folder::{self, Folder, MANIFEST};
use crate::plan::Source;
use crate::texture::sky;
use crate::{Workspace, compiled};

/// Where a pallet's files are.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Home {
    /// Its sources are in this folder.
    Source(PathBuf),
    /// It came in this file, with no source.
    Compiled(PathBuf),
    /// It is `core`, which is built into the program.
    BuiltIn,
}

impl Home {
    /// The pallet that this folder or file is, if it is one.
    pub fn at(path: &Path) -> Option<Self> {
        if path.join(MANIFEST).is_file() {
            return Some(Self::Source(path.to_owned()));
        }
        compiled::is_compiled(path).then(|| Self::Compiled(path.to_owned()))
    }

    /// The id that its manifest or its header gives.
    pub fn id(&self) -> Result<String, Diagnostics> {
        let folder = match self.clone() {
            Self::Source(root) => Folder::Disk(root),
            Self::Compiled(file) => Folder::Compiled(file),
            Self::BuiltIn => return Ok(folder::CORE.to_owned()),
        };
        Ok(Source::open(folder)?.id().to_owned())
    }

    /// The path and the size of each file of a pallet that has no folder to walk.
    pub fn table(&self) -> Result<Vec<(String, u64)>, Diagnostic> {
        let mut files = Vec::new();
        match self {
            Self::Source(_) => {}
            Self::BuiltIn => list_built_in(&folder::CORE_SOURCES, &mut files),
            Self::Compiled(file) => {
                let pallet = Pallet::open_lazily(file);
                let pallet = pallet.map_err(|error| compiled::blame(file, error))?;
                files.extend(pallet.sizes().map(|(path, size)| (path.to_owned(), size)));
            }
        }
        Ok(files)
    }
}

fn list_built_in(folder: &Dir, files: &mut Vec<(String, u64)>) {
    for entry in folder.entries() {
        match entry {
            DirEntry::Dir(inner) => list_built_in(inner, files),
            DirEntry::File(file) => {
                let path = file.path().to_string_lossy().replace('\\', "/");
                files.push((path, file.contents().len() as u64));
            }
        }
    }
}

/// A source pallet's last build, and the files that went into it.
#[derive(Debug)]
pub struct LastBuild {
    folder: Folder,
    written: SystemTime,
    inputs: Vec<SourceFile>,
}

impl Workspace {
    /// The last build of the pallet whose folder is `root`. It reads no entry and no source.
    pub fn last_build(&self, root: &Path) -> Option<LastBuild> {
        let folder = Folder::Disk(root.to_owned());
        let file = self.cached(&folder);
        Some(LastBuild {
            written: file.metadata().ok()?.modified().ok()?,
            inputs: PalletHeader::read(&file).ok()?.sources,
            folder,
        })
    }
}

impl LastBuild {
    /// The paths of the files that went into it, sorted.
    pub fn inputs(&self) -> impl Iterator<Item = &str> {
        self.inputs.iter().map(|input| input.path.as_str())
    }

    /// Whether this file or folder of the pallet has been written since, or is gone.
    pub fn is_older_than(&self, path: &str) -> bool {
        let modified = (self.folder.file(path).metadata()).and_then(|about| about.modified());
        !modified.is_ok_and(|modified| modified < self.written)
    }

    /// Whether one of its inputs differs now. Only those that were written since are read.
    pub fn has_changed_input(&self) -> bool {
        let mut written = (self.inputs.iter()).filter(|input| self.is_older_than(&input.path));
        written.any(|input| {
            self.folder
                .input_hash(&input.path)
                .unwrap_or(folder::ABSENT)
                != input.hash
        })
    }

    /// Whether a build would take in the file at this path, and this one did not.
    pub fn lacks(&self, path: &str) -> bool {
        let is_compiled = folder::kind_of(path).is_some()
            || Sidecar::split(path).is_some()
            || sky::is_on_offer(Path::new(path));
        let place = (self.inputs).binary_search_by(|input| input.path.as_str().cmp(path));
        is_compiled && place.is_err()
    }
}
