//! Gives each chart of each receiver a rectangle, at its zone's density.

use std::fmt::Write;
use std::sync::Arc;

use dh_geometry::{Aabb, Chart, Mesh};
use glam::Vec3;
use rustc_hash::FxHashMap;

use super::shelves::Stock;
use super::{ChartRect, Layout, Level, Plot, Receiver, Zone};
use crate::limits::{ATLAS_PAGES, ATLAS_SIDE, ATLAS_TEXELS};

const LEAST_SIDE: u32 = 16;

/// The least `texelDensity` that a map may state.
const LEAST_DENSITY: f32 = 0.01;

/// A zone is often drawn flush with a room's walls, and rounding must not decide whose they are.
const ZONE_MARGIN: f32 = 0.002;

impl Layout {
    /// Packs a level's charts. The same level gives the same layout.
    ///
    /// # Errors
    /// An atlas past [`ATLAS_TEXELS`] or `ATLAS_PAGES` is refused with the densities that fit.
    pub fn pack(level: &Level) -> Result<Self, String> {
        let demand = Demand::of(level);
        let stated = level.zones.iter().map(|zone| zone.texel_density);
        let densities: Vec<f32> = std::iter::once(level.settings.texel_density)
            .chain(stated)
            .collect();
        match demand.pack(&densities) {
            Some(layout) => Ok(Self {
                plots: demand.plots,
                ..layout
            }),
            None => Err(demand.refusal(&densities)),
        }
    }

    /// A line for each object of the packed level that has a chart too large for any page.
    pub fn warnings(&self, level: &Level) -> Vec<String> {
        if self.side < ATLAS_SIDE {
            return Vec::new();
        }
        let warning = |(receiver, plot): (&Receiver, &Plot)| {
            let charts = receiver.mesh.mesh.charts.pieces.iter();
            let wanted = charts.zip(self.rects_of(plot)).flat_map(|(chart, rect)| {
                extent(receiver, chart).map(|length| texels(length, rect.target_density))
            });
            let longest = wanted.max().filter(|&longest| longest > ATLAS_SIDE)?;
            Some(format!(
                "'{}' has a surface {longest} texels long, which was shrunk to a page's \
                 {ATLAS_SIDE}; split the object or lower its lightmapScale",
                receiver.id
            ))
        };
        let plotted = level.receivers.iter().filter(|it| has_texels(it));
        plotted.zip(&self.plots).filter_map(warning).collect()
    }

    /// The rectangles of one of its plots.
    pub fn rects_of(&self, plot: &Plot) -> &[ChartRect] {
        &self.rects[plot.rects.start as usize..plot.rects.end as usize]
    }
}

impl Level {
    /// The index of the smallest zone that holds a point.
    pub fn zone_at(&self, point: Vec3) -> Option<usize> {
        let holding = (0..self.zones.len()).filter(|&at| reach(&self.zones[at]).contains(point));
        holding.min_by(|&a, &b| {
            let [a, b] = [a, b].map(|at| &self.zones[at]);
            let [first, second] = [a, b].map(|zone| zone.bounds.size().element_product());
            first.total_cmp(&second).then_with(|| a.id.cmp(&b.id))
        })
    }
}

fn reach(zone: &Zone) -> Aabb {
    Aabb::new(zone.bounds.min - ZONE_MARGIN, zone.bounds.max + ZONE_MARGIN)
}

fn has_texels(receiver: &Receiver) -> bool {
    receiver.lightmap_scale > 0.0 && !receiver.mesh.mesh.charts.pieces.is_empty()
}

/// A chart's sides in metres, times its object's `lightmapScale`.
fn extent(receiver: &Receiver, chart: &Chart) -> [f32; 2] {
    [chart.across, chart.along]
        .map(|edge| receiver.world.transform_vector3(edge).length() * receiver.lightmap_scale)
}

/// There is a texel on each end of a side, unless the side is too short to tell them apart.
fn texels(length: f32, density: f32) -> u32 {
    // The odd figures keep round sizes away from the boundary between two counts.
    let steps = length * density;
    match steps > 0.26 {
        true => ((steps + 0.51) as u32).max(1).saturating_add(1),
        false => 1,
    }
}

fn chart_middles(mesh: &Mesh) -> Vec<Vec3> {
    let mut bounds = vec![Aabb::EMPTY; mesh.charts.pieces.len()];
    for &index in &mesh.indices {
        let position = mesh.vertices[index as usize].position;
        let chart = &mut bounds[mesh.charts.corners[index as usize].chart as usize];
        *chart = chart.union(&Aabb::new(position, position));
    }
    bounds.iter().map(Aabb::center).collect()
}

/// What a level asks of the atlas, at any density.
struct Demand<'a> {
    level: &'a Level,
    plots: Vec<Plot>,
    /// The [`extent`] of each rectangle.
    extents: Vec<[f32; 2]>,
    /// The rectangles outside every zone, and then those of each zone.
    groups: Vec<Vec<u32>>,
}

