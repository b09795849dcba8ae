//! Reads a level file and finds every error in it.

use super::{
    Layout, MAX_HOUSING, Par, Placed, lints,
    read_army::{army, garrison, recruit},
    shapes::Sheet,
};
use crate::{
    lattice::{Grid, MAX_SIDE, Obstacle, Size, Tile, TileBox},
    rules::{Grade, Rules, Ticks, read_grade, read_wall_cost},
    source::{Error, FileKind, Node, Reader, Record, Report, Source},
};

pub(super) const FORMAT: u32 = 1;
pub(super) const BUILDING_KEYS: [&str; 4] = ["kind", "at", "level", "garrison"];
const KEYS: [&str; 20] = [
    "format",
    "name",
    "hint",
    "chapter",
    "ending",
    "rules",
    "size",
    "border",
    "wall_cost",
    "time_limit",
    "allow",
    "buildings",
    "walls",
    "obstacles",
    "deploy",
    "army",
    "housing",
    "roster",
    "par",
    "solution",
];

pub(crate) fn root<'a>(reader: &'a Reader<'a>) -> Option<Record<'a>> {
    reader.root(FileKind::Level, FORMAT, &KEYS)
}

pub(super) fn layout(source: &Source, rules: &Rules, warns: bool) -> Result<(Layout, Report), Error> {
    let reader = Reader::new(source);
    let layout = root(&reader).map(|root| {
        let size = root.or("size", Layout::STANDARD_SIZE, size);
        let border = root.or("border", Layout::STANDARD_BORDER, |node| node.int(0..=MAX_SIDE / 2));
        // Without a sound size and border, assume the most room, so that one mistake does not cause a hundred.
        let (size, border) = size.zip(border).unwrap_or((Size::new(MAX_SIDE, MAX_SIDE), 0));
        let text = |key| root.get(key).and_then(Node::string).unwrap_or_default();
        let mut layout = Layout {
            name: text("name"),
            hint: text("hint"),
            chapter: text("chapter"),
            ending: text("ending"),
            rules: text("rules"),
            allow: lints::allowed(&root),
            border,
            wall_cost: root.get("wall_cost").and_then(read_wall_cost),
            time_limit: root.get("time_limit").and_then(seconds).unwrap_or(Layout::STANDARD_TIME_LIMIT),
            army: army(&root, rules),
            housing: root.get("housing").and_then(housing),
            roster: root.list("roster").into_iter().filter_map(|entry| recruit(entry, rules)).collect(),
            par: root.get("par").and_then(par).unwrap_or_default(),
            solution: root.list("solution").into_iter().map(|order| order.text().into()).collect(),
            ..Layout::empty(size)
        };
        layout.deploy = root.list("deploy").into_iter().filter_map(|entry| deploy_box(entry, &layout)).collect();
        let buildings = root.need("buildings").map(Node::list).unwrap_or_default();
        let walls = place_pieces(&mut layout, [buildings, root.list("walls"), root.list("obstacles")], rules);
        if warns && !reader.failed() {
            lints::warnings(&layout, rules, &root, &walls).into_iter().for_each(|it| reader.report(it));
        }
        layout
    });
    reader.finish(layout)
}

fn seconds(node: Node) -> Option<Ticks> {
    node.number(1.0..=Layout::LONGEST_TIME_LIMIT.seconds()).map(Ticks::from_seconds)
}

fn housing(node: Node) -> Option<u32> {
    node.int(1..=MAX_HOUSING)
}

fn par(node: Node) -> Option<Par> {
    let record = node.record(&["time", "housing"])?;
    Some(Par { time: record.get("time").and_then(seconds), housing: record.get("housing").and_then(housing) })
}

fn deploy_box(entry: Node, layout: &Layout) -> Option<TileBox> {
    let record = entry.record(&["from", "to"])?;
    let (from, to) = tile(&record, "from").zip(tile(&record, "to"))?;
    let area = TileBox::spanning(from, to);
    check_bounds(entry, "this deployment zone", area, layout.size.tiles(), layout).map(|()| area)
}

/// Puts the entries of the three lists on an empty map, and returns the walls' entries.
pub(super) fn place_pieces<'a>(
    layout: &mut Layout,
    [buildings, walls, obstacles]: [Vec<Node<'a>>; 3],
    rules: &Rules,
) -> Sheet<'a, Grade> {
    let walls = Sheet::read(walls, layout);
    let obstacles = Sheet::read(obstacles, layout);
    layout.walls = walls.materials();
    layout.obstacles = obstacles.materials();
    let mut reported = std::collections::HashSet::new();
    for (tile, obstacle) in layout.obstacle_tiles() {
        if let Some((wall, beneath)) = walls.entry_at(tile).zip(obstacles.entry_at(tile))
            && reported.insert(wall.span())
        {
            report_overlap((wall, "wall"), (beneath, obstacle.name()), tile);
        }
    }
    place_buildings(layout, &buildings, &walls, &obstacles, rules);
    walls
}

/// Each entry comes with what it is called.
fn report_overlap((entry, noun): (Node, &str), (other, other_noun): (Node, &str), tile: Tile) {
    let problem = entry.problem(format!("the {noun} overlaps the {other_noun} at tile {tile}"));
    entry.reject::<()>(problem.related(other.span(), format!("the {other_noun} is placed here")));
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

/// Reports `what` if any of its tiles is outside `room`.
pub(super) fn check_bounds(node: Node, what: &str, area: TileBox, room: TileBox, layout: &Layout) -> Option<()> {
    if room.encloses(area) {
        return Some(());
    }
    let fault = if layout.size.tiles().encloses(area) { "reaches into the border" } else { "reaches off the map" };
    let help = if room.holds(room.min) {
        let place = if room == layout.buildable() { "the room to build" } else { "the map" };
        format!("it covers tiles {} to {}; {place} is {} to {}", area.min, area.max, room.min, room.max)
    } else {
        format!("a border of {} leaves no room to build on a map of this size", layout.border)
    };
    node.reject(node.problem(format!("{what} {fault}")).help(help))
}

fn place_buildings(
    layout: &mut Layout,
    entries: &[Node],
    walls: &Sheet<Grade>,
    obstacles: &Sheet<Obstacle>,
    rules: &Rules,
) {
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
        check_bounds(entry, &format!("the {noun}"), area, layout.buildable(), layout);

        let tiles = area.within(layout.size.tiles()).iter();
        let building = tiles.clone().find_map(|tile| owners[tile].map(|other| (tile, other as usize)));
        let building = building.map(|(tile, it)| (tile, rules[layout.buildings[it].kind].label.noun(), placed_by[it]));
        let wall = tiles.clone().find_map(|tile| Some((tile, "wall".to_owned(), walls.entry_at(tile)?)));
        let obstacle = tiles
            .clone()
            .find_map(|tile| Some((tile, layout.obstacles[tile]?.name().to_owned(), obstacles.entry_at(tile)?)));
        for (tile, other, place) in building.into_iter().chain(wall).chain(obstacle) {
            report_overlap((entry, &noun), (place, &other), tile);
        }
        tiles.for_each(|tile| owners[tile] = owners[tile].or(Some(placed_by.len() as u32)));
        layout.buildings.push(placed);
        placed_by.push(entry);
    }
}
