//! How the whole interface answers to fingers.

use halcyon::{TouchOptions, Ui};

use crate::{Preference, Preferences, preferences};

preferences! {
    pub(crate) const PREFERENCES;
    /// The side of the smallest square that a finger aims at. Smaller things answer within it.
    TARGET: f32 = Preference::number("client.ui.touchTargetMin", 44.0, 0.0, 200.0);
    /// Seconds that a finger rests to make a right click.
    LONG_PRESS: f32 = Preference::number("client.ui.longPress", 0.5, 0.05, 5.0);
}

pub(crate) fn follow(ui: &mut Ui, preferences: &Preferences) {
    let options = TouchOptions::default()
        .target(preferences.number(&TARGET))
        .hold_seconds(preferences.number(&LONG_PRESS).into());
    ui.set_touch_options(options);
}
