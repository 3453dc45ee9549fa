//! A canvas of nodes and directed edges, to be panned, selected, moved and connected.

mod keys;
mod look;
mod pointer;
mod routes;
mod state;

use std::ops::Deref;

pub use self::state::{GraphItem, GraphState};
use crate::{Align, Color, EditResponse, Response, Role, Sense, Style, Ui, Vec2, Widget};

/// What a [`Graph`] shows. It is read anew in each frame, and items are known by their places.
pub trait GraphSource {
    /// How many nodes there are.
    fn node_count(&self) -> usize;
    /// One of them.
    fn node(&self, index: usize) -> GraphNode<'_>;
    /// How many edges there are.
    fn edge_count(&self) -> usize;
    /// One of them. If an end is not a node, it is left out.
    fn edge(&self, index: usize) -> GraphEdge;
}

/// One node of a [`GraphSource`].
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct GraphNode<'a> {
    /// Its caption, and its label for screen readers and tests.
    pub title: &'a str,
    /// A dimmer line under that.
    pub detail: &'a str,
    /// Its middle, in the graph's units. At a zoom of 1 they are logical pixels.
    pub position: Vec2,
    /// Tints its plate.
    pub color: Option<Color>,
    /// Fills a bar along its foot, from 0 to 1.
    pub progress: Option<f32>,
    /// Whether a new edge may start here.
    pub sends: bool,
    /// Whether a new edge may end here.
    pub takes: bool,
}

impl<'a> GraphNode<'a> {
    /// The size of every node, in the graph's units.
    pub const SIZE: Vec2 = Vec2::new(140.0, 40.0);

    /// A plain node that can be connected both ways.
    pub fn new(title: &'a str, position: Vec2) -> Self {
        Self {
            title,
            detail: "",
            position,
            color: None,
            progress: None,
            sends: true,
            takes: true,
        }
    }
}

/// One edge of a [`GraphSource`].
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct GraphEdge {
    /// The node that it leaves.
    pub from: usize,
    /// The node that it points at, which may be the same.
    pub to: usize,
    /// In place of the theme's.
    pub color: Option<Color>,
    /// Puts a dot this far along it, from 0 to 1.
    pub progress: Option<f32>,
}

impl GraphEdge {
    /// A plain edge.
    pub fn new(from: usize, to: usize) -> Self {
        Self {
            from,
            to,
            color: None,
            progress: None,
        }
    }
}

/// A canvas of nodes and directed edges. It changes nothing but its [`GraphState`], and reports the rest.
///
/// A drag moves the selection, sweeps a rectangle from empty space, or draws an edge from the port on
/// a node's right. Alt or another button pans, and the wheel zooms about the pointer. The guide lists
/// its keys.
#[must_use = "show it with `ui.add`"]
pub struct Graph<'a> {
    label: &'a str,
    source: &'a dyn GraphSource,
    state: &'a mut GraphState,
    style: Style,
    snap: f32,
    is_editable: bool,
}

/// What the user asked of a [`Graph`] in this frame. It derefs to the canvas's [`Response`].
///
/// A secondary click selects what it is on before it opens [`Response::context_menu`], so a menu's rows
/// are about [`GraphState::selection`] and [`GraphState::point`].
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct GraphResponse {
    /// How far the selected nodes have been moved in all. The canvas shows them there until the move
    /// ends, so add only what is [committed](EditResponse::committed) to their positions.
    pub moved: EditResponse<Vec2>,
    /// An edge was drawn, from the first node to the second.
    pub connected: Option<(usize, usize)>,
    /// Delete was pressed on the selection.
    pub deleted: bool,
    /// An item was double-clicked, or Enter was pressed on it.
    pub activated: Option<GraphItem>,
}

impl Deref for GraphResponse {
    type Target = Response;

    fn deref(&self) -> &Response {
        &self.moved
    }
}

impl<'a> Graph<'a> {
    /// A canvas that fills the room that is left, with its name for screen readers and tests.
    pub fn new(label: &'a str, source: &'a dyn GraphSource, state: &'a mut GraphState) -> Self {
        Self {
            label,
            source,
            state,
            style: Style::new().grow(1.0).align_self(Align::Stretch),
            snap: 10.0,
            is_editable: true,
        }
    }

    /// Sizes and places it.
    pub fn style(mut self, style: Style) -> Self {
        self.style = style;
        self
    }

    /// Sets the step by which nodes move: 10.
    pub fn snap(mut self, step: f32) -> Self {
        self.snap = step.max(f32::EPSILON);
        self
    }

    /// With `false` it can be looked at and selected, but nothing is moved, connected or deleted.
    pub fn editable(mut self, is_editable: bool) -> Self {
        self.is_editable = is_editable;
        self
    }
}

impl Widget for Graph<'_> {
    type Response = GraphResponse;

    fn show(mut self, ui: &mut Ui) -> GraphResponse {
        let sense = Sense::DRAG | Sense::WHEEL | Sense::FOCUS;
        let mut canvas = ui.node(Role::Custom("graph"), self.style.clip(), sense);
        let response = canvas.response();
        let mut asked = GraphResponse {
            moved: EditResponse::new(response),
            connected: None,
            deleted: false,
            activated: None,
        };
        self.state.follow(self.source, response.rect);
        let under = self.follow_pointer(&mut canvas, &mut asked);
        self.follow_keys(&mut canvas, &mut asked);
        // A move is shown where it ended for one more frame, in which the source has yet to take it.
        let offset = asked.moved.committed().unwrap_or(self.state.offset());
        self.state.lay_out(self.source, offset);
        canvas.set_label(self.label);
        self.describe(&mut canvas, under);
        asked
    }
}
