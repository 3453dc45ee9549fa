//! Sea states: making one from a zone's waves, dropping one on a zone, and the window that shows one.

use dh_content::{Barcode, Described, Property, SeaState, WaterZone};
use dh_engine::Game;
use dh_geometry::water::Sea;
use dh_world::{Edit, Handle};
use glam::{Quat, Vec2, Vec3, Vec3Swizzles, vec2};
use halcyon::{Button, Label, Number, Painter, Response, Role, Sense, Style, Ui};

use crate::actions::{Action, Obstacle};
use crate::assets::carried::Carried;
use crate::assets::{files, pictures};
use crate::editing::{lacks_authority, needs_authority};
use crate::editor::Editor;
use crate::transient::{Ticket, Transient};
use crate::viewport::picking::menu::spot_under;

/// The folder of the map's pallet that Create Sea State writes into.
const FOLDER: &str = "seas";
/// How many of its dominant waves a window shows.
const WAVES_SHOWN: f32 = 3.0;

pub(super) const CREATE: Action = Action {
    verb: "editor.createSeaState",
    label: "Create Sea State",
    help: "Writes the zone's own waves into a file that other zones and maps can name.",
    obstacle: |editor, game| {
        let built_in = Obstacle::Refused("This map has no source here to write beside");
        needs_authority(editor, game).or((!editor.map.has_source()).then_some(built_in))
    },
    run: |editor, game| {
        let pallet = game.scene().barcode().pallet().to_owned();
        files::new_sea(editor, Barcode::new(&pallet, FOLDER));
    },
    ..Action::PLAIN
};

/// The selected zone, or else the first that there is.
fn zone_in_hand(editor: &Editor, game: &Game) -> Option<(Handle, WaterZone)> {
    let selected = editor.selection.members().iter().rev().copied();
    let mut all = selected.chain(game.waters().zones().iter().map(|it| it.object));
    all.find_map(|it| Some((it, game.scene().get(it)?.component()?)))
}

/// What a new sea state starts as.
pub(crate) fn current(editor: &Editor, game: &Game) -> SeaState {
    zone_in_hand(editor, game).map_or_else(SeaState::default, |(_, zone)| zone.waves)
}

fn setting(game: &Game, zone: Handle, key: &str, value: Option<dh_content::Value>) -> Edit {
    Edit::Set {
        object: game.scene().id(zone).clone(),
        property: Property::Field(WaterZone::KIND.into(), key.into()),
        value,
    }
}

/// Answers a sea state that is held over the view, and says what letting go would do.
pub(crate) fn hold(
    ui: &mut Ui,
    view: &Response,
    (editor, game): (&mut Editor, &mut Game),
    (sea, pointer): (&Barcode, Vec2),
) -> String {
    let place = spot_under(editor, game, pointer).xz();
    let mut zones = game.waters().zones().iter();
    let Some(zone) = zones.find(|it| it.field.grid().area().contains(place)) else {
        return "Point into a water zone to give it these waves".to_owned();
    };
    let (zone, name) = (zone.object, game.scene().name(zone.object).to_owned());
    if game.scene().is_locked(zone) {
        return format!("{name} is locked");
    }
    if view.drop_area::<Carried>(ui, true).is_some() {
        game.edit(vec![setting(game, zone, "sea", Some(sea.clone().into()))]);
    }
    format!("Gives {name} these waves")
}

pub(super) const WINDOWS: Transient = Transient {
    name: "sea",
    floor: vec2(280.0, 190.0),
    is_question: false,
    ticket: |editor, index| Some(&editor.assets.seas.0.get(index)?.ticket),
    show: show_window,
    close: |index, editor| drop(editor.assets.seas.0.remove(index)),
};

/// The windows that each show one sea state.
#[derive(Default)]
pub(crate) struct Windows(Vec<Window>);

struct Window {
    barcode: Barcode,
    ticket: Ticket,
    /// What its file says, and the version of the files that this was read at.
    read: Option<(Result<SeaState, String>, u64)>,
}

impl Windows {
    pub(crate) fn open(&mut self, barcode: &Barcode) {
        match self.0.iter_mut().find(|it| it.barcode == *barcode) {
            Some(window) => window.ticket.raise(),
            None => self.0.push(Window {
                barcode: barcode.clone(),
                ticket: Ticket::new(barcode.as_str(), vec2(320.0, 290.0)),
                read: None,
            }),
        }
    }

