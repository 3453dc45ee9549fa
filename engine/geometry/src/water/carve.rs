//! What bodies of water do to the ground. It is a function of the bare ground, so it is never stacked.

use glam::{FloatExt, Vec2, Vec3Swizzles};

use super::body::Patch;
use super::{Area, Body, Kind, bowl, smooth};

/// A bank is never narrower, in metres.
const LEAST_BANK: f32 = 0.01;
/// A bed's paint runs out over this share of the bank.
const PAINTED_BANK: f32 = 0.4;

/// What all bodies make of the ground at one place.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Bed {
    /// Metres to add to the ground's height. It is exactly zero away from water.
    pub delta: f32,
    /// The index of the body whose bed this mostly is, and how much so, from 0 to 1.
    pub owner: Option<(usize, f32)>,
}

/// Carves many places of one area, at the cost of what is near it.
pub struct Carver<'a>(Vec<(usize, Patch<'a>)>);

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
        let carving = bodies.into_iter().enumerate().filter(|it| it.1.carves());
        let patch =
            |(index, body): (usize, &'a Body)| Some((index, body.patch(area, body.bank())?));
        Self(carving.filter_map(patch).collect())
    }

    /// Whether it leaves the whole area alone.
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// The bed at a place in the area, given the height of the ground without any water.
    pub fn at(&self, place: Vec2, ground: f32) -> Bed {
        let mut owner: Option<(usize, f32)> = None;
        let mut pulls = Vec::new();
        for (index, patch) in &self.0 {
            let (body, Some(reading)) = (patch.body, patch.at(place)) else {
                continue;
            };
            let out = (-reading.shore).max(body.beyond(place)) / body.bank();
            let strength = body.plan.carve.min(1.0);
            let hold = strength * (1.0 - bowl(out));
            pulls.push((body.kind(), reading.level - reading.depth, hold));
            let paint = strength * (1.0 - smooth(out / PAINTED_BANK));
            if paint > owner.map_or(0.0, |it| it.1) {
                owner = Some((*index, paint));
            }
        }
        // Low ground is banked up to hold the water. All cuts come after, so no bank dams a mouth.
        let holding = pulls.iter().filter(|pull| pull.0 != Kind::Ocean);
        let banked = holding.fold(ground, |most, &(_, bed, hold)| {
            most.max(ground.lerp(bed, hold))
        });
        let cut = (pulls.iter()).fold(banked, |least, &(_, bed, hold)| {
            least.min(banked.lerp(bed, hold))
        });
        Bed {
            delta: cut - ground,
            owner,
        }
    }
}
