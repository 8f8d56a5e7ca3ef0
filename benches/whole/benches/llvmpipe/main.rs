//! Draws the same frames with rastrum and with Mesa's llvmpipe, checks that they agree, and prints both times.
//!
//! `cargo bench -p rastrum-benches --bench llvmpipe [-- MODEL...]`

mod context;
mod peer;
mod shaders;

use std::path::PathBuf;

use clap::Parser;
use rastrum_benches::{Workload, race, workloads};
use rastrum_mesh::Topology;
use rastrum_scene::{Canvas, Format, Renderer, Samples};

use crate::peer::Peer;

type Outcome<T = ()> = Result<T, Box<dyn std::error::Error>>;

/// Pictures of different things score under 20 dB. Two right ones differ in how they round and choose mip
/// levels, which moves the rim of a mask, and in the exact pixels of lines and points, which the standards leave open.
const AGREEMENT: f64 = 33.0;
const AGREEMENT_WITH_LINES: f64 = 22.0;

#[derive(Parser)]
struct Arguments {
    /// Models to draw in half-Lambert shading, as absolute paths; the default is the built-in scenes
    models: Vec<PathBuf>,
    /// Draw with four samples to a pixel
    #[arg(long)]
    msaa: bool,
    /// Vary the built-in scenes
    #[arg(long, default_value_t = 0)]
    seed: u64,
    /// Cargo passes this
    #[arg(long, hide = true)]
    bench: bool,
}

fn main() -> Outcome {
    let arguments = Arguments::parse();
    let load = |path: &PathBuf| {
        let mut scene = rastrum_io::load(path, &rastrum_io::LoadOptions::default())?.scene;
        // The peer's shaders have no glass.
        scene.materials.iter_mut().for_each(|material| material.transmission = 0.0);
        Outcome::Ok(Workload::new(&format!("{:?}", path.file_name().unwrap_or_default()), scene))
    };
    let built_in = workloads(arguments.seed).take(if arguments.models.is_empty() { usize::MAX } else { 0 });

    let gl = context::llvmpipe()?;
    println!("{:<36} {:>9} {:>9} {:>9} {:>7}", "ms a frame", "llvmpipe", "rastrum", "speed-up", "PSNR");
    let (mut disagreeing, mut logarithms) = (Vec::new(), Vec::new());
    for workload in built_in.map(Ok).chain(arguments.models.iter().map(load)) {
        let mut workload = workload?;
        if arguments.msaa {
            workload.settings.samples = Samples::Four;
        }
        let ([theirs, ours], psnr) = compare(&gl, &workload)?;
        println!("{:<36} {theirs:>9.2} {ours:>9.2} {:>8.1}x {psnr:>7.1}", workload.name, theirs / ours);
        logarithms.push((theirs / ours).ln());
        let is_solid = workload.scene.meshes().all(|mesh| mesh.topology == Topology::Triangles);
        if psnr < if is_solid { AGREEMENT } else { AGREEMENT_WITH_LINES } {
            disagreeing.push(workload.name);
        }
    }
    println!(
        "{:<56} {:>8.1}x",
        "Geometric mean",
        (logarithms.iter().sum::<f64>() / logarithms.len() as f64).exp()
    );
    if disagreeing.is_empty() {
        Ok(())
    } else {
        Err(format!("the pictures differ: {}", disagreeing.join("; ")).into())
    }
}

/// Both times, and how close the least similar pair of pictures is.
fn compare(gl: &glow::Context, workload: &Workload) -> Outcome<([f64; 2], f64)> {
    let (peer, Workload { scene, settings, size, cameras, .. }) = (Peer::new(gl, workload)?, workload);
    let (mut renderer, mut canvas) = (Renderer::new(), Canvas::new(*size, Format::Rgba8Unorm)?);
    let mut least = f64::INFINITY;
    for (view, camera) in cameras.iter().enumerate() {
        renderer.render(scene, camera, settings, canvas.target())?;
        peer.draw(view);
        least = least.min(psnr(canvas.bytes(), &peer.read_back()));
    }
    let mut draw = |view: usize| {
        renderer.render(scene, &cameras[view], settings, canvas.target()).expect("it drew before")
    };
    Ok((race(cameras.len(), [&mut |view| peer.draw(view), &mut draw]), least))
}

/// The peak signal-to-noise ratio of two RGBA pictures' colours, in decibels.
fn psnr(first: &[u8], second: &[u8]) -> f64 {
    let colors = first.iter().zip(second).enumerate().filter(|(index, _)| index % 4 < 3);
    let squares: f64 = colors.map(|(_, (a, b))| f64::from(a.abs_diff(*b)).powi(2)).sum();
    10.0 * (255.0_f64.powi(2) * (first.len() as f64 * 0.75) / squares).log10()
}
