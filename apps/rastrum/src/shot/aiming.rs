//! The options that place the camera.

use rastrum_capture::words::{self, finite, point};
use rastrum_capture::{Aim, Side};
use rastrum_math::DVec3;
use rastrum_scene::{Framing, Up, Viewpoint};

use crate::values::one_of;

#[derive(Default, PartialEq, clap::Args)]
#[command(next_help_heading = "Camera")]
pub struct Aiming {
    /// Look from front, back, left, right, top, bottom or iso. Several, with commas, make one sheet
    #[arg(long, value_name = "SIDE", value_delimiter = ',', ignore_case = true, value_parser = one_of(Side::NAMED))]
    #[arg(hide_possible_values = true, help_heading = None, conflicts_with_all = ["azimuth", "elevation", "position", "camera"])]
    view: Vec<Side>,
    /// Degrees round the model, from its front towards the right [default: 35]
    #[arg(long, value_name = "DEGREES", value_parser = finite)]
    azimuth: Option<f64>,
    /// Degrees above the horizon [default: 20]
    #[arg(long, value_name = "DEGREES", value_parser = words::elevation)]
    pub elevation: Option<f64>,
    /// Put the camera at this point, in the model's coordinates
    #[arg(long, value_name = "X,Y,Z", allow_hyphen_values = true, value_parser = point)]
    #[arg(conflicts_with_all = ["azimuth", "elevation", "margin"])]
    position: Option<DVec3>,
    /// With --position, the point that it faces [default: the model's middle]
    #[arg(long, value_name = "X,Y,Z", allow_hyphen_values = true, value_parser = point, requires = "position")]
    #[arg(conflicts_with_all = ["azimuth", "elevation", "margin"])]
    target: Option<DVec3>,
    /// Look through one of the file's cameras, by its number from 0 or its name
    #[arg(long, value_name = "N|NAME")]
    #[arg(conflicts_with_all = ["azimuth", "elevation", "position", "target", "orthographic", "fov", "margin"])]
    pub camera: Option<String>,
    /// Project in parallel, without perspective, as --view does unless --fov is given
    #[arg(long)]
    orthographic: bool,
    /// The vertical field of view [default: 30]
    #[arg(long, value_name = "DEGREES", value_parser = words::fov)]
    fov: Option<f64>,
    /// The fraction of the picture that stays empty at each edge [default: 0.04, or 0.12 with --ground]
    #[arg(long, value_name = "FRACTION", value_parser = words::margin)]
    margin: Option<f64>,
    /// The axis that points up, such as z or -y [default: z for STL and 3MF, y for the rest]
    #[arg(long, value_name = "AXIS", allow_hyphen_values = true, value_parser = words::axis)]
    pub up: Option<Up>,
}

impl Aiming {
    pub fn viewpoint(&self) -> Viewpoint {
        let default = self.view.first().map_or(Viewpoint::default(), |side| side.viewpoint());
        Viewpoint {
            azimuth: self.azimuth.map_or(default.azimuth, f64::to_radians),
            elevation: self.elevation.map_or(default.elevation, f64::to_radians),
        }
    }

    pub fn aim(&self) -> Aim {
        match (&self.camera, self.position) {
            (Some(camera), _) => Aim::Own(camera.clone()),
            (None, Some(eye)) => Aim::From { eye, target: self.target },
            (None, None) if !self.view.is_empty() => {
                let firsts =
                    self.view.iter().enumerate().filter(|&(nth, side)| !self.view[..nth].contains(side));
                Aim::Sides(firsts.map(|(_, &side)| side).collect())
            }
            (None, None) if self.azimuth.or(self.elevation).is_none() => Aim::Best,
            (None, None) => Aim::Around(vec![self.viewpoint()]),
        }
    }

    pub fn framing(&self, has_ground: bool) -> Framing {
        let default = Framing::default();
        Framing {
            fov_y: self.fov.map_or(default.fov_y, f64::to_radians),
            orthographic: self.orthographic || (!self.view.is_empty() && self.fov.is_none()),
            margin: self.margin.unwrap_or(if has_ground { Framing::GROUND_MARGIN } else { default.margin }),
        }
    }
}
