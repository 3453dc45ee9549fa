//! A viewport tool: a drag along the ground lays a row of coins.

use std::fmt;

use dh_content::{ObjectId, Place, Property};
use dh_editor::extension::{Pen, Pointer, Tool, ToolContext};
use dh_engine::{Preference, preferences};
use dh_world::Edit;
use glam::Vec3;
use halcyon::{Chord, Icon, Key, Ui, icons};

use crate::{new_coin, rounded};

preferences! {
    pub(crate) const PREFERENCES;
    /// Metres from one coin of a row to the next.
    SPACING: f32 = Preference::number("coins.rowSpacing", 1.5, 0.25, 10.0);
    /// Metres from the ground to the coins of a row.
    HEIGHT: f32 = Preference::number("coins.rowHeight", 1.0, 0.0, 10.0);
}

/// A drag to the horizon would otherwise lay thousands.
const LONGEST_ROW: usize = 100;

#[derive(Default)]
pub(crate) struct CoinRow {
    /// The ground under the pointer.
    pointed: Option<Vec3>,
    /// Where the press began, while there is one.
    start: Option<Vec3>,
    /// The coins that this gesture has in the map.
    laid: Vec<ObjectId>,
}

impl Tool for CoinRow {
    const NAME: &str = "coins.row";
    const LABEL: &str = "Row of Coins";
    const HELP: &str = "Drag along the ground to lay coins.";
    const ICON: Icon = icons::COINS;
    const SHORTCUT: Option<Chord> = Some(Chord::new(Key::K));

    fn hover(&mut self, context: &mut ToolContext, pointer: Option<&Pointer>) {
        self.pointed = pointer.and_then(|pointer| ground(context, pointer));
    }

    fn press(&mut self, context: &mut ToolContext, pointer: &Pointer) {
        self.start = ground(context, pointer);
        context.begin("Row of coins");
    }

    fn drag(&mut self, context: &mut ToolContext, pointer: &Pointer) {
        self.pointed = ground(context, pointer).or(self.pointed);
        let (Some(start), Some(end)) = (self.start, self.pointed) else {
            return;
        };
        let preferences = &context.game().preferences;
        let (spacing, height) = (preferences.number(&SPACING), preferences.number(&HEIGHT));
        let count = ((start.distance(end) / spacing) as usize).min(LONGEST_ROW - 1) + 1;
        let stride = (end - start).normalize_or_zero() * spacing;

        // Previews add up, so each says only how the row differs from the last.
        let surplus = self.laid.drain(count.min(self.laid.len())..);
        let mut edits: Vec<Edit> = surplus.map(|object| Edit::Delete { object }).collect();
        let mut last = match self.laid.last() {
            Some(coin) => Place::After(coin.clone()),
            None => context.scene().last_place(),
        };
        for index in 0..count {
            let position = rounded(start + stride * index as f32 + Vec3::Y * height);
            if let Some(coin) = self.laid.get(index) {
                edits.push(Edit::set(coin.clone(), Property::Position, position));
            } else {
                let (coin, insert) = new_coin(position, &mut last);
                self.laid.push(coin);
                edits.push(insert);
            }
        }
        context.preview(edits);
    }

    fn release(&mut self, context: &mut ToolContext, _: &Pointer) {
        context.commit();
        *self = Self::default();
    }

    fn cancelled(&mut self) {
        *self = Self::default();
    }

    fn draw(&self, pen: &mut Pen) {
        let (Some(pointed), accent) = (self.pointed, pen.accent()) else {
            return;
        };
        pen.circle(pointed, Vec3::Y, 0.3, accent);
        if let Some(start) = self.start {
            pen.line(start, pointed, accent);
            pen.dot(start, accent);
        }
    }

    fn readout(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self.laid.len() {
            0 => Ok(()),
            1 => write!(out, "1 coin"),
            count => write!(out, "{count} coins"),
        }
    }

    fn options(&mut self, ui: &mut Ui, context: &mut ToolContext) {
        context.preference(ui, "Spacing", &SPACING);
        context.preference(ui, "Height", &HEIGHT);
    }
}

/// Coins are not solid, so the pointer passes through those that it has just laid.
fn ground(context: &mut ToolContext, pointer: &Pointer) -> Option<Vec3> {
    Some(context.target(pointer, |object| object.solid())?.point)
}
