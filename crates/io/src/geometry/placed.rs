//! Meshes on their way into a format that has no transforms or instances.

use std::io::{self, Write};

use rastrum_math::{Affine2, Bounds, DAffine3, DMat3, DVec3, LinearMap, Vec2, Vec3, Vec4};
use rastrum_mesh::{Mesh, Topology};

use crate::parallel::{blocks, map_blocks};

/// A valid mesh, and what is baked into its vertices as they are written.
pub(crate) struct Placed<'a> {
    /// The name of the object that starts with this mesh, if one does.
    pub object: Option<&'a str>,
    /// The name of its MTL material.
    pub material: Option<&'a str>,
    pub mesh: &'a Mesh,
    pub uvs: &'a [Vec2],
    pub uv_transform: Affine2,
    /// Multiplies the vertex colours.
    pub tint: Option<Vec4>,
    /// Whether their alpha means nothing.
    pub is_opaque: bool,
    /// Whether it is known to be shaded flat.
    pub is_flat: bool,
    transform: DAffine3,
    normal_transform: DMat3,
    is_mirrored: bool,
}

impl<'a> Placed<'a> {
    pub fn new(mesh: &'a Mesh, transform: DAffine3) -> Self {
        Self {
            object: None,
            material: None,
            mesh,
            uvs: &mesh.uvs,
            uv_transform: Affine2::IDENTITY,
            tint: None,
            is_opaque: false,
            is_flat: mesh.normals.is_empty(),
            transform,
            normal_transform: transform.matrix3.normal_matrix(),
            is_mirrored: transform.matrix3.is_mirrored(),
        }
    }

    pub fn position(&self, vertex: usize) -> DVec3 {
        self.transform.transform_point3(self.mesh.positions[vertex].as_dvec3())
    }

    pub fn normal(&self, vertex: usize) -> Vec3 {
        (self.normal_transform * self.mesh.normals[vertex].as_dvec3()).normalize_or(DVec3::Y).as_vec3()
    }

    /// With the origin at the bottom left, as OBJ and PLY have it.
    pub fn uv(&self, vertex: usize) -> Vec2 {
        let uv = self.uv_transform.transform_point2(self.uvs.get(vertex).copied().unwrap_or_default());
        Vec2::new(uv.x, 1.0 - uv.y)
    }

    /// As sRGB in 0..1.
    pub fn color(&self, vertex: usize) -> Vec4 {
        let color = self.mesh.colors.get(vertex).unwrap_or(&Vec4::ONE) * self.tint.unwrap_or(Vec4::ONE);
        super::color::encode(if self.is_opaque { color.with_w(1.0) } else { color })
    }

    /// The vertices of the `nth` primitive, wound so that a mirrored mesh keeps its front.
    pub fn primitive(&self, nth: usize) -> impl Iterator<Item = usize> {
        let corners = self.mesh.topology.corners();
        (0..corners).map(move |corner| {
            let corner = if self.is_mirrored { corners - 1 - corner } else { corner };
            self.mesh.index(nth * corners + corner) as usize
        })
    }

    /// How many primitives of `topology` it has.
    pub fn count(&self, topology: Topology) -> usize {
        if self.mesh.topology == topology { self.mesh.primitive_count() } else { 0 }
    }
}

/// What a file says of those that go beside it.
#[derive(Default)]
pub(crate) struct SideFiles {
    /// The one with an OBJ's materials, or a PLY's texture.
    pub named: Option<String>,
    pub receipts: Vec<String>,
}

/// How exactly positions must be written.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Precision {
    Single,
    /// The model lies too far out for `f32`. Its detail ends at one part in this power of ten.
    Double(f64),
}

impl Precision {
    pub fn of(meshes: &[Placed]) -> Self {
        const VISIBLE_ERROR: f64 = 1e-5;
        let positions =
            meshes.iter().flat_map(|placed| (0..placed.mesh.positions.len()).map(|nth| placed.position(nth)));
        let (bounds, loss) =
            positions.filter(|at| at.is_finite()).fold((Bounds::EMPTY, DVec3::ZERO), |(bounds, loss), at| {
                (bounds.including(at), loss.max((at - at.as_vec3().as_dvec3()).abs()))
            });
        let size = bounds.size().max_element();
        if loss.max_element() <= VISIBLE_ERROR * size {
            return Self::Single;
        }
        Self::Double(10_f64.powf((6.0 - size.log10().floor()).clamp(0.0, 15.0)))
    }

    /// Appends each coordinate after a blank.
    pub fn print(self, text: &mut Vec<u8>, position: DVec3) {
        match self {
            Self::Single => print_numbers(text, position.as_vec3().to_array()),
            Self::Double(scale) => print_numbers(text, ((position * scale).round() / scale).to_array()),
        }
    }
}

/// Appends each number after a blank, in the fewest digits that read back the same.
pub(crate) fn print_numbers<const N: usize>(text: &mut Vec<u8>, numbers: [impl zmij::Float; N]) {
    for number in numbers {
        text.push(b' ');
        text.extend_from_slice(zmij::Buffer::new().format(number).as_bytes());
    }
}

/// `name` as one word of a text format: it cannot end the line, continue it or start a comment.
pub(crate) fn one_word(name: &str) -> String {
    name.replace(|c: char| c.is_control() || c.is_whitespace() || matches!(c, '#' | '\\'), "_")
}

/// Writes what `record` appends for each number up to `count`. Threads encode a bounded amount at a time.
pub(crate) fn write_records(
    out: &mut dyn Write,
    count: usize,
    record: impl Fn(&mut Vec<u8>, usize) + Sync,
) -> io::Result<()> {
    const BLOCKS_AT_ONCE: usize = 8;
    let mut buffers = vec![Vec::new(); BLOCKS_AT_ONCE];
    let mut ranges = blocks(count).peekable();
    while ranges.peek().is_some() {
        let filled = map_blocks(buffers.iter_mut().zip(&mut ranges), |(buffer, range)| {
            // Neighbouring buffers share a cache line, which threads would fight over.
            let mut bytes = std::mem::take(buffer);
            bytes.clear();
            range.for_each(|nth| record(&mut bytes, nth));
            *buffer = bytes;
            &*buffer
        });
        filled.into_iter().try_for_each(|bytes| out.write_all(bytes))?;
    }
    Ok(())
}
