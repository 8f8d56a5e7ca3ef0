//! The options of turntables and data sets.

use std::path::PathBuf;

use clap::value_parser;
use rastrum_capture::{
    Aim, Channels, OutputPattern, Product, RenderJob, Spread, camera_files, read_cameras_sized, words,
};
use rastrum_io::Limits;

use crate::shot::{MOST_FRAMES, Shot};
use crate::{Outcome, terminal};

#[derive(Default, PartialEq, clap::Args)]
#[command(next_help_heading = "Turntables and data sets")]
pub struct Series {
    /// Circle the model in N frames: a looping .gif, .png or .webp, or pictures numbered by {frame}
    #[arg(long, value_name = "N", value_parser = value_parser!(u32).range(1..=MOST_FRAMES))]
    #[arg(conflicts_with_all = ["camera", "position", "target"])]
    turntable: Option<u32>,
    /// The turntable's frames a second [default: 30]
    #[arg(long, value_name = "N", requires = "turntable", value_parser = value_parser!(u16).range(1..=1000))]
    fps: Option<u16>,
    /// Write a data set into the output folder: N views from all round, or on a ring with --elevation
    #[arg(long, value_name = "N", value_parser = value_parser!(u32).range(1..=MOST_FRAMES))]
    #[arg(conflicts_with_all = ["camera", "position", "target", "turntable"])]
    views: Option<u32>,
    /// Keep those views above the horizon
    #[arg(long, requires = "views", conflicts_with = "elevation")]
    hemisphere: bool,
    /// Move each of those views at random, by up to this much
    #[arg(long, value_name = "DEGREES", requires = "views", value_parser = words::jitter)]
    jitter: Option<f64>,
    /// Write a data set through these cameras, or with --camera one picture: our JSON, NeRF's, or COLMAP's folder
    #[arg(long, value_name = "PATH")]
    #[arg(conflicts_with_all = ["views", "view", "turntable", "azimuth", "elevation", "position", "target"])]
    #[arg(conflicts_with_all = ["orthographic", "fov", "margin"])]
    cameras: Option<PathBuf>,
    /// Light each view of a data set at random, and record how
    #[arg(long)]
    random_lights: bool,
    /// What --jitter and --random-lights start from [default: 0]
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    /// Add each view's depth along the view axis. This and the following each make a data set
    #[arg(long)]
    depth: bool,
    /// Add its depth as a 16-bit PNG, with so many steps to a unit [default: 1000 if that suits the scene]
    #[arg(long, value_name = "SCALE", value_parser = words::depth_scale, require_equals = true)]
    depth_png: Option<Option<f64>>,
    /// Add its normals, in the model's coordinates
    #[arg(long)]
    normals: bool,
    /// Add its object ids
    #[arg(long)]
    ids: bool,
    /// Add its triangles' numbers
    #[arg(long)]
    faces: bool,
    /// Add the weights of those triangles' corners
    #[arg(long)]
    barycentrics: bool,
    /// Add its mask, as a PNG
    #[arg(long)]
    mask: bool,
    /// Add the cameras as NeRF's transforms.json
    #[arg(long)]
    nerf: bool,
    /// Add the cameras as COLMAP's text model
    #[arg(long)]
    colmap: bool,
}

impl Series {
    /// The files that the options read.
    pub fn inputs(&self) -> Vec<PathBuf> {
        self.cameras.as_deref().map(camera_files).unwrap_or_default()
    }

    /// Gives `job` the cameras and the product of a turntable or data set, if one is asked for.
    pub fn apply(
        &self,
        job: &mut RenderJob,
        shot: &Shot,
        output: &OutputPattern,
        limits: &Limits,
    ) -> Outcome {
        let (aiming, seed) = (&shot.aiming, self.seed.unwrap_or_default());
        if let Some(count) = self.turntable.or(self.views) {
            if job.aim.count() > 1 {
                terminal::usage_error("a circle of views starts from one side: give --view just one");
            }
            let spread = match self.hemisphere {
                _ if self.turntable.is_some() || aiming.elevation.is_some() => Spread::Ring,
                true => Spread::Hemisphere,
                false => Spread::Sphere,
            };
            job.aim = Aim::Around(spread.viewpoints(
                aiming.viewpoint(),
                count as usize,
                self.jitter.unwrap_or_default().to_radians(),
                seed,
            ));
        } else if let Some(path) = &self.cameras {
            let mut views = read_cameras_sized(path, shot.size, limits)?;
            if let Some(wanted) = &aiming.camera {
                let (view, last) =
                    (wanted.parse().ok().and_then(|number: usize| views.get(number)), views.len() - 1);
                views = vec![*view.ok_or(format!(
                    "{}: there is no view {wanted}: the file has 0 to {last}",
                    path.display()
                ))?];
            }
            job.aim = Aim::Given(views);
        }
        let Self { depth, normals, ids, faces, barycentrics, mask, nerf, colmap, .. } = *self;
        let channels = Channels {
            depth,
            normals,
            ids,
            faces,
            barycentrics,
            mask,
            depth_png: self.depth_png.is_some(),
            nerf,
            colmap,
        };
        (job.random_lights, job.depth_scale) = (self.random_lights.then_some(seed), self.depth_png.flatten());
        let has_all_cameras = self.cameras.is_some() && aiming.camera.is_none();
        if self.views.is_some() || has_all_cameras || self.random_lights || channels != Channels::default() {
            job.product = Product::DataSet(channels);
        } else if self.turntable.is_some() && !output.numbers_frames() {
            job.product = Product::Animation { frames_per_second: self.fps.unwrap_or(30) };
        }
        Ok(())
    }
}
