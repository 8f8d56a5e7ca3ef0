//! Stands in for `draco.rs` in a build without the decoder.

use super::Result;
use super::accessor::Accessor;
use super::schema::Whole;

pub(super) enum Unpacked {}

impl Unpacked {
    pub fn new(_: &[u8], _: usize, _: usize, _: u64) -> Result<Self> {
        Err(super::document::lacks_feature("draco"))
    }

    pub fn vertex_count(&self) -> usize {
        match *self {}
    }

    pub fn indices(&self) -> Result<Vec<u32>> {
        match *self {}
    }

    pub fn attribute(&self, _: Whole, _: &Accessor) -> Result<(Accessor<'_>, Option<Vec<u32>>)> {
        match *self {}
    }
}
