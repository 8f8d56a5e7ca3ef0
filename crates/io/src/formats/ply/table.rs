//! The records of one element in a binary PLY body.

use super::header::{Element, Property, Scalar};
use crate::Cause;
use crate::parallel::{blocks, map_blocks};

/// An element whose records are known to lie within the body.
pub(super) struct Table<'a> {
    pub element: &'a Element,
    bytes: Bytes<'a>,
    layout: Layout,
}

#[derive(Clone, Copy)]
pub(super) struct Bytes<'a> {
    pub bytes: &'a [u8],
    pub is_big_endian: bool,
}

enum Layout {
    /// All records are like the first: this long, with their properties at these offsets.
    Uniform(usize, Vec<usize>),
    /// Lists differ in length. These are the offsets of the records.
    Ragged(Vec<usize>),
}

/// One property of a table.
#[derive(Clone, Copy)]
pub(super) struct Column<'a> {
    pub property: &'a Property,
    table: &'a Table<'a>,
    nth: usize,
    /// The stride and the offset, if the layout is uniform.
    place: Option<(usize, usize)>,
}

pub(super) fn missing_records(element: &Element, found: usize) -> Cause {
    let Element { name, count, .. } = element;
    Cause::invalid(format_args!(
        "the header declares {count} of the element \"{name}\", but the file holds {found}: it may be cut off"
    ))
}

impl Bytes<'_> {
    /// The number at `offset`, or NaN past the end.
    #[inline(always)]
    fn number(self, offset: usize, scalar: Scalar) -> f64 {
        macro_rules! read {
            ($type:ty) => {
                match self.bytes.get(offset..).and_then(<[u8]>::first_chunk) {
                    Some(&bytes) if self.is_big_endian => <$type>::from_be_bytes(bytes) as f64,
                    Some(&bytes) => <$type>::from_le_bytes(bytes) as f64,
                    None => f64::NAN,
                }
            };
        }
        match scalar {
            Scalar::I8 => read!(i8),
            Scalar::U8 => read!(u8),
            Scalar::I16 => read!(i16),
            Scalar::U16 => read!(u16),
            Scalar::I32 => read!(i32),
            Scalar::U32 => read!(u32),
            Scalar::I64 => read!(i64),
            Scalar::U64 => read!(u64),
            Scalar::F32 => read!(f32),
            Scalar::F64 => read!(f64),
        }
    }

    /// The offset after the `property` at `offset`, if it is all there.
    #[inline]
    fn skip(self, offset: usize, property: &Property) -> Option<usize> {
        let (start, values) = match property.length {
            Some(scalar) => (offset + scalar.size(), self.number(offset, scalar)),
            None => (offset, 1.0),
        };
        let end = (values as usize).checked_mul(property.scalar.size())?.checked_add(start)?;
        (values >= 0.0 && end <= self.bytes.len()).then_some(end)
    }

    #[inline]
    fn skip_all(self, offset: usize, properties: &[Property]) -> Option<usize> {
        properties.iter().try_fold(offset, |offset, property| self.skip(offset, property))
    }
}

impl<'a> Table<'a> {
    /// Takes the records of `element` from the front of `body`.
    pub fn take(element: &'a Element, body: &mut Bytes<'a>) -> Result<Self, Cause> {
        let (bytes, properties) = (*body, &element.properties);
        let (layout, len) = match Self::uniform(element, bytes) {
            Some((stride, offsets)) => (Layout::Uniform(stride, offsets), stride * element.count),
            None => {
                let next = |&offset: &usize| bytes.skip_all(offset, properties);
                // Counted before any room is made, since the header's count may be false.
                let offsets = || std::iter::successors(Some(0), next).take(element.count.saturating_add(1));
                let found = match next(&0) {
                    Some(stride) if properties.iter().all(|property| property.length.is_none()) => {
                        bytes.bytes.len() / stride
                    }
                    _ => offsets().count() - 1,
                };
                if found < element.count {
                    return Err(missing_records(element, found));
                }
                let mut starts = crate::memory::zeroed(element.count + 1)?;
                starts.iter_mut().zip(offsets()).for_each(|(start, offset)| *start = offset);
                let len = starts[element.count];
                (Layout::Ragged(starts), len)
            }
        };
        body.bytes = &body.bytes[len..];
        Ok(Self { element, bytes, layout })
    }

