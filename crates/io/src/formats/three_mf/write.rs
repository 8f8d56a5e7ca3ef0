//! Writing 3MF. An object's parts become one welded mesh, as a slicer needs it.

use std::collections::BTreeMap;
use std::io::{self, BufWriter, Write};

use hashbrown::HashMap;
use quick_xml::escape::escape;
use rastrum_math::Vec4;
use rastrum_mesh::Topology;
use rastrum_scene::{AddressMode, AlphaMode, FilterMode, Material, Part, Scene, Unit};
use zip::ZipWriter;
use zip::write::SimpleFileOptions;

use super::package::USUAL_MODEL;
use crate::geometry::color;
use crate::loading::plain_material;
use crate::saver::Saver;
use crate::{Cause, Format};

const SCHEMAS: &str = "http://schemas.microsoft.com/3dmanufacturing";
const PACKAGING: &str = "http://schemas.openxmlformats.org/package/2006";
const PROLOG: &str = r#"<?xml version="1.0" encoding="UTF-8"?>"#;

struct Writer<'a, W> {
    scene: &'a Scene,
    out: W,
    /// The part of the archive that holds each image.
    images: &'a BTreeMap<usize, String>,
    last_id: usize,
}

pub(crate) fn write(scene: &Scene, out: &mut dyn Write, saver: &mut Saver) -> Result<(), Cause> {
    let is_kept = |part: &&Part| {
        let mesh = (part.mesh.0 < scene.meshes().len()).then(|| scene.mesh(part.mesh));
        part.material.0 < scene.materials.len()
            && mesh.is_some_and(|mesh| mesh.topology == Topology::Triangles && mesh.primitive_count() > 0)
    };
    let parts = || scene.shown().flat_map(|(_, object)| &object.parts);
    if !parts().any(|part| is_kept(&part)) {
        return Err(Cause::invalid("there are no triangles to write"));
    }
    saver.warnings.cannot_hold(Format::ThreeMf, "lines or points", !parts().all(|part| is_kept(&part)));
    let options = SimpleFileOptions::default().compression_level(Some(2));
    let (mut archive, mut images) = (ZipWriter::new_stream(out), BTreeMap::new());
    let mut add = |name: &str, bytes: &[u8]| {
        archive.start_file(name, options).map_err(io::Error::from).and_then(|()| archive.write_all(bytes))
    };
    for part in parts().filter(is_kept) {
        let material = &scene.materials[part.material.0];
        warn_of_losses(scene, part, saver);
        let image =
            material.base_color_map.map(|map| map.image.0).filter(|image| !images.contains_key(image));
        if let Some((image, (file, extension))) =
            image.and_then(|id| Some((id, saver.picture_file(scene.images.get(id)?)?)))
        {
            let name = format!("3D/Textures/{image}.{extension}");
            add(&name, &file)?;
            images.insert(image, name);
        }
    }
    let types = [
        ("rels", "application/vnd.openxmlformats-package.relationships+xml"),
        ("model", "application/vnd.ms-package.3dmanufacturing-3dmodel+xml"),
        ("png", "image/png"),
        ("jpg", "image/jpeg"),
    ];
    let types = types
        .map(|(extension, kind)| format!(r#"<Default Extension="{extension}" ContentType="{kind}"/>"#))
        .concat();
    add(
        "[Content_Types].xml",
        format!(r#"{PROLOG}<Types xmlns="{PACKAGING}/content-types">{types}</Types>"#).as_bytes(),
    )?;
    add("_rels/.rels", relationships("3dmodel", [USUAL_MODEL]).as_bytes())?;
    add(
        "3D/_rels/3dmodel.model.rels",
        relationships("3dtexture", images.values().map(String::as_str)).as_bytes(),
    )?;

    // Some slicers cannot read ZIP64, so only a model that may pass 4 GiB gets it.
    let is_large = scene.meshes().map(|mesh| mesh.primitive_count()).sum::<usize>() > 10_000_000;
    archive.start_file(USUAL_MODEL, options.large_file(is_large)).map_err(io::Error::from)?;
    let mut writer =
        Writer { scene, out: BufWriter::with_capacity(1 << 16, &mut archive), images: &images, last_id: 0 };
    let unit = scene.unit.unwrap_or(Unit::Millimeter).name();
    writeln!(
        writer.out,
        r#"{PROLOG}<model unit="{unit}" xmlns="{SCHEMAS}/core/2015/02" xmlns:m="{SCHEMAS}/material/2015/02"><resources>"#
    )?;
    let (mut ids, mut build) = (HashMap::new(), String::new());
    for (_, object) in scene.shown() {
        let parts: Vec<Part> = object.parts.iter().filter(is_kept).copied().collect();
        if saver.allowance.cancel.is_cancelled() {
            return Err(Cause::Cancelled);
        } else if !parts.is_empty() {
            if !ids.contains_key(&parts) {
                ids.insert(parts.clone(), writer.object(&object.name, &parts)?);
            }
            let transform = object.transform.to_cols_array().map(|entry| entry.to_string()).join(" ");
            build += &format!("<item objectid=\"{}\" transform=\"{transform}\"/>\n", ids[&parts]);
        }
    }
    writeln!(writer.out, "</resources><build>\n{build}</build></model>")?;
    writer.out.flush()?;
    drop(writer);
    Ok(archive.finish().map(drop).map_err(io::Error::from)?)
}

fn warn_of_losses(scene: &Scene, part: &Part, saver: &mut Saver) {
    let (mesh, material) = (scene.mesh(part.mesh), &scene.materials[part.material.0]);
    let Material { name, base_color, base_color_map, double_sided, .. } = material.clone();
    let is_textured = base_color_map.is_some() && !mesh.uvs.is_empty();
    let is_blended = material.alpha_mode == AlphaMode::Blend && !is_textured && mesh.colors.is_empty();
    let alpha_mode = if is_blended { AlphaMode::Blend } else { AlphaMode::Opaque };
    let kept = Material { name, base_color, base_color_map, double_sided, alpha_mode, ..plain_material() };
    for (what, is_lost) in [
        ("materials, apart from their colour", *material != kept),
        ("a tint over a texture", is_textured && (base_color != Vec4::ONE || !mesh.colors.is_empty())),
        ("normals", !mesh.normals.is_empty()),
    ] {
        saver.warnings.cannot_hold(Format::ThreeMf, what, is_lost);
    }
}

fn relationships<'a>(kind: &str, targets: impl IntoIterator<Item = &'a str>) -> String {
    let lines = targets.into_iter().enumerate().map(|(nth, target)| {
        format!(r#"<Relationship Target="/{target}" Id="rel{nth}" Type="{SCHEMAS}/2013/01/{kind}"/>"#)
    });
    format!(
        r#"{PROLOG}<Relationships xmlns="{PACKAGING}/relationships">{}</Relationships>"#,
        lines.collect::<String>()
    )
}

/// XML cannot hold control characters at all.
fn quoted(name: &str) -> String {
    format!(
        "\"{}\"",
        escape(name.replace(|letter: char| letter.is_control() || "\u{fffe}\u{ffff}".contains(letter), " "))
    )
}

fn hexadecimal(linear: Vec4) -> String {
    format!(
        "#{:08X}",
        u32::from_be_bytes(color::encode(linear).to_array().map(|value| (value * 255.0).round() as u8))
    )
}

impl<W: Write> Writer<'_, W> {
    fn new_id(&mut self) -> usize {
        self.last_id += 1;
        self.last_id
    }

    /// Writes the group of properties of `part`. Gives its id, and whether it has an entry for each vertex.
    fn properties(&mut self, part: &Part) -> io::Result<(usize, bool)> {
        let (mesh, material, id) =
            (self.scene.mesh(part.mesh), &self.scene.materials[part.material.0], self.new_id());
        let map = material.base_color_map.filter(|_| !mesh.uvs.is_empty());
        if let Some((map, path)) = map.and_then(|map| Some((map, self.images.get(&map.image.0)?))) {
            let [u, v] = [map.sampler.address_mode_u, map.sampler.address_mode_v].map(|mode| match mode {
                AddressMode::Repeat => "wrap",
                AddressMode::MirrorRepeat => "mirror",
                _ => "clamp",
            });
            let filter = if map.sampler.mag_filter == FilterMode::Nearest { "nearest" } else { "auto" };
            let (kind, group) = (if path.ends_with("png") { "png" } else { "jpeg" }, self.new_id());
            writeln!(
                self.out,
                r#"<m:texture2d id="{id}" path="/{path}" contenttype="image/{kind}" tilestyleu="{u}" tilestylev="{v}" filter="{filter}"/>"#
            )?;
            writeln!(self.out, r#"<m:texture2dgroup id="{group}" texid="{id}">"#)?;
            for &uv in
                if map.second_uvs && !mesh.second_uvs.is_empty() { &mesh.second_uvs } else { &mesh.uvs }
            {
                let uv = map.transform.transform_point2(uv);
                writeln!(self.out, r#"<m:tex2coord u="{}" v="{}"/>"#, uv.x, 1.0 - uv.y)?;
            }
            return writeln!(self.out, "</m:texture2dgroup>").map(|()| (group, true));
        }
        if mesh.colors.is_empty() {
            let alpha = if material.alpha_mode == AlphaMode::Blend { material.base_color.w } else { 1.0 };
            let (name, color) = (quoted(&material.name), hexadecimal(material.base_color.with_w(alpha)));
            writeln!(
                self.out,
                r#"<basematerials id="{id}"><base name={name} displaycolor="{color}"/></basematerials>"#
            )?;
            return Ok((id, false));
        }
        writeln!(self.out, r#"<m:colorgroup id="{id}">"#)?;
        for color in &mesh.colors {
            writeln!(
                self.out,
                r#"<m:color color="{}"/>"#,
                hexadecimal((color * material.base_color).with_w(1.0))
            )?;
        }
        writeln!(self.out, "</m:colorgroup>").map(|()| (id, true))
    }

    fn object(&mut self, name: &str, parts: &[Part]) -> io::Result<usize> {
        let scene = self.scene;
        let is_bare = |part: &Part| {
            scene.materials[part.material.0] == plain_material() && scene.mesh(part.mesh).colors.is_empty()
        };
        let described = if parts.iter().all(is_bare) { &[] } else { parts };
        let groups = described.iter().map(|part| self.properties(part)).collect::<io::Result<Vec<_>>>()?;
        let id = self.new_id();
        let default =
            groups.first().map(|(group, _)| format!(r#" pid="{group}" pindex="0""#)).unwrap_or_default();
        writeln!(
            self.out,
            r#"<object id="{id}" type="model" name={}{default}><mesh><vertices>"#,
            quoted(name)
        )?;
        let (mut places, mut welded) = (HashMap::new(), Vec::new());
        for part in parts {
            let weld = |position: &rastrum_math::Vec3| {
                let count = places.len();
                let place = *places.entry((position + 0.0).to_array().map(f32::to_bits)).or_insert(count);
                if place == count {
                    writeln!(
                        self.out,
                        r#"<vertex x="{}" y="{}" z="{}"/>"#,
                        position.x, position.y, position.z
                    )?;
                }
                Ok(place)
            };
            welded.push(scene.mesh(part.mesh).positions.iter().map(weld).collect::<io::Result<Vec<_>>>()?);
        }
        writeln!(self.out, "</vertices><triangles>")?;
        for (nth, (part, welded)) in parts.iter().zip(welded).enumerate() {
            for corners @ [p1, p2, p3] in scene.mesh(part.mesh).triangles() {
                let [v1, v2, v3] = corners.map(|corner| welded[corner as usize]);
                if v1 != v2 && v2 != v3 && v3 != v1 {
                    write!(self.out, r#"<triangle v1="{v1}" v2="{v2}" v3="{v3}""#)?;
                    match groups.get(nth) {
                        Some((group, true)) => {
                            writeln!(self.out, r#" pid="{group}" p1="{p1}" p2="{p2}" p3="{p3}"/>"#)
                        }
                        Some((group, false)) if nth > 0 => writeln!(self.out, r#" pid="{group}" p1="0"/>"#),
                        _ => writeln!(self.out, "/>"),
                    }?;
                }
            }
        }
        writeln!(self.out, "</triangles></mesh></object>").map(|()| id)
    }
}
