//! Loading within a time and a budget of memory, and past a panic.

use std::io;
use std::path::Path;

use rastrum_io::{Cause, Entry, Format, LoadOptions, Resolver, load_bytes, load_with};
use rastrum_math::{Allowance, Cancel, MemoryBudget};

const MODEL: &[u8] = b"mtllib m.mtl\nv 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n";

fn load_within(allowance: Allowance) -> Result<rastrum_io::Loaded, rastrum_io::Error> {
    load_bytes(MODEL, Format::Obj, &LoadOptions { allowance, ..LoadOptions::default() })
}

#[test]
fn a_cancelled_load_says_so() {
    let cancel = Cancel::new();
    assert!(load_within(Allowance { cancel: cancel.clone(), ..Allowance::default() }).is_ok());
    cancel.cancel();
    assert!(matches!(
        load_within(Allowance { cancel, ..Allowance::default() }).unwrap_err().cause(),
        Cause::Cancelled
    ));
}

#[test]
fn a_scene_holds_its_share_of_the_budget_until_it_is_dropped() {
    let memory = MemoryBudget::new(100_000);
    let load = || load_within(Allowance { memory: memory.clone(), ..Allowance::default() });
    let scenes: Vec<_> = std::iter::repeat_with(load).take(1000).map_while(Result::ok).collect();
    assert!((2..1000).contains(&scenes.len()) && load().unwrap_err().cause().is_out_of_memory());
    drop(scenes);
    assert!(memory.reserve(100_000).is_ok());
}

#[test]
fn a_panic_is_an_error_of_that_model() {
    struct Faulty;
    impl Resolver for Faulty {
        fn find(&mut self, _: &Path) -> io::Result<Entry> {
            panic!("a slip")
        }

        fn read(&mut self, _: &Entry) -> io::Result<Vec<u8>> {
            Ok(Vec::new())
        }
    }
    let error = load_with(MODEL, Format::Obj, &mut Faulty, &LoadOptions::default()).unwrap_err();
    assert!(error.to_string().ends_with("a slip"), "{error}");
}
