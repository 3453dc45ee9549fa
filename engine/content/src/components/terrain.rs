//! The terrain component.

use std::sync::Arc;

use dh_geometry::heightfield::Grid;

use crate::Slot;
use crate::terrain::Plane;

crate::component! {
    /// Ground that is sculpted and painted, centred on its object. Its heights are in a file beside the map.
    "dh.terrain" => pub struct Terrain {
        /// Metres along each side.
        #[range(1.0..=65536.0)]
        #[unit("m")]
        size: f32 = 128.0,
        /// Samples along each side, rounded up to 33, 65, 129 and so on. Lowering it hides detail, and raising it again brings that back.
        #[range(33.0..=4097.0)]
        resolution: u32 = 257,
        /// Up to four materials. The first covers whatever the others are not painted on.
        materials: Vec<TerrainMaterial> = Vec::new(),
        /// Layers of changes to the heights, which are added to the base.
        layers: Vec<TerrainLayer> = Vec::new(),
        /// The layer that water carves its beds into.
        water: TerrainCarve = TerrainCarve::default(),
    }
    marker { "mountains" }
}

crate::component! {
    /// One of a terrain's materials.
    "dh.terrain.material" => pub struct TerrainMaterial {
        /// The slot of the map's material table that it wears.
        material: Option<Slot> = None,
        /// Metres of ground for each repeat of its textures.
        #[range(0.01..)]
        #[unit("m")]
        tiling: f32 = 4.0,
        /// The number that its paint is kept under. The first stroke gives it one.
        #[range(1.0..=2000.0)]
        id: Option<u32> = None,
    }
}

crate::component! {
    /// One of a terrain's edit layers.
    "dh.terrain.layer" => pub struct TerrainLayer {
        /// What it is called.
        name: Arc<str> = "".into(),
        /// Whether it is part of the ground.
        visible: bool = true,
        /// A multiplier on its changes.
        #[range(-4.0..=4.0)]
        strength: f32 = 1.0,
        /// The number that its changes are kept under. The first stroke gives it one.
        #[range(1.0..=4000.0)]
        id: Option<u32> = None,
    }
}

crate::component! {
    /// The edit layer that is reserved for water.
    "dh.terrain.water" => pub struct TerrainCarve {
        /// Whether the beds are part of the ground.
        visible: bool = true,
        /// A multiplier on their depth.
        #[range(0.0..=4.0)]
        strength: f32 = 1.0,
    }
}

impl Terrain {
    /// The most materials that a terrain has.
    pub const MOST_MATERIALS: usize = 4;
    /// The most edit layers, beside the base and Water.
    pub const MOST_LAYERS: usize = 16;
    /// What the heights under every layer are called.
    pub const BASE: &str = "Base";
    /// What the reserved layer is called.
    pub const WATER: &str = "Water";

    /// Where its samples stand.
    pub fn grid(&self) -> Grid {
        Grid::new(self.resolution, self.size)
    }

    /// Whether each of its layers can be told from the others.
    pub fn check(&self) -> Result<(), String> {
        let (materials, layers) = (Self::MOST_MATERIALS, Self::MOST_LAYERS);
        if self.materials.len() > materials || self.layers.len() > layers {
            return Err(format!(
                "a terrain has at most {materials} materials and {layers} edit layers"
            ));
        }
        for (index, TerrainLayer { name, .. }) in self.layers.iter().enumerate() {
            if [Self::BASE, Self::WATER]
                .iter()
                .any(|it| it.eq_ignore_ascii_case(name))
            {
                return Err(format!("every terrain has a layer \"{name}\" already"));
            }
            if !name.is_empty() && self.layers[..index].iter().any(|it| it.name == *name) {
                return Err(format!("two layers are called \"{name}\""));
            }
        }
        let planes: Vec<Plane> = self.planes().collect();
        match (1..planes.len()).any(|index| planes[..index].contains(&planes[index])) {
            true => Err("two of a terrain's layers, or of its materials, have the same id".into()),
            false => Ok(()),
        }
    }

    /// Every plane that it lists, hidden or not.
    pub fn planes(&self) -> impl Iterator<Item = Plane> {
        let layers = self.layers.iter().filter_map(|it| it.id).map(Plane::Layer);
        let paints = self
            .materials
            .iter()
            .filter_map(|it| it.id)
            .flat_map(|id| [Plane::Paint(id), Plane::Bed(id)]);
        [Plane::Base, Plane::Water]
            .into_iter()
            .chain(layers)
            .chain(paints)
    }

    /// How many times a plane counts in the heights: 0 if it is hidden, or is no layer of this terrain.
    pub fn strength_of(&self, plane: Plane) -> f32 {
        match plane {
            Plane::Base => 1.0,
            Plane::Water if self.water.visible => self.water.strength,
            Plane::Layer(id) => {
                let layer = self
                    .layers
                    .iter()
                    .find(|it| it.id == Some(id) && it.visible);
                layer.map_or(0.0, |it| it.strength)
            }
            Plane::Water | Plane::Paint(_) | Plane::Bed(_) => 0.0,
        }
    }

    /// The planes of the beds that wear each material. They show only with the Water layer.
    pub fn beds(&self) -> [Option<Plane>; 4] {
        let shows = self.strength_of(Plane::Water) > 0.0;
        [0, 1, 2, 3].map(|index| (self.materials.get(index)?.id.filter(|_| shows)).map(Plane::Bed))
    }

    /// The planes of the second, third and fourth materials. The first has what they leave.
    pub fn paints(&self) -> [Option<Plane>; 3] {
        [1, 2, 3].map(|index| self.materials.get(index)?.id.map(Plane::Paint))
    }
}
