//! The pages and volumes of a bake, and the sets that each is baked in.

use dh_content::ObjectId;
use dh_content::bake::{Layout, Level};

use crate::progress::{Span, ZoneSet};

/// A page or a probe volume.
pub(crate) struct Task {
    /// Its index among the pages, or the volumes.
    pub index: usize,
    /// The index of its zone.
    pub zone: Option<usize>,
    pub sets: usize,
    /// Its part of the phase's bar.
    pub span: Span,
}

impl Task {
    pub(crate) fn pages(level: &Level, layout: &Layout, span: Span) -> Vec<Self> {
        let mut texels = vec![0.0; layout.pages.len()];
        for rect in &layout.rects {
            texels[usize::from(rect.page)] += f64::from(rect.size[0]) * f64::from(rect.size[1]);
        }
        let zone =
            |id: &Option<ObjectId>| (level.zones.iter()).position(|it| Some(&it.id) == id.as_ref());
        Self::list(level, layout.pages.iter().map(zone).zip(texels), span)
    }

    pub(crate) fn volumes(level: &Level) -> Vec<Self> {
        let grids = level.volumes.iter().map(|it| &it.1);
        let sized = grids.map(|it| (level.zone_at(it.bounds.center()), it.count() as f64));
        Self::list(level, sized, Span::WHOLE)
    }

    fn list(
        level: &Level,
        sized: impl Iterator<Item = (Option<usize>, f64)> + Clone,
        span: Span,
    ) -> Vec<Self> {
        let sets = |zone: Option<usize>| zone.map_or(1, |it| level.zones[it].sets.len().max(1));
        let work = |(zone, size): (Option<usize>, f64)| size.max(1.0) * sets(zone) as f64;
        let (total, mut done) = (sized.clone().map(work).sum::<f64>(), 0.0);
        let task = |(index, (zone, size))| {
            let start = done;
            done += work((zone, size)) / total;
            Self {
                index,
                zone,
                sets: sets(zone),
                span: span.part(start as f32, done as f32),
            }
        };
        sized.enumerate().map(task).collect()
    }

    /// What is dark in one of its sets. Every other zone is in its first.
    pub(crate) fn off(&self, level: &Level, set: usize) -> Vec<ObjectId> {
        let zones = level.zones.iter().enumerate();
        let sets = zones.filter_map(|(index, zone)| {
            zone.sets
                .get(if Some(index) == self.zone { set } else { 0 })
        });
        sets.flat_map(|it| it.off.iter().cloned()).collect()
    }

    pub(crate) fn name(&self, level: &Level, set: usize) -> Option<ZoneSet> {
        let zone = &level.zones[self.zone?];
        Some(ZoneSet {
            zone: zone.name.clone(),
            set: zone.sets.get(set)?.name.clone(),
        })
    }
}
