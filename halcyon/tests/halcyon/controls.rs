//! Chips, switches, sliders, dropdowns, property rows, colours, progress cards and the rail.

use halcyon::PointerButton::Primary;
use halcyon::{
    Color, ColorRow, Dropdown, EditResponse, Event, Harness, NavigationRail, Popover, ProgressCard,
    Property, Role, ScalarCell, Slider, Ui, Vec2, VectorRow, vec2,
};

use crate::steady::allocations;

const WINDOW: Vec2 = vec2(414.0, 400.0);

/// A value, and the beginnings and ends of its edits.
struct Edited<T> {
    value: T,
    log: Vec<&'static str>,
}

fn editing<T: Copy + PartialEq + std::fmt::Debug>(
    value: T,
    mut show: impl FnMut(&mut Ui, T) -> EditResponse<T> + 'static,
) -> Harness<'static, Edited<T>> {
    Harness::new(
        WINDOW,
        Edited {
            value,
            log: Vec::new(),
        },
        move |ui, state| {
            ui.space(60.0);
            let edit = show(ui, state.value);
            state.value = edit.changed().unwrap_or(state.value);
            state.log.extend(edit.began().then_some("began"));
            state.log.extend(edit.cancelled().then_some("cancelled"));
            if let Some(last) = edit.committed() {
                assert_eq!(last, state.value);
                state.log.push("committed");
            }
        },
    )
}

fn press<S>(harness: &mut Harness<S>, chords: &str) {
    chords.split(' ').for_each(|chord| harness.press(chord));
}

fn roughness() -> Harness<'static, Edited<f64>> {
    editing(0.5, |ui, value| {
        ui.add(Slider::new("Roughness", value, 0.0..=1.0))
    })
}

/// The track is 400 wide.
fn on_track(fraction: f32) -> Vec2 {
    vec2(7.0 + 400.0 * fraction, 70.0)
}

#[test]
fn a_slider_says_what_a_click_would_give_and_gives_it() {
    let mut harness = roughness();
    harness.move_to(on_track(0.25));
    let plate = harness.get("0.25");
    assert_eq!(plate.role, Role::Tooltip);
    assert!((plate.rect.center().x - on_track(0.25).x).abs() <= 1.0 && plate.rect.max.y < 70.0);
    harness.click_at(on_track(0.25), Primary);
    assert_eq!(harness.get("Roughness").value, "0.25");
    harness.move_to(vec2(107.0, 200.0));
    assert!(!harness.shows("0.25"));
}

#[test]
fn a_slider_drag_is_one_edit_that_escape_or_lost_focus_takes_back() {
    let mut harness = roughness();
    harness.drag(on_track(0.1), on_track(2.0));
    assert_eq!(
        (harness.state.value, &*harness.state.log),
        (1.0, &["began", "committed"][..])
    );
    for by_key in [true, false] {
        harness.state.log.clear();
        harness.move_to(on_track(0.3));
        harness.set_button(Primary, true);
        assert_eq!(harness.state.value, 0.3);
        match by_key {
            true => harness.press("escape"),
            false => harness.send(Event::WindowFocus(false)),
        }
        harness.move_to(on_track(0.6));
        harness.set_button(Primary, false);
        assert_eq!(
            (harness.state.value, &*harness.state.log),
            (1.0, &["began", "cancelled"][..])
        );
    }
}

#[test]
fn a_slider_steps_by_key_whatever_its_scale() {
    type Make = fn(f64) -> Slider<'static>;
    let cases: [(Make, f64, &str, f64); 7] = [
        (
            |at| Slider::new("", at, 0.0..=1.0),
            0.5,
            "right shift+up left",
            0.6,
        ),
        (|at| Slider::new("", at, 0.0..=1.0), 0.5, "end right", 1.0),
        (
            |at| Slider::new("", at, 0.0..=5.0).decimals(0),
            2.0,
            "right",
            3.0,
        ),
        (
            |at| Slider::new("", at, 10.0..=100.0).step(15.0),
            10.0,
            "right right",
            40.0,
        ),
        (|at| Slider::new("", at, 1.0..=0.0), 0.5, "right", 0.49),
        (
            |at| Slider::new("", at, 1.0..=1e10).logarithmic(),
            1.0,
            "shift+right",
            10.0,
        ),
        (|at| Slider::new("", at, 2.0..=2.0), 2.0, "right home", 2.0),
    ];
    for (make, from, keys, to) in cases {
        let mut harness = editing(from, move |ui, value| ui.add(make(value)));
        harness.press("tab");
        press(&mut harness, keys);
        assert_eq!(harness.state.value, to, "{keys}");
    }
}

#[test]
fn chips_and_switches_flip_by_pointer_and_by_key() {
    let mut harness = Harness::new(WINDOW, (false, false), |ui, (chip, switch)| {
        ui.chip(chip, "Maps");
        ui.toggle(switch, "Snap");
    });
    press(&mut harness, "tab space tab enter");
    assert_eq!(
        (harness.get("Maps").value, harness.get("Snap").value),
        ("true", "true")
    );
    harness.click("Maps");
    harness.click("Snap");
    assert_eq!(harness.state, (false, false));
}

