//! Writes small FBX files, as text and as binary.

use serde_json::{Value, json};

/// A record is `[name, [values], [records]]`.
#[derive(Default)]
pub(crate) struct Fbx {
    pub(crate) settings: Vec<Value>,
    objects: Vec<Value>,
    connections: Vec<Value>,
}

/// A record of properties, from an object of numbers and vectors.
fn properties(values: &Value) -> Vec<Value> {
    let property = |(name, value): (&String, &Value)| {
        let mut row = vec![json!(name), json!(""), json!(""), json!("")];
        row.extend(value.as_array().cloned().unwrap_or(vec![value.clone()]));
        json!(["P", row, []])
    };
    values.as_object().unwrap().iter().map(property).collect()
}

impl Fbx {
    pub(crate) fn new(settings: Value) -> Self {
        Self {
            settings: properties(&settings),
            ..Self::default()
        }
    }

    /// Adds an object such as `Model::door`, and gives its id.
    pub(crate) fn add(&mut self, name: &str, kind: &str, values: Value, more: Value) -> usize {
        let (id, class) = (self.objects.len() + 1, name.split("::").next());
        let mut records = more.as_array().unwrap().clone();
        records.push(json!(["Properties70", [], properties(&values)]));
        self.objects.push(json!([class, [id, name, kind], records]));
        id
    }

    pub(crate) fn connect(&mut self, child: usize, parent: usize) {
        self.connections
            .push(json!(["C", ["OO", child, parent], []]));
    }

    pub(crate) fn plug(&mut self, texture: usize, material: usize, property: &str) {
        self.connections
            .push(json!(["C", ["OP", texture, material, property], []]));
    }

    /// A node under `parent`, where 0 is the root, that holds `content`.
    pub(crate) fn node(
        &mut self,
        name: &str,
        parent: usize,
        content: usize,
        values: Value,
    ) -> usize {
        let id = self.add(&format!("Model::{name}"), "Mesh", values, json!([]));
        self.connect(id, parent);
        self.connect(content, id);
        id
    }

    /// A square of 100 units in the XY plane, facing +Z, with the whole of a picture on it.
    pub(crate) fn square(&mut self) -> usize {
        let corners = [0, 0, 0, 100, 0, 0, 100, 100, 0, 0, 100, 0].map(f64::from);
        let records = json!([
            ["Vertices", [corners], []],
            ["PolygonVertexIndex", [[0, 1, 2, -4]], []],
            [
                "LayerElementUV",
                [0],
                [
                    ["MappingInformationType", ["ByPolygonVertex"], []],
                    ["ReferenceInformationType", ["Direct"], []],
                    ["UV", [[0.0, 0.0, 1.0, 0.0, 1.0, 1.0, 0.0, 1.0]], []],
                ]
            ],
        ]);
        self.add("Geometry::square", "Mesh", json!({}), records)
    }

    fn records(&self) -> [Value; 4] {
        [
            json!(["FBXHeaderExtension", [], [["FBXVersion", [7400], []]]]),
            json!(["GlobalSettings", [], [["Properties70", [], self.settings]]]),
            json!(["Objects", [], self.objects]),
            json!(["Connections", [], self.connections]),
        ]
    }

    pub(crate) fn text(&self) -> Vec<u8> {
        let records: String = self.records().iter().map(text_of).collect();
        format!("; FBX 7.4.0 project file\n{records}").into()
    }

    pub(crate) fn binary(&self) -> Vec<u8> {
        let mut bytes = b"Kaydara FBX Binary  \0\x1a\0".to_vec();
        bytes.extend(7400_u32.to_le_bytes());
        for record in self.records() {
            write_record(&record, &mut bytes);
        }
        bytes.extend([0; 13]);
        bytes
    }
}

fn items(value: &Value) -> &[Value] {
    value.as_array().unwrap()
}

fn text_of(record: &Value) -> String {
    let spell = |value: &Value| match value {
        Value::Array(numbers) => {
            let list = value.to_string().replace(['[', ']'], "");
            format!("*{} {{\na: {list}\n}}", numbers.len())
        }
        Value::String(text) => format!("\"{text}\""),
        _ => value.to_string(),
    };
    let values: Vec<String> = items(&record[1]).iter().map(spell).collect();
    let head = format!("{}: {}", record[0].as_str().unwrap(), values.join(", "));
    match items(&record[2]).iter().map(text_of).collect::<String>() {
        inner if inner.is_empty() => head + "\n",
        inner => format!("{head} {{\n{inner}}}\n"),
    }
}

fn word(value: usize) -> [u8; 4] {
    (value as u32).to_le_bytes()
}

fn write_record(record: &Value, bytes: &mut Vec<u8>) {
    let (start, name) = (bytes.len(), record[0].as_str().unwrap());
    let values: Vec<u8> = items(&record[1]).iter().flat_map(binary_of).collect();
    bytes.extend([word(0), word(items(&record[1]).len()), word(values.len())].as_flattened());
    bytes.push(name.len() as u8);
    bytes.extend(name.bytes().chain(values));
    for inner in items(&record[2]) {
        write_record(inner, bytes);
    }
    if !items(&record[2]).is_empty() {
        bytes.extend([0; 13]);
    }
    let end = word(bytes.len());
    bytes[start..start + 4].copy_from_slice(&end);
}

/// An object stands for raw bytes: `{ "bytes": [1, 2] }`.
fn binary_of(value: &Value) -> Vec<u8> {
    let sized = |code: u8, bytes: &[u8]| [&[code][..], &word(bytes.len()), bytes].concat();
    let number = |value: &Value| match value.as_i64() {
        Some(whole) => whole.to_le_bytes(),
        None => value.as_f64().unwrap().to_le_bytes(),
    };
    match value {
        Value::String(text) => match text.split_once("::") {
            Some((class, name)) => sized(b'S', format!("{name}\0\x01{class}").as_bytes()),
            None => sized(b'S', text.as_bytes()),
        },
        Value::Object(raw) => {
            let bytes: Vec<u8> = serde_json::from_value(raw["bytes"].clone()).unwrap();
            sized(b'R', &bytes)
        }
        Value::Array(list) => {
            let code = if list[0].is_f64() { b'd' } else { b'l' };
            let head = [word(list.len()), word(0), word(list.len() * 8)];
            let head = [code].into_iter().chain(head.into_iter().flatten());
            head.chain(list.iter().flat_map(number)).collect()
        }
        _ => [
            &[if value.is_f64() { b'D' } else { b'L' }][..],
            &number(value),
        ]
        .concat(),
    }
}
