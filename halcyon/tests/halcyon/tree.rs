//! The tree controller alone, and the tree widget under real input.

use halcyon::{
    Event, Harness, Key, Mark, Modifiers, PointerButton::Primary, Tree, TreeController, TreeDrop,
    TreeIntent, TreeNodes, TreeSource, Vec2, icons, vec2,
};

use crate::outline::Outline;
use crate::steady::allocations;

#[derive(Default)]
struct Host {
    outline: Outline,
    tree: TreeController<usize>,
    hovered: Option<usize>,
    binned: Vec<usize>,
    shortcuts: usize,
}

type Panel = Harness<'static, Host>;

/// Ten rows of twenty pixels, over a button.
fn panel_of(outline: Outline) -> Panel {
    let host = Host {
        outline,
        ..Host::default()
    };
    Harness::new(vec2(300.0, 220.0), host, |ui, host| {
        let outline = &host.outline;
        let tree = Tree::new("Scene", &mut host.tree).show(ui, outline, |ui, id, row| {
            let marks = [Mark::new(icons::LOCK).button("Unlock")];
            match outline.entries[*id].name == "locked" {
                true => ui.add(row.faint(true).marks(&marks)),
                false => ui.add(row),
            }
        });
        host.hovered = tree.hovered;
        host.outline.apply(tree.intents);
        if let Some(TreeNodes(ids)) = ui.button("Bin").drop_target(ui, |_| true) {
            host.binned = ids;
        }
        host.shortcuts += usize::from(ui.shortcut(Key::B));
    })
}

fn unfold(tree: &mut TreeController<usize>, outline: &Outline) {
    for id in 0..outline.entries.len() {
        tree.set_open(outline, &id, true);
    }
}

fn unfolded(text: &str) -> Panel {
    let mut panel = panel_of(Outline::parse(text));
    unfold(&mut panel.state.tree, &panel.state.outline);
    panel.settle();
    panel
}

fn rows(panel: &Panel) -> String {
    let rows = panel
        .ui
        .widgets()
        .filter(|row| row.role.name() == "treeItem");
    rows.map(|row| row.label).collect::<Vec<_>>().join(" ")
}

fn click_with(panel: &mut Panel, modifiers: Modifiers, label: &str) {
    panel.send(Event::Modifiers(modifiers));
    panel.click(label);
    panel.send(Event::Modifiers(Modifiers::NONE));
}

fn carry(panel: &mut Panel, label: &str, to: Vec2) {
    panel.hover(label);
    panel.set_button(Primary, true);
    panel.move_to(vec2(5.0, 105.0));
    panel.move_to(to);
}

fn check_drop(tree: &str, label: &str, to: Vec2, expected: &str) {
    let mut panel = unfolded(tree);
    carry(&mut panel, label, to);
    panel.set_button(Primary, false);
    assert_eq!(panel.state.outline.spell(), expected);
    assert_eq!(
        panel.state.outline.history.len(),
        usize::from(tree != expected)
    );
}

/// A seeded forest with some folds and a selection, and a drag aimed anywhere in it.
fn random_drag(seed: u64) -> (Outline, TreeController<usize>, Option<TreeDrop>) {
    let mut random = fastrand::Rng::with_seed(seed);
    let (mut outline, mut tree) = (Outline::default(), TreeController::default());
    let mut parents = vec![None];
    for index in 0..random.usize(1..25) {
        let name = format!("{}{index}", if random.bool() { 'F' } else { 'l' });
        let id = outline.add(parents[random.usize(..parents.len())], &name);
        parents.extend(name.starts_with('F').then_some(Some(id)));
        outline.selected.extend((random.u8(..4) == 0).then_some(id));
        tree.set_open(&outline, &id, random.u8(..4) > 0);
    }
    random.shuffle(&mut outline.selected);
    let count = tree.row_count();
    tree.begin_drag(&outline, random.usize(..count));
    let row = random.f64() * (count + 2) as f64 - 1.0;
    let mark = tree.drag_over(&outline, row, random.usize(..5));
    (outline, tree, mark)
}

