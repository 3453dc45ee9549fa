//! The edges of the selected brushes, and the ghosts of those that a gesture is about to make.

use dh_content::brush::Brush;
use dh_engine::{Game, Preference, preferences};
use dh_geometry::{Camera, Projection};
use glam::{DVec3, Vec3};
use halcyon::{Color, Style, Ui};

use super::tool::Brushing;
use crate::editor::Editor;
use crate::viewport::markers::{Lens, Lines};
use crate::viewport::tools::{Pen, Stroke};

preferences! {
    pub(super) const PREFERENCES;
    /// The edges of the selected brushes.
    COLOR: Color = Preference::color("client.editor.brush.edgeColor", [255, 255, 255, 230]);
}

const WIDTH: f32 = 1.25;
/// The opacity of an edge on the far side of its solid.
const FAR: f32 = 0.25;

/// A box shows its edges only in the Brush tool, where it can be reshaped.
pub(crate) fn draw(ui: &mut Ui, editor: &mut Editor, game: &Game) {
    let (scene, lens) = (game.scene(), Lens::of(game));
    let with_boxes = editor.tools.get::<Brushing>().is_some();
    let viewport = &mut editor.viewport;
    viewport.solids.follow(scene, &editor.selection);
    let stroke = Stroke::new(WIDTH, game.preferences.color(&COLOR));
    (ui.keyed("brushEdges")).canvas(Style::new().at(lens.rect), |painter| {
        let mut lines = Lines::new(painter, lens);
        for solid in viewport.solids.chosen() {
            let Some(object) = (scene.get(solid.handle))
                .filter(|it| (with_boxes || it.is_brush()) && it.active())
                .filter(|_| !viewport.hiding.is_hidden(solid.handle))
            else {
                continue;
            };
            // A drag or play may be showing it away from where the map has it.
            let shown = object.world() * solid.to_own;
            let normals = shown.matrix3.inverse().transpose();
            for edge in &solid.edges {
                let [from, to] = edge.ends.map(|end| shown.transform_point3(end.as_vec3()));
                let is_near = edge.faces.iter().any(|face| {
                    let normal = solid.brush.faces()[*face].plane.normal().as_vec3();
                    faces_eye(&lens.camera, from, normals * normal)
                });
                lines.stroke = stroke.faded(if is_near { 1.0 } else { FAR });
                lines.line(from, to);
            }
        }
    });
}

/// The one direction of sight in an orthographic view.
pub(super) fn flat_sight(camera: &Camera) -> Option<Vec3> {
    matches!(camera.projection, Projection::Orthographic { .. }).then(|| camera.forward())
}

/// Whether a face through this point is seen from its front. Edge-on, it is not.
pub(super) fn faces_eye(camera: &Camera, point: Vec3, normal: Vec3) -> bool {
    let sight = flat_sight(camera).unwrap_or_else(|| (point - camera.eye).normalize_or_zero());
    sight.dot(normal) < -1e-3
}

pub(super) fn polygon(brush: &Brush, face: usize) -> impl Iterator<Item = Vec3> + Clone {
    brush.polygon(face).map(|corner: DVec3| corner.as_vec3())
}

/// A solid that is not in the map: tinted glass, lit from above so that its faces differ.
pub(super) fn ghost(pen: &mut Pen, camera: &Camera, brush: &Brush, color: Color) {
    for (index, face) in brush.faces().iter().enumerate() {
        let (on, normal) = (brush.vertices()[face.corners[0]], face.plane.normal());
        let mut stroke = Stroke::new(1.5, color);
        if faces_eye(camera, on.as_vec3(), normal.as_vec3()) {
            let light = normal.dot(DVec3::new(0.3, 0.9, 0.1)) as f32;
            pen.polygon(polygon(brush, index), color.with_alpha(0.22 + 0.14 * light));
        } else {
            stroke = Stroke::new(1.0, color).faded(FAR / 2.0);
        }
        pen.outline(polygon(brush, index), stroke);
    }
}
