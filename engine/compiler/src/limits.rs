//! The sizes past which an input is refused, before memory is spent on it.

/// Bytes in one source file.
pub(crate) const FILE_BYTES: u64 = 2 << 30;
/// Triangles in one model's meshes.
pub(crate) const TRIANGLES: usize = 50_000_000;
/// Vertices in one model's meshes.
pub(crate) const VERTICES: usize = 3 * TRIANGLES;
/// Bytes that one model's compressed buffers unpack to; and, apart, bytes in its embedded pictures.
pub(crate) const UNPACKED_BYTES: u64 = 4 << 30;
/// Pixels in one model's embedded pictures.
pub(crate) const EMBEDDED_PIXELS: u64 = 4 << 30;
/// Bytes in the paths of one model's parts.
pub(crate) const PATH_BYTES: usize = 1 << 30;
/// Parts in one model.
pub(crate) const PARTS: usize = 1_000_000;
/// Nodes from a model's root to its deepest leaf.
pub(crate) const NODE_DEPTH: usize = 256;
/// Vertices in one model's meshes that have a skin or blendshapes.
pub(crate) const BENT_VERTICES: u64 = 1_000_000;
/// Vertices that one model's blendshapes move, counted for each blendshape.
pub(crate) const SHAPE_OFFSETS: u64 = 4_000_000;
/// Blendshapes of one mesh.
pub(crate) const SHAPES: u64 = 1_024;
/// Bones of one skin.
const BONES: u64 = 4_096;
/// Keys in one model's clips.
const KEYS: u64 = 50_000_000;
/// Pixels along a picture's side.
pub(crate) const PICTURE_SIDE: u32 = 16_384;
/// Pixels in a Radiance or an OpenEXR picture.
pub(crate) const FLOAT_PIXELS: u32 = PICTURE_SIDE * 8_192;
/// A sky of floats that is wider than this is halved.
pub(crate) const SKY_KEPT_SIDE: usize = 8_192;

pub(crate) fn check_triangles(count: usize) -> Result<(), String> {
    check(count as u64, TRIANGLES as u64, "triangles")
}

pub(crate) fn check_vertices(count: usize) -> Result<(), String> {
    check(count as u64, VERTICES as u64, "vertices")
}

pub(crate) fn check_parts(count: usize) -> Result<(), String> {
    check(count as u64, PARTS as u64, "parts")
}

/// `total` counts the bones of every skin so far.
pub(crate) fn check_bones(count: usize, total: u64) -> Result<(), String> {
    check(count as u64, BONES, "bones in a skin")?;
    check(total, PARTS as u64, "bones in all its skins")
}

pub(crate) fn check_keys(count: u64) -> Result<(), String> {
    check(count, KEYS, "keys in its clips")
}

pub(crate) fn check(count: u64, most: u64, what: &str) -> Result<(), String> {
    if count > most {
        return Err(format!(
            "it has more than {most} {what}, the most that a model may"
        ));
    }
    Ok(())
}

pub(crate) fn too_deep() -> String {
    format!("its nodes are nested more than {NODE_DEPTH} deep")
}

/// Bytes that parsing an FBX or an OBJ of this size may take. Their arrays state their own unpacked
/// sizes, and a small file must not be able to ask for all of the memory.
pub(crate) fn parsing_memory(file_bytes: usize) -> usize {
    let bytes = (file_bytes as u64 * 256 + (256 << 20)).min(16 << 30);
    usize::try_from(bytes).unwrap_or(usize::MAX)
}
