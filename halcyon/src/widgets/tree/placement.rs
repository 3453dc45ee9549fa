//! Dragging rows: what is picked up, where it would land, and the move that a drop makes.

use std::hash::Hash;

use rustc_hash::FxHashSet;

use super::controller::{TreeController, TreeRow};
use super::source::{TreeIntent, TreeSource, ancestors};

/// Where dragged rows would land, as a view marks it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TreeDrop {
    /// In the node of this row, after its children.
    Into(usize),
    /// Between two rows.
    Between {
        /// How many rows are above the gap.
        gap: usize,
        /// The depth that they would have.
        depth: usize,
    },
}

/// A move of one step, as a key makes it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TreeNudge {
    /// Before the sibling above.
    Up,
    /// After the sibling below.
    Down,
    /// Into the sibling above.
    In,
    /// After the parent.
    Out,
}

pub(super) struct Drag<Id> {
    ids: Vec<Id>,
    members: FxHashSet<Id>,
    pub(super) aim: Option<Aim<Id>>,
}

pub(super) struct Aim<Id> {
    /// The row under the pointer, whether in its middle band, the nearest gap, and the depth asked for.
    pointer: (usize, bool, usize, usize),
    target: Option<Target<Id>>,
}

struct Target<Id> {
    mark: TreeDrop,
    parent: Option<Id>,
    /// Counted while the dragged nodes are still in their places.
    index: usize,
}

impl<Id: Clone + Eq + Hash> TreeController<Id> {
    /// Picks up a row: with all of the selection if it is selected, and otherwise alone.
    pub fn begin_drag(&mut self, source: &impl TreeSource<Id = Id>, row: usize) {
        let grabbed = self.row(source, row).map(|row| row.id);
        let Some(grabbed) = grabbed.as_ref().filter(|id| source.can_drag(id)) else {
            return;
        };
        let mut members = FxHashSet::from_iter([grabbed.clone()]);
        if source.is_selected(grabbed) {
            let selection = source.selection().into_iter();
            members.extend(selection.filter(|id| source.can_drag(id)));
        }
        let is_outermost = |id: &&Id| !ancestors(source, id).any(|id| members.contains(&id));
        let mut ids: Vec<_> = members.iter().filter(is_outermost).cloned().collect();
        if ids.len() > 1 {
            sort_from_the_top(source, &mut ids);
        }
        self.drag = Some(Drag {
            ids,
            members,
            aim: None,
        });
    }

    /// The nodes that are picked up, from the top down. One inside another is not listed.
    pub fn dragged(&self) -> &[Id] {
        self.drag.as_ref().map_or(&[], |drag| &drag.ids)
    }

    /// Aims the drag, and returns the nearest place that is allowed, if there is one.
    ///
    /// `row` is the pointer's distance from the top in rows: 2.5 is the middle of the third.
    /// `depth` is the level that the pointer is level with, which decides at the end of a branch.
    pub fn drag_over(
        &mut self,
        source: &impl TreeSource<Id = Id>,
        row: f64,
        depth: usize,
    ) -> Option<TreeDrop> {
        let is_in_band = (0.25..0.75).contains(&row.fract());
        let gap = (row.round() as usize).min(self.row_count());
        let pointer = (row as usize, is_in_band, gap, depth);
        let drag = self.drag.as_ref()?;
        if drag.aim.as_ref().is_none_or(|aim| aim.pointer != pointer) {
            let inside = || self.target_in(source, drag, row as usize);
            let between = || self.target_between(source, drag, gap, depth);
            let target = match is_in_band {
                true => inside().or_else(between),
                false => between().or_else(inside),
            };
            self.drag.as_mut()?.aim = Some(Aim { pointer, target });
        }
        Some(self.drag.as_ref()?.aim.as_ref()?.target.as_ref()?.mark)
    }

    /// Lets go where the drag was last aimed. A drop that would change nothing asks for nothing.
    ///
    /// A folded node that takes the drop is unfolded, so that the rows stay in sight.
    pub fn finish_drag(&mut self, source: &impl TreeSource<Id = Id>) -> Option<TreeIntent<Id>> {
        let Drag { ids, aim, .. } = self.drag.take()?;
        let Target { parent, index, .. } = aim?.target?;
        self.land(source, ids, parent, index)
    }

