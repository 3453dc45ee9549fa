//! The theme files that Halcyon bundles.
