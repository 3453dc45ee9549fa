//! What a pallet needs of the others, beyond what their own builds hold.

use std::collections::{BTreeMap, BTreeSet};

use dh_content::{AssetKind, Barcode, Library, Registry};

use super::Build;
use super::documents::Document;
use super::pictures::{self, PictureJob, Planner};
use crate::plan::Source;
use crate::texture::Usage;

impl Build<'_> {
    /// Reads the materials of core's starter set that the documents lead to.
    pub(super) fn borrow_materials(
        &self,
        documents: &[Document],
        registry: &Registry,
    ) -> Vec<Document> {
        let named = |document: &Document| {
            let barcodes = document.references.iter().map(|it| it.barcode.clone());
            barcodes.filter(Source::is_starter).collect::<Vec<_>>()
        };
        let mut waiting: Vec<_> = documents.iter().flat_map(named).collect();
        let (mut seen, mut borrowed) = (BTreeSet::new(), Vec::new());
        while let Some(barcode) = waiting.pop() {
            let mut built = self.dependencies.iter();
            let is_built = built.any(|it| it.id() == barcode.pallet() && it.holds(barcode.path()));
            if is_built || barcode.pallet() == self.source.id() || !seen.insert(barcode.clone()) {
                continue;
            }
            let lender = self.lender(barcode.pallet());
            let Some(lender) = lender.filter(|it| it.folder.contains(barcode.path())) else {
                continue;
            };
            let mut document = Document::read(&lender, barcode.path(), registry);
            let output = &mut document.output;
            (output.entries.iter_mut()).for_each(|it| *it = it.clone().renamed(barcode.as_str()));
            (output.inputs.iter_mut()).for_each(|(path, _)| *path = barcode.to_string());
            waiting.extend(named(&document));
            borrowed.push(document);
        }
        borrowed
    }

    /// The textures that the materials and maps of `library`'s first pallet need, and the spare skies.
    pub(super) fn picture_jobs(
        &self,
        library: &Library,
        documents: &[Document],
        skies: &[&str],
    ) -> Vec<PictureJob> {
        let own = self.source.id();
        let entries = library
            .entries()
            .take(library.pallets()[0].entries().count());
        let materials = entries.filter(|(_, kind)| *kind == AssetKind::Material);
        let mut uses = pictures::uses(library, materials.map(|(barcode, _)| barcode));
        let named_skies = documents.iter().filter_map(|it| it.sky.clone());
        uses.extend(named_skies.map(|sky| (sky, Usage::Sky)));
        let spare = skies
            .iter()
            .map(|path| (Barcode::new(own, path), Usage::Sky));
        let mut all: BTreeMap<_, _> = spare.map(|it| (it, true)).collect();
        all.extend(uses.into_iter().map(|it| (it, false)));

        let mut planner = Planner::new(library);
        let mut folders = BTreeMap::from([(own, Some(self.source.folder.clone()))]);
        let jobs = all.iter().filter_map(|((picture, usage), &is_spare)| {
            let id = picture.pallet();
            let folder = (folders.entry(id)).or_insert_with(|| Some(self.lender(id)?.folder));
            let mut job = planner.job(picture, *usage, folder.as_ref()?)?;
            (job.is_borrowed, job.is_spare) = (id != own, is_spare);
            Some(job)
        });
        jobs.collect()
    }

    fn lender(&self, id: &str) -> Option<Source> {
        self.dependencies.iter().find(|it| it.id() == id)?;
        Source::find(self.source.folder.workspace(), id).ok()?
    }
}
