//! Blocking out: the Brush tool, and the acts on the selected boxes and brushes.

mod acts;
mod clipping;
mod combining;
mod corners;
mod drawing;
mod edges;
mod grid;
mod known;
mod moving;
mod pushing;
mod reshaping;
mod shapes;
mod solids;
mod steering;
mod tool;
mod turning;

pub(crate) use self::edges::draw as draw_edges;
pub(crate) use self::known::Known;
pub(crate) use self::solids::Solids;
use crate::actions::Action;
use crate::features::Feature;

pub(crate) const FEATURE: Feature = Feature {
    preferences: &[
        grid::PREFERENCES,
        shapes::PREFERENCES,
        clipping::PREFERENCES,
        combining::PREFERENCES,
        edges::PREFERENCES,
    ],
    actions: &[
        &combining::SUBTRACT,
        &combining::INTERSECT,
        &combining::MERGE,
        &combining::HOLLOW,
        &combining::SNAP,
        turning::MIRRORS[0],
        turning::MIRRORS[1],
        turning::MIRRORS[2],
        turning::TURNS[0],
        turning::TURNS[1],
        turning::TURNS[2],
        turning::TURNS[3],
        shapes::ADDS[0],
        shapes::ADDS[1],
        shapes::ADDS[2],
        shapes::ADDS[3],
        shapes::ADDS[4],
        shapes::ADDS[5],
        &clipping::APPLY,
        &grid::FINER,
        &grid::COARSER,
    ],
    modes: &[&tool::MODE],
    adds: &[&Action {
        label: "Brushes",
        rows: shapes::ADDS,
        ..Action::PLAIN
    }],
    tool_rows: &[
        &combining::SUBTRACT,
        &combining::INTERSECT,
        &combining::MERGE,
        &combining::HOLLOW,
        &combining::SNAP,
        &Action {
            label: "Mirror",
            rows: turning::MIRRORS,
            ..Action::PLAIN
        },
        &Action {
            label: "Quarter Turn",
            rows: turning::TURNS,
            ..Action::PLAIN
        },
    ],
    ..Feature::EMPTY
};
