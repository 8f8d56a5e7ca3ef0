//! From the meshes of an OBJ, STL or PLY file to a scene.

use std::collections::HashMap;
use std::path::Path;

use rastrum_math::{DAffine3, Vec4, vec4};
use rastrum_mesh::Topology;
use rastrum_scene::{AlphaMode, Material, Object, Part, Scene, Up};

use crate::formats::mtl::Libraries;
use crate::geometry::{MaterialSource, Model, Piece};
use crate::loading::textures::Textures;
use crate::loading::{Loader, plain_material};
use crate::parallel::map_blocks;
use crate::{Cause, Format, LoadOptions};

/// Faces that meet at a smaller angle than this are taken for one curved surface.
const CREASE_DEGREES: f32 = 40.0;
/// Past this many triangles, facets are about as small as pixels, and smoothing would only cost time.
const MOST_SMOOTHED: usize = 200_000;

pub(super) fn import(
    mut model: Model,
    format: Format,
    path: Option<&Path>,
    options: &LoadOptions,
    loader: &mut Loader,
) -> Result<Scene, Cause> {
    if options.guess_normals {
        guess_normals(&mut model.pieces);
    }
    let mut scene = Scene::default();
    scene.up = if format == Format::Stl { Up::Z } else { Up::Y };
    let libraries = Libraries::read(&model.libraries, loader)?;
    let mut textures = Textures::default();
    // MeshLab writes this for the model's own name.
    let stem = path.and_then(Path::file_stem).unwrap_or_default().to_string_lossy();

    let transform = DAffine3::from_translation(model.origin);
    let mut objects: Vec<_> =
        model.objects.into_iter().map(|name| Object { name, transform, ..Object::default() }).collect();
    let mut materials = HashMap::new();
    for Piece { object, material_source, mut mesh, .. } in model.pieces {
        // One colour throughout is what an exporter writes when the texture alone is meant.
        if matches!(material_source, MaterialSource::Texture(_))
            && mesh.colors.windows(2).all(|pair| pair[0] == pair[1])
        {
            mesh.colors = Vec::new();
        }
        let key = (material_source, !mesh.colors.is_empty(), mesh.colors.iter().any(|color| color.w < 1.0));
        let material = match materials.get(&key) {
            Some(&material) => material,
            None => {
                let (material_source, has_colors, has_alpha) = &key;
                let mut material = match material_source {
                    MaterialSource::Plain => plain_material(),
                    MaterialSource::Material(name) => libraries.material(name, &mut textures, loader)?,
                    MaterialSource::Texture(name) => {
                        let image = textures.file(&name.replace("<this>", &stem), None, loader)?;
                        Material { base_color_map: image.map(Into::into), ..plain_material() }
                    }
                };
                if *has_colors || material.base_color_map.is_some() {
                    material.base_color = without_grey(material.base_color);
                }
                if *has_alpha {
                    material.alpha_mode = AlphaMode::Blend;
                }
                *materials.entry(key).or_insert(scene.add_material(material))
            }
        };
        objects[object].parts.push(Part { mesh: scene.add_mesh(mesh), material });
    }
    objects.retain(|object| !object.parts.is_empty());
    scene.objects = objects;
    scene.images = textures.into_images();
    Ok(scene)
}

/// White in place of a grey or black, which exporters leave behind when a texture or vertex colours take over.
fn without_grey(color: Vec4) -> Vec4 {
    let rgb = color.truncate();
    if rgb.min_element() == rgb.max_element() { vec4(1.0, 1.0, 1.0, color.w) } else { color }
}

fn guess_normals(pieces: &mut [Piece]) {
    let open = pieces.iter_mut().filter(|piece| piece.may_be_smooth).map(|piece| &mut piece.mesh);
    let meshes: Vec<_> =
        open.filter(|mesh| mesh.topology == Topology::Triangles && mesh.normals.is_empty()).collect();
    if meshes.iter().map(|mesh| mesh.primitive_count()).sum::<usize>() <= MOST_SMOOTHED {
        map_blocks(meshes, |mesh| mesh.compute_creased_normals(CREASE_DEGREES.to_radians()));
    }
}
