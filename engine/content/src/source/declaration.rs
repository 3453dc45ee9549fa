//! Reads the components that a `pallet.dh` declares.

use std::sync::Arc;

use super::Reading;
use crate::expansion::title;
use crate::schema::{TAKEN, TYPES, unknown};
use crate::{
    AssetKind, Color, Description, FieldDescription, FieldKind, FieldType, Fields, Hints, Marker,
    NumberRange, Value, Volume,
};

/// What stands before the first dot in the names of the engine's own descriptions.
const RESERVED: [&str; 2] = ["dh", "lighting"];
/// The mark of a component whose marker names no icon that we have.
const FALLBACK_ICON: &str = "puzzle-piece";

impl Reading<'_> {
    /// Reads `components`, an object with a member for each declaration.
    pub(super) fn declarations(&mut self, value: Value) -> Vec<Description> {
        let members = self.object("components", value).0.into_iter();
        members
            .map(|(name, value)| self.under(&name, |this| this.declaration(&name, value)))
            .collect()
    }

    fn declaration(&mut self, name: &Arc<str>, value: Value) -> Description {
        match name.split_once('.') {
            Some((prefix, _)) if RESERVED.contains(&prefix) => self.error(format!(
                "names that start with \"{prefix}.\" are the engine's; give \"{name}\" a prefix of your own"
            )),
            Some(_) if name.split('.').all(is_word) => {}
            _ => self.error(format!(
                "a component's name is words joined by dots, such as \"game.door\", not \"{name}\""
            )),
        }
        let mut stated = self.object(name, value);
        let mut description = Description {
            kind: name.clone(),
            label: (self.take_text(&mut stated, "label")).unwrap_or_else(|| title(name)),
            doc: self.take_text(&mut stated, "tooltip").unwrap_or_default(),
            fields: self.declared_fields(&mut stated),
            inputs: self.words(&mut stated, "inputs", is_input),
            outputs: self.words(&mut stated, "outputs", is_word),
            marker: None,
        };
        description.marker = self.take(&mut stated, "marker", |this, value| {
            Some(this.marker(value, &description.fields))
        });
        let known = ["label", "tooltip", "fields", "inputs", "outputs", "marker"];
        self.leftovers(stated, &known);
        description
    }

    fn marker(&mut self, value: Value, fields: &[FieldDescription]) -> Marker {
        let mut stated = self.object("marker", value);
        let icon = self.take(&mut stated, "icon", |this, value| this.text("icon", &value));
        let color = self.take_field(&mut stated, "color", &FieldKind::Color);
        let volume = self.take(&mut stated, "volume", |this, value| {
            this.volume(&value, fields)
        });
        self.leftovers(stated, &["icon", "color", "volume"]);
        Marker {
            icon: icon.unwrap_or_else(|| FALLBACK_ICON.into()),
            color: color.as_ref().and_then(Color::from_value),
            volume,
        }
    }

    fn volume(&mut self, value: &Value, fields: &[FieldDescription]) -> Option<Volume> {
        if let Some(is_volume) = value.as_bool() {
            return is_volume.then_some(Volume::Scale);
        }
        let size = fields.iter().find(|field| {
            value.as_str() == Some(&field.key)
                && matches!(field.kind, FieldKind::Vector { length: 3, .. })
        });
        if size.is_none() {
            self.error(
                "\"volume\" is true, or the key of one of the component's vectors of length 3"
                    .into(),
            );
        }
        size.map(|field| Volume::Field(field.key.clone()))
    }

    fn declared_fields(&mut self, owner: &mut Fields) -> Vec<FieldDescription> {
        let fields = self.take(owner, "fields", |this, value| {
            let members = this.object("fields", value).0.into_iter();
            let read = members
                .filter_map(|(key, value)| this.under(&key, |this| this.declared(&key, value)));
            let fields: Vec<_> = read.collect();
            for field in &fields {
                if let Err(why) = check_condition(field, &fields) {
                    this.under(&field.key, |this| this.error(format!("in \"when\", {why}")));
                }
            }
            Some(fields)
        });
        fields.unwrap_or_default()
    }

    fn declared(&mut self, key: &Arc<str>, value: Value) -> Option<FieldDescription> {
        if !is_word(key) {
            self.error(format!(
                "a field's key is one word of letters, digits, _ and -, not \"{key}\""
            ));
        }
        let mut stated = self.object(key, value);
        let label = self.take_text(&mut stated, "label");
        let doc = self.take_text(&mut stated, "tooltip");
        let default = stated.set("default", None);
        let hints = Hints {
            unit: self.take_text(&mut stated, "unit"),
            when: self.take(&mut stated, "when", Self::condition),
            takes: self.taken(&mut stated),
        };
        let kind = self.declared_kind(
            stated,
            &["label", "tooltip", "default", "unit", "when", "takes"],
        )?;
        if !hints.takes.is_empty() && !names_assets(&kind) {
            self.error("\"takes\" is for an asset, or a list of them".into());
        }
        let default = default.filter(|value| *value != Value::Null);
        let default = default.and_then(|value| {
            self.under(&"default".into(), |this| {
                if matches!(kind, FieldKind::Group(_)) {
                    this.error("a group has no default: state one for each of its fields".into());
                    return None;
                }
                this.field("default", &kind, value)
            })
        });
        Some(FieldDescription {
            key: key.clone(),
            label: label.unwrap_or_else(|| title(key)),
            doc: doc.unwrap_or_default(),
            default: default.unwrap_or_else(|| kind.plainest()),
            hints,
            kind,
        })
    }

    /// Reads `takes`: the kinds of asset that a field's picker offers.
    fn taken(&mut self, stated: &mut Fields) -> Vec<AssetKind> {
        let word = FieldKind::Choice(TAKEN.map(|(word, _)| word.into()).into());
        let words = self.take_field(stated, "takes", &FieldKind::List(Box::new(word)));
        let words = words.as_ref().and_then(Value::as_list).unwrap_or_default();
        let named = TAKEN
            .iter()
            .filter(|(word, _)| words.contains(&(*word).into()));
        named.map(|&(_, kind)| kind).collect()
    }

    /// Reads `when`: the key of a field beside it, with one value or a list of them.
    fn condition(&mut self, value: Value) -> Option<(String, Vec<Value>)> {
        match self.object("when", value).0.as_slice() {
            [(key, Value::List(values))] => Some((key.to_string(), values.clone())),
            [(key, value)] => Some((key.to_string(), vec![value.clone()])),
            _ => {
                self.error("\"when\" names one field, as in { \"mode\": \"slide\" }".into());
                None
            }
        }
    }

    /// Reads `type` and the keys that go with it. `others` may stand beside them.
    fn declared_kind(&mut self, mut stated: Fields, others: &[&str]) -> Option<FieldKind> {
        self.require(&stated, "field", "type")?;
        let entry = self.take(&mut stated, "type", |this, value| {
            let word = this.text("type", &value)?;
            let entry = TYPES.iter().find(|entry| entry.word == &*word);
            if entry.is_none() {
                let words: Vec<_> = TYPES.iter().map(|entry| entry.word).collect();
                this.error(format!(
                    "\"type\" must be one of {}, not {}",
                    words.join(", "),
                    value.summary()
                ));
            }
            entry
        })?;
        if let Some(key) = entry.required {
            self.require(&stated, entry.word, key)?;
        }
        let kind = match entry.word {
            "bool" => FieldKind::Bool,
            "number" => FieldKind::Number {
                range: self.range(&mut stated, f32::kind)?,
            },
            "integer" => FieldKind::Integer {
                range: self.range(&mut stated, |range| FieldKind::Integer { range })?,
            },
            "text" => FieldKind::Text,
            "vector" => {
                let lengths = u32::kind(NumberRange::new(2.0..=4.0));
                let length = self.take_field(&mut stated, "length", &lengths);
                FieldKind::Vector {
                    length: length.and_then(|it| it.as_f64()).unwrap_or(3.0) as usize,
                    range: self.range(&mut stated, f32::kind)?,
                }
            }
            "color" => FieldKind::Color,
            "choice" => {
                let options = self.words(&mut stated, "options", |_| true);
                if options.is_empty() {
                    self.error("a choice needs at least one of \"options\"".into());
                    return None;
                }
                FieldKind::Choice(options)
            }
            "asset" => FieldKind::Asset,
            "slot" => FieldKind::Slot,
            "object" => FieldKind::Object,
            "list" => FieldKind::List(Box::new(self.take(&mut stated, "of", |this, value| {
                let element = this.object("of", value);
                this.declared_kind(element, &[])
            })?)),
            "group" => FieldKind::Group(self.declared_fields(&mut stated)),
            word => unreachable!("the type {word} has no reader"),
        };
        self.leftovers(stated, &[entry.keys, others].concat());
        Some(kind)
    }

    fn range(
        &mut self,
        stated: &mut Fields,
        of_ends: fn(NumberRange) -> FieldKind,
    ) -> Option<NumberRange> {
        let kind = of_ends(NumberRange::default());
        let mut end = |key| self.take_field(stated, key, &kind)?.as_f64();
        let (min, max) = (end("min"), end("max"));
        if let Some((min, max)) = min.zip(max).filter(|(min, max)| min > max) {
            let message = format!("\"max\" is {max}, which is less than \"min\", {min}");
            self.under(&"max".into(), |this| this.error(message));
            return None;
        }
        Some(NumberRange { min, max })
    }

    /// A list of texts that all differ.
    fn words(&mut self, stated: &mut Fields, key: &str, sound: fn(&str) -> bool) -> Vec<String> {
        let mut seen = rustc_hash::FxHashSet::default();
        let mut read = |this: &mut Self, value: Value| {
            let word = this.text(key, &value)?;
            if !sound(&word) {
                this.error(format!("each of \"{key}\" is one word, not \"{word}\""));
            } else if !seen.insert(word.clone()) {
                this.error(format!("\"{word}\" is in \"{key}\" twice"));
            }
            Some(word.to_string())
        };
        self.take(stated, key, |this, list| {
            Some(this.each(key, list, &mut read))
        })
        .unwrap_or_default()
    }

    fn require(&mut self, stated: &Fields, what: &str, key: &str) -> Option<()> {
        if stated.get(key).is_none_or(|value| *value == Value::Null) {
            self.error(format!("this {what} has no \"{key}\""));
            return None;
        }
        Some(())
    }

    /// Removes a member and reads it, unless it is missing or null.
    fn take<Read>(
        &mut self,
        stated: &mut Fields,
        key: &str,
        read: impl FnOnce(&mut Self, Value) -> Option<Read>,
    ) -> Option<Read> {
        let value = (stated.set(key, None)).filter(|value| *value != Value::Null)?;
        self.under(&key.into(), |this| read(this, value))
    }

    fn take_field(&mut self, stated: &mut Fields, key: &str, kind: &FieldKind) -> Option<Value> {
        self.take(stated, key, |this, value| this.field(key, kind, value))
    }

    fn take_text(&mut self, stated: &mut Fields, key: &str) -> Option<String> {
        let text = self.take_field(stated, key, &FieldKind::Text)?;
        text.as_str().map(str::to_owned)
    }

    fn leftovers(&mut self, stated: Fields, known: &[&str]) {
        for (key, _) in stated.0 {
            let message = unknown("key", &key, known.iter().copied());
            self.under(&key, |this| this.warning(message));
        }
    }
}

fn names_assets(kind: &FieldKind) -> bool {
    match kind {
        FieldKind::List(element) => names_assets(element),
        _ => *kind == FieldKind::Asset,
    }
}

fn check_condition(field: &FieldDescription, beside: &[FieldDescription]) -> Result<(), String> {
    let Some((key, values)) = &field.hints.when else {
        return Ok(());
    };
    let others = beside.iter().filter(|other| other.key != field.key);
    let found = others.clone().find(|other| *other.key == **key);
    let found = found.ok_or_else(|| unknown("field", key, others.map(|other| &*other.key)))?;
    let check = |value| (found.kind.check(value)).map_err(|why| format!("\"{key}\" {why}"));
    values.iter().try_for_each(check)
}

/// Whether a console line can name it without quotes.
fn is_word(text: &str) -> bool {
    let sound = |letter: char| letter.is_alphanumeric() || matches!(letter, '_' | '-');
    !text.is_empty() && text.chars().all(sound)
}

/// A word, which may be followed by the type of the value that it takes.
fn is_input(text: &str) -> bool {
    match text.split_once(':') {
        Some((name, takes)) => is_word(name) && crate::wiring::ArgumentKind::named(takes).is_some(),
        None => is_word(text),
    }
}
