//! The water's current, its ripples, and what it does to props, drawn in the world.

use dh_geometry::Aabb;
use dh_geometry::water::{Area, Kind};
use dh_world::{Object, Ripple};
use glam::{Vec2, Vec3, Vec3Swizzles};
use halcyon::Color;

use crate::Game;
use crate::lines::{Lines, Stroke};

/// Metres from the eye within which things are marked. It grows with the eye's height.
const REACH: f32 = 80.0;
/// The most marks along a side of level water.
const MOST_ACROSS: f32 = 24.0;
/// Metres a second at which an arrow has its hottest colour, and its greatest length.
const FAST: f32 = 3.0;
const SLOW_COLOR: Color = Color::hex(0xffffff);
const FAST_COLOR: Color = Color::hex(0xff5a1f);
const RIPPLE_COLOR: Color = Color::hex(0xff7ad9);
const DRY_COLOR: Color = Color::hex(0xd8dbe2);
const WET_COLOR: Color = Color::hex(0x2fa8ff);
const LIFT_COLOR: Color = Color::hex(0x7dff8a);
const DRAG_COLOR: Color = Color::hex(0xffb020);

/// Reads the water as a swimmer would feel it. Still water has dots.
pub(super) fn flow(lines: &mut Lines, game: &Game) -> usize {
    let (scene, waters, eye) = (game.scene(), game.waters(), lines.lens.camera.eye);
    let near = |level: f32| Area::around([eye.xz()]).grown(REACH + 2.0 * (eye.y - level).abs());
    let mut count = 0;
    let mut mark = |object, point: Vec3, spacing: f32| {
        let lens = lines.lens;
        let pixel = lens.project(point).filter(|it| lens.rect.contains(*it));
        let column = pixel.and_then(|_| waters.column(scene, point));
        let Some((pixel, column)) = pixel.zip(column.filter(|it| it.object == object)) else {
            return;
        };
        count += 1;
        let (way, speed) = column.flow.normalize_and_length();
        let heat = (speed / FAST).min(1.0);
        lines.stroke = Stroke::new(1.5, SLOW_COLOR.mix(FAST_COLOR, heat.sqrt()));
        if speed < 0.01 {
            return lines.painter.circle(pixel, 1.5, SLOW_COLOR);
        }
        let run = Vec3::new(way.x, 0.0, way.y) * spacing * (0.35 + 0.55 * heat);
        arrow(lines, point.with_y(column.level) - run / 2.0, run);
    };
    for (_, it) in waters.bodies() {
        let (body, level) = (&it.body, it.body.levels()[1]);
        let Some(spline) = body.spline().filter(|_| body.kind() == Kind::River) else {
            lattice(body.area(), near(level), level, |point, spacing| {
                mark(it.object, point, spacing)
            });
            continue;
        };
        let mut last = Vec3::INFINITY;
        for step in spline.steps() {
            let (frame, ([from, to], _)) = (spline.frame(step), spline.span_at(step));
            let half_width = body.stations()[from]
                .half_width
                .min(body.stations()[to].half_width);
            let spacing = half_width.max(1.0) * 0.8;
            if last.distance(frame.position) >= spacing && near(level).contains(frame.position.xz())
            {
                last = frame.position;
                for lane in [-0.6, 0.0, 0.6] {
                    mark(
                        it.object,
                        frame.position + frame.side * half_width * lane,
                        spacing,
                    );
                }
            }
        }
    }
    for (object, _) in waters.volumes() {
        if let Some(Aabb { min, max }) = scene.get(object).and_then(Object::bounds) {
            let area = Area::around([min.xz(), max.xz()]);
            lattice(area, near(max.y), max.y, |point, spacing| {
                mark(object, point, spacing)
            });
        }
    }
    count
}

