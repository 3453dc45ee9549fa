//! Hover names: a plate beside the pointer that says what the hovered object is called.

use dh_engine::{Game, Preference, preferences};
use dh_world::Handle;
use glam::Vec2;
use halcyon::{Id, Motion, Rect, Style, Ui};

use crate::actions::Action;
use crate::actions::view::flip;
use crate::viewport::chip;

preferences! {
    pub(super) const PREFERENCES;
    /// Whether the object under the pointer is named on a plate beside it.
    pub(crate) HOVER_NAMES: bool = Preference::switch("client.editor.hoverNames", false);
}

pub(crate) const NAMES_ROW: Action = Action {
    verb: "editor.hoverNames",
    label: "Hover Names",
    help: "Switches the plate that names the object under the pointer.",
    checked: Some(|_, game| game.preferences.on(&HOVER_NAMES)),
    run: |_, game| flip(game, &HOVER_NAMES),
    ..Action::PLAIN
};

/// From the pointer's tip to the plate's corner, clear of the arrow.
const OFFSET: Vec2 = Vec2::new(14.0, 18.0);
const PADDING: Vec2 = Vec2::new(8.0, 4.0);

/// The plate fades in, and leaves at once with the name.
pub(super) fn draw(ui: &mut Ui, game: &Game, hovered: Option<Handle>) {
    if !game.preferences.on(&HOVER_NAMES) {
        return;
    }
    let object = hovered.and_then(|handle| game.scene().get(handle));
    let presence = f32::from(object.is_some());
    let opacity = ui.animate(Id::new("hover name"), presence, Motion::CHROME);
    let (Some(object), Some(pointer)) = (object, ui.input().pointer()) else {
        return;
    };
    let view = game.view.rect();
    ui.keyed("hover name")
        .canvas(Style::new().at(view), |painter| {
            let theme = painter.theme();
            let size = painter.measure(object.name(), theme.body) + 2.0 * PADDING;
            let overflows = (pointer + OFFSET + size).cmpgt(view.max);
            let corner = Vec2::select(overflows, pointer - PADDING - size, pointer + OFFSET);
            let plate = Rect::from_min_size(corner.max(view.min).round(), size);
            chip::paint(painter, plate, (object.name(), theme.body), opacity);
        });
}
