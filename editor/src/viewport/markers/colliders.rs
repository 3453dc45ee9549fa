//! Colliders as wireframes: every shape in the colour of its state.

use std::hash::BuildHasher;
use std::sync::{Arc, Weak};

use dh_content::{ColliderState, ModelMesh};
use dh_engine::{Preference, Preferences, preferences};
use dh_geometry::Aabb;
use dh_world::{Handle, Object, Shape, Solid, hull_edges};
use glam::{Affine3A, Vec3};
use halcyon::Color;
use rustc_hash::{FxHashMap, FxHashSet};

use super::figures::Subject;
use super::lines::{Lines, Stroke};
use super::reach::{Reach, keep_first, opacity};
use super::{Overlay, PickShape};

preferences! {
    pub(super) const PREFERENCES;
    /// The wireframe of a collider that blocks.
    SOLID: Color = Preference::color("client.editor.collider.solidColor", [110, 225, 120, 170]);
    /// The wireframe of a selected collider that blocks.
    SELECTED: Color = Preference::color("client.editor.collider.selectedColor", [130, 200, 255, 200]);
    /// The wireframe of a trigger, and the dot of a collider with nothing drawn.
    pub(super) TRIGGER: Color = Preference::color("client.editor.collider.triggerColor", [255, 205, 90, 220]);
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

type Edges = Vec<[Vec3; 2]>;

#[derive(Default)]
pub(super) struct Colliders {
    /// By the mesh's address, which stays its own while the entry points at it. A drag of a brush
    /// makes a mesh for every step, and none of those may be kept alive.
    edges: FxHashMap<(usize, bool), (Weak<ModelMesh>, Edges)>,
    /// By the hash of the hull's points.
    hulls: FxHashMap<u64, Edges>,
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
        if let Some(bounds) = object
            .bounds()
            .filter(|_| object.collider_state() != ColliderState::Off)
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
    let Some(object) = scene.get(handle).filter(|object| object.active()) else {
        return;
    };
    lines.stroke = stroke(object, solid, preferences).faded(opacity);
    for each in object.collider_solids() {
        match each {
            Solid::Hull(world, points) => {
                lines.place(world);
                let edges = overlay.colliders.hull_of(points);
                edges.iter().for_each(|&[from, to]| lines.line(from, to));
            }
            _ => outline(lines, each),
        }
    }
    let Some(shape) = object.collider_geometry().and(object.shape()) else {
        return;
    };
    if let Shape::Mesh(mesh) = shape {
        let left = (preferences.number(&EDGE_BUDGET) as usize).saturating_sub(overlay.edges_spent);
        let is_hull = scene.collides_by_hull(handle);
        // A mesh has more edges than triangles, so a large one is refused without being read.
        if object.collider_state() != ColliderState::Off
            && (is_hull || mesh.mesh.triangle_count() <= left)
            && let edges = overlay.colliders.edges_of(mesh, is_hull)
            && edges.len() <= left
        {
            overlay.edges_spent += edges.len();
            lines.place(object.world());
            return edges.iter().for_each(|&[from, to]| lines.line(from, to));
        }
        lines.stroke.dashes = Some((preferences.number(&DASH), preferences.number(&DASH_GAP)));
    }
    lines.place(object.world() * cube_around(shape.bounds()));
    lines.cube();
}

/// What a collider with nothing drawn is picked by.
pub(super) fn region(subject: &Subject) -> PickShape {
    let object = subject.object;
    let mut solids = object.collider_solids();
    let world = match (solids.next(), solids.next()) {
        (Some(Solid::Box(world)), None) => world,
        _ => cube_around((object.collider_bounds()).unwrap_or(Aabb::from_points([object.pivot()]))),
    };
    PickShape::Volume { world }
}

/// The shapes of a collider with nothing drawn. Those of the selection are drawn with the rest of it.
pub(super) fn figure(lines: &mut Lines, subject: &Subject) {
    if !subject.selected {
        let opacity = lines.stroke.color.alpha;
        lines.stroke = stroke(subject.object, &SOLID, subject.preferences).faded(opacity);
        (subject.object.collider_solids()).for_each(|solid| outline(lines, solid));
    }
}

fn stroke(object: &Object, solid: &Preference<Color>, preferences: &Preferences) -> Stroke {
    let color = match object.collider_state() {
        ColliderState::Solid => solid,
        ColliderState::Trigger => &TRIGGER,
        _ => &OFF,
    };
    Stroke::new(preferences.number(&WIDTH), preferences.color(color))
}

/// A hull, whose edges are costly to find, is drawn as its bounds.
fn outline(lines: &mut Lines, solid: Solid) {
    let ([low, high], radius) = match solid {
        Solid::Round { ends, radius } => (ends, radius),
        Solid::Box(world) => {
            lines.place(world);
            return lines.cube();
        }
        Solid::Hull(..) => {
            lines.place(cube_around(solid.bounds()));
            return lines.cube();
        }
    };
    let axis = (high - low).normalize_or(Vec3::Y);
    let (one, other) = axis.any_orthonormal_pair();
    let [up, one, other] = [axis, one, other].map(|way| way * radius);
    lines.place(Affine3A::IDENTITY);
    lines.arc(low, one, other, 1.0);
    for side in [one, other] {
        lines.arc(high, side, up, 0.5);
        lines.arc(low, side, -up, 0.5);
    }
    if low != high {
        lines.arc(high, one, other, 1.0);
        for side in [one, other, -one, -other] {
            lines.line(low + side, high + side);
        }
    }
}

/// From the unit cube to a box.
fn cube_around(bounds: Aabb) -> Affine3A {
    Affine3A::from_translation(bounds.center()) * Affine3A::from_scale(bounds.size())
}

impl Colliders {
    fn hull_of(&mut self, points: &[Vec3]) -> &[[Vec3; 2]] {
        let hasher = self.hulls.hasher();
        let mix =
            |hash: u64, point: &Vec3| hasher.hash_one((hash, point.to_array().map(f32::to_bits)));
        let key = points.iter().fold(0, mix);
        (self.hulls.entry(key)).or_insert_with(|| hull_edges(points.iter().copied()))
    }

    /// Each edge once, however many triangles and seams share it. Or else the edges of its hull.
    fn edges_of(&mut self, mesh: &Arc<ModelMesh>, is_hull: bool) -> &[[Vec3; 2]] {
        let key = (Arc::as_ptr(mesh).addr(), is_hull);
        if !self.edges.contains_key(&key) {
            self.edges.retain(|_, (mesh, _)| mesh.strong_count() > 0);
        }
        let entry = self.edges.entry(key);
        let (_, edges) = entry.or_insert_with(|| {
            if is_hull {
                let corners = mesh.mesh.vertices.iter().map(|vertex| vertex.position);
                return (Arc::downgrade(mesh), hull_edges(corners));
            }
            let mut seen = FxHashSet::default();
            let all = (mesh.mesh.triangles()).flat_map(|[a, b, c]| [[a, b], [b, c], [c, a]]);
            let distinct = all.filter(|edge| {
                let [from, to] = edge.map(|end| end.to_array().map(f32::to_bits));
                from != to && seen.insert((from.min(to), from.max(to)))
            });
            (Arc::downgrade(mesh), distinct.collect())
        });
        edges
    }
}
