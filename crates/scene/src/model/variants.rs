//! Named sets of materials for one model, as `KHR_materials_variants` has them.

use crate::{MaterialId, Scene};

/// Gives one part another material.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct VariantChange {
    /// An index into [`Scene::objects`].
    pub object: usize,
    /// An index into that object's parts.
    pub part: usize,
    /// The material that it gets.
    pub material: MaterialId,
}

/// One look of a model, such as a shoe in red.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Variant {
    /// What the file calls it.
    pub name: String,
    /// The parts that it changes.
    pub changes: Vec<VariantChange>,
}

impl Scene {
    /// The index of the variant that `wanted` gives: a number from 0, or else a name.
    pub fn find_variant(&self, wanted: &str) -> Option<usize> {
        let by_number = wanted.parse().ok().filter(|&number| number < self.variants.len());
        by_number.or_else(|| self.variants.iter().position(|variant| variant.name == wanted))
    }

    /// The variant that was last selected.
    pub fn selected_variant(&self) -> Option<usize> {
        self.selected_variant
    }

    /// Gives the parts the materials of one of [`Self::variants`], or with `None` their own again.
    pub fn select_variant(&mut self, variant: Option<usize>) {
        self.selected_variant = variant.filter(|&variant| variant < self.variants.len());
        let undone = std::mem::take(&mut self.variant_undo);
        undone.into_iter().rev().for_each(|change| _ = self.change_material(change));
        let changes =
            variant.and_then(|variant| self.variants.get(variant)).map(|variant| variant.changes.clone());
        self.variant_undo =
            changes.into_iter().flatten().filter_map(|change| self.change_material(change)).collect();
    }

    /// Makes `change`, and returns the one that undoes it.
    fn change_material(&mut self, change: VariantChange) -> Option<VariantChange> {
        let part = self.objects.get_mut(change.object)?.parts.get_mut(change.part)?;
        Some(VariantChange { material: std::mem::replace(&mut part.material, change.material), ..change })
    }
}
