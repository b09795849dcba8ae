//! Levels: the RON format and its checks, edits that keep the designer's text, the generator and the campaign.

mod army;
pub mod campaign;
mod document;
mod edit;
mod garrison;
mod generate;
mod lints;
mod moved_walls;
mod pairs;
mod print;
mod read;
mod save;
mod splice;
mod walls;

use std::sync::Arc;

pub(crate) use army::army_of;
pub use document::{Document, Draft, SaveError};
pub use edit::{Clip, Misfit, Selection, Symmetry, Turn};
pub use garrison::{Garrison, Guards};
pub use generate::{DIFFICULTIES, GENERATED_SIDES, generate_base};
pub use read::{MAX_SPELLS, MAX_TROOPS};

use crate::{
    lattice::{Body, BuildingId, DeployZone, Footprint, Grid, Size, Standing, Terrain, Tile, TileBox, WallCost},
    rules::{BuildingKind, Grade, Rules, Ticks, Unit},
    source::{Error, Report, Source, shown},
};

/// The characters of a name that are shown.
pub const MAX_TITLE: usize = 80;

/// A building or trap on the map.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Placed {
    pub kind: BuildingKind,
    /// The top-left tile.
    pub at: Tile,
    pub grade: Grade,
    pub garrison: Garrison,
}

/// So many of one troop or spell.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Squad {
    pub unit: Unit,
    pub grade: Grade,
    pub count: u32,
}

/// All that a level file says.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Layout {
    /// What players see it called.
    pub name: String,
    /// Advice shown before the first deployment.
    pub hint: String,
    /// Tiles, the border included.
    pub size: Size,
    /// The width of the strip round the edge in which nothing is built.
    pub border: i32,
    /// Replaces the cost of every wall level.
    pub wall_cost: Option<WallCost>,
    /// Counted from the first deployment.
    pub time_limit: Ticks,
    /// Buildings and traps. A [`BuildingId`] is a place in this list.
    pub buildings: Vec<Placed>,
    /// The level of the wall on each tile.
    pub walls: Grid<Tile, Option<Grade>>,
    /// What the attacker has.
    pub army: Vec<Squad>,
}

impl Layout {
    /// The size of a level that gives none.
    pub const STANDARD_SIZE: Size = Size::new(44, 44);
    /// The border of a level that gives none.
    pub const STANDARD_BORDER: i32 = 2;

    /// The time limit of a level that gives none.
    pub const STANDARD_TIME_LIMIT: Ticks = Ticks::secs(180);
    pub const LONGEST_TIME_LIMIT: Ticks = Ticks::secs(3_600);

    /// An empty map with no army.
    pub fn empty(size: Size) -> Self {
        Self {
            name: String::new(),
            hint: String::new(),
            size,
            border: Self::STANDARD_BORDER,
            wall_cost: None,
            time_limit: Self::STANDARD_TIME_LIMIT,
            buildings: Vec::new(),
            walls: Grid::new(size, None),
            army: Vec::new(),
        }
    }

    /// The tiles inside the border.
    pub fn buildable(&self) -> TileBox {
        self.size.tiles().grown(-self.border)
    }

    /// Every wall tile, row by row.
    pub fn wall_tiles(&self) -> impl Iterator<Item = (Tile, Grade)> {
        self.walls.iter().filter_map(|(tile, grade)| Some((tile, grade?)))
    }

    /// Buildings and traps with their ids.
    pub fn placed(&self) -> impl Iterator<Item = (BuildingId, Placed)> + Clone {
        (0..).map(BuildingId).zip(self.buildings.iter().copied())
    }

