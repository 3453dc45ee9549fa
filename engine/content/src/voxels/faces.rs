//! A chunk's faces: those that nothing covers, merged wherever they look alike.

use dh_geometry::Vertex;
use glam::{IVec3, Vec2, Vec3};

use super::forms::Part;
use super::looks::Looks;
use super::{Chunk, ChunkAddress, Container, Finish, Look, Problem};
use crate::VoxelLighting;

const SIDE: usize = Chunk::SIDE as usize;
/// A chunk with a cell of its neighbours on every side.
const WIDE: usize = SIDE + 2;
/// From a cell to the next along each axis.
const STEPS: [usize; 3] = [1, WIDE * WIDE, WIDE];
/// A face's corners along its two axes, anticlockwise from the positive side.
const CORNERS: [[usize; 2]; 4] = [[0, 0], [1, 0], [1, 1], [0, 1]];
/// Stored light alone shows no shape, so each direction is dimmed: -X, +X, -Y, +Y, -Z and +Z.
const SHADES: [f32; 6] = [0.4, 0.4, 0.25, 1.0, 0.62, 0.62];
/// What is left of a corner's light with none to three cubes around it.
const NOOKS: [f32; 4] = [1.0, 0.7, 0.5, 0.35];
/// The share of the sky's light in the deepest cave.
const GLOOM: f32 = 0.03;

/// What faces are wanted for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Purpose {
    /// To be seen in this light.
    Picture(VoxelLighting),
    /// To be run into. They merge whatever their blocks.
    Collision,
}

/// A rectangle, in the container's frame.
#[derive(Clone, Copy, Debug)]
pub struct Face {
    /// Anticlockwise from the front, in metres.
    pub corners: [Vec3; 4],
    /// Its kind of surface.
    pub finish: Finish,
    /// At each corner, the share of the sky's light that arrives, and the light of glowing blocks.
    /// If the second is negative, the face itself glows by that much.
    pub light: [Vec2; 4],
    normal: Vec3,
    /// In cells.
    uvs: [Vec2; 4],
    color: [u8; 4],
    mottling: f32,
}

impl Face {
    /// Its two triangles.
    pub const INDICES: [u32; 6] = [0, 1, 2, 0, 2, 3];

    /// Their colours are sRGB. A tangent's W is how much neighbouring cells differ, or 1 for a checker.
    pub fn vertices(&self) -> [Vertex; 4] {
        let along = Vec3::new(self.normal.z, self.normal.x, self.normal.y);
        [0, 1, 2, 3].map(|corner| Vertex {
            position: self.corners[corner],
            normal: self.normal,
            tangent: along.extend(self.mottling).into(),
            uv: self.uvs[corner],
            color: self.color,
        })
    }
}

/// The light at a corner: the sky's and the glow's in half levels, and how many cubes are around it.
#[derive(Clone, Copy, Default, PartialEq)]
struct Corner([u8; 3]);

impl Corner {
    const OPEN: Self = Self([30, 0, 0]);
}

/// One cell's face. With no cube there is none.
#[derive(Clone, Copy, Default, PartialEq)]
struct Tile {
    cube: u16,
    light: [Corner; 4],
}

struct Mesher<'a> {
    looks: &'a Looks,
    purpose: Purpose,
    reads_light: bool,
    cell: f32,
    origin: Vec3,
    cubes: Vec<u16>,
    /// Whether each cell covers the faces next to it.
    covers: Vec<bool>,
    light: Vec<u8>,
    faces: Vec<Face>,
}

