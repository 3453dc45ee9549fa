//! What one folder holds, told from its entries' names and sizes. No file is opened.

use std::collections::BTreeMap;
use std::io;
use std::path::Path;
use std::sync::{Arc, LazyLock};

use dh_compiler::Home;
use dh_content::Barcode;

use crate::assets::Kind;

/// The endings of files that only serve another, or that a tool left behind.
const COMPANIONS: &[&str] = &[
    ".thumbnail.png",
    ".bin",
    ".meta",
    ".blend1",
    ".bak",
    ".tmp",
    "~",
];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum What {
    Pallet,
    Folder,
    Asset(Kind),
    /// One of a model's.
    Mesh,
}

/// One row. A folder has a barcode too, such as `demo:materials`, and a pallet's is `demo:`.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Entry {
    pub barcode: Barcode,
    /// Without an asset's extension.
    pub name: Arc<str>,
    pub what: What,
    /// In bytes, where it was measured.
    pub size: Option<u64>,
    /// Why it cannot be used, in a sentence that names its path.
    pub fault: Option<Arc<str>>,
    /// A walk of the whole pallet does not follow a link, since it reaches the target anyway.
    pub is_link: bool,
}

/// Its folders and then its files, each in the order of [`compare`].
#[derive(Debug, Default, PartialEq)]
pub(crate) struct Folder {
    pub entries: Vec<Entry>,
    /// How many of the entries are folders.
    pub folders: usize,
    /// How many are files of each kind that it has, if it was read as a folder.
    pub kinds: Vec<(Kind, usize)>,
    pub fault: Option<Arc<str>>,
}

/// The place above every pallet.
pub(crate) fn workspace() -> Barcode {
    static WORKSPACE: LazyLock<Barcode> = LazyLock::new(|| Barcode::new("", ""));
    WORKSPACE.clone()
}

pub(crate) fn is_workspace(place: &Barcode) -> bool {
    place.as_str() == ":"
}

/// The barcode of the folder that holds something. It borrows, so that a frame need not allocate.
pub(crate) fn parent_of(place: &str) -> Option<&str> {
    let (pallet, path) = place.split_once(':')?;
    match path.rfind('/') {
        _ if pallet.is_empty() => None,
        _ if path.is_empty() => Some(":"),
        Some(slash) => Some(&place[..pallet.len() + 1 + slash]),
        None => Some(&place[..=pallet.len()]),
    }
}

/// The barcode that [`parent_of`] spelled.
pub(crate) fn place(text: &str) -> Barcode {
    let (pallet, path) = text.split_once(':').unwrap_or_default();
    Barcode::new(pallet, path)
}

pub(crate) fn join(folder: &Barcode, name: &str) -> Barcode {
    match folder.path() {
        "" => Barcode::new(folder.pallet(), name),
        path => Barcode::new(folder.pallet(), &format!("{path}/{name}")),
    }
}

/// The last step, with its extension; or a pallet's id.
pub(crate) fn leaf_of(place: &str) -> &str {
    match place.split_once(':').unwrap_or_default() {
        ("", _) => "Workspace",
        (pallet, "") => pallet,
        (_, path) => path.rsplit('/').next().unwrap_or(path),
    }
}

/// The model's file, for something that a model holds. Anything else is its own file.
pub(crate) fn file_part(barcode: &str) -> &str {
    match barcode.rsplit_once('#') {
        Some((file, _)) if Kind::of_path(file) == Kind::Model => file,
        _ => barcode,
    }
}

/// Orders names in any case, and the numbers in them by value: `wall2` is before `Wall10`.
pub(crate) fn compare(a: &str, b: &str) -> std::cmp::Ordering {
    fn pieces(mut name: &str) -> impl Iterator<Item = (char, usize, &str)> {
        std::iter::from_fn(move || {
            let first = name.chars().next()?;
            let digits = name.bytes().take_while(u8::is_ascii_digit).count();
            let (piece, rest) = name.split_at(digits.max(first.len_utf8()));
            name = rest;
            let number = piece.trim_start_matches('0');
            Some(match digits {
                // An extension does not put `oak` after `oak-dark`.
                0 if first == '.' => ('\0', 0, ""),
                0 => (first.to_lowercase().next().unwrap_or(first), 0, ""),
                _ => ('0', number.len(), number),
            })
        })
    }
    pieces(a).cmp(pieces(b)).then_with(|| a.cmp(b))
}

fn is_passed_over(name: &str) -> bool {
    name.starts_with('.')
        || name == "pallet.dh"
        || COMPANIONS.iter().any(|ending| name.ends_with(ending))
        || dh_content::bake::Sidecar::split(name).is_some()
}

impl Entry {
    pub(crate) fn new(barcode: Barcode, what: What) -> Self {
        let name = match what {
            What::Asset(kind) if kind != Kind::Other => barcode.name(),
            _ => leaf_of(barcode.as_str()),
        };
        Self {
            name: name.into(),
            barcode,
            what,
            size: None,
            fault: None,
            is_link: false,
        }
    }

    fn file(barcode: Barcode, size: u64) -> Self {
        let what = What::Asset(Kind::of(&barcode));
        Self {
            size: Some(size),
            ..Self::new(barcode, what)
        }
    }

