//! The preferences that dress the whole interface: its scale, its theme and its tooltips.

use halcyon::{Color, Id, Modifiers, Scheme, Ui};

use crate::{Game, Notice, Preference, Preferences, preferences};

preferences! {
    pub(crate) const PREFERENCES;
    /// How large the interface is, on top of the display's own scale. Ctrl+wheel steps it.
    pub SCALE: f32 = Preference::number("client.ui.scale", 1.0, 0.5, 3.0);
    /// The interface's colours.
    THEME: str = Preference::choice("client.ui.theme", &["dark", "light", "highContrast"]);
    /// The colour from which the accent and the tint of every surface follow. Unset, it is the theme's own.
    THEME_COLOR: Color = Preference::color("client.ui.themeColor", [0; 4]);
    /// Seconds that the pointer rests on something before its tooltip appears.
    TOOLTIP_SECONDS: f32 = Preference::number("client.editor.tooltipSeconds", 0.5, 0.0, 10.0);
    /// How opaque a tooltip's plate is.
    TOOLTIP_OPACITY: f32 = Preference::number("client.editor.tooltipOpacity", 1.0, 0.0, 1.0);
    /// The size of a tooltip's words, in pixels.
    TOOLTIP_FONT_SIZE: f32 = Preference::number("client.editor.tooltipFontSize", 15.0, 8.0, 24.0);
    /// How wide a tooltip's words run before they wrap, in pixels.
    TOOLTIP_WIDTH: f32 = Preference::number("client.editor.tooltipWidth", 280.0, 80.0, 720.0);
}

/// The scales that the wheel and the keys stop at.
const STEPS: [f64; 12] = [
    0.5, 0.67, 0.75, 0.9, 1.0, 1.1, 1.25, 1.5, 1.75, 2.0, 2.5, 3.0,
];

/// What a tooltip's plate has on both sides of its words.
const TOOLTIP_PADDING: f32 = 16.0;

/// What the theme is made from.
#[derive(Clone, Copy, PartialEq)]
struct Dress {
    scheme: Scheme,
    seed: Color,
    tooltip: [f32; 4],
}

#[derive(Default)]
struct Followed {
    dress: Option<Dress>,
    /// The bundled themes whose files have been saved since the start.
    replaced: Vec<(Scheme, halcyon::Theme)>,
    /// The part of a notch that a touchpad has scrolled so far.
    notches: f32,
}

/// Moves the interface scale up or down by a number of steps.
pub fn step_scale(game: &mut Game, steps: i32) {
    let mut scale = f64::from(game.preferences.number(&SCALE));
    for _ in 0..steps.unsigned_abs().min(STEPS.len() as u32) {
        let next = match steps > 0 {
            true => STEPS.into_iter().find(|step| *step > scale + 0.001),
            false => STEPS.into_iter().rfind(|step| *step < scale - 0.001),
        };
        scale = next.unwrap_or(scale);
    }
    game.preferences.set(&SCALE, scale);
    game.notify(
        Notice::Info,
        format!("Interface scale {:.0}%", scale * 100.0),
    );
}

/// Dresses the interface as the preferences say. Call it before any widget can take the wheel.
pub(crate) fn follow(ui: &mut Ui, game: &mut Game) {
    let is_free = !ui.input().any_button_down();
    let turned = match is_free && ui.input().modifiers() == Modifiers::CTRL {
        true => ui.take_wheel().y,
        false => 0.0,
    };
    let dress = Dress::of(&game.preferences);
    let followed = ui.memory::<Followed>(Id::new("interface"));
    let notches = followed.notches + turned;
    followed.notches = notches.fract();
    if followed.dress.replace(dress) != Some(dress) {
        let replaced = followed.replaced.iter().find(|it| it.0 == dress.scheme);
        let theme = dress.theme(replaced.map(|it| it.1.clone()));
        ui.set_theme(theme);
    }
    if notches.abs() >= 1.0 {
        step_scale(game, notches as i32);
    }
}

/// Has `theme` stand for a bundled one from now on.
#[cfg(debug_assertions)]
pub(crate) fn replace_scheme(ui: &mut Ui, scheme: Scheme, theme: halcyon::Theme) {
    let followed = ui.memory::<Followed>(Id::new("interface"));
    followed.replaced.retain(|it| it.0 != scheme);
    followed.replaced.push((scheme, theme));
    followed.dress = None;
}

/// Gives the next frame the scale that this one has ended with.
pub(crate) fn follow_scale(ui: &mut Ui, game: &Game) {
    // A slider that changed the scale under the hand that drags it would run away.
    if !ui.input().any_button_down() {
        ui.set_zoom(game.preferences.number(&SCALE));
    }
}

impl Dress {
    fn of(preferences: &Preferences) -> Self {
        let tooltip = [
            &TOOLTIP_SECONDS,
            &TOOLTIP_OPACITY,
            &TOOLTIP_FONT_SIZE,
            &TOOLTIP_WIDTH,
        ];
        Self {
            scheme: match preferences.text(&THEME) {
                "light" => Scheme::Light,
                "highContrast" => Scheme::HighContrast,
                _ => Scheme::Dark,
            },
            seed: preferences.color(&THEME_COLOR),
            tooltip: tooltip.map(|number| preferences.number(number)),
        }
    }

    fn theme(self, replaced: Option<halcyon::Theme>) -> halcyon::Theme {
        let mut theme = replaced.unwrap_or_else(|| match self.seed.alpha > 0.0 {
            true => self.scheme.with_seed(self.seed.with_alpha(1.0)),
            false => self.scheme.theme(),
        });
        let [seconds, opacity, size, width] = self.tooltip;
        theme.tooltip_seconds = seconds;
        theme.tooltip_opacity = opacity;
        theme.tooltip_text = halcyon::TextStyle::new(size, theme.tooltip_text.face);
        theme.tooltip_width = width + TOOLTIP_PADDING;
        theme
    }
}
