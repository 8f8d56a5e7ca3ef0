//! `rastrum view`.

use std::path::PathBuf;

use clap::ArgMatches;
use rastrum_capture::ModelFile;
use rastrum_io::LoadOptions;
use rastrum_viewer::Viewer;

use crate::command_line::CommandPrinter;
use crate::loading::Loading;
use crate::shot::Shot;
use crate::{Outcome, terminal};

/// Show models in a window, or the gallery if none is named
#[derive(clap::Args)]
#[command(mut_arg("keys", |keys| keys.hide(true)), mut_arg("size", |size| size.help("The window's size [default: 1024x720]")))]
pub struct View {
    /// The models to show, one at a time, or folders of them
    #[arg(id = "FILE", conflicts_with = "demo")]
    files: Vec<PathBuf>,
    #[command(flatten)]
    shot: Shot,
    #[command(flatten)]
    loading: Loading,
}

impl View {
    pub fn run(self, matches: &ArgMatches) -> Outcome {
        if self.files.is_empty() && (!self.shot.is_plain() || self.shot.drives_demo()) {
            terminal::usage_error(
                "the gallery's scenes have a look of their own: name a model, or change it with the keys",
            );
        }
        self.shot.appearance.check_strays(&self.files);
        let job = self.shot.job(&self.loading.limits())?;
        if job.aim.count() > 1 {
            terminal::usage_error("the window shows one view at a time: give --view just one");
        }
        let viewer = Viewer {
            files: ModelFile::find(&self.files)?.into_iter().map(|model| model.path).collect(),
            demo: self.shot.posing.demo,
            loading: LoadOptions { color: self.shot.appearance.color, ..self.loading.options(&self.files)? },
            job,
            size: self.shot.size,
        };
        let console = Box::leak(Box::new(CommandPrinter::new(matches)));
        viewer.run(console).map_err(|error| match error.downcast_ref() {
            Some(rastrum_window::Error::NoDisplay(_)) => {
                format!("{error}. `rastrum render` writes a picture without one").into()
            }
            _ => error,
        })
    }
}
