//! Copies of records: fresh ids and names, with what they say of each other pointing at the copies.

use std::sync::Arc;

use dh_content::{FieldKind, ObjectId, Place, Properties, Record, RecordKind};
use dh_engine::{Game, Notice};
use dh_world::{Edit, Handle, Scene};
use rustc_hash::{FxHashMap, FxHashSet};

use super::family;
use crate::editor::Editor;
use crate::history::{Act, of_act};

/// Why a part is never copied.
pub(super) const PARTS: &str = "A part belongs to its model; copy the instance that places it";

/// The records that a copy of a selection is made from.
pub(crate) struct Originals {
    /// The selected records that are under no other, in authored order.
    pub tops: Vec<Handle>,
    /// Those, and every record under them, in authored order.
    pub handles: Vec<Handle>,
    left_out: usize,
}

impl Originals {
    pub(crate) fn of(scene: &Scene, selection: &[Handle]) -> Self {
        let mut records = selection.to_vec();
        records.retain(|&it| family::is_record(scene, it));
        let reached = [&family::with_parts(scene, &records), selection].concat();
        let reached: FxHashSet<Handle> = family::without_followers(scene, reached)
            .into_iter()
            .collect();
        let (mut handles, parts): (Vec<Handle>, Vec<Handle>) = reached
            .into_iter()
            .partition(|&it| family::is_record(scene, it));
        handles.sort_by_cached_key(|&it| scene.order_key(it));
        Self {
            tops: family::tops(scene, &records),
            handles,
            left_out: parts.len(),
        }
    }

    pub(crate) fn warn_of_parts(&self, game: &mut Game) {
        if self.left_out > 0 {
            let parts = crate::dialog::counted(self.left_out, "part");
            game.notify(Notice::Warning, format!("Left out {parts}. {PARTS}"));
        }
    }
}

pub(super) fn duplicate(editor: &mut Editor, game: &mut Game) {
    let scene = game.scene();
    let originals = Originals::of(scene, editor.selection.members());
    let handles = &originals.handles;
    let mut copies: Vec<Record> = handles.iter().map(|&it| standalone(scene, it)).collect();
    renew(&mut copies, scene);
    let is_top: FxHashSet<Handle> = originals.tops.iter().copied().collect();
    let mut selects = Vec::new();
    let mut copies = handles.iter().zip(copies).map(|(original, copy)| {
        selects.extend(is_top.contains(original).then(|| copy.id.clone()));
        copy
    });
    // A copy follows its original, or the run of its subtree that lies right after that.
    let is_one_run = |&above: &Handle, below: &Handle| {
        !is_top.contains(below) && scene.place_of(*below) == Place::After(scene.id(above).clone())
    };
    let (mut edits, mut first_own) = (Vec::new(), Place::First);
    for run in handles.chunk_by(is_one_run) {
        let last = scene
            .get(run[run.len() - 1])
            .expect("the originals are in the map");
        let mut own = Place::After(last.id().clone());
        let place = if last.can_reorder() {
            &mut own
        } else {
            &mut first_own
        };
        insert_all(copies.by_ref().take(run.len()), place, &mut edits);
    }
    let label = of_act("Duplicate", &originals.tops, scene);
    editor.history.perform(Act { label, selects }, edits, game);
    originals.warn_of_parts(game);
}

/// A record as a map that inherits nothing would hold it.
pub(super) fn standalone(scene: &Scene, handle: Handle) -> Record {
    let mut record = scene.record(handle).expect("the originals are records");
    let properties = &mut record.properties;
    properties
        .components
        .retain(|component| !component.is_removal());
    properties.parent.take_if(|parent| parent.is_empty());
    record
}

/// Inserts records one after the other, and moves `place` on past them.
pub(super) fn insert_all(
    records: impl Iterator<Item = Record>,
    place: &mut Place,
    edits: &mut Vec<Edit>,
) {
    for record in records {
        let follows = std::mem::replace(place, Place::After(record.id.clone()));
        edits.push(Edit::Insert { record, follows });
    }
}

/// Gives records ids and names that `scene` does not have. A reference to one of them follows it.
pub(super) fn renew(records: &mut [Record], scene: &Scene) {
    let fresh = Ids::of(records, |id| match ObjectId::is_of_a_spawn(id) {
        true => ObjectId::mint_spawn(),
        false => ObjectId::mint(),
    });
    let mut names = Names::default();
    for record in records {
        let name = record.properties.name.as_deref().unwrap_or(&record.id);
        record.properties.name = Some(names.fresh(name, scene));
        record.id = fresh
            .follow(&record.id)
            .expect("each record was given an id");
        for properties in all_properties(record) {
            if let Some(parent) = &mut properties.parent {
                *parent = fresh.follow(parent).unwrap_or_else(|| parent.clone());
            }
            scene.library().registry().visit_texts(
                &mut properties.components,
                &FieldKind::Object,
                &mut |id| {
                    if let Some(fresh) = fresh.follow(id) {
                        *id = fresh.as_str().into();
                    }
                },
            );
        }
    }
}

/// What the ids of some records become, and with them those of their parts.
pub(super) struct Ids(FxHashMap<ObjectId, (ObjectId, RecordKind)>);

impl Ids {
    pub(super) fn of(records: &[Record], new: fn(&ObjectId) -> ObjectId) -> Self {
        Self(
            records
                .iter()
                .map(|it| (it.id.clone(), (new(&it.id), it.kind)))
                .collect(),
        )
    }

    pub(super) fn follow(&self, id: &str) -> Option<ObjectId> {
        let as_part = || {
            id.rmatch_indices('/').find_map(|(end, _)| {
                let (instance, kind) = self.0.get(&id[..end])?;
                (*kind == RecordKind::Instance).then(|| format!("{instance}{}", &id[end..]).into())
            })
        };
        self.0.get(id).map(|(new, _)| new.clone()).or_else(as_part)
    }
}

/// The names that one act gives out. Each stem counts on from where it stopped, so that many
/// namesakes cost no more than as many strangers.
#[derive(Default)]
struct Names {
    given: FxHashSet<Arc<str>>,
    counted: FxHashMap<String, u64>,
}

impl Names {
    /// `wanted` if it is free, else the next of its series: `crate2`, `Wall_04`.
    fn fresh(&mut self, wanted: &str, scene: &Scene) -> Arc<str> {
        let stem = wanted.trim_end_matches(|letter: char| letter.is_ascii_digit());
        let (stem, own, width) = match wanted[stem.len()..].parse::<u32>() {
            Ok(number) => (stem, number.into(), wanted.len() - stem.len()),
            Err(_) => (wanted, 1, 1),
        };
        let mut name: Arc<str> = wanted.into();
        while scene.is_name_taken(&name) || !self.given.insert(name.clone()) {
            let number = self.counted.entry(stem.to_owned()).or_default();
            *number = own.max(*number) + 1;
            name = format!("{stem}{number:0width$}").into();
        }
        name
    }
}

/// What a record states of itself, and of its parts.
pub(super) fn all_properties(record: &mut Record) -> impl Iterator<Item = &mut Properties> {
    let parts = record.overrides.iter_mut().map(|it| &mut it.properties);
    std::iter::once(&mut record.properties).chain(parts)
}
