//! The manipulators: a grab begins a drag, each frame previews it, and it ends
//! committed or cancelled.

mod chassis;
mod controls;
mod drag;
mod landing;
mod members;
mod paint;
mod point;
mod readout;
mod rotate;
mod scale;
mod settings;
mod sketch;
mod translate;

use dh_engine::Game;
use dh_world::{Handle, Object};
use glam::{Quat, Vec2, Vec3};
use halcyon::{Key, PointerMode, Response, Ui};

pub(crate) use self::controls::{position_switch, snap_switch};
pub(crate) use self::point::FieldPoint;
pub(crate) use self::settings::{SPACE, is_local};
use super::hiding::Hiding;
use super::tools;
use crate::carry::{Motion, may_move};
use crate::features::{Feature, Phase};
use crate::history::History;
use crate::kinds::has_place;
use crate::selection::Selection;
use chassis::{Chassis, Grip};
use controls::Step;
use drag::{Drag, Landing, Pointer};
use landing::Sight;
use members::Members;
use point::{Ending, PointTool};
use settings::{CULL, ENABLED, VERTEX_REACH};
pub(crate) use settings::{GRAB, HIGHLIGHT, SIZE, SNAP, SNAP_DEGREES, SNAP_FACTOR, SNAP_METRES};
use sketch::Sketch;

pub(crate) const FEATURE: Feature = Feature {
    preferences: &[settings::PREFERENCES],
    actions: &[&controls::HANDLE_POSITION, &controls::SNAPPING],
    frame: &[(Phase::Commit, |_, editor, game| {
        (editor.viewport.manipulator).send_point(&mut editor.history, game, &mut editor.selection);
    })],
    ..Feature::EMPTY
};

/// Which manipulator the selection wears.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Mode {
    #[default]
    Move,
    Rotate,
    Scale,
    ViewOnly,
}

#[derive(Default)]
pub(crate) struct Manipulator {
    pub mode: Mode,
    pub point: PointTool,
    /// What the last click took, and the point that it met, in that object's own frame.
    pub(super) clicked: Option<(Handle, Vec3)>,
    members: Members,
    sketch: Sketch,
    hot: Option<Grip>,
    /// The selection's vertex that the handles stand on while V is held.
    vertex: Option<Vec3>,
    /// Whether the handles stand where the click was, and not on the object's pivot.
    on_click: bool,
    drag: Option<Drag>,
    /// The press began on a handle, so its release is no click, even after Escape.
    owns_press: bool,
    /// The last frame that showed the game view.
    shown_in: u64,
}

impl Manipulator {
    pub(crate) fn is_held(&self) -> bool {
        self.drag.is_some()
    }

    /// Stands the move handles on a point of the active object, or if they are there back on the object.
    pub(crate) fn toggle_point(&mut self, selection: &Selection, point: &'static FieldPoint) {
        if let Some(object) = selection.active() {
            self.point.toggle(object, point);
        }
        if self.point.is_on(point) {
            self.mode = Mode::Move;
        }
    }

    /// Ends a drag and puts everything back.
    pub(crate) fn cancel(&mut self, game: &mut Game) {
        if self.drag.take().is_some() {
            game.end_preview();
            self.point.end(Ending::Cancelled);
        }
    }

    /// Ends a frame: sends what a drag did to a field's point.
    pub(crate) fn send_point(
        &mut self,
        history: &mut History,
        game: &mut Game,
        selection: &mut Selection,
    ) {
        if self.point.send(history, game, selection) {
            self.cancel(game);
        }
    }

    /// Cancels a drag whose view has left the screen, since nothing would hear its release.
    pub(crate) fn cancel_if_unseen(&mut self, ui: &Ui, game: &mut Game) {
        if self.shown_in != ui.frame_number() {
            self.cancel(game);
        }
    }

    /// Follows the pointer, and says whether a handle has it. With `free` off, none can take it.
    pub(super) fn update(
        &mut self,
        ui: &mut Ui,
        view: &Response,
        game: &mut Game,
        selection: &Selection,
        hiding: &Hiding,
        free: bool,
    ) -> bool {
        let is_shown = |handle, object: &Object| object.visible() && !hiding.is_hidden(handle);
        (self.hot, self.vertex) = (None, None);
        self.shown_in = ui.frame_number();
        if self.drag.is_none() && free {
            self.offer(ui, view, game, selection, &is_shown);
        }
        if self.drag.is_some() {
            ui.keep_finger();
        }
        self.carry_on(ui, view, game, &is_shown);
        let owned = self.owns_press;
        self.owns_press &= view.held();
        owned || self.hot.is_some()
    }