#[test]
fn hier_1_rows_are_in_authored_order_and_a_drop_lands_where_it_was_marked() {
    assert_eq!(rows(&unfolded("z B(y a) c")), "z B y a c");
    let mut checked = 0;
    for seed in 0..2000 {
        let (mut outline, mut tree, Some(TreeDrop::Between { gap, depth })) = random_drag(seed)
        else {
            continue;
        };
        let (dragged, before) = (
            tree.dragged().to_vec(),
            Vec::from_iter(tree.rows(&outline, 0)),
        );
        let is_carried = |outline: &Outline, id| {
            std::iter::successors(Some(id), |id| outline.parent(id)).any(|id| dragged.contains(&id))
        };
        let staying = |rows: &[halcyon::TreeRow<usize>]| -> Vec<_> {
            let rows = rows.iter().filter(|row| !is_carried(&outline, row.id));
            rows.map(|row| (row.id, row.depth)).collect()
        };
        let mut expected = staying(&before[..gap]);
        expected.extend(dragged.iter().map(|&id| (id, depth)));
        expected.extend(staying(&before[gap..]));

        let intent = tree.finish_drag(&outline);
        outline.apply(intent);
        tree.sync(&outline);
        let after = tree.rows(&outline, 0);
        let after = after.filter(|row| dragged.contains(&row.id) || !is_carried(&outline, row.id));
        let after: Vec<_> = after.map(|row| (row.id, row.depth)).collect();
        assert_eq!(after, expected, "seed {seed}");
        checked += 1;
    }
    assert!(checked > 1000);
}

#[test]
fn hier_2_a_selected_row_drags_the_selection_and_another_drags_alone() {
    let mut panel = unfolded("a B(c) d e F");
    panel.click("d");
    for label in ["c", "a", "B"] {
        click_with(&mut panel, Modifiers::CTRL, label);
    }
    carry(&mut panel, "d", vec2(100.0, 110.0));
    assert_eq!(panel.get("Dragging").value, "a and 2 more");
    panel.set_button(Primary, false);
    assert_eq!(panel.state.outline.spell(), "e F(a B(c) d)");
    assert_eq!(panel.state.outline.history.len(), 1);

    carry(&mut panel, "e", vec2(100.0, 30.0));
    panel.set_button(Primary, false);
    assert_eq!(panel.state.outline.spell(), "F(a B(c) d e)");
    assert_eq!(panel.state.outline.selected_names(), "d c a B");
}

#[test]
fn hier_3_nothing_lands_in_its_own_subtree_or_in_a_leaf() {
    let mut moves = 0;
    for seed in 0..2000 {
        let (outline, mut tree, _) = random_drag(seed);
        if let Some(TreeIntent::Move {
            ids,
            parent: Some(parent),
            ..
        }) = tree.finish_drag(&outline)
        {
            let mut line = std::iter::successors(Some(parent), |id| outline.parent(id));
            assert!(!line.any(|id| ids.contains(&id)), "seed {seed}");
            assert!(outline.name(&parent).starts_with('F'), "seed {seed}");
            moves += 1;
        }
    }
    assert!(moves > 200);
    check_drop("A(B(c d)) e", "A", vec2(100.0, 58.0), "A(B(c d)) e");
    check_drop("a b c", "a", vec2(100.0, 32.0), "b a c");
}

#[test]
fn hier_4_a_reveal_unfolds_the_ancestors_alone_and_scrolls() {
    let text = format!(
        "Open(x) Shut(y) {} A(B(deep C(z)) D(w))",
        "leaf ".repeat(50)
    );
    let mut panel = panel_of(Outline::parse(&text));
    let Host { outline, tree, .. } = &mut panel.state;
    tree.set_open(outline, &0, true);
    tree.reveal(outline, &outline.id("deep"));
    let open = (0..outline.entries.len()).filter(|id| tree.is_open(id));
    assert!(open.eq(["Open", "A", "B"].map(|name| outline.id(name))));
    panel.frame();
    assert_eq!(panel.get("deep").rect.max.y, 200.0);
}

#[test]
fn hier_5_a_range_takes_only_rows_in_sight_and_keeps_its_anchor() {
    let mut panel = panel_of(Outline::parse("a b C(hidden) #group d e"));
    panel.click("b");
    for (label, expected) in [("e", "b C d e"), ("d", "b C d"), ("a", "b a")] {
        click_with(&mut panel, Modifiers::SHIFT, label);
        assert_eq!(panel.state.outline.selected_names(), expected);
    }
    panel.click_at(vec2(100.0, 180.0), Primary);
    assert_eq!(panel.state.outline.selected_names(), "");
}

