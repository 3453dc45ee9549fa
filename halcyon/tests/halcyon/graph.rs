//! The graph canvas, through real input.

use halcyon::GraphItem::{Edge, Node};
use halcyon::{
    Event, Graph, GraphEdge, GraphItem, GraphNode, GraphSource, GraphState, Harness, Key,
    PointerButton, Vec2, vec2,
};

use crate::steady::allocations;

const NAMES: [&str; 3] = ["Ore", "Bar", "Nail"];

struct Works {
    places: [Vec2; 3],
    ways: Vec<(usize, usize)>,
}

impl GraphSource for Works {
    fn node_count(&self) -> usize {
        NAMES.len()
    }

    fn node(&self, index: usize) -> GraphNode<'_> {
        let mut node = GraphNode::new(NAMES[index], self.places[index]);
        node.takes = index != 0;
        node
    }

    fn edge_count(&self) -> usize {
        self.ways.len()
    }

    fn edge(&self, index: usize) -> GraphEdge {
        GraphEdge::new(self.ways[index].0, self.ways[index].1)
    }
}

struct App {
    works: Works,
    graph: GraphState,
    is_editable: bool,
    said: Vec<String>,
}

type Shown = Harness<'static, App>;

fn shown() -> Shown {
    let app = App {
        works: Works {
            places: [vec2(0.0, 0.0), vec2(250.0, 0.0), vec2(250.0, 150.0)],
            ways: vec![(0, 1), (1, 2), (2, 1), (1, 1), (1, 9)],
        },
        graph: GraphState::default(),
        is_editable: true,
        said: Vec::new(),
    };
    let mut harness = Harness::new(vec2(800.0, 500.0), app, |ui, app: &mut App| {
        let graph = Graph::new("Works", &app.works, &mut app.graph);
        let graph = ui.add(graph.editable(app.is_editable));
        let (moved, said) = (graph.moved, &mut app.said);
        said.extend(moved.began().then(|| "began".into()));
        said.extend(moved.cancelled().then(|| "cancelled".into()));
        if let Some(offset) = moved.committed() {
            (app.graph.selected_nodes()).for_each(|node| app.works.places[node] += offset);
            said.push(format!("moved {offset}"));
        }
        said.extend(graph.connected.map(|(from, to)| format!("{from}>{to}")));
        said.extend(graph.deleted.then(|| "deleted".into()));
        said.extend(graph.activated.map(|item| format!("{item:?}")));
        graph.context_menu(ui, |ui| {
            if let [Node(node)] = *app.graph.selection()
                && ui.menu_item("Connect").clicked()
            {
                app.graph.connect_from(node);
            }
        });
    });
    harness.settle();
    harness
}

fn middle(harness: &Shown, label: &str) -> Vec2 {
    harness.get(label).rect.center()
}

fn selection(harness: &Shown) -> &[GraphItem] {
    harness.state.graph.selection()
}

fn said(harness: &mut Shown) -> String {
    std::mem::take(&mut harness.state.said).join(", ")
}

fn hold(harness: &mut Shown, key: Key, pressed: bool) {
    let repeat = false;
    harness.send(Event::Key {
        key,
        pressed,
        repeat,
    });
    harness.settle();
}

fn pull(harness: &mut Shown, button: PointerButton, from: Vec2, by: Vec2) {
    harness.move_to(from);
    harness.set_button(button, true);
    harness.move_to(from + by / 2.0);
    harness.move_to(from + by);
}

#[test]
fn each_edge_can_be_picked_both_ways_and_to_itself() {
    let mut harness = shown();
    let labels = ["Ore to Bar", "Bar to Nail", "Nail to Bar", "Bar to Bar"];
    for (index, label) in labels.into_iter().enumerate() {
        harness.click(label);
        assert_eq!(selection(&harness), [Edge(index)]);
        assert_eq!(harness.get(label).value, "selected");
    }
    assert!(harness.ui.id_clashes().is_empty());
    let edges = (harness.ui.widgets()).filter(|it| it.role.name() == "graphEdge");
    assert_eq!(edges.count(), 4, "the edge to nowhere is left out");
    harness.state.works.ways.truncate(1);
    harness.settle();
    assert_eq!(selection(&harness), []);
}

