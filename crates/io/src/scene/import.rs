//! From the meshes of an OBJ, STL or PLY file to a scene.

use std::collections::hash_map::Entry;
use std::collections::{HashMap, HashSet};
use std::path::Path;

use rastrum_math::{DAffine3, Vec3, Vec4, vec4};
use rastrum_mesh::{Mesh, Topology};
use rastrum_scene::{AlphaMode, Material, Object, Part, Scene};

use crate::formats::mtl::Libraries;
use crate::geometry::{MaterialSource, Model, Piece, SMOOTHING_BYTES};
use crate::limits::Budget;
use crate::loading::textures::Textures;
use crate::loading::{Loader, plain_material};
use crate::parallel::try_blocks;
use crate::{Cause, Format, LoadOptions};

/// Faces that meet at a smaller angle than this are taken for one curved surface.
const CREASE_DEGREES: f32 = 40.0;
/// A splat that is fainter than this is left out. As a point, it would show far more than it should.
const FAINTEST_SPLAT: f32 = 0.05;

pub(super) fn import(
    mut model: Model,
    format: Format,
    path: Option<&Path>,
    options: &LoadOptions,
    loader: &mut Loader,
) -> Result<Scene, Cause> {
    if options.guess_normals {
        guess_normals(&mut model.pieces, &mut loader.budget)?;
    }
    let mut scene = Scene::default();
    scene.up = format.up().unwrap_or_default();
    let libraries = Libraries::read(&model.libraries, loader)?;
    let mut textures = Textures::default();
    // MeshLab writes this for the model's own name.
    let stem = path.and_then(Path::file_stem).unwrap_or_default().to_string_lossy();

    let transform = DAffine3::from_translation(model.origin);
    let mut objects: Vec<_> =
        model.objects.into_iter().map(|name| Object { name, transform, ..Object::default() }).collect();
    // An exporter that knows only one material may not name it.
    let unnamed = libraries
        .first
        .clone()
        .filter(|_| model.pieces.iter().all(|piece| piece.material_source == MaterialSource::Plain));
    let (mut described, mut materials) = (HashMap::new(), HashMap::new());
    for Piece { object, material_source, mut mesh, may_be_smooth } in model.pieces {
        let source = unnamed.clone().map_or(material_source, MaterialSource::Material);
        let count = described.len();
        let (number, material) = match described.entry(source) {
            Entry::Occupied(known) => known.into_mut(),
            Entry::Vacant(place) => {
                let material = match place.key() {
                    MaterialSource::Plain => plain_material(),
                    MaterialSource::Splats => {
                        Material { alpha_mode: AlphaMode::Mask(FAINTEST_SPLAT), ..plain_material() }
                    }
                    MaterialSource::Material(name) => libraries.material(name, &mut textures, loader)?,
                    MaterialSource::Texture(name) => {
                        let image = textures.file(&name.replace("<this>", &stem), None, loader)?;
                        Material { base_color_map: image.map(Into::into), ..plain_material() }
                    }
                };
                place.insert((count, material))
            }
        };
        // A texture takes over from vertex colours, and either from a grey: exporters leave the older ones behind.
        let is_textured = material.base_color_map.is_some() && !mesh.uvs.is_empty();
        if is_textured && !model.is_literal && !std::mem::take(&mut mesh.colors).is_empty() {
            loader.unkept.add("vertex colours under a texture are left out");
        }
        let is_tint = model.is_literal && !material.name.is_empty();
        let is_replaced = (is_textured || !mesh.colors.is_empty()) && !is_tint;
        let has_alpha =
            material.alpha_mode == AlphaMode::Opaque && mesh.colors.iter().any(|color| color.w < 1.0);
        let material = *materials.entry((*number, is_replaced, has_alpha)).or_insert_with(|| {
            scene.add_material(Material {
                base_color: if is_replaced { without_grey(material.base_color) } else { material.base_color },
                alpha_mode: if has_alpha { AlphaMode::Blend } else { material.alpha_mode },
                ..material.clone()
            })
        });
        let is_undecided = may_be_smooth && mesh.normals.is_empty();
        let mesh = scene.add_mesh(mesh);
        loader.undecided.extend(is_undecided.then_some(mesh));
        objects[object].parts.push(Part { mesh, material });
    }
    objects.retain(|object| !object.parts.is_empty());
    scene.objects = objects;
    scene.images = textures.into_images();
    cull_twins(&mut scene, &mut loader.budget)?;
    Ok(scene)
}

/// White in place of a grey or black.
fn without_grey(color: Vec4) -> Vec4 {
    let rgb = color.truncate();
    if rgb.min_element() == rgb.max_element() { vec4(1.0, 1.0, 1.0, color.w) } else { color }
}

fn guess_normals(pieces: &mut [Piece], budget: &mut Budget) -> Result<(), Cause> {
    let open = pieces.iter_mut().filter(|piece| piece.may_be_smooth).map(|piece| &mut piece.mesh);
    let meshes: Vec<_> =
        open.filter(|mesh| mesh.topology == Topology::Triangles && mesh.normals.is_empty()).collect();
    budget.memory.grow(meshes.iter().map(|mesh| SMOOTHING_BYTES * mesh.index_count() as u64).sum())?;
    try_blocks(meshes, |mesh| {
        budget.check_time().map(|()| mesh.compute_creased_normals(CREASE_DEGREES.to_radians()))
    })
    .map(drop)
}

/// Whether a guess would shade `mesh`, which has no normals, otherwise than flat.
pub(super) fn would_be_smoothed(mesh: &Mesh) -> bool {
    let mut guessed = Mesh::new(mesh.topology, mesh.positions.clone(), mesh.indices.clone());
    guessed.compute_creased_normals(CREASE_DEGREES.to_radians());
    guessed.triangles().any(|vertices| {
        let [a, b, c] = vertices.map(|vertex| guessed.normals[vertex as usize]);
        !(a.abs_diff_eq(b, 0.01) && a.abs_diff_eq(c, 0.01))
    })
}

/// Gives one side to each see-through material whose faces are all there twice, back to back. The depth test hides the
/// twin of a face that is opaque, but these would both show.
fn cull_twins(scene: &mut Scene, budget: &mut Budget) -> Result<(), Cause> {
    let parts = scene.objects.iter().flat_map(|object| &object.parts);
    let faint: Vec<_> =
        parts.filter(|part| scene.materials[part.material.0].alpha_mode == AlphaMode::Blend).collect();
    budget.memory.grow(faint.iter().map(|part| 32 * scene.mesh(part.mesh).index_count() as u64).sum())?;
    let face = |corners: [Vec3; 3]| {
        let [a, b, c] = corners.map(|corner| (corner + 0.0).to_array().map(f32::to_bits));
        [a, b, c].min([b, c, a]).min([c, a, b])
    };
    let faces: HashSet<_> =
        faint.iter().flat_map(|part| scene.mesh(part.mesh).triangle_positions().map(face)).collect();
    let mut has_twins = vec![None; scene.materials.len()];
    for part in faint {
        let mut triangles = scene.mesh(part.mesh).triangle_positions();
        *has_twins[part.material.0].get_or_insert(true) &=
            triangles.len() > 0 && triangles.all(|[a, b, c]| faces.contains(&face([c, b, a])));
    }
    scene
        .materials
        .iter_mut()
        .zip(has_twins)
        .for_each(|(material, has_twins)| material.double_sided &= has_twins != Some(true));
    Ok(())
}
