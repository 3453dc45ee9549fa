//! Where a material stands in the session, and bringing in one that is not there.

use dh_content::Barcode;
use dh_engine::Game;
use dh_world::{Answer, Scene, Ticket};
use halcyon::Ui;

use crate::assets::is_in_a_placed_model;

pub(super) enum Standing {
    Absent,
    Unreadable(String),
    Unworn,
    /// By a slot or a model, or as the base of what a slot wears.
    Worn,
}

impl Standing {
    pub(super) fn of(scene: &Scene, material: &Barcode) -> Self {
        let assets = scene.assets();
        if assets.kind(material).is_none() {
            return Self::Absent;
        }
        if let Err(why) = assets.lineage(material) {
            return Self::Unreadable(why.to_string());
        }
        let is_built_on = |worn: &Barcode| {
            let lineage = assets.lineage(worn).unwrap_or_default();
            let mut bases = lineage.iter().filter_map(|it| it.get("inherits")?.as_str());
            worn == material || bases.any(|base| base == material.as_str())
        };
        let is_in_a_slot = scene.settings().slots().any(|(_, worn)| is_built_on(worn));
        match is_in_a_slot || is_in_a_placed_model(scene, material) {
            true => Self::Worn,
            false => Self::Unworn,
        }
    }

    pub(super) fn is_readable(&self) -> bool {
        matches!(self, Self::Worn | Self::Unworn)
    }
}

/// The materials that were asked for. Each is asked for once, until it is opened again.
#[derive(Default)]
pub(crate) struct Fetches(Vec<Fetch>);

struct Fetch {
    material: Barcode,
    ticket: Ticket,
    failure: Option<String>,
}

impl Fetches {
    pub(super) fn want(&mut self, ui: &mut Ui, game: &mut Game, material: &Barcode) {
        if self.0.iter().all(|it| it.material != *material) {
            self.0.push(Fetch {
                material: material.clone(),
                ticket: game.fetch_quietly(vec![material.clone().into()]),
                failure: None,
            });
            ui.request_frame();
        }
    }

    pub(super) fn failure(&self, material: &Barcode) -> Option<&String> {
        let fetch = self.0.iter().find(|it| it.material == *material);
        fetch?.failure.as_ref()
    }

    pub(crate) fn retry_failures(&mut self) {
        self.0.retain(|it| it.failure.is_none());
    }

    pub(crate) fn answered(&mut self, answer: &Answer, scene: &Scene) {
        self.0.retain_mut(|fetch| {
            if fetch.ticket == answer.ticket {
                fetch.failure = Some(match &answer.result {
                    Err(refusal) => refusal.to_string(),
                    Ok(_) => format!("no pallet here holds {}", fetch.material),
                });
            }
            scene.assets().kind(&fetch.material).is_none()
        });
    }
}
