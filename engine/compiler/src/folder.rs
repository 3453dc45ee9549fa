//! A pallet's source files, on disk or built into the program.

use std::fs::File;
use std::io::{self, Read};
use std::path::{Component, Path, PathBuf};

use dh_content::bake::Sidecar;
use dh_content::{AssetKind, Diagnostic, Digest, PalletHeader};
use include_dir::{Dir, DirEntry, include_dir};
use rayon::prelude::*;
use walkdir::WalkDir;

use crate::limits;
use crate::model::Format;
use crate::plan::Source;

/// The name of the file that makes a folder a pallet.
pub(crate) const MANIFEST: &str = "pallet.dh";
/// The id of the pallet that every other one can use.
pub(crate) const CORE: &str = "core";

/// In place of the hash of a picture that was needed and could not be read.
pub(crate) const ABSENT: Digest = [0; 32];

const LINKED_OUT: &str = "a symbolic link takes it out of the pallet; copy it in";

pub(crate) static CORE_SOURCES: Dir = include_dir!("$CARGO_MANIFEST_DIR/core");

/// Where a pallet's sources are. Paths within it are relative, with `/`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Folder {
    /// An absolute path.
    Disk(PathBuf),
    BuiltIn,
    /// Nowhere: this is the absolute path of a compiled pallet.
    Compiled(PathBuf),
}

/// What a file compiles to, if it is compiled for its own sake. A picture is compiled only when
/// something uses it, or it is on offer as a sky.
pub(crate) fn kind_of(path: &str) -> Option<AssetKind> {
    match path.rsplit_once('.')?.1 {
        _ if dh_content::DocumentKind::of_path(path).is_some() => Some(AssetKind::Map),
        "dh-mat" => Some(AssetKind::Material),
        dh_content::SeaState::EXTENSION => Some(AssetKind::Sea),
        dh_content::voxels::EXTENSION => Some(AssetKind::Voxels),
        _ => Format::of(path).map(|_| AssetKind::Model),
    }
}

/// What kind of asset a source file is, told from its name alone.
pub fn source_kind(path: &str) -> Option<AssetKind> {
    kind_of(path).or_else(|| is_picture(path).then_some(AssetKind::Texture))
}

pub(crate) fn is_picture(path: &str) -> bool {
    let extension = path.rsplit_once('.').map(|(_, it)| it.to_lowercase());
    let known = ["png", "jpg", "jpeg", "tga", "webp", "bmp", "hdr", "exr"];
    extension.is_some_and(|it| known.contains(&&*it))
}

impl Folder {
    /// The pallet that a path is or lies in, and the path within it: empty for the pallet itself.
    pub(crate) fn holding(path: &Path) -> Result<(Self, String), Diagnostic> {
        let unreadable = |error| Diagnostic::error(path, cause(&error));
        path.metadata().map_err(unreadable)?;
        let whole = absolute(path).map_err(unreadable)?;
        let root = (whole
            .ancestors()
            .find(|folder| folder.join(MANIFEST).is_file()))
        .ok_or_else(|| {
            let advice = "`dh new` makes a pallet, and `dh import` makes one around a model";
            Diagnostic::error(
                path,
                format!("it is in no pallet: no {MANIFEST} is above it; {advice}"),
            )
        })?;
        Ok((Self::Disk(root.into()), within(root, &whole)?))
    }

    /// What a message calls one of its files.
    pub(crate) fn file(&self, path: &str) -> PathBuf {
        match self {
            Self::Disk(root) => path
                .split('/')
                .fold(root.clone(), |file, step| file.join(step)),
            Self::BuiltIn => format!("{CORE}:{path}").into(),
            Self::Compiled(file) => file.clone(),
        }
    }

    pub(crate) fn root(&self) -> Option<&Path> {
        match self {
            Self::Disk(root) => Some(root),
            Self::BuiltIn | Self::Compiled(_) => None,
        }
    }

    /// The folder that holds the pallet, where its dependencies are looked for.
    pub(crate) fn workspace(&self) -> Option<&Path> {
        match self {
            Self::Disk(path) | Self::Compiled(path) => path.parent(),
            Self::BuiltIn => None,
        }
    }

