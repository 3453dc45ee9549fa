//! Resamples a lightmap from another program onto our charts.

use std::path::{Path, PathBuf};

use dh_content::bake::{BakedLightmap, ChartRect, Layout, Level, Page, pack_light};
use dh_content::{Described, Diagnostic, Light, Model, ObjectId};
use glam::{UVec2, Vec2, Vec3};
use image::Rgb32FImage;
use rustc_hash::FxHashMap;

use super::import::Bundle;
use crate::model::{Format, LitTriangle};
use crate::{folder, texture};

/// A bilinear read takes texels up to the diagonal of one away from a triangle.
const REACH: f32 = 1.5;

/// The share of the surface that is to lose no detail.
const KEPT_SHARP: f32 = 0.9;

/// The pictures of a lightmap that a model's second texture coordinates refer to.
#[derive(Clone, Debug)]
pub struct LightmapFiles {
    /// An OpenEXR or Radiance file for each page.
    pub pages: Vec<PathBuf>,
    /// What turns their values into irradiance.
    pub intensity: f32,
}

/// Those pictures, and where the model's triangles lie in them.
pub(super) struct Foreign<'a> {
    model: &'a Model,
    pages: Vec<Rgb32FImage>,
    meshes: Vec<Vec<Option<LitTriangle>>>,
}

impl<'a> Foreign<'a> {
    pub(super) fn read(
        file: &Path,
        bundle: &'a Bundle,
        files: &LightmapFiles,
    ) -> Result<Self, Diagnostic> {
        let refuse = |cause: String| Diagnostic::error(file, cause);
        let reader = Format::of(&file.to_string_lossy()).and_then(|it| it.lit_triangles);
        let reader =
            reader.ok_or_else(|| refuse("only a glTF model can bring a lightmap".into()))?;
        let meshes = reader(&bundle.bytes, &bundle.companions).map_err(refuse)?;
        let last = meshes.iter().flatten().flatten().map(|it| it.page).max();
        let last =
            last.ok_or_else(|| refuse("it has no TEXCOORD_1 to read a lightmap by".into()))?;
        if last.checked_add(1) != Some(files.pages.len()) {
            let given = files.pages.len();
            return Err(refuse(format!(
                "it needs a lightmap picture for each page from 0 to {last}, and got {given}"
            )));
        }
        let page = |path: &PathBuf| {
            let page = folder::read_file(path).and_then(|bytes| texture::decode_light(&bytes));
            let mut page = page.map_err(|cause| Diagnostic::error(path, cause))?;
            // OpenEXR may hold negative light, infinities and values that are no number.
            let sound = |value: f32| if value > 0.0 { value.min(1e30) } else { 0.0 };
            page.iter_mut()
                .for_each(|value| *value = sound(*value * files.intensity));
            Ok(page)
        };
        Ok(Self {
            model: &bundle.model,
            pages: files
                .pages
                .iter()
                .map(page)
                .collect::<Result<_, Diagnostic>>()?,
            meshes,
        })
    }

    pub(super) fn warning(&self) -> Option<String> {
        let lacks = |mesh: u32| self.meshes[mesh as usize].iter().any(Option::is_none);
        let mut parts = self
            .model
            .parts
            .iter()
            .filter(|it| it.mesh.is_some_and(lacks));
        let (first, others) = (&parts.next()?.path, parts.count());
        Some(format!(
            "'{first}' and {others} more of its parts have triangles with no lightmap coordinates"
        ))
    }

    /// The texels to the metre that keep the pictures' detail.
    pub(super) fn density(&self) -> f32 {
        let mut found: Vec<(f32, f32)> = Vec::new();
        for part in &self.model.parts {
            let Some(mesh) = part.mesh else { continue };
            let triangles = self.model.meshes[mesh as usize].mesh.triangles();
            for (corners, lit) in triangles.zip(&self.meshes[mesh as usize]) {
                let Some(lit) = lit else { continue };
                let [a, b, c] = corners.map(|it| part.transform.transform_point3(it));
                let area = (b - a).cross(c - a).length();
                let size = UVec2::from(self.pages[lit.page].dimensions()).as_vec2();
                let [a, b, c] = lit.uvs.map(|uv| uv * size);
                let density = ((b - a).perp_dot(c - a).abs() / area).sqrt();
                found.extend(density.is_normal().then_some((density, area)));
            }
        }
        found.sort_by(|a, b| a.0.total_cmp(&b.0));
        let total: f64 = found.iter().map(|it| f64::from(it.1)).sum();
        let mut left = total * f64::from(KEPT_SHARP);
        let reached = found.iter().find(|it| {
            left -= f64::from(it.1);
            left <= 0.0
        });
        let density = reached.map_or(1.0, |it| it.0).clamp(0.1, 1024.0);
        (density * 10.0).round() / 10.0
    }

