//! Where each object's charts lie in the atlas.

use std::ops::Range;

use glam::Vec2;
use serde::{Deserialize, Serialize};

use crate::ObjectId;

/// Every chart of every receiver, packed into square pages. Each page belongs to one zone.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Layout {
    /// Texels along a page's side.
    pub side: u32,
    /// For each page, the zone that it belongs to. Those outside every zone come first.
    pub pages: Vec<Option<ObjectId>>,
    /// One for each receiver that has texels, in the receivers' order.
    pub plots: Vec<Plot>,
    /// The rectangles that the plots refer to.
    pub rects: Vec<ChartRect>,
}

/// One object's share of the atlas.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Plot {
    /// Its object.
    pub id: ObjectId,
    /// Its rectangles, one for each of its mesh's charts.
    pub rects: Range<u32>,
}

/// The texels of one chart of one object.
///
/// U and V run from the centre of the first texel to the centre of the last, so a bilinear read
/// never leaves the rectangle, and straight edges that meet are sampled on the edge itself.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct ChartRect {
    /// Its page.
    pub page: u16,
    /// Its first texel.
    pub corner: [u16; 2],
    /// Texels along U and V, at least one each.
    pub size: [u16; 2],
    /// The `texelDensity` of its zone, without its object's `lightmapScale`.
    pub target_density: f32,
}

impl ChartRect {
    /// Where a point of the chart lies on the page, in texels. A texel's centre is at a half.
    pub fn place(&self, uv: Vec2) -> Vec2 {
        let [corner, size] = [self.corner, self.size].map(|it| Vec2::from(it.map(f32::from)));
        corner + 0.5 + uv * (size - 1.0)
    }
}
