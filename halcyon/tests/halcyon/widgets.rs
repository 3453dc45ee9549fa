//! Identity, the simple widgets, pictures and the theme.

use halcyon::{
    Button, Card, Color, Harness, Id, Image, Layer, PrimitiveKind, Rect, Role, Style, TextureId,
    Theme, Toast, Ui, Vec2, vec2,
};

const WINDOW: Vec2 = vec2(400.0, 300.0);

#[test]
fn controls_change_their_values_and_report_them() {
    let mut harness = Harness::new(WINDOW, (false, 'g', 0), |ui, (on, space, changes)| {
        *changes += u32::from(ui.checkbox(on, "Static").changed());
        *changes += u32::from(
            ui.segmented(space, &[('g', "Global"), ('l', "Local")])
                .changed(),
        );
        *changes += u32::from(ui.add(Button::new("Dead").enabled(false)).clicked());
    });
    for label in ["Static", "Local", "Local", "Dead"] {
        harness.click(label);
    }
    assert_eq!(harness.state, (true, 'l', 2));
    let listed: Vec<_> = harness
        .ui
        .widgets()
        .map(|widget| {
            (
                widget.role.name(),
                widget.label,
                widget.value,
                widget.enabled,
            )
        })
        .collect();
    assert_eq!(
        listed,
        [
            ("checkBox", "Static", "true", true),
            ("radioGroup", "", "Local", true),
            ("radioButton", "Global", "false", true),
            ("radioButton", "Local", "true", true),
            ("button", "Dead", "", false),
        ]
    );
}

#[test]
fn a_fold_follows_the_id_through_renaming_reordering_and_new_siblings() {
    let mut harness = Harness::new(WINDOW, vec![(1, "Box"), (2, "Box")], |ui, cards| {
        if cards[0].0 == 2 {
            ui.label("Reordered");
        }
        for &(id, title) in cards.iter() {
            Card::new(title).show(ui.keyed(id), |ui| ui.label(format_args!("body {id}")));
        }
    });
    harness.click("Box");
    assert!(harness.shows("body 1") && !harness.shows("body 2"));
    harness.state = vec![(2, "Crate"), (1, "Box")];
    harness.frame();
    assert!(harness.shows("body 1") && !harness.shows("body 2"));
}

#[test]
fn a_widget_that_appears_renames_no_sibling() {
    let mut harness = Harness::new(WINDOW, false, |ui, extra| {
        if *extra {
            ui.button("Extra");
        }
        ui.button("Same");
    });
    let before = harness.get("Same").id;
    harness.state = true;
    harness.frame();
    assert_eq!(harness.get("Same").id, before);
}

#[test]
fn a_node_with_its_own_id_keeps_its_state_in_another_layer() {
    let pane = |ui: &mut Ui| {
        ui.identified(Id::new("pane")).column(|ui| {
            let mut node = ui.node(Role::Label, Style::new().height(10.0), halcyon::Sense::NONE);
            *node.state::<u64>() += 1;
            *node.state::<u64>()
        })
    };
    let mut harness = Harness::new(WINDOW, (false, 0), |ui, (floats, frames)| {
        *frames = match floats {
            true => ui.layer(Layer::Floating, Style::new().width(50.0), pane),
            false => ui.row(pane),
        };
    });
    for floats in [true, false, true] {
        harness.state.0 = floats;
        harness.frame();
        assert_eq!(harness.state.1, harness.ui.frame_number());
    }
}

#[test]
fn two_widgets_with_one_id_are_reported_and_both_work() {
    let mut harness = Harness::new(WINDOW, Vec::new(), |ui, log| {
        let first = ui.keyed("same").button("First");
        let second = ui.keyed("same").button("Second");
        if first.clicked() || second.clicked() {
            log.push((first.clicked(), second.clicked()));
        }
    });
    harness.click("Second");
    assert_eq!(harness.state, [(false, true)]);
    let [[first, second]] = harness.ui.id_clashes() else {
        panic!("one pair clashes")
    };
    assert_eq!((first.file(), first.line() + 1), (file!(), second.line()));
    assert_eq!(harness.ui.output().next_frame, None);
}

#[test]
fn a_long_label_gives_way_to_its_neighbour() {
    let harness = Harness::new(vec2(120.0, 50.0), (), |ui, ()| {
        ui.row(|ui| {
            ui.label("A name that is far too long for this window");
            ui.button("Clear");
        });
    });
    let button = harness.get("Clear").rect;
    assert_eq!(button.max.x, 120.0);
    let glyphs = harness
        .ui
        .paint_list()
        .primitives
        .iter()
        .filter(|primitive| primitive.kind == PrimitiveKind::Glyph);
    assert_eq!(
        glyphs
            .filter(|glyph| glyph.bounds.max.x > button.min.x)
            .count(),
        "Clear".len()
    );
}

#[test]
fn a_tooltip_waits_for_its_dwell_and_leaves_at_once() {
    let mut harness = Harness::new(WINDOW, (), |ui, ()| {
        _ = ui.button("Move").tooltip(ui, "Move (W)")
    });
    harness.hover("Move");
    assert!(!harness.shows("Move (W)"));
    let delay = harness.ui.output().next_frame.expect("it asks to be woken");
    harness.wait(delay.as_secs_f64());
    assert!(harness.get("Move (W)").rect.min.y > harness.get("Move").rect.max.y);
    harness.send(halcyon::Event::PointerMoved(WINDOW / 2.0));
    harness.frame();
    assert!(!harness.shows("Move (W)"));
}

