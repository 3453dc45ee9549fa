//! The delta store: what a player has hidden, switched and deleted, kept beside a map that stays as
//! it is.

use std::io;
use std::path::{Path, PathBuf};

use dh_content::{
    Barcode, Described, ObjectId, Properties, Property, Visibility, write_atomically,
};
use dh_world::{Edit, Request, Scene};
use serde::{Deserialize, Serialize};

use crate::{Game, Notice};

const VERSION: u32 = 1;

/// How one map's objects differ from what its source says.
#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default)]
struct Delta {
    version: u32,
    /// For a person who opens the file, whose name is a hash.
    map: String,
    hidden: Vec<ObjectId>,
    shown: Vec<ObjectId>,
    disabled: Vec<ObjectId>,
    enabled: Vec<ObjectId>,
    deleted: Vec<ObjectId>,
}

/// The folder that holds one delta for each map.
pub(crate) struct DeltaStore {
    folder: PathBuf,
    source_of: SourceOf,
    /// What was laid into the baseline, and so is not among the scene's pending edits.
    restored: Delta,
}

/// Where a map's source is, if it has one.
type SourceOf = Box<dyn Fn(&Barcode) -> Option<PathBuf>>;

impl DeltaStore {
    pub(crate) fn new(folder: PathBuf, source_of: SourceOf) -> Self {
        Self {
            folder,
            source_of,
            restored: Delta::default(),
        }
    }

    /// Lays the map's delta over it. One that cannot be read is reported and left alone.
    pub(crate) fn restore(&mut self, game: &mut Game) {
        let file = self.file(game.scene());
        match read(&file).map(|delta| delta.edits(game.scene())) {
            Ok(edits) if edits.is_empty() => {}
            Ok(edits) => {
                game.edit(edits);
                game.advance(0.0);
                self.restored = Delta::of(game.scene());
                // Left pending, it would go into the source with the next Save.
                game.send(Request::Saved(game.scene().changes_to_save()));
                let message = "This map is as scene.save left it; scene.forget drops that";
                game.notify(Notice::Info, message);
            }
            Err(cause) => game.notify(Notice::Warning, cause),
        }
    }

    /// Replaces the map's delta, unless it is one that this version cannot read.
    pub(crate) fn save(&self, game: &mut Game) -> Result<(), String> {
        let file = self.file(game.scene());
        let delta = Delta::of(game.scene()).over(self.restored.clone(), game.scene());
        read(&file)?;
        let text = serde_json::to_string_pretty(&delta).expect("lists of text are JSON");
        std::fs::create_dir_all(&self.folder).map_err(|cause| blame(&self.folder, cause))?;
        write_atomically(&file, text.as_bytes()).map_err(|problem| problem.to_string())?;
        let message = "What is hidden, switched and deleted will be so when you next open this map";
        game.notify(Notice::Success, message);
        Ok(())
    }

    /// Deletes the map's delta. The world stays as it is.
    pub(crate) fn forget(&self, game: &mut Game) -> Result<(), String> {
        let file = self.file(game.scene());
        match std::fs::remove_file(&file) {
            Err(cause) if cause.kind() != io::ErrorKind::NotFound => Err(blame(&file, cause)),
            _ => {
                game.notify(Notice::Info, "This map will next open as its source has it");
                Ok(())
            }
        }
    }

    fn file(&self, scene: &Scene) -> PathBuf {
        let map = scene.barcode().with_extension("dh-map");
        let mut hasher = blake3::Hasher::new();
        hasher.update(map.as_str().as_bytes());
        // Pallets in different folders may share an id, and their maps a barcode.
        if let Some(source) = (self.source_of)(&map) {
            let source = source.canonicalize().unwrap_or(source);
            hasher.update(b"\0");
            hasher.update(source.as_os_str().as_encoded_bytes());
        }
        let hash = hasher.finalize().to_hex();
        self.folder.join(format!("{}.json", &hash[..16]))
    }
}

