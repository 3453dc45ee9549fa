//! The water body component: a lake, a river or an ocean, with its curve.

use dh_geometry::water::{Body, Fault, Kind, Plan, Station};
use glam::{Affine3A, Vec2, Vec3};

use crate::{Barcode, Slot, Water, WaterPreset};

crate::choice! {
    /// What a body's curve means.
    pub enum WaterKind {
        /// Level water inside a closed curve.
        Lake = "lake",
        /// Water that runs down an open curve.
        River = "river",
        /// Level water outside a closed coast.
        Ocean = "ocean",
    }
}

crate::component! {
    /// One point of a body's curve, with the profile there.
    "dh.waterBody.point" => pub struct WaterPoint {
        /// Where the surface is, in its object's frame.
        #[unit("m")]
        position: Vec3 = Vec3::ZERO,
        /// From the shore to the full depth, which in a river is its middle.
        #[range(0.0..=1000.0)]
        #[unit("m")]
        half_width: f32 = 3.0,
        /// From the surface to the bed.
        #[range(0.0..=1000.0)]
        #[unit("m")]
        depth: f32 = 2.0,
    }
}

crate::component! {
    /// A lake, a river or an ocean. It is water where a water zone holds it.
    "dh.waterBody" => pub struct WaterBody {
        /// A lake lies inside its curve, a river runs down it, and an ocean lies outside it.
        kind: WaterKind = WaterKind::Lake,
        /// A water material. Unset, it is core's for its kind.
        #[takes(Material)]
        material: Option<Barcode> = None,
        /// The side of the square that the ocean fills, about its position.
        #[range(1.0..=100000.0)]
        #[unit("m")]
        #[when("kind" = "ocean")]
        extent: f32 = 512.0,
        /// How far a carve takes the terrain toward its bed. At 0 it leaves the terrain alone.
        #[range(0.0..=1.0)]
        carve_strength: f32 = 1.0,
        /// How far from the shore a carve has returned to the terrain's own height.
        #[range(0.0..=200.0)]
        #[unit("m")]
        bank_width: f32 = 6.0,
        /// The terrain's material that a carve paints its bed with, by its slot.
        bed_layer: Option<Slot> = None,
        /// Its curve. A lake needs three points, a river two, and an ocean three or none.
        points: Vec<WaterPoint> = Vec::new(),
    }
    marker { "drop" }
}

impl WaterKind {
    /// The preset of its own material.
    pub fn preset(self) -> WaterPreset {
        match self {
            Self::Lake => WaterPreset::Lake,
            Self::River => WaterPreset::River,
            Self::Ocean => WaterPreset::Ocean,
        }
    }
}

impl WaterPoint {
    /// A point with the default profile.
    pub fn at(position: Vec3) -> Self {
        Self {
            position,
            ..Self::default()
        }
    }
}

impl WaterBody {
    /// The material that it names, or else core's for its kind.
    pub fn worn(&self) -> Barcode {
        let path = match self.kind {
            WaterKind::Lake => "materials/water-lake.dh-mat",
            WaterKind::River => "materials/water-river.dh-mat",
            WaterKind::Ocean => "materials/water-ocean.dh-mat",
        };
        (self.material.clone()).unwrap_or_else(|| Barcode::new("core", path))
    }

    /// The body under a transform, with the current and the waves of a material.
    pub fn resolve(&self, world: Affine3A, water: &Water) -> Result<Body, Fault> {
        let station = |point: &WaterPoint| Station {
            position: point.position,
            half_width: point.half_width,
            depth: point.depth,
        };
        let (heading, speed) = water.current();
        let plan = Plan {
            kind: match self.kind {
                WaterKind::Lake => Kind::Lake,
                WaterKind::River => Kind::River,
                WaterKind::Ocean => Kind::Ocean,
            },
            stations: self.points.iter().map(station).collect(),
            extent: self.extent,
            bank: self.bank_width,
            carve: self.carve_strength,
            heading,
            speed,
            wave_scale: water.wave_scale,
        };
        Body::new(plan, world)
    }
}

impl Water {
    /// The current's unit vector on the ground plane, or zero, and its metres a second.
    pub fn current(&self) -> (Vec2, f32) {
        const FASTEST: f32 = 30.0;
        let heading = self.flow.truncate().normalize_or_zero();
        (heading, self.flow.z.clamp(-FASTEST, FASTEST))
    }
}
