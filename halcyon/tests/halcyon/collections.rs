//! Grids, tables, and drag and drop between widgets.

use halcyon::{
    Column, Cursor, Event, Ghost, Grid, Harness, ItemSelection, Modifiers, PointerButton::Primary,
    Row, Sort, Table, vec2,
};

use crate::steady::allocations;

#[derive(Default)]
struct Items {
    count: usize,
    selection: ItemSelection,
    activated: Vec<usize>,
    columns: Vec<Column>,
    sort: Sort,
    sorts: usize,
    described: usize,
}

/// Four tiles to a line, and four lines.
fn grid(count: usize) -> Harness<'static, Items> {
    let items = Items {
        count,
        ..Items::default()
    };
    Harness::new(vec2(410.0, 200.0), items, |ui, items| {
        let grid =
            Grid::new("Tiles", items.count, &mut items.selection).tile_size(vec2(94.0, 44.0));
        items.described = 0;
        let grid = grid.show(ui, |tile, index| {
            items.described += 1;
            tile.caption(format_args!("{index:07}"));
        });
        items.activated.extend(grid.activated);
    })
}

fn table() -> Harness<'static, Items> {
    let columns = (0..50).map(|index| Column::new(format!("C{index}"), 100.0));
    let items = Items {
        columns: columns.collect(),
        ..Items::default()
    };
    Harness::new(vec2(300.0, 224.0), items, |ui, items| {
        let table = Table::new("Cells", &mut items.columns, 1_000_000, &mut items.selection);
        items.described = 0;
        let table = table.sort(&mut items.sort).show(ui, |ui, cell| {
            items.described += 1;
            ui.label(format_args!("{}:{}", cell.row, cell.column));
        });
        items.sorts += usize::from(table.sorted);
        items.activated.extend(table.activated);
    })
}

fn selected(harness: &Harness<Items>) -> Vec<usize> {
    harness.state.selection.iter().collect()
}

#[test]
fn a_selection_agrees_with_a_plain_set() {
    let mut random = fastrand::Rng::with_seed(1);
    let (mut selection, mut set) = (ItemSelection::default(), [false; 12]);
    for _ in 0..500 {
        let index = random.usize(..12);
        selection.toggle(index);
        set[index] ^= true;
        assert!(selection.iter().eq((0..12).filter(|&index| set[index])));
        assert!((0..12).all(|index| selection.contains(index) == set[index]));
    }
}

#[test]
fn a_grid_selects_by_click_and_by_key() {
    let mut grid = grid(10);
    grid.click("0000001");
    for (key, expected) in [
        ("down", &[5][..]),
        ("right", &[6]),
        ("down", &[9]),
        ("shift+up", &[5, 6, 7, 8, 9]),
        ("pageup", &[1]),
    ] {
        grid.press(key);
        assert_eq!(selected(&grid), expected, "{key}");
    }
    grid.press("enter");
    grid.press("ctrl+a");
    grid.send(Event::Modifiers(Modifiers::CTRL));
    grid.click("0000002");
    grid.send(Event::Modifiers(Modifiers::NONE));
    grid.state.count = 5;
    grid.settle();
    assert_eq!(selected(&grid), [0, 1, 3, 4]);
    grid.click("0000003");
    grid.click("0000003");
    assert_eq!(grid.state.activated, [1, 3]);
    grid.click_at(vec2(300.0, 180.0), Primary);
    assert!(grid.state.selection.is_empty());
}

#[test]
fn a_grid_describes_what_is_in_view_and_keeps_its_top_tile_through_a_resize() {
    let mut grid = grid(1_000_000);
    assert_eq!(grid.state.described, 16);
    grid.move_to(vec2(50.0, 50.0));
    grid.wheel(-25.0);
    for (width, height) in [
        (410.0, 200.0),
        (710.0, 120.0),
        (310.0, 300.0),
        (410.0, 200.0),
    ] {
        grid.resize(vec2(width, height), 1.0);
        grid.settle();
        assert_eq!(grid.get("0000120").rect.min.y, 3.0, "{width}");
    }
    grid.press("tab");
    grid.press("end");
    assert!(grid.shows("0999999"));
}

