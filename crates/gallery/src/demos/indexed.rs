//! Index buffers, drawn straight with the rasterizer and a shader of two closures.

use rastrum_mesh::shapes::Cube;
use rastrum_raster::Topology;
use rastrum_raster::prelude::*;

use crate::{Demo, Result, paint};

struct Vertex {
    position: Vec3,
    color: [f32; 3],
}

const VERTICES: [Vertex; 5] = [
    Vertex { position: vec3(-1.3, 1.5, 0.0), color: [1.0, 0.2, 0.2] },
    Vertex { position: vec3(1.3, 1.5, 0.0), color: [0.2, 1.0, 0.2] },
    Vertex { position: vec3(0.0, 0.0, 0.0), color: [1.0, 1.0, 1.0] },
    Vertex { position: vec3(-1.3, -1.5, 0.0), color: [0.2, 0.4, 1.0] },
    Vertex { position: vec3(1.3, -1.5, 0.0), color: [1.0, 0.8, 0.1] },
];

/// The two triangles share the vertex in the middle.
const INDICES: [u16; 6] = [0, 2, 1, 2, 3, 4];

#[derive(Default)]
pub struct Indexed {
    rasterizer: Rasterizer,
}

/// Moves each vertex by `to_clip`, and gives each pixel the blend of its vertices' colours.
fn colored(to_clip: Mat4) -> impl Shader<Vertex = Vertex> {
    ScalarShader::new(
        move |vertex: &Vertex| (to_clip * vertex.position.extend(1.0), vertex.color),
        |color| Vec3::from(color).extend(1.0),
    )
}

impl Demo for Indexed {
    fn update(&mut self, _seconds: f64) -> Result {
        Ok(())
    }

    fn draw(&mut self, target: Target<'_>) -> Result {
        let size = target.size();
        let height = (8.0 * f64::from(size.y) / f64::from(size.x)).max(4.5);
        let to_clip = Projection::Orthographic { height, near: -2.0, far: 2.0 }.matrix(size).as_mat4();
        let left = to_clip * Mat4::from_translation(vec3(-2.0, 0.0, 0.0));
        let turn = Mat4::from_rotation_x(30_f32.to_radians()) * Mat4::from_rotation_y(-30_f32.to_radians());
        let right = to_clip * Mat4::from_translation(vec3(1.8, 0.0, 0.0)) * turn;

        // Each quad is a polyline that returns to its first corner.
        let corners = Cube::CORNERS.map(|position| Vertex { position, color: [1.0; 3] });
        let polylines = Cube::QUADS.map(|[a, b, c, d]| [a, b, c, d, a]);
        let strip = State { topology: Topology::LineStrip, line_width: 2.0, ..State::default() };

        let mut draws = vec![Draw::new(colored(left), &VERTICES).indices(&INDICES)];
        draws.extend(
            polylines.iter().map(|line| Draw::new(colored(right), &corners).indices(line).state(strip)),
        );
        let pass = Pass::new(target.with_srgb(false)).clear(paint::srgb(paint::BACKGROUND).extend(1.0));
        Ok(self.rasterizer.render(pass.samples(Samples::Four), &draws)?)
    }

    fn triangles(&self) -> u64 {
        INDICES.len() as u64 / 3
    }

    fn is_still(&self) -> bool {
        true
    }
}
