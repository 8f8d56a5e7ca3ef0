//! What a vertex shader is given.

use rastrum_math::lanes::{ExtractToken, Gather, Row, Simd, U32s};

/// 16 vertices of one instance.
#[derive(Debug)]
pub struct Vertices<'a, S: Simd, V> {
    pub(super) buffer: &'a [V],
    /// All are within `buffer`.
    pub(super) indices: U32s<S>,
    pub(super) instance: u32,
}

impl<S: Simd, V> Clone for Vertices<'_, S, V> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<S: Simd, V> Copy for Vertices<'_, S, V> {}

impl<'a, S: Simd, V> Vertices<'a, S, V> {
    /// A field of each vertex, as in `vertices.read(|vertex| vertex.position)`.
    #[inline(always)]
    pub fn read<T: Gather>(&self, field: impl Fn(&V) -> T) -> T::Lanes<S> {
        let indices = Row::of(self.indices);
        T::collect(
            self.simd(),
            #[inline(always)]
            |lane| field(&self.buffer[indices.0[lane] as usize]),
        )
    }

    /// Each vertex's element of a list that runs beside the vertex buffer, or zero if the list is too short.
    #[inline(always)]
    pub fn fetch<T: Gather>(&self, list: &[T]) -> T::Lanes<S> {
        T::gather(list, self.indices)
    }

    /// The vertices themselves, if they are plain vectors or numbers.
    #[inline(always)]
    pub fn values(&self) -> V::Lanes<S>
    where
        V: Gather,
    {
        self.fetch(self.buffer)
    }

    /// The vertex in one lane, from 0 to 15.
    #[inline(always)]
    pub fn lane(&self, lane: usize) -> &'a V {
        &self.buffer[self.indices[lane] as usize]
    }

    /// Where in the vertex buffer each vertex is.
    #[inline(always)]
    pub fn indices(&self) -> U32s<S> {
        self.indices
    }

    /// The instance that is being drawn.
    #[inline(always)]
    pub fn instance(&self) -> u32 {
        self.instance
    }

    /// The vector level, which making lanes from nothing needs.
    #[inline(always)]
    pub fn simd(&self) -> S {
        self.indices.token()
    }
}
