//! Writes a node tree as binary glTF, with its textures left in the pallet's `textures` folder.

use std::collections::HashMap;
use std::rc::Rc;

use glam::{Quat, Vec3};
use serde_json::{Value, json};

use crate::materials::Material;
use crate::mesh::{Mesh, Surface};
use crate::node::Node;
use crate::texel::bytes;

const UNSIGNED_BYTE: u32 = 5121;
const UNSIGNED_SHORT: u32 = 5123;
const FLOAT: u32 = 5126;
const ARRAY_BUFFER: u32 = 34962;
const ELEMENT_ARRAY_BUFFER: u32 = 34963;

pub(crate) fn encode(roots: &[Node]) -> Vec<u8> {
    let mut file = File::default();
    let roots: Vec<usize> = roots
        .iter()
        .map(|root| file.node(root, Vec3::ZERO))
        .collect();
    let textures: Vec<Value> = (0..file.images.len())
        .map(|source| json!({ "source": source }))
        .collect();
    let mut extensions = vec!["KHR_texture_transform"];
    if file
        .materials
        .iter()
        .any(|material| material.get("extensions").is_some())
    {
        extensions.push("KHR_materials_emissive_strength");
    }
    let document = json!({
        "asset": { "version": "2.0", "generator": "DigitalHeaven sample" },
        "extensionsUsed": extensions,
        "scene": 0,
        "scenes": [{ "nodes": roots }],
        "nodes": file.nodes,
        "meshes": file.meshes,
        "materials": file.materials,
        "textures": textures,
        "images": file.images,
        "accessors": file.accessors,
        "bufferViews": file.views,
        "buffers": [{ "byteLength": file.buffer.len() }],
    });
    let mut text = document.to_string().into_bytes();
    text.resize(text.len().next_multiple_of(4), b' ');

    let word = |number: usize| {
        u32::try_from(number)
            .expect("a model is small")
            .to_le_bytes()
    };
    let length = 28 + text.len() + file.buffer.len();
    let header = [*b"glTF", word(2), word(length), word(text.len()), *b"JSON"];
    let binary_header = [word(file.buffer.len()), *b"BIN\0"];
    [header.concat(), text, binary_header.concat(), file.buffer].concat()
}

#[derive(Default)]
struct File {
    nodes: Vec<Value>,
    meshes: Vec<Value>,
    materials: Vec<Value>,
    images: Vec<Value>,
    accessors: Vec<Value>,
    views: Vec<Value>,
    buffer: Vec<u8>,
    written: HashMap<*const Mesh, usize>,
}

impl File {
    fn node(&mut self, node: &Node, parent: Vec3) -> usize {
        let offset = ((node.origin - parent).as_dvec3() * 1000.0).round() / 1000.0;
        let mut entry = json!({ "name": node.name, "translation": offset.to_array() });
        if node.yaw != 0.0 {
            entry["rotation"] = json!(Quat::from_rotation_y(node.yaw.to_radians()).to_array());
        }
        if let Some(mesh) = &node.mesh {
            entry["mesh"] = json!(self.mesh(&node.name, mesh));
        }
        let index = push(&mut self.nodes, entry);
        if !node.children.is_empty() {
            let children = node
                .children
                .iter()
                .map(|child| self.node(child, node.origin));
            let children: Vec<usize> = children.collect();
            self.nodes[index]["children"] = json!(children);
        }
        index
    }

    fn mesh(&mut self, name: &str, mesh: &Rc<Mesh>) -> usize {
        if let Some(&index) = self.written.get(&Rc::as_ptr(mesh)) {
            return index;
        }
        let primitives: Vec<Value> = mesh
            .surfaces
            .iter()
            .map(|surface| self.primitive(surface))
            .collect();
        let name = name.trim_end_matches("_01");
        let index = push(
            &mut self.meshes,
            json!({ "name": name, "primitives": primitives }),
        );
        self.written.insert(Rc::as_ptr(mesh), index);
        index
    }

