//! Copies pictures, models, materials, voxels and folders of them into a pallet.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use dh_content::source::{read_material, read_text};
use dh_content::{AssetKind, Barcode, Diagnostic, Diagnostics, Registry, Renaming};
use walkdir::WalkDir;

use super::super::import::Bundle;
use super::super::voxels;
use super::{AssetFiles, Delivery, check_place, free_name, is_picture, joined, names, portable};
use crate::folder::{Folder, kind_of, read_file};
use crate::model::companion_path;
use crate::texture;

/// How many folders above a material that is in no pallet its references are looked for.
const CLIMB: usize = 2;

/// What came of an import.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Imported {
    /// Each file or folder that was asked for and is now in the pallet.
    pub assets: Vec<Barcode>,
    /// An error for each that was refused, and warnings of what was left out of the others.
    pub problems: Diagnostics,
    /// The pallets that joined the dependencies.
    pub dependencies: Vec<String>,
}

/// One file or folder on its way in.
struct Arrival<'a> {
    files: &'a AssetFiles,
    pallet: &'a str,
    home: &'a Folder,
    delivery: Delivery,
    /// Where each file went, by its real path.
    placed: BTreeMap<PathBuf, String>,
    /// The materials whose references are being followed.
    underway: Vec<PathBuf>,
    warnings: Diagnostics,
    dependencies: Vec<String>,
}

impl AssetFiles {
    /// Copies files and folders into a folder of a pallet, with the files that they refer to. Each
    /// arrives whole or not at all. A name that holds something else is passed over, and one that
    /// holds the same is shared.
    pub fn import(
        &self,
        paths: &[PathBuf],
        pallet: &str,
        folder: &str,
    ) -> Result<Imported, Diagnostics> {
        let home = self.writable(pallet)?;
        check_place(&home, folder)?;
        let (mut imported, mut placed) = (Imported::default(), BTreeMap::new());
        let mut paths = paths.to_vec();
        paths.sort_by_key(|path| turn(path));
        for path in paths {
            let mut arrival = Arrival {
                files: self,
                pallet,
                home: &home,
                delivery: Delivery::default(),
                placed: placed.clone(),
                underway: Vec::new(),
                warnings: Diagnostics::new(),
                dependencies: Vec::new(),
            };
            let arrived = match path.is_dir() && voxels::name_of(&path).is_none() {
                true => arrival.folder(&path, folder),
                false => arrival.file(&path, folder),
            };
            match arrived {
                Ok(path) => {
                    arrival.delivery.keep();
                    placed = arrival.placed;
                    imported.assets.push(Barcode::new(pallet, &path));
                    imported.problems.extend(arrival.warnings);
                    imported.dependencies.extend(arrival.dependencies);
                }
                Err(problems) => imported.problems.extend(problems),
            }
        }
        Ok(imported)
    }
}

/// Models come first, since they decide where their files go, and materials last.
fn turn(path: &Path) -> u8 {
    match kind_of(&path.to_string_lossy()) {
        Some(AssetKind::Model) => 0,
        None => 1,
        Some(_) => 2,
    }
}

