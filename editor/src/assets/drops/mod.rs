//! What an asset does when it is held over the game view, and when it is let go there.

pub(crate) mod binding;
mod faces;
mod fitting;
mod placing;
mod spawning;

use std::fmt::Write;

use dh_content::{Assets, Barcode};
use dh_engine::{Game, Notice, Preference, preferences};
use dh_render::Wearer;
use dh_world::{Hit, Shape};
use glam::Vec2;
use halcyon::{Response, Sense, Ui};

use self::fitting::Fitting;
use super::carried::Carried;
use super::{Kind, thumbnails};
use crate::editing::lacks_authority;
use crate::editor::Editor;
use crate::features::Feature;
use crate::history::Act;
use crate::terrain::dressing::Dressing;

preferences! {
    const PREFERENCES;
    /// Whether a material that is held over the game view dresses the surface under the pointer before it is dropped.
    PREVIEW: bool = Preference::switch("client.editor.dragPreview", true);
    /// The size of the box that marks where a dragged model would land, in metres.
    MARKER_SIZE: f32 = Preference::number("client.editor.dropMarkerSize", 1.0, 0.05, 32.0);
}

pub(crate) const FEATURE: Feature = Feature {
    preferences: &[PREFERENCES],
    is_busy: |editor| editor.assets.drops.is_busy(),
    ..Feature::EMPTY
};

const GHOST_PICTURE: f32 = 32.0;

#[derive(Default)]
pub(crate) struct Drops {
    /// The session's assets, while this client may edit.
    permitted: Option<Assets>,
    /// Whether this client may spawn, which a guest may with cheats on.
    pub(super) may_spawn: bool,
    /// What letting go would do in this frame.
    hint: String,
    fitting: Fitting,
}

impl Drops {
    pub(super) fn permitted(&self) -> Option<&Assets> {
        self.permitted.as_ref()
    }

    pub(crate) fn is_busy(&self) -> bool {
        self.fitting.is_busy()
    }

    fn say(&mut self, hint: impl std::fmt::Display) {
        write!(self.hint, "{hint}").expect("a string takes any text");
    }
}

/// Answers an asset that is held over the game view. It draws over the picture.
pub(crate) fn over_view(ui: &mut Ui, view: &Response, editor: &mut Editor, game: &mut Game) {
    let held = view.held_over::<Carried>(ui).map(|it| it.0.clone());
    let (Some(asset), Some(pointer)) = (held, ui.input().pointer()) else {
        return;
    };
    if spawning::is_meant(ui, editor, &asset) {
        spawning::hold(ui, view, (editor, game), &asset, pointer);
    } else if let Some(why) = lacks_authority(game) {
        editor.assets.drops.say(why);
    } else if Kind::of(&asset) == Kind::Material {
        dress(ui, view, (editor, game), &asset, pointer);
    } else if Kind::of(&asset) == Kind::Sea {
        let hint = crate::water::seas::hold(ui, view, (editor, game), (&asset, pointer));
        editor.assets.drops.say(hint);
    } else if let Some(landing) = placing::landing_of(&asset) {
        placing::hold(ui, view, (editor, game), (&asset, landing), pointer);
    } else {
        let is_on_surface = surface_under(editor, game, pointer).is_some();
        editor.assets.drops.say(instead(&asset, is_on_surface));
    }
    view.drop_area::<Carried>(ui, false);
}

/// Follows the windows: shows the ghost, and takes Escape before the shortcuts can.
pub(crate) fn ghost(ui: &mut Ui, editor: &mut Editor, game: &Game) {
    if let Some(asset) = ui.dragged::<Carried>().map(|it| it.0.clone()) {
        ui.dress_ghost(&editor.assets.drops.hint, |ui| {
            thumbnails::picture(ui, (editor, game), &asset, GHOST_PICTURE, Sense::NONE);
        });
    }
    editor.assets.drops.hint.clear();
}

/// Runs once in each frame, whether or not the editor is open.
pub(super) fn frame(ui: &mut Ui, editor: &mut Editor, game: &mut Game) {
    let drops = &mut editor.assets.drops;
    drops.permitted = (lacks_authority(game).is_none()).then(|| game.scene().assets().clone());
    drops.may_spawn = game.authority().may_spawn().is_ok();
    drops.fitting.end_frame(ui, &editor.map, game);
}

