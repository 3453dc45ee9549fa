//! What your body does while the camera is away from it, and how much of it you see.

use dh_geometry::Camera;
use dh_world::Request;
use glam::Vec3;

use crate::{Game, Preference, Preferences, preferences};

preferences! {
    pub(crate) const PREFERENCES;
    /// What your body does while you edit: it rides the camera, is brought to it as you leave, or stays behind.
    EXIT_MODE: str = Preference::choice("client.editor.exitMode", ExitMode::NAMES);
    /// Within this many metres of its feet, your own body is invisible.
    FADE_NEAR: f32 = Preference::number("client.editor.bodyFadeNear", 2.5, 0.0, 100.0);
    /// From this many metres away, your own body is drawn whole.
    FADE_FAR: f32 = Preference::number("client.editor.bodyFadeFar", 3.5, 0.0, 100.0);
    /// Whether you see your own body and its shadow while you play.
    FIRST_PERSON: bool = Preference::switch("client.render.firstPersonBody", false);
}

/// What your body does while you edit.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ExitMode {
    /// It rides under the camera.
    Follow,
    /// It stands still, and is brought to the camera as you leave.
    TeleportOnExit,
    /// It stands still, and you go back to it.
    Stay,
}

impl ExitMode {
    const ALL: [Self; 3] = [Self::Follow, Self::TeleportOnExit, Self::Stay];
    const NAMES: &[&str] = &["follow", "teleportOnExit", "stay"];
}

impl Preferences {
    /// What `client.editor.exitMode` names.
    pub fn exit_mode(&self) -> ExitMode {
        let name = self.text(&EXIT_MODE);
        let index = ExitMode::NAMES.iter().position(|each| *each == name);
        ExitMode::ALL[index.unwrap_or(0)]
    }

    /// Sets `client.editor.exitMode`.
    pub fn set_exit_mode(&mut self, mode: ExitMode) {
        self.set(&EXIT_MODE, ExitMode::NAMES[mode as usize]);
    }
}

impl Game {
    /// Asks the server to stand this player's body with its eye at the camera.
    pub fn teleport_to_camera(&mut self) {
        self.send(Request::Teleport(self.feet_under(&self.view.camera)));
    }

    pub(crate) fn feet_under(&self, camera: &Camera) -> Vec3 {
        camera.eye - Vec3::Y * self.replica.pawn().eye_height()
    }

    /// Puts this player's body in the picture, as far as the camera has left it.
    pub(crate) fn show_own_body(&mut self) {
        if self.is_in_body() && self.preferences.on(&FIRST_PERSON) {
            self.replica.show_own_body_from_within();
        } else {
            self.replica.show_own_body(self.own_opacity());
        }
        self.replica.look_from(self.view.camera.eye);
    }

    fn own_opacity(&self) -> f32 {
        let stands_apart = self.play().playing || self.preferences.exit_mode() != ExitMode::Follow;
        if self.is_in_body() || !stands_apart {
            return 0.0;
        }
        let [near, far] = [&FADE_NEAR, &FADE_FAR].map(|it| self.preferences.number(it));
        let distance = self.view.camera.eye.distance(self.replica.pawn().feet);
        (distance - near) / (far - near).max(f32::EPSILON)
    }
}
