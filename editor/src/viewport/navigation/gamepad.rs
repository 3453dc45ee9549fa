//! The camera under a gamepad, which needs no button held.

use dh_engine::{Game, PadControl, Preference, preferences};
use glam::{Vec2, Vec3};
use halcyon::Ui;

use super::{DOLLY_STEP, Navigation, SPRINT, boost, feel};
use crate::features::Feature;

preferences! {
    const PREFERENCES;
    /// Degrees a second that the right stick orbits at, pushed all the way.
    ORBIT_SPEED: f32 = Preference::number("client.editor.padOrbitSpeed", 120.0, 1.0, 720.0);
    /// Wheel notches a second that a trigger dollies by, pulled all the way.
    DOLLY_SPEED: f32 = Preference::number("client.editor.padDollySpeed", 8.0, 0.1, 100.0);
}

pub(crate) const FEATURE: Feature = Feature {
    preferences: &[PREFERENCES],
    ..Feature::EMPTY
};

impl Navigation {
    pub(super) fn follow_gamepad(&mut self, ui: &Ui, game: &Game) {
        let (pad, preferences) = (game.pad(), &game.preferences);
        if pad.pressed(PadControl::RightStick) {
            self.reset();
        }
        let (walk, swing) = (pad.left_stick(), pad.right_stick());
        let climb = pad.amount(PadControl::RightBumper) - pad.amount(PadControl::LeftBumper);
        let zoom = pad.amount(PadControl::RightTrigger) - pad.amount(PadControl::LeftTrigger);
        let wish = Vec3::new(walk.x, climb, walk.y).clamp_length_max(1.0);

        let pushed = wish != Vec3::ZERO || swing != Vec2::ZERO || zoom != 0.0;
        let just_pushed = !std::mem::replace(&mut self.steered, pushed) && pushed;
        // The time before a push was spent asleep, and is no part of it.
        let seconds = if just_pushed {
            0.0
        } else {
            game.frame_seconds()
        };
        let degrees = preferences.number(&ORBIT_SPEED) * seconds;
        self.camera.orbit(Vec2::new(swing.x, -swing.y) * degrees);
        let notches = zoom * preferences.number(&DOLLY_SPEED) * seconds;
        self.camera
            .dolly(Vec2::ZERO, notches, preferences.number(&DOLLY_STEP));
        let wish = wish * boost(ui, preferences, &SPRINT);
        self.camera.fly(wish, seconds, feel(preferences));
    }
}
