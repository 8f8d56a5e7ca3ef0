//! The state of one load.

use std::collections::HashSet;
use std::fmt::Display;
use std::io;
use std::path::Path;

use rastrum_math::{Allowance, vec4};
use rastrum_scene::{Image, ImageSource, Material, MeshId};

use super::{EncodedImage, Entry, Resolver, references};
use crate::error::Warnings;
use crate::limits::Budget;
use crate::{Cause, Limit, Limits};

/// The material of a surface of which the file says nothing: light grey, slightly glossy plastic.
pub fn plain_material() -> Material {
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
    pub allowance: Allowance,
    /// What the file holds but its scene does not. A picture is right without it, so only a conversion names it.
    pub unkept: Warnings,
    /// The meshes of which the file does not say if they are smooth or flat, unless that has been guessed.
    pub undecided: HashSet<MeshId>,
    resolver: Option<&'a mut dyn Resolver>,
}

impl<'a> Loader<'a> {
    pub fn new(
        limits: Limits,
        allowance: &Allowance,
        resolver: Option<&'a mut dyn Resolver>,
    ) -> Result<Self, Cause> {
        let (mut budget, (warnings, unkept, undecided)) = (Budget::new(limits), Default::default());
        (budget.cancel, budget.memory) = (allowance.cancel.clone(), allowance.memory.reserve(0)?);
        Ok(Self { budget, warnings, allowance: allowance.clone(), unkept, undecided, resolver })
    }

    pub fn warn(&mut self, message: impl Display) {
        self.warnings.add(message);
    }

    /// The file that the model calls `name`, or that its side file `named_in` does.
    pub fn find(&mut self, name: &str, named_in: Option<&Path>) -> Result<Entry, Cause> {
        self.budget.check_time()?;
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
        read.map_err(|error| match error.kind() {
            io::ErrorKind::OutOfMemory => error.into(),
            _ => Cause::Reference { name: name.into(), problem: format!("cannot be read: {error}") },
        })
    }

    /// An image over the bytes of a picture file, which counts against the texture limits.
    pub fn image(&mut self, name: &str, file: Vec<u8>) -> Result<Image, Cause> {
        let damaged = |cause| match cause {
            Cause::Invalid(cause) => Cause::invalid(format_args!("\"{name}\" cannot be decoded: {cause}")),
            other => other,
        };
        let source = Cause::of_panic(|| EncodedImage::new(file)).flatten().map_err(damaged)?;
        let (has_end, image) = (source.has_end(), self.admit_image(name, source)?);
        if !has_end {
            // Found out now, its materials come out just as if it were missing.
            image
                .source()
                .decode_rows(&self.allowance, &mut |_| Ok(()))
                .map_err(|error| damaged(error.into()))?;
        }
        Ok(image)
    }

    /// An image over `source`, which counts against the texture limits.
    pub fn admit_image(&mut self, name: &str, source: impl ImageSource + 'static) -> Result<Image, Cause> {
        let size = source.size().as_u64vec2();
        self.budget.limits.check(Limit::TextureSide, size.max_element())?;
        self.budget.spend(Limit::Texels, size.element_product())?;
        Ok(Image::new(name, source))
    }

    /// Turns the failure of a `part` that the model can do without, such as a "texture", into a warning.
    /// A limit, and a lack of time or memory, stay errors.
    pub fn optional<T>(&mut self, part: &str, result: Result<T, Cause>) -> Result<Option<T>, Cause> {
        match result {
            Ok(value) => Ok(Some(value)),
            Err(cause)
                if matches!(cause, Cause::Limit { .. } | Cause::Cancelled) || cause.is_out_of_memory() =>
            {
                Err(cause)
            }
            Err(cause) => {
                self.warn(format_args!("{part} {cause}"));
                Ok(None)
            }
        }
    }
}
