//! The two-ring outline's widths, and its use in play: the ring around what the Use key would act on.

use dh_render::OutlineStyle;

use crate::{Game, Preference, Preferences, preferences};

preferences! {
    pub(crate) const PREFERENCES;
    /// Whether the selection, the hovered object and what Use would act on are outlined.
    pub ENABLED: bool = Preference::switch("client.editor.outline.enabled", true);
    /// The width of the white inner ring, in interface pixels.
    pub INNER: f32 = Preference::number("client.editor.outline.innerPx", 2.0, 0.0, 8.0);
    /// The width of the black outer ring, in interface pixels.
    pub OUTER: f32 = Preference::number("client.editor.outline.outerPx", 1.5, 0.0, 8.0);
    /// How much of the ring is left where its object is hidden.
    pub OCCLUDED_DIM: f32 = Preference::number("client.editor.outline.occludedDim", 0.3, 0.0, 1.0);
    /// Whether, in play, what the Use key would act on wears a ring.
    HIGHLIGHT: bool = Preference::switch("client.highlightInteractive", true);
}

/// Gives the rings their preferred widths, at the interface's `scale`.
pub fn size_rings(style: &mut OutlineStyle, preferences: &Preferences, scale: f32) {
    style.inner = preferences.number(&INNER) * scale;
    style.outer = preferences.number(&OUTER) * scale;
    style.occluded_dim = preferences.number(&OCCLUDED_DIM);
}

/// Rings what Use would act on. `aim` is the head's yaw and pitch, while the keys drive the body.
pub(crate) fn highlight(game: &mut Game, aim: Option<(f32, f32)>, scale: f32) {
    let (outlined, scene) = (&mut game.view.outlined, game.replica.scene());
    outlined.usable.clear();
    if let Some((yaw, pitch)) = aim
        && game.preferences.on(&HIGHLIGHT)
        && game.preferences.on(&ENABLED)
        && let Some(target) = scene.usable(game.replica.pawn().eye, yaw, pitch)
    {
        outlined.usable.extend(scene.subtree(target));
        size_rings(&mut outlined.style, &game.preferences, scale);
    }
}
