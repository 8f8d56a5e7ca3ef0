//! How much a file may ask for.

use std::fmt::{self, Display};

use rastrum_math::{Cancel, Reservation, UVec2};

use crate::Cause;

/// The most that one model or picture may ask for. Each is checked before the memory is taken.
///
/// The defaults lie above what real models need. A service with little memory should lower them.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Limits {
    /// Bytes of the model and the files that it names, together.
    pub file_bytes: u64,
    /// Width or height of one texture.
    pub texture_side: u64,
    /// Texels of all textures, together.
    pub texels: u64,
    /// Bytes of all decoded vertices and indices, together. Indices of 32 bits cap it at 16 GiB.
    pub mesh_bytes: u64,
    /// Levels of nodes within nodes.
    pub node_depth: u64,
    /// Meshes placed in the scene, with each instance counted.
    pub instances: u64,
    /// Triangles, lines and points in a picture, with each instance counted. A glTF mesh that has more
    /// vertices than those counts its vertices.
    pub primitives: u64,
    /// Lights placed in the scene. Each adds to the time of every pixel.
    pub lights: u64,
    /// Width or height of a picture that is drawn.
    pub picture_side: u64,
    /// The work of one picture, as `rastrum_scene::Cost` counts it. Jobs check it before they draw.
    pub work: u64,
}

impl Default for Limits {
    fn default() -> Self {
        Self {
            file_bytes: 2 << 30,
            texture_side: 16_384,
            texels: 1 << 30,
            mesh_bytes: 2 << 30,
            node_depth: 1024,
            instances: 1_000_000,
            primitives: 1_000_000_000,
            lights: 4096,
            picture_side: 16_384,
            work: 60_000_000_000,
        }
    }
}

impl Limits {
    /// Checks that a picture of `size` may be drawn.
    ///
    /// # Errors
    /// If a side is zero, or longer than [`Self::picture_side`].
    pub fn check_picture(&self, size: UVec2) -> Result<(), Cause> {
        if size.min_element() == 0 {
            return Err(Cause::invalid(format_args!("a picture of {}x{} has no pixels", size.x, size.y)));
        }
        self.check(Limit::PictureSide, size.max_element().into())
    }

    /// Each field, after its name.
    pub fn fields_mut(&mut self) -> [(&'static str, &mut u64); 10] {
        let Self {
            file_bytes,
            texture_side,
            texels,
            mesh_bytes,
            node_depth,
            instances,
            primitives,
            lights,
            picture_side,
            work,
        } = self;
        [
            ("file_bytes", file_bytes),
            ("texture_side", texture_side),
            ("texels", texels),
            ("mesh_bytes", mesh_bytes),
            ("node_depth", node_depth),
            ("instances", instances),
            ("primitives", primitives),
            ("lights", lights),
            ("picture_side", picture_side),
            ("work", work),
        ]
    }

    /// Checks that `found` is within `limit`.
    ///
    /// # Errors
    /// If it is not.
    pub fn check(&self, limit: Limit, found: u64) -> Result<(), Cause> {
        let allowed = match limit {
            Limit::FileBytes => self.file_bytes,
            Limit::TextureSide => self.texture_side,
            Limit::Texels => self.texels,
            Limit::MeshBytes => self.mesh_bytes.min(4 * u64::from(u32::MAX)),
            Limit::NodeDepth => self.node_depth,
            Limit::Instances => self.instances,
            Limit::Primitives => self.primitives,
            Limit::Lights => self.lights,
            Limit::PictureSide => self.picture_side,
            Limit::Work => self.work,
        };
        if found > allowed { Err(Cause::Limit { limit, found, allowed }) } else { Ok(()) }
    }
}

/// Names a field of [`Limits`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[expect(missing_docs, reason = "the fields of `Limits` explain them")]
#[non_exhaustive]
pub enum Limit {
    FileBytes,
    TextureSide,
    Texels,
    MeshBytes,
    NodeDepth,
    Instances,
    Primitives,
    Lights,
    PictureSide,
    Work,
}

impl Limit {
    pub(crate) fn unit(self) -> &'static str {
        match self {
            Self::FileBytes | Self::MeshBytes => "bytes",
            Self::TextureSide => "texels a side",
            Self::Texels => "texels",
            Self::NodeDepth => "levels",
            Self::Instances => "instances",
            Self::Primitives => "triangles, lines or points",
            Self::Lights => "lights",
            Self::PictureSide => "pixels a side",
            Self::Work => "steps of drawing",
        }
    }
}

impl Display for Limit {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(match self {
            Self::FileBytes => "file size",
            Self::TextureSide => "texture size",
            Self::Texels => "total texture size",
            Self::MeshBytes => "mesh size",
            Self::NodeDepth => "node depth",
            Self::Instances => "instance count",
            Self::Primitives => "primitive count",
            Self::Lights => "light count",
            Self::PictureSide => "picture size",
            Self::Work => "work",
        })
    }
}

/// What one model has used of the limits that are sums, and of memory and time.
#[derive(Debug)]
pub(crate) struct Budget {
    pub limits: Limits,
    pub cancel: Cancel,
    pub memory: Reservation,
    spent: [u64; Limit::Work as usize + 1],
}

impl Budget {
    pub fn new(limits: Limits) -> Self {
        let (cancel, memory, spent) = Default::default();
        Self { limits, cancel, memory, spent }
    }

    /// Call it between long steps.
    pub fn check_time(&self) -> Result<(), Cause> {
        if self.cancel.is_cancelled() { Err(Cause::Cancelled) } else { Ok(()) }
    }

    /// Adds `amount` to the sum that `limit` bounds. Call it before taking the memory.
    pub fn spend(&mut self, limit: Limit, amount: u64) -> Result<(), Cause> {
        let spent = &mut self.spent[limit as usize];
        *spent = spent.saturating_add(amount);
        self.limits.check(limit, *spent)?;
        self.check_time()?;
        // A file's parts are copied out of it, and a mesh is made beside the lists that it comes from.
        let bytes_each = match limit {
            Limit::FileBytes | Limit::MeshBytes => 2,
            Limit::Instances => 1024,
            _ => 0,
        };
        Ok(self.memory.grow(amount.saturating_mul(bytes_each))?)
    }

    /// Spends the mesh bytes of `count` vertices.
    pub fn spend_on_vertices(
        &mut self,
        count: usize,
        normals: bool,
        uvs: bool,
        colors: bool,
    ) -> Result<(), Cause> {
        let bytes = 12 + 12 * u64::from(normals) + 8 * u64::from(uvs) + 16 * u64::from(colors);
        self.spend(Limit::MeshBytes, count as u64 * bytes)
    }
}
