//! The state of one load.

use std::fmt::Display;
use std::path::Path;

use rastrum_math::vec4;
use rastrum_scene::{Image, ImageSource, Material};

use super::{EncodedImage, Entry, Resolver, references};
use crate::error::Warnings;
use crate::limits::Budget;
use crate::{Cause, Limit, Limits};

/// The material of a surface of which the file says nothing: light grey, slightly glossy plastic.
pub(crate) fn plain_material() -> Material {
    Material {
        base_color: vec4(0.6, 0.6, 0.6, 1.0),
        roughness: 0.5,
        double_sided: true,
        ..Material::default()
    }
}

pub(crate) struct Loader<'a> {
    pub budget: Budget,
    pub warnings: Warnings,
    resolver: Option<&'a mut dyn Resolver>,
}

impl<'a> Loader<'a> {
    pub fn new(limits: Limits, resolver: Option<&'a mut dyn Resolver>) -> Self {
        Self { budget: Budget::new(limits), warnings: Warnings::default(), resolver }
    }

    pub fn warn(&mut self, message: impl Display) {
        self.warnings.add(message);
    }

    /// The file that the model calls `name`, or that its side file `named_in` does.
    pub fn find(&mut self, name: &str, named_in: Option<&Path>) -> Result<Entry, Cause> {
        let found = match &mut self.resolver {
            Some(resolver) => references::find(*resolver, name, named_in, &mut self.warnings),
            None => Err("is not read, since a model loaded from bytes follows no references".into()),
        };
        found.map_err(|problem| Cause::Reference { name: name.into(), problem })
    }

    /// The bytes of `entry`, which [`Self::find`] gave for `name`.
    pub fn read_found(&mut self, name: &str, entry: &Entry) -> Result<Vec<u8>, Cause> {
        self.budget.spend(Limit::FileBytes, entry.size)?;
        let read = self.resolver.as_mut().map_or(Ok(Vec::new()), |resolver| resolver.read(entry));
        read.map_err(|error| Cause::Reference {
            name: name.into(),
            problem: format!("cannot be read: {error}"),
        })
    }

    /// An image over the bytes of a picture file, which counts against the texture limits.
    pub fn image(&mut self, name: &str, file: Vec<u8>) -> Result<Image, Cause> {
        let source = EncodedImage::new(file)
            .map_err(|cause| Cause::invalid(format_args!("\"{name}\" cannot be decoded: {cause}")))?;
        self.admit_image(name, source)
    }

    /// An image over `source`, which counts against the texture limits.
    pub fn admit_image(&mut self, name: &str, source: impl ImageSource + 'static) -> Result<Image, Cause> {
        let size = source.size().as_u64vec2();
        self.budget.limits.check(Limit::TextureSide, size.max_element())?;
        self.budget.spend(Limit::Texels, size.element_product())?;
        Ok(Image::new(name, source))
    }

    /// Turns the failure of a `part` that the model can do without, such as a "texture", into a warning.
    /// A limit stays an error.
    pub fn optional<T>(&mut self, part: &str, result: Result<T, Cause>) -> Result<Option<T>, Cause> {
        match result {
            Ok(value) => Ok(Some(value)),
            Err(cause @ Cause::Limit { .. }) => Err(cause),
            Err(cause) => {
                self.warn(format_args!("{part} {cause}"));
                Ok(None)
            }
        }
    }
}
