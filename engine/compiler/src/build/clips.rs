//! Warns of the clips that a map's animators name and their models lack.

use std::sync::Arc;

use dh_content::animator::Animator;
use dh_content::{
    Assets, Clash, Component, Described, Diagnostic, Diagnostics, Map, ObjectId, Properties,
    Property, Rig, clash_lines,
};
use rustc_hash::FxHashMap;

use super::documents::Document;

/// Where a map states an animator, or a field of one: a record, and an override's path or nothing.
pub(super) struct Mention {
    record: ObjectId,
    part: Option<Arc<str>>,
    line: u32,
}

pub(super) fn mentions(map: &Map, text: &str) -> Vec<Mention> {
    let states = |it: &Properties| it.stated(Animator::KIND).is_some();
    let (mut places, mut clashes) = (Vec::new(), Vec::new());
    for record in &map.records {
        let parts = record.overrides.iter().filter(|it| states(&it.properties));
        let parts = parts.map(|it| Some(it.name().clone()));
        for part in (states(&record.properties).then_some(None).into_iter()).chain(parts) {
            clashes.push(Clash {
                subject: match &part {
                    Some(part) => format!("{}/{part}", record.id),
                    None => record.id.to_string(),
                },
                property: Some(Property::Component(Animator::KIND.into())),
            });
            places.push((record.id.clone(), part));
        }
    }
    // Finding lines parses the text again.
    if places.is_empty() {
        return Vec::new();
    }
    let placed = places.into_iter().zip(clash_lines(text, &clashes));
    let mention = |((record, part), line)| Mention { record, part, line };
    placed.map(mention).collect()
}

/// A model that cannot be loaded has been reported as that.
pub(super) fn check(assets: &Assets, document: &Document, problems: &mut Diagnostics) {
    let map = (!document.animators.is_empty()).then(|| assets.map(&document.barcode()));
    let Some(Ok(map)) = map else {
        return;
    };
    let records = FxHashMap::from_iter(map.records.iter().map(|it| (&it.id, it)));
    for mention in &document.animators {
        let lost = (records.get(&mention.record)).and_then(|record| {
            let model = assets.model(record.source.as_ref()?).ok()?;
            let rig = model.rig.as_deref();
            let Some(part) = &mention.part else {
                return lost_clips(&record.properties.components, rig);
            };
            let entry = record.overrides.iter().find(|it| it.name() == part)?;
            let index = model.find(std::slice::from_ref(entry))[0]?;
            let mut components = model.parts[index].components.clone();
            Component::overlay(&mut components, &entry.properties.components);
            lost_clips(&components, rig.and_then(|it| Some(&*it.nest(index)?.rig)))
        });
        for message in lost.into_iter().flatten() {
            problems.push(Diagnostic::warning(&document.file, message).at_line(mention.line));
        }
    }
}

fn lost_clips(components: &[Component], rig: Option<&Rig>) -> Option<Vec<String>> {
    let is_animator = |it: &&Component| &*it.kind == Animator::KIND && !it.is_removal();
    let animator = Animator::read(components.iter().find(is_animator)?);
    let problems = animator.clip_problems(rig.map_or(&[], |it| &it.clips));
    Some(problems.into_iter().map(|it| it.message).collect())
}
