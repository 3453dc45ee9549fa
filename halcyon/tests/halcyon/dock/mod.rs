//! The dock, worked with real input events.

use halcyon::PointerButton::{Middle, Primary, Secondary};
use halcyon::dock::{Dock, DockHost, Rules, Spot, Tab};
use halcyon::{Cursor, Event, Harness, Node, Rect, Role, Sense, Style, Ui, Vec2, vec2};

use crate::steady::allocations;

mod pop_out;

const DEFAULT: &str = "h[0.2:tree+history,0.6:view,0.2:fields]";

struct Desk {
    dock: Dock,
    panels: Panels,
    /// Every spelling that the dock asked to have stored.
    stored: Vec<String>,
}

#[derive(Default)]
struct Panels {
    view: Rect,
    keeps_windows: bool,
    locks: u32,
}

impl DockHost for Panels {
    /// Each body counts its clicks in its own node's state.
    fn body(&mut self, ui: &mut Ui, window: &str, rect: Rect) {
        if window == "view" {
            self.view = rect;
        }
        let mut node = ui.node(Role::Button, Style::new().grow(1.0), Sense::CLICK);
        let clicked = node.response().clicked();
        let clicks = node.state::<u32>();
        *clicks += u32::from(clicked);
        let clicks = *clicks;
        node.set_label(format_args!("{window} {clicks}"));
    }

    fn title(&self, window: &str, title: &mut String) {
        title.extend(window.chars().map(|letter| letter.to_ascii_uppercase()));
    }

    fn floor(&self, _window: &str) -> Vec2 {
        vec2(150.0, 60.0)
    }

    fn strip_tools(&mut self, ui: &mut Ui, window: &str) {
        self.locks += u32::from(window == "fields" && ui.button("Pin").clicked());
    }

    fn tab_menu(&mut self, ui: &mut Ui, window: &str) {
        self.locks += u32::from(window == "fields" && ui.menu_item("Lock").clicked());
    }

    fn can_pop_out(&self, window: &str) -> bool {
        window != "view"
    }

    fn close_requested(&mut self, _window: &str) -> bool {
        !self.keeps_windows
    }
}

fn desk(spelling: &str) -> Harness<'static, Desk> {
    let rules = Rules::new(DEFAULT)
        .unwrap()
        .required("view")
        .transient("options");
    let mut dock = Dock::new(rules.spot("options", Spot::float(300.0, 200.0)));
    dock.load(spelling).unwrap();
    let desk = Desk {
        dock,
        panels: Panels::default(),
        stored: Vec::new(),
    };
    Harness::new(vec2(1004.0, 600.0), desk, |ui, desk| {
        if desk
            .dock
            .show(ui, ui.window_rect(), &mut desk.panels)
            .changed
        {
            desk.stored.push(desk.dock.spelling());
        }
    })
}

#[track_caller]
fn rect_of<State>(harness: &Harness<State>, role: Role, label: &str) -> Rect {
    let mut widgets = harness.ui.widgets();
    widgets
        .find(|widget| (widget.role, widget.label) == (role, label))
        .unwrap()
        .rect
}

#[track_caller]
fn tab<State>(harness: &Harness<State>, title: &str) -> Vec2 {
    rect_of(harness, Role::Tab, title).center()
}

fn hold(harness: &mut Harness<Desk>, from: Vec2, to: Vec2) {
    harness.move_to(from);
    harness.set_button(Primary, true);
    harness.move_to(to);
}

#[test]
fn a_press_and_release_within_one_frame_switches_tabs() {
    let mut harness = desk("");
    harness.send(Event::PointerMoved(tab(&harness, "HISTORY")));
    for pressed in [true, false] {
        harness.send(Event::Button {
            button: Primary,
            pressed,
        });
    }
    harness.settle();
    assert!(harness.shows("history 0") && !harness.shows("tree 0"));
    assert_eq!(harness.state.dock.body_rect("tree"), None);
    assert_eq!(
        harness.state.stored,
        ["h[0.2:tree+history!1,0.6:view,0.2:fields]"]
    );
}

#[test]
fn the_keyboard_switches_tabs() {
    let mut harness = desk("");
    for key in ["tab", "tab", "enter"] {
        harness.press(key);
    }
    assert!(harness.shows("history 0"));
}

