//! The gestures that move the editor's camera: fly, pan, orbit, dolly, recentre and frame.

pub(crate) mod bookmarks;
pub(crate) mod gamepad;
mod orientation;
mod speed;
pub(crate) mod views;

use dh_engine::{FIELD_OF_VIEW, Game, Preference, Preferences, preferences};
use dh_geometry::{Aabb, Camera};
use glam::{Vec2, Vec3};
use halcyon::{Cursor, Key, PointerButton, PointerMode, Response, Ui};

use super::camera::{FlyFeel, FreeCamera, Viewpoint};
use super::markers;
use crate::kinds::has_place;
use crate::selection::Selection;

preferences! {
    pub(in crate::viewport) const PREFERENCES;
    /// The speed at which a flight starts, in metres a second.
    FLY_SPEED: f32 = Preference::number("client.editor.flySpeed", 12.0, 0.01, 1000.0);
    /// Multiplies the speed while Shift is held.
    SPRINT: f32 = Preference::number("client.editor.sprintMultiplier", 2.5, 1.0, 20.0);
    /// Each second of held movement multiplies the speed by this plus one.
    ACCELERATION: f32 = Preference::number("client.editor.acceleration", 1.1, 0.0, 10.0);
    /// Seconds that the camera takes to stop once the keys are let go.
    EASING: f32 = Preference::number("client.editor.easing", 0.4, 0.0, 5.0);
    /// Degrees that the camera turns for each pixel of mouse travel.
    LOOK_SENSITIVITY: f32 = Preference::number("client.editor.lookSensitivity", 0.172, 0.01, 2.0);
    /// How much of the speed multiplier's range one wheel notch covers in flight.
    TRIM_STEP: f32 = Preference::number("client.editor.scrollSpeedStep", 0.01, 0.001, 0.25);
    /// Seconds that the speed multiplier stays on screen after the last notch.
    SPEED_LINGER: f32 = Preference::number("client.editor.speedLinger", 1.0, 0.0, 10.0);
    /// Scales a pan. At 1, the point under the pointer keeps its pixel.
    PAN_SPEED: f32 = Preference::number("client.editor.panSpeed", 0.85, 0.05, 10.0);
    /// Multiplies a pan while Shift is held.
    PAN_SHIFT: f32 = Preference::number("client.editor.panShiftMultiplier", 4.0, 1.0, 20.0);
    /// The share of the focus distance that one wheel notch covers.
    DOLLY_STEP: f32 = Preference::number("client.editor.dollyStep", 0.15, 0.0001, 0.5);
    /// The share of a framing flight that one second covers. 0 cuts at once.
    FOCUS_SPEED: f32 = Preference::number("client.editor.focusSpeed", 2.0, 0.0, 20.0);
    /// How far a middle press may travel and still recentre, in interface pixels.
    RECENTRE_SLACK: f32 = Preference::number("client.editor.recenterDragThreshold", 6.0, 0.0, 64.0);
    /// Half the size that an object with no shape is framed at, in metres.
    POINT_EXTENT: f32 = Preference::number("client.editor.focusEntityExtent", 0.5, 0.0, 10.0);
    /// How far two fingers spread to dolly as one wheel notch does, in interface pixels.
    PINCH_NOTCH: f32 = Preference::number("client.editor.pinchNotchPx", 80.0, 4.0, 1000.0);
}

pub(crate) struct Navigation {
    pub camera: FreeCamera,
    /// The view that the editor opened with.
    home: Viewpoint,
    gesture: Option<Gesture>,
    /// Whether the gamepad was pushed on the last frame.
    steered: bool,
    speed_shown_until: f64,
}

/// Whichever button went down first owns the camera until it comes up.
#[derive(Clone, Copy)]
enum Gesture {
    /// Until it is `used`, it may yet be a plain right click.
    Fly {
        used: bool,
    },
    Pan {
        travelled: f32,
    },
    Orbit,
    /// One finger looks, and two pan and dolly.
    Touch,
}

impl Gesture {
    fn beginning(ui: &Ui, view: &Response) -> Option<Self> {
        let input = ui.input();
        if view.button(PointerButton::Secondary).pressed() {
            Some(Self::Fly { used: false })
        } else if view.button(PointerButton::Middle).pressed() {
            Some(Self::Pan { travelled: 0.0 })
        } else if input.is_touch() {
            // Not at the press, which may be a tap, a hold, or meant for a handle.
            let pinched = view.pan() != Vec2::ZERO || view.pinch() != 0.0;
            (view.drag_started() || pinched).then_some(Self::Touch)
        } else {
            (view.pressed() && input.modifiers().alt()).then_some(Self::Orbit)
        }
    }

