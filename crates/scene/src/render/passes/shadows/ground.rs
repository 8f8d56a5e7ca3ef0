//! The shadows on the ground.

use rastrum_math::glam::Vec3A;
use rastrum_math::{UVec2, Vec2, Vec4};

use super::cast::{Caster, Footing};
use super::map::{PackedNormal, Probe};
use super::{Recipe, ShadowMap, TENT, blank};
use crate::render::lighting::Lights;
use crate::render::rays::World;
use crate::{DrawList, Error, Ground, Renderer};

/// A plain floor shows every step in a shadow, and most of its rays miss the model at once.
const RECIPE: Recipe = Recipe { across: 300.0, directions: 48, smoothing: TENT };
/// The shadows of the surroundings, and of lights, fade out at so many of the scene's diameters from it. All that stands
/// up hides a little of the sky from afar, and that would veil the whole picture.
const REACHES: [f32; 2] = [0.24, 2.0];

impl Renderer {
    pub(in crate::render) fn ground_shadows(
        &self,
        list: &DrawList,
        lights: &Lights,
        world: &World,
        ground: Ground,
    ) -> Result<ShadowMap, Error> {
        let (grid, camera, up) = (RECIPE.grid(list), &list.view.camera, list.scene.up.vector());
        let height = match ground {
            Ground::Beneath => list.scene.lowest(),
            Ground::At(height) => height,
        };
        let (height, up) = ((height - camera.eye().dot(up)) as f32, up.as_vec3a());
        let (half, normal) = ((world.bounds.max - world.bounds.min) / 2.0, PackedNormal::new(up.into()));
        // From a rounded box about the scene's plan, in its diameters.
        let (plan, size) = (Vec3A::ONE - up.abs(), 2.0 * half.length());
        let rounding = 0.6 * (half + up.abs() * size).min_element();
        let away = |at: Vec3A| {
            ((((at - world.bounds.center()).abs() - half + rounding).max(Vec3A::ZERO) * plan).length()
                - rounding)
                / size
        };

        let (reach, [mut probes, mut footings]) =
            (REACHES[usize::from(!lights.punctual.is_empty())], blank(grid.size)?);
        for ((y, probes), footings) in (0..).zip(probes.target().rows_mut()).zip(footings.target().rows_mut())
        {
            for ((x, probe), footing) in
                (0..).zip(bytemuck::cast_slice_mut(probes)).zip(bytemuck::cast_slice_mut(footings))
            {
                let [start, step] = grid.sight.line((UVec2::new(x, y) * grid.step).as_vec2());
                let position = start + step * ((height - start.dot(up)) / step.dot(up));
                if step.dot(up) < 0.0
                    && (camera.projection.is_parallel() || height < 0.0)
                    && away(position) < reach
                {
                    *probe = Probe { position: position.into(), normal };
                    // Just below, so that what lies flat on the ground still covers it.
                    *footing =
                        Footing { face: normal, lift: -1e-4 * size, clearance: 0.0, translucency: 0.0 };
                }
            }
        }
        let mut map = self.cast(
            &RECIPE,
            Caster::new(lights, grid, RECIPE.directions, None),
            world,
            [probes, footings],
        )?;
        let probes: &[Probe] = bytemuck::cast_slice(map.probes.words());
        let vignette = vignette(list, world);
        for (nth, (probe, sums)) in (0..).zip(probes.iter().zip(map.sums.chunks_mut(map.shadows))) {
            let inner = if lights.is_fill {
                vignette(UVec2::new(nth % grid.size.x, nth / grid.size.x) * grid.step)
            } else {
                1.0
            };
            for (shadow, sum) in sums.iter_mut().enumerate() {
                let far = (away(probe.position.into()) / REACHES[shadow.min(1)]).clamp(0.0, 1.0);
                *sum = Vec4::splat(sum.w)
                    .lerp(*sum, (1.0 - far * far).powi(2) * if shadow == 0 { inner } else { 1.0 });
            }
        }
        Ok(map)
    }
}

/// For a pixel, how much of the studio's shadow it keeps. That fades between the scene and the picture's edges, so that
/// the picture has no visible border on a page.
fn vignette(list: &DrawList, world: &World) -> impl Fn(UVec2) -> f32 {
    let (size, mut first, mut end) = (list.view.size, list.view.size, UVec2::ZERO);
    let mut hold = |rectangle: [UVec2; 2]| (first, end) = (first.min(rectangle[0]), end.max(rectangle[1]));
    world.instances.iter().for_each(|instance| instance.cover(&list.view, size.y / 16, &mut hold));
    let gaps = [first, size - end].map(|gap| gap.min(UVec2::splat(size.y / 6)).as_vec2());
    move |pixel| {
        let from_edges = [pixel.as_vec2(), size.as_vec2() - pixel.as_vec2()];
        // Where the scene reaches the edge there is no gap, and nothing fades.
        let [before, after] = [0, 1].map(|side| {
            (from_edges[side] / gaps[side])
                .map(|t| if t.abs() < f32::INFINITY { t.clamp(0.0, 1.0) } else { 1.0 })
        });
        let t: Vec2 = before * after;
        (t * t * (3.0 - 2.0 * t)).element_product()
    }
}
