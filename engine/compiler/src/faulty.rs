//! Remembers which files a user has been told are faulty, so that each is said once, by whichever
//! of a build, a thumbnail, a picture window and a reload finds it first.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use dh_content::{Barcode, Digest, PictureUse, Texture};

use crate::build::pictures::MARKED;
use crate::{Built, MapSource, Workspace};

/// The hash that each faulty file had, by the pallet that it was seen from. A missing one has none.
type Hashes = BTreeMap<(Option<PathBuf>, Barcode), Option<Digest>>;

/// Clones share it.
#[derive(Clone, Debug, Default)]
pub(crate) struct Faulty(Arc<Mutex<Hashes>>);

impl Faulty {
    fn lock(&self) -> MutexGuard<'_, Hashes> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Workspace {
    /// Notes that an asset's file is faulty or missing, and says whether that is news. It is news
    /// again once the file has changed. It reads the file, so call it off the frame thread.
    pub fn note_fault(&self, map: &MapSource, asset: &Barcode) -> bool {
        let hash = self.source_hash(map, asset);
        let key = (map.pallet.clone(), asset.clone());
        self.faulty.lock().insert(key, hash) != Some(hash)
    }

    /// Forgets a fault if its file has changed since, so that a relapse is said.
    pub(crate) fn review_fault(&self, map: &MapSource, asset: &Barcode) {
        let key = (map.pallet.clone(), asset.clone());
        let known = self.faulty.lock().get(&key).copied();
        if known.is_some_and(|hash| hash != self.source_hash(map, asset)) {
            self.faulty.lock().remove(&key);
        }
    }

    /// Notes the pictures that a build's own warnings speak of.
    pub(crate) fn note_placeholders(&self, map: &MapSource, built: &Built) {
        if !built.warnings.iter().any(|it| it.message.ends_with(MARKED)) {
            return;
        }
        for (texture, _) in built.library.entries() {
            if let Some((picture, _)) = PictureUse::split(texture.as_str())
                && (built.library.fingerprint(&texture)).is_some_and(Texture::is_placeholder)
                && let Ok(picture) = Barcode::parse(picture, "")
            {
                self.note_fault(map, &picture);
            }
        }
    }
}
