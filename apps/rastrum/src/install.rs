//! `rastrum install`.

use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{self, Stdio};
use std::{env, fs};

use clap::CommandFactory;
use clap_complete::Shell;
use rastrum_io::{Inputs, OutputFile};

use crate::{Command, Outcome, terminal};

const SHELLS: [(Shell, &str); 3] = [
    (Shell::Bash, "bash-completion/completions/rastrum"),
    (Shell::Zsh, "zsh/site-functions/_rastrum"),
    (Shell::Fish, "fish/vendor_completions.d/rastrum.fish"),
];

/// Install thumbnails for file managers, a desktop entry, shell completions and manual pages
#[derive(clap::Args)]
pub struct Install {
    /// Put them in the folder `share` of this one [default: in $XDG_DATA_HOME, or ~/.local/share]
    #[arg(long, value_name = "FOLDER")]
    prefix: Option<PathBuf>,
}

impl Install {
    pub fn run(self) -> Outcome {
        let own = env::var_os("XDG_DATA_HOME").map(PathBuf::from).filter(|folder| folder.is_absolute());
        let share = self.prefix.map(|prefix| prefix.join("share")).or(own);
        let share = share
            .or_else(|| Some(env::home_dir()?.join(".local/share")))
            .ok_or("there is no home: give --prefix")?;
        for (name, bytes) in files(&env::current_exe()?)? {
            let path = share.join(name);
            OutputFile::write_with(&path, &Inputs::default(), |file| Ok(file.write_all(&bytes)?))?;
            terminal::line(path.display())?;
        }
        // A system without these programs has no such caches.
        for (program, folder) in
            [("update-mime-database", "mime"), ("update-desktop-database", "applications")]
        {
            _ = process::Command::new(program)
                .arg(fs::canonicalize(share.join(folder))?)
                .stderr(Stdio::null())
                .status();
        }
        Ok(())
    }
}

/// The path of each file below `share`, and its bytes.
fn files(program: &Path) -> Outcome<Vec<(String, Vec<u8>)>> {
    let program = program
        .to_str()
        .filter(|path| !path.contains(char::is_control))
        .ok_or("the program's path is not plain text")?;
    let filled = |text: &str| text.replace("@PROGRAM@", &exec_word(program)).into_bytes();
    let mut files = vec![
        ("thumbnailers/rastrum.thumbnailer".into(), filled(include_str!("../share/rastrum.thumbnailer"))),
        ("applications/rastrum.desktop".into(), filled(include_str!("../share/rastrum.desktop"))),
        ("mime/packages/rastrum.xml".into(), include_bytes!("../share/rastrum.xml").into()),
    ];
    let mut command = Command::command().disable_help_subcommand(true);
    for (shell, name) in SHELLS {
        let mut script = Vec::new();
        clap_complete::generate(shell, &mut command, "rastrum", &mut script);
        files.push((name.into(), script));
    }
    for command in [&command].into_iter().chain(command.get_subcommands()) {
        let (manual, mut page) = (clap_mangen::Man::new(command.clone()), Vec::new());
        manual.render(&mut page)?;
        files.push((format!("man/man1/{}", manual.get_filename()), page));
    }
    Ok(files)
}

/// `text` as one word of an `Exec` line, by the Desktop Entry Specification. A backslash is escaped there twice over.
fn exec_word(text: &str) -> String {
    if text.chars().all(|letter| letter.is_alphanumeric() || "/._-".contains(letter)) {
        return text.into();
    }
    let escaped = ['"', '`', '$']
        .into_iter()
        .fold(text.replace('\\', r"\\"), |text, mark| text.replace(mark, &format!(r"\{mark}")));
    format!("\"{}\"", escaped.replace('\\', r"\\").replace('%', "%%"))
}
