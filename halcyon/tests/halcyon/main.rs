//! Halcyon through its public interface.

mod text;
