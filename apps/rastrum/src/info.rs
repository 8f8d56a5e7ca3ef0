//! `rastrum info`.

use std::path::PathBuf;

use rastrum_capture::ModelFile;
use rastrum_io::{Info, LoadOptions};
use serde_json::json;

use crate::loading::Loading;
use crate::{Outcome, terminal};

/// Print what models hold: triangles, size, area, volume, materials, textures and animations
#[derive(clap::Args)]
pub struct Summary {
    /// Models, folders of them, or - for standard input
    #[arg(id = "FILE", required = true)]
    files: Vec<PathBuf>,
    /// Print JSON: for several models or a folder, a line each
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    loading: Loading,
}

impl Summary {
    pub fn run(self) -> Outcome {
        let models = ModelFile::find(&self.files)?;
        let options = LoadOptions { guess_normals: false, ..self.loading.options(&self.files)? };
        let (is_list, mut failed) = (self.files.len() > 1 || self.files[0].is_dir(), 0);
        for ModelFile { path, .. } in &models {
            let info =
                rastrum_io::load(path, &options).inspect_err(|error| terminal::error(error)).map(|loaded| {
                    terminal::warnings(path, &loaded.warnings);
                    Info::of(&loaded.scene)
                });
            failed += usize::from(info.is_err());
            let model = path.to_string_lossy();
            let text = match (info, self.json, is_list) {
                (Ok(info), true, false) => serde_json::to_string_pretty(&info)?,
                (Ok(info), true, true) => serde_json::to_string(&Named { model: &model, info })?,
                (Ok(info), false, false) => info.to_string(),
                (Ok(info), false, true) => format!("model       {model:?}\n{info}\n\n"),
                (Err(error), true, true) => json!({ "model": model, "error": error.to_string() }).to_string(),
                (Err(_), ..) => continue,
            };
            text.lines().try_for_each(terminal::line)?;
        }
        terminal::sum_up(failed, models.len())
    }
}

#[derive(serde::Serialize)]
struct Named<'a> {
    model: &'a str,
    #[serde(flatten)]
    info: Info,
}
