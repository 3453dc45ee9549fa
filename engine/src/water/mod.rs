//! What shows how a map's water is doing: `stat water`, `stat watermesh` and the six `water.show…` verbs.

mod charts;
mod marks;
mod mesh;

use dh_world::Waters;
use glam::Vec2;
use halcyon::{Align, Role, Sense, Style, Ui};

use crate::console::queries::Run;
use crate::lines::{Lens, Lines};
use crate::readouts::{self, MARGIN, inked_line, line, placed_plate};
use crate::{Arguments, Game, Outcome, Preference, Verb, preferences};

preferences! {
    pub(crate) const PREFERENCES;
    /// Whether the picture counts the zones, bodies and volumes of water, and those that are at fault.
    STAT: bool = Preference::switch("client.debug.water.stat", false);
    /// Whether the picture counts the patches and triangles of the water's surface.
    STAT_MESH: bool = Preference::switch("client.debug.water.statMesh", false);
    /// Whether each patch of the water's surface is outlined, in the colour of the body under it.
    SHOW_TILES: bool = Preference::switch("client.debug.water.showTiles", false);
    /// Whether each of the water's levels of detail has its two rings.
    SHOW_LOD: bool = Preference::switch("client.debug.water.showLod", false);
    /// Whether arrows show the water's current.
    SHOW_FLOW: bool = Preference::switch("client.debug.water.showFlow", false);
    /// Whether charts show each channel of the nearest water zone's field.
    SHOW_INFO: bool = Preference::switch("client.debug.water.showInfo", false);
    /// Whether each ripple has a ring.
    SHOW_RIPPLES: bool = Preference::switch("client.debug.water.showRipples", false);
    /// Whether the props in the water show their waterlines, pontoons and forces.
    SHOW_BUOYANCY: bool = Preference::switch("client.debug.water.showBuoyancy", false);
}

/// One thing that can be shown, as a menu lists it.
#[non_exhaustive]
pub struct Switch {
    /// Its row's words.
    pub label: &'static str,
    /// What it does, in a sentence.
    pub help: &'static str,
    /// What holds it.
    pub preference: &'static Preference<bool>,
}

/// `stat water`.
pub const COUNTS: Switch = Switch {
    label: "Water Counts",
    help: "Shows or hides the count of zones, bodies and volumes, and of those at fault.",
    preference: &STAT,
};
/// `stat watermesh`.
pub const MESH: Switch = Switch {
    label: "Water Mesh",
    help: "Shows or hides the count of the water's patches and triangles.",
    preference: &STAT_MESH,
};
/// `water.showTiles`.
pub const TILES: Switch = Switch {
    label: "Water Tiles",
    help: "Shows or hides the water's patches: green on a lake, orange on a river, blue on an ocean.",
    preference: &SHOW_TILES,
};
/// `water.showLod`.
pub const LEVELS: Switch = Switch {
    label: "Water Levels of Detail",
    help: "Shows or hides each level's rings: dashed where it starts to morph, solid where it ends.",
    preference: &SHOW_LOD,
};
/// `water.showFlow`.
pub const FLOW: Switch = Switch {
    label: "Water Flow",
    help: "Shows or hides arrows for the water's current.",
    preference: &SHOW_FLOW,
};
/// `water.showInfo`.
pub const CHANNELS: Switch = Switch {
    label: "Water Channels",
    help: "Shows or hides a chart of each channel of the nearest zone's field.",
    preference: &SHOW_INFO,
};
/// `water.showRipples`.
pub const RIPPLES: Switch = Switch {
    label: "Water Ripples",
    help: "Shows or hides a ring for each ripple.",
    preference: &SHOW_RIPPLES,
};
/// `water.showBuoyancy`.
pub const BUOYANCY: Switch = Switch {
    label: "Water Buoyancy",
    help: "Shows or hides the waterlines, pontoons and forces of the props in the water.",
    preference: &SHOW_BUOYANCY,
};

pub(crate) const SWITCHES: [Switch; 8] = [
    COUNTS, MESH, TILES, LEVELS, FLOW, CHANNELS, RIPPLES, BUOYANCY,
];

/// A macro, because a verb's function can capture nothing.
macro_rules! verb {
    ($name:literal, $switch:ident) => {
        Verb {
            name: $name,
            usage: "",
            help: $switch.help,
            run: |game, _| flip(game, $switch.preference),
        }
    };
}

pub(crate) const VERBS: &[Verb<Run>] = &[
    Verb {
        name: "stat",
        usage: "water|watermesh|frame|none",
        help: "Shows or hides a readout over the picture, or hides them all.",
        run: stat,
    },
    verb!("water.showTiles", TILES),
    verb!("water.showLod", LEVELS),
    verb!("water.showFlow", FLOW),
    verb!("water.showInfo", CHANNELS),
    verb!("water.showRipples", RIPPLES),
    verb!("water.showBuoyancy", BUOYANCY),
];

/// Draws in the world, and says how many things it marked.
type Mark = fn(&mut Lines, &Game) -> usize;

