//! The part of a save that changes the lists of walls and obstacles.

use super::{
    material::Material,
    moved_walls::MovedWalls,
    pairs::Lineage,
    print,
    save::{NewEntry, Save},
    shapes::{Shape, Sheet},
};
use crate::{
    lattice::{Grid, Obstacle, Tile, TileBox},
    source::Node,
};

impl Save<'_> {
    pub fn walls(&mut self, lineage: &Lineage) {
        let mut moves = MovedWalls::new(&self.level.layout, self.layout, lineage);
        self.shapes(|area, grade| moves.find(area, grade));
    }

    pub fn obstacles(&mut self) {
        self.shapes::<Obstacle>(|_, _| None);
    }

    /// Drops the shapes of which nothing is left, changes moved ones and sketches in place, and adds whatever else changed.
    /// `find_moved` tells where a box has gone, if the whole of it has.
    fn shapes<M: Material>(&mut self, mut find_moved: impl FnMut(TileBox, M) -> Option<(TileBox, M)>) {
        let (old, new) = (&self.level.layout, self.layout);
        if (M::tiles(old), M::room(old)) == (M::tiles(new), M::room(new)) {
            return;
        }
        let sheet = Sheet::<M>::read(self.root.list(M::LIST), old);
        let mut survives = vec![None; sheet.entries.len()];
        for (tile, material) in M::tiles(old).iter() {
            if let Some(entry) = sheet.last_word(tile) {
                *survives[entry].get_or_insert(false) |= M::tiles(new).get(tile).flatten() == material;
            }
        }
        let mut kept = Vec::new();
        for ((node, mut shape), mut survives) in sheet.entries.into_iter().zip(survives) {
            if let Shape::Box(area, material) = shape
                && survives.is_some()
                && let Some(moved) = find_moved(area, material)
            {
                self.redraw_box(node, (area, material), moved);
                shape = Shape::Box(moved.0, moved.1);
                survives = Some(true);
            }
            let fits = shape.extent().is_none_or(|area| M::room(new).encloses(area));
            if matches!(shape, Shape::Sketch { .. }) || (fits && survives != Some(false)) {
                kept.push((node, shape));
            } else {
                self.splices.remove(node.outer_span(), node.comma());
            }
        }
        let sheet = Sheet::lay(kept, new.size);
        let mut laid = sheet.materials();
        let mut beneath = Grid::new(new.size, false);
        for entry in 0..sheet.entries.len() {
            self.redraw_sketch(&sheet, entry, &mut laid, &beneath);
            sheet.entries[entry].1.laid().for_each(|(tile, _)| beneath.set(tile, true));
        }
        self.add_shapes(&sheet, &laid);
    }

    /// Adds what turns the tiles `laid` by the entries of a sheet into those wanted.
    fn add_shapes<M: Material>(&mut self, sheet: &Sheet<M>, laid: &Grid<Tile, Option<M>>) {
        let area_of = |shape: &Shape<M>| match *shape {
            Shape::Box(area, _) | Shape::Gap(area) => area,
            Shape::Sketch { at, .. } => shape.extent().unwrap_or(TileBox::of(at)),
        };
        let kept: Vec<_> = sheet.entries.iter().map(|(node, shape)| (*node, area_of(shape))).collect();
        // A sketch may have been redrawn on any of its cells.
        let last_sketch = sheet.entries.iter().rposition(|(_, shape)| matches!(shape, Shape::Sketch { .. }));
        let entry = |(area, text): (TileBox, String)| {
            let beneath = Shape::Box(area, M::default()).laid().filter_map(|(tile, _)| sheet.last_word(tile)).max();
            NewEntry { text, area, after: beneath.max(last_sketch).map_or(0, |entry| entry + 1) }
        };
        self.sort_in(
            M::LIST,
            &kept,
            print::shape_changes(laid, M::tiles(self.layout)).into_iter().map(entry).collect(),
        );
    }

    fn redraw_box<M: Material>(&mut self, node: Node, old: (TileBox, M), new: (TileBox, M)) {
        let values = |(area, material): (TileBox, M)| {
            [("from", area.min.to_string()), ("to", area.max.to_string()), (M::KEY, material.written())]
        };
        let [old_values, new_values] = [old, new].map(values);
        // The corners may have been written in another order, so both are replaced or neither.
        let changed = new_values
            .into_iter()
            .zip(old_values)
            .filter(|(now, then)| now != then || (now.0 != M::KEY && old.0 != new.0));
        self.set_values(node, &["from", "to", M::KEY], changed.map(|(now, _)| now));
    }

    /// Changes the cells of a sketch that no later entry covers. `beneath` marks the tiles of earlier entries.
    fn redraw_sketch<M: Material>(
        &mut self,
        sheet: &Sheet<M>,
        entry: usize,
        laid: &mut Grid<Tile, Option<M>>,
        beneath: &Grid<Tile, bool>,
    ) {
        let Shape::Sketch { at, material, rows } = &sheet.entries[entry].1 else { return };
        for (y, (node, row)) in (0..).zip(rows) {
            let mut redraw = |(x, cell): (i32, char)| {
                let tile = at.offset(x, y);
                if !M::room(self.layout).holds(tile) {
                    laid.set(tile, None);
                    return if cell == ' ' { ' ' } else { '.' };
                }
                let wanted = M::tiles(self.layout)[tile];
                // A blank cell would show an earlier entry's tile, so a `Gap` has to remove that one.
                let is_covered = sheet.last_word(tile) > Some(entry) || (wanted.is_none() && beneath[tile]);
                if laid[tile] == wanted || is_covered {
                    return cell;
                }
                laid[tile] = wanted;
                wanted.map_or('.', |it| if it == *material && row.contains('#') { '#' } else { it.symbol().into() })
            };
            let redrawn: String = (0..).zip(row.chars()).map(&mut redraw).collect();
            if redrawn != *row {
                self.splices.replace(node.span(), format!("\"{redrawn}\""));
            }
        }
    }
}
