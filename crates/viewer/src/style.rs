//! What the user has changed about the look. It carries over from one model to the next.

use rastrum_scene::{Samples, Settings, Shading, TextureFilter};

/// Something that a key switches, or steps through the values of.
#[derive(Clone, Copy, PartialEq)]
pub enum Switch {
    Edges,
    Grid,
    Axes,
    AntiAliasing,
    Shading,
    Normals,
    Culling,
    TextureFilter,
}

/// `None` leaves a setting as the subject has it.
#[derive(Default)]
pub struct Style {
    pub has_grid: bool,
    pub has_axes: bool,
    has_edges: Option<bool>,
    samples: Option<Samples>,
    shading: Option<Shading>,
    shows_normals: bool,
    double_sided: Option<bool>,
    texture_filter: Option<TextureFilter>,
}

impl Style {
    /// The subject's `own` settings, with the user's changes.
    pub fn applied_to(&self, own: Settings) -> Settings {
        Settings {
            edges: self
                .has_edges
                .map_or(own.edges, |has| has.then_some(own.edges.unwrap_or(Settings::EDGE_COLOR))),
            samples: self.samples.unwrap_or(own.samples),
            shading: if self.shows_normals { Shading::Normals } else { self.shading.unwrap_or(own.shading) },
            double_sided: self.double_sided.or(own.double_sided),
            texture_filter: self.texture_filter.or(own.texture_filter),
            ..own
        }
    }

    pub fn advance(&mut self, switch: Switch, own: Settings) {
        let now = self.applied_to(own);
        match switch {
            Switch::Edges => self.has_edges = Some(now.edges.is_none()),
            Switch::Grid => self.has_grid ^= true,
            Switch::Axes => self.has_axes ^= true,
            Switch::AntiAliasing => self.samples = Some(after(now.samples, &[Samples::One, Samples::Four])),
            Switch::Shading => {
                self.shading =
                    Some(after(now.shading, &[Shading::Pbr, Shading::HalfLambert, Shading::Unlit]));
                self.shows_normals = false;
            }
            Switch::Normals => self.shows_normals ^= true,
            Switch::Culling => self.double_sided = after(self.double_sided, &[None, Some(true), Some(false)]),
            Switch::TextureFilter => {
                use TextureFilter::{Bilinear, Nearest, Trilinear};
                self.texture_filter =
                    after(self.texture_filter, &[None, Some(Nearest), Some(Bilinear), Some(Trilinear)]);
            }
        }
    }

    /// How `switch` is set, in words.
    pub fn describe(&self, switch: Switch, own: Settings) -> &'static str {
        let now = self.applied_to(own);
        let on_if = |is_on| if is_on { "on" } else { "off" };
        match switch {
            Switch::Edges => on_if(now.edges.is_some()),
            Switch::Grid => on_if(self.has_grid),
            Switch::Axes => on_if(self.has_axes),
            Switch::AntiAliasing => on_if(now.samples != Samples::One),
            Switch::Normals => on_if(now.shading == Shading::Normals),
            Switch::Shading => match now.shading {
                Shading::Pbr => "PBR",
                Shading::HalfLambert => "half-Lambert",
                Shading::Unlit => "unlit",
                _ => "normals",
            },
            Switch::Culling => match now.double_sided {
                None => "by material",
                Some(true) => "none",
                Some(false) => "all back faces",
            },
            Switch::TextureFilter => match now.texture_filter {
                None => "by material",
                Some(TextureFilter::Nearest) => "nearest",
                Some(TextureFilter::Bilinear) => "bilinear",
                Some(_) => "trilinear",
            },
        }
    }
}

/// What follows `value` in the ring of `values`, or the first if it is not among them.
fn after<T: Copy + PartialEq>(value: T, values: &[T]) -> T {
    values[values.iter().position(|&other| other == value).map_or(0, |at| (at + 1) % values.len())]
}