fn dress(
    ui: &mut Ui,
    view: &Response,
    (editor, game): (&mut Editor, &mut Game),
    material: &Barcode,
    pointer: Vec2,
) {
    let (scene, hit) = (game.scene(), surface_under(editor, game, pointer));
    let drops = &mut editor.assets.drops;
    let Some((hit, object)) = hit.and_then(|hit| Some((hit, scene.get(hit.object)?))) else {
        return drops.say("Point at a surface to dress it");
    };
    let name = object.name();
    if scene.is_locked(hit.object) {
        return drops.say(format_args!("{name} is locked"));
    }
    if object.voxels().is_some() {
        return drops.say(format_args!("{name} has the colours of its own cells"));
    }
    if let Some(why) = drops.fitting.failure(material) {
        let why = why.lines().next().unwrap_or_default().to_owned();
        return drops.say(why);
    }
    let place = (hit.object, hit.surface);
    if let Some(dressing) = Dressing::of(scene, place, material, ui.input().modifiers().ctrl()) {
        drops.say(&dressing);
        if view.drop_area::<Carried>(ui, true).is_some() {
            let act = Act::named(format!("Dress {name}"));
            match dressing.apply(&editor.terrains) {
                Ok(edits) => editor.history.perform(act, edits, game),
                Err(reason) => game.notify(Notice::Refusal, reason),
            }
        }
        return;
    }
    let is_box = matches!(object.shape(), Some(Shape::Box { .. }));
    let is_alone = ui.input().modifiers().ctrl();
    if let Some(faces) = faces::meant(editor, scene, &hit, ui.input().modifiers()) {
        return faces::dress(ui, view, (editor, game), material, faces);
    }
    let drops = &mut editor.assets.drops;
    let is_apart = is_alone || object.is_spawned() || object.worn().is_some();
    if is_apart
        && object.part().is_some()
        && let Some(own) =
            (scene.surface_slots(object.shape(), object.components())).get(hit.surface)
    {
        drops.say(format_args!("Dresses {name} of this instance alone"));
        if view.drop_area::<Carried>(ui, true).is_some() {
            game.edit(vec![object.dressing([(own, Some(material))])]);
        }
        return;
    }
    let slot = (scene.slot_of(object, hit.surface)).filter(|_| !(is_box && is_alone));
    if scene.material_of(object, hit.surface) == Some(material) {
        return drops.say(format_args!("{name} wears it already"));
    }
    match &slot {
        Some(slot) => drops.say(format_args!("Dresses all that wears the slot “{slot}”")),
        None => drops.say(format_args!("Dresses {name} alone")),
    }
    match (&slot, is_box, is_alone) {
        (Some(_), true, _) => drops.say(format_args!("\nHold Ctrl to dress {name} alone")),
        (Some(_), false, false) if object.part().is_some() => {
            drops.say(format_args!("\nHold Ctrl to dress {name} alone"));
        }
        (Some(_), false, true) => drops.say("\nOnly a box or a part is dressed alone"),
        _ => {}
    }
    if is_box && !is_alone && !ui.input().modifiers().shift() {
        drops.say("\nHold Shift to dress this face");
    }
    let is_dropped = view.drop_area::<Carried>(ui, true).is_some();
    if is_dropped {
        game.edit(match &slot {
            Some(slot) => vec![binding::of_slot(slot, material)],
            None => binding::of_boxes(scene, [hit.object], material),
        });
    }
    let wearer = slot.map_or(Wearer::Box(hit.object), Wearer::Slot);
    if game.preferences.on(&PREVIEW) {
        drops.fitting.try_on(wearer, material, is_dropped);
    }
}

/// The nearest triangle that the picture shows. Markers are no surfaces.
fn surface_under(editor: &Editor, game: &Game, pointer: Vec2) -> Option<Hit> {
    let hiding = &editor.viewport.hiding;
    (game.scene()).cast(&game.view.ray(pointer), f32::INFINITY, |handle, object| {
        object.visible() && !hiding.is_hidden(handle)
    })
}

/// What the world would take in place of an asset that it has no use for.
fn instead(asset: &Barcode, is_on_surface: bool) -> &'static str {
    match Kind::of(asset) {
        Kind::Texture if is_on_surface => {
            "A surface takes a material\nDrop the picture on a material's channel"
        }
        Kind::Texture => "Open air takes a model\nThe sky takes a picture in Map Settings",
        _ => "The world takes materials, models, objects and maps",
    }
}
