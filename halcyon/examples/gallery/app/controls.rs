//! Buttons, choices, sliders and colours, as an inspector would use them.

use halcyon::{
    Align, Button, Card, Checkbox, Chip, Color, ColorPicker, ColorRow, Dropdown, NavigationRail,
    Property, Segmented, Slider, Style, Toggle, Ui, icons,
};

const INHERITED_ROUGHNESS: f64 = 0.7;
const STONES: [&str; 6] = [
    "basalt",
    "granite",
    "limestone",
    "marble",
    "sandstone",
    "slate",
];

pub(super) struct Page {
    position: [f32; 3],
    scale: [f32; 3],
    material: Option<usize>,
    tint: Color,
    roughness: f64,
    range: f64,
    collider: u8,
    simulation: u8,
    switches: [bool; 4],
    kind: usize,
    category: u8,
}

impl Default for Page {
    fn default() -> Self {
        Self {
            position: [0.0, 0.6, 1.0],
            scale: [1.0; 3],
            material: Some(2),
            tint: Color::hex(0xe0a458),
            roughness: 0.35,
            range: 12.0,
            collider: 0,
            simulation: 0,
            switches: [true, false, true, false],
            kind: 0,
            category: 1,
        }
    }
}

impl Page {
    pub(super) fn show(&mut self, ui: &mut Ui) {
        let half = Style::column().grow(1.0).gap(6.0);
        ui.container(Style::row().align(Align::Start).gap(12.0), |ui| {
            ui.container(half, |ui| self.inspector(ui));
            ui.container(half, |ui| self.choices(ui));
        });
    }

    fn inspector(&mut self, ui: &mut Ui) {
        Card::new("Transform")
            .icon(icons::ARROWS_OUT_CARDINAL)
            .of_properties()
            .show(ui, |ui| {
                Property::new("Position")
                    .tooltip("Metres from the parent. Drag a letter to scrub.")
                    .marked(self.position != [0.0; 3])
                    .show(ui, |ui, _| ui.vector("Position", &mut self.position));
                ui.property("Scale", |ui| ui.vector("Scale", &mut self.scale));
            });
        Card::new("Surface")
            .icon(icons::PALETTE)
            .of_properties()
            .show(ui, |ui| self.surface(ui));
        Card::new("Physics")
            .icon(icons::ATOM)
            .of_properties()
            .show(ui, |ui| {
                let states = [(0, "Solid"), (1, "Off"), (2, "Trigger")];
                ui.property("Collider", |ui| {
                    ui.add(Segmented::new(&mut self.collider, &states).wide())
                });
                let places = [(0, "Server"), (1, "Client"), (2, "Nowhere")];
                ui.property("Simulated on", |ui| {
                    ui.dropdown("Simulated on", &mut self.simulation, &places)
                });
                ui.property("Sleeps", |ui| {
                    ui.add(Toggle::new(&mut self.switches[0], "Sleeps").bare())
                });
                ui.property("Static", |ui| {
                    ui.add(Checkbox::new(&mut self.switches[2], "Static").bare())
                });
            });
    }

    fn surface(&mut self, ui: &mut Ui) {
        ui.property("Material", |ui| {
            let dropdown = Dropdown::new("Material", 60_000, self.material);
            self.material = dropdown.show(ui, Material).changed().or(self.material);
        });
        ui.property("Tint", |ui| {
            let row = ColorRow::new("Tint", self.tint).with_alpha();
            self.tint = ui.add(row).changed().unwrap_or(self.tint);
        });
        let row = Property::new("Roughness")
            .tooltip("The tick is the inherited value. Right-click to reset.");
        row.marked(self.roughness != INHERITED_ROUGHNESS)
            .show(ui, |ui, name| {
                let slider = Slider::new("Roughness", self.roughness, 0.0..=1.0);
                let edit = ui.add(slider.ghost(INHERITED_ROUGHNESS).with_field());
                self.roughness = edit.changed().unwrap_or(self.roughness);
                if name.context_menu(ui, |ui| ui.menu_item("Reset").clicked()) == Some(true) {
                    self.roughness = INHERITED_ROUGHNESS;
                }
            });
        ui.property("Fade distance", |ui| {
            let slider = Slider::new("Fade distance", self.range, 0.1..=1000.0);
            let edit = ui.add(slider.logarithmic().decimals(1).with_field());
            self.range = edit.changed().unwrap_or(self.range);
        });
    }

    fn choices(&mut self, ui: &mut Ui) {
        Card::new("Buttons and switches").show(ui, |ui| {
            ui.row(|ui| {
                if ui.add(Button::new("Reset all").primary()).clicked() {
                    *self = Self::default();
                }
                let centre = Button::new("Centre").icon(icons::CROSSHAIR);
                if ui.add(centre.enabled(self.position != [0.0; 3])).clicked() {
                    self.position = [0.0; 3];
                }
            });
            ui.row(|ui| {
                ui.toggle(&mut self.switches[1], "Snap");
                ui.enabled(self.switches[1], |ui| {
                    ui.checkbox(&mut self.switches[3], "To surfaces")
                });
            });
            ui.container(Style::row().wrap().gap(4.0), |ui| {
                for (index, name) in ["All", "Map", "Material", "Texture"]
                    .into_iter()
                    .enumerate()
                {
                    if ui
                        .add(Chip::new(name).selected(index == self.kind))
                        .clicked()
                    {
                        self.kind = index;
                    }
                }
            });
        });
        Card::new("Navigation rail").show(ui, |ui| {
            let rail = NavigationRail::new("Categories", &mut self.category);
            rail.style(Style::column().gap(2.0)).show(ui, |rail| {
                rail.item(0, Some(icons::FOLDER), "Workspace");
                rail.separator();
                rail.counted_item(1, Some(icons::MAP_TRIFOLD), "All maps", 24);
                rail.counted_item(2, Some(icons::STAR), "Favourites", 3);
                rail.counted_item(3, Some(icons::CLOCK), "Recent", 8);
            });
        });
        Card::new("Picker").icon(icons::EYEDROPPER).show(ui, |ui| {
            self.tint = ui
                .add(ColorPicker::new(self.tint))
                .changed()
                .unwrap_or(self.tint);
        });
    }
}

/// A name that is spelled only when it is shown or filtered.
struct Material(usize);

impl halcyon::Text for Material {
    fn write(&self, out: &mut String) {
        let (stone, variant) = (STONES[self.0 % STONES.len()], self.0 / STONES.len() + 1);
        format_args!("{stone} {variant}").write(out);
    }
}
