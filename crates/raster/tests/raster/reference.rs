//! The slow and obvious rasterizer: each primitive in turn, each pixel, each sample, in double precision.
//! It takes points and triangles that need no clipping.

use rastrum_raster::math::glam::Vec4Swizzles;
use rastrum_raster::math::{DVec2, DVec3, DVec4, UVec2, dvec2};
use rastrum_raster::{
    BlendComponent, BlendFactor, BlendOperation, CompareFunction, CullMode, FrontFace, Samples, State,
    StencilOperation, Topology, Viewport,
};

use crate::probe::{Probe, Show, Vertex, is_hole, pixels};

pub struct Reference {
    size: UVec2,
    offsets: Vec<DVec2>,
    /// For each pixel and sample: the colours of two targets, of which the second holds floats.
    colors: Vec<[DVec4; 2]>,
    depths: Vec<f64>,
    stencil: Vec<u8>,
    /// Whether colours are clamped and rounded to bytes.
    is_unorm: bool,
}

#[derive(Clone, Copy)]
struct Corner {
    pixel: DVec2,
    depth: f64,
    w: f64,
    color: DVec4,
}

impl Reference {
    pub fn new(size: UVec2, samples: Samples, is_unorm: bool, clear: DVec4, depth: f64, stencil: u8) -> Self {
        let offsets = match samples {
            Samples::One => vec![dvec2(0.5, 0.5)],
            // Vulkan's standard sample locations.
            _ => {
                vec![dvec2(0.375, 0.125), dvec2(0.875, 0.375), dvec2(0.125, 0.625), dvec2(0.625, 0.875)]
            }
        };
        let count = size.element_product() as usize * offsets.len();
        Self {
            size,
            offsets,
            colors: vec![[stored(clear, is_unorm), DVec4::ZERO]; count],
            stencil: vec![stencil; count],
            depths: vec![depth; count],
            is_unorm,
        }
    }

    pub fn colors(&self, target: usize) -> impl Iterator<Item = DVec4> {
        self.colors.chunks(self.offsets.len()).map(move |samples| {
            samples.iter().map(|colors| colors[target]).sum::<DVec4>() / samples.len() as f64
        })
    }

    pub fn depths(&self) -> impl Iterator<Item = f64> {
        self.depths.iter().step_by(self.offsets.len()).copied()
    }

    pub fn stencil(&self) -> impl Iterator<Item = u8> {
        self.stencil.iter().step_by(self.offsets.len()).copied()
    }

    /// Draws one instance of `vertices`, which are already in the order of their indices.
    pub fn draw(&mut self, probe: &Probe, state: &State, vertices: &[Vertex], instance: u32) {
        let viewport =
            state.viewport.unwrap_or(Viewport::new(0.0, 0.0, self.size.x as f32, self.size.y as f32));
        let corner = |index: usize| {
            let clip = (vertices[index].position + probe.step * instance as f32).as_dvec4();
            let unit = dvec2(clip.x, -clip.y) / clip.w / 2.0 + 0.5;
            let pixel = dvec2(viewport.x.into(), viewport.y.into())
                + unit * dvec2(viewport.width.into(), viewport.height.into());
            let depth = f64::from(viewport.min_depth)
                + clip.z / clip.w * f64::from(viewport.max_depth - viewport.min_depth);
            Corner {
                pixel: (pixel * 256.0).round() / 256.0,
                depth,
                w: clip.w,
                color: vertices[index].color.as_dvec4(),
            }
        };
        let count = vertices.len();
        let primitives: Vec<[usize; 3]> = match state.topology {
            Topology::PointList => (0..count).map(|i| [i; 3]).collect(),
            Topology::TriangleList => (0..count / 3).map(|i| [3 * i, 3 * i + 1, 3 * i + 2]).collect(),
            Topology::TriangleStrip => (2..count).map(|i| [i - 2, i - 1 + i % 2, i - i % 2]).collect(),
            Topology::TriangleFan => (2..count).map(|i| [i - 1, i, 0]).collect(),
            Topology::LineList | Topology::LineStrip => panic!("the reference draws no lines"),
        };
        for (number, primitive) in primitives.into_iter().enumerate() {
            self.draw_primitive(probe, state, &viewport, number as u32, primitive.map(corner));
        }
    }