/// Visits what two areas share at points that are fixed in the world, so that none swims with the eye.
fn lattice(area: Area, near: Area, level: f32, mut visit: impl FnMut(Vec3, f32)) {
    if !area.intersects(&near) {
        return;
    }
    let side = (area.max - area.min).min(near.max - near.min).max_element();
    let spacing = (side / MOST_ACROSS).max(0.5).log2().ceil().exp2();
    let first = (area.min.max(near.min) / spacing - 0.5).ceil().as_ivec2();
    let last = (area.max.min(near.max) / spacing - 0.5).floor().as_ivec2();
    for z in first.y..=last.y {
        for x in first.x..=last.x {
            let place = (Vec2::new(x as f32, z as f32) + 0.5) * spacing;
            visit(place.extend(level).xzy(), spacing);
        }
    }
}

/// What made it, and a ring whose width is its strength and whose growth is its age.
pub(super) fn ripples(lines: &mut Lines, game: &Game) -> usize {
    for ripple in game.replica.ripples() {
        let age = ((game.replica.water_time() - ripple.born) / Ripple::LIFE).clamp(0.0, 1.0) as f32;
        lines.stroke = Stroke::new(1.0, RIPPLE_COLOR).faded(1.0 - age);
        ring(lines, ripple.position, ripple.radius);
        lines.stroke.width = 1.0 + 2.0 * ripple.strength;
        ring(lines, ripple.position, ripple.radius + 3.0 * age);
    }
    game.replica.ripples().len()
}

/// A prop that rests, as all do while everybody edits, has its waterline and no forces.
pub(super) fn buoyancy(lines: &mut Lines, game: &Game) -> usize {
    let (scene, time) = (game.scene(), game.replica.water_time());
    let (near, mut count) = (
        Aabb::from_center_size(lines.lens.camera.eye, Vec3::splat(4.0 * REACH)),
        0,
    );
    scene.overlapping(&near, |_, object| {
        let Some(Aabb { min, max }) = object
            .bounds()
            .filter(|_| object.is_prop() && object.active())
        else {
            return;
        };
        let water = game.waters().sample(scene, min.midpoint(max), time);
        let Some(surface) = water.map(|it| it.surface).filter(|it| *it > min.y) else {
            return;
        };
        count += 1;
        lines.stroke = Stroke::new(1.5, WET_COLOR);
        let corners = [min, min.with_x(max.x), max, max.with_x(min.x)];
        for (index, corner) in corners.iter().enumerate() {
            lines.line(
                corner.with_y(surface),
                corners[(index + 1) % 4].with_y(surface),
            );
            lines.line(corner.with_y(surface), corner.with_y(min.y));
        }
    });
    for afloat in game.replica.afloat() {
        let forces = afloat
            .pontoons
            .iter()
            .map(|it| it.lift.max(it.drag.length()));
        let strongest = forces.fold(1e-3, f32::max);
        for pontoon in &afloat.pontoons {
            let [right, up, back] = Vec3::AXES.map(|it| it * pontoon.radius);
            lines.stroke = Stroke::new(1.0, DRY_COLOR.mix(WET_COLOR, pontoon.immersed));
            for (from, toward) in [(right, back), (right, up), (back, up)] {
                lines.arc(pontoon.position, from, toward, 1.0);
            }
            for (force, color) in [
                (Vec3::Y * pontoon.lift, LIFT_COLOR),
                (pontoon.drag, DRAG_COLOR),
            ] {
                lines.stroke = Stroke::new(2.0, color);
                arrow(
                    lines,
                    pontoon.position,
                    force / strongest * 4.0 * pontoon.radius,
                );
            }
        }
    }
    count
}

pub(super) fn ring(lines: &mut Lines, center: Vec3, radius: f32) {
    lines.arc(center, Vec3::X * radius, Vec3::Z * radius, 1.0);
}

fn arrow(lines: &mut Lines, from: Vec3, run: Vec3) {
    let (tip, toward_eye) = (from + run, lines.lens.camera.eye - from);
    let across = run.cross(toward_eye).normalize_or_zero() * run.length() * 0.15;
    lines.line(from, tip);
    for side in [across, -across] {
        lines.line(tip, tip - run * 0.3 + side);
    }
}