    fn primitive(&mut self, surface: &Surface) -> Value {
        let mut streams: [Vec<u8>; 4] = Default::default();
        let mut numbers = HashMap::new();
        let mut indices = Vec::new();
        let (mut min, mut max) = (Vec3::MAX, Vec3::MIN);
        for vertex in &surface.corners {
            let position = vertex.position.map(snap);
            (min, max) = (min.min(position), max.max(position));
            let [red, green, blue] = bytes(vertex.color);
            let attributes = [
                floats(&position.to_array()),
                floats(&vertex.normal.map(snap).to_array()),
                floats(&vertex.uv.map(snap).to_array()),
                vec![red, green, blue, 255],
            ];
            let next = u16::try_from(numbers.len()).expect("a surface fits 16-bit indices");
            let number = numbers.entry(attributes.concat()).or_insert_with(|| {
                for (stream, attribute) in streams.iter_mut().zip(attributes) {
                    stream.extend(attribute);
                }
                next
            });
            indices.extend(number.to_le_bytes());
        }

        let [positions, normals, uvs, colors] = streams;
        let count = numbers.len();
        let position = self.accessor(positions, count, "VEC3", FLOAT);
        self.accessors[position]["min"] = json!(min.to_array());
        self.accessors[position]["max"] = json!(max.to_array());
        let color = self.accessor(colors, count, "VEC4", UNSIGNED_BYTE);
        self.accessors[color]["normalized"] = json!(true);
        json!({
            "attributes": {
                "POSITION": position,
                "NORMAL": self.accessor(normals, count, "VEC3", FLOAT),
                "TEXCOORD_0": self.accessor(uvs, count, "VEC2", FLOAT),
                "COLOR_0": color,
            },
            "indices": self.accessor(indices, surface.corners.len(), "SCALAR", UNSIGNED_SHORT),
            "material": self.material(surface.material),
        })
    }

    fn accessor(&mut self, data: Vec<u8>, count: usize, shape: &str, component: u32) -> usize {
        let view = json!({
            "buffer": 0,
            "byteOffset": self.buffer.len(),
            "byteLength": data.len(),
            "target": if shape == "SCALAR" { ELEMENT_ARRAY_BUFFER } else { ARRAY_BUFFER },
        });
        self.buffer.extend(data);
        self.buffer.resize(self.buffer.len().next_multiple_of(4), 0);
        let accessor = json!({
            "bufferView": push(&mut self.views, view),
            "count": count,
            "type": shape,
            "componentType": component,
        });
        push(&mut self.accessors, accessor)
    }

    fn material(&mut self, material: &Material) -> usize {
        let scale = [material.uv_scale(); 2];
        let mut picture = |path: String| {
            let image = json!({ "uri": format!("../{path}") });
            json!({
                "index": push_once(&mut self.images, image),
                "extensions": { "KHR_texture_transform": { "scale": scale } },
            })
        };
        let [red, green, blue] = material.tint.map(linear);
        let mut entry = json!({
            "name": material.name,
            "pbrMetallicRoughness": {
                "baseColorTexture": picture(material.texture.color_path()),
                "baseColorFactor": [red, green, blue, 1.0],
                "metallicFactor": material.metallic,
                "roughnessFactor": material.roughness,
            },
        });
        if let Some(path) = material.texture.normal_path() {
            entry["normalTexture"] = picture(path);
        }
        if material.texture.is_cutout() {
            entry["alphaMode"] = json!("MASK");
            entry["doubleSided"] = json!(true);
        }
        if material.glow > 0.0 {
            entry["emissiveFactor"] = json!([red, green, blue]);
            entry["extensions"]["KHR_materials_emissive_strength"]["emissiveStrength"] =
                json!(material.glow);
        }
        push_once(&mut self.materials, entry)
    }
}

fn push(list: &mut Vec<Value>, entry: Value) -> usize {
    list.push(entry);
    list.len() - 1
}

fn push_once(list: &mut Vec<Value>, entry: Value) -> usize {
    let known = list.iter().position(|other| *other == entry);
    known.unwrap_or_else(|| push(list, entry))
}

/// Drops rounding noise and the sign of zero, so that equal vertices are shared.
fn snap(value: f32) -> f32 {
    (value * 8192.0).round() / 8192.0 + 0.0
}

fn floats(values: &[f32]) -> Vec<u8> {
    values
        .iter()
        .flat_map(|value| value.to_le_bytes())
        .collect()
}

fn linear(srgb: f64) -> f64 {
    let value = match srgb <= 0.04045 {
        true => srgb / 12.92,
        false => ((srgb + 0.055) / 1.055).powf(2.4),
    };
    (value * 10_000.0).round() / 10_000.0
}
