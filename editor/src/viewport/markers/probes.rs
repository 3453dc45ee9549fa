//! Which light probe volumes show their probes, and so are on screen to be clicked.

use dh_content::{Described, LightProbeVolume};
use dh_engine::Game;

use super::figures::{self, Subject};
use super::index::Entry;
use super::mark::seen;
use super::{Lines, Markers, Overlay, PickShape, Reach, settings};
use crate::lighting::settings::ALL_DOTS;

fn is_volume(entry: &Entry) -> bool {
    *entry.component == *LightProbeVolume::KIND
}

/// A selected volume wears its outline, and two cages would disagree about what is in front.
pub(super) fn cage(lines: &mut Lines, subject: &Subject) {
    if subject.preferences.on(&ALL_DOTS) && !subject.selected {
        figures::cage(lines, subject);
    }
}

pub(super) fn preview(lines: &mut Lines, overlay: &mut Overlay) {
    let plain = overlay.game.preferences.color(&settings::VOLUME_COLOR);
    overlay.dots.draw(lines.painter, overlay.game, plain);
}

impl Markers {
    /// Tells the dots which volumes to show: those that were asked about, and perhaps all in reach.
    pub(super) fn list_volumes(&mut self, game: &Game, hidden: super::Hidden) {
        let (dots, shows_all) = (&mut self.dots, game.preferences.on(&ALL_DOTS));
        let is_shown = |it: &_| self.index.get(*it).is_some_and(is_volume) && !hidden(*it);
        let asked = dots.pinned.iter().chain(&self.selected.pinned).copied();
        let others = self.near.iter().map(|near| near.1).filter(|_| shows_all);
        dots.drawn = 0;
        dots.volumes.clear();
        (dots.volumes).extend(asked.filter(is_shown).map(|it| (it, true)));
        (dots.volumes).extend(others.filter(is_shown).map(|it| (it, false)));
        (dots.volumes).sort_unstable_by_key(|&(it, is_asked)| (it, !is_asked));
        dots.volumes.dedup_by_key(|it| it.0);
    }

    /// A volume that shows only its dot is picked by that. One around the whole level would
    /// otherwise take every click on the sky.
    pub(super) fn dot_alone(&self, entry: &Entry, game: &Game, reach: &Reach) -> Option<PickShape> {
        let is_on_screen = game.preferences.on(&ALL_DOTS)
            || self.dots.pinned.contains(&entry.handle)
            || self.selected.marked.contains(&entry.handle);
        let subject = (is_volume(entry) && !is_on_screen).then(|| seen(entry, game, reach))??;
        Some(figures::ball(&subject))
    }
}
