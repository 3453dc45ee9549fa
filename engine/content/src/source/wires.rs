//! Puts a map's wiring through the validator, and finds each problem's place in the file.

use std::cell::LazyCell;
use std::ops::Range;

use rustc_hash::FxHashMap;

use super::Report;
use crate::jsonc::Step;
use crate::wiring::{Holder, Problem, Wiring, validate};
use crate::{Described, Map, Record, RecordKind, Registry, Value};

/// `spans` says where each of the map's records lies.
pub(super) fn check(map: &Map, spans: &[Range<usize>], registry: &Registry, report: &mut Report) {
    let records: LazyCell<FxHashMap<&str, &Record>, _> =
        LazyCell::new(|| (map.records.iter().map(|it| (it.id.as_str(), it))).collect());
    let is_part = |id: &str| {
        let mut prefixes = (id.match_indices('/')).filter_map(|(end, _)| records.get(&id[..end]));
        prefixes.any(|record| record.kind == RecordKind::Instance)
    };
    let holder = |id: &str| match records.get(id) {
        _ if map.inherits.is_some() => Holder::Unknown,
        Some(record) => Holder::With(&record.properties.components),
        None if is_part(id) => Holder::Unknown,
        None => Holder::Missing,
    };
    for (record, span) in map.records.iter().zip(spans) {
        let parts = record.overrides.iter().enumerate();
        let parts = parts.map(|(index, part)| (Some(index), &part.properties));
        for (part, properties) in parts.chain([(None, &record.properties)]) {
            let Some(wiring) = properties.component::<Wiring>() else {
                continue;
            };
            let id = match part {
                Some(index) => format!("{}/{}", record.id, record.overrides[index].path),
                None => record.id.to_string(),
            };
            for problem in validate(&id, &wiring, registry, holder) {
                let path = |text: &str| path_to(&problem, part, text);
                let message = problem.message.clone();
                report.add_within(problem.kind.severity(), span.clone(), path, message);
            }
        }
    }
}

/// The way to a problem in the text of its record.
fn path_to(problem: &Problem, part: Option<usize>, record: &str) -> Vec<Step> {
    let key = |key: &str| Step::Key(key.into());
    let component = || {
        let record = Value::parse(record).ok()?;
        let owner = match part {
            Some(index) => record.as_object()?.get("children")?.as_list()?.get(index)?,
            None => &record,
        };
        let components = owner.as_object()?.get("components")?.as_list()?;
        components.iter().position(|component| {
            let kind = component.as_object().and_then(|it| it.get("$type"));
            kind.and_then(Value::as_str) == Some(Wiring::KIND)
        })
    };
    let lists = [
        ("children", part),
        ("components", component()),
        ("connections", Some(problem.connection)),
        ("actions", problem.action),
    ];
    let steps = lists
        .into_iter()
        .filter_map(|(list, index)| Some([key(list), Step::Index(index?)]));
    steps.flatten().collect()
}