#[test]
fn a_segmented_choice_is_one_stop_and_follows_arrows() {
    let mut harness = Harness::new(WINDOW, 1, |ui, value| {
        ui.segmented(value, &[(0, "Solid"), (1, "Off"), (2, "Trigger")]);
        ui.button("Next");
    });
    press(&mut harness, "tab right right");
    assert!(harness.state == 0 && harness.get("Solid").focused);
    harness.press("tab");
    assert!(harness.get("Next").focused);
    harness.click("Trigger");
    harness.press("left");
    assert_eq!(harness.state, 1);
}

fn materials(count: usize, selected: usize) -> Harness<'static, Edited<usize>> {
    let names: Vec<_> = (0..count)
        .map(|index| format!("{} {index}", ["Oak", "Émail"][index % 2]))
        .collect();
    editing(selected, move |ui, at| {
        Dropdown::new("Material", count, Some(at)).show(ui, |index| &names[index])
    })
}

#[test]
fn a_long_dropdown_opens_at_its_choice_and_filters_by_words() {
    let mut harness = materials(100_000, 70_000);
    harness.click("Material");
    assert!(harness.shows("Oak 70000") && harness.ui.widgets().count() < 50);
    harness.type_text("4321 ÉMA");
    assert!(harness.shows("Émail 4321") && !harness.shows("Oak 43210"));
    press(&mut harness, "down enter");
    assert_eq!(
        (harness.state.value, &*harness.state.log),
        (14_321, &["began", "committed"][..])
    );
    assert!(harness.get("Material").focused && !harness.shows("Filter"));

    harness.click("Material");
    harness.type_text("zinc");
    harness.press("enter");
    assert!(harness.shows("Nothing matches"));
    harness.press("escape");
    assert!(!harness.shows("Filter") && harness.state.value == 14_321);
}

#[test]
fn a_dropdown_chooses_by_click_by_sweep_and_by_key() {
    for count in [4, 40] {
        let mut harness = materials(count, 0);
        harness.click("Material");
        let row = harness.get("Émail 3").rect.center();
        harness.click("Oak 2");
        assert_eq!(harness.get("Material").value, "Oak 2");
        harness.drag(harness.get("Material").rect.center(), row);
        assert_eq!(harness.state.value, 3);
        press(&mut harness, "down up up enter");
        assert_eq!(harness.state.value, 1);
        for away in [vec2(9.0, 9.0), harness.get("Material").rect.center()] {
            harness.click("Material");
            assert!(harness.shows("Oak 2"));
            harness.click_at(away, Primary);
            assert!(!harness.shows("Oak 2"));
        }
    }
}

#[test]
fn a_popover_outlives_the_dropdown_inside_it() {
    let mut harness = Harness::new(WINDOW, 0, |ui, unit| {
        let button = ui.button("Snap");
        Popover::new(&button, "Options")
            .show(ui, |ui| ui.dropdown("Unit", unit, &[(0, "m"), (1, "cm")]));
    });
    for label in ["Snap", "Unit", "cm", "Unit"] {
        harness.click(label);
    }
    harness.press("escape");
    assert!(harness.state == 1 && harness.shows("Unit") && !harness.shows("m"));
    harness.press("escape");
    assert!(!harness.shows("Unit") && harness.get("Snap").focused);
}

#[test]
fn a_property_is_described_and_scrubbed_by_its_name_and_its_mark_moves_nothing() {
    let mut harness = Harness::new(WINDOW, 1.0, |ui, mass| {
        Property::new("Mass")
            .tooltip("Kilograms")
            .marked(*mass != 1.0)
            .show(ui, |ui, name| {
                *mass = ui
                    .add(ScalarCell::new(*mass).label("Box").handle(name))
                    .changed()
                    .unwrap_or(*mass);
            });
    });
    for (label, described) in [("Box", false), ("Mass", true)] {
        harness.hover(label);
        harness.wait(2.0);
        assert_eq!(harness.shows("Kilograms"), described);
    }
    let cell = harness.get("Box").rect;
    harness.drag(vec2(30.0, 12.0), vec2(90.0, 12.0));
    assert_eq!(
        (harness.get("Mass").value, harness.get("Box").rect),
        ("changed", cell)
    );
}

#[test]
fn a_vector_names_the_axis_edited_and_keeps_the_others_exact() {
    let mut harness = editing((0, [0.123_456, 2.0, 3.0]), |ui, (_, at)| {
        ui.add(VectorRow::new("Position", at))
    });
    harness.click("Position Y");
    harness.type_text("2*4");
    harness.press("enter");
    assert_eq!(harness.state.value, (1, [0.123_456, 8.0, 3.0]));
}

fn tint(color: Color) -> Harness<'static, Edited<Color>> {
    let mut harness = editing(color, |ui, color| {
        ui.add(ColorRow::new("Tint", color).with_alpha())
    });
    harness.click("Tint");
    harness
}

