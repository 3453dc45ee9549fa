//! Draws small scenes on a real adapter, and holds the pixels and counts to what they should be.

mod costs;
mod debug_views;
mod effects;
mod fog;
mod grid;
mod hiding;
mod lamps;
mod light;
mod material_fields;
mod outline;
mod skies;
mod studio;
mod surfaces;
mod timings;
