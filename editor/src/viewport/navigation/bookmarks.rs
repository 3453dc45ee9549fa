//! Nine views of each map, which are the user's own and so are kept with the preferences.

use std::collections::BTreeMap;

use dh_engine::{Game, Notice, Preference, preferences};
use halcyon::{Chord, Key};
use serde::Deserialize;
use serde_json::Value;

use crate::actions::{Action, Obstacle};
use crate::editor::Editor;
use crate::features::Feature;
use crate::viewport::camera::Viewpoint;

preferences! {
    const PREFERENCES;
    /// The camera's bookmarks as JSON, by the map's barcode and then by number.
    STORED: str = Preference::text("client.editor.bookmarks", "");
}

/// The views stay unread, so that a damaged one does not cost the others.
type Shelf = BTreeMap<String, BTreeMap<u8, Value>>;

macro_rules! bookmarks {
    ($($number:literal $key:ident),*) => {
        const RECALL: [&Action; 9] = [$(&Action {
            verb: concat!("camera.bookmark", $number),
            label: concat!("Bookmark ", $number),
            help: concat!("Glides to this map's bookmark ", $number, "."),
            shortcuts: &[Chord::ctrl(Key::$key)],
            obstacle: |_, game| {
                let reason = concat!("There is no bookmark ", $number, "; Ctrl+Shift+", $number, " stores it");
                stored(game, $number).is_none().then_some(Obstacle::Refused(reason))
            },
            run: |editor, game| recall(editor, game, $number),
            ..Action::PLAIN
        }),*];

        const STORE: [&Action; 9] = [$(&Action {
            verb: concat!("camera.storeBookmark", $number),
            label: concat!("Store Bookmark ", $number),
            help: concat!("Keeps the view as this map's bookmark ", $number, "."),
            shortcuts: &[Chord::ctrl(Key::$key).shift()],
            checked: Some(|_, game| stored(game, $number).is_some()),
            run: |editor, game| store(editor, game, $number),
            ..Action::PLAIN
        }),*];
    };
}

bookmarks!(1 Digit1, 2 Digit2, 3 Digit3, 4 Digit4, 5 Digit5, 6 Digit6, 7 Digit7, 8 Digit8, 9 Digit9);

pub(crate) const RECALLING: Feature = Feature {
    preferences: &[PREFERENCES],
    actions: &RECALL,
    ..Feature::EMPTY
};

pub(crate) const STORING: Feature = Feature {
    actions: &STORE,
    ..Feature::EMPTY
};

pub(crate) const RECALL_MENU: Action = Action {
    label: "Go to Bookmark",
    rows: &RECALL,
    ..Action::PLAIN
};

pub(crate) const STORE_MENU: Action = Action {
    label: "Store Bookmark",
    rows: &STORE,
    ..Action::PLAIN
};

fn shelf(game: &Game) -> Shelf {
    serde_json::from_str(game.preferences.text(&STORED)).unwrap_or_default()
}

fn stored(game: &Game, number: u8) -> Option<Viewpoint> {
    let shelf = shelf(game);
    let kept = shelf.get(&game.scene().barcode().to_string())?;
    let view = Viewpoint::deserialize(kept.get(&number)?).ok()?;
    view.is_finite().then_some(view)
}

fn recall(editor: &mut Editor, game: &mut Game, number: u8) {
    if let Some(view) = stored(game, number) {
        editor.viewport.navigation.camera.return_to(&view);
    }
}

fn store(editor: &mut Editor, game: &mut Game, number: u8) {
    let view = editor.viewport.navigation.camera.viewpoint();
    let mut shelf = shelf(game);
    let kept = shelf.entry(game.scene().barcode().to_string()).or_default();
    kept.insert(number, serde_json::json!(view));
    game.preferences
        .set(&STORED, serde_json::json!(shelf).to_string());
    let message = format!("Stored bookmark {number}; Ctrl+{number} comes back here");
    game.notify(Notice::Info, message);
}
