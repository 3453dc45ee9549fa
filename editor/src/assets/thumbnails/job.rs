//! The work behind one thumbnail, which is done off the frame thread: find it, or else make it.

use std::collections::BTreeSet;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use dh_compiler::{MapSource, Workspace};
use dh_content::{Assets, Barcode, Digest, Library, LoadError, Pallet};
use dh_geometry::Camera;
use dh_render::Piece;
use halcyon::Gpu;
use image::imageops::FilterType;
use image::{DynamicImage, RgbaImage};
use rustc_hash::FxHashMap;

use super::store::{Recipe, Store};
use crate::assets::Kind;
use crate::assets::preview::{self, Contents};

/// Raise it when the same assets come to look different, so that stored thumbnails are left behind.
const REVISION: u32 = 2;

/// What jobs have done and learned since the program started.
#[derive(Default)]
pub(super) struct Shared {
    /// The materials of each model, by its fingerprint, so that an edit has none decoded again.
    worn: Mutex<FxHashMap<Digest, Vec<Barcode>>>,
    pub rendered: AtomicU64,
    pub compiled: AtomicU64,
    pub decoded: AtomicU64,
    pub read: AtomicU64,
}

pub(super) fn count(counter: &AtomicU64) {
    counter.fetch_add(1, Ordering::Relaxed);
}

/// What all of a frame's jobs work with.
#[derive(Clone)]
pub(super) struct Bench {
    pub workspace: Workspace,
    pub assets: Assets,
    pub store: Store,
    pub shared: Arc<Shared>,
    pub renders_maps: bool,
    /// A whole map is too much for a frame, so maps are drawn by a thread, on a device of their own.
    pub map_gpu: Arc<OnceLock<Option<Gpu>>>,
}

pub(super) struct Job {
    pub barcode: Barcode,
    pub side: u32,
    /// A map of the workspace that the barcode is of.
    pub origin: MapSource,
    /// The picture that is on show.
    pub has: Option<Key>,
}

/// All that a picture depends on.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Key {
    pub digest: Digest,
    /// Whether it shows unsaved edits. Those pictures never go to the disk.
    pub is_passing: bool,
}

/// What making a picture takes. Each is done apart, so that a slow kind holds up no other.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Effort {
    Decode,
    Draw,
    CompileAndDraw,
    Photograph,
}

/// What the studio is to draw.
pub(super) struct Sitting {
    pub assets: Assets,
    pub pieces: Vec<Piece>,
    pub camera: Camera,
}

pub(super) enum Outcome {
    /// The picture on show is the right one.
    Same,
    Picture(Key, RgbaImage),
    Unmade(Effort),
    Sitting(Key, Box<Sitting>),
    /// It has no picture, and nothing is wrong.
    Nothing,
    Broken(String),
    /// Broken by a picture, of which the compiler has spoken.
    Marked,
}

pub(super) struct Report {
    pub outcome: Outcome,
    /// The materials whose unsaved edits would show in it.
    pub materials: Vec<Barcode>,
}

impl From<Outcome> for Report {
    fn from(outcome: Outcome) -> Self {
        let materials = Vec::new();
        Self { outcome, materials }
    }
}

impl Job {
    /// Compiles and draws nothing.
    pub(super) fn find(&self, bench: &Bench) -> Report {
        let barcode = &self.barcode;
        match Kind::of(barcode) {
            Kind::Map => self.find_map(bench).into(),
            Kind::Texture if !barcode.path().contains('#') => {
                let hash = bench.workspace.source_hash(&self.origin, barcode);
                let found = hash.and_then(|hash| self.stored(bench, self.key(hash, false)));
                found.unwrap_or(Outcome::Unmade(Effort::Decode)).into()
            }
            Kind::Texture => self.find_by_recipe(bench, Effort::Decode),
            _ if bench.assets.kind(barcode).is_none() => {
                self.find_by_recipe(bench, Effort::CompileAndDraw)
            }
            _ => match self.contents(bench, &bench.assets) {
                Ok(contents) => {
                    let key = self.key(contents.digest, is_tuned(bench, &contents.materials));
                    let found = match contents.lacks_a_picture {
                        true => Some(Outcome::Marked),
                        false => self.stored(bench, key),
                    };
                    let outcome = found.unwrap_or(Outcome::Unmade(Effort::Draw));
                    let materials = contents.materials;
                    Report { outcome, materials }
                }
                Err(error) => Outcome::Broken(error.to_string()).into(),
            },
        }
    }

    pub(super) fn make(&self, bench: &Bench, effort: Effort) -> Report {
        let made = match (effort, Kind::of(&self.barcode)) {
            (Effort::Photograph, _) => Ok(self.photograph(bench).into()),
            (_, Kind::Map) => Ok(self.decode_map(bench).into()),
            (_, Kind::Texture) => Ok(self.decode(bench).into()),
            _ => self.pose(bench),
        };
        made.unwrap_or_else(|problem| Outcome::Broken(problem).into())
    }

    fn contents(&self, bench: &Bench, assets: &Assets) -> Result<Contents, LoadError> {
        let barcode = &self.barcode;
        if !Kind::of(barcode).has_parts() {
            return Contents::of(assets, barcode, std::slice::from_ref(barcode));
        }
        if barcode.document_kind().is_some() {
            return Contents::of_object(&apart(assets), barcode);
        }
        let known = || {
            bench
                .shared
                .worn
                .lock()
                .unwrap_or_else(PoisonError::into_inner)
        };
        let fingerprint = assets.fingerprint(barcode).unwrap_or_default();
        let remembered = known().get(&fingerprint).cloned();
        if let Some(worn) = remembered {
            return Contents::of(assets, barcode, &worn);
        }
        let model = apart(assets).model(barcode)?;
        let surfaces = model.meshes.iter().flat_map(|mesh| &mesh.surfaces);
        let worn: BTreeSet<_> = surfaces.map(|it| it.material.clone()).collect();
        let worn = Vec::from_iter(worn);
        known().insert(fingerprint, worn.clone());
        Contents::of(assets, barcode, &worn)
    }

