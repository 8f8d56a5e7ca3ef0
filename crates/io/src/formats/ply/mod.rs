//! Stanford PLY, as text and in both byte orders. A text body is made binary first, so that one reader serves.

mod columns;
mod faces;
mod header;
mod read;
mod table;
mod text_body;
mod write;

pub(crate) use read::read;
pub(crate) use write::write;
