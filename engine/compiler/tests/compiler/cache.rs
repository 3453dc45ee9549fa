//! The cache keeps large entries apart, and a pallet keeps to its own folder.

use std::fs;
use std::path::PathBuf;

use dh_compiler::{Progress, Workspace, build_to};
use dh_content::Pallet;
use image::RgbaImage;

use crate::fixture::{Gltf, Project, assert_says};

const MATERIAL: &str = r#"{ "textures": { "baseColor": "noise.png" } }"#;

/// A pallet with one texture that is too large to stay in the cached file.
fn noisy(seed: u64) -> Project {
    let project = Project::new();
    project.write("demo/wall.dh-mat", MATERIAL);
    paint(&project, seed);
    project
}

fn paint(project: &Project, seed: u64) {
    let mut picture = RgbaImage::new(162, 162);
    fastrand::Rng::with_seed(seed).fill(&mut picture);
    picture.save(project.path("demo/noise.png")).unwrap();
}

fn cached(project: &Project) -> PathBuf {
    let pallet = project.path("demo");
    project.workspace.compiled_path(&pallet).unwrap()
}

#[track_caller]
fn only_entry(project: &Project) -> PathBuf {
    let files = fs::read_dir(cached(project).with_extension("entries")).unwrap();
    let files: Vec<_> = files.map(|file| file.unwrap().path()).collect();
    assert_eq!(files.len(), 1, "{files:?}");
    files[0].clone()
}

#[track_caller]
fn assert_cache_is_as_a_cold_build(project: &Project) {
    let out = project.path("cold.pallet");
    let _ = fs::remove_file(&out);
    build_to(&project.path("demo"), &out, &Progress::new()).unwrap();
    assert!(Pallet::open(&cached(project)).unwrap().to_bytes() == fs::read(out).unwrap());
}

#[test]
fn an_edit_writes_only_the_large_entries_that_it_changes() {
    let project = noisy(1);
    project.build().unwrap();
    let entry = only_entry(&project);
    let file = fs::File::options().write(true).open(&entry).unwrap();
    file.set_modified(std::time::UNIX_EPOCH).unwrap();

    project.write("demo/other.dh-mat", "{}").build().unwrap();
    let modified = entry.metadata().unwrap().modified().unwrap();
    assert_eq!(modified, std::time::UNIX_EPOCH);
    assert_cache_is_as_a_cold_build(&project);

    paint(&project, 2);
    project.build().unwrap();
    assert_ne!(only_entry(&project), entry);
    assert_cache_is_as_a_cold_build(&project);
}

#[test]
fn a_lost_or_damaged_entry_is_refused_in_words_and_built_again() {
    let project = noisy(1);
    project.build().unwrap();
    let entry = only_entry(&project);
    let mut flipped = fs::read(&entry).unwrap();
    flipped[99] ^= 1;
    for damage in [Some(&flipped[..]), Some(&flipped[..99]), None] {
        match damage {
            Some(bytes) => fs::write(&entry, bytes).unwrap(),
            None => fs::remove_file(&entry).unwrap(),
        }
        let checked = Pallet::open(&cached(&project)).and_then(|pallet| pallet.verify());
        assert_says(&checked.unwrap_err().to_string(), &["build it again"]);
        Workspace::new(project.path("cache"), project.path(""))
            .build_folder(&project.path("demo"), &Progress::new())
            .unwrap();
        assert_cache_is_as_a_cold_build(&project);
    }
}

#[test]
fn an_entry_left_in_the_cache_is_read_when_wanted_and_refused_once_it_has_changed() {
    let project = noisy(1);
    project.build().unwrap();
    let open = || Pallet::open_lazily(&cached(&project)).unwrap();
    let whole = Pallet::open(&cached(&project)).unwrap().to_bytes();
    assert!(open().to_bytes() == whole);
    open().decode("noise.png").unwrap();

    let pallet = open();
    pallet.verify().unwrap();
    fs::write(only_entry(&project), "other bytes").unwrap();
    let refusal = pallet.decode("noise.png").unwrap_err();
    assert_says(&refusal.to_string(), &["is lost", "build it again"]);
    let out = project.path("out.pallet");
    assert_says(&pallet.write(&out).unwrap_err().to_string(), &["is lost"]);
    assert!(!out.exists());
}

#[test]
fn a_map_that_is_open_outlasts_the_cache() {
    let project = noisy(1);
    project.write("demo/level.dh-map", "{}");
    let (workspace, progress) = (&project.workspace, Progress::new());
    for _ in 0..2 {
        (workspace.build_folder(&project.path("demo"), &progress)).unwrap();
    }
    let map = project.path("demo/level.dh-map");
    let map = workspace.locate(map.to_str().unwrap()).unwrap();
    let library = workspace.load(&map, &progress).unwrap().library;
    fs::remove_file(only_entry(&project)).unwrap();
    library.pallets()[0].decode("noise.png").unwrap();
}

#[test]
fn an_unchanged_glb_still_warns_and_is_imported_again_for_a_new_pallet_id() {
    let scenes = serde_json::json!([{ "nodes": [0] }, { "nodes": [] }]);
    let project = Project::new();
    project.write("demo/a.glb", Gltf::triangle().with("scenes", scenes).glb());
    for id in ["demo", "demo", "other"] {
        project.write("demo/pallet.dh", format!(r#"{{ "id": "{id}" }}"#));
        let warnings = project.build().unwrap().warnings;
        assert_says(&warnings.to_string(), &["a.glb", "of its 2 scenes"]);
        assert_cache_is_as_a_cold_build(&project);
    }
}

#[cfg(unix)]
#[test]
fn a_symbolic_link_may_not_lead_out_of_the_pallet() {
    use std::os::unix::fs::symlink;

    for (link, target) in [
        ("noise.png", "../outside/noise.png"),
        ("more.dh-mat", "../outside/more.dh-mat"),
        ("more", "../outside"),
    ] {
        let project = noisy(1);
        project.write("outside/more.dh-mat", "{}");
        let picture = project.path("demo/noise.png");
        fs::copy(picture, project.path("outside/noise.png")).unwrap();
        let file = project.path("demo").join(link);
        let _ = fs::remove_file(&file);
        symlink(target, file).unwrap();
        assert_says(&project.refusal(), &[link, "out of the pallet"]);
    }

    let project = noisy(1);
    symlink("wall.dh-mat", project.path("demo/twin.dh-mat")).unwrap();
    symlink(".", project.path("demo/circle")).unwrap();
    symlink("itself", project.path("demo/itself")).unwrap();
    symlink("demo", project.path("linked")).unwrap();
    let built = (project.workspace).build_folder(&project.path("linked"), &Progress::new());
    let library = built.unwrap().library;
    assert!(library.pallets()[0].kind("twin.dh-mat").is_some());
}
