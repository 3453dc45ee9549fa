//! Compiles one pallet, stage by stage. Each stage works on all of its files in parallel, and
//! gathers the results in the order of their paths, so that no byte or message depends on timing.

mod assets;
mod bakes;
mod borrowing;
mod clips;
mod documents;
pub(crate) mod pictures;
mod references;
mod terrains;
pub(crate) mod volumes;

use std::collections::BTreeSet;

use dh_content::bake::Sidecar;
use dh_content::{
    AssetKind, Diagnostic, Diagnostics, Digest, Entry, Library, Pallet, PalletWriter,
};
use rayon::prelude::*;

pub(crate) use self::assets::ModelJob;
pub(crate) use self::documents::Document;
use self::pictures::Workshop;
pub(crate) use self::references::{file_of, inheritance_fault};
use crate::declarations;
use crate::folder::{MANIFEST, kind_of};
use crate::plan::Source;
use crate::{Progress, Stage};

/// What the build of one pallet works from.
pub(crate) struct Build<'a> {
    pub(crate) source: &'a Source,
    /// Every pallet that it needs, and perhaps others.
    pub(crate) dependencies: &'a [Pallet],
    /// An earlier build, whose entries are taken over where their inputs have not changed.
    pub(crate) previous: Option<&'a Pallet>,
    /// Leaves out everything but this file and what it refers to.
    pub(crate) only: Option<&'a str>,
    /// Whether a bad picture, or a circle of materials, is only a warning, and a placeholder.
    pub(crate) is_lenient: bool,
    pub(crate) progress: &'a Progress,
}

/// What came of one source file.
#[derive(Clone, Default)]
pub(crate) struct Output {
    pub(crate) entries: Vec<Entry>,
    /// The files that were read for it, with their hashes.
    pub(crate) inputs: Vec<(String, Digest)>,
    pub(crate) problems: Diagnostics,
}

impl Output {
    /// Reads a file as one of the inputs. What is hashed is what gets compiled, so a file that
    /// changes during a build leaves the pallet stale.
    fn read(&mut self, source: &Source, path: &str) -> Result<Vec<u8>, String> {
        let bytes = source.folder.read(path)?;
        self.inputs.push((path.into(), blake3::hash(&bytes).into()));
        Ok(bytes)
    }
}