    /// The buildings that are not traps.
    pub fn structures<'a>(&'a self, rules: &'a Rules) -> impl Iterator<Item = Standing> + Clone {
        self.placed().filter_map(|(id, placed)| placed.standing(id, rules))
    }

    /// The army with one entry for each kind and level that it has any of, in its own order.
    pub fn cards(&self) -> Vec<Squad> {
        let mut cards: Vec<Squad> = Vec::new();
        for &squad in self.army.iter().filter(|squad| squad.count > 0) {
            match cards.iter_mut().find(|card| card.shares_card(squad)) {
                Some(card) => card.count += squad.count,
                None => cards.push(squad),
            }
        }
        cards
    }

    /// What a wall of this level costs here.
    pub fn cost_of(&self, grade: Grade, rules: &Rules) -> WallCost {
        self.wall_cost.unwrap_or(rules.wall_cost[grade])
    }

    /// The terrain before anything falls.
    pub fn terrain(&self, rules: &Rules) -> Terrain {
        let mut terrain = Terrain::new(self.size);
        self.structures(rules).for_each(|building| terrain.add_building(building));
        self.wall_tiles().for_each(|(tile, grade)| terrain.set_wall(tile, Some(self.cost_of(grade, rules))));
        terrain
    }

    /// Where troops may be deployed.
    pub fn deploy_zone(&self, rules: &Rules) -> DeployZone {
        let buildings = self.structures(rules).map(|it| self.buildings[it.id.index()].footprint(rules).tiles());
        let walls = self.wall_tiles().map(|(tile, _)| TileBox::spanning(tile, tile));
        DeployZone::new(self.size, self.border, buildings.chain(walls))
    }
}

impl Squad {
    /// Whether both are of one kind and level.
    pub fn shares_card(self, other: Self) -> bool {
        self.unit == other.unit && self.grade == other.grade
    }

    /// One of so many nearly equal parts, counted from 0. The first ones take what is left over.
    pub(crate) fn part(self, nth: u32, parts: u32) -> Self {
        Self { count: self.count / parts + u32::from(nth < self.count % parts), ..self }
    }
}

impl Placed {
    /// With no garrison.
    pub fn new(kind: BuildingKind, at: Tile, grade: Grade) -> Self {
        Self { kind, at, grade, garrison: Garrison::default() }
    }

    /// The tiles that it covers.
    pub fn footprint(self, rules: &Rules) -> Footprint {
        Footprint { at: self.at, side: rules[self.kind].size }
    }

    /// What it puts on the lattice; nothing, if it is a trap.
    pub fn standing(self, id: BuildingId, rules: &Rules) -> Option<Standing> {
        let structure = rules[self.kind].structure()?;
        let body = Body { centre: self.footprint(rules).centre(), side: structure.body };
        Some(Standing { id, body, class: structure.class })
    }
}

/// A checked layout, with the text and the rules that it was read with.
#[derive(Clone, Debug)]
pub struct Level {
    /// What the file says.
    pub layout: Layout,
    /// What its kinds mean.
    pub rules: Arc<Rules>,
    pub source: Source,
}

impl Level {
    /// Reads a level, or reports every error in it.
    pub fn parse(source: &Source, rules: &Arc<Rules>) -> Result<Self, Error> {
        Self::check(source, rules).map(|(level, _)| level)
    }

    /// Like [`parse`](Self::parse), with the warnings.
    pub fn check(source: &Source, rules: &Arc<Rules>) -> Result<(Self, Report), Error> {
        let (layout, warnings) = read::layout(source, rules)?;
        Ok((Self { layout, rules: rules.clone(), source: source.clone() }, warnings))
    }

    /// Its name, or its file's if it has none, made fit to show.
    pub fn title(&self) -> String {
        let file = std::path::Path::new(self.source.name()).file_stem().and_then(|stem| stem.to_str());
        shown(Some(self.layout.name.as_str()).filter(|name| !name.is_empty()).or(file).unwrap_or_default(), MAX_TITLE)
    }

    /// The same level with every wall at this cost, if one is given.
    pub fn with_wall_cost(self, cost: Option<WallCost>) -> Result<Self, Error> {
        match cost {
            None => Ok(self),
            wall_cost => self.edited(&Layout { wall_cost, ..self.layout.clone() }),
        }
    }
}
