//! The manipulators' one lifecycle: a grab begins a stroke, each frame previews it, and it ends
//! committed or cancelled.

mod chassis;
mod paint;
mod rotate;
mod scale;
mod translate;

use dh_engine::{Game, Preference, Preferences, preferences};
use dh_geometry::Aabb;
use dh_world::{Handle, Scene};
use glam::{Quat, Vec2, Vec3};
use halcyon::{Color, Key, PointerMode, Response, Ui};

use crate::carry::{Carry, Motion};
use crate::kinds::has_place;
use crate::selection::Selection;
use chassis::{Chassis, Grip, Marks, grip_at};

preferences! {
    pub(super) const PREFERENCES;
    /// Whether the selection wears a manipulator.
    ENABLED: bool = Preference::switch("client.editor.gizmo.enabled", true);
    /// An arrow's length, in interface pixels.
    SIZE: f32 = Preference::number("client.editor.gizmo.sizePx", 90.0, 16.0, 400.0);
    /// The width of arrows, edges and rings, in interface pixels.
    THICKNESS: f32 = Preference::number("client.editor.gizmo.thicknessPx", 2.5, 0.5, 12.0);
    /// How far from a handle the pointer can still take it, in interface pixels.
    GRAB: f32 = Preference::number("client.editor.gizmo.grabPx", 9.0, 1.0, 40.0);
    /// An arrow within this many degrees of your line of sight is not offered.
    CULL: f32 = Preference::number("client.editor.gizmo.cullDegrees", 10.0, 0.0, 45.0);
    /// The opacity of a panel's fill.
    PLANE_ALPHA: f32 = Preference::number("client.editor.gizmo.planeAlpha", 0.22, 0.0, 1.0);
    /// The opacity of each turn of the wedge that a rotation fills.
    WEDGE_ALPHA: f32 = Preference::number("client.editor.gizmo.rotatePieAlpha", 0.2, 0.0, 1.0);
    /// The colour that a hovered or held handle brightens toward.
    HIGHLIGHT: Color = Preference::color("client.editor.gizmo.highlightColor", [255, 235, 130, 255]);
    /// How much of their colour the other handles keep during a drag.
    DRAG_DIM: f32 = Preference::number("client.editor.gizmo.dragDim", 0.6, 0.0, 1.0);
    /// Degrees of turn for each arrow length of pointer travel.
    ROTATE_GAIN: f32 = Preference::number("client.editor.rotateGain", 30.0, 1.0, 360.0);
    /// What one arrow length of pointer travel adds to the scale factor.
    SCALE_GAIN: f32 = Preference::number("client.editor.scaleGain", 1.0, 0.05, 20.0);
    /// Whether the move and rotate handles follow the world's axes or the object's own.
    pub(crate) SPACE: str = Preference::choice("client.editor.handleSpace", &["global", "local"]);
    /// Whether drags go in steps. Ctrl inverts it while held.
    pub(crate) SNAP: bool = Preference::switch("client.editor.snap", false);
    /// The grid that a snapped move lands on, in metres.
    SNAP_METRES: f32 = Preference::number("client.editor.snapTranslate", 0.5, 0.001, 100.0);
    /// The step of a snapped turn, in degrees.
    SNAP_DEGREES: f32 = Preference::number("client.editor.snapRotate", 15.0, 0.1, 180.0);
    /// The step of a snapped scale factor.
    SNAP_FACTOR: f32 = Preference::number("client.editor.snapScale", 0.25, 0.001, 10.0);
}

pub(crate) fn is_local(preferences: &Preferences) -> bool {
    preferences.text(&SPACE) == "local"
}

/// Which manipulator the selection wears.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Mode {
    #[default]
    Move,
    Rotate,
    Scale,
    ViewOnly,
}

/// The arithmetic of one drag, anchored where it began.
trait Stroke {
    /// The whole motion so far.
    fn follow(&mut self, pointer: &Pointer) -> Motion;

    /// Whether it counts travel, so that the pointer may wrap at the window's edge.
    fn wraps(&self) -> bool {
        false
    }

    /// Convex shapes that show how far it has come.
    fn wedges(&self, _fill: &mut dyn FnMut(&[Vec2])) {}
}