#[test]
fn hier_6_a_row_shown_as_locked_can_be_selected_moved_and_renamed() {
    let mut panel = unfolded("A locked");
    panel.click("Unlock");
    assert_eq!(panel.state.outline.selected_names(), "");
    panel.click("locked");
    assert_eq!(panel.state.outline.selected_names(), "locked");
    panel.drag(vec2(100.0, 30.0), vec2(100.0, 10.0));
    panel.press("f2");
    panel.type_text("free");
    panel.press("enter");
    assert_eq!(panel.state.outline.spell(), "A(free)");
}

fn forest(folders: usize) -> Outline {
    let mut outline = Outline::default();
    for folder in 0..folders {
        let folder = outline.add(None, &format!("Folder {folder}"));
        (0..9).for_each(|_| _ = outline.add(Some(folder), "leaf"));
    }
    outline
}

#[test]
fn hier_7_a_frame_a_fold_and_a_reveal_cost_the_same_at_any_size() {
    let costs = [30, 10_000].map(|folders| {
        let mut panel = panel_of(forest(folders));
        panel.state.outline.calls.take();
        panel.frame();
        let Host { outline, tree, .. } = &mut panel.state;
        let frame = outline.calls.take();
        tree.set_open(outline, &20, true);
        tree.set_open(outline, &20, false);
        let fold = outline.calls.take();
        tree.reveal(outline, &(folders * 10 - 1));
        [frame, fold, outline.calls.take()]
    });
    assert_eq!(costs[0], costs[1]);
    assert!(
        costs[1].iter().all(|calls| (1..=80).contains(calls)),
        "{costs:?}"
    );
}

#[test]
fn hier_8_a_rename_commits_once_or_not_at_all() {
    let mut panel = unfolded("a b");
    panel.click("a");
    panel.click("a");
    panel.type_text("nope");
    assert_eq!(panel.get("Rename").value, "nope");
    panel.press("escape");
    for typed in ["a", "  "] {
        panel.press("f2");
        panel.type_text(typed);
        panel.press("enter");
    }
    assert!(panel.state.outline.history.is_empty() && !panel.shows("Rename"));
    panel.press("f2");
    panel.type_text("crate");
    panel.click("b");
    assert_eq!(panel.state.outline.spell(), "crate b");
    assert_eq!(panel.state.outline.history.len(), 1);
    assert!(panel.state.outline.activated.is_empty());
}

#[test]
fn a_rename_that_scrolls_away_commits() {
    let mut panel = panel_of(forest(100));
    panel.click("Folder 0");
    panel.press("f2");
    panel.type_text("Walls");
    panel.wheel(-5.0);
    assert_eq!(panel.state.outline.entries[0].name, "Walls");
    assert_eq!(panel.state.tree.renaming(), None);
}

#[test]
fn the_pointers_x_picks_the_depth_at_the_end_of_a_branch() {
    let tree = "A(B(c)) d e";
    check_drop(tree, "e", vec2(100.0, 59.0), "A(B(c e)) d");
    check_drop(tree, "e", vec2(40.0, 59.0), "A(B(c) e) d");
    check_drop(tree, "e", vec2(10.0, 59.0), "A(B(c)) e d");
    check_drop(tree, "c", vec2(10.0, 150.0), "A(B) d e c");
    check_drop(tree, "d", vec2(100.0, 79.0), tree);
}

#[test]
fn a_drag_marks_its_place_hides_the_hover_and_ends_with_escape() {
    let mut panel = unfolded("A b c");
    panel.hover("b");
    assert_eq!(panel.state.hovered, Some(1));
    carry(&mut panel, "c", vec2(100.0, 21.0));
    assert_eq!(panel.get("Insert here").rect.center().y, 20.0);
    assert_eq!(panel.state.hovered, None);
    panel.state.outline.add(None, "spawned");
    panel.move_to(vec2(100.0, 10.0));
    assert_eq!(panel.get("Drop here").rect.center().y, 10.0);
    panel.press("escape");
    assert!(!panel.shows("Drop here") && !panel.shows("Dragging"));
    panel.set_button(Primary, false);
    assert!(panel.state.outline.history.is_empty());
}

