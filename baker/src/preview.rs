//! Pictures of a bake that is still running.

use std::time::{Duration, Instant};

use dh_content::bake::{BakedLightmap, Page};

use crate::tasks::Task;
use crate::{BakeError, Control};

/// The best that is known of every page.
pub(crate) struct Previews {
    lightmap: BakedLightmap,
    /// The samples of the first draft of a page.
    first: u32,
    /// When drafts will have taken no more than a fifth of the time.
    due: Instant,
}

impl Previews {
    pub(crate) const FIRST_SAMPLES: u32 = 4;

    /// `lightmap` has no pages yet.
    pub(crate) fn new(lightmap: &BakedLightmap, tasks: &[Task]) -> Self {
        let pages = tasks.iter().map(|it| vec![Page::default(); it.sets]);
        Self {
            lightmap: BakedLightmap {
                pages: pages.collect(),
                ..lightmap.clone()
            },
            first: Self::FIRST_SAMPLES,
            due: Instant::now(),
        }
    }

    /// The counts of samples after which a page is drafted.
    pub(crate) fn passes(&self, samples: u32) -> impl Iterator<Item = u32> + use<> {
        std::iter::successors(Some(self.first), |it| it.checked_mul(4))
            .take_while(move |&it| it <= samples / 2)
    }

    /// Takes a first picture of a page, which stands for all of its sets.
    pub(crate) fn glimpse(&mut self, task: &Task, page: Page) {
        self.lightmap.pages[task.index].fill(page);
        self.first = 4 * Self::FIRST_SAMPLES;
    }

    pub(crate) fn keep(&mut self, task: &Task, set: usize, page: &Page) {
        for (index, held) in self.lightmap.pages[task.index].iter_mut().enumerate() {
            if index == set || held.irradiance.is_empty() {
                held.clone_from(page);
            }
        }
    }

    /// Makes and offers a picture, if one is due.
    pub(crate) fn draft(
        &mut self,
        task: &Task,
        set: usize,
        control: &Control,
        make: impl FnOnce() -> Result<Page, BakeError>,
    ) -> Result<(), BakeError> {
        let start = Instant::now();
        if start >= self.due {
            self.keep(task, set, &make()?);
            self.offer(control);
            self.due = start + (5 * start.elapsed()).max(Duration::from_millis(100));
        }
        Ok(())
    }

    pub(crate) fn offer(&self, control: &Control) {
        control.offer_preview(Some(self.lightmap.clone()));
    }
}
