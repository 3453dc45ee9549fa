//! The colours, type and sizes that widgets draw with.

mod file;
mod scheme;
mod tone;
mod watch;

pub use file::ThemeError;
pub use scheme::Scheme;
pub use watch::ThemeFile;

use crate::{Color, TextStyle};

/// The colours, type and sizes that widgets draw with. Sizes are logical pixels.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Theme {
    /// Means "selected or changed".
    pub accent: Color,
    /// The accent under the pointer.
    pub accent_hover: Color,
    /// Ink on the accent.
    pub on_accent: Color,
    /// Behind a selected row.
    pub selection: Color,

    /// The menu bar.
    pub bar: Color,
    /// Sunk into a panel: fields and tab strips.
    pub well: Color,
    /// The ground of a pane.
    pub panel: Color,
    /// Menus, tooltips, toasts and dialogs.
    pub popup: Color,
    /// A card's body.
    pub card: Color,
    /// A row or flat item under the pointer.
    pub hover: Color,
    /// A card's heading.
    pub heading: Color,
    /// A button.
    pub control: Color,
    /// A button under the pointer.
    pub control_hover: Color,
    /// Borders and rules.
    pub line: Color,
    /// The seam between two panes.
    pub divider: Color,

    /// Disabled text and quiet marks.
    pub faint: Color,
    /// Captions.
    pub dim: Color,
    /// Ordinary text.
    pub ink: Color,
    /// Text that stands out.
    pub bright: Color,

    /// Means "unsaved or stale".
    pub warning: Color,
    /// Errors, and the close box.
    pub danger: Color,
    /// X, Y and Z.
    pub axes: [Color; 3],
    /// Colours that are easily told apart, for the lines of a plot.
    pub series: [Color; 6],
    /// Under floating things.
    pub shadow: Color,
    /// Over everything behind a dialog.
    pub scrim: Color,

    /// Ordinary text.
    pub body: TextStyle,
    /// Headings.
    pub strong: TextStyle,
    /// Fine print.
    pub small: TextStyle,
    /// Code and the console.
    pub mono: TextStyle,
    /// Words on the menu bar.
    pub bar_text: TextStyle,
    /// Tooltips.
    pub tooltip_text: TextStyle,

    /// The height of a button or field.
    pub control_height: f32,
    /// The height of a row of controls, or of a menu.
    pub row_height: f32,
    /// The height of a row in a list or tree.
    pub list_row_height: f32,
    /// The height of the menu bar and of a card's heading.
    pub bar_height: f32,
    /// The side of an icon.
    pub icon_size: f32,
    /// The corner radius of a control.
    pub radius: f32,
    /// The corner radius of a card or popup.
    pub card_radius: f32,
    /// The room between neighbouring controls.
    pub gap: f32,
    /// How long the pointer rests before a tooltip appears.
    pub tooltip_seconds: f32,
    /// The width at which a tooltip wraps.
    pub tooltip_width: f32,
    /// How opaque a tooltip's plate is, from 0 to 1.
    pub tooltip_opacity: f32,
}

impl Theme {
    /// The bundled dark theme.
    pub fn dark() -> Self {
        Scheme::Dark.theme()
    }

    /// The bundled light theme.
    pub fn light() -> Self {
        Scheme::Light.theme()
    }

    /// The bundled high-contrast theme.
    pub fn high_contrast() -> Self {
        Scheme::HighContrast.theme()
    }
}

impl Default for Theme {
    fn default() -> Self {
        Self::dark()
    }
}
