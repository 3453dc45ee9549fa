//! The terrain brush: its settings, their keys, and its ring on the ground.

use std::f32::consts::TAU;
use std::fmt;

use dh_engine::{Preference, Preferences, preferences};
use dh_geometry::heightfield::Heightfield;
use dh_world::Object;
use glam::{Vec2, Vec3, Vec3Swizzles};
use halcyon::{Chord, Color, Key, Ui};

use crate::viewport::tools::{Pen, Stroke};

preferences! {
    pub(super) const PREFERENCES;
    /// The terrain brush's radius, in metres. In the tool, [ and ] change it.
    pub(super) RADIUS: f32 = Preference::number("client.editor.terrain.radius", 8.0, 0.25, 512.0);
    /// How fast the terrain brush works. In the tool, - and = change it.
    pub(super) STRENGTH: f32 = Preference::number("client.editor.terrain.strength", 0.5, 0.02, 1.0);
    /// The share of the terrain brush's radius that fades out. In the tool, Shift+[ and Shift+] change it.
    pub(super) FALLOFF: f32 = Preference::number("client.editor.terrain.falloff", 0.8, 0.0, 1.0);
}

/// A radius in cells. A narrower brush would fall between samples, and a wider one would stall.
const CELLS: (f32, f32) = (1.0, 256.0);
const RING_SIDES: usize = 96;

#[derive(Clone, Copy)]
pub(super) struct Brush {
    pub radius: f32,
    pub strength: f32,
    pub falloff: f32,
    /// Metres from one of its terrain's samples to the next.
    pub cell: f32,
}

impl Brush {
    /// The brush as it is on one terrain.
    pub(super) fn on(object: &Object, field: &Heightfield, preferences: &Preferences) -> Self {
        let world = object.world();
        let cell = field.grid().spacing() * world.x_axis.length().max(world.z_axis.length());
        Self {
            radius: (preferences.number(&RADIUS).max(CELLS.0 * cell)).min(CELLS.1 * cell),
            strength: preferences.number(&STRENGTH),
            falloff: preferences.number(&FALLOFF),
            cell,
        }
    }

    /// Draws its rim, and thinly the circle within which it has all its strength.
    pub(super) fn draw(
        &self,
        pen: &mut Pen,
        (object, field): (&Object, &Heightfield),
        centre: Vec3,
        color: Color,
    ) {
        let (world, half) = (object.world(), Vec2::splat(field.grid().size() / 2.0));
        let middle = world.inverse().transform_point3(centre).xz();
        let reach = self.radius / Vec2::new(world.x_axis.length(), world.z_axis.length());
        // Past the edge it goes on level, so that it stays a ring.
        let draped = |place: Vec2| {
            let height = field.height_at(place.clamp(-half, half)).unwrap_or(0.0);
            world.transform_point3(Vec3::new(place.x, height, place.y))
        };
        let ring = |share: f32| {
            let way = |side| Vec2::from_angle(side as f32 / RING_SIDES as f32 * TAU);
            (0..RING_SIDES).map(move |side| draped(middle + way(side) * reach * share))
        };
        pen.outline(ring(1.0), Stroke::new(4.0, Color::BLACK.with_alpha(0.45)));
        pen.outline(ring(1.0), Stroke::new(2.0, color));
        pen.outline(ring(1.0 - self.falloff), Stroke::new(1.0, color).faded(0.8));
        pen.dot(draped(middle), color, false);
    }
}

/// One of the brush's settings, which two keys turn down and up.
#[derive(Clone, Copy)]
pub(super) enum Dial {
    Radius,
    Strength,
    Falloff,
}

impl Dial {
    /// Turns the dials whose keys were pressed, and gives the last.
    pub(super) fn take_keys(ui: &mut Ui, preferences: &mut Preferences) -> Option<Self> {
        let brackets = [Key::LeftBracket, Key::RightBracket].map(Chord::new);
        let mut turned = None;
        for (dial, chords) in [
            (Self::Radius, brackets),
            (Self::Strength, [Key::Minus, Key::Equals].map(Chord::new)),
            (Self::Falloff, brackets.map(Chord::shift)),
        ] {
            for (chord, way) in chords.into_iter().zip([-1.0, 1.0]) {
                if ui.shortcut(chord) {
                    dial.turn(way, preferences);
                    turned = Some(dial);
                }
            }
        }
        turned
    }

    pub(super) fn write(self, preferences: &Preferences, out: &mut fmt::Formatter) -> fmt::Result {
        let number = preferences.number(self.preference());
        match self {
            Self::Radius => write!(out, "Radius {number} m"),
            Self::Strength => write!(out, "Strength {number}"),
            Self::Falloff => write!(out, "Falloff {number}"),
        }
    }

    fn preference(self) -> &'static Preference<f32> {
        match self {
            Self::Radius => &RADIUS,
            Self::Strength => &STRENGTH,
            Self::Falloff => &FALLOFF,
        }
    }

    fn turn(self, way: f64, preferences: &mut Preferences) {
        let now = f64::from(preferences.number(self.preference()));
        let next = match self {
            Self::Radius => (now * 1.25_f64.powf(way)).clamp(0.25, 512.0),
            Self::Strength => (((now * 20.0).round() + way) / 20.0).clamp(0.02, 1.0),
            Self::Falloff => (((now * 10.0).round() + way) / 10.0).clamp(0.0, 1.0),
        };
        preferences.set(self.preference(), (next * 100.0).round() / 100.0);
    }
}
