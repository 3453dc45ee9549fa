//! The other editors in the picture: each one's camera and selection, in their colour and by name.

use dh_engine::Game;
use dh_geometry::Aabb;
use dh_world::together::{Member, Viewpoint};
use glam::{Affine3A, Quat, Vec2, Vec3};
use halcyon::{Color, Rect, Style, Ui};

use super::lines::{Lens, Lines, Stroke};
use crate::room::color_of;

/// The far corner of a camera's figure, in metres from its eye.
const CORNER: Vec3 = Vec3::new(0.4, 0.25, -0.6);
/// A camera nearer than this is where you look from yourself, and would fill the picture.
const NEAREST: f32 = 0.9;
/// Half the side of the box on an object that has no size.
const POINT: f32 = 0.2;
const PLATE_HEIGHT: f32 = 17.0;

pub(crate) fn draw(ui: &mut Ui, game: &Game) {
    if game.room().is_alone() {
        return;
    }
    let (camera, rect) = (game.view.camera, game.view.rect());
    ui.canvas(Style::new().at(rect), |painter| {
        let mut lines = Lines::new(painter, Lens { camera, rect });
        for member in game.room().others() {
            selection(&mut lines, game, member);
            if let Some(view) = member
                .view
                .filter(|it| it.eye.distance(camera.eye) > NEAREST)
            {
                lines.stroke = Stroke::new(1.5, color_of(member));
                figure(&mut lines, view);
                name(&mut lines, game, member, view.eye + Vec3::Y * 0.4);
            }
        }
    });
}

/// A pyramid that opens the way it looks, with a gable on its upper edge.
fn figure(lines: &mut Lines, view: Viewpoint) {
    lines.place(Affine3A::from_rotation_translation(view.rotation, view.eye));
    let corners = [(1.0, 1.0), (-1.0, 1.0), (-1.0, -1.0), (1.0, -1.0)];
    let corners = corners.map(|(x, y)| CORNER * Vec3::new(x, y, 1.0));
    for (index, corner) in corners.into_iter().enumerate() {
        lines.line(Vec3::ZERO, corner);
        lines.line(corner, corners[(index + 1) % 4]);
    }
    for side in [-0.3, 0.3] {
        let peak = CORNER * Vec3::new(0.0, 1.45, 1.0);
        lines.line(CORNER * Vec3::new(side, 1.0, 1.0), peak);
    }
}

/// A box on each object, which is heavier while it is in hand. The active one bears the name.
fn selection(lines: &mut Lines, game: &Game, member: &Member) {
    let scene = game.scene();
    let objects = (member.selection.iter()).filter_map(|id| scene.get(scene.handle(id)?));
    let placed = objects.filter(|it| crate::kinds::has_place(it));
    for (index, object) in placed.enumerate() {
        let around = || Aabb::from_points([object.pivot() - POINT, object.pivot() + POINT]);
        let bounds = object.bounds().unwrap_or_else(around);
        let is_held = (game.room().mover_of(object.id())).is_some_and(|it| it.peer == member.peer);
        lines.stroke = Stroke::new(if is_held { 3.0 } else { 1.5 }, color_of(member));
        let (size, center) = (bounds.max - bounds.min, bounds.center());
        lines.place(Affine3A::from_scale_rotation_translation(
            size,
            Quat::IDENTITY,
            center,
        ));
        lines.cube();
        if index == 0 {
            name(lines, game, member, center.with_y(bounds.max.y));
        }
    }
}

fn name(lines: &mut Lines, game: &Game, member: &Member, point: Vec3) {
    let Some(at) = game
        .view
        .project(point)
        .filter(|at| game.view.rect().contains(*at))
    else {
        return;
    };
    let (painter, name) = (&mut *lines.painter, &*member.name);
    let theme = painter.theme();
    let size = Vec2::new(painter.measure(name, theme.small).x + 12.0, PLATE_HEIGHT);
    let center = at - Vec2::Y * PLATE_HEIGHT;
    painter.fill(
        Rect::from_center_size(center, size),
        theme.radius,
        color_of(member),
    );
    painter.label(name, theme.small, center, Vec2::splat(0.5), Color::BLACK);
}
