//! Sets, probes, refusals, progress, cancel and shards.

use std::collections::BTreeSet;
use std::f32::consts::PI;

use dh_baker::{
    BakeError, Baked, Control, Device, Pace, Phase, bake, bake_shard, check, gather_shards,
};
use dh_content::LightmapOrigin;
use dh_content::bake::{BakedLightmap, unpack_light};
use glam::Vec3;

use crate::stage::{Stage, assert_near};

/// Two lit yards far apart. The first is a zone with probes, whose lamp and sign can be off.
fn yards() -> Stage {
    let mut stage = Stage::new(8.0, 8, 1);
    stage.block("near", [-2.0, -0.1, -2.0], [2.0, 0.0, 2.0]);
    stage.block("sign", [1.0, 0.5, 1.0], [1.3, 0.8, 1.3]);
    stage.glow(5.0);
    stage.block("far", [98.0, -0.1, -2.0], [102.0, 0.0, 2.0]);
    stage.lamp("lamp", [0.0, 2.0, 0.0]);
    stage.lamp("beacon", [100.0, 2.0, 0.0]);
    stage.volume("air", [-0.5, 0.0, -0.5], [0.5, 1.0, 0.5], 0.5);
    let sets: [(_, &[_]); 3] = [("on", &[]), ("dim", &["lamp"]), ("off", &["lamp", "sign"])];
    stage.zone("Room", [-3.0; 3], [3.0; 3], &sets);
    stage
}

fn bytes(baked: &Baked) -> [Vec<u8>; 2] {
    [
        baked.lightmap.as_ref().unwrap().to_bytes(),
        baked.probes.as_ref().unwrap().to_bytes(),
    ]
}

#[track_caller]
fn assert_refused<T>(result: Result<T, BakeError>, words: &str) -> String {
    match result.err() {
        Some(BakeError::Refused(reason)) if reason.contains(words) => reason,
        other => panic!("{other:?} does not say '{words}'"),
    }
}

#[test]
fn each_set_of_a_zone_is_baked_for_its_pages_and_its_probes() {
    let mut stage = yards();
    stage.level.settings.samples = 128;
    let baked = stage.bake();
    let [on, dim, off] = [0, 1, 2].map(|set| stage.read_set(&baked, "near", [0.0; 3], set));
    assert_near(on - dim, 2.5, 0.03, "the lamp");
    assert!(dim > 0.01 && off == 0.0, "{dim} {off}");
    assert_near(
        stage.read(&baked, "far", [100.0, 0.0, 0.0]),
        2.5,
        0.03,
        "outside",
    );
    let volume = &baked.probes.as_ref().unwrap().volumes[0];
    assert_near(volume.sample(Vec3::Y, Vec3::Y, 0).y, 10.0, 0.03, "a probe");
    assert_near(
        volume.sample(Vec3::ZERO, Vec3::Y, 0).y,
        on,
        0.05,
        "one on the floor",
    );
    assert_eq!(volume.sample(Vec3::Y, Vec3::Y, 2), Vec3::ZERO);
    let stored = BakedLightmap::from_bytes(&bytes(&baked)[0]).unwrap();
    assert_eq!(stored.lights, ["lamp".into(), "beacon".into()]);
}

#[test]
fn a_buried_probe_takes_the_light_of_its_darker_neighbours() {
    let mut stage = Stage::new(4.0, 16, 0);
    stage.request.lightmap = false;
    stage.sky();
    stage.block("rock", [-1.2; 3], [1.2; 3]);
    stage.volume("around", [-2.0; 3], [2.0; 3], 1.0);
    stage.volume("within", [-0.5; 3], [0.5; 3], 1.0);
    stage.block("wall", [499.9, -90.0, -90.0], [500.1, 90.0, 90.0]);
    stage.lamp("lamp", [502.0, 0.0, 0.0]);
    stage.volume("across", [499.0, 0.0, 0.0], [501.0, 0.1, 0.1], 1.0);
    let baked = stage.bake();
    let volumes = &baked.probes.as_ref().unwrap().volumes;
    for face in volumes[0].sets[0][62] {
        assert!((2.0..=PI + 0.02).contains(&unpack_light(face).y));
    }
    assert_eq!(volumes[2].sets[0][1], volumes[2].sets[0][0]);
    assert_eq!(
        baked.warnings,
        ["every probe of 'within' is inside a solid"]
    );
    assert!(baked.lightmap.is_none());
}

