//! A card's Copy and Paste, as JSON on the system's clipboard. A component is as a map spells it.

use dh_content::{FieldDescription, FieldKind, Fields, Property, Value};
use halcyon::Ui;

use super::summary::value_of;
use super::{Card, Sheet};

const TYPE: &str = "$type";
/// No card's text is longer, so longer text is not read.
const MOST_BYTES: usize = 1 << 20;

impl Sheet<'_> {
    pub(super) fn clipboard_items(&mut self, ui: &mut Ui, card: &Card) {
        if (ui.menu_item(format_args!("Copy {}", card.title))).clicked() {
            ui.copy(self.copy_of(card).to_string());
        }
        let paste = format_args!("Paste {}", card.title);
        let dead = self.read_only().or(card.refusal);
        if ui.add(halcyon::MenuItem::new(paste).dead(dead)).clicked() {
            ui.request_paste();
            self.rows.pasting = Some(card.key.into());
        }
    }

    /// The clipboard's values, in the frame after this card asked for them. A card that applies
    /// them in a way of its own takes them before it is shown.
    pub(crate) fn pasted(&mut self, ui: &mut Ui, card: &Card) -> Option<Fields> {
        self.rows.pasting.take_if(|key| **key == *card.key)?;
        let text = ui.take_paste().filter(|text| text.len() <= MOST_BYTES);
        match text.and_then(|text| Value::parse(&text).ok()) {
            Some(Value::Object(fields)) if fields.get(TYPE) == Some(&card.key.into()) => {
                Some(fields)
            }
            _ => {
                self.warn(format!("The clipboard holds no {}", card.title));
                None
            }
        }
    }

    pub(super) fn take_paste(&mut self, ui: &mut Ui, card: &Card) {
        let Some(fields) = self.pasted(ui, card) else {
            return;
        };
        if let Some(material) = self.material {
            return self.paste_into(material, card, &fields);
        }
        for (path, property) in self.leaves(card, &fields) {
            let stated = fields.at(&path).filter(|it| **it != Value::Null);
            let is_described = matches!(property, Property::Field(..));
            if stated.is_some() || is_described {
                self.state(&property, stated.cloned());
            }
        }
    }

    /// The active member's values.
    fn copy_of(&self, card: &Card) -> Value {
        let mut fields = Fields::from_iter([(TYPE, card.key.into())]);
        let active = self.owners().last().copied().flatten();
        for (path, property) in self.leaves(card, &Fields::new()) {
            let value = value_of(self.source(), active, &property);
            fields.set_at(&path, without_nulls(value));
        }
        Value::Object(fields)
    }

    /// Each single value of a card, with its path in the card's text. Where nothing describes them,
    /// they are those of the active member and of `pasted`.
    fn leaves(&self, card: &Card, pasted: &Fields) -> Vec<(String, Property)> {
        let active = self.owners().last().copied().flatten();
        let mut leaves = Vec::new();
        for property in card.properties {
            let kind = match property {
                Property::Component(kind) => kind,
                Property::Field(_, path) => {
                    leaves.push((path.to_string(), property.clone()));
                    continue;
                }
                _ => {
                    leaves.push((property.key().to_owned(), property.clone()));
                    continue;
                }
            };
            let mut paths = Vec::new();
            if let Some(description) = self.scene.library().registry().get(kind) {
                gather("", &description.fields, &mut paths);
            } else if pasted.is_empty() {
                let pieces = super::summary::pieces(self.source(), active, property);
                paths.extend(pieces.iter().filter_map(|piece| match piece {
                    Property::Field(_, path) => Some(path.to_string()),
                    _ => None,
                }));
            } else {
                let stated = pasted.paths().into_iter().filter(|path| **path != *TYPE);
                paths.extend(stated.map(|path| path.to_string()));
            }
            let field = |path: String| (path.clone(), Property::Field(kind.clone(), path.into()));
            leaves.extend(paths.into_iter().map(field));
        }
        leaves
    }
}

fn gather(prefix: &str, fields: &[FieldDescription], paths: &mut Vec<String>) {
    for field in fields {
        match &field.kind {
            FieldKind::Group(members) => gather(&format!("{prefix}{}.", field.key), members, paths),
            _ => paths.push(format!("{prefix}{}", field.key)),
        }
    }
}

fn without_nulls(value: Value) -> Option<Value> {
    Some(match value {
        Value::Null => return None,
        Value::List(all) => Value::List(all.into_iter().filter_map(without_nulls).collect()),
        Value::Object(members) => {
            let stated = |(key, value): (_, &Value)| Some((key, without_nulls(value.clone())?));
            Value::Object(members.iter().filter_map(stated).collect())
        }
        other => other,
    })
}
