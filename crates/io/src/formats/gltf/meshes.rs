//! Decides which meshes a scene needs: one for all that is alike, and another only where a node deforms it.

use std::collections::HashMap;

use rastrum_scene::animation::Deformer;
use rastrum_scene::{MaterialId, MeshId, Part, Scene};

use super::buffers::Source;
use super::material::Materials;
use super::primitive::{Further, Plan, is_further};
use super::schema::{Attributes, Draco, Primitive, Whole};
use super::{Result, entry, within};
use crate::Limit;
use crate::limits::Budget;
use crate::loading::Loader;
use crate::parallel::try_blocks;

/// All that decides a primitive's vertices and indices.
type Content<'a> = (&'a Attributes, &'a [Attributes], Option<&'a Draco>, [Option<Whole>; 2], [usize; 2]);

/// Who may use a mesh of the scene.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Users {
    /// Every node, as it is not deformed.
    All,
    /// The nodes that show this mesh of the file with its default weights.
    AtDefaultWeights(Whole),
    /// This node of the rig.
    Node(usize),
}

/// A node that shows a mesh.
pub(super) struct Carrier {
    /// Its place in the rig.
    pub node: usize,
    pub mesh: Whole,
    pub skin: Option<usize>,
    /// Whether it or a clip sets the morph targets' weights.
    pub has_own_weights: bool,
}

/// What a node's mesh comes to.
pub(super) struct Placed {
    pub parts: Vec<Part>,
    /// The carrier's skin, unless the mesh has no joints.
    pub skin: Option<usize>,
    pub target_count: usize,
    /// What one instance counts towards [`Limit::Primitives`].
    pub drawn: u64,
}

struct Planned<'a> {
    plan: Plan<'a>,
    /// The first mesh of the file that has it.
    found_in: usize,
    is_deformed: bool,
}

/// A mesh that the scene will have.
struct Slot {
    plan: usize,
    /// The node and the skin that deform it.
    deformed_by: Option<(usize, Option<usize>)>,
}

pub(super) struct Meshes<'a> {
    source: &'a Source<'a>,
    materials: &'a Materials,
    /// Whether attributes that no picture needs are read too.
    is_whole: bool,
    /// How many primitives take their positions from each accessor.
    position_uses: HashMap<Whole, usize>,
    plans: Vec<Planned<'a>>,
    plan_numbers: HashMap<Content<'a>, usize>,
    /// The plans and materials of each mesh of the file that has been met.
    primitives: HashMap<Whole, Vec<(usize, MaterialId)>>,
    slots: Vec<Slot>,
    slot_numbers: HashMap<(usize, Users), MeshId>,
}

impl<'a> Meshes<'a> {
    pub fn new(source: &'a Source<'a>, materials: &'a Materials, is_whole: bool) -> Self {
        let mut position_uses = HashMap::new();
        let primitives = source.document.meshes.iter().flat_map(|mesh| &mesh.primitives);
        for &accessor in primitives.filter_map(|primitive| primitive.attributes.get("POSITION")) {
            *position_uses.entry(accessor).or_default() += 1;
        }
        let (plans, plan_numbers, primitives, slots, slot_numbers) = Default::default();
        Self {
            source,
            materials,
            is_whole,
            position_uses,
            plans,
            plan_numbers,
            primitives,
            slots,
            slot_numbers,
        }
    }

    /// Books the meshes that `carrier` shows. Their ids hold once [`Self::decode_into`] has run.
    pub fn book(&mut self, carrier: &Carrier, loader: &mut Loader) -> Result<Placed> {
        if !self.primitives.contains_key(&carrier.mesh) {
            let mut planned = Vec::new();
            for json in &entry(&self.source.document.meshes, "mesh", carrier.mesh)?.primitives {
                planned
                    .extend(self.plan(json, carrier.mesh.0, loader).map_err(within("mesh", carrier.mesh.0))?);
            }
            self.primitives.insert(carrier.mesh, planned);
        }
        let primitives = &self.primitives[&carrier.mesh];
        let plans = primitives.iter().map(|&(plan, _)| &self.plans[plan].plan);
        let skin = carrier.skin.filter(|_| plans.clone().any(Plan::has_joints));
        let drawn = plans.clone().map(Plan::drawn).sum();
        let target_count = plans.map(Plan::target_count).max().unwrap_or(0);
        let mut parts = Vec::with_capacity(primitives.len());
        for &(plan, material) in primitives {
            let planned = &mut self.plans[plan];
            let users = match (skin, planned.plan.target_count()) {
                (None, 0) => Users::All,
                (None, _) if !carrier.has_own_weights => Users::AtDefaultWeights(carrier.mesh),
                _ => Users::Node(carrier.node),
            };
            let mesh = *self.slot_numbers.entry((plan, users)).or_insert(MeshId(self.slots.len()));
            if mesh.0 == self.slots.len() {
                loader.budget.spend(Limit::MeshBytes, planned.plan.cost)?;
                planned.is_deformed |= users != Users::All;
                self.slots
                    .push(Slot { plan, deformed_by: (users != Users::All).then_some((carrier.node, skin)) });
            }
            parts.push(Part { mesh, material });
        }
        Ok(Placed { parts, skin, target_count, drawn })
    }

    /// `None` for a primitive without positions, which the specification says to skip.
    fn plan(
        &mut self,
        json: &'a Primitive,
        mesh: usize,
        loader: &mut Loader,
    ) -> Result<Option<(usize, MaterialId)>> {
        let Some(positions) = json.attributes.get("POSITION") else {
            loader.warn(format_args!("a primitive of mesh {mesh} has no positions, and is left out"));
            return Ok(None);
        };
        let (material, uv_sets) = self.materials.get(json.material)?;
        let content = (
            &json.attributes,
            &*json.targets,
            json.extensions.draco.as_ref(),
            [json.indices, json.mode],
            uv_sets,
        );
        let number = *self.plan_numbers.entry(content).or_insert(self.plans.len());
        if number == self.plans.len() {
            let plan =
                Plan::new(self.source, json, uv_sets, self.position_uses[positions] > 1, self.is_whole)?;
            if json.targets.iter().flat_map(|target| target.keys()).any(|name| is_further(name, uv_sets)) {
                loader.unkept.add("morph targets of attributes that no picture needs are left out");
            }
            self.plans.push(Planned { plan, found_in: mesh, is_deformed: false });
        }
        Ok(Some((number, material)))
    }

    /// Adds the booked meshes, and their deformers, to a scene that has no mesh yet.
    pub fn decode_into(self, scene: &mut Scene, budget: &Budget) -> Result<HashMap<MeshId, Vec<Further>>> {
        let decode = |planned: &Planned| {
            budget.check_time()?;
            planned.plan.decode(planned.is_deformed).map_err(within("mesh", planned.found_in))
        };
        let mut decoded = try_blocks(&self.plans, decode)?;
        let (mut first_uses, mut further) = (vec![None; decoded.len()], HashMap::new());
        for Slot { plan, deformed_by } in self.slots {
            budget.check_time()?;
            let mesh = scene.add_mesh(match first_uses[plan] {
                Some(first) => scene.mesh(first).clone(),
                None => std::mem::take(&mut decoded[plan].mesh),
            });
            first_uses[plan].get_or_insert(mesh);
            further.extend(self.is_whole.then(|| (mesh, decoded[plan].further.clone())));
            if let Some(((node, skin), shape)) = deformed_by.zip(decoded[plan].shape.clone()) {
                scene.rig.deformers.push(Deformer { mesh, shape, node, skin });
            }
        }
        Ok(further)
    }
}
