//! The view's right-click menu, which is about the thing and the place that were clicked.

use dh_engine::{Game, Preference, preferences};
use dh_geometry::Ray;
use dh_world::{Handle, Object};
use glam::{Vec2, Vec3};
use halcyon::{Key, MenuItem, PointerButton, Response, Ui};

use super::Targets;
use crate::actions::edit::DELETE;
use crate::adding::resting::Surface;
use crate::editor::Editor;
use crate::spawns::lacks_authority_over;
use crate::viewport::hiding::Hiding;
use crate::viewport::manipulators::Mode;
use crate::{adding, bar};

preferences! {
    pub(super) const PREFERENCES;
    /// How far a right press may travel and still open the view's menu, in interface pixels.
    DEAD_ZONE: f32 = Preference::number("client.editor.contextClickDeadZone", 2.0, 0.0, 64.0);
    /// How far along a right-click that hit nothing Add puts an object, in metres.
    ADD_DISTANCE: f32 = Preference::number("client.editor.contextAddDistance", 10.0, 0.5, 200.0);
}

/// A press that flies on the keys is no click, however still the mouse is.
const FLIGHT_KEYS: [Key; 6] = [Key::W, Key::A, Key::S, Key::D, Key::E, Key::Q];

#[derive(Default)]
pub(super) struct Menu {
    press: Option<Travel>,
    /// This frame's view, and whether the menu opens on it now.
    view: Option<(Response, bool)>,
    about: Option<Clicked>,
}

/// The length of a press's whole path. A locked pointer stays put, and only the device moves.
#[derive(Default)]
struct Travel {
    pointer: f32,
    device: f32,
}

#[derive(Clone, Copy)]
struct Clicked {
    object: Option<Handle>,
    place: Option<Vec3>,
    /// Of the surface there, unless a marker was in front of it.
    normal: Option<Vec3>,
    ray: Ray,
}

impl Menu {
    pub(super) fn is_open(&self) -> bool {
        self.about.is_some()
    }

    pub(super) fn subject(&self) -> Option<Handle> {
        self.about?.object
    }

    /// Follows the right button. A finger's hold comes as a click of it.
    pub(super) fn watch(
        &mut self,
        ui: &Ui,
        view: &Response,
        game: &Game,
        targets: &mut Targets,
        hiding: &Hiding,
    ) {
        let input = ui.input();
        if view.button(PointerButton::Secondary).pressed() {
            self.press = Some(Travel::default());
        } else if let Some(travel) = &mut self.press {
            travel.pointer += input.pointer_delta().length();
            travel.device += input.raw_motion().length() / ui.scale();
        }
        let is_busy = FLIGHT_KEYS.iter().any(|key| input.key_down(*key))
            || view.wheel().y != 0.0
            || input.button_down(PointerButton::Middle)
            || input.button_down(PointerButton::Primary)
            || view.cancelled();
        let dead_zone = game.preferences.number(&DEAD_ZONE);
        (self.press).take_if(|travel| {
            !input.is_touch() && (is_busy || travel.pointer.max(travel.device) > dead_zone)
        });
        let lifted = (self.press).take_if(|_| !input.button_down(PointerButton::Secondary));
        let pointer = lifted.and(input.pointer());
        if let Some(pointer) = pointer {
            let place = targets.place_under(game, hiding, pointer);
            let normal = place.and_then(|place| targets.normal_at(place));
            targets.prefer_bone(game, pointer);
            self.about = Some(Clicked {
                object: targets.objects().next(),
                place,
                normal,
                ray: game.view.ray(pointer),
            });
        }
        self.view = Some((*view, pointer.is_some()));
    }
}

/// Shows the menu for as long as it is open.
pub(in crate::viewport) fn show(ui: &mut Ui, editor: &mut Editor, game: &mut Game) {
    let menu = &mut editor.viewport.picker.menu;
    if editor.viewport.manipulator.mode == Mode::ViewOnly {
        menu.about = None;
    }
    let (Some((view, opens)), Some(about)) = (menu.view.take(), menu.about) else {
        return;
    };
    let shown = view.menu_at_pointer(ui, opens, |ui| rows(ui, about, editor, game));
    if shown.is_none() {
        editor.viewport.picker.menu.about = None;
        ui.request_frame();
    }
}

fn rows(ui: &mut Ui, about: Clicked, editor: &mut Editor, game: &mut Game) {
    let object = about.object.filter(|it| game.scene().get(*it).is_some());
    let unselected = object.filter(|it| !editor.selection.contains(*it));
    if let Some(object) = object {
        let word = if unselected.is_some() {
            "Select"
        } else {
            "Deselect"
        };
        if ui.keyed("select").menu_item(word).clicked() {
            editor.selection = editor.selection.toggled(object);
        }
    }
    if let Some(object) = unselected {
        let is_a_player = game.scene().get(object).is_some_and(Object::is_transient);
        let is_allowed = lacks_authority_over(game, std::iter::once(object)).is_none();
        let mut row = MenuItem::new(DELETE.label).enabled(is_allowed && !is_a_player);
        if let Some(chord) = DELETE.chord(&game.preferences) {
            row = row.shortcut(chord);
        }
        if ui.keyed(DELETE.verb).add(row).clicked() {
            editor.selection = [object].into_iter().collect();
            DELETE.invoke(editor, game);
        }
    } else {
        DELETE.row(ui, editor, game);
    }
    ui.separator();
    editor.add_at = about
        .place
        .or_else(|| Some(in_the_open(&about.ray, editor, game)));
    ui.keyed("add")
        .submenu("Add", |ui| bar::rows(ui, adding::MENU, editor, game));
    editor.add_at = None;
}

/// The surface that the menu is about, while its Add rows are being shown.
pub(crate) fn surface(editor: &Editor) -> Option<Surface> {
    let about = editor.add_at.and(editor.viewport.picker.menu.about)?;
    Some(Surface {
        normal: about.normal?,
        sight: about.ray.direction,
    })
}

/// Where Add would put an object after a right-click at a point of the view.
pub(crate) fn spot_under(editor: &mut Editor, game: &Game, pointer: Vec2) -> Vec3 {
    let viewport = &mut editor.viewport;
    let place = (viewport.picker.targets).place_under(game, &viewport.hiding, pointer);
    place.unwrap_or_else(|| in_the_open(&game.view.ray(pointer), editor, game))
}

/// Where Add puts an object when the click met nothing.
fn in_the_open(ray: &Ray, editor: &Editor, game: &Game) -> Vec3 {
    let camera = &editor.viewport.navigation.camera;
    let mut distance = game.preferences.number(&ADD_DISTANCE);
    if camera.is_orthographic() {
        distance = (camera.ahead(distance) - ray.origin).dot(ray.direction);
    }
    let point = ray.at(distance);
    (game.scene().bounds()).map_or(point, |bounds| point.max(bounds.min).min(bounds.max))
}
