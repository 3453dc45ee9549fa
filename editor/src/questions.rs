//! The boxes that take the pointer and hold back the shortcuts, in the one order in which they give way.

use crate::editor::Editor;

/// A box is hidden while one before it is up, and comes back as it was. So no two can hide each other.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Question {
    Exit,
    Clash,
    Build,
    /// The card of a tab or a room that is on its way. It is never hidden, since it sees the work through.
    Loading,
    Recovery,
    Diagnostics,
    ClearBake,
    /// The palette, and Options while it needs the keys or the pointer. They are never hidden.
    Prompt,
    HostOrJoin,
    NewMap,
    Picker,
}

impl Question {
    const ORDER: [Self; 11] = [
        Self::Exit,
        Self::Clash,
        Self::Build,
        Self::Loading,
        Self::Recovery,
        Self::Diagnostics,
        Self::ClearBake,
        Self::Prompt,
        Self::HostOrJoin,
        Self::NewMap,
        Self::Picker,
    ];

    pub(crate) fn is_any_up(editor: &Editor) -> bool {
        Self::ORDER.iter().any(|it| it.is_up(editor))
    }

    pub(crate) fn is_hidden(self, editor: &Editor) -> bool {
        let mut before = Self::ORDER.iter().take_while(|it| **it != self);
        before.any(|it| it.is_up(editor))
    }

    fn is_up(self, editor: &Editor) -> bool {
        let is_open = editor.is_open();
        match self {
            Self::Exit => editor.exits.is_asking(),
            Self::Clash => editor.saving.is_asking(),
            Self::Build => editor.building.is_asking(),
            Self::Loading => editor.tabs.is_asking() || editor.network.is_busy(),
            Self::Recovery => editor.recovery.is_asking(),
            Self::Diagnostics => editor.exported.is_some(),
            Self::ClearBake => editor.lighting.is_asking(),
            Self::Prompt => {
                (is_open && editor.palette.is_some()) || editor.options.is_asking(is_open)
            }
            Self::HostOrJoin => editor.network.is_asking(),
            Self::NewMap => editor.maps.asks_for_a_name(),
            Self::Picker => editor.maps.is_picking(is_open),
        }
    }
}
