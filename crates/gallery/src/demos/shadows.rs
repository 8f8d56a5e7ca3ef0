//! A shadow map. The first pass keeps the depth that the light sees, and the second compares each pixel with it.

use rastrum_math::Quat;
use rastrum_mesh::shapes::{Cube, Disc, Icosphere, TorusKnot};
use rastrum_mesh::{Mesh, Shape};
use rastrum_raster::prelude::*;
use rastrum_raster::{AddressMode, DataTexture, DepthBias, Indices};

use crate::paint::{self, PALETTE};
use crate::{Demo, Result};

const LIGHT: DVec3 = dvec3(-4.0, 7.0, 3.0);
const MAP_SAMPLER: Sampler = Sampler::BILINEAR.with_address_mode(AddressMode::ClampToEdge);

struct Body {
    mesh: Mesh,
    color: Vec3,
    to_world: Mat4,
}

/// Serves both passes. The first has no map yet, and runs only `position`.
struct Shadowed<'a> {
    body: &'a Body,
    to_clip: Mat4,
    to_light: Mat4,
    map: Option<DataTexture<'a>>,
    light: Vec3,
}

impl Shader for Shadowed<'_> {
    type Vertex = Vec3;
    /// The place in the light's clip space, and how squarely the light falls there.
    type Varyings<S: Simd> = (Vec3s<S>, F32s<S>);

    #[inline(always)]
    fn position<S: Simd>(&self, vertices: Vertices<'_, S, Vec3>) -> Vec4s<S> {
        self.to_clip * vertices.values().extend(1.0)
    }

    #[inline(always)]
    fn varyings<S: Simd>(&self, vertices: Vertices<'_, S, Vec3>) -> Self::Varyings<S> {
        let normal = (self.body.to_world * vertices.fetch(&self.body.mesh.normals).extend(0.0)).truncate();
        ((self.to_light * vertices.values().extend(1.0)).truncate(), normal.dot(self.light))
    }

    #[inline(always)]
    fn fragment<S: Simd>(&self, fragments: &mut Fragments<'_, S, Self>) -> Vec4s<S> {
        let (place, facing) = fragments.varyings();
        let mut direct = facing.saturate();
        if let Some(map) = &self.map {
            let uv = place.truncate() * vec2(0.5, -0.5) + 0.5;
            direct *= map.compare(&MAP_SAMPLER, uv, place.z, CompareFunction::LessEqual);
        }
        let brightness = direct * 0.5 + facing * 0.1 + 0.45;
        (Vec3s::splat(fragments.simd(), self.body.color) * brightness).extend(1.0)
    }
}

pub struct Shadows {
    rasterizer: Rasterizer,
    map: Canvas,
    /// The floor, and then what casts shadows on it.
    bodies: [Body; 4],
}

impl Shadows {
    pub fn new() -> Result<Self> {
        let body = |mesh, color| Body { mesh, color: paint::srgb(color), to_world: Mat4::IDENTITY };
        let bodies = [
            body(Disc { radius: 3.2, slices: 96, ..Disc::default() }.build()?, 0xe8e2d4),
            body(TorusKnot { radius: 0.8, tube_radius: 0.16, ..TorusKnot::default() }.build()?, PALETTE[0]),
            body(Icosphere { radius: 0.45, ..Icosphere::default() }.build()?, PALETTE[4]),
            body(Cube { size: Vec3::splat(0.7), ..Cube::default() }.build()?, PALETTE[1]),
        ];
        Ok(Self {
            rasterizer: Rasterizer::new(),
            map: Canvas::new(UVec2::splat(1024), Format::R32Float)?,
            bodies,
        })
    }
}

impl Body {
    /// `to_clip` and `to_light` start from the world.
    fn draw<'a>(
        &'a self,
        to_clip: Mat4,
        to_light: Mat4,
        map: Option<DataTexture<'a>>,
        depth_bias: DepthBias,
    ) -> Draw<'a> {
        let (to_clip, to_light) = (to_clip * self.to_world, to_light * self.to_world);
        let shader = Shadowed { body: self, to_clip, to_light, map, light: LIGHT.normalize().as_vec3() };
        let indices = match &self.mesh.indices {
            rastrum_mesh::Indices::None => Indices::None,
            rastrum_mesh::Indices::U16(indices) => indices.into(),
            rastrum_mesh::Indices::U32(indices) => indices.into(),
        };
        let state = State { cull_mode: CullMode::Back, depth_bias, ..State::default() };
        Draw::new(shader, &self.mesh.positions).indices(indices).state(state)
    }
}

impl Demo for Shadows {
    fn update(&mut self, seconds: f64) -> Result {
        let angle = (0.6 * seconds % std::f64::consts::TAU) as f32;
        let tumble = Quat::from_rotation_y(angle) * Quat::from_rotation_x(0.45);
        let circling = |place| Mat4::from_rotation_y(-angle) * Mat4::from_translation(place);
        let [_, knot, ball, cube] = &mut self.bodies;
        knot.to_world = Mat4::from_rotation_translation(tumble, vec3(0.0, 1.7, 0.0));
        ball.to_world = circling(vec3(2.1, 0.45 + (3.0 * angle).sin().abs(), 0.0));
        cube.to_world = circling(vec3(-0.5, 0.35, -2.1));
        Ok(())
    }

    fn draw(&mut self, target: Target<'_>) -> Result {
        let beam = Projection::Orthographic { height: 6.6, near: 4.0, far: 13.0 };
        let to_light = Camera::look_at(LIGHT, DVec3::ZERO, DVec3::Y, beam).to_clip(self.map.size()).as_mat4();
        // The bias keeps a surface from shadowing itself.
        let bias = DepthBias { constant: 4096.0, slope_scale: 2.5, clamp: 0.0 };
        let casters = self.bodies[1..].iter().map(|body| body.draw(to_light, to_light, None, bias));
        self.rasterizer.render(Pass::depth_only(self.map.target()), &casters.collect::<Vec<_>>())?;

        let size = target.size();
        let half_height = (0.38 * f64::from(size.y) / f64::from(size.x)).max(0.28);
        let lens = Projection::Perspective { fov_y: 2.0 * half_height.atan(), near: 1.0, far: 20.0 };
        let camera = Camera::look_at(dvec3(0.0, 3.9, 9.2), dvec3(0.0, 0.55, 0.0), DVec3::Y, lens);
        let (to_clip, map) = (camera.to_clip(size).as_mat4(), Some(self.map.as_data_texture()?));
        let draws =
            self.bodies.each_ref().map(|body| body.draw(to_clip, to_light, map, DepthBias::default()));
        let pass = Pass::new(target.with_srgb(false)).clear(paint::srgb(paint::BACKGROUND).extend(1.0));
        Ok(self.rasterizer.render(pass.samples(Samples::Four), &draws)?)
    }

    fn triangles(&self) -> u64 {
        self.bodies.iter().map(|body| body.mesh.primitive_count() as u64).sum()
    }
}
