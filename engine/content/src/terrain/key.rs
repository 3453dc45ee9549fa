//! What names one tile of a terrain.

use std::fmt::{self, Display, Formatter};
use std::str::FromStr;

use dh_geometry::heightfield::{Grid, Region, TILE};
use glam::UVec2;
use serde::{Deserialize, Serialize};

const MOST_ID: u32 = 4000;
const MOST_MATERIAL_ID: u32 = 2000;
const FIRST_PAINT: u32 = 1 << 12;
const FIRST_BED: u32 = 3 << 11;

/// One number for each sample of a terrain.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Plane {
    /// The heights under every layer.
    Base,
    /// What the edit layer with this id adds to them.
    Layer(u32),
    /// What water adds to them.
    Water,
    /// How much of the material with this id shows.
    Paint(u32),
    /// How much of that material water lays over all the paint.
    Bed(u32),
}

/// What was written into a plane at one resolution. A plane is the sum of its sheets, which is why
/// a change of resolution rewrites nothing.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Sheet {
    /// The plane.
    pub plane: Plane,
    /// Its samples along a side.
    pub side: u32,
}

/// A square of a sheet's samples. It prints as `base.257.3.4`: the plane, the side, then X and Z.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(try_from = "u32")]
pub struct TileKey(pub(super) u32);

impl Plane {
    /// Whether a carve makes it: the Water layer, or the paint of a bed.
    pub fn is_carved(self) -> bool {
        matches!(self, Self::Water | Self::Bed(_))
    }

    pub(super) fn is_weight(self) -> bool {
        matches!(self, Self::Paint(_) | Self::Bed(_))
    }
}

impl Sheet {
    /// The key of one of its tiles.
    pub fn key(self, tile: UVec2) -> TileKey {
        let plane = match self.plane {
            Plane::Base => 0,
            Plane::Layer(id) => id,
            Plane::Water => FIRST_PAINT - 1,
            Plane::Paint(id) => FIRST_PAINT + id,
            Plane::Bed(id) => FIRST_BED + id,
        };
        let level = ((self.side - 1) / TILE).ilog2();
        TileKey((plane << 19) | (level << 16) | (tile.y << 8) | tile.x)
    }

    /// Every sample.
    pub fn whole(self) -> Region {
        Region::new(UVec2::ZERO, UVec2::splat(self.side))
    }
}

impl TileKey {
    /// The sheet that it is a tile of.
    pub fn sheet(self) -> Sheet {
        let plane = match self.0 >> 19 {
            0 => Plane::Base,
            id @ FIRST_BED.. => Plane::Bed(id - FIRST_BED),
            id @ FIRST_PAINT.. => Plane::Paint(id - FIRST_PAINT),
            id if id == FIRST_PAINT - 1 => Plane::Water,
            id => Plane::Layer(id),
        };
        let side = (TILE << ((self.0 >> 16) & 7)) + 1;
        Sheet { plane, side }
    }

    /// Which tile of that sheet it is.
    pub fn place(self) -> UVec2 {
        UVec2::new(self.0 & 0xff, (self.0 >> 8) & 0xff)
    }

    /// Its samples in that sheet. The last row and column of tiles are one sample wide.
    pub fn region(self) -> Region {
        let start = self.place() * TILE;
        Region::new(start, start + TILE).within(self.sheet().whole())
    }

    /// The samples of a grid that it bears on.
    pub(super) fn reach(self, grid: Grid) -> Region {
        let (own, region) = (self.sheet().side - 1, self.region());
        if own >= grid.cells() {
            let ratio = own / grid.cells();
            return Region::new(
                (region.start + ratio - 1) / ratio,
                (region.end - 1) / ratio + 1,
            );
        }
        let ratio = grid.cells() / own;
        let start = (region.start * ratio).saturating_sub(UVec2::splat(ratio - 1));
        Region::new(start, region.end * ratio).within(grid.whole())
    }

    fn checked(sheet: Sheet, tile: UVec2) -> Option<Self> {
        let is_known = match sheet.plane {
            Plane::Layer(id) => (1..=MOST_ID).contains(&id),
            Plane::Paint(id) | Plane::Bed(id) => (1..=MOST_MATERIAL_ID).contains(&id),
            Plane::Base | Plane::Water => true,
        };
        let is_grid = Grid::new(sheet.side, 1.0).side() == sheet.side;
        (is_known && is_grid && tile.max_element() <= sheet.side / TILE).then(|| sheet.key(tile))
    }
}

impl TryFrom<u32> for TileKey {
    type Error = &'static str;

    fn try_from(bits: u32) -> Result<Self, Self::Error> {
        Self::checked(Self(bits).sheet(), Self(bits).place()).ok_or("no terrain has such a tile")
    }
}

impl FromStr for TileKey {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let read = || {
            let [plane, side, x, z] = text.splitn(4, '.').collect::<Vec<_>>().try_into().ok()?;
            let plane = match (plane, plane.split_at_checked(5)) {
                ("base", _) => Plane::Base,
                ("water", _) => Plane::Water,
                (_, Some(("layer", id))) => Plane::Layer(id.parse().ok()?),
                (_, Some(("paint", id))) => Plane::Paint(id.parse().ok()?),
                _ => Plane::Bed(plane.strip_prefix("bed")?.parse().ok()?),
            };
            let (side, tile) = (side.parse().ok()?, [x.parse().ok()?, z.parse().ok()?]);
            Self::checked(Sheet { plane, side }, UVec2::from_array(tile))
        };
        read().ok_or_else(|| format!("`{text:.40}` names no tile; one is written as base.257.3.4"))
    }
}

impl Display for Plane {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        match self {
            Self::Base => out.write_str("base"),
            Self::Water => out.write_str("water"),
            Self::Layer(id) => write!(out, "layer{id}"),
            Self::Paint(id) => write!(out, "paint{id}"),
            Self::Bed(id) => write!(out, "bed{id}"),
        }
    }
}

impl Display for TileKey {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        let (Sheet { plane, side }, place) = (self.sheet(), self.place());
        write!(out, "{plane}.{side}.{}.{}", place.x, place.y)
    }
}

impl fmt::Debug for TileKey {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        Display::fmt(self, out)
    }
}
