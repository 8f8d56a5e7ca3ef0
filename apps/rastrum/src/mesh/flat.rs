//! The options of flat-faced solids, fields and point clouds.

use std::f32::consts::TAU;

use rastrum_mesh::Shape;
use rastrum_mesh::shapes::{Cube, HeightField, Plane, Platonic, PointCloud, Pyramid, Region, Solid};

use super::Built;
use crate::values::sides;

#[derive(clap::Args)]
#[command(allow_negative_numbers = true)]
pub struct CubeOptions {
    /// The lengths of the sides, or one number for all
    #[arg(long, value_name = "X,Y,Z", default_value = "2", value_parser = sides::<3>)]
    size: [f32; 3],
    /// Make just the 8 corners
    #[arg(long)]
    shared: bool,
    /// Make the 12 edges as lines
    #[arg(long)]
    wire: bool,
}

impl CubeOptions {
    pub fn build(self) -> Built {
        Cube { size: self.size.into(), shared: self.shared, wire: self.wire, ..Cube::default() }.build()
    }
}

#[derive(clap::Args)]
#[command(allow_negative_numbers = true)]
pub struct PyramidOptions {
    /// The length of the base's sides
    #[arg(long, default_value_t = Pyramid::default().width)]
    width: f32,
    /// The height
    #[arg(long, default_value_t = Pyramid::default().height)]
    height: f32,
    /// Leave the base open
    #[arg(long)]
    no_base: bool,
    /// Make just the 5 corners
    #[arg(long)]
    shared: bool,
}

impl PyramidOptions {
    pub fn build(self) -> Built {
        let Self { width, height, no_base, shared } = self;
        Pyramid { width, height, base: !no_base, shared }.build()
    }
}

#[derive(clap::Args)]
#[command(allow_negative_numbers = true)]
pub struct PlatonicOptions {
    /// From the middle to each corner
    #[arg(long, default_value_t = Platonic::default().radius)]
    radius: f32,
}

impl PlatonicOptions {
    pub fn build(self, solid: Solid) -> Built {
        Platonic { solid, radius: self.radius }.build()
    }
}

#[derive(clap::Args)]
#[command(allow_negative_numbers = true)]
pub struct PlaneOptions {
    /// The extent along X and Z, or one number for both
    #[arg(long, value_name = "X,Z", default_value = "2", value_parser = sides::<2>)]
    size: [f32; 2],
    /// The steps along X
    #[arg(long, default_value_t = Plane::default().columns)]
    columns: u32,
    /// The steps along Z
    #[arg(long, default_value_t = Plane::default().rows)]
    rows: u32,
}

impl PlaneOptions {
    pub fn build(self) -> Built {
        Plane { size: self.size.into(), columns: self.columns, rows: self.rows }.build()
    }
}

#[derive(clap::Args)]
#[command(allow_negative_numbers = true)]
pub struct WavesOptions {
    /// The extent along X and Z, or one number for both
    #[arg(long, value_name = "X,Z", default_value = "2", value_parser = sides::<2>)]
    size: [f32; 2],
    /// The height of a crest
    #[arg(long, default_value_t = 0.07)]
    amplitude: f32,
    /// From crest to crest
    #[arg(long, default_value_t = 0.5)]
    wavelength: f32,
    /// The steps along X
    #[arg(long, default_value_t = 64)]
    columns: u32,
    /// The steps along Z
    #[arg(long, default_value_t = 64)]
    rows: u32,
}

impl WavesOptions {
    pub fn build(self) -> Built {
        let Self { size, amplitude, wavelength, columns, rows } = self;
        let height = |x: f32, z: f32| amplitude * (TAU * x.hypot(z) / wavelength).cos();
        HeightField { height, size: size.into(), columns, rows }.build()
    }
}

#[derive(clap::Args)]
#[command(allow_negative_numbers = true)]
pub struct PointsOptions {
    /// How many points
    #[arg(long, default_value_t = PointCloud::default().count)]
    count: u32,
    /// Where they lie
    #[arg(long, value_enum, default_value = "cube")]
    region: Place,
    /// The region's radius, or half its side
    #[arg(long, default_value_t = PointCloud::default().radius)]
    radius: f32,
    /// Each seed gives other points
    #[arg(long, default_value_t = PointCloud::default().seed)]
    seed: u64,
}

impl PointsOptions {
    pub fn build(self) -> Built {
        let region = match self.region {
            Place::Cube => Region::Cube,
            Place::Ball => Region::Ball,
            Place::Sphere => Region::Sphere,
        };
        PointCloud { count: self.count, region, radius: self.radius, seed: self.seed }.build()
    }
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Place {
    /// Inside a cube
    Cube,
    /// Inside a sphere
    Ball,
    /// On a sphere
    Sphere,
}
