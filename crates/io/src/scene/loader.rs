//! What every format needs while it loads: limits, warnings, and the files that a model names.

use std::fmt::Display;
use std::path::{Path, PathBuf};

use rastrum_scene::{Image, ImageSource, Scene};

use super::references::References;
use crate::error::Warnings;
use crate::input::Source;
use crate::limits::Budget;
use crate::{Cause, EncodedImage, Inputs, Limit, LoadOptions, Loaded};

pub(crate) struct Loader {
    pub budget: Budget,
    pub warnings: Warnings,
    /// `None` for a model from bytes.
    references: Option<References>,
    inputs: Inputs,
}

impl Loader {
    pub fn for_bytes(options: &LoadOptions) -> Self {
        let budget = Budget::new(options.limits);
        Self { budget, warnings: Warnings::default(), references: None, inputs: Inputs::default() }
    }

    pub fn for_file(path: &Path, options: &LoadOptions) -> Result<Self, Cause> {
        let references = Some(References::new(path, &options.allowed_folders)?);
        Ok(Self { references, inputs: Inputs::from_iter([path]), ..Self::for_bytes(options) })
    }

    pub fn finish(mut self, scene: Scene) -> Loaded {
        if let Some(references) = self.references {
            self.inputs.add_refused(references.refused);
        }
        Loaded { scene, warnings: self.warnings.into_vec(), inputs: self.inputs }
    }

    pub fn warn(&mut self, message: impl Display) {
        self.warnings.add(message);
    }

    /// The real path of the file that the model calls `name`, or that its side file `named_in` does.
    pub fn find(&mut self, name: &str, named_in: Option<&Path>) -> Result<PathBuf, Cause> {
        let found = match &mut self.references {
            Some(references) => references.find(name, named_in, &mut self.warnings),
            None => Err("is not read, since a model loaded from bytes follows no references".into()),
        };
        found.map_err(|problem| Cause::Reference { name: name.into(), problem })
    }

    /// The bytes at `path`, which [`Self::find`] gave for `name`.
    pub fn read_found(&mut self, name: &str, path: &Path) -> Result<Vec<u8>, Cause> {
        self.inputs.add(path);
        let read = Source::open(path, &mut self.budget).and_then(|source| Ok(source.all()?.into_owned()));
        read.map_err(|cause| match cause {
            Cause::Io(error) => {
                Cause::Reference { name: name.into(), problem: format!("cannot be read: {error}") }
            }
            other => other,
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