impl Build<'_> {
    /// The pallet, unless a problem is an error or the build is canceled.
    pub(crate) fn run(&self, problems: &mut Diagnostics) -> Option<Pallet> {
        let mut found = self.source.warnings.clone();
        let pallet = self.stages(&mut found);
        match (pallet, self.proceed()) {
            (_, Err(stop)) | (Err(stop), _) => problems.push(stop),
            (Ok(pallet), Ok(())) => {
                let sound = !found.has_errors();
                problems.extend(found);
                return sound.then_some(pallet);
            }
        }
        None
    }

    fn stages(&self, problems: &mut Diagnostics) -> Result<Pallet, Diagnostic> {
        self.progress.enter(Stage::Resolve, 1);
        let mut paths = self.source.folder.list()?;
        paths.retain(|path| self.source.left_out.iter().all(|(out, _)| out != path));
        let is_bake = |path: &mut String| Sidecar::split(path).is_some();
        let bakes: Vec<String> = paths.extract_if(.., is_bake).collect();
        let is_volume = |path: &mut String| kind_of(path) == Some(AssetKind::Voxels);
        let mut volumes: Vec<String> = paths.extract_if(.., is_volume).collect();
        let (mut skies, others): (Vec<_>, Vec<_>) =
            (paths.iter().map(String::as_str)).partition(|path| kind_of(path).is_none());
        let (mut models, texts): (Vec<_>, Vec<_>) = others
            .into_iter()
            .partition(|path| kind_of(path) == Some(AssetKind::Model));

        self.progress.enter(Stage::Validate, texts.len());
        let registry = declarations::gather(self.source, self.dependencies, problems);
        let mut documents = self.each(
            &texts,
            |path| path,
            |path| Document::read(self.source, path, &registry),
        )?;

        self.progress.enter(Stage::Collect, models.len());
        let wanted = self.only.map(|path| self.reached_from(path, &documents));
        let is_wanted = |path: &str| wanted.as_ref().is_none_or(|wanted| wanted.contains(path));
        documents.retain(|document| is_wanted(&document.path));
        models.retain(|path| is_wanted(path));
        skies.retain(|path| is_wanted(path));
        volumes.retain(|path| is_wanted(path));
        let models = self.each(&models, |path| path, |path| ModelJob::survey(self, path))?;
        let mut borrowed = self.borrow_materials(&documents, &registry);

        // What a picture is used for is known only once every material is, those in models too.
        let guess = models.len() + skies.len() + documents.len();
        self.progress.enter(Stage::Assets, guess);
        let texts = documents.iter_mut().chain(&mut borrowed);
        let mut outputs: Vec<_> = texts.map(|it| std::mem::take(&mut it.output)).collect();
        outputs.extend(self.each(&models, |job| &job.path, |job| job.run(self))?);
        let untextured = self.package(outputs.iter().cloned(), &mut Diagnostics::new());
        let pallets = [untextured]
            .into_iter()
            .chain(self.dependencies.iter().cloned());
        let library = Library::new(pallets.collect());
        let jobs = self.picture_jobs(&library, &documents, &skies);
        self.progress.recount(models.len() + jobs.len());
        let workshop = Workshop {
            library: &library,
            documents: &documents,
            is_lenient: self.is_lenient,
        };
        let mut textures = self.each(
            &jobs,
            |job| job.picture.path(),
            |job| job.run(&workshop, self.previous),
        )?;
        pictures::say_once(&jobs, &mut textures);

        self.progress.enter(Stage::Package, 1 + volumes.len());
        let package = |path: &String| volumes::package(self.source, path, self.previous);
        outputs.extend(self.each(&volumes, |path| path, package)?);
        outputs.extend(bakes::package(self, &bakes, &documents));
        let pallet = self.package(outputs.into_iter().chain(textures), problems);
        if self.only.is_none() {
            documents.push(Document::of_manifest(self.source));
        }
        references::check(self, &pallet, &documents, problems);
        Ok(pallet)
    }

    fn each<Item: Sync, Made: Send>(
        &self,
        items: &[Item],
        name: impl Fn(&Item) -> &str + Sync,
        make: impl Fn(&Item) -> Made + Sync,
    ) -> Result<Vec<Made>, Diagnostic> {
        let step = |item: &Item| {
            self.proceed()?;
            Ok(self.progress.step(name(item), || make(item)))
        };
        items.par_iter().map(step).collect()
    }

    fn proceed(&self) -> Result<(), Diagnostic> {
        let blame = |cause| Diagnostic::error(self.source.folder.file(MANIFEST), cause);
        self.progress.proceed().map_err(blame)
    }

    /// A file, and the files of this pallet that it leads to.
    fn reached_from(&self, start: &str, documents: &[Document]) -> BTreeSet<String> {
        let (mut reached, mut waiting) = (BTreeSet::new(), vec![start]);
        while let Some(path) = waiting.pop() {
            let document = documents.binary_search_by(|document| document.path.as_str().cmp(path));
            if let (true, Ok(index)) = (reached.insert(path.to_owned()), document) {
                let barcodes = documents[index].references.iter().map(|it| &it.barcode);
                let own = barcodes.filter(|barcode| barcode.pallet() == self.source.id());
                waiting.extend(
                    own.map(|barcode| references::file_of(&self.source.folder, barcode.path())),
                );
            }
        }
        reached
    }

    fn package(&self, outputs: impl Iterator<Item = Output>, problems: &mut Diagnostics) -> Pallet {
        let dependencies = self.source.manifest.dependencies.iter();
        let mut writer = PalletWriter::new(
            self.source.id(),
            dependencies.map(ToString::to_string).collect(),
        );
        writer.add_source(MANIFEST, self.source.manifest_hash);
        for declaration in &self.source.manifest.components {
            writer.declare(declaration.description.clone());
        }
        for (path, hash) in &self.source.left_out {
            writer.add_source(path, *hash);
        }
        for output in outputs {
            problems.extend(output.problems);
            for (path, hash) in output.inputs {
                writer.add_source(&path, hash);
            }
            output
                .entries
                .into_iter()
                .for_each(|entry| writer.add_entry(entry));
        }
        writer.into_pallet()
    }
}
