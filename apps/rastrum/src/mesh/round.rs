//! The options of spheres and the other round shapes.

use std::ops::Range;

use rastrum_mesh::Shape;
use rastrum_mesh::shapes::{
    Axis, Capsule, Cone, Cylinder, Disc, Icosphere, Order, Sphere, SphereLayout, Torus,
};

use super::Built;
use crate::Outcome;

#[derive(clap::Args)]
#[command(allow_negative_numbers = true)]
pub struct SphereOptions {
    /// The radius
    #[arg(long, default_value_t = Sphere::default().radius)]
    radius: f32,
    /// The steps around the axis
    #[arg(long, default_value_t = Sphere::default().slices)]
    slices: u32,
    /// The steps from pole to pole
    #[arg(long, default_value_t = Sphere::default().stacks)]
    stacks: u32,
    /// Which vertices and triangles there are
    #[arg(long, value_enum, default_value = "tips")]
    layout: Layout,
    /// Order the mesh by slice, and not by stack
    #[arg(long)]
    slice_major: bool,
    /// Where the north pole is
    #[arg(long, value_enum, ignore_case = true, default_value = "y")]
    pole: Pole,
    /// Where the first slice and the texture begin
    #[arg(long, default_value_t = 0.0, value_name = "DEGREES")]
    seam: f32,
    /// Make u run westwards
    #[arg(long)]
    reverse_u: bool,
    /// Make only these slices: 0..1 is the first
    #[arg(long, value_name = "FROM..TO", value_parser = range)]
    slice_range: Option<Range<u32>>,
    /// Make only these stacks, counted from the north
    #[arg(long, value_name = "FROM..TO", value_parser = range)]
    stack_range: Option<Range<u32>>,
    /// Make meridians and parallels as lines
    #[arg(long)]
    wire: bool,
}

impl SphereOptions {
    pub fn build(self) -> Built {
        let Self { radius, slices, stacks, reverse_u, slice_range, stack_range, wire, .. } = self;
        let layout = match self.layout {
            Layout::Tips => SphereLayout::Tips,
            Layout::Grid => SphereLayout::Grid,
            Layout::Quads => SphereLayout::Quads,
        };
        let pole = match self.pole {
            Pole::X => Axis::X,
            Pole::Y => Axis::Y,
            Pole::Z => Axis::Z,
        };
        let order = if self.slice_major { Order::SliceMajor } else { Order::StackMajor };
        let seam = self.seam.to_radians();
        Sphere {
            radius,
            slices,
            stacks,
            layout,
            order,
            pole,
            seam,
            reverse_u,
            slice_range,
            stack_range,
            wire,
        }
        .build()
    }
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Layout {
    /// One triangle for each slice at the poles
    Tips,
    /// Two triangles in every cell
    Grid,
    /// Four vertices for every cell
    Quads,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Pole {
    X,
    Y,
    Z,
}

fn range(text: &str) -> Outcome<Range<u32>> {
    let (from, to) = text.split_once("..").ok_or("expected FROM..TO, such as 0..1")?;
    Ok(from.trim().parse()?..to.trim().parse()?)
}

#[derive(clap::Args)]
#[command(allow_negative_numbers = true)]
pub struct IcosphereOptions {
    /// The radius
    #[arg(long, default_value_t = Icosphere::default().radius)]
    radius: f32,
    /// How many times each triangle is cut into four
    #[arg(long, default_value_t = Icosphere::default().subdivisions)]
    subdivisions: u32,
}

impl IcosphereOptions {
    pub fn build(self) -> Built {
        let Self { radius, subdivisions } = self;
        Icosphere { radius, subdivisions }.build()
    }
}

#[derive(clap::Args)]
#[command(allow_negative_numbers = true)]
pub struct DiscOptions {
    /// The radius
    #[arg(long, default_value_t = Disc::default().radius)]
    radius: f32,
    /// The hole's radius
    #[arg(long, default_value_t = Disc::default().inner_radius)]
    inner_radius: f32,
    /// The steps around the axis
    #[arg(long, default_value_t = Disc::default().slices)]
    slices: u32,
}

impl DiscOptions {
    pub fn build(self) -> Built {
        let Self { radius, inner_radius, slices } = self;
        Disc { radius, inner_radius, slices }.build()
    }
}

#[derive(clap::Args)]
#[command(allow_negative_numbers = true)]
pub struct CylinderOptions {
    /// The radius
    #[arg(long, default_value_t = Cylinder::default().radius)]
    radius: f32,
    /// The radius at the top, if it is another
    #[arg(long)]
    top_radius: Option<f32>,
    /// The height
    #[arg(long, default_value_t = Cylinder::default().height)]
    height: f32,
    /// The steps around the axis
    #[arg(long, default_value_t = Cylinder::default().slices)]
    slices: u32,
    /// The steps along the axis
    #[arg(long, default_value_t = Cylinder::default().stacks)]
    stacks: u32,
    /// Leave the ends open
    #[arg(long)]
    no_caps: bool,
}

impl CylinderOptions {
    pub fn build(self) -> Built {
        let Self { radius, top_radius, height, slices, stacks, no_caps } = self;
        Cylinder { radius, top_radius, height, slices, stacks, caps: !no_caps }.build()
    }
}

#[derive(clap::Args)]
#[command(allow_negative_numbers = true)]
pub struct ConeOptions {
    /// The radius
    #[arg(long, default_value_t = Cone::default().radius)]
    radius: f32,
    /// The height
    #[arg(long, default_value_t = Cone::default().height)]
    height: f32,
    /// The steps around the axis
    #[arg(long, default_value_t = Cone::default().slices)]
    slices: u32,
    /// The steps from the tip to the base
    #[arg(long, default_value_t = Cone::default().stacks)]
    stacks: u32,
    /// Leave the base open
    #[arg(long)]
    no_base: bool,
}

impl ConeOptions {
    pub fn build(self) -> Built {
        let Self { radius, height, slices, stacks, no_base } = self;
        Cone { radius, height, slices, stacks, base: !no_base }.build()
    }
}

#[derive(clap::Args)]
#[command(allow_negative_numbers = true)]
pub struct CapsuleOptions {
    /// The radius
    #[arg(long, default_value_t = Capsule::default().radius)]
    radius: f32,
    /// The length of the straight part
    #[arg(long, default_value_t = Capsule::default().length)]
    length: f32,
    /// The steps around the axis
    #[arg(long, default_value_t = Capsule::default().slices)]
    slices: u32,
    /// The steps over each end
    #[arg(long, default_value_t = Capsule::default().stacks)]
    stacks: u32,
}

impl CapsuleOptions {
    pub fn build(self) -> Built {
        let Self { radius, length, slices, stacks } = self;
        Capsule { radius, length, slices, stacks }.build()
    }
}

#[derive(clap::Args)]
#[command(allow_negative_numbers = true)]
pub struct TorusOptions {
    /// From the axis to the middle of the tube
    #[arg(long, default_value_t = Torus::default().radius)]
    radius: f32,
    /// The tube's radius
    #[arg(long, default_value_t = Torus::default().tube_radius)]
    tube_radius: f32,
    /// The steps around the axis
    #[arg(long, default_value_t = Torus::default().slices)]
    slices: u32,
    /// The steps around the tube
    #[arg(long, default_value_t = Torus::default().sides)]
    sides: u32,
}

impl TorusOptions {
    pub fn build(self) -> Built {
        let Self { radius, tube_radius, slices, sides } = self;
        Torus { radius, tube_radius, slices, sides }.build()
    }
}
