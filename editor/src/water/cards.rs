//! The Inspector's cards for a zone, with the figures that follow from its fields, and for a body.

use std::fmt;

use dh_content::{Described, Description, WaterBody, WaterZone};
use dh_geometry::water::{Body, Grid, Kind, TILE};
use dh_world::{Handle, Object};
use glam::Vec3;
use halcyon::{Number, Ui};

use super::{carving, seas, zones};
use crate::editor::Editor;
use crate::inspector::components::Extension;
use crate::inspector::rows::Sheet;
use crate::inspector::rows::notes;

pub(super) const ZONE: Extension = Extension {
    kind: WaterZone::KIND,
    body: Some(zone),
    foot: &[&seas::CREATE],
    ..Extension::PLAIN
};

pub(super) const BODY: Extension = Extension {
    kind: WaterBody::KIND,
    body: Some(body),
    foot: &[&zones::CREATE, &carving::CARVE],
    ..Extension::PLAIN
};

/// What follows from a lone zone's fields, whether or not it is refused.
struct Figures {
    handle: Handle,
    stated: WaterZone,
    grid: Grid,
    refusal: Option<String>,
}

/// Figures are of one object, and would mean nothing for several.
fn lone<'a>(sheet: &Sheet<'a>) -> Option<(Handle, &'a Object)> {
    let &[Some(handle)] = sheet.owners() else {
        return None;
    };
    Some((handle, sheet.scene.get(handle)?))
}

fn zone(ui: &mut Ui, sheet: &mut Sheet, description: &Description) {
    let figures = sheet.derived(|sheet| {
        let (handle, object) = lone(sheet)?;
        let stated = object.component::<WaterZone>()?;
        Some(Figures {
            handle,
            grid: stated.grid(object.pivot()),
            refusal: stated.validate().err(),
            stated,
        })
    });
    let (kind, fields) = (&description.kind, &description.fields);
    let (of_field, of_sea) =
        fields.split_at(fields.iter().take_while(|it| &*it.key != "sea").count());
    sheet.members(ui, kind, "", of_field);
    if let Some(figures) = &*figures {
        derived(ui, sheet, figures);
    }
    sheet.members(ui, kind, "", of_sea);
    let Some(Figures { handle, stated, .. }) = &*figures else {
        return;
    };
    let zone = (sheet.game.waters().zones().iter()).find(|it| it.object == *handle);
    match (zone.map(|it| it.lacks_sea), &stated.sea) {
        (Some(true), _) => {
            let words = "The sea state does not load, so these waves are used.";
            notes::warning(ui, words);
        }
        (Some(false), Some(sea)) => sheet.note(
            ui,
            format_args!(
                "The waves are those of {}. These stand in if it does not load.",
                sea.name()
            ),
        ),
        _ => {}
    }
}

fn derived(ui: &mut Ui, sheet: &mut Sheet, Figures { grid, refusal, .. }: &Figures) {
    if grid.extent.cmpgt(Vec3::ZERO).all() && grid.resolution > 0 {
        let (texel, texels) = (Number::new(grid.metres_per_texel(), 3), grid.tiles() * TILE);
        let help = "The side of one texel. A river needs to be two of them wide.";
        sheet.figure(ui, "Texel", help, format_args!("{texel} m"));
        let step = Number::new(grid.height_quantum() * 1000.0, 2);
        let help = "The smallest difference in height that the field can hold.";
        sheet.figure(ui, "Height Step", help, format_args!("{step} mm"));
        let size = Number::new(grid.bytes() as f64 / f64::from(1 << 20), 2);
        let words = format_args!("{size} MiB, {} × {}", texels.x, texels.y);
        sheet.figure(
            ui,
            "Memory",
            "The size of the field, and its texels.",
            words,
        );
    }
    if let Some(why) = refusal {
        return notes::fault(ui, format_args!("It holds no water: {why}."));
    }
    let bodies = sheet.derived(|sheet| {
        let bodies = sheet.game.waters().bodies();
        HeldBodies(bodies.filter(|(_, it)| grid.holds(&it.body)).count())
    });
    let help = "The lakes, rivers and oceans that lie in it.";
    sheet.figure(ui, "Bodies", help, format_args!("{}", bodies.0));
}

struct HeldBodies(usize);

/// What a lone body comes to.
enum Standing {
    Unknown,
    Unresolved(String),
    Zoneless,
    Held {
        levels: [f32; 2],
        length: f32,
        /// The texel of its zone, if a river is too narrow for that.
        too_coarse: Option<f32>,
    },
}

impl Standing {
    fn of(sheet: &Sheet) -> Self {
        let (waters, handle) = (sheet.game.waters(), lone(sheet).map(|it| it.0));
        if let Some((_, why)) = waters.unresolved().find(|it| Some(it.0) == handle) {
            return Self::Unresolved(why.to_owned());
        }
        let Some(body) = handle.and_then(|it| waters.body_of(it)).map(|it| &it.body) else {
            return Self::Unknown;
        };
        let mut grids = waters.zones().iter().map(|it| it.field.grid());
        let Some(texel) = grids
            .find(|it| it.holds(body))
            .map(|it| it.metres_per_texel())
        else {
            return Self::Zoneless;
        };
        let is_narrow = body.stations().iter().any(|it| it.half_width < texel);
        Self::Held {
            levels: body.levels(),
            length: length(body),
            too_coarse: (is_narrow && body.kind() == Kind::River).then_some(texel),
        }
    }
}

fn length(body: &Body) -> f32 {
    let points = Vec::from_iter(super::draft::beside(body, |_| 0.0));
    points.windows(2).map(|it| it[0].distance(it[1])).sum()
}

fn body(ui: &mut Ui, sheet: &mut Sheet, description: &Description) {
    match &*sheet.derived(Standing::of) {
        Standing::Unknown => {}
        Standing::Unresolved(why) => notes::fault(ui, format_args!("It is no water: {why}.")),
        Standing::Zoneless => notes::fault(ui, "No zone holds it, so it is no water."),
        &Standing::Held {
            levels,
            length,
            too_coarse,
        } => {
            let [low, high] = levels.map(|it| Number::new(it, 2));
            let level = fmt::from_fn(|out| match levels[0] == levels[1] {
                true => write!(out, "{low} m"),
                false => write!(out, "{high} m down to {low} m"),
            });
            let help = "The height of its surface at rest.";
            sheet.figure(ui, "Level", help, format_args!("{level}"));
            if length > 0.0 {
                let words = format_args!("{} m", Number::new(length, 1));
                sheet.figure(ui, "Length", "The length of its curve.", words);
            }
            if let Some(texel) = too_coarse.map(|it| Number::new(it, 2)) {
                let words =
                    format_args!("It breaks up where it is under two texels of {texel} m wide.");
                notes::warning(ui, words);
            }
        }
    }
    stale_carve(ui, sheet.editor);
    sheet.fields(ui, description);
}

/// Says that the ground does not fit the water, if that is so.
pub(crate) fn stale_carve(ui: &mut Ui, editor: &Editor) {
    if editor.carve.is_under_way() {
        notes::note(ui, "The beds are being carved…");
    } else if editor.carve.is_stale() {
        let words = "The carve is out of date. Tools → Carve Terrain makes it anew.";
        notes::warning(ui, words);
    }
}
