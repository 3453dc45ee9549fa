//! Remembers what each padlock holds, map by map, across restarts.

use dh_content::Barcode;
use dh_engine::{Game, Preference, preferences};
use dh_world::Scene;
use serde::{Deserialize, Serialize};

use super::Inspector;
use crate::selection::Selection;

preferences! {
    pub(super) const PREFERENCES;
    /// What each locked Inspector holds in each map, as JSON.
    LOCKS: str = Preference::text("client.editor.inspectorLocks", "");
}

/// The oldest locks are forgotten past this many.
const MOST_LOCKS: usize = 32;
/// A lock on more objects lasts only as long as the map is open.
const MOST_OBJECTS: usize = 256;

#[derive(Serialize, Deserialize)]
struct Lock {
    map: Barcode,
    window: String,
    objects: Vec<String>,
    root: bool,
    material: Option<Barcode>,
}

/// How the panes stood when the preference was last in step with them.
#[derive(Default)]
pub(super) struct Remembered {
    /// There is no list until the stored locks have been put on.
    locks: Option<Vec<(String, Selection)>>,
    /// The windows that were closed since. A later one of the same name is another.
    pub closed: Vec<String>,
}

impl Lock {
    fn new(window: &str, held: &Selection, scene: &Scene) -> Option<Self> {
        let ids = held
            .members()
            .iter()
            .map(|it| scene.id(*it).as_str().to_owned());
        (ids.len() <= MOST_OBJECTS).then(|| Self {
            map: scene.barcode().clone(),
            window: window.to_owned(),
            objects: ids.collect(),
            root: held.is_root(),
            material: held.material().cloned(),
        })
    }

    /// What is left of it in the map, if anything is.
    fn held(self, scene: &Scene) -> Option<Selection> {
        let members = self
            .objects
            .iter()
            .filter_map(|id| scene.handle(id.as_str()));
        let held = match self.root {
            true => Selection::root(),
            false => Selection::from_iter(members).surviving(scene),
        };
        Some(held.inspecting(self.material)).filter(|it| !it.is_blank())
    }
}

fn stored(game: &Game) -> Vec<Lock> {
    serde_json::from_str(game.preferences.text(&LOCKS)).unwrap_or_default()
}

impl Inspector {
    /// Puts the map's stored locks on, once, and from then on stores each change. Returns whether
    /// a pane has come to show something else.
    pub(super) fn follow_locks(&mut self, game: &mut Game) -> bool {
        let scene = game.scene();
        let Some(known) = &self.remembered.locks else {
            for lock in stored(game)
                .into_iter()
                .filter(|it| it.map == *scene.barcode())
            {
                let pane = self.pane(&lock.window);
                pane.locked = pane.locked.take().or_else(|| lock.held(scene));
            }
            self.remembered.locks = Some(self.owned_locks());
            return self.locks().next().is_some();
        };
        let is_known = |(window, held): (&str, &Selection)| {
            known.iter().any(|it| it.0 == window && it.1 == *held)
        };
        let is_same = self.locks().count() == known.len() && self.locks().all(is_known);
        if is_same && self.remembered.closed.is_empty() {
            return false;
        }
        let (mut all, closed) = (stored(game), std::mem::take(&mut self.remembered.closed));
        all.retain(|it| it.map != *scene.barcode() && !closed.contains(&it.window));
        all.extend(
            self.locks()
                .filter_map(|(window, held)| Lock::new(window, held, scene)),
        );
        let newest = &all[all.len().saturating_sub(MOST_LOCKS)..];
        match serde_json::to_string(newest) {
            Ok(text) if !newest.is_empty() => game.preferences.set(&LOCKS, text),
            _ => game.preferences.reset(&LOCKS.declaration()),
        }
        self.remembered.locks = Some(self.owned_locks());
        false
    }

    fn locks(&self) -> impl Iterator<Item = (&str, &Selection)> {
        self.panes
            .iter()
            .filter_map(|pane| Some((&*pane.window, pane.locked.as_ref()?)))
    }

    fn owned_locks(&self) -> Vec<(String, Selection)> {
        self.locks()
            .map(|(window, held)| (window.to_owned(), held.clone()))
            .collect()
    }
}
