//! Any pixels, in a viewer that follows the editor's preferences.

use dh_engine::{Preference, Preferences, preferences};
use glam::Vec2;
use halcyon::{ImageViewer, Picture, Ui};

use crate::assets::preview::{PAN_LIMIT, ZOOM_STEP};

preferences! {
    pub(super) const PREFERENCES;
    /// How far a picture window can shrink its picture, as a fraction of the fitted size.
    ZOOM_MIN: f32 = Preference::number("client.editor.imageViewerZoomMin", 0.25, 0.01, 1.0);
    /// How far a picture window can magnify its picture, in multiples of the fitted size.
    ZOOM_MAX: f32 = Preference::number("client.editor.imageViewerZoomMax", 64.0, 1.0, 512.0);
    /// The side of a square of the checker behind a fitted picture, in pixels.
    CHECKER: f32 = Preference::number("client.editor.imageViewerCheckerCell", 8.0, 2.0, 128.0);
}

/// `size` is that of the original, of which `picture` may be a reduction.
pub(crate) fn show(
    ui: &mut Ui,
    preferences: &Preferences,
    name: &str,
    (picture, size): (&Picture, Vec2),
) {
    let number = |preference| preferences.number(preference);
    let viewer = ImageViewer::of_texture(name, ui.texture(picture), size)
        .zoom_range(number(&ZOOM_MIN)..=number(&ZOOM_MAX))
        .zoom_step(number(&ZOOM_STEP))
        .pan_limit(number(&PAN_LIMIT))
        .checker(number(&CHECKER));
    ui.add(viewer);
}