#[test]
fn a_body_is_told_its_rectangle_in_the_frame_that_a_divider_moves() {
    for scale in [1.0, 1.25, 1.5, 2.0] {
        let mut harness = desk("");
        harness.resize(vec2(1004.0, 600.0), scale);
        harness.settle();
        let start = harness.state.panels.view;
        let grip = vec2(start.min.x - 1.0, 300.0);
        hold(&mut harness, grip, grip);
        for travel in [4.0, 48.0, 100.0] {
            harness.send(Event::PointerMoved(grip + vec2(travel, 9.0)));
            harness.frame();
            let (told, drawn) = (harness.state.panels.view, harness.get("view 0").rect);
            assert!(
                (told.min.x - start.min.x - travel).abs() < 0.01,
                "{told:?} at {scale}"
            );
            assert!(told.min.abs_diff_eq(drawn.min, 0.01) && told.max.abs_diff_eq(drawn.max, 0.01));
            assert!(told.max.abs_diff_eq(start.max, 0.01));
        }
        assert_eq!(harness.ui.output().cursor, Cursor::ResizeHorizontal);
        assert!(harness.state.stored.is_empty());
        harness.set_button(Primary, false);
        assert_eq!(harness.state.stored.len(), 1);
    }
}

#[test]
fn a_tab_reorders_while_it_is_held() {
    let mut harness = desk("");
    let from = tab(&harness, "TREE");
    hold(&mut harness, from, vec2(150.0, 12.0));
    assert!(tab(&harness, "HISTORY").x < tab(&harness, "TREE").x);
    assert!(!harness.shows("Dock here"));
    harness.set_button(Primary, false);
    assert_eq!(
        harness.state.stored,
        ["h[0.2:history+tree!1,0.6:view,0.2:fields]"]
    );
}

#[test]
fn a_torn_tab_rides_the_pointer_and_lands_where_the_indicator_was() {
    let mut harness = desk("");
    let from = tab(&harness, "TREE");
    hold(&mut harness, from, vec2(500.0, 550.0));
    let ghost = rect_of(&harness, Role::Custom("dragGhost"), "TREE");
    assert!(ghost.center().abs_diff_eq(vec2(500.0, 550.0), 1.0));
    assert_eq!(
        harness.get("Dock here").rect,
        Rect::new(202.0, 300.0, 600.0, 300.0)
    );
    harness.set_button(Primary, false);
    assert!(!harness.shows("Dock here"));
    assert_eq!(
        harness.state.stored,
        ["h[0.2:history,0.6:v[0.5:view,0.5:tree],0.2:fields]"]
    );
}

#[test]
fn escape_and_lost_focus_cancel_a_drag() {
    let escape = Event::Key {
        key: halcyon::Key::Escape,
        pressed: true,
        repeat: false,
    };
    for interruption in [escape, Event::WindowFocus(false)] {
        let mut harness = desk("");
        let from = tab(&harness, "HISTORY");
        hold(&mut harness, from, vec2(500.0, 550.0));
        harness.send(interruption);
        harness.settle();
        harness.set_button(Primary, false);
        assert_eq!(harness.state.dock.spelling(), DEFAULT);
        assert!(harness.state.stored.is_empty() && !harness.state.dock.is_dragging());
    }
}

#[test]
fn widget_state_follows_a_window_out_of_the_dock_and_back() {
    let mut harness = desk("");
    harness.click("fields 0");
    harness.drag(tab(&harness, "FIELDS"), vec2(900.0, 200.0));
    assert!(harness.state.dock.layout().is_floating("fields"));
    harness.click("fields 1");
    harness.drag(tab(&harness, "FIELDS"), vec2(100.0, 300.0));
    assert_eq!(
        harness.state.dock.spelling(),
        "h[0.2:tree+history+fields!2,0.8:view]"
    );
    assert!(harness.shows("fields 2"));
}

#[test]
fn a_middle_click_or_the_menu_closes_the_tab_that_was_aimed_at() {
    let mut harness = desk("");
    harness.click_at(tab(&harness, "HISTORY"), Middle);
    assert_eq!(harness.state.stored, ["h[0.2:tree,0.6:view,0.2:fields]"]);

    let mut harness = desk("");
    harness.click_at(tab(&harness, "HISTORY"), Secondary);
    harness.click("Close");
    assert_eq!(harness.state.stored, ["h[0.2:tree,0.6:view,0.2:fields]"]);
}

