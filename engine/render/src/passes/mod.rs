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
pub(crate) mod outline;
pub(crate) mod surfaces;
pub(crate) mod tone_map;

pub(crate) const PLACEMENT_SHADER: &str = include_str!("../shaders/placement.wgsl");
const MATERIAL_SHADER: &str = concat!(
    include_str!("../shaders/material.wgsl"),
    include_str!("../shaders/stochastic.wgsl"),
    include_str!("../shaders/parallax.wgsl"),
);