#[test]
fn a_tables_header_stays_on_top_and_scrolls_sideways_with_its_cells() {
    let mut table = table();
    assert_eq!(table.state.described, 30);
    table.move_to(vec2(50.0, 100.0));
    table.send(Event::Scroll(vec2(-1030.0, -2000.0)));
    table.frame();
    let (heading, cell) = (table.get("C11").rect, table.get("100:11").rect);
    assert_eq!((heading.min, cell.min.x), (vec2(70.0, 0.0), 78.0));
    assert!(table.state.described <= 11 * 4);
    table.drag(vec2(70.0, 220.0), vec2(400.0, 220.0));
    assert_eq!(table.get("C49").rect.max.x, 300.0);
}

#[test]
fn a_table_sorts_and_resizes_by_pointer() {
    let mut table = table();
    for descending in [false, true, false] {
        table.click("C1");
        assert_eq!(
            table.state.sort,
            Sort {
                column: 1,
                descending
            }
        );
    }
    let grip = table.get("Resize C0").rect.center();
    table.drag(grip, grip + vec2(40.0, 0.0));
    assert_eq!(table.get("0:1").rect.min.x, 148.0);
    table.drag(grip + vec2(40.0, 0.0), vec2(-500.0, 0.0));
    assert_eq!((table.state.columns[0].width, table.state.sorts), (32.0, 3));
    table.click("3:1");
    assert_eq!(selected(&table), [3]);
}

#[test]
fn a_table_works_by_keyboard_alone() {
    let mut table = table();
    for key in ["tab", "end", "up", "enter"] {
        table.press(key);
    }
    assert_eq!(table.state.activated, [999_998]);
    assert!(table.shows("999999:0"));
    for key in ["tab", "tab", "tab", "tab", "tab", "enter", "shift+left"] {
        table.press(key);
    }
    assert_eq!(table.get("C4").value, "ascending");
    assert_eq!(table.get("C4").rect.width(), 92.0);
}

#[test]
fn scrolling_a_grid_or_a_table_allocates_nothing() {
    for mut harness in [grid(1_000_000), table()] {
        harness.move_to(vec2(50.0, 100.0));
        harness.wheel(-4000.0);
        let mut scroll = |frames| {
            for _ in 0..frames {
                harness.send(Event::Scroll(vec2(0.0, -47.0)));
                harness.frame();
            }
        };
        scroll(300);
        assert_eq!(allocations(|| scroll(100)), 0);
    }
}

struct Material(u32);
struct Sound;

/// Holds a row's material over a button.
fn carry(source: &str, target: &str) -> Harness<'static, Vec<u32>> {
    let mut harness = Harness::new(vec2(300.0, 200.0), Vec::new(), |ui, dropped| {
        let slot = ui.button("Even materials");
        let material = slot.drop_target(ui, |Material(number)| number % 2 == 0);
        dropped.extend(material.map(|Material(number)| number));
        for (number, name) in [(1, "oak"), (2, "slate")] {
            let row = ui.add(Row::new(name).draggable());
            row.drag_source(ui, Ghost::new(name), || Material(number));
        }
        dropped.extend(ui.button("Sounds").drop_target(ui, |Sound| true).map(|_| 0));
    });
    harness.hover(source);
    harness.set_button(Primary, true);
    harness.hover(target);
    assert_eq!(harness.get("Dragging").value, source);
    harness
}

#[test]
fn a_payload_lands_only_where_its_type_is_taken_and_it_is_accepted() {
    for (source, target, marks, cursor, dropped) in [
        (
            "slate",
            "Even materials",
            [true, false],
            Cursor::Grabbing,
            &[2][..],
        ),
        (
            "oak",
            "Even materials",
            [false, true],
            Cursor::NotAllowed,
            &[],
        ),
        ("slate", "Sounds", [false, false], Cursor::Grabbing, &[]),
    ] {
        let mut harness = carry(source, target);
        assert_eq!(
            ["Drop here", "Cannot drop here"].map(|mark| harness.shows(mark)),
            marks
        );
        assert_eq!(harness.ui.output().cursor, cursor);
        harness.set_button(Primary, false);
        harness.click("Even materials");
        assert_eq!(harness.state, dropped);
        assert!(!harness.shows("Dragging"));
    }
}

#[test]
fn escape_or_leaving_the_window_drops_nothing() {
    for escapes in [true, false] {
        let mut harness = carry("slate", "Even materials");
        match escapes {
            true => harness.press("escape"),
            false => harness.send(Event::WindowFocus(false)),
        }
        harness.set_button(Primary, false);
        assert!(harness.state.is_empty() && !harness.shows("Dragging"));
    }
}
