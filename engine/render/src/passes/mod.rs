//! The passes of a frame, each beside its shader.

pub(crate) mod backdrop;
pub(crate) mod blended;
pub(crate) mod bloom;
pub(crate) mod cull;
pub(crate) mod debug;
pub(crate) mod depth;
mod draw_list;
mod filters;
pub(crate) mod grid;
pub(crate) mod occlusion;
pub(crate) mod order;
pub(crate) mod outline;
pub(crate) mod surfaces;
pub(crate) mod tone_map;

use crate::wgsl::{Wgsl, wgsl};

pub(crate) const PLACEMENT_SHADER: Wgsl = wgsl!("../shaders/placement.wgsl");
const MATERIAL_SHADER: Wgsl = Wgsl::Several(&[
    wgsl!("../shaders/material.wgsl"),
    wgsl!("../shaders/stochastic.wgsl"),
    wgsl!("../shaders/parallax.wgsl"),
]);
