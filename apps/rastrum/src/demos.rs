//! `rastrum demos`.

use rastrum_gallery::DEMOS;

use crate::{Outcome, terminal};

/// List the scenes of the gallery, for --demo
#[derive(clap::Args)]
pub struct Demos {
    /// Also list each one's keys, with the values that they start from
    #[arg(long)]
    keys: bool,
}

impl Demos {
    pub fn run(self) -> Outcome {
        for entry in DEMOS {
            terminal::line(format_args!("{:9} {}", entry.name, entry.description))?;
            if self.keys {
                for key in entry.open()?.keys() {
                    terminal::line(format_args!("{:11} {:4} {}", "", key.keys, key.help))?;
                }
            }
        }
        Ok(())
    }
}