impl Container {
    /// The faces of a chunk's cells. Its own grid's neighbours cover some; other grids' do not.
    pub fn faces(&self, address: ChunkAddress, purpose: Purpose) -> Vec<Face> {
        use VoxelLighting::{Hybrid, Stored};
        let Some(chunk) = self.chunk(address) else {
            return Vec::new();
        };
        let mut mesher = Mesher {
            looks: &self.looks,
            purpose,
            reads_light: matches!(purpose, Purpose::Picture(Hybrid | Stored)),
            cell: self.header.cell,
            origin: (address.at * Chunk::SIDE).as_vec3(),
            cubes: vec![0; WIDE.pow(3)],
            covers: vec![false; WIDE.pow(3)],
            light: vec![0xf0; WIDE.pow(3)],
            faces: Vec::new(),
        };
        for number in 0..27 {
            let offset = IVec3::new(number % 3, number / 3 % 3, number / 9) - 1;
            let at = address.at + offset;
            if (mesher.reads_light || offset.length_squared() <= 1)
                && let Some(neighbour) = self.chunk(ChunkAddress { at, ..address })
            {
                mesher.take(&neighbour, offset);
            }
        }
        (0..6).for_each(|direction| mesher.cubes(direction));
        for (index, block) in chunk.blocks().enumerate().filter(|it| it.1 != 0) {
            let look = self.looks.get(block);
            if let Some(parts) = &look.parts
                && (look.is_solid || purpose != Purpose::Collision)
            {
                let cell = [index % SIDE, index / (SIDE * SIDE), index / SIDE % SIDE];
                parts.iter().for_each(|part| mesher.part(cell, look, part));
            }
        }
        mesher.faces
    }
}

