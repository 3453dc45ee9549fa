//! Writes a game's own descriptions into its `pallet.dh`, where the stock `dh` reads them.

use std::path::Path;

use super::material::edit_document;
use crate::expansion::title;
use crate::schema::TAKEN;
use crate::source::{SourceText, read_manifest, read_text};
use crate::{
    Description, Diagnostic, Diagnostics, FieldDescription, FieldKind, FieldType, Fields, Marker,
    NumberRange, Value, Volume, write_atomically,
};

/// Makes the `pallet.dh` in the folder `pallet` declare these components, and says whether that
/// changed it. Its other declarations, its comments and its layout stay.
pub fn declare_components(pallet: &Path, components: &[Description]) -> Result<bool, Diagnostics> {
    let file = pallet.join("pallet.dh");
    let source = read_text(&file)?;
    let mut declarations = Vec::new();
    for component in components {
        let refuse = |why| {
            let kind = &component.kind;
            Diagnostic::error(&file, format!("\"{kind}\" cannot be declared: {why}"))
        };
        declarations.push((&component.kind, declaration(component).map_err(refuse)?));
    }
    let text = edit_document(&source, |manifest, _| {
        let declared = manifest.get("components").and_then(Value::as_object);
        let mut declared = declared.cloned().unwrap_or_default();
        for (kind, declaration) in declarations {
            declared.set(kind, Some(declaration));
        }
        manifest.set("components", stated(declared));
    })?;
    if text == source.text() {
        return Ok(false);
    }
    let (written, mut problems) = (SourceText::new(&file, text), Diagnostics::new());
    if read_manifest(&written, &mut problems).is_none() || problems.has_errors() {
        return Err(problems);
    }
    write_atomically(&file, written.text().as_bytes())?;
    Ok(true)
}

fn declaration(component: &Description) -> Result<Value, String> {
    let marker = component.marker.as_ref().map(marker).transpose()?;
    let words = |words: &[String]| list(words.iter().map(String::as_str));
    Ok(Value::Object(members([
        ("label", unless(&component.label, &title(&component.kind))),
        ("tooltip", unless(&component.doc, "")),
        ("marker", marker),
        ("fields", stated(fields(&component.fields, &Fields::new())?)),
        ("inputs", words(&component.inputs)),
        ("outputs", words(&component.outputs)),
    ])))
}

fn marker(marker: &Marker) -> Result<Value, String> {
    let volume = match &marker.volume {
        None => None,
        Some(Volume::Scale) => Some(true.into()),
        Some(Volume::Field(key)) => Some(key.clone().into()),
        Some(Volume::Region) => return Err("only the engine's markers are regions".into()),
    };
    Ok(Value::Object(members([
        ("icon", Some(marker.icon.clone().into())),
        ("color", marker.color.as_ref().map(FieldType::to_value)),
        ("volume", volume),
    ])))
}

/// A group has no default in a file, so what `defaults` states of its members goes to them.
fn fields(described: &[FieldDescription], defaults: &Fields) -> Result<Fields, String> {
    let one = |it: &FieldDescription| {
        let default = defaults.get(&it.key).unwrap_or(&it.default);
        let field = field(it, default).map_err(|why| format!("in \"{}\", {why}", it.key))?;
        Ok((it.key.clone(), Value::Object(field)))
    };
    described.iter().map(one).collect()
}

fn field(field: &FieldDescription, default: &Value) -> Result<Fields, String> {
    let is_plainest = *default == field.kind.plainest();
    if *default == Value::Null && !is_plainest {
        return Err("only an asset, a slot or an object can be unset: give it a default".into());
    }
    let is_group = matches!(field.kind, FieldKind::Group(_));
    let hints = &field.hints;
    let when = hints.when.as_ref().map(|(key, values)| {
        Value::Object(members([(key.as_str(), Some(Value::List(values.clone())))]))
    });
    let takes = TAKEN.iter().filter(|(_, kind)| hints.takes.contains(kind));
    let mut all = kind(&field.kind, default)?;
    let rest = members([
        (
            "default",
            (!is_plainest && !is_group).then(|| default.clone()),
        ),
        ("unit", hints.unit.as_deref().map(Value::from)),
        ("when", when),
        ("takes", list(takes.map(|(word, _)| *word))),
        ("label", unless(&field.label, &title(&field.key))),
        ("tooltip", unless(&field.doc, "")),
    ]);
    all.0.extend(rest.0);
    Ok(all)
}

/// `type`, and the keys that go with it.
fn kind(of: &FieldKind, default: &Value) -> Result<Fields, String> {
    let none = NumberRange::default();
    let (word, range, more) = match of {
        FieldKind::Bool => ("bool", none, None),
        FieldKind::Number { range } => ("number", *range, None),
        FieldKind::Integer { range } => ("integer", *range, None),
        FieldKind::Text => ("text", none, None),
        FieldKind::Vector { length, range } => {
            ("vector", *range, Some(("length", (*length as u32).into())))
        }
        FieldKind::Color => ("color", none, None),
        FieldKind::Choice(words) => {
            let options = list(words.iter().map(String::as_str)).unwrap_or_default();
            ("choice", none, Some(("options", options)))
        }
        FieldKind::Asset => ("asset", none, None),
        FieldKind::Slot => ("slot", none, None),
        FieldKind::Object => ("object", none, None),
        FieldKind::List(element) => {
            let element = Value::Object(kind(element, &Value::Null)?);
            ("list", none, Some(("of", element)))
        }
        FieldKind::Group(group) => {
            let group = fields(group, default.as_object().unwrap_or(&Fields::new()))?;
            ("group", none, Some(("fields", Value::Object(group))))
        }
        FieldKind::OneOf(_) | FieldKind::Argument => {
            return Err(format!("a pallet has no type for {}", of.words()));
        }
    };
    let (key, value) = more.unzip();
    Ok(members([
        ("type", Some(word.into())),
        (key.unwrap_or_default(), value),
        ("min", range.min.map(Value::from)),
        ("max", range.max.map(Value::from)),
    ]))
}

fn members<const COUNT: usize>(all: [(&str, Option<Value>); COUNT]) -> Fields {
    let stated = all.into_iter().filter_map(|(key, it)| Some((key, it?)));
    stated.collect()
}

fn stated(fields: Fields) -> Option<Value> {
    (!fields.is_empty()).then_some(Value::Object(fields))
}

fn list<'a>(words: impl Iterator<Item = &'a str>) -> Option<Value> {
    let words: Vec<Value> = words.map(Value::from).collect();
    (!words.is_empty()).then_some(Value::List(words))
}

fn unless(text: &str, implied: &str) -> Option<Value> {
    (text != implied).then(|| text.into())
}