#[test]
fn a_row_that_is_deleted_in_mid_drag_is_not_moved() {
    let mut panel = unfolded("A b");
    carry(&mut panel, "b", vec2(100.0, 10.0));
    panel.state.outline.unlink(1);
    panel.set_button(Primary, false);
    assert_eq!(panel.state.outline.spell(), "A");
}

#[test]
fn a_drag_scrolls_at_the_edge_and_outlives_its_row() {
    let mut panel = panel_of(forest(40));
    carry(&mut panel, "Folder 0", vec2(100.0, 198.0));
    (0..120).for_each(|_| panel.frame());
    assert!(panel.shows("Folder 39") && panel.shows("Dragging"));
    assert_eq!(panel.ui.output().next_frame, None);
    panel.set_button(Primary, false);
    assert_eq!(panel.state.outline.child(None, 39), 0);
}

#[test]
fn rows_can_be_dropped_on_other_widgets() {
    let mut panel = unfolded("a b");
    panel.drag(vec2(100.0, 10.0), panel.get("Bin").rect.center());
    assert_eq!(panel.state.binned, [0]);
    assert!(panel.state.outline.history.is_empty());
}

#[test]
fn keys_walk_fold_select_and_activate() {
    let mut panel = panel_of(Outline::parse("A(b C(d)) e f"));
    panel.press("tab");
    for (key, shown, selected) in [
        ("down", "A e f", "A"),
        ("right", "A b C e f", "A"),
        ("right", "A b C e f", "b"),
        ("shift+down", "A b C e f", "b C"),
        ("left", "A b C e f", "A"),
        ("left", "A e f", "A"),
        ("alt+right", "A b C d e f", "A"),
        ("end", "A b C d e f", "f"),
        ("ctrl+home", "A b C d e f", "f"),
        ("ctrl+space", "A b C d e f", "f A"),
        ("enter", "A b C d e f", "f A"),
    ] {
        panel.press(key);
        assert_eq!(rows(&panel), shown, "{key}");
        assert_eq!(panel.state.outline.selected_names(), selected, "{key}");
    }
    assert_eq!(panel.state.outline.activated, [0]);
}

#[test]
fn keys_move_the_selection_where_a_drag_could() {
    let mut panel = panel_of(Outline::parse("A(x) b c d"));
    panel.click("c");
    panel.press("shift+down");
    for (key, expected) in [
        ("alt+down", "A(x) b c d"),
        ("alt+shift+right", "A(x) b c d"),
        ("alt+up", "A(x) c d b"),
        ("alt+shift+right", "A(x c d) b"),
        ("alt+up", "A(c d x) b"),
        ("alt+shift+left", "A(x) c d b"),
        ("alt+down", "A(x) b c d"),
    ] {
        panel.press(key);
        assert_eq!(panel.state.outline.spell(), expected, "{key}");
    }
    assert_eq!(panel.state.outline.history.len(), 5);
}

#[test]
fn typing_finds_a_name_and_is_no_shortcut() {
    let mut panel = unfolded("arch Barrel bench box Étagère");
    panel.click("arch");
    panel.send(Event::Key {
        key: Key::B,
        pressed: true,
        repeat: false,
    });
    for (pause, text, expected) in [
        (0.0, "b", "Barrel"),
        (0.0, "b", "bench"),
        (2.0, "bo", "box"),
        (2.0, "é", "Étagère"),
    ] {
        if pause > 0.0 {
            panel.wait(pause);
        }
        panel.type_text(text);
        assert_eq!(panel.state.outline.selected_names(), expected);
    }
    assert_eq!(panel.state.shortcuts, 0);
}

#[test]
fn a_tree_as_deep_as_it_is_large_is_revealed() {
    let mut outline = Outline::default();
    let deepest = (0..100_000).fold(None, |parent, _| Some(outline.add(parent, "Link")));
    let mut tree = TreeController::default();
    tree.reveal(&outline, &deepest.unwrap());
    assert_eq!(tree.take_scroll(), Some(99_999));
}