impl Mesher<'_> {
    /// Copies what lies in the padded cube of the chunk at an offset.
    fn take(&mut self, chunk: &Chunk, offset: IVec3) {
        let [xs, ys, zs] = offset.to_array().map(|it| match it {
            -1 => 0..1,
            0 => 1..SIDE + 1,
            _ => SIDE + 1..WIDE,
        });
        let (mut last, mut cube, mut covers) = (0, 0, false);
        for (y, z) in ys.flat_map(|y| zs.clone().map(move |z| (y, z))) {
            let row = Chunk::index(IVec3::new(0, y as i32 - 1, z as i32 - 1));
            for x in xs.clone() {
                let (from, to) = (row + (x + SIDE - 1) % SIDE, x + y * STEPS[1] + z * STEPS[2]);
                let block = chunk.block(from);
                if block != last {
                    (last, cube) = (block, self.looks.cube(block));
                    covers = self.looks.is_opaque(cube);
                    if self.purpose == Purpose::Collision {
                        covers = cube != 0 && self.looks.get(cube).is_solid;
                        cube = covers.into();
                    }
                }
                (self.cubes[to], self.covers[to]) = (cube, covers);
                self.light[to] = chunk.light(from);
            }
        }
    }

    /// `direction` counts -X, +X, -Y and so on.
    fn cubes(&mut self, direction: usize) {
        let [out, across, along] = [0, 1, 2].map(|turn| STEPS[(direction / 2 + turn) % 3]);
        let mut tiles = [Tile::default(); SIDE * SIDE];
        for layer in 0..SIDE {
            let mut any = false;
            for row in 0..SIDE {
                let first = (layer + 1) * out + (row + 1) * along + across;
                for column in 0..SIDE {
                    let at = first + column * across;
                    let front = if direction & 1 == 1 {
                        at + out
                    } else {
                        at - out
                    };
                    let cube = self.cubes[at];
                    if cube != 0 && !self.covers[front] && self.cubes[front] != cube {
                        let light = CORNERS.map(|it| self.corner(front, it, [across, along]));
                        (tiles[row * SIDE + column], any) = (Tile { cube, light }, true);
                    }
                }
            }
            if any {
                self.merge(&mut tiles, direction, layer + direction % 2);
            }
        }
    }

    /// The mean of the open cells that meet at a corner, in front of a face.
    fn corner(&self, front: usize, corner: [usize; 2], steps: [usize; 2]) -> Corner {
        if !self.reads_light {
            return Corner::OPEN;
        }
        let [one, other] = [0, 1].map(|it| front + 2 * corner[it] * steps[it] - steps[it]);
        let around = [front, one, other, one + other - front];
        // Light does not pass between two cubes that meet at an edge.
        let reached = 4 - usize::from(self.covers[one] && self.covers[other]);
        let (mut sky, mut glow, mut open) = (0, 0, 0);
        for &at in around[..reached].iter().filter(|&&at| !self.covers[at]) {
            sky += self.light[at] >> 4;
            glow += self.light[at] & 15;
            open += 1;
        }
        Corner([2 * sky / open, 2 * glow / open, 4 - open])
    }

    /// Takes the tiles out, as the largest rectangles over which the light does not have to stretch.
    fn merge(&mut self, tiles: &mut [Tile], direction: usize, plane: usize) {
        for at in 0..tiles.len() {
            if tiles[at].cube == 0 {
                continue;
            }
            let (tile, column, row) = (tiles[at], at % SIDE, at / SIDE);
            let [a, b, c, d] = tile.light;
            let (widens, deepens) = (a == b && d == c, a == d && b == c);
            let beside = tiles[at + 1..(row + 1) * SIDE].iter();
            let width = 1 + beside.take_while(|it| widens && **it == tile).count();
            let is_same = |more: &usize| {
                let next = &tiles[at + more * SIDE..][..width];
                deepens && next.iter().all(|it| *it == tile)
            };
            let depth = 1 + (1..SIDE - row).take_while(is_same).count();
            for more in 0..depth {
                tiles[at + more * SIDE..][..width].fill(Tile::default());
            }
            let span = [[column, column + width], [row, row + depth]];
            let (span, look) = (
                span.map(|it| it.map(|it| it as f32)),
                self.looks.get(tile.cube),
            );
            self.push((direction, plane as f32), span, (look, None), tile.light);
        }
    }

    fn part(&mut self, cell: [usize; 3], look: &Look, part: &Part) {
        let at: usize = (0..3).map(|axis| (cell[axis] + 1) * STEPS[axis]).sum();
        let light = match self.reads_light {
            true => Corner([2 * (self.light[at] >> 4), 2 * (self.light[at] & 15), 0]),
            false => Corner::OPEN,
        };
        let ends = |axis: usize| {
            [part.low[axis], part.high[axis]].map(|it| cell[axis] as f32 + f32::from(it) / 16.0)
        };
        for direction in 0..6 {
            let (axis, side) = (direction / 2, direction % 2);
            let is_covered = match side {
                0 => part.low[axis] == 0 && self.covers[at - STEPS[axis]],
                _ => part.high[axis] == 16 && self.covers[at + STEPS[axis]],
            };
            if !is_covered {
                let span = [1, 2].map(|turn| ends((axis + turn) % 3));
                let plane = (direction, ends(axis)[side]);
                self.push(plane, span, (look, part.color), [light; 4]);
            }
        }
    }

    fn push(
        &mut self,
        (direction, plane): (usize, f32),
        span: [[f32; 2]; 2],
        (look, color): (&Look, Option<[u8; 4]>),
        light: [Corner; 4],
    ) {
        let (axis, is_positive) = (direction / 2, direction % 2 == 1);
        let is_unlit = self.purpose == Purpose::Picture(VoxelLighting::Stored);
        let shade = if is_unlit { SHADES[direction] } else { 1.0 };
        let light = light.map(|Corner([sky, glow, nook])| {
            let [sky, glow] = [sky, glow].map(|level| (f32::from(level) / 30.0).powi(3));
            let light = Vec2::new(sky.max(GLOOM), glow) * NOOKS[usize::from(nook)] * shade;
            match (look.glow, color) {
                (own @ 1.., None) => light.with_y(f32::from(own) / -16.0),
                _ => light,
            }
        });
        let mut order = if is_positive {
            [0, 1, 2, 3]
        } else {
            [0, 3, 2, 1]
        };
        // A dark corner on the diagonal would be smeared along it.
        if light[0].x + light[2].x < light[1].x + light[3].x {
            order.rotate_left(1);
        }
        let flat = order.map(|it| Vec2::new(span[0][CORNERS[it][0]], span[1][CORNERS[it][1]]));
        let [out, across, along] = [0, 1, 2].map(|turn| Vec3::AXES[(axis + turn) % 3]);
        let place = |it: Vec2| self.origin + out * plane + across * it.x + along * it.y;
        self.faces.push(Face {
            corners: flat.map(|it| place(it) * self.cell),
            finish: look.finish,
            light: order.map(|it| light[it]),
            normal: if is_positive { out } else { -out },
            // Each layer is mottled in its own way.
            uvs: flat.map(|it| it + Vec2::new(37.0, 11.0) * plane.floor()),
            color: color.unwrap_or(if direction == 3 { look.top } else { look.color }),
            mottling: match look.problem {
                Some(Problem::NoColor) => 1.0,
                _ => 0.12 * f32::from(look.is_mottled),
            },
        });
    }
}
