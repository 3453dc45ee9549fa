//! The theme files that Halcyon bundles, as JSON with comments.

/// Light text on dark grounds.
pub const DARK: &str = include_str!("../dark.jsonc");

/// Dark text on light grounds.
pub const LIGHT: &str = include_str!("../light.jsonc");

/// White text on black, with strong lines.
pub const HIGH_CONTRAST: &str = include_str!("../high-contrast.jsonc");