impl Arrival<'_> {
    fn file(&mut self, file: &Path, folder: &str) -> Result<String, Diagnostics> {
        let refuse = |cause: String| Diagnostic::error(file, cause);
        let real =
            (file.canonicalize()).map_err(|it| refuse(format!("it cannot be read: {it}")))?;
        if let Some(path) = self.placed.get(&real) {
            return Ok(path.clone());
        }
        if let Some(converted) = voxels::convert(file) {
            let converted = converted?;
            let path = converted.write(self.home, &joined(folder, ""), &mut self.delivery)?;
            self.warnings.extend(converted.warnings);
            return Ok(path);
        }
        let name = file.file_name().unwrap_or_default().to_string_lossy();
        let (stem, ending) = name.split_at(name.rfind('.').unwrap_or(name.len()));
        let path = match kind_of(&name) {
            Some(AssetKind::Model) => {
                let stem = portable(stem);
                let bundle = Bundle::read(file, &stem, None).map_err(refuse)?;
                let (into, place) = (self.home.file(""), joined(folder, ""));
                let path = bundle.copy(file, &stem, &into, &place, &mut self.delivery)?;
                self.note_model(file, &path, &bundle);
                path
            }
            Some(AssetKind::Material) => {
                if self.underway.contains(&real) {
                    return Err(refuse("it inherits from itself".into()).into());
                }
                self.underway.push(real.clone());
                let text = self.material(file, folder);
                self.underway.pop();
                self.put(folder, stem, ending, text?.as_bytes())?
            }
            Some(AssetKind::Sea) => {
                let bytes = read_file(file).map_err(refuse)?;
                let text = dh_content::source::SourceText::from_bytes(file, bytes.clone())?;
                let mut problems = Diagnostics::new();
                dh_content::source::read_sea(&text, &mut problems).ok_or(problems)?;
                self.put(folder, stem, ending, &bytes)?
            }
            None if is_picture(&name) => {
                let bytes = read_file(file).map_err(refuse)?;
                texture::decode(&bytes).map_err(refuse)?;
                self.put(folder, stem, ending, &bytes)?
            }
            _ => return Err(refuse("it is no picture, model or material".into()).into()),
        };
        self.placed.insert(real, path.clone());
        Ok(path)
    }

    /// What cannot be imported is left out, with a warning.
    fn folder(&mut self, root: &Path, into: &str) -> Result<String, Diagnostics> {
        let real = root.canonicalize().unwrap_or_else(|_| root.into());
        let name = real.file_name().unwrap_or_default().to_string_lossy();
        let top = free_name(self.home, into, &name, "");
        let is_shown =
            |it: &walkdir::DirEntry| !it.file_name().as_encoded_bytes().starts_with(b".");
        let mut files = Vec::new();
        let walk = WalkDir::new(&real).min_depth(1).sort_by_file_name();
        for entry in walk.into_iter().filter_entry(is_shown) {
            match entry {
                Ok(entry) if entry.file_type().is_dir() => {}
                Ok(entry) if entry.path_is_symlink() => {
                    self.leave_out(entry.path(), "it is a link")
                }
                Ok(entry) => files.push(entry.into_path()),
                Err(error) => self.leave_out(error.path().unwrap_or(root), &error.to_string()),
            }
        }
        files.sort_by_key(|file| turn(file));
        let mut arrived = 0;
        for file in files {
            let steps = file.iter().skip(real.iter().count());
            let steps: Vec<String> = steps.map(|it| portable(&it.to_string_lossy())).collect();
            let folder = joined(&top, &steps[..steps.len() - 1].join("/"));
            let result = match self.model_in_place(&file, &real, &steps.join("/"), &top) {
                Some(result) => Ok(result?),
                None => self.file(&file, &folder).map(drop),
            };
            match result {
                Ok(()) => arrived += 1,
                Err(problems) => {
                    (problems.iter()).for_each(|it| self.leave_out(&it.file, &it.message));
                }
            }
        }
        match arrived {
            0 => Err(Diagnostic::error(root, "it holds no picture, model or material").into()),
            _ => Ok(top),
        }
    }

    /// Copies a model whose files are all in the folder `root`, each to its own place under `top`.
    fn model_in_place(
        &mut self,
        file: &Path,
        root: &Path,
        inner: &str,
        top: &str,
    ) -> Option<Result<(), Diagnostic>> {
        let around = (Folder::Disk(root.into()), inner.to_owned());
        let bundle = Bundle::read(file, "", Some(&around)).ok()?;
        let is_inside = |name| around.0.hash(&companion_path(inner, name)?);
        (bundle.companions.iter()).try_for_each(|(name, _)| is_inside(name).map(drop))?;
        let path = joined(top, inner);
        let others = (bundle.companions.iter())
            .filter_map(|(name, bytes)| Some((companion_path(&path, name)?, bytes)));
        let copied = (others.chain([(path.clone(), &bundle.bytes[..])]))
            .filter(|(path, bytes)| !self.home.read(path).is_ok_and(|there| there == *bytes))
            .try_for_each(|(path, bytes)| self.delivery.add(&self.home.file(&path), bytes));
        self.note_model(file, &path, &bundle);
        self.placed.insert(file.into(), path);
        Some(copied)
    }

    fn note_model(&mut self, file: &Path, path: &str, bundle: &Bundle) {
        for (name, _) in bundle.companions.iter() {
            let real = file.with_file_name(name).canonicalize().ok();
            self.placed.extend(real.zip(companion_path(path, name)));
        }
        let warnings = bundle.warnings.iter();
        (self.warnings).extend(warnings.map(|text| Diagnostic::warning(file, text)));
    }

    /// Brings in what a material names, and gives its text with the places that those went to.
    fn material(&mut self, file: &Path, folder: &str) -> Result<String, Diagnostics> {
        let (source, mut problems) = (read_text(file)?, Diagnostics::new());
        let read = read_material(&source, self.pallet, &Registry::default(), &mut problems);
        let (_, references) = read.ok_or(problems)?;
        let roots: Vec<PathBuf> = match Folder::holding(file) {
            Ok((pallet, _)) => vec![pallet.file("")],
            Err(_) => (file.ancestors().skip(1).take(CLIMB + 1).map(Path::to_owned)).collect(),
        };
        let (mut renaming, mut pallets) = (Renaming::default(), Vec::new());
        for reference in &references {
            let barcode = &reference.barcode;
            let path = barcode.path().split('#').next().unwrap_or_default();
            let is_hidden = path.split('/').any(|step| step.starts_with('.'));
            let holder = self.files.folder(barcode.pallet()).ok();
            let beside = (roots.iter().map(|root| Folder::Disk(root.clone())))
                .filter(|_| barcode.pallet() == self.pallet && !is_hidden)
                .find(|root| root.hash(path).is_some())
                .filter(|root| root.hash(path) != self.home.hash(path));
            if let Some(root) = beside {
                let new = Barcode::new(self.pallet, &self.file(&root.file(path), folder)?);
                renaming.add(Barcode::new(self.pallet, path), new);
            } else if holder
                .is_some_and(|it| it.contains(path) || matches!(it, Folder::Compiled(_)))
            {
                pallets.push(barcode.pallet());
            } else {
                let message = format!("{} is missing", barcode.relative_to(self.pallet));
                return Err(Diagnostic::error(file, message)
                    .at_line(reference.line)
                    .into());
            }
        }
        let added = self
            .files
            .depend(self.pallet, pallets, &mut self.delivery)?;
        self.dependencies.extend(added);
        Ok(renaming.splice(&source, self.pallet, &references)?)
    }

    fn put(
        &mut self,
        folder: &str,
        stem: &str,
        ending: &str,
        bytes: &[u8],
    ) -> Result<String, Diagnostic> {
        for path in names(folder, stem, ending) {
            let file = self.home.file(&path);
            if file.symlink_metadata().is_err() {
                return self.delivery.add(&file, bytes).map(|()| path);
            } else if self.home.read(&path).is_ok_and(|there| there == bytes) {
                return Ok(path);
            }
        }
        unreachable!("some number is free")
    }

    fn leave_out(&mut self, file: &Path, cause: &str) {
        (self.warnings).push(Diagnostic::warning(file, format!("left out: {cause}")));
    }
}
