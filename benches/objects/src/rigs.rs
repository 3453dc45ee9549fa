//! What a frame costs with 20 rigs playing a clip, and with 200.

use std::f32::consts::TAU;
use std::fs;

use halcyon::Gpu;
use measure::{OURS, Report, Samples};
use session::{Outcome, Session, ensure};

const BONES: usize = 40;
/// The vertices around each bone.
const SIDES: usize = 24;
const FRAMES: usize = 30;
const WARM_UP: usize = 3;

pub(crate) fn run(report: &mut Report) -> Outcome {
    let gpu = Gpu::open()?;
    let mut crowds = Vec::new();
    for (name, count) in [("rigs/20", 20), ("rigs/200", 200)] {
        let session = Session::drawn_among(&gpu, &instances(count), |pallet| {
            let (document, numbers) = tentacle();
            let bytes: Vec<u8> = numbers.into_iter().flat_map(f32::to_le_bytes).collect();
            fs::write(pallet.join("tentacle.bin"), bytes)?;
            Ok(fs::write(pallet.join("tentacle.gltf"), document)?)
        })?;
        crowds.push((name, count, session, Samples::default()));
    }
    for frame in 0..WARM_UP + FRAMES {
        for (_, count, session, samples) in &mut crowds {
            if frame < WARM_UP {
                session.frame()?;
                continue;
            }
            samples.take(|| session.frame())?;
            let bent = session.client.game().view.stats().vertices_bent as usize;
            ensure(bent == *count * BONES * SIDES, "a rig stood still")?;
        }
    }
    let seconds: Vec<f64> = crowds.iter().map(|it| it.3.seconds(0.5)).collect();
    for (crowd, &own) in crowds.iter().zip(&seconds) {
        report.add(crowd.0, OURS, "seconds", own);
        report.add(crowd.0, OURS, "ratio", own / seconds[0]);
    }
    Ok(())
}

/// In rows of twenty, each at a speed of its own, so that no two share a pose.
fn instances(count: usize) -> String {
    let instance = |index: usize| {
        let (x, z, speed) = (index % 20, index / 20, 1.0 + index as f32 / 200.0);
        format!(
            r#"{{"$type": "instance", "id": "rig{index}", "source": "tentacle.gltf", "position": [{x}, 0, {z}], "components": [{{"$type": "dh.animator", "speed": {speed}}}]}},
"#
        )
    };
    (0..count).map(instance).collect()
}

/// A tube on a chain of bones that all sway: its glTF document, and the numbers of its buffer.
fn tentacle() -> (String, Vec<f32>) {
    let (mut numbers, mut accessors) = (Vec::new(), Vec::new());
    let mut add = |shape: &str, width: usize, values: Vec<f32>| {
        let (offset, count) = (numbers.len() * 4, values.len() / width);
        accessors.push(format!(
            r#"{{"bufferView": 0, "byteOffset": {offset}, "componentType": 5126, "count": {count}, "type": "{shape}"}}"#
        ));
        numbers.extend(values);
    };

    let quads = (1..BONES).flat_map(|ring| (0..SIDES).map(move |side| (ring, side)));
    let corners = quads.flat_map(|(ring, side)| {
        [(1, 0), (0, 0), (0, 1), (1, 0), (0, 1), (1, 1)]
            .map(|(down, on)| (ring - down) * SIDES + (side + on) % SIDES)
    });
    // An index is a whole number, which travels among the floats by its bits.
    let indices = corners.map(|it| f32::from_bits(it as u32)).collect();
    let vertices = || (0..BONES * SIDES).map(|it| ((it / SIDES) as f32, (it % SIDES) as f32));
    let outward = |side: f32| (side / SIDES as f32 * TAU).sin_cos();
    let place =
        |(ring, side): (f32, f32)| [outward(side).1 * 0.1, ring * 0.05, outward(side).0 * 0.1];
    let normal = |(_, side): (f32, f32)| [outward(side).1, 0.0, outward(side).0];
    let joints = |(ring, _): (f32, f32)| [ring, (ring - 1.0).max(0.0), 0.0, 0.0];
    let bind = |bone: usize| glam::Mat4::from_translation(glam::Vec3::Y * bone as f32 * -0.05);
    // It never passes through its rest pose, nor the same pose twice, in which nothing would be bent.
    let sway = [0.01, 0.02, 0.03].map(|z| [0.0, 0.0, z, 1.0]);
    add("VEC3", 3, vertices().flat_map(place).collect());
    add("VEC3", 3, vertices().flat_map(normal).collect());
    add("VEC4", 4, vertices().flat_map(joints).collect());
    add("VEC4", 4, [0.5, 0.5, 0.0, 0.0].repeat(BONES * SIDES));
    add(
        "MAT4",
        16,
        (0..BONES).flat_map(|it| bind(it).to_cols_array()).collect(),
    );
    add("SCALAR", 1, vec![0.0, 1.0, 2.0]);
    add("VEC4", 4, sway.concat());
    add("SCALAR", 1, indices);
    accessors[7] = accessors[7].replace("\"componentType\": 5126", "\"componentType\": 5125");

    let list = |item: &dyn Fn(usize) -> String| Vec::from_iter((1..=BONES).map(item)).join(", ");
    let bones = list(&|node| {
        let children = Vec::from_iter((node < BONES).then_some(node + 1));
        format!(r#"{{"name": "b", "translation": [0, 0.05, 0], "children": {children:?}}}"#)
    });
    let channels = list(&|node| {
        format!(r#"{{"sampler": 0, "target": {{"node": {node}, "path": "rotation"}}}}"#)
    });
    let (joints, accessors) = (list(&|node| node.to_string()), accessors.join(", "));
    let length = numbers.len() * 4;
    let document = format!(
        r#"{{"asset": {{"version": "2.0"}},
"nodes": [{{"name": "skin", "mesh": 0, "skin": 0}}, {bones}],
"skins": [{{"joints": [{joints}], "inverseBindMatrices": 4}}],
"meshes": [{{"primitives": [{{"attributes": {{"POSITION": 0, "NORMAL": 1, "JOINTS_0": 2, "WEIGHTS_0": 3}}, "indices": 7}}]}}],
"animations": [{{"name": "sway", "samplers": [{{"input": 5, "output": 6}}], "channels": [{channels}]}}],
"accessors": [{accessors}],
"bufferViews": [{{"buffer": 0, "byteLength": {length}}}],
"buffers": [{{"uri": "tentacle.bin", "byteLength": {length}}}]}}"#
    );
    (document, numbers)
}
