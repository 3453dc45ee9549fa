//! The editor in Halcyon, from its stock widgets and its dock.

use halcyon::dock::{Dock, Rules};
use halcyon::{
    Checkbox, Event, Label, List, PointerButton, Primitive, Rect, Role, Row, ScalarCell, Style, Ui,
    vec2,
};

use crate::editor::{
    CONTROL_HEIGHT, Census, Document, GAP, INSPECTOR_WIDTH, Input, LABEL_WIDTH, LIST_ROWS,
    LIST_WIDTH, MENUS, Property, ROW_PITCH, Subject, WINDOW,
};

pub(crate) struct Editor {
    ui: Ui,
    dock: Dock,
    time: f64,
}

impl Editor {
    pub(crate) fn new() -> Self {
        let [list, inspector] = [LIST_WIDTH, INSPECTOR_WIDTH].map(|width| width / WINDOW[0]);
        let layout = format!("h[{list}:Objects,{inspector}:First,{inspector}:Second]");
        Self {
            ui: Ui::new(),
            dock: Dock::new(Rules::new(&layout).expect("the layout is well spelled")),
            time: 0.0,
        }
    }

    fn count(&self, census: &mut Census) {
        let rows = || (self.ui.widgets()).filter_map(|row| row.label.strip_prefix("Object "));
        let with_role = |role| self.ui.widgets().filter(move |widget| widget.role == role);
        let controls = [Role::Label, Role::CheckBox, Role::TextInput];
        census.widgets = rows().count()
            + controls.into_iter().flat_map(with_role).count()
            + MENUS.iter().filter_map(|menu| self.ui.find(menu)).count();
        census.first_row = rows().next().and_then(|row| row.parse().ok()).unwrap_or(0);
        let third_number = with_role(Role::TextInput).nth(2);
        census.row_end = third_number.map_or(0.0, |number| number.rect.max.x);
        let body = |window| self.dock.body_rect(window).unwrap_or(Rect::ZERO);
        census.divider = (body("First").max.x + body("Second").min.x) / 2.0;
        for quad in &self.ui.paint_list().primitives {
            if *quad != Primitive::EMPTY {
                let corner = [quad.bounds.min.x, quad.bounds.min.y, 0.0, 0.0];
                let contents = [corner, quad.shape, quad.color];
                census.add_vertices(4, contents.map(|four| four.map(f32::to_bits)));
            }
        }
    }
}

impl Subject for Editor {
    fn frame(&mut self, input: Input, document: &mut Document, census: Option<&mut Census>) {
        match input {
            Input::None => {}
            Input::Move(point) => self.ui.send(Event::PointerMoved(point.into())),
            Input::Button(_, pressed) => self.ui.send(Event::Button {
                button: PointerButton::Primary,
                pressed,
            }),
            Input::Scroll(pixels) => self.ui.send(Event::Scroll(vec2(0.0, -pixels))),
        }
        self.time += 1.0 / 60.0;
        self.ui.frame(WINDOW.into(), 1.0, self.time, |ui| {
            ui.bar(|ui| {
                for menu in MENUS {
                    ui.menu(menu, |ui| ui.menu_item("Close"));
                }
            });
            let mut area = ui.window_rect();
            area.cut_top(ui.theme().bar_height);
            let mut host = |ui: &mut Ui, window: &str, _: Rect| match window {
                "Objects" => list(ui, &mut document.selected),
                "First" => inspector(ui, &mut document.inspectors[0]),
                _ => inspector(ui, &mut document.inspectors[1]),
            };
            self.dock.show(ui, area, &mut host);
        });
        if let Some(census) = census {
            self.count(census);
        }
    }
}

fn list(ui: &mut Ui, selected: &mut usize) {
    let list = List::new("objects", LIST_ROWS).row_height(ROW_PITCH);
    list.show(ui, |ui, index| {
        let name = format_args!("Object {index}");
        let row = Row::new(name).selected(index == *selected);
        if ui.add(row.height(ROW_PITCH)).clicked() {
            *selected = index;
        }
    });
}

fn inspector(ui: &mut Ui, properties: &mut [Property]) {
    ui.scroll(|ui| {
        ui.container(Style::column().padding(8.0).gap(GAP), |ui| {
            for property in properties {
                ui.container(Style::row().height(CONTROL_HEIGHT).gap(4.0), |ui| {
                    ui.add(Label::new(&property.name).style(Style::new().width(LABEL_WIDTH)));
                    ui.add(Checkbox::new(&mut property.enabled, "Enabled").bare());
                    for value in &mut property.values {
                        if let Some(changed) = ui.add(ScalarCell::new(*value)).changed() {
                            *value = changed as f32;
                        }
                    }
                });
            }
        });
    });
}
