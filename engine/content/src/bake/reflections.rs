//! The cubes that reflection probes have captured, and the file that holds them.

use std::sync::Arc;

use dh_geometry::Aabb;
use glam::Vec3;
use serde::{Deserialize, Serialize};

use super::Sidecar;
use crate::{FaceSize, ObjectId};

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
        let mut cubes: Vec<&BakedCube> = self.cubes.iter().map(|it| &**it).collect();
        cubes.sort_by_key(|cube| cube.place.id.as_str());
        let head: Vec<Stored> = cubes.iter().map(|it| Stored::of(&it.place)).collect();
        let mut contents = postcard::to_stdvec(&head).expect("plain data can be written");
        for cube in cubes {
            contents.extend(to_planes(&cube.texels));
        }
        Sidecar::Reflections.seal(&contents)
    }

    /// Reads what [`Self::to_bytes`] wrote, or says what is wrong with it.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, String> {
        let contents = Sidecar::Reflections.open(bytes)?;
        let (head, mut rest): (Vec<Stored>, _) =
            postcard::take_from_bytes(&contents).map_err(|_| DAMAGED)?;
        let mut cubes = Vec::new();
        for stored in head {
            let place = stored.place().ok_or(DAMAGED)?;
            let texels = from_planes(rest.split_off(..place.texel_count() * 4).ok_or(DAMAGED)?);
            cubes.push(Arc::new(BakedCube { place, texels }));
        }
        let is_sound = cubes.is_sorted_by(|a, b| a.place.id.as_str() < b.place.id.as_str());
        match is_sound && rest.is_empty() {
            true => Ok(Self { cubes }),
            false => Err(DAMAGED.into()),
        }
    }
}

impl Stored {
    fn of(place: &CubePlace) -> Self {
        Self {
            id: place.id.clone(),
            points: [place.region.min, place.region.max, place.eye],
            size: place.size.texels(),
        }
    }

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
/// bytes of all changes kept apart. The high ones then compress well.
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
