//! The preference that swaps the lit world for a diagnostic picture of it.

use dh_render::DebugView;

use crate::{Preference, Preferences, preferences};

preferences! {
    pub(crate) const PREFERENCES;
    /// The diagnostic picture that is shown in place of the lit world.
    DEBUG_VIEW: str = Preference::choice("client.render.debugView", DebugView::NAMES);
}

impl Preferences {
    /// What `client.render.debugView` names.
    pub fn debug_view(&self) -> DebugView {
        DebugView::named(self.text(&DEBUG_VIEW)).unwrap_or_default()
    }

    /// Sets `client.render.debugView`.
    pub fn set_debug_view(&mut self, view: DebugView) {
        self.set(&DEBUG_VIEW, view.name());
    }
}
