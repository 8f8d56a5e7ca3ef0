//! Spells a view of the window as a `render` command.

use std::io;
use std::path::Path;

use clap::ArgMatches;
use rastrum_capture::words::{QUALITIES, SHADINGS, TONE_MAPS};
use rastrum_capture::{Aim, RenderJob};
use rastrum_io::{is_standard_stream, printable};
use rastrum_math::DVec3;
use rastrum_scene::{Samples, Settings};
use rastrum_viewer::{Console, StandardStreams};

/// The options that no key changes, which are passed on as they were given.
const KEPT: [&str; 10] = [
    "color",
    "environment",
    "light",
    "ambient",
    "exposure",
    "format",
    "plate",
    "allow_folder",
    "limit",
    "memory",
];

/// The standard streams, with a command for each snapshot.
pub struct CommandPrinter {
    kept: Vec<String>,
}

impl CommandPrinter {
    pub fn new(matches: &ArgMatches) -> Self {
        let given = matches.subcommand().map_or(matches, |(_, given)| given);
        let spell = |id: &'static str| {
            let values = given.get_raw(id).into_iter().flatten();
            values.map(move |value| format!("--{}={}", id.replace('_', "-"), value.display()))
        };
        Self { kept: KEPT.into_iter().flat_map(spell).collect() }
    }
}

impl Console for CommandPrinter {
    fn snapshot(&self, file: &Path, job: &RenderJob) -> io::Result<()> {
        let looks_like_option =
            file.as_os_str().as_encoded_bytes().starts_with(b"-") && !is_standard_stream(file);
        let model = Path::new(if looks_like_option { "." } else { "" }).join(file).display().to_string();
        let start = ["rastrum", "render", &model, "-o", "view.png"].map(String::from);
        let words = start.into_iter().chain(camera(job)).chain(pose(job)).chain(look(&job.settings));
        let words: Vec<_> =
            words.chain(self.kept.iter().cloned()).map(|word| quoted(&printable(word))).collect();
        self.line(&words.join(" "))
    }

    fn line(&self, text: &str) -> io::Result<()> {
        StandardStreams.line(text)
    }

    fn warning(&self, file: &Path, text: &str) {
        StandardStreams.warning(file, text);
    }

    fn error(&self, text: &str) {
        StandardStreams.error(text);
    }
}

/// `word` for a POSIX shell. An option stays bare where it can, to be easier to read.
fn quoted(word: &str) -> String {
    let is_plain = word.chars().all(|letter| letter.is_ascii_alphanumeric() || "-=,._".contains(letter));
    if is_plain { word.into() } else { shlex::try_quote(word).unwrap_or_default().into() }
}

fn camera(job: &RenderJob) -> Vec<String> {
    let mut words = vec![format!("--size={}x{}", job.size.x, job.size.y)];
    match job.aim {
        Aim::From { eye, target: Some(target) } => {
            let decimals = (7.0 - eye.distance(target).log10().floor()).clamp(0.0, 50.0) as usize;
            let short =
                |value: f64| (format!("{value:.decimals$}").parse().unwrap_or(value) + 0.0).to_string();
            let [eye, target] = [eye, target].map(|point: DVec3| point.to_array().map(short).join(","));
            let fov = job.framing.fov_y.to_degrees() as f32;
            words.extend([format!("--position={eye}"), format!("--target={target}"), format!("--fov={fov}")]);
            words.extend(job.framing.orthographic.then(|| "--orthographic".into()));
        }
        Aim::Own(ref camera) => words.push(format!("--camera={camera}")),
        _ => {}
    }
    words.extend(job.up.map(|up| format!("--up={}", up.name())));
    words
}

fn pose(job: &RenderJob) -> Vec<String> {
    let mut words = Vec::from_iter(job.time.map(|time| format!("--time={time}")));
    let lists = [
        ("variant", job.variant.as_slice()),
        ("animation", job.animation.as_slice()),
        ("only", &job.only),
        ("hide", &job.hide),
    ];
    for (option, values) in lists {
        words.extend(values.iter().map(|value| format!("--{option}={value}")));
    }
    words.extend(
        job.section
            .and_then(|section| Some(format!("--section={}={}", section.axis.name(), section.position?))),
    );
    words
}

/// The options for what differs from the default.
fn look(settings: &Settings) -> Vec<String> {
    fn name<T: PartialEq>(choices: &[(&str, T)], value: T) -> Option<String> {
        choices.iter().find(|(_, choice)| *choice == value).map(|(name, _)| format!("={name}"))
    }
    let hex = |bytes: &[u8]| bytes.iter().fold("=".into(), |text, byte| format!("{text}{byte:02x}"));
    let flag = |is_set: bool| is_set.then(String::new);
    let ink = |color: Option<[u8; 3]>| {
        color.map(|color| if color == Settings::EDGE_COLOR { String::new() } else { hex(&color) })
    };
    let spell = |settings: &Settings| {
        [
            ("quality", name(QUALITIES, settings.quality)),
            ("shading", name(SHADINGS, settings.shading)),
            ("tonemap", name(TONE_MAPS, settings.tone_map)),
            (
                "background",
                Some(if settings.shows_environment {
                    "=environment".into()
                } else {
                    hex(&settings.background)
                }),
            ),
            ("ground", flag(settings.ground.is_some())),
            ("outline", ink(settings.outline)),
            ("edges", ink(settings.edges)),
            ("msaa", (settings.samples == Samples::One).then(|| "=1".into())),
            ("environment-rotation", Some(format!("={}", settings.environment_rotation.to_degrees() as f32))),
            ("no-scene-lights", flag(!settings.scene_lights)),
            ("point-size", Some(format!("={}", settings.point_size))),
            ("line-width", Some(format!("={}", settings.line_width))),
        ]
    };
    let changed =
        spell(settings).into_iter().zip(spell(&Settings::default())).filter(|(now, default)| now != default);
    changed.filter_map(|((option, value), _)| Some(format!("--{option}{}", value?))).collect()
}