struct Pointer {
    /// From the view's corner.
    position: Vec2,
    /// Since the grab, unrounded.
    travel: Vec2,
    snap: Option<Steps>,
}

#[derive(Clone, Copy)]
struct Steps {
    metres: f32,
    degrees: f32,
    factor: f32,
}

#[derive(Default)]
pub(crate) struct Manipulator {
    pub mode: Mode,
    /// What the last click took, and the point that it met, in that object's own frame.
    pub(super) clicked: Option<(Handle, Vec3)>,
    marks: Marks,
    hot: Option<Grip>,
    drag: Option<Drag>,
    /// The press began on a handle, so its release is no click, even after Escape.
    owns_press: bool,
    /// Where the last group stood, and the scene version that was true of.
    group: Option<(Handle, u64, Option<Vec3>)>,
}

struct Drag {
    mode: Mode,
    grip: Grip,
    chassis: Chassis,
    stroke: Box<dyn Stroke>,
    carry: Carry,
    motion: Motion,
}

impl Manipulator {
    pub(crate) fn is_held(&self) -> bool {
        self.drag.is_some()
    }

    /// Ends a drag and puts everything back.
    pub(crate) fn cancel(&mut self, game: &mut Game) {
        if self.drag.take().is_some() {
            game.end_preview();
        }
    }

    /// Follows the pointer, and says whether a handle has it. With `free` off, none can take it.
    pub(super) fn update(
        &mut self,
        ui: &mut Ui,
        view: &Response,
        game: &mut Game,
        selection: &Selection,
        free: bool,
    ) -> bool {
        let corner = game.view.rect().min;
        self.hot = None;
        if self.drag.is_none() && free {
            let pointer = if view.pressed() {
                Some(view.press_origin())
            } else {
                ui.input()
                    .pointer()
                    .filter(|_| view.hovered() && !view.held())
            };
            let chassis = self.lay_out(game, selection);
            let slack = game.preferences.number(&GRAB);
            // A second click on the spot that the handles came to still reaches what lies behind.
            let spot = chassis
                .filter(|chassis| chassis.stands_for.is_some())
                .and_then(|chassis| game.view.project(chassis.pivot));
            let pointer = pointer.filter(|at| spot.is_none_or(|spot| spot.distance(*at) > slack));
            self.hot = pointer.and_then(|pointer| grip_at(&self.marks, pointer - corner, slack));
            if view.pressed() {
                self.owns_press = self.hot.is_some();
                let grabbed = chassis.zip(self.hot);
                self.drag = grabbed.and_then(|(chassis, grip)| {
                    Drag::begin(
                        self.mode,
                        chassis,
                        grip,
                        view.press_origin() - corner,
                        game,
                        selection,
                    )
                });
            }
        }
        self.carry_on(ui, view, game);
        let owned = self.owns_press;
        self.owns_press &= view.held();
        owned || self.hot.is_some()
    }

    pub(super) fn draw(&mut self, ui: &mut Ui, game: &Game, selection: &Selection) {
        self.lay_out(game, selection);
        paint::handles(ui, game, &self.marks, self.hot, self.drag.as_ref());
    }

    fn carry_on(&mut self, ui: &mut Ui, view: &Response, game: &mut Game) {
        let Some(drag) = &mut self.drag else {
            return;
        };
        let lost = view.cancelled() || !(view.held() || view.released());
        if lost || ui.take_key(Key::Escape) || !drag.carry.is_whole(game.scene()) {
            return self.cancel(game);
        }
        let preferences = &game.preferences;
        let snapping = preferences.on(&SNAP) != ui.input().modifiers().ctrl();
        drag.motion = drag.stroke.follow(&Pointer {
            position: ui.input().pointer().unwrap_or(view.press_origin()) - game.view.rect().min,
            travel: view.drag_total(),
            snap: snapping.then(|| Steps {
                metres: preferences.number(&SNAP_METRES),
                degrees: preferences.number(&SNAP_DEGREES),
                factor: preferences.number(&SNAP_FACTOR),
            }),
        });
        drag.carry.preview(game, drag.motion);
        if drag.stroke.wraps() {
            ui.set_pointer_mode(PointerMode::Wrapped);
        }
        if let Some(drag) = self.drag.take_if(|_| view.released()) {
            drag.carry.commit(game);
        }
    }