impl<'a> Demand<'a> {
    fn of(level: &'a Level) -> Self {
        let (mut plots, mut extents) = (Vec::new(), Vec::new());
        let mut groups = vec![Vec::new(); level.zones.len() + 1];
        let mut middles = FxHashMap::default();
        for receiver in level.receivers.iter().filter(|it| has_texels(it)) {
            let (shared, first) = (&receiver.mesh, extents.len() as u32);
            let charts = shared.mesh.charts.pieces.iter();
            extents.extend(charts.map(|chart| extent(receiver, chart)));
            let rects = first..extents.len() as u32;
            let meets = |zone| reach(zone).intersects(&shared.bounds.transformed(&receiver.world));
            if level.zones.iter().any(meets) {
                let middles = (middles.entry(Arc::as_ptr(shared)))
                    .or_insert_with(|| chart_middles(&shared.mesh));
                for (rect, &middle) in rects.clone().zip(&*middles) {
                    let zone = level.zone_at(receiver.world.transform_point3(middle));
                    groups[zone.map_or(0, |zone| zone + 1)].push(rect);
                }
            } else {
                groups[0].extend(rects.clone());
            }
            let id = receiver.id.clone();
            plots.push(Plot { id, rects });
        }
        Self {
            level,
            plots,
            extents,
            groups,
        }
    }

    fn zone(&self, group: usize) -> Option<&Zone> {
        Some(&self.level.zones[group.checked_sub(1)?])
    }

    fn sets(&self, group: usize) -> u32 {
        self.zone(group).map_or(1, |it| it.sets.len().max(1) as u32)
    }

    /// The layout at a density for each group, without its plots. None is past the limits.
    fn pack(&self, densities: &[f32]) -> Option<Layout> {
        let settings = &self.level.settings;
        let blank = ChartRect {
            page: 0,
            corner: [0; 2],
            size: [1; 2],
            target_density: 0.0,
        };
        let mut rects = vec![blank; self.extents.len()];
        let mut longest = LEAST_SIDE;
        let mut stocks = Vec::new();
        for (group, &density) in self.groups.iter().zip(densities) {
            let sized = group.iter().map(|&index| {
                let size = self.extents[index as usize].map(|it| texels(it, density));
                let [width, height] = size.map(|count| count.min(ATLAS_SIDE));
                longest = longest.max(width).max(height);
                let rect = &mut rects[index as usize];
                (rect.size, rect.target_density) = ([width as u16, height as u16], density);
                (index, rect.size)
            });
            stocks.push(Stock::new(sized, settings.padding.min(ATLAS_SIDE)));
        }

        let largest = settings.page_size.min(ATLAS_SIDE).next_power_of_two();
        let mut side = longest.next_power_of_two();
        loop {
            let most = if side < largest { 1 } else { ATLAS_PAGES };
            match self.fill(&stocks, side, most, &mut rects) {
                Some(pages) => {
                    let owner = |group| self.zone(group).map(|zone| zone.id.clone());
                    return Some(Layout {
                        side,
                        pages: pages.into_iter().map(owner).collect(),
                        plots: Vec::new(),
                        rects,
                    });
                }
                None if side < largest => side *= 2,
                None => return None,
            }
        }
    }

    /// Places the rectangles on at most `most` pages for each group, and gives each page's group.
    fn fill(
        &self,
        stocks: &[Stock],
        side: u32,
        most: u32,
        rects: &mut [ChartRect],
    ) -> Option<Vec<usize>> {
        let mut allowed = ATLAS_PAGES.min(ATLAS_TEXELS / (side * side));
        let mut pages = Vec::new();
        for (group, stock) in stocks.iter().enumerate() {
            let most = most.min(allowed / self.sets(group));
            if stock.least_pages(side) > most.into() {
                return None;
            }
            let taken = stock.pack(side, most, |index, page, corner| {
                let rect = &mut rects[index as usize];
                rect.page = pages.len() as u16 + page as u16;
                rect.corner = corner.map(|it| it as u16);
            })?;
            allowed -= taken * self.sets(group);
            pages.extend(std::iter::repeat_n(group, taken as usize));
        }
        Some(pages)
    }

    /// Lowers all the densities together, and names only figures that it has packed at.
    fn refusal(&self, densities: &[f32]) -> String {
        let mut text = format!(
            "the lightmap would pass its limit of {} million texels on {ATLAS_PAGES} pages, \
             with each set counted",
            ATLAS_TEXELS / 1_000_000
        );
        let lowered = |factor: f32| -> Vec<f32> {
            let lower = |density| two_figures(density * factor).max(LEAST_DENSITY);
            densities.iter().map(lower).collect()
        };
        let (mut fitting, mut failing) = (1e-6_f32, 1.0);
        if self.pack(&lowered(fitting)).is_none() {
            return text
                + "; no texelDensity would fit, so use fewer zones or sets, less padding, a \
                   larger pageSize, or a lightmapScale of 0 on some objects";
        }
        while failing > fitting * 1.02 {
            let between = (fitting * failing).sqrt();
            match self.pack(&lowered(between)) {
                Some(_) => fitting = between,
                None => failing = between,
            }
        }
        let fits = lowered(fitting);
        _ = write!(text, "; a texelDensity of {} would fit", fits[0]);
        for (group, (zone, density)) in self.level.zones.iter().zip(&fits[1..]).enumerate() {
            if !self.groups[group + 1].is_empty() {
                _ = write!(text, ", with {density} in zone '{}'", zone.name);
            }
        }
        text
    }
}

/// Rounds down to two significant figures.
fn two_figures(value: f32) -> f32 {
    let value = f64::from(value);
    let scale = 10_f64.powi(1 - value.log10().floor().max(-9.0) as i32);
    ((value * scale).floor() / scale) as f32
}
