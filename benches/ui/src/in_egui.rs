//! The editor in egui: panels, `show_rows` and `DragValue`, and then its tessellator.

use egui::epaint::Primitive;
use egui::{
    CentralPanel, Checkbox, Context, DragValue, Event, MenuBar, Modifiers, MouseWheelSource,
    MouseWheelUnit, Panel, PointerButton, Pos2, RawInput, Rect, Response, ScrollArea, TextWrapMode,
    TouchPhase, Ui, vec2,
};

use crate::editor::{
    CONTROL_HEIGHT, Census, Document, FONT_SIZE, GAP, INSPECTOR_WIDTH, Input, LABEL_WIDTH,
    LIST_ROWS, LIST_WIDTH, MENUS, Property, Subject, WINDOW,
};

pub(crate) struct Editor {
    context: Context,
    time: f64,
}

impl Editor {
    pub(crate) fn new() -> Self {
        let context = Context::default();
        context.all_styles_mut(|style| {
            style.spacing.item_spacing = vec2(4.0, GAP);
            style.spacing.interact_size.y = CONTROL_HEIGHT;
            style.wrap_mode = Some(TextWrapMode::Extend);
            // The others' labels cannot be selected, so egui should not pay for it.
            style.interaction.selectable_labels = false;
            for font in style.text_styles.values_mut() {
                font.size = FONT_SIZE;
            }
        });
        Self { context, time: 0.0 }
    }
}

impl Subject for Editor {
    fn frame(&mut self, input: Input, document: &mut Document, mut census: Option<&mut Census>) {
        self.time += 1.0 / 60.0;
        let input = RawInput {
            screen_rect: Some(Rect::from_min_size(Pos2::ZERO, WINDOW.into())),
            time: Some(self.time),
            events: event(input).into_iter().collect(),
            ..RawInput::default()
        };
        let mut output = (self.context).run_ui(input, |ui| describe(ui, document, &mut census));
        output.textures_delta.clear();
        let shapes = std::mem::take(&mut output.shapes);
        let meshes = self.context.tessellate(shapes, output.pixels_per_point);
        let Some(census) = census else {
            std::hint::black_box(meshes);
            return;
        };
        for clipped in meshes {
            if let Primitive::Mesh(mesh) = clipped.primitive {
                for vertex in mesh.vertices {
                    let place = [vertex.pos.x, vertex.pos.y, vertex.uv.x, vertex.uv.y];
                    census.add_vertices(1, (place.map(f32::to_bits), vertex.color));
                }
            }
        }
    }
}

fn event(input: Input) -> Option<Event> {
    Some(match input {
        Input::None => return None,
        Input::Move(point) => Event::PointerMoved(point.into()),
        Input::Button(point, pressed) => Event::PointerButton {
            pos: point.into(),
            button: PointerButton::Primary,
            pressed,
            modifiers: Modifiers::NONE,
        },
        Input::Scroll(pixels) => Event::MouseWheel {
            unit: MouseWheelUnit::Point,
            delta: vec2(0.0, -pixels),
            phase: TouchPhase::Move,
            source: MouseWheelSource::Trackpad,
            modifiers: Modifiers::NONE,
        },
    })
}

fn describe(ui: &mut Ui, document: &mut Document, census: &mut Option<&mut Census>) {
    Panel::top("bar").show(ui, |ui| {
        MenuBar::new().ui(ui, |ui| {
            for menu in MENUS {
                let response = ui.menu_button(menu, |ui| ui.button("Close")).response;
                count(ui, &response, census);
            }
        });
    });
    let objects = Panel::left("objects").default_size(LIST_WIDTH);
    objects.show(ui, |ui| list(ui, &mut document.selected, census));
    let [first, second] = &mut document.inspectors;
    let panel = Panel::left("first").default_size(INSPECTOR_WIDTH);
    let first = panel.show(ui, |ui| inspector(ui, "First", first, census));
    CentralPanel::default_margins().show(ui, |ui| inspector(ui, "Second", second, census));
    if let Some(census) = census {
        (census.divider, census.row_end) = (first.response.rect.right(), first.inner);
    }
}

fn list(ui: &mut Ui, selected: &mut usize, census: &mut Option<&mut Census>) {
    ui.label("Objects");
    let area = ScrollArea::vertical().auto_shrink(false);
    area.show_rows(ui, CONTROL_HEIGHT, LIST_ROWS, |ui, rows| {
        if let Some(census) = census {
            census.first_row = rows.start;
        }
        for index in rows {
            let row = ui.selectable_label(index == *selected, format!("Object {index}"));
            if row.clicked() {
                *selected = index;
            }
            count(ui, &row, census);
        }
    });
}

/// Returns where its rows end.
fn inspector(
    ui: &mut Ui,
    title: &str,
    properties: &mut [Property],
    census: &mut Option<&mut Census>,
) -> f32 {
    ui.label(title);
    let mut row_end = 0.0;
    ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
        let number_width = ((ui.available_width() - LABEL_WIDTH - 40.0) / 3.0).floor();
        // One `Ui` for all rows, and widths from the spacing, spare egui a child `Ui` for each.
        ui.horizontal_wrapped(|ui| {
            ui.spacing_mut().interact_size.x = number_width;
            for property in properties {
                let label = ui.label(&property.name);
                count(ui, &label, census);
                ui.add_space(LABEL_WIDTH - label.rect.width());
                let checkbox = ui.add(Checkbox::without_text(&mut property.enabled));
                count(ui, &checkbox, census);
                for value in &mut property.values {
                    let number = ui.add(DragValue::new(value).fixed_decimals(2));
                    count(ui, &number, census);
                    row_end = number.rect.right();
                }
                ui.end_row();
            }
        });
    });
    row_end
}

#[inline]
fn count(ui: &Ui, widget: &Response, census: &mut Option<&mut Census>) {
    if let Some(census) = census {
        census.widgets += usize::from(ui.is_rect_visible(widget.rect));
    }
}
