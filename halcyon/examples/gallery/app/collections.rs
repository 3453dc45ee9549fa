//! A tree, a grid and a table, with drag and drop between them.

use halcyon::{
    Align, Color, Column, Ghost, Grid, Icon, ItemSelection, Label, Mark, Plate, Sort, Style, Table,
    Tree, TreeController, TreeIntent, TreeSource, Ui, icons, vec2,
};

const MATERIALS: [(&str, Color); 8] = [
    ("brass", Color::hex(0xd9b054)),
    ("limestone", Color::hex(0xd8ccb8)),
    ("oak", Color::hex(0xa8835a)),
    ("teal", Color::hex(0x3c7c88)),
    ("paving", Color::hex(0x96948c)),
    ("plaster", Color::hex(0xdcc3a4)),
    ("slate", Color::hex(0x5b616d)),
    ("clay", Color::hex(0xc07a5c)),
];
const MESH_COUNT: usize = 100_000;

/// What is dragged out of the grid.
struct Material(usize);

pub(super) struct Page {
    scene: Scene,
    tree: TreeController<usize>,
    materials: ItemSelection,
    meshes: Vec<usize>,
    selected_meshes: ItemSelection,
    columns: [Column; 4],
    sort: Sort,
}

/// Objects by index. The first is hidden, and holds the top level.
#[derive(Default)]
struct Scene {
    objects: Vec<Object>,
    selection: Vec<usize>,
    revision: u64,
}

struct Object {
    name: String,
    icon: Icon,
    parent: usize,
    children: Vec<usize>,
    material: Option<usize>,
    hidden: bool,
}

impl Default for Page {
    fn default() -> Self {
        let (mut scene, mut tree) = (Scene::default(), TreeController::default());
        scene.add(0, "", icons::FOLDER);
        for (folder, icon, names) in [
            (
                "Arcade",
                icons::CUBE,
                &["Column 1", "Column 2", "Column 3", "Roof"][..],
            ),
            ("Props", icons::CUBE, &["Crate", "Crate small", "Barrel"]),
            ("Lights", icons::LIGHTBULB, &["Sun", "Arcade lamp"]),
        ] {
            let folder = scene.add(0, folder, icons::FOLDER);
            for name in names {
                scene.add(folder, name, icon);
            }
            tree.set_open(&scene, &folder, true);
        }
        let rubble = scene.add(0, "Rubble", icons::FOLDER);
        for index in 0..10_000 {
            scene.add(rubble, &format!("Stone {index}"), icons::CUBE);
        }
        Self {
            scene,
            tree,
            materials: ItemSelection::single(),
            meshes: (0..MESH_COUNT).collect(),
            selected_meshes: ItemSelection::default(),
            columns: [
                Column::new("Mesh", 130.0),
                Column::new("Material", 110.0),
                Column::new("Triangles", 100.0).numeric(),
                Column::new("Size", 100.0).numeric().unsortable(),
            ],
            sort: Sort::default(),
        }
    }
}

impl Page {
    pub(super) fn show(&mut self, ui: &mut Ui) {
        let hint = "Drag rows to file them, or a material onto an object. F2 renames.";
        ui.add(Label::new(hint).dim());
        let frame = Plate::new(ui.theme().panel).border(ui.theme().line);
        let boxed = Style::column().padding(1.0);
        ui.container(
            Style::row().grow(1.0).gap(8.0).align(Align::Stretch),
            |ui| {
                ui.panel(boxed.width(210.0), frame, |ui| self.show_scene(ui));
                ui.container(Style::column().grow(1.0).gap(8.0), |ui| {
                    ui.panel(boxed.grow(2.0), frame, |ui| self.show_materials(ui));
                    ui.panel(boxed.grow(3.0), frame, |ui| self.show_meshes(ui));
                });
            },
        );
    }

    fn show_scene(&mut self, ui: &mut Ui) {
        let scene = &self.scene;
        let (mut toggled, mut painted) = (None, None);
        let tree = Tree::new("Scene", &mut self.tree).show(ui, scene, |ui, &id, row| {
            let object = &scene.objects[id];
            let marks = [match object.hidden {
                true => Mark::new(icons::EYE_SLASH).button("Show"),
                false => Mark::new(icons::EYE).button("Hide"),
            }];
            let ink = object
                .material
                .map_or(ui.theme().dim, |index| MATERIALS[index].1);
            let row = row.icon(object.icon).icon_color(ink).faint(object.hidden);
            let row = ui.add(row.marks(&marks));
            toggled = toggled.or(row.mark.map(|_| id));
            if let Some(Material(index)) = row.drop_target(ui, |_| object.icon == icons::CUBE) {
                painted = Some((id, index));
            }
            row
        });
        if let Some(id) = toggled {
            self.scene.objects[id].hidden ^= true;
        }
        if let Some((id, index)) = painted {
            self.scene.objects[id].material = Some(index);
        }
        for intent in tree.intents {
            self.scene.apply(intent);
        }
    }