    pub(crate) fn contains(&self, path: &str) -> bool {
        match self {
            Self::Disk(_) => self.file(path).is_file(),
            Self::BuiltIn => CORE_SOURCES.get_file(path).is_some(),
            Self::Compiled(_) => false,
        }
    }

    pub(crate) fn read(&self, path: &str) -> Result<Vec<u8>, String> {
        match self {
            Self::Disk(root) if leaves(root, &self.file(path)) => Err(LINKED_OUT.into()),
            Self::Disk(_) => read_file(&self.file(path)),
            Self::Compiled(_) => Err("it is a compiled pallet, which holds no source".into()),
            Self::BuiltIn => (CORE_SOURCES
                .get_file(path)
                .map(|file| file.contents().to_vec()))
            .ok_or_else(|| cause(&io::ErrorKind::NotFound.into())),
        }
    }

    /// The hash of what [`Self::read`] gives, without holding the file in memory.
    pub(crate) fn hash(&self, path: &str) -> Option<Digest> {
        let mut hasher = blake3::Hasher::new();
        Some(
            hasher
                .update_reader(self.stream(path)?)
                .ok()?
                .finalize()
                .into(),
        )
    }

    /// What [`Self::read`] gives, a piece at a time.
    pub(crate) fn stream(&self, path: &str) -> Option<Box<dyn Read>> {
        Some(match self {
            Self::Disk(root) if leaves(root, &self.file(path)) => return None,
            Self::Disk(_) => Box::new(open_file(&self.file(path)).ok()?.0),
            Self::BuiltIn => Box::new(CORE_SOURCES.get_file(path)?.contents()),
            Self::Compiled(_) => return None,
        })
    }

    /// Its maps, bakes, materials and models, sorted. Hidden files and other pallets inside it are passed over.
    pub(crate) fn list(&self) -> Result<Vec<String>, Diagnostic> {
        let mut paths = Vec::new();
        match self {
            Self::Disk(root) => list_on_disk(root, &mut paths)?,
            Self::BuiltIn => list_built_in(&CORE_SOURCES, &mut paths),
            Self::Compiled(_) => {}
        }
        paths.sort_unstable();
        Ok(paths)
    }

    /// Whether a pallet was built from exactly the files that are here now.
    pub(crate) fn matches(&self, built: &PalletHeader) -> bool {
        if let Self::Compiled(file) = self {
            return PalletHeader::read(file).is_ok_and(|header| header == *built);
        }
        let known = |path: &String| {
            built
                .sources
                .binary_search_by(|it| it.path.cmp(path))
                .is_ok()
        };
        self.list().is_ok_and(|paths| paths.iter().all(known))
            && (built.sources.par_iter())
                .all(|source| self.input_hash(&source.path).unwrap_or(ABSENT) == source.hash)
    }

    /// The hash of one of a build's sources: a file of its own, or the barcode of a borrowed one.
    pub(crate) fn input_hash(&self, path: &str) -> Option<Digest> {
        self.hash(path).or_else(|| {
            let (lender, path) = path.split_once(':')?;
            Source::find(self.workspace(), lender)
                .ok()??
                .folder
                .hash(path)
        })
    }
}

fn list_on_disk(root: &Path, paths: &mut Vec<String>) -> Result<(), Diagnostic> {
    let belongs = |entry: &walkdir::DirEntry| {
        let hidden = entry.file_name().as_encoded_bytes().starts_with(b".");
        let foreign = entry.file_type().is_dir() && entry.path().join(MANIFEST).is_file();
        !hidden && !foreign
    };
    let walk = WalkDir::new(root).min_depth(1).follow_links(true);
    for entry in walk.into_iter().filter_entry(belongs) {
        match entry {
            Ok(entry)
                if entry.path_is_symlink()
                    && entry.file_type().is_dir()
                    && leaves(root, entry.path()) =>
            {
                let advice = "or start its name with a dot to have it passed over";
                let message = format!("{LINKED_OUT}, {advice}");
                return Err(Diagnostic::error(entry.path(), message));
            }
            Ok(entry) => {
                let name = entry.file_name().to_string_lossy();
                let inside = entry.path().strip_prefix(root).unwrap_or(entry.path());
                let compiled = kind_of(&name).is_some()
                    || Sidecar::split(&name).is_some()
                    || crate::texture::sky::is_on_offer(inside);
                if entry.file_type().is_file() && compiled {
                    paths.push(within(root, entry.path())?);
                }
            }
            // A link that leads nowhere, to itself, or back up the tree, adds no file.
            Err(error) if (error.path()).is_some_and(|it| it.is_symlink() && !it.exists()) => {}
            Err(error) => {
                if let Some(io) = error
                    .io_error()
                    .filter(|io| io.kind() != io::ErrorKind::NotFound)
                {
                    return Err(Diagnostic::error(error.path().unwrap_or(root), cause(io)));
                }
            }
        }
    }
    Ok(())
}

