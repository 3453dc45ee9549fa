//! The retained tree: matches each frame's calls to the last frame's, and records what changed.

mod element;
mod room;

use std::panic::Location;

use glam::BVec2;
use rustc_hash::FxHashMap;

pub(crate) use element::{Element, Index, Ink, TextSlot};
use room::Room;

use crate::{Id, Layer, Primitive, Rect, Style, Vec2};

type Site = &'static Location<'static>;

/// A visible rectangle that stops the pointer.
pub(crate) struct Hit {
    pub(crate) rect: Rect,
    pub(crate) index: Index,
}

#[derive(Default)]
pub(crate) struct Tree {
    pub(crate) elements: Vec<Element>,
    /// The number of the frame being described, from 1.
    pub(crate) frame: u64,
    /// The root of each layer, back to front.
    pub(crate) roots: Vec<(Layer, Index)>,
    /// Every element in paint order, and those that stop the pointer, as last laid out.
    pub(crate) order: Vec<Index>,
    pub(crate) hits: Vec<Hit>,
    /// Whether anything may have moved, so that the layout pass must run.
    pub(crate) moved: bool,
    /// The elements whose drawing changed.
    pub(crate) repaints: Vec<Index>,
    /// The call sites of this frame's nodes that shared an id.
    pub(crate) clashes: Vec<[Site; 2]>,
    /// The state of nodes that are on their way from another window.
    pub(crate) carried: FxHashMap<Id, Box<dyn std::any::Any>>,
    by_id: FxHashMap<Id, Index>,
    previous_roots: Vec<(Layer, Index)>,
    /// Elements that lost their place. They are gone unless they found another by the frame's end.
    displaced: Vec<Index>,
    free: Vec<Index>,
    room: Room,
}

impl Tree {
    pub(crate) fn begin_frame(&mut self) {
        self.frame += 1;
        self.clashes.clear();
        std::mem::swap(&mut self.roots, &mut self.previous_roots);
        self.roots.clear();
    }

    /// Removes everything that this frame did not describe.
    pub(crate) fn end_frame(&mut self) {
        self.roots
            .sort_by_key(|&(layer, root)| (layer, self.elements[root].elevation));
        if self.roots != self.previous_roots {
            self.moved = true;
            self.displaced
                .extend(self.previous_roots.iter().map(|&(_, root)| root));
        }
        while let Some(index) = self.displaced.pop() {
            self.remove(index);
        }
        self.moved |= self.room.trim(&mut self.elements);
    }

    pub(crate) fn index_of(&self, id: Id) -> Option<Index> {
        self.by_id.get(&id).copied()
    }

    pub(crate) fn get(&self, id: Id) -> Option<&Element> {
        self.index_of(id).map(|index| &self.elements[index])
    }

    /// The element itself, then its parent, and so on to the root of its layer.
    pub(crate) fn ancestry(&self, index: Index) -> impl Iterator<Item = &Element> {
        let first = &self.elements[index];
        std::iter::successors(Some(first), |element| Some(&self.elements[element.parent?]))
    }

    /// The topmost element that stops the pointer at `point`.
    pub(crate) fn hit(&self, point: Vec2) -> Option<Index> {
        let hit = self.hits.iter().rfind(|hit| hit.rect.contains(point));
        hit.map(|hit| hit.index)
    }

    /// The element for a parent's next child. It is nearly always last frame's, found without hashing.
    #[inline]
    pub(crate) fn child(&mut self, parent: Index, position: usize, id: Id, site: Site) -> Index {
        if let Some(&index) = self.elements[parent].children.get(position) {
            let element = &mut self.elements[index];
            if element.id == id && element.frame != self.frame {
                element.frame = self.frame;
                return index;
            }
        }
        self.insert_child(parent, position, id, site)
    }

    #[cold]
    fn insert_child(&mut self, parent: Index, position: usize, id: Id, site: Site) -> Index {
        let index = self.claim(id, site);
        self.elements[index].parent = Some(parent);
        let children = &mut self.elements[parent].children;
        match children.get_mut(position) {
            // A duplicate comes this way every frame, and lands where it already was.
            Some(place) if *place == index => return index,
            Some(place) => self.displaced.push(std::mem::replace(place, index)),
            None => children.push(index),
        }
        self.content_changed(parent, BVec2::TRUE);
        index
    }

    /// Drops a parent's children from `count` on.
    #[cold]
    pub(crate) fn truncate(&mut self, parent: Index, count: usize) {
        self.displaced
            .extend(self.elements[parent].children.drain(count..));
        self.content_changed(parent, BVec2::TRUE);
    }

    /// The element for a new root, above the others of its layer.
    pub(crate) fn root(&mut self, layer: Layer, id: Id, site: Site) -> Index {
        let index = self.claim(id, site);
        self.elements[index].parent = None;
        self.elements[index].elevation = 0;
        self.roots.push((layer, index));
        index
    }

