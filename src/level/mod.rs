//! Levels: the RON format and its checks, edits that keep the designer's text, the generator and the campaign.

mod army;
pub mod campaign;
mod clip;
mod document;
mod edit;
mod garrison;
mod generate;
mod housing;
mod lints;
mod material;
mod moved_walls;
mod pairs;
mod print;
mod reach;
mod read;
mod read_army;
mod rule_book;
mod save;
mod save_shapes;
mod shapes;
mod splice;

use std::sync::Arc;

pub(crate) use army::army_of;
pub use campaign::Campaign;
pub use clip::{Clip, Selection, Symmetry, Turn};
pub use document::{Document, Draft, SaveError};
pub use edit::{Anchor, Misfit};
pub use garrison::{Garrison, Guards};
pub use generate::{AirCover, DIFFICULTIES, GENERATED_SIDES, Shape, Style, generate_base};
pub use housing::{Par, Recruit, housing_of};
pub use lints::Lint;
pub(crate) use read::root;
pub use read_army::{MAX_HOUSING, MAX_SPELLS, MAX_TROOPS};
pub use rule_book::{RuleBook, RulesFor};

use crate::{
    lattice::{
        Ban, Body, BuildingId, DeployZone, Footprint, Grid, Obstacle, Point, Size, Standing, Terrain, Tile, TileBox,
        WallCost,
    },
    rules::{BuildingKind, GateRule, Grade, Rules, Ticks, Unit},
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
    /// In a campaign, the title of a chapter that starts with this level.
    pub chapter: String,
    /// What the player reads on winning.
    pub ending: String,
    /// The file of its rules, relative to its own; empty for the built-in ones.
    pub rules: String,
    /// The warnings that are turned off.
    pub allow: Vec<Lint>,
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
    pub obstacles: Grid<Tile, Option<Obstacle>>,
    /// If there are any, troops enter only within these.
    pub deploy: Vec<TileBox>,
    /// What the attacker has.
    pub army: Vec<Squad>,
    /// The size of the army that the player may choose instead.
    pub housing: Option<u32>,
    /// What may be chosen besides the kinds and levels of `army`.
    pub roster: Vec<Recruit>,
    pub par: Par,
    /// A plan's orders, as they are written. An edit that breaks them must not stop the level from loading, so they are
    /// read only when needed: see [`Plan::solution_of`](crate::replay::Plan::solution_of).
    pub solution: Vec<String>,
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
            chapter: String::new(),
            ending: String::new(),
            rules: String::new(),
            allow: Vec::new(),
            size,
            border: Self::STANDARD_BORDER,
            wall_cost: None,
            time_limit: Self::STANDARD_TIME_LIMIT,
            buildings: Vec::new(),
            walls: Grid::new(size, None),
            obstacles: Grid::new(size, None),
            deploy: Vec::new(),
            army: Vec::new(),
            housing: None,
            roster: Vec::new(),
            par: Par::default(),
            solution: Vec::new(),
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

    /// Every tile of rock or water, row by row.
    pub fn obstacle_tiles(&self) -> impl Iterator<Item = (Tile, Obstacle)> {
        self.obstacles.keys_where(Option::is_some).filter_map(|tile| Some((tile, self.obstacles[tile]?)))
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
        self.army.iter().filter(|squad| squad.count > 0).for_each(|squad| squad.join(&mut cards));
        cards
    }

    /// What a wall of this level costs here.
    pub fn cost_of(&self, grade: Grade, rules: &Rules) -> WallCost {
        self.wall_cost.unwrap_or(rules.wall_cost[grade])
    }

    /// The terrain with nothing built on it.
    pub(crate) fn bare_terrain(&self) -> Terrain {
        let mut terrain = Terrain::new(self.size);
        terrain.add_obstacles(self.obstacle_tiles().map(|(tile, _)| tile));
        terrain
    }

    /// The terrain before anything falls.
    pub fn terrain(&self, rules: &Rules) -> Terrain {
        let mut terrain = self.bare_terrain();
        self.structures(rules).for_each(|building| terrain.add_building(building));
        self.wall_tiles().for_each(|(tile, grade)| terrain.set_wall(tile, Some(self.cost_of(grade, rules))));
        terrain
    }

    /// Where troops may be deployed.
    pub fn deploy_zone(&self, rules: &Rules) -> DeployZone {
        let buildings = self.structures(rules).map(|it| self.buildings[it.id.index()].footprint(rules).tiles());
        let walls = self.wall_tiles().map(|(tile, _)| TileBox::spanning(tile, tile));
        let mut zone = DeployZone::new(self.size, self.border, buildings.chain(walls));
        if !self.deploy.is_empty() {
            let mut is_boxed = Grid::new(self.size, false);
            self.deploy.iter().for_each(|&area| is_boxed.fill(area, true));
            let touches_a_box = |point: &Point| {
                let [first, last] = point.tiles();
                TileBox::spanning(first, last).iter().any(|tile| is_boxed.get(tile) == Some(true))
            };
            zone.ban(self.size.points().filter(|point| !touches_a_box(point)), Ban::OutsideBoxes);
        }
        zone.ban(self.obstacle_tiles().flat_map(|(tile, _)| tile.points()), Ban::OnObstacle);
        zone
    }
}

impl Squad {
    /// Whether both are of one kind and level.
    pub fn shares_card(self, other: Self) -> bool {
        self.unit == other.unit && self.grade == other.grade
    }

    /// Adds it to its card in a list, or as a new card at the end.
    pub fn join(self, cards: &mut Vec<Self>) {
        match cards.iter_mut().find(|card| card.shares_card(self)) {
            Some(card) => card.count = card.count.saturating_add(self.count),
            None => cards.push(self),
        }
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

    /// How it lets defenders out, if it is built to hold some or has been given any.
    pub fn gate(self, rules: &Rules) -> Option<GateRule> {
        rules[self.kind].structure()?.gate.or((self.garrison.troops() > 0).then(GateRule::default))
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
    /// Reads a level, or reports every error in it. `rules` are some [`Rules`], or a [`RuleBook`] for those that it names.
    pub fn parse(source: &Source, rules: &impl RulesFor) -> Result<Self, Error> {
        Self::read(source, rules, false).map(|(level, _)| level)
    }

    /// Like [`parse`](Self::parse), with the warnings that take no raid to find.
    pub fn check(source: &Source, rules: &impl RulesFor) -> Result<(Self, Report), Error> {
        Self::read(source, rules, true)
    }

    fn read(source: &Source, rules: &impl RulesFor, warns: bool) -> Result<(Self, Report), Error> {
        let rules = rules.rules_for(source)?;
        let (layout, warnings) = read::layout(source, &rules, warns)?;
        Ok((Self { layout, rules, source: source.clone() }, warnings))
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
