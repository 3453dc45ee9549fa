//! A map's tile, as the picker and New Map's templates show it.

use dh_compiler::MapSource;
use dh_engine::Game;
use glam::{Vec2, vec2};
use halcyon::{Align, Justify, Role, Sense, Style, Ui};

use crate::assets::thumbnails::Thumbnails;

const PLATE: f32 = 120.0;
/// A tile's size in a grid, whose caption strip holds the name.
pub(super) const SIZE: Vec2 = vec2(PLATE + 12.0, PLATE + 32.0);

/// The square picture, letterboxed, or the map badge where there is none.
pub(super) fn plate(
    ui: &mut Ui,
    (thumbnails, game): (&Thumbnails, &Game),
    map: Option<&MapSource>,
    over: impl FnOnce(&mut Ui),
) {
    let style = Style::row().size(Vec2::splat(PLATE)).padding(4.0);
    let style = style.justify(Justify::End).align(Align::Start);
    let mut node = ui.node(Role::Image, style, Sense::NONE);
    let has_picture = thumbnails.paint_map(&mut node, game, map);
    node.set_label(if has_picture {
        "Thumbnail"
    } else {
        "No thumbnail"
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
