//! The two kinds of thing that the window shows, behind one face.

use rastrum_gallery::{Demo, Stage};
use rastrum_mesh::Topology;
use rastrum_scene::{Scene, Settings};

use crate::Outcome;

pub enum Subject {
    Model(Box<Scene>),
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

    /// How it is drawn until the user says otherwise.
    pub fn settings(&self) -> Settings {
        self.stage().map_or_else(Settings::default, |stage| stage.settings.clone())
    }

    pub fn can_move(&self) -> bool {
        match self {
            Self::Model(scene) => scene.rig.duration() > 0.0,
            Self::Demo(demo) => !demo.is_still(),
        }
    }

    pub fn move_to(&mut self, seconds: f64) -> Outcome {
        let can_move = self.can_move();
        match self {
            Self::Model(scene) if can_move => scene.pose(seconds % scene.rig.duration()),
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
