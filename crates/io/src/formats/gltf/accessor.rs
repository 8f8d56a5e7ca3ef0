//! The one place where bytes become numbers. An [`Accessor`] has been checked against its views.

use bytemuck::Zeroable;

use super::buffers::Source;
use super::schema::{self, Kind, Whole};
use super::{Result, entry, invalid, within};
use crate::memory;

/// The type of one number, with its code in the file.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Component {
    I8 = 5120,
    U8 = 5121,
    I16 = 5122,
    U16 = 5123,
    U32 = 5125,
    F32 = 5126,
}

impl Component {
    fn new(code: Whole) -> Result<Self> {
        let all = [Self::I8, Self::U8, Self::I16, Self::U16, Self::U32, Self::F32];
        let Some(known) = all.into_iter().find(|&known| known as usize == code.0) else {
            invalid!("there is no component type {}", code.0);
        };
        Ok(known)
    }

    pub fn size(self) -> usize {
        match self {
            Self::I8 | Self::U8 => 1,
            Self::I16 | Self::U16 => 2,
            Self::U32 | Self::F32 => 4,
        }
    }

    /// The first `N` numbers of `bytes`.
    #[inline(always)]
    fn floats<const N: usize>(self, bytes: &[u8], normalized: bool) -> [f32; N] {
        #[inline(always)]
        fn each<const N: usize, const SIZE: usize>(
            bytes: &[u8],
            read: impl Fn([u8; SIZE]) -> f32,
        ) -> [f32; N] {
            let numbers = &bytes[..N * SIZE].as_chunks().0;
            std::array::from_fn(|nth| read(numbers[nth]))
        }
        let scaled = |number: f32, most: f32| if normalized { (number / most).max(-1.0) } else { number };
        match self {
            Self::I8 => each(bytes, |number| scaled(i8::from_le_bytes(number).into(), 127.0)),
            Self::U8 => each(bytes, |number| scaled(u8::from_le_bytes(number).into(), 255.0)),
            Self::I16 => each(bytes, |number| scaled(i16::from_le_bytes(number).into(), 32767.0)),
            Self::U16 => each(bytes, |number| scaled(u16::from_le_bytes(number).into(), 65535.0)),
            Self::U32 => each(bytes, |number| u32::from_le_bytes(number) as f32),
            Self::F32 => each(bytes, f32::from_le_bytes),
        }
    }

    /// The first number of `bytes`, taken as unsigned.
    #[inline(always)]
    fn unsigned(self, bytes: &[u8]) -> u32 {
        match self.size() {
            1 => bytes[0].into(),
            2 => u16::from_le_bytes(bytes.as_chunks().0[0]).into(),
            _ => u32::from_le_bytes(bytes.as_chunks().0[0]),
        }
    }
}

/// Elements that start `stride` bytes apart. The last one ends where `bytes` does.
#[derive(Clone, Copy)]
struct Elements<'a> {
    bytes: &'a [u8],
    stride: usize,
    component: Component,
}

impl<'a> Elements<'a> {
    /// `count` elements of `width` numbers, from `offset` on.
    fn new(bytes: &'a [u8], offset: usize, stride: usize, layout: Layout) -> Result<Self> {
        let Layout { component, width, count } = layout;
        let size = component.size() * width;
        let stride = if stride == 0 { size } else { stride };
        if stride < size {
            invalid!("its elements of {size} bytes overlap, as they start {stride} apart");
        }
        let length = count.checked_sub(1).map_or(0, |last| last.saturating_mul(stride).saturating_add(size));
        let Some(bytes) = bytes.get(offset..).and_then(|rest| rest.get(..length)) else {
            invalid!(
                "its {count} elements need {length} bytes from {offset} on, but the buffer view has {}",
                bytes.len()
            );
        };
        Ok(Self { bytes, stride, component })
    }

    fn iter(self) -> impl ExactSizeIterator<Item = &'a [u8]> {
        self.bytes.chunks(self.stride)
    }
}

/// The shape of an accessor's data.
#[derive(Clone, Copy)]
pub(super) struct Layout {
    pub component: Component,
    /// Numbers in an element.
    pub width: usize,
    pub count: usize,
}

#[derive(Clone, Copy)]
pub(super) struct Accessor<'a> {
    pub layout: Layout,
    /// Whether integers stand for fractions of their type's greatest value.
    pub normalized: bool,
    /// `None` stands for zeros.
    dense: Option<Elements<'a>>,
    /// Which elements are replaced, and by what.
    sparse: Option<[Elements<'a>; 2]>,
}

