//! Layouts as text.

use halcyon_dock::{Destination, Layout, MAX_DEPTH, MAX_SPELLING_BYTES, MAX_WINDOWS, Side};

fn check(text: &str, expected: &str) {
    assert_eq!(text.parse::<Layout>().unwrap().to_string(), expected);
}

pub(crate) fn nested(depth: usize) -> String {
    let opening = |level: usize| format!("{}[0.1:w{level},0.9:", ["h", "v"][level % 2]);
    (0..depth).map(opening).collect::<String>() + "last" + &"]".repeat(depth)
}

#[test]
fn a_spelling_reads_back_letter_for_letter() {
    for text in [
        "h[0.2:hierarchy,0.55:v[0.72:view,0.28:scene],0.25:inspector];560,220,340,300:lighting",
        "inspector+lighting!1",
        "-;-30,200,500,300:view+h!1;1,2,3,4:v",
        "-",
    ] {
        check(text, text);
    }
}

#[test]
fn a_spelling_written_by_hand_is_tidied() {
    check(
        "\u{feff} h[ 1 : a , 3 : b + c ! 0 ]\r\n",
        "h[0.25:a,0.75:b+c]",
    );
    check("h[0.5:h[0.5:a,0.5:b],0.5:v[1:c]]", "h[0.25:a,0.25:b,0.5:c]");
    check(
        "h[1e-30:a,1:b];0.4,-0.2,10.6,0.1:c",
        "h[0.0001:a,0.9999:b];0,0,11,1:c",
    );
}

#[test]
fn any_name_survives() {
    for name in [
        "prefab:demo:objects/my crate",
        "-",
        "a+b!1",
        "h[",
        "100%",
        "é\n\"木\"",
        "\u{feff}",
    ] {
        let mut layout = Layout::default();
        assert!(layout.place(
            name,
            Destination::Edge {
                side: Side::Left,
                share: 0.5
            }
        ));
        assert_eq!(
            layout.to_string().parse::<Layout>().unwrap().windows(),
            [name]
        );
    }
}

#[test]
fn malformed_spellings_are_refused_with_their_place() {
    for text in [
        "",
        "h[",
        "h[]",
        "h[0.5:a,]",
        "h[0.5:a,0.5:a]",
        "a;1,2,3,4:a",
        "h[NaN:a,1:b]",
        "h[-1:a,1:b]",
        "h[inf:a,1:b]",
        "h[0:a,1:b]",
        "a!1",
        "a+",
        "a b",
        "x[1:a]",
        "a;1,2,0,4:b",
        "a;1,2,3:b",
        "a;",
        "%zz",
        "%ff",
        "-+a",
        "a]",
    ] {
        assert!(text.parse::<Layout>().is_err(), "{text}");
    }
    let error = "h[0.5:a,0.5:a]".parse::<Layout>().unwrap_err();
    assert_eq!(
        error.to_string(),
        "dock layout, at byte 13: `a` is named twice"
    );
}

#[test]
fn the_limits_are_exact() {
    assert!(nested(MAX_DEPTH).parse::<Layout>().is_ok());
    assert!(nested(MAX_DEPTH + 1).parse::<Layout>().is_err());
    assert!("v[1:".repeat(100_000).parse::<Layout>().is_err());
    assert!(
        "a".repeat(MAX_SPELLING_BYTES + 1)
            .parse::<Layout>()
            .is_err()
    );

    let columns = |count| {
        let children: Vec<_> = (0..count).map(|index| format!("1:w{index}")).collect();
        format!("h[{}]", children.join(",")).parse::<Layout>()
    };
    assert!(columns(MAX_WINDOWS + 1).is_err());
    let mut full = columns(MAX_WINDOWS).unwrap();
    assert!(!full.place(
        "more",
        Destination::Tab {
            neighbor: "w0",
            position: 0
        }
    ));
    assert!(full.place(
        "w1",
        Destination::Tab {
            neighbor: "w0",
            position: 0
        }
    ));
}

#[test]
fn a_popped_out_window_spells_its_size_and_perhaps_its_position() {
    for line in [
        "a;1,2,30,40[500,400]:b+c!1",
        "a;1,2,30,40[500,400,-1920,8]:b",
    ] {
        assert_eq!(line.parse::<Layout>().unwrap().to_string(), line);
    }
    for popped in [
        "[]",
        "[5]",
        "[5,0]",
        "[5,5,5]",
        "[5,5,5,5,5]",
        "[5,5",
        "[NaN,5]",
    ] {
        assert!(
            format!("a;1,2,30,40{popped}:b").parse::<Layout>().is_err(),
            "{popped}"
        );
    }
}
