//! From a scene to the meshes of an OBJ, STL, PLY or 3MF file.

use std::collections::{BTreeMap, HashSet};
use std::io::Write;

use rastrum_math::Vec4;
use rastrum_mesh::Mesh;
use rastrum_scene::{AlphaMode, Material, MeshId, Part, Sampler, Scene};

use crate::formats::{meshes, mtl};
use crate::geometry::placed::{Placed, SideFiles};
use crate::loading::plain_material;
use crate::saver::Saver;
use crate::{Cause, Format};

/// Writes the scene as it is posed, in world coordinates, with each instance in full.
pub(super) fn export(
    scene: &Scene,
    undecided: &HashSet<MeshId>,
    format: Format,
    file: &mut dyn Write,
    saver: &mut Saver,
) -> Result<(), Cause> {
    scene.meshes().try_for_each(|mesh| mesh.validate()).map_err(Cause::invalid)?;
    let exists = |part: &&Part| part.mesh.0 < scene.meshes().len() && part.material.0 < scene.materials.len();
    let parts = || {
        scene.shown().flat_map(|(_, object)| {
            object.parts.iter().filter(exists).enumerate().map(move |(nth, part)| (object, nth, part))
        })
    };
    let mut names: BTreeMap<usize, String> =
        parts().map(|(.., part)| (part.material.0, String::new())).collect();
    let materials: Vec<&Material> = names.keys().map(|&number| &scene.materials[number]).collect();
    let has_materials =
        !parts().all(|(.., part)| is_plain(&scene.materials[part.material.0], scene.mesh(part.mesh)));

    for (what, is_lost) in [
        ("animations", !scene.rig.clips.is_empty()),
        ("skins or morph targets", !scene.rig.deformers.is_empty()),
        ("material variants", !scene.variants.is_empty()),
        ("hidden objects", scene.objects.iter().any(|object| object.hidden)),
        ("cameras", !scene.cameras.is_empty()),
        ("lights", !scene.lights.is_empty()),
        ("separate objects", matches!(format, Format::Stl | Format::Ply) && scene.objects.len() > 1),
        ("materials", format == Format::Stl && has_materials),
        (
            "surfaces with one side",
            format != Format::Stl && materials.iter().any(|material| !material.double_sided),
        ),
    ] {
        saver.warnings.cannot_hold(format, what, is_lost);
    }
    if format == Format::ThreeMf {
        return super::archives::write_3mf(scene, file, saver);
    }
    let side_file = match format {
        Format::Obj if has_materials => Some(mtl::write(scene, &mut names, saver)),
        Format::Ply if has_materials => ply_texture(scene, &materials, saver),
        _ => None,
    };

    let placed = parts().map(|(object, nth, part)| {
        let (mesh, material) = (scene.mesh(part.mesh), &scene.materials[part.material.0]);
        let mut placed = Placed::new(mesh, object.transform);
        placed.object = (nth == 0).then_some(&object.name);
        placed.is_flat = mesh.normals.is_empty() && !undecided.contains(&part.mesh);
        if let Some(map) = material.base_color_map {
            placed.uvs = if map.second_uvs { &mesh.second_uvs } else { &mesh.uvs };
            placed.uv_transform = map.transform;
        }
        placed.is_opaque = material.alpha_mode == AlphaMode::Opaque;
        match format {
            Format::Obj if has_materials => placed.material = Some(&names[&part.material.0]),
            Format::Ply if has_materials => placed.tint = Some(material.base_color),
            _ => {}
        }
        placed
    });
    let side_files = SideFiles { named: side_file, receipts: saver.receipts().collect() };
    meshes::write(&placed.collect::<Vec<_>>(), format, &side_files, file, &mut saver.warnings)
}

/// Whether it is a material that loading makes up for a file that has none.
fn is_plain(material: &Material, mesh: &Mesh) -> bool {
    let has_alpha = mesh.colors.iter().any(|color| color.w < 1.0);
    let plain = Material {
        alpha_mode: if has_alpha { AlphaMode::Blend } else { AlphaMode::Opaque },
        ..plain_material()
    };
    *material == if mesh.colors.is_empty() { plain } else { Material { base_color: Vec4::ONE, ..plain } }
}

/// Writes the one colour map that PLY can name, if all `materials` share it.
fn ply_texture(scene: &Scene, materials: &[&Material], saver: &mut Saver) -> Option<String> {
    let image_of = |material: &Material| material.base_color_map.map(|map| map.image);
    let is_shared = materials.windows(2).all(|pair| image_of(pair[0]) == image_of(pair[1]));
    let is_only_color = |material: &&Material| {
        let Material { name, base_color, base_color_map, double_sided, .. } = (*material).clone();
        let is_blended = material.alpha_mode == AlphaMode::Blend && base_color_map.is_none();
        let alpha_mode = if is_blended { AlphaMode::Blend } else { AlphaMode::Opaque };
        **material
            == Material { name, base_color, base_color_map, double_sided, alpha_mode, ..plain_material() }
            && base_color_map.is_none_or(|map| map.sampler == Sampler::default())
    };
    saver.warnings.cannot_hold(
        Format::Ply,
        "materials, apart from their colour",
        !materials.iter().all(is_only_color),
    );
    saver.warnings.cannot_hold(Format::Ply, "a different texture for each material", !is_shared);
    let image =
        materials.first().filter(|_| is_shared).and_then(|material| scene.images.get(image_of(material)?.0));
    saver.texture_file(image?)
}
