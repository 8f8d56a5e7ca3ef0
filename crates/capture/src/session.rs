//! A job at work on one scene.

use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use rastrum_io::{
    Animation, AnimationFormat, Cause, Error, Inputs, Limit, LinearPicture, OutputFile, Picture,
    PictureFormat,
};
use rastrum_math::{Reservation, UVec2};
use rastrum_scene::{
    Canvas, Channel, Cost, Format, Lighting, Renderer, Scene, Settings, Shading, Target, ToneMap, Viewpoint,
};

use crate::chance::RandomLighting;
use crate::in_flight::for_each_picture;
use crate::job::Bounds;
use crate::{OutputPattern, Product, RenderJob, View, not_drawn};

/// The pixels of all pictures in flight stay below this for each job, unless there is just one.
const MOST_PIXELS: u64 = 1 << 24;
/// The cost is found for so many of the views.
const COSTED_VIEWS: usize = 8;

pub(crate) struct Session<'a> {
    pub job: &'a RenderJob,
    pub scene: &'a Scene,
    pub views: Vec<View>,
    pub settings: Settings,
    pub inputs: &'a Inputs,
    drawn: &'a (dyn Fn() + Sync),
    /// How many views showed nothing.
    blanks: AtomicUsize,
}

impl<'a> Session<'a> {
    pub fn new(
        job: &'a RenderJob,
        scene: &'a Scene,
        inputs: &'a Inputs,
        drawn: &'a (dyn Fn() + Sync),
    ) -> Result<Self, Error> {
        let (mut settings, views) = (job.settings.clone(), job.views(scene)?);
        match (job.product, &mut settings.lighting) {
            // A surface must be lit alike in every view, so the studio does not follow the camera.
            (Product::DataSet(_), Lighting::Studio { turn: turn @ None }) => {
                *turn = Some(Viewpoint::default().turn(scene.up))
            }
            (Product::DataSet(_), _) => {}
            _ if job.fit_points && job.aim.fits() => {
                settings.point_size = scene.point_size(views.first().map_or(job.size, |view| view.size))
            }
            _ => {}
        }
        if job.random_lights.is_some() && settings.shows_environment && settings.environment.is_none() {
            return Err(Cause::invalid(
                "random lights take the place of the studio, so it cannot be the background",
            )
            .into());
        }
        Ok(Self { job, scene, views, settings, inputs, drawn, blanks: AtomicUsize::new(0) })
    }

    /// Checks the cost and decodes the images. Gives a renderer for each picture that may be in flight, and their memory.
    pub fn start(
        &self,
        output: &OutputPattern,
        Bounds { options, jobs }: Bounds,
        warn: &dyn Fn(String),
    ) -> Result<(Vec<Renderer>, Reservation), Error> {
        let (job, scene, settings, allowance) = (self.job, self.scene, &self.settings, &options.allowance);
        let (mut frame_bytes, mut shared_bytes) = (0, 0);
        for View { camera, size } in self.views.iter().step_by(self.views.len().div_ceil(COSTED_VIEWS).max(1))
        {
            let mut cost = Cost::estimate(scene, camera, settings, *size);
            if cost.work > options.limits.work {
                cost = Cost::count(scene, camera, settings, *size, &allowance.cancel);
                options.limits.check(Limit::Work, cost.work)?;
            }
            (frame_bytes, shared_bytes) = (cost.frame_bytes.max(frame_bytes), cost.shared_bytes);
        }
        let is_exr = matches!(job.picture_format(&output.path(0, 1)), Ok(PictureFormat::Exr));
        // The picture, its arrays, and what their encoders take.
        let pixels = self.largest().as_u64vec2().element_product().max(1);
        frame_bytes += pixels * if job.product == Product::Pictures && !is_exr { 12 } else { 64 };
        shared_bytes += match job.product {
            Product::Sheet => 12 * job.size.as_u64vec2().element_product(),
            // The frames that wait to be compressed.
            Product::Animation { .. } => 4 * (4 * pixels).min(1 << 22) * rayon::current_num_threads() as u64,
            _ => 0,
        };
        let renderer = || {
            let mut renderer = Renderer::new();
            renderer.set_cancel(allowance.cancel.clone());
            renderer.set_memory(allowance.memory.clone());
            renderer.set_progress(job.progress.clone());
            renderer
        };
        let mut room = allowance.memory.reserve(shared_bytes + frame_bytes).map_err(Cause::from)?;
        renderer().prepare(scene, settings, self.largest()).map_err(not_drawn)?.into_iter().for_each(warn);
        let most = if let Product::Animation { .. } = job.product {
            1
        } else {
            jobs.min(self.views.len()).min(((jobs as u64).saturating_mul(MOST_PIXELS) / pixels) as usize)
        };
        let further = (1..most).take_while(|_| room.grow(frame_bytes).is_ok()).count();
        Ok((std::iter::repeat_with(renderer).take(1 + further).collect(), room))
    }

    pub fn lighting(&self, nth: usize) -> Option<RandomLighting> {
        let seed = self.job.random_lights.filter(|_| matches!(self.job.product, Product::DataSet(_)))?;
        Some(RandomLighting::new(seed, nth, &self.views[nth].camera, &self.settings))
    }

