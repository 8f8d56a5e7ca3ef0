//! A scene's objects under the nodes that hold them, as rows of a list.

use rastrum_scene::Scene;

pub struct Row {
    pub depth: usize,
    pub name: String,
    pub object: Option<usize>,
}

/// Each row is followed by those below it. A node that holds no object has none.
#[derive(Default)]
pub struct Tree(pub Vec<Row>);

impl Tree {
    pub fn of(scene: &Scene) -> Self {
        let nodes = &scene.rig.nodes;
        // The last entry of each list is the root's.
        let (mut objects, mut children) =
            (vec![Vec::new(); nodes.len() + 1], vec![Vec::new(); nodes.len() + 1]);
        let mut holders = vec![nodes.len(); scene.objects.len()];
        for attachment in &scene.rig.attachments {
            if let Some(holder) = attachment.attached.object().and_then(|object| holders.get_mut(object)) {
                *holder = attachment.node.min(nodes.len());
            }
        }
        holders.into_iter().enumerate().for_each(|(object, holder)| objects[holder].push(object));
        for (nth, node) in nodes.iter().enumerate().rev() {
            if !(objects[nth].is_empty() && children[nth].is_empty()) {
                children[node.parent.filter(|&parent| parent < nth).unwrap_or(nodes.len())].push(nth);
            }
        }
        let (mut rows, mut due) = (Vec::new(), vec![(nodes.len(), 0)]);
        while let Some((nth, mut depth)) = due.pop() {
            let is_group = objects[nth].len() + children[nth].len() > 1;
            if let Some(node) = nodes.get(nth).filter(|_| is_group) {
                let name = if node.name.is_empty() { format!("node {nth}") } else { node.name.clone() };
                rows.push(Row { depth, name, object: None });
                depth += 1;
            }
            rows.extend(objects[nth].iter().map(|&object| Row {
                depth,
                name: name_of(scene, object),
                object: Some(object),
            }));
            due.extend(children[nth].iter().map(|&child| (child, depth)));
        }
        Self(rows)
    }

    /// The objects of `row` and of those below it.
    pub fn objects(&self, row: usize) -> impl Iterator<Item = usize> {
        let below = self.0[row + 1..].iter().take_while(move |other| other.depth > self.0[row].depth);
        std::iter::once(&self.0[row]).chain(below).filter_map(|row| row.object)
    }
}

pub fn name_of(scene: &Scene, object: usize) -> String {
    match scene.objects.get(object) {
        Some(found) if !found.name.is_empty() => found.name.clone(),
        _ => format!("object {object}"),
    }
}
