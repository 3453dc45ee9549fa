//! What a bake is asked for, and what it refuses before it reads any geometry.

use std::collections::BTreeSet;

use dh_content::bake::{Layout, Level, LightSet, Zone};
use dh_content::limits::LIGHT_PROBES;
use dh_content::{Assets, Barcode, Color, LightmapOrigin, ObjectId};
use glam::Vec3;

use crate::BakeError;
use crate::atlas::WORKING_BYTES;
use crate::trace::{Device, is_among};

/// What to bake, and how.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Request {
    /// What traces the rays.
    pub device: Device,
    /// Whether to bake the lightmap.
    pub lightmap: bool,
    /// Whether to bake the light probes, if the level has any.
    pub probes: bool,
    /// Whether to offer pictures on the way, through [`crate::Control::take_preview`].
    pub previews: bool,
    /// Another seed gives the same light with other noise.
    pub seed: u32,
    /// The most bytes that the finished pages and the page in hand may take together.
    pub memory: u64,
}

impl Default for Request {
    fn default() -> Self {
        Self {
            device: Device::Auto,
            lightmap: true,
            probes: true,
            previews: false,
            seed: 0,
            memory: 12 << 30,
        }
    }
}

fn refuse<T>(reason: impl Into<String>) -> Result<T, BakeError> {
    Err(BakeError::Refused(reason.into()))
}

/// Refuses what the map alone shows to be wrong. It reads no geometry and no asset.
pub fn check(level: &Level, request: &Request) -> Result<(), BakeError> {
    match (request.lightmap, request.probes) {
        (false, false) => return refuse("neither the lightmap nor the probes were asked for"),
        (false, true) if level.volumes.is_empty() => {
            return refuse("the map has no light probe volume to bake");
        }
        (false, true) => {}
        (true, _) if level.settings.origin == LightmapOrigin::Imported => {
            return refuse(
                "this lightmap was imported (origin: imported); remove origin to bake it here, \
                 which replaces the import",
            );
        }
        (true, _) if !level.settings.enabled => {
            return refuse("the map has no lightmap: set lighting.lightmap.enabled to true");
        }
        (true, _) if !level.receivers.iter().any(|it| it.lightmap_scale > 0.0) => {
            return refuse("the map has no static surface for a lightmap to cover");
        }
        (true, _) => {}
    }
    if request.probes {
        check_probes(level)?;
    }
    for zone in &level.zones {
        let is_idle =
            |set: &&LightSet| !set.off.is_empty() && !set.off.iter().any(|id| holds(level, id));
        if let Some(set) = zone.sets.iter().find(is_idle) {
            return refuse(stray(zone, set, &set.off[0]));
        }
    }
    // Any material may glow, which only the assets can tell.
    check_light(level, |_| true)
}

fn check_probes(level: &Level) -> Result<(), BakeError> {
    let counts = level.volumes.iter().map(|(id, grid)| {
        let zone = level.zone_at(grid.bounds.center());
        let sets = zone.map_or(1, |it| level.zones[it].sets.len());
        (grid.count().saturating_mul(sets as u64), id)
    });
    let total = counts.clone().fold(0, |sum, it| it.0.saturating_add(sum));
    match counts.max() {
        Some((most, id)) if total > LIGHT_PROBES => refuse(format!(
            "the map has {total} light probes, and a bake holds {LIGHT_PROBES}: \
             widen the spacing of '{id}', which has {most}"
        )),
        _ => Ok(()),
    }
}

/// Refuses a level in which nothing gives light.
pub(crate) fn check_light(
    level: &Level,
    glows: impl Fn(&Barcode) -> bool,
) -> Result<(), BakeError> {
    let shines = |color: Color, intensity: f32| color.linear() * intensity != Vec3::ZERO;
    let sky = &level.sky;
    let sky_color = sky.color.filter(|_| sky.texture.is_none());
    let is_lit = (level.settings.bake_ambient
        && shines(sky_color.unwrap_or(Color::WHITE), sky.intensity))
        || (level.lamps.iter()).any(|it| shines(it.light.color, it.light.intensity))
        || materials(level).into_iter().any(glows);
    match is_lit {
        true => Ok(()),
        false => refuse(
            "the map bakes no light: set a light's mode to baked or mixed, give a material a glow, \
             or light the sky and leave bakeAmbient on",
        ),
    }
}

pub(crate) fn glows(assets: &Assets, material: &Barcode) -> bool {
    let material = assets.material(material);
    material.is_ok_and(|it| it.emissive.linear() * it.emissive_intensity != Vec3::ZERO)
}

/// All that the receivers wear.
pub(crate) fn materials(level: &Level) -> BTreeSet<&Barcode> {
    let worn = level.receivers.iter().flat_map(|it| &it.materials);
    worn.flatten().collect()
}

/// Whether a set could switch something off by this id.
fn holds(level: &Level, id: &ObjectId) -> bool {
    let lamps = level.lamps.iter().filter_map(|it| it.id.as_ref());
    let mut ids = lamps.chain(level.receivers.iter().map(|it| &it.id));
    ids.any(|it| is_among(it, std::slice::from_ref(id)))
}

fn stray(zone: &Zone, set: &LightSet, id: &ObjectId) -> String {
    format!(
        "set '{}' of zone '{}' switches off '{id}', which is neither a baked light nor a static object",
        set.name, zone.name
    )
}

/// A line for each id that a set names in vain.
pub(crate) fn strays(level: &Level) -> Vec<String> {
    let mut lines = Vec::new();
    for zone in &level.zones {
        for set in &zone.sets {
            let missing = set.off.iter().filter(|id| !holds(level, id));
            lines.extend(missing.map(|id| stray(zone, set, id)));
        }
    }
    lines
}

/// Packs a level's charts, or refuses with a density that would fit.
pub(crate) fn pack(level: &Level, request: &Request) -> Result<Layout, BakeError> {
    let layout = Layout::pack(level).map_err(BakeError::Refused)?;
    if layout.rects.is_empty() {
        return refuse("no static surface has lightmap coordinates: build the map first");
    }
    let needed = memory_of(level, &layout);
    if needed <= request.memory {
        return Ok(layout);
    }
    let mut coarser = level.clone();
    let fits = (0..16).any(|_| {
        let zones = coarser.zones.iter_mut().map(|it| &mut it.texel_density);
        (zones.chain([&mut coarser.settings.texel_density])).for_each(|it| *it /= 2.0);
        Layout::pack(&coarser).is_ok_and(|it| memory_of(&coarser, &it) <= request.memory)
    });
    let density = coarser.settings.texel_density;
    let advice = match (fits, level.zones.is_empty()) {
        (true, true) => format!("a texelDensity of {density} would fit"),
        (true, false) => {
            format!("a texelDensity of {density} would fit, with the zones' lowered alike")
        }
        (false, _) => "no density would fit: give fewer objects texels".to_owned(),
    };
    let (needed, limit) = (needed.div_ceil(1 << 20), request.memory >> 20);
    refuse(format!(
        "the bake needs {needed} MiB of memory, and may take {limit} MiB; {advice}"
    ))
}

fn memory_of(level: &Level, layout: &Layout) -> u64 {
    let sets = |zone: &Option<ObjectId>| {
        let zone = level.zones.iter().find(|it| Some(&it.id) == zone.as_ref());
        zone.map_or(1, |it| it.sets.len() as u64)
    };
    // Light, direction and marks.
    let finished = layout.pages.iter().map(sets).sum::<u64>() * 9;
    u64::from(layout.side).pow(2) * (finished + WORKING_BYTES as u64)
}
