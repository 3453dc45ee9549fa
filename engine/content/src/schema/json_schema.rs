//! The JSON Schema of maps, materials and `pallet.dh`, for text editors.

use serde_json::{Map, Value as Json, json};

use super::grammar::{self, TYPES, field};
use crate::{
    Category, Component, Described, FieldDescription, FieldKind, Material, NumberRange, RecordKind,
    Registry, Value,
};

impl Registry {
    /// One JSON Schema, of draft 7, for every source file. It also marks unknown keys, of which
    /// the readers only warn.
    pub fn json_schema(&self) -> String {
        let files = ["map", "object", "avatar", "material", "pallet", "sea"];
        let types = files.map(|file| format!("dh.{file}"));
        let mut by_type = files.map(|file| when("$type", &format!("dh.{file}"), link(file)));
        // A file need not state its type, and `pallet.dh` seldom does.
        by_type[0]["else"] = json!({
            "if": { "required": ["$type"] },
            "else": {
                "if": { "required": ["id"] },
                "then": link("pallet"),
                "else": { "anyOf": [link("map"), link("material")] },
            },
        });
        let component = |description: &crate::Description| {
            let doc = "Takes away this component, which the parent map or the model gives.";
            let removed = field(Component::REMOVED, FieldKind::Bool, doc);
            let removed = FieldDescription {
                label: "Removed".into(),
                ..removed
            };
            let body = closed(members(&[&description.fields[..], &[removed]].concat()));
            (description.kind.to_string(), description.doc.clone(), body)
        };
        let mut material = file(members(&Material::description().fields));
        material["properties"]["decals"]["maxItems"] = Material::MOST_DECALS.into();
        let schema = json!({
            "$schema": "http://json-schema.org/draft-07/schema#",
            "title": "A DigitalHeaven map, object, avatar, material, sea state or pallet.dh",
            "allowComments": true,
            "allowTrailingCommas": true,
            "type": "object",
            "properties": { "$type": { "enum": types } },
            "allOf": by_type,
            "definitions": {
                "map": self.map_schema(),
                "object": link("map"),
                "avatar": link("map"),
                "material": material,
                "pallet": pallet(),
        "sea": file(members(&crate::SeaState::description().fields)),
                "record": any_record(),
                "override": part_override(),
                "component": tagged("$type", self.all(Category::Component).map(component)),
                "declaration": declaration(),
                "fields": { "type": "object", "additionalProperties": link("field") },
                "field": declared_field(),
            },
        });
        format!("{schema:#}")
    }

    fn map_schema(&self) -> Json {
        let mut schema = file(json!({
            "inherits": { "description": "The map that this one builds on.", "type": "string" },
            "materials": {
                "description": "The material slots, each with the material that it wears.",
                "type": ["object", "null"],
                "additionalProperties": of_kind(&FieldKind::Asset),
            },
            "objects": { "type": "array", "items": link("record") },
        }));
        for section in self.all(Category::Settings) {
            let mut place = &mut schema;
            for key in section.kind.split('.') {
                place = &mut place["properties"][key];
                if place.is_null() {
                    *place = nullable(closed(json!({})));
                }
            }
            place["description"] = section.doc.as_str().into();
            place["properties"] = members(&section.fields);
        }
        // Only a record that overrides an inherited one may leave out its type and its source.
        let mut placed = when("$type", "instance", json!({ "required": ["source"] }));
        placed["required"] = json!(["$type"]);
        schema["if"] = json!({ "required": ["inherits"] });
        schema["else"] = json!({ "properties": { "objects": { "items": placed } } });
        schema
    }
}

/// Without a `$type`, a record may state the keys of any.
fn any_record() -> Json {
    let cases = RecordKind::ALL.map(record);
    let keys = (cases.iter()).filter_map(|(.., schema)| schema["properties"].as_object());
    let untyped = closed(Map::from_iter(keys.flat_map(Map::clone)).into());
    let mut schema = tagged("$type", cases);
    schema["required"] = json!(["id"]);
    schema["if"] = json!({ "required": ["$type"] });
    schema["else"] = untyped;
    schema
}

fn record(kind: RecordKind) -> (String, String, Json) {
    let mut schema = stating(match kind {
        RecordKind::Instance => vec![field(
            "source",
            FieldKind::Asset,
            "The model, object, avatar or map to place.",
        )],
        _ => kind.shape_description().map_or(Vec::new(), |it| it.fields),
    });
    schema["properties"]["id"] =
        json!({ "description": "Unique in its map.", "type": "string", "minLength": 1 });
    schema["properties"][crate::terrain::Tiles::KEY] = json!({
        "description": "Names its terrain's heights in the .dh-terrain beside the map. Save writes it.",
        "type": ["string", "null"],
    });
    if kind == RecordKind::Instance {
        schema["properties"]["children"] = list(link("override"));
    }
    let doc = grammar::record_doc(kind);
    (kind.as_str().into(), doc.into(), schema)
}

fn part_override() -> Json {
    let mut schema = stating(vec![
        field("id", FieldKind::Text, "The part's id in the model."),
        field("path", FieldKind::Text, "The part's path in the model."),
    ]);
    schema["anyOf"] = json!([{ "required": ["id"] }, { "required": ["path"] }]);
    schema
}

/// An object with these fields, and all that any record may state.
fn stating(own: Vec<FieldDescription>) -> Json {
    let mut properties = members(&[own, grammar::properties()].concat());
    properties["components"] = list(link("component"));
    closed(properties)
}

