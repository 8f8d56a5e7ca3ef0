//! Turns the shapes' pictures into Markdown with data URLs, as rustdoc copies no files.

use std::error::Error;
use std::path::PathBuf;
use std::{env, fs};

use base64::Engine;
use base64::engine::general_purpose::STANDARD;

fn main() -> Result<(), Box<dyn Error>> {
    println!("cargo::rerun-if-changed=pictures");
    let folder = PathBuf::from(env::var_os("OUT_DIR").ok_or("Cargo sets OUT_DIR")?);
    for entry in fs::read_dir("pictures")? {
        let path = entry?.path();
        let name = path.file_stem().unwrap_or_default().to_string_lossy();
        let markdown = format!("![{name}](data:image/png;base64,{})", STANDARD.encode(fs::read(&path)?));
        fs::write(folder.join(format!("{name}.md")), markdown)?;
    }
    Ok(())
}
