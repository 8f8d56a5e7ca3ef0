//! Measuring between two points of a model.

use rastrum_math::{Camera, DVec2, DVec3, UVec2};
use rastrum_scene::{Hit, Scene};
use rastrum_window::Frame;

const COLOR: u32 = 0x0066_e0ff;
/// A click this many pixels from a corner of its triangle means that corner.
const SNAP: f64 = 6.0;

/// The points that have been clicked: at most two.
#[derive(Default)]
pub struct Ruler(Vec<DVec3>);

impl Ruler {
    /// Marks the point of `hit`. After two, it starts anew.
    pub fn mark(&mut self, hit: &Hit, scene: &Scene, camera: &Camera, size: UVec2) {
        let object = &scene.objects[hit.object];
        let corners = scene.mesh(object.parts[hit.part].mesh).triangle_positions().nth(hit.triangle);
        let corners =
            corners.into_iter().flatten().map(|corner| object.transform.transform_point3(corner.as_dvec3()));
        let pixel = |point| Some(camera.project(point, size)?.truncate());
        let near = corners.filter_map(|corner| Some((pixel(corner)?.distance(pixel(hit.point)?), corner)));
        let nearest = near.filter(|&(pixels, _)| pixels <= SNAP).min_by(|a, b| a.0.total_cmp(&b.0));
        self.0.drain(..self.0.len() & 2);
        self.0.push(nearest.map_or(hit.point, |(_, corner)| corner));
    }

    /// From the first point to the second, once there are two.
    pub fn span(&self) -> Option<DVec3> {
        Some(self.0.get(1)? - self.0[0])
    }

    /// Draws the points and the line between them, over all else.
    pub fn draw(&self, frame: &mut Frame<'_>, camera: &Camera) {
        let (size, scale) = (frame.size(), frame.scale());
        let ends: Vec<_> =
            self.0.iter().filter_map(|&point| Some(camera.project(point, size)?.truncate())).collect();
        let mut square = |middle: DVec2, side: f64| {
            let [start, end] =
                [-side, side].map(|reach| (middle + reach * scale / 2.0).round().as_uvec2().min(size));
            for y in start.y..end.y {
                frame.pixels()[(y * size.x + start.x) as usize..(y * size.x + end.x) as usize].fill(COLOR);
            }
        };
        ends.iter().for_each(|&end| square(end, 7.0));
        if let [start, end] = ends[..] {
            let steps = start.distance(end).clamp(1.0, 1e5) as u32;
            (0..steps).for_each(|step| square(start.lerp(end, f64::from(step) / f64::from(steps)), 2.0));
        }
    }
}