    /// Fills `marks` with the handles as they stand now.
    fn lay_out(&mut self, game: &Game, selection: &Selection) -> Option<Chassis> {
        self.marks.clear();
        let (mode, chassis) = match &self.drag {
            Some(drag) => (drag.mode, drag.standing()),
            None => (self.mode, self.chassis(game, selection)?),
        };
        match mode {
            Mode::Move => translate::marks(&chassis, &mut self.marks),
            Mode::Rotate => rotate::marks(
                &chassis,
                self.drag.as_ref().map(|drag| drag.grip),
                &mut self.marks,
            ),
            Mode::Scale => scale::marks(&chassis, &mut self.marks),
            Mode::ViewOnly => {}
        }
        Some(chassis)
    }

    fn chassis(&mut self, game: &Game, selection: &Selection) -> Option<Chassis> {
        let (scene, preferences) = (game.scene(), &game.preferences);
        let active = selection.active().filter(|_| preferences.on(&ENABLED))?;
        let object = scene.get(active)?;
        let pivot = if has_place(object) {
            object.pivot()
        } else {
            self.group_centre(scene, active)?
        };
        let (_, turn, _) = object.world().to_scale_rotation_translation();
        let own_axes = (self.mode == Mode::Scale || is_local(preferences)) && turn.is_finite();
        // A move is the same from anywhere, and a level's walls often have their origin far away.
        let in_sight = (game.view.project(pivot)).is_some_and(|at| game.view.rect().contains(at));
        let spot = (self.clicked)
            .filter(|(clicked, _)| *clicked == active && self.mode == Mode::Move && !in_sight)
            .map(|(_, point)| object.world().transform_point3(point))
            .filter(|spot| spot.is_finite());
        Some(Chassis {
            camera: game.view.camera,
            view: game.view.size(),
            pivot: spot.unwrap_or(pivot),
            stands_for: spot.map(|_| pivot),
            frame: if own_axes {
                turn.normalize()
            } else {
                Quat::IDENTITY
            },
            size: preferences.number(&SIZE),
            cull: preferences.number(&CULL),
        })
    }

    /// A folder stands nowhere, so its handles stand in the middle of what it holds.
    fn group_centre(&mut self, scene: &Scene, group: Handle) -> Option<Vec3> {
        if let Some((known, version, centre)) = self.group
            && (known, version) == (group, scene.version())
        {
            return centre;
        }
        let members = scene.subtree(group).filter_map(|handle| scene.get(handle));
        let bounds = members.filter(|object| has_place(object)).map(|object| {
            object
                .bounds()
                .unwrap_or(Aabb::from_points([object.pivot()]))
        });
        let centre = bounds
            .reduce(|all, one| all.union(&one))
            .map(|all| all.center());
        self.group = Some((group, scene.version(), centre));
        centre
    }
}

impl Drag {
    fn begin(
        mode: Mode,
        chassis: Chassis,
        grip: Grip,
        pixel: Vec2,
        game: &Game,
        selection: &Selection,
    ) -> Option<Self> {
        let gain = |preference| game.preferences.number(preference);
        let stroke: Box<dyn Stroke> = match mode {
            Mode::Move => Box::new(translate::Slide::begin(chassis, grip, pixel)?),
            Mode::Rotate => Box::new(rotate::Turn::begin(
                chassis,
                grip,
                pixel,
                gain(&ROTATE_GAIN),
            )?),
            Mode::Scale => Box::new(scale::Stretch::begin(chassis, grip, gain(&SCALE_GAIN))?),
            Mode::ViewOnly => return None,
        };
        Some(Self {
            mode,
            grip,
            chassis,
            stroke,
            carry: Carry::begin(game.scene(), selection, chassis.pivot),
            motion: Motion::Move(Vec3::ZERO),
        })
    }

    /// The chassis where the drag has taken it.
    fn standing(&self) -> Chassis {
        match self.motion {
            Motion::Move(offset) => Chassis {
                pivot: self.chassis.pivot + offset,
                ..self.chassis
            },
            _ => self.chassis,
        }
    }
}
