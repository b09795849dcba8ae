//! Reads a level file and finds every error in it.

use super::{Garrison, Guards, Layout, Placed, Squad, lints, walls::WallSheet};
use crate::{
    lattice::{Grid, MAX_SIDE, Size, Tile, TileBox},
    rules::{Grade, Rules, Ticks, Unit, read_grade, read_wall_cost},
    source::{Error, FileKind, Node, Reader, Record, Report, Source, find_name},
};

/// The most troops that an army may hold.
pub const MAX_TROOPS: u32 = 1_000_000;
/// The most spells that an army may hold.
pub const MAX_SPELLS: u32 = 1_000;
pub(super) const FORMAT: u32 = 1;
pub(super) const BUILDING_KEYS: [&str; 4] = ["kind", "at", "level", "garrison"];
pub(super) const SQUAD_KEYS: [&str; 3] = ["kind", "count", "level"];

pub(super) fn root<'a>(reader: &'a Reader<'a>) -> Option<Record<'a>> {
    let keys =
        ["format", "name", "hint", "size", "border", "wall_cost", "time_limit", "allow", "buildings", "walls", "army"];
    reader.root(FileKind::Level, FORMAT, &keys)
}

pub(super) fn layout(source: &Source, rules: &Rules) -> Result<(Layout, Report), Error> {
    let reader = Reader::new(source);
    let layout = root(&reader).map(|root| {
        let size = root.or("size", Layout::STANDARD_SIZE, size);
        let border = root.or("border", Layout::STANDARD_BORDER, |node| node.int(0..=MAX_SIDE / 2));
        // Without a sound size and border, assume the most room, so that one mistake does not cause a hundred.
        let (size, border) = size.zip(border).unwrap_or((Size::new(MAX_SIDE, MAX_SIDE), 0));
        let mut layout = Layout { border, ..Layout::empty(size) };
        layout.name = root.get("name").and_then(Node::string).unwrap_or_default();
        layout.hint = root.get("hint").and_then(Node::string).unwrap_or_default();
        layout.wall_cost = root.get("wall_cost").and_then(read_wall_cost);
        let time_limit =
            root.get("time_limit").and_then(|node| node.number(1.0..=Layout::LONGEST_TIME_LIMIT.seconds()));
        layout.time_limit = time_limit.map_or(layout.time_limit, Ticks::from_seconds);
        layout.army = army(&root, rules);
        let sheet = WallSheet::read(root.list("walls"), &layout);
        layout.walls = sheet.grades();
        let entries = root.need("buildings").map(Node::list).unwrap_or_default();
        place_buildings(&mut layout, &entries, &sheet, rules);
        let allowed = lints::allowed(&root);
        if !reader.failed() {
            lints::warnings(&layout, rules, &root, &sheet, &allowed).into_iter().for_each(|it| reader.report(it));
        }
        layout
    });
    reader.finish(layout)
}

fn size(node: Node) -> Option<Size> {
    let (width, height) = node.pair(1..=i32::MAX)?;
    if width.max(height) > MAX_SIDE {
        return node.fail(format!("{width} by {height} is past the limit of {MAX_SIDE} tiles a side"));
    }
    Some(Size::new(width, height))
}

pub(super) fn tile(record: &Record, key: &str) -> Option<Tile> {
    record.need(key)?.pair(0..=MAX_SIDE - 1).map(|(x, y)| Tile::new(x, y))
}

/// Reports `what` if any of its tiles is not one to build on.
pub(super) fn check_bounds(node: Node, what: &str, area: TileBox, layout: &Layout) -> Option<()> {
    let room = layout.buildable();
    if room.encloses(area) {
        return Some(());
    }
    let fault = if layout.size.tiles().encloses(area) { "reaches into the border" } else { "reaches off the map" };
    let help = if room.holds(room.min) {
        format!("it covers tiles {} to {}; the room to build is {} to {}", area.min, area.max, room.min, room.max)
    } else {
        format!("a border of {} leaves no room to build on a map of this size", layout.border)
    };
    node.reject(node.problem(format!("{what} {fault}")).help(help))
}

