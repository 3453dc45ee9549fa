//! Shaping, line layout, carets and the glyph atlas.

use glam::Vec2;
use halcyon::text::{Face, Fonts, GlyphQuad, Icon, Shaped, TextStyle, icons};

const NEEDS_FONTS: &str = "install fonts-noto-core, fonts-noto-color-emoji and fonts-wqy-microhei";

fn shape_as(fonts: &mut Fonts, text: &str, style: TextStyle, scale: f32) -> Shaped {
    let mut shaped = Shaped::default();
    fonts.shape(text, style, scale, &mut shaped);
    shaped
}

fn shape(fonts: &mut Fonts, text: &str) -> Shaped {
    shape_as(fonts, text, TextStyle::default(), 1.0)
}

fn quads(fonts: &mut Fonts, shaped: &Shaped) -> Vec<GlyphQuad> {
    let mut quads = Vec::new();
    fonts.glyphs(shaped, Vec2::ZERO, |quad| quads.push(quad));
    quads
}

fn coverage(fonts: &Fonts, quad: GlyphQuad) -> Vec<u8> {
    let atlas = fonts.atlas();
    let (min, max) = (quad.texel.as_uvec2(), (quad.texel + quad.size).as_uvec2());
    let texels = (min.y..max.y).flat_map(|y| (min.x..max.x).map(move |x| y * atlas.size() + x));
    texels
        .map(|texel| atlas.pixels()[texel as usize * 4 + 3])
        .collect()
}

#[test]
fn ascii_from_the_pair_table_is_placed_as_the_full_shaper_places_it() {
    let mut fonts = Fonts::new();
    let mut random = fastrand::Rng::with_seed(1);
    for face in [Face::Regular, Face::Bold, Face::Mono] {
        let style = TextStyle::new(40.0, face);
        for _ in 0..200 {
            let text: String = (0..24).map(|_| random.char(' '..='~')).collect();
            let quick = shape_as(&mut fonts, &text, style, 1.0);
            let full = shape_as(&mut fonts, &format!("{text}é"), style, 1.0);
            for byte in 0..text.len() {
                let gap = quick.caret_position(byte) - full.caret_position(byte);
                assert!(gap.length() < 0.01, "{face:?} {text:?} at {byte}: {gap}");
            }
        }
    }
}

#[test]
fn pairs_are_kerned_and_digits_share_one_width() {
    let mut fonts = Fonts::new();
    let mut width = |text: &str| shape(&mut fonts, text).caret_position(text.len()).x;
    assert!(width("AV") < width("A") + width("V") - 0.3);
    assert!((width("1111") - width("4070")).abs() < 0.01);
}

#[test]
fn wrapping_breaks_between_words_and_can_be_undone() {
    let mut fonts = Fonts::new();
    let mut shaped = shape(&mut fonts, "a level of courtyards");
    let natural = shaped.size();
    assert_eq!(natural.y, 16.0);
    assert_eq!(shaped.min_width(), shape(&mut fonts, "courtyards").size().x);
    let measured = shaped.measure(70.0);
    shaped.wrap(70.0);
    assert_eq!((shaped.size(), shaped.line_count()), (measured, 2));
    assert_eq!(shaped.caret_position(11), Vec2::new(0.0, 16.0));
    shaped.wrap(20.0);
    assert!(shaped.size().x <= 21.0, "a long word is broken to fit");
    shaped.wrap(natural.x);
    assert_eq!(shaped.size(), natural);
}

#[test]
fn every_kind_of_line_end_starts_one_line() {
    let mut fonts = Fonts::new();
    let shaped = shape(&mut fonts, "one\r\ntwo\n\nfour\n");
    assert_eq!(shaped.line_count(), 5);
    assert_eq!(shaped.caret_position(5), Vec2::new(0.0, 16.0));
    assert_eq!(shaped.byte_at(Vec2::new(500.0, 4.0)), 3);
    assert_eq!(shaped.byte_at(Vec2::new(500.0, 36.0)), 9);
    assert_eq!(quads(&mut fonts, &shaped).len(), 10);
}

#[test]
fn eliding_fits_the_width_and_ends_in_an_ellipsis() {
    let mut fonts = Fonts::new();
    let mut shaped = shape(&mut fonts, "column_with_a_long_name");
    shaped.elide(60.0);
    assert!(shaped.is_elided() && (50.0..=61.0).contains(&shaped.size().x));
    let last = *quads(&mut fonts, &shaped).last().unwrap();
    assert!(last.size.x > 2.0 * last.size.y, "three dots lie flat");
    shaped.elide(600.0);
    assert!(!shaped.is_elided());
    assert_eq!(quads(&mut fonts, &shaped).len(), 23);
}

