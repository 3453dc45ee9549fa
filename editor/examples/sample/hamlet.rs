//! A voxel world: a hamlet on a cove, with a wooded hill and a lighthouse.

use std::collections::VecDeque;

use dh_content::voxels::{Block, Chunk, ChunkAddress, Source, Writer};
use glam::{IVec3, Vec2, Vec3Swizzles, ivec3, vec2};

use crate::noise::{clouds, hash, mix, ramp};

const SIZE: IVec3 = ivec3(96, 64, 96);
/// The first layer over the water.
const SEA: i32 = 9;
/// The cell that stands at the object.
const ORIGIN: IVec3 = ivec3(64, 0, 64);
/// Levelled ground: its middle, its radius and its height.
const TERRACES: [(Vec2, f32, f32); 2] = [
    (vec2(42.0, 46.0), 17.0, 12.0),
    (vec2(79.0, 27.0), 6.0, 17.0),
];
/// What light passes through, by the ends of their ids.
const OPEN: &str =
    "water pane fence torch lantern door grass poppy daisy dandelion cornflower wheat slab stairs";

/// A block's id and its state.
type Kind = (&'static str, &'static str);

struct World(Vec<Option<Kind>>);

fn cells(low: IVec3, high: IVec3) -> impl Iterator<Item = IVec3> {
    let layer =
        move |y| (low.z..=high.z).flat_map(move |z| (low.x..=high.x).map(move |x| ivec3(x, y, z)));
    (low.y..=high.y).flat_map(layer)
}

fn index(cell: IVec3) -> Option<usize> {
    let is_inside = cell.cmpge(IVec3::ZERO).all() && cell.cmplt(SIZE).all();
    is_inside.then(|| (cell.x + SIZE.x * (cell.z + SIZE.z * cell.y)) as usize)
}

/// The first empty layer of a column.
fn height(x: i32, z: i32) -> i32 {
    let at = vec2(x as f32, z as f32);
    let rough = clouds(at / 96.0, [4, 4], 3, 7);
    let mound = |x, z, radius: f32| ramp(radius, 0.0, at.distance(vec2(x, z)) + rough * 9.0);
    let land = mound(36.0, 36.0, 66.0) * 13.0
        + mound(14.0, 14.0, 36.0) * 22.0
        + mound(78.0, 24.0, 24.0) * 15.0;
    let natural = 3.5 + land + rough * 2.5 - mound(70.0, 58.0, 24.0) * 3.0;
    let levelled = TERRACES
        .iter()
        .fold(natural, |height, &(middle, radius, level)| {
            mix(
                height,
                level,
                ramp(radius + 7.0, radius, at.distance(middle)),
            )
        });
    (levelled.round() as i32).max(3)
}

