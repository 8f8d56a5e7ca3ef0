//! Meshes from arrays, and their materials. Each is kept as a scene of one object.

use bytemuck::{Pod, cast_slice, zeroed_vec};
use numpy::{PyReadonlyArray2, PyReadonlyArray3, PyUntypedArrayMethods};
use pyo3::prelude::*;
use rastrum_capture::words;
use rastrum_io::{Cause, Limit, Limits, plain_material};
use rastrum_math::memory::prefer_huge_pages;
use rastrum_math::{DAffine3, Vec3, Vec4, srgb_to_linear, uvec2};
use rastrum_mesh::{Indices, Mesh, Topology};
use rastrum_scene::{AlphaMode, Image, Material, Pixels};

use crate::scene::{Model, Scene};
use crate::threads::run;
use crate::{checked, raised};

/// The fields of Python's `Material`. Colours are sRGB.
#[derive(FromPyObject)]
#[pyo3(from_item_all)]
pub struct Finish {
    color: Option<[f32; 4]>,
    emissive: [f32; 4],
    metallic: f32,
    roughness: f32,
    transmission: f32,
    ior: f32,
    clearcoat: f32,
    double_sided: bool,
    unlit: bool,
}

fn linear([red, green, blue, alpha]: [f32; 4]) -> Vec4 {
    Vec3::from([red, green, blue].map(srgb_to_linear)).extend(alpha)
}

/// `numbers` as vectors or the like, in memory that is quick to fill and to read at random.
fn copied<T: Pod>(numbers: &[impl Pod]) -> Vec<T> {
    let mut copy = zeroed_vec(size_of_val(numbers) / size_of::<T>());
    prefer_huge_pages(&mut copy);
    copy.copy_from_slice(cast_slice(numbers));
    copy
}

pub fn scene_of(mesh: Mesh) -> Scene {
    let mut scene = rastrum_scene::Scene::default();
    let (mesh, material) = (scene.add_mesh(mesh), scene.add_material(plain_material()));
    scene.place("", mesh, material, DAffine3::IDENTITY);
    scene.into()
}

/// The width of `indices` tells points, lines and triangles apart. An array that is not given is empty.
#[pyfunction]
pub fn mesh(
    py: Python,
    positions: PyReadonlyArray2<f32>,
    indices: PyReadonlyArray2<u32>,
    normals: PyReadonlyArray2<f32>,
    colors: PyReadonlyArray2<f32>,
    uvs: PyReadonlyArray2<f32>,
    smooth: bool,
) -> PyResult<Scene> {
    let (topology, indices) = match indices.shape()[1] {
        3 => (Topology::Triangles, Indices::narrowed(copied(indices.as_slice()?))),
        2 => (Topology::Lines, Indices::narrowed(copied(indices.as_slice()?))),
        _ => (Topology::Points, Indices::None),
    };
    let mut mesh = Mesh {
        normals: copied(normals.as_slice()?),
        colors: cast_slice(colors.as_slice()?).iter().copied().map(linear).collect(),
        uvs: copied(uvs.as_slice()?),
        ..Mesh::new(topology, copied(positions.as_slice()?), indices)
    };
    run(py, |_| {
        mesh.validate().map_err(Cause::invalid)?;
        mesh.normals.iter_mut().for_each(|normal| *normal = normal.normalize_or_zero());
        if smooth && topology == Topology::Triangles && mesh.normals.is_empty() {
            mesh.compute_smooth_normals();
        }
        Ok(scene_of(mesh))
    })
}

/// Gives a new mesh its material, and its texture of three or four channels.
#[pyfunction]
pub fn paint(
    py: Python,
    mesh: &Scene,
    finish: Finish,
    texture: Option<PyReadonlyArray3<u8>>,
) -> PyResult<()> {
    let pixels = texture.map(|texture| {
        let [height, width, channels] = [0, 1, 2].map(|axis| texture.shape()[axis]);
        Limits::default().check(Limit::TextureSide, height.max(width) as u64).map_err(raised)?;
        PyResult::Ok(Pixels {
            size: uvec2(width as u32, height as u32),
            has_alpha: channels == 4,
            bytes: texture.as_slice()?.into(),
        })
    });
    let pixels = pixels.transpose()?;
    mesh.change(py, |Model { scene, .. }| {
        let colors = || scene.meshes().flat_map(|mesh| &mesh.colors);
        let own = if pixels.is_some() || colors().next().is_some() {
            Vec4::ONE
        } else {
            plain_material().base_color
        };
        let base_color = finish.color.map_or(own, linear);
        let has_holes = pixels
            .as_ref()
            .is_some_and(|pixels| pixels.has_alpha && pixels.texels().any(|texel| texel[3] < u8::MAX));
        let is_faint = has_holes || colors().chain([&base_color]).any(|color| color.w < 1.0);
        let Finish { metallic, roughness, transmission, ior, clearcoat, double_sided, unlit, .. } = finish;
        scene.materials[0] = Material {
            base_color,
            base_color_map: pixels.map(|pixels| scene.add_image(Image::new("texture", pixels)).into()),
            alpha_mode: if is_faint { AlphaMode::Blend } else { AlphaMode::Opaque },
            emissive: linear(finish.emissive).truncate(),
            metallic,
            roughness,
            transmission,
            ior,
            clearcoat,
            double_sided,
            unlit,
            ..Material::default()
        };
    })
}

#[pyfunction]
pub fn parse_color(name: &str, text: &str) -> PyResult<[u32; 4]> {
    Ok(checked(name, text, words::color)?.map(u32::from))
}
