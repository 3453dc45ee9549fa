//! The Voxel Volume card: where a container came from, what it holds, and how it is shown.

use std::fmt::{Arguments, Display, from_fn};
use std::sync::Arc;

use dh_content::voxels::{Census, Look, Problem, Volume};
use dh_content::{Described, Description, FieldType, Property, VoxelLighting, VoxelVolume};
use halcyon::{
    Align, Checkbox, Color, Dropdown, Edges, Label, Number, Rect, Response, Role, Sense, Style, Ui,
};

use super::Extension;
use crate::inspector::rows::{Field, Fold, Sheet};

pub(super) const CARD: Extension = Extension {
    kind: VoxelVolume::KIND,
    body: Some(body),
    controls: &[("lighting", lighting)],
    ..Extension::PLAIN
};

const MODES: [(VoxelLighting, &str); 4] = [
    (VoxelLighting::Default, "default"),
    (VoxelLighting::Engine, "dh"),
    (VoxelLighting::Hybrid, "hybrid"),
    (VoxelLighting::Stored, "minecraft"),
];
const COUNTING: &str = "counting…";
/// Seconds between looks at whether the count has landed.
const PATIENCE: f64 = 0.1;
const SWATCH: f32 = 16.0;

fn body(ui: &mut Ui, sheet: &mut Sheet, description: &Description) {
    let (kind, [container, lighting, ..]) = (&description.kind, &description.fields[..]) else {
        return;
    };
    let [container, lighting] = [container, lighting].map(std::slice::from_ref);
    sheet.members(ui, kind, "", container);
    let Some(volume) = only_volume(sheet) else {
        sheet.members(ui, kind, "", lighting);
        let why = why_no_facts(sheet);
        return sheet.note(ui, why);
    };
    let census = volume.container.census_so_far();
    if census.is_none() {
        ui.request_frame_after(PATIENCE);
    }
    let key = ("dh.voxelVolume/source", "Source");
    sheet.part(
        ui,
        key,
        false,
        |_, _| {},
        |ui, sheet| source(ui, sheet, volume),
    );
    let rows = |ui: &mut Ui, sheet: &mut Sheet| contents(ui, sheet, volume, census);
    sheet.part(
        ui,
        ("dh.voxelVolume/contents", "Contents"),
        false,
        |_, _| {},
        rows,
    );
    let lists = ["shown", "hidden"].map(|key| Property::Field(kind.clone(), sheet.word(key)));
    let is_marked = lists.iter().any(|it| sheet.summary(it).pending);
    let rows = |ui: &mut Ui, sheet: &mut Sheet| {
        sheet.members(ui, kind, "", lighting);
        grids(ui, sheet, volume, &lists);
    };
    sheet.part(
        ui,
        ("dh.voxelVolume/settings", "Settings"),
        is_marked,
        |_, _| {},
        rows,
    );
    let heading = tally(census.map(|it| it.problems.len() + damage(volume, it).count()));
    let rows = |ui: &mut Ui, sheet: &mut Sheet| problems(ui, sheet, volume, census);
    sheet.folding_part(
        ui,
        ("dh.voxelVolume/problems", "Problems"),
        Fold::StartsShut,
        heading,
        rows,
    );
}

fn only_volume<'a>(sheet: &Sheet<'a>) -> Option<&'a Arc<Volume>> {
    match *sheet.owners() {
        [Some(handle)] => sheet.scene.get(handle)?.voxels(),
        _ => None,
    }
}

fn why_no_facts(sheet: &Sheet) -> &'static str {
    let object = match *sheet.owners() {
        [Some(handle)] => sheet.scene.get(handle),
        _ => None,
    };
    let Some(object) = object else {
        return "Select one volume to see its contents and its grids.";
    };
    let is_stated = |it: VoxelVolume| it.volume.is_some();
    match object.shape() {
        Some(_) => "This object has another shape, so it has no voxels.",
        None if !sheet.game.is_settled() => "Opening the container…",
        None if object.component().is_some_and(is_stated) => "The container cannot be opened.",
        None => "Choose a container. Drop a .vox file or a Minecraft save on Assets to make one.",
    }
}

fn tally(count: Option<usize>) -> impl FnOnce(&mut Ui, &mut Sheet) {
    move |ui, _| {
        let count = grouped(count.map(|it| it as u64));
        ui.add(Label::new(format_args!("{count}")).dim());
    }
}