#[test]
fn a_toast_goes_by_itself_and_then_the_window_sleeps() {
    let mut harness = Harness::new(WINDOW, (), |ui, ()| {
        if ui.button("Save").clicked() {
            ui.toast(Toast::success(format_args!("saved {} objects", 3)));
        }
    });
    harness.click("Save");
    assert_eq!(harness.get("saved 3 objects").role, Role::Status);
    harness.wait(
        harness
            .ui
            .output()
            .next_frame
            .expect("it asks to be woken")
            .as_secs_f64(),
    );
    assert!(!harness.shows("saved 3 objects"));
    assert_eq!(harness.ui.output().next_frame, None);
}

#[test]
fn a_placed_image_knows_its_rectangle_at_once_and_takes_a_uv_after_layout() {
    let (world, other) = (TextureId::unique(), TextureId::unique());
    let pane = Rect::new(10.0, 20.0, 100.0, 50.0);
    let mut ui = Ui::new();
    ui.frame(WINDOW * 2.0, 2.0, 0.0, |ui| {
        ui.add(Image::new(other));
        let image = Image::new(world)
            .style(Style::new().at(pane))
            .role(Role::Custom("gameView"));
        assert_eq!(ui.add(image).rect, pane);
    });
    assert_eq!(ui.image_bounds(world), Some(pane.scale(2.0)));
    ui.set_image_uv(world, Rect::new(0.0, 0.0, 0.5, 0.25));

    let list = ui.paint_list();
    let batches: Vec<_> = list
        .batches
        .iter()
        .map(|batch| {
            (
                batch.texture,
                list.primitives[batch.range.start as usize].shape,
            )
        })
        .collect();
    assert_eq!(
        batches,
        [
            (other, [0.0, 0.0, 1.0, 1.0]),
            (world, [0.0, 0.0, 0.5, 0.25])
        ]
    );
    assert_eq!(ui.widgets().last().unwrap().role.name(), "gameView");
}

#[test]
fn a_canvas_changes_the_picture_only_when_its_drawing_does() {
    let mut harness = Harness::new(WINDOW, 10.0, |ui, x| {
        ui.canvas(
            Style::new().at(Rect::new(5.0, 5.0, 100.0, 100.0)),
            |painter| {
                painter.fill(Rect::new(*x, 10.0, 200.0, 4.0), 0.0, Color::WHITE);
            },
        );
    });
    assert!(!harness.ui.output().changed);
    harness.state = 30.0;
    harness.frame();
    assert!(harness.ui.output().changed);
    let drawn = harness.ui.paint_list().primitives[0];
    assert_eq!(
        (drawn.bounds, drawn.clip),
        (Rect::new(30.0, 10.0, 200.0, 4.0), [5, 5, 105, 105])
    );
}

#[test]
fn plates_and_hairlines_are_on_whole_pixels_at_any_scale() {
    for scale in [1.25, 1.5, 1.75] {
        let mut ui = Ui::new();
        ui.frame(WINDOW, scale, 0.0, |ui| {
            for _ in 0..5 {
                ui.checkbox(&mut false, "Box");
                ui.separator();
            }
        });
        for primitive in &ui.paint_list().primitives {
            let Rect { min, max } = primitive.bounds;
            assert_eq!((min, max), (min.round(), max.round()));
        }
        let rules = ui
            .paint_list()
            .primitives
            .iter()
            .filter(|primitive| primitive.bounds.width() == WINDOW.x);
        let heights: Vec<_> = rules.map(|rule| rule.bounds.height()).collect();
        assert_eq!(heights, [heights[0]; 5]);
    }
}

#[test]
fn the_dark_theme_derives_its_colours_from_its_seed() {
    let theme = Theme::dark();
    let colors = [
        theme.panel,
        theme.card,
        theme.heading,
        theme.well,
        theme.line,
        theme.ink,
        theme.dim,
        theme.accent,
    ];
    let expected = [
        0x17191e,
        0x1e2127,
        0x252931,
        0x111317,
        0x2c3039,
        0xd8dbe2,
        0x9399a6,
        0x5fd0b4_u32,
    ];
    assert_eq!(
        colors.map(|color| u32::from_be_bytes(color.to_srgb()) >> 8),
        expected
    );

    let red = Theme::parse(&halcyon_themes::DARK.replace("#5fd0b4", "#e06060")).unwrap();
    assert!(red.selection.red > red.selection.green && theme.selection.red < theme.selection.green);
}

#[test]
fn a_theme_reads_as_people_save_it_and_a_mistake_names_its_line() {
    let saved = format!("\u{feff}{}", halcyon_themes::DARK.replace('\n', "\r\n"));
    assert_eq!(Theme::parse(&saved), Ok(Theme::dark()));
    let error = Theme::parse("// mine\n{\n\"seed\": \"teal\",\n}").unwrap_err();
    assert_eq!(
        error.to_string(),
        "line 3: \"teal\" is not a colour; write \"#rrggbb\""
    );
}

#[test]
fn a_reading_replaces_the_last_but_errors_all_stay() {
    let mut harness = Harness::new(WINDOW, 0, |ui, count| {
        if ui.button("More").clicked() {
            *count += 1;
            ui.toast(Toast::info(format_args!("zoom {count}")));
            ui.toast(Toast::error(format_args!("line {count}")));
        }
    });
    harness.click("More");
    harness.click("More");
    assert!(!harness.shows("zoom 1") && harness.shows("zoom 2"));
    assert!(harness.shows("line 1") && harness.shows("line 2"));
}
