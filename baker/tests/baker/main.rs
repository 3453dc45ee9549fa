//! The baker, through its public interface.

mod closed_forms;
mod filters;
mod leaks;
mod stage;
mod tree;
mod whole_bakes;