    pub(super) fn draw(&mut self, ui: &mut Ui, game: &Game, selection: &Selection) {
        self.lay_out(game, selection);
        let held = self.drag.as_ref().map(|drag| drag.grip);
        paint::handles(ui, game, &self.sketch, held.or(self.hot), held.is_some());
        if let Some(drag) = &self.drag {
            readout::show(ui, drag);
        }
    }

    /// Lights the handle under the pointer, and takes it on a press.
    fn offer(
        &mut self,
        ui: &Ui,
        view: &Response,
        game: &Game,
        selection: &Selection,
        is_shown: &dyn Fn(Handle, &Object) -> bool,
    ) {
        let pointer = if view.pressed() {
            self.owns_press = false;
            Some(view.press_origin())
        } else {
            (ui.input().pointer()).filter(|_| view.hovered() && !view.held())
        };
        let Some((pointer, (_, chassis))) = pointer.zip(self.lay_out(game, selection)) else {
            return;
        };
        let is_on_point = self.point.position(game.scene()).is_some();
        if asked_landing(ui) == Some(Landing::Vertex) && !is_on_point {
            self.members.follow(game.scene(), selection);
            self.vertex = sight(game, &chassis, &self.members, is_shown, pointer).own_vertex();
        }
        let slack = (game.preferences.number(&GRAB)).max(ui.input().touch_target());
        self.hot = match self.vertex {
            Some(_) => Some(Grip::Whole),
            None => self.sketch.grip_at(pointer, slack),
        };
        if let Some(grip) = self.hot.filter(|_| view.pressed()) {
            self.owns_press = true;
            self.members.follow(game.scene(), selection);
            let widget = self.lay_out(game, selection);
            let nothing = Selection::default();
            let carried = if is_on_point { &nothing } else { selection };
            self.drag = widget.and_then(|widget| Drag::begin(widget, grip, pointer, game, carried));
            if let Some(drag) = self.drag.as_mut().filter(|_| is_on_point) {
                // A point belongs in the air, and rests on nothing.
                drag.seeks = None;
                self.point.grab(game.scene());
            }
            if let Some(drag) = self.drag.as_mut().filter(|_| self.vertex.is_some()) {
                drag.seeks = Some(Landing::Vertex);
            }
        }
    }

    fn carry_on(
        &mut self,
        ui: &mut Ui,
        view: &Response,
        game: &mut Game,
        is_shown: &dyn Fn(Handle, &Object) -> bool,
    ) {
        let Some(drag) = &mut self.drag else {
            return;
        };
        if !drag.carry.is_allowed(game) || tools::is_broken(ui, view, game) {
            return self.cancel(game);
        } else if !drag.still_stands(game.scene()) {
            let message = "the drag was canceled: what it carried has changed";
            game.notify(dh_engine::Notice::Warning, message);
            return self.cancel(game);
        }
        let asked = asked_landing(ui).filter(|_| !self.point.is_held());
        let sliding = drag.mode == Mode::Move && asked == Some(Landing::Surface);
        let snapping = game.preferences.on(&SNAP) != (ui.input().modifiers().ctrl() && !sliding);
        let pointer = Pointer {
            position: (ui.input().pointer()).unwrap_or(view.press_origin() + view.drag_total()),
            travel: view.drag_total(),
            snap: snapping.then(|| game.preferences.number(Step::of(drag.mode).preference)),
        };
        let chassis = drag.chassis;
        let sight = sight(game, &chassis, &self.members, is_shown, pointer.position);
        drag.follow(&pointer, asked, &sight);
        drag.carry.preview(game, drag.motion);
        self.point.carry(drag.offset());
        if drag.stroke.wraps() {
            ui.set_pointer_mode(PointerMode::Wrapped);
        }
        let Some(drag) = self.drag.take_if(|_| view.released()) else {
            return;
        };
        self.point.end(Ending::Committed);
        // A second click on the spot that the handles came to still reaches what lies behind.
        if self.on_click && drag.grip == Grip::Whole && !drag.has_travelled {
            (self.owns_press, self.hot) = (false, None);
            game.end_preview();
        } else {
            drag.carry.commit(game);
        }
    }

