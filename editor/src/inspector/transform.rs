//! The Transform card: the pose as the file would hold it, as nine numbers to type or scrub.

use std::rc::Rc;

use dh_content::{Property, Value};
use dh_engine::Game;
use dh_geometry::Pose;
use dh_world::Handle;
use halcyon::{ScalarCell, Style, Ui, icons};

use super::rows::{Card, Field, Owner, Row, Sheet};
use crate::carry::Carry;
use crate::kinds::has_place;

pub(super) const KEY: &str = "transform";

const PROPERTIES: [Property; 3] = [Property::Position, Property::Rotation, Property::Scale];

/// The label and the tooltip of each of those.
const WORDS: [(&str, &str); 3] = [
    (
        "Position",
        "Metres. For a part of a model, its offset from where the model has it.",
    ),
    ("Rotation", "Degrees about X, then Y, then Z."),
    ("Scale", "A factor along each of its own axes."),
];

#[derive(Default)]
pub(super) struct TransformCard {
    /// What a scrub has in hand. A typed number passes through here within one frame.
    carry: Option<Carry>,
}

/// The members that stand somewhere.
struct Placed(Rc<[Owner]>);

/// Whether all of those are regions.
struct Unturned(bool);

/// Whether all of those are cameras, which have no size.
struct Unsized(bool);

const UNTURNED: &str = "A region is square to the world, and cannot be turned.";

/// What the card reported in one frame.
pub(super) struct Posing {
    placed: Rc<Placed>,
    /// The numbers that every member is to have, by row and by axis.
    numbers: [[Option<f32>; 3]; 3],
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

    pub(super) fn follow(&mut self, ui: &Ui, game: &mut Game, posing: Option<Posing>) {
        let Some(posing) = posing.filter(|it| !it.cancelled) else {
            return self.cancel(game);
        };
        if (self.carry.as_ref())
            .is_some_and(|it| !it.is_allowed(game) || !it.is_whole(game.scene()))
        {
            return self.cancel(game);
        }
        if posing.numbers.as_flattened().iter().any(Option::is_some) {
            let carry = self.carry.get_or_insert_with(|| {
                let leaders: Vec<Handle> = posing.placed.0.iter().flatten().copied().collect();
                Carry::led_by(game.scene(), &leaders)
            });
            carry.preview_restated(game, |pose| posing.restate(pose));
        }
        let let_go = posing.ended || !ui.input().any_button_down();
        if let Some(carry) = self.carry.take_if(|_| let_go) {
            carry.commit(game);
        }
    }
}

impl Posing {
    fn restate(&self, pose: &mut Pose) {
        let vectors = [&mut pose.position, &mut pose.rotation, &mut pose.scale];
        for (vector, numbers) in vectors.into_iter().zip(self.numbers) {
            for (axis, number) in numbers.into_iter().enumerate() {
                vector[axis] = number.unwrap_or(vector[axis]);
            }
        }
    }

    fn cells(&mut self, ui: &mut Ui, row: usize, field: &Field) {
        for (axis, letter) in ["X", "Y", "Z"].into_iter().enumerate() {
            let part = field.element(axis, field.label);
            let label = format_args!("{} {letter}", field.label);
            let cell = ScalarCell::new(part.value.as_f64().unwrap_or(0.0)).axis(axis);
            let cell = cell.label(label).decimals(2).mixed(part.is_mixed());
            let cell = ui.keyed(axis).add(cell.style(Style::new().grow(1.0)));
            let number = cell.changed().map(|number| number as f32);
            if let Some(number) = number.filter(|number| number.is_finite()) {
                self.numbers[row][axis] = Some(number);
            }
            self.ended |= cell.committed().is_some();
            self.cancelled |= cell.cancelled();
        }
    }
}

/// There is no card if no member stands anywhere.
pub(super) fn card(ui: &mut Ui, sheet: &mut Sheet) -> Option<Posing> {
    let placed = sheet.derived(|sheet| Placed(sheet.owners_that(has_place)));
    if placed.0.is_empty() {
        return None;
    }
    let unturned =
        sheet.derived(|sheet| Unturned(sheet.owners_that(|it| it.region().is_some()) == placed.0));
    let sizeless = sheet.derived(|it| Unsized(it.owners_that(crate::cameras::is_bare) == placed.0));
    let rows = WORDS.len() - usize::from(sizeless.0);
    let mut posing = Posing {
        placed: placed.clone(),
        numbers: Default::default(),
        ended: false,
        cancelled: false,
    };
    let icon = icons::ARROWS_OUT_CARDINAL;
    let (scene, room) = (sheet.scene, sheet.game.room());
    let mut members = placed.0.iter().flatten();
    let mover =
        (room.locked().next()).and_then(|_| members.find_map(|it| room.mover_of(scene.id(*it))));
    let held = mover.map(|it| sheet.word(format_args!("{} is moving this object", it.name)));
    let mut card = Card::new(KEY, "Transform", icon, &PROPERTIES);
    card.refusal = held.as_deref();
    if let Some(fields) = sheet.pasted(ui, &card) {
        posing.numbers = PROPERTIES.each_ref().map(|property| {
            let vector = fields.get(property.key()).and_then(Value::as_vec3);
            let vector = vector.filter(|it| it.is_finite());
            vector.map_or([None; 3], |it| it.to_array().map(Some))
        });
    }
    sheet.among(&placed.0, |sheet| {
        sheet.card(ui, card, |ui, sheet| {
            for (index, (label, tooltip)) in WORDS.into_iter().enumerate().take(rows) {
                let is_fixed = PROPERTIES[index] == Property::Rotation && unturned.0;
                let tooltip = if is_fixed { UNTURNED } else { tooltip };
                let row = Row::new(label, tooltip, &PROPERTIES[index]);
                sheet.row(ui, row, |ui, sheet, field, _| {
                    ui.container(sheet.room_for_axes(ui, field, 3), |ui| {
                        ui.container(Style::row().gap(4.0), |ui| {
                            ui.enabled(!is_fixed, |ui| posing.cells(ui, index, field))
                        });
                    });
                });
            }
        });
    });
    Some(posing)
}
