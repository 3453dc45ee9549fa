//! The work behind a map's thumbnail.

use std::fmt::Display;

use dh_compiler::{MapSource, Progress};
use dh_content::{Barcode, Digest, Library, Pallet, PictureUse};
use halcyon::Gpu;

use super::job::{Bench, Effort, Job, Outcome, count};
use crate::maps;

impl Job {
    /// The picture beside its source, or else one of its last build, or else one of its source.
    pub(super) fn find_map(&self, bench: &Bench) -> Outcome {
        if let Some(hash) = bench.workspace.source_hash(&self.origin, &self.beside()) {
            let stored = self.stored(bench, self.key(hash, false));
            return stored.unwrap_or(Outcome::Unmade(Effort::Decode));
        }
        self.find_photograph(bench)
    }

    fn beside(&self) -> Barcode {
        let path = self.barcode.path();
        let stem = path.strip_suffix(".dh-map").unwrap_or(path);
        Barcode::new(self.barcode.pallet(), &format!("{stem}.thumbnail.png"))
    }

    pub(super) fn decode_map(&self, bench: &Bench) -> Outcome {
        count(&bench.shared.decoded);
        match bench.workspace.picture(&self.origin, &self.beside()) {
            Ok(decoded) => self.finish(bench, decoded.hash, decoded.image),
            Err(_) => match self.find_photograph(bench) {
                Outcome::Nothing => Outcome::Marked,
                found => found,
            },
        }
    }

    /// The map, and a hash of its pallet's last build, if that has it.
    fn build(&self, bench: &Bench) -> Option<(MapSource, Digest)> {
        let map = bench.workspace.map_beside(&self.origin, &self.barcode)?;
        let pallet = Pallet::open_lazily(&bench.workspace.built_path(&map)).ok()?;
        pallet.fingerprint(self.barcode.path())?;
        Some((map, self.content([&pallet])))
    }

    fn content<'a>(&self, pallets: impl IntoIterator<Item = &'a Pallet>) -> Digest {
        let mut hasher = blake3::Hasher::new();
        hasher.update(self.barcode.as_str().as_bytes());
        for pallet in pallets {
            for fingerprint in pallet
                .entries()
                .filter_map(|(path, _)| pallet.fingerprint(path))
            {
                hasher.update(&fingerprint);
            }
        }
        hasher.finalize().into()
    }

    fn find_photograph(&self, bench: &Bench) -> Outcome {
        let unmade = Outcome::Unmade(Effort::Photograph);
        let found = match self.build(bench) {
            Some((_, content)) => self
                .stored(bench, self.key(content, false))
                .unwrap_or(unmade),
            None => self.find_by_recipe(bench, Effort::Photograph).outcome,
        };
        match found {
            Outcome::Unmade(_) if !bench.renders_maps => Outcome::Nothing,
            found => found,
        }
    }

    pub(super) fn photograph(&self, bench: &Bench) -> Outcome {
        let Some(gpu) = bench.map_gpu.get_or_init(|| Gpu::open().ok()) else {
            return Outcome::Nothing;
        };
        let (workspace, barcode) = (bench.workspace.apart(), &self.barcode);
        let broken =
            |cause: &dyn Display| Outcome::Broken(format!("{barcode}: no thumbnail: {cause}"));
        let (library, content) = match self.build(bench) {
            Some((map, content)) => match workspace.last_built(&map, &Progress::new()) {
                Ok(built) => (built.library, content),
                Err(problems) => return broken(&problems),
            },
            None => {
                // It is compiled alone and in memory. What is wrong with it is told when it is opened.
                count(&bench.shared.compiled);
                let Ok(pallets) = workspace.supply(&self.origin, barcode, PictureUse::Color) else {
                    return Outcome::Nothing;
                };
                let content = self.content(&pallets);
                self.keep_recipe(bench, &pallets, (content, &[]));
                (Library::new(pallets), content)
            }
        };
        match maps::photograph(gpu, barcode, library, self.side) {
            Ok(picture) => {
                count(&bench.shared.rendered);
                self.finish(bench, content, picture)
            }
            Err(cause) => broken(&cause),
        }
    }
}
