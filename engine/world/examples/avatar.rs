//! Writes the players' figure as a model for core, with its bones and three clips.
//!
//! `cargo run --example avatar [FILE]` writes it, by default as core's `models/figure.glb`.

#[path = "../src/pawn/figure/gait.rs"]
mod gait;
#[path = "../src/pawn/figure/shape.rs"]
mod shape;

use std::f32::consts::TAU;
use std::path::{Path, PathBuf};

use gait::Gait;
use glam::{Mat4, Quat, Vec3};
use serde_json::{Value, json};
use shape::{BONES, HIPS, Paint, SCARF, Skin, at};

const UNSIGNED_BYTE: u32 = 5121;
const UNSIGNED_SHORT: u32 = 5123;
const FLOAT: u32 = 5126;

/// Each with its seconds, its stride and its crouch.
const CLIPS: [(&str, f32, f32, f32); 3] = [
    ("walk", 1.1, 0.55, 0.0),
    ("run", 0.6, 1.0, 0.0),
    ("crouch", 1.0, 0.0, 1.0),
];
const KEYS: usize = 16;

fn main() -> std::io::Result<()> {
    let core = Path::new(env!("CARGO_MANIFEST_DIR")).join("../compiler/core/models/figure.glb");
    let path = std::env::args_os().nth(1).map_or(core, PathBuf::from);
    let mut file = File::default();
    let primitives = (Paint::ALL.iter().enumerate()).map(|(index, it)| file.primitive(it.0, index));
    let primitives: Vec<Value> = primitives.collect();
    let binds = BONES.map(|bone| Mat4::from_translation(-bone.2).to_cols_array());
    let document = json!({
        "asset": { "version": "2.0", "generator": "DigitalHeaven avatar" },
        "scene": 0,
        "scenes": [{ "nodes": [BONES.len(), HIPS] }],
        "nodes": nodes(),
        "meshes": [{ "name": "body", "primitives": primitives }],
        "materials": Paint::ALL.map(material),
        "skins": [{
            "joints": Vec::from_iter(0..BONES.len()),
            "inverseBindMatrices": file.floats("MAT4", &binds),
        }],
        "animations": CLIPS.map(|clip| file.clip(clip)),
        "accessors": file.accessors,
        "bufferViews": file.views,
        "buffers": [{ "byteLength": file.buffer.len() }],
    });
    let mut text = document.to_string().into_bytes();
    text.resize(text.len().next_multiple_of(4), b' ');
    let word = |number: usize| (number as u32).to_le_bytes();
    let length = 28 + text.len() + file.buffer.len();
    let header = [*b"glTF", word(2), word(length), word(text.len()), *b"JSON"];
    let binary_header = [word(file.buffer.len()), *b"BIN\0"];
    std::fs::write(
        path,
        [header.concat(), text, binary_header.concat(), file.buffer].concat(),
    )
}

fn nodes() -> Vec<Value> {
    let bones = BONES
        .iter()
        .enumerate()
        .map(|(index, &(name, parent, rest))| {
            let offset = (rest - parent.map_or(Vec3::ZERO, at)).as_dvec3();
            let mut node =
                json!({ "name": name, "translation": ((offset * 1e3).round() / 1e3).to_array() });
            let children =
                Vec::from_iter((0..BONES.len()).filter(|&it| BONES[it].1 == Some(index)));
            if !children.is_empty() {
                node["children"] = json!(children);
            }
            node
        });
    bones
        .chain([json!({ "name": "body", "mesh": 0, "skin": 0 })])
        .collect()
}

fn material((paint, color): (Paint, [u8; 3])) -> Value {
    let (name, roughness) = match paint {
        Paint::Suit => ("suit", 0.55),
        Paint::Trim => ("trim", 0.55),
        Paint::Shell => ("shell", 0.55),
        Paint::Visor => ("visor", 0.18),
    };
    let [red, green, blue] = color.map(|it| (f64::from(it) / 0.255).round() / 1e3);
    json!({
        "name": name,
        "pbrMetallicRoughness": {
            "baseColorFactor": [red, green, blue, 1.0],
            "metallicFactor": 0.0,
            "roughnessFactor": roughness,
        },
    })
}

#[derive(Default)]
struct File {
    accessors: Vec<Value>,
    views: Vec<Value>,
    buffer: Vec<u8>,
}