#[test]
fn what_the_map_alone_shows_to_be_wrong_is_refused_at_once() {
    let refuses = |words, spoil: fn(&mut Stage)| {
        let mut stage = yards();
        spoil(&mut stage);
        assert_refused(check(&stage.level, &stage.request), words);
    };
    refuses("enabled", |it| it.level.settings.enabled = false);
    refuses("origin: imported", |it| {
        it.level.settings.origin = LightmapOrigin::Imported
    });
    refuses("no static surface", |it| it.level.receivers.clear());
    refuses("spacing of 'fog'", |it| {
        it.volume("fog", [0.0; 3], [1e6; 3], 0.01)
    });
    refuses("neither", |it| {
        (it.request.lightmap, it.request.probes) = (false, false)
    });
    refuses("set 'dim' of zone 'Room' switches off 'lamp'", |it| {
        it.level.lamps.clear()
    });
    refuses("bakes no light", |it| {
        *it = Stage::new(8.0, 8, 1);
        it.block("floor", [0.0; 3], [1.0; 3]);
    });

    let mut stage = yards();
    (stage.level.settings.origin, stage.request.lightmap) = (LightmapOrigin::Imported, false);
    stage.level.zones[0].sets[1].off.push("gone".into());
    assert!(stage.bake().warnings[0].contains("switches off 'gone'"));

    let (mut stage, control) = (Stage::new(8.0, 8, 1), Control::default());
    stage.block("dull", [0.0; 3], [1.0; 3]);
    stage.glow(0.0);
    assert_refused(
        bake(&stage.level, &stage.assets(), &stage.request, &control),
        "no light",
    );
    assert_eq!(control.progress().phase, Phase::Packing);
}

#[test]
fn a_bake_past_its_memory_is_refused_with_a_density_that_fits() {
    let mut stage = Stage::new(256.0, 1, 0);
    stage.sky();
    stage.block("floor", [0.0; 3], [4.0, 0.1, 4.0]);
    stage.request.memory = 4 << 20;
    let result = bake(
        &stage.level,
        &stage.assets(),
        &stage.request,
        &Control::default(),
    );
    let reason = assert_refused(result, "may take 4 MiB");
    let density = reason
        .split("texelDensity of ")
        .nth(1)
        .unwrap()
        .split(' ')
        .next();
    stage.level.settings.texel_density = density.unwrap().parse().unwrap();
    assert_near(
        stage.read(&stage.bake(), "floor", [2.0, 0.1, 2.0]),
        PI,
        0.02,
        reason,
    );
}

#[test]
fn pace_slices_and_previews_change_no_byte() {
    for device in [Device::Cpu, Device::Gpu] {
        let mut stage = yards();
        stage.request.device = device;
        (
            stage.level.settings.samples,
            stage.level.settings.texel_density,
        ) = (32, 2.0);
        stage.level.zones[0].texel_density = 2.0;
        let (whole, control) = (stage.bake(), Control::default());
        stage.request.previews = true;
        control.set_pace(Pace::Gentle);
        control.set_dispatch_time(std::time::Duration::from_millis(1));
        let sliced = bake(&stage.level, &stage.assets(), &stage.request, &control).unwrap();
        assert!(bytes(&whole) == bytes(&sliced), "{device:?}");
    }
}

