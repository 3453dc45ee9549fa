//! The cubes that reflection probes have captured, and the file that holds them.

use std::sync::Arc;

use dh_geometry::Aabb;
use glam::Vec3;
use serde::{Deserialize, Serialize};

use crate::{FaceSize, ObjectId};

const MAGIC: &[u8; 8] = b"DHREFL\r\n";
const VERSION: u32 = 1;
/// Texels along a face at the roughest level.
const SMALLEST_FACE: u32 = 8;
/// Metres by which a saved number may differ from the one that was baked.
const TOLERANCE: f32 = 1e-3;
const DAMAGED: &str = "it is damaged";

/// Where one probe's cube is taken.
#[derive(Clone, Debug, PartialEq)]
pub struct CubePlace {
    /// The probe.
    pub id: ObjectId,
    /// Its box.
    pub region: Aabb,
    /// Its capture point, in the world.
    pub eye: Vec3,
    /// Its resolution.
    pub size: FaceSize,
}

impl CubePlace {
    /// How many levels its cube has. Each is half the last, down to 8 texels.
    pub fn levels(&self) -> u32 {
        (self.size.texels() / SMALLEST_FACE).ilog2() + 1
    }

    /// How many texels its cube has, in all faces and levels.
    pub fn texel_count(&self) -> usize {
        let sides = (0..self.levels()).map(|level| (self.size.texels() >> level) as usize);
        sides.map(|side| 6 * side * side).sum()
    }

    /// Whether a cube taken here still shows what one taken at `other` would.
    pub fn matches(&self, other: &Self) -> bool {
        let points = |it: &Self| [it.region.min, it.region.max, it.eye];
        let mut pairs = points(self).into_iter().zip(points(other));
        self.id == other.id && pairs.all(|(ours, theirs)| ours.abs_diff_eq(theirs, TOLERANCE))
    }
}

/// One probe's picture, blurred for each roughness.
#[derive(Clone, Debug, PartialEq)]
pub struct BakedCube {
    /// Where it was taken.
    pub place: CubePlace,
    /// Radiance as RGB9E5: each level from the sharpest, and in it the faces +X, -X, +Y, -Y, +Z, -Z.
    pub texels: Vec<u32>,
}

/// The cubes of one map.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct BakedReflections {
    /// One for each probe that has been baked.
    pub cubes: Vec<Arc<BakedCube>>,
}

#[derive(Serialize, Deserialize)]
struct Stored {
    id: ObjectId,
    /// The box's corners and the eye.
    points: [Vec3; 3],
    size: u32,
    packed: Vec<u8>,
}

impl BakedReflections {
    /// The most texels that a map's cubes may have together: 1 GiB of them.
    pub const MOST_TEXELS: usize = 1 << 28;

    /// Puts a cube in place of its probe's last one.
    pub fn insert(&mut self, cube: Arc<BakedCube>) {
        let id = &cube.place.id;
        match self.cubes.iter().position(|it| it.place.id == *id) {
            Some(index) => self.cubes[index] = cube,
            None => self.cubes.push(cube),
        }
    }

    /// The bytes of a `.dh-reflcook` file. They do not depend on the order of baking.
    pub fn to_bytes(&self) -> Vec<u8> {
        let store = |cube: &Arc<BakedCube>| Stored {
            id: cube.place.id.clone(),
            points: [cube.place.region.min, cube.place.region.max, cube.place.eye],
            size: cube.place.size.texels(),
            packed: lz4_flex::block::compress(&to_planes(&cube.texels)),
        };
        let mut stored: Vec<Stored> = self.cubes.iter().map(store).collect();
        stored.sort_by(|a, b| a.id.as_str().cmp(b.id.as_str()));
        let body = postcard::to_stdvec(&stored).expect("plain data can be written");
        let digest = blake3::hash(&body);
        [&MAGIC[..], &VERSION.to_le_bytes(), digest.as_bytes(), &body].concat()
    }

    /// Reads what [`Self::to_bytes`] wrote, or says what is wrong with it.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, String> {
        let rest = (bytes.strip_prefix(MAGIC)).ok_or("it is not a file of reflections")?;
        let (version, rest) = rest.split_first_chunk().ok_or(DAMAGED)?;
        match u32::from_le_bytes(*version) {
            VERSION => {}
            other => return Err(format!("its format is version {other}, not {VERSION}")),
        }
        let (digest, body) = rest.split_first_chunk::<32>().ok_or(DAMAGED)?;
        if blake3::hash(body) != *digest {
            return Err(DAMAGED.into());
        }
        let stored: Vec<Stored> = postcard::from_bytes(body).map_err(|_| DAMAGED)?;
        let places: Option<Vec<CubePlace>> = stored.iter().map(Stored::place).collect();
        let places = places.ok_or(DAMAGED)?;
        if places.iter().map(CubePlace::texel_count).sum::<usize>() > Self::MOST_TEXELS {
            return Err("it holds more than 1 GiB of texels".into());
        }
        let mut reflections = Self::default();
        for (place, stored) in places.into_iter().zip(&stored) {
            let mut planes = vec![0; place.texel_count() * 4];
            let length = lz4_flex::block::decompress_into(&stored.packed, &mut planes);
            if length.ok() != Some(planes.len()) {
                return Err(DAMAGED.into());
            }
            let texels = from_planes(&planes);
            reflections.insert(Arc::new(BakedCube { place, texels }));
        }
        Ok(reflections)
    }
}

impl Stored {
    fn place(&self) -> Option<CubePlace> {
        let [min, max, eye] = self.points;
        Some(CubePlace {
            id: self.id.clone(),
            region: Aabb::new(min, max),
            eye,
            size: FaceSize::new(self.size)?,
        })
    }
}

/// Neighbours differ little, so each texel is stored as its change from the last, with the four
/// bytes of all changes kept apart. The high ones then compress to almost nothing.
fn to_planes(texels: &[u32]) -> Vec<u8> {
    let mut planes = vec![0; texels.len() * 4];
    let mut last = 0;
    for (index, &texel) in texels.iter().enumerate() {
        let change = texel ^ std::mem::replace(&mut last, texel);
        for (plane, byte) in change.to_le_bytes().into_iter().enumerate() {
            planes[plane * texels.len() + index] = byte;
        }
    }
    planes
}

fn from_planes(planes: &[u8]) -> Vec<u32> {
    let count = planes.len() / 4;
    let mut last = 0;
    let texel = |index| {
        last ^= u32::from_le_bytes([0, 1, 2, 3].map(|plane| planes[plane * count + index]));
        last
    };
    (0..count).map(texel).collect()
}
