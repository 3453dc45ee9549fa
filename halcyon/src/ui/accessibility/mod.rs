//! Tells a screen reader what is on screen, through AccessKit, and does what it asks.

mod actions;
mod nodes;

use std::hash::BuildHasher;
use std::ops::RangeInclusive;

use accesskit::{NodeId, TreeId, TreeInfo, TreeUpdate};
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::{Node, Ui};
use crate::{Action, Id};

/// What a reader has been told. It exists only while one is listening.
#[derive(Default)]
pub(super) struct Reader {
    told: FxHashMap<NodeId, (Id, accesskit::Node)>,
    focus: Option<NodeId>,
    numbers: FxHashMap<Id, Number>,
}

/// A value that a reader may step or set.
struct Number {
    value: f64,
    range: RangeInclusive<f64>,
    step: f64,
}

fn node_id(id: Id) -> NodeId {
    NodeId(FxBuildHasher.hash_one(id))
}

impl Ui {
    /// Says that a screen reader has come or gone. After `true`, the next update is the whole tree.
    ///
    /// The window host does this. Until a reader comes, accessibility costs nothing.
    pub fn set_accessibility_active(&mut self, active: bool) {
        self.reader = active.then(Reader::default);
    }

    /// What has changed since the last update, if anything has. A host calls it after a frame.
    pub fn accessibility_update(&mut self) -> Option<TreeUpdate> {
        if self.tree.order.is_empty() {
            return None;
        }
        let mut reader = self.reader.take()?;
        let is_first = reader.told.is_empty();
        let is_shown = |id: &Id| self.tree.index_of(*id).is_some();
        reader.told.retain(|_, (id, _)| is_shown(id));
        reader.numbers.retain(|id, _| is_shown(id));

        let mut changed = Vec::new();
        for &index in &self.tree.order {
            let element = &self.tree.elements[index];
            let id = node_id(element.id);
            let node = nodes::describe(self, element, reader.numbers.get(&element.id));
            if reader.told.get(&id).is_none_or(|(_, told)| *told != node) {
                reader.told.insert(id, (element.id, node.clone()));
                changed.push((id, node));
            }
        }
        let focus = node_id(self.keyboard.focus.filter(is_shown).unwrap_or(Id::ROOT));
        let focus_moved = reader.focus.replace(focus) != Some(focus);
        self.reader = Some(reader);

        (focus_moved || !changed.is_empty()).then(|| TreeUpdate {
            nodes: changed,
            tree: is_first.then(|| TreeInfo::new(node_id(Id::ROOT))),
            tree_id: TreeId::ROOT,
            focus,
        })
    }
}

impl Node<'_> {
    /// Tells screen readers that the node holds a number, and returns one that a reader asked for.
    ///
    /// The answer is within `range`. Treat it as a value that the user typed.
    #[inline]
    pub fn offer_number(
        &mut self,
        value: f64,
        range: RangeInclusive<f64>,
        step: f64,
    ) -> Option<f64> {
        let id = self.id();
        let ui: &mut Ui = self;
        let asked = match ui.input.action() {
            Some((widget, Action::SetNumber(asked))) if widget == id && asked.is_finite() => {
                let enabled = ui.builder.top().enabled;
                enabled.then(|| asked.max(*range.start()).min(*range.end()))
            }
            _ => None,
        };
        if let Some(reader) = &mut ui.reader {
            reader.numbers.insert(id, Number { value, range, step });
        }
        asked
    }
}
