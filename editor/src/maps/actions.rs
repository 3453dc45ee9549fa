//! The rows and verbs that open, make, photograph and name a map.

use std::path::Path;

use dh_content::{Described, Sky};
use dh_engine::{Arguments, Game, Outcome, Verb, reply};
use halcyon::{Chord, Key, MenuItem, Ui};

use super::new_map::NewMapBox;
use super::picker::Picker;
use super::{Destination, shelf};
use crate::actions::file::NOT_HERE;
use crate::actions::{Action, Obstacle};
use crate::editor::Editor;
use crate::features::{Feature, Phase};
use crate::selection::Selection;

pub(crate) const FEATURE: Feature = Feature {
    preferences: &[shelf::PREFERENCES],
    actions: &[
        &NEW,
        &OPEN,
        &RECENT,
        &CLEAR_RECENT,
        &SETTINGS,
        &CAPTURE,
        &COPY_BARCODE,
        &COPY_SOURCE_PATH,
        &COPY_PALLET_PATH,
    ],
    verbs: &[
        Verb {
            name: "editor.open",
            usage: "MAP",
            help: "Goes to another map, by path or barcode. It asks first about unsaved edits.",
            run: open,
        },
        Verb {
            name: "map",
            usage: "MAP",
            help: "The same as editor.open.",
            run: open,
        },
        Verb {
            name: "maps",
            usage: "[TEXT]",
            help: "Prints the barcode of every map that can be opened by one, or of those that hold the text.",
            run: list,
        },
        Verb {
            name: "editor.pickFrom",
            usage: "FOLDER",
            help: "Raises the map picker on a pallet, or on a folder of pallets.",
            run: pick_from,
        },
    ],
    transients: &[super::PICKER],
    frame: &[
        (Phase::Dialogs, super::frame),
        (Phase::End, super::end_frame),
    ],
    is_busy: |editor| editor.maps.is_busy(),
    ..Feature::EMPTY
};

pub(crate) const COPY_ROWS: &[&Action] = &[
    &crate::assets::browser::SELECT_MAP,
    &COPY_BARCODE,
    &COPY_SOURCE_PATH,
    &COPY_PALLET_PATH,
];

const NO_RECENT: &str = "No other map has been opened yet";

pub(crate) fn is_occupied(editor: &Editor, _: &Game) -> Option<Obstacle> {
    editor.building.may_open().err().map(Obstacle::Refused)
}

pub(crate) const NEW: Action = Action {
    verb: "editor.newMap",
    label: "New Map…",
    help: "Asks for a name and a template, writes the map and opens it.",
    shortcuts: &[Chord::ctrl(Key::N)],
    obstacle: is_occupied,
    run: |editor, _| {
        let chosen = editor.maps.picker.as_ref().and_then(Picker::pallet_folder);
        editor.maps.new_map = Some(NewMapBox::new(
            &editor.map,
            chosen,
            &editor.assets.thumbnails,
        ));
    },
    ..Action::PLAIN
};

pub(crate) const OPEN: Action = Action {
    verb: "editor.pick",
    label: "Open…",
    help: "Raises the map picker.",
    shortcuts: &[Chord::ctrl(Key::O)],
    obstacle: is_occupied,
    run: |editor, _| editor.maps.picker = Some(Picker::new(editor, None)),
    ..Action::PLAIN
};

pub(crate) const RECENT: Action = Action {
    verb: "editor.pickRecent",
    label: "Open Recent",
    help: "Raises the map picker on the maps that were last edited.",
    obstacle: is_occupied,
    run: |editor, _| editor.maps.picker = Some(Picker::new(editor, None).on_recent()),
    submenu: Some(recent),
    ..Action::PLAIN
};

const CLEAR_RECENT: Action = Action {
    verb: "editor.clearRecent",
    label: "Clear Recent",
    help: "Empties the list of recent maps.",
    run: |editor, game| editor.maps.shelves.clear_recent(&mut game.preferences),
    ..Action::PLAIN
};

pub(crate) const SETTINGS: Action = Action {
    verb: "editor.mapSettings",
    needs_map: true,
    label: "Map Settings…",
    help: "Selects the map itself, so that the Inspector shows its settings.",
    run: |editor, _| {
        editor.selection = Selection::root();
        editor.inspector.focus_card(Sky::KIND);
    },
    ..Action::PLAIN
};