    fn button(self) -> PointerButton {
        match self {
            Self::Fly { .. } => PointerButton::Secondary,
            Self::Pan { .. } => PointerButton::Middle,
            Self::Orbit | Self::Touch => PointerButton::Primary,
        }
    }
}

impl Navigation {
    pub(super) fn new(from: &Camera) -> Self {
        let camera = FreeCamera::detached_from(from);
        Self {
            home: camera.viewpoint(),
            camera,
            gesture: None,
            steered: false,
            speed_shown_until: 0.0,
        }
    }

    /// Starts a glide to the selection and all that is filed under it.
    pub(crate) fn frame(&mut self, game: &Game, selection: &Selection) {
        let scene = game.scene();
        let point = Vec3::splat(2.0 * game.preferences.number(&POINT_EXTENT));
        let objects = selection
            .with_subtrees(scene)
            .into_iter()
            .filter_map(|handle| Some((handle, scene.get(handle)?)));
        let bounds = objects
            .filter(|(_, it)| it.is_transient() || (has_place(it) && it.parts().is_empty()))
            .map(|(handle, object)| {
                let outgrows = |body: &Aabb| body.size().length() > point.length();
                (object.bounds())
                    .or_else(|| markers::body_bounds(handle, game).filter(outgrows))
                    .unwrap_or(Aabb::from_center_size(object.pivot(), point))
            })
            .reduce(|all, one| all.union(&one));
        if let Some(bounds) = bounds {
            self.camera.frame(&bounds);
        }
    }

    /// Stands at an eye, facing a target, and makes that the view to come back to.
    pub(crate) fn start_at(&mut self, eye: Vec3, target: Vec3) {
        self.camera.stand(eye, target);
        self.home = self.camera.viewpoint();
    }

    /// Takes over from the last map's navigation, if the new map left the view where it was.
    pub(crate) fn carry_on_from(&mut self, earlier: Self, game: &Game) {
        if earlier.camera.camera() == game.view.camera {
            self.camera = earlier.camera;
            self.camera.stop();
            self.home = self.camera.viewpoint();
        }
    }

    /// Ends a gesture whose release will not be heard.
    pub(crate) fn let_go(&mut self) {
        self.gesture = None;
        self.camera.stop();
    }

    fn reset(&mut self) {
        self.camera.return_to(&self.home);
    }

    /// Moves the camera for this frame, and says whether a gesture has the pointer's input.
    ///
    /// That includes the release that ends one, so that it is nobody's click.
    /// `place_under` finds the point of the world that a pixel shows.
    pub(super) fn update(
        &mut self,
        ui: &mut Ui,
        view: &Response,
        game: &Game,
        place_under: impl FnOnce(Vec2) -> Option<Vec3>,
    ) -> bool {
        let preferences = &game.preferences;
        (self.camera).set_field_of_view(preferences.number(&FIELD_OF_VIEW));
        self.camera
            .advance(game.frame_seconds(), preferences.number(&FOCUS_SPEED));
        let before = self.gesture;
        self.gesture = before.or_else(|| Gesture::beginning(ui, view));
        match self.gesture {
            Some(Gesture::Touch) => self.touch(ui, view, game),
            None => self.dolly(ui, view, game),
            // What the pointer did before the press is not part of the gesture.
            Some(_) if before.is_none() => {}
            Some(Gesture::Fly { used }) => self.fly(ui, view, game, used),
            Some(Gesture::Pan { travelled }) => {
                let pixels = ui.input().pointer_delta();
                self.pan(pixels, ui, game);
                let travelled = travelled + pixels.length();
                self.gesture = Some(Gesture::Pan { travelled });
            }
            Some(Gesture::Orbit) => self.camera.orbit(degrees(view.drag_delta(), ui, game)),
        }
        let flying = matches!(self.gesture, Some(Gesture::Fly { .. }));
        if !flying {
            self.follow_gamepad(ui, game);
        }
        let has_pointer = self.hold_or_end(ui, view, game, place_under);
        if self.camera.is_orthographic()
            && let Some(world) = game.scene().bounds()
        {
            self.camera.stand_clear_of(&world);
        }
        // Frames keep coming for all of a flight, so that the first key's frame is a short one.
        if self.camera.is_moving() || self.steered || flying {
            ui.request_frame();
        }
        has_pointer
    }

