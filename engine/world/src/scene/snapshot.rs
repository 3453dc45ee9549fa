//! A scene as its build and what has happened since, which is all that a newcomer is sent.

use std::sync::Arc;

use dh_content::{Barcode, Changes, Library, ObjectId, Pallet, Record};
use serde::{Deserialize, Serialize};

use super::{Object, Scene};
use crate::{Edit, Refusal};

/// What makes a scene again. Beside its pallets, it is as large as what was edited since the build.
#[derive(Serialize, Deserialize)]
pub struct SceneSnapshot {
    barcode: Barcode,
    #[serde(with = "crate::net::freight::library")]
    library: Arc<Library>,
    #[serde(with = "crate::net::freight::pallets")]
    supplies: Vec<Pallet>,
    saves: Vec<Arc<Changes>>,
    unsaved: Changes,
    retuning: Vec<Edit>,
    overlay: Vec<Edit>,
    spawns: Vec<Record>,
}

impl Scene {
    /// Its build, its baseline and its unsaved work. What play has moved is no part of that.
    pub fn snapshot(&self) -> SceneSnapshot {
        let overlay = self.standing_overlay().into_values();
        SceneSnapshot {
            barcode: self.barcode.clone(),
            library: self.library.clone(),
            supplies: self.assets.supplies(),
            saves: self.saves.clone(),
            unsaved: self.changes_to_save(),
            retuning: self.retuning(),
            overlay: overlay.flat_map(|cover| cover.edits).collect(),
            spawns: self.spawn_records(),
        }
    }

    /// The scene that a snapshot was taken of.
    pub fn from_snapshot(snapshot: &SceneSnapshot) -> Result<Self, Refusal> {
        Self::restore(snapshot, std::iter::empty())
    }

    /// Becomes the scene of a snapshot. On the same map, each id keeps its handle.
    pub(crate) fn catch_up(&mut self, snapshot: &SceneSnapshot) -> Result<(), Refusal> {
        let is_same = self.barcode == snapshot.barcode;
        let ids = self.objects.iter().map(Object::id).filter(|_| is_same);
        let mut scene = Self::restore(snapshot, ids)?;
        if is_same {
            scene.keep_transients_of(self);
            scene.keep_bakes_of(self);
        }
        self.give_way_to(scene, true);
        Ok(())
    }

    /// Takes the place of another map's scene, with versions that go on growing.
    pub(crate) fn follow_on_from(&mut self, older: &Self) {
        self.versions.any += older.versions.any + 1;
        self.versions.previews += older.versions.previews;
        self.versions.structure += older.versions.structure + 1;
        self.versions.settings += older.versions.settings + 1;
        self.versions.bake += older.versions.bake + 1;
    }

    fn restore<'a>(
        snapshot: &SceneSnapshot,
        ids: impl Iterator<Item = &'a ObjectId>,
    ) -> Result<Self, Refusal> {
        let mut scene = Self::load(snapshot.barcode.clone(), snapshot.library.clone(), ids)?;
        scene.take_in(&snapshot.supplies);
        for saved in &snapshot.saves {
            scene.carry(saved)?;
            scene.mark_saved(saved);
        }
        scene.carry(&snapshot.unsaved)?;
        for edit in &snapshot.retuning {
            scene.perform(edit)?;
        }
        if !snapshot.overlay.is_empty() {
            scene.set_overlay(&snapshot.overlay);
        }
        scene.respawn(&snapshot.spawns);
        Ok(scene)
    }
}
