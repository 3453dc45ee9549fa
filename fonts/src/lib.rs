//! The faces and the icon font that Halcyon bundles.
//!
//! Inter and JetBrains Mono are under the SIL Open Font License 1.1, and Phosphor is under the MIT
//! licence. The texts are in this crate's `licenses` folder.

#![no_std]

pub mod icons;

/// Inter Regular, as a TrueType file.
pub static REGULAR: &[u8] = include_bytes!("../faces/Inter-Regular.ttf");
/// Inter SemiBold, as a TrueType file.
pub static BOLD: &[u8] = include_bytes!("../faces/Inter-SemiBold.ttf");
/// JetBrains Mono Regular, as a TrueType file.
pub static MONO: &[u8] = include_bytes!("../faces/JetBrainsMono-Regular.ttf");
/// Phosphor's outlined icons, as a TrueType file.
pub static ICONS_OUTLINED: &[u8] = include_bytes!("../faces/Phosphor.ttf");
/// Phosphor's filled icons, as a TrueType file.
pub static ICONS_FILLED: &[u8] = include_bytes!("../faces/Phosphor-Fill.ttf");

/// One mark of the icon font. The constants are in [`icons`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Icon {
    character: char,
    filled: bool,
}

impl Icon {
    const fn new(character: char) -> Self {
        Self {
            character,
            filled: false,
        }
    }

    /// Finds an icon by its Phosphor name, such as `"caret-down"`.
    pub fn named(name: &str) -> Option<Self> {
        let index = icons::ALL.binary_search_by_key(&name, |entry| entry.0);
        Some(icons::ALL[index.ok()?].1)
    }

    /// The same mark in the solid cut.
    #[must_use]
    pub const fn filled(self) -> Self {
        Self {
            filled: true,
            ..self
        }
    }

    /// Whether the mark comes from [`ICONS_FILLED`] rather than [`ICONS_OUTLINED`].
    pub const fn is_filled(self) -> bool {
        self.filled
    }

    /// The mark's code point, which is the same in both cuts.
    pub const fn character(self) -> char {
        self.character
    }
}