fn pallet() -> Json {
    let id = json!({ "type": "string", "pattern": r"^[^:/\\]+$" });
    let mut schema = file(json!({
        "id": id,
        "dependencies": { "type": "array", "items": id },
        "components": {
            "description": "The pallet's own components, by names such as game.door.",
            "type": ["object", "null"],
            "propertyNames": { "pattern": r"^(?!dh\.|lighting\.)[^.\s]+(\.[^.\s]+)+$" },
            "additionalProperties": link("declaration"),
        },
    }));
    schema["required"] = json!(["id"]);
    schema
}

fn declaration() -> Json {
    closed(json!({
        "label": { "type": "string" },
        "tooltip": { "type": "string" },
        "fields": link("fields"),
        "inputs": words(),
        "outputs": words(),
        "marker": closed(json!({
            "icon": { "type": "string" },
            "color": of_kind(&FieldKind::Color),
            "volume": { "type": ["boolean", "string"] },
        })),
    }))
}

fn declared_field() -> Json {
    let cases = TYPES.iter().map(|entry| {
        let mut properties = json!({
            "label": { "type": "string" },
            "tooltip": { "type": "string" },
            "default": {},
            "unit": { "type": "string" },
            "takes": { "type": "array", "items": { "enum": super::TAKEN.map(|(word, _)| word) } },
            "when": { "type": "object", "minProperties": 1, "maxProperties": 1 },
        });
        for &key in entry.keys {
            properties[key] = match key {
                "length" => json!({ "enum": [2, 3, 4] }),
                "options" => words(),
                "of" => link("field"),
                "fields" => link("fields"),
                _ => json!({ "type": "number" }),
            };
        }
        let mut schema = closed(properties);
        schema["required"] = json!(entry.required.as_slice());
        (entry.word.into(), entry.holds.into(), schema)
    });
    tagged("type", cases)
}

/// An object whose member `tag` says which case it is. Each case is a word, a doc and a schema.
fn tagged(tag: &str, cases: impl IntoIterator<Item = (String, String, Json)>) -> Json {
    let (mut words, mut docs, mut branches) = (Vec::new(), Vec::new(), Vec::new());
    for (word, doc, mut schema) in cases {
        schema["properties"][tag] = json!({});
        branches.push(when(tag, &word, schema));
        words.push(word);
        docs.push(doc);
    }
    json!({
        "type": "object",
        "required": [tag],
        "properties": { tag: { "enum": words, "enumDescriptions": docs } },
        "allOf": branches,
    })
}

fn when(key: &str, word: &str, then: Json) -> Json {
    json!({ "if": { "required": [key], "properties": { key: { "const": word } } }, "then": then })
}

fn file(mut properties: Json) -> Json {
    properties["$schema"] = json!({ "type": "string" });
    properties["$type"] = json!({});
    properties["version"] = json!({ "const": 1 });
    closed(properties)
}

fn members(fields: &[FieldDescription]) -> Json {
    let member = |field: &FieldDescription| {
        let mut schema = nullable(match field.is_optional_asset() {
            true => of_kind(&FieldKind::Text),
            false => of_kind(&field.kind),
        });
        schema["title"] = field.label.as_str().into();
        if !field.doc.is_empty() {
            schema["description"] = field.doc.as_str().into();
        }
        if field.default != Value::Null {
            schema["default"] = plain(&field.default);
        }
        (field.key.to_string(), schema)
    };
    fields.iter().map(member).collect::<Map<_, _>>().into()
}

fn of_kind(kind: &FieldKind) -> Json {
    let number = |word: &str, range: &NumberRange| {
        let mut schema = json!({ "type": word });
        for (key, end) in [("minimum", range.min), ("maximum", range.max)] {
            if let Some(end) = end {
                schema[key] = plain(&end.into());
            }
        }
        schema
    };
    match kind {
        FieldKind::Bool => json!({ "type": "boolean" }),
        FieldKind::Number { range } => number("number", range),
        FieldKind::Integer { range } => number("integer", range),
        FieldKind::Text | FieldKind::Slot | FieldKind::Object => json!({ "type": "string" }),
        FieldKind::Argument => json!({ "type": ["boolean", "number", "array"] }),
        FieldKind::Asset => json!({ "type": "string", "minLength": 1 }),
        FieldKind::Vector { length, range } => json!({
            "type": "array",
            "items": number("number", range),
            "minItems": length,
            "maxItems": length,
        }),
        FieldKind::Color => of_kind(&FieldKind::Vector {
            length: 3,
            range: NumberRange::new(0.0..=1.0),
        }),
        FieldKind::Choice(words) => json!({ "type": "string", "enum": words }),
        FieldKind::OneOf(numbers) => json!({ "type": "integer", "enum": numbers }),
        FieldKind::List(element) => json!({ "type": "array", "items": of_kind(element) }),
        FieldKind::Group(fields) => closed(members(fields)),
    }
}

/// `null` is the same as not stated.
fn nullable(mut schema: Json) -> Json {
    match &mut schema["type"] {
        Json::Array(types) => types.push("null".into()),
        only => *only = json!([only, "null"]),
    }
    if let Some(Json::Array(words)) = schema.get_mut("enum") {
        words.push(Json::Null);
    }
    schema
}

fn closed(properties: Json) -> Json {
    json!({ "type": "object", "properties": properties, "additionalProperties": false })
}

fn list(items: Json) -> Json {
    json!({ "type": ["array", "null"], "items": items })
}

fn words() -> Json {
    json!({ "type": "array", "items": { "type": "string" }, "uniqueItems": true })
}

fn link(definition: &str) -> Json {
    json!({ "$ref": format!("#/definitions/{definition}") })
}

fn plain(value: &Value) -> Json {
    value.to_string().parse().unwrap_or_default()
}
