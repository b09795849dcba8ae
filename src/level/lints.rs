//! Warnings about levels that load but are probably not what their designer meant.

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
    let buildings = BuildingCounts::new(layout, rules);
    for (first, _) in groups.extents().into_iter().filter(|(_, area)| !buildings.any_in(*area)) {
        let message = format!("the wall at {first} encloses nothing");
        warn(Lint::StrayWall, wall(first), message, "no building stands within it");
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

    /// Returns whether they were apart.
    fn join(&mut self, a: Tile, b: Tile) -> bool {
        let (a, b) = (self.root(a), self.root(b));
        self.parents[a.max(b)] = a.min(b);
        a != b
    }

    /// Joins the tiles that touch only at a corner, and returns the pairs that close a ring.
    fn join_corners(&mut self) -> Vec<(Tile, Tile)> {
        let mut closing = Vec::new();
        for (tile, _) in self.layout.wall_tiles() {
            for x in [-1, 1] {
                let other = tile.offset(x, 1);
                let bare = self.is_wall(other) && !self.is_wall(tile.offset(x, 0)) && !self.is_wall(tile.offset(0, 1));
                if bare && !self.join(tile, other) {
                    closing.push((tile, other));
                }
            }
        }
        closing
    }

    /// Each group's first tile and the box round it.
    fn extents(&mut self) -> Vec<(Tile, TileBox)> {
        let mut extents = std::collections::BTreeMap::new();
        for (tile, _) in self.layout.wall_tiles() {
            let own = TileBox::spanning(tile, tile);
            extents.entry(self.root(tile)).and_modify(|area: &mut TileBox| *area = area.union(own)).or_insert(own);
        }
        extents.into_iter().collect()
    }
}

/// For each tile, the buildings whose middles are above and left of it, itself included.
struct BuildingCounts(Grid<Tile, i32>);

impl BuildingCounts {
    fn new(layout: &Layout, rules: &Rules) -> Self {
        let mut counts = Self(Grid::new(layout.size, 0));
        layout.structures(rules).for_each(|building| counts.0[building.body.centre.tiles()[1]] += 1);
        for tile in layout.size.tiles().iter() {
            counts.0[tile] +=
                counts.at(tile.x - 1, tile.y) + counts.at(tile.x, tile.y - 1) - counts.at(tile.x - 1, tile.y - 1);
        }
        counts
    }

    fn at(&self, x: i32, y: i32) -> i32 {
        self.0.get(Tile::new(x, y)).unwrap_or(0)
    }

    fn any_in(&self, TileBox { min, max }: TileBox) -> bool {
        self.at(max.x, max.y) + self.at(min.x - 1, min.y - 1) > self.at(min.x - 1, max.y) + self.at(max.x, min.y - 1)
    }
}
