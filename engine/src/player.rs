//! Playing: the keys, the mouse and the gamepad drive the pawn, and the view looks out of its eye.

use dh_geometry::{Camera, Projection};
use dh_world::{PawnInput, Request};
use glam::{EulerRot, Quat, Vec2, Vec3};
use halcyon::{Color, Key, PointerButton, PointerMode, Rect, Style, Ui};

use crate::{ExitMode, Game, PadControl, Preference, preferences};

preferences! {
    pub(crate) const PREFERENCES;
    /// Multiplies how far the mouse turns your head.
    SENSITIVITY: f32 = Preference::number("client.sensitivity", 3.0, 0.01, 100.0);
    /// Degrees that one count of the mouse turns your head, before the sensitivity.
    DEGREES_PER_COUNT: f32 = Preference::number("client.mYaw", 0.022, 0.001, 1.0);
    /// Degrees a second that the gamepad's right stick turns your head, pushed all the way.
    PAD_LOOK_SPEED: f32 = Preference::number("client.padLookSpeed", 180.0, 1.0, 720.0);
    /// Degrees from the top of the picture to its bottom.
    pub FIELD_OF_VIEW: f32 = Preference::number("client.fov", 60.0, 20.0, 120.0);
}

const MAX_PITCH: f32 = 89.0;

/// Where this player's head points, and what the server was last told.
#[derive(Default)]
pub(crate) struct Player {
    input: PawnInput,
    /// How many times the body had started when the head was last turned to match.
    lives: Option<u32>,
    gripping: bool,
    /// The head's yaw and pitch, if the keys drove the body in this frame.
    pub(crate) aim: Option<(f32, f32)>,
    /// Whether the last frame held the pointer.
    steered: bool,
    /// Where the head pointed before play from the editor, for as long as that lasts.
    before_play: Option<PawnInput>,
    /// Whether the last frame was in the editor.
    detached: bool,
    /// The camera that the body is known to be under.
    carried_to: Option<Camera>,
}

impl Player {
    /// The player of a body that is under way already.
    pub(crate) fn resuming(game: &Game) -> Self {
        let pawn = game.replica.pawn();
        Self {
            input: PawnInput {
                yaw: pawn.yaw,
                pitch: pawn.pitch,
                ..PawnInput::default()
            },
            lives: Some(pawn.lives),
            detached: game.is_editing(),
            ..Self::default()
        }
    }

    /// Faces the way that the spawn point does, each time the body starts.
    pub(crate) fn follow_spawn(&mut self, game: &mut Game) {
        let pawn = game.replica.pawn();
        if self.lives.replace(pawn.lives) != Some(pawn.lives) {
            let facing = PawnInput {
                yaw: pawn.start_yaw,
                ..PawnInput::default()
            };
            self.send(game, facing);
            game.view.camera = self.camera(game);
            self.carried_to = Some(game.view.camera);
        }
    }

    /// Turns the head to where play from the editor starts, and back when that stops.
    pub(crate) fn follow_play(&mut self, game: &mut Game) {
        if game.play().playing && self.before_play.is_none() {
            self.before_play = Some(self.at_rest());
            let pawn = game.replica.pawn();
            (self.input.yaw, self.input.pitch) = (pawn.yaw, pawn.pitch);
        } else if let Some(input) = self.before_play.take_if(|_| !game.play().playing) {
            self.send(game, input);
        }
    }

    /// Brings the body to the camera if the editor has just been left and that is wanted. Returns
    /// whether it asked the server to.
    pub(crate) fn come_back(&mut self, game: &mut Game) -> bool {
        let brings = std::mem::replace(&mut self.detached, game.is_editing())
            && !game.is_editing()
            && game.preferences.exit_mode() == ExitMode::TeleportOnExit
            && game.authority().may_enter_editor().is_ok();
        if brings {
            game.teleport_to_camera();
            self.send(game, facing(&game.view.camera));
        }
        brings
    }

    /// Ends a frame: a body that follows is sent after the camera, and one that does not is shown.
    pub(crate) fn attend(&mut self, ui: &mut Ui, game: &mut Game) {
        let camera = game.view.camera;
        if !game.is_editing() {
            self.carried_to = Some(camera);
        } else if game.play().playing || game.preferences.exit_mode() != ExitMode::Follow {
            self.carried_to = None;
        } else if !self
            .carried_to
            .is_some_and(|last| is_same_view(&last, &camera))
        {
            self.carried_to = Some(camera);
            self.input = facing(&camera);
            game.send(Request::Follow {
                feet: game.feet_under(&camera),
                yaw: self.input.yaw,
                pitch: self.input.pitch,
            });
            // Requests are delivered as a frame begins.
            ui.request_frame();
        }
        game.show_own_body();
        if game.replica.others_are_moving() || (game.play().playing && !game.play().paused) {
            ui.request_frame();
        }
    }

    /// Plays one frame. With `steering` off, the keys and the pointer are not the body's.
    pub(crate) fn frame(&mut self, ui: &mut Ui, game: &mut Game, steering: bool) {
        self.steer(ui, game, steering);
        let view = game.view.show(ui, ui.window_rect());
        self.gripping = view.button(PointerButton::Secondary).held();
        if steering {
            crosshair(ui, ui.window_rect());
        }
    }