    pub(crate) fn rename(&mut self, renaming: &dh_content::Renaming) {
        for window in &mut self.0 {
            if let Some(new) = renaming.of(&window.barcode) {
                window.ticket.title = new.to_string();
                (window.barcode, window.read) = (new, None);
            }
        }
    }
}

fn show_window(ui: &mut Ui, index: usize, editor: &mut Editor, game: &mut Game) {
    let mut windows = std::mem::take(&mut editor.assets.seas.0);
    let (window, version) = (
        &mut windows[index],
        editor.assets.thumbnails.files_version(),
    );
    let barcode = &window.barcode;
    window.read.take_if(|it| it.1 != version);
    match (window.read).get_or_insert_with(|| (read(editor, game, barcode), version)) {
        (Ok(state), _) => show(ui, (editor, game), barcode, state),
        (Err(problem), _) => pictures::notice(ui, Some(problem)),
    }
    editor.assets.seas.0 = windows;
}

/// A pallet that came with no source has it only as it was built.
fn read(editor: &Editor, game: &Game, sea: &Barcode) -> Result<SeaState, String> {
    let files = editor.map.workspace.files(&editor.map.source);
    match files.sea(sea) {
        Some(read) => read.map_err(|problems| problems.to_string()),
        None => (game.scene().assets().sea(sea)).map_err(|why| why.to_string()),
    }
}

fn show(ui: &mut Ui, (editor, game): (&Editor, &mut Game), barcode: &Barcode, state: &SeaState) {
    ui.container(Style::column().grow(1.0).padding(8.0).gap(2.0), |ui| {
        let style = Style::new().grow(1.0).min_height(48.0);
        let mut section = ui.node(
            Role::Image,
            style.align_self(halcyon::Align::Stretch),
            Sense::NONE,
        );
        section.set_label("Section through the waves");
        section.paint(state.clone(), paint_section);
        drop(section);
        for (name, value, unit) in [
            ("Wave Height", state.wave_height, " m"),
            ("Wavelength", state.wavelength, " m"),
            ("Direction", state.direction, "°"),
            ("Choppiness", state.choppiness, ""),
        ] {
            halcyon::Property::new(name)
                .name_width(120.0)
                .show(ui.keyed(name), |ui, _| {
                    ui.add(Label::new(format_args!("{}{unit}", Number::new(value, 3))));
                });
        }
        let has_zone = !game.waters().zones().is_empty();
        let dead = lacks_authority(game).or((!has_zone).then_some("The map has no water zone"));
        let [names, copies] = ui.container(Style::row().gap(4.0), |ui| {
            [
                (
                    "Use in Zone",
                    "Has the selected zone, or else the first, name this file.",
                ),
                (
                    "Copy to Zone",
                    "Makes these the zone's own waves, which can be tuned.",
                ),
            ]
            .map(|(label, help)| {
                let button = ui
                    .keyed(label)
                    .add(Button::new(label).wide().enabled(dead.is_none()));
                button.tooltip(ui, dead.unwrap_or(help)).clicked()
            })
        });
        if let Some((zone, _)) = (names || copies)
            .then(|| zone_in_hand(editor, game))
            .flatten()
        {
            let mut edits = vec![setting(
                game,
                zone,
                "sea",
                names.then(|| barcode.clone().into()),
            )];
            let own = dh_content::FieldType::to_value(state);
            edits.extend(copies.then(|| setting(game, zone, "waves", Some(own))));
            game.edit(edits);
        }
    });
}

/// The surface along the way that the waves travel. Heights are stretched to fit.
fn paint_section(painter: &mut Painter, state: &SeaState) {
    const STEPS: usize = 120;
    let (rect, theme) = (painter.rect(), painter.theme());
    painter.fill(rect, theme.radius, theme.well);
    let (sea, room) = (Sea::new(state.spectrum()), rect.inset(8.0));
    let way = (Quat::from_rotation_y(state.direction.to_radians()) * Vec3::NEG_Z).xz();
    let waves = sea.at(0.0);
    let points: [Vec2; STEPS + 1] = std::array::from_fn(|step| {
        let share = step as f32 / STEPS as f32;
        let height = waves
            .over(way * share * WAVES_SHOWN * state.wavelength, |_| 1.0)
            .displacement
            .y;
        room.min + room.size() * vec2(share, 0.5 - 0.5 * height / sea.reach().max(1e-3))
    });
    painter.polyline(&points, 1.5, theme.accent);
}
