//! What every format needs while it loads a scene: limits, warnings, the files that a model names, and textures.

mod encoded_image;
mod folder;
mod loader;
mod references;
mod resolver;
pub(crate) mod textures;

pub use encoded_image::EncodedImage;
#[cfg(feature = "basis")]
pub(crate) use encoded_image::guarded;
pub(crate) use folder::Folder;
pub(crate) use loader::Loader;
pub use loader::plain_material;
pub use resolver::{Entry, MemoryFiles, Resolver};
