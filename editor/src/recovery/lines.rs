//! The unsaved work as edits, and their console lines played back over another scene.

use dh_content::{Properties, Property};
use dh_world::{Edit, Scene, Supplier, line};
use rustc_hash::FxHashSet;

/// The edits that take the map's source to the scene as it stands.
pub(super) fn pending_edits(scene: &Scene) -> Vec<Edit> {
    let changes = scene.changes_to_save();
    let (mut edits, mut whole) = (Vec::new(), FxHashSet::default());
    for change in changes.records {
        match (change.before, change.after) {
            (None, Some(record)) => {
                whole.insert(record.id.clone());
                let follows = change.follows.unwrap_or_else(|| scene.last_place());
                edits.push(Edit::Insert { record, follows });
            }
            (Some(record), None) => {
                whole.insert(record.id.clone());
                edits.push(Edit::Delete { object: record.id });
            }
            _ => {}
        }
    }
    for id in scene.pending() {
        let Some(handle) = scene.handle(&id).filter(|_| !whole.contains(&id)) else {
            continue;
        };
        let Some(object) = scene.get(handle) else {
            edits.push(Edit::Delete { object: id });
            continue;
        };
        if (object.instance()).is_some_and(|instance| whole.contains(scene.id(instance))) {
            continue;
        }
        let (blank, now) = (Properties::default(), &*scene.authored(handle));
        let mut differences = scene.baseline(handle).unwrap_or(&blank).differences(now);
        // A removed part takes no other edit until it is back.
        differences.sort_by_key(|property| *property != Property::Removed);
        edits.extend(differences.into_iter().map(|property| Edit::Set {
            object: id.clone(),
            value: now.get(&property),
            property,
        }));
    }
    edits.extend(changes.settings.into_iter().map(|change| Edit::Setting {
        path: change.path,
        value: change.after,
    }));
    edits.extend(scene.retuning());
    edits
}

/// What a snapshot's lines come to in a scene that may have changed since.
pub(super) struct Replay {
    /// A copy of the scene, with the edits in it.
    pub scene: Scene,
    /// Those that apply and change something, in an order in which they do.
    pub edits: Vec<Edit>,
    pub unapplied: Vec<Unapplied>,
}

pub(super) struct Unapplied {
    pub line: String,
    pub reason: String,
}

impl Replay {
    pub(super) fn of(lines: &[String], scene: &Scene, supplier: &Supplier) -> Self {
        let mut replay = Self {
            scene: scene.clone(),
            edits: Vec::new(),
            unapplied: Vec::new(),
        };
        // A record may be filed under one that a later line makes, so a refused line is tried again.
        let mut waiting = lines.to_vec();
        loop {
            let tried = waiting.len();
            for line in waiting {
                if let Err(reason) = replay.play(&line, supplier) {
                    replay.unapplied.push(Unapplied { line, reason });
                }
            }
            if replay.unapplied.len() == tried {
                return replay;
            }
            waiting = replay.unapplied.drain(..).map(|it| it.line).collect();
        }
    }

    fn play(&mut self, text: &str, supplier: &Supplier) -> Result<(), String> {
        let words = line::split(text)?;
        let mut edits = line::parse(text, &self.scene)?;
        for edit in &edits {
            // The console also finds an object by its name, and a namesake is not what was edited.
            if let (Edit::Set { object, .. } | Edit::Delete { object }, Some(id)) =
                (edit, words.get(1))
                && object.as_str() != id
            {
                return Err(format!("no object has the id \"{id}\""));
            }
        }
        // The session that made the edits had been supplied with what its build lacked.
        for edit in &edits {
            for need in self.scene.needs(edit) {
                self.scene.supply(&supplier(&need)?);
            }
        }
        edits.retain(|edit| !self.scene.holds(edit));
        let applied = self.scene.apply_all(edits);
        let applied = applied.map_err(|refusal| refusal.to_string())?;
        self.edits.extend(applied.edits);
        Ok(())
    }
}