    /// Moves the cursor's row one step, with all that a drag of it would take.
    pub fn nudge(
        &mut self,
        source: &impl TreeSource<Id = Id>,
        nudge: TreeNudge,
    ) -> Option<TreeIntent<Id>> {
        let row = self.cursor()?;
        self.begin_drag(source, row);
        let drag = self.drag.take()?;
        let TreeRow { id, index, .. } = self.row(source, row)?;
        let parent = source.parent(&id);
        let child = |index| source.child(parent.as_ref(), index);
        let stays = |&index: &usize| !drag.members.contains(&child(index));
        let (parent, index) = match nudge {
            TreeNudge::Up => (parent.clone(), (0..index).rfind(stays)?),
            TreeNudge::Down => {
                let below = (index..source.child_count(parent.as_ref())).find(stays)?;
                (parent, below + 1)
            }
            TreeNudge::In => {
                let above = child((0..index).rfind(stays)?);
                (Some(above.clone()), source.child_count(Some(&above)))
            }
            TreeNudge::Out => {
                let parent = parent?;
                (source.parent(&parent), source.place(&parent)? + 1)
            }
        };
        let has_place = nudge == TreeNudge::In || drag.is_ordered(source, parent.as_ref());
        if !has_place || !drag.fits(source, parent.as_ref()) {
            return None;
        }
        let intent = self.land(source, drag.ids, parent, index);
        self.follows_move = intent.is_some();
        intent
    }

    /// Ends the drag and asks for nothing.
    pub fn cancel_drag(&mut self) {
        self.drag = None;
    }

    /// The move to a place that is counted with the nodes still where they were.
    fn land(
        &mut self,
        source: &impl TreeSource<Id = Id>,
        ids: Vec<Id>,
        parent: Option<Id>,
        index: usize,
    ) -> Option<TreeIntent<Id>> {
        let child = |index| source.child(parent.as_ref(), index);
        let is_above = |id: &&Id| source.parent(id) == parent && source.place(id) < Some(index);
        let index = index - ids.iter().filter(is_above).count();
        let count = source.child_count(parent.as_ref());
        if (index..count)
            .take(ids.len())
            .map(child)
            .eq(ids.iter().cloned())
        {
            return None;
        }
        if let Some(parent) = &parent {
            self.set_open(source, parent, true);
        }
        Some(TreeIntent::Move { ids, parent, index })
    }

    fn target_in(
        &self,
        source: &impl TreeSource<Id = Id>,
        drag: &Drag<Id>,
        row: usize,
    ) -> Option<Target<Id>> {
        let id = self.row(source, row)?.id;
        let parent = Some(&id);
        drag.fits(source, parent).then(|| Target {
            mark: TreeDrop::Into(row),
            parent: parent.cloned(),
            index: source.child_count(parent),
        })
    }

    /// A gap offers every depth from that of the row below it to that of the row above.
    fn target_between(
        &self,
        source: &impl TreeSource<Id = Id>,
        drag: &Drag<Id>,
        gap: usize,
        wanted: usize,
    ) -> Option<Target<Id>> {
        let below = self.row(source, gap);
        let below = below.as_ref();
        let shallowest = below.map_or(0, |row| row.depth);
        let above = gap.checked_sub(1).and_then(|row| self.row(source, row));
        let deepest = above
            .as_ref()
            .filter(|row| row.depth >= shallowest)
            .or(below)?;
        let parents = ancestors(source, &deepest.id).map(Some).chain([None]);
        let (depth, parent) = (shallowest..=deepest.depth)
            .rev()
            .zip(parents)
            .filter(|(_, parent)| drag.fits(source, parent.as_ref()))
            .filter(|(_, parent)| drag.is_ordered(source, parent.as_ref()))
            .min_by_key(|(depth, _)| depth.abs_diff(wanted))?;
        let next = below.filter(|row| row.depth == depth);
        Some(Target {
            mark: TreeDrop::Between { gap, depth },
            index: next.map_or_else(|| source.child_count(parent.as_ref()), |row| row.index),
            parent,
        })
    }
}

impl<Id: Clone + Eq + Hash> Drag<Id> {
    /// After the data changed, the drag goes on if all that it holds is still there.
    pub(super) fn survives(&mut self, is_there: impl Fn(&Id) -> bool) -> bool {
        self.aim = None;
        self.ids.iter().all(is_there)
    }

    fn is_ordered(&self, source: &impl TreeSource<Id = Id>, parent: Option<&Id>) -> bool {
        self.ids.iter().all(|id| source.can_order(parent, id))
    }

    fn fits(&self, source: &impl TreeSource<Id = Id>, parent: Option<&Id>) -> bool {
        let is_inside = parent.is_some_and(|parent| {
            self.members.contains(parent)
                || ancestors(source, parent).any(|id| self.members.contains(&id))
        });
        !is_inside && self.ids.iter().all(|id| source.accepts(parent, id))
    }
}

/// Sorts nodes as they would be listed with nothing folded.
fn sort_from_the_top<S: TreeSource>(source: &S, ids: &mut [S::Id]) {
    ids.sort_by_cached_key(|id| {
        let line = [id.clone()].into_iter().chain(ancestors(source, id));
        let mut path: Vec<_> = line.map(|id| source.place(&id)).collect();
        path.reverse();
        path
    });
}
