//! Makes up a base: a shape with four-fold symmetry, filled from the inside out.

mod compartments;
mod furnishing;
mod styles;

use std::{ops::RangeInclusive, sync::Arc};

use rand::{RngExt, SeedableRng, rngs::Xoshiro256PlusPlus, seq::IndexedRandom};

pub use self::styles::{AirCover, Shape, Style};
use super::{Layout, Level, Placed, army::army_for};
use crate::{
    lattice::{Grid, MAX_SIDE, Size, Tile, TileBox},
    rules::{BuildingKind, Grade, Rules, Ticks},
    source::{Error, Source},
};

/// The difficulties that [`generate_base`] takes.
pub const DIFFICULTIES: RangeInclusive<u8> = 1..=10;
/// The sizes that [`generate_base`] takes, in tiles a side.
pub const GENERATED_SIDES: RangeInclusive<i32> = 12..=MAX_SIDE;

const SECONDS_A_TILE: u32 = 8;

/// A new square level, with an army whose size is only estimated. The same arguments and rules always give the same one.
pub fn generate_base(seed: u64, side: i32, difficulty: u8, style: Style, rules: &Arc<Rules>) -> Result<Level, Error> {
    if !GENERATED_SIDES.contains(&side) || !DIFFICULTIES.contains(&difficulty) {
        return Err(Error::new("a generated level has 12 to 256 tiles a side and a difficulty from 1 to 10"));
    }
    // An army needs time to cross a large map.
    let time_limit =
        Ticks::secs((side as u32 * SECONDS_A_TILE / 30 * 30).saturating_sub(180)).max(Layout::STANDARD_TIME_LIMIT);
    let layout = Layout { time_limit, ..Layout::empty(Size::new(side, side)) };
    let mut base = BaseBuilder {
        rules,
        style,
        rng: Xoshiro256PlusPlus::seed_from_u64(seed),
        difficulty: difficulty.into(),
        taken: Grid::new(layout.size, false),
        indoors: Grid::new(layout.size, false),
        middle: side / 2,
        turns: [0; 4],
        built: vec![0; rules.buildings().count()],
        layout,
    };
    base.build();
    let air = ["", ", strong against flyers", ", weak against flyers"][style.air as usize];
    let heading = format!(
        "// Generated with seed {seed}, size {side} and difficulty {difficulty}: {}{air}.\n",
        style.shape.name()
    );
    Level::parse(&Source::new("generated level", &(heading + &base.layout.to_ron(rules))), rules)
}

/// What a site is meant for.
#[derive(Clone, Copy, PartialEq)]
enum Use {
    Defence,
    Store,
    Outbuilding,
    Trap,
}

struct BaseBuilder<'a> {
    rules: &'a Rules,
    style: Style,
    rng: Xoshiro256PlusPlus,
    difficulty: i32,
    layout: Layout,
    /// Tiles under a wall, building or trap.
    taken: Grid<Tile, bool>,
    /// Tiles inside a compartment.
    indoors: Grid<Tile, bool>,
    /// The base turns about the corner at the top left of tile (`middle`, `middle`).
    middle: i32,
    /// How many of each [`Use`] have been built, so that its kinds take turns.
    turns: [usize; 4],
    /// How many of each kind have been built.
    built: Vec<usize>,
}

impl BaseBuilder<'_> {
    fn build(&mut self) {
        let room = self.middle - self.layout.border;
        // The walls take more of the map as the difficulty rises, always leaving a ring for outbuildings.
        let radius = ((room - 3) * (78 + 2 * self.difficulty) / 100).min(room - 4).max(3);
        match self.style.shape {
            Shape::Compartments => self.build_compartments(radius),
            Shape::Rings => self.build_rings(radius),
            Shape::Islands => self.build_islands(radius),
            Shape::Maze => self.build_maze(radius),
            Shape::Village => self.build_village(radius),
            Shape::Garrisons => self.build_stockade(radius),
        }
        self.line_the_walls();
        self.lay_traps();
        self.man_castles(if self.style.shape == Shape::Garrisons {
            2 + self.middle as usize / 8
        } else {
            usize::from(self.difficulty >= 3)
        });
        self.fill_yards();
        self.layout.army = army_for(&self.layout, self.rules, self.difficulty);
        let first = ["Amber", "Bramble", "Cinder", "Dun", "Elder", "Flint", "Gale", "Heron", "Iron", "Moss", "Thorn"];
        let second = ["ford", "gate", "haven", "hold", "keep", "march", "stead", "watch", "wick"];
        self.layout.name = [&first[..], &second[..]].map(|words| *words.choose(&mut self.rng).unwrap_or(&"")).concat();
    }

    /// The tiles within `half` of the middle.
    fn square(&self, half: i32) -> TileBox {
        TileBox::spanning(Tile::new(self.middle - 1, self.middle - 1), Tile::new(self.middle, self.middle))
            .grown(half - 1)
    }

    /// A box and its images under quarter turns about the middle.
    fn images(&self, area: TileBox) -> [TileBox; 4] {
        let turn = |tile: Tile| Tile::new(2 * self.middle - 1 - tile.y, tile.x);
        let mut image = area;
        [(); 4].map(|()| {
            image = TileBox::spanning(turn(image.min), turn(image.max));
            image
        })
    }

    /// How far out a box reaches, on a measure between a square and a diamond.
    fn extent(&self, area: TileBox) -> i32 {
        let far = |low: i32, high: i32| (self.middle - low).max(high + 1 - self.middle);
        let (x, y) = (far(area.min.x, area.max.x), far(area.min.y, area.max.y));
        x.max(y).max((x + y) * 3 / 5)
    }

    /// Whether all four images of a box are in bounds, clear of each other, and pass the test on every tile.
    fn suits(&self, area: TileBox, spacing: i32, test: impl Fn(Tile) -> bool) -> bool {
        let images = self.images(area);
        let apart = |other: &TileBox| other.grown(spacing).within(area).iter().next().is_none();
        images.iter().all(|&image| self.layout.buildable().encloses(image))
            && images[..3].iter().all(apart)
            && area.iter().all(test)
    }

    fn place(&mut self, kind: BuildingKind, at: Tile, grade: Grade) {
        let placed = Placed::new(kind, at, grade);
        self.taken.fill(placed.footprint(self.rules).tiles(), true);
        self.layout.buildings.push(placed);
        self.built[kind.index()] += 1;
    }

    fn grade(&mut self) -> Grade {
        Grade::clamped((self.difficulty + self.rng.random_range(0..=2)) / 2)
    }

    /// A town hall, or failing that any building, as long as it fits in the smallest core.
    fn seat_town_hall(&mut self) {
        let halls = self.rules.buildings().filter(|(_, rule)| rule.size <= 4);
        let hall = halls.filter_map(|(kind, rule)| Some((rule.structure()?.star, kind, rule.size))).max();
        if let Some((_, kind, size)) = hall {
            let corner = self.middle - size / 2;
            let grade = self.grade();
            self.place(kind, Tile::new(corner, corner), grade);
            // A hall of odd size would spoil the symmetry of what is free.
            self.images(self.layout.buildings[0].footprint(self.rules).tiles())
                .into_iter()
                .for_each(|it| self.taken.fill(it, true));
        }
    }
}
