//! From the build of a 3MF to the objects of a scene.

use std::collections::HashMap;
use std::rc::Rc;

use rastrum_math::DAffine3;
use rastrum_scene::{Object, Part, Scene, Up};

use super::document::{Document, Reference};
use super::package::{Package, key};
use super::slicer::{Project, Settings};
use super::surfaces::{Palette, Source};
use crate::loading::Loader;
use crate::{Cause, Limit};

/// An object that is yet to be placed.
struct Visit {
    path: Rc<str>,
    id: u32,
    to_world: DAffine3,
    depth: u64,
    /// The object that its item of the build names.
    item: u32,
    settings: Settings,
}

pub(crate) fn read(file: &[u8], plate: Option<u32>, loader: &mut Loader) -> Result<Scene, Cause> {
    let mut package = Package::open(file)?;
    let root: Rc<str> = key(&package.root(&mut loader.budget)?).into();
    let main = Rc::new(document(&mut package, &root, loader)?);
    let project = Project::read(&mut package, loader)?;
    let (plate, mut counts) = (project.plate(plate)?, HashMap::<u32, u32>::new());
    let path_of = |reference: &Reference, own: &Rc<str>| {
        reference.path.as_deref().map_or(own.clone(), |path| key(path).into())
    };

    let mut open = Vec::new();
    for item in &main.build {
        let nth = *counts.entry(item.id).and_modify(|count| *count += 1).or_default();
        if plate.as_ref().is_none_or(|plate| plate.contains(&(item.id, nth))) {
            loader.budget.spend(Limit::Instances, 1)?;
            let settings = project.objects.get(&item.id).cloned().unwrap_or_default();
            open.push(Visit {
                path: path_of(item, &root),
                id: item.id,
                to_world: item.transform,
                depth: 1,
                item: item.id,
                settings,
            });
        }
    }
    open.reverse();

    let mut palette = Palette::new(&project.filaments);
    (palette.scene.up, palette.scene.unit) = (Up::Z, main.unit);
    let (mut documents, mut shapes) = (HashMap::from([(root.clone(), main)]), HashMap::<_, Vec<Part>>::new());
    while let Some(Visit { path, id, to_world, depth, item, settings }) = open.pop() {
        loader.budget.limits.check(Limit::NodeDepth, depth)?;
        if !documents.contains_key(&path) {
            documents.insert(path.clone(), document(&mut package, &path, loader)?.into());
        }
        let document = &documents[&path];
        let missing = || Cause::invalid(format_args!("object {id} is used, but {path} does not define it"));
        let object = document.objects.get(&id).ok_or_else(missing)?;
        let own_name = Some(&object.name).filter(|name| !name.is_empty()).cloned();
        let name = settings.name.or(own_name).unwrap_or_default();
        let (first, mut uses) = (open.len(), HashMap::<u32, usize>::new());
        for component in &object.components {
            loader.budget.spend(Limit::Instances, 1)?;
            loader.budget.memory.grow(name.len() as u64)?;
            let nth = *uses.entry(component.id).and_modify(|count| *count += 1).or_default();
            let own = project
                .parts
                .get(&(item, component.id))
                .and_then(|all| all.get(nth))
                .cloned()
                .unwrap_or_default();
            let path = path_of(component, &path);
            let is_named = documents
                .get(&path)
                .and_then(|it| it.objects.get(&component.id))
                .is_some_and(|it| !it.name.is_empty());
            let name = own.name.or((!is_named && !name.is_empty()).then(|| name.clone()));
            let settings = Settings { name, filament: own.filament.or(settings.filament), ..own };
            if !settings.is_unprinted {
                open.push(Visit {
                    path,
                    id: component.id,
                    to_world: to_world * component.transform,
                    depth: depth + 1,
                    item,
                    settings,
                });
            }
        }
        open[first..].reverse();
        if object.triangles.is_empty() {
            continue;
        }
        let filament = settings.filament.unwrap_or(1);
        let shape = (path.clone(), id, filament);
        if !shapes.contains_key(&shape) {
            let volumes = project.volumes.get(&id).filter(|_| path == root).map_or(&[][..], Vec::as_slice);
            let source = Source { path: &path, resources: &document.resources, object, filament, volumes };
            shapes.insert(shape.clone(), palette.parts(&source, &mut package, loader)?);
        }
        let parts = shapes[&shape].clone();
        let triangles = parts.iter().map(|part| palette.scene.mesh(part.mesh).primitive_count() as u64);
        loader.budget.spend(Limit::Primitives, triangles.sum())?;
        loader.budget.spend(Limit::Instances, parts.len().saturating_sub(1) as u64)?;
        loader.budget.memory.grow(name.len() as u64)?;
        let transform = to_world * DAffine3::from_translation(object.origin);
        if !transform.is_finite() {
            return Err(Cause::invalid(format_args!("the transform of object {id} overflows")));
        }
        palette.scene.objects.push(Object { name, transform, parts, hidden: false });
    }
    match palette.scene.objects.is_empty() {
        true if package.has("Metadata/plate_1.gcode") => {
            Err(Cause::invalid("it holds sliced G-code, and no model"))
        }
        true => Err(Cause::invalid("its build holds no triangles")),
        false => Ok(palette.scene),
    }
}

fn document(package: &mut Package, path: &str, loader: &mut Loader) -> Result<Document, Cause> {
    let file = package.read(path, &mut loader.budget)?;
    let document = Document::parse(&file, &mut loader.budget).map_err(|cause| match cause {
        Cause::Invalid(message) => Cause::invalid(format_args!("{path}: {message}")),
        other => other,
    })?;
    if document.has_beams {
        loader.warn("beam lattices are left out");
    }
    Ok(document)
}
