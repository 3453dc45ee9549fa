//! Checks a map's terrains: their layers can be told apart, and their tiles are within the limit.

use std::ops::Range;

use super::Report;
use crate::terrain::Tiles;
use crate::{Map, Severity, Terrain, limits};

/// `spans` says where each of the map's records lies.
pub(super) fn check(map: &Map, spans: &[Range<usize>], report: &mut Report) {
    for (record, span) in map.records.iter().zip(spans) {
        if let Some(Err(why)) = (record.properties.component::<Terrain>()).map(|it| it.check()) {
            report.add_at_member(Severity::Error, span.clone(), "components", why);
        }
        if record.properties.tiles.bytes() > limits::TERRAIN_BYTES {
            report.add_at_member(Severity::Error, span.clone(), Tiles::KEY, Tiles::too_many());
        }
    }
}
