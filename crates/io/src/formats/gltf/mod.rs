//! glTF 2.0, as JSON and as GLB.
//!
//! Reading has two phases. The first checks every index and count, and adds up what the file asks
//! for; only then does the second take memory and decode, on all cores.

mod accessor;
mod animation;
mod assemble;
mod buffers;
mod container;
mod document;
#[cfg_attr(not(feature = "draco"), path = "without_draco.rs")]
mod draco;
mod fixtures;
mod hierarchy;
mod indices;
#[cfg(feature = "basis")]
mod ktx2;
mod material;
mod meshes;
mod meshopt;
mod objects;
mod original;
mod pointer;
mod primitive;
mod schema;
mod specular;
mod texture;
mod vertices;
mod write;

use std::fmt::Display;

pub(crate) use self::schema::default_material;
pub(crate) use assemble::read;
pub(crate) use original::Original;
pub(crate) use write::{receipts, write};

use crate::Cause;

type Result<T> = std::result::Result<T, Cause>;

/// Returns from the function with a message about a broken rule.
macro_rules! invalid {
    ($($message:tt)*) => { return Err(crate::Cause::Invalid(format!($($message)*))) };
}
use invalid;

/// The entry of `list` at `index`, which messages call a `kind`.
fn entry<'a, T>(list: &'a [T], kind: &str, index: schema::Whole) -> Result<&'a T> {
    let missing = || Cause::invalid(format_args!("{kind} {} does not exist", index.0));
    list.get(index.0).ok_or_else(missing)
}

/// Says which entry of the file a fault lies in.
fn within(kind: &str, index: impl Display) -> impl FnOnce(Cause) -> Cause {
    move |cause| match cause {
        Cause::Invalid(fault) => Cause::Invalid(format!("{kind} {index}: {fault}")),
        other => other,
    }
}
