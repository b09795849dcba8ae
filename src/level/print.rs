//! Writes the entries of a level file.

use std::fmt::Write;

use super::{Garrison, Guards, Layout, Par, Placed, Recruit, Squad, material::Material, read::FORMAT};
use crate::{
    lattice::{Grid, Tile, TileBox},
    rules::{Rules, Unit},
    source::quote,
};

pub(super) fn building(placed: &Placed, rules: &Rules) -> String {
    let kind = quote(&rules[placed.kind].label.name);
    let defenders = placed.garrison.iter().next().map(|_| format!(", garrison: {}", garrison(&placed.garrison, rules)));
    format!("(kind: {kind}, at: {}{}{})", placed.at, placed.grade.suffix(), defenders.unwrap_or_default())
}

pub(super) fn guards(&Guards { kind, grade, count }: &Guards, rules: &Rules) -> String {
    squad(&Squad { unit: Unit::Troop(kind), grade, count: count.into() }, rules)
}

pub(super) fn garrison(garrison: &Garrison, rules: &Rules) -> String {
    format!("[{}]", garrison.iter().map(|it| guards(&it, rules)).collect::<Vec<_>>().join(", "))
}

pub(super) fn squad(squad: &Squad, rules: &Rules) -> String {
    format!("(kind: {}, count: {}{})", quote(&rules[squad.unit].name), squad.count, squad.grade.suffix())
}

pub(super) fn recruit(recruit: &Recruit, rules: &Rules) -> String {
    format!("(kind: {}{})", quote(&rules[recruit.unit].name), recruit.grade.suffix())
}

pub(super) fn deploy_box(area: &TileBox) -> String {
    format!("(from: {}, to: {})", area.min, area.max)
}

/// The fewest obvious `Rect`, `Line` and `Gap` entries that turn the tiles `from` into the tiles `to`, each with its box.
/// They only ever write what a tile is to be, so their order does not matter.
pub(super) fn shape_changes<M: Material>(
    from: &Grid<Tile, Option<M>>,
    to: &Grid<Tile, Option<M>>,
) -> Vec<(TileBox, String)> {
    let mut now = from.clone();
    let mut entries = Vec::new();
    for (start, wanted) in to.iter() {
        if now[start] == wanted {
            continue;
        }
        // A shape may be drawn over tiles that are right already; a gap stays as small as what it removes.
        let fits = |tile: Tile| to.get(tile) == Some(wanted) && (wanted.is_some() || now[tile].is_some());
        let run = |x, y| (1..).take_while(|&n| fits(start.offset(n * x, n * y))).count() as i32;
        let (across, down) = (run(1, 0), run(0, 1));
        let ring = TileBox::spanning(start, start.offset(across, down));
        let is_new = |tile: Tile| now[tile] != wanted;
        let new_along = |x: i32, y: i32, length| (0..=length).filter(move |&n| is_new(start.offset(n * x, n * y)));
        let (shape, area) = if M::FILLS_RECTS {
            let rows = (1..=down).take_while(|&y| (0..=across).all(|x| fits(start.offset(x, y)))).count() as i32;
            ("Rect", TileBox::spanning(start, start.offset(across, rows)))
        } else if wanted.is_some() && across > 1 && down > 1 && ring.outline().all(fits) {
            ("Rect", ring)
        } else {
            let (wide, tall) = (new_along(1, 0, across).count(), new_along(0, 1, down).count());
            let (x, y, length) = if wide >= tall { (1, 0, across) } else { (0, 1, down) };
            let last = new_along(x, y, length).next_back().unwrap_or(0);
            ("Line", TileBox::spanning(start, start.offset(last * x, last * y)))
        };
        if M::FILLS_RECTS {
            now.fill(area, wanted);
        } else {
            area.outline().for_each(|tile| now[tile] = wanted);
        }
        let (shape, suffix) = wanted.map_or(("Gap", String::new()), |material| (shape, material.suffix()));
        entries.push((area, format!("{shape}(from: {}, to: {}{suffix})", area.min, area.max)));
    }
    entries
}

/// All the walls, or all the obstacles, as one picture.
fn sketch<M: Material>(tiles: &Grid<Tile, Option<M>>) -> Option<String> {
    let area = tiles.keys_where(Option::is_some).map(TileBox::of).reduce(TileBox::union)?;
    let mut text = format!("Sketch(at: {}, rows: [\n", area.min);
    for y in area.min.y..=area.max.y {
        let cell = |x| tiles[Tile::new(x, y)].map_or('.', |material| char::from(material.symbol()));
        let _ = writeln!(text, "            \"{}\",", (area.min.x..=area.max.x).map(cell).collect::<String>());
    }
    Some(text + "        ])")
}

fn par(Par { time, housing }: Par) -> Option<String> {
    let time = time.map(|time| format!("time: {}", time.seconds()));
    let parts: Vec<_> = time.into_iter().chain(housing.map(|housing| format!("housing: {housing}"))).collect();
    (!parts.is_empty()).then(|| format!("({})", parts.join(", ")))
}

/// A key of the outermost record, with a line for each entry of its list.
pub(super) fn list(key: &str, entries: &[String]) -> String {
    let lines: String = entries.iter().map(|entry| format!("        {entry},\n")).collect();
    format!("    {key}: [\n{lines}    ],\n")
}

impl Layout {
    /// The keys that hold one value, each as it is written; `None` where leaving it out says the same.
    pub(super) fn settings(&self) -> [(&'static str, Option<String>); 12] {
        let text = |text: &str| (!text.is_empty()).then(|| quote(text));
        let allow: Vec<_> = self.allow.iter().map(|lint| quote(lint.name())).collect();
        [
            ("name", text(&self.name)),
            ("hint", text(&self.hint)),
            ("chapter", text(&self.chapter)),
            ("ending", text(&self.ending)),
            ("rules", text(&self.rules)),
            ("size", Some(format!("({}, {})", self.size.width, self.size.height))),
            ("border", Some(self.border.to_string())),
            ("wall_cost", self.wall_cost.map(|cost| cost.to_string())),
            (
                "time_limit",
                (self.time_limit != Self::STANDARD_TIME_LIMIT).then(|| self.time_limit.seconds().to_string()),
            ),
            ("housing", self.housing.map(|housing| housing.to_string())),
            ("par", par(self.par)),
            ("allow", (!allow.is_empty()).then(|| format!("[{}]", allow.join(", ")))),
        ]
    }

    /// A whole new level file.
    pub fn to_ron(&self, rules: &Rules) -> String {
        let mut text = format!("(\n    format: {FORMAT},\n");
        for (key, value) in self.settings() {
            text.extend(value.map(|value| format!("    {key}: {value},\n")));
        }
        let lists: [(&str, Vec<String>); 7] = [
            ("buildings", self.buildings.iter().map(|it| building(it, rules)).collect()),
            ("walls", sketch(&self.walls).into_iter().collect()),
            ("obstacles", sketch(&self.obstacles).into_iter().collect()),
            ("deploy", self.deploy.iter().map(deploy_box).collect()),
            ("army", self.army.iter().map(|it| squad(it, rules)).collect()),
            ("roster", self.roster.iter().map(|it| recruit(it, rules)).collect()),
            ("solution", self.solution.clone()),
        ];
        let is_written =
            |(key, entries): &&(&str, Vec<String>)| !entries.is_empty() || ["buildings", "walls", "army"].contains(key);
        text.extend(lists.iter().filter(is_written).map(|(key, entries)| list(key, entries)));
        text + ")\n"
    }
}