/// Each with the name of what it counts.
const MARKS: [(&Preference<bool>, &str, Mark); 5] = [
    (&SHOW_TILES, "Tiles", mesh::tiles),
    (&SHOW_LOD, "Rings", mesh::rings),
    (&SHOW_FLOW, "Flow marks", marks::flow),
    (&SHOW_RIPPLES, "Ripples", marks::ripples),
    (&SHOW_BUOYANCY, "Props in water", marks::buoyancy),
];

const PLATE_WIDTH: f32 = 168.0;
/// The room that the axes take in the same corner.
const AXES_ROOM: f32 = 80.0;

fn flip(game: &mut Game, switch: &Preference<bool>) -> Outcome {
    game.preferences.set(switch, !game.preferences.on(switch));
    Ok(None)
}

fn stat(game: &mut Game, arguments: &mut Arguments) -> Outcome {
    let all = [
        ("water", &STAT),
        ("watermesh", &STAT_MESH),
        ("frame", &readouts::FRAME),
    ];
    let word = arguments.word()?;
    if word.eq_ignore_ascii_case("none") {
        all.iter().for_each(|it| game.preferences.set(it.1, false));
        return Ok(None);
    }
    let found = all.iter().find(|it| it.0.eq_ignore_ascii_case(word));
    let unknown = || format!("`{word}` is no readout; say water, watermesh, frame or none");
    flip(game, found.ok_or_else(unknown)?.1)
}

impl Game {
    /// The scene's water.
    pub fn waters(&self) -> &Waters {
        self.replica.waters()
    }

    /// Shows the terrains without their Water layers, or with them again, on this client alone.
    pub fn hide_beds(&mut self, hides: bool) {
        self.replica.hide_beds(hides);
    }

    /// Draws over the picture whatever is switched on. In play, [`Self::finish_picture`] does.
    pub fn show_water_debug(&self, ui: &mut Ui) {
        if !SWITCHES.iter().any(|it| self.preferences.on(it.preference)) {
            return;
        }
        let lens = Lens::of(self);
        let around = Style::column().at(lens.rect).clip();
        ui.keyed("water debug").container(around, |ui| {
            let mut counts = [None; MARKS.len()];
            ui.node(Role::Canvas, Style::new().at(lens.rect).clip(), Sense::NONE)
                .draw(|painter| {
                    for ((switch, _, mark), count) in MARKS.iter().zip(&mut counts) {
                        let is_on = self.preferences.on(switch);
                        *count = is_on.then(|| mark(&mut Lines::new(painter, lens), self));
                    }
                });
            if self.preferences.on(&SHOW_RIPPLES) && !self.replica.ripples().is_empty() {
                ui.request_frame();
            }
            let aside = Vec2::NEG_X * AXES_ROOM * f32::from(self.preferences.on(&readouts::AXES));
            let row = Style::row()
                .gap(MARGIN)
                .margin(MARGIN)
                .align(Align::End)
                .hug();
            ui.container(row.pin(Vec2::ONE, aside), |ui| self.plates(ui, counts));
        });
    }

    pub(crate) fn follow_water_switches(&mut self) {
        self.replica
            .watch_buoyancy(self.preferences.on(&SHOW_BUOYANCY));
    }

    fn plates(&self, ui: &mut Ui, counts: [Option<usize>; MARKS.len()]) {
        let plate = |label| placed_plate(label, Style::column().width(PLATE_WIDTH));
        if self.preferences.on(&SHOW_INFO) {
            placed_plate(CHANNELS.label, Style::column().hug())
                .show(ui, |ui| charts::show(ui, self));
        }
        ui.container(Style::column().gap(4.0).hug(), |ui| {
            if counts.iter().any(Option::is_some) {
                plate("Water Marks").show(ui, |ui| {
                    let dim = ui.theme().dim;
                    for ((_, name, _), count) in MARKS.iter().zip(counts) {
                        count.inspect(|count| line(ui, name, dim, count));
                    }
                });
            }
            if self.preferences.on(&STAT_MESH) {
                plate(MESH.label).show(ui, |ui| mesh::figures(ui, self));
            }
            if self.preferences.on(&STAT) {
                plate(COUNTS.label).show(ui, |ui| figures(ui, self.waters()));
            }
        });
    }
}

/// Water that is missing is in red. Water that only has other waves is in amber.
fn figures(ui: &mut Ui, waters: &Waters) {
    let (counts, theme) = (waters.counts(), ui.theme());
    let (ink, dim, danger, warning) = (theme.ink, theme.dim, theme.danger, theme.warning);
    line(ui, "Zones", ink, counts.zones);
    line(ui, "Bodies", ink, counts.bodies);
    line(ui, "Volumes", ink, counts.volumes);
    let bytes = waters.zones().iter().map(|it| it.field.grid().bytes());
    line(ui, "Fields", ink, mebibytes(bytes.sum()));
    for (name, count, alarm) in [
        ("Zoneless", counts.zoneless, danger),
        ("Unresolved", counts.unresolved, danger),
        ("Refused zones", counts.refused_zones, danger),
        ("No waves", counts.missing_seas, warning),
    ] {
        let color = if count > 0 { alarm } else { dim };
        inked_line(ui, name, (color, color), count);
    }
}

fn mebibytes(bytes: u64) -> impl std::fmt::Display {
    std::fmt::from_fn(move |out| write!(out, "{:.1} MiB", bytes as f64 / f64::from(1 << 20)))
}
