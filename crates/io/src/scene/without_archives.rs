//! Stands in for `archives` where that feature is off.

use rastrum_scene::Scene;

use crate::Cause;
use crate::limits::Budget;
use crate::loading::Loader;
use crate::saver::Saver;

fn lacking<T>() -> Result<T, Cause> {
    Err(Cause::unsupported("gzip and 3MF need the feature `archives` of rastrum-io"))
}

pub(super) fn gunzip(_: &[u8], _: &mut Budget) -> Result<Vec<u8>, Cause> {
    lacking()
}

pub(super) fn read_3mf(_: &[u8], _: Option<u32>, _: &mut Loader) -> Result<Scene, Cause> {
    lacking()
}

pub(super) fn write_3mf(_: &Scene, _: &mut dyn std::io::Write, _: &mut Saver) -> Result<(), Cause> {
    lacking()
}
