//! Warnings about levels that load but are probably not what their designer meant.

use std::collections::{BTreeMap, BTreeSet};

use super::{
    Layout, housing_of,
    reach::{self, WIDEST_GATE},
    shapes::Sheet,
};
use crate::{
    lattice::{Grid, Tile, TileBox},
    rules::{Grade, Rules, Unit},
    source::{Problem, Record, Span},
};

/// A kind of warning, which a level can turn off.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Lint {
    NoTownHall,
    NoTroops,
    StrayWall,
    OpenCorner,
    OpenYard,
    Unreachable,
    NoRoom,
    OverHousing,
    UnusedRoster,
    BrokenSolution,
}

const NAMES: [(&str, Lint); 10] = [
    ("no_town_hall", Lint::NoTownHall),
    ("no_troops", Lint::NoTroops),
    ("stray_wall", Lint::StrayWall),
    ("open_corner", Lint::OpenCorner),
    ("open_yard", Lint::OpenYard),
    ("unreachable", Lint::Unreachable),
    ("no_room", Lint::NoRoom),
    ("over_housing", Lint::OverHousing),
    ("unused_roster", Lint::UnusedRoster),
    ("broken_solution", Lint::BrokenSolution),
];

impl Lint {
    pub fn name(self) -> &'static str {
        NAMES[self as usize].0
    }

    /// A problem as a warning of this kind, unless the level allows it.
    pub fn raise(self, problem: Problem, layout: &Layout) -> Option<Problem> {
        let help = format!("if it is meant, add `allow: [\"{}\"]`", self.name());
        (!layout.allow.contains(&self)).then(|| problem.into_warning(&help))
    }
}

/// The warnings that the level's `allow` list turns off.
pub(super) fn allowed(root: &Record) -> Vec<Lint> {
    root.list("allow").into_iter().filter_map(|node| node.choice(NAMES.into_iter())).collect()
}

pub(super) fn warnings(layout: &Layout, rules: &Rules, root: &Record, walls: &Sheet<Grade>) -> Vec<Problem> {
    let mut checker = Checker { layout, rules, root, walls, warnings: Vec::new() };
    checker.check_goal_and_army();
    checker.check_walls();
    checker.check_reach();
    checker.warnings
}

struct Checker<'a> {
    layout: &'a Layout,
    rules: &'a Rules,
    root: &'a Record<'a>,
    walls: &'a Sheet<'a, Grade>,
    warnings: Vec<Problem>,
}

