//! What a screen reader is told, as AccessKit's own consumer reads it, and what it can do.

use accesskit_consumer::{NodeRef, Tree, TreeChangeHandler};
use halcyon::accesskit::{Action, ActionData, ActionRequest, Role as Kind, Toggled};
use halcyon::{Card, Harness, Modal, Role, Row, ScalarCell, Sense, Style, TextField, Ui, vec2};

#[derive(Default)]
struct Settings {
    saves: u32,
    snaps: bool,
    name: String,
    mass: f64,
    volume: f64,
    asking: bool,
}

fn describe(ui: &mut Ui, settings: &mut Settings) {
    settings.saves += u32::from(ui.button("Save").clicked());
    settings.saves += u32::from(ui.enabled(false, |ui| ui.button("Dead")).clicked());
    ui.checkbox(&mut settings.snaps, "Snap");
    ui.add(TextField::bound(&mut settings.name).label("Name"));
    let cell = ui.add(
        ScalarCell::new(settings.mass)
            .label("Mass")
            .range(0.0..=50.0),
    );
    settings.mass = cell.committed().unwrap_or(settings.mass);
    let mut dial = ui.node(Role::Slider, Style::new().height(20.0), Sense::DRAG);
    dial.set_label("Volume");
    if let Some(volume) = dial.offer_number(settings.volume, 0.0..=10.0, 2.0) {
        settings.volume = volume;
    }
    drop(dial);
    Card::new("Light").show(ui, |ui| ui.label("Warm"));
    ui.scroll(|ui| {
        for index in 0..40 {
            ui.add(Row::new(format_args!("Row {index}")).selected(index == 1));
        }
    });
    if settings.asking {
        Modal::new("Sure?").show(ui, |ui| settings.asking = !ui.button("Yes").clicked());
    }
}

struct Deaf;

impl TreeChangeHandler for Deaf {
    fn node_added(&mut self, _: &NodeRef) {}
    fn node_updated(&mut self, _: &NodeRef, _: &NodeRef) {}
    fn focus_moved(&mut self, _: Option<&NodeRef>, _: Option<&NodeRef>) {}
    fn node_removed(&mut self, _: &NodeRef) {}
}

/// The consumer panics on any update that does not leave a sound tree.
struct Reader {
    harness: Harness<'static, Settings>,
    tree: Tree,
}

fn search<'a>(node: NodeRef<'a>, label: &str) -> Option<NodeRef<'a>> {
    let name = node.label().or(node.value());
    match name.as_deref() == Some(label) {
        true => Some(node),
        false => node.children().find_map(|child| search(child, label)),
    }
}

impl Reader {
    fn new() -> Self {
        let mut harness = Harness::new(vec2(400.0, 400.0), Settings::default(), describe);
        assert!(
            harness.ui.accessibility_update().is_none(),
            "nobody listens yet"
        );
        harness.ui.set_accessibility_active(true);
        harness.frame();
        let tree = Tree::new(harness.ui.accessibility_update().unwrap(), true);
        Self { harness, tree }
    }

    /// Returns how many nodes were sent.
    fn listen(&mut self) -> usize {
        self.harness.settle();
        self.harness.ui.accessibility_update().map_or(0, |update| {
            let count = update.nodes.len();
            self.tree.update_and_process_changes(update, &mut Deaf);
            count
        })
    }

    fn find(&self, label: &str) -> Option<NodeRef<'_>> {
        search(self.tree.state().root(), label)
    }

    fn get(&self, label: &str) -> NodeRef<'_> {
        self.find(label).expect(label)
    }

    fn ask(&mut self, label: &str, action: Action, data: Option<ActionData>) -> usize {
        let (target_node, target_tree) = self.get(label).locate();
        let request = ActionRequest {
            action,
            target_tree,
            target_node,
            data,
        };
        self.harness.ui.accessibility_action(&request);
        self.listen()
    }
}

#[test]
fn the_tree_has_roles_states_and_bounds_in_physical_pixels() {
    let mut reader = Reader::new();
    assert_eq!(reader.get("Save").role(), Kind::Button);
    assert!(reader.get("Dead").is_disabled());
    assert_eq!(reader.get("Snap").toggled(), Some(Toggled::False));
    assert_eq!(reader.get("Light").data().is_expanded(), Some(true));
    assert_eq!(reader.get("Row 0").is_selected(), Some(false));
    assert_eq!(reader.get("Row 1").is_selected(), Some(true));
    assert_eq!(
        reader.get("Row 1").parent().unwrap().role(),
        Kind::ScrollView
    );
    assert_eq!(reader.get("Volume").max_numeric_value(), Some(10.0));

    reader.harness.resize(vec2(400.0, 400.0), 2.0);
    reader.listen();
    let bounds = reader.get("Snap").bounding_box().unwrap();
    let rect = reader.harness.get("Snap").rect;
    assert_eq!(
        [bounds.y0, bounds.x1],
        [rect.min.y * 2.0, rect.max.x * 2.0].map(f64::from)
    );
}

#[test]
fn only_what_changed_is_sent() {
    let mut reader = Reader::new();
    reader.harness.hover("Save");
    assert_eq!(reader.listen(), 0);
    assert_eq!(reader.ask("Snap", Action::Click, None), 1);
    assert_eq!(reader.get("Snap").toggled(), Some(Toggled::True));
    assert!(reader.get("Snap").is_focused());

    reader.ask("Light", Action::Collapse, None);
    assert!(reader.find("Warm").is_none());
    reader.ask("Light", Action::Expand, None);
    assert!(reader.find("Warm").is_some());
}

#[test]
fn a_reader_sets_and_steps_values_and_keeps_its_focus() {
    let mut reader = Reader::new();
    reader.ask("Save", Action::Focus, None);
    for text in ["Crate", "Café", ""] {
        reader.ask(
            "Name",
            Action::SetValue,
            Some(ActionData::Value(text.into())),
        );
        assert_eq!(reader.harness.state.name, text);
    }
    for label in ["Mass", "Volume"] {
        reader.ask(
            label,
            Action::SetValue,
            Some(ActionData::NumericValue(99.0)),
        );
        reader.ask(label, Action::Decrement, None);
    }
    let Settings { mass, volume, .. } = reader.harness.state;
    assert_eq!((mass, volume), (49.0, 8.0));
    assert!(reader.get("Save").is_focused());
}

#[test]
fn a_reader_scrolls_to_a_row_without_moving_the_focus() {
    let mut reader = Reader::new();
    reader.ask("Save", Action::Focus, None);
    for label in ["Row 30", "Row 2"] {
        assert!(!reader.harness.shows(label));
        reader.ask(label, Action::ScrollIntoView, None);
        assert!(reader.harness.shows(label));
    }
    assert!(reader.get("Save").is_focused());
}

#[test]
fn nothing_disabled_or_behind_a_dialog_can_be_clicked() {
    let mut reader = Reader::new();
    reader.ask("Dead", Action::Click, None);
    reader.harness.state.asking = true;
    reader.listen();
    reader.ask("Save", Action::Click, None);
    assert_eq!(reader.harness.state.saves, 0);
    reader.ask("Yes", Action::Click, None);
    reader.ask("Save", Action::Click, None);
    assert_eq!(reader.harness.state.saves, 1);
}
