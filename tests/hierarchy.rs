//! The Hierarchy: its rows, lens, marks, keys, drags, menu and search.

use glam::Vec2;

use crate::harness::{QUAY, Scratch, Session, Widget, imported_shed};

const AUTHORED: &str = "set client.editor.hierarchyGroups false\nwait 0.1";

fn authored(scratch: &Scratch) -> Session {
    let mut session = scratch.edit();
    session.run(AUTHORED);
    session
}

fn row_widgets(session: &mut Session) -> Vec<Widget> {
    let left = session.widget("Map objects").rect.x;
    let is_row = |widget: &Widget| widget.role == "treeItem" && widget.rect.x == left;
    session.widgets().into_iter().filter(is_row).collect()
}

/// The rows under the root's.
fn rows(session: &mut Session) -> String {
    let labels = row_widgets(session).into_iter().map(|row| row.label);
    labels
        .filter(|label| label != "quay")
        .collect::<Vec<_>>()
        .join(" ")
}

fn row(session: &mut Session, label: &str) -> Widget {
    let found = row_widgets(session)
        .into_iter()
        .find(|row| row.label == label);
    found.unwrap_or_else(|| panic!("no row is called {label}"))
}

/// What else stands on a row: its chevron and its marks.
fn marks(session: &mut Session, label: &str) -> Vec<Widget> {
    let Widget { rect, .. } = row(session, label);
    let is_on_it = |widget: &Widget| {
        let centre = widget.centre();
        widget.role != "treeItem"
            && !widget.label.is_empty()
            && widget.rect.w <= rect.w
            && (rect.x..rect.x + rect.z).contains(&centre.x)
            && (rect.y..rect.y + rect.w).contains(&centre.y)
    };
    session.widgets().into_iter().filter(is_on_it).collect()
}

fn mark_labels(session: &mut Session, label: &str) -> Vec<String> {
    marks(session, label)
        .into_iter()
        .map(|mark| mark.label)
        .collect()
}

fn click(session: &mut Session, label: &str) {
    let centre = row(session, label).centre();
    session.click(centre);
    session.run("wait 0.6");
}

fn fold(session: &mut Session, label: &str) {
    let chevron = marks(session, label)[0].centre();
    session.click(chevron);
    session.run("wait 0.6");
}

/// Drops a row on another: at `height` 0 on its top edge, and at 0.5 on its middle.
fn drop_on(session: &mut Session, label: &str, target: &str, height: f32) {
    let (from, to) = (row(session, label).centre(), row(session, target));
    session.drag(
        from,
        Vec2::new(to.centre().x, to.rect.y + 1.0 + height * (to.rect.w - 2.0)),
    );
    session.run("wait 0.6");
}

fn parent(session: &mut Session, id: &str) -> Option<String> {
    session.field(id, "parent")
}

