//! Warnings about levels that load but are probably not what their designer meant.

use std::collections::{BTreeMap, BTreeSet};

use super::{Layout, walls::WallSheet};
use crate::{
    lattice::{Grid, Tile, TileBox},
    rules::{Rules, Unit},
    source::{Problem, Record},
};

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Lint {
    NoTownHall,
    NoTroops,
    StrayWall,
    OpenCorner,
}

/// In tiles.
const WIDEST_GATE: i32 = 4;

const NAMES: [(&str, Lint); 4] = [
    ("no_town_hall", Lint::NoTownHall),
    ("no_troops", Lint::NoTroops),
    ("stray_wall", Lint::StrayWall),
    ("open_corner", Lint::OpenCorner),
];

/// The warnings that the level's `allow` list turns off.
pub(super) fn allowed(root: &Record) -> Vec<Lint> {
    root.list("allow").into_iter().filter_map(|node| node.choice(NAMES.into_iter())).collect()
}

pub(super) fn warnings(
    layout: &Layout,
    rules: &Rules,
    root: &Record,
    walls: &WallSheet,
    allowed: &[Lint],
) -> Vec<Problem> {
    let mut warnings = Vec::new();
    let mut warn = |lint: Lint, span, message: String, help: &str| {
        let help = format!("{help}; if it is meant, add `allow: [\"{}\"]`", NAMES[lint as usize].0);
        warnings.extend((!allowed.contains(&lint)).then(|| Problem::warning(span, message).help(help)));
    };
    let key = |key| root.get(key).unwrap_or(root.node).span();
    let wall = |tile| walls.entry_at(tile).unwrap_or(root.node).span();

    if !layout.buildings.iter().any(|it| rules[it.kind].structure().is_some_and(|it| it.star)) {
        warn(Lint::NoTownHall, key("buildings"), "there is no town hall".into(), "no raid can earn its star");
    }
    if !layout.army.iter().any(|squad| matches!(squad.unit, Unit::Troop(_)) && squad.count > 0) {
        warn(Lint::NoTroops, key("army"), "the army has no troops".into(), "a raid ends at once");
    }
    let mut groups = WallGroups::new(layout);
    for (a, b) in groups.join_corners() {
        let message = format!("the ring is open at a corner: tiles {a} and {b} do not link");
        warn(Lint::OpenCorner, wall(b), message, "troops walk between tiles that touch only at a corner");
    }
    let mut middles = Grid::new(layout.size, false);
    layout.structures(rules).for_each(|building| middles[building.body.centre.tiles()[1]] = true);
    for first in groups.across_gates().into_iter().filter(|tiles| !encloses_any(tiles, &middles)).map(|tiles| tiles[0])
    {
        let message = format!("the wall at {first} encloses nothing");
        warn(Lint::StrayWall, wall(first), message, "no building has it on three sides");
    }
    warnings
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
        for (tile, _) in self.layout.wall_tiles() {
            for (x, y) in [(1, 0), (0, 1)] {
                let beyond =
                    (2..=WIDEST_GATE + 1).map(|far| tile.offset(far * x, far * y)).find(|&it| self.is_wall(it));
                // Only the end of a run has a gate; the side of one merely has a neighbour.
                if let Some(post) =
                    beyond.filter(|&it| self.is_wall(tile.offset(-x, -y)) && self.is_wall(it.offset(x, y)))
                {
                    self.join(tile, post);
                }
            }
        }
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
