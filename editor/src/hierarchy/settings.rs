//! The Hierarchy's preferences, and the look that they come to under a theme.

use dh_engine::{Preference, Preferences, preferences};
use halcyon::{Color, Theme};

/// A colour with no opacity is unset, and follows the theme.
const UNSET: [u8; 4] = [0; 4];
const TEXT: [u8; 4] = [200, 200, 200, 255];
const ACTIVE: [u8; 4] = [255; 4];
const DISABLED: [u8; 4] = [120, 120, 120, 255];

preferences! {
    pub(super) const PREFERENCES;
    /// Whether the Hierarchy is open.
    pub(crate) OPEN: bool = Preference::switch("client.editor.hierarchyOpen", true);
    /// Whether the Hierarchy lists records under headings for their components, rather than as they are filed.
    pub(super) GROUPS: bool = Preference::switch("client.editor.hierarchyGroups", true);
    /// The height of a Hierarchy row, in interface pixels.
    ROW_HEIGHT: f32 = Preference::number("client.editor.hierarchyRowHeight", 16.0, 10.0, 48.0);
    /// A Hierarchy row's inset at each side, in interface pixels.
    ROW_PADDING: f32 = Preference::number("client.editor.hierarchyRowPadding", 4.0, 0.0, 16.0);
    /// The size of a Hierarchy row's text, in interface pixels.
    FONT_SIZE: f32 = Preference::number("client.editor.hierarchyRowFontSize", 12.0, 8.0, 44.0);
    /// The width of the column in which a click folds a Hierarchy row, in interface pixels.
    CHEVRON_WIDTH: f32 = Preference::number("client.editor.hierarchyChevronHitWidth", 18.0, 8.0, 48.0);
    /// How many component marks a Hierarchy row shows before it only counts the rest.
    CHIP_MAX: f32 = Preference::number("client.editor.hierarchyChipMax", 4.0, 0.0, MOST_CHIPS as f64);
    /// The ink of a Hierarchy row.
    TEXT_COLOR: Color = Preference::color("client.editor.hierarchyTextColor", TEXT);
    /// The ink of the active object's row in the Hierarchy.
    ACTIVE_COLOR: Color = Preference::color("client.editor.hierarchyActiveColor", ACTIVE);
    /// The ink of a Hierarchy row whose object is switched off.
    DISABLED_COLOR: Color = Preference::color("client.editor.hierarchyDisabledColor", DISABLED);
    /// The hue of what is selected. While it is transparent, the interface's accent is used.
    pub(crate) SELECTION_COLOR: Color = Preference::color("client.editor.selectionColor", UNSET);
    /// How strongly a selected Hierarchy row is washed with the selection's hue.
    SELECTION_OPACITY: f32 = Preference::number("client.editor.hierarchySelectionOpacity", 0.188, 0.0, 1.0);
    /// The mark of a model's instance or an overridden part. While it is transparent, it follows the theme.
    LINKED_COLOR: Color = Preference::color("client.editor.linkedColor", UNSET);
}

pub(super) const MOST_CHIPS: usize = 12;
/// What a row keeps for its indent, its name and the count of the chips left out, in pixels.
const KEPT_FROM_CHIPS: f32 = 146.0;
const CHIP_WIDTH: f32 = 16.0;

pub(super) struct Look {
    pub height: f32,
    pub padding: f32,
    pub text_size: f32,
    pub chevron_width: f32,
    pub chips: usize,
    pub text: Color,
    pub active: Color,
    pub disabled: Color,
    pub wash: Color,
    pub linked: Color,
}

impl Look {
    /// With no more chips than leave a name readable in a window this wide.
    pub(super) fn within(mut self, width: f32) -> Self {
        let fitting = (width - KEPT_FROM_CHIPS) / CHIP_WIDTH;
        self.chips = self.chips.min(fitting as usize);
        self
    }

    pub(super) fn read(preferences: &Preferences, theme: &Theme) -> Self {
        let unless_unset = |preference, color| {
            let chosen: Color = preferences.color(preference);
            if chosen.alpha > 0.0 { chosen } else { color }
        };
        // The default inks are made for a dark panel.
        let ink = |preference, default, on_light| {
            let chosen: Color = preferences.color(preference);
            let is_light = theme.panel.luminance() > theme.ink.luminance();
            if is_light && chosen.to_srgb() == default {
                on_light
            } else {
                chosen
            }
        };
        let hue = unless_unset(&SELECTION_COLOR, theme.accent);
        Self {
            height: preferences.number(&ROW_HEIGHT),
            padding: preferences.number(&ROW_PADDING),
            text_size: preferences.number(&FONT_SIZE),
            chevron_width: preferences.number(&CHEVRON_WIDTH),
            chips: preferences.number(&CHIP_MAX) as usize,
            text: ink(&TEXT_COLOR, TEXT, theme.ink),
            active: ink(&ACTIVE_COLOR, ACTIVE, theme.bright),
            disabled: ink(&DISABLED_COLOR, DISABLED, theme.faint),
            wash: hue.with_alpha(preferences.number(&SELECTION_OPACITY)),
            linked: unless_unset(&LINKED_COLOR, linked(theme)),
        }
    }
}

/// The theme's blue, unless that is the accent's hue: "linked" must never read as "selected".
fn linked(theme: &Theme) -> Color {
    let Color {
        red, green, blue, ..
    } = theme.accent;
    match blue > red.max(green) {
        true => Color::linear(blue, green, red, 1.0),
        false => theme.axes[2],
    }
}