    /// Fills the sketch with the handles as they stand now.
    fn lay_out(&mut self, game: &Game, selection: &Selection) -> Option<(Mode, Chassis)> {
        self.sketch.clear();
        let (mode, chassis) = match &self.drag {
            Some(drag) => {
                drag.stroke.sketch(drag.motion, &mut self.sketch);
                (drag.mode, drag.standing(is_local(&game.preferences)))
            }
            None => self.widget(game, selection)?,
        };
        let (drag, sketch) = (self.drag.as_ref(), &mut self.sketch);
        match (mode, drag.map(|drag| drag.motion)) {
            (Mode::Move, _) => translate::sketch(&chassis, sketch),
            (Mode::Rotate, _) => rotate::sketch(&chassis, drag.map(|drag| drag.grip), sketch),
            (Mode::Scale, Some(Motion::Size { factors, .. })) => {
                scale::sketch(&chassis, factors, sketch)
            }
            (Mode::Scale, _) => scale::sketch(&chassis, Vec3::ONE, sketch),
            (Mode::ViewOnly, _) => return None,
        }
        Some((mode, chassis))
    }

    /// Which manipulator is on offer, and where.
    fn widget(&mut self, game: &Game, selection: &Selection) -> Option<(Mode, Chassis)> {
        let (scene, preferences) = (game.scene(), &game.preferences);
        let active = (selection.active()).filter(|_| preferences.on(&ENABLED) && has_room(game))?;
        let object = scene.get(active)?;
        if game.room().locked().next().is_some() || game.authority().may_edit().is_err() {
            self.members.follow(scene, selection);
        }
        may_move(game, self.members.placed(scene).map(|(handle, _)| handle)).then_some(())?;
        let mode = self.vertex.map_or(self.mode, |_| Mode::Move);
        let is_alone = selection.members().len() == 1 && !scene.has_children(active);
        if mode == Mode::Rotate && is_alone && object.region().is_some() {
            return None;
        }
        if mode == Mode::Scale && is_alone && crate::cameras::is_bare(object) {
            return None;
        }
        // A folder stands nowhere, so its handles always stand in the middle.
        let pivot = if settings::is_centred(preferences) || !has_place(object) {
            self.members.follow(scene, selection);
            self.members.centre(scene)?
        } else {
            object.pivot()
        };
        let on_grid = (has_place(object).then_some(object))
            .or_else(|| Some(self.members.placed(scene).next()?.1))?;
        let point = self.point.position(scene);
        (point.is_none() || mode == Mode::Move).then_some(())?;
        // A move is the same from anywhere, and a level's walls often have their origin far away.
        let in_sight = (game.view.project(pivot)).is_some_and(|at| game.view.rect().contains(at));
        let spot = (self.clicked)
            .filter(|(clicked, _)| *clicked == active && mode == Mode::Move && !in_sight)
            .map(|(_, point)| object.world().transform_point3(point))
            .filter(|spot| spot.is_finite());
        let held_to = point.or(self.vertex);
        self.on_click = spot.is_some() && held_to.is_none();
        let chassis = Chassis {
            camera: game.view.camera,
            view: game.view.rect(),
            pivot: held_to.or(spot).unwrap_or(pivot),
            origin: held_to.unwrap_or(on_grid.pivot()),
            frame: if mode == Mode::Scale || is_local(preferences) {
                members::frame_of(scene, object)
            } else {
                Quat::IDENTITY
            },
            size: preferences.number(&SIZE),
            cull: preferences.number(&CULL),
        };
        Some((mode, chassis))
    }
}

fn has_room(game: &Game) -> bool {
    game.view.rect().size().min_element() >= 1.0
}

/// What the held keys ask a move to land on.
fn asked_landing(ui: &Ui) -> Option<Landing> {
    let modifiers = ui.input().modifiers();
    if modifiers.ctrl() {
        modifiers.shift().then_some(Landing::Surface)
    } else {
        (ui.input().key_down(Key::V) && !ui.is_typing()).then_some(Landing::Vertex)
    }
}

fn sight<'a>(
    game: &'a Game,
    chassis: &'a Chassis,
    members: &'a Members,
    is_shown: &'a dyn Fn(Handle, &Object) -> bool,
    pointer: Vec2,
) -> Sight<'a> {
    Sight {
        scene: game.scene(),
        chassis,
        members,
        is_shown,
        pointer,
        reach: game.preferences.number(&VERTEX_REACH),
    }
}
