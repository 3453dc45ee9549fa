//! The baker, through its public interface.

mod tree;
