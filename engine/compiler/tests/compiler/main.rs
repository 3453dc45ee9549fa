//! The compiler, driven through real files.

mod authoring;
mod builds;
mod cache;
mod fixture;
mod gltf;
mod parts;
mod textures;