#[test]
fn a_rectangle_and_ctrl_select_and_the_selection_moves_as_one_gesture() {
    let mut harness = shown();
    let (bar, nail) = (middle(&harness, "Bar"), middle(&harness, "Nail"));
    harness.drag(nail + vec2(120.0, 60.0), bar + vec2(-20.0, 5.0));
    assert_eq!(selection(&harness), [Node(1), Node(2), Edge(1), Edge(2)]);
    harness.drag(bar, bar + vec2(42.0, -19.0));
    assert_eq!(said(&mut harness), "began, moved [40, -20]");
    assert_eq!(middle(&harness, "Nail"), nail + vec2(40.0, -20.0));

    harness.click("Nail");
    hold(&mut harness, Key::Ctrl, true);
    harness.click("Ore");
    assert_eq!(selection(&harness), [Node(0), Node(2)]);
    harness.click("Nail");
    assert_eq!(selection(&harness), [Node(0)]);
    hold(&mut harness, Key::Ctrl, false);
    harness.click_at(vec2(5.0, 5.0), PointerButton::Primary);
    assert_eq!(selection(&harness), []);
}

#[test]
fn escape_takes_a_move_back() {
    let mut harness = shown();
    let bar = middle(&harness, "Bar");
    pull(&mut harness, PointerButton::Primary, bar, vec2(60.0, 0.0));
    assert_eq!(middle(&harness, "Bar"), bar + vec2(60.0, 0.0));
    harness.press("escape");
    harness.set_button(PointerButton::Primary, false);
    assert_eq!(said(&mut harness), "began, cancelled");
    assert_eq!(middle(&harness, "Bar"), bar);
}

#[test]
fn an_edge_is_drawn_from_a_port_or_from_a_menu_to_a_node_that_takes_it() {
    let mut harness = shown();
    for (target, outcome) in [("Bar", "2>1"), ("Nail", "2>2"), ("Ore", "")] {
        harness.hover("Nail");
        harness.drag(middle(&harness, "Connect Nail"), middle(&harness, target));
        assert_eq!(said(&mut harness), outcome);
    }
    harness.secondary_click("Ore");
    harness.click("Connect");
    harness.click("Nail");
    assert_eq!(said(&mut harness), "0>2");
    harness.secondary_click("Ore");
    harness.click("Connect");
    harness.press("escape");
    harness.click("Bar");
    assert_eq!(said(&mut harness), "");
}

#[test]
fn it_zooms_about_the_pointer_pans_and_frames_all_again() {
    let mut harness = shown();
    let (ore, bar) = (middle(&harness, "Ore"), middle(&harness, "Bar"));
    harness.move_to(ore);
    harness.wheel(-4.0);
    assert!(middle(&harness, "Ore").distance(ore) <= 1.0);
    assert!(middle(&harness, "Bar").x < bar.x - 50.0);
    pull(&mut harness, PointerButton::Middle, ore, vec2(-90.0, 30.0));
    harness.set_button(PointerButton::Middle, false);
    assert!(middle(&harness, "Ore").distance(ore + vec2(-90.0, 30.0)) <= 1.0);
    harness.press("a");
    assert_eq!(
        (middle(&harness, "Bar"), said(&mut harness)),
        (bar, "".into())
    );

    harness.state.works.places[2] = vec2(3000.0, 900.0);
    harness.settle();
    assert!(!harness.shows("Nail"));
    harness.press("a");
    assert!(NAMES.iter().all(|name| harness.shows(name)));
}

#[test]
fn the_keyboard_alone_selects_moves_connects_and_deletes() {
    let mut harness = shown();
    for key in ["tab", "pageDown", "right", "shift+up"] {
        harness.press(key);
    }
    assert_eq!(selection(&harness), [Node(1)]);
    assert_eq!(said(&mut harness), "began, moved [0, -10]");
    for key in ["c", "down", "enter", "enter", "pageDown", "pageDown"] {
        harness.press(key);
    }
    assert_eq!(selection(&harness), [Edge(0)]);
    harness.press("delete");
    assert_eq!(said(&mut harness), "1>2, Node(1), deleted");
}

#[test]
fn one_that_is_not_editable_only_selects() {
    let mut harness = shown();
    harness.state.is_editable = false;
    let bar = middle(&harness, "Bar");
    harness.drag(bar, bar + vec2(50.0, 0.0));
    for key in ["delete", "shift+up", "c", "down"] {
        harness.press(key);
    }
    assert_eq!(selection(&harness), [Node(2)]);
    assert_eq!(said(&mut harness), "");
    assert!(!harness.shows("Connect Nail"));
}

#[test]
fn a_steady_frame_allocates_nothing_and_a_still_graph_wants_no_frame() {
    let mut harness = shown();
    harness.click("Bar");
    let bar = middle(&harness, "Bar");
    let mut wander = || (0..20).for_each(|step| harness.move_to(bar + vec2(step as f32, 0.0)));
    wander();
    assert_eq!(allocations(wander), 0);
    harness.wait(2.0);
    assert_eq!(harness.ui.output().next_frame, None);
}
