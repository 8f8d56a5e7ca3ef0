//! The JSON pointers of `KHR_animation_pointer`, to and from the properties that they name.

use rastrum_scene::animation::{Owner, Property};

use super::schema::{FACTORS, MAPS, Target, Whole};

/// Where the list of each kind of owner lies.
const LISTS: [(Owner, &str); 4] = [
    (Owner::Node, "/nodes/"),
    (Owner::Material, "/materials/"),
    (Owner::Light, "/extensions/KHR_lights_punctual/lights/"),
    (Owner::Camera, "/cameras/"),
];

/// Each property, and its path within its owner. Those of an orthographic camera come last.
fn paths() -> impl Iterator<Item = (Property, String)> {
    let plain = [
        (Property::Translation, "/translation"),
        (Property::Rotation, "/rotation"),
        (Property::Scale, "/scale"),
        (Property::Weights, "/weights"),
        (Property::Visible, "/extensions/KHR_node_visibility/visible"),
        (Property::LightColor, "/color"),
        (Property::LightIntensity, "/intensity"),
        (Property::LightRange, "/range"),
        (Property::InnerAngle, "/spot/innerConeAngle"),
        (Property::OuterAngle, "/spot/outerConeAngle"),
        (Property::Lens, "/perspective/yfov"),
        (Property::Near, "/perspective/znear"),
        (Property::Far, "/perspective/zfar"),
        (Property::Lens, "/orthographic/ymag"),
        (Property::Near, "/orthographic/znear"),
        (Property::Far, "/orthographic/zfar"),
    ];
    let factors = FACTORS.into_iter().map(|(factor, path, _)| (Property::Factor(factor), path));
    let transforms = MAPS.into_iter().flat_map(|(kind, path)| {
        let parts = [
            (Property::MapOffset(kind), "offset"),
            (Property::MapRotation(kind), "rotation"),
            (Property::MapScale(kind), "scale"),
        ];
        parts.map(|(property, part)| (property, format!("{path}/extensions/KHR_texture_transform/{part}")))
    });
    plain.into_iter().chain(factors).map(|(property, path)| (property, path.into())).chain(transforms)
}

/// What a channel drives, and the file's index of its owner. `None` if that is nothing that a picture shows.
pub(super) fn resolve(target: &Target) -> Option<(Property, Whole)> {
    let (owner, index, path) = match &target.extensions.pointer {
        None => (Owner::Node, target.node?, target.path.as_str()),
        Some(json) => {
            let (owner, rest) = LISTS
                .into_iter()
                .find_map(|(owner, list)| Some((owner, json.pointer.strip_prefix(list)?)))?;
            let (index, path) = rest.split_once('/')?;
            (owner, Whole(index.parse().ok()?), path)
        }
    };
    paths()
        .find(|(property, known)| property.owner() == owner && known[1..] == *path)
        .map(|(property, _)| (property, index))
}

/// The pointer to `property` of the owner at `index`. `is_orthographic` counts for a camera.
pub(super) fn to(property: Property, index: Whole, is_orthographic: bool) -> Option<String> {
    let (_, list) = LISTS.into_iter().find(|(owner, _)| *owner == property.owner())?;
    let (_, path) = paths().filter(|(known, _)| *known == property).nth(is_orthographic.into())?;
    Some(format!("{list}{}{path}", index.0))
}
