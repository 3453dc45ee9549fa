//! Draws small scenes on a real adapter, and holds the pixels and counts to what they should be.

mod bakes;
mod costs;
mod debug_views;
mod effects;
mod fog;
mod grid;
mod hiding;
mod lamps;
mod light;
mod light_probes;
mod lightmaps;
mod material_fields;
mod outline;
mod reflections;
mod rigs;
mod skies;
mod studio;
mod surfaces;
mod terrain;
mod timings;
mod water;
mod water_fields;
mod water_twins;
