//! The compiler, driven through real files.

mod authoring;
mod builds;
mod cache;
mod charts;
mod fbx;
mod fbx_file;
mod fixture;
mod gltf;
mod import_limits;
mod mappings;
mod meshopt;
mod parts;
mod quake;
mod rigs;
mod skies;
mod textures;
mod uses;
mod voxels;