    fn show_materials(&mut self, ui: &mut Ui) {
        let grid = Grid::new("Materials", MATERIALS.len(), &mut self.materials);
        grid.tile_size(vec2(76.0, 78.0)).show(ui, |tile, index| {
            let (name, color) = MATERIALS[index];
            tile.caption(name);
            tile.glyph(icons::CIRCLE.filled(), color);
            let ghost = Ghost::new(name).icon(icons::SPHERE);
            tile.response().drag_source(tile, ghost, || Material(index));
        });
    }

    fn show_meshes(&mut self, ui: &mut Ui) {
        let material = |mesh: usize| MATERIALS[mesh * 5 % MATERIALS.len()].0;
        let triangles = |mesh: usize| 12 + mesh * 7919 % 48_000;
        let selection = &mut self.selected_meshes;
        let table = Table::new("Meshes", &mut self.columns, MESH_COUNT, selection);
        let table = table.sort(&mut self.sort).show(ui, |ui, cell| {
            let mesh = self.meshes[cell.row];
            match cell.column {
                0 => ui.label(format_args!("mesh_{mesh:05}")),
                1 => ui.add(Label::new(material(mesh)).dim()),
                2 => ui.label(format_args!("{}", triangles(mesh))),
                _ => ui.add(Label::new(format_args!("{} KiB", 1 + triangles(mesh) / 28)).dim()),
            };
        });
        if table.sorted {
            match self.sort.column {
                0 => self.meshes.sort_unstable(),
                1 => self.meshes.sort_by_key(|&mesh| material(mesh)),
                _ => self.meshes.sort_by_key(|&mesh| triangles(mesh)),
            }
            if self.sort.descending {
                self.meshes.reverse();
            }
            self.selected_meshes.clear();
        }
    }
}

impl Scene {
    fn add(&mut self, parent: usize, name: &str, icon: Icon) -> usize {
        let id = self.objects.len();
        if let Some(parent) = self.objects.get_mut(parent) {
            parent.children.push(id);
        }
        self.objects.push(Object {
            name: name.into(),
            icon,
            parent,
            children: Vec::new(),
            material: None,
            hidden: false,
        });
        self.revision += 1;
        id
    }

    fn apply(&mut self, intent: TreeIntent<usize>) {
        match intent {
            TreeIntent::Select(ids) => self.selection = ids,
            TreeIntent::Toggle(id) if self.is_selected(&id) => {
                self.selection.retain(|&other| other != id);
            }
            TreeIntent::Toggle(id) => self.selection.push(id),
            TreeIntent::Rename { id, name } => self.objects[id].name = name,
            TreeIntent::Move { ids, parent, index } => {
                let parent = parent.unwrap_or(0);
                for &id in &ids {
                    let old = std::mem::replace(&mut self.objects[id].parent, parent);
                    self.objects[old].children.retain(|&child| child != id);
                }
                self.objects[parent].children.splice(index..index, ids);
                self.revision += 1;
            }
            _ => {}
        }
    }

    fn holder(&self, parent: Option<&usize>) -> &Object {
        &self.objects[*parent.unwrap_or(&0)]
    }
}

impl TreeSource for Scene {
    type Id = usize;

    fn revision(&self) -> u64 {
        self.revision
    }

    fn child_count(&self, parent: Option<&usize>) -> usize {
        self.holder(parent).children.len()
    }

    fn child(&self, parent: Option<&usize>, index: usize) -> usize {
        self.holder(parent).children[index]
    }

    fn parent(&self, &id: &usize) -> Option<usize> {
        Some(self.objects[id].parent).filter(|&parent| parent != 0)
    }

    fn place(&self, &id: &usize) -> Option<usize> {
        let siblings = &self.objects[self.objects[id].parent].children;
        siblings.iter().position(|&sibling| sibling == id)
    }

    fn name(&self, &id: &usize) -> &str {
        &self.objects[id].name
    }

    fn is_selected(&self, id: &usize) -> bool {
        self.selection.contains(id)
    }

    fn selection(&self) -> Vec<usize> {
        self.selection.clone()
    }

    fn can_rename(&self, _: &usize) -> bool {
        true
    }

    fn can_drag(&self, _: &usize) -> bool {
        true
    }

    fn accepts(&self, parent: Option<&usize>, _: &usize) -> bool {
        self.holder(parent).icon == icons::FOLDER
    }
}