impl Delta {
    fn of(scene: &Scene) -> Self {
        let mut delta = Self {
            version: VERSION,
            map: scene.barcode().to_string(),
            ..Self::default()
        };
        for id in scene.pending() {
            let handle = scene.handle(&id).expect("a pending id has a handle");
            let Some(saved) = scene.baseline(handle) else {
                continue;
            };
            let Some(now) = scene.get(handle).map(|object| object.committed()) else {
                delta.deleted.push(id);
                continue;
            };
            match (saved.enabled, now.enabled) {
                (true, false) => delta.disabled.push(id.clone()),
                (false, true) => delta.enabled.push(id.clone()),
                _ => {}
            }
            match (is_drawn(saved), is_drawn(now)) {
                (true, false) => delta.hidden.push(id),
                (false, true) => delta.shown.push(id),
                _ => {}
            }
        }
        delta
    }

    /// Adds what still holds of an earlier delta. A change that only takes one back is left out.
    fn over(mut self, earlier: Self, scene: &Scene) -> Self {
        let now = |id: &ObjectId| Some(scene.get(scene.handle(id)?)?.committed());
        self.hidden.retain(|id| !earlier.shown.contains(id));
        self.shown.retain(|id| !earlier.hidden.contains(id));
        self.disabled.retain(|id| !earlier.enabled.contains(id));
        self.enabled.retain(|id| !earlier.disabled.contains(id));
        let keep = |list: &mut Vec<ObjectId>,
                    ids: Vec<ObjectId>,
                    holds: fn(Option<&Properties>) -> bool| {
            list.extend(ids.into_iter().filter(|id| holds(now(id))));
            list.sort_unstable();
            list.dedup();
        };
        keep(&mut self.hidden, earlier.hidden, |it| {
            it.is_some_and(|it| !is_drawn(it))
        });
        keep(&mut self.shown, earlier.shown, |it| {
            it.is_some_and(is_drawn)
        });
        keep(&mut self.disabled, earlier.disabled, |it| {
            it.is_some_and(|it| !it.enabled)
        });
        keep(&mut self.enabled, earlier.enabled, |it| {
            it.is_some_and(|it| it.enabled)
        });
        keep(&mut self.deleted, earlier.deleted, |it| it.is_none());
        self
    }

    /// An id that the map no longer has is passed over.
    fn edits(mut self, scene: &Scene) -> Vec<Edit> {
        let is_live = |id: &ObjectId| scene.handle(id).and_then(|it| scene.get(it)).is_some();
        let drawn = Property::Field(Visibility::KIND.into(), "enabled".into());
        let mut edits = Vec::new();
        for (ids, property, on) in [
            (self.hidden, &drawn, false),
            (self.shown, &drawn, true),
            (self.disabled, &Property::Enabled, false),
            (self.enabled, &Property::Enabled, true),
        ] {
            let ids = ids.into_iter().filter(is_live);
            edits.extend(ids.map(|id| Edit::set(id, property.clone(), on)));
        }
        // A part's id sorts after its instance's, and must go before it.
        self.deleted.sort_unstable();
        self.deleted.dedup();
        let deleted = self.deleted.into_iter().rev().filter(is_live);
        edits.extend(deleted.map(|object| Edit::Delete { object }));
        edits
    }
}

fn is_drawn(properties: &Properties) -> bool {
    properties
        .component::<Visibility>()
        .unwrap_or_default()
        .enabled
}

fn read(file: &Path) -> Result<Delta, String> {
    if !file.exists() {
        return Ok(Delta::default());
    }
    let unused = |cause: &dyn std::fmt::Display| {
        blame(
            file,
            format_args!("{cause}; it is not used, and scene.forget deletes it"),
        )
    };
    let source = dh_content::source::read_text(file).map_err(|problem| problem.to_string())?;
    let text = source.text().trim_start_matches('\u{feff}');
    let json: serde_json::Value = serde_json::from_str(text).map_err(|cause| unused(&cause))?;
    if json["version"].as_u64() > Some(VERSION.into()) {
        return Err(unused(&"a newer version of the program wrote this"));
    }
    serde_json::from_value(json).map_err(|cause| unused(&cause))
}

fn blame(path: &Path, cause: impl std::fmt::Display) -> String {
    format!("{}: {cause}", path.display())
}
