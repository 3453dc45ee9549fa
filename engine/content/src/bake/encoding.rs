//! Writes and reads the contents of a `.dh-lightmap` and a `.dh-lightprobes`.
//!
//! Whatever is read is checked, so that no user of it can index out of range.

use rustc_hash::FxHashSet;
use serde::{Deserialize, Serialize};

use super::sidecar::{damaged, require};
use super::{BakedLightmap, BakedProbes, BakedVolume, Layout, Page, Sidecar};
use crate::{BakeZone, Digest, ObjectId, limits};

/// What comes before a lightmap's texels.
#[derive(Serialize, Deserialize)]
struct Head {
    geometry: Digest,
    layout: Layout,
    /// How many sets each page has.
    sets: Vec<usize>,
    lights: Vec<ObjectId>,
    holds_daylight_sun: bool,
    holds_sky: bool,
}

impl BakedLightmap {
    /// The bytes of its `.dh-lightmap`.
    pub fn to_bytes(&self) -> Vec<u8> {
        let mut contents = encoded(&Head {
            geometry: self.geometry,
            layout: self.layout.clone(),
            sets: self.pages.iter().map(Vec::len).collect(),
            lights: self.lights.clone(),
            holds_daylight_sun: self.holds_daylight_sun,
            holds_sky: self.holds_sky,
        });
        // Like bytes of neighbouring texels are kept together, since those are what repeats.
        for page in self.pages.iter().flatten() {
            for byte in 0..4 {
                contents.extend(page.irradiance.iter().map(|it| it.to_le_bytes()[byte]));
            }
            for byte in 0..4 {
                contents.extend(page.direction.iter().map(|it| it[byte] as u8));
            }
        }
        Sidecar::Lightmap.seal(&contents)
    }

    /// Reads a `.dh-lightmap`, or says what is wrong with it.
    pub fn from_bytes(sealed: &[u8]) -> Result<Self, String> {
        let contents = Sidecar::Lightmap.open(sealed)?;
        let (head, planes): (Head, _) = postcard::take_from_bytes(&contents).map_err(damaged)?;
        check_layout(&head.layout)?;
        let texels = (head.layout.side as usize).pow(2);
        let fits = |(&sets, zone): (&usize, &Option<ObjectId>)| {
            (1..=zone.as_ref().map_or(1, |_| BakeZone::MOST_SETS)).contains(&sets)
        };
        require(
            head.sets.len() == head.layout.pages.len()
                && head.sets.iter().zip(&head.layout.pages).all(fits),
            "a page has an impossible count of sets",
        )?;
        let layers: usize = head.sets.iter().sum();
        require(
            layers <= limits::ATLAS_PAGES as usize
                && layers as u64 * texels as u64 <= limits::ATLAS_TEXELS.into(),
            "it has too many pages",
        )?;
        require(
            planes.len() as u64 == layers as u64 * texels as u64 * 8,
            "its texels do not fill its pages",
        )?;
        let mut pages = (0..layers).map(|layer| page(&planes[layer * texels * 8..], texels));
        let sets = head.sets.iter();
        Ok(Self {
            pages: sets.map(|&it| pages.by_ref().take(it).collect()).collect(),
            geometry: head.geometry,
            layout: head.layout,
            lights: head.lights,
            holds_daylight_sun: head.holds_daylight_sun,
            holds_sky: head.holds_sky,
        })
    }
}

impl BakedProbes {
    /// The bytes of their `.dh-lightprobes`.
    pub fn to_bytes(&self) -> Vec<u8> {
        Sidecar::Probes.seal(&encoded(self))
    }

    /// Reads a `.dh-lightprobes`, or says what is wrong with it.
    pub fn from_bytes(sealed: &[u8]) -> Result<Self, String> {
        let probes: Self = postcard::from_bytes(&Sidecar::Probes.open(sealed)?).map_err(damaged)?;
        probes.volumes.iter().try_for_each(check_volume)?;
        let sets = probes.volumes.iter().flat_map(|volume| &volume.sets);
        let count: u64 = sets.map(|set| set.len() as u64).sum();
        require(count <= limits::LIGHT_PROBES, "it has too many probes")?;
        let ids = probes.volumes.iter().map(|volume| &volume.id);
        require(are_unique(ids), "a volume is listed twice")?;
        Ok(probes)
    }
}

fn encoded(value: &impl Serialize) -> Vec<u8> {
    postcard::to_stdvec(value).expect("a bake holds only types that postcard writes")
}

fn page(planes: &[u8], texels: usize) -> Page {
    let word = |first: usize, texel: usize| {
        std::array::from_fn::<u8, 4, _>(|byte| planes[(first + byte) * texels + texel])
    };
    let irradiance = (0..texels).map(|texel| u32::from_le_bytes(word(0, texel)));
    let direction = (0..texels).map(|texel| word(4, texel).map(u8::cast_signed));
    Page {
        irradiance: irradiance.collect(),
        direction: direction.collect(),
    }
}

fn check_layout(layout: &Layout) -> Result<(), String> {
    require(
        layout.side <= limits::ATLAS_SIDE && (layout.side > 0 || layout.pages.is_empty()),
        "its pages have an impossible size",
    )?;
    for rect in &layout.rects {
        let fits = |axis: usize| {
            let end = u32::from(rect.corner[axis]) + u32::from(rect.size[axis]);
            rect.size[axis] > 0 && end <= layout.side
        };
        require(
            usize::from(rect.page) < layout.pages.len() && fits(0) && fits(1),
            "a chart lies off its page",
        )?;
        require(rect.target_density.is_finite(), "a density is no number")?;
    }
    for plot in &layout.plots {
        let rects = plot.rects.start as usize..plot.rects.end as usize;
        require(
            layout.rects.get(rects).is_some(),
            "an object has charts that are not there",
        )?;
    }
    let ids = layout.plots.iter().map(|plot| &plot.id);
    require(are_unique(ids), "an object is listed twice")
}

fn check_volume(volume: &BakedVolume) -> Result<(), String> {
    let grid = &volume.grid;
    let counts = grid.counts.to_array().map(u64::from);
    let count = counts.into_iter().try_fold(1, u64::checked_mul);
    let size = grid.bounds.max - grid.bounds.min;
    require(
        size.is_finite()
            && size.min_element() >= 0.0
            && grid.counts.min_element() > u32::from(!grid.inset),
        "a volume has an impossible grid",
    )?;
    require(
        (1..=BakeZone::MOST_SETS).contains(&volume.sets.len())
            && (volume.sets.iter()).all(|set| Some(set.len() as u64) == count),
        "a volume's probes do not fill its grid",
    )
}

fn are_unique<'a>(mut ids: impl Iterator<Item = &'a ObjectId>) -> bool {
    let mut seen = FxHashSet::default();
    ids.all(|id| seen.insert(id))
}