    pub(crate) fn is_folder(&self) -> bool {
        matches!(self.what, What::Pallet | What::Folder)
    }

    pub(crate) fn kind(&self) -> Option<Kind> {
        match self.what {
            What::Asset(kind) => Some(kind),
            _ => None,
        }
    }

    fn leaf(&self) -> &str {
        leaf_of(self.barcode.as_str())
    }
}

impl Folder {
    pub(super) fn of(mut entries: Vec<Entry>) -> Self {
        entries.sort_unstable_by(|a, b| {
            (b.is_folder().cmp(&a.is_folder())).then_with(|| compare(a.leaf(), b.leaf()))
        });
        entries.dedup_by(|a, b| a.barcode == b.barcode);
        let mut kinds = BTreeMap::new();
        for kind in entries.iter().filter_map(Entry::kind) {
            *kinds.entry(kind).or_default() += 1;
        }
        Self {
            kinds: kinds.into_iter().collect(),
            folders: entries.partition_point(Entry::is_folder),
            entries,
            fault: None,
        }
    }

    pub(super) fn broken(fault: impl std::fmt::Display) -> Self {
        Self {
            fault: Some(fault.to_string().into()),
            ..Self::default()
        }
    }

    pub(crate) fn subfolders(&self) -> &[Entry] {
        &self.entries[..self.folders]
    }

    pub(crate) fn files(&self) -> &[Entry] {
        &self.entries[self.folders..]
    }

    pub(crate) fn has_file(&self, barcode: &str) -> bool {
        let leaf = leaf_of(barcode);
        let found = self.files().binary_search_by(|it| compare(it.leaf(), leaf));
        found.is_ok()
    }

    /// Reads `path`, which is the folder `place` of the pallet at `root`.
    pub(super) fn read(place: &Barcode, root: &Path, path: &Path) -> Self {
        let found = match std::fs::read_dir(path) {
            Ok(found) => found,
            Err(error) => return Self::broken(blame(path, &error)),
        };
        let entries = found.flatten().filter_map(|found| {
            let (name, path) = (found.file_name(), found.path());
            let barcode = join(place, &name.to_string_lossy());
            let is_link = found.file_type().is_ok_and(|it| it.is_symlink());
            let about = match is_link {
                true => path.metadata(),
                false => found.metadata(),
            };
            let is_folder = about.as_ref().is_ok_and(|about| about.is_dir());
            let leaf = leaf_of(barcode.as_str());
            if leaf.starts_with('.') || (!is_folder && is_passed_over(leaf)) {
                return None;
            }
            let fault = match &about {
                _ if name.to_str().is_none() => Some("its name is not Unicode; rename it"),
                Err(_) if is_link => Some("it is a symbolic link that leads nowhere, or to itself"),
                Err(_) => return None,
                Ok(_) => is_link.then(|| link_fault(root, &path)).flatten(),
            };
            let entry = match about {
                Ok(_) if is_folder && fault.is_none() && Home::at(&path).is_some() => return None,
                Ok(_) if is_folder => Entry::new(barcode, What::Folder),
                Ok(about) => Entry::file(barcode, about.len()),
                Err(_) => Entry::new(barcode, What::Asset(Kind::Other)),
            };
            Some(Entry {
                fault: fault.map(|fault| format!("{}: {fault}", path.display()).into()),
                is_link,
                ..entry
            })
        });
        Self::of(entries.collect())
    }

    /// The folder `place` of a pallet that has only a table of its files.
    pub(super) fn from_table(place: &Barcode, table: &[(String, u64)]) -> Self {
        let entries = table.iter().filter_map(|(path, size)| {
            let inner = match place.path() {
                "" => path,
                folder => path.strip_prefix(folder)?.strip_prefix('/')?,
            };
            // What follows is inside a model, or is one more use of a picture.
            let inner = match inner.rsplit_once('#') {
                Some((file, _)) if Kind::of_path(file) == Kind::Model => return None,
                Some((file, _)) if Kind::of_path(file) == Kind::Texture => file,
                _ => inner,
            };
            match inner.split_once('/') {
                Some((name, _)) if name.starts_with('.') => None,
                Some((name, _)) => Some(Entry::new(join(place, name), What::Folder)),
                None if is_passed_over(inner) || inner.starts_with('#') => None,
                None => Some(Entry::file(join(place, inner), *size)),
            }
        });
        Self::of(entries.collect())
    }
}

fn link_fault(root: &Path, link: &Path) -> Option<&'static str> {
    let target = link.canonicalize().ok()?;
    let mut above = link.ancestors().skip(1);
    if above.any(|folder| {
        folder
            .canonicalize()
            .is_ok_and(|it| it.starts_with(&target))
    }) {
        return Some("it is a loop of symbolic links, so it is not followed");
    }
    let leaves = !target.starts_with(root.canonicalize().ok()?);
    leaves.then_some("a symbolic link takes it out of the pallet; copy it in")
}

fn blame(path: &Path, error: &io::Error) -> String {
    match error.kind() {
        io::ErrorKind::NotFound => format!("{}: the folder is gone", path.display()),
        _ => format!("{}: the folder cannot be read: {error}", path.display()),
    }
}
