//! The baker, through its public interface.

mod closed_forms;
mod tree;
