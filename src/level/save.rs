//! Saves an edited layout as the fewest changes to the text that it came from.

use std::sync::Arc;

use super::{
    Garrison, Guards, Layout, Level, Placed, Squad,
    moved_walls::MovedWalls,
    pairs::{Lineage, Pairs},
    print,
    read::{self, BUILDING_KEYS, SQUAD_KEYS},
    splice::Splices,
    walls::{WallShape, WallSheet},
};
use crate::{
    lattice::{Grid, Tile, TileBox},
    rules::{Grade, Rules},
    source::{Error, Node, Reader, Record, Source, Span, quote},
};

impl Level {
    /// This level changed to `layout`. Its text keeps every comment, and every entry that the change left alone.
    pub fn edited(&self, layout: &Layout) -> Result<Self, Error> {
        self.edited_along(layout, &Lineage::between(&self.layout, &self.layout).then(&self.layout, layout))
    }

    /// Like [`edited`](Self::edited), for a layout that is many edits away.
    pub(super) fn edited_along(&self, layout: &Layout, lineage: &Lineage) -> Result<Self, Error> {
        let reader = Reader::new(&self.source);
        let Some(root) = read::root(&reader) else { return Err(reader.error()) };
        let mut save =
            Save { level: self, layout, root, splices: Splices::new(self.source.text()), new_keys: Vec::new() };
        save.settings();
        save.buildings(lineage);
        save.walls(lineage);
        save.army();
        save.splices.extend_root(&save.root, &save.new_keys);
        Self::read_back(&self.source.with_text(&save.splices.apply()), layout, &self.rules)
    }

    /// Reads text that was written to hold `intended`, and fails unless it does.
    pub fn read_back(source: &Source, intended: &Layout, rules: &Arc<Rules>) -> Result<Self, Error> {
        let level = Self::parse(source, rules)?;
        // A building that was deleted and put back keeps its line in the file, wherever it is in the editor's list.
        let sorted = |layout: &Layout| {
            let mut layout = layout.clone();
            layout.buildings.sort_by_key(|placed| placed.at);
            layout
        };
        if sorted(&level.layout) != sorted(intended) {
            return Err(Error::new(format!("{}: the edited text would not read back as this level", source.name())));
        }
        Ok(level)
    }
}

struct Save<'a> {
    level: &'a Level,
    layout: &'a Layout,
    root: Record<'a>,
    splices: Splices<'a>,
    /// Lists that the file did not have.
    new_keys: Vec<String>,
}

impl<'a> Save<'a> {
    /// A new key as the file writes its others: in quotes, if it is written as a map.
    fn root_key(&self, key: &str) -> String {
        let is_quoted = |(span, _): (Span, Node)| self.level.source.text()[span].ends_with(['"', '#']);
        if self.root.written().next().is_some_and(is_quoted) { quote(key) } else { key.into() }
    }

    fn settings(&mut self) {
        let mut added = Vec::new();
        for ((key, old), (_, new)) in self.level.layout.settings().into_iter().zip(self.layout.settings()) {
            match (self.root.as_written(key), new) {
                (_, new) if new == old => {}
                (Some((_, node)), Some(new)) => self.splices.set_value(node, &new),
                (Some((_, node)), None) if !["name", "hint"].contains(&key) => self.splices.set_value(node, "None"),
                (Some((_, node)), None) => self.splices.set_value(node, "\"\""),
                (None, new) => added.extend(new.map(|new| format!("{}: {new}", self.root_key(key)))),
            }
        }
        if let Some((key, _)) = self.root.as_written("buildings") {
            self.splices.prepend_keys(key.start, &added);
        }
    }

    fn buildings(&mut self, lineage: &Lineage) {
        let old = &self.level.layout.buildings;
        let new = &self.layout.buildings;
        let rules = &self.level.rules;
        let pairs = lineage.pairs(old, new);
        let values = |it: &Placed| [("at", it.at.to_string()), ("level", it.grade.to_string())];
        let entries = self.root.list("buildings");
        for ((&entry, old), new) in entries.iter().zip(old).zip(&pairs.successors) {
            if let Some(new) = new.map(|index| &pairs.new[index]).filter(|new| new.garrison != old.garrison) {
                self.garrison(entry, &old.garrison, &new.garrison);
            }
        }
        let last = self.change_entries(entries, &BUILDING_KEYS, &pairs, values);
        self.extend("buildings", last, pairs.added().map(|it| print::building(it, rules)).collect());
    }