    /// The lightmap of the level in which the model is the instance `world`, with its warnings.
    pub(super) fn resample(
        &self,
        mut level: Level,
    ) -> Result<(BakedLightmap, Vec<String>), String> {
        let geometry = level.geometry();
        let id = |path: &str| ObjectId::from(format!("world/{path}"));
        let parts = self.model.parts.iter();
        let lit = parts.clone().filter_map(|part| {
            let triangles = &self.meshes[part.mesh? as usize];
            triangles
                .iter()
                .any(Option::is_some)
                .then(|| (id(&part.path), triangles))
        });
        let lit: FxHashMap<ObjectId, _> = lit.collect();
        level.receivers.retain(|it| lit.contains_key(&it.id));
        let layout = Layout::pack(&level)?;

        let side = layout.side as usize;
        let blank = Page {
            irradiance: vec![0; side * side],
            direction: vec![[0; 4]; side * side],
        };
        let mut pages = vec![vec![blank]; layout.pages.len()];
        let mut distances = vec![vec![REACH; side * side]; pages.len()];
        for (receiver, plot) in level.receivers.iter().zip(&layout.plots) {
            let mesh = &receiver.mesh.mesh;
            for (face, lit) in mesh.indices.as_chunks::<3>().0.iter().zip(lit[&plot.id]) {
                let Some(lit) = lit else { continue };
                let corners = face.map(|index| mesh.charts.corners[index as usize]);
                let rect = &layout.rects_of(plot)[corners[0].chart as usize];
                let page = usize::from(rect.page);
                cover(
                    rect,
                    corners.map(|it| it.uv()),
                    |texel, distance, weights| {
                        let index = texel.y as usize * side + texel.x as usize;
                        if distance < distances[page][index] {
                            distances[page][index] = distance;
                            let uv = (0..3).map(|it| lit.uvs[it] * weights[it]).sum();
                            let light = sample(&self.pages[lit.page], uv);
                            pages[page][0].irradiance[index] = pack_light(light);
                        }
                    },
                );
            }
        }

        let lamps = parts.filter(|part| part.components.iter().any(|it| &*it.kind == Light::KIND));
        let own = level.lamps.iter().filter_map(|lamp| lamp.id.clone());
        let warnings = layout.warnings(&level);
        let lightmap = BakedLightmap {
            geometry,
            layout,
            pages,
            lights: lamps.map(|part| id(&part.path)).chain(own).collect(),
            holds_daylight_sun: true,
            holds_sky: true,
        };
        Ok((lightmap, warnings))
    }
}

/// Visits the texels on and around a triangle, each with its distance from the triangle and the
/// corners' weights at the nearest point.
fn cover(rect: &ChartRect, uvs: [Vec2; 3], mut visit: impl FnMut(UVec2, f32, Vec3)) {
    let [corner, size] = [rect.corner, rect.size].map(|it| UVec2::from(it.map(u32::from)));
    let last = (size - 1).as_vec2();
    // A side of one texel is given a little width, with that texel in its middle.
    let points = uvs.map(|uv| (uv - 0.5) * last.max(Vec2::splat(0.25)) + last * 0.5);
    let [a, b, c] = points;
    let area = (b - a).perp_dot(c - a);
    if area == 0.0 {
        return;
    }
    let least = (a.min(b).min(c) - REACH).ceil().as_uvec2();
    let most = (a.max(b).max(c) + REACH).min(last).as_uvec2();
    for texel in (least.y..=most.y).flat_map(|y| (least.x..=most.x).map(move |x| UVec2::new(x, y)))
    {
        let [a, b, c] = points.map(|point| point - texel.as_vec2());
        let weights = Vec3::new(b.perp_dot(c), c.perp_dot(a), a.perp_dot(b)) / area;
        if weights.min_element() >= 0.0 {
            visit(corner + texel, 0.0, weights);
            continue;
        }
        for (side, (start, end)) in [(a, b), (b, c), (c, a)].into_iter().enumerate() {
            let share = (start.dot(start - end) / start.distance_squared(end)).clamp(0.0, 1.0);
            let weights = Vec3::AXES[side].lerp(Vec3::AXES[(side + 1) % 3], share);
            visit(corner + texel, start.lerp(end, share).length(), weights);
        }
    }
}

/// A bilinear read that stops at the picture's edges.
fn sample(picture: &Rgb32FImage, uv: Vec2) -> Vec3 {
    let size = UVec2::from(picture.dimensions());
    let place = (uv * size.as_vec2() - 0.5)
        .max(Vec2::ZERO)
        .min((size - 1).as_vec2());
    let (first, share) = (place.as_uvec2(), place.fract());
    let next = (first + 1).min(size - 1);
    let [upper, lower] = [first.y, next.y].map(|y| {
        let [left, right] = [first.x, next.x].map(|x| Vec3::from(picture.get_pixel(x, y).0));
        left.lerp(right, share.x)
    });
    upper.lerp(lower, share.y)
}
