//! Guesses, from boxes alone, which parts are worth drawing twice to find what they hide.

use rastrum_math::Vec3;
use rastrum_raster::Samples;

use crate::render::prepare::LEAST_CLUSTERED;
use crate::{DrawList, DrawPart};

/// Work is counted in triangles. Testing the depth of this many samples is as much as one.
const SAMPLES_PER_TRIANGLE: f32 = 48.0;
/// An occluder's triangles have this many pixels, or this many times as many as the median one.
const COARSE_PIXELS: f32 = 1000.0;
const COARSE_RATIO: f32 = 8.0;
/// Bounds on their number, and on how many times their boxes cover the picture.
const MOST_OCCLUDERS: usize = 256;
const MOST_COVERS: f32 = 3.0;
/// Their triangles' share of the work: with one that covers an eighth of the picture, and with lesser ones.
const MOST_SHARES: [f32; 2] = [0.25, 0.004];
const TRIALS: usize = 32;
/// Its multiples, modulo 1, fill a cube evenly (Roberts, 2018).
const SPREAD: Vec3 = Vec3::new(0.819_172_5, 0.671_043_6, 0.549_700_5);

pub(super) struct Occluders<'a> {
    pub parts: Vec<&'a DrawPart<'a>>,
    /// The centres and reaches of boxes, each of which stands for an equal share of the frame's work.
    pub trials: Vec<(Vec3, Vec3)>,
    /// How many of those must be hidden to pay for the occluders.
    pub least_hidden: usize,
}

#[derive(Clone, Copy)]
struct Size {
    triangles: f32,
    pixels: f32,
}

impl<'a> Occluders<'a> {
    /// The nearest solid parts that have large triangles, unless too little is left for them to hide.
    pub fn choose(list: &'a DrawList<'a>, samples: Samples) -> Option<Self> {
        let (lens, picture) = (&list.view.camera.projection, list.view.size.as_vec2().element_product());
        let (scale, is_parallel) =
            (lens.intrinsics(list.view.size).0.element_product() as f32, lens.is_parallel());
        let size = |part: &DrawPart| {
            // On average, a box shows a quarter of its surface.
            let area = 2.0 * part.reach.dot(Vec3::new(part.reach.y, part.reach.z, part.reach.x)) * scale;
            let pixels = if is_parallel { area } else { area / part.center.length_squared() };
            Size { triangles: part.mesh().primitive_count() as f32, pixels: pixels.min(picture) }
        };
        let work = |size: Size| size.triangles + size.pixels * samples.count() as f32 / SAMPLES_PER_TRIANGLE;
        let sizes = Vec::from_iter(list.parts.iter().map(size));
        let (total, pass) =
            (sizes.iter().copied().map(work).sum::<f32>(), work(Size { triangles: 0.0, pixels: picture }));
        if total <= pass {
            return None;
        }
        let (mut tried, mut passed) = (Vec::new(), 0.0);
        for (nth, &size) in sizes.iter().enumerate() {
            passed += work(size);
            tried.resize(((passed / total * TRIALS as f32).ceil() as usize).min(TRIALS), nth);
        }
        let coarseness = |nth: usize| sizes[nth].pixels / sizes[nth].triangles;
        let mut usual = Vec::from_iter(tried.iter().copied().map(coarseness));
        usual.sort_by(f32::total_cmp);
        let least = (COARSE_RATIO * usual.get(TRIALS / 2)?).min(COARSE_PIXELS);
        let is_solid =
            |part: &DrawPart| part.has_faces() && list.materials[part.bound].is_solid_on(part.mesh());
        let mut coarse = Vec::from_iter(
            (0..sizes.len()).filter(|&nth| coarseness(nth) > least && is_solid(&list.parts[nth])),
        );
        coarse.sort_by(|&a, &b| list.parts[a].distance.total_cmp(&list.parts[b].distance));

        let (mut parts, mut sum) = (Vec::new(), Size { triangles: 0.0, pixels: 0.0 });
        for nth in coarse {
            let more = Size {
                triangles: sum.triangles + sizes[nth].triangles,
                pixels: sum.pixels + sizes[nth].pixels,
            };
            let budget =
                (MOST_SHARES[usize::from(sizes[nth].pixels < picture / 8.0)] * total).max(pass / 8.0);
            if parts.len() < MOST_OCCLUDERS
                && more.triangles <= budget
                && more.pixels <= MOST_COVERS * picture
            {
                sum = more;
                parts.push(&list.parts[nth]);
            }
        }
        let cost = pass.max(work(sum)) + sum.triangles;
        let trial = |(number, nth): (usize, usize)| {
            // A large mesh is culled in clusters, for which a smaller box somewhere in its own stands.
            let part = &list.parts[nth];
            let reach = part.reach * (LEAST_CLUSTERED as f32 / sizes[nth].triangles).sqrt().min(1.0);
            (part.center + (part.reach - reach) * (2.0 * (SPREAD * number as f32).fract() - 1.0), reach)
        };
        (!parts.is_empty() && total - work(sum) > cost).then(|| Self {
            parts,
            trials: tried.into_iter().enumerate().map(trial).collect(),
            least_hidden: (cost / total * TRIALS as f32).ceil() as usize,
        })
    }
}