#[test]
fn hovering_and_dragging_allocate_nothing() {
    let mut panel = panel_of(forest(1000));
    for is_dragging in [false, true] {
        if is_dragging {
            carry(&mut panel, "Folder 1", vec2(100.0, 90.0));
        }
        let mut sweep = || {
            for y in 30..170 {
                panel.send(Event::PointerMoved(vec2(100.0, y as f32)));
                panel.frame();
            }
        };
        sweep();
        sweep();
        assert_eq!(allocations(sweep), 0, "dragging: {is_dragging}");
    }
}

#[test]
fn a_fold_follows_its_id_through_a_rename_and_among_namesakes() {
    let mut panel = panel_of(Outline::parse("Twin(a) Twin(b)"));
    panel.state.tree.set_open(&panel.state.outline, &2, true);
    panel.settle();
    assert_eq!(rows(&panel), "Twin Twin b");
    panel.state.outline.entries[2].name = "Other".into();
    panel.state.outline.add(None, "c");
    panel.settle();
    assert_eq!(rows(&panel), "Twin Other b c");
}

/// The rows as a plain walk lists them.
fn walk(outline: &Outline, tree: &TreeController<usize>, parent: Option<usize>) -> Vec<usize> {
    let children = (0..outline.child_count(parent.as_ref()))
        .map(|index| outline.child(parent.as_ref(), index));
    let with_insides = children.map(|id| match tree.is_open(&id) {
        true => [vec![id], walk(outline, tree, Some(id))].concat(),
        false => vec![id],
    });
    with_insides.flatten().collect()
}

#[test]
fn rows_are_counted_right_through_any_run_of_folds_and_changes() {
    for seed in 0..300 {
        let mut random = fastrand::Rng::with_seed(seed);
        let (mut outline, mut tree, _) = random_drag(seed);
        outline.keeps_no_list = seed % 3 == 0;
        for step in 0..60 {
            let id = random.usize(..outline.entries.len());
            let other = random.usize(..outline.entries.len());
            let mut line = std::iter::successors(Some(other), |id| outline.parent(id));
            let parent = (!line.any(|each| each == id)).then_some(other);
            match random.u8(..8) {
                0 => outline.unlink(id),
                1 => _ = outline.add(Some(id), "New"),
                2 | 3 => outline.apply([TreeIntent::Move {
                    ids: vec![id],
                    parent,
                    index: 0,
                }]),
                4 => tree.set_open_deep(&outline, &id, random.bool()),
                5 => tree.reveal(&outline, &id),
                _ => tree.set_open(&outline, &id, random.bool()),
            }
            if random.bool() {
                continue;
            }
            tree.sync(&outline);
            let expected = walk(&outline, &tree, None);
            let listed: Vec<_> = tree.rows(&outline, 0).map(|row| row.id).collect();
            assert_eq!(
                (&listed, tree.row_count()),
                (&expected, expected.len()),
                "seed {seed}, step {step}"
            );
            for id in 0..outline.entries.len() {
                let row = tree.position(&outline, &id);
                assert_eq!(row, expected.iter().position(|each| *each == id));
                assert!(row.is_none_or(|row| tree.row(&outline, row).unwrap().id == id));
            }
        }
    }
}

#[test]
fn a_fold_a_reveal_and_a_move_ask_as_little_of_a_million_rows_as_of_a_thousand() {
    let calls = |leaves: usize| {
        let (mut outline, mut tree) = (Outline::default(), TreeController::default());
        let mut folders = Vec::new();
        for _ in 0..10 {
            let outer = outline.add(None, "Outer");
            tree.set_open(&outline, &outer, true);
            for _ in 0..10 {
                folders.push(outline.add(Some(outer), "Inner"));
                for _ in 0..leaves {
                    outline.add(folders.last().copied(), "");
                }
            }
        }
        folders
            .iter()
            .for_each(|folder| tree.set_open(&outline, folder, true));
        assert!(tree.row_count() > 100 * leaves);
        let leaf = outline.entries.len() - 1;
        outline.calls.set(0);
        tree.set_open(&outline, &folders[folders.len() - 1], false);
        tree.reveal(&outline, &leaf);
        tree.begin_drag(&outline, tree.cursor().unwrap());
        tree.drag_over(&outline, 1.5, 0);
        let intent = tree.finish_drag(&outline);
        outline.apply(intent);
        tree.sync(&outline);
        assert_eq!(tree.cursor(), Some(leaves + 2));
        outline.calls.get()
    };
    assert_eq!(calls(10), calls(10_000));
}
