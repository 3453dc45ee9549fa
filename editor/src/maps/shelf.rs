//! The recent and the favourite maps, which are kept among the preferences.

use std::path::Path;

use dh_compiler::MapSource;
use dh_engine::{Preference, Preferences, preferences};
use serde::{Deserialize, Serialize};

preferences! {
    pub(super) const PREFERENCES;
    /// The maps that were last opened in the editor, newest first, as JSON.
    RECENT: str = Preference::text("client.editor.recentMaps", "");
    /// The maps that wear a star in the picker, as JSON.
    FAVOURITES: str = Preference::text("client.editor.favoriteMaps", "");
}

const MOST_RECENT: usize = 10;

/// A map that is remembered by where it is, since two checkouts give their maps the same barcodes.
#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Remembered {
    pub name: String,
    pub address: String,
    /// Its pallet, so that the picker lists it wherever that lies.
    #[serde(default)]
    pub pallet: Option<String>,
}

impl Remembered {
    fn of(map: &MapSource) -> Self {
        Self {
            name: format!("{}:{}", map.barcode.pallet(), map.barcode.name()),
            address: map.address(),
            pallet: map.pallet.as_ref().map(|it| it.display().to_string()),
        }
    }

    /// Unlike comparing addresses, it allocates nothing.
    pub(super) fn is(&self, map: &MapSource) -> bool {
        match &map.file {
            Some(file) => Path::new(&self.address) == file,
            None => {
                self.pallet.as_deref().map(Path::new) == map.pallet.as_deref()
                    && self.address.ends_with(map.barcode.path())
            }
        }
    }
}

/// A preference's list, read again only when its text changes. Text that is no list is an empty one.
#[derive(Default)]
struct Shelf {
    text: String,
    maps: Vec<Remembered>,
}

impl Shelf {
    fn follow(&mut self, text: &str) {
        if self.text != text {
            text.clone_into(&mut self.text);
            self.maps = serde_json::from_str(text).unwrap_or_default();
        }
    }

    fn store(&mut self, preferences: &mut Preferences, preference: &Preference<str>) {
        self.text = serde_json::to_string(&self.maps).expect("strings always serialise");
        preferences.set(preference, self.text.as_str());
    }
}

#[derive(Default)]
pub(super) struct Shelves {
    recent: Shelf,
    favourites: Shelf,
}

impl Shelves {
    pub(super) fn follow(&mut self, preferences: &Preferences) {
        self.recent.follow(preferences.text(&RECENT));
        self.favourites.follow(preferences.text(&FAVOURITES));
    }

    pub(super) fn recent(&self) -> &[Remembered] {
        &self.recent.maps
    }

    pub(super) fn favourites(&self) -> &[Remembered] {
        &self.favourites.maps
    }

    pub(super) fn visit(&mut self, preferences: &mut Preferences, map: &MapSource) {
        self.follow(preferences);
        let maps = &mut self.recent.maps;
        maps.retain(|it| !it.is(map));
        maps.insert(0, Remembered::of(map));
        maps.truncate(MOST_RECENT);
        self.recent.store(preferences, &RECENT);
    }

    pub(super) fn clear_recent(&mut self, preferences: &mut Preferences) {
        self.recent.maps.clear();
        self.recent.store(preferences, &RECENT);
    }

    pub(super) fn toggle_favourite(&mut self, preferences: &mut Preferences, map: &MapSource) {
        let maps = &mut self.favourites.maps;
        match maps.iter().position(|it| it.is(map)) {
            Some(place) => drop(maps.remove(place)),
            None => maps.push(Remembered::of(map)),
        }
        self.favourites.store(preferences, &FAVOURITES);
    }
}
