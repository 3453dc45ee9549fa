//! A zone's field: its bodies folded into texels, a tile at a time and only when one is read.

use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, OnceLock};

use bytemuck::{Pod, Zeroable};
use glam::{UVec2, Vec2, Vec3, Vec3Swizzles};

use super::fold::{JOINED, fold};
use super::{Area, Body, Kind};

/// Texels along a tile's side.
pub const TILE: u32 = 32;
/// Texels of land around the water that still name it, so that every cell with a shore has four corners.
const APRON: f32 = 2.0;

/// A tile's texels, in rows along X.
pub type Tile = [Texel; (TILE * TILE) as usize];
/// The height of the ground at a place, where there is any.
pub type Ground = Arc<dyn Fn(Vec2) -> Option<f32> + Send + Sync>;

/// Where a field's texels lie: in a box along the world's axes.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Grid {
    /// The middle of the box.
    pub center: Vec3,
    /// Its full extents.
    pub extent: Vec3,
    /// Texels along its longer level side.
    pub resolution: u32,
}

/// One texel, as a texture holds it: 16 bytes. All zero is dry land.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Pod, Zeroable)]
pub struct Texel {
    /// The surface at rest, in height quanta above the grid's middle.
    pub level: i16,
    /// From there down to the bed, in height quanta. It is negative where the ground stands above.
    pub depth: i16,
    /// The current along X and Z, in [`Texel::FLOW`].
    pub flow: [i16; 2],
    /// From the shore into the water, in [`Texel::SHORE`].
    pub shore: i16,
    /// The multiplier on the sea's waves, in [`Texel::SWELL`].
    pub swell: i16,
    /// The share of it that is water, in [`Texel::COVERAGE`].
    pub coverage: i16,
    /// The number of its body, from 1.
    pub body: u16,
}

impl Texel {
    /// Metres a second in one step of `flow`.
    pub const FLOW: f32 = 1.0 / 1024.0;
    /// Metres in one step of `shore`.
    pub const SHORE: f32 = 1.0 / 512.0;
    /// One step of `swell`.
    pub const SWELL: f32 = 1.0 / 4096.0;
    /// One step of `coverage`.
    pub const COVERAGE: f32 = 1.0 / 16384.0;
}

/// The water at a place, without its waves.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Rest {
    /// The height of the surface.
    pub level: f32,
    /// Metres down to the ground, or with none known, to the bed of the body's profile.
    pub depth: f32,
    /// Metres from the shore into the water.
    pub shore: f32,
    /// The current, in metres a second.
    pub flow: Vec2,
    /// The multiplier on the sea's waves.
    pub swell: f32,
    /// The number of its body.
    pub body: u16,
}

impl Rest {
    /// Whether there is water here, and not the land beside it or over it.
    pub fn is_wet(&self) -> bool {
        self.shore >= 0.0 && self.depth > 0.0
    }
}

impl Grid {
    /// The side of a texel.
    pub fn metres_per_texel(&self) -> f32 {
        self.extent.xz().max_element() / self.resolution as f32
    }

    /// The metres in one step of a stored height.
    pub fn height_quantum(&self) -> f32 {
        self.extent.y / 65536.0
    }

    /// Tiles along X and Z. The last ones may reach past the box.
    pub fn tiles(&self) -> UVec2 {
        let texels = self.extent.xz() / self.metres_per_texel();
        ((texels / TILE as f32 - 1e-4).ceil().as_uvec2()).max(UVec2::ONE)
    }

    /// The size of a texture that holds every tile.
    pub fn bytes(&self) -> u64 {
        let tiles = u64::from(self.tiles().x) * u64::from(self.tiles().y);
        tiles * size_of::<Tile>() as u64
    }

    /// The box from above.
    pub fn area(&self) -> Area {
        Area::around([-0.5, 0.5].map(|end| (self.center + self.extent * end).xz()))
    }

    /// The middle of a texel.
    pub fn place_of(&self, texel: UVec2) -> Vec2 {
        self.area().min + (texel.as_vec2() + 0.5) * self.metres_per_texel()
    }

