//! A row of an inspector: a name, and the controls that edit what it names.

use crate::{Align, Edges, Rect, Response, Role, Sense, Style, Text, Ui};

/// The room before every name for the bar, so that one lighting up moves nothing.
const GUTTER: f32 = 10.0;

/// A row of an inspector. Rows of one width line their controls up.
///
/// ```
/// use halcyon::{Property, ScalarCell};
///
/// # fn panel(ui: &mut halcyon::Ui, mass: &mut f64) {
/// let row = Property::new("Mass").tooltip("In kilograms.").marked(*mass != 1.0);
/// row.show(ui, |ui, name| {
///     let cell = ui.add(ScalarCell::new(*mass).label("Mass").handle(name));
///     *mass = cell.changed().unwrap_or(*mass);
///     name.context_menu(ui, |ui| {
///         if ui.menu_item("Reset").clicked() {
///             *mass = 1.0;
///         }
///     });
/// });
/// # }
/// ```
#[must_use = "show it with `show`"]
pub struct Property<'a, T> {
    name: T,
    tooltip: &'a str,
    marked: bool,
    accented: bool,
    faint: bool,
    name_width: Option<f32>,
}

impl<'a, T: Text> Property<'a, T> {
    /// A row with this name.
    pub fn new(name: T) -> Self {
        Self {
            name,
            tooltip: "",
            marked: false,
            accented: false,
            faint: false,
            name_width: None,
        }
    }

    /// Describes the row to a pointer that rests on its name, never over its controls.
    pub fn tooltip(mut self, tooltip: &'a str) -> Self {
        self.tooltip = tooltip;
        self
    }

    /// With `true`, lights a bar before the name, for a value that differs from its source.
    pub fn marked(mut self, marked: bool) -> Self {
        self.marked = marked;
        self
    }

    /// With `true`, sets the name in the accent, for a value that overrides what it would inherit.
    pub fn accented(mut self, accented: bool) -> Self {
        self.accented = accented;
        self
    }

    /// With `true`, sets the name faintly, for a value that nothing states.
    pub fn faint(mut self, faint: bool) -> Self {
        self.faint = faint;
        self
    }

    /// Fixes the width of the name. By default it has a little over a third of the row.
    pub fn name_width(mut self, width: f32) -> Self {
        self.name_width = Some(width);
        self
    }

    /// Shows the row. `controls` gets the name's response, to scrub by or to hang a menu on.
    #[track_caller]
    pub fn show<R>(self, ui: &mut Ui, controls: impl FnOnce(&mut Ui, &Response) -> R) -> R {
        let height = ui.theme().row_height;
        let mut row = ui.node(Role::Group, Style::row().min_height(height), Sense::NONE);
        // Weights that sum to less than one leave room over, and a fixed name has no weight.
        let share = if self.name_width.is_some() { 1.0 } else { 0.62 };
        let name = self.show_name(&mut row, height);
        row.container(Style::row().grow(share).gap(4.0), |ui| controls(ui, &name))
    }

    fn show_name(&self, ui: &mut Ui, height: f32) -> Response {
        let style = Style::new()
            .height(height)
            .align_self(Align::Start)
            .padding(Edges::new(GUTTER, 0.0, 4.0, 0.0));
        let style = self
            .name_width
            .map_or(style.grow(0.38), |width| style.width(width));
        let font = ui.theme().body;
        let mut node = ui.node(Role::Label, style, Sense::DRAG);
        let response = node.response();
        node.text(&self.name, font);
        match (self.accented, self.marked) {
            (true, true) => node.set_value("overrides, changed"),
            (true, false) => node.set_value("overrides"),
            (false, true) => node.set_value("changed"),
            (false, false) if self.faint => node.set_value("default"),
            (false, false) => {}
        }
        node.paint(
            (
                self.marked,
                self.accented,
                response.enabled() && !self.faint,
            ),
            |painter, &(marked, accented, enabled)| {
                let theme = painter.theme();
                if marked {
                    let bar = Rect::new(0.0, 4.0, 2.0, painter.rect().height() - 8.0);
                    painter.fill(bar, 1.0, theme.accent);
                }
                let ink = match (enabled, marked) {
                    (false, _) => theme.faint,
                    (true, _) if accented => theme.accent,
                    (true, true) => theme.bright,
                    (true, false) => theme.dim,
                };
                painter.text(0, painter.content(), Align::Start, ink);
            },
        );
        if !self.tooltip.is_empty() {
            response.tooltip(&mut node, self.tooltip);
        } else if node.text_size(0).x + GUTTER + 4.0 > response.rect.width() {
            response.tooltip(&mut node, &self.name);
        }
        response
    }
}

impl Ui {
    /// Shows a name and its controls. [`Property`] has the options.
    #[track_caller]
    pub fn property<R>(&mut self, name: impl Text, controls: impl FnOnce(&mut Ui) -> R) -> R {
        Property::new(name).show(self, |ui, _| controls(ui))
    }
}
