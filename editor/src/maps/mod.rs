//! Choosing a map: the picker, the recent and the favourite maps, New Map, and thumbnails.

mod actions;
pub(crate) mod capture;
mod new_map;
mod picker;
mod shelf;
mod tiles;
pub(crate) mod viewpoint;

use std::ops::ControlFlow;
use std::path::PathBuf;
use std::sync::{Arc, Weak};

use dh_compiler::{MapSource, Template};
use dh_content::{CameraLens, Library};
use dh_engine::{Game, Notice, Outcome};
use dh_world::Object;
use halcyon::{Ui, vec2};

use crate::building::Target;
use crate::editor::Editor;
use crate::network::Trip;
use crate::questions::Question;
use crate::transient::Transient;
pub(crate) use actions::{CAPTURE, COPY_ROWS, FEATURE, NEW, OPEN, RECENT, SETTINGS, is_occupied};
use capture::Capture;
pub(crate) use capture::photograph;
use new_map::NewMapBox;
use picker::{Picked, Picker};
use shelf::Shelves;

const PICKER: Transient = Transient {
    name: "maps",
    floor: vec2(480.0, 180.0),
    is_question: true,
    ticket: |editor, index| Some(&editor.maps.picker.as_ref().filter(|_| index == 0)?.ticket),
    show: |ui, _, editor, game| show_picker(ui, editor, game),
    close: |_, editor| editor.maps.picker = None,
};

#[derive(Default)]
pub(crate) struct Maps {
    picker: Option<Picker>,
    new_map: Option<NewMapBox>,
    capture: Option<Capture>,
    /// The build that was last offered to the thumbnail's camera, or that the map was opened on.
    build: Option<Weak<Library>>,
    shelves: Shelves,
    /// The folders that were named to the picker, which it lists for the rest of the session.
    places: Vec<PathBuf>,
    /// Whether the open map has been put among the recent ones.
    is_noted: bool,
    to_copy: Option<String>,
}

/// Where the session is asked to go.
#[derive(Debug)]
pub(crate) enum Destination {
    /// A path or a barcode, as the user spelled it.
    Named(String),
    /// A map that is built if no build has it yet.
    Listed { map: MapSource, is_built: bool },
    /// A map that is written once nothing stands in the way, so that Cancel leaves no file.
    New {
        pallet: PathBuf,
        name: String,
        template: Template,
    },
    /// Somebody else's room.
    Room(Trip),
}

impl std::fmt::Display for Destination {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        out.write_str(match self {
            Self::Named(name) | Self::New { name, .. } => name,
            Self::Listed { map, .. } => map.barcode.name(),
            Self::Room(trip) => return trip.fmt(out),
        })
    }
}

impl Maps {
    /// The same, on the next map of the session.
    pub(crate) fn switched(self) -> Self {
        Self {
            is_noted: false,
            build: None,
            ..self
        }
    }

    pub(crate) fn put_boxes_away(&mut self) {
        (self.picker, self.new_map) = (None, None);
    }

    /// Takes the map's thumbnail through a camera, or with none from the view.
    pub(crate) fn capture_through(
        &mut self,
        camera: Option<(&Object, CameraLens)>,
        game: &Game,
        map: &MapSource,
    ) {
        self.capture = Capture::of(camera, game, map);
    }

    /// In the editor, the picker holds back the shortcuts only while it floats and has the keys.
    pub(crate) fn is_picking(&self, is_editing: bool) -> bool {
        let asks = |picker: &Picker| !is_editing || picker.is_in_the_way();
        self.picker.as_ref().is_some_and(asks)
    }

    pub(crate) fn asks_for_a_name(&self) -> bool {
        self.new_map.is_some()
    }

    pub(crate) fn is_busy(&self) -> bool {
        self.capture.is_some()
            || (self.new_map.is_none() && self.picker.as_ref().is_some_and(Picker::is_busy))
    }
}

/// Sets out for another map, asking first about unsaved work.
pub(crate) fn go(editor: &mut Editor, game: &mut Game, destination: Destination) -> Outcome {
    editor.building.may_open()?;
    if crate::tabs::divert(editor, &destination)? {
        return Ok(None);
    }
    // Only an admin takes the room along. Anybody else leaves it for the map.
    let destination = match destination {
        Destination::Room(_) => destination,
        _ if game.authority().may_edit().is_ok() => destination,
        _ => Destination::Room(Trip::Alone(target_of(editor, destination)?)),
    };
    crate::exits::open(editor, game, destination).map(|()| None)
}

