//! The numbers that give a dock its proportions and its feel.

use crate::geometry::{FARTHEST, bounded, snap};

/// The host's numbers. Lengths are logical pixels.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Metrics {
    /// Physical pixels in a logical one. Solved edges fall on physical pixels.
    pub scale: f32,
    /// The height of a pane's tab strip.
    pub strip_height: f32,
    /// The gap between two panes.
    pub divider: f32,
    /// The room that a floating window keeps at the end of its strip, for its boxes.
    pub close_box: f32,
    /// How close to the area's rim a dragged tab offers the whole edge rather than one pane.
    pub edge_band: f32,
    /// The share of a pane that a dropped window takes when its own size says nothing.
    pub pane_split: f32,
    /// The share of the area that a window docked at the rim takes when its size says nothing.
    pub root_split: f32,
    /// How far a tab that has left its strip must be from where it was pressed to tear off.
    pub tear_threshold: f32,
}

impl Default for Metrics {
    fn default() -> Self {
        Self {
            scale: 1.0,
            strip_height: 26.0,
            divider: 2.0,
            close_box: 44.0,
            edge_band: 16.0,
            pane_split: 0.5,
            root_split: 0.25,
            tear_threshold: 4.0,
        }
    }
}

impl Metrics {
    /// These numbers with each in its range, and drawn lengths on physical pixels.
    pub(crate) fn checked(&self) -> Self {
        let scale = if self.scale > 0.0 {
            bounded(self.scale, 0.1, 16.0)
        } else {
            1.0
        };
        let length = |value| bounded(value, 0.0, FARTHEST);
        Self {
            scale,
            strip_height: snap(length(self.strip_height), scale),
            divider: snap(length(self.divider), scale),
            close_box: snap(length(self.close_box), scale),
            edge_band: length(self.edge_band),
            pane_split: bounded(self.pane_split, 0.05, 0.95),
            root_split: bounded(self.root_split, 0.05, 0.95),
            tear_threshold: length(self.tear_threshold),
        }
    }
}