    /// Whether some of a body's water lies in the box.
    pub fn holds(&self, body: &Body) -> bool {
        let [low, high] = body.levels().map(|it| (it - self.center.y) / self.extent.y);
        low <= 0.5 && high >= -0.5 && body.patch(self.area(), 0.0).is_some()
    }

    fn area_of(&self, tile: UVec2) -> Area {
        Area::around([tile * TILE, (tile + 1) * TILE - 1].map(|it| self.place_of(it)))
    }
}

/// Some bodies over some ground, as texels.
pub struct Field {
    grid: Grid,
    bodies: Vec<(u16, Arc<Body>)>,
    ground: Ground,
    /// Each with its stamp.
    tiles: Vec<(u64, OnceLock<Option<Box<Tile>>>)>,
}

impl Field {
    /// A dry field. The grid has to be one that a zone's rule admits.
    pub fn new(grid: Grid, ground: Ground) -> Self {
        let (count, stamp) = (grid.tiles().element_product(), fresh_stamp());
        Self {
            grid,
            bodies: Vec::new(),
            ground,
            tiles: (0..count).map(|_| (stamp, OnceLock::new())).collect(),
        }
    }

    /// Where its texels lie.
    pub fn grid(&self) -> Grid {
        self.grid
    }

    /// Takes these bodies, each with its number from 1, and forgets the tiles that they change. Two
    /// bodies must always come in the same order.
    pub fn set_bodies(&mut self, mut bodies: Vec<(u16, Arc<Body>)>) {
        bodies.retain(|(_, body)| self.grid.holds(body));
        bodies.sort_by_key(|(_, body)| body.kind() == Kind::River);
        let (apron, mut changed) = (self.apron(), Vec::new());
        let mut older = std::mem::take(&mut self.bodies);
        for (number, body) in &bodies {
            let old = older.iter().position(|it| it.0 == *number);
            match old.map(|index| older.swap_remove(index).1) {
                Some(old) if Arc::ptr_eq(&old, body) => {}
                Some(old) => changed.extend(body.changes_from(&old, apron)),
                None => changed.push(body.area().grown(apron)),
            }
        }
        changed.extend(older.iter().map(|(_, gone)| gone.area().grown(apron)));
        self.bodies = bodies;
        self.forget(&changed);
    }

    /// Takes another ground, which differs from the last only in these areas.
    pub fn set_ground(&mut self, ground: Ground, changed: &[Area]) {
        self.ground = ground;
        self.forget(changed);
    }

    /// A number that changes when a tile may have. No other field's tile ever has it.
    pub fn stamp(&self, tile: UVec2) -> u64 {
        self.tiles[self.index(tile)].0
    }

    /// A tile, unless it is all dry. It is folded now if it has not been since it last changed.
    pub fn tile(&self, tile: UVec2) -> Option<&Tile> {
        let folded = &self.tiles[self.index(tile)].1;
        folded.get_or_init(|| self.fold(tile)).as_deref()
    }

