//! The baker, through its public interface.
