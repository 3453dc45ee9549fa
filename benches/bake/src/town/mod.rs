//! Writes a town as a pallet: streets, furnished houses with windows, trees, rocks and lamps.

mod models;

use std::fs;
use std::path::{Path, PathBuf};

use fastrand::Rng;
use glam::{Affine3A, Quat, Vec3, vec3};
use serde_json::{Map, Value, json};

use crate::Outcome;

/// Metres from one street's middle to the next.
const BLOCK: f32 = 26.0;
/// A house's side, and the height of each of its floors.
const HOUSE: f32 = 12.0;
const STOREY: f32 = 3.0;
/// The different trees, and rocks.
const VARIANTS: u32 = 4;
const MATERIALS: [(&str, [f32; 3]); 7] = [
    ("street", [0.45, 0.45, 0.47]),
    ("stone", [0.65, 0.63, 0.6]),
    ("plaster", [0.88, 0.85, 0.78]),
    ("brick", [0.72, 0.42, 0.33]),
    ("wood", [0.55, 0.42, 0.28]),
    ("leaf", [0.35, 0.55, 0.22]),
    ("iron", [0.3, 0.3, 0.32]),
];

/// Writes the pallet, with so many blocks along each side, and gives its map's path.
pub(crate) fn write(folder: &Path, blocks: u32) -> Outcome<PathBuf> {
    let mut town = Town {
        random: Rng::with_seed(1),
        frame: Affine3A::IDENTITY,
        records: Vec::new(),
    };
    fs::create_dir_all(folder)?;
    let write = |name: &str, text: String| fs::write(folder.join(name), text);
    write("pallet.dh", json!({"id": "town"}).to_string())?;
    let (mut slots, mut library) = (Map::new(), String::new());
    for (name, tint @ [red, green, blue]) in MATERIALS {
        let file = format!("{name}.dh-mat");
        write(&file, json!({"tint": tint}).to_string())?;
        slots.insert(name.into(), file.into());
        library += &format!("newmtl {name}\nKd {red} {green} {blue}\n");
    }
    write("town.mtl", library)?;
    for variant in 0..VARIANTS {
        write(
            &format!("tree{variant}.obj"),
            models::tree(&mut town.random),
        )?;
        write(
            &format!("rock{variant}.obj"),
            models::rock(&mut town.random),
        )?;
    }
    write("urn.obj", models::urn())?;
    write("post.obj", models::post(BLOCK))?;

    let side = blocks as f32 * BLOCK;
    town.cuboid(Vec3::Y * -0.25, vec3(side, 0.5, side), "street");
    let sun = json!({"light": "directional", "intensity": 3, "color": [1, 0.96, 0.88]});
    town.light(Vec3::Y * 30.0, sun);
    for block in 0..blocks * blocks {
        let cell = vec3((block % blocks) as f32, 0.0, (block / blocks) as f32);
        town.block((cell + vec3(0.5, 0.0, 0.5)) * BLOCK - vec3(side, 0.0, side) * 0.5);
    }
    let lighting = json!({
        "sky": {"color": [0.7, 0.82, 1.0], "intensity": 0.6},
        "lightmap": {"enabled": true, "texelDensity": 3, "samples": 256, "bounces": 4},
    });
    let map = json!({"materials": slots, "lighting": lighting, "objects": town.records});
    write("town.dh-map", format!("{map:#}"))?;
    Ok(folder.join("town.dh-map"))
}

struct Town {
    random: Rng,
    /// Where what is added next stands. It turns only about Y.
    frame: Affine3A,
    records: Vec<Value>,
}

impl Town {
    fn add(&mut self, at: Vec3, mut record: Value) -> &mut Value {
        let yaw = self.frame.z_axis.x.atan2(self.frame.z_axis.z).to_degrees();
        record["id"] = format!("o{}", self.records.len()).into();
        record["position"] = json!(self.frame.transform_point3(at).to_array());
        record["rotation"] = json!([0, yaw, 0]);
        self.records.push_mut(record)
    }

    fn cuboid(&mut self, at: Vec3, size: Vec3, material: &str) {
        let record = json!({"$type": "boxBrush", "size": size.to_array(), "material": material});
        self.add(at, record);
    }

    fn model(&mut self, at: Vec3, name: &str) -> &mut Value {
        let record = json!({"$type": "instance", "source": format!("{name}.obj")});
        self.add(at, record)
    }

