//! The content crate, tested through its public interface.
