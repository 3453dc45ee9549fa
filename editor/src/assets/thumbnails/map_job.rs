//! The work behind a map's thumbnail.

use dh_compiler::MapSource;
use dh_content::{Barcode, Digest, Pallet};
use halcyon::Gpu;

use super::job::{Bench, Effort, Job, Outcome, count};
use crate::maps;

impl Job {
    /// The picture beside its source, or else one of its last build. No map is compiled for one.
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
            Err(_) if self.build(bench).is_none() => Outcome::Marked,
            Err(_) => self.find_photograph(bench),
        }
    }

    /// The map, and a hash of its pallet's last build, if that has it.
    fn build(&self, bench: &Bench) -> Option<(MapSource, Digest)> {
        let map = bench.workspace.map_beside(&self.origin, &self.barcode)?;
        let pallet = Pallet::open_lazily(&bench.workspace.built_path(&map)).ok()?;
        let mut hasher = blake3::Hasher::new();
        hasher.update(&pallet.fingerprint(self.barcode.path())?);
        for (path, _) in pallet.entries() {
            hasher.update(&pallet.fingerprint(path)?);
        }
        Some((map, hasher.finalize().into()))
    }

    fn find_photograph(&self, bench: &Bench) -> Outcome {
        let found = self.build(bench).and_then(|(_, content)| {
            let unmade = (bench.renders_maps).then_some(Outcome::Unmade(Effort::Photograph));
            self.stored(bench, self.key(content, false)).or(unmade)
        });
        found.unwrap_or(Outcome::Nothing)
    }

    pub(super) fn photograph(&self, bench: &Bench) -> Outcome {
        let gpu = bench.map_gpu.get_or_init(|| Gpu::open().ok());
        let Some(((map, content), gpu)) = self.build(bench).zip(gpu.as_ref()) else {
            return Outcome::Nothing;
        };
        match maps::photograph_build(gpu, &bench.workspace.apart(), &map, self.side) {
            Ok(picture) => {
                count(&bench.shared.rendered);
                self.finish(bench, content, picture)
            }
            Err(cause) => Outcome::Broken(format!("{}: no thumbnail: {cause}", map.address())),
        }
    }
}
