//! What bodies of water do to the ground. It is a function of the bare ground, so it is never stacked.

use glam::{FloatExt, Vec2, Vec3Swizzles};

use super::body::Patch;
use super::fold::JOINED;
use super::{Area, Body, Kind, bowl, smooth};

/// A bank is never narrower, in metres.
const LEAST_BANK: f32 = 0.01;
/// A bed's paint runs out over this share of the bank.
const PAINTED_BANK: f32 = 0.4;
/// Ground that is this many metres under the water that a body joins is not banked up.
const DROWNED: f32 = 0.25;

/// What all bodies make of the ground at one place.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Bed {
    /// Metres to add to the ground's height. It is exactly zero away from water.
    pub delta: f32,
    /// The index of the body whose bed this mostly is, and how much so, from 0 to 1.
    pub owner: Option<(usize, f32)>,
}

/// Carves many places of one area, at the cost of what is near it.
pub struct Carver<'a> {
    carving: Vec<(usize, Patch<'a>)>,
    /// Water that leaves the ground alone, such as an ocean with no coast.
    lying: Vec<(usize, Patch<'a>)>,
}

/// The bed at one place, given the height of the ground without any water.
pub fn carve<'a>(bodies: impl IntoIterator<Item = &'a Body>, place: Vec2, ground: f32) -> Bed {
    Carver::new(bodies, Area::around([place])).at(place, ground)
}

impl Body {
    /// Metres beyond its shore that its carve reaches.
    pub fn bank(&self) -> f32 {
        self.plan.bank.max(LEAST_BANK)
    }

    /// Rectangles outside which its carve does nothing. They may overlap.
    pub fn carved_areas(&self) -> Vec<Area> {
        match self.kind() {
            _ if !self.carves() => Vec::new(),
            Kind::River => {
                let around = |step: &[super::Station]| {
                    let reach = step[0].half_width.max(step[1].half_width) + self.bank();
                    Area::around(step.iter().map(|it| it.position.xz())).grown(reach)
                };
                self.knots.windows(2).map(around).collect()
            }
            _ => vec![self.area().grown(self.bank())],
        }
    }

    /// An ocean with no coast would drown all the land.
    fn carves(&self) -> bool {
        self.plan.carve > 0.0 && !self.knots.is_empty()
    }
}

impl<'a> Carver<'a> {
    /// Gathers what bears on an area. The heights do not depend on the order of the bodies.
    pub fn new(bodies: impl IntoIterator<Item = &'a Body>, area: Area) -> Self {
        let patch =
            |(index, body): (usize, &'a Body)| Some((index, body.patch(area, body.bank())?));
        let patches = bodies.into_iter().enumerate().filter_map(patch);
        let (carving, lying) = patches.partition(|it| it.1.body.carves());
        Self { carving, lying }
    }

    /// Whether it leaves the whole area alone.
    pub fn is_empty(&self) -> bool {
        self.carving.is_empty()
    }

    /// The bed at a place in the area, given the height of the ground without any water.
    pub fn at(&self, place: Vec2, ground: f32) -> Bed {
        let mut owner: Option<(usize, f32)> = None;
        let mut pulls = Vec::new();
        for (index, patch) in &self.carving {
            let (body, Some(reading)) = (patch.body, patch.at(place)) else {
                continue;
            };
            let out = (-reading.shore).max(body.beyond(place)) / body.bank();
            let strength = body.plan.carve.min(1.0);
            let hold = strength * (1.0 - bowl(out));
            let lift = match body.kind() {
                Kind::Ocean => 0.0,
                _ => hold * (1.0 - self.drowned(place, ground, reading.level)),
            };
            pulls.push((reading.level - reading.depth, lift, hold));
            let paint = strength * (1.0 - smooth(out / PAINTED_BANK));
            if paint > owner.map_or(0.0, |it| it.1) {
                owner = Some((*index, paint));
            }
        }
        // Low ground is banked up to hold the water. All cuts come after, so no bank dams a mouth.
        let banked = (pulls.iter()).fold(ground, |most, &(bed, lift, _)| {
            most.max(ground.lerp(bed, lift))
        });
        let cut = (pulls.iter()).fold(banked, |least, &(bed, _, hold)| {
            least.min(banked.lerp(bed, hold))
        });
        Bed {
            delta: cut - ground,
            owner,
        }
    }

    /// How far the ground lies under water which joins that of `level`, and would not cut a bank
    /// away again, from 0 to 1.
    fn drowned(&self, place: Vec2, ground: f32, level: f32) -> f32 {
        let shares = self.lying.iter().filter_map(|(_, patch)| {
            let (body, other) = (patch.body, patch.at(place)?);
            let wet = 1.0 - smooth((-other.shore).max(body.beyond(place)) / body.bank());
            let joined = smooth(2.0 - 2.0 * (level - other.level).abs() / JOINED);
            Some(wet * joined * smooth((other.level - ground) / DROWNED))
        });
        shares.fold(0.0, f32::max)
    }
}
