//! A lightmap's way out through `dh export`, and back in through `dh import --lightmap`.

use std::fs;

use dh_compiler::{Progress, Workspace};
use dh_content::bake::{BakedLightmap, Layout, Page, Sidecar, pack_light};
use dh_world::Replica;
use glam::{Vec2, Vec3};

use crate::harness::{Scratch, Session, assert_near};

const YARD: &str = r#"{ "$type": "dh.map", "version": 1,
  "lighting": { "lightmap": { "enabled": true, "texelDensity": 4 } },
  "objects": [
    { "$type": "boxBrush", "id": "floor", "position": [0, -0.5, 0], "size": [8, 1, 6] },
    { "$type": "boxBrush", "id": "left", "position": [-2, 1, 0], "size": [1, 2, 1] },
    { "$type": "boxBrush", "id": "right", "position": [2, 1, 0], "rotation": [0, 90, 0], "size": [1, 2, 1] },
    { "$type": "object", "id": "nook", "position": [2, 1, 0], "scale": [2, 3, 2], "components": [
      { "$type": "dh.bakeZone", "sets": [{ "name": "day" }, { "name": "at/night" }] } ] },
  ] }"#;

fn light_at(point: Vec3) -> Vec3 {
    point + 6.0
}

/// Writes a lightmap in which each texel holds [`light_at`] its place, and later sets are dark.
fn paint(scratch: &Scratch) {
    let workspace = Workspace::new(scratch.path("painter"), scratch.path(""));
    let source = workspace.locate(scratch.map().to_str().unwrap()).unwrap();
    let library = workspace.load(&source, &Progress::new()).unwrap().library;
    let replica = Replica::local(source.barcode.clone(), library.into()).unwrap();
    let level = replica.scene().level();
    let layout = Layout::pack(&level).unwrap();
    let side = layout.side as usize;
    let blank = Page {
        irradiance: vec![0; side * side],
        direction: vec![[0; 4]; side * side],
    };
    let mut pages = vec![vec![blank.clone()], vec![blank; 2]];
    for (receiver, plot) in level.receivers.iter().zip(&layout.plots) {
        for (chart, rect) in receiver
            .mesh
            .mesh
            .charts
            .pieces
            .iter()
            .zip(layout.rects_of(plot))
        {
            let [[left, top], [width, height]] =
                [rect.corner, rect.size].map(|it| it.map(usize::from));
            for (x, y) in (0..width * height).map(|it| (it % width, it / width)) {
                let uv = Vec2::new(
                    x as f32 / (width - 1) as f32,
                    y as f32 / (height - 1) as f32,
                ) - 0.5;
                let local = chart.along.cross(chart.across) * 0.5
                    + chart.across * uv.x
                    + chart.along * uv.y;
                pages[usize::from(rect.page)][0].irradiance[(top + y) * side + left + x] =
                    pack_light(light_at(receiver.world.transform_point3(local)));
            }
        }
    }
    let lightmap = BakedLightmap {
        geometry: level.geometry(),
        layout,
        pages,
        lights: Vec::new(),
        holds_daylight_sun: true,
        holds_sky: true,
    };
    Sidecar::Lightmap
        .write(&scratch.map(), &lightmap.to_bytes())
        .unwrap();
}

fn export(scratch: &Scratch) -> Vec<String> {
    let done = scratch.command(&["export", "port/maps/quay.dh-map", "--out", "out é.glb"]);
    assert_eq!(done.status, 0, "{done:?}");
    done.out.lines().map(str::to_owned).collect()
}

#[test]
fn an_exported_lightmap_comes_back_as_an_imported_one() {
    let scratch = Scratch::with_map(YARD);
    assert_eq!(export(&scratch), ["out é.glb"]);
    let unbaked = fs::read(scratch.path("out é.glb")).unwrap();
    paint(&scratch);
    let files = export(&scratch);
    let pages = ["0", "1-day", "1-at-night"].map(|it| format!("out é.lightmap-{it}.exr"));
    assert_eq!(files[1..], pages);
    assert!(fs::read(scratch.path("out é.glb")).unwrap() == unbaked);

    let import = |more: &[&str]| {
        scratch.command(
            &[
                &["import", "out é.glb", "--into", "again", "--lightmap"],
                more,
            ]
            .concat(),
        )
    };
    for (more, words) in [
        (&[&*pages[0]][..], "each page from 0 to 1, and got 1"),
        (
            &[&pages[0], "out é.glb"],
            "not an OpenEXR or Radiance picture",
        ),
    ] {
        let refused = import(more);
        assert!(
            refused.status == 1 && refused.said.contains(words),
            "{refused:?}"
        );
        assert!(!scratch.path("again").exists());
    }
    let done = import(&[&pages[0], &pages[1], "--lightmap-intensity", "2"]);
    assert!(
        done.status == 0 && !done.said.contains("warning"),
        "{done:?}"
    );
    let map = scratch.path(done.out.trim());
    let text = fs::read_to_string(&map).unwrap();
    assert!(
        text.contains(r#""origin": "imported", "texelDensity": 4 "#),
        "{text}"
    );

    let mut again = Session::start(&scratch, &map, &[]);
    for (point, normal) in [
        (Vec3::new(0.3, 0.0, 2.1), Vec3::Y),
        (Vec3::new(-3.99, 0.0, -2.99), Vec3::Y),
        (Vec3::new(-1.5, 0.7, 0.2), Vec3::X),
        (Vec3::new(2.3, 1.6, 0.5), Vec3::Z),
    ] {
        let words = [point, normal].map(|it| format!("{} {} {}", it.x, it.y, it.z));
        let found = again.ask(&format!("lightmap.sample {}", words.join(" ")));
        assert_near(found, light_at(point) * 2.0, 0.1);
    }
}
