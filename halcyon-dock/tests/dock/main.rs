//! The dock through its public interface.

mod allocation;
mod desk;
mod gestures;
mod properties;
mod rules;
mod solver;
mod spelling;
