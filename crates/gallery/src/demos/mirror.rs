//! Draws of one's own in a stock frame: a sky and a mirror ball from a cube map, and an outline from the stencil.
//!
//! This file needs nothing of the gallery but its `Demo` trait.

use std::f32::consts::PI;

use rastrum_math::{DAffine3, DQuat, dvec3};
use rastrum_mesh::shapes::{Cube, Sphere, TorusKnot};
use rastrum_mesh::{Mesh, Shape};
use rastrum_raster::prelude::*;
use rastrum_raster::{StencilFaceState, StencilOperation};
use rastrum_scene::{DrawList, Material, Phase, Renderer, Scene, Settings, draw_mesh};

use crate::{Demo, Result};

const EYE: DVec3 = dvec3(0.0, 1.3, 8.0);
/// The object that gets the outline.
const KNOT: usize = 0;

/// Shows a cube map: as it lies behind each pixel, or as a mirror reflects it.
struct Surroundings<'a> {
    sky: &'a CubeTexture,
    to_clip: Mat4,
    /// From the mesh's origin.
    eye: Vec3,
    is_mirror: bool,
}

impl Shader for Surroundings<'_> {
    type Vertex = Vec3;
    type Varyings<S: Simd> = Vec3s<S>;

    #[inline(always)]
    fn position<S: Simd>(&self, vertices: Vertices<'_, S, Vec3>) -> Vec4s<S> {
        self.to_clip * vertices.values().extend(1.0)
    }

    #[inline(always)]
    fn varyings<S: Simd>(&self, vertices: Vertices<'_, S, Vec3>) -> Vec3s<S> {
        vertices.values()
    }

    #[inline(always)]
    fn fragment<S: Simd>(&self, fragments: &mut Fragments<'_, S, Self>) -> Vec4s<S> {
        // The mirror is a ball, so its normal points the way that its position does.
        let (position, level) = (fragments.varyings(), F32s::splat(fragments.simd(), 0.0));
        let sight = position - self.eye;
        self.sky.sample_level(if self.is_mirror { sight.reflect(position.normalize()) } else { sight }, level)
    }
}

/// A mesh, swollen along its normals, in one colour.
struct Hull<'a> {
    mesh: &'a Mesh,
    to_clip: Mat4,
}

impl Shader for Hull<'_> {
    type Vertex = Vec3;
    type Varyings<S: Simd> = ();

    #[inline(always)]
    fn position<S: Simd>(&self, vertices: Vertices<'_, S, Vec3>) -> Vec4s<S> {
        self.to_clip * (vertices.values() + 0.04 * vertices.fetch(&self.mesh.normals)).extend(1.0)
    }

    #[inline(always)]
    fn varyings<S: Simd>(&self, _: Vertices<'_, S, Vec3>) {}

    #[inline(always)]
    fn fragment<S: Simd>(&self, fragments: &mut Fragments<'_, S, Self>) -> Vec4s<S> {
        Vec4s::splat(fragments.simd(), vec4(1.0, 0.8, 0.15, 1.0))
    }
}

/// An evening sky with a low sun, over a chequered plain that fades into haze.
fn evening(direction: Vec3) -> Vec4 {
    let haze = vec3(0.95, 0.55, 0.35);
    if direction.y < 0.0 {
        let place = direction * PI / direction.y.min(-1e-3);
        let check = (8.0 * place.x.sin() * place.z.sin() * direction.y.powi(2)).clamp(-0.5, 0.5);
        return (0.5 * haze)
            .lerp(vec3(0.1, 0.11, 0.15) * (1.0 + check), (-4.0 * direction.y).min(1.0))
            .extend(1.0);
    }
    let sun = direction.dot(vec3(-0.48, 0.36, 0.8)).max(0.0).powi(150);
    (haze.lerp(vec3(0.04, 0.12, 0.4), direction.y.sqrt()) + 3.0 * sun).extend(1.0)
}

pub struct Mirror {
    renderer: Renderer,
    scene: Scene,
    sky: CubeTexture,
    ball: Mesh,
}

impl Mirror {
    pub fn new() -> Result<Self> {
        let mut scene = Scene::default();
        let knot = TorusKnot { radius: 0.6, tube_radius: 0.15, ..TorusKnot::default() }.build()?;
        let cube = Cube { size: Vec3::splat(0.9), ..Cube::default() }.build()?;
        for (mesh, color) in [(knot, vec3(0.85, 0.1, 0.1)), (cube, vec3(0.1, 0.55, 0.3))] {
            let material = Material { base_color: color.extend(1.0), roughness: 0.4, ..Material::default() };
            let (mesh, material) = (scene.add_mesh(mesh), scene.add_material(material));
            scene.place("", mesh, material, DAffine3::IDENTITY);
        }
        let ball = Sphere { radius: 1.2, slices: 64, stacks: 32, ..Sphere::default() }.build()?;
        let sky = CubeTexture::from_fn(256, Format::Rgb9e5Ufloat, evening)?;
        Ok(Self { renderer: Renderer::new(), scene, sky, ball })
    }
}

impl Demo for Mirror {
    fn update(&mut self, seconds: f64) -> Result {
        for (object, side) in self.scene.objects.iter_mut().zip([1.9, -1.6]) {
            let tumble = DQuat::from_scaled_axis(dvec3(0.5, 0.3, 0.1) * seconds);
            object.transform = DAffine3::from_rotation_y(0.5 * seconds - 0.9)
                * DAffine3::from_rotation_translation(tumble, DVec3::X * side);
        }
        Ok(())
    }

    fn draw(&mut self, target: Target<'_>) -> Result {
        let (size, settings) = (target.size(), Settings::default());
        let half_height = (0.38 * f64::from(size.y) / f64::from(size.x)).max(0.24);
        let lens = Projection::Perspective { fov_y: 2.0 * half_height.atan(), near: 1.0, far: 100.0 };
        let camera = Camera::look_at(EYE, DVec3::ZERO, DVec3::Y, lens);
        let mut list = DrawList::new(&self.scene, &camera, &settings, size)?;

        // The ball hides the stock objects and is hidden by them. The sky is the inside of a larger one.
        for (scale, is_mirror) in [(1.0, true), (40.0, false)] {
            let to_clip = list.to_clip(DAffine3::from_scale(DVec3::splat(scale)));
            let shader = Surroundings { sky: &self.sky, to_clip, eye: (EYE / scale).as_vec3(), is_mirror };
            list.add(draw_mesh(shader, &self.ball));
        }
        // The knot marks its samples in the stencil. Its hull is drawn over everything else, but not over those.
        if let Some(knot) = list.parts.iter_mut().find(|part| part.object() == Some(KNOT)) {
            let always = StencilFaceState {
                depth_fail_op: StencilOperation::Replace,
                ..StencilState::replace(1).front
            };
            knot.state.stencil = Some(StencilState::new(always, 1));
            let stencil = Some(StencilState::test(CompareFunction::NotEqual, 1));
            let state = State { stencil, depth_compare: CompareFunction::Always, ..State::default() };
            let outline = knot.draw(Hull { mesh: knot.mesh(), to_clip: knot.to_clip() }).state(state);
            list.add_to(Phase::Overlay, outline);
        }
        Ok(self.renderer.draw(&list, target)?)
    }

    fn triangles(&self) -> u64 {
        let (stock, knot) = (self.scene.meshes().map(Mesh::primitive_count), self.scene.meshes().next());
        (stock.sum::<usize>() + knot.map_or(0, Mesh::primitive_count) + 2 * self.ball.primitive_count())
            as u64
    }
}
