//! Checks that a map's brushes are solids. One that is not stays in the file, and has no shape.

use std::ops::Range;

use super::Report;
use crate::{BrushShape, Map, Severity};

/// `spans` says where each of the map's records lies.
pub(super) fn check(map: &Map, spans: &[Range<usize>], report: &mut Report) {
    for (record, span) in map.records.iter().zip(spans) {
        let brush = record.properties.component::<BrushShape>();
        if let Some(Err(why)) = brush.map(|brush| brush.check()) {
            let message = format!("\"{}\" has no shape, because {why}", record.id);
            report.add(Severity::Warning, span.start, message);
        }
    }
}
