//! Rectangle selection. The selection itself changes once, when the button comes up.

use dh_engine::Game;
use dh_geometry::{Camera, Frustum};
use dh_world::Handle;
use glam::Vec2;
use halcyon::{Color, Key, Modifiers, PointerButton, Rect, Response, Style, Ui};

use crate::selection::Selection;

#[derive(Default)]
pub(super) struct Rectangle {
    sweep: Option<Sweep>,
    found: Vec<Handle>,
}

struct Sweep {
    origin: Vec2,
    /// What the preview was made from, so that a resting pointer searches nothing.
    made_from: Option<(Rect, Camera, u64, Modifiers)>,
    preview: Selection,
}

impl Rectangle {
    pub(super) fn begin(&mut self, origin: Vec2) {
        self.sweep = Some(Sweep {
            origin,
            made_from: None,
            preview: Selection::default(),
        });
    }

    /// A view that went away in mid-drag never hears of the release, so the button has a say too.
    pub(super) fn is_open(&self, ui: &Ui) -> bool {
        self.sweep.is_some() && ui.input().button_down(PointerButton::Primary)
    }

    pub(super) fn preview(&self, ui: &Ui) -> Option<&Selection> {
        let sweep = self.sweep.as_ref().filter(|_| self.is_open(ui))?;
        Some(&sweep.preview)
    }

    /// Previews, commits or cancels. `within` lists what a frustum holds.
    pub(super) fn update(
        &mut self,
        ui: &mut Ui,
        view: &Response,
        game: &Game,
        selection: &mut Selection,
        within: impl FnOnce(&Frustum, &mut Vec<Handle>),
    ) {
        let Some(sweep) = &mut self.sweep else {
            return;
        };
        if view.cancelled() || !(view.dragged() || view.drag_stopped()) || ui.take_key(Key::Escape)
        {
            self.sweep = None;
            return;
        }
        let pane = game.view.rect();
        if let Some(pointer) = ui.input().pointer() {
            let corner = pointer.max(pane.min).min(pane.max);
            let min = corner.min(sweep.origin);
            // A drag straight across is a line, which takes what it crosses.
            let rect = Rect::from_min_max(min, corner.max(sweep.origin).max(min + 1.0));
            let (camera, modifiers) = (game.view.camera, ui.input().modifiers());
            let now = Some((rect, camera, game.scene().version(), modifiers));
            if std::mem::replace(&mut sweep.made_from, now) != now {
                match camera.frustum(rect.min - pane.min, rect.max - pane.min, pane.size()) {
                    Some(frustum) => within(&frustum, &mut self.found),
                    None => self.found.clear(),
                }
                sweep.preview = combine(selection, &self.found, modifiers);
            }
        }
        if view.drag_stopped() {
            *selection = sweep.preview.surviving(game.scene());
            self.sweep = None;
        }
    }

    pub(super) fn draw(&self, ui: &mut Ui, game: &Game) {
        let Some((rect, ..)) = self.sweep.as_ref().and_then(|sweep| sweep.made_from) else {
            return;
        };
        let style = Style::new().at(game.view.rect());
        (ui.keyed("rectangle")).canvas(style, |painter| paint(painter, rect));
    }
}

pub(crate) fn paint(painter: &mut halcyon::Painter, rect: Rect) {
    let accent = painter.theme().accent;
    painter.border(rect.expand(1.0), 0.0, 1.0, Color::BLACK.with_alpha(0.8));
    painter.fill(rect, 0.0, accent.with_alpha(0.1));
    painter.border(rect, 0.0, 1.0, accent);
}

/// Plain replaces, Shift adds, Ctrl removes, and both together toggle.
fn combine(selection: &Selection, found: &[Handle], modifiers: Modifiers) -> Selection {
    let inside: Selection = found.iter().copied().collect();
    let members = selection.members().iter().copied();
    let outside = members.clone().filter(|member| !inside.contains(*member));
    let fresh = (found.iter().copied()).filter(|handle| !selection.contains(*handle));
    match (modifiers.ctrl(), modifiers.shift()) {
        (false, false) => inside,
        (false, true) => members.chain(fresh).collect(),
        (true, false) => outside.collect(),
        (true, true) => outside.chain(fresh).collect(),
    }
}
