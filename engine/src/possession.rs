//! Playing from the editor: whose the view is, and whether the pointer is held.

use dh_geometry::Ray;
use dh_world::{PlayRequest, PlayState, Request};
use glam::Vec3;
use halcyon::{Key, Layer, Rect, Role, Sense, Style, Ui};

use crate::Game;
use crate::player::{crosshair, facing};

/// Who has the view while the level plays inside the editor.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Possession {
    /// The body has the view, the keys and the pointer.
    Held,
    /// The body has the view, and the editor the keys and the pointer.
    Freed,
    /// The editor has everything.
    Ejected,
}

impl Game {
    /// How play from the editor stands, as the server last said.
    pub fn play(&self) -> PlayState {
        self.replica.play()
    }

    /// Whether the level plays inside the editor, and the view is the body's.
    pub fn is_possessing(&self) -> bool {
        self.play().playing && self.possession != Possession::Ejected
    }

    /// Whether the view is the body's, in the game or in the editor.
    pub fn is_in_body(&self) -> bool {
        !self.is_editing() || self.is_possessing()
    }

    /// Whether the body has taken the keys and the pointer from the editor.
    pub fn holds_pointer(&self) -> bool {
        self.play().playing && self.possession == Possession::Held
    }

    /// Asks to play inside the editor, with the body's eye at the camera or its feet on what is under it.
    pub fn play_from_camera(&mut self) {
        let camera = self.view.camera;
        let mut feet = self.feet_under(&camera);
        if let Some(hit) = self.scene().pick(&Ray::new(camera.eye, Vec3::NEG_Y)) {
            feet.y = feet.y.max(hit.point.y);
        }
        let head = facing(&camera);
        self.possession = Possession::Held;
        self.send(Request::Play(PlayRequest::Start {
            feet,
            yaw: head.yaw,
            pitch: head.pitch,
        }));
    }

    /// Gives the view to the body, or takes it back for the editor.
    pub fn possess(&mut self, possessing: bool) {
        self.possession = match possessing {
            true => Possession::Held,
            false => Possession::Ejected,
        };
    }

    /// Shows the picture at `rect` while [possessing](Self::is_possessing). A click takes the pointer.
    pub fn show_possessed(&mut self, ui: &mut Ui, rect: Rect) {
        if self.view.show(ui, rect).clicked() {
            self.possession = Possession::Held;
            ui.request_frame();
        }
        if self.holds_pointer() {
            crosshair(ui, rect);
            // The hidden pointer still lies over some panel, which must not hear its buttons.
            let window = Style::new().at(ui.window_rect());
            let sense = Sense::DRAG | Sense::WHEEL;
            ui.layer_node(Layer::Popup, Role::Group, window, sense);
        }
    }

    /// Frees the pointer on Escape, for a finger, or unless it `may_be_held`.
    pub(crate) fn review_possession(&mut self, ui: &mut Ui, may_be_held: bool) {
        let is_touched = ui.input().is_touch();
        if self.holds_pointer() && (!may_be_held || is_touched || ui.take_key(Key::Escape)) {
            self.possession = Possession::Freed;
        }
    }
}
