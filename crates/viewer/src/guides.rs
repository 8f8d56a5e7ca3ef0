//! The grid and the axes.

use std::sync::Arc;

use rastrum_math::{DAffine3, DVec3, UVec2, Vec3, srgb_byte_to_linear};
use rastrum_mesh::{Indices, Mesh, Topology};
use rastrum_scene::{Framing, Material, Scene};

const AXES: [(&str, [u8; 3]); 3] = [("X", [255, 90, 90]), ("Y", [110, 220, 90]), ("Z", [90, 160, 255])];
const GRID_COLOR: [u8; 3] = [88, 101, 115];
/// The colour of every tenth line.
const MAJOR_COLOR: [u8; 3] = [132, 145, 159];

/// Lines that suit the size and place of one scene.
#[derive(Default)]
pub struct Guides {
    pub lines: Arc<Scene>,
    /// Where each axis ends, with its name and colour.
    pub tips: Vec<(DVec3, &'static str, [u8; 3])>,
    /// The side of the grid's squares.
    pub spacing: f64,
}

impl Guides {
    pub fn new(scene: &Scene, has_grid: bool, has_axes: bool) -> Self {
        let mut guides = Self::default();
        if !(has_grid || has_axes) {
            return guides;
        }
        let bounds = scene.fit(&[], &Framing::default(), UVec2::ONE).bounds;
        let (up, radius) = (scene.up.vector(), bounds.radius());
        let spacing = 10_f64.powf((radius / 2.0).log10().floor());
        // Just below the scene, so that it does not fight with a floor.
        let drop = bounds.size().dot(up.abs()) / 2.0 + radius / 1000.0;
        let foot = bounds.center() - up * drop;
        let cell = (foot / spacing).round();
        let middle = (cell * spacing).reject_from_normalized(up) + foot.project_onto_normalized(up);
        guides.spacing = spacing;
        if has_grid {
            let reach = (1.5 * radius / spacing).ceil().min(40.0) as i32;
            let flat = |axis: &usize| up[*axis] == 0.0;
            for (across, along) in (0..3).filter(flat).zip((0..3).filter(flat).rev()) {
                let half = DVec3::AXES[along] * f64::from(reach) * spacing;
                for nth in (-reach..=reach).map(f64::from) {
                    let color = if (cell[across] + nth) % 10.0 == 0.0 { MAJOR_COLOR } else { GRID_COLOR };
                    guides.add_line(middle + DVec3::AXES[across] * nth * spacing - half, 2.0 * half, color);
                }
            }
        }
        if has_axes {
            let origin = if bounds.center().length() < 2.0 * radius {
                DVec3::ZERO
            } else {
                middle + up * radius / 1000.0
            };
            for (axis, (name, color)) in DVec3::AXES.into_iter().zip(AXES) {
                let offset = axis * (axis.dot(bounds.max - origin).max(0.0) + radius / 3.0);
                guides.add_line(origin, offset, color);
                guides.tips.push((origin + offset, name, color));
            }
        }
        guides
    }

    /// Each line is an object, whose place in the world is kept in double precision.
    fn add_line(&mut self, start: DVec3, offset: DVec3, color: [u8; 3]) {
        let base_color = Vec3::from(color.map(srgb_byte_to_linear)).extend(1.0);
        let lines = Arc::make_mut(&mut self.lines);
        let material = lines.add_material(Material { base_color, ..Material::default() });
        let mesh = lines.add_mesh(Mesh::new(Topology::Lines, [Vec3::ZERO, offset.as_vec3()], Indices::None));
        lines.place("", mesh, material, DAffine3::from_translation(start));
    }
}