impl Source<'_> {
    /// The accessor at `index`, which must be of one of `kinds`.
    pub fn accessor(&self, index: Whole, kinds: &[Kind]) -> Result<Accessor<'_>> {
        let json = entry(&self.document.accessors, "accessor", index)?;
        self.check_accessor(json, kinds).map_err(within("accessor", index.0))
    }

    fn check_accessor(&self, json: &schema::Accessor, kinds: &[Kind]) -> Result<Accessor<'_>> {
        if !kinds.contains(&json.kind) {
            invalid!("it is a {:?}, where a {:?} is needed", json.kind, kinds[0]);
        }
        let layout = Layout {
            component: Component::new(json.component_type)?,
            width: json.kind.width(),
            count: json.count.0,
        };
        let dense = json.buffer_view.map(|view| {
            let view = self.view(view)?;
            Elements::new(&view.bytes, json.byte_offset.0, view.stride, layout)
        });
        let sparse = json.sparse.as_ref().map(|sparse| -> Result<_> {
            let list = |list: &schema::SparseList, component, width| {
                let layout = Layout { component, width, count: sparse.count.0 };
                Elements::new(&self.view(list.buffer_view)?.bytes, list.byte_offset.0, 0, layout)
            };
            let indices = list(&sparse.indices, Component::new(sparse.indices.component_type)?, 1)?;
            // Else many users of a short accessor could each be made to go through a long list.
            if sparse.count.0 > layout.count {
                invalid!("it replaces {} elements, but has only {}", sparse.count.0, layout.count);
            }
            Ok([indices, list(&sparse.values, layout.component, layout.width)?])
        });
        Ok(Accessor {
            layout,
            normalized: json.normalized,
            dense: dense.transpose()?,
            sparse: sparse.transpose()?,
        })
    }
}

impl Accessor<'_> {
    /// The same kind of accessor over other bytes, such as those that Draco gives.
    #[cfg(feature = "draco")]
    pub fn over<'b>(&self, bytes: &'b [u8], stride: usize, layout: Layout) -> Result<Accessor<'b>> {
        if layout.width < self.layout.width {
            invalid!("an attribute has {} numbers a vertex, not {}", layout.width, self.layout.width);
        }
        let dense = Some(Elements::new(bytes, 0, stride, layout)?);
        let layout = Layout { width: self.layout.width, ..layout };
        Ok(Accessor { layout, normalized: self.normalized, dense, sparse: None })
    }

    /// Refuses a count that no bytes back, in an accessor whose count decides those of others.
    pub fn backed(self) -> Result<Self> {
        const MOST_ZEROS: usize = 1 << 16;
        let replaced = self.sparse.map_or(0, |[indices, _]| indices.iter().len());
        if self.dense.is_none() && self.layout.count > replaced + MOST_ZEROS {
            invalid!("an accessor counts {} elements, but has no buffer view", self.layout.count);
        }
        Ok(self)
    }

    /// The bytes that reading `count` elements takes or goes through.
    pub fn cost(&self, count: usize) -> u64 {
        let sparse = self.sparse.map_or(0, |[_, values]| values.bytes.len());
        count as u64 * self.layout.width as u64 * 4 + sparse as u64
    }

    /// All elements, or the `chosen` ones, with `N` at most the accessor's width.
    pub fn read<const N: usize, T: Zeroable>(
        &self,
        chosen: Option<&[u32]>,
        make: impl Fn([f32; N]) -> T,
    ) -> Result<Vec<T>> {
        match self.layout.component {
            // Spelled out, so that the commonest type gets a loop without branches.
            Component::F32 => self.collect(chosen, |bytes| make(Component::F32.floats(bytes, false))),
            other => self.collect(chosen, |bytes| make(other.floats(bytes, self.normalized))),
        }
    }

    /// All elements of a scalar accessor, as indices.
    pub fn read_unsigned<T: Zeroable>(&self, make: impl Fn(u32) -> T) -> Result<Vec<T>> {
        match self.layout.component {
            Component::F32 => invalid!("indices cannot be floats"),
            Component::U32 => self.collect(None, |bytes| make(Component::U32.unsigned(bytes))),
            other => self.collect(None, |bytes| make(other.unsigned(bytes))),
        }
    }

    /// If the accessor is sparse, `chosen` must rise.
    fn collect<T: Zeroable>(&self, chosen: Option<&[u32]>, read: impl Fn(&[u8]) -> T) -> Result<Vec<T>> {
        let count = self.layout.count;
        let mut out: Vec<T> = memory::zeroed(chosen.map_or(count, <[u32]>::len))?;
        match (self.dense, chosen) {
            (Some(dense), None) => {
                out.iter_mut().zip(dense.iter()).for_each(|(out, bytes)| *out = read(bytes))
            }
            (Some(dense), Some(chosen)) => {
                for (out, &nth) in out.iter_mut().zip(chosen) {
                    if nth as usize >= count {
                        invalid!("there is no element {nth} among {count}");
                    }
                    *out = read(&dense.bytes[nth as usize * dense.stride..]);
                }
            }
            (None, _) => {}
        }
        let Some([indices, values]) = self.sparse else { return Ok(out) };
        for (nth, bytes) in indices.iter().map(|bytes| indices.component.unsigned(bytes)).zip(values.iter()) {
            if nth as usize >= count {
                invalid!("a sparse accessor replaces element {nth}, but has only {count}");
            }
            if let Some(place) = chosen.map_or(Some(nth as usize), |chosen| chosen.binary_search(&nth).ok()) {
                out[place] = read(bytes);
            }
        }
        Ok(out)
    }
}
