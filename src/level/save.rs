//! Saves an edited layout as the fewest changes to the text that it came from.

use std::sync::Arc;

use super::{
    Garrison, Guards, Layout, Level, Placed, Squad,
    pairs::{Lineage, Pairs},
    print,
    read::{self, BUILDING_KEYS},
    read_army::SQUAD_KEYS,
    splice::Splices,
};
use crate::{
    lattice::{Point, TileBox},
    rules::Rules,
    source::{Error, Node, Reader, Record, Source, Span, quote},
};

/// With more new entries times old ones than this, the new ones are not worth sorting in.
const MOST_COMPARISONS: usize = 20_000_000;

/// An entry for a list of things on the map.
pub(super) struct NewEntry {
    pub text: String,
    pub area: TileBox,
    /// How many of the old entries have to come before it.
    pub after: usize,
}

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
        save.obstacles();
        save.plain_list("deploy", &self.layout.deploy, &layout.deploy, print::deploy_box);
        save.army();
        save.plain_list("roster", &self.layout.roster, &layout.roster, |it| print::recruit(it, &self.rules));
        save.plain_list("solution", &self.layout.solution, &layout.solution, String::clone);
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

pub(super) struct Save<'a> {
    pub level: &'a Level,
    pub layout: &'a Layout,
    pub root: Record<'a>,
    pub splices: Splices<'a>,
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
                (Some((_, node)), None) if !["name", "hint", "chapter", "ending"].contains(&key) => {
                    self.splices.set_value(node, "None")
                }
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
        let mut kept = Vec::new();
        for ((&entry, old), new) in entries.iter().zip(old).zip(&pairs.successors) {
            let Some(new) = new.map(|index| &pairs.new[index]) else { continue };
            kept.push((entry, new.footprint(rules).tiles()));
            if new.garrison != old.garrison {
                self.garrison(entry, &old.garrison, &new.garrison);
            }
        }
        self.change_entries(entries, &BUILDING_KEYS, &pairs, values);
        let entry =
            |it: &Placed| NewEntry { text: print::building(it, rules), area: it.footprint(rules).tiles(), after: 0 };
        self.sort_in("buildings", &kept, pairs.added().map(entry).collect());
    }

    /// Puts each new entry beside the kept one that is nearest on the map: before it if it lies above, or else after.
    /// Changes to different parts of a map are then on different lines, and version control can merge them.
    pub fn sort_in(&mut self, key: &'static str, kept: &[(Node, TileBox)], mut added: Vec<NewEntry>) {
        let middle = |area: TileBox| Point::new(area.min.x + area.max.x, area.min.y + area.max.y);
        if let Some(list) = self.root.get(key).filter(|_| kept.len() * added.len() <= MOST_COMPARISONS) {
            added.retain(|entry| {
                let at = middle(entry.area);
                let nearest = kept.iter().enumerate().min_by_key(|(_, (_, area))| middle(*area).distance_squared(at));
                let Some((place, &(sibling, area))) = nearest else { return true };
                let slot = (place + usize::from((at.y, at.x) > (middle(area).y, middle(area).x))).max(entry.after);
                let mark = if slot == 0 { Some(list.span().start) } else { kept[slot - 1].0.comma() };
                slot == kept.len() || !mark.is_some_and(|mark| self.splices.insert_line(mark, sibling, &entry.text))
            });
        }
        self.extend(key, kept.last().map(|&(node, _)| node), added.into_iter().map(|entry| entry.text).collect());
    }

    /// A list whose entries are only ever added and removed.
    fn plain_list<T: Eq + Clone>(&mut self, key: &'static str, old: &[T], new: &[T], print: impl Fn(&T) -> String) {
        let mut pairs = Pairs::new(old, new);
        pairs.join_in_order(T::clone);
        let last = self.change_entries(self.root.list(key), &[], &pairs, |_| Default::default());
        self.extend(key, last, pairs.added().map(print).collect());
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

    pub fn set_values(
        &mut self,
        node: Node,
        keys: &[&'static str],
        values: impl Iterator<Item = (&'static str, String)>,
    ) {
        let Some(record) = node.record(keys) else { return };
        for (key, value) in values {
            match record.as_written(key) {
                Some((_, node)) => self.splices.set_value(node, &value),
                None => self.splices.extend_entry(&record, key, &value),
            }
        }
    }
}
