//! The sizes past which an input is refused, before memory is spent on it.

/// Bytes in one source file.
pub(crate) const FILE_BYTES: u64 = 2 << 30;
/// Triangles in one model's meshes.
pub(crate) const TRIANGLES: usize = 50_000_000;
/// Parts in one model.
pub(crate) const PARTS: usize = 1_000_000;
/// Nodes from a model's root to its deepest leaf.
pub(crate) const NODE_DEPTH: usize = 256;
/// Maps that one map inherits from, one through another.
pub(crate) const INHERITANCE_DEPTH: usize = 32;
/// Pixels along a picture's side.
pub(crate) const PICTURE_SIDE: u32 = 16_384;

pub(crate) fn check_triangles(count: usize) -> Result<(), String> {
    if count > TRIANGLES {
        return Err(format!(
            "it has more than {TRIANGLES} triangles, the most that a model may"
        ));
    }
    Ok(())
}
