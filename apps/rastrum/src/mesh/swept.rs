//! The options of shapes that are swept, turned or pushed from a line.

use std::f32::consts::TAU;

use rastrum_math::{Vec2, Vec3, vec2, vec3};
use rastrum_mesh::Shape;
use rastrum_mesh::shapes::{Curve, Extrusion, Lathe, Surface, TorusKnot, Tube};

use super::Built;
use crate::Outcome;
use crate::values::points;

#[rustfmt::skip]
const LETTER: [Vec2; 8] = [
    vec2(-0.9, -1.0), vec2(-0.45, -1.0), vec2(-0.3, -0.5), vec2(0.3, -0.5),
    vec2(0.45, -1.0), vec2(0.9, -1.0), vec2(0.25, 1.0), vec2(-0.25, 1.0),
];
const LETTER_HOLE: [Vec2; 3] = [vec2(-0.2, -0.15), vec2(0.2, -0.15), vec2(0.0, 0.5)];

fn control_points(text: &str) -> Outcome<[Vec3; 4]> {
    <[Vec3; 4]>::try_from(&*points::<Vec3, 3>(text)?).map_err(|_| "expected 4 points".into())
}

#[derive(clap::Args)]
#[command(allow_negative_numbers = true)]
pub struct KnotOptions {
    /// How many times it goes around the axis
    #[arg(long, default_value_t = TorusKnot::default().p)]
    p: u32,
    /// How many times it goes through the hole
    #[arg(long, default_value_t = TorusKnot::default().q)]
    q: u32,
    /// From the axis to the middle of the torus that it winds on
    #[arg(long, default_value_t = TorusKnot::default().radius)]
    radius: f32,
    /// The tube's radius
    #[arg(long, default_value_t = TorusKnot::default().tube_radius)]
    tube_radius: f32,
    /// The steps along the tube
    #[arg(long, default_value_t = TorusKnot::default().segments)]
    segments: u32,
    /// The steps around the tube
    #[arg(long, default_value_t = TorusKnot::default().sides)]
    sides: u32,
}

impl KnotOptions {
    pub fn build(self) -> Built {
        let Self { p, q, radius, tube_radius, segments, sides } = self;
        TorusKnot { p, q, radius, tube_radius, segments, sides }.build()
    }
}

#[derive(clap::Args)]
#[command(allow_negative_numbers = true)]
pub struct TubeOptions {
    /// The 4 control points of a Bézier curve, as "X,Y,Z X,Y,Z ..."
    #[arg(long, value_name = "POINTS", allow_hyphen_values = true, value_parser = control_points)]
    bezier: Option<[Vec3; 4]>,
    /// Points to run straight between, as "X,Y,Z X,Y,Z ..."
    #[arg(long, value_name = "POINTS", allow_hyphen_values = true, value_parser = points::<Vec3, 3>, conflicts_with_all = ["bezier", "segments"])]
    path: Option<Box<[Vec3]>>,
    /// The radius
    #[arg(long, default_value_t = Tube::default().radius)]
    radius: f32,
    /// The radius at the end, as a share of that at the start
    #[arg(long, default_value_t = 1.0)]
    taper: f32,
    /// The steps along a Bézier curve
    #[arg(long, default_value_t = Tube::default().segments)]
    segments: u32,
    /// The steps around the tube
    #[arg(long, default_value_t = Tube::default().sides)]
    sides: u32,
    /// Join the end to the start
    #[arg(long)]
    closed: bool,
    /// Leave the ends open
    #[arg(long)]
    no_caps: bool,
    /// Make no texture coordinates, and so no seam
    #[arg(long)]
    no_uvs: bool,
}

impl TubeOptions {
    pub fn build(self) -> Built {
        let Self { radius, segments, sides, closed, no_caps, no_uvs, .. } = self;
        let given = self.path.as_deref().map(Curve::Points).or(self.bezier.map(Curve::Bezier));
        let curve = given.unwrap_or(Tube::default().curve);
        let taper = &|t: f32| 1.0 + (self.taper - 1.0) * t;
        Tube { curve, radius, taper, segments, sides, closed, caps: !no_caps, uvs: !no_uvs }.build()
    }
}

#[derive(clap::Args)]
#[command(allow_negative_numbers = true)]
pub struct LatheOptions {
    /// The profile, as "RADIUS,HEIGHT RADIUS,HEIGHT ..." [default: a goblet]
    #[arg(long, value_name = "POINTS", allow_hyphen_values = true, value_parser = points::<Vec2, 2>)]
    profile: Option<Box<[Vec2]>>,
    /// The steps around the axis
    #[arg(long, default_value_t = Lathe::default().slices)]
    slices: u32,
    /// Corners that turn by more than this are hard
    #[arg(long, default_value_t = 40.0, value_name = "DEGREES")]
    crease_angle: f32,
}

impl LatheOptions {
    pub fn build(self) -> Built {
        let profile = self.profile.as_deref().unwrap_or(Lathe::default().profile);
        Lathe { profile, slices: self.slices, crease_angle: self.crease_angle.to_radians() }.build()
    }
}

#[derive(clap::Args)]
#[command(allow_negative_numbers = true)]
pub struct ExtrusionOptions {
    /// The outline, as "X,Y X,Y ..." [default: a letter A]
    #[arg(long, value_name = "POINTS", allow_hyphen_values = true, value_parser = points::<Vec2, 2>)]
    outline: Option<Box<[Vec2]>>,
    /// A hole in the outline, in the same form; may be repeated
    #[arg(long, value_name = "POINTS", allow_hyphen_values = true, value_parser = points::<Vec2, 2>, requires = "outline")]
    hole: Vec<Box<[Vec2]>>,
    /// The depth along Z
    #[arg(long, default_value_t = Extrusion::new(&[]).depth)]
    depth: f32,
    /// Corners that turn by more than this are hard
    #[arg(long, default_value_t = 40.0, value_name = "DEGREES")]
    crease_angle: f32,
    /// Leave the front and back open
    #[arg(long)]
    no_caps: bool,
}

impl ExtrusionOptions {
    pub fn build(self) -> Built {
        let (outline, holes): (&[Vec2], Vec<&[Vec2]>) = match &self.outline {
            Some(outline) => (outline, self.hole.iter().map(AsRef::as_ref).collect()),
            None => (&LETTER, vec![&LETTER_HOLE]),
        };
        let crease_angle = self.crease_angle.to_radians();
        Extrusion { outline, holes: &holes, depth: self.depth, crease_angle, caps: !self.no_caps }.build()
    }
}

#[derive(clap::Args)]
#[command(allow_negative_numbers = true)]
pub struct SeashellOptions {
    /// How many times it coils
    #[arg(long, default_value_t = 4.0)]
    turns: f32,
    /// The steps along the coil
    #[arg(long, default_value_t = 192)]
    segments: u32,
    /// The steps around the opening
    #[arg(long, default_value_t = 24)]
    sides: u32,
}

impl SeashellOptions {
    pub fn build(self) -> Built {
        // A circle that grows by the same share in each turn, as a snail's shell does.
        let point = |u: f32, v: f32| {
            let coiled = self.turns * (v - 1.0);
            let (around, rim) = (Vec2::from_angle(TAU * coiled), Vec2::from_angle(TAU * u));
            let section = (Vec2::new(0.55, -1.5) + rim * 0.5) * 1.9_f32.powf(coiled);
            vec3(section.x * around.y, section.y + 1.0, section.x * around.x)
        };
        Surface { columns: self.sides, rows: self.segments, closed_u: true, ..Surface::new(point) }.build()
    }
}