fn list_built_in(folder: &Dir, paths: &mut Vec<String>) {
    for entry in folder.entries() {
        let path = entry.path().to_string_lossy().replace('\\', "/");
        match entry {
            DirEntry::Dir(inner) => list_built_in(inner, paths),
            DirEntry::File(_) => paths.extend(kind_of(&path).map(|_| path)),
        }
    }
}

fn within(root: &Path, file: &Path) -> Result<String, Diagnostic> {
    let steps = file
        .iter()
        .skip(root.iter().count())
        .map(|step| step.to_str());
    let steps: Option<Vec<&str>> = steps.collect();
    let refusal = || Diagnostic::error(file, "its name is not Unicode; rename it");
    Ok(steps.ok_or_else(refusal)?.join("/"))
}

/// The path from the root, with no `..`. Links after the last `..` are left as they are, so that a
/// linked file still belongs to the pallet that it was reached through.
pub(crate) fn absolute(path: &Path) -> io::Result<PathBuf> {
    let mut whole = PathBuf::new();
    for step in std::path::absolute(path)?.components() {
        whole.push(step);
        if step == Component::ParentDir {
            whole = whole.canonicalize()?;
        }
    }
    Ok(whole)
}

/// A whole file, unless it is past the limit or is no ordinary file.
pub(crate) fn read_file(file: &Path) -> Result<Vec<u8>, String> {
    let (mut input, length) = open_file(file)?;
    let mut bytes = Vec::with_capacity(length as usize);
    input
        .read_to_end(&mut bytes)
        .map_err(|error| cause(&error))?;
    Ok(bytes)
}

/// A reader that stops at the file's limit, and the file's length.
fn open_file(file: &Path) -> Result<(io::Take<File>, u64), String> {
    let facts = file.metadata().map_err(|error| cause(&error))?;
    let limit = match kind_of(&file.to_string_lossy()) {
        Some(AssetKind::Map | AssetKind::Material | AssetKind::Sea) => {
            dh_content::limits::SOURCE_BYTES
        }
        _ if file.extension() == Some(Sidecar::Terrain.extension().as_ref()) => {
            dh_content::limits::TERRAIN_FILE_BYTES
        }
        Some(AssetKind::Voxels) => dh_content::limits::VOXEL_FILE_BYTES,
        _ => limits::FILE_BYTES,
    };
    if !facts.is_file() {
        return Err("it is not a file".into());
    }
    if facts.len() > limit {
        return Err(format!(
            "it is larger than {} MiB, the most that it may be",
            limit >> 20
        ));
    }
    let input = File::open(file).map_err(|error| cause(&error))?;
    Ok((input.take(limit), facts.len()))
}

/// Writes a file atomically, making its folder first.
pub(crate) fn write_file(file: &Path, bytes: &[u8]) -> Result<(), Diagnostic> {
    make_folder_for(file)?;
    dh_content::write_atomically(file, bytes)
}

pub(crate) fn make_folder_for(file: &Path) -> Result<(), Diagnostic> {
    std::fs::create_dir_all(file.parent().unwrap_or(file))
        .map_err(|error| Diagnostic::error(file, format!("its folder cannot be made: {error}")))
}

/// Whether the links on the way to `file` take it out from under `root`. A pallet that used such a
/// file would build on one machine only, and a stranger's could pack any file of ours.
fn leaves(root: &Path, file: &Path) -> bool {
    let real = root.canonicalize().ok().zip(file.canonicalize().ok());
    real.is_some_and(|(root, file)| !file.starts_with(root))
}

fn cause(error: &io::Error) -> String {
    match error.kind() {
        io::ErrorKind::NotFound => "there is no such file".into(),
        _ => format!("it cannot be read: {error}"),
    }
}
