//! The sizes past which input is refused.

/// The largest source file, in bytes.
pub const SOURCE_BYTES: u64 = 256 << 20;

/// The deepest nesting of lists and objects in a source file.
pub(crate) const NESTING: usize = 64;

/// The most maps or materials that one inherits from, one through another.
pub const INHERITANCE_DEPTH: usize = 32;

/// The most objects and maps that are placed one inside another.
pub(crate) const PLACING_DEPTH: usize = 32;

/// The most parts that the objects and maps placed in one file come to, nested ones included.
pub const PLACED_PARTS: usize = 1_000_000;

/// The most bytes in the paths of one object's parts.
pub(crate) const PLACED_PATH_BYTES: usize = 256 << 20;

/// The most problems listed for one file.
pub const DIAGNOSTICS: usize = 1000;

/// The largest entry of a pallet once decompressed, in bytes.
pub const ENTRY_BYTES: u64 = 4 << 30;

/// The largest table of a pallet, in bytes. A million entries take about half of it.
pub(crate) const TABLE_BYTES: u64 = 512 << 20;

/// The most texels along the side of a lightmap's page.
pub(crate) const ATLAS_SIDE: u32 = 8192;

/// The most pages of a lightmap. A zone's count once for each of its sets.
pub(crate) const ATLAS_PAGES: u32 = 256;

/// The most texels on all of those pages.
pub const ATLAS_TEXELS: u32 = 1 << 28;

/// The largest bake once decompressed, in bytes.
pub(crate) const BAKE_BYTES: u64 = 3 << 30;

/// The most bytes of tiles that one terrain has. An edit of them all, with its inverse, then fits in
/// one message.
pub const TERRAIN_BYTES: usize = 112 << 20;

/// The largest `.dh-terrain`, in bytes.
pub const TERRAIN_FILE_BYTES: u64 = 1 << 30;

/// The most light probes of a map, where a zone's count once for each of its sets.
pub const LIGHT_PROBES: u64 = 1 << 24;

/// The largest `.dh-vox`, in bytes.
pub const VOXEL_FILE_BYTES: u64 = 2 << 30;

/// The largest header of one, in bytes.
pub(crate) const VOXEL_HEADER_BYTES: u64 = 64 << 20;

/// The most entries of its palette.
pub(crate) const VOXEL_BLOCKS: usize = 65_534;

/// The most grids.
pub const VOXEL_GRIDS: usize = 4096;

/// The most cells from its origin along any axis.
pub const VOXEL_REACH: i32 = 1 << 20;

/// The most triangles of a volume that is exported.
pub(crate) const VOXEL_EXPORT_TRIANGLES: usize = 10_000_000;
