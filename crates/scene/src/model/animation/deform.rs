//! Morphing and skinning of vertices.

use std::ops::{AddAssign, Mul};

use rastrum_math::glam::{Mat3A, Vec3A};
use rastrum_math::{Affine3A, LinearMap, Vec2, Vec3, Vec4};
use rastrum_mesh::Mesh;

/// So many vertices stay in cache from morphing to skinning, and are worth a task of their own.
const BATCH: usize = 4096;

/// Offsets that are added to a shape in proportion to a weight. Each list is empty or has one a vertex.
#[derive(Clone, Debug, Default, PartialEq)]
#[expect(missing_docs, reason = "the names say it all")]
pub struct MorphTarget {
    pub positions: Vec<Vec3>,
    pub normals: Vec<Vec3>,
    pub tangents: Vec<Vec3>,
    pub uvs: Vec<Vec2>,
    pub second_uvs: Vec<Vec2>,
    pub colors: Vec<Vec4>,
}

/// Picks one of a target's lists.
type Offsets<T> = fn(&MorphTarget) -> &[T];

/// Four joints that pull on a vertex.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Influence {
    /// Indices into [`Skin::joints`](super::Skin::joints).
    pub joints: [u16; 4],
    /// The pull of each. A vertex's weights are scaled to add up to 1; with none, it follows the first joint.
    pub weights: [f32; 4],
}

/// Vertices at rest, and the ways in which they can change. Each list is empty or has one entry a vertex.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Shape {
    /// As [`Mesh::positions`].
    pub positions: Vec<Vec3>,
    /// As [`Mesh::normals`].
    pub normals: Vec<Vec3>,
    /// As [`Mesh::tangents`].
    pub tangents: Vec<Vec4>,
    /// As [`Mesh::uvs`], or empty if no target changes them.
    pub uvs: Vec<Vec2>,
    /// As [`Mesh::second_uvs`], or empty if no target changes them.
    pub second_uvs: Vec<Vec2>,
    /// As [`Mesh::colors`], or empty if no target changes them. Morphed colours are kept within 0 and 1.
    pub colors: Vec<Vec4>,
    /// The morph targets, in the order of the node's weights.
    pub targets: Vec<MorphTarget>,
    /// One list for every four joints that a vertex may follow.
    pub influences: Vec<Vec<Influence>>,
}

pub(super) struct Pose<'a> {
    pub weights: &'a [f32],
    pub joints: Option<&'a [Affine3A]>,
    /// Undoes the mirror in a skinned object's transform.
    pub mirror: Vec3A,
}

/// A run of a mesh's vertices. A list that the mesh lacks is empty.
struct Run<'a> {
    start: usize,
    positions: &'a mut [Vec3],
    normals: &'a mut [Vec3],
    tangents: &'a mut [Vec4],
}

impl Run<'_> {
    fn halves(self) -> [Self; 2] {
        let middle = self.positions.len() / 2;
        let positions = self.positions.split_at_mut(middle);
        let normals = self.normals.split_at_mut_checked(middle).unwrap_or_default();
        let tangents = self.tangents.split_at_mut_checked(middle).unwrap_or_default();
        [
            Self { start: self.start, positions: positions.0, normals: normals.0, tangents: tangents.0 },
            Self {
                start: self.start + middle,
                positions: positions.1,
                normals: normals.1,
                tangents: tangents.1,
            },
        ]
    }
}

/// Calls `join` on each of `out` with its counterpart in `source`, where `out` begins at `start`.
fn combine<A, B: Copy>(out: &mut [A], source: &[B], start: usize, join: impl Fn(&mut A, B)) {
    out.iter_mut().zip(source.get(start..).unwrap_or_default()).for_each(|(out, &from)| join(out, from));
}

impl Shape {
    /// The shape that is `mesh` at rest.
    pub fn new(mesh: &Mesh, targets: Vec<MorphTarget>, influences: Vec<Vec<Influence>>) -> Self {
        fn if_morphed<T: Clone>(rest: &[T], targets: &[MorphTarget], of: Offsets<T>) -> Vec<T> {
            if targets.iter().all(|target| of(target).is_empty()) { Vec::new() } else { rest.to_vec() }
        }
        Self {
            positions: mesh.positions.clone(),
            normals: mesh.normals.clone(),
            tangents: mesh.tangents.clone(),
            uvs: if_morphed(&mesh.uvs, &targets, |target| &target.uvs),
            second_uvs: if_morphed(&mesh.second_uvs, &targets, |target| &target.second_uvs),
            colors: if_morphed(&mesh.colors, &targets, |target| &target.colors),
            targets,
            influences,
        }
    }

