//! Which box is shown when two are raised at once.

use crate::harness::{QUAY, Scratch, Session};

/// The line that raises each box and its title, from the one that gives way to none.
const BOXES: [(&str, &str); 5] = [
    ("editor.discard", "Discard changes?"),
    ("editor.exportDiagnostics", "Diagnostics exported"),
    ("editor.join", "Join Room"),
    ("editor.newMap", "New Map"),
    ("editor.pick", "Open Map"),
];

fn shown(session: &mut Session) -> Vec<&'static str> {
    let widgets = session.widgets();
    let titles = BOXES.iter().map(|(_, title)| *title);
    (titles.filter(|title| widgets.iter().any(|it| it.label == *title))).collect()
}

#[test]
fn of_any_two_boxes_one_is_shown_and_escape_brings_the_other_back() {
    let scratch = Scratch::with_map(QUAY);
    let mut session = scratch.edit_with(&["--ask"]);
    session.run("editor.addBox");
    for (index, (raise_over, over)) in BOXES.into_iter().enumerate() {
        for (raise_under, under) in BOXES.into_iter().skip(index + 1) {
            for lines in [[raise_over, raise_under], [raise_under, raise_over]] {
                session.run(&lines.join("\n"));
                assert_eq!(shown(&mut session), [over], "{lines:?}");
                session.run("input.key escape");
                assert_eq!(shown(&mut session), [under], "{lines:?}");
                session.run("input.key escape");
                assert_eq!(shown(&mut session), [""; 0], "{lines:?}");
            }
        }
    }
    assert_eq!(session.pending().len(), 1);
}