impl World {
    fn get(&self, cell: IVec3) -> Option<&'static str> {
        Some(self.0[index(cell)?]?.0)
    }

    fn put(&mut self, cell: IVec3, id: &'static str, state: &'static str) {
        if let Some(index) = index(cell) {
            self.0[index] = (id != "air").then_some((id, state));
        }
    }

    fn fill(&mut self, low: IVec3, high: IVec3, id: &'static str) {
        cells(low, high).for_each(|cell| self.put(cell, id, ""));
    }

    fn ground(&mut self) {
        for cell in cells(IVec3::ZERO, (SIZE - 1).with_y(0)) {
            let (x, z) = (cell.x, cell.z);
            let top = height(x, z);
            let drop = top - height(x + 1, z).min(height(x, z + 1)).min(height(x - 1, z));
            for y in 0..top.max(SEA) {
                let id = match top - y {
                    ..=0 => "water",
                    1..=3 if top <= SEA + 1 => "sand",
                    1 if drop < 3 => "grass_block",
                    2 | 3 if drop < 3 => "dirt",
                    _ if (y + x / 11 + z / 13) % 7 < 2 => "tuff",
                    _ => "stone",
                };
                self.put(cell.with_y(y), id, "");
            }
        }
    }

    /// Its door is in the middle of its +Z wall, and its ridge runs along X.
    fn cottage(&mut self, door: IVec3, half: i32, wall: &'static str, roof: [&'static str; 2]) {
        let at = |x, y, z| door + ivec3(x, y, z);
        self.fill(at(-half, -1, -6), at(half, 0, 0), "cobblestone");
        self.fill(at(-half, 1, -6), at(half, 3, 0), wall);
        for step in 0..4 {
            self.fill(
                at(-half, 4 + step, step - 6),
                at(half, 4 + step, -step),
                wall,
            );
            for x in -half - 1..=half + 1 {
                self.put(at(x, 4 + step, 1 - step), roof[0], "facing=north");
                self.put(at(x, 4 + step, step - 7), roof[0], "facing=south");
                self.put(at(x, 8, -3), roof[1], "");
            }
        }
        self.fill(at(1 - half, 0, -5), at(half - 1, 3, -1), "air");
        for side in [-1, 1] {
            for z in [0, -6] {
                self.fill(at(side * half, 0, z), at(side * half, 3, z), "spruce_log");
                self.put(at(side * 2, 2, z), "glass_pane", "east=true,west=true");
            }
            self.put(
                at(side * half, 2, -3),
                "glass_pane",
                "north=true,south=true",
            );
        }
        self.put(door, "spruce_door", "facing=north,half=lower");
        self.put(at(0, 1, 0), "spruce_door", "facing=north,half=upper");
        self.put(at(1, 2, 1), "wall_torch", "facing=south");
        self.put(at(0, 3, -3), "lantern", "hanging=true");
        self.fill(at(2 - half, 5, -5), at(2 - half, 9, -5), "bricks");
        self.path(at(0, 0, 1), at(0, 0, 3));
    }

    fn path(&mut self, low: IVec3, high: IVec3) {
        for cell in cells(low, high).map(|it| it.with_y(height(it.x, it.z) - 1)) {
            if self.get(cell) == Some("grass_block") {
                self.put(cell, "dirt_path", "");
            }
        }
    }

    fn lamp(&mut self, foot: IVec3) {
        self.fill(foot, foot + IVec3::Y, "spruce_fence");
        self.put(foot + IVec3::Y * 2, "lantern", "");
    }

    fn lighthouse(&mut self, foot: IVec3) {
        for cell in cells(ivec3(-4, -2, -4), ivec3(4, 23, 4)) {
            let (radius, y) = (cell.xz().as_vec2().length(), cell.y);
            let id = match y {
                ..=0 if radius < 4.3 => "stone_bricks",
                1..=15 if radius < 3.5 - y as f32 * 0.07 => {
                    ["white_concrete", "red_concrete"][(y as usize - 1) / 3 % 2]
                }
                16 if radius < 3.7 => "deepslate",
                17..=19 if radius < 1.1 => "glowstone",
                17..=19 if radius < 2.4 => "glass",
                20.. if radius < 3.1 - (y - 20) as f32 => "red_concrete",
                _ => continue,
            };
            self.put(foot + cell, id, "");
        }
    }

    fn tree(&mut self, foot: IVec3, chance: f32) {
        let (log, leaves) = match chance {
            _ if foot.y > 21 => ("spruce_log", "spruce_leaves"),
            ..0.3 => ("cherry_log", "cherry_leaves"),
            ..0.55 => ("birch_log", "birch_leaves"),
            _ => ("oak_log", "oak_leaves"),
        };
        let tall = 4 + (chance * 17.0) as i32 % 3;
        for cell in cells(ivec3(-3, 2, -3), ivec3(3, tall + 5, 3)) {
            let ragged = hash(foot.x + cell.x, foot.z + cell.z, cell.y as u32) * 0.7;
            let is_leaf = match leaves {
                "spruce_leaves" => {
                    cell.xz().as_vec2().length()
                        < (tall + 6 - cell.y) as f32 * 0.33 + (cell.y % 2) as f32 * 0.5
                }
                _ => {
                    ((cell - IVec3::Y * tall).as_vec3() * glam::vec3(1.0, 1.3, 1.0)).length()
                        < 2.7 + ragged
                }
            };
            if is_leaf && self.get(foot + cell).is_none() {
                self.put(foot + cell, leaves, "");
            }
        }
        self.fill(foot, foot + IVec3::Y * tall, log);
    }

    fn plant(&mut self) {
        for cell in cells(IVec3::ZERO, (SIZE - 1).with_y(0)) {
            let (x, z) = (cell.x, cell.z);
            let foot = cell.with_y(height(x, z));
            if self.get(foot - IVec3::Y) != Some("grass_block") || self.get(foot).is_some() {
                continue;
            }
            let is_wild = TERRACES
                .iter()
                .all(|it| it.0.distance(cell.xz().as_vec2()) > it.1 + 2.0);
            let spot = |seed| (hash(x / 7, z / 7, seed) * 4.0) as i32 + 2;
            let chance = hash(x, z, 3);
            if is_wild && (x % 7, z % 7) == (spot(1), spot(2)) && hash(x, z, 4) < 0.8 {
                self.tree(foot, chance);
            } else if chance < 0.12 {
                let plants = ["poppy", "oxeye_daisy", "dandelion", "cornflower"];
                self.put(
                    foot,
                    plants
                        .get((chance * 90.0) as usize)
                        .unwrap_or(&"short_grass"),
                    "",
                );
            }
        }
    }

    /// Light loses a level with each cell that it spreads to.
    fn spread(&self, sources: impl Iterator<Item = IVec3>) -> Vec<u8> {
        let is_open = |kind: &Option<Kind>| {
            kind.is_none_or(|it| OPEN.split(' ').any(|end| it.0.ends_with(end)))
        };
        let open = Vec::from_iter(self.0.iter().map(is_open));
        let mut light = vec![0; self.0.len()];
        let mut waiting = VecDeque::from_iter(sources.map(|cell| (cell, 15)));
        (waiting.iter().filter_map(|it| index(it.0))).for_each(|at| light[at] = 15);
        while let Some((cell, level)) = waiting.pop_front() {
            for next in IVec3::AXES
                .into_iter()
                .flat_map(|way| [cell + way, cell - way])
            {
                if let Some(at) = index(next).filter(|&at| open[at] && light[at] + 1 < level) {
                    light[at] = level - 1;
                    waiting.push_back((next, level - 1));
                }
            }
        }
        light
    }
}