    pub(super) fn deform(&self, pose: &Pose, mesh: &mut Mesh) {
        let Mesh { positions, normals, tangents, uvs, second_uvs, colors, .. } = mesh;
        self.deform_run(pose, Run { start: 0, positions, normals, tangents });
        self.mix(pose.weights, uvs, 0, &self.uvs, |target| &target.uvs);
        self.mix(pose.weights, second_uvs, 0, &self.second_uvs, |target| &target.second_uvs);
        self.mix(pose.weights, colors, 0, &self.colors, |target| &target.colors);
        combine(colors, &self.colors, 0, |color, _| *color = color.clamp(Vec4::ZERO, Vec4::ONE));
    }

    fn deform_run(&self, pose: &Pose, mut run: Run) {
        if run.positions.len() > BATCH {
            let [first, second] = run.halves();
            rayon::join(|| self.deform_run(pose, first), || self.deform_run(pose, second));
            return;
        }
        self.morph(pose.weights, &mut run);
        if let Some(joints) = pose.joints {
            self.skin(joints, pose.mirror, &mut run);
        }
        run.normals.iter_mut().for_each(|normal| *normal = normal.normalize_or(Vec3::Z));
        for tangent in run.tangents {
            *tangent = tangent.truncate().normalize_or(Vec3::X).extend(tangent.w);
        }
    }

    fn morph(&self, weights: &[f32], run: &mut Run) {
        self.mix(weights, run.positions, run.start, &self.positions, |target| &target.positions);
        self.mix(weights, run.normals, run.start, &self.normals, |target| &target.normals);
        combine(run.tangents, &self.tangents, run.start, |out, rest| *out = rest);
        for (target, weight) in self.weighted(weights) {
            combine(run.tangents, &target.tangents, run.start, |out, offset| {
                *out += (offset * weight).extend(0.0)
            });
        }
    }

    /// Sets `out`, which begins at the vertex `start`, to `rest` and the weighted offsets `of` each target.
    fn mix<T>(&self, weights: &[f32], out: &mut [T], start: usize, rest: &[T], of: Offsets<T>)
    where
        T: Copy + AddAssign + Mul<f32, Output = T>,
    {
        if !rest.is_empty() {
            combine(out, rest, start, |out, rest| *out = rest);
            for (target, weight) in self.weighted(weights) {
                combine(out, of(target), start, |out, offset| *out += offset * weight);
            }
        }
    }

    fn weighted(&self, weights: &[f32]) -> impl Iterator<Item = (&MorphTarget, f32)> {
        self.targets.iter().zip(weights.iter().copied()).filter(|&(_, weight)| weight != 0.0)
    }

    fn skin(&self, joints: &[Affine3A], mirror: Vec3A, run: &mut Run) {
        for (nth, position) in run.positions.iter_mut().enumerate() {
            let [x, y, z, shift] = self.blend(joints, run.start + nth).map(|column| column * mirror);
            let linear = Mat3A::from_cols(x, y, z);
            *position = (linear * Vec3A::from(*position) + shift).into();
            if let Some(normal) = run.normals.get_mut(nth) {
                *normal = (linear.normal_matrix() * Vec3A::from(*normal)).into();
            }
            if let Some(tangent) = run.tangents.get_mut(nth) {
                let handedness = if linear.is_mirrored() { -1.0 } else { 1.0 };
                *tangent = (linear * Vec3A::from_vec4(*tangent)).extend(tangent.w * handedness);
            }
        }
    }

    /// The columns of the weighted mean of the joints that `vertex` follows.
    #[inline]
    fn blend(&self, joints: &[Affine3A], vertex: usize) -> [Vec3A; 4] {
        let columns = |joint: &Affine3A| [joint.x_axis, joint.y_axis, joint.z_axis, joint.w_axis];
        let (mut sum, mut total) = ([Vec3A::ZERO; 4], 0.0);
        for influence in self.influences.iter().filter_map(|set| set.get(vertex)) {
            for (joint, weight) in influence.joints.into_iter().zip(influence.weights) {
                let Some(joint) = joints.get(usize::from(joint)) else { continue };
                sum.iter_mut().zip(columns(joint)).for_each(|(sum, column)| *sum += column * weight);
                total += weight;
            }
        }
        if total > 0.0 {
            sum.map(|column| column * total.recip())
        } else {
            columns(joints.first().unwrap_or(&Affine3A::IDENTITY))
        }
    }
}
