//! Chooses the patches that a view draws the zones with: a quadtree whose levels morph into each other.

use dh_geometry::water::{Area, Grid, TILE};
use dh_geometry::{Aabb, Projection};
use dh_world::Waters;
use glam::{UVec2, Vec2, Vec3, Vec3Swizzles};

use crate::View;
use crate::viewpoint::Viewpoint;

/// The finest cells are no more metres wide, which the shortest waves need.
const FINEST: f32 = 0.5;
/// The coarsest are no more texels wide, so that a vertex finds the level of a river between it and the next.
const COARSEST: f32 = 8.0;
/// How far a level reaches, and where it starts to morph, in its own patches. A finer neighbour ends
/// within half the reach and a diagonal, so this level has not begun to morph where the two meet.
const REACH: f32 = 4.0;
const MORPH: f32 = 3.45;
/// An orthographic view's cells are at least this many pixels wide.
const PLAN_PIXELS: f32 = 8.0;

/// The patches that one view draws the zones' water with.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct WaterMesh {
    /// Those that are in view and not all dry, by zone and then from near to far.
    pub patches: Vec<WaterPatch>,
    /// Of each zone that holds a body, from the finest.
    pub levels: Vec<WaterLevel>,
}

/// A square of [`WaterMesh::CELLS`] cells each way.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct WaterPatch {
    /// Its zone's place in [`Waters::zones`].
    pub zone: usize,
    /// 0 is the finest.
    pub level: u32,
    /// Where it lies. It may reach past its zone.
    pub area: Area,
    /// The lowest and the highest rest of the bodies that may lie in it.
    pub heights: [f32; 2],
    /// In the finest cells, from the zone's corner.
    pub(super) corner: UVec2,
}

/// One level of detail of one zone.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct WaterLevel {
    /// Its zone's place in [`Waters::zones`].
    pub zone: usize,
    /// 0 is the finest.
    pub level: u32,
    /// The metres between its vertices.
    pub cell: f32,
    /// The radius about the eye, on the ground plane, at which it starts to turn into the next level.
    pub morph_start: f32,
    /// The radius at which it has done so. It is infinite for the coarsest, and 0 if the eye is too high.
    pub range: f32,
    /// The height of the zone's water that is nearest to the eye's.
    pub height: f32,
}

impl WaterLevel {
    /// The distance from the eye at which it starts to morph, and one over the metres that this takes.
    pub(super) fn band(&self) -> Vec2 {
        let side = self.cell * WaterMesh::CELLS as f32;
        let rate = f32::from(self.range.is_finite()) / ((REACH - MORPH) * side);
        // A little early, so that rounding leaves no vertex short of its neighbour's.
        Vec2::new(MORPH * side, rate * 1.01)
    }
}

impl WaterMesh {
    /// The cells along a patch.
    pub const CELLS: u32 = 16;

    /// What a view draws. It needs no device, and folds the tiles that it has to look at.
    pub fn select(waters: &Waters, view: &View) -> Self {
        let mut mesh = Self::default();
        let viewpoint = Viewpoint::of_view(view, view.size.max(UVec2::ONE));
        for index in 0..waters.zones().len() {
            if let Some(tree) = Tree::new(waters, index, view, &viewpoint) {
                tree.add_to(&mut mesh);
            }
        }
        mesh
    }

    /// The triangles of all the patches.
    pub fn triangles(&self) -> u64 {
        self.patches.len() as u64 * u64::from(2 * Self::CELLS * Self::CELLS)
    }

    /// The vertices of all the patches.
    pub fn vertices(&self) -> u64 {
        self.patches.len() as u64 * u64::from((Self::CELLS + 1).pow(2))
    }
}

/// The metres between the vertices of a zone's finest level: a texel, halved as often as it takes.
pub(super) fn finest_cell(grid: &Grid) -> f32 {
    let texel = grid.metres_per_texel();
    texel * (FINEST / texel).log2().floor().exp2()
}

/// The tiles that hold some of an area.
pub(super) fn tiles_under(grid: &Grid, area: Area) -> impl Iterator<Item = UVec2> + use<> {
    let side = grid.metres_per_texel() * TILE as f32;
    let tile = |place: Vec2| (((place - grid.area().min) / side).as_uvec2()).min(grid.tiles() - 1);
    let (first, last) = (tile(area.min), tile(area.max));
    (first.y..=last.y).flat_map(move |row| (first.x..=last.x).map(move |it| UVec2::new(it, row)))
}

struct Tree<'a> {
    waters: &'a Waters,
    zone: usize,
    grid: Grid,
    viewpoint: &'a Viewpoint,
    eye: Vec3,
    /// Where each body may be, its levels, and how far its waves move it.
    bodies: Vec<(Area, [f32; 2], f32)>,
    /// All distances are taken to this one height, so that they are the same on both sides of an edge.
    height: f32,
    cell: f32,
    top: u32,
    /// An orthographic view's one level.
    only: Option<u32>,
}

