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
