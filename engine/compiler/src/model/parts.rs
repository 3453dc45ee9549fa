//! Makes a model's part table: a path and an id for each node, both unique.
//!
//! The path comes from names alone and the id from shape and place alone. An override carries both,
//! so it finds its part after a new export has changed either.

use dh_content::Part;
use dh_geometry::Mesh;
use rustc_hash::{FxHashMap, FxHashSet};

use super::Node;
use crate::limits;

/// Positions are compared to a tenth of a millimetre, so that an exporter's noise changes no id.
const STEPS_PER_METRE: f64 = 10_000.0;

/// `shapes` has the [`shape_of`] each mesh. The nodes come parents first.
pub(super) fn table(nodes: Vec<Node>, shapes: &[u64]) -> Vec<Part> {
    let ids = local_ids(&nodes, shapes);
    let paths = paths(&nodes, &ids);
    let rows = nodes.into_iter().zip(ids).zip(paths);
    rows.map(|((node, id), path)| Part {
        name: node.name.as_deref().unwrap_or(&id).into(),
        id: id.into(),
        path: path.into(),
        parent: node.parent.map(|parent| parent as u32),
        transform: node.transform,
        mesh: node.mesh.map(|mesh| mesh as u32),
        components: node.components,
    })
    .collect()
}

/// A path repeats the names above it, so a few long names over many nodes could fill the memory.
pub(super) fn check_paths(nodes: &[Node]) -> Result<(), String> {
    let mut lengths: Vec<u64> = Vec::with_capacity(nodes.len());
    for node in nodes {
        let above = node.parent.map_or(0, |parent| lengths[parent] + 1);
        lengths.push(above + node.name.as_ref().map_or(10, String::len) as u64);
    }
    let most = limits::PATH_BYTES as u64;
    limits::check(lengths.iter().sum(), most, "bytes in its parts' paths")
}

/// A fingerprint of a mesh's triangles that does not depend on their order, nor on how their
/// vertices are shared.
pub(super) fn shape_of(mesh: &Mesh) -> u64 {
    let corners = mesh.triangles().flatten();
    corners.fold(0, |sum: u64, corner| {
        sum.wrapping_add(corner.to_array().map(rounded).into_iter().fold(1, mix))
    })
}

fn local_ids(nodes: &[Node], shapes: &[u64]) -> Vec<String> {
    // A node with no mesh is known by the least of its children's fingerprints, which a new child
    // seldom changes.
    let mut least_child = vec![u64::MAX; nodes.len()];
    let mut prints = vec![0; nodes.len()];
    for (index, node) in nodes.iter().enumerate().rev() {
        let content = node.mesh.map_or(least_child[index], |mesh| shapes[mesh]);
        let placed = node
            .transform
            .to_cols_array()
            .map(rounded)
            .into_iter()
            .fold(content, mix);
        prints[index] =
            (node.components.iter()).fold(placed, |print, it| mix_text(print, &it.kind));
        if let Some(parent) = node.parent {
            least_child[parent] = least_child[parent].min(prints[index]);
        }
    }

    let twins = tally(prints.iter());
    let mut taken: FxHashMap<u64, u64> = FxHashMap::default();
    let mut used = FxHashSet::default();
    let mut ids = Vec::with_capacity(nodes.len());
    for (node, &print) in nodes.iter().zip(&prints) {
        // Nodes alike in shape and place can be told apart only by name, and then only by order.
        let print = match twins[&print] {
            1 => print,
            _ => mix_text(print, node.name.as_deref().unwrap_or_default()),
        };
        let ordinal = taken.entry(print).or_default();
        let id = loop {
            *ordinal += 1;
            let id = mix(print, *ordinal) >> 24;
            if used.insert(id) {
                break id;
            }
        };
        ids.push(format!("{id:010x}"));
    }
    ids
}

fn paths(nodes: &[Node], ids: &[String]) -> Vec<String> {
    // With these three escaped, no name can pass for a deeper path or for a twin's suffix.
    let escape = |name: &str| {
        name.replace('%', "%25")
            .replace('/', "%2F")
            .replace('~', "%7E")
    };
    let segments: Vec<String> = (nodes.iter().zip(ids))
        .map(|(node, id)| escape(node.name.as_deref().unwrap_or(id)))
        .collect();
    let siblings = tally(nodes.iter().map(|node| node.parent).zip(&segments));

    let mut paths: Vec<String> = Vec::with_capacity(nodes.len());
    for ((node, segment), id) in nodes.iter().zip(&segments).zip(ids) {
        let above = node
            .parent
            .map_or(String::new(), |parent| format!("{}/", paths[parent]));
        paths.push(match siblings[&(node.parent, segment)] {
            1 => format!("{above}{segment}"),
            _ => format!("{above}{segment}~{id}"),
        });
    }
    paths
}

fn tally<T: Eq + std::hash::Hash>(items: impl Iterator<Item = T>) -> FxHashMap<T, usize> {
    let mut counts = FxHashMap::default();
    items.for_each(|item| *counts.entry(item).or_default() += 1);
    counts
}

fn rounded(value: f32) -> u64 {
    // The odd offset keeps round numbers such as 1/32 away from the boundary between two steps.
    ((f64::from(value) * STEPS_PER_METRE + 0.43).floor() as i64).cast_unsigned()
}

/// SplitMix64's finaliser. Ids are saved in users' maps, so this must never change.
fn mix(state: u64, value: u64) -> u64 {
    let mut bits = (state.rotate_left(23) ^ value).wrapping_add(0x9e37_79b9_7f4a_7c15);
    bits = (bits ^ bits >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    bits = (bits ^ bits >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
    bits ^ bits >> 31
}

fn mix_text(state: u64, text: &str) -> u64 {
    text.bytes().map(u64::from).fold(state, mix)
}
