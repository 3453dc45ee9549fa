//! The Transform card: the pose as the file would hold it, as nine numbers to type or scrub.

use dh_content::Property;
use dh_engine::Game;
use dh_geometry::Pose;
use dh_world::{Handle, Object};
use glam::Vec3;
use halcyon::{ScalarCell, Style, Ui, icons};

use super::rows::{Card, Row, Sheet};
use crate::carry::Carry;
use crate::selection::Selection;

struct PoseRow {
    name: &'static str,
    /// What each of its three cells is called.
    labels: [&'static str; 3],
    tooltip: &'static str,
    property: Property,
    of: fn(&mut Pose) -> &mut Vec3,
}

const ROWS: [PoseRow; 3] = [
    PoseRow {
        name: "Position",
        labels: ["Position X", "Position Y", "Position Z"],
        tooltip: "Metres. For a part of a model, its offset from where the model has it.",
        property: Property::Position,
        of: |pose| &mut pose.position,
    },
    PoseRow {
        name: "Rotation",
        labels: ["Rotation X", "Rotation Y", "Rotation Z"],
        tooltip: "Degrees about X, then Y, then Z.",
        property: Property::Rotation,
        of: |pose| &mut pose.rotation,
    },
    PoseRow {
        name: "Scale",
        labels: ["Scale X", "Scale Y", "Scale Z"],
        tooltip: "A factor along each of its own axes.",
        property: Property::Scale,
        of: |pose| &mut pose.scale,
    },
];

#[derive(Default)]
pub(super) struct TransformCard {
    /// What a scrub has in hand. A typed number passes through here within one frame.
    carry: Option<Carry>,
}

/// What the nine cells reported in one frame.
#[derive(Default)]
struct Gesture {
    changed: bool,
    ended: bool,
    cancelled: bool,
}

impl TransformCard {
    pub(super) fn is_scrubbing(&self) -> bool {
        self.carry.is_some()
    }

    pub(super) fn cancel(&mut self, game: &mut Game) {
        if self.carry.take().is_some() {
            game.end_preview();
        }
    }

    pub(super) fn follow(&mut self, ui: &Ui, game: &mut Game, scrub: Option<Scrub>) {
        let Some(Scrub(handle, pose, gesture)) = scrub else {
            return self.cancel(game);
        };
        if gesture.cancelled {
            return self.cancel(game);
        }
        if gesture.changed {
            let alone = || Carry::begin(game.scene(), &Selection::from_iter([handle]), Vec3::ZERO);
            self.carry
                .get_or_insert_with(alone)
                .preview_pose(game, pose);
        }
        let let_go = gesture.ended || !ui.input().any_button_down();
        if let Some(carry) = self.carry.take_if(|_| let_go) {
            carry.commit(game);
        }
    }
}

pub(super) struct Scrub(Handle, Pose, Gesture);

pub(super) fn card(ui: &mut Ui, sheet: &mut Sheet, handle: Handle, object: &Object) -> Scrub {
    let (mut pose, mut gesture) = (object.properties().pose, Gesture::default());
    let properties = [Property::Position, Property::Rotation, Property::Scale];
    let card = Card::new(
        "transform",
        "Transform",
        icons::ARROWS_OUT_CARDINAL,
        &properties,
    );
    sheet.card(ui, card, |ui, sheet| {
        for line in &ROWS {
            sheet.row(
                ui,
                Row::new(line.name, line.tooltip, &line.property),
                |ui, _, _, _| {
                    cells(ui, line.labels, (line.of)(&mut pose), &mut gesture);
                },
            );
        }
    });
    Scrub(handle, pose, gesture)
}

fn cells(ui: &mut Ui, labels: [&str; 3], vector: &mut Vec3, gesture: &mut Gesture) {
    for (axis, label) in labels.into_iter().enumerate() {
        let cell = ScalarCell::new(f64::from(vector[axis]))
            .axis(axis)
            .label(label)
            .decimals(2);
        let response = ui.add(cell.style(Style::new().grow(1.0)));
        if let Some(value) = response
            .changed()
            .map(|value| value as f32)
            .filter(|value| value.is_finite())
        {
            vector[axis] = value;
            gesture.changed = true;
        }
        gesture.ended |= response.committed().is_some();
        gesture.cancelled |= response.cancelled();
    }
}
