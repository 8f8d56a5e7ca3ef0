//! From a scene to the meshes of an OBJ, STL or PLY file.

use std::collections::BTreeMap;
use std::io::Write;

use rastrum_math::Vec4;
use rastrum_scene::{AlphaMode, Material, Part, Scene};

use crate::formats::{meshes, mtl};
use crate::geometry::placed::Placed;
use crate::loading::plain_material;
use crate::saver::Saver;
use crate::{Cause, Format};

/// Writes the scene as it is posed, in world coordinates, with each instance in full.
pub(super) fn export(
    scene: &Scene,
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
    let has_materials = !materials.iter().all(|material| is_plain(material));

    for (what, is_lost) in [
        ("animations", !scene.rig.clips.is_empty()),
        ("skins or morph targets", !scene.rig.deformers.is_empty()),
        ("material variants", !scene.variants.is_empty()),
        ("hidden objects", scene.objects.iter().any(|object| object.hidden)),
        ("cameras", !scene.cameras.is_empty()),
        ("lights", !scene.lights.is_empty()),
        ("separate objects", format != Format::Obj && scene.objects.len() > 1),
        ("materials", format == Format::Stl && has_materials),
    ] {
        saver.warnings.cannot_hold(format, what, is_lost);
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
        if let Some(map) = material.base_color_map {
            placed.uvs = if map.second_uvs { &mesh.second_uvs } else { &mesh.uvs };
            placed.uv_transform = map.transform;
        }
        match format {
            Format::Obj if has_materials => placed.material = Some(&names[&part.material.0]),
            Format::Ply if has_materials => placed.tint = tint(material),
            _ => {}
        }
        placed
    });
    meshes::write(&placed.collect::<Vec<_>>(), format, side_file.as_deref(), file, &mut saver.warnings)
}

/// Whether it is a material that loading makes up for a file that has none.
fn is_plain(material: &Material) -> bool {
    let plain = Material { alpha_mode: material.alpha_mode, ..plain_material() };
    *material == plain || *material == Material { base_color: Vec4::ONE, ..plain }
}

fn tint(material: &Material) -> Vec4 {
    if material.alpha_mode == AlphaMode::Opaque {
        material.base_color.with_w(1.0)
    } else {
        material.base_color
    }
}

/// Writes the one colour map that PLY can name, if all `materials` share it.
fn ply_texture(scene: &Scene, materials: &[&Material], saver: &mut Saver) -> Option<String> {
    let image_of = |material: &Material| material.base_color_map.map(|map| map.image);
    let is_shared = materials.windows(2).all(|pair| image_of(pair[0]) == image_of(pair[1]));
    let is_only_color = |material: &&Material| {
        is_plain(&Material {
            name: String::new(),
            base_color: Vec4::ONE,
            base_color_map: None,
            ..(*material).clone()
        })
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
