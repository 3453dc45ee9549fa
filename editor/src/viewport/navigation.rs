//! The gestures that move the editor's camera: fly, pan, dolly, recentre and frame.

use dh_engine::{Game, Preference, preferences};
use dh_geometry::{Aabb, Camera};
use glam::{Vec2, Vec3};
use halcyon::{Cursor, Key, PointerButton, PointerMode, Rect, Response, Style, Ui};

use super::camera::{FlyFeel, FreeCamera};
use crate::kinds::has_place;
use crate::selection::Selection;

preferences! {
    pub(super) const PREFERENCES;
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
}

pub(crate) struct Navigation {
    pub camera: FreeCamera,
    gesture: Option<Gesture>,
    speed_shown_until: f64,
}

/// Whichever button went down first owns the camera until it comes up.
#[derive(Clone, Copy)]
enum Gesture {
    Fly,
    Pan { travelled: f32 },
}

impl Navigation {
    pub(super) fn new(from: &Camera) -> Self {
        Self {
            camera: FreeCamera::detached_from(from),
            gesture: None,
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
            .filter_map(|handle| scene.get(handle));
        let bounds = objects
            .filter(|object| has_place(object) && object.parts().is_empty())
            .map(|object| {
                object
                    .bounds()
                    .unwrap_or(Aabb::from_center_size(object.pivot(), point))
            })
            .reduce(|all, one| all.union(&one));
        if let Some(bounds) = bounds {
            self.camera.frame(&bounds);
        }
    }

    /// Moves the camera for this frame, and says whether a gesture owns the pointer.
    pub(super) fn update(&mut self, ui: &mut Ui, view: &Response, game: &Game) -> bool {
        self.camera
            .advance(game.frame_seconds(), game.preferences.number(&FOCUS_SPEED));
        let (right, middle) = (
            view.button(PointerButton::Secondary),
            view.button(PointerButton::Middle),
        );
        // What the pointer did before the press is not part of the gesture.
        match self.gesture {
            None if right.pressed() => self.gesture = Some(Gesture::Fly),
            None if middle.pressed() => self.gesture = Some(Gesture::Pan { travelled: 0.0 }),
            None => self.dolly(ui, view, game),
            Some(Gesture::Fly) => self.fly(ui, view, game),
            Some(Gesture::Pan { travelled }) => self.pan(ui, game, travelled),
        }
        match self.gesture {
            Some(Gesture::Fly) if !ui.input().button_down(PointerButton::Secondary) => {
                self.camera.stop();
                self.gesture = None;
            }
            Some(Gesture::Pan { travelled }) if !ui.input().button_down(PointerButton::Middle) => {
                if !middle.cancelled() && travelled <= game.preferences.number(&RECENTRE_SLACK) {
                    self.recentre(ui, game);
                }
                self.gesture = None;
            }
            Some(_) => {
                ui.set_cursor(Cursor::Grabbing);
                ui.set_pointer_mode(PointerMode::Wrapped);
            }
            None => {}
        }
        // Frames keep coming for all of a flight, so that the first key's frame is a short one.
        if self.camera.is_moving() || matches!(self.gesture, Some(Gesture::Fly)) {
            ui.request_frame();
        }
        self.gesture.is_some()
    }

    /// Shows the speed multiplier for a moment after the wheel has changed it.
    pub(super) fn draw_speed(&self, ui: &mut Ui, game: &Game) {
        let left = self.speed_shown_until - ui.time();
        if left <= 0.0 {
            return;
        }
        ui.request_frame_after(left);
        let view = game.view.rect();
        let plate = Rect::from_center_size(
            view.min + view.size() * Vec2::new(0.5, 0.75),
            Vec2::new(110.0, 44.0),
        );
        ui.canvas(Style::new().at(view), |painter| {
            let theme = painter.theme();
            painter.fill(plate, theme.card_radius, theme.panel.with_alpha(0.92));
            painter.border(plate, theme.card_radius, 1.0, theme.line);
            let large = halcyon::TextStyle {
                size: 22.0,
                ..theme.strong
            };
            let text = format_args!("{:.2}x", self.camera.trim());
            painter.label(text, large, plate.center(), Vec2::splat(0.5), theme.bright);
        });
    }

    fn fly(&mut self, ui: &Ui, view: &Response, game: &Game) {
        let (input, preferences) = (ui.input(), &game.preferences);
        self.camera
            .turn(input.pointer_delta() * ui.scale() * preferences.number(&LOOK_SENSITIVITY));
        if view.wheel().y != 0.0 {
            self.camera
                .change_trim(view.wheel().y * preferences.number(&TRIM_STEP));
            self.speed_shown_until = ui.time() + f64::from(preferences.number(&SPEED_LINGER));
        }
        let axis = |more, less| f32::from(input.key_down(more)) - f32::from(input.key_down(less));
        let wish = Vec3::new(
            axis(Key::D, Key::A),
            axis(Key::E, Key::Q),
            axis(Key::W, Key::S),
        );
        let sprint = if input.modifiers().shift() {
            preferences.number(&SPRINT)
        } else {
            1.0
        };
        let feel = FlyFeel {
            speed: preferences.number(&FLY_SPEED),
            acceleration: preferences.number(&ACCELERATION),
            easing: preferences.number(&EASING),
        };
        self.camera.fly(wish * sprint, game.frame_seconds(), feel);
    }

    fn pan(&mut self, ui: &Ui, game: &Game, travelled: f32) {
        let (input, preferences) = (ui.input(), &game.preferences);
        let boost = if input.modifiers().shift() {
            preferences.number(&PAN_SHIFT)
        } else {
            1.0
        };
        let pixels = input.pointer_delta();
        self.camera.pan(
            pixels * preferences.number(&PAN_SPEED) * boost,
            game.view.size().y,
        );
        self.gesture = Some(Gesture::Pan {
            travelled: travelled + pixels.length(),
        });
    }

    fn dolly(&mut self, ui: &Ui, view: &Response, game: &Game) {
        let input = ui.input();
        if view.wheel().y == 0.0 || input.modifiers().ctrl() {
            return;
        }
        let aim = input.pointer().filter(|_| input.modifiers().alt());
        let ray = game.view.ray(aim.unwrap_or(game.view.rect().center()));
        self.camera.dolly(
            ray.direction,
            view.wheel().y,
            game.preferences.number(&DOLLY_STEP),
        );
    }

    fn recentre(&mut self, ui: &Ui, game: &Game) {
        let ray = ui.input().pointer().map(|pointer| game.view.ray(pointer));
        if let Some(hit) = ray.and_then(|ray| game.scene().pick(&ray)) {
            self.camera.recentre(hit.point);
        }
    }
}
