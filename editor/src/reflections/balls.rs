//! The mirror ball at each probe's capture point: which are shown, and what a click lands on.

use dh_engine::{Game, Preference, preferences};
use dh_world::Handle;
use glam::Vec3;

use crate::viewport::markers::PickShape;

preferences! {
    pub(super) const PREFERENCES;
    /// The radius of a reflection probe's mirror ball, in metres.
    RADIUS: f32 = Preference::number("client.editor.reflectionProbeBallRadius", 0.25, 0.01, 5.0);
}

/// Gives a ball to each probe among the objects that are marked, for this frame.
pub(crate) fn show(game: &mut Game, marked: impl Iterator<Item = Handle>) {
    let radius = game.preferences.number(&RADIUS);
    game.show_mirror_balls(marked, radius);
}

/// An object's ball, if it is a probe. From inside, a ball is neither seen nor picked.
pub(crate) fn shape(object: Handle, game: &Game, eye: Vec3) -> Option<PickShape> {
    let center = game.scene().get(object)?.capture_point()?;
    let radius = game.preferences.number(&RADIUS);
    (center.distance(eye) > radius).then_some(PickShape::Ball { center, radius })
}
