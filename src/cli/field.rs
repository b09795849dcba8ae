//! `flowraid field`

use std::path::PathBuf;

use super::{Common, note, print, time_rebuilds};
use crate::{
    field::{FieldSet, TieBreak},
    inspect::{field_json, field_table},
    lattice::Point,
    picture::field_png,
    source::{Error, Output, write_atomic},
};

/// Print the distance at every lattice point, for one kind of troop
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  flowraid field base.ron --troop archer\n  flowraid field base.ron --troop giant --wall-cost 10 --png giant.png"
)]
pub struct Args {
    /// The level
    level: PathBuf,
    /// Whose field; for wall breakers, that of the border's region
    #[arg(long, value_name = "KIND")]
    troop: String,
    /// Print JSON instead of a table
    #[arg(long)]
    json: bool,
    /// Save a picture with numbers and a legend, instead of printing the table
    #[arg(long, value_name = "FILE")]
    png: Option<PathBuf>,
    /// Rebuild the field N times, goals included, and report the time
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..))]
    repeat: Option<u32>,
}

impl Args {
    pub fn run(self, common: &Common) -> Result<(), Error> {
        common.check_outputs(&self.level, None, self.png.as_deref().map(Output::plain).as_slice())?;
        let level = common.level(&self.level)?;
        let troop = &level.rules[level.rules.troop(&self.troop)?];
        if troop.weapon.heals() {
            note(
                "A healer follows hurt troops, so it has a field only during a raid. This is its way to the buildings.",
            );
        }
        let terrain = level.layout.terrain(&level.rules);
        let mut fields = FieldSet::default();
        let border = Point::default();
        let ties = TieBreak::default();
        fields.lookup(&terrain, troop.aim, border, ties);
        if let Some(times) = self.repeat {
            time_rebuilds(times, || {
                fields.invalidate();
                fields.lookup(&terrain, troop.aim, border, ties);
            });
        }
        let lookup = fields.lookup(&terrain, troop.aim, border, ties);
        if let Some(path) = &self.png {
            write_atomic(path, &field_png(&lookup, &format!("{}: the {} field", level.title(), troop.label.noun()))?)?;
        }
        match (self.json, &self.png) {
            (true, _) => print(field_json(lookup.field)),
            (false, None) => print(field_table(lookup.field)),
            (false, Some(_)) => Ok(()),
        }
    }
}
