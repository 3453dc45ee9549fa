//! Writes, imports, searches and renames the asset files of a workspace.

mod circles;
mod dropped;
mod duplicate;
mod journal;
mod materials;
mod objects;
mod references;
mod rename;
mod seas;

use std::collections::BTreeSet;
use std::path::PathBuf;

use dh_content::source::SourceText;
use dh_content::{Diagnostic, Diagnostics, splice_dependencies};

pub use self::dropped::Imported;
pub use self::materials::Written;
pub use self::references::{Referrer, Referrers};
use super::import::portable;
use super::{Delivery, numbered};
use crate::folder::{CORE, Folder, MANIFEST, is_picture};
use crate::plan::{Source, plan};
use crate::{MapSource, Workspace};

/// The source files of the pallets around one map. Every method reads the disk.
#[derive(Clone, Debug)]
pub struct AssetFiles {
    own_id: String,
    own: Folder,
    workspace: PathBuf,
    /// Where renames that are under way are noted.
    journals: PathBuf,
}

impl Workspace {
    /// The files of the workspace that `map` lies in.
    pub fn files(&self, map: &MapSource) -> AssetFiles {
        let own = map.folder();
        AssetFiles {
            own_id: map.barcode.pallet().into(),
            workspace: own.workspace().unwrap_or(&self.default_workspace).into(),
            own,
            journals: self.cache().join("renames"),
        }
    }
}

impl AssetFiles {
    /// Has `write` change a file of `pallet` so that it names assets of `named`. Those pallets join
    /// its dependencies if `write` succeeds, and are returned if they are new.
    pub fn depending<'a, T, E>(
        &self,
        pallet: &str,
        named: impl IntoIterator<Item = &'a str>,
        write: impl FnOnce() -> Result<T, E>,
    ) -> Result<Result<(T, Vec<String>), E>, Diagnostics> {
        let mut delivery = Delivery::default();
        let added = self.depend(pallet, named, &mut delivery)?;
        Ok(write().map(|written| {
            delivery.keep();
            (written, added)
        }))
    }

    fn depend<'a>(
        &self,
        pallet: &str,
        named: impl IntoIterator<Item = &'a str>,
        delivery: &mut Delivery,
    ) -> Result<Vec<String>, Diagnostics> {
        let is_given = |id: &&str| *id == pallet || (*id == CORE && pallet != CORE);
        let mut new: BTreeSet<&str> = named.into_iter().filter(|id| !is_given(id)).collect();
        if new.is_empty() {
            return Ok(Vec::new());
        }
        let source = Source::open(self.writable(pallet)?)?;
        new.retain(|id| source.needs().all(|needed| needed != *id));
        let file = source.folder.file(MANIFEST);
        for id in &new {
            let theirs = plan(self.folder(id)?)?;
            if theirs.iter().any(|it| it.id() == pallet) {
                let message = format!(
                    "\"{pallet}\" cannot use assets of \"{id}\", which depends on it; \
                     copy them into \"{pallet}\""
                );
                return Err(Diagnostic::error(file, message).into());
            }
        }
        let new: Vec<String> = new.into_iter().map(str::to_owned).collect();
        if !new.is_empty() {
            let (old, text) = read(&source.folder, MANIFEST)?;
            delivery.rewrite(&file, &old, &splice_dependencies(&text, &new)?)?;
        }
        Ok(new)
    }

    fn folder(&self, pallet: &str) -> Result<Folder, Diagnostics> {
        if pallet == self.own_id {
            return Ok(self.own.clone());
        }
        let missing = || Diagnostic::error(pallet, "no pallet here has that id");
        let source = Source::find(Some(&self.workspace), pallet)?;
        Ok(source.ok_or_else(missing)?.folder)
    }

    fn writable(&self, pallet: &str) -> Result<Folder, Diagnostics> {
        match self.folder(pallet)? {
            folder @ Folder::Disk(_) => Ok(folder),
            _ => Err(Diagnostic::error(pallet, "this pallet has no source to write to").into()),
        }
    }
}

/// A source's bytes, and its text.
fn read(folder: &Folder, path: &str) -> Result<(Vec<u8>, SourceText), Diagnostic> {
    let file = folder.file(path);
    let bytes = (folder.read(path)).map_err(|cause| Diagnostic::error(&file, cause))?;
    Ok((bytes.clone(), SourceText::from_bytes(file, bytes)?))
}

/// Refuses a folder, made yet or not, whose files would not be the pallet's.
fn check_place(pallet: &Folder, folder: &str) -> Result<(), Diagnostic> {
    let root = pallet.file("");
    let real_root = root.canonicalize().unwrap_or_default();
    let mut place = root;
    for step in folder.split('/').filter(|step| !step.is_empty()) {
        place.push(step);
        let objection = match place.canonicalize() {
            _ if step.starts_with('.') => "a hidden folder is no part of a pallet".into(),
            Err(_) if portable(step) != step => unportable(step),
            Ok(real) if !real.starts_with(&real_root) => "it is a link out of the pallet".into(),
            _ if place.join(MANIFEST).is_file() => "it is another pallet".to_owned(),
            _ => continue,
        };
        return Err(Diagnostic::error(place, objection));
    }
    Ok(())
}

fn unportable(name: &str) -> String {
    format!("\"{name}\" cannot be a name; try \"{}\"", portable(name))
}

fn joined(folder: &str, name: &str) -> String {
    match folder.trim_matches('/') {
        "" => name.into(),
        folder => format!("{folder}/{name}"),
    }
}

/// `stem`, `stem-2` and so on in a folder, each with `ending`.
fn names(folder: &str, stem: &str, ending: &str) -> impl Iterator<Item = String> + use<> {
    let ending = ending.to_owned();
    numbered(&joined(folder, &portable(stem))).map(move |name| name + &ending)
}

fn free_name(pallet: &Folder, folder: &str, stem: &str, ending: &str) -> String {
    let is_free = |path: &String| pallet.file(path).symlink_metadata().is_err();
    (names(folder, stem, ending).find(is_free)).expect("some number is free")
}