impl File {
    fn primitive(&mut self, paint: Paint, material: usize) -> Value {
        let Skin { corners, indices } = Skin::of(paint);
        let positions = Vec::from_iter(corners.iter().map(|it| it.position.to_array()));
        let normals = Vec::from_iter(corners.iter().map(|it| it.normal.to_array()));
        let (mut joints, mut weights) = (Vec::new(), Vec::new());
        for corner in &corners {
            let second = (corner.share * 255.0).round() as u8;
            let shares = [255 - second, second];
            let bones = [0, 1].map(|it| {
                if shares[it] > 0 {
                    corner.bones[it] as u8
                } else {
                    0
                }
            });
            joints.extend([bones, [0; 2]].concat());
            weights.extend([shares, [0; 2]].concat());
        }
        let weights = self.accessor("VEC4", UNSIGNED_BYTE, corners.len(), weights);
        self.accessors[weights]["normalized"] = json!(true);
        let bytes = indices.iter().flat_map(|&it| (it as u16).to_le_bytes());
        json!({
            "attributes": {
                "POSITION": self.floats("VEC3", &positions),
                "NORMAL": self.floats("VEC3", &normals),
                "JOINTS_0": self.accessor("VEC4", UNSIGNED_BYTE, corners.len(), joints),
                "WEIGHTS_0": weights,
            },
            "indices": self.accessor("SCALAR", UNSIGNED_SHORT, indices.len(), bytes.collect()),
            "material": material,
        })
    }

    fn clip(&mut self, (name, seconds, pace, crouch): (&str, f32, f32, f32)) -> Value {
        let keys = if pace > 0.0 { KEYS } else { 1 };
        let shares = (0..=keys).map(|key| key as f32 / keys as f32);
        let times = self.floats(
            "SCALAR",
            &Vec::from_iter(shares.clone().map(|it| [it * seconds])),
        );
        let poses = Vec::from_iter(shares.map(|share| {
            let (phase, stride, pitch) = (TAU * share, Vec3::NEG_Z * pace, 0.0);
            Gait {
                phase,
                stride,
                crouch,
                pitch,
            }
            .places()
        }));
        let hips = Vec::from_iter(poses.iter().map(|it| it[HIPS].translation.to_array()));
        let mut tracks = vec![(HIPS, "translation", self.floats("VEC3", &hips))];
        // The scarf is left to its springs.
        for (bone, (_, parent, _)) in BONES.into_iter().enumerate().take(SCARF) {
            let turns = Vec::from_iter(poses.iter().map(|places| {
                let local = parent.map_or(places[bone], |it| places[it].inverse() * places[bone]);
                Quat::from_affine3a(&local).normalize().to_array()
            }));
            tracks.push((bone, "rotation", self.floats("VEC4", &turns)));
        }
        let samplers = (tracks.iter()).map(|it| json!({ "input": times, "output": it.2 }));
        let channels = (tracks.iter().enumerate()).map(
            |(index, it)| json!({ "sampler": index, "target": { "node": it.0, "path": it.1 } }),
        );
        json!({ "name": name, "samplers": Vec::from_iter(samplers), "channels": Vec::from_iter(channels) })
    }

    fn floats<const WIDTH: usize>(&mut self, shape: &str, rows: &[[f32; WIDTH]]) -> usize {
        let bytes = rows.as_flattened().iter().flat_map(|it| it.to_le_bytes());
        let index = self.accessor(shape, FLOAT, rows.len(), bytes.collect());
        // Positions and times must state their ranges.
        for (key, pick) in [("min", f32::min as fn(f32, f32) -> f32), ("max", f32::max)] {
            let column = |column: usize| rows.iter().map(|row| row[column]).reduce(pick);
            if WIDTH <= 3 {
                self.accessors[index][key] = json!(Vec::from_iter((0..WIDTH).map(column)));
            }
        }
        index
    }

    fn accessor(&mut self, shape: &str, component: u32, count: usize, bytes: Vec<u8>) -> usize {
        let (index, start) = (self.views.len(), self.buffer.len());
        (self.views).push(json!({ "buffer": 0, "byteOffset": start, "byteLength": bytes.len() }));
        self.buffer.extend(bytes);
        self.buffer.resize(self.buffer.len().next_multiple_of(4), 0);
        (self.accessors).push(json!({ "bufferView": index, "count": count, "type": shape, "componentType": component }));
        index
    }
}