    fn light(&mut self, at: Vec3, mut light: Value) {
        (light["$type"], light["mode"]) = ("dh.light".into(), "baked".into());
        let record = self.add(at, json!({"$type": "object", "components": [light]}));
        record["rotation"] = json!([-50, 30, 0]);
    }

    fn lamp(&mut self, at: Vec3, intensity: f32) {
        let light = json!({"intensity": intensity, "color": [1, 0.88, 0.7], "range": 20});
        self.light(at, light);
    }

    /// Adds things in a frame that stands at a point of the present one, turned by so many degrees.
    fn within(&mut self, at: Vec3, degrees: f32, add: impl FnOnce(&mut Self)) {
        let (outer, turn) = (self.frame, Quat::from_rotation_y(degrees.to_radians()));
        self.frame = outer * Affine3A::from_rotation_translation(turn, at);
        add(self);
        self.frame = outer;
    }

    fn block(&mut self, middle: Vec3) {
        self.cuboid(middle + Vec3::Y * 0.05, vec3(21.0, 0.2, 21.0), "stone");
        self.model(middle - vec3(10.2, 0.0, 10.2), "post");
        for quarter in [0.0, 90.0, 180.0, 270.0] {
            self.within(middle, quarter, Self::verge);
        }
        let skew = self.random.f32() * 24.0 - 12.0;
        self.within(middle + Vec3::Y * 0.15, skew, Self::house);
    }

    /// One side of a block: a tree, two rocks and a street lamp.
    fn verge(&mut self) {
        self.lamp(vec3(9.0, 4.5, 10.5), 12.0);
        for (name, along) in [("tree", -5.0), ("rock", 0.0), ("rock", 5.0)] {
            let file = format!("{name}{}", self.random.u32(..VARIANTS));
            let at = vec3(along + self.random.f32() * 3.0, 0.1, 9.5);
            let turn = self.random.f32() * 360.0;
            self.within(at, turn, |town| {
                let record = town.model(Vec3::ZERO, &file);
                // As in most games, leaves cast shadows and have no texels.
                if name == "tree" {
                    record["lightmapScale"] = 0.into();
                }
            });
        }
    }

    fn house(&mut self) {
        let floors = self.random.u32(2..=4);
        let facing = if self.random.bool() {
            "brick"
        } else {
            "plaster"
        };
        for floor in 0..floors {
            let level = Vec3::Y * floor as f32 * STOREY;
            for quarter in [0.0, 90.0, 180.0, 270.0] {
                self.within(level, quarter, |town| town.room(facing));
            }
            let (ceiling, slab) = (level + Vec3::Y * (STOREY - 0.1), HOUSE + 0.4);
            self.cuboid(ceiling, vec3(slab, 0.2, slab), "plaster");
            self.lamp(level + vec3(3.0, 2.3, 3.0), 4.0);
            self.lamp(level + vec3(-3.0, 2.3, -3.0), 4.0);
        }
    }

    /// A quarter of a floor: an outer wall with three windows, a partition with a gap, and furniture.
    fn room(&mut self, facing: &str) {
        let (wall, length) = (HOUSE * 0.5 - 0.15, HOUSE - 0.3);
        self.cuboid(vec3(0.15, 0.45, wall), vec3(length, 0.9, 0.3), facing);
        self.cuboid(vec3(0.15, 2.55, wall), vec3(length, 0.5, 0.3), facing);
        for pier in [-4.95, -1.55, 1.85, 5.25] {
            self.cuboid(vec3(pier, 1.6, wall), vec3(1.5, 1.4, 0.3), facing);
        }
        for window in [-3.25, 0.15, 3.55] {
            self.cuboid(vec3(window, 1.6, wall), vec3(0.06, 1.4, 0.06), "wood");
        }
        self.cuboid(vec3(1.6, 1.4, 3.6), vec3(0.12, 2.8, 4.2), "plaster");
        self.model(vec3(4.8, 0.0, 4.8), "urn");
        let at = vec3(-1.0, 0.0, 3.5) + models::scatter(&mut self.random).with_y(0.0) * 0.7;
        let turn = self.random.f32() * 90.0;
        self.within(at, turn, |town| {
            town.cuboid(Vec3::Y * 0.75, vec3(1.6, 0.06, 0.9), "wood");
            for leg in [-0.7, 0.7] {
                town.cuboid(vec3(leg, 0.36, 0.0), vec3(0.06, 0.72, 0.7), "wood");
            }
        });
    }
}
