//! One model part of a 3MF, as it is written.

use std::collections::HashMap;

use rastrum_math::{DAffine3, DVec3, Vec3};
use rastrum_scene::Unit;

use super::properties::Resources;
use super::xml::{Tag, for_each_tag, number};
use crate::limits::Budget;
use crate::{Cause, Limit};

/// The ends of the namespaces that may be required, before their dates. Slices come with a mesh.
const KNOWN_EXTENSIONS: [&str; 5] = ["/core/", "/material/", "/production/", "/slice/", "/trianglesets/"];

#[derive(Default)]
pub(super) struct Document {
    pub unit: Option<Unit>,
    pub objects: HashMap<u32, Definition>,
    pub resources: Resources,
    pub build: Vec<Reference>,
    pub has_beams: bool,
}

/// An item of the build, or a component.
pub(super) struct Reference {
    pub path: Option<String>,
    pub id: u32,
    pub transform: DAffine3,
}

/// A group of properties, and the entry in it for each corner.
pub(super) type Property = (u32, [u32; 3]);

#[derive(Default)]
pub(super) struct Definition {
    pub name: String,
    pub property: Option<Property>,
    /// Subtracted from the vertices, so that those far out keep their detail.
    pub origin: DVec3,
    pub vertices: Vec<Vec3>,
    pub triangles: Vec<[u32; 3]>,
    /// For the triangles up to the last that has its own.
    pub properties: Vec<Option<Property>>,
    /// By triangle.
    pub paint: HashMap<usize, Box<[u8]>>,
    pub components: Vec<Reference>,
}

impl Document {
    pub fn parse(file: &[u8], budget: &mut Budget) -> Result<Self, Cause> {
        let (mut document, mut objects) = (Self::default(), Vec::<(u32, Definition)>::new());
        // Slices, which stand beside objects, have vertices too.
        let mut is_in_object = false;
        for_each_tag(file, budget, |tag, depth, budget| {
            is_in_object &= depth > 2;
            match (tag.name(), objects.last_mut().filter(|_| is_in_object)) {
                (b"vertex", Some((_, object))) => object.add_vertex(tag, budget)?,
                (b"triangle", Some((_, object))) => object.add_triangle(tag, budget)?,
                (b"component", Some((_, object))) => object.components.push(Reference::of(tag, budget)?),
                (b"beamlattice", Some(_)) => document.has_beams = true,
                (_, Some(_)) => {}
                (b"model", _) if depth == 0 => document.unit = Some(check_model(tag)?),
                (b"item", _) => document.build.push(Reference::of(tag, budget)?),
                (b"object", _) => {
                    budget.memory.grow(512)?;
                    let property = tag.number("pid")?.zip(Some([tag.number("pindex")?.unwrap_or(0); 3]));
                    let name = tag.text("name").unwrap_or_default();
                    objects
                        .push((tag.required("id")?, Definition { name, property, ..Definition::default() }));
                    is_in_object = true;
                }
                _ => document.resources.add(tag, depth, budget)?,
            }
            Ok(())
        })?;
        document.unit.ok_or_else(|| Cause::invalid("it has no <model>"))?;
        Ok(Self { objects: objects.into_iter().collect(), ..document })
    }
}

/// The unit of a `<model>`, unless it requires an extension that cannot be read.
fn check_model(tag: &Tag) -> Result<Unit, Cause> {
    for prefix in tag.text("requiredextensions").unwrap_or_default().split_whitespace().take(64) {
        let namespace = tag.text(prefix).unwrap_or_else(|| prefix.into());
        if !KNOWN_EXTENSIONS.iter().any(|known| namespace.contains(known)) {
            let name = if namespace.contains("/beamlattice/") { "for beam lattices" } else { &namespace };
            return Err(Cause::unsupported(format_args!(
                "it needs the 3MF extension {name}, which rastrum lacks"
            )));
        }
    }
    tag.text("unit").map_or(Ok(Unit::Millimeter), |name| {
        let unit = Unit::ALL.into_iter().find(|unit| unit.name().eq_ignore_ascii_case(name.trim()));
        unit.ok_or_else(|| Cause::invalid(format_args!("\"{name}\" is no unit")))
    })
}

