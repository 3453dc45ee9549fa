//! Telling the room what play has changed.

use std::sync::Arc;

use dh_content::ObjectId;
use serde::{Deserialize, Serialize};

use crate::{Played, Scene};

/// What play has made of some objects, by id.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct PlayedNews(Arc<Vec<(ObjectId, Played)>>);

impl PlayedNews {
    /// The objects, each with all that play has made of it.
    pub fn entries(&self) -> &[(ObjectId, Played)] {
        &self.0
    }

    /// The whole played layer, as a newcomer needs it.
    pub fn of(scene: &Scene) -> Self {
        let entry = |(handle, played): (_, &Played)| (scene.id(handle).clone(), played.clone());
        Self(Arc::new(scene.played().map(entry).collect()))
    }

    /// Becomes what has changed since the last call, in the same memory if everybody has read that.
    pub(super) fn renew(&mut self, scene: &mut Scene) {
        let entries = Arc::make_mut(&mut self.0);
        entries.clear();
        scene.take_played_news(|it| entries.push((it.id().clone(), it.played().clone())));
    }

    pub(crate) fn lay_over(&self, scene: &mut Scene) {
        for (id, played) in self.entries() {
            if let Some(handle) = scene.handle(id) {
                scene.set_played(handle, played.clone());
            }
        }
    }
}
