//! Index lists of either width.

use crate::memory::{restart, room};

/// The order in which a mesh's vertices are used.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub enum Indices {
    /// Each vertex once, in order.
    #[default]
    None,
    /// 16-bit indices.
    U16(Vec<u16>),
    /// 32-bit indices.
    U32(Vec<u32>),
}

/// The most vertices for 16-bit indices. glTF and GPUs keep index 65535 to restart strips.
const MOST_NARROW_VERTICES: usize = u16::MAX as usize;

impl Indices {
    /// Stores `indices` in 16 bits if all are below 65535, and in 32 otherwise.
    pub fn narrowed(indices: Vec<u32>) -> Self {
        if indices.iter().all(|&index| (index as usize) < MOST_NARROW_VERTICES) {
            Self::U16(indices.iter().map(|&index| index as u16).collect())
        } else {
            Self::U32(indices)
        }
    }

    /// Two triangles for each convex quad, wound as the quad is.
    pub fn from_quads<I: Copy + Into<u32>>(quads: &[[I; 4]]) -> Self {
        quads.iter().flat_map(|&[a, b, c, d]| [a, b, c, a, c, d]).map(Into::into).collect()
    }

    /// The lines around each face, as a closed polyline. An edge of two faces is there twice.
    pub fn from_outlines<I: Copy + Into<u32>>(faces: &[impl AsRef<[I]>]) -> Self {
        let faces = faces.iter().map(AsRef::as_ref);
        let lines = faces.flat_map(|face| face.iter().zip(face.iter().cycle().skip(1)));
        lines.flat_map(|(&from, &to)| [from.into(), to.into()]).collect()
    }

    /// The indices as a GPU buffer takes them; empty for [`Indices::None`].
    pub fn as_bytes(&self) -> &[u8] {
        match self {
            Self::None => &[],
            Self::U16(indices) => bytemuck::cast_slice(indices),
            Self::U32(indices) => bytemuck::cast_slice(indices),
        }
    }

    pub(crate) fn greatest(&self) -> Option<u32> {
        match self {
            Self::None => None,
            Self::U16(indices) => indices.iter().copied().max().map(u32::from),
            Self::U32(indices) => indices.iter().copied().max(),
        }
    }

    /// Empties the list, and readies it for `count` indices that name `vertices`, in the memory that it has.
    pub(crate) fn restart(&mut self, vertices: usize, count: usize) {
        match (&mut *self, vertices <= MOST_NARROW_VERTICES) {
            (Self::U16(list), true) => restart(list, count),
            (Self::U32(list), false) => restart(list, count),
            (_, true) => *self = Self::U16(room(count)),
            (_, false) => *self = Self::U32(room(count)),
        }
    }

    /// Appends `pattern` as many `times`, with each index one greater each time.
    #[inline]
    pub(crate) fn extend_stepping<const N: usize>(&mut self, pattern: [u32; N], times: u32) {
        #[inline]
        fn extend<I, const N: usize>(list: &mut Vec<I>, mut pattern: [I; N], times: u32)
        where
            I: Copy + Default + From<u8> + std::ops::Add<Output = I>,
        {
            let start = list.len();
            list.resize(start + N * times as usize, I::default());
            for slot in list[start..].as_chunks_mut().0 {
                *slot = pattern;
                pattern = pattern.map(|index| index + I::from(1));
            }
        }
        match self {
            Self::None => unreachable!("`restart` comes first"),
            Self::U16(list) => extend(list, pattern.map(|index| index as u16), times),
            Self::U32(list) => extend(list, pattern, times),
        }
    }

    /// Makes the stored indices wide enough to name `vertices`.
    pub(crate) fn widen_for(&mut self, vertices: usize) {
        if let Self::U16(narrow) = self
            && vertices > MOST_NARROW_VERTICES
        {
            *self = Self::U32(narrow.iter().copied().map(u32::from).collect());
        }
    }

    /// Appends indices, which must fit the present width.
    #[inline]
    pub(crate) fn extend(&mut self, more: impl IntoIterator<Item = u32>) {
        match self {
            Self::None => *self = more.into_iter().collect(),
            Self::U16(indices) => indices.extend(more.into_iter().map(|index| index as u16)),
            Self::U32(indices) => indices.extend(more),
        }
    }
}

/// Collects as [`Indices::narrowed`] does.
impl FromIterator<u32> for Indices {
    fn from_iter<T: IntoIterator<Item = u32>>(indices: T) -> Self {
        Self::narrowed(indices.into_iter().collect())
    }
}