/// `12,452`.
fn grouped(count: Option<u64>) -> impl Display {
    from_fn(move |out| {
        let Some(count) = count else {
            return out.write_str(COUNTING);
        };
        let groups = count.max(1).ilog10() / 3;
        write!(out, "{}", count / 1000_u64.pow(groups))?;
        let mut rest = (0..groups).rev();
        rest.try_for_each(|group| write!(out, ",{:03}", count / 1000_u64.pow(group) % 1000))
    })
}

fn source(ui: &mut Ui, sheet: &mut Sheet, volume: &Volume) {
    let source = &volume.container.header.source;
    let (platform, format) = (source.platform.name(), &source.format);
    let help = "The program that its cells were made in, and the format that they arrived in.";
    sheet.figure(ui, "Platform", help, format_args!("{platform} ({format})"));
    for (index, (label, fact)) in source.facts.iter().enumerate() {
        let help = "As the source had it when it was imported.";
        ui.scope(index, |ui| {
            sheet.figure(ui, label, help, format_args!("{fact}"))
        });
    }
}

fn contents(ui: &mut Ui, sheet: &mut Sheet, volume: &Volume, census: Option<&Census>) {
    let (header, streamed) = (&volume.container.header, sheet.game.view.stats().voxels);
    let mut figure = |label: &str, help: &str, text: Arguments| sheet.figure(ui, label, help, text);
    let shown = header.grids.iter().zip(&volume.shown).filter(|it| *it.1);
    let sizes = shown
        .clone()
        .map(|(grid, _)| grid.extent[1] - grid.extent[0]);
    let largest = sizes.max_by_key(|it| it.as_dvec3().element_product() as u64);
    let [x, y, z] = largest.unwrap_or_default().to_array();
    let help = "Of the largest grid that is shown, before the object's scale.";
    figure("Size", help, format_args!("{x} × {y} × {z} cells"));
    let [x, y, z] = [x, y, z].map(|it| Number::new(it as f32 * header.cell, 1));
    figure("In metres", help, format_args!("{x} × {y} × {z} m"));
    let (grids, hidden) = (header.grids.len(), header.grids.len() - shown.count());
    let help = "A grid is one placed model, or one dimension of a world.";
    figure("Grids", help, format_args!("{grids}, {hidden} hidden"));
    let regions = grouped(Some(header.region_count() as u64));
    let help = "The cubes of 256 cells a side that hold anything.";
    figure("Regions", help, format_args!("{regions}"));
    let chunks = grouped(census.map(|it| it.chunks));
    let help = "The cubes of 32 cells a side that hold anything.";
    figure("Chunks", help, format_args!("{chunks}"));
    let [held, near] = [streamed.held, streamed.near].map(|it| grouped(Some(it.into())));
    let help = "Of all volumes' chunks within the voxel distance, those that are drawn. The budget may leave out the farthest.";
    figure("Streamed", help, format_args!("{held} of {near} nearby"));
    let voxels = grouped(census.map(|it| it.voxels));
    figure(
        "Voxels",
        "The filled cells of all grids.",
        format_args!("{voxels}"),
    );
    let (states, blocks) = (
        header.palette.len(),
        census.map(|it| it.distinct_blocks as u64),
    );
    let help = "Its entries, one for each state of a block, and how many blocks those are of.";
    figure(
        "Palette",
        help,
        format_args!("{states} entries, {} blocks", grouped(blocks)),
    );
    let (stored, unit) = match volume.container.file_bytes() as f32 / 1024.0 {
        large @ 1024.0.. => (Number::new(large / 1024.0, 1), "MiB"),
        small => (Number::new(small, 1), "KiB"),
    };
    figure(
        "On disk",
        "The container, which is compressed.",
        format_args!("{stored} {unit}"),
    );

    let placements = census.map(|it| &it.placements[..]);
    let rows = |ui: &mut Ui, sheet: &mut Sheet| {
        if placements.is_some_and(<[_]>::is_empty) {
            sheet.note(ui, "It has no doors, trapdoors, gates, buttons or levers.");
        }
        for &listed in placements.unwrap_or_default() {
            block(ui, volume, listed, None);
        }
    };
    let key = ("dh.voxelVolume/placements", "Placements");
    sheet.folding_part(
        ui,
        key,
        Fold::StartsShut,
        tally(placements.map(<[_]>::len)),
        rows,
    );
}

