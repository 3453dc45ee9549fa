//! A map's tile, as the picker and New Map's templates show it.

use glam::{Vec2, vec2};
use halcyon::{Align, Color, Justify, Picture, Rect, Role, Sense, Style, Ui, icons};

const PLATE: f32 = 120.0;
/// A tile's size in a grid, whose caption strip holds the name.
pub(super) const SIZE: Vec2 = vec2(PLATE + 12.0, PLATE + 32.0);

/// The square picture, letterboxed, or the map badge where there is none.
pub(super) fn plate(ui: &mut Ui, picture: Option<&Picture>, over: impl FnOnce(&mut Ui)) {
    let shown = picture.map(|picture| (ui.texture(picture), picture.size()));
    let style = Style::row().size(Vec2::splat(PLATE)).padding(4.0);
    let style = style.justify(Justify::End).align(Align::Start);
    let mut node = ui.node(Role::Image, style, Sense::NONE);
    node.set_label(shown.map_or("No thumbnail", |_| "Thumbnail"));
    node.paint(shown, |painter, shown| {
        let (theme, rect) = (painter.theme(), painter.rect());
        painter.fill(rect, theme.radius, theme.well);
        match *shown {
            Some((texture, size)) => {
                let size = size * PLATE / size.max_element();
                let fitted = Rect::from_center_size(rect.center(), size);
                painter.image(fitted, texture, Rect::UNIT, theme.radius, Color::WHITE);
            }
            None => painter.icon(icons::MAP_TRIFOLD, rect.center(), 40.0, theme.faint),
        }
    });
    over(&mut node);
}

/// Holds the name, along the foot of the tile.
pub(super) fn caption(ui: &mut Ui, name: impl FnOnce(&mut Ui)) {
    let style = Style::row()
        .size(vec2(PLATE, 22.0))
        .justify(Justify::Center);
    ui.container(style.pin(vec2(0.5, 1.0), vec2(0.0, -1.0)), name);
}
