//! The faces and the icon font that Halcyon bundles.
