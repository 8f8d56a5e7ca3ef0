//! A shader of one's own, which works on 16 vertices or pixels at once.

use rastrum_mesh::shapes::Pyramid;
use rastrum_mesh::{Mesh, Shape};
use rastrum_raster::prelude::*;

use crate::{Demo, Result, paint};

/// The shader's fields are its uniforms.
struct HalfLambert<'a> {
    mesh: &'a Mesh,
    texture: &'a Texture,
    to_clip: Mat4,
    turn: Mat3,
    light: Vec3,
}

impl Shader for HalfLambert<'_> {
    type Vertex = Vec3;
    type Varyings<S: Simd> = (Vec2s<S>, Vec3s<S>);

    #[inline(always)]
    fn position<S: Simd>(&self, vertices: Vertices<'_, S, Vec3>) -> Vec4s<S> {
        self.to_clip * (self.turn * vertices.values()).extend(1.0)
    }

    #[inline(always)]
    fn varyings<S: Simd>(&self, vertices: Vertices<'_, S, Vec3>) -> Self::Varyings<S> {
        (vertices.fetch(&self.mesh.uvs), self.turn * vertices.fetch(&self.mesh.normals))
    }

    #[inline(always)]
    fn fragment<S: Simd>(&self, fragments: &mut Fragments<'_, S, Self>) -> Vec4s<S> {
        let color = fragments.sample(self.texture, &Sampler::TRILINEAR, |(uv, _)| uv);
        let normal = fragments.get(|(_, normal)| normal).normalize();
        (color.truncate() * ((normal.dot(self.light) + 1.0) / 2.0)).extend(1.0)
    }
}

pub struct ShadedPyramid {
    rasterizer: Rasterizer,
    mesh: Mesh,
    texture: Texture,
    turn: Mat3,
}

impl ShadedPyramid {
    pub fn new() -> Result<Self> {
        let mut mesh = Pyramid { width: 2.0, height: 2.0, base: false, shared: false }.build()?;
        mesh.unweld();
        let texture = Texture::from_fn(paint::TILES, ColorSpace::Unorm, paint::tile)?;
        Ok(Self { rasterizer: Rasterizer::new(), mesh, texture, turn: Mat3::IDENTITY })
    }
}

impl Demo for ShadedPyramid {
    fn update(&mut self, seconds: f64) -> Result {
        self.turn = Mat3::from_rotation_y((seconds % std::f64::consts::TAU) as f32);
        Ok(())
    }

    fn draw(&mut self, target: Target<'_>) -> Result {
        let lens = Projection::Perspective { fov_y: 45_f64.to_radians(), near: 0.1, far: 100.0 };
        let camera = Camera::look_at(dvec3(4.0, 4.0, 4.0), dvec3(0.0, 1.0, 0.0), DVec3::Y, lens);
        let shader = HalfLambert {
            mesh: &self.mesh,
            texture: &self.texture,
            to_clip: camera.to_clip(target.size()).as_mat4(),
            turn: self.turn,
            light: vec3(0.0, 1.0, 1.0).normalize(),
        };
        // Without sRGB in the texture or the target, colours are multiplied as they are stored.
        let pass = Pass::new(target.with_srgb(false)).clear(paint::srgb(paint::BACKGROUND).extend(1.0));
        Ok(self.rasterizer.render(pass.samples(Samples::Four), &[Draw::new(shader, &self.mesh.positions)])?)
    }

    fn triangles(&self) -> u64 {
        self.mesh.primitive_count() as u64
    }
}
