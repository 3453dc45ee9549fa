//! Compiles single assets for a running session, with no Build. Only what one leads to is read.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use dh_content::bake::Sidecar;
use dh_content::{
    AssetKind, Barcode, Diagnostic, Diagnostics, Library, Pallet, PalletWriter, PictureUse,
    Registry,
};
use rayon::prelude::*;

use crate::build::pictures::{self, Planner, Workshop};
use crate::build::{Build, Document, ModelJob, Output, file_of, inheritance_fault, volumes};
use crate::folder::{Folder, kind_of};
use crate::plan::Source;
use crate::{MapSource, Progress, Workspace, compiled};

impl Workspace {
    /// Compiles an asset of the workspace that `map` lies in, from its file as it is now, with all
    /// that it refers to. `purpose` says what a picture is wanted for. The pallets hold only that.
    ///
    /// A material's picture that is damaged or missing becomes a placeholder, and is logged once.
    pub fn supply(
        &self,
        map: &MapSource,
        barcode: &Barcode,
        purpose: PictureUse,
    ) -> Result<Vec<Pallet>, Diagnostics> {
        let mut gathering = Gathering {
            workspace: self,
            map,
            shelves: BTreeMap::new(),
            documents: Vec::new(),
            problems: Diagnostics::new(),
        };
        gathering.follow(barcode)?;
        let pallets = gathering.finish(barcode, purpose)?;
        self.review_fault(map, barcode);
        for warning in gathering.problems.iter().map(ToString::to_string) {
            if self.is_news(&warning) {
                log::warn!("{warning}");
            }
        }
        Ok(pallets)
    }

    /// The folder of a pallet's sources, if it has one: the map's own, or one in the map's workspace.
    pub fn root_of(&self, map: &MapSource, pallet: &str) -> Option<PathBuf> {
        let source = self.source_of(map, pallet).ok()??;
        source.folder.root().map(Path::to_owned)
    }

    pub(crate) fn source_of(
        &self,
        map: &MapSource,
        pallet: &str,
    ) -> Result<Option<Source>, Diagnostics> {
        let own = map.folder();
        match pallet == map.barcode.pallet() {
            true => Source::open(own).map(Some),
            false => Source::find(own.workspace().or(Some(&self.default_workspace)), pallet),
        }
    }
}

/// One pallet that an asset leads into.
struct Shelf {
    source: Source,
    /// Its last build, or the pallet itself if it came compiled.
    built: Option<Pallet>,
    outputs: Vec<Output>,
}

struct Gathering<'a> {
    workspace: &'a Workspace,
    map: &'a MapSource,
    shelves: BTreeMap<String, Shelf>,
    documents: Vec<Document>,
    problems: Diagnostics,
}