#[test]
fn the_picker_keeps_its_hue_through_black_and_cancels_exactly() {
    let start = Color::linear(0.0, 0.0, 0.712_345, 1.0);
    let mut harness = tint(start);
    let square = harness.get("Saturation and value").rect;
    harness.move_to(square.center());
    harness.set_button(Primary, true);
    harness.press("escape");
    harness.set_button(Primary, false);
    assert_eq!(
        (harness.state.value, &*harness.state.log),
        (start, &["began", "cancelled"][..])
    );
    harness.drag(square.center(), square.max + 20.0);
    assert_eq!(harness.get("Tint").value, "#000000ff");
    harness.drag(
        square.center(),
        vec2(square.max.x + 9.0, square.min.y - 9.0),
    );
    press(&mut harness, "tab tab shift+left shift+left");
    assert_eq!(harness.get("Tint").value, "#0000ffcc");
    harness.click("Earlier colour");
    assert_eq!(harness.state.value, start);
}

#[test]
fn the_picker_reads_hexadecimal_and_ignores_anything_else() {
    let mut harness = tint(Color::WHITE);
    for (typed, shown) in [
        ("5FD0B4", "#5fd0b4ff"),
        (" #f008", "#ff000088"),
        ("#0f0", "#00ff0088"),
        ("téal", "#00ff0088"),
        ("12345", "#00ff0088"),
    ] {
        harness.click("Hex");
        harness.type_text(typed);
        harness.press("enter");
        assert_eq!(harness.get("Tint").value, shown);
    }
    assert_eq!(harness.get("Hue").value, "120°");
    harness.click("Tint B");
    harness.type_text("0.2");
    harness.press("enter");
    assert_eq!(harness.get("Tint").value, "#00ff3388");
}

#[test]
fn a_progress_card_cancels_once_and_then_sweeps() {
    let mut harness = Harness::new(WINDOW, 0, |ui, cancels| {
        *cancels += u32::from(
            ProgressCard::new("Build", "Textures")
                .fraction(0.4)
                .escape_cancels()
                .show(ui),
        );
    });
    assert_eq!(
        (
            harness.get("Progress").value,
            harness.ui.output().next_frame
        ),
        ("40%", None)
    );
    harness.press("escape");
    harness.click("Cancel");
    assert!(
        harness.state == 1
            && harness.shows("Cancelling…")
            && harness.get("Progress").value.is_empty()
    );
    assert!(harness.ui.output().next_frame.is_some());
}

#[test]
fn the_rail_switches_while_a_press_slides_and_by_arrows() {
    let mut harness = Harness::new(WINDOW, 0, |ui, page| {
        NavigationRail::new("Pages", page).show(ui, |rail| {
            for (index, name) in ["General", "Camera", "Keys"].into_iter().enumerate() {
                rail.item(index, None, name);
            }
        });
    });
    harness.hover("Camera");
    harness.set_button(Primary, true);
    assert_eq!(harness.state, 1);
    harness.hover("Keys");
    assert_eq!(harness.state, 2);
    harness.set_button(Primary, false);
    harness.hover("General");
    press(&mut harness, "up up");
    assert!(harness.state == 0 && harness.get("General").focused);
}

#[test]
fn steady_controls_allocate_nothing_open_or_shut() {
    let mut harness = Harness::new(WINDOW, (), |ui, ()| {
        ui.bar(|ui| ui.menu("File", |ui| ui.menu_item("Save")));
        ui.chip(&mut true, "Maps");
        ui.toggle(&mut true, "Snap");
        ui.property("Place", |ui| ui.vector("Position", &mut [1.0, 2.0, 3.0]));
        ui.add(Slider::new("Roughness", 0.5, 0.0..=1.0).ghost(0.2));
        ui.add(ColorRow::new("Tint", Color::WHITE));
        Dropdown::new("Material", 500, Some(3)).show(ui, |_| "Oak");
        NavigationRail::new("Pages", &mut 0)
            .show(ui, |rail| _ = rail.counted_item(0, None, "All", 8));
        ProgressCard::new("Build", "Textures").show(ui);
    });
    for label in ["Roughness", "Material", "Tint", "File"] {
        harness.click(label);
        assert_eq!(
            allocations(|| (0..5).for_each(|_| harness.frame())),
            0,
            "{label}"
        );
    }
}

#[test]
fn a_card_folds_with_left_and_unfolds_with_right() {
    let mut harness = Harness::new(WINDOW, (), |ui, ()| {
        halcyon::Card::new("Transform").show(ui, |ui| ui.label("Body"));
    });
    press(&mut harness, "tab left left");
    assert!(!harness.shows("Body"));
    press(&mut harness, "right right");
    assert!(harness.shows("Body"));
}

#[test]
fn a_short_dropdown_jumps_to_the_name_that_a_letter_begins() {
    let mut harness = materials(6, 0);
    press(&mut harness, "tab enter");
    harness.type_text("é");
    harness.type_text("É");
    harness.press("enter");
    assert_eq!(harness.get("Material").value, "Émail 3");
}
