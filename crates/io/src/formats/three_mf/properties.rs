//! Base materials, colour groups and textures, and layers of them (3MF Materials and Properties Extension 1.2).

use std::collections::HashMap;

use rastrum_math::{Vec2, Vec3, Vec4, srgb_byte_to_linear};
use rastrum_scene::{AddressMode, FilterMode, Material, Sampler};

use super::xml::Tag;
use crate::Cause;
use crate::limits::Budget;
use crate::loading::plain_material;

/// More layers than this would make each corner slow to look up.
const MOST_LAYERS: usize = 16;

#[derive(Default)]
pub(super) struct Resources {
    groups: HashMap<u32, Group>,
    pub textures: HashMap<u32, (String, Sampler)>,
    /// The group that entries are added to.
    open: Option<u32>,
}

#[derive(Default)]
struct Group {
    entries: Vec<Entry>,
    /// The texture of coordinates, the base materials of composites, or the display properties of the rest.
    linked: Option<u32>,
    /// The groups of layers, or the entries that composites mix.
    members: Vec<u32>,
    /// For each layer after the first.
    multiplies: Vec<bool>,
}

enum Entry {
    Base(String, Vec4),
    Color(Vec4),
    Uv(Vec2),
    Composite(Vec<f32>),
    Layers(Vec<u32>),
    Finish { metallic: f32, roughness: f32 },
}

/// What one corner of a triangle is given.
#[derive(Clone, Default)]
pub(super) struct Look {
    /// The group and entry of its base material.
    pub base: Option<(u32, u32)>,
    /// Under the textures.
    pub color: Option<Vec4>,
    /// From the lowest up: each one's id and coordinates, and whether it multiplies.
    pub textures: Vec<(u32, Vec2, bool)>,
}

/// `#RRGGBB` or `#RRGGBBAA` in sRGB, as a linear colour.
pub(super) fn color(text: &str) -> Option<Vec4> {
    let digits = text.trim().strip_prefix('#')?;
    let number = u32::from_str_radix(digits, 16).ok().filter(|_| matches!(digits.len(), 6 | 8))?;
    let [red, green, blue, alpha] = if digits.len() == 6 { number << 8 | 255 } else { number }.to_be_bytes();
    Some(Vec3::from([red, green, blue].map(srgb_byte_to_linear)).extend(f32::from(alpha) / 255.0))
}

/// `top` laid on `under`.
pub(super) fn layered(under: Vec4, top: Vec4, multiplies: bool) -> Vec4 {
    if multiplies { under * top.with_w(1.0) } else { under.lerp(top.with_w(1.0), top.w) }
}

impl Resources {
    pub fn add(&mut self, tag: &Tag, depth: usize, budget: &mut Budget) -> Result<(), Cause> {
        budget.memory.grow(64)?;
        let color = |name| tag.text(name).as_deref().and_then(color).ok_or_else(|| tag.lacks(name));
        let entry = match tag.name() {
            b"base" => {
                // SolidWorks writes an alpha of 0 for opaque, and nobody means a part that cannot be seen.
                let color = color("displaycolor")
                    .map(|color| if color.w == 0.0 { color.with_w(1.0) } else { color })?;
                Entry::Base(tag.text("name").unwrap_or_default(), color)
            }
            b"color" => Entry::Color(color("color")?),
            b"tex2coord" => Entry::Uv(Vec2::new(tag.required("u")?, 1.0 - tag.required::<f32>("v")?)),
            b"composite" => Entry::Composite(tag.numbers("values")?),
            b"multi" => Entry::Layers(tag.numbers("pindices")?),
            b"pbmetallic" => Entry::Finish {
                metallic: tag.number("metallicness")?.unwrap_or(0.0),
                roughness: tag.number("roughness")?.unwrap_or(1.0),
            },
            b"pbspecular" => {
                Entry::Finish { metallic: 0.0, roughness: 1.0 - tag.number("glossiness")?.unwrap_or(0.0_f32) }
            }
            _ if depth == 2 => return self.start(tag),
            _ => return Ok(()),
        };
        if let Some(group) = self.open.and_then(|id| self.groups.get_mut(&id)) {
            group.entries.push(entry);
        }
        Ok(())
    }

