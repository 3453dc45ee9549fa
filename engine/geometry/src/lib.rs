//! Meshes, boxes, rays and their hierarchies, as pure functions.
