//! Panoramas, as the light around a scene.

use std::path::Path;

use rastrum_scene::{Environment, ImageSource};

use crate::input::Source;
use crate::limits::Budget;
use crate::{Cause, EncodedImage, Error, Limit, Limits};

/// Loads an equirectangular panorama: Radiance HDR or OpenEXR, whose values are radiance, or any picture that a
/// texture may be, whose white is a radiance of 1. Its content tells its format.
///
/// # Errors
/// If the file cannot be read, is no such picture, is damaged, or is past a limit.
pub fn load_environment(path: impl AsRef<Path>, limits: &Limits) -> Result<Environment, Error> {
    read(path.as_ref(), limits).map_err(|cause| cause.in_file(path.as_ref()))
}

fn read(path: &Path, limits: &Limits) -> Result<Environment, Cause> {
    let image =
        EncodedImage::new(Source::open(path, &mut Budget::new(*limits))?.filled()?.all()?.into_owned())?;
    let size = image.size();
    limits.check(Limit::TextureSide, size.max_element().into())?;
    limits.check(Limit::Texels, size.as_u64vec2().element_product())?;
    let too_large = || {
        Cause::unsupported(format_args!("an environment has at most {} texels a side", Environment::MAX_SIZE))
    };
    Environment::new(size, image.radiance()?).ok_or_else(too_large)
}
