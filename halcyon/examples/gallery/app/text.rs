//! Text in several sizes, faces and scripts, and the widgets that select and edit it.

use halcyon::{Align, Card, Label, ScalarCell, Style, TextArea, TextField, Ui, icons};

const SCRIPTS: [(&str, &str); 6] = [
    ("Latin", "Façade, Straße, Łódź"),
    ("Cyrillic", "Внутренний двор"),
    ("Arabic", "الغرفة 12 في Courtyard"),
    ("Devanagari", "आँगन की बत्तियाँ"),
    ("Chinese", "庭院里的灯"),
    ("Emoji", "🏰 🌲 💡 👩‍🚀"),
];

const NOTES: &str = "The east gate opens when both levers are down. Keep the lamps by the well \
                     dim, so that the player looks up at the tower.\n\nالبوابة 2 تفتح بعد 30 ثانية\n\
                     Try the stairs again with the taller crate.";

pub(super) struct Page {
    name: String,
    search: String,
    position: [f64; 3],
    notes: String,
    listing: String,
}

impl Default for Page {
    fn default() -> Self {
        let line = |index| format!("lamp_{index:04}.intensity = {}\n", 400 + index * 37 % 900);
        Self {
            name: "East gate".to_owned(),
            search: String::new(),
            position: [12.5, 0.0, -3.25],
            notes: NOTES.to_owned(),
            listing: (0..10_000).map(line).collect(),
        }
    }
}

impl Page {
    pub(super) fn show(&mut self, ui: &mut Ui) {
        let column = Style::column().grow(1.0).gap(8.0);
        ui.container(Style::row().align(Align::Start).gap(8.0), |ui| {
            ui.container(column, |ui| {
                Card::new("Sizes and faces").show(ui, faces);
                Card::new("Scripts").show(ui, scripts);
                Card::new("Labels").show(ui, labels);
            });
            ui.container(column, |ui| {
                Card::new("Fields").show(ui, |ui| self.fields(ui));
                Card::new("Notes").show(ui, |ui| {
                    ui.add(
                        TextArea::bound(&mut self.notes)
                            .label("Level notes")
                            .rows(7),
                    );
                });
                Card::new("Ten thousand lines").show(ui, |ui| {
                    let listing = TextArea::bound(&mut self.listing).label("Listing");
                    ui.add(listing.mono().unwrapped().rows(10));
                });
            });
        });
    }

    fn fields(&mut self, ui: &mut Ui) {
        ui.add(TextField::bound(&mut self.name).label("Name"));
        let search = TextField::bound(&mut self.search).placeholder("Search");
        ui.add(search.icon(icons::MAGNIFYING_GLASS));
        ui.row(|ui| {
            for (axis, value) in self.position.iter_mut().enumerate() {
                let cell = ui.add(ScalarCell::new(*value).axis(axis));
                *value = cell.changed().unwrap_or(*value);
            }
        });
    }
}

fn faces(ui: &mut Ui) {
    for size in [24.0, 16.0, 12.0, 10.0] {
        ui.add(Label::new(format_args!("Courtyard at {size} px")).size(size));
    }
    ui.add(Label::new("Bold, for headings").bold());
    ui.add(Label::new("mono -> 0O 1lI {x: 2400}").mono());
}

fn scripts(ui: &mut Ui) {
    for (name, sample) in SCRIPTS {
        ui.row(|ui| {
            ui.add(Label::new(name).dim().style(Style::new().width(80.0)));
            ui.add(Label::new(sample).selectable());
        });
    }
}

fn labels(ui: &mut Ui) {
    let wrapped = "This label wraps to its card. Drag across it or double-click a word, and Ctrl+C \
                   copies the selection.";
    ui.add(Label::new(wrapped).wrap().selectable());
    let cut = "This one is cut where its card ends, and resting the pointer on it shows the rest \
               of what it has to say, however long that is.";
    ui.add(Label::new(cut).dim());
}
