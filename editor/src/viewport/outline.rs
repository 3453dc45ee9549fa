//! Which objects wear the two-ring outline, and how wide its rings are.

pub(super) use dh_engine::outline::{ENABLED, INNER, OCCLUDED_DIM, OUTER};
use dh_engine::{Game, Preference, preferences};
use dh_world::Handle;
use halcyon::Color;

use crate::selection::Selection;

preferences! {
    pub(super) const PREFERENCES;
    /// How much wider the active member's inner ring is, when several objects are selected.
    pub(super) ACTIVE_DELTA: f32 = Preference::number("client.editor.outline.activeInnerDelta", 1.0, 0.0, 4.0);
    /// The inner ring of the object under the pointer.
    pub(super) HOVER_COLOR: Color = Preference::color("client.editor.hoverColor", [255, 214, 64, 255]);
}

/// What the lists in the game view were last made from, so that a steady frame walks no subtree.
#[derive(Default)]
pub(super) struct Outline {
    selected: Option<(Selection, u64)>,
    hovered: Option<(Handle, u64)>,
}

impl Outline {
    pub(super) fn update(
        &mut self,
        game: &mut Game,
        selection: &Selection,
        hovered: Option<Handle>,
        scale: f32,
    ) {
        let mut outlined = std::mem::take(&mut game.view.outlined);
        let (scene, preferences) = (game.scene(), &game.preferences);
        let enabled = preferences.on(&ENABLED);
        let structure = scene.structure_version();

        let rings_selection = enabled && preferences.on(&super::markers::SELECTION_OUTLINE);
        let selected = rings_selection.then(|| (selection.clone(), structure));
        if selected != self.selected || outlined.selected.is_empty() != selection.is_empty() {
            outlined.selected.clear();
            outlined.active.clear();
            if rings_selection {
                outlined.selected.extend(selection.with_subtrees(scene));
                let active = selection.active().filter(|_| selection.members().len() > 1);
                outlined
                    .active
                    .extend(active.into_iter().flat_map(|active| scene.subtree(active)));
            }
            self.selected = selected;
        }

        let hovered = hovered
            .filter(|_| enabled)
            .map(|handle| (handle, structure));
        if hovered != self.hovered {
            outlined.hovered.clear();
            outlined.hovered.extend(
                hovered
                    .into_iter()
                    .flat_map(|(handle, _)| scene.subtree(handle)),
            );
            self.hovered = hovered;
        }

        let style = &mut outlined.style;
        dh_engine::outline::size_rings(style, preferences, scale);
        style.active_extra = preferences.number(&ACTIVE_DELTA) * scale;
        let hover = preferences.color(&HOVER_COLOR);
        style.hover_color = glam::Vec4::new(hover.red, hover.green, hover.blue, hover.alpha);
        game.view.outlined = outlined;
    }
}