    fn start(&mut self, tag: &Tag) -> Result<(), Cause> {
        self.open = tag.number("id")?;
        let Some(id) = self.open else { return Ok(()) };
        if tag.name() == b"texture2d" {
            let tiling = |name| match tag.text(name).as_deref() {
                Some("mirror") => AddressMode::MirrorRepeat,
                Some("clamp" | "none") => AddressMode::ClampToEdge,
                _ => AddressMode::Repeat,
            };
            let (address_mode_u, address_mode_v) = (tiling("tilestyleu"), tiling("tilestylev"));
            let mut sampler = Sampler { address_mode_u, address_mode_v, ..Sampler::default() };
            if tag.text("filter").as_deref() == Some("nearest") {
                sampler.mag_filter = FilterMode::Nearest;
            }
            self.textures.insert(id, (tag.text("path").ok_or_else(|| tag.lacks("path"))?, sampler));
        }
        let methods = tag.text("blendmethods").unwrap_or_default();
        let group = Group {
            entries: Vec::new(),
            linked: tag.number("texid")?.or(tag.number("matid")?).or(tag.number("displaypropertiesid")?),
            members: [tag.numbers("pids")?, tag.numbers("matindices")?].concat(),
            multiplies: methods.split_whitespace().map(|method| method == "multiply").collect(),
        };
        if group.members.len() > MOST_LAYERS {
            return Err(Cause::unsupported(format_args!("a group mixes more than {MOST_LAYERS} properties")));
        }
        self.groups.insert(id, group);
        Ok(())
    }

    fn entry(&self, group: u32, entry: u32) -> Option<(&Group, &Entry)> {
        let group = self.groups.get(&group)?;
        Some((group, group.entries.get(entry as usize)?))
    }

    /// `None` if the file does not define it.
    pub fn look(&self, id: u32, nth: u32) -> Option<Look> {
        let mut look = Look::default();
        let (group, Entry::Layers(entries)) = self.entry(id, nth)? else {
            return self.lay(&mut look, id, nth, false).map(|()| look);
        };
        for (layer, &id) in group.members.iter().enumerate() {
            let multiplies = layer > 0 && group.multiplies.get(layer - 1) == Some(&true);
            self.lay(&mut look, id, entries.get(layer).copied().unwrap_or(0), multiplies)?;
        }
        Some(look)
    }

    fn lay(&self, look: &mut Look, id: u32, nth: u32, multiplies: bool) -> Option<()> {
        let (group, entry) = self.entry(id, nth)?;
        let top = match entry {
            Entry::Base(..) => {
                look.base = Some((id, nth));
                return Some(());
            }
            &Entry::Uv(uv) => {
                look.textures.push((group.linked?, uv.is_finite().then_some(uv)?, multiplies));
                return Some(());
            }
            &Entry::Color(color) => color,
            Entry::Composite(shares) => {
                let mixed = group.members.iter().zip(shares).map(|(&nth, &share)| {
                    Some(self.material((group.linked?, nth))?.base_color.with_w(1.0) * share.clamp(0.0, 1.0))
                });
                let sum: Vec4 = mixed.sum::<Option<_>>()?;
                Some(sum / sum.w).filter(|color| color.is_finite())?
            }
            Entry::Layers(_) | Entry::Finish { .. } => return None,
        };
        // Nothing shows through the lowest layer.
        look.color = Some(self.under(look).map_or(top.with_w(1.0), |under| layered(under, top, multiplies)));
        Some(())
    }

    /// The colour below the textures of `look`.
    pub fn under(&self, look: &Look) -> Option<Vec4> {
        look.color.or_else(|| Some(self.material(look.base?)?.base_color))
    }

    pub fn material(&self, (id, nth): (u32, u32)) -> Option<Material> {
        let (group, Entry::Base(name, base_color)) = self.entry(id, nth)? else { return None };
        let mut material = Material { name: name.clone(), base_color: *base_color, ..plain_material() };
        if let Some((_, &Entry::Finish { metallic, roughness })) =
            group.linked.and_then(|id| self.entry(id, nth))
        {
            [material.metallic, material.roughness] = [metallic, roughness].map(crate::geometry::color::unit);
        }
        Some(material)
    }
}
