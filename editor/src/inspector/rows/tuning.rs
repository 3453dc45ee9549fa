//! What a material's rows have beyond others: dimmed values, tracks, and previews under the pointer.

use dh_content::{Barcode, Fields, Value};
use dh_world::FieldAddress;
use halcyon::{Button, Edges, Response, Role, Sense, Slider, Style, Ui};

use super::summary::emptying;
use super::{Card, Field, Sheet, path_of};
use crate::assets::files::saving_label;

/// How much shows of a value that nothing states.
const UNSTATED_OPACITY: f32 = 0.4;
/// A range whose ends are further apart than this factor has a logarithmic track.
const WIDEST_EVEN_RANGE: f64 = 100.0;

impl Sheet<'_> {
    /// Describes controls that are dim while nothing states their value, and the pointer is away.
    pub(crate) fn dimmed<R>(
        &mut self,
        ui: &mut Ui,
        field: &Field,
        controls: impl FnOnce(&mut Ui, &mut Self) -> R,
    ) -> R {
        if self.material.is_none() {
            return controls(ui, self);
        }
        let mut node = ui.node(Role::Group, Style::row().grow(1.0).gap(4.0), Sense::NONE);
        if field.unstated {
            node.set_label(format_args!("{} Default", field.label));
        }
        let is_dim = field.unstated && !node.response().contains_pointer();
        node.set_opacity(if is_dim { UNSTATED_OPACITY } else { 1.0 });
        controls(&mut node, self)
    }

    pub(super) fn track(&mut self, ui: &mut Ui, field: &Field, least: f64, most: f64) {
        let label = self.word(format_args!("{} Track", field.label));
        let mut slider = Slider::new(&label, field.value.as_f64().unwrap_or(least), least..=most)
            .decimals(match most - least {
                ..1.0 => 3,
                1000.0.. => 0,
                _ => 2,
            })
            .ghost(field.under.as_f64());
        if least > 0.0 && most / least > WIDEST_EVEN_RANGE {
            slider = slider.logarithmic();
        }
        let track = ui.add(slider);
        if let Some(number) = self.follow(&track) {
            self.set(field, number);
        }
        if let Some(number) = track.offered() {
            self.offer(field, number);
        }
    }

    /// Has the drawer show the material with this value in the field, for this frame. Nothing is sent.
    pub(crate) fn offer(&mut self, field: &Field, value: impl Into<Value>) {
        let Some(path) = path_of(field.property).filter(|_| self.material.is_some()) else {
            return;
        };
        let mut whole = self.summary(field.property).value.clone();
        if let Some(place) = field.find(&mut whole) {
            *place = value.into();
            self.rows.hover = whole.stated().map(|whole| (path.clone(), whole));
        }
    }

    /// A switch that has just been thrown offers nothing, or the drawer would never show the result.
    pub(super) fn offer_thrown(&mut self, field: &Field, switch: &Response, on: bool) {
        let was_thrown = self.rows.thrown == Some(switch.id);
        if switch.changed() {
            self.rows.thrown = Some(switch.id);
        } else if switch.hovered() && !was_thrown {
            self.offer(field, !on);
        } else if was_thrown && !switch.hovered() {
            self.rows.thrown = None;
        }
    }

    /// States only what differs once the fields before it are pasted, since a preset moves others.
    pub(super) fn paste_into(&mut self, material: &Barcode, card: &Card, pasted: &Fields) {
        let mut assets = self.scene.assets().clone();
        for property in card.properties {
            let Some(path) = path_of(property) else {
                continue;
            };
            let address = FieldAddress::of_material(material, path);
            let wanted = pasted.at(path).cloned().and_then(Value::stated);
            let present = address.value_among(self.scene, &assets);
            if present.and_then(Value::stated) != wanted {
                let wanted = wanted.or_else(|| emptying(self.source(), None, property));
                assets.tune(material, path, wanted.clone()).ok();
                self.asked.edits.push(address.edit(self.scene, wanted));
            }
        }
    }

    /// Save or Make variant, and Revert.
    pub(crate) fn material_foot(&mut self, ui: &mut Ui, material: &Barcode) {
        let saving = saving_label(self.editor, self.game, material);
        let is_tuned = self.scene.assets().tuned().any(|it| it == material);
        let line = Style::row()
            .gap(4.0)
            .padding(Edges::new(8.0, 6.0, 8.0, 6.0));
        ui.container(line, |ui| {
            let save = Button::new(saving.text)
                .wide()
                .enabled(saving.refusal.is_none());
            let save = ui.add(if is_tuned { save.primary() } else { save });
            let help = match saving.text {
                "Save" => "Writes what is retuned into the material's file",
                _ => "Writes a child of it, with what is retuned, into this map's pallet",
            };
            self.asked.save_material = save.tooltip(ui, saving.refusal.unwrap_or(help)).clicked();
            let help = match is_tuned {
                true => "Puts the whole material back as its file has it",
                false => "Nothing is retuned",
            };
            let revert = ui.add(Button::new("Revert").wide().enabled(is_tuned));
            if revert.tooltip(ui, help).clicked() {
                self.edit(self.scene.resetting(material).unwrap_or_default());
            }
        });
    }
}
