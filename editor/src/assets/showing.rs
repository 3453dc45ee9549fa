//! What thumbnails, previews and picture windows share: the studio, and their part of a frame.

use dh_engine::Game;
use dh_render::Studio;
use halcyon::{RenderContext, Ui};

use super::Assets;
use crate::editor::Editor;

#[derive(Default)]
pub(crate) struct Showing {
    /// On the interface's device. It is made when something first has to be drawn.
    studio: Option<Studio>,
    /// The listing's generation, and whether the window had the focus, in the last frame.
    seen: (u64, bool),
}

impl Assets {
    /// The map picker has thumbnails in play too, where the windows rest.
    pub(crate) fn is_showing_busy(&self, is_editing: bool) -> bool {
        self.thumbnails.is_busy()
            || (is_editing && (self.previews.is_busy() || self.pictures.is_busy()))
    }

    pub(crate) fn awaits_render(&self) -> bool {
        self.thumbnails.awaits_render()
    }

    pub(crate) fn render(&mut self, context: &mut RenderContext, game: &Game) {
        let studio = &mut self.showing.studio;
        self.thumbnails.render(context, game, studio);
        self.previews.render(context, game, studio);
    }

    pub(crate) fn device_lost(&mut self) {
        self.showing.studio = None;
        self.thumbnails.device_lost();
        self.previews.device_lost();
    }

    pub(crate) fn begin_frame(&mut self) {
        self.previews.begin_frame();
    }
}

/// Runs when all that shows a thumbnail has been described.
pub(crate) fn end_frame(ui: &mut Ui, editor: &mut Editor, game: &Game) {
    let assets = &mut editor.assets;
    let now = (assets.listing.generation(), ui.input().window_focused());
    let before = std::mem::replace(&mut assets.showing.seen, now);
    // Not every folder is watched, and whoever comes back may have painted a texture in any.
    if now.0 != before.0 || (now.1 && !before.1) {
        assets.thumbnails.files_changed();
    }
    if assets.thumbnails.end_frame(ui, game, &editor.map) {
        ui.request_frame();
    }
}
