//! Counts what a file places before any of it is made, so that a circle or an explosion costs nothing.

use rustc_hash::FxHashMap;

use crate::{Assets, Barcode, LoadError, limits};

/// A walk over objects and maps that place each other. It reads each once.
pub struct Nesting<'a> {
    assets: &'a Assets,
    /// The files that are being walked, outermost first.
    chain: Vec<Barcode>,
    known: FxHashMap<Barcode, Extent>,
}

#[derive(Clone, Copy, Default)]
struct Extent {
    parts: usize,
    depth: usize,
}

impl<'a> Nesting<'a> {
    /// A walk over these assets.
    pub fn new(assets: &'a Assets) -> Self {
        Self {
            assets,
            chain: Vec::new(),
            known: FxHashMap::default(),
        }
    }

    /// The most parts that an instance of a file has.
    pub(crate) fn parts_of(&mut self, document: &Barcode) -> Result<usize, LoadError> {
        self.chain.clear();
        Ok(self.extent(document)?.parts)
    }

    /// The same for an instance in the file `host`, which must not come to contain itself.
    pub fn parts_in(&mut self, host: &Barcode, document: &Barcode) -> Result<usize, LoadError> {
        // What was counted for another host has not been searched for this one.
        if self.chain.first() != Some(host) {
            self.known.clear();
        }
        self.chain = vec![host.clone()];
        Ok(self.extent(document)?.parts)
    }

    fn extent(&mut self, document: &Barcode) -> Result<Extent, LoadError> {
        let known = self.known.get(document).copied();
        if self.chain.len() + known.map_or(0, |it| it.depth) > limits::PLACING_DEPTH {
            let why = format!("it is nested more than {} deep", limits::PLACING_DEPTH);
            return Err(LoadError::TooLarge(document.clone(), why));
        }
        if let Some(known) = known {
            return Ok(known);
        }
        let lineage = self.assets.map_lineage(document)?;
        for (step, (file, _)) in lineage.iter().enumerate() {
            // An object may place its own base, but the base may not place it.
            if let Some(start) = self.chain.iter().position(|it| it == file) {
                let around = lineage[..=step].iter().map(|(file, _)| file);
                let circle = self.chain[start..].iter().chain(around);
                return Err(LoadError::ContainsItself(circle.cloned().collect()));
            }
        }
        self.chain.push(document.clone());
        let mut extent = Extent::default();
        for record in &self.assets.map(document)?.records {
            let inner = record.source.as_ref().map(|it| self.of_source(it));
            let inner = inner.transpose()?.unwrap_or_default();
            extent.parts += 1 + inner.parts;
            extent.depth = extent.depth.max(inner.depth);
            if extent.parts > limits::PLACED_PARTS {
                let why = format!("it comes to more than {} parts", limits::PLACED_PARTS);
                return Err(LoadError::TooLarge(document.clone(), why));
            }
        }
        self.chain.pop();
        self.known.insert(document.clone(), extent);
        Ok(extent)
    }

    fn of_source(&mut self, source: &Barcode) -> Result<Extent, LoadError> {
        let extent = match self.assets.document(source) {
            Some(document) => self.extent(&document).map(|inner| Extent {
                depth: inner.depth + 1,
                ..inner
            }),
            None => self.assets.model(source).map(|model| Extent {
                parts: model.parts.len(),
                depth: 0,
            }),
        };
        match extent {
            Err(error) if error.is_absence() => Ok(Extent::default()),
            extent => extent,
        }
    }
}
