//! Taking a model apart: what is selected, what is hidden, and where it is cut.

use std::sync::Arc;

use rastrum_math::{Allowance, DVec3, UVec2};
use rastrum_scene::{Framing, Scene, Section, Up};

use crate::Outcome;
use crate::tree::Tree;

/// So many steps slide a section through the whole model.
const SLIDE_STEPS: f64 = 50.0;

#[derive(Clone, Copy, PartialEq)]
pub enum Inspect {
    Tree,
    /// Goes so many rows down the tree.
    Select(isize),
    Hide,
    Isolate,
    SectionAxis,
    Slide(f64),
}

#[derive(Default)]
pub struct Inspection {
    pub tree: Tree,
    pub shows_tree: bool,
    /// A row of the tree.
    pub selected: Option<usize>,
    /// Its position is always given, so that it stays where it is while the model changes.
    pub section: Option<Section>,
    /// The sides of the whole model's box.
    pub size: DVec3,
    /// The model as the section leaves it.
    pub cut: Option<Arc<Scene>>,
}

impl Inspection {
    pub fn new(scene: &Scene, section: Option<Section>) -> Self {
        let tree = Tree::of(scene);
        let has_size = scene.rough_bounds().radius() > 0.0;
        Self {
            shows_tree: tree.0.len() > 1,
            tree,
            section: section.map(|section| fixed(section, scene)),
            size: if has_size {
                scene.fit(&[], &Framing::default(), UVec2::ONE).bounds.size()
            } else {
                DVec3::ZERO
            },
            ..Self::default()
        }
    }

    pub fn select(&mut self, object: Option<usize>) {
        self.selected = object.and_then(|_| self.tree.0.iter().position(|row| row.object == object));
    }

    pub fn selected_objects(&self) -> impl Iterator<Item = usize> {
        self.selected.into_iter().flat_map(|row| self.tree.objects(row))
    }

    /// Says whether `scene` must be cut and drawn again.
    pub fn act(&mut self, action: Inspect, scene: &mut Arc<Scene>) -> bool {
        match action {
            Inspect::Tree => self.shows_tree ^= true,
            Inspect::Select(_) if self.tree.0.is_empty() => {}
            Inspect::Select(steps) => {
                let row = self.selected.map_or(steps.min(0), |row| row as isize + steps);
                (self.selected, self.shows_tree) =
                    (Some(row.rem_euclid(self.tree.0.len() as isize) as usize), true);
            }
            Inspect::Hide | Inspect::Isolate => {
                let objects = &mut Arc::make_mut(scene).objects;
                let before: Vec<_> = objects.iter().map(|object| object.hidden).collect();
                let mut after = vec![self.selected.is_some() && action == Inspect::Isolate; before.len()];
                if action == Inspect::Hide && self.selected.is_some() {
                    after.clone_from(&before);
                }
                let hides = action == Inspect::Hide && self.selected_objects().any(|nth| !before[nth]);
                self.selected_objects().for_each(|nth| after[nth] = hides);
                // Isolating a second time shows all again.
                let shows_all = after == before;
                objects
                    .iter_mut()
                    .zip(after)
                    .for_each(|(object, hidden)| object.hidden = hidden && !shows_all);
            }
            Inspect::SectionAxis => {
                let axes = [Up::X, Up::NegX, Up::Y, Up::NegY, Up::Z, Up::NegZ];
                let place = self.section.and_then(|now| axes.iter().position(|&axis| axis == now.axis));
                let next = place.map_or(0, |place| place + 1);
                // The other side of the same plane.
                let position = self.section.and_then(|now| now.position).filter(|_| next % 2 == 1);
                self.section = axes.get(next).map(|&axis| fixed(Section { axis, position }, scene));
            }
            Inspect::Slide(steps) => {
                let section = self.section.unwrap_or(Section { axis: scene.up, position: None });
                let [least, most] = section.range(scene);
                let position = section.position_in(scene) + steps * (most - least) / SLIDE_STEPS;
                self.section = Some(Section { position: Some(position.min(most).max(least)), ..section });
            }
        }
        !matches!(action, Inspect::Tree | Inspect::Select(_))
    }

    pub fn cut_again(&mut self, scene: &Scene) -> Outcome {
        self.cut = None;
        if let Some(section) = self.section {
            let mut cut = scene.clone();
            cut.cut(section, &Allowance::default())?;
            self.cut = Some(cut.into());
        }
        Ok(())
    }
}

fn fixed(section: Section, scene: &Scene) -> Section {
    Section { position: Some(section.position_in(scene)), ..section }
}
