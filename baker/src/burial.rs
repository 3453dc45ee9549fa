//! Tells the points that are inside a solid from those that are merely in the dark.
//!
//! The share of a point's rays that met a back misleads both ways. Solids that overlap show each
//! other their fronts, a two-sided solid has no back, and an awning shows its back to the open air.

use glam::Vec3;

use crate::trace::Tracer;

/// A share of backs past which a point is buried without more ado.
pub(crate) const PLAINLY: f32 = 0.9;
/// A share of backs from which it is worth counting the walls.
pub(crate) const PERHAPS: f32 = 0.02;

/// Whether rays all round leave more solids than they enter. It goes by winding, so that a two-sided
/// solid has an inside too.
pub(crate) fn is_enclosed(tracer: &Tracer, point: Vec3, up: Vec3) -> bool {
    const TURNS: [f32; 6] = [0.3, 1.35, 2.4, 3.45, 4.5, 5.55];
    let (right, ahead) = up.normalize().any_orthonormal_pair();
    let stays_outside = |turn: &&f32| {
        let direction = (right * turn.cos() + ahead * turn.sin() + up * 0.3).normalize();
        let (mut origin, mut depth) = (point, 0);
        for _ in 0..6 {
            let Some(struck) = tracer.cast(origin, direction, f32::MAX) else {
                break;
            };
            depth -= struck.normal.dot(direction).signum() as i32;
            if depth < 0 {
                return false;
            }
            origin += direction * struck.distance;
            origin += direction * tracer.lift(origin);
        }
        true
    };
    TURNS.iter().filter(stays_outside).nth(1).is_none()
}