#[test]
fn a_required_window_and_one_that_the_host_keeps_stay_open() {
    let mut harness = desk("fields;100,100,400,300:view");
    assert!(!harness.shows("Close VIEW"));
    harness.click_at(tab(&harness, "VIEW"), Middle);
    harness.state.panels.keeps_windows = true;
    harness.click_at(tab(&harness, "FIELDS"), Middle);
    harness.click_at(tab(&harness, "VIEW"), Secondary);
    assert!(!harness.get("Close").enabled);
    assert_eq!(harness.state.dock.layout().windows(), ["fields", "view"]);
}

#[test]
fn a_window_has_its_own_strip_tools_and_menu_rows() {
    let mut harness = desk("");
    harness.click("Pin");
    harness.click_at(tab(&harness, "FIELDS"), Secondary);
    assert!(harness.get("Lock").rect.min.y < harness.get("Close").rect.min.y);
    harness.click("Lock");
    assert_eq!(harness.state.panels.locks, 2);
}

#[test]
fn a_floating_window_moves_resizes_rises_and_closes() {
    let mut harness = desk("view;100,100,300,200:tree;300,150,300,200:fields");
    harness.click_at(vec2(150.0, 250.0), Primary);
    harness.click_at(vec2(350.0, 250.0), Primary);
    assert!(harness.shows("tree 2") && harness.shows("fields 0"));

    harness.drag(vec2(250.0, 112.0), vec2(150.0, 312.0));
    harness.drag(vec2(302.0, 502.0), vec2(352.0, 522.0));
    assert_eq!(harness.ui.output().cursor, Cursor::ResizeFalling);
    assert_eq!(
        harness.state.dock.spelling(),
        "view;300,150,300,200:fields;0,300,350,220:tree"
    );
    harness.click("Close FIELDS");
    assert_eq!(
        harness.state.stored.last().unwrap(),
        "view;0,300,350,220:tree"
    );
}

#[test]
fn a_refused_line_shows_the_default_and_keeps_transient_windows() {
    let mut harness = desk("view");
    harness.state.dock.open("options");
    for line in ["h[", "tree", "h[0.5:view,0.5:view]", &"v[".repeat(5000)] {
        assert!(harness.state.dock.load(line).is_err());
        harness.settle();
        assert_eq!(harness.state.dock.spelling(), DEFAULT);
        assert_eq!(
            rect_of(&harness, Role::Window, "OPTIONS"),
            Rect::new(352.0, 200.0, 300.0, 200.0)
        );
    }
}

#[test]
fn a_window_opened_before_the_first_frame_floats_in_the_middle() {
    let mut dock = Dock::new(
        Rules::new("a")
            .unwrap()
            .spot("b", Spot::float(200.0, 100.0)),
    );
    dock.open("b");
    let harness = Harness::new(vec2(800.0, 600.0), dock, |ui, dock| {
        dock.show(ui, ui.window_rect(), &mut |_: &mut Ui, _: &str, _: Rect| {});
    });
    assert_eq!(harness.state.spelling(), "a;300,250,200,100:b");
}

#[test]
fn a_window_of_no_size_loses_no_pane() {
    let mut harness = desk("h[0.2:tree,0.8:view];600,300,300,200:fields");
    let before = ["tree 0", "view 0", "fields 0"].map(|label| harness.get(label).rect);
    for size in [vec2(90.0, 20.0), Vec2::ZERO, vec2(1004.0, 600.0)] {
        harness.resize(size, 1.0);
        harness.settle();
    }
    assert_eq!(
        ["tree 0", "view 0", "fields 0"].map(|label| harness.get(label).rect),
        before
    );
    assert!(harness.state.stored.is_empty());
}