    fn draw_primitive(
        &mut self,
        probe: &Probe,
        state: &State,
        viewport: &Viewport,
        number: u32,
        corners: [Corner; 3],
    ) {
        let (is_point, [a, b, c]) =
            (state.topology == Topology::PointList, corners.map(|corner| corner.pixel));
        let area = (b - a).perp_dot(c - a);
        let is_front = is_point || (area < 0.0) == (state.front_face == FrontFace::Ccw);
        let is_culled = state.cull_mode == if is_front { CullMode::Front } else { CullMode::Back };
        if !is_point && (area == 0.0 || is_culled) {
            return;
        }
        let reach = if is_point { f64::from(state.point_size) / 2.0 } else { 0.0 };
        let covers = |at: DVec2| match is_point {
            true => at.cmpge(a - reach).all() && at.cmplt(a + reach).all(),
            // A sample right on an edge belongs to the triangle that lies just right of it, or else just below.
            false => [(a, b), (b, c), (c, a)].iter().all(|&(from, to)| {
                let side = (to - from) * area.signum();
                (side.perp_dot(at - from), -side.y, side.x) > (0.0, 0.0, 0.0)
            }),
        };
        let weights = |at: DVec2| match is_point {
            true => DVec3::X,
            false => {
                DVec3::new((b - at).perp_dot(c - at), (c - at).perp_dot(a - at), (a - at).perp_dot(b - at))
                    / area
            }
        };
        let (least, most) = (a.min(b).min(c) - reach - 1.0, a.max(b).max(c) + reach);

        for (index, pixel) in pixels(self.size).enumerate() {
            let (origin, center) = (pixel.as_dvec2(), pixel.as_dvec2() + 0.5);
            if origin.cmplt(least).any() || origin.cmpgt(most).any() || !may_touch(state, viewport, pixel) {
                continue;
            }
            if probe.holes && is_hole(pixel.x, pixel.y, number) {
                continue;
            }
            let shares = weights(center) / DVec3::from_array(corners.map(|corner| corner.w));
            let smooth = (0..3).map(|i| corners[i].color * shares[i]).sum::<DVec4>() / shares.element_sum();
            let color = match probe.show {
                Show::Color => smooth,
                Show::FlatColor => corners[0].color,
                Show::Facing => smooth * if is_front { 1.0 } else { -1.0 },
                _ => panic!("the reference has no such shader"),
            };
            let (mut colors, mut samples) = ([color, corners[0].color.wzyx()], self.offsets.len());
            if state.alpha_to_coverage {
                (samples, colors[0].w) = ((color.w.clamp(0.0, 1.0) * samples as f64).round() as usize, 1.0);
            }
            for sample in
                (0..samples).filter(|&sample| covers(origin + self.offsets[sample])).collect::<Vec<_>>()
            {
                let rise = DVec3::from_array(corners.map(|corner| corner.depth - corners[0].depth));
                let depth = corners[0].depth + weights(origin + self.offsets[sample]).dot(rise);
                self.write(index * self.offsets.len() + sample, state, is_front, colors, depth);
            }
        }
    }

    fn write(&mut self, sample: usize, state: &State, is_front: bool, colors: [DVec4; 2], depth: f64) {
        let mut passes = compare(state.depth_compare, depth, self.depths[sample]);
        if let Some(stencil) = state.stencil {
            let (face, old) = (if is_front { stencil.front } else { stencil.back }, self.stencil[sample]);
            let passes_stencil =
                compare(face.compare, stencil.reference & stencil.read_mask, old & stencil.read_mask);
            let new = match [face.fail_op, face.depth_fail_op, face.pass_op]
                [usize::from(passes_stencil) * (1 + usize::from(passes))]
            {
                StencilOperation::Keep => old,
                StencilOperation::Zero => 0,
                StencilOperation::Replace => stencil.reference,
                StencilOperation::Invert => !old,
                StencilOperation::IncrementClamp => old.saturating_add(1),
                StencilOperation::DecrementClamp => old.saturating_sub(1),
                StencilOperation::IncrementWrap => old.wrapping_add(1),
                StencilOperation::DecrementWrap => old.wrapping_sub(1),
            };
            self.stencil[sample] = old ^ ((old ^ new) & stencil.write_mask);
            passes &= passes_stencil;
        }
        if passes && state.depth_write {
            self.depths[sample] = depth;
        }
        if passes && state.color_write {
            for (target, (mixing, is_unorm)) in
                [(state.blend, self.is_unorm), (state.further_blends[0], false)].into_iter().enumerate()
            {
                let (color, there) = (colors[target], self.colors[sample][target]);
                let source = if is_unorm { color.saturate() } else { color };
                let mixed = mixing.map_or(source, |state| {
                    blend(state.color, source, there).truncate().extend(blend(state.alpha, source, there).w)
                });
                self.colors[sample][target] = stored(mixed, is_unorm);
            }
        }
    }
}

fn compare<T: PartialOrd>(function: CompareFunction, new: T, old: T) -> bool {
    match function {
        CompareFunction::Never => false,
        CompareFunction::Less => new < old,
        CompareFunction::Equal => new == old,
        CompareFunction::LessEqual => new <= old,
        CompareFunction::Greater => new > old,
        CompareFunction::NotEqual => new != old,
        CompareFunction::GreaterEqual => new >= old,
        CompareFunction::Always => true,
    }
}

fn may_touch(state: &State, viewport: &Viewport, pixel: UVec2) -> bool {
    let center = pixel.as_vec2() + 0.5;
    (viewport.x..viewport.x + viewport.width).contains(&center.x)
        && (viewport.y..viewport.y + viewport.height).contains(&center.y)
        && state.scissor.is_none_or(|scissor| {
            (scissor.x..scissor.x + scissor.width).contains(&pixel.x)
                && (scissor.y..scissor.y + scissor.height).contains(&pixel.y)
        })
}

fn stored(color: DVec4, is_unorm: bool) -> DVec4 {
    if is_unorm { (color.saturate() * 255.0).round() / 255.0 } else { color }
}

fn blend(component: BlendComponent, source: DVec4, there: DVec4) -> DVec4 {
    let factor = |factor| match factor {
        BlendFactor::Zero => DVec4::ZERO,
        BlendFactor::One => DVec4::ONE,
        BlendFactor::Src => source,
        BlendFactor::OneMinusSrc => 1.0 - source,
        BlendFactor::SrcAlpha => DVec4::splat(source.w),
        BlendFactor::OneMinusSrcAlpha => DVec4::splat(1.0 - source.w),
        BlendFactor::Dst => there,
        BlendFactor::OneMinusDst => 1.0 - there,
        BlendFactor::DstAlpha => DVec4::splat(there.w),
        BlendFactor::OneMinusDstAlpha => DVec4::splat(1.0 - there.w),
        _ => panic!("the reference has no such factor"),
    };
    let (new, old) = (source * factor(component.src_factor), there * factor(component.dst_factor));
    match component.operation {
        BlendOperation::Add => new + old,
        BlendOperation::Subtract => new - old,
        BlendOperation::ReverseSubtract => old - new,
        BlendOperation::Min => source.min(there),
        BlendOperation::Max => source.max(there),
    }
}
