//! Checks a map's regions: none is turned, a bake zone's sets are sound, and its water can be folded.

use std::cell::LazyCell;
use std::ops::Range;

use rustc_hash::FxHashMap;

use super::Report;
use crate::{BakeZone, Map, RecordKind, Registry, Severity, Water, WaterBody, WaterZone};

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
            // What overrides a parent's or a model's water states only a part of it.
            let is_whole = map.inherits.is_none() && within.is_none();
            let zone = properties.component::<WaterZone>().filter(|_| is_whole);
            if let Some(Err(why)) = zone.map(|zone| zone.validate()) {
                say(
                    Severity::Warning,
                    "components",
                    format!("the zone holds no water: {why}"),
                );
            }
            let body = properties.component::<WaterBody>().filter(|_| is_whole);
            if let Some(Err(why)) =
                body.map(|it| it.resolve(properties.pose.matrix(), &Water::default()))
            {
                say(
                    Severity::Warning,
                    "components",
                    format!("the body is no water: {why}"),
                );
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
