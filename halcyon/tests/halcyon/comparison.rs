//! A harness's picture, compared with one that was kept.

use std::panic::{AssertUnwindSafe, catch_unwind};

use halcyon::{Difference, Harness, vec2};
use image::{Rgba, RgbaImage};

#[test]
fn a_kept_picture_passes_until_the_interface_changes() {
    let folder = tempfile::tempdir().unwrap();
    let kept = folder.path().join("box.png");
    let mut harness = Harness::new(vec2(120.0, 40.0), false, |ui, on| {
        ui.checkbox(on, "Snap");
    });
    let fails = |harness: &mut Harness<bool>| {
        catch_unwind(AssertUnwindSafe(|| harness.assert_picture(&kept))).is_err()
    };

    assert!(fails(&mut harness), "nothing is kept yet");
    std::fs::rename(folder.path().join("box.new.png"), &kept).unwrap();
    assert!(!fails(&mut harness));
    harness.click("Snap");
    assert!(fails(&mut harness) && folder.path().join("box.difference.png").exists());
}

#[test]
fn rounding_is_tolerated_but_a_mark_or_another_size_is_not() {
    let grey = |level| RgbaImage::from_pixel(100, 100, Rgba([level, level, level, 255]));
    let mut marked = grey(100);
    (0..3).for_each(|x| marked.put_pixel(x, 0, Rgba([200, 100, 100, 255])));
    assert!(Difference::between(&grey(100), &grey(104)).is_within_tolerance());
    assert_eq!(
        Difference::between(&grey(100), &marked).to_string(),
        "3 pixels differ"
    );
    assert!(!Difference::between(&grey(100), &marked).is_within_tolerance());
    assert!(!Difference::between(&grey(0), &RgbaImage::new(100, 99)).is_within_tolerance());
}
