//! The bundled themes, each of which can grow from any seed.

use serde::Deserialize;

use super::Theme;
use super::file::File;
use crate::Color;

/// One of the bundled theme files.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Scheme {
    /// Light text on dark grounds.
    #[default]
    Dark,
    /// Dark text on light grounds.
    Light,
    /// White text on black, with strong lines.
    HighContrast,
}

impl Scheme {
    /// Every scheme.
    pub const ALL: &[Self] = &[Self::Dark, Self::Light, Self::HighContrast];

    /// Its name in a menu.
    pub fn label(self) -> &'static str {
        match self {
            Self::Dark => "Dark",
            Self::Light => "Light",
            Self::HighContrast => "High contrast",
        }
    }

    /// The theme as it is bundled.
    pub fn theme(self) -> Theme {
        File::default().over(self.file())
    }

    /// The theme in another colour. Its text stays readable whatever the seed.
    pub fn with_seed(self, seed: Color) -> Theme {
        File::of_seed(seed).over(self.file())
    }

    pub(super) fn file(self) -> File {
        let text = match self {
            Self::Dark => halcyon_themes::DARK,
            Self::Light => halcyon_themes::LIGHT,
            Self::HighContrast => halcyon_themes::HIGH_CONTRAST,
        };
        File::parse(text).expect("the bundled themes are well formed")
    }
}