/// Goes, now that no work is unsaved or the user has given it up.
pub(crate) fn depart(editor: &mut Editor, destination: Destination) -> Result<(), String> {
    match destination {
        Destination::Room(trip) => editor.network.set_out(trip),
        _ => {
            let target = target_of(editor, destination)?;
            editor.building.open(target)?;
        }
    }
    editor.maps.put_boxes_away();
    Ok(())
}

/// The map to load. A new one is written here.
fn target_of(editor: &Editor, destination: Destination) -> Result<Target, String> {
    Ok(match destination {
        Destination::Room(trip) => return Err(format!("{trip} is no map")),
        Destination::Named(name) => Target::Named(name),
        Destination::Listed { map, is_built } if is_built => Target::Named(map.address()),
        Destination::Listed { map, .. } => Target::Unbuilt(map),
        Destination::New {
            pallet,
            name,
            template,
        } => {
            let map = editor.map.workspace.new_map(&pallet, &name, template);
            Target::Unbuilt(map.map_err(|problems| problems.to_string())?)
        }
    })
}

pub(crate) fn go_or_say_why(editor: &mut Editor, game: &mut Game, destination: Destination) {
    if let Err(refusal) = go(editor, game, destination) {
        game.notify(Notice::Refusal, refusal);
    }
}

/// Opens a listed map beside the front one.
pub(crate) fn open_in_tab(editor: &mut Editor, game: &mut Game, destination: Destination) {
    if let Destination::Listed { map, .. } = destination
        && let Err(refusal) = crate::tabs::open(editor, map)
    {
        game.notify(Notice::Refusal, refusal);
    }
}

/// Collects finished work, and shows the New Map box.
pub(crate) fn frame(ui: &mut Ui, editor: &mut Editor, game: &mut Game) {
    // The map behind a picker that came up at launch is nobody's choice.
    let is_choosing = editor.maps.picker.is_some() || editor.maps.new_map.is_some();
    let is_chosen = !is_choosing && !editor.building.is_asking();
    let is_chosen = is_chosen && !editor.map.is_prefab() && !editor.exits.resume.is_under_way();
    let (maps, map) = (&mut editor.maps, &editor.map);
    if is_chosen && !std::mem::replace(&mut maps.is_noted, true) && !game.is_scripted() {
        maps.shelves.visit(&mut game.preferences, &map.source);
    }
    if let Some(text) = maps.to_copy.take() {
        ui.copy(&text);
    }
    let library = game.scene().library();
    let build = maps.build.get_or_insert_with(|| Arc::downgrade(library));
    if build.as_ptr() != Arc::as_ptr(library) && maps.capture.is_none() {
        *build = Arc::downgrade(library);
        maps.capture = Some(Capture::Offered(map.source.clone(), library.clone()));
    }
    match maps.capture.take().map(|it| it.go_on(ui, game)) {
        Some(ControlFlow::Continue(capture)) => maps.capture = Some(capture),
        Some(ControlFlow::Break(true)) => editor.assets.thumbnails.files_changed(),
        _ => {}
    }

    let is_covered = Question::NewMap.is_hidden(editor);
    let maps = &mut editor.maps;
    if is_covered {
        maps.new_map.iter_mut().for_each(NewMapBox::rest);
    } else if let Some(new_map) = &mut maps.new_map {
        match new_map.show(ui, game) {
            Some(Some(destination)) => go_or_say_why(editor, game, destination),
            Some(None) => maps.new_map = None,
            None => return,
        }
        ui.request_frame();
    }
}

/// Hides a floating picker while another box is up.
fn end_frame(ui: &mut Ui, editor: &mut Editor, _: &mut Game) {
    if let Some(mut picker) = editor.maps.picker.take() {
        picker.ticket.hold_back(Question::Picker.is_hidden(editor));
        picker.end_frame(ui);
        editor.maps.picker = Some(picker);
    }
}

fn show_picker(ui: &mut Ui, editor: &mut Editor, game: &mut Game) {
    let maps = &mut editor.maps;
    if let Some(mut picker) = maps.picker.take() {
        let mut shelves = std::mem::take(&mut maps.shelves);
        let picked = picker.show(ui, game, editor, &mut shelves);
        let maps = &mut editor.maps;
        (maps.picker, maps.shelves) = (Some(picker), shelves);
        match picked {
            Some(Picked::Map(destination)) => go_or_say_why(editor, game, destination),
            Some(Picked::Tab(destination)) => open_in_tab(editor, game, destination),
            Some(Picked::New) => NEW.invoke(editor, game),
            Some(Picked::Nothing) => maps.picker = None,
            None => return,
        }
        ui.request_frame();
    }
}
