//! Where the toolbox stands, and the drags that move and size it.

use dh_engine::{Preference, Preferences, preferences};
use glam::Vec2;
use halcyon::{Cursor, Event, Key, PointerButton, Rect, Ui};

use super::Toolbox;

preferences! {
    pub(super) const PREFERENCES;
    /// Where the toolbox stands: across the top of the game view, across the whole editor, or floating.
    SNAP: str = Preference::choice("client.editor.toolboxSnap", &["viewTop", "editorTop", "float"]);
}

/// How far outside a snap's band the pointer still offers it.
const REACH: f32 = 12.0;

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Snap {
    ViewTop,
    EditorTop,
    Float,
}

impl Snap {
    const ALL: [Self; 3] = [Self::ViewTop, Self::EditorTop, Self::Float];

    pub(super) fn stored(preferences: &Preferences) -> Self {
        let word = preferences.text(&SNAP);
        let found = Self::ALL.into_iter().find(|snap| snap.word() == word);
        found.unwrap_or(Self::ViewTop)
    }

    pub(crate) fn store(self, preferences: &mut Preferences) {
        preferences.set(&SNAP, self.word());
    }

    fn word(self) -> &'static str {
        match self {
            Self::ViewTop => "viewTop",
            Self::EditorTop => "editorTop",
            Self::Float => "float",
        }
    }
}

/// What the toolbox can stand on.
#[derive(Clone, Copy)]
pub(crate) struct Ground {
    /// All that is under the menu bar.
    pub editor: Rect,
    /// The game view's pane, unless it is behind another tab.
    pub view: Option<Rect>,
}

#[derive(Clone, Copy)]
pub(super) enum Grip {
    Plate,
    Left,
    Right,
}

/// A drag. Nothing is stored until it ends, so that cancelling is forgetting it.
pub(super) struct Drag {
    grip: Grip,
    origin: Vec2,
    from: Rect,
    pub rect: Rect,
    /// The snap that letting go would take, and its band.
    pub offer: Option<(Snap, Rect)>,
}

impl Toolbox {
    /// Takes hold of the bar, which stood at `shown`, at `origin`.
    pub(super) fn begin_drag(&mut self, grip: Grip, origin: Vec2, shown: Rect, snap: Snap) {
        let mut from = shown;
        if snap != Snap::Float {
            // A snapped bar is wider than a floating one, which must still hang from the pointer.
            let size = self.float.map_or(self.natural_size(), Rect::size);
            let hold = (origin - shown.min).min(size - 4.0);
            from = Rect::from_min_size(origin - hold, size);
        }
        self.drag = Some(Drag {
            grip,
            origin,
            from,
            rect: from,
            offer: None,
        });
    }

    /// Follows a drag, before anything is placed. Returns whether it left a new floating rectangle.
    pub(crate) fn follow_drag(
        &mut self,
        ui: &mut Ui,
        ground: Ground,
        preferences: &mut Preferences,
    ) -> bool {
        let Some(mut drag) = self.drag.take() else {
            return false;
        };
        let input = ui.input();
        let released = input.button_released(PointerButton::Primary);
        let unfocused = |(event, _): &(Event, _)| *event == Event::WindowFocus(false);
        let lost = input.events().iter().any(unfocused)
            || !(released || input.button_down(PointerButton::Primary));
        if lost || ui.take_key(Key::Escape) {
            ui.cancel_gesture();
            return false;
        }
        if let Some(pointer) = ui.input().pointer() {
            self.pull(&mut drag, pointer, ground);
        }
        if !released {
            ui.set_cursor(match drag.grip {
                Grip::Plate => Cursor::Grabbing,
                Grip::Left | Grip::Right => Cursor::ResizeHorizontal,
            });
            self.drag = Some(drag);
            return false;
        }
        let snap = drag.offer.map_or(Snap::Float, |(snap, _)| snap);
        snap.store(preferences);
        if snap == Snap::Float {
            self.float = Some(self.fitted(drag.rect, ground.editor));
        }
        snap == Snap::Float
    }

    fn pull(&self, drag: &mut Drag, pointer: Vec2, ground: Ground) {
        let (travel, from, room) = (pointer - drag.origin, drag.from, ground.editor);
        let least = self.widths.least;
        match drag.grip {
            Grip::Plate => {
                drag.rect = from.translate(travel);
                drag.offer = offer(pointer, ground, self.natural_size().y);
            }
            Grip::Left => {
                let edge = (from.min.x + travel.x).min(from.max.x - least);
                drag.rect.min.x = edge.max(room.min.x);
            }
            Grip::Right => {
                let edge = (from.max.x + travel.x).max(from.min.x + least);
                drag.rect.max.x = edge.min(room.max.x);
            }
        }
    }

    /// `wanted`, as tall as the bar is, wide enough for its controls, and within `room`.
    pub(super) fn fitted(&self, wanted: Rect, room: Rect) -> Rect {
        let width = wanted.width().min(room.width()).max(self.widths.least);
        let size = Vec2::new(width, self.height).round();
        Rect::from_min_size(wanted.min.min(room.max - size).max(room.min).round(), size)
    }
}

/// The view's band wins where the two overlap, since the editor's also reaches up over the menus.
fn offer(pointer: Vec2, ground: Ground, height: f32) -> Option<(Snap, Rect)> {
    let band = |mut rect: Rect| rect.cut_top(height);
    let near = |band: &Rect| band.expand(REACH).contains(pointer);
    let view = ground.view.map(band).filter(near);
    let editor = band(ground.editor);
    view.map(|band| (Snap::ViewTop, band))
        .or((pointer.y < editor.max.y + REACH).then_some((Snap::EditorTop, editor)))
}
