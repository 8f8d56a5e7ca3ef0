//! The names and formats of a job's files.

use std::path::{Path, PathBuf};

use rastrum_io::{AnimationFormat, Cause, Error, PictureFormat, is_standard_stream};

use crate::{OutputPattern, Product, RenderJob};

impl RenderJob {
    /// `path`, or a name in its stead whose extension tells the format to write there.
    pub fn format_name(&self, path: &Path) -> PathBuf {
        match &self.format {
            Some(extension) => path.with_file_name(format!("picture.{extension}")),
            None if is_standard_stream(path) => "picture.png".into(),
            None => path.into(),
        }
    }

    pub(crate) fn picture_format(&self, path: &Path) -> Result<PictureFormat, Error> {
        PictureFormat::of_path(self.format_name(path))
    }

    /// Refuses an output whose name does not suit the product.
    pub(crate) fn check(&self, output: &OutputPattern) -> Result<(), Error> {
        let path = output.path(0, 1);
        let refuse = |message: &str| Err(Cause::invalid(message).in_file(&path));
        output.check().map_err(|cause| cause.in_file(&path))?;
        let (is_animation, picture) =
            (AnimationFormat::of_path(self.format_name(&path)).is_ok(), self.picture_format(&path));
        match self.product {
            product
                if output.names_views() && (product != Product::Pictures || self.aim.sides().is_empty()) =>
            {
                refuse("{view} is for separate pictures from named sides, such as front and top")
            }
            Product::Pictures
                if self.aim.count() > 1 && !output.numbers_frames() && !output.names_views() =>
            {
                refuse("several pictures need {frame} in their name")
            }
            Product::Sheet if matches!(picture, Ok(PictureFormat::Exr)) => {
                refuse("a sheet cannot be OpenEXR; for separate pictures, put {view} in the name")
            }
            Product::Pictures | Product::Sheet => picture.map(drop),
            Product::Animation { .. } if is_animation => Ok(()),
            Product::Animation { .. } => refuse(
                "an animation must be .gif, .png, .apng or .webp; for numbered pictures, put {frame} in the name",
            ),
            Product::DataSet(_) if output.numbers_frames() || is_animation || picture.is_ok() => refuse(
                "a data set's output is the folder for its files, without {frame} or a picture's extension",
            ),
            Product::DataSet(_) if path.is_file() => {
                refuse("a data set's output is a folder, but this is a file")
            }
            Product::DataSet(_) => Ok(()),
        }
    }

    /// Every file that [`Self::save`] writes.
    pub(crate) fn paths(&self, output: &OutputPattern) -> Vec<PathBuf> {
        let count = self.aim.count();
        let name = |nth: usize| self.aim.sides().get(nth).map_or("", |side| side.name());
        match self.product {
            Product::Pictures => (0..count).map(|nth| output.for_view(name(nth)).path(nth, count)).collect(),
            Product::Sheet | Product::Animation { .. } => vec![output.path(0, 1)],
            Product::DataSet(channels) => channels.paths(&output.path(0, 1), count),
        }
    }
}
