//! Writes a node tree as binary glTF, with its textures left in the pallet's `textures` folder.

use std::collections::HashMap;
use std::rc::Rc;

use glam::{Mat4, Quat, Vec3};
use serde_json::{Value, json};

use crate::materials::Material;
use crate::mesh::{Mesh, Surface};
use crate::node::Node;
use crate::rig::Rig;
use crate::texel::bytes;

const UNSIGNED_BYTE: u32 = 5121;
const UNSIGNED_SHORT: u32 = 5123;
const FLOAT: u32 = 5126;
const ARRAY_BUFFER: u32 = 34962;
const ELEMENT_ARRAY_BUFFER: u32 = 34963;

/// With a rig, every mesh follows its bones.
pub(crate) fn encode(roots: &[Node], rig: Option<&'static Rig>) -> Vec<u8> {
    let mut file = File {
        rig,
        ..File::default()
    };
    let roots: Vec<usize> = roots
        .iter()
        .map(|root| file.node(root, Vec3::ZERO))
        .collect();
    let rigging = rig.map(|rig| file.rigging(rig));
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
    let mut document = json!({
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
    if let Some([skins, animations]) = rigging {
        (document["skins"], document["animations"]) = (skins, animations);
    }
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
    rig: Option<&'static Rig>,
    /// Each node's index and origin, by its name.
    named: HashMap<String, (usize, Vec3)>,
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
            if self.rig.is_some() {
                entry["skin"] = json!(0);
            }
        }
        let index = push(&mut self.nodes, entry);
        self.named.insert(node.name.clone(), (index, node.origin));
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
        let mut places = Vec::new();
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
                places.push(position);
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
        let mut primitive = json!({
            "attributes": {
                "POSITION": position,
                "NORMAL": self.accessor(normals, count, "VEC3", FLOAT),
                "TEXCOORD_0": self.accessor(uvs, count, "VEC2", FLOAT),
                "COLOR_0": color,
            },
            "indices": self.accessor(indices, surface.corners.len(), "SCALAR", UNSIGNED_SHORT),
            "material": self.material(surface.material),
        });
        if let Some(rig) = self.rig {
            let (joints, weights): (Vec<_>, Vec<_>) = places.iter().map(|&it| rig.bind(it)).unzip();
            let joints = self.accessor(joints.concat(), count, "VEC4", UNSIGNED_BYTE);
            let weights = self.accessor(floats(&weights.concat()), count, "VEC4", FLOAT);
            primitive["attributes"]["JOINTS_0"] = json!(joints);
            primitive["attributes"]["WEIGHTS_0"] = json!(weights);
        }
        primitive
    }

    /// The file's `skins` and `animations`.
    fn rigging(&mut self, rig: &Rig) -> [Value; 2] {
        let bones: Vec<_> = rig.bones.iter().map(|&name| self.named[name]).collect();
        let unbind = |it: &(_, Vec3)| Mat4::from_translation(-it.1).to_cols_array();
        let binds: Vec<f32> = bones.iter().flat_map(unbind).collect();
        let joints: Vec<_> = bones.iter().map(|it| it.0).collect();
        let skin =
            json!({ "joints": joints, "inverseBindMatrices": self.keys(&binds, 16, "MAT4") });
        let clips = rig.clips.iter().map(|clip| {
            let input = self.keys(&clip.times().collect::<Vec<_>>(), 1, "SCALAR");
            self.accessors[input]["min"] = json!([0.0]);
            self.accessors[input]["max"] = json!([clip.seconds]);
            let (mut samplers, mut channels) = (Vec::new(), Vec::new());
            for (bone, node) in rig.bones.iter().zip(&joints) {
                let output = self.keys(&clip.turns(bone), 4, "VEC4");
                let sampler = push(&mut samplers, json!({ "input": input, "output": output }));
                let target = json!({ "node": node, "path": "rotation" });
                channels.push(json!({ "sampler": sampler, "target": target }));
            }
            json!({ "name": clip.name, "samplers": samplers, "channels": channels })
        });
        [json!([skin]), clips.collect()]
    }

    /// An accessor of numbers that are no vertices.
    fn keys(&mut self, numbers: &[f32], width: usize, shape: &str) -> usize {
        let accessor = self.accessor(floats(numbers), numbers.len() / width, shape, FLOAT);
        let view = self.views.last_mut().and_then(Value::as_object_mut);
        view.expect("the accessor has a view").remove("target");
        accessor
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
