//! Colliders as wireframes: a box's twelve edges, and a mesh's own.

use std::sync::Arc;

use dh_content::ModelMesh;
use dh_engine::{Preference, preferences};
use dh_world::{Handle, Shape};
use glam::{Affine3A, Vec3};
use halcyon::Color;
use rustc_hash::{FxHashMap, FxHashSet};

use super::Overlay;
use super::lines::{Lines, Stroke};
use super::reach::{Reach, keep_first, opacity};

preferences! {
    pub(super) const PREFERENCES;
    /// The wireframe of a collider that blocks.
    SOLID: Color = Preference::color("client.editor.collider.solidColor", [110, 225, 120, 170]);
    /// The wireframe of a selected collider that blocks.
    SELECTED: Color = Preference::color("client.editor.collider.selectedColor", [130, 200, 255, 200]);
    /// The wireframe of a selected collider that is off.
    OFF: Color = Preference::color("client.editor.collider.offColor", [170, 175, 185, 110]);
    /// The width of a collider's lines, in interface pixels.
    WIDTH: f32 = Preference::number("client.editor.collider.lineWidthPx", 1.0, 0.5, 8.0);
    /// The length of a dash of the bounds that stand in for a mesh, in interface pixels.
    DASH: f32 = Preference::number("client.editor.collider.dashPx", 6.0, 2.0, 64.0);
    /// The gap between two dashes, in interface pixels.
    DASH_GAP: f32 = Preference::number("client.editor.collider.dashGapPx", 4.0, 1.0, 64.0);
    /// The most edges of mesh colliders that are drawn. Past it, a mesh is drawn as its bounds.
    EDGE_BUDGET: f32 = Preference::number("client.editor.collider.meshEdgeBudget", 20_000.0, 0.0, 1_000_000.0);
}

/// The most colliders that are drawn of what is near.
const MOST_COLLIDERS: usize = 512;
/// The least opacity of a selected mesh's edges.
const FAINTEST: f32 = 0.04;

#[derive(Default)]
pub(super) struct Colliders {
    /// By the mesh's address, which stays its own while the entry holds it.
    edges: FxHashMap<usize, (Arc<ModelMesh>, Vec<[Vec3; 2]>)>,
    near: Vec<(f32, Handle)>,
}

pub(super) fn selected(lines: &mut Lines, overlay: &mut Overlay) {
    let scene = overlay.game.scene();
    let is_mesh = |handle: Handle| {
        let shape = scene.get(handle).and_then(|object| object.shape());
        matches!(shape, Some(Shape::Mesh(_)))
    };
    // Edges show through everything, so several meshes share the ink of one, or they would bury the picture.
    let meshes = overlay.selected_shapes.iter().filter(|it| is_mesh(**it));
    let share = (meshes.count().max(1) as f32).recip().max(FAINTEST);
    for &handle in overlay.selected_shapes {
        if !(overlay.hidden)(handle) {
            let opacity = if is_mesh(handle) { share } else { 1.0 };
            wireframe(lines, overlay, handle, &SELECTED, opacity);
        }
    }
    overlay.has_drawn_selected_colliders = true;
}

pub(super) fn near(lines: &mut Lines, overlay: &mut Overlay) {
    let game = overlay.game;
    let reach = Reach::new(lines.lens.camera, game);
    let mut near = std::mem::take(&mut overlay.colliders.near);
    near.clear();
    game.scene().overlapping(&reach.region(), |handle, object| {
        if let Some(bounds) = object.bounds().filter(|_| object.solid())
            && let distance = reach.distance(&bounds)
            && distance < reach.metres
            && reach.may_show(bounds.center(), bounds.size().length() / 2.0)
            && !(overlay.hidden)(handle)
        {
            near.push((distance, handle));
        }
    });
    keep_first(&mut near, MOST_COLLIDERS, |(distance, handle)| {
        (*distance, handle.index())
    });
    for &(distance, handle) in &near {
        if !(overlay.has_drawn_selected_colliders && overlay.selected_shapes.contains(&handle)) {
            let opacity = opacity(distance, reach.metres, &game.preferences);
            wireframe(lines, overlay, handle, &SOLID, opacity);
        }
    }
    overlay.colliders.near = near;
}

fn wireframe(
    lines: &mut Lines,
    overlay: &mut Overlay,
    handle: Handle,
    solid: &Preference<Color>,
    opacity: f32,
) {
    let (scene, preferences) = (overlay.game.scene(), &overlay.game.preferences);
    let object = scene.get(handle).filter(|object| object.active());
    let Some((object, shape)) = object.and_then(|object| Some((object, object.shape()?))) else {
        return;
    };
    let color = preferences.color(if object.solid() { solid } else { &OFF });
    lines.stroke = Stroke::new(preferences.number(&WIDTH), color).faded(opacity);
    if let Shape::Mesh(mesh) = shape {
        let left = (preferences.number(&EDGE_BUDGET) as usize).saturating_sub(overlay.edges_spent);
        // A mesh has more edges than triangles, so a large one is refused without being read.
        if object.solid()
            && mesh.mesh.triangle_count() <= left
            && let edges = overlay.colliders.edges_of(mesh)
            && edges.len() <= left
        {
            overlay.edges_spent += edges.len();
            lines.place(object.world());
            return edges.iter().for_each(|&[from, to]| lines.line(from, to));
        }
        lines.stroke.dashes = Some((preferences.number(&DASH), preferences.number(&DASH_GAP)));
    }
    let bounds = shape.bounds();
    let placed = Affine3A::from_translation(bounds.center()) * Affine3A::from_scale(bounds.size());
    lines.place(object.world() * placed);
    lines.cube();
}

impl Colliders {
    /// Each edge once, however many triangles and seams share it.
    fn edges_of(&mut self, mesh: &Arc<ModelMesh>) -> &[[Vec3; 2]] {
        let entry = self.edges.entry(Arc::as_ptr(mesh).addr());
        let (_, edges) = entry.or_insert_with(|| {
            let mut seen = FxHashSet::default();
            let all = (mesh.mesh.triangles()).flat_map(|[a, b, c]| [[a, b], [b, c], [c, a]]);
            let distinct = all.filter(|edge| {
                let [from, to] = edge.map(|end| end.to_array().map(f32::to_bits));
                from != to && seen.insert((from.min(to), from.max(to)))
            });
            (Arc::clone(mesh), distinct.collect())
        });
        edges
    }
}
