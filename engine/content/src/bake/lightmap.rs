//! A baked lightmap.

use super::Layout;
use crate::{Digest, ObjectId};

/// What a `.dh-lightmap` holds.
#[derive(Clone, Debug, PartialEq)]
pub struct BakedLightmap {
    /// Of the geometry that it was baked against.
    pub geometry: Digest,
    /// Where the texels lie.
    pub layout: Layout,
    /// For each of the layout's pages, its light in each of its zone's sets.
    pub pages: Vec<Vec<Page>>,
    /// The lights whose direct light it holds, which the renderer must not add again.
    pub lights: Vec<ObjectId>,
    /// Whether it holds the direct light of the sun that a daylight sky supplies.
    pub holds_daylight_sun: bool,
    /// Whether it holds the sky's light.
    pub holds_sky: bool,
}

/// One page in one set, in rows from the top.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Page {
    /// Linear irradiance, in RGB9E5.
    pub irradiance: Vec<u32>,
    /// The mean of the directions that light comes from, weighted by its luminance, in the world
    /// and no longer than 1. It is in signed bytes, and the fourth is its dot product with the normal.
    pub direction: Vec<[i8; 4]>,
}
