//! The patches and the levels of detail that the water's surface is drawn in.

use dh_geometry::water::Kind;
use glam::Vec3Swizzles;
use halcyon::{Color, Ui};

use super::marks::ring;
use super::mebibytes;
use crate::Game;
use crate::lines::{Lines, Stroke};
use crate::readouts::line;

const LAKE_COLOR: Color = Color::hex(0x6dff8a);
const RIVER_COLOR: Color = Color::hex(0xffa033);
const OCEAN_COLOR: Color = Color::hex(0x5aa8ff);
const DRY_COLOR: Color = Color::hex(0x9399a6);
const LEVEL_COLORS: [u32; 6] = [0xff5a5a, 0xffb020, 0xf2f25a, 0x6dff8a, 0x5ad9ff, 0xc88cff];

pub(super) fn figures(ui: &mut Ui, game: &Game) {
    let (ink, dim) = (ui.theme().ink, ui.theme().dim);
    let (mesh, stats) = (game.view.water_mesh(game.waters()), game.view.stats());
    line(ui, "Patches", ink, mesh.patches.len());
    line(ui, "Vertices", ink, mesh.vertices());
    line(ui, "Triangles", ink, mesh.triangles());
    line(ui, "Tiles written", ink, stats.water_tiles_written);
    line(ui, "On the device", ink, mebibytes(stats.water_bytes));
    for level in &mesh.levels {
        let patches = mesh
            .patches
            .iter()
            .filter(|it| (it.zone, it.level) == (level.zone, level.level));
        let count = patches.count();
        if count > 0 {
            line(
                ui,
                &format!("Cells of {} m", halcyon::Number::new(level.cell, 2)),
                dim,
                count,
            );
        }
    }
}

/// A patch is a body's if that body has a say anywhere in it. No test for a point inside a curve
/// could find a river, whose curve has no inside.
pub(super) fn tiles(lines: &mut Lines, game: &Game) -> usize {
    let (waters, mesh) = (game.waters(), game.view.water_mesh(game.waters()));
    for patch in &mesh.patches {
        let (min, max) = (patch.area.min, patch.area.max);
        let grid = waters.zones()[patch.zone].field.grid();
        let bodies = waters.bodies().filter(|(_, it)| grid.holds(&it.body));
        let claims = bodies.filter_map(|(_, it)| {
            let reading = it.body.at(min.midpoint(max), min.distance(max) / 2.0)?;
            Some(match it.body.kind() {
                Kind::River => (2, RIVER_COLOR, reading.level),
                Kind::Lake => (1, LAKE_COLOR, reading.level),
                Kind::Ocean => (0, OCEAN_COLOR, reading.level),
            })
        });
        let (_, color, level) =
            (claims.max_by_key(|it| it.0)).unwrap_or((0, DRY_COLOR, patch.heights[1]));
        lines.stroke = Stroke::new(1.0, color);
        // Neighbours of two colours would otherwise share one line.
        let (min, max) = (min.lerp(max, 0.02), max.lerp(min, 0.02));
        let corners =
            [min, min.with_x(max.x), max, max.with_x(min.x)].map(|it| it.extend(level).xzy());
        (0..4).for_each(|index| lines.line(corners[index], corners[(index + 1) % 4]));
    }
    mesh.patches.len()
}

pub(super) fn rings(lines: &mut Lines, game: &Game) -> usize {
    let (eye, mut count) = (lines.lens.camera.eye, 0);
    for level in &game.view.water_mesh(game.waters()).levels {
        let color = Color::hex(LEVEL_COLORS[level.level as usize % LEVEL_COLORS.len()]);
        for (radius, dashes) in [(level.morph_start, Some((5.0, 5.0))), (level.range, None)] {
            if radius > 0.0 && radius.is_finite() {
                lines.stroke = Stroke {
                    dashes,
                    ..Stroke::new(1.5, color)
                };
                ring(lines, eye.with_y(level.height), radius);
                count += 1;
            }
        }
    }
    count
}