impl Gathering<'_> {
    fn shelf(&mut self, barcode: &Barcode) -> Result<&mut Shelf, Diagnostics> {
        let id = barcode.pallet();
        if !self.shelves.contains_key(id) {
            let missing = || Diagnostic::error(barcode.as_str(), "no pallet here has that id");
            let source = (self.workspace.source_of(self.map, id)?).ok_or_else(missing)?;
            let recent = self.workspace.recent().clone();
            let built = match &source.folder {
                Folder::Compiled(file) => Some(compiled::read(file, &recent)?),
                folder => (recent.into_iter().find(|pallet| pallet.id() == id))
                    .or_else(|| Pallet::open_lazily(&self.workspace.cached(folder)).ok()),
            };
            let outputs = Vec::new();
            self.shelves.insert(
                id.into(),
                Shelf {
                    source,
                    built,
                    outputs,
                },
            );
        }
        Ok(self.shelves.get_mut(id).expect("it was just opened"))
    }

    /// Reads an asset and all that it leads to, short of pictures that are files.
    fn follow(&mut self, start: &Barcode) -> Result<(), Diagnostics> {
        let registry = Registry::standard();
        let mut declared = BTreeMap::<PathBuf, Registry>::new();
        let (mut seen, mut waiting) = (BTreeSet::new(), vec![start.clone()]);
        while let Some(barcode) = waiting.pop() {
            let shelf = match self.shelf(&barcode) {
                Ok(shelf) => shelf,
                Err(problems) if seen.is_empty() => return Err(problems),
                // Whatever names it says that it is missing.
                Err(_) => continue,
            };
            let path = file_of(&shelf.source.folder, barcode.path());
            if !seen.insert(Barcode::new(barcode.pallet(), path)) {
                continue;
            }
            match kind_of(path) {
                _ if matches!(shelf.source.folder, Folder::Compiled(_)) => {
                    waiting.extend(shelf.copy(path))
                }
                _ if !shelf.source.folder.contains(path) => {}
                Some(kind @ (AssetKind::Material | AssetKind::Sea | AssetKind::Map)) => {
                    let root = shelf
                        .source
                        .folder
                        .root()
                        .filter(|_| kind == AssetKind::Map);
                    if let Some(root) = root.filter(|it| !declared.contains_key(*it)) {
                        declared.insert(root.into(), crate::registry_of(root)?);
                    }
                    let registry = root.map_or(&registry, |it| &declared[it]);
                    let mut document = Document::read(&shelf.source, path, registry);
                    waiting.extend(document.references.iter().map(|it| it.barcode.clone()));
                    shelf.outputs.push(std::mem::take(&mut document.output));
                    self.documents.push(document);
                }
                Some(AssetKind::Model) => shelf.import(path),
                Some(AssetKind::Voxels) => {
                    let output = volumes::package(&shelf.source, path, shelf.built.as_ref());
                    shelf.outputs.push(output);
                }
                _ => {}
            }
        }
        Ok(())
    }

    /// Checks what was read, and makes its textures.
    fn finish(
        &mut self,
        wanted: &Barcode,
        purpose: PictureUse,
    ) -> Result<Vec<Pallet>, Diagnostics> {
        let library = Library::new(self.pallets());
        self.check(&library)?;
        let is_file = self.shelves[wanted.pallet()]
            .source
            .folder
            .contains(wanted.path());
        let is_picture = match library.kind(wanted) {
            Some(kind) => kind == AssetKind::Texture,
            None if is_file => true,
            None => {
                return Err(
                    Diagnostic::error(wanted.as_str(), "its pallet has no such asset").into(),
                );
            }
        };
        let materials = library.entries().filter(|it| it.1 == AssetKind::Material);
        let mut uses = pictures::uses(&library, materials.map(|(barcode, _)| barcode));
        uses.extend(is_picture.then(|| (wanted.clone(), purpose)));

        let mut planner = Planner::new(&library);
        let jobs = uses.iter().filter_map(|(picture, usage)| {
            planner.job(
                picture,
                *usage,
                &self.shelves.get(picture.pallet())?.source.folder,
            )
        });
        let jobs: Vec<_> = jobs.collect();
        let made = jobs.par_iter().map(|job| {
            let workshop = Workshop {
                library: &library,
                documents: &self.documents,
                is_lenient: job.picture != *wanted,
            };
            job.run(&workshop, self.shelves[job.picture.pallet()].built.as_ref())
        });
        let mut made: Vec<_> = made.collect();
        pictures::say_once(&jobs, &mut made);
        for (job, mut output) in jobs.iter().zip(made) {
            if output.problems.is_empty() {
                self.workspace.review_fault(self.map, &job.picture);
            } else if !output.problems.has_errors() {
                let warnings = std::mem::take(&mut output.problems);
                if self.workspace.note_fault(self.map, &job.picture) {
                    warnings.iter().for_each(|warning| log::warn!("{warning}"));
                }
            }
            self.shelf(&job.picture)?.outputs.push(output);
        }
        let pallets = self.pallets();
        if self.problems.has_errors() {
            return Err(std::mem::take(&mut self.problems));
        }
        // An entry that was taken over may lie in the cache, where the next build can remove it.
        let detached = |pallet: &Pallet| {
            pallet
                .detached()
                .map_err(|error| Diagnostic::error(wanted.as_str(), error).into())
        };
        (pallets.iter().filter(|it| it.entries().next().is_some()))
            .map(detached)
            .collect()
    }

    /// Refuses a file that failed, a base that is not there, and a circle of bases.
    fn check(&mut self, library: &Library) -> Result<(), Diagnostics> {
        if !self.problems.has_errors() {
            let faults = (self.documents.iter()).filter_map(|document| {
                let base = document.base.as_ref()?;
                let message = match library.kind(base) {
                    Some(AssetKind::Material) => inheritance_fault(library, &document.barcode())?,
                    Some(_) => format!("{base} is not a material"),
                    None => format!("{base} is missing"),
                };
                Some(document.at(base, Diagnostic::error(&document.file, message)))
            });
            self.problems.extend(faults.take(1));
        }
        match self.problems.has_errors() {
            true => Err(std::mem::take(&mut self.problems)),
            false => Ok(()),
        }
    }

    /// All that has been made so far. Its problems move to [`Self::problems`].
    fn pallets(&mut self) -> Vec<Pallet> {
        let pallets = self.shelves.iter_mut().map(|(id, shelf)| {
            let mut writer = PalletWriter::new(id, Vec::new());
            for output in &mut shelf.outputs {
                self.problems.extend(std::mem::take(&mut output.problems));
                (output.entries.iter()).for_each(|entry| writer.add_entry(entry.clone()));
                (output.inputs.iter()).for_each(|(path, hash)| writer.add_source(path, *hash));
            }
            writer.into_pallet()
        });
        pallets.collect()
    }
}

impl Shelf {
    fn import(&mut self, path: &str) {
        let build = Build {
            source: &self.source,
            dependencies: &[],
            previous: self.built.as_ref(),
            only: None,
            is_lenient: true,
            progress: &Progress::new(),
        };
        let output = ModelJob::survey(&build, path).run(&build);
        self.outputs.push(output);
    }

    /// Takes from a compiled pallet what was made of one file, and says what that refers to.
    fn copy(&mut self, file: &str) -> Vec<Barcode> {
        let Some(pallet) = &self.built else {
            return Vec::new();
        };
        let (mut output, mut named) = (Output::default(), Vec::new());
        let own = pallet.sources().iter().filter(|it| it.path == file);
        (output.inputs).extend(own.map(|it| (it.path.clone(), it.hash)));
        let is_made_of = |path: &str| {
            (path.strip_prefix(file)).is_some_and(|it| it.is_empty() || it.starts_with('#'))
        };
        for (path, kind) in pallet.entries().filter(|(path, _)| is_made_of(path)) {
            output.entries.extend(pallet.entry(path));
            if kind == AssetKind::Material
                && let Ok(dh_content::Asset::Material(fields)) = pallet.decode(path)
            {
                let material = dh_content::Material::resolve(&fields);
                named.extend(material.pictures().map(|(picture, _)| picture.clone()));
                named.extend(material.inherits);
            } else if kind == AssetKind::Map
                && let Ok(dh_content::Asset::Map(mut map)) = pallet.decode(path)
            {
                let terrain = Sidecar::Terrain.of(&Barcode::new(pallet.id(), path));
                output.entries.extend(pallet.entry(terrain.path()));
                named.extend(map.settings.slots().map(|(_, material)| material.clone()));
                let registry = Registry::standard();
                for record in &mut map.records {
                    registry.visit_record(record, &mut |_, it| named.push(it.clone()));
                }
                named.extend(map.inherits);
            }
        }
        self.outputs.push(output);
        named
    }
}