    fn garrison(&mut self, building: Node, old: &Garrison, new: &Garrison) {
        let rules = &self.level.rules;
        let Some(list) = building.record(&BUILDING_KEYS).and_then(|record| record.get("garrison")) else {
            return self.set_values(building, &BUILDING_KEYS, [("garrison", print::garrison(new, rules))].into_iter());
        };
        let [old, new] = [old, new].map(|garrison| garrison.iter().collect::<Vec<_>>());
        let mut pairs = Pairs::new(&old, &new);
        pairs.join_in_order(|it| it.kind);
        let values = |it: &Guards| [("count", it.count.to_string()), ("level", it.grade.to_string())];
        let last = self.change_entries(list.list(), &SQUAD_KEYS, &pairs, values);
        self.splices.extend_list(list, last, &pairs.added().map(|it| print::guards(it, rules)).collect::<Vec<_>>());
    }

    fn army(&mut self) {
        let old = &self.level.layout.army;
        let new = &self.layout.army;
        let rules = &self.level.rules;
        let print = |it: &Squad| print::squad(it, rules);
        if self.root.get("army").is_none() {
            if old != new {
                self.add_list("army", new.iter().map(print).collect());
            }
            return;
        }
        // The order of the cards matters, so entries are paired only in order.
        let mut pairs = Pairs::new(old, new);
        pairs.join_in_order(|it| it.unit);
        let values = |it: &Squad| [("count", it.count.to_string()), ("level", it.grade.to_string())];
        let last = self.change_entries(self.root.list("army"), &SQUAD_KEYS, &pairs, values);
        self.extend("army", last, pairs.added().map(print).collect());
    }