impl<'a> Tree<'a> {
    fn new(waters: &'a Waters, zone: usize, view: &View, viewpoint: &'a Viewpoint) -> Option<Self> {
        let (sea, grid) = (&waters.zones()[zone].sea, waters.zones()[zone].field.grid());
        let held = waters.bodies().filter(|(_, it)| grid.holds(&it.body));
        let bodies = Vec::from_iter(held.map(|(_, it)| {
            // Joining moves a level by up to a metre, and a crest leans by up to twice its height.
            let moved = 1.0 + 2.0 * sea.reach() * it.water.wave_scale;
            let area = it.body.area().grown(grid.metres_per_texel());
            (area, it.body.levels(), moved)
        }));
        let eye = view.camera.eye;
        let heights = (bodies.iter()).map(|(_, [low, high], _)| eye.y.max(*low).min(*high));
        let height = heights.min_by(|a, b| (a - eye.y).abs().total_cmp(&(b - eye.y).abs()))?;
        let cell = finest_cell(&grid);
        let top = (COARSEST * grid.metres_per_texel() / cell).log2().round() as u32;
        let only = match view.camera.projection {
            Projection::Perspective { .. } => None,
            Projection::Orthographic { height } => {
                let wanted = PLAN_PIXELS * height / view.size.y.max(1) as f32;
                Some(((wanted / cell).log2().ceil() as u32).min(top))
            }
        };
        Some(Self {
            waters,
            zone,
            grid,
            viewpoint,
            eye,
            bodies,
            height,
            cell,
            top: only.unwrap_or(top),
            only,
        })
    }

    fn add_to(&self, mesh: &mut WaterMesh) {
        let gap = self.eye.y - self.height;
        let levels = (self.only.unwrap_or(0)..=self.top).map(|level| {
            let radius = |patches: f32| match level == self.top {
                true => f32::INFINITY,
                false => ((patches * self.side(level)).powi(2) - gap * gap)
                    .max(0.0)
                    .sqrt(),
            };
            WaterLevel {
                zone: self.zone,
                level,
                cell: self.cell * (1 << level) as f32,
                morph_start: radius(MORPH),
                range: radius(REACH),
                height: self.height,
            }
        });
        mesh.levels.extend(levels);

        let first = mesh.patches.len();
        let cells = (self.grid.extent.xz() / self.cell).ceil().as_uvec2();
        let root = (cells.max_element().div_ceil(WaterMesh::CELLS)).next_power_of_two();
        self.visit(UVec2::ZERO, root.ilog2().max(self.top), &mut mesh.patches);
        let distance = |patch: &WaterPatch| self.distance(patch.area);
        mesh.patches[first..].sort_by(|near, far| distance(near).total_cmp(&distance(far)));
    }

    fn side(&self, level: u32) -> f32 {
        self.cell * (WaterMesh::CELLS << level) as f32
    }

    fn distance(&self, area: Area) -> f32 {
        let nearest = self.eye.xz().clamp(area.min, area.max);
        self.eye
            .distance(Vec3::new(nearest.x, self.height, nearest.y))
    }

    fn visit(&self, corner: UVec2, level: u32, patches: &mut Vec<WaterPatch>) {
        let zone = self.grid.area();
        let min = zone.min + corner.as_vec2() * self.cell;
        let max = min + self.side(level);
        let area = Area { min, max };
        let near = self.bodies.iter().filter(|it| it.0.intersects(&area));
        let merged = near.map(|it| (it.1, it.2)).reduce(|(one, a), (other, b)| {
            ([one[0].min(other[0]), one[1].max(other[1])], a.max(b))
        });
        let Some((heights, moved)) = merged.filter(|_| min.cmplt(zone.max).all()) else {
            return;
        };
        let (low, high) = (min.extend(heights[0]), max.extend(heights[1]));
        if !(self.viewpoint).sees(&Aabb::new(low.xzy() - moved, high.xzy() + moved)) {
            return;
        }
        let is_near = || level > 0 && self.distance(area) < REACH * self.side(level - 1);
        if level > self.top || (self.only.is_none() && is_near()) {
            for step in [UVec2::ZERO, UVec2::X, UVec2::Y, UVec2::ONE] {
                let corner = corner + step * (WaterMesh::CELLS << (level - 1));
                self.visit(corner, level - 1, patches);
            }
        } else if self.is_wet(area) {
            patches.push(WaterPatch {
                zone: self.zone,
                level,
                area,
                heights,
                corner,
            });
        }
    }

    fn is_wet(&self, area: Area) -> bool {
        let field = &self.waters.zones()[self.zone].field;
        let inner = area.grown(-0.25 * self.cell);
        tiles_under(&self.grid, inner).any(|tile| field.tile(tile).is_some())
    }
}