    pub(super) fn key(&self, content: Digest, is_passing: bool) -> Key {
        let mut hasher = blake3::Hasher::new();
        hasher.update(&content).update(&[u8::from(is_passing)]);
        hasher.update(&self.side.to_le_bytes());
        let digest = hasher.update(&REVISION.to_le_bytes()).finalize().into();
        Key { digest, is_passing }
    }

    pub(super) fn stored(&self, bench: &Bench, key: Key) -> Option<Outcome> {
        if self.has == Some(key) {
            return Some(Outcome::Same);
        }
        let picture = bench.store.picture(&key.digest, self.side)?;
        count(&bench.shared.read);
        Some(Outcome::Picture(key, picture))
    }

    /// Fits a picture to the thumbnail, and stores it.
    pub(super) fn finish(&self, bench: &Bench, content: Digest, whole: RgbaImage) -> Outcome {
        let (whole, side) = (DynamicImage::from(whole), self.side);
        let fitted = match whole.width().max(whole.height()) > side {
            true => whole.thumbnail(side, side),
            false => whole.resize(side, side, FilterType::Nearest),
        };
        let (key, picture) = (self.key(content, false), fitted.into_rgba8());
        bench.store.keep_picture(&key.digest, &picture);
        Outcome::Picture(key, picture)
    }

    fn recipe_name(&self) -> Digest {
        let workspace = self.origin.pallet.as_deref().and_then(|it| it.parent());
        let name = format!("{REVISION} {workspace:?} {}", self.barcode);
        blake3::hash(name.as_bytes()).into()
    }

    pub(super) fn find_by_recipe(&self, bench: &Bench, effort: Effort) -> Report {
        let is_fresh = |(pallet, path, hash): &(String, String, Digest)| {
            let file = Barcode::new(pallet, path);
            bench.workspace.source_hash(&self.origin, &file) == Some(*hash)
        };
        let recipe = bench.store.recipe(&self.recipe_name());
        let Some(recipe) = recipe.filter(|recipe| recipe.inputs.iter().all(is_fresh)) else {
            return Outcome::Unmade(effort).into();
        };
        let parsed = |text: &String| Barcode::parse(text, self.barcode.pallet()).ok();
        let materials: Vec<_> = recipe.materials.iter().filter_map(parsed).collect();
        let key = self.key(recipe.content, is_tuned(bench, &materials));
        // Only a compile can tell what unsaved edits make of it.
        let stored = (!key.is_passing).then(|| self.stored(bench, key));
        let outcome = stored.flatten().unwrap_or(Outcome::Unmade(effort));
        Report { outcome, materials }
    }

    pub(super) fn keep_recipe(
        &self,
        bench: &Bench,
        pallets: &[Pallet],
        made: (Digest, &[Barcode]),
    ) {
        let inputs = pallets.iter().flat_map(|pallet| {
            let sources = pallet.sources().iter();
            sources.map(|file| (pallet.id().to_owned(), file.path.clone(), file.hash))
        });
        let recipe = Recipe {
            inputs: inputs.collect(),
            materials: made.1.iter().map(Barcode::to_string).collect(),
            content: made.0,
        };
        bench.store.keep_recipe(&self.recipe_name(), &recipe);
    }

    fn decode(&self, bench: &Bench) -> Outcome {
        count(&bench.shared.decoded);
        let Ok(decoded) = bench.workspace.picture(&self.origin, &self.barcode) else {
            return Outcome::Marked;
        };
        if self.barcode.path().contains('#') {
            self.keep_recipe(bench, &decoded.pallets, (decoded.hash, &[]));
        }
        self.finish(bench, decoded.hash, decoded.image)
    }

    fn pose(&self, bench: &Bench) -> Result<Report, String> {
        let (mut assets, mut pallets) = (bench.assets.clone(), Vec::new());
        if assets.kind(&self.barcode).is_none() {
            count(&bench.shared.compiled);
            pallets = preview::compile(&bench.workspace, &self.origin, &self.barcode)?;
            assets.supply(&pallets);
        }
        // What is being tuned is drawn again and again, so its textures may as well stay decoded.
        if !assets.tuned().any(|it| *it == self.barcode) {
            assets = apart(&assets);
        }
        let contents = self.contents(bench, &assets).map_err(|it| it.to_string())?;
        let key = self.key(contents.digest, is_tuned(bench, &contents.materials));
        if !pallets.is_empty() && !key.is_passing && !contents.lacks_a_picture {
            self.keep_recipe(bench, &pallets, (contents.digest, &contents.materials));
        }
        let outcome = match self.stored(bench, key) {
            _ if contents.lacks_a_picture => Outcome::Marked,
            Some(stored) => stored,
            None => {
                contents.decode(&assets)?;
                let (pieces, camera) = preview::portrait(&assets, &self.barcode)?;
                let sitting = Sitting {
                    assets,
                    pieces,
                    camera,
                };
                Outcome::Sitting(key, Box::new(sitting))
            }
        };
        let materials = contents.materials;
        Ok(Report { outcome, materials })
    }
}

fn is_tuned(bench: &Bench, materials: &[Barcode]) -> bool {
    bench.assets.tuned().any(|it| materials.contains(it))
}

/// A library keeps all that it decodes, and the session's would come to hold the whole workspace.
fn apart(assets: &Assets) -> Assets {
    assets.carried_to(Arc::new(Library::new(assets.library().pallets().to_vec())))
}
