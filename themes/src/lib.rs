//! The theme files that Halcyon bundles.

/// The dark theme, as JSON with comments.
pub const DARK: &str = include_str!("../dark.jsonc");
