//! The two kinds of thing that the window shows, behind one face.

use std::sync::Arc;

use rastrum_gallery::{Demo, Stage};
use rastrum_mesh::Topology;
use rastrum_scene::Scene;

use crate::Outcome;

pub enum Subject {
    /// Shared with the thread that refines its picture.
    Model(Arc<Scene>),
    Demo(Box<dyn Demo>),
}

impl Subject {
    pub fn stage(&self) -> Option<&Stage> {
        match self {
            Self::Model(_) => None,
            Self::Demo(demo) => demo.stage(),
        }
    }

    /// `None` for a demo that draws with shaders of its own, which the viewer cannot orbit, restyle or pick in.
    pub fn scene(&self) -> Option<&Scene> {
        match self {
            Self::Model(scene) => Some(scene),
            Self::Demo(demo) => demo.stage().map(|stage| &stage.scene),
        }
    }

    /// Its scene as it is now, for another thread.
    pub fn shared(&self) -> Arc<Scene> {
        match self {
            Self::Model(scene) => scene.clone(),
            Self::Demo(_) => self.scene().cloned().unwrap_or_default().into(),
        }
    }

    pub fn can_move(&self) -> bool {
        match self {
            Self::Model(scene) => scene.rig.duration() > 0.0,
            Self::Demo(demo) => !demo.is_still(),
        }
    }

    /// A model's animation loops.
    pub fn time_at(&self, seconds: f64) -> f64 {
        match self {
            Self::Model(scene) if seconds > scene.rig.duration() => seconds % scene.rig.duration(),
            _ => seconds,
        }
    }

    pub fn move_to(&mut self, seconds: f64) -> Outcome {
        let (can_move, time) = (self.can_move(), self.time_at(seconds));
        match self {
            Self::Model(scene) if can_move => Arc::make_mut(scene).pose(time),
            Self::Model(_) => {}
            Self::Demo(demo) => demo.update(seconds)?,
        }
        Ok(())
    }

    /// How many primitives are drawn, and what they are called: triangles, unless there are only others.
    pub fn census(&self) -> (u64, &'static str) {
        let count = |topology| match (self, topology) {
            (Self::Demo(demo), Topology::Triangles) => demo.triangles(),
            _ => self.scene().map_or(0, |scene| scene.primitive_count(topology)),
        };
        let kinds =
            [(Topology::Triangles, "triangle"), (Topology::Lines, "line"), (Topology::Points, "point")];
        let mut counts = kinds.into_iter().map(|(topology, name)| (count(topology), name));
        counts.find(|&(count, _)| count > 0).unwrap_or((0, "triangle"))
    }
}