#[test]
fn arabic_runs_backwards_with_its_digits_forwards() {
    let mut fonts = Fonts::new();
    let text = "ab سلم 12 cd";
    let shaped = shape(&mut fonts, text);
    let left_of = |character: char| {
        let start = text.find(character).unwrap();
        let mut left = f32::NAN;
        shaped.selection(start..start + 1, |min, _| left = min.x);
        left
    };
    let mut visual: Vec<char> = text.chars().filter(|&c| c != ' ').collect();
    visual.sort_by(|&a, &b| left_of(a).total_cmp(&left_of(b)));
    assert_eq!(String::from_iter(visual), "ab12ملسcd");

    let mut pieces = 0;
    shaped.selection(0..text.find('ل').unwrap(), |_, _| pieces += 1);
    assert_eq!(pieces, 2, "the selection is split where direction changes");

    let walk = std::iter::successors(Some(0), |&byte| shaped.caret_beside(0, byte, true));
    let positions: Vec<f32> = walk.map(|byte| shaped.caret_position(byte).x).collect();
    assert_eq!(positions.len(), text.chars().count() + 1);
    assert!(positions.is_sorted_by(|a, b| *a <= b + 0.1));
}

#[test]
fn arabic_letters_join() {
    let mut fonts = Fonts::new();
    let apart = shape(&mut fonts, "س").size().x * 3.0;
    let joined = shape(&mut fonts, "سسس").size().x;
    assert!(joined < apart - 3.0, "{joined} {apart}: {NEEDS_FONTS}");
}

#[test]
fn system_fonts_supply_other_scripts_and_coloured_emoji() {
    let mut fonts = Fonts::new();
    let shaped = shape(&mut fonts, "中文שक👩‍🚀");
    let quads = quads(&mut fonts, &shaped);
    let mut pictures: Vec<_> = quads.iter().map(|&quad| coverage(&fonts, quad)).collect();
    pictures.dedup();
    assert_eq!(pictures.len(), 5, "{NEEDS_FONTS}");
    let colored: Vec<bool> = quads.iter().map(|quad| quad.colored).collect();
    assert_eq!(colored, [false, false, false, false, true]);
}

#[test]
fn any_text_at_any_size_gives_carets_on_its_own_characters() {
    let mut fonts = Fonts::new();
    let mut random = fastrand::Rng::with_seed(2);
    let alphabet: Vec<char> = "ab 1(\t\r\n\0é\u{301}لاَשׁकि्中👩\u{200d}🚀\u{fe0f}\u{202e}\u{10ffff}"
        .chars()
        .collect();
    for _ in 0..400 {
        let text: String = (0..random.usize(..12))
            .map(|_| alphabet[random.usize(..alphabet.len())])
            .collect();
        let size = [12.0, 0.0, -3.0, f32::NAN, 17.3][random.usize(..5)];
        let mut shaped = shape_as(&mut fonts, &text, TextStyle::new(size, Face::Bold), 1.25);
        let width = [0.0, 20.0, f32::NAN, f32::INFINITY][random.usize(..4)];
        if random.bool() {
            shaped.wrap(width);
        } else {
            shaped.elide(width);
        }
        assert!(shaped.size().is_finite(), "{text:?}");
        for quad in quads(&mut fonts, &shaped) {
            assert_eq!(quad.min, quad.min.round());
        }
        let point = Vec2::new(random.f32(), random.f32()) * 80.0 - 10.0;
        let byte = shaped.byte_at(point);
        assert!(text.is_char_boundary(byte), "{text:?} at {byte}");
        assert!(shaped.caret_position(byte).is_finite());
    }
}

#[test]
fn more_glyphs_than_the_atlas_holds_all_draw_and_are_later_evicted() {
    let mut fonts = Fonts::new();
    let small = shape(&mut fonts, "g");
    let first = quads(&mut fonts, &small)[0];
    let picture = coverage(&fonts, first);
    let generation = fonts.atlas().generation();
    let flood = |fonts: &mut Fonts| {
        let style = TextStyle::new(700.0, Face::Bold);
        let shaped = shape_as(fonts, "ABCDEFGHIJKLMNOPQRSTUVWXYZ", style, 1.0);
        quads(fonts, &shaped)
    };

    let large = flood(&mut fonts);
    assert_eq!(large.len(), 26);
    for quad in large {
        assert!(coverage(&fonts, quad).contains(&255));
    }
    assert_eq!(coverage(&fonts, first), picture, "growth keeps old quads");
    assert_eq!(fonts.atlas().generation(), generation);

    fonts.begin_frame();
    assert!(fonts.atlas().generation() > generation);
    let again = quads(&mut fonts, &small)[0];
    assert_eq!(coverage(&fonts, again), picture);

    flood(&mut fonts);
    let generation = fonts.atlas().generation();
    fonts.begin_frame();
    let kept = fonts.atlas().generation() == generation;
    assert!(kept, "what one frame needs is not evicted every frame");
}

#[test]
fn an_icon_is_centred_in_its_square_in_both_cuts() {
    let mut fonts = Fonts::new();
    assert_eq!(Icon::named("circle"), Some(icons::CIRCLE));
    assert_eq!(Icon::named("no-such-icon"), None);
    for scale in [1.0, 1.5, 2.0] {
        for (icon, middle) in [(icons::CIRCLE, 0), (icons::CIRCLE.filled(), 1)] {
            let quad = fonts.icon(icon, 16.0, scale);
            assert_eq!(quad.min * 2.0 + quad.size, Vec2::splat(16.0 * scale));
            let size = quad.size.as_uvec2();
            let alpha = coverage(&fonts, quad)[(size.y / 2 * size.x + size.x / 2) as usize];
            assert_eq!(alpha / 128, middle);
        }
    }
}
