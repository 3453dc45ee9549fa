//! The delta store: what a player has hidden, switched and deleted, kept beside a map that stays as
//! it is.

use std::collections::BTreeSet;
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
#[derive(Default, Serialize, Deserialize)]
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
}

/// Where a map's source is, if it has one.
type SourceOf = Box<dyn Fn(&Barcode) -> Option<PathBuf>>;

impl DeltaStore {
    pub(crate) fn new(folder: PathBuf, source_of: SourceOf) -> Self {
        Self { folder, source_of }
    }

    /// Lays the map's delta over it. One that cannot be read is reported and left alone.
    pub(crate) fn restore(&self, game: &mut Game) {
        // An overlay is the whole room's, and a visitor brings none of their own.
        if game.remote().is_some() {
            return;
        }
        let file = self.file(game.scene());
        match read(&file).map(Delta::edits) {
            Ok(edits) if edits.is_empty() => {}
            Ok(edits) => {
                game.send(Request::Overlay(edits.into()));
                let message = "This map is as scene.save left it; scene.forget drops that";
                game.notify(Notice::Info, message);
            }
            Err(cause) => game.notify(Notice::Warning, cause),
        }
    }

    /// Replaces the map's delta, unless it is one that this version cannot read.
    pub(crate) fn save(&self, game: &mut Game) -> Result<(), String> {
        let file = self.file(game.scene());
        let delta = Delta::of(game.scene());
        read(&file)?;
        let text = serde_json::to_string_pretty(&delta).expect("lists of text are JSON");
        std::fs::create_dir_all(&self.folder).map_err(|cause| blame(&self.folder, cause))?;
        write_atomically(&file, text.as_bytes()).map_err(|problem| problem.to_string())?;
        game.send(Request::Overlay(delta.edits().into()));
        let message = "What is hidden, switched and deleted will be so when you next open this map";
        game.notify(Notice::Success, message);
        Ok(())
    }

    /// Deletes the map's delta, and lifts it from the world.
    pub(crate) fn forget(&self, game: &mut Game) -> Result<(), String> {
        let file = self.file(game.scene());
        match std::fs::remove_file(&file) {
            Err(cause) if cause.kind() != io::ErrorKind::NotFound => Err(blame(&file, cause)),
            _ => {
                game.send(Request::Overlay([].into()));
                game.notify(Notice::Info, "What scene.save kept is dropped");
                Ok(())
            }
        }
    }

    fn file(&self, scene: &Scene) -> PathBuf {
        let map = scene.barcode().as_document();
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
        // What went with a deleted instance is not itself deleted.
        let is_live = |id: &ObjectId| scene.handle(id).and_then(|it| scene.get(it)).is_some();
        let laid = scene.overlay().filter_map(|edit| match edit {
            Edit::Delete { object } => Some(object),
            _ => edit.object().filter(|id| is_live(id)),
        });
        for id in laid
            .cloned()
            .chain(scene.pending())
            .collect::<BTreeSet<_>>()
        {
            let known = scene
                .handle(&id)
                .and_then(|it| Some((it, scene.baseline(it)?)));
            let Some((handle, saved)) = known else {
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

    fn edits(self) -> Vec<Edit> {
        let drawn = Property::Field(Visibility::KIND.into(), "enabled".into());
        let mut edits = Vec::new();
        for (ids, property, on) in [
            (self.hidden, &drawn, false),
            (self.shown, &drawn, true),
            (self.disabled, &Property::Enabled, false),
            (self.enabled, &Property::Enabled, true),
        ] {
            edits.extend(
                ids.into_iter()
                    .map(|id| Edit::set(id, property.clone(), on)),
            );
        }
        let deleted = self.deleted.into_iter();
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
    if let Some(version) = json["version"].as_u64().filter(|it| *it > VERSION.into()) {
        let newer = format!("a newer version of the program wrote this, as version {version}");
        return Err(unused(&newer));
    }
    serde_json::from_value(json).map_err(|cause| unused(&cause))
}

fn blame(path: &Path, cause: impl std::fmt::Display) -> String {
    format!("{}: {cause}", path.display())
}
