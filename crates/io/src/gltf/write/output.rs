//! The JSON and the buffer of a file in the making.

use std::borrow::Cow;
use std::collections::BTreeSet;

use bytemuck::Pod;
use rastrum_math::{Bounds, Vec3};
use serde_json::{Value, json};

use crate::gltf::accessor::Component;

/// What a buffer view is for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Usage {
    Vertices = 34962,
    Indices = 34963,
    Other,
}

pub(super) struct Output<'a> {
    pub json: Value,
    pub extensions: BTreeSet<&'static str>,
    /// The buffer, borrowed from the scene where that needs no change.
    pieces: Vec<Cow<'a, [u8]>>,
    length: usize,
}

impl Default for Output<'_> {
    fn default() -> Self {
        let json = json!({ "asset": { "version": "2.0", "generator": "rastrum" } });
        Self { json, extensions: BTreeSet::new(), pieces: Vec::new(), length: 0 }
    }
}

/// Appends `item` to `list`, which need not exist yet, and returns its index. glTF forbids empty lists.
pub(super) fn append(list: &mut Value, item: impl Into<Value>) -> usize {
    let Value::Array(items) = list else {
        *list = Value::Array(vec![item.into()]);
        return 0;
    };
    items.push(item.into());
    items.len() - 1
}

/// An object with this name, or with none if it is empty.
pub(super) fn named(name: &str) -> Value {
    if name.is_empty() { json!({}) } else { json!({ "name": name }) }
}

/// `values`, with `mended` in place of each one for which it gives something.
pub(super) fn mend<T: Copy>(values: &[T], mended: impl Fn(T) -> Option<T>) -> Cow<'_, [T]> {
    if values.iter().all(|&value| mended(value).is_none()) {
        return values.into();
    }
    values.iter().map(|&value| mended(value).unwrap_or(value)).collect()
}

impl<'a> Output<'a> {
    /// Adds `item` to the top-level `list`, and returns its index.
    pub fn push(&mut self, list: &str, item: Value) -> usize {
        append(&mut self.json[list], item)
    }

    /// Gives `owner` the extension `name`, and lists it as used.
    pub fn extend(&mut self, owner: &mut Value, name: &'static str, content: Value) {
        owner["extensions"][name] = content;
        self.extensions.insert(name);
    }

    pub fn view(&mut self, bytes: Cow<'a, [u8]>, usage: Usage) -> usize {
        let mut view = json!({ "buffer": 0, "byteOffset": self.length, "byteLength": bytes.len() });
        if usage != Usage::Other {
            view["target"] = (usage as usize).into();
        }
        let padding = &[0; 3][..bytes.len().next_multiple_of(4) - bytes.len()];
        self.length += bytes.len() + padding.len();
        self.pieces.extend([bytes, padding.into()]);
        self.push("bufferViews", view)
    }

    /// An accessor with an element for each of `values`.
    pub fn accessor<T: Pod>(&mut self, values: Cow<'a, [T]>, component: Component, usage: Usage) -> usize {
        let accessor = self.zeros(values.len(), component, size_of::<T>() / component.size());
        let mut bytes: Cow<[u8]> = match values {
            Cow::Borrowed(values) => bytemuck::cast_slice(values).into(),
            Cow::Owned(values) => bytemuck::cast_slice(&values).to_vec().into(),
        };
        if cfg!(target_endian = "big") {
            bytes.to_mut().chunks_mut(component.size()).for_each(<[u8]>::reverse);
        }
        self.json["accessors"][accessor]["bufferView"] = self.view(bytes, usage).into();
        accessor
    }

    /// An accessor without a view, whose numbers are all zero.
    pub fn zeros(&mut self, count: usize, component: Component, width: usize) -> usize {
        let kind = match width {
            1 => "SCALAR".into(),
            16 => "MAT4".into(),
            _ => format!("VEC{width}"),
        };
        self.push("accessors", json!({ "componentType": component as usize, "count": count, "type": kind }))
    }

    /// An accessor of `count` positions or offsets, with their bounds. Without `values` they are zero.
    pub fn positions(&mut self, values: &'a [Vec3], count: usize) -> usize {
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

    pub fn bound(&mut self, accessor: usize, min: &[f64], max: &[f64]) {
        self.json["accessors"][accessor]["min"] = min.into();
        self.json["accessors"][accessor]["max"] = max.into();
    }

    /// The JSON, as yet without its buffer, and the pieces of that buffer.
    pub fn finish(mut self) -> (Value, Vec<Cow<'a, [u8]>>) {
        for name in self.extensions {
            append(&mut self.json["extensionsUsed"], name);
        }
        (self.json, self.pieces)
    }
}
