//! What is kept of one node between frames.

use std::any::Any;
use std::ops::Range;
use std::panic::Location;

use crate::layout::Share;
use crate::paint::{Effect, Look};
use crate::words::Words;
use crate::{Id, Primitive, Rect, Role, Sense, Shaped, Style, TextStyle, Vec2};

/// An element's place in the arena. It is reused once the element is gone.
pub(crate) type Index = usize;

/// One piece of a node's text, shaped.
#[derive(Default)]
pub(crate) struct TextSlot {
    pub(crate) words: Words,
    pub(crate) style: TextStyle,
    /// The scale that it was shaped at, or zero if it never was.
    pub(crate) scale: f32,
    pub(crate) wraps: bool,
    /// Its size before any wrapping or eliding.
    pub(crate) natural: Vec2,
    pub(crate) shaped: Shaped,
}

/// One node. The fields that every frame reads come first, to share cache lines.
#[repr(C)]
pub(crate) struct Element {
    pub(crate) id: Id,
    /// The last frame that described it, or zero once it is gone.
    pub(crate) frame: u64,
    pub(crate) style: Style,
    /// In logical pixels, on the physical grid.
    pub(crate) rect: Rect,
    /// The part of `rect` that no ancestor clips.
    pub(crate) visible: Rect,
    /// The size of a leaf's content.
    pub(crate) content: Vec2,
    pub(crate) sense: Sense,
    pub(crate) enabled: bool,
    pub(crate) focused: bool,
    /// Whether its width comes from its content. If not, wider text needs no layout.
    pub(crate) hugs_width: bool,
    /// Whether its height depends on its width, because something in it wraps.
    pub(crate) elastic: bool,
    /// Whether any child is in the flow.
    pub(crate) has_flow: bool,
    /// Whether its children must be arranged again.
    pub(crate) stale: bool,
    /// Whether it waits in the tree's list of repaints.
    pub(crate) unpainted: bool,
    pub(crate) ink: Ink,
    pub(crate) has_label: bool,
    pub(crate) has_value: bool,
    pub(crate) text_count: usize,
    pub(crate) role: Role,
    pub(crate) site: &'static Location<'static>,
    pub(crate) parent: Option<Index>,
    /// The root of its layer, and that root's place from back to front.
    pub(crate) root: Index,
    pub(crate) rank: usize,
    /// A root's height within its layer.
    pub(crate) elevation: u32,
    pub(crate) children: Vec<Index>,
    pub(crate) texts: Vec<TextSlot>,
    pub(crate) look: Option<Box<dyn Look>>,
    pub(crate) state: Option<Box<dyn Any>>,
    pub(crate) label: Words,
    pub(crate) value: Words,

    /// From the parent's corner, and its size, as the parent arranged it.
    pub(crate) offset: Vec2,
    pub(crate) size: Vec2,
    /// The size that its children were arranged for, and how far they then reached.
    pub(crate) arranged: Vec2,
    pub(crate) extent: Vec2,
    pub(crate) scroll: Vec2,
    pub(crate) effect: Effect,
    /// The width that it wants, and the last width that it was measured at with its height there.
    pub(crate) natural_width: Option<f32>,
    pub(crate) measured: Option<Vec2>,
    pub(crate) share: Share,
    /// `rect` in physical pixels.
    pub(crate) pixels: Rect,
    /// What clips its own drawing and its children.
    pub(crate) clip: Rect,

    /// Its drawing, measured from its own corner.
    pub(crate) primitives: Vec<Primitive>,
    /// The part of the paint list that is kept for it.
    pub(crate) span: Range<usize>,
}

/// Where an element's drawing comes from.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(crate) enum Ink {
    #[default]
    None,
    /// Its look, which is painted after layout.
    Look,
    /// The caller, who drew it during the frame.
    Drawn,
}

impl Element {
    pub(super) fn new(id: Id, site: &'static Location<'static>) -> Self {
        Self {
            id,
            frame: 0,
            style: Style::new(),
            rect: Rect::ZERO,
            visible: Rect::ZERO,
            content: Vec2::ZERO,
            sense: Sense::NONE,
            enabled: true,
            focused: false,
            hugs_width: true,
            elastic: false,
            has_flow: false,
            stale: true,
            unpainted: false,
            ink: Ink::None,
            has_label: false,
            has_value: false,
            text_count: 0,
            role: Role::Group,
            site,
            parent: None,
            root: 0,
            rank: 0,
            elevation: 0,
            children: Vec::new(),
            texts: Vec::new(),
            look: None,
            state: None,
            label: Words::default(),
            value: Words::default(),
            offset: Vec2::ZERO,
            size: Vec2::ZERO,
            arranged: Vec2::ZERO,
            extent: Vec2::ZERO,
            scroll: Vec2::ZERO,
            effect: Effect::NONE,
            natural_width: None,
            measured: None,
            share: Share::default(),
            pixels: Rect::ZERO,
            clip: Rect::ZERO,
            primitives: Vec::new(),
            span: 0..0,
        }
    }

    /// Becomes a new element but keeps its buffers, so that a scrolling list allocates nothing.
    pub(super) fn recycle(&mut self, id: Id, site: &'static Location<'static>) {
        let old = std::mem::replace(self, Self::new(id, site));
        self.children = old.children;
        self.texts = old.texts;
        self.look = old.look;
        self.label = old.label;
        self.value = old.value;
        self.primitives = old.primitives;
        self.children.clear();
        self.primitives.clear();
        self.label.clear();
        self.value.clear();
        for slot in &mut self.texts {
            slot.words.clear();
            slot.scale = 0.0;
        }
    }

    pub(super) fn forget_measurements(&mut self) {
        self.natural_width = None;
        self.measured = None;
    }

    /// The label that it was given, or else its first text.
    pub(crate) fn label(&self) -> &str {
        match self.texts[..self.text_count].first() {
            _ if self.has_label => &self.label.string,
            Some(slot) => &slot.words.string,
            None => "",
        }
    }

    pub(crate) fn value(&self) -> &str {
        if self.has_value {
            &self.value.string
        } else {
            ""
        }
    }
}