fn with_pegs(count: usize) -> Scratch {
    let peg = |index| format!(r#"{{ "$type": "object", "id": "peg{index}" }},"#);
    let pegs: String = (0..count).map(peg).collect();
    Scratch::with_map(&QUAY.replace("// The one that gets moved.", &pegs))
}

#[test]
fn the_lens_lists_the_same_records_under_headings() {
    let scratch = Scratch::with_map(QUAY);
    let mut session = scratch.edit();
    assert_eq!(
        rows(&mut session),
        "Boxes ground Bale lid post Lights lamp Objects start Folders Cargo"
    );
    click(&mut session, "Boxes");
    assert!(session.selection().is_empty());
    session.run("scene.put start dh.light {}\nwait 0.1");
    assert_eq!(
        rows(&mut session),
        "Boxes ground Bale lid post Lights lamp start Folders Cargo"
    );
    session.run("ui.click Group by Component\nwait 0.1");
    assert_eq!(rows(&mut session), "ground Cargo post lamp start");
    session
        .run("scene.delete post\nscene.reorder lamp start\nui.click Group by Component\nwait 0.1");
    assert_eq!(
        rows(&mut session),
        "Boxes ground Bale lid Lights start lamp Folders Cargo"
    );
}

#[test]
fn rows_select_toggle_and_sweep_and_the_root_stands_alone() {
    let scratch = Scratch::with_map(QUAY);
    let mut session = authored(&scratch);
    session.run("ui.click lamp\ninput.down shift\nui.click Cargo");
    assert_eq!(session.selection(), ["lamp", "post", "cargo"]);
    click(&mut session, "quay");
    assert_eq!(session.selection(), ["lamp", "post", "cargo", "ground"]);
    session.run("input.up shift\ninput.down ctrl\nui.click post");
    assert_eq!(session.selection(), ["lamp", "cargo", "ground"]);
    click(&mut session, "quay");
    assert!(session.selection().is_empty());
    assert_eq!(row(&mut session, "quay").value, "selected");
    session.run("input.up ctrl\ninput.key escape\nwait 0.1");
    assert_eq!(row(&mut session, "quay").value, "");
}

#[test]
fn a_selection_from_elsewhere_is_unfolded_and_scrolled_to() {
    let scratch = with_pegs(400);
    let mut session = scratch.edit();
    assert!(!session.shows("peg0"), "a long heading starts folded");
    session.run("editor.select peg300\nwait 1");
    assert!(session.shows("peg299") && !session.shows("peg3"));
    session.run(&format!("{AUTHORED}\neditor.select lid\nwait 1"));
    assert!(rows(&mut session).contains("lid peg0"));
}

#[test]
fn folds_follow_ids_and_rows_follow_a_build() {
    let scratch = Scratch::with_map(QUAY);
    let mut session = authored(&scratch);
    fold(&mut session, "Cargo");
    assert!(session.selection().is_empty());
    session.run("scene.rename cargo Freight\neditor.save");
    let start = QUAY
        .lines()
        .find(|line| line.contains("spawnPoint"))
        .unwrap();
    let moved = (scratch.source().replace(start, ""))
        .replace("\"objects\": [", &format!("\"objects\": [{start}"));
    std::fs::write(scratch.map(), moved).unwrap();
    session.run("editor.build\nwait 0.2");
    assert_eq!(rows(&mut session), "start ground Freight Bale post lamp");
}

#[test]
fn a_drag_files_and_orders_several_rows_as_one_act() {
    let scratch = Scratch::with_map(QUAY);
    let mut session = authored(&scratch);
    session.run("editor.select start post\nwait 0.1");
    drop_on(&mut session, "post", "Cargo", 0.5);
    assert_eq!(rows(&mut session), "ground Cargo Bale post start lamp");
    drop_on(&mut session, "lamp", "ground", 0.0);
    assert_eq!(rows(&mut session), "lamp ground Cargo Bale post start");
    assert_eq!(session.selection(), ["start", "post"]);
    drop_on(&mut session, "Cargo", "Bale", 0.5);
    assert_eq!(parent(&mut session, "cargo"), None);
    drop_on(&mut session, "Bale", "quay", 0.5);
    assert_eq!(rows(&mut session), "lamp ground Cargo post start Bale");
    session.run("editor.undo\neditor.undo\neditor.undo\nwait 0.1");
    assert_eq!(rows(&mut session), "ground Cargo Bale post lamp start");
    assert!(session.pending().is_empty());
}

#[test]
fn a_drag_through_the_lens_writes_the_same_parent_and_never_a_loop() {
    let scratch = Scratch::with_map(QUAY);
    let mut session = scratch.edit();
    drop_on(&mut session, "Cargo", "lid", 0.5);
    assert!(session.pending().is_empty());
    drop_on(&mut session, "lamp", "Cargo", 0.5);
    assert_eq!(parent(&mut session, "lamp").as_deref(), Some("cargo"));
    drop_on(&mut session, "lid", "ground", 0.0);
    assert!(rows(&mut session).starts_with("Boxes lid ground Bale post"));
    assert_eq!(parent(&mut session, "lid").as_deref(), Some("bale"));
}

#[test]
fn a_drag_near_the_edge_scrolls_and_so_does_a_finger() {
    let scratch = with_pegs(200);
    let mut session = authored(&scratch);
    let list = session.widget("Map objects");
    let from = row(&mut session, "peg1").centre();
    session.pull(
        "left",
        from,
        Vec2::new(from.x, list.rect.y + list.rect.w - 3.0),
    );
    session.run("wait 1\ninput.key escape\ninput.up left");
    assert!(!session.shows("peg1") && session.pending().is_empty());

    let (before, Vec2 { x, y }) = (rows(&mut session), list.centre());
    session.run(&format!("input.touch down 1 {x} {y}\ninput.touch move 1 {x} {}\ninput.touch move 1 {x} {}\nwait 0.3\ninput.touch up 1 {x} {}", y + 40.0, y + 80.0, y + 80.0));
    assert!(rows(&mut session) != before && session.selection().is_empty());
    session.run(&format!(
        "wait 1\ninput.touch down 1 {x} {y}\nwait 1\ninput.touch up 1 {x} {y}\nwait 0.3"
    ));
    assert!(session.shows("Rename") && session.selection().len() == 1);
}

#[test]
fn a_part_is_filed_elsewhere_takes_nothing_and_goes_home() {
    let scratch = imported_shed();
    let mut session = scratch.edit();
    session.run(
        "scene.insert \"\" {\"$type\":\"folder\",\"id\":\"shelf\"}\neditor.select shelf\nwait 0.1",
    );
    let labels: Vec<_> = row_widgets(&mut session)
        .into_iter()
        .map(|row| row.label)
        .collect();
    let (root, part) = (&labels[0], &labels[2]);
    assert_eq!(labels[1], "world");
    let before = rows(&mut session);
    drop_on(&mut session, "shelf", part, 0.5);
    assert_eq!(parent(&mut session, "shelf"), None);
    drop_on(&mut session, part, "shelf", 0.5);
    assert!(rows(&mut session).contains(&format!("shelf {part}")));
    drop_on(&mut session, part, root, 0.5);
    assert_eq!(
        (rows(&mut session), session.pending()),
        (before, vec!["shelf".to_owned()])
    );
}

#[test]
fn keys_walk_fold_move_and_rename_and_letters_stay_shortcuts() {
    let scratch = Scratch::with_map(QUAY);
    let mut session = authored(&scratch);
    click(&mut session, "ground");
    session.run("input.key down\ninput.key right\ninput.key right");
    assert_eq!(session.selection(), ["bale"]);
    session.run("input.key enter\nwait 0.1\ninput.text Wool\ninput.key escape\nwait 0.1");
    assert_eq!((session.pending().len(), session.selection().len()), (0, 1));
    session.run("input.key enter\nwait 0.1\ninput.text Wérte\ninput.key enter\nwait 0.1");
    assert_eq!(session.field::<String>("bale", "name"), "Wérte");
    session.run("input.key left\ninput.key alt+down\nwait 0.1");
    assert_eq!(rows(&mut session), "ground post Cargo Wérte lamp start");
    session.run("input.key h\nwait 0.1");
    assert!(mark_labels(&mut session, "Cargo").contains(&"Hidden mark".to_owned()));
    session.run("input.key f2\nwait 0.1");
    assert!(!session.shows("Map objects"));
}

#[test]
fn a_double_click_and_the_menu_rename_and_the_menu_acts_on_its_row() {
    let scratch = Scratch::with_map(QUAY);
    let mut session = scratch.edit();
    let post = row(&mut session, "post").centre();
    session.click(post);
    session.click(post);
    session.run("wait 0.1\ninput.text Mast\ninput.key enter\nwait 0.6");
    assert_eq!(session.field::<String>("post", "name"), "Mast");

    let menu = |session: &mut Session, label: &str| {
        let centre = row(session, label).centre();
        session.point(centre);
        session.run("input.down right\ninput.up right\nwait 0.3");
    };
    menu(&mut session, "Lights");
    assert!(!session.shows("Rename"));
    menu(&mut session, "lamp");
    session.run("ui.click Rename\nwait 0.3\ninput.text Torch\ninput.key enter\nwait 0.3");
    menu(&mut session, "Torch");
    session.run("ui.click Locked\nwait 0.3");
    assert_eq!(
        mark_labels(&mut session, "Torch"),
        ["Locked mark", "Show Light"]
    );
    menu(&mut session, "Torch");
    session.run("ui.click Delete\nwait 0.3");
    assert!(!rows(&mut session).contains("Lights"));
}

#[test]
fn chips_name_the_cards_and_a_click_folds_the_inspector_to_one() {
    let scratch = Scratch::with_map(QUAY);
    let mut session = scratch.edit();
    assert_eq!(
        mark_labels(&mut session, "post"),
        ["Show Box", "Show Renderer", "Show Collider"]
    );
    let collider = marks(&mut session, "post")[2].centre();
    session.click(collider);
    session.run("wait 1");
    assert_eq!(session.selection(), ["post"]);
    assert!(session.shows("State") && !session.shows("Size") && !session.shows("Position"));
    session.run(
        "set client.editor.hierarchyChipMax 1\nset client.editor.hierarchyRowHeight 30\nwait 0.1",
    );
    assert_eq!(marks(&mut session, "post")[1].value, "+2");
    assert_eq!(row(&mut session, "post").rect.w, 30.0);
}

#[test]
fn a_search_finds_by_name_and_component_and_follows_edits() {
    let scratch = with_pegs(3000);
    let mut session = authored(&scratch);
    let search = |session: &mut Session, text: &str| {
        session.run(&format!(
            "input.key ctrl+f\nwait 0.1\ninput.key ctrl+a\ninput.text \"{text}\"\nwait 1"
        ));
        rows(session)
    };
    assert_eq!(search(&mut session, "t:LIGHT"), "lamp");
    session.run("scene.put peg7 dh.light {}\nwait 0.1");
    assert_eq!(rows(&mut session), "peg7 lamp");
    assert_eq!(search(&mut session, "nothing"), "");
    assert!(session.shows("No matches"));
    assert_eq!(search(&mut session, "t:box L"), "Bale lid");
    session.run("input.key down\nwait 0.1\ninput.key ctrl+a");
    assert_eq!(session.selection(), ["bale", "lid"]);
    session.run("input.key escape\nwait 1");
    assert!(rows(&mut session).contains("Cargo Bale lid peg0"));
}

#[test]
fn the_rows_are_the_scenes_tree_after_any_run_of_edits() {
    let scratch = with_pegs(20);
    let mut session = authored(&scratch);
    let mut random = fastrand::Rng::with_seed(7);
    for _ in 0..150 {
        let listed: Vec<String> = session.ask("editor.selectAll\neditor.selection");
        let [one, other] = [(); 2].map(|_| random.choice(&listed).unwrap());
        let mut above = std::iter::successors(Some(other.clone()), |id| parent(&mut session, id));
        let line = match random.u8(..8) {
            _ if above.any(|id| id == *one) => format!("scene.unset {one} parent"),
            0 if listed.len() > 15 => format!("scene.delete {one}"),
            1..4 => format!("scene.reorder {one} {other}"),
            _ => format!("scene.put {one} parent {other}"),
        };
        session.run(&format!(
            "{line}\neditor.select {}\nwait 0.02",
            if line.contains("delete") { other } else { one }
        ));
    }
    let root = marks(&mut session, "quay")[0].centre();
    session.run("input.down alt");
    session.click(root);
    session.click(root);
    session.run("input.up alt\nwait 0.1");
    let followed = rows(&mut session);
    assert_eq!(
        followed.split(' ').count(),
        session
            .ask::<Vec<String>>("editor.selectAll\neditor.selection")
            .len()
    );
    session.run(&format!(
        "set client.editor.hierarchyGroups true\nwait 0.1\n{AUTHORED}"
    ));
    assert_eq!(rows(&mut session), followed);

    session.run("editor.save");
    let mut fresh = authored(&scratch);
    let root = marks(&mut fresh, "quay")[0].centre();
    fresh.run("input.down alt");
    fresh.click(root);
    fresh.click(root);
    fresh.run("input.up alt\nwait 0.1");
    assert_eq!(rows(&mut fresh), followed);
}

#[test]
fn chips_give_way_to_the_name_in_a_narrow_window() {
    let scratch = Scratch::with_map(QUAY);
    let mut session = scratch.edit_with(&["--size", "1000x700"]);
    let shown = marks(&mut session, "post");
    assert_eq!((shown.len(), shown[0].value.as_str()), (1, "+3"));
}

#[test]
fn the_lens_lists_a_prefabs_instance_under_objects() {
    let instance = r#"{ "$type": "instance", "id": "keg", "source": "objects/keg.dh-obj" },"#;
    let scratch =
        Scratch::with_map(&QUAY.replace("\"objects\": [", &format!("\"objects\": [{instance}")));
    scratch.write("port/objects/keg.dh-obj", r#"{ "$type": "dh.object" }"#);
    let listed = rows(&mut scratch.edit());
    assert!(
        listed.starts_with("Boxes") && listed.contains("Objects keg start"),
        "{listed}"
    );
}

#[test]
fn flatten_takes_every_folder_under_a_row_away_as_one_act() {
    let scratch = Scratch::with_map(QUAY);
    let mut session = authored(&scratch);
    session.run("editor.select bale\neditor.group\neditor.group");
    let inner = parent(&mut session, "bale");
    let cargo = row(&mut session, "Cargo").centre();
    session.point(cargo);
    session.run("input.down right\ninput.up right\nui.click Flatten");
    assert_eq!(rows(&mut session), "ground Cargo Bale post lamp start");
    assert_eq!(parent(&mut session, "lid").as_deref(), Some("bale"));
    assert!(session.pending().is_empty());
    session.run("editor.flatten");
    assert!(session.said().contains("no folder under the selection"));
    session.run("input.key ctrl+z");
    assert_eq!(parent(&mut session, "bale"), inner);
}

#[test]
fn an_isolated_branch_takes_the_maps_place_until_it_is_let_go_or_deleted() {
    let scratch = Scratch::with_map(QUAY);
    let mut session = scratch.edit();
    session.run("editor.select bale");
    let whole = rows(&mut session);
    session.run("input.key shift+h");
    assert_eq!(row_widgets(&mut session).len(), 2);
    assert_eq!(rows(&mut session), "Bale lid");
    session.run("editor.select post\nscene.delete lamp\ninput.key ctrl+z");
    click(&mut session, "lid");
    session.run("input.key ctrl+d");
    assert_eq!(row_widgets(&mut session).len(), 3);
    session.run("input.key ctrl+z\ninput.key shift+h");
    assert_eq!(rows(&mut session), whole);

    session.run("editor.select bale\ninput.key shift+h\ninput.key delete");
    assert!(rows(&mut session).contains("post"));
}