#[test]
fn a_running_bake_shows_its_progress_and_a_picture_and_can_be_canceled() {
    let (mut stage, control) = (yards(), Control::default());
    // It would run for hours.
    (stage.level.settings.samples, stage.request.previews) = (1 << 20, true);
    let assets = stage.assets();
    std::thread::scope(|scope| {
        let baking = scope.spawn(|| bake(&stage.level, &assets, &stage.request, &control));
        let (mut previews, mut last) = (Vec::new(), control.progress());
        while (previews.len() < 2 || last.fraction == 0.0) && !baking.is_finished() {
            previews.extend(control.take_preview());
            last = control.progress();
            std::thread::sleep(std::time::Duration::from_millis(1));
        }
        control.cancel();
        assert_eq!(baking.join().unwrap().err(), Some(BakeError::Canceled));
        assert_eq!(last.phase, Phase::Baking);
        for preview in previews {
            let preview = BakedLightmap::from_bytes(&preview.to_bytes()).unwrap();
            let mut pages = preview.pages.iter().flatten();
            assert!(pages.all(|page| page.irradiance.iter().any(|&it| it != 0)));
        }
    });
}

#[test]
fn progress_only_rises_and_names_each_set() {
    let (mut stage, control) = (yards(), Control::default());
    stage.level.settings.samples = 256;
    let (assets, mut seen) = (stage.assets(), Vec::new());
    std::thread::scope(|scope| {
        let baking = scope.spawn(|| bake(&stage.level, &assets, &stage.request, &control));
        while !baking.is_finished() {
            seen.push(control.progress());
            std::thread::sleep(std::time::Duration::from_micros(200));
        }
    });
    assert!(seen.is_sorted_by_key(|it| (it.phase, it.fraction)));
    assert!(control.progress().fraction > 0.999);
    assert_eq!(
        control.progress().to_string(),
        "baking probes · zone 'Room', set off"
    );
    let lines: BTreeSet<String> = seen.iter().map(ToString::to_string).collect();
    assert!(
        lines
            .iter()
            .any(|it| it.starts_with("baking · zone 'Room'")),
        "{lines:?}"
    );
}

#[test]
fn shards_gather_to_the_bytes_of_one_run_or_are_refused_in_words() {
    let (stage, control) = (yards(), Control::default());
    let shard = |stage: &Stage, index, count| {
        bake_shard(
            &stage.level,
            &stage.assets(),
            &stage.request,
            &control,
            index,
            count,
        )
    };
    let gather = |shards: &[&Vec<u8>]| {
        let shards: Vec<_> = shards.iter().map(|&it| it.clone()).collect();
        gather_shards(
            &stage.level,
            &stage.assets(),
            &stage.request,
            &control,
            &shards,
        )
    };
    let [a, b, c] = [0, 1, 2].map(|index| shard(&stage, index, 3).unwrap());
    let whole = bytes(&stage.bake());
    assert!(bytes(&gather(&[&c, &a, &b]).unwrap()) == whole);
    let many: Vec<_> = (0..40)
        .map(|index| shard(&stage, index, 40).unwrap())
        .collect();
    assert!(bytes(&gather(&many.iter().collect::<Vec<_>>()).unwrap()) == whole);

    assert_refused(shard(&stage, 3, 3), "no shard 4/3");
    assert_refused(gather(&[]), "no shards");
    assert_refused(gather(&[&a, &c]), "shard 2/3 is missing");
    assert_refused(gather(&[&a, &b, &b, &c]), "shard 2/3 was given twice");
    assert_refused(gather(&[&a, &b, &many[2]]), "shard 3/40 does not go with");
    let mut flipped = b.clone();
    flipped[100] ^= 1;
    for damaged in [flipped, b[..b.len() / 2].to_vec(), Vec::new()] {
        assert_refused(
            gather(&[&a, &damaged, &c]),
            "file 2 of the 3 given is damaged",
        );
    }
    let changes: [fn(&mut Stage); 3] = [
        |it| it.level.settings.samples += 1,
        |it| it.level.lamps[0].light.intensity += 1.0,
        |it| it.glow(1.0),
    ];
    for change in changes {
        let mut other = stage.clone();
        change(&mut other);
        let foreign = shard(&other, 1, 3).unwrap();
        assert_refused(gather(&[&a, &foreign, &c]), "shard 2/3 is of another map");
    }
}
