//! Opens and closes nodes as the application describes them, and gives each its id.

use std::panic::Location;

use glam::BVec2;

use super::{Layer, Ui};
use crate::layout::Placement;
use crate::tree::{Index, Ink};
use crate::{Align, Id, Role, Sense, Style, Vec2};

#[derive(Default)]
pub(super) struct Builder {
    /// The nodes that are open, outermost first.
    pub(super) stack: Vec<Open>,
    /// For each open scope, how many nodes each call site has made in it.
    pub(super) sites: Vec<(u64, u32)>,
    /// The id that the next node was given, in place of its call site's.
    pub(super) next_id: Option<Id>,
}

/// A node that is still being described.
pub(super) struct Open {
    pub(super) index: Index,
    pub(super) layer: Layer,
    /// What its children's ids derive from, and where their call sites are counted.
    pub(super) seed: Id,
    pub(super) first_site: usize,
    pub(super) enabled: bool,
    pub(super) was_focused: bool,
    pub(super) text_count: usize,
    pub(super) content: Option<Vec2>,
    pub(super) ink: Ink,
    pub(super) elastic: bool,
    /// Whether it stopped the pointer in the last frame.
    blocked: bool,
    child_count: usize,
    has_flow: bool,
}

impl Builder {
    #[inline]
    pub(super) fn top(&self) -> &Open {
        self.stack
            .last()
            .expect("widgets are described inside Ui::frame")
    }

    #[inline]
    pub(super) fn top_mut(&mut self) -> &mut Open {
        self.stack
            .last_mut()
            .expect("widgets are described inside Ui::frame")
    }

    /// An id from the call site, so that a widget that comes and goes renames none of its siblings.
    #[inline]
    fn next_id(&mut self, site: &Location) -> Id {
        if let Some(id) = self.next_id.take() {
            return id;
        }
        let place = u64::from(site.line()) << 20 ^ u64::from(site.column()) << 8;
        let place = (place ^ site.file().len() as u64) << 24;
        let Open {
            seed, first_site, ..
        } = *self.top();
        let count = match self.sites[first_site..]
            .iter_mut()
            .rfind(|(other, _)| *other == place)
        {
            Some((_, count)) => {
                *count += 1;
                *count
            }
            None => {
                self.sites.push((place, 0));
                0
            }
        };
        seed.mix(place.wrapping_add(count.into()))
    }
}

impl Ui {
    pub(super) fn open_window(&mut self) {
        self.builder.stack.clear();
        self.builder.sites.clear();
        self.builder.next_id = None;
        let index = self.tree.root(Layer::Panes, Id::ROOT, Location::caller());
        self.enter(
            index,
            Layer::Panes,
            Role::Group,
            &Style::column().at(self.window),
            Sense::NONE,
        );
    }

    pub(super) fn open_root(
        &mut self,
        layer: Layer,
        role: Role,
        style: &Style,
        sense: Sense,
        site: &'static Location,
    ) {
        let id = self.builder.next_id(site);
        let index = self.tree.root(layer, id, site);
        self.enter(index, layer, role, style, sense);
    }

    pub(super) fn open(
        &mut self,
        role: Role,
        style: &Style,
        sense: Sense,
        site: &'static Location,
    ) {
        let id = self.builder.next_id(site);
        let parent = self.builder.top_mut();
        let index = self.tree.child(parent.index, parent.child_count, id, site);
        parent.child_count += 1;
        parent.has_flow |= style.in_flow();
        let layer = parent.layer;
        self.enter(index, layer, role, style, sense);
    }

    #[inline]
    fn enter(&mut self, index: Index, layer: Layer, role: Role, style: &Style, sense: Sense) {
        let elements = &mut self.tree.elements;
        let parent = elements[index].parent.map(|parent| &elements[parent]);
        let root = parent.map_or(index, |parent| parent.root);
        let hugs_width = style.fixed(0).is_none()
            && match parent.filter(|_| style.in_flow()) {
                Some(parent) => parent.hugs_width || !is_given_width(style, &parent.style),
                None => style.placement != Placement::Cover,
            };
        let known = style.known_rect(parent.map_or(self.window, |parent| parent.rect));

        let element = &mut elements[index];
        let enabled = self.builder.stack.last().is_none_or(|open| open.enabled);
        let focused = self.keyboard.focus == Some(element.id);
        self.builder.stack.push(Open {
            index,
            layer,
            seed: element.id,
            first_site: self.builder.sites.len(),
            enabled,
            blocked: element.sense.contains(Sense::BLOCK),
            was_focused: std::mem::replace(&mut element.focused, focused),
            text_count: 0,
            content: None,
            ink: Ink::None,
            elastic: style.wraps,
            child_count: 0,
            has_flow: false,
        });
        element.root = root;
        element.role = role;
        element.sense = sense;
        element.enabled = enabled;
        element.has_label = false;
        element.has_value = false;
        if let Some(rect) = known {
            element.rect = rect
                .scale(self.studio.scale)
                .snapped()
                .unscale(self.studio.scale);
        }
        if element.style != *style || element.hugs_width != hugs_width {
            self.tree.restyle(index, style, hugs_width);
        }
    }

    pub(super) fn close(&mut self) {
        let open = self
            .builder
            .stack
            .pop()
            .expect("only open nodes are closed");
        self.builder.sites.truncate(open.first_site);
        let (tree, index) = (&mut self.tree, open.index);
        if tree.elements[index].children.len() > open.child_count {
            tree.truncate(index, open.child_count);
        }

        let element = &mut tree.elements[index];
        tree.moved |= element.sense.contains(Sense::BLOCK) != open.blocked;
        let first_text = element.texts[..open.text_count].first();
        let content = open
            .content
            .or(first_text.map(|text| text.natural))
            .unwrap_or_default();
        let is_paragraph = first_text.is_some_and(|text| text.wraps);
        let elastic = if open.has_flow {
            open.elastic
        } else {
            is_paragraph
        };
        if elastic && element.parent.is_some() && element.style.in_flow() {
            self.builder.top_mut().elastic = true;
        }

        let mut resized = content.cmpne(element.content);
        if (element.elastic, element.has_flow) != (elastic, open.has_flow) {
            (element.elastic, element.has_flow) = (elastic, open.has_flow);
            resized = BVec2::TRUE;
        }
        element.content = content;
        if (element.ink, element.text_count) != (open.ink, open.text_count) {
            (element.ink, element.text_count) = (open.ink, open.text_count);
            tree.repaint(index);
        }
        if resized.any() {
            tree.content_changed(index, resized);
        }
    }
}

/// Whether a child's width is its parent's to decide.
#[inline]
fn is_given_width(child: &Style, parent: &Style) -> bool {
    let given = if parent.is_row {
        child.grow > 0.0
    } else {
        child.align_in(parent) == Align::Stretch
    };
    given && !parent.wraps
}
