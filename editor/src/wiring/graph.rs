//! Who calls whom, and the lines that show it, kept up to date from the scene's journal.

use std::cell::OnceCell;
use std::collections::BTreeSet;

use dh_content::wiring::{Wiring, inputs};
use dh_content::{AndGate, Component, Described, NotGate, ObjectId, OrGate, Timer};
use dh_geometry::{Aabb, BoxTree};
use dh_world::{Cursor, Delta, Handle, Object, Scene};
use rustc_hash::{FxHashMap, FxHashSet};

/// What only passes a signal on. A line goes through it to what lies beyond.
const RELAYS: [&str; 4] = [Timer::KIND, AndGate::KIND, OrGate::KIND, NotGate::KIND];

/// An object that has wiring.
pub(super) struct Source {
    pub wiring: Wiring,
    pub lines: Vec<Line>,
    /// What `wiring` was read from, so that a move reads nothing again.
    stated: Component,
}

/// From a source to something that it reaches.
#[derive(Clone, Copy)]
pub(super) struct Line {
    pub to: Handle,
    /// The [`bit`] of each connection that leads there.
    pub connections: u64,
    /// Whether it ends at a relay that other lines go through.
    pub is_first_leg: bool,
}

/// A connection's place in a set of them. Those past the 63rd share one.
pub(super) fn bit(connection: usize) -> u64 {
    1 << connection.min(63)
}

#[derive(Default)]
pub(super) struct Graph {
    cursor: Cursor,
    sources: FxHashMap<Handle, Source>,
    /// By id, since a call outlives its target and an undo can bring that back.
    callers: FxHashMap<ObjectId, BTreeSet<Handle>>,
    /// The objects that have inputs, with their names.
    callable: FxHashMap<Handle, String>,
    /// Those in order of name. It is sorted only when a picker opens.
    by_name: OnceCell<Vec<Handle>>,
    /// The box around each source's lines.
    tree: BoxTree,
    stale: Vec<Handle>,
    walk: Walk,
}

/// Scratch for a walk that meets each object once, loops or not.
#[derive(Default)]
pub(super) struct Walk {
    seen: FxHashSet<Handle>,
    ahead: Vec<Handle>,
    /// Where each end is among the lines that are being traced.
    ends: FxHashMap<Handle, usize>,
}

pub(super) fn is_relay(object: &Object) -> bool {
    let mut kinds = object.components().iter().map(|it| &*it.kind);
    object.shape().is_none() && kinds.any(|kind| RELAYS.contains(&kind))
}

fn targets(wiring: &Wiring) -> impl Iterator<Item = &ObjectId> {
    let actions = wiring.connections.iter().flat_map(|it| &it.actions);
    actions.filter_map(|action| action.target.as_ref())
}

impl Graph {
    pub(super) fn follow(&mut self, scene: &Scene) {
        let mut stale = std::mem::take(&mut self.stale);
        let mut walk = std::mem::take(&mut self.walk);
        match scene.changes(&mut self.cursor) {
            Delta::Everything => {
                *self = Self {
                    cursor: self.cursor,
                    ..Self::default()
                };
                let furnished = (scene.objects()).filter(|(_, it)| !it.components().is_empty());
                furnished.for_each(|(handle, _)| self.read(handle, scene));
                stale.extend(self.sources.keys());
            }
            Delta::Some(handles) => {
                handles.iter().for_each(|&handle| self.read(handle, scene));
                self.upstream(handles, scene, &mut walk, &mut stale);
            }
        }
        for handle in stale.drain(..) {
            self.trace(handle, scene, &mut walk);
        }
        (self.stale, self.walk) = (stale, walk);
    }

    pub(super) fn source(&self, handle: Handle) -> Option<&Source> {
        self.sources.get(&handle)
    }

    /// The objects whose wiring names this one.
    pub(super) fn callers(&self, id: &ObjectId) -> &BTreeSet<Handle> {
        static NOBODY: BTreeSet<Handle> = BTreeSet::new();
        self.callers.get(id).unwrap_or(&NOBODY)
    }

    pub(super) fn callable_count(&self) -> usize {
        self.callable.len()
    }

    /// The objects that have inputs, by name.
    pub(super) fn callable(&self) -> &[Handle] {
        self.by_name.get_or_init(|| {
            let mut all: Vec<Handle> = self.callable.keys().copied().collect();
            all.sort_by_cached_key(|it| (self.callable[it].to_lowercase(), *it));
            all
        })
    }

