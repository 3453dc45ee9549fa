//! The meshes of brushes, shared by all that state the same faces.
//!
//! So a brush keeps its mesh through a move, a rename and a Build, a server and its replica make
//! one between them, and copies are drawn as instances.

use std::sync::{Arc, LazyLock, Mutex, PoisonError, Weak};

use dh_content::{BrushShape, Component, Described, ModelMesh, Origin, brush};
use rustc_hash::FxHashMap;

#[derive(Default)]
struct Made {
    meshes: FxHashMap<blake3::Hash, Weak<ModelMesh>>,
    /// The count at which those that nothing holds are next forgotten.
    sweep_at: usize,
}

static MADE: LazyLock<Mutex<Made>> = LazyLock::new(Mutex::default);

/// The mesh of the `dh.brush` among some components, unless there is none or it is no solid.
pub(super) fn among(components: &[Component], origin: Option<&Origin>) -> Option<Arc<ModelMesh>> {
    let stated = components.iter().find(|it| &*it.kind == BrushShape::KIND)?;
    let worn = origin.map_or(&[][..], |it| &it.materials);
    let key = blake3::hash(&postcard::to_extend(&(&stated.fields, worn), Vec::new()).ok()?);
    let made = || MADE.lock().unwrap_or_else(PoisonError::into_inner);
    let known = made().meshes.get(&key).and_then(Weak::upgrade);
    if known.is_some() {
        return known;
    }
    let mut mesh = brush::mesh_of(&BrushShape::read(stated).solid().ok()?);
    if let Some(origin) = origin {
        origin.dress(&mut mesh);
    }
    let mesh = Arc::new(mesh);
    let mut made = made();
    if made.meshes.len() >= made.sweep_at {
        made.meshes.retain(|_, mesh| mesh.strong_count() > 0);
        made.sweep_at = 2 * made.meshes.len() + 256;
    }
    // Another thread may have made it meanwhile.
    let entry = made.meshes.entry(key).or_default();
    entry.upgrade().or_else(|| {
        *entry = Arc::downgrade(&mesh);
        Some(mesh)
    })
}
