//! Theme files: their contrast, their mistakes, and following them on disk.

use std::fs;
use std::sync::mpsc;
use std::time::Duration;

use halcyon::{Color, Scheme, Theme, ThemeFile, Ui, Waker, vec2};

use crate::steady::allocations;

#[test]
fn text_is_readable_in_every_scheme_whatever_the_seed() {
    let mut random = fastrand::Rng::with_seed(8);
    let corners = [
        0, 0xff, 0xff00, 0xffff, 0xff0000, 0xff00ff, 0xffff00, 0xffffff, 0x808080,
    ];
    let seeds: Vec<_> = (0..300)
        .map(|_| random.u32(..1 << 24))
        .chain(corners)
        .collect();
    let mut failures = std::collections::BTreeMap::new();
    for &scheme in Scheme::ALL {
        let (ink, text, faint) = match scheme {
            Scheme::HighContrast => (7.0, 7.0, 4.5),
            _ => (7.0, 4.5, 2.5),
        };
        let seeded = seeds.iter().map(|&seed| scheme.with_seed(Color::hex(seed)));
        for theme in seeded.chain([scheme.theme()]) {
            macro_rules! hold {
                ($least:expr, $ink:ident $([$index:expr])? on $($ground:ident)*) => {each(
                    theme.$ink$([$index])?, &[$((stringify!($ground), theme.$ground)),*], $least,
                    |ground, ratio| {
                        failures.insert((scheme.label(), stringify!($ink), ground), ratio);
                    },
                )};
            }
            hold!(ink, ink on bar well panel popup card hover heading control control_hover selection);
            hold!(ink, bright on bar well panel popup card hover heading control selection);
            hold!(text, dim on bar well panel popup card hover heading control);
            hold!(faint, faint on well panel popup card);
            hold!(text, on_accent on accent accent_hover);
            hold!(text, accent on well panel popup card);
            hold!(text, warning on bar well panel popup card);
            hold!(text, danger on bar well panel popup card);
            for index in 0..3 {
                hold!(text, axes[index] on well panel card);
            }
            for index in 0..6 {
                hold!(3.0, series[index] on well);
            }
        }
    }
    assert!(failures.is_empty(), "{failures:?}");
}

fn each(
    ink: Color,
    grounds: &[(&'static str, Color)],
    least: f32,
    mut fail: impl FnMut(&'static str, f32),
) {
    for &(name, ground) in grounds {
        let ratio = ink.contrast(ground);
        if ratio.is_nan() || ratio < least {
            fail(name, ratio);
        }
    }
}

#[test]
fn contrast_is_the_wcag_ratio() {
    assert!((Color::BLACK.contrast(Color::WHITE) - 21.0).abs() < 1e-3);
    assert!((Color::WHITE.contrast(Color::hex(0x767676)) - 4.54).abs() < 0.01);
}

#[test]
fn a_file_gives_only_what_differs_from_its_base() {
    assert_eq!(Theme::parse("{}").unwrap(), Theme::dark());
    assert_eq!(Theme::dark().accent, Color::hex(0x5fd0b4));
    let text = "\u{feff}// ours\r\n{ \"base\": \"light\", \"seed\": \"#7a3fd0\",\r\n\
        \"colors\": { \"panel\": \"#fafafa\", }, \"sizes\": { \"radius\": 0 }, }";
    let mut expected = Scheme::Light.with_seed(Color::hex(0x7a3fd0));
    assert_ne!(expected.selection, Theme::light().selection);
    (expected.panel, expected.radius) = (Color::hex(0xfafafa), 0.0);
    assert_eq!(Theme::parse(text).unwrap(), expected);
}

#[test]
fn a_mistake_names_its_line() {
    for (mistake, words) in [
        (r#""seed": "teal""#, "not a colour"),
        (r#""base": "sepia""#, "high-contrast"),
        (r##""colors": { "pannel": "#000000" }"##, "pannel"),
        (r#""colors": { "ink": [90, 0, 0] }"#, "lightness is 0 to 1"),
        (r#""sizes": { "text": -1 }"#, "from 6 to 48"),
        (r#""sizes": { "gap" 4 }"#, "expected `:`"),
    ] {
        let error = Theme::parse(&format!("{{\n// a note\n{mistake},\n\n}}")).unwrap_err();
        assert!(error.line == 3 && error.message.contains(words), "{error}");
    }
    assert!(Theme::parse(&"[".repeat(100_000)).is_err());
}

#[test]
fn a_saved_file_wakes_the_window_and_a_broken_one_keeps_the_last_theme() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("mon thème.jsonc");
    fs::write(&path, r#"{ "base": "light" }"#).unwrap();
    let (wake, woken) = mpsc::channel();
    let (mut ui, mut file, mut time) = (Ui::new(), ThemeFile::new(&path), 0.0);
    ui.set_waker(Waker::new(move || _ = wake.send(())));
    let mut run_until_idle = |ui: &mut Ui, file: &mut ThemeFile| loop {
        time += 0.02;
        let output = ui.frame(vec2(99.0, 99.0), 1.0, time, |ui| _ = file.apply(ui));
        if output.next_frame.is_none() {
            break;
        }
    };
    run_until_idle(&mut ui, &mut file);
    assert_eq!(*ui.theme(), Theme::light());
    assert_eq!(allocations(|| run_until_idle(&mut ui, &mut file)), 0);

    let mut expect = |done: &dyn Fn(&Theme, &ThemeFile) -> bool| {
        while !done(ui.theme(), &file) {
            woken.recv_timeout(Duration::from_secs(20)).unwrap();
            run_until_idle(&mut ui, &mut file);
        }
    };
    for gap in [7.0, 9.0] {
        let draft = folder.path().join("draft");
        fs::write(&draft, format!(r#"{{ "sizes": {{ "gap": {gap} }} }}"#)).unwrap();
        fs::rename(&draft, &path).unwrap();
        expect(&|theme, _| theme.gap == gap);
    }
    fs::write(&path, "{\n\"seed\": \"teal\" }").unwrap();
    let place = format!("{}(2): ", path.display());
    expect(&|theme, file| {
        assert_eq!(theme.gap, 9.0);
        file.error()
            .is_some_and(|error| error.to_string().starts_with(&place))
    });
    fs::write(&path, "{}").unwrap();
    expect(&|theme, file| *theme == Theme::dark() && file.error().is_none());
}
