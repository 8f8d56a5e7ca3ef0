//! A primitive's attributes, read alike from accessors and from Draco data.

use bytemuck::Zeroable;
use rastrum_math::{Vec3, Vec4};

use super::accessor::Accessor;
use super::draco::Unpacked;
use super::schema::Whole;
use super::{Result, invalid};

#[derive(Clone, Copy)]
pub(super) struct Attribute<'a> {
    pub accessor: Accessor<'a>,
    /// Its number in the Draco data, if it is there.
    pub packed: Option<Whole>,
}

/// Where a primitive's vertices come from.
pub(super) struct Vertices {
    pub count: usize,
    /// Which elements of the accessors are read, if not all.
    pub chosen: Option<Vec<u32>>,
    pub draco: Option<Unpacked>,
}

impl Vertices {
    /// A value for each vertex, or none if there is no such attribute.
    pub fn read<const N: usize, T: Zeroable>(
        &self,
        attribute: Option<Attribute>,
        make: impl Fn([f32; N]) -> T,
    ) -> Result<Vec<T>> {
        let Some(Attribute { accessor, packed }) = attribute else { return Ok(Vec::new()) };
        let (accessor, order) = match self.draco.as_ref().zip(packed) {
            Some((draco, id)) => draco.attribute(id, &accessor)?,
            None => (accessor, None),
        };
        let values = accessor.read(order.as_deref().or(self.chosen.as_deref()), make)?;
        if values.len() != self.count {
            invalid!("it has {} vertices, but {} values of an attribute", self.count, values.len());
        }
        Ok(values)
    }

    /// As [`Self::read`], for colours, which get `alpha` if they have none.
    pub fn colors(&self, attribute: Option<Attribute>, alpha: f32) -> Result<Vec<Vec4>> {
        if attribute.is_some_and(|colors| colors.accessor.layout.width == 3) {
            self.read(attribute, |rgb| Vec3::from_array(rgb).extend(alpha))
        } else {
            self.read(attribute, Vec4::from_array)
        }
    }
}

/// Brings each direction in `list` to unit length. A list with none to speak of is emptied.
pub(super) fn make_unit<T>(list: &mut Vec<T>, direction: impl Fn(&T) -> Vec3, with: impl Fn(&T, Vec3) -> T) {
    if list.iter().all(|item| direction(item).try_normalize().is_none()) {
        *list = Vec::new();
    }
    for item in list.iter_mut().filter(|item| !direction(item).is_normalized()) {
        *item = with(item, direction(item).normalize_or(Vec3::Y));
    }
}
