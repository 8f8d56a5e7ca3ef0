//! The JSON and the buffer of a file in the making.

use std::borrow::Cow;
use std::collections::BTreeSet;

use bytemuck::Pod;
use rastrum_math::{Bounds, Vec3};

use crate::formats::gltf::accessor::Component;
use crate::formats::gltf::original::{Descent, Original};
use crate::formats::gltf::schema::{Accessor, Asset, BufferView, Document, Kind, Whole, push};

/// What a buffer view is for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Usage {
    Vertices = 34962,
    Indices = 34963,
    Other = 0,
}

#[derive(Default)]
pub(super) struct Output<'a> {
    pub json: Document,
    /// The file that the scene was read from, if it is to be kept whole.
    pub original: Option<&'a Original>,
    pub descent: Descent,
    /// Those that are used.
    pub extensions: BTreeSet<&'static str>,
    /// The buffer, borrowed from the scene where that needs no change.
    pieces: Vec<Cow<'a, [u8]>>,
    length: usize,
}

/// `values`, with `mended` in place of each one for which it gives something.
pub(super) fn mend<T: Copy>(values: &[T], mended: impl Fn(T) -> Option<T>) -> Cow<'_, [T]> {
    if values.iter().all(|&value| mended(value).is_none()) {
        return values.into();
    }
    values.iter().map(|&value| mended(value).unwrap_or(value)).collect()
}

impl<'a> Output<'a> {
    pub fn view(&mut self, bytes: Cow<'a, [u8]>, usage: Usage) -> Whole {
        let (byte_offset, byte_length, target) =
            (Whole(self.length), Whole(bytes.len()), Whole(usage as usize));
        let view = BufferView { byte_offset, byte_length, target, ..BufferView::default() };
        let padding = &[0; 3][..bytes.len().next_multiple_of(4) - bytes.len()];
        self.length += bytes.len() + padding.len();
        self.pieces.extend([bytes, padding.into()]);
        push(&mut self.json.buffer_views, view)
    }

    /// An accessor with an element for each of `values`.
    pub fn accessor<T: Pod>(&mut self, values: Cow<'a, [T]>, component: Component, usage: Usage) -> Whole {
        let accessor = self.zeros(values.len(), component, size_of::<T>() / component.size());
        let mut bytes: Cow<[u8]> = match values {
            Cow::Borrowed(values) => bytemuck::cast_slice(values).into(),
            Cow::Owned(values) => bytemuck::cast_slice(&values).to_vec().into(),
        };
        if cfg!(target_endian = "big") {
            bytes.to_mut().chunks_mut(component.size()).for_each(<[u8]>::reverse);
        }
        self.json.accessors[accessor.0].buffer_view = Some(self.view(bytes, usage));
        accessor
    }

    /// An accessor of floats, with `width` of them in each element.
    pub fn floats(&mut self, numbers: &'a [f32], width: usize, usage: Usage) -> Whole {
        let accessor = self.accessor(numbers.into(), Component::F32, usage);
        let json = &mut self.json.accessors[accessor.0];
        (json.kind, json.count) = (Kind::of_width(width), Whole(numbers.len() / width));
        accessor
    }

    /// An accessor without a view, whose numbers are all zero.
    pub fn zeros(&mut self, count: usize, component: Component, width: usize) -> Whole {
        let kind = Kind::of_width(width);
        let accessor = Accessor {
            component_type: Whole(component as usize),
            count: Whole(count),
            kind,
            ..Accessor::default()
        };
        push(&mut self.json.accessors, accessor)
    }

    /// An accessor of `count` positions or offsets, with their bounds. Without `values` they are zero.
    pub fn positions(&mut self, values: &'a [Vec3], count: usize) -> Whole {
        let (accessor, bounds) = if values.len() == count {
            let values = mend(values, |at| (!at.is_finite()).then_some(Vec3::ZERO));
            let bounds = Bounds::of_points(values.iter().copied());
            (self.accessor(values, Component::F32, Usage::Vertices), bounds)
        } else {
            (self.zeros(count, Component::F32, 3), Bounds::of_points([Vec3::ZERO]))
        };
        self.bound(accessor, &bounds.min.to_array(), &bounds.max.to_array());
        accessor
    }

    pub fn bound(&mut self, accessor: Whole, min: &[f64], max: &[f64]) {
        let accessor = &mut self.json.accessors[accessor.0];
        (accessor.min, accessor.max) = (min.into(), max.into());
    }

    /// The JSON, as yet without its buffer, and the pieces of that buffer.
    pub fn finish(mut self) -> (Document, Vec<Cow<'a, [u8]>>) {
        self.json.asset =
            Some(Asset { version: "2.0".into(), generator: "rastrum".into(), min_version: None });
        self.json.extensions_used = self.extensions.into_iter().map(String::from).collect();
        (self.json, self.pieces)
    }
}
