//! One marker as a camera is shown it.

use dh_engine::Game;
use dh_geometry::Aabb;
use dh_world::Handle;
use glam::{Vec2, Vec3};
use halcyon::{Color, Rect};

use super::figures::Subject;
use super::index::Entry;
use super::reach::Reach;
use super::rings::Ring;
use super::{PickShape, labels, settings};
use crate::kinds::color_of;

/// Nearer than this many metres, the eye stands in a dot.
const TOO_NEAR: f32 = 0.2;

/// One marker that is shown.
pub(super) struct Mark {
    pub handle: Handle,
    /// Its kind's place in the table.
    pub row: usize,
    pub shape: PickShape,
    /// To its dot, in metres.
    pub distance: f32,
    pub opacity: f32,
    pub color: Color,
    /// A factor on its dot and its name.
    pub size: f32,
    pub naming: Naming,
    pub ring: Option<Ring>,
    /// Where its dot is, if that is in the picture.
    pub pixel: Option<Vec2>,
    pub plate: Option<Rect>,
}

/// When a mark shows a name, as long as its kind's names are on.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Naming {
    /// While it is near, and clear of nearer names.
    IfRoom,
    /// Wherever its dot is, in its dot's colour.
    Always,
    /// The same, with these words in place of its object's name.
    Titled(&'static str),
    Never,
}

pub(super) fn subject<'a>(entry: &Entry, game: &'a Game) -> Option<Subject<'a>> {
    Some(Subject {
        object: game.scene().get(entry.handle)?,
        component: game.scene().library().registry().get(&entry.component)?,
        preferences: &game.preferences,
        dot: 0.0,
        selected: false,
    })
}

/// With the size that its dot has for a camera.
pub(super) fn seen<'a>(entry: &Entry, game: &'a Game, reach: &Reach) -> Option<Subject<'a>> {
    let mut subject = subject(entry, game)?;
    let at = subject.object.pivot();
    subject.dot = dot_pixels(game) * reach.camera.metres_per_pixel(at, reach.size);
    Some(subject)
}

fn dot_pixels(game: &Game) -> f32 {
    2.0 * labels::DOT_RADIUS * game.preferences.number(&settings::SIZE)
}

/// There is none for a marker that the eye stands in, as it does in the spawn point on entering.
pub(super) fn mark(entry: &Entry, game: &Game, reach: &Reach) -> Option<Mark> {
    let (camera, subject) = (&reach.camera, seen(entry, game, reach)?);
    let (at, dot) = (subject.object.pivot(), dot_pixels(game));
    let shape = (entry.kind.body)(&subject);
    let holds_the_eye = match shape {
        PickShape::Ball { center, .. } => center.distance(camera.eye) < TOO_NEAR,
        PickShape::Box { world } => {
            let eye = world.inverse().transform_point3(camera.eye);
            eye.abs().cmplt(Vec3::splat(0.5)).all()
        }
        PickShape::Volume { .. } => false,
    };
    let rect = game.view.rect();
    let pixel = (camera.project(at, reach.size)).map(|pixel| rect.min + pixel);
    let is_ahead = (at - camera.eye).dot(camera.forward()) > 0.0;
    let named = subject.component.marker.as_ref().and_then(color_of);
    (!holds_the_eye).then(|| Mark {
        handle: entry.handle,
        row: entry.row,
        shape,
        distance: reach.distance(&Aabb::new(at, at)),
        opacity: 1.0,
        color: named.unwrap_or_else(|| game.preferences.color(entry.kind.color)),
        size: 1.0,
        naming: Naming::IfRoom,
        ring: None,
        pixel: pixel.filter(|pixel| is_ahead && rect.expand(dot).contains(*pixel)),
        plate: None,
    })
}
