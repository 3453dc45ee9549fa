//! Makes up bakes whose every number is known.

use std::f32::consts::PI;
use std::sync::Arc;

use dh_content::bake::{BakedLightmap, ChartRect, Layout, Page, Plot, pack_light};
use dh_content::{Material, ObjectId};
use dh_world::{Played, Scene};
use glam::Vec3;

use crate::studio::*;

pub(crate) const ALBEDO: f32 = 0.8;
/// Not a power of two, so that no coordinate is exact by luck.
pub(crate) const SIDE: u32 = 21;
/// The mean direction of even light on a floor.
pub(crate) const EVEN: Vec3 = Vec3::new(0.0, 2.0 / 3.0, 0.0);

pub(crate) fn radiance(irradiance: f32) -> Vec3 {
    grey(ALBEDO * irradiance / PI)
}

/// A floor that fills `from_above`.
pub(crate) fn court(material: Material) -> Set {
    let mut set = Set::new();
    set.material("floor", material);
    set.block("floor", [0.0, -0.5, 0.0], [8.0, 1.0, 8.0], "floor");
    set
}

pub(crate) fn plain_court() -> Set {
    court(matt(grey(ALBEDO)))
}

/// From each texel's column and row, its irradiance and its mean direction on a floor.
pub(crate) fn page(texel: impl Fn(u32, u32) -> (Vec3, Vec3)) -> Page {
    let texels = (0..SIDE * SIDE).map(|index| texel(index % SIDE, index / SIDE));
    let bytes = |mean: Vec3| {
        mean.extend(mean.y)
            .to_array()
            .map(|it| (it * 127.0).round() as i8)
    };
    let (irradiance, direction) = texels
        .map(|(light, mean)| (pack_light(light), bytes(mean)))
        .unzip();
    Page {
        irradiance,
        direction,
    }
}

pub(crate) fn even(irradiance: f32) -> Page {
    page(|_, _| (grey(irradiance), EVEN))
}

/// Each box has a page to itself. Its top has nine texels each way from (3, 5), and its other faces
/// the first texel.
pub(crate) fn lightmap(scene: &Scene, boxes: Vec<(&str, Vec<Page>)>) -> BakedLightmap {
    let mut layout = Layout {
        side: SIDE,
        ..Layout::default()
    };
    for (page, (id, _)) in (0..).zip(&boxes) {
        let first = layout.rects.len() as u32;
        layout.pages.push(None);
        layout.plots.push(Plot {
            id: (*id).into(),
            rects: first..first + 6,
        });
        layout.rects.extend((0..6).map(|face| ChartRect {
            page,
            corner: if face == 2 { [3, 5] } else { [0; 2] },
            size: [if face == 2 { 9 } else { 1 }; 2],
            target_density: 1.0,
        }));
    }
    BakedLightmap {
        geometry: scene.level().geometry(),
        layout,
        pages: boxes.into_iter().map(|(_, sets)| sets).collect(),
        lights: Vec::new(),
        holds_daylight_sun: true,
        holds_sky: true,
    }
}

/// Binds a lightmap of the floor alone, which holds the sky and these lights.
pub(crate) fn bake_floor(scene: &mut Scene, page: Page, lights: &[&str]) {
    let mut baked = lightmap(scene, vec![("floor", vec![page])]);
    baked.lights = lights.iter().map(|&id| ObjectId::from(id)).collect();
    bind(scene, baked);
}

pub(crate) fn bind(scene: &mut Scene, lightmap: BakedLightmap) {
    setting(scene, "lighting.lightmap.enabled", true.into());
    scene.bind_lightmap(Some(Arc::new(lightmap)));
}

pub(crate) fn play(scene: &mut Scene, id: &str, change: impl FnOnce(&mut Played)) {
    let mut played = Played::default();
    change(&mut played);
    scene.set_played(scene.find(id).unwrap(), played);
}
