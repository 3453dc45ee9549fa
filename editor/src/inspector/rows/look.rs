//! The measures that every row shares.

use dh_engine::{Preference, Preferences, preferences};
use halcyon::{CardLook, Theme};

preferences! {
    pub(crate) const PREFERENCES;
    /// How tall every control in the Inspector is.
    pub(super) CONTROL_HEIGHT: f32 = Preference::number("client.editor.inspectorControlHeight", 20.0, 12.0, 64.0);
    /// The share of an Inspector row that its label takes.
    LABEL_FRACTION: f32 = Preference::number("client.editor.inspectorLabelFraction", 0.4, 0.1, 0.9);
    /// The least width of a label in the Inspector.
    LABEL_MIN_WIDTH: f32 = Preference::number("client.editor.inspectorLabelMinWidth", 62.0, 16.0, 240.0);
    /// The greatest share of a row that its label takes. It wins over the least width.
    LABEL_MAX_FRACTION: f32 = Preference::number("client.editor.inspectorLabelMaxFraction", 0.5, 0.1, 0.9);
    /// How tall the bar of a part of a card is.
    GROUP_BAR_HEIGHT: f32 = Preference::number("client.editor.inspectorGroupBarHeight", 24.0, 16.0, 48.0);
    /// How far a part of a card stands in from the rows around it.
    pub(super) GROUP_INSET: f32 = Preference::number("client.editor.inspectorGroupInset", 4.0, 0.0, 16.0);
    /// The room above and below a part of a card.
    pub(super) GROUP_GAP: f32 = Preference::number("client.editor.inspectorGroupGap", 3.0, 0.0, 16.0);
    /// The radius of the corners of a part of a card.
    GROUP_RADIUS: f32 = Preference::number("client.editor.inspectorGroupRadius", 4.0, 0.0, 12.0);
    /// How far a part's bar goes from its card's fill towards its card's heading.
    GROUP_BAR_TINT: f32 = Preference::number("client.editor.inspectorGroupBarTint", 0.8, 0.0, 1.0);
    /// The same, for the fill behind a part's rows.
    GROUP_BODY_TINT: f32 = Preference::number("client.editor.inspectorGroupBodyTint", 0.25, 0.0, 1.0);
    /// The cards and parts of cards that are not folded as they start, with spaces between.
    pub(super) FOLDED: str = Preference::text("client.editor.inspectorFolded", "");
}

/// What a card keeps at the two sides of its rows.
const CARD_PADDING: f32 = 11.0;

/// How a row's width is divided, at the present depth of parts.
#[derive(Clone, Copy)]
pub(super) struct Split {
    pub label: f32,
    pub controls: f32,
}

impl Split {
    pub(super) fn new(card_width: f32, preferences: &Preferences) -> Self {
        let row = (card_width - CARD_PADDING).max(0.0);
        let label = (row * preferences.number(&LABEL_FRACTION))
            .max(preferences.number(&LABEL_MIN_WIDTH))
            .min(row * preferences.number(&LABEL_MAX_FRACTION))
            .round();
        let controls = row - label;
        Self { label, controls }
    }
}

pub(super) fn of_part(theme: &Theme, preferences: &Preferences) -> CardLook {
    let tint = |amount| theme.card.mix(theme.heading, preferences.number(amount));
    CardLook {
        height: preferences.number(&GROUP_BAR_HEIGHT),
        radius: preferences.number(&GROUP_RADIUS),
        heading: tint(&GROUP_BAR_TINT),
        body: tint(&GROUP_BODY_TINT),
    }
}