    fn hold_or_end(
        &mut self,
        ui: &mut Ui,
        view: &Response,
        game: &Game,
        place_under: impl FnOnce(Vec2) -> Option<Vec3>,
    ) -> bool {
        let Some(gesture) = self.gesture else {
            return false;
        };
        if view.button(gesture.button()).held() {
            if !ui.input().is_touch() {
                ui.set_cursor(Cursor::Grabbing);
                ui.set_pointer_mode(PointerMode::Wrapped);
            }
            return true;
        }
        self.gesture = None;
        match gesture {
            Gesture::Fly { used } => {
                self.camera.stop();
                return used;
            }
            Gesture::Pan { travelled } => {
                let slack = game.preferences.number(&RECENTRE_SLACK);
                if view.button(PointerButton::Middle).released()
                    && travelled <= slack
                    && let Some(point) = ui.input().pointer().and_then(place_under)
                {
                    self.camera.recentre(point);
                }
            }
            Gesture::Orbit | Gesture::Touch => {}
        }
        true
    }

    fn fly(&mut self, ui: &Ui, view: &Response, game: &Game, used: bool) {
        let (input, preferences) = (ui.input(), &game.preferences);
        let right = view.button(PointerButton::Secondary);
        // The tremor of a right click must not cost an orthographic view.
        if right.dragged() || !self.camera.is_orthographic() {
            self.camera.turn(degrees(input.pointer_delta(), ui, game));
        }
        let notches = notches(ui, view);
        if notches != 0.0 {
            self.camera
                .change_trim(notches * preferences.number(&TRIM_STEP));
            self.speed_shown_until = ui.time() + f64::from(preferences.number(&SPEED_LINGER));
        }
        let axis = |more, less| f32::from(input.key_down(more)) - f32::from(input.key_down(less));
        let keys = Vec3::new(
            axis(Key::D, Key::A),
            axis(Key::E, Key::Q),
            axis(Key::W, Key::S),
        );
        let wish = keys.normalize_or_zero() * boost(ui, preferences, &SPRINT);
        self.camera
            .fly(wish, game.frame_seconds(), feel(preferences));
        self.gesture = Some(Gesture::Fly {
            used: used || right.dragged() || notches != 0.0 || keys != Vec3::ZERO,
        });
    }

    fn touch(&mut self, ui: &Ui, view: &Response, game: &Game) {
        let preferences = &game.preferences;
        self.camera.turn(degrees(view.drag_delta(), ui, game));
        self.pan(view.pan(), ui, game);
        let notches = view.pinch() / preferences.number(&PINCH_NOTCH);
        self.camera
            .dolly(Vec2::ZERO, notches, preferences.number(&DOLLY_STEP));
    }

    fn pan(&mut self, pixels: Vec2, ui: &Ui, game: &Game) {
        let rate = game.preferences.number(&PAN_SPEED) * boost(ui, &game.preferences, &PAN_SHIFT);
        self.camera.pan(pixels * rate / game.view.size().y);
    }

    fn dolly(&mut self, ui: &Ui, view: &Response, game: &Game) {
        let at_pointer = ui.input().modifiers().alt() || self.camera.is_orthographic();
        let middle = game.view.rect().center();
        let aim = ui.input().pointer().filter(|_| at_pointer);
        self.camera.dolly(
            (aim.unwrap_or(middle) - middle) / game.view.size().y,
            notches(ui, view),
            game.preferences.number(&DOLLY_STEP),
        );
    }
}

/// The turn for a travel of the pointer. The rate is flat, and counts the screen's own pixels.
fn degrees(pixels: Vec2, ui: &Ui, game: &Game) -> Vec2 {
    pixels * ui.scale() * game.preferences.number(&LOOK_SENSITIVITY)
}

/// The wheel, unless Ctrl keeps it for the interface.
fn notches(ui: &Ui, view: &Response) -> f32 {
    if ui.input().modifiers().ctrl() {
        0.0
    } else {
        view.wheel().y
    }
}

/// The multiplier while Shift is held, and otherwise 1.
fn boost(ui: &Ui, preferences: &Preferences, multiplier: &Preference<f32>) -> f32 {
    if ui.input().modifiers().shift() {
        preferences.number(multiplier)
    } else {
        1.0
    }
}

fn feel(preferences: &Preferences) -> FlyFeel {
    FlyFeel {
        speed: preferences.number(&FLY_SPEED),
        acceleration: preferences.number(&ACCELERATION),
        easing: preferences.number(&EASING),
    }
}
