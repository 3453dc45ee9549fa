//! Checks a map's regions: none is turned, and a bake zone's sets are sound.

use std::cell::LazyCell;
use std::ops::Range;

use rustc_hash::FxHashMap;

use super::Report;
use crate::{BakeZone, Map, RecordKind, Registry, Severity};

/// `spans` says where each of the map's records lies.
pub(super) fn check(map: &Map, spans: &[Range<usize>], registry: &Registry, report: &mut Report) {
    let kinds: LazyCell<FxHashMap<&str, RecordKind>, _> =
        LazyCell::new(|| (map.records.iter().map(|it| (it.id.as_str(), it.kind))).collect());
    // Only the model knows whether a part exists.
    let exists = |id: &str| {
        let mut prefixes = id.match_indices('/').map(|(end, _)| kinds.get(&id[..end]));
        kinds.contains_key(id) || prefixes.any(|kind| kind == Some(&RecordKind::Instance))
    };
    for (record, span) in map.records.iter().zip(spans) {
        let parts = record
            .overrides
            .iter()
            .map(|part| (Some("children"), &part.properties));
        for (within, properties) in parts.chain([(None, &record.properties)]) {
            let mut say = |severity, key, message| {
                report.add_at_member(severity, span.clone(), within.unwrap_or(key), message);
            };
            let rotation = properties.pose.rotation;
            if let Err(why) = registry.check_unturned(rotation, &properties.components) {
                say(Severity::Error, "rotation", why);
            }
            let Some(zone) = properties.component::<BakeZone>() else {
                continue;
            };
            if let Err(why) = zone.check() {
                say(Severity::Error, "components", why);
            }
            let named = zone.sets.iter().flat_map(|set| &set.off);
            for id in named.filter(|id| map.inherits.is_none() && !exists(id)) {
                let why = format!("a set switches off \"{id}\", and no object has that id");
                say(Severity::Warning, "components", why);
            }
        }
    }
}
