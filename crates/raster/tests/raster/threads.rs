//! How a pass is divided among threads, which must not show in its picture.

use std::time::{Duration, Instant};

use rastrum_raster::prelude::*;
use rastrum_raster::tasks;

use crate::pipeline::{crowded_picture, crowded_vertices};
use crate::probe::*;

fn on_threads<T: Send>(threads: usize, work: impl FnOnce() -> T + Send) -> T {
    rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap().install(work)
}

#[test]
fn pictures_are_identical_on_any_number_of_threads() {
    for samples in [Samples::One, Samples::Four] {
        let picture = |threads| on_threads(threads, || crowded_picture(&mut Rasterizer::new(), samples));
        let alone = picture(1);
        assert!(alone.rgba().iter().filter(|pixel| pixel[3] > 0).count() > 60_000);
        for threads in [2, 5, 7, 64] {
            assert!(picture(threads) == alone, "{threads} threads");
        }
    }
}

#[test]
fn kept_samples_and_depths_are_identical_however_tiles_are_split() {
    let size = uvec2(201, 141);
    let vertices = crowded_vertices(size);
    let draw = |threads| {
        let [mut color, mut depth] =
            [Format::Rgba32Float, Format::R32Float].map(|format| Canvas::multisampled(size, format).unwrap());
        let (mut rasterizer, all) = (Rasterizer::new(), Draw::new(Probe::default(), &vertices));
        on_threads(threads, || {
            rasterizer
                .render(Pass::new(color.target()).depth(depth.target()), &[all.clone().range(0..3000)])
                .unwrap();
            let pass = Pass::new(color.target()).keep_color().depth(depth.target()).keep_depth();
            rasterizer.render(pass, &[all.range(3000..6000)]).unwrap();
        });
        (color, depth)
    };
    assert!([3, 5, 16].into_iter().all(|threads| draw(threads) == draw(1)));
}

#[test]
fn a_recording_has_several_tiles_for_each_thread_and_accounts_for_all_the_time() {
    let (size, vertices) = (uvec2(512, 512), cover_all(|corner| corner.extend(0.0).extend(1.0)));
    let draws = [Draw::new(Probe::default(), &vertices).state(strip())];
    for (threads, tiles) in [(1, 64), (8, 64), (16, 256), (64, 512)] {
        let (start, mut inner) = (Instant::now(), Duration::ZERO);
        let recording = tasks::record(threads, || {
            let start = Instant::now();
            render(&mut Rasterizer::new(), size, Format::Rgba8Unorm, Samples::One, &draws);
            inner = start.elapsed();
        });
        assert_eq!(recording.stages.iter().map(Vec::len).collect::<Vec<_>>(), [1, 1, tiles]);
        let sum = recording.serial + recording.stages.iter().flatten().sum();
        assert!((inner..=start.elapsed()).contains(&sum));
    }
}