impl Checker<'_> {
    fn warn(&mut self, lint: Lint, span: Span, message: impl Into<String>, help: &str) {
        self.warnings.extend(lint.raise(Problem::warning(span, message).help(help), self.layout));
    }

    fn key(&self, key: &str) -> Span {
        self.root.get(key).unwrap_or(self.root.node).span()
    }

    fn wall(&self, tile: Tile) -> Span {
        self.walls.entry_at(tile).unwrap_or(self.root.node).span()
    }

    fn check_goal_and_army(&mut self) {
        let Self { layout, rules, .. } = *self;
        if !layout.buildings.iter().any(|it| rules[it.kind].structure().is_some_and(|it| it.star)) {
            self.warn(Lint::NoTownHall, self.key("buildings"), "there is no town hall", "no raid can earn its star");
        }
        if !layout.army.iter().any(|squad| matches!(squad.unit, Unit::Troop(_)) && squad.count > 0) {
            self.warn(Lint::NoTroops, self.key("army"), "the army has no troops", "a raid ends at once");
        }
        let taken = housing_of(layout.army.iter().copied(), rules);
        match layout.housing {
            Some(housing) if taken > housing => {
                let message = format!("the army takes {taken} housing, which is more than {housing}");
                self.warn(
                    Lint::OverHousing,
                    self.key("housing"),
                    message,
                    "a player who changes it has to make it smaller",
                );
            }
            None if !layout.roster.is_empty() => {
                self.warn(
                    Lint::UnusedRoster,
                    self.key("roster"),
                    "the roster is never offered",
                    "choosing an army needs `housing`",
                );
            }
            _ => {}
        }
    }

    fn check_reach(&mut self) {
        let Self { layout, rules, root, .. } = *self;
        let terrain = layout.terrain(rules);
        let zone = layout.deploy_zone(rules);
        for (entry, area) in root.list("deploy").into_iter().zip(&layout.deploy) {
            if !area.points().iter().any(|point| zone.allows(point)) {
                let help = "all of it is rock, water, or within a tile of a building or wall";
                self.warn(Lint::NoRoom, entry.span(), "this deployment zone has no room for a troop", help);
            }
        }
        if zone.points().next().is_none() {
            if layout.deploy.is_empty() {
                self.warn(
                    Lint::NoRoom,
                    self.key("obstacles"),
                    "there is no room to deploy a troop",
                    "leave some open ground",
                );
            }
            return;
        }
        let mut seen = BTreeSet::new();
        for (point, _) in
            reach::open_yards(layout, rules).iter().filter(|&(_, yard)| yard.is_some_and(|it| seen.insert(it)))
        {
            let tile = point.tiles()[1];
            let ring = (0..=tile.y).rev().map(|y| Tile::new(tile.x, y)).find(|&it| terrain.wall(it).is_some());
            let span = ring.map_or(self.key("walls"), |wall| self.wall(wall));
            let message = format!("troops can be deployed inside the walls, at point {point} for one");
            self.warn(
                Lint::OpenYard,
                span,
                message,
                "fill the yard, so that all of it is within a tile of a building or wall",
            );
        }
        let beyond = reach::out_of_reach(layout, rules, &terrain, &zone);
        let entries = if beyond.is_empty() { Vec::new() } else { root.list("buildings") };
        for (id, placed) in beyond {
            let message = format!("no troop can reach the {} at {}", rules[placed.kind].label.noun(), placed.at);
            self.warn(
                Lint::Unreachable,
                entries[id.index()].span(),
                message,
                "obstacles are in the way, and none flies or shoots that far",
            );
        }
    }

    fn check_walls(&mut self) {
        let Self { layout, rules, .. } = *self;
        let mut groups = WallGroups::new(layout);
        for (a, b) in groups.join_corners() {
            let message = format!("the ring is open at a corner: tiles {a} and {b} do not link");
            self.warn(Lint::OpenCorner, self.wall(b), message, "troops walk between tiles that touch only at a corner");
        }
        let mut middles = Grid::new(layout.size, false);
        layout.structures(rules).for_each(|building| middles[building.body.centre.tiles()[1]] = true);
        // A wall that ends at an obstacle shuts a pass or a bridge.
        let bars_a_way = |tiles: &[Tile]| {
            tiles.iter().flat_map(|tile| tile.beside()).any(|it| layout.obstacles.get(it).flatten().is_some())
        };
        let strays =
            groups.across_gates().into_iter().filter(|tiles| !encloses_any(tiles, &middles) && !bars_a_way(tiles));
        for first in strays.map(|tiles| tiles[0]) {
            let message = format!("the wall at {first} encloses nothing");
            self.warn(Lint::StrayWall, self.wall(first), message, "no building has it on three sides");
        }
    }
}

/// Wall tiles that touch, as a union-find forest.
struct WallGroups<'a> {
    layout: &'a Layout,
    parents: Grid<Tile, Tile>,
}

impl<'a> WallGroups<'a> {
    /// Joins the tiles that share a side.
    fn new(layout: &'a Layout) -> Self {
        let mut groups = Self { layout, parents: Grid::from_fn(layout.size, |tile| tile) };
        for (tile, _) in layout.wall_tiles() {
            for next in [tile.offset(1, 0), tile.offset(0, 1)] {
                if groups.is_wall(next) {
                    groups.join(tile, next);
                }
            }
        }
        groups
    }

    fn is_wall(&self, tile: Tile) -> bool {
        self.layout.walls.get(tile).flatten().is_some()
    }