pub(crate) const CAPTURE: Action = Action {
    verb: "editor.captureThumbnail",
    needs_map: true,
    label: "Capture thumbnail",
    help: "Photographs the map through its thumbnail camera, else its first, else from your view, for the map picker.",
    obstacle: |editor, _| match editor.maps.capture {
        Some(_) => Some(Obstacle::Refused("A thumbnail is being captured")),
        None => (!editor.map.has_source()).then_some(NOT_HERE),
    },
    run: |editor, game| {
        let camera = game.scene().main_camera();
        editor
            .maps
            .capture_through(camera, game, &editor.map.source);
    },
    ..Action::PLAIN
};

const COPY_BARCODE: Action = Action {
    verb: "editor.copyBarcode",
    label: "Copy Barcode",
    help: "Puts the map's whole barcode on the clipboard.",
    run: |editor, game| editor.maps.to_copy = Some(game.scene().barcode().to_string()),
    ..Action::PLAIN
};

const COPY_SOURCE_PATH: Action = Action {
    verb: "editor.copySourcePath",
    label: "Copy Source Path",
    help: "Puts the path of the map's source on the clipboard.",
    obstacle: |editor, _| (!editor.map.has_source()).then_some(NOT_HERE),
    run: |editor, _| editor.maps.to_copy = Some(editor.map.source.address()),
    ..Action::PLAIN
};

const COPY_PALLET_PATH: Action = Action {
    verb: "editor.copyPalletPath",
    label: "Copy Pallet Path",
    help: "Puts the path of the built pallet that the map came from on the clipboard.",
    run: |editor, _| {
        let pallet = editor.map.workspace.built_path(&editor.map.source);
        editor.maps.to_copy = Some(pallet.display().to_string());
    },
    ..Action::PLAIN
};

fn open(editor: &mut Editor, game: &mut Game, arguments: &mut Arguments) -> Outcome {
    let destination = Destination::Named(arguments.word()?.to_owned());
    super::go(editor, game, destination)
}

fn list(editor: &mut Editor, _: &mut Game, arguments: &mut Arguments) -> Outcome {
    let (text, map) = (arguments.rest().to_lowercase(), &editor.map);
    let beside = map.source.pallet.as_deref().and_then(Path::parent);
    let all = (map.workspace).catalogue(&Vec::from_iter(beside.map(Path::to_owned)));
    let mut barcodes = Vec::from_iter(all.iter().map(|it| it.source.barcode.as_str()));
    barcodes.retain(|barcode| barcode.to_lowercase().contains(&text));
    barcodes.dedup();
    reply(&barcodes)
}

fn pick_from(editor: &mut Editor, _: &mut Game, arguments: &mut Arguments) -> Outcome {
    let named = Path::new(arguments.word()?);
    let folder = std::path::absolute(named).ok().filter(|it| it.is_dir());
    let folder = folder.ok_or_else(|| format!("{}: it is no folder", named.display()))?;
    editor.maps.places.push(folder.clone());
    editor.maps.picker = Some(Picker::new(editor, Some(folder)));
    Ok(None)
}

fn recent(ui: &mut Ui, editor: &mut Editor, game: &mut Game) {
    let shelves = &mut editor.maps.shelves;
    shelves.follow(&game.preferences);
    let open = &editor.map.source;
    let others = || shelves.recent().iter().filter(|it| !it.is(open));
    let row = MenuItem::new(RECENT.label).dead(others().next().is_none().then_some(NO_RECENT));
    let (mut chosen, mut clears) = (None, false);
    row.submenu(ui, |ui| {
        for visit in others() {
            let row = ui.keyed(&visit.address).menu_item(&visit.name);
            if row.tooltip(ui, &visit.address).clicked() {
                chosen = Some(visit.address.clone());
            }
        }
        ui.separator();
        clears = ui.menu_item(CLEAR_RECENT.label).clicked();
    });
    if let Some(address) = chosen {
        super::go_or_say_why(editor, game, Destination::Named(address));
    } else if clears {
        CLEAR_RECENT.invoke(editor, game);
    }
}