    /// Visits the sources whose lines may cross a region.
    pub(super) fn crossing(&self, region: &Aabb, scene: &Scene, mut visit: impl FnMut(Handle)) {
        self.tree.overlapping(region, |key| {
            if let Some(handle) = scene.handle_at(key as usize) {
                visit(handle);
            }
        });
    }

    /// Adds to `found` each source that has a line from or to one of `ends`.
    pub(super) fn upstream(
        &self,
        ends: &[Handle],
        scene: &Scene,
        walk: &mut Walk,
        found: &mut Vec<Handle>,
    ) {
        if self.sources.is_empty() {
            return;
        }
        walk.seen.clear();
        for &end in ends {
            let is_wired =
                self.sources.contains_key(&end) || self.callers.contains_key(scene.id(end));
            if is_wired && walk.seen.insert(end) {
                walk.ahead.push(end);
            }
        }
        while let Some(handle) = walk.ahead.pop() {
            found.extend(self.sources.contains_key(&handle).then_some(handle));
            for &caller in self.callers(scene.id(handle)) {
                match scene.get(caller).is_some_and(is_relay) {
                    _ if !walk.seen.insert(caller) => {}
                    true => walk.ahead.push(caller),
                    false => found.push(caller),
                }
            }
        }
    }

    fn read(&mut self, handle: Handle, scene: &Scene) {
        let components = scene.get(handle).map_or(&[][..], Object::components);
        let has_inputs = !inputs(components, scene.library().registry()).is_empty();
        let name = has_inputs.then(|| scene.name(handle));
        if self.callable.get(&handle).map(String::as_str) != name {
            self.by_name.take();
            match name {
                Some(name) => self.callable.insert(handle, name.to_owned()),
                None => self.callable.remove(&handle),
            };
        }
        let stated = components.iter().find(|it| &*it.kind == Wiring::KIND);
        if self.sources.get(&handle).map(|it| &it.stated) == stated {
            return;
        }
        if let Some(old) = self.sources.remove(&handle) {
            self.tree.remove(handle.index() as u32);
            for target in targets(&old.wiring) {
                let callers = self.callers.entry(target.clone()).or_default();
                callers.remove(&handle);
                if callers.is_empty() {
                    self.callers.remove(target);
                }
            }
        }
        if let Some(stated) = stated {
            let wiring = Wiring::read(stated);
            for target in targets(&wiring) {
                (self.callers.entry(target.clone()).or_default()).insert(handle);
            }
            let source = Source {
                wiring,
                lines: Vec::new(),
                stated: stated.clone(),
            };
            self.sources.insert(handle, source);
        }
    }

    /// Works out a source's lines again, and the box around them.
    fn trace(&mut self, handle: Handle, scene: &Scene, walk: &mut Walk) {
        let (Some(source), Some(object)) = (self.sources.get_mut(&handle), scene.get(handle))
        else {
            return;
        };
        let mut lines = std::mem::take(&mut source.lines);
        let mut bounds = Aabb::new(object.pivot(), object.pivot());
        lines.clear();
        walk.ends.clear();
        let connections = &self.sources[&handle].wiring.connections;
        for (index, connection) in connections.iter().enumerate() {
            let called = || {
                let ids = connection.actions.iter().flat_map(|it| &it.target);
                ids.filter_map(|id| scene.handle(id))
            };
            walk.seen.clear();
            walk.ahead.extend(called());
            while let Some(to) = walk.ahead.pop() {
                let Some(end) = scene
                    .get(to)
                    .filter(|_| to != handle && walk.seen.insert(to))
                else {
                    continue;
                };
                let onward = (self.sources.get(&to))
                    .filter(|it| is_relay(end) && targets(&it.wiring).next().is_some());
                if let Some(relay) = onward {
                    let beyond = targets(&relay.wiring).filter_map(|id| scene.handle(id));
                    walk.ahead.extend(beyond);
                    if called().all(|it| it != to) {
                        continue;
                    }
                }
                let place = *walk.ends.entry(to).or_insert(lines.len());
                if place == lines.len() {
                    lines.push(Line {
                        to,
                        connections: 0,
                        is_first_leg: onward.is_some(),
                    });
                }
                lines[place].connections |= bit(index);
                bounds = Aabb::new(bounds.min.min(end.pivot()), bounds.max.max(end.pivot()));
            }
        }
        self.tree.update(handle.index() as u32, bounds);
        if let Some(source) = self.sources.get_mut(&handle) {
            source.lines = lines;
        }
    }
}