fn build() -> World {
    let mut world = World(vec![None; SIZE.element_product() as usize]);
    world.ground();
    let (tiles, shingles) = (
        ["brick_stairs", "brick_slab"],
        ["dark_oak_stairs", "dark_oak_slab"],
    );
    world.cottage(ivec3(34, 12, 44), 4, "calcite", tiles);
    world.cottage(ivec3(47, 12, 41), 5, "birch_planks", shingles);
    world.cottage(ivec3(36, 12, 58), 3, "sandstone", shingles);
    world.path(ivec3(28, 0, 47), ivec3(66, 0, 48));
    world.path(ivec3(47, 0, 44), ivec3(47, 0, 47));
    world.path(ivec3(42, 0, 48), ivec3(42, 0, 61));
    world.path(ivec3(36, 0, 61), ivec3(42, 0, 61));
    for cell in cells(ivec3(45, 11, 52), ivec3(51, 11, 57)) {
        world.put(cell, if cell.x == 48 { "water" } else { "farmland" }, "");
        world.put(
            cell + IVec3::Y,
            if cell.x == 48 { "air" } else { "wheat" },
            "",
        );
    }
    for cell in cells(ivec3(62, SEA, 47), ivec3(78, SEA, 49)) {
        world.put(cell, "spruce_planks", "");
        if cell.x % 4 == 2 && cell.z != 48 {
            world.fill(cell.with_y(2), cell, "spruce_log");
        }
    }
    for foot in [ivec3(78, SEA + 1, 47), ivec3(41, 12, 46), ivec3(55, 12, 46)] {
        world.lamp(foot);
    }
    world.lighthouse(ivec3(79, 17, 27));
    world.plant();
    world
}

/// The bytes of its container.
pub(crate) fn container() -> Result<Vec<u8>, String> {
    let world = &build();
    let skylit = cells(IVec3::ZERO, (SIZE - 1).with_y(0)).flat_map(|foot| {
        let column = (0..SIZE.y).rev().map(move |y| foot.with_y(y));
        column.take_while(|&cell| world.get(cell).is_none())
    });
    let is_lamp = |cell: &IVec3| {
        matches!(
            world.get(*cell),
            Some("lantern" | "wall_torch" | "glowstone")
        )
    };
    let (sky, glow) = (
        world.spread(skylit),
        world.spread(cells(IVec3::ZERO, SIZE - 1).filter(is_lamp)),
    );

    let source = Source {
        format: "generated".into(),
        facts: vec![("World".into(), "Hamlet".into())],
        ..Source::default()
    };
    let mut writer = Writer::new(source, 1.0);
    writer.header.uses_stored_light = Some(true);
    let grid = writer.grid("hamlet", false)?;
    for corner in cells(IVec3::ZERO, SIZE / Chunk::SIDE - 1).map(|it| it * Chunk::SIDE) {
        let mut chunk = Chunk::default();
        for cell in cells(corner, corner + Chunk::SIDE - 1) {
            let at = index(cell).expect("the world is whole chunks");
            chunk.set_light(cell, sky[at], glow[at]);
            if let Some((id, state)) = world.0[at] {
                let (id, state, paint) = (id.into(), state.into(), None);
                chunk.set(cell, writer.block(&Block { id, state, paint })?);
            }
        }
        let at = (corner - ORIGIN) / Chunk::SIDE;
        writer.add(ChunkAddress { grid, at }, &chunk)?;
    }
    Ok(writer.finish())
}
