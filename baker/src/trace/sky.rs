//! The sky as a table of cells of equal solid angle, with the odds of aiming at its hot spots.

use std::f32::consts::{PI, TAU};

use dh_content::bake::Level;
use dh_content::{Assets, LightKind, PictureUse, Texture};
use glam::{UVec2, Vec2, Vec3, Vec4};

use super::lights::BRIGHTEST;
use super::{Report, luminance};

const CELLS: UVec2 = UVec2::new(256, 128);
/// Times the mean, above which a cell is too bright to be left to chance.
const HOT: f32 = 4.0;

/// Columns go round from +Z, and rows go down in equal steps of height.
pub(super) struct SkyTable {
    pub(super) size: UVec2,
    /// Radiance, and the odds of aiming at this cell or an earlier one.
    pub(super) cells: Vec<Vec4>,
    /// About the irradiance from the hot spots. At zero no ray is aimed at the sky.
    pub(super) heat: f32,
}

impl SkyTable {
    pub(super) fn new(level: &Level, assets: &Assets, report: &mut Report) -> Self {
        let sky = &level.sky;
        let picture = sky.texture.as_ref().and_then(|barcode| {
            let texture = assets.texture(&assets.texture_for(barcode, PictureUse::Sky));
            (texture.inspect_err(|_| report.unresolved.push(barcode.clone()))).ok()
        });
        let (size, radiance) = match (picture, sky.color) {
            _ if !level.settings.bake_ambient => (UVec2::ONE, vec![Vec3::ZERO]),
            (Some(picture), _) => (CELLS, resample(&picture, sky.rotation / 360.0)),
            (None, Some(color)) => (UVec2::ONE, vec![color.linear()]),
            (None, None) => (CELLS, daylight(level)),
        };
        let radiance = radiance.iter().map(|it| *it * sky.intensity);
        let radiance = radiance.map(|it| it.clamp(Vec3::ZERO, Vec3::splat(BRIGHTEST)));
        let count = size.element_product() as f32;
        let threshold = HOT * radiance.clone().map(luminance).sum::<f32>() / count;
        let mut total = 0.0;
        let running = radiance.map(|radiance| {
            total += (luminance(radiance) - threshold).max(0.0);
            radiance.extend(total)
        });
        let mut cells: Vec<Vec4> = running.collect();
        for cell in &mut cells {
            cell.w /= total.max(f32::MIN_POSITIVE);
        }
        let heat = total * TAU / count;
        Self { size, cells, heat }
    }

    #[inline]
    pub(super) fn cell_at(&self, direction: Vec3) -> usize {
        if self.size.x == 1 {
            return 0;
        }
        let around = direction.x.atan2(-direction.z) / TAU + 0.5;
        let place = Vec2::new(around, 0.5 - 0.5 * direction.y) * self.size.as_vec2();
        let cell = place.as_uvec2().min(self.size - 1);
        (cell.y * self.size.x + cell.x) as usize
    }

    /// How densely aimed rays fall in a cell, by solid angle.
    #[inline]
    pub(super) fn density(&self, cell: usize) -> f32 {
        (self.cells[cell].w - self.odds_before(cell)) * self.cells.len() as f32 / (4.0 * PI)
    }

    fn odds_before(&self, cell: usize) -> f32 {
        cell.checked_sub(1).map_or(0.0, |it| self.cells[it].w)
    }

    /// A direction into a hot spot, and its cell.
    pub(super) fn aim(&self, numbers: Vec2) -> (Vec3, usize) {
        let cell = self.cells.partition_point(|cell| cell.w <= numbers.x);
        let cell = cell.min(self.cells.len() - 1);
        let before = self.odds_before(cell);
        let within = (numbers.x - before) / (self.cells[cell].w - before).max(1e-12);
        let corner = UVec2::new(cell as u32 % self.size.x, cell as u32 / self.size.x);
        let place = corner.as_vec2() + Vec2::new(numbers.y, within);
        (direction_at(place / self.size.as_vec2()), cell)
    }
}

fn direction_at(place: Vec2) -> Vec3 {
    let height = 1.0 - 2.0 * place.y;
    let reach = (1.0 - height * height).max(0.0).sqrt();
    let around = Vec2::from_angle((place.x - 0.5) * TAU) * reach;
    Vec3::new(around.y, height, -around.x)
}

/// Each cell's mean of an equirectangular picture, so that a sun of one texel keeps its strength.
fn resample(picture: &Texture, turns: f32) -> Vec<Vec3> {
    let last = picture.levels.len() as u32 - 1;
    let level = (0..last).find(|level| picture.width >> level <= 1024);
    let level = level.unwrap_or(last);
    let (texels, (width, height)) = (picture.texels(level), picture.level_size(level));
    let texels: &[[u8; 4]] = texels.as_chunks().0;
    let mut cells = vec![Vec3::ZERO; CELLS.element_product() as usize];
    let row_of = |y: u32| (0.5 - 0.5 * (y as f32 / height as f32 * PI).cos()) * CELLS.y as f32;
    let shift = (-turns).rem_euclid(1.0);
    let column_of = |x: u32| (x as f32 / width as f32 + shift) * CELLS.x as f32;
    let overlaps = |from: f32, to: f32| {
        let cells = from as u32..to.ceil() as u32;
        cells.map(move |it| (it, to.min(it as f32 + 1.0) - from.max(it as f32)))
    };
    for (index, texel) in (0..).zip(texels) {
        let (x, y) = (index % width, index / width);
        let radiance = picture.format.linear(*texel);
        for (row, down) in overlaps(row_of(y), row_of(y + 1)) {
            for (column, across) in overlaps(column_of(x), column_of(x + 1)) {
                let cell = row.min(CELLS.y - 1) * CELLS.x + column % CELLS.x;
                cells[cell as usize] += radiance * (down * across);
            }
        }
    }
    cells
}

/// The gradient that the renderer's `sky_radiance` draws.
fn daylight(level: &Level) -> Vec<Vec3> {
    let suns = (level.lamps.iter()).filter(|lamp| lamp.light.light == LightKind::Directional);
    let suns = suns.map(|sun| {
        (
            -sun.direction,
            sun.light.color.linear() * sun.light.intensity,
        )
    });
    let brightest = suns.max_by(|a, b| a.1.element_sum().total_cmp(&b.1.element_sum()));
    let (toward_sun, sunlight) = brightest.unwrap_or_default();
    let radiance = |index: u32| {
        let cell = UVec2::new(index % CELLS.x, index / CELLS.x).as_vec2();
        let direction = direction_at((cell + 0.5) / CELLS.as_vec2());
        let haze = (-4.5 * direction.y.max(0.0)).exp();
        let air = Vec3::new(0.11, 0.27, 0.60).lerp(Vec3::new(0.58, 0.68, 0.76), haze);
        let nearness = direction.dot(toward_sun) * 0.5 + 0.5;
        let glow = 0.07 * nearness.powi(4) + 0.10 * nearness.powi(48);
        let air = air + glow * sunlight / (sunlight.y / 3.0).max(1.0);
        let ground = 1.0 - (9.0 * direction.y.min(0.0)).exp();
        air.lerp(Vec3::new(0.18, 0.17, 0.15), ground)
    };
    (0..CELLS.element_product()).map(radiance).collect()
}