    /// A size that holds each view's.
    fn largest(&self) -> UVec2 {
        self.views.iter().map(|view| view.size).fold(UVec2::ZERO, UVec2::max)
    }

    pub fn save_pictures(&self, renderers: Vec<Renderer>, paths: &[PathBuf]) -> Result<(), Error> {
        for_each_picture(paths.len(), renderers, |renderer, nth| {
            self.save_picture(renderer, nth, &paths[nth])
        })
    }

    fn save_picture(&self, renderer: &mut Renderer, nth: usize, path: &Path) -> Result<(), Error> {
        let format = self.job.picture_format(path)?;
        let canvas = self.draw(renderer, nth, format)?;
        match canvas.format() {
            Format::Rgba32Float => {
                let picture = LinearPicture { size: canvas.size(), rgba: canvas.floats() };
                OutputFile::write_with(path, self.inputs, |file| picture.encode(file))
            }
            _ => self.write(Picture { size: canvas.size(), rgba: canvas.bytes() }, format, path),
        }
    }

    pub fn write(&self, picture: Picture, format: PictureFormat, path: &Path) -> Result<(), Error> {
        OutputFile::write_with(path, self.inputs, |file| {
            picture.encode_with(format, self.job.jpeg_quality, file)
        })
    }

    /// The `nth` view, as a file of `format` needs it.
    pub fn draw(&self, renderer: &mut Renderer, nth: usize, format: PictureFormat) -> Result<Canvas, Error> {
        let View { camera, size } = self.views[nth];
        let (mut settings, mut pixel) = (self.settings.clone(), Format::Rgba8Srgb);
        self.lighting(nth).into_iter().for_each(|lighting| lighting.apply(&mut settings));
        match format {
            PictureFormat::Exr if settings.shading == Shading::Pbr => {
                (settings.tone_map, pixel) = (ToneMap::None, Format::Rgba32Float)
            }
            // Drawn over white, it is blended as on any other background.
            PictureFormat::Jpeg => settings.background = over_white(settings.background),
            _ => {}
        }
        let mut canvas = Canvas::new(size, pixel).map_err(not_drawn)?;
        renderer.render(self.scene, &camera, &settings, canvas.target()).map_err(not_drawn)?;
        self.note_if_blank(renderer, nth, canvas.bytes(), pixel)?;
        (self.drawn)();
        Ok(canvas)
    }

    pub fn save_animation(
        &self,
        mut renderers: Vec<Renderer>,
        path: &Path,
        frames_per_second: u16,
    ) -> Result<(), Error> {
        let (size, renderer) = (self.largest(), &mut renderers[0]);
        if self.views.iter().any(|view| view.size != size) {
            return Err(Cause::invalid("an animation's views must all have one size").in_file(path));
        }
        let has_alpha = self.settings.has_alpha();
        let animation = Animation { size, frames: self.views.len() as u32, frames_per_second, has_alpha };
        let format = AnimationFormat::of_path(self.job.format_name(path))?;
        animation.save_as(format, path, self.inputs, |frame, pixels| {
            let target = Target::new(pixels, size, Format::Rgba8Srgb).map_err(not_drawn)?;
            let camera = &self.views[frame as usize].camera;
            renderer.render(self.scene, camera, &self.settings, target).map_err(not_drawn)?;
            self.note_if_blank(renderer, frame as usize, pixels, Format::Rgba8Srgb)?;
            (self.drawn)();
            Ok(())
        })
    }

    fn note_if_blank(
        &self,
        renderer: &mut Renderer,
        nth: usize,
        pixels: &[u8],
        format: Format,
    ) -> Result<(), Error> {
        let (View { camera, size }, step) = (self.views[nth], format.bytes_per_pixel());
        // A picture of one colour may be a wall, and one of many may be all background.
        let is_suspect = pixels[step..] == pixels[..pixels.len() - step]
            || self.settings.shows_environment
            || self.settings.ground.is_some();
        if is_suspect {
            let ids = renderer
                .measure(self.scene, &camera, &self.settings, size, Channel::Ids)
                .map_err(not_drawn)?;
            self.blanks.fetch_add(ids.words().iter().all(|&id| id == 0).into(), Relaxed);
        }
        Ok(())
    }

    pub fn blank_warning(&self) -> Option<String> {
        const WHY: &str = "the model is out of sight, or turns only the backs of its faces to the camera";
        match (self.blanks.load(Relaxed), self.views.len()) {
            (0, _) => None,
            _ if self.scene.rough_bounds().is_empty() => Some("there is nothing to draw".into()),
            (_, 1) => Some(format!("the picture shows nothing: {WHY}")),
            (blanks, views) => Some(format!("{blanks} of {views} views show nothing: {WHY}")),
        }
    }
}

fn over_white([red, green, blue, alpha]: [u8; 4]) -> [u8; 4] {
    [red, green, blue, u8::MAX]
        .map(|value| u8::MAX - (f32::from(u8::MAX - value) * f32::from(alpha) / 255.0).round() as u8)
}