    fn uniform(element: &Element, bytes: Bytes) -> Option<(usize, Vec<usize>)> {
        let (mut stride, mut offsets, mut lengths) = (0, Vec::new(), Vec::new());
        for property in &element.properties {
            offsets.push(stride);
            lengths.extend(property.length.map(|scalar| (stride, scalar.size())));
            stride = bytes.skip(stride, property)?;
        }
        if stride.checked_mul(element.count)? > bytes.bytes.len() {
            return None;
        }
        let is_uniform = lengths.iter().all(|&(offset, size)| {
            // The first record's length is compared a byte at a time.
            (offset..offset + size).all(|at| {
                let is_like_first = |record: usize| bytes.bytes[record * stride + at] == bytes.bytes[at];
                !map_blocks(blocks(element.count), |mut records| records.all(is_like_first)).contains(&false)
            })
        });
        is_uniform.then_some((stride, offsets))
    }

    /// The first property that has one of the `names`, and is a list or not as `is_list` says.
    pub fn column(&self, names: &[&str], is_list: bool) -> Option<Column<'_>> {
        let mut properties = self.element.properties.iter().enumerate();
        let (nth, property) = properties
            .find(|(_, property)| names.contains(&&*property.name) && property.length.is_some() == is_list)?;
        let place = match &self.layout {
            Layout::Uniform(stride, offsets) => Some((*stride, offsets[nth])),
            Layout::Ragged(_) => None,
        };
        Some(Column { property, table: self, nth, place })
    }

    /// The first of the `choices` of which the table has every property.
    pub fn columns<const N: usize>(&self, choices: &[[&str; N]]) -> Option<[Column<'_>; N]> {
        choices.iter().find_map(|names| {
            names.iter().map(|name| self.column(&[name], false)).collect::<Option<Vec<_>>>()?.try_into().ok()
        })
    }
}

impl Column<'_> {
    #[inline(always)]
    fn offset(&self, record: usize) -> usize {
        match self.place {
            Some((stride, offset)) => record * stride + offset,
            None => self.ragged_offset(record),
        }
    }

    fn ragged_offset(&self, record: usize) -> usize {
        let Table { element, bytes, layout: Layout::Ragged(starts) } = self.table else { return 0 };
        bytes.skip_all(starts[record], &element.properties[..self.nth]).unwrap_or_default()
    }

    /// The value of a property that is no list.
    #[inline(always)]
    pub fn value(&self, record: usize) -> f64 {
        self.table.bytes.number(self.offset(record), self.property.scalar)
    }

    /// A quicker way to the lists, if each is three little-endian 32-bit integers, as in most files.
    pub fn triples(&self) -> Option<impl Fn(usize) -> [u32; 3] + Sync> {
        let (Bytes { bytes, is_big_endian }, (stride, offset)) = (self.table.bytes, self.place?);
        let start = offset + self.property.length?.size();
        let fits = !is_big_endian && matches!(self.property.scalar, Scalar::I32 | Scalar::U32);
        (fits && self.list(0).len() == 3).then_some(move |record: usize| {
            bytemuck::pod_read_unaligned::<[u32; 3]>(&bytes[record * stride + start..][..12])
                .map(u32::from_le)
        })
    }

    /// The values of a list.
    #[inline(always)]
    pub fn list(&self, record: usize) -> impl ExactSizeIterator<Item = f64> {
        let (bytes, offset, scalar) = (self.table.bytes, self.offset(record), self.property.scalar);
        let (start, len) = match self.property.length {
            Some(length) => (offset + length.size(), bytes.number(offset, length) as usize),
            None => (offset, 1),
        };
        (0..len).map(move |nth| bytes.number(start + nth * scalar.size(), scalar))
    }
}
