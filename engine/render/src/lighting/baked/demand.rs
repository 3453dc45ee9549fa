//! Finds the baked lights that something in view still needs drawn in real time.

use dh_geometry::Aabb;

use super::volumes::Volumes;
use super::{IN_LIGHTMAP, IN_PROBES, Subject};

/// With more objects without texels than this, in the map or in view, asking costs more than it saves.
const MOST_LOOSE: usize = 4096;
const MOST_IN_VIEW: usize = 256;

#[derive(Default)]
pub(crate) struct Demand {
    /// The bounds of each object in view that has no texels, and whether a volume holds all of it.
    loose: Vec<(Aabb, bool)>,
    is_everywhere: bool,
}

impl Demand {
    pub(super) fn survey(&mut self, subject: &Subject, volumes: &Volumes) {
        let stage = subject.stage;
        self.loose.clear();
        self.is_everywhere = stage.loose.len() > MOST_LOOSE;
        if self.is_everywhere {
            return;
        }
        let placed = stage.loose.iter().filter_map(|&slot| stage.placed(slot));
        let in_view = placed.filter(|it| subject.viewpoint.sees(&it.bounds));
        let in_view = in_view.map(|it| (it.bounds, volumes.cover(&it.bounds)));
        self.loose.extend(in_view.take(MOST_IN_VIEW + 1));
        self.is_everywhere = self.loose.len() > MOST_IN_VIEW;
    }

    /// Whether a light that these bakes hold must be drawn. One with no `reach` shines everywhere.
    pub(crate) fn needs(&self, holders: u32, reach: Option<&Aabb>) -> bool {
        let lacks_it = |&(bounds, is_covered): &(Aabb, bool)| {
            !(is_covered && holders & IN_PROBES != 0)
                && reach.is_none_or(|reach| reach.intersects(&bounds))
        };
        holders & IN_LIGHTMAP == 0 || self.is_everywhere || self.loose.iter().any(lacks_it)
    }
}
