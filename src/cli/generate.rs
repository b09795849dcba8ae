//! `flowraid generate`

use super::{Common, print};
use crate::{
    analysis::generate,
    level::{AirCover, DIFFICULTIES, GENERATED_SIDES, Shape, Style},
    source::Error,
};

/// Print a new level
#[derive(clap::Args)]
#[command(after_help = "Example:\n  flowraid generate --seed 7 --difficulty 8 > base.ron")]
pub struct Args {
    /// The same seed gives the same level
    #[arg(long, value_name = "N", default_value_t = 0)]
    seed: u64,
    /// Tiles a side, from 12 to 256
    #[arg(long, value_name = "TILES", default_value_t = 44, value_parser = clap::value_parser!(i32).range(widen(GENERATED_SIDES)))]
    size: i32,
    /// From 1 to 10
    #[arg(long, value_name = "N", default_value_t = 5, value_parser = clap::value_parser!(u8).range(widen(DIFFICULTIES)))]
    difficulty: u8,
    /// The shape of the base
    #[arg(long, value_enum, default_value_t)]
    style: Shape,
    /// How well it is defended against flyers
    #[arg(long, value_enum, default_value_t)]
    air: AirCover,
}

fn widen<T: Into<i64>>(range: std::ops::RangeInclusive<T>) -> std::ops::RangeInclusive<i64> {
    let (first, last) = range.into_inner();
    first.into()..=last.into()
}

impl Args {
    pub fn run(self, common: &Common) -> Result<(), Error> {
        let level = generate(
            self.seed,
            self.size,
            self.difficulty,
            Style { shape: self.style, air: self.air },
            &common.rules()?,
        )?;
        print(level.with_wall_cost(common.wall_cost)?.source.text().trim_end())
    }
}