impl Reference {
    fn of(tag: &Tag, budget: &mut Budget) -> Result<Self, Cause> {
        budget.memory.grow(2 * size_of::<Self>() as u64)?;
        let transform = match tag.numbers("transform")? {
            numbers if numbers.is_empty() => Some(DAffine3::IDENTITY),
            numbers => numbers.try_into().ok().as_ref().map(DAffine3::from_cols_array),
        };
        let transform = transform.filter(DAffine3::is_finite).ok_or_else(|| tag.lacks("transform"))?;
        Ok(Self { path: tag.text("path"), id: tag.required("objectid")?, transform })
    }
}

impl Definition {
    /// Lists are paid for in steps of so many entries, once they are that long.
    const STEP: usize = 64;

    fn pay(len: usize, bytes_each: usize, budget: &mut Budget) -> Result<(), Cause> {
        match len % Self::STEP == Self::STEP - 1 {
            true => budget.spend(Limit::MeshBytes, (Self::STEP * bytes_each) as u64),
            false => Ok(()),
        }
    }

    fn add_vertex(&mut self, tag: &Tag, budget: &mut Budget) -> Result<(), Cause> {
        let mut position = DVec3::NAN;
        tag.for_each_attribute(|name, value| {
            if let &[axis @ b'x'..=b'z'] = name {
                position[usize::from(axis - b'x')] = fast_float2::parse(value).or_else(|_| number(value))?;
            }
            Ok(())
        })?;
        self.push_vertex(position, tag, budget)?;
        let parse = |text: &[u8]| fast_float2::parse_partial(text).ok();
        while let Some(position) = tag.take_plain([b"<vertex x=\"", b" y=\"", b" z=\""], parse) {
            self.push_vertex(position.into(), tag, budget)?;
        }
        Ok(())
    }

    fn push_vertex(&mut self, position: DVec3, tag: &Tag, budget: &mut Budget) -> Result<(), Cause> {
        /// Beyond this, `f32` no longer tells hundredths apart.
        const FAR: f64 = 65_536.0;
        if self.vertices.is_empty() && position.abs().max_element() > FAR {
            self.origin = position.round();
        }
        let position = Some((position - self.origin).as_vec3()).filter(|position| position.is_finite());
        Self::pay(self.vertices.len(), size_of::<Vec3>(), budget)?;
        self.vertices.push(position.ok_or_else(|| tag.lacks("x, y or z"))?);
        Ok(())
    }

    fn add_triangle(&mut self, tag: &Tag, budget: &mut Budget) -> Result<(), Cause> {
        let (mut corners, mut entries, mut group) = ([u32::MAX; 3], [None; 3], None);
        tag.for_each_attribute(|name, value| {
            match name {
                &[b'v', nth @ b'1'..=b'3'] => corners[usize::from(nth - b'1')] = number(value)?,
                &[b'p', nth @ b'1'..=b'3'] => entries[usize::from(nth - b'1')] = Some(number(value)?),
                b"pid" => group = Some(number(value)?),
                b"paint_color" | b"mmu_segmentation" if !value.is_empty() => {
                    budget.memory.grow(64 + value.len() as u64)?;
                    self.paint.insert(self.triangles.len(), value.into());
                }
                _ => {}
            }
            Ok(())
        })?;
        if let (Some(group), Some(first)) = (group.or(self.property.map(|(group, _)| group)), entries[0]) {
            self.properties.resize(self.triangles.len(), None);
            self.properties.push(Some((group, entries.map(|entry| entry.unwrap_or(first)))));
        }
        self.push_triangle(corners, budget)?;
        let parse = |text: &[u8]| {
            let digits = text.iter().take(9).take_while(|byte| byte.is_ascii_digit());
            Some(digits.fold((0, 0), |(number, len), digit| (10 * number + u32::from(digit - b'0'), len + 1)))
                .filter(|&(_, len)| len > 0)
        };
        while let Some(corners) = tag.take_plain([b"<triangle v1=\"", b" v2=\"", b" v3=\""], parse) {
            self.push_triangle(corners, budget)?;
        }
        Ok(())
    }

    fn push_triangle(&mut self, corners: [u32; 3], budget: &mut Budget) -> Result<(), Cause> {
        if corners.iter().any(|&corner| corner as usize >= self.vertices.len()) {
            let (nth, count) = (self.triangles.len(), self.vertices.len());
            return Err(Cause::invalid(format_args!(
                "triangle {nth} does not name three of the {count} vertices"
            )));
        }
        Self::pay(self.triangles.len(), size_of::<[u32; 3]>(), budget)?;
        self.triangles.push(corners);
        Ok(())
    }
}