    /// Changes or removes the entries of a list, and returns the last that is left.
    fn change_entries<'n, T: PartialEq>(
        &mut self,
        entries: Vec<Node<'n>>,
        keys: &[&'static str],
        pairs: &Pairs<T>,
        values: impl Fn(&T) -> [(&'static str, String); 2],
    ) -> Option<Node<'n>> {
        let mut last = None;
        for ((node, old), new) in entries.into_iter().zip(pairs.old).zip(&pairs.successors) {
            let Some(new) = new.map(|new| &pairs.new[new]) else {
                self.splices.remove(node.outer_span(), node.comma());
                continue;
            };
            last = Some(node);
            if old != new {
                let changed = values(new).into_iter().zip(values(old)).filter(|(now, then)| now != then);
                self.set_values(node, keys, changed.map(|(now, _)| now));
            }
        }
        last
    }

    fn extend(&mut self, key: &'static str, last: Option<Node>, entries: Vec<String>) {
        match self.root.get(key) {
            Some(list) => self.splices.extend_list(list, last, &entries),
            None if entries.is_empty() => {}
            None => self.add_list(key, entries),
        }
    }

    fn add_list(&mut self, key: &'static str, entries: Vec<String>) {
        match self.root.as_written(key) {
            Some((_, none)) => self.splices.set_value(none, &format!("[{}]", entries.join(", "))),
            None => {
                let lines: String = entries.iter().map(|it| format!("    {it},\n")).collect();
                self.new_keys.push(format!("{}: [\n{lines}]", self.root_key(key)));
            }
        }
    }

    /// Drops the shapes of which nothing is left, changes moved ones and sketches in place, and appends whatever else changed.
    fn walls(&mut self, lineage: &Lineage) {
        let (old, new) = (&self.level.layout, self.layout);
        if (&old.walls, old.buildable()) == (&new.walls, new.buildable()) {
            return;
        }
        let wanted = |tile: Tile| new.walls.get(tile).flatten();
        let sheet = WallSheet::read(self.root.list("walls"), old);
        let mut survives = vec![None; sheet.entries.len()];
        for (tile, grade) in old.walls.iter() {
            if let Some(entry) = sheet.last_word(tile) {
                *survives[entry].get_or_insert(false) |= wanted(tile) == grade;
            }
        }
        let mut kept = Vec::new();
        let mut moves = MovedWalls::new(old, new, lineage);
        for ((node, mut shape), mut survives) in sheet.entries.into_iter().zip(survives) {
            if let WallShape::Outline(area, grade) = shape
                && survives.is_some()
                && let Some(moved) = moves.find(area, grade)
            {
                self.redraw_outline(node, (area, grade), moved);
                shape = WallShape::Outline(moved.0, moved.1);
                survives = Some(true);
            }
            let fits = shape.laid().all(|(tile, _)| new.buildable().holds(tile));
            if matches!(shape, WallShape::Sketch { .. }) || (fits && survives != Some(false)) {
                kept.push((node, shape));
            } else {
                self.splices.remove(node.outer_span(), node.comma());
            }
        }
        let sheet = WallSheet::lay(kept, new.size);
        let mut laid = sheet.grades();
        let mut beneath = Grid::new(new.size, false);
        for entry in 0..sheet.entries.len() {
            self.redraw_sketch(&sheet, entry, &mut laid, &beneath);
            sheet.entries[entry].1.laid().for_each(|(tile, _)| beneath.set(tile, true));
        }
        self.extend("walls", sheet.entries.last().map(|(node, _)| *node), print::wall_changes(&laid, &new.walls));
    }

    fn redraw_outline(&mut self, node: Node, old: (TileBox, Grade), new: (TileBox, Grade)) {
        let values = |(area, grade): (TileBox, Grade)| {
            [("from", area.min.to_string()), ("to", area.max.to_string()), ("level", grade.to_string())]
        };
        let [old_values, new_values] = [old, new].map(values);
        // The corners may have been written in another order, so both are replaced or neither.
        let changed = new_values
            .into_iter()
            .zip(old_values)
            .filter(|(now, then)| now != then || (now.0 != "level" && old.0 != new.0));
        self.set_values(node, &["from", "to", "level"], changed.map(|(now, _)| now));
    }

    fn set_values(&mut self, node: Node, keys: &[&'static str], values: impl Iterator<Item = (&'static str, String)>) {
        let Some(record) = node.record(keys) else { return };
        for (key, value) in values {
            match record.as_written(key) {
                Some((_, node)) => self.splices.set_value(node, &value),
                None => self.splices.extend_entry(&record, key, &value),
            }
        }
    }

    /// Changes the cells of a sketch that no later entry covers. `beneath` marks the walls of earlier entries.
    fn redraw_sketch(
        &mut self,
        sheet: &WallSheet,
        entry: usize,
        laid: &mut Grid<Tile, Option<Grade>>,
        beneath: &Grid<Tile, bool>,
    ) {
        let WallShape::Sketch { at, grade, rows } = &sheet.entries[entry].1 else { return };
        for (y, (node, row)) in (0..).zip(rows) {
            let mut redraw = |(x, cell): (i32, char)| {
                let tile = at.offset(x, y);
                if !self.layout.buildable().holds(tile) {
                    laid.set(tile, None);
                    return if cell == ' ' { ' ' } else { '.' };
                }
                let wanted = self.layout.walls[tile];
                // A blank cell would show an earlier wall, so a `Gap` has to remove that one.
                let is_covered = sheet.last_word(tile) > Some(entry) || (wanted.is_none() && beneath[tile]);
                if laid[tile] == wanted || is_covered {
                    return cell;
                }
                laid[tile] = wanted;
                wanted.map_or('.', |it| {
                    if it == *grade && row.contains('#') { '#' } else { char::from(b'0' + it.number() as u8) }
                })
            };
            let redrawn: String = (0..).zip(row.chars()).map(&mut redraw).collect();
            if redrawn != *row {
                self.splices.replace(node.span(), format!("\"{redrawn}\""));
            }
        }
    }
}