    /// The water at a place, between its four texels. Near a shore, this may be [dry](Rest::is_wet).
    pub fn at(&self, place: Vec2) -> Option<Rest> {
        let (grid, area) = (&self.grid, self.grid.area());
        if !area.contains(place) {
            return None;
        }
        let last = grid.tiles() * TILE - 1;
        let within = ((place - area.min) / grid.metres_per_texel() - 0.5).max(Vec2::ZERO);
        let (first, share) = (within.as_uvec2(), within.fract());
        let corners = [UVec2::ZERO, UVec2::X, UVec2::Y, UVec2::ONE].map(|step| {
            let texel = (first + step).min(last);
            let index = (texel.y % TILE * TILE + texel.x % TILE) as usize;
            (self.tile(texel / TILE)).map_or(Texel::default(), |tile| tile[index])
        });
        if corners.iter().any(|it| it.body == 0) {
            return None;
        }
        let nearest = corners[usize::from(share.x >= 0.5) + 2 * usize::from(share.y >= 0.5)];
        let quantum = grid.height_quantum();
        // No slope of water leads from one body to another that it passes over.
        let is_apart = |it: &Texel| {
            it.body != nearest.body
                && f32::from(it.level.abs_diff(nearest.level)) * quantum > JOINED
        };
        let corners = corners.map(|it| if is_apart(&it) { nearest } else { it });
        let mix = |channel: fn(&Texel) -> i16| {
            let [a, b, c, d] = corners.map(|it| f32::from(channel(&it)));
            let (near, far) = (a + (b - a) * share.x, c + (d - c) * share.x);
            near + (far - near) * share.y
        };
        Some(Rest {
            level: grid.center.y + mix(|it| it.level) * quantum,
            depth: mix(|it| it.depth) * quantum,
            shore: mix(|it| it.shore) * Texel::SHORE,
            flow: Vec2::new(mix(|it| it.flow[0]), mix(|it| it.flow[1])) * Texel::FLOW,
            swell: mix(|it| it.swell) * Texel::SWELL,
            body: nearest.body,
        })
    }

    fn apron(&self) -> f32 {
        APRON * self.grid.metres_per_texel()
    }

    fn index(&self, tile: UVec2) -> usize {
        (tile.y * self.grid.tiles().x + tile.x) as usize
    }

    fn forget(&mut self, areas: &[Area]) {
        let (grid, stamp) = (self.grid, fresh_stamp());
        let tile_of = |place: Vec2| {
            let tile = (place - grid.area().min) / (grid.metres_per_texel() * TILE as f32);
            tile.as_uvec2().min(grid.tiles() - 1)
        };
        let whole = Area::around([grid.area().min, grid.place_of(grid.tiles() * TILE)]);
        for area in areas.iter().filter(|it| it.intersects(&whole)) {
            let (first, last) = (tile_of(area.min), tile_of(area.max));
            for row in first.y..=last.y {
                for column in first.x..=last.x {
                    let index = self.index(UVec2::new(column, row));
                    self.tiles[index] = (stamp, OnceLock::new());
                }
            }
        }
    }

    fn fold(&self, tile: UVec2) -> Option<Box<Tile>> {
        let (grid, apron) = (&self.grid, self.apron());
        let patches = (self.bodies.iter())
            .filter_map(|(number, body)| Some((*number, body.patch(grid.area_of(tile), apron)?)));
        let patches = Vec::from_iter(patches);
        if patches.is_empty() {
            return None;
        }
        let (quantum, side) = (grid.height_quantum(), grid.metres_per_texel());
        let steps = |value: f32, step: f32| (value / step).round() as i16;
        let texels: Tile = std::array::from_fn(|index| {
            let place =
                grid.place_of(tile * TILE + UVec2::new(index as u32 % TILE, index as u32 / TILE));
            let rest = fold(&patches, place, apron, &*self.ground);
            let rest = rest.filter(|it| (it.level - grid.center.y).abs() <= grid.extent.y / 2.0);
            rest.map_or(Texel::default(), |rest| {
                let share =
                    (0.5 + rest.shore / side).clamp(0.0, 1.0) * f32::from(rest.depth >= 0.0);
                Texel {
                    level: steps(rest.level - grid.center.y, quantum),
                    depth: steps(rest.depth, quantum),
                    flow: rest.flow.to_array().map(|it| steps(it, Texel::FLOW)),
                    shore: steps(rest.shore, Texel::SHORE),
                    swell: steps(rest.swell, Texel::SWELL),
                    coverage: steps(share, Texel::COVERAGE),
                    body: rest.body,
                }
            })
        });
        (texels.iter().any(|it| it.body != 0)).then(|| Box::new(texels))
    }
}

fn fresh_stamp() -> u64 {
    static NEXT: AtomicU64 = AtomicU64::new(1);
    NEXT.fetch_add(1, Ordering::Relaxed)
}
