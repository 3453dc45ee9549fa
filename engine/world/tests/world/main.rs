//! The world's tests, through its public interface.

mod colliders;
mod costs;
mod edits;
mod fields;
mod filing;
mod fixtures;
mod grip;
mod lines;
mod logic;
mod materials;
mod network;
mod parts;
mod pawn;
mod pending;
mod picking;
mod platforms;
mod props;
mod random;
mod removing;
mod revisions;
mod room;
mod round_trip;
mod sources;
mod storm;
mod together;
mod wire;
