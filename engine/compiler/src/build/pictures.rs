//! Decides which textures are made of a pallet's picture files, so that its users share them.

use std::collections::{BTreeMap, BTreeSet};

use dh_content::{Barcode, Diagnostic};

use super::assets::{ModelJob, OUTSIDE, PictureJob};
use super::documents::Document;
use crate::folder::kind_of;
use crate::model::companion_path;
use crate::plan::Source;
use crate::sky;
use crate::texture::Usage;

/// The uses of each picture. The first is the texture that bears the picture's own path.
pub(super) struct Pictures<'a> {
    source: &'a Source,
    uses: BTreeMap<String, Vec<Usage>>,
    /// The skies that nothing names.
    spare: BTreeSet<String>,
}

impl<'a> Pictures<'a> {
    pub(super) fn new(source: &'a Source) -> Self {
        Self {
            source,
            uses: BTreeMap::new(),
            spare: BTreeSet::new(),
        }
    }

    /// Materials name a picture by its path, so they share the one use that asks most of it.
    /// They all come before the first model.
    pub(super) fn add_document(&mut self, document: &mut Document) {
        for (barcode, usage) in &document.pictures {
            let path = barcode.path();
            if !self.is_own(barcode) {
                continue;
            }
            let chosen = &mut self.uses.entry(path.into()).or_insert(vec![*usage])[0];
            if chosen.is_color() != usage.is_color() {
                let file = self.source.folder.file(&document.path);
                let message = format!(
                    "{path} is used both as colour and as data; give each use its own copy"
                );
                document
                    .output
                    .problems
                    .push(Diagnostic::warning(file, message));
            } else if matches!(chosen, Usage::Color | Usage::Data) {
                *chosen = *usage;
            }
        }
    }

    /// The skies that maps name, and those on offer. They come after the materials.
    pub(super) fn add_skies(&mut self, documents: &mut [Document], on_offer: &[&str]) {
        for document in documents {
            let Some(barcode) = document.sky.as_ref().filter(|it| self.is_own(it)) else {
                continue;
            };
            let (path, usage) = (barcode.path(), sky::usage(barcode.path()));
            let chosen = self.uses.entry(path.into()).or_insert(vec![usage])[0];
            if chosen != usage && !(chosen.is_color() && usage.is_color()) {
                let file = self.source.folder.file(&document.path);
                let message = format!(
                    "{path} is used both by a material and as a sky; give each its own copy"
                );
                let problems = &mut document.output.problems;
                problems.push(Diagnostic::warning(file, message));
            }
        }
        for &path in on_offer {
            if !self.uses.contains_key(path) {
                self.uses.insert(path.into(), vec![sky::usage(path)]);
                self.spare.insert(path.into());
            }
        }
    }

    /// A model gets exactly the use that it asks for, as a further texture if need be.
    pub(super) fn add_model(&mut self, model: &mut ModelJob) {
        for (name, usage) in &model.pictures {
            let cause = match companion_path(&model.path, name) {
                Some(path) if self.source.folder.contains(&path) => {
                    model.textures.push(self.texture_for(path, *usage));
                    continue;
                }
                Some(_) => "there is no such file",
                None => OUTSIDE,
            };
            let file = self.source.folder.file(&model.path);
            let message = format!("it needs {name}, but {cause}");
            model.output.problems.push(Diagnostic::error(file, message));
        }
    }

    pub(super) fn into_jobs(self) -> Vec<PictureJob> {
        let mut jobs = Vec::new();
        for (path, uses) in &self.uses {
            jobs.extend(uses.iter().enumerate().map(|(index, &usage)| PictureJob {
                path: path.clone(),
                texture: self.barcode(path, index),
                usage,
                spare: self.spare.contains(path),
            }));
        }
        jobs
    }

    fn is_own(&self, barcode: &Barcode) -> bool {
        let path = barcode.path();
        barcode.pallet() == self.source.id()
            && kind_of(path).is_none()
            && self.source.folder.contains(path)
    }

    fn texture_for(&mut self, path: String, usage: Usage) -> Barcode {
        self.spare.remove(&path);
        let uses = self.uses.entry(path.clone()).or_default();
        let index = uses
            .iter()
            .position(|known| *known == usage)
            .unwrap_or_else(|| {
                uses.push(usage);
                uses.len() - 1
            });
        self.barcode(&path, index)
    }

    fn barcode(&self, path: &str, index: usize) -> Barcode {
        match Barcode::new(self.source.id(), path) {
            barcode if index == 0 => barcode,
            barcode => barcode.inside(index),
        }
    }
}
