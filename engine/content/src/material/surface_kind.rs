//! What a surface is made of.

crate::choice! {
    /// What a surface is made of.
    #[non_exhaustive]
    pub enum SurfaceKind {
        /// Nothing in particular.
        Default = "default",
        /// Rock, brick and concrete.
        Stone = "stone",
        /// Sheet and grating.
        Metal = "metal",
        /// Boards and beams.
        Wood = "wood",
        /// Bare earth.
        Dirt = "dirt",
        /// Turf and moss.
        Grass = "grass",
        /// Sand and gravel.
        Sand = "sand",
        /// Glass and glazed tile.
        Glass = "glass",
        /// Carpet and cloth.
        Fabric = "fabric",
        /// Packed snow.
        Snow = "snow",
        /// Ice.
        Ice = "ice",
        /// Shallow water.
        Water = "water",
    }
}

impl SurfaceKind {
    /// How well it is gripped, where stone is 1.
    pub fn grip(self) -> f32 {
        match self {
            Self::Default | Self::Stone | Self::Dirt => 1.0,
            Self::Metal => 0.8,
            Self::Wood => 0.9,
            Self::Grass => 0.85,
            Self::Sand => 1.1,
            Self::Glass => 0.6,
            Self::Fabric => 1.2,
            Self::Snow => 0.4,
            Self::Ice => 0.08,
            Self::Water => 0.7,
        }
    }
}
