//! How the Faces tool shows its selection, what a press would take, and which way a texture runs.

use dh_content::brush::Brush;
use dh_geometry::Projection;
use dh_world::Adjustment;
use glam::DVec3;

use super::drag::{Motion, runs};
use super::tool::{EDGE, Press, Texturing};
use crate::viewport::tools::{Context, Pen, Stroke};

/// Only the latest of more faces than this are drawn. The outline still shows all their brushes.
const MOST_DRAWN: usize = 2048;
/// The length of the texture's axes, in pixels.
const AXIS_LENGTH: f32 = 38.0;

pub(super) fn draw(tool: &Texturing, pen: &mut Pen, cx: &Context) {
    let (picked, accent, highlight) = (&tool.picked, pen.theme().accent, pen.highlight);
    for &face in picked.members().iter().rev().take(MOST_DRAWN) {
        let Some(solid) = picked.solid(face) else {
            continue;
        };
        let corners = solid.polygon(face.index).map(|it| it.as_vec3());
        if !is_toward_eye(solid, face.index, cx) {
            let (stroke, dashes) = (Stroke::new(1.0, accent).faded(0.5), Some((4.0, 4.0)));
            pen.outline(corners, Stroke { dashes, ..stroke });
            continue;
        }
        // While a texture is being moved, it is what one wants to see.
        if !cx.has_gesture() {
            pen.polygon(corners.clone(), accent.with_alpha(0.2));
        }
        pen.outline(corners, Stroke::new(2.5, accent));
    }
    if let Some((solid, face)) = picked
        .active()
        .and_then(|it| picked.solid(it).zip(Some(it)))
    {
        axes(pen, solid, face.index, cx);
    }
    if let Some(Press::Drag(drag)) = &tool.press {
        let (pivot, hand) = (drag.pivot.as_vec3(), drag.hand.as_vec3());
        pen.line(pivot, hand, Stroke::new(1.5, highlight));
        return pen.dot(pivot, highlight, true);
    }
    let Some((face, point)) = tool.hovered else {
        return;
    };
    let Some(solid) = picked.solid(face) else {
        return;
    };
    let corners = solid.polygon(face.index).map(|it| it.as_vec3());
    pen.outline(corners, Stroke::new(1.5, highlight));
    if cx.subtool() == EDGE {
        let [from, to] = Adjustment::nearest_edge(solid, face.index, point).map(|it| it.as_vec3());
        pen.line(from, to, Stroke::new(4.0, highlight));
        pen.dot(from, highlight, true);
    } else if let Some(motion) = Texturing::motion(cx).filter(|it| *it != Motion::Shift) {
        let pivot = motion.pivot(solid, face.index, point);
        pen.dot(pivot.as_vec3(), highlight, true);
    }
}

/// An arrow along U and one along V, in the colours of their fields.
fn axes(pen: &mut Pen, solid: &Brush, face: usize, cx: &Context) {
    if !is_toward_eye(solid, face, cx) {
        return;
    }
    let (side, view) = (&solid.faces()[face], &cx.game.view);
    let (normal, middle) = (side.plane.normal(), solid.face_center(face).as_vec3());
    let size = view.rect().size().max(glam::Vec2::ONE);
    let length = view.camera.metres_per_pixel(middle, size) * AXIS_LENGTH;
    let runs = runs(&side.data.alignment.projection(normal), normal);
    for (run, color) in runs.into_iter().zip(pen.theme().axes) {
        let arm = run.normalize_or_zero().as_vec3() * length;
        let (neck, barb) = (middle + arm * 0.72, arm.cross(normal.as_vec3()) * 0.13);
        pen.line(middle, neck, Stroke::new(2.5, color));
        pen.polygon([neck + barb, middle + arm, neck - barb], color);
    }
}

fn is_toward_eye(solid: &Brush, face: usize, cx: &Context) -> bool {
    let (plane, camera) = (&solid.faces()[face].plane, cx.game.view.camera);
    match camera.projection {
        Projection::Orthographic { .. } => {
            plane.normal().dot(DVec3::from(camera.forward())) < -1e-3
        }
        _ => plane.height(camera.eye.as_dvec3()) > 0.0,
    }
}
