//! Reads where a document's triangles lie in a lightmap that another program made.

use std::collections::BTreeSet;

use serde_json::Value;

use super::container::Container;
use super::nodes;
use super::primitive::{self, Mapping};
use super::schema::{Primitive, lookup};
use crate::model::{Companions, LitTriangle};

/// For each mesh of the import, each of its triangles. One that has no coordinates is none.
pub(super) fn lit_triangles(
    bytes: &[u8],
    companions: &Companions,
) -> Result<Vec<Vec<Option<LitTriangle>>>, String> {
    let container = Container::new(bytes, companions)?;
    let meshes = &container.document.meshes;
    // A file that marks any primitive marks all that are lit, and the others' second sets are for textures.
    let mut primitives = meshes.iter().flat_map(|mesh| &mesh.primitives);
    let is_marked = primitives.any(|it| stated(it, "texCoord").is_some());
    let (nodes, _) = nodes::read(&container)?;
    let placed: BTreeSet<usize> = nodes.iter().filter_map(|node| node.mesh).collect();
    let mut all = Vec::new();
    for index in placed {
        let mut triangles = Vec::new();
        for primitive in &lookup(meshes, index, "mesh")?.primitives {
            let count = primitive::triangle_count(&container, primitive)?;
            let set = stated(primitive, "texCoord").or((!is_marked).then_some(1));
            let set = set.filter(|set| {
                primitive
                    .attributes
                    .contains_key(&format!("TEXCOORD_{set}"))
            });
            let Some(uv_set) = set.filter(|_| count > 0) else {
                triangles.extend(std::iter::repeat_n(None, count));
                continue;
            };
            let mapping = Mapping {
                uv_set,
                ..Mapping::default()
            };
            let (mesh, _) = primitive::read(&container, primitive, mapping)?;
            let page = stated(primitive, "page").unwrap_or(0);
            triangles.extend(mesh.indices.as_chunks::<3>().0.iter().map(|face| {
                let uvs = face.map(|index| mesh.vertices[index as usize].uv);
                Some(LitTriangle { page, uvs })
            }));
        }
        all.extend((!triangles.is_empty()).then_some(triangles));
    }
    Ok(all)
}

fn stated(primitive: &Primitive, key: &str) -> Option<usize> {
    let number = primitive
        .extras
        .get("lightmap")?
        .get(key)
        .and_then(Value::as_u64);
    number?.try_into().ok()
}