#[test]
fn a_host_sizes_and_paints_its_own_tabs() {
    struct Plain;
    impl DockHost for Plain {
        fn body(&mut self, _: &mut Ui, _: &str, _: Rect) {}

        fn tab_width(&self, _: &str, _: f32) -> f32 {
            100.0
        }

        fn paint_tab(&mut self, node: &mut Node<'_>, tab: Tab<'_>) {
            node.label(format_args!("{} {}", tab.title, tab.front));
        }
    }
    let dock = Dock::new(Rules::new("a+b").unwrap());
    let mut harness = Harness::new(vec2(400.0, 300.0), dock, |ui, dock| {
        dock.show(ui, ui.window_rect(), &mut Plain);
    });
    harness.click_at(vec2(195.0, 12.0), Primary);
    assert!(harness.shows("a false") && harness.shows("b true"));
}

#[test]
fn hovering_and_dragging_allocate_nothing_and_rest_wants_no_frames() {
    let (nothing, divider, float_strip) =
        (vec2(500.0, 90.0), vec2(201.0, 90.0), vec2(520.0, 412.0));
    for grip in [nothing, divider, float_strip, vec2(20.0, 12.0)] {
        let mut harness = desk("h[0.2:tree+history,0.8:view];400,400,300,150:fields");
        hold(&mut harness, grip, grip);
        if grip == nothing {
            harness.set_button(Primary, false);
        }
        let mut sweep = || {
            for step in 0..60 {
                let position = vec2(400.0 + 3.0 * step as f32, 150.0 + step as f32);
                harness.send(Event::PointerMoved(position));
                harness.state.dock.set_open("fields", true);
                harness.state.dock.set_open("options", false);
                harness.frame();
            }
        };
        sweep();
        sweep();
        assert_eq!(allocations(sweep), 0, "from {grip}");
        assert_eq!(harness.state.dock.is_dragging(), grip != nothing);
        harness.set_button(Primary, false);
        assert_eq!(harness.ui.output().next_frame, None);
    }
}

#[test]
fn the_keyboard_moves_a_divider_down_to_the_floors() {
    let mut harness = desk("h[0.5:tree,0.5:view]");
    let is_on_divider = |harness: &Harness<Desk>| harness.get("Divider").focused;
    for _ in 0..4 {
        if !is_on_divider(&harness) {
            harness.press("tab");
        }
    }
    let divider = harness.get("Divider");
    assert_eq!((divider.role, divider.value), (Role::Splitter, "50%"));
    let steps = [
        ("right", 517.0),
        ("shift+left", 516.0),
        ("up", 516.0),
        ("home", 150.0),
        ("end", 852.0),
    ];
    for (chord, width) in steps {
        harness.press(chord);
        assert_eq!(harness.get("tree 0").rect.width(), width, "{chord}");
    }
    assert_eq!(harness.state.stored.len(), 4);
}

#[test]
fn an_older_layout_keeps_its_arrangement_and_gains_the_new_panel_at_its_default_spot() {
    let mut harness = desk("v[0.3:tree,0.7:view]");
    harness.state.dock.set_open("fields", true);
    harness.settle();
    assert_eq!(
        harness.state.stored,
        ["h[0.8:v[0.3:tree,0.7:view],0.2:fields]"]
    );
    assert!(harness.shows("fields 0"));
}

#[test]
fn a_window_stored_off_screen_or_tiny_can_be_used() {
    for rect in [
        "5000,-900,300,200",
        "-999999,999999,1,1",
        "10,10,90000,90000",
    ] {
        let mut harness = desk(&format!("view;{rect}:fields"));
        let body = harness.get("fields 0").rect;
        assert!(body.width() >= 150.0 && body.height() >= 60.0, "{rect}");
        harness.click("fields 0");
        assert!(harness.shows("fields 1"), "{rect}");
        harness.click("Close FIELDS");
        assert_eq!(harness.state.dock.spelling(), "view");
    }
}

#[test]
fn a_window_of_no_size_wants_no_frames_even_while_something_animates() {
    let dock = Dock::new(Rules::new(DEFAULT).unwrap());
    let mut harness = Harness::new(Vec2::ZERO, dock, |ui, dock| {
        dock.show(
            ui,
            ui.window_rect(),
            &mut |ui: &mut Ui, _: &str, _: Rect| ui.request_frame(),
        );
    });
    assert_eq!(harness.ui.output().next_frame, None);
    harness.resize(vec2(800.0, 600.0), 1.0);
    harness.frame();
    assert!(harness.ui.output().next_frame.is_some());
}
