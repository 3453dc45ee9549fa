//! Pallets, models and pictures for the tests to compile.

use std::fs;
use std::io::Cursor;
use std::path::PathBuf;
use std::sync::Arc;

use dh_compiler::{Built, Progress, Workspace};
use dh_content::{Barcode, Diagnostics, Library, Model};
use image::{ImageFormat, RgbaImage};
use serde_json::{Value, json};

/// A workspace with the pallet `demo`, and a cache.
pub(crate) struct Project {
    root: tempfile::TempDir,
    pub(crate) workspace: Workspace,
}

impl Project {
    pub(crate) fn new() -> Self {
        let root = tempfile::Builder::new().prefix("dh é ").tempdir().unwrap();
        let workspace = Workspace::new(root.path().join("cache"), root.path().into());
        let project = Self { root, workspace };
        project.write("demo/pallet.dh", r#"{ "id": "demo" }"#);
        project
    }

    pub(crate) fn path(&self, path: &str) -> PathBuf {
        self.root.path().join(path)
    }

    pub(crate) fn write(&self, path: &str, bytes: impl AsRef<[u8]>) -> &Self {
        fs::create_dir_all(self.path(path).parent().unwrap()).unwrap();
        fs::write(self.path(path), bytes).unwrap();
        self
    }

    pub(crate) fn build(&self) -> Result<Built, Diagnostics> {
        self.workspace
            .build_folder(&self.path("demo"), &Progress::new())
    }

    /// The library of a pallet that holds this model as `a.glb`.
    pub(crate) fn compile(&self, gltf: &Gltf) -> Library {
        self.write("demo/a.glb", gltf.glb())
            .build()
            .unwrap()
            .library
    }

    pub(crate) fn refusal(&self) -> String {
        self.build().unwrap_err().to_string()
    }
}

pub(crate) fn demo(path: &str) -> Barcode {
    Barcode::new("demo", path)
}

pub(crate) fn model_of(gltf: &Gltf) -> Arc<Model> {
    Project::new().compile(gltf).model(&demo("a.glb")).unwrap()
}

#[track_caller]
pub(crate) fn assert_says(message: &str, words: &[&str]) {
    assert!(
        words.iter().all(|word| message.contains(word)),
        "{words:?} should be in: {message}"
    );
}

/// A glTF document in the making, with one buffer.
#[derive(Clone)]
pub(crate) struct Gltf {
    pub(crate) json: Value,
    pub(crate) binary: Vec<u8>,
}

impl Gltf {
    /// One node, of one triangle that faces +Z.
    pub(crate) fn triangle() -> Self {
        let json = json!({
            "asset": { "version": "2.0" },
            "nodes": [{ "name": "triangle", "mesh": 0 }],
            "meshes": [{ "primitives": [{ "attributes": { "POSITION": 0 } }] }],
            "buffers": [{}],
            "bufferViews": [],
            "accessors": [],
        });
        let binary = Vec::new();
        let mut gltf = Self { json, binary };
        gltf.floats(&[[0.0, 0.0, 0.0], [1.0, 0.0, 0.0], [0.0, 1.0, 0.0]]);
        gltf
    }

    pub(crate) fn with(mut self, key: &str, value: Value) -> Self {
        self.json[key] = value;
        self
    }

    pub(crate) fn primitive(&mut self) -> &mut Value {
        &mut self.json["meshes"][0]["primitives"][0]
    }

    pub(crate) fn push(&mut self, list: &str, value: Value) -> usize {
        let list = self.json[list].as_array_mut().unwrap();
        list.push(value);
        list.len() - 1
    }

    pub(crate) fn view(&mut self, bytes: &[u8]) -> usize {
        let view =
            json!({ "buffer": 0, "byteOffset": self.binary.len(), "byteLength": bytes.len() });
        self.binary.extend(bytes);
        self.binary.resize(self.binary.len().next_multiple_of(4), 0);
        self.push("bufferViews", view)
    }

    pub(crate) fn floats<const N: usize>(&mut self, vectors: &[[f32; N]]) -> usize {
        let view = self.view(bytemuck::cast_slice(vectors.as_flattened()));
        let (count, shape) = (vectors.len(), format!("VEC{N}"));
        self.push(
            "accessors",
            json!({ "bufferView": view, "componentType": 5126, "count": count, "type": shape }),
        )
    }

    /// Gives the triangle a material, and image 0 as texture 0.
    pub(crate) fn dressed(mut self, material: Value, image: Value) -> Self {
        self.primitive()["material"] = json!(0);
        self.with("materials", json!([material]))
            .with("textures", json!([{ "source": 0 }]))
            .with("images", json!([image]))
    }

    pub(crate) fn glb(&self) -> Vec<u8> {
        let mut json = self.json.to_string().into_bytes();
        json.resize(json.len().next_multiple_of(4), b' ');
        let word = |value: usize| (value as u32).to_le_bytes();
        let total = 28 + json.len() + self.binary.len();
        let head = [*b"glTF", word(2), word(total), word(json.len()), *b"JSON"];
        let middle = [word(self.binary.len()), *b"BIN\0"];
        [
            head.as_flattened(),
            &json,
            middle.as_flattened(),
            &self.binary,
        ]
        .concat()
    }

    /// The document as a `.gltf` whose buffer is at `uri`.
    pub(crate) fn text(&self, uri: &str) -> String {
        self.clone()
            .with("buffers", json!([{ "uri": uri }]))
            .json
            .to_string()
    }
}

/// A material whose base colour is texture 0.
pub(crate) fn textured() -> Value {
    json!({ "pbrMetallicRoughness": { "baseColorTexture": { "index": 0 } } })
}

pub(crate) fn picture(
    format: ImageFormat,
    [width, height]: [u32; 2],
    mut pixel: impl FnMut(u32, u32) -> [u8; 4],
) -> Vec<u8> {
    let picture = RgbaImage::from_fn(width, height, |x, y| pixel(x, y).into());
    let mut bytes = Cursor::new(Vec::new());
    image::DynamicImage::from(picture)
        .write_to(&mut bytes, format)
        .unwrap();
    bytes.into_inner()
}

pub(crate) fn plain_png(color: [u8; 4]) -> Vec<u8> {
    picture(ImageFormat::Png, [2, 2], |_, _| color)
}