fn lighting(ui: &mut Ui, sheet: &mut Sheet, field: &Field, _: &Response) {
    let stated = VoxelLighting::from_value(field.value).filter(|_| !field.is_mixed());
    let chosen = MODES.iter().position(|it| Some(it.0) == stated);
    let default = match only_volume(sheet).map(|it| it.container.header.lighting()) {
        Some(VoxelLighting::Hybrid) => "default (hybrid)",
        Some(_) => "default (dh)",
        None => "default",
    };
    let list = Dropdown::new(field.label, MODES.len(), chosen).placeholder("Mixed");
    let title = |row: usize| if row == 0 { default } else { MODES[row].1 };
    if let Some(row) = list.style(Style::new().grow(1.0)).show(ui, title).changed() {
        sheet.set(field, MODES[row].0.to_value());
    }
}

/// `lists` are the fields of the grids that are shown and hidden against the container's word.
fn grids(ui: &mut Ui, sheet: &mut Sheet, volume: &Volume, lists: &[Property; 2]) {
    let all = &volume.container.header.grids;
    let mut thrown = None;
    let help = "Only the grids that are on are drawn, picked and solid.";
    sheet.fact(ui, "Grids", help, |ui, sheet, _| {
        let style = Style::column().grow(1.0).gap(2.0).padding((0.0, 2.0));
        sheet.writing(ui, |ui, _| {
            ui.container(style, |ui| {
                for (index, grid) in all.iter().enumerate() {
                    let mut on = volume.shown[index];
                    if (ui.keyed(index).add(Checkbox::new(&mut on, &*grid.name))).changed() {
                        thrown = Some(index);
                    }
                }
            });
        });
    });
    if thrown.is_none() {
        return;
    }
    for (list, shows) in lists.iter().zip([true, false]) {
        let is_on = |index: usize| volume.shown[index] != (thrown == Some(index));
        let differing = (0..all.len()).filter(|&it| all[it].hidden == shows && is_on(it) == shows);
        let names = Vec::from_iter(differing.map(|it| Arc::<str>::from(&*all[it].name)));
        if sheet.summary(list).value != names.to_value() {
            sheet.state(list, (!names.is_empty()).then(|| names.to_value()));
        }
    }
}

/// How many of what were lost, and when.
fn damage(volume: &Volume, census: &Census) -> impl Iterator<Item = (u32, &'static str)> {
    let source = &volume.container.header.source;
    let counts = [
        (source.skipped_regions, "Regions skipped by the import"),
        (source.skipped_chunks, "Chunks skipped by the import"),
        (census.damaged_regions, "Damaged regions in the container"),
        (census.damaged_chunks, "Damaged chunks in the container"),
    ];
    counts.into_iter().filter(|it| it.0 > 0)
}

fn problems(ui: &mut Ui, sheet: &mut Sheet, volume: &Volume, census: Option<&Census>) {
    let Some(census) = census else {
        return sheet.note(ui, COUNTING);
    };
    for (count, what) in damage(volume, census) {
        sheet.note(ui, format_args!("{what}: {count}"));
    }
    if census.problems.is_empty() {
        sheet.note(ui, "No block is drawn as a stand-in.");
    }
    for &listed in &census.problems {
        let why = match volume.container.look(listed.0).problem {
            Some(Problem::NoColor) => "No colour is known for it",
            _ => "Its shape is not known, so it is a cube",
        };
        block(ui, volume, listed, Some(why));
    }
}

/// One entry of the palette, with a count of cells.
fn block(ui: &mut Ui, volume: &Volume, (entry, cells): (usize, u64), why: Option<&str>) {
    let line = Style::row().gap(6.0).align(Align::Center);
    (ui.keyed(entry)).container(line.padding(Edges::new(8.0, 3.0, 2.0, 3.0)), |ui| {
        swatch(ui, volume.container.look(entry));
        ui.container(Style::column().grow(1.0).gap(0.0), |ui| {
            ui.add(Label::new(&*volume.container.header.palette[entry].id));
            if let Some(why) = why {
                ui.add(Label::new(why).size(11.0).dim());
            }
        });
        ui.add(Label::new(format_args!("{}", grouped(Some(cells)))).dim());
    });
}

fn swatch(ui: &mut Ui, look: &Look) {
    let mut node = ui.node(
        Role::Image,
        Style::new().width(SWATCH).height(SWATCH),
        Sense::NONE,
    );
    let look = (look.color, look.problem == Some(Problem::NoColor));
    node.paint(look, |painter, &([red, green, blue, _], is_checker)| {
        let (whole, half) = (painter.rect(), painter.rect().size() / 2.0);
        painter.fill(whole, 0.0, Color::srgb(red, green, blue));
        for corner in [whole.min, whole.center()]
            .into_iter()
            .filter(|_| is_checker)
        {
            painter.fill(
                Rect::from_min_size(corner, half),
                0.0,
                Color::srgb(40, 0, 40),
            );
        }
    });
}
