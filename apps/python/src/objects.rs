//! Reading and changing the objects of a scene, by their indices.

use bytemuck::{cast_slice, pod_collect_to_vec};
use numpy::{PyArray1, PyReadonlyArray2};
use pyo3::prelude::*;
use rastrum_io::Cause;
use rastrum_math::{DAffine3, DMat4, Vec3};
use rastrum_mesh::Mesh;

use crate::raised;
use crate::scene::{Model, Scene};
use crate::threads::wait;

/// A matrix, in rows.
type Rows = [[f64; 4]; 4];

fn rows(pose: &DAffine3) -> Rows {
    DMat4::from(*pose).transpose().to_cols_array_2d()
}

fn affine(rows: &Rows) -> DAffine3 {
    DAffine3::from_mat4(DMat4::from_cols_array_2d(rows).transpose())
}

/// The meshes of an object, in order.
fn meshes(scene: &rastrum_scene::Scene, object: usize) -> impl Iterator<Item = &Mesh> {
    scene.objects[object].parts.iter().map(|part| scene.mesh(part.mesh))
}

/// Those of `count` objects from `first` on; or of so many lights.
#[pyfunction]
pub fn poses(py: Python, scene: &Scene, first: usize, count: usize, of_lights: bool) -> PyResult<Vec<Rows>> {
    wait(py, || {
        let scene = &scene.read().scene;
        Ok(match of_lights {
            true => scene.lights.iter().skip(first).take(count).map(|light| rows(&light.pose)).collect(),
            false => {
                scene.objects.iter().skip(first).take(count).map(|object| rows(&object.transform)).collect()
            }
        })
    })
}

/// Puts objects and lights, each from an index on, at `pose` times their own poses, which are 16 numbers each.
#[pyfunction]
pub fn place(
    py: Python,
    scene: &Scene,
    pose: Rows,
    objects: (usize, PyReadonlyArray2<f64>),
    lights: (usize, PyReadonlyArray2<f64>),
) -> PyResult<()> {
    let placed = |(first, own): (usize, PyReadonlyArray2<f64>)| {
        PyResult::Ok((
            first,
            Vec::from_iter(cast_slice(own.as_slice()?).iter().map(|own| affine(&pose) * affine(own))),
        ))
    };
    let (objects, lights) = (placed(objects)?, placed(lights)?);
    scene.change(py, |Model { scene, .. }| {
        scene
            .objects
            .iter_mut()
            .skip(objects.0)
            .zip(objects.1)
            .for_each(|(object, pose)| object.transform = pose);
        scene
            .lights
            .iter_mut()
            .skip(lights.0)
            .zip(lights.1)
            .for_each(|(light, pose)| *light = light.placed(pose));
    })
}

#[pyfunction]
pub fn hidden(py: Python, scene: &Scene, first: usize, count: usize) -> PyResult<Vec<bool>> {
    wait(py, || {
        Ok(scene.read().scene.objects.iter().skip(first).take(count).map(|object| object.hidden).collect())
    })
}

#[pyfunction]
pub fn set_hidden(py: Python, scene: &Scene, first: usize, hidden: Vec<bool>) -> PyResult<()> {
    scene.change(py, |model| {
        model
            .scene
            .objects
            .iter_mut()
            .skip(first)
            .zip(hidden)
            .for_each(|(object, hidden)| object.hidden = hidden)
    })
}

/// The coordinates of an object's vertices, through all its parts.
#[pyfunction]
pub fn vertices<'py>(py: Python<'py>, scene: &Scene, object: usize) -> PyResult<Bound<'py, PyArray1<f32>>> {
    let all = wait(py, || {
        Ok(meshes(&scene.read().scene, object)
            .flat_map(|mesh| cast_slice(&mesh.positions))
            .copied()
            .collect())
    })?;
    Ok(PyArray1::from_vec(py, all))
}

/// Three of those vertices for each primitive. A line or a point repeats its last.
#[pyfunction]
pub fn primitives<'py>(py: Python<'py>, scene: &Scene, object: usize) -> PyResult<Bound<'py, PyArray1<i64>>> {
    let all = wait(py, || {
        let (mut all, mut first) = (Vec::new(), 0);
        for mesh in meshes(&scene.read().scene, object) {
            let count = mesh.topology.corners();
            let corners = (0..mesh.primitive_count())
                .flat_map(|nth| [0, 1, 2].map(|corner| nth * count + corner.min(count - 1)));
            all.extend(corners.map(|corner| first + i64::from(mesh.index(corner))));
            first += mesh.positions.len() as i64;
        }
        Ok(all)
    })?;
    Ok(PyArray1::from_vec(py, all))
}

#[pyfunction]
pub fn move_vertices(
    py: Python,
    scene: &Scene,
    object: usize,
    positions: PyReadonlyArray2<f32>,
    normals: PyReadonlyArray2<f32>,
) -> PyResult<()> {
    let (positions, normals): (Vec<Vec3>, Vec<Vec3>) =
        (pod_collect_to_vec(positions.as_slice()?), pod_collect_to_vec(normals.as_slice()?));
    scene
        .change(py, |model| model.scene.move_vertices(object, &positions, &normals))?
        .map_err(|error| raised(Cause::invalid(error)))
}