fn place_buildings(layout: &mut Layout, entries: &[Node], walls: &WallSheet, rules: &Rules) {
    let mut owners: Grid<Tile, Option<u32>> = Grid::new(layout.size, None);
    let mut placed_by = Vec::new();
    let mut defenders = 0;
    for &entry in entries {
        let Some(record) = entry.record(&BUILDING_KEYS) else { continue };
        let kind = record.need("kind").and_then(|node| node.choice(rules.building_names()));
        let at = tile(&record, "at");
        let grade = read_grade(&record).unwrap_or_default();
        let garrison = record.get("garrison").map(|list| garrison(list, &mut defenders, rules)).unwrap_or_default();
        let Some((kind, at)) = kind.zip(at) else { continue };
        if let Some(list) =
            record.get("garrison").filter(|_| rules[kind].trap().is_some() && garrison.iter().count() > 0)
        {
            list.fail::<()>(format!(
                "the {} is a trap, and only a building can hold a garrison",
                rules[kind].label.noun()
            ));
        }
        let placed = Placed { kind, at, grade, garrison };
        let area = placed.footprint(rules).tiles();
        let noun = rules[kind].label.noun();
        check_bounds(entry, &format!("the {noun}"), area, layout);

        let tiles = area.within(layout.size.tiles()).iter();
        let building = tiles.clone().find_map(|tile| owners[tile].map(|other| (tile, other as usize)));
        let building = building.map(|(tile, it)| (tile, rules[layout.buildings[it].kind].label.noun(), placed_by[it]));
        let wall = tiles.clone().find_map(|tile| Some((tile, "wall".to_owned(), walls.entry_at(tile)?)));
        for (tile, other, place) in building.into_iter().chain(wall) {
            let problem = entry.problem(format!("the {noun} overlaps the {other} at tile {tile}"));
            entry.reject::<()>(problem.related(Node::span(place), format!("the {other} is placed here")));
        }
        tiles.for_each(|tile| owners[tile] = owners[tile].or(Some(placed_by.len() as u32)));
        layout.buildings.push(placed);
        placed_by.push(entry);
    }
}

/// `in_level` counts the defenders of every building so far.
fn garrison(list: Node, in_level: &mut u32, rules: &Rules) -> Garrison {
    let entries = list.list();
    if let Some(extra) = entries.get(Garrison::MAX_ENTRIES) {
        extra.fail::<()>(format!("more than the limit of {} entries in one garrison", Garrison::MAX_ENTRIES));
    }
    let mut inside = 0;
    let guards = |entry: Node| {
        let record = entry.record(&SQUAD_KEYS)?;
        let kind = record.need("kind").and_then(|node| match find_name(&node.word()?, rules.unit_names()) {
            Some(spell @ Unit::Spell(_)) => {
                node.fail(format!("{} is a spell, and a garrison holds only troops", rules[spell].noun()))
            }
            _ => node.choice(rules.troop_names()),
        });
        let grade = read_grade(&record);
        let count = record.or("count", 1, |node| node.int(0..=u32::MAX))?;
        if count > u32::from(Garrison::MAX_TROOPS) - inside {
            return entry.fail("this takes the garrison past the limit of 10,000 defenders in one building");
        }
        if count > MAX_TROOPS - *in_level {
            return entry.fail("this takes the level past the limit of 1,000,000 defenders");
        }
        inside += count;
        *in_level += count;
        Some(Guards { kind: kind?, grade: grade?, count: count as u16 })
    };
    entries.into_iter().filter_map(guards).collect()
}

fn army(root: &Record, rules: &Rules) -> Vec<Squad> {
    let Some(list) = root.get("army") else {
        return default_army(rules).unwrap_or_else(|| {
            let problem =
                root.node.problem("`army` is missing, and these rules have no barbarian and archer for the default");
            root.node.reject(problem).unwrap_or_default()
        });
    };
    let mut troops = 0;
    let mut spells = 0;
    let mut heroes = Vec::new();
    let squad = |entry: Node| {
        let record = entry.record(&SQUAD_KEYS)?;
        let unit = record.need("kind").and_then(|node| node.choice(rules.unit_names()));
        let count = record.or("count", 1, |node| node.int(0..=u32::MAX));
        let grade = read_grade(&record);
        let (unit, count) = unit.zip(count)?;
        let (total, limit, what) = match unit {
            Unit::Troop(_) => (&mut troops, MAX_TROOPS, "1,000,000 troops"),
            Unit::Spell(_) => (&mut spells, MAX_SPELLS, "1,000 spells"),
        };
        if count > limit - *total {
            return entry.fail(format!("this takes the army past the limit of {what}"));
        }
        *total += count;
        if matches!(unit, Unit::Troop(kind) if rules[kind].ability.is_some()) && count > 0 {
            if count > 1 || heroes.contains(&unit) {
                return entry.fail(format!("the {} is a hero, and an army holds only one", rules[unit].noun()));
            }
            heroes.push(unit);
        }
        Some(Squad { unit, grade: grade?, count })
    };
    list.list().into_iter().filter_map(squad).collect()
}

pub(super) fn default_army(rules: &Rules) -> Option<Vec<Squad>> {
    let squad =
        |(name, count)| Some(Squad { unit: Unit::Troop(rules.troop(name).ok()?), grade: Grade::default(), count });
    [("barbarian", 20), ("archer", 10)].into_iter().map(squad).collect()
}