    fn claim(&mut self, mut id: Id, site: Site) -> Index {
        let mut clash = None;
        let mut found = self.index_of(id);
        while let Some(taken) = found.filter(|&index| self.elements[index].frame == self.frame) {
            clash.get_or_insert([self.elements[taken].site, site]);
            id = id.mix(1);
            found = self.index_of(id);
        }
        if let Some([first, second]) = clash {
            self.clashes.push([first, second]);
            if cfg!(debug_assertions) && found.is_none() {
                log::error!("two widgets have one id, from {first} and {second}; key one of them");
            }
        }
        let index = found.unwrap_or_else(|| self.create(id, site));
        self.elements[index].frame = self.frame;
        self.elements[index].site = site;
        index
    }

    fn create(&mut self, id: Id, site: Site) -> Index {
        let index = self.free.pop().unwrap_or(self.elements.len());
        match self.elements.get_mut(index) {
            Some(element) => element.recycle(id, site),
            None => {
                self.elements.push(Element::new(id, site));
                // A table that is at most half full clears out removed ids without allocating.
                self.by_id.reserve(self.elements.len() + 1);
            }
        }
        self.elements[index].state = self.carried.remove(&id);
        self.by_id.insert(id, index);
        self.moved = true;
        index
    }

    fn remove(&mut self, index: Index) {
        let element = &mut self.elements[index];
        if element.frame == self.frame || element.frame == 0 {
            return;
        }
        element.frame = 0;
        element.state = None;
        self.by_id.remove(&element.id);
        self.room.leave(element);
        // Freed in reverse, so that a subtree of the same shape gets buffers of the same kinds.
        while let Some(child) = self.elements[index].children.pop() {
            self.remove(child);
        }
        self.free.push(index);
    }

    #[cold]
    pub(crate) fn restyle(&mut self, index: Index, style: &Style, hugs_width: bool) {
        let element = &self.elements[index];
        let mut old = element.style;
        old.min.x = style.min.x;
        if old == *style && element.hugs_width == hugs_width {
            self.set_least_width(index, style.min.x);
        } else {
            self.replace_style(index, style, hugs_width);
        }
    }

    fn replace_style(&mut self, index: Index, style: &Style, hugs_width: bool) {
        let element = &mut self.elements[index];
        let affects_parent = element.style.in_flow() || style.in_flow();
        let repaints = element.style.padding != style.padding;
        element.style = *style;
        element.hugs_width = hugs_width;
        element.stale = true;
        element.forget_measurements();
        self.moved = true;
        if let Some(parent) = element.parent.filter(|_| affects_parent) {
            self.content_changed(parent, BVec2::TRUE);
        }
        if repaints {
            self.repaint(index);
        }
    }

    /// Changes an element's least width. One that is clear of both the old and the new stays put.
    #[cold]
    fn set_least_width(&mut self, index: Index, width: f32) {
        let element = &mut self.elements[index];
        let is_clear = !element.hugs_width
            && element.style.fixed(0).is_none()
            && element.style.in_flow()
            && element.size.x > width.max(element.style.min.x);
        element.style.min.x = width;
        if !is_clear {
            let (style, hugs_width) = (element.style, element.hugs_width);
            self.replace_style(index, &style, hugs_width);
        }
    }

    /// Records that what is inside an element changed size on these axes.
    ///
    /// The news travels up only as far as it can change an ancestor's own size.
    pub(crate) fn content_changed(&mut self, mut index: Index, mut axes: BVec2) {
        loop {
            let element = &mut self.elements[index];
            if !element.children.is_empty() || element.has_flow {
                element.stale = true;
                self.moved = true;
            }
            axes.y = (axes.y || element.elastic) && element.style.fixed(1).is_none();
            axes.x &= element.hugs_width;
            if !axes.any() {
                return;
            }
            element.forget_measurements();
            self.moved = true;
            match element.parent {
                Some(parent) if element.style.in_flow() => index = parent,
                _ => return,
            }
        }
    }

    /// Gives an element what its caller has drawn.
    pub(crate) fn set_drawing(&mut self, index: Index, drawing: &[Primitive]) {
        let kept = &mut self.elements[index].primitives;
        if kept == drawing {
            return;
        }
        drawing.clone_into(kept);
        self.repaint(index);
    }

    #[inline]
    pub(crate) fn repaint(&mut self, index: Index) {
        if !std::mem::replace(&mut self.elements[index].unpainted, true) {
            self.repaints.push(index);
        }
    }

    /// Repaints everything, as for a new theme, scale or glyph atlas.
    pub(crate) fn repaint_all(&mut self) {
        self.moved = true;
        for position in 0..self.order.len() {
            self.repaint(self.order[position]);
        }
    }
}
