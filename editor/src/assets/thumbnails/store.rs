//! The thumbnails on disk. Whatever is missing or damaged here is only made again.

use std::fs::{self, File};
use std::io::Cursor;
use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::SystemTime;

use dh_content::Digest;
use image::{ImageFormat, ImageReader, Limits, RgbaImage};
use serde::{Deserialize, Serialize};

/// What a file costs at the least.
const BLOCK: u64 = 4096;
/// A longer file is none of ours.
const LONGEST_FILE: u64 = 8 << 20;

/// What an asset's files compiled to, which spares compiling them to learn a thumbnail's key.
#[derive(Serialize, Deserialize)]
pub(super) struct Recipe {
    /// Each file that was read, as a pallet and a path, with its hash.
    pub inputs: Vec<(String, String, Digest)>,
    /// The materials that it wears or inherits from.
    pub materials: Vec<String>,
    pub content: Digest,
}

#[derive(Clone)]
pub(super) struct Store {
    pub folder: PathBuf,
    pub most_bytes: u64,
    /// What may still be written before the folder has to be measured again.
    pub allowance: Arc<AtomicU64>,
}

impl Store {
    pub(super) fn picture(&self, key: &Digest, side: u32) -> Option<RgbaImage> {
        let bytes = self.read(key, "png")?;
        let mut reader = ImageReader::with_format(Cursor::new(bytes), ImageFormat::Png);
        let mut limits = Limits::default();
        (limits.max_image_width, limits.max_image_height) = (Some(side), Some(side));
        reader.limits(limits);
        Some(reader.decode().ok()?.into_rgba8())
    }

    pub(super) fn keep_picture(&self, key: &Digest, picture: &RgbaImage) {
        let mut png = Cursor::new(Vec::new());
        if picture.write_to(&mut png, ImageFormat::Png).is_ok() {
            self.write(key, "png", png.get_ref());
        }
    }

    pub(super) fn recipe(&self, name: &Digest) -> Option<Recipe> {
        serde_json::from_slice(&self.read(name, "json")?).ok()
    }

    pub(super) fn keep_recipe(&self, name: &Digest, recipe: &Recipe) {
        if let Ok(json) = serde_json::to_vec(recipe) {
            self.write(name, "json", &json);
        }
    }

    fn file(&self, key: &Digest, extension: &str) -> PathBuf {
        let name = blake3::Hash::from(*key).to_hex();
        self.folder.join(format!("{}.{extension}", &name[..32]))
    }

    fn read(&self, key: &Digest, extension: &str) -> Option<Vec<u8>> {
        let file = self.file(key, extension);
        let facts = file.metadata().ok()?;
        if !facts.is_file() || facts.len() > LONGEST_FILE {
            return None;
        }
        // The date says when it was last used.
        let writable = File::options().write(true).open(&file);
        (writable.and_then(|it| it.set_modified(SystemTime::now()))).ok();
        fs::read(file).ok()
    }

    fn write(&self, key: &Digest, extension: &str, bytes: &[u8]) {
        let cost = (bytes.len() as u64).next_multiple_of(BLOCK);
        let spend = |left: u64| left.min(self.most_bytes / 4).checked_sub(cost);
        let order = Ordering::Relaxed;
        if self.allowance.fetch_update(order, order, spend).is_err() {
            self.sweep();
            (self.allowance).store((self.most_bytes / 4).saturating_sub(cost), order);
        }
        fs::create_dir_all(&self.folder).ok();
        dh_content::write_atomically(&self.file(key, extension), bytes).ok();
    }

    /// Deletes what was used longest ago, until a quarter of the budget is free.
    fn sweep(&self) {
        let entries = fs::read_dir(&self.folder).into_iter().flatten().flatten();
        let mut files: Vec<_> = entries
            .filter_map(|entry| {
                let facts = entry.metadata().ok()?;
                Some((facts.modified().ok()?, facts.len(), entry.path()))
            })
            .collect();
        files.sort_unstable();
        let mut total = 0;
        for (_, length, file) in files.iter().rev() {
            total += length.next_multiple_of(BLOCK);
            if total > self.most_bytes / 4 * 3 {
                fs::remove_file(file).ok();
            }
        }
    }
}