    /// Drives the body and looks out of it. The gamepad needs no `steering`, since it takes no pointer.
    pub(crate) fn steer(&mut self, ui: &mut Ui, game: &mut Game, steering: bool) {
        let input = if steering {
            ui.set_pointer_mode(PointerMode::Locked);
            self.read(ui, game)
        } else {
            self.at_rest()
        };
        self.steered = steering;
        self.send(game, with_gamepad(input, game));
        self.aim = steering.then_some((self.input.yaw, self.input.pitch));
        game.view.camera = self.camera(game);
        if !game.is_paused() {
            ui.request_frame();
        }
    }

    /// Whether the right button is held on the view, which steers from under the overlay.
    pub(crate) fn is_gripping(&self) -> bool {
        self.gripping
    }

    /// Lets go of every key, so that the body does not walk on when it is thawed.
    pub(crate) fn let_go(&mut self, game: &mut Game) {
        self.steered = false;
        self.send(game, self.at_rest());
    }

    fn camera(&self, game: &Game) -> Camera {
        let (yaw, pitch) = (self.input.yaw.to_radians(), self.input.pitch.to_radians());
        Camera {
            eye: game.replica.pawn().eye,
            rotation: Quat::from_euler(EulerRot::YXZ, yaw, pitch, 0.0),
            projection: Projection::Perspective {
                fov_y: game.preferences.number(&FIELD_OF_VIEW),
            },
        }
    }

    fn read(&self, ui: &mut Ui, game: &Game) -> PawnInput {
        // A tap may begin and end within one slow frame.
        let tapped = ui.take_key(Key::Space);
        let used = ui.take_key(Key::E);
        let input = ui.input();
        let axis = |more, less| f32::from(input.key_down(more)) - f32::from(input.key_down(less));
        let rate =
            game.preferences.number(&SENSITIVITY) * game.preferences.number(&DEGREES_PER_COUNT);
        // What the pointer did before it was taken, such as going to click the window, is no turn.
        let turn = input.pointer_delta() * ui.scale() * rate * f32::from(self.steered);
        PawnInput {
            walk: Vec2::new(axis(Key::D, Key::A), axis(Key::W, Key::S)),
            yaw: (self.input.yaw - turn.x) % 360.0,
            pitch: (self.input.pitch - turn.y).clamp(-MAX_PITCH, MAX_PITCH),
            jump: tapped || input.key_down(Key::Space),
            crouch: input.modifiers().ctrl(),
            sprint: input.modifiers().shift(),
            using: used || input.key_down(Key::E),
        }
    }

    fn at_rest(&self) -> PawnInput {
        PawnInput {
            yaw: self.input.yaw,
            pitch: self.input.pitch,
            ..PawnInput::default()
        }
    }

    fn send(&mut self, game: &mut Game, input: PawnInput) {
        if std::mem::replace(&mut self.input, input) != input {
            game.replica.send(Request::Input(input));
        }
    }
}

fn with_gamepad(mut input: PawnInput, game: &Game) -> PawnInput {
    let pad = game.pad();
    // The square of the push, so that a small one aims finely.
    let push = pad.right_stick() * pad.right_stick().length();
    let turn = push * game.preferences.number(&PAD_LOOK_SPEED) * game.frame_seconds();
    input.walk += pad.left_stick();
    input.yaw = (input.yaw - turn.x) % 360.0;
    input.pitch = (input.pitch + turn.y).clamp(-MAX_PITCH, MAX_PITCH);
    input.jump |= pad.held(PadControl::South);
    input.using |= pad.held(PadControl::West);
    input.crouch |= pad.held(PadControl::East);
    input.sprint |= pad.held(PadControl::LeftStick) || pad.held(PadControl::LeftTrigger);
    input
}

/// The input that looks the way a camera does, and presses nothing.
pub(crate) fn facing(camera: &Camera) -> PawnInput {
    // Its right is level even when it looks straight down.
    let [right, ahead] = [Vec3::X, Vec3::NEG_Z].map(|axis| camera.rotation * axis);
    let pitch = ahead.y.clamp(-1.0, 1.0).asin().to_degrees();
    PawnInput {
        yaw: (-right.z).atan2(right.x).to_degrees(),
        pitch: pitch.clamp(-MAX_PITCH, MAX_PITCH),
        ..PawnInput::default()
    }
}

/// Rounding is no move: a body that was frozen in mid-jump goes on with it.
fn is_same_view(one: &Camera, other: &Camera) -> bool {
    let [ahead, other_ahead] = [one, other].map(|camera| camera.rotation * Vec3::NEG_Z);
    one.eye.abs_diff_eq(other.eye, 1e-4) && ahead.abs_diff_eq(other_ahead, 1e-4)
}

pub(crate) fn crosshair(ui: &mut Ui, view: Rect) {
    ui.canvas(Style::new().at(view), |painter| {
        painter.circle(view.center(), 2.5, Color::BLACK.with_alpha(0.5));
        painter.circle(view.center(), 1.5, Color::WHITE);
    });
}
