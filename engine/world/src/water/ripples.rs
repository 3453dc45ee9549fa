//! Where things have lately entered the water or moved through its surface, as one session sees them.

use dh_geometry::Aabb;
use glam::{Vec3, Vec3Swizzles};
use rustc_hash::FxHashMap;

use super::Waters;
use crate::{Cursor, Delta, Handle, ObjectKind, PawnState, Scene};

/// Metres that a thing goes through the water from one ripple to the next.
const SPACING: f32 = 0.6;
/// The metres a second that make the strongest ripple.
const HARDEST: f32 = 6.0;

/// A ring that spreads over the water. It is only seen, and moves nothing.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Ripple {
    /// Its middle, on the surface.
    pub position: Vec3,
    /// When it began, by the water clock.
    pub born: f64,
    /// The radius of what made it, in metres.
    pub radius: f32,
    /// From 0 to 1.
    pub strength: f32,
}

impl Ripple {
    /// The seconds that one lasts.
    pub const LIFE: f64 = 3.0;
    /// The most that there are at once.
    pub const MOST: usize = 32;

    /// One that no body made, for a caller of the renderer to show.
    pub fn new(position: Vec3, born: f64, radius: f32, strength: f32) -> Self {
        Self {
            position,
            born,
            radius,
            strength,
        }
    }
}

#[derive(Default)]
pub(crate) struct Ripples {
    /// Oldest first.
    recent: Vec<Ripple>,
    /// By what moves, which for this session's own body is nothing.
    wakes: FxHashMap<Option<Handle>, Wake>,
    cursor: Cursor,
}

#[derive(Clone, Copy)]
struct Wake {
    place: Vec3,
    seen: f64,
    /// Whether it was above, through or under the surface: 1, 0 or -1.
    side: i8,
    /// How far it has gone through the water since its last ripple.
    travel: f32,
}

impl Ripples {
    pub(crate) fn recent(&self) -> &[Ripple] {
        &self.recent
    }

    /// Looks at the props and the bodies that have moved, and at this session's own.
    pub(crate) fn watch(
        &mut self,
        (scene, waters): (&Scene, &Waters),
        own: Option<PawnState>,
        now: f64,
    ) {
        (self.recent).retain(|it| (-1.0..Ripple::LIFE).contains(&(now - it.born)));
        let (Delta::Some(handles), false) = (scene.changes(&mut self.cursor), waters.is_empty())
        else {
            self.recent.clear();
            return self.wakes.clear();
        };
        let moved = handles.iter().filter_map(|&handle| {
            let object = scene.get(handle)?;
            let stirs = object.is_prop() || object.kind() == ObjectKind::Player;
            Some((Some(handle), object.bounds().filter(|_| stirs)?))
        });
        let own = own.map(|pawn| {
            let side = Vec3::new(PawnState::RADIUS, 0.0, PawnState::RADIUS);
            (None, Aabb::new(pawn.feet - side, pawn.eye + side))
        });
        for (who, bounds) in moved.chain(own) {
            self.stir((scene, waters), who, bounds, now);
        }
    }

    fn stir(
        &mut self,
        (scene, waters): (&Scene, &Waters),
        who: Option<Handle>,
        bounds: Aabb,
        now: f64,
    ) {
        let place = bounds.center();
        let water = waters
            .column(scene, place)
            .map(|it| (it.flow, it.felt(now).surface));
        let side = water.map_or(1, |(_, surface)| {
            i8::from(bounds.min.y > surface) - i8::from(bounds.max.y < surface)
        });
        let mut wake = Wake {
            place,
            seen: now,
            side,
            travel: 0.0,
        };
        if let (Some(last), Some((flow, surface))) = (self.wakes.get(&who), water) {
            if now <= last.seen {
                return;
            }
            // One that has slept was not in the current all that while.
            let seconds = ((now - last.seen) as f32).min(0.25);
            let way = place - last.place - Vec3::new(flow.x, 0.0, flow.y) * seconds;
            let has_crossed = side != last.side && last.side != 0;
            wake.travel = (last.travel + way.xz().length()) * f32::from(side == 0);
            if has_crossed || wake.travel > SPACING {
                wake.travel = 0.0;
                if self.recent.len() == Ripple::MOST {
                    self.recent.remove(0);
                }
                self.recent.push(Ripple {
                    position: place.with_y(surface),
                    born: now,
                    radius: bounds.size().xz().max_element() / 2.0,
                    strength: (way.length() / seconds / HARDEST).min(1.0),
                });
            }
        }
        self.wakes.insert(who, wake);
    }
}