    fn root(&mut self, mut tile: Tile) -> Tile {
        while self.parents[tile] != tile {
            self.parents[tile] = self.parents[self.parents[tile]];
            tile = self.parents[tile];
        }
        tile
    }

    fn join(&mut self, a: Tile, b: Tile) {
        let a = self.root(a);
        let b = self.root(b);
        self.parents[a.max(b)] = a.min(b);
    }

    /// Joins the tiles that touch only at a corner, and returns the pairs that are part of a ring.
    fn join_corners(&mut self) -> Vec<(Tile, Tile)> {
        let pairs = self.layout.wall_tiles().flat_map(|(tile, _)| [-1, 1].map(|x| (tile, tile.offset(x, 1))));
        let is_bare = |&(a, b): &(Tile, Tile)| {
            self.is_wall(b) && !self.is_wall(Tile::new(b.x, a.y)) && !self.is_wall(Tile::new(a.x, b.y))
        };
        let corners: Vec<_> = pairs.filter(is_bare).collect();
        let ends: Vec<_> = corners.iter().map(|&(a, b)| [self.root(a), self.root(b)]).collect();
        let mut touches: BTreeMap<Tile, BTreeSet<(usize, usize)>> = BTreeMap::new();
        for (corner, groups) in ends.iter().enumerate() {
            (0..2).for_each(|end| _ = touches.entry(groups[end]).or_default().insert((corner, end)));
        }
        // A group that touches only one other is a loose end. What is left once those are peeled off is rings.
        let mut unchecked: Vec<_> = touches.keys().copied().collect();
        while let Some(group) = unchecked.pop() {
            let Some((corner, end)) = touches.get_mut(&group).filter(|it| it.len() == 1).and_then(BTreeSet::pop_first)
            else {
                continue;
            };
            touches.entry(ends[corner][1 - end]).or_default().remove(&(corner, 1 - end));
            unchecked.push(ends[corner][1 - end]);
        }
        corners.iter().for_each(|&(a, b)| self.join(a, b));
        touches.into_values().flatten().filter(|&(_, end)| end == 0).map(|(corner, _)| corners[corner]).collect()
    }

    /// Joins the walls that face each other across a gate, and gives each group's tiles.
    fn across_gates(&mut self) -> Vec<Vec<Tile>> {
        reach::gates(self.layout).for_each(|posts| self.join(posts.min, posts.max));
        let mut groups: BTreeMap<Tile, Vec<Tile>> = BTreeMap::new();
        self.layout.wall_tiles().for_each(|(tile, _)| groups.entry(self.root(tile)).or_default().push(tile));
        groups.into_values().collect()
    }
}

/// Whether some building's middle has these wall tiles on at least three sides, give or take a gate.
fn encloses_any(tiles: &[Tile], middles: &Grid<Tile, bool>) -> bool {
    let (mut rows, mut columns) = (BTreeMap::new(), BTreeMap::new());
    let widen = |spans: &mut BTreeMap<i32, (i32, i32)>, line: i32, at: i32| {
        let span = spans.entry(line).or_insert((at, at));
        *span = (span.0.min(at), span.1.max(at));
    };
    for tile in tiles {
        widen(&mut rows, tile.y, tile.x);
        widen(&mut columns, tile.x, tile.y);
    }
    let sides = |spans: &BTreeMap<i32, (i32, i32)>, line: i32, at: i32| {
        let near = || spans.range(line - WIDEST_GATE / 2..=line + WIDEST_GATE / 2).map(|(_, span)| span);
        u8::from(near().any(|span| span.0 < at)) + u8::from(near().any(|span| span.1 > at))
    };
    let area = tiles.iter().map(|&tile| TileBox::spanning(tile, tile)).reduce(TileBox::union);
    area.is_some_and(|area| {
        area.iter().any(|it| middles[it] && sides(&rows, it.y, it.x) + sides(&columns, it.x, it.y) >= 3)
    })
}
