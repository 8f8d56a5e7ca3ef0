//! Works out, for a batch of shapes, the planes that its fragments are interpolated with.

use rastrum_math::glam::IVec2;
use rastrum_math::inlined;
use rastrum_math::lanes::{F32s, Row, Simd, SimdFloat, SimdInt};
use rastrum_math::separately;

use crate::geometry::{SUBPIXEL_BITS, Shapes, primitives};
use crate::plan::Run;
use crate::shader::{Interpolants, Plane};

/// Turns values at the corners of shapes into their steps from pixel to pixel.
pub(super) struct Gradients<S: Simd> {
    /// For x and y: how much the changes to the second and third corner count.
    weights: [[F32s<S>; 2]; 2],
}

impl<S: Simd> Gradients<S> {
    #[inline(always)]
    pub fn new(simd: S, shapes: &Shapes) -> Self {
        let scale = (1 << SUBPIXEL_BITS) as f32 / shapes.area.f32s(simd);
        let side =
            inlined!(|from: &Row, to: &Row| (to.i32s(simd) - from.i32s(simd)).to_float::<F32s<S>>() * scale);
        let (x, y) = (&shapes.x, &shapes.y);
        Self { weights: [[side(&y[0], &y[2]), side(&y[1], &y[0])], [side(&x[2], &x[0]), side(&x[0], &x[1])]] }
    }

    #[inline(always)]
    pub fn of(&self, [a, b, c]: [F32s<S>; 3]) -> [F32s<S>; 2] {
        let [along_x, along_y] = self.weights;
        [(b - a).mul_add(along_x[0], (c - a) * along_x[1]), (b - a).mul_add(along_y[0], (c - a) * along_y[1])]
    }
}

/// Runs the vertex shader's varyings for `shapes`, and sets up their planes in the tile at `origin`.
#[inline(always)]
pub(super) fn prepare<S: Simd>(simd: S, run: &Run, shapes: &Shapes, origin: IVec2, batch: &mut Interpolants) {
    separately!(simd, {
        let vertices = &shapes.source.vertices[..run.draw.state.topology.corners()];
        run.draw.program.varyings(simd.level(), run.instance, vertices, &mut batch.table);

        let gradients = Gradients::new(simd, shapes);
        let to_origin = inlined!(|pixel: i32, corner: &Row| ((pixel << SUBPIXEL_BITS) + 128
            - corner.i32s(simd))
        .to_float::<F32s<S>>()
            * (1.0 / 256.0));
        let (x, y) = (to_origin(origin.x, &shapes.x[0]), to_origin(origin.y, &shapes.y[0]));
        let plane = inlined!(|values: [F32s<S>; 3]| {
            let [step_x, step_y] = gradients.of(values);
            let origin = step_x.mul_add(x, step_y.mul_add(y, values[0]));
            Plane { origin: Row::of(origin), step_x: Row::of(step_x), step_y: Row::of(step_y) }
        });
        let corners = inlined!(|[a, b, c]: &[Row; 3]| [a.f32s(simd), b.f32s(simd), c.f32s(simd)]);

        let inverse_w = corners(&shapes.inverse_w);
        batch.inverse_w = plane(inverse_w);
        for (vertex, weight) in batch.barycentrics.iter_mut().enumerate() {
            let [a, b, c] = &shapes.source.barycentrics;
            let [a, b, c] = corners(&[a[vertex], b[vertex], c[vertex]]);
            *weight = plane([a * inverse_w[0], b * inverse_w[1], c * inverse_w[2]]);
        }
        batch.depth = plane(corners(&shapes.depth));
        batch.primitive = Row::of(primitives(run.plan.kind, shapes.source.number.u32s(simd)));
        (batch.front, batch.origin, batch.instance) =
            (shapes.front.into(), origin.as_vec2() + 0.5, run.instance);
    })
}
