//! 3MF, and the projects of slicers.

use std::io::{Cursor, Write};

use rastrum_io::{Format, Info, Limits, LoadOptions, encode, load_bytes};
use rastrum_math::{DVec3, Vec3, Vec4, dvec3, vec2};
use rastrum_scene::{Scene, Unit, Up};
use zip::write::SimpleFileOptions;

use crate::fuzz::{fuzz_with, small_limits, unless_refused};
use crate::support::{assert_refused, lines, png, scene, spellings, triangles};

const MAIN: &str = "3D/3dmodel.model";
const RED: Vec3 = Vec3::X;
const GREEN: Vec3 = Vec3::Y;
const BLUE: Vec3 = Vec3::Z;

fn archive(parts: &[(&str, &[u8])]) -> Vec<u8> {
    let mut archive = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (name, bytes) in parts {
        archive.start_file(*name, SimpleFileOptions::default()).unwrap();
        archive.write_all(bytes).unwrap();
    }
    archive.finish().unwrap().into_inner()
}

fn model(resources: &str, build: &str) -> String {
    format!(
        "<model unit=\"inch\">\n<resources>\n{resources}\n</resources>\n<build>{build}</build>\n</model>\n"
    )
}

fn single(resources: &str) -> Vec<u8> {
    archive(&[(MAIN, model(resources, r#"<item objectid="1"/>"#).as_bytes())])
}

/// An object with a right triangle of area 8 for each of `triangles`, which are its further attributes.
fn object(attributes: &str, triangles: &[&str]) -> String {
    let triangles: String =
        triangles.iter().map(|more| format!("<triangle v1=\"0\" v2=\"1\" v3=\"2\" {more}/>\n")).collect();
    let vertices = r#"<vertex x="0" y="0" z="0"/><vertex x="4" y="0" z="0"/><vertex x="0" y="4" z="0"/>"#;
    format!(
        "<object {attributes}>\n<mesh><vertices>{vertices}</vertices>\n<triangles>{triangles}</triangles></mesh></object>\n"
    )
}

/// Each part's colour and area.
fn coats(scene: &Scene) -> Vec<(Vec3, f64)> {
    let parts = scene.objects.iter().flat_map(|object| &object.parts);
    parts
        .map(|part| (scene.materials[part.material.0].base_color.truncate(), scene.mesh(part.mesh).area()))
        .collect()
}

fn decorated() -> String {
    let groups = r##"<basematerials id="2"><base name="a &amp; b" displaycolor="#FF000000"/></basematerials>
        <m:colorgroup id="3"><m:color color="#00FF00"/><m:color color="#0000FF"/></m:colorgroup>
        <m:texture2d id="4" path="/3D/Textures/A%20b.png"/>
        <m:texture2dgroup id="5" texid="4"><m:tex2coord u="0" v="0"/><m:tex2coord u="1" v="0.25"/></m:texture2dgroup>"##;
    let triangles = ["", r#"pid="3" p1="0" p2="1" p3="1""#, r#"pid="5" p1="0" p2="1" p3="0""#];
    model(
        &(groups.to_owned() + &object(r#"id="1" pid="2" pindex="0""#, &triangles)),
        r#"<item objectid="1"/>"#,
    )
}

fn with_texture(model: &[u8]) -> Vec<u8> {
    archive(&[(MAIN, model), ("3d/textures/a b.png", &png(&[[1, 2, 3, 255]]))])
}

#[test]
fn components_are_placed_across_the_parts_of_the_archive() {
    let component = r#"<object id="1"><components>
        <component p:path="/3D/other.model" objectid="1" transform="0 1 0 -1 0 0 0 0 1 10 0 0"/></components></object>"#;
    let main =
        model(component, r#"<item objectid="1" transform="2 0 0 0 2 0 0 0 2 0 0 5"/><item objectid="1"/>"#);
    let relationships =
        br#"<Relationships><Relationship Type="a/3dmodel" Target="/root.model"/></Relationships>"#;
    let other = model(&object(r#"id="1" name="leaf""#, &[""]), "");
    let file = archive(&[
        ("_rels/.rels", relationships),
        ("root.model", main.as_bytes()),
        ("3D/other.model", other.as_bytes()),
    ]);
    let scene = scene(Format::ThreeMf, file);
    assert_eq!(triangles(&scene)[0], [dvec3(20.0, 0.0, 5.0), dvec3(20.0, 8.0, 5.0), dvec3(12.0, 0.0, 5.0)]);
    assert_eq!(
        (scene.objects.len(), scene.meshes().len(), scene.up, scene.unit),
        (2, 1, Up::Z, Some(Unit::Inch))
    );
    assert_eq!(scene.objects[0].name, "leaf");
}

#[test]
fn materials_colours_and_textures_are_read_and_written() {
    let (first, mut file) = (scene(Format::ThreeMf, with_texture(decorated().as_bytes())), Vec::new());
    assert_eq!(lines(&encode(&first, Format::ThreeMf, "copy", &mut file).unwrap().warnings), "");
    for scene in [first, scene(Format::ThreeMf, file)] {
        let [base, colors, texture] = [0, 1, 2].map(|nth| scene.objects[0].parts[nth]);
        let material = &scene.materials[base.material.0];
        assert_eq!((material.name.as_str(), material.base_color), ("a & b", RED.extend(1.0)));
        assert_eq!(scene.mesh(colors.mesh).colors, [GREEN, BLUE, BLUE].map(|color| color.extend(1.0)));
        assert_eq!(scene.mesh(texture.mesh).uvs, [vec2(0.0, 1.0), vec2(1.0, 0.75), vec2(0.0, 1.0)]);
        assert!(
            scene.materials[texture.material.0].base_color_map.is_some() && scene.unit == Some(Unit::Inch)
        );
    }
}

#[test]
fn a_colour_is_given_only_to_bare_surfaces_even_after_a_round_trip() {
    let base = r##"<basematerials id="2"><base displaycolor="#FF0000"/></basematerials>"##.to_owned();
    let (mixed, mut bare) = (single(&(base + &object(r#"id="1""#, &["", r#"pid="2" p1="0""#]))), Vec::new());
    encode(&scene(Format::ThreeMf, single(&object(r#"id="1""#, &[""]))), Format::ThreeMf, "copy", &mut bare)
        .unwrap();
    let options = LoadOptions { color: Some([0, 0, 255]), ..LoadOptions::default() };
    let colored = |file: &[u8]| coats(&load_bytes(file, Format::ThreeMf, &options).unwrap().scene);
    assert_eq!([colored(&mixed), colored(&bare)], [vec![(BLUE, 8.0), (RED, 8.0)], vec![(BLUE, 8.0)]]);
}

#[test]
fn every_spelling_of_the_xml_is_the_same_model() {
    let expected = triangles(&scene(Format::ThreeMf, with_texture(decorated().as_bytes())));
    // XML tells capitals from small letters.
    for (_, spelling) in spellings(&decorated()).iter().enumerate().filter(|(nth, _)| *nth != 4) {
        assert_eq!(triangles(&scene(Format::ThreeMf, with_texture(spelling))), expected);
    }
}

const BAMBU_SETTINGS: &str = r#"<config>
    <object id="2"><metadata key="name" value="pair"/><metadata key="extruder" value="1"/>
    <part id="1" subtype="normal_part"><metadata key="name" value="first"/></part>
    <part id="1" subtype="normal_part"><metadata key="extruder" value="2"/></part>
    <part id="1" subtype="modifier_part"></part><part id="1" subtype="support_blocker"></part></object>
    <object id="3"><metadata key="extruder" value="3"/></object>
    <plate><model_instance><metadata key="object_id" value="2"/><metadata key="instance_id" value="0"/></model_instance></plate>
    <plate><model_instance><metadata key="object_id" value="3"/><metadata key="instance_id" value="0"/></model_instance></plate>
    </config>"#;

fn bambu_project(settings: &[u8]) -> Vec<u8> {
    let pair = format!(
        r#"<object id="2"><components>{}</components></object>"#,
        r#"<component objectid="1"/>"#.repeat(4)
    );
    // The corner at the origin has filament 1, and the middle has 2.
    let objects =
        [object(r#"id="1""#, &[""]), pair, object(r#"id="3""#, &[r#"paint_color="40083""#])].concat();
    archive(&[
        (MAIN, model(&objects, r#"<item objectid="2"/><item objectid="3"/>"#).as_bytes()),
        ("Metadata/model_settings.config", settings),
        ("Metadata/project_settings.config", br##"{"filament_colour": ["#FF0000", "#00FF00", "#0000FF"]}"##),
    ])
}

#[test]
fn a_bambu_project_shows_one_plate_in_its_filaments_without_modifiers() {
    let load = |plate| {
        load_bytes(
            &bambu_project(BAMBU_SETTINGS.as_bytes()),
            Format::ThreeMf,
            &LoadOptions { plate, ..LoadOptions::default() },
        )
    };
    let first = load(None).unwrap().scene;
    assert_eq!((coats(&first), first.objects[0].name.as_str()), (vec![(RED, 8.0), (GREEN, 8.0)], "first"));
    let painted = load(Some(2)).unwrap().scene;
    assert_eq!(coats(&painted), [(RED, 2.0), (GREEN, 2.0), (BLUE, 4.0)]);
    assert_eq!(triangles(&painted)[0], [DVec3::ZERO, dvec3(2.0, 0.0, 0.0), dvec3(0.0, 2.0, 0.0)]);
    assert!(load(Some(3)).unwrap_err().to_string().contains("no plate 3: the file has 2"));
}

#[test]
fn a_prusa_project_has_its_parts_in_runs_of_triangles() {
    let volume = |nth, key, value| {
        format!(r#"<volume firstid="{nth}" lastid="{nth}"><metadata key="{key}" value="{value}"/></volume>"#)
    };
    let volumes = [
        volume(0, "extruder", "2"),
        volume(1, "volume_type", "SupportBlocker"),
        volume(2, "volume_type", "ModelPart"),
    ];
    let triangles = ["", "", r#"slic3rpe:mmu_segmentation="0C""#];
    let file = archive(&[
        (MAIN, model(&object(r#"id="1""#, &triangles), r#"<item objectid="1"/>"#).as_bytes()),
        (
            "Metadata/Slic3r_PE_model.config",
            format!(r#"<config><object id="1">{}</object></config>"#, volumes.concat()).as_bytes(),
        ),
        (
            "Metadata/Slic3r_PE.config",
            b"; extruder_colour = \"\";#00FF00;\"\"\n; filament_colour = #FF0000;#FF0000;#0000FF\n",
        ),
    ]);
    assert_eq!(coats(&scene(Format::ThreeMf, file)), [(GREEN, 8.0), (BLUE, 8.0)]);
}

#[test]
fn paint_leaves_a_solid_closed() {
    let mesh = r#"<object id="1"><mesh><vertices><vertex x="0" y="0" z="0"/><vertex x="3" y="0" z="0"/>
        <vertex x="0" y="4" z="0"/><vertex x="0" y="0" z="2"/></vertices><triangles>
        <triangle v1="0" v2="2" v3="1" paint_color="484830083"/><triangle v1="0" v2="1" v3="3" paint_color="485"/>
        <triangle v1="0" v2="3" v3="2"/><triangle v1="1" v2="2" v3="3" paint_color="484A"/></triangles></mesh></object>"#;
    assert_eq!(Info::of(&scene(Format::ThreeMf, single(mesh))).volume, Some(4.0));
}

#[test]
fn what_is_endless_missing_or_outside_the_archive_is_named() {
    let nested = |id: u32, inner: u32| {
        format!(
            r#"<object id="{id}"><components>{}</components></object>"#,
            format!(r#"<component objectid="{inner}"/>"#).repeat(9)
        )
    };
    let refusal =
        |file: Vec<u8>, options| load_bytes(&file, Format::ThreeMf, &options).unwrap_err().to_string();
    assert_refused(Format::ThreeMf, single(&nested(1, 1)), "limit");
    let bomb = (1..30).map(|id| nested(id, id + 1)).collect::<String>() + &object(r#"id="30""#, &[""]);
    assert!(refusal(single(&bomb), small_limits()).contains("limit"));
    let options =
        LoadOptions { limits: Limits { file_bytes: 1 << 16, ..Limits::default() }, ..LoadOptions::default() };
    assert!(refusal(single(&" ".repeat(1 << 20)), options).contains("limit"));
    assert_refused(Format::ThreeMf, single(&nested(1, 2)), "object 2 is used");
    assert_refused(Format::ThreeMf, single(&object(r#"id="1""#, &[r#"v3="3""#])), "triangle 0");
    assert_refused(Format::ThreeMf, archive(&[("notes.txt", b"")]), "without a 3MF model");

    let outside = with_texture(decorated().replace("/3D/Textures/A%20b.png", "../Cargo.toml").as_bytes());
    let loaded = load_bytes(&outside, Format::ThreeMf, &LoadOptions::default()).unwrap();
    assert!(lines(&loaded.warnings).contains("not in the archive"));
    assert!(
        loaded
            .scene
            .materials
            .iter()
            .all(|material| material.base_color != Vec4::ZERO && material.base_color_map.is_none())
    );
}

#[test]
fn mutations_of_the_archive_and_of_its_parts_never_panic() {
    let load = |file: &[u8]| unless_refused(load_bytes(file, Format::ThreeMf, &small_limits()));
    let painted = model(
        &object(r#"id="1""#, &[r#"paint_color="484830083""#, ""]),
        r#"<item objectid="1" transform="1 0 0 0 1 0 0 0 1 0 0 0"/>"#,
    );
    fuzz_with(&[decorated().as_bytes(), painted.as_bytes()], |model| load(&with_texture(model)));
    fuzz_with(&[BAMBU_SETTINGS.as_bytes()], |settings| load(&bambu_project(settings)));
    fuzz_with(&[&with_texture(decorated().as_bytes())], load);
}
