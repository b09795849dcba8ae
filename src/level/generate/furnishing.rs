//! Choosing the buildings and traps for the sites of a base.

use rand::seq::SliceRandom;

use super::{AirCover, BaseBuilder, Use};
use crate::{
    lattice::{Class, Obstacle, Tile, TileBox},
    level::{Placed, army::garrison_for},
    rules::{BuildingKind, BuildingRule, Grade, Hits},
};

impl BaseBuilder<'_> {
    /// The kinds for a use, common ones twice, in the order in which they take turns.
    pub(super) fn kinds(&self, purpose: Use) -> Vec<BuildingKind> {
        let copies = |rule: &BuildingRule| match (purpose, rule.structure(), rule.weapon()) {
            (Use::Trap, None, _) => 1,
            (Use::Defence, _, Some(weapon)) => match (self.style.air, weapon.hits) {
                (AirCover::Strong, Hits::Ground) | (AirCover::Weak, Hits::Air | Hits::Both) => 0,
                (AirCover::Strong, Hits::Air) => 2,
                _ => 1 + usize::from(weapon.splash.0 == 0 && weapon.hits != Hits::Air && rule.size > 2),
            },
            (_, Some(it), None) if !it.star && it.gate.is_none() => {
                let is_store = it.class == Class::Resource && it.hit_points[Grade::ALL[4]].points() >= 800.0;
                usize::from(purpose == if is_store { Use::Store } else { Use::Outbuilding })
                    * (1 + usize::from(it.class == Class::Resource))
            }
            _ => 0,
        };
        let each = |copy| self.rules.buildings().filter(move |(_, rule)| copies(rule) >= copy);
        let mut kinds: Vec<_> = (1..=2).flat_map(each).map(|(kind, _)| kind).collect();
        // Even a small base has to show what it is strong against.
        if self.style.air == AirCover::Strong {
            kinds.sort_by_key(|&kind| self.rules[kind].weapon().is_none_or(|weapon| weapon.hits != Hits::Air));
            let second = 1.min(kinds.len());
            kinds.rotate_left(second);
        }
        kinds
    }

    /// Builds on the four images of a site if it suits, with the next kinds of the next kind's size.
    pub(super) fn build_four(
        &mut self,
        purpose: Use,
        kinds: &[BuildingKind],
        site: impl Fn(&Self, i32) -> Option<TileBox>,
    ) -> bool {
        let turn = self.turns[purpose as usize];
        for skipped in 0..kinds.len() {
            let next = kinds[(turn + skipped) % kinds.len()];
            // Small kinds fit every gap, and would take over if they could always go out of turn.
            let has_had_its_share = self.built[next.index()] * kinds.len() > 2 * turn;
            if skipped > 0 && has_had_its_share && self.rules[next].size < 3 {
                continue;
            }
            let size = self.rules[next].size;
            let Some(area) = site(self, size) else { continue };
            let alike =
                kinds.iter().cycle().skip((turn + skipped) % kinds.len()).filter(|&&it| self.rules[it].size == size);
            let (pair, grade): (Vec<_>, _) = (alike.take(2).copied().collect(), self.grade());
            for (image, &kind) in self.images(area).into_iter().zip(pair.iter().cycle()) {
                self.place(kind, image.min, grade);
            }
            self.turns[purpose as usize] += if skipped == 0 { 1 + usize::from(pair[0] != pair[1]) } else { 1 };
            return true;
        }
        false
    }

    pub(super) fn free_site(&self, at: Tile, size: i32, spacing: i32, indoors: bool) -> Option<TileBox> {
        let area = TileBox::spanning(at, at.offset(size - 1, size - 1));
        self.suits(area, spacing, |tile| !self.taken[tile] && self.indoors[tile] == indoors).then_some(area)
    }

    /// Fills a room. The inner ones are all defences and stores; the outer ones are armed by difficulty.
    pub(super) fn furnish(&mut self, room: TileBox, inner: bool) {
        let [defences, stores, others] = [Use::Defence, Use::Store, Use::Outbuilding].map(|it| self.kinds(it));
        for at in room.iter() {
            let [armed, stored, other, _] = self.turns.map(|turns| turns as i32);
            let (purpose, kinds) = if armed * 100 <= (armed + stored + other) * (38 + 4 * self.difficulty) {
                (Use::Defence, &defences)
            } else if inner || stored <= other {
                (Use::Store, &stores)
            } else {
                (Use::Outbuilding, &others)
            };
            self.build_four(purpose, kinds, |base, size| base.free_site(at, size, 0, true));
        }
    }

    /// Rings the walls, or the water, with outbuildings, a tile apart.
    pub(super) fn line_the_walls(&mut self) {
        let [defences, others] = [Use::Defence, Use::Outbuilding].map(|it| self.kinds(it));
        let mut sites: Vec<_> =
            self.layout.buildable().iter().filter(|it| it.x < self.middle && it.y < self.middle).collect();
        sites.shuffle(&mut self.rng);
        sites.sort_by_key(|&at| self.extent(TileBox::spanning(at, at)) / 2);
        for at in sites {
            // A base too small for compartments has its defences outside.
            let is_unarmed = self.turns[Use::Defence as usize] == 0 && !defences.is_empty();
            let (purpose, kinds) = if is_unarmed { (Use::Defence, &defences) } else { (Use::Outbuilding, &others) };
            self.build_four(purpose, kinds, |base, size| {
                let area = base.free_site(at, size, 1, false)?;
                let is_wall = |tile| {
                    base.layout.walls.get(tile).flatten().is_some()
                        || base.layout.obstacles.get(tile).flatten().is_some()
                };
                let crowded = area.grown(1).outline().any(|tile| base.taken.get(tile) == Some(true) && !is_wall(tile));
                (!crowded && area.grown(1).outline().chain(area.grown(2).outline()).any(is_wall)).then_some(area)
            });
        }
    }

    /// So many of the unarmed buildings nearest the middle make way for ones with a garrison.
    pub(super) fn man_castles(&mut self, count: usize) {
        let rules = self.rules;
        // A map too small for any defence is held by its town hall's garrison.
        if self.turns[Use::Defence as usize] == 0
            && let Some(hall) = self.layout.buildings.first_mut()
        {
            hall.garrison = garrison_for(rules, self.difficulty + 6, &mut self.rng);
            return;
        }
        let castle = rules.buildings().find(|(_, rule)| rule.structure().is_some_and(|it| it.gate.is_some()));
        let Some((kind, castle)) = castle else { return };
        let middle = Tile::new(self.middle, self.middle).centre();
        for _ in 0..count {
            let is_spare = |placed: &&mut Placed| {
                let rule = &rules[placed.kind];
                rule.size == castle.size
                    && placed.kind != kind
                    && rule.structure().is_some_and(|it| !it.star && it.weapon.is_none())
            };
            let sites = self.layout.buildings.iter_mut().filter(is_spare);
            if let Some(site) = sites.min_by_key(|placed| placed.footprint(rules).centre().distance_squared(middle)) {
                *site = Placed { kind, garrison: garrison_for(rules, self.difficulty, &mut self.rng), ..*site };
            }
        }
    }

    /// Leaves no room to deploy inside the walls: a hut goes where one fits, and a rock where none does.
    pub(super) fn fill_yards(&mut self) {
        let hut = self.kinds(Use::Outbuilding).into_iter().min_by_key(|&kind| self.rules[kind].size);
        let mut yards = self.layout.yard_points(self.rules);
        while let Some(point) = yards.pop() {
            let [first, last] = point.tiles();
            let is_free =
                |area: &TileBox| self.layout.buildable().encloses(*area) && area.iter().all(|tile| !self.taken[tile]);
            let site = hut.and_then(|kind| {
                let side = self.rules[kind].size - 1;
                let corners = TileBox::spanning(first.offset(-side, -side), last).iter();
                Some((kind, corners.map(|at| TileBox::spanning(at, at.offset(side, side))).find(is_free)?))
            });
            if let Some((kind, area)) = site {
                self.place(kind, area.min, Grade::default());
                let (min, max) = (area.grown(1).min.centre(), area.grown(1).max.centre());
                yards.retain(|it| !(min.x..=max.x).contains(&it.x) || !(min.y..=max.y).contains(&it.y));
            } else {
                let tile = TileBox::spanning(first, last).iter().min_by_key(|&tile| self.taken[tile]).unwrap_or(first);
                // Only a trap can be this far from every building and wall.
                self.layout.buildings.retain(|placed| !placed.footprint(self.rules).tiles().holds(tile));
                self.layout.obstacles[tile] = Some(Obstacle::Rock);
                self.taken[tile] = true;
                yards.retain(|it| it.distance_squared(tile.centre()) > 2);
            }
        }
    }

    /// Hides traps in the spare tiles beside buildings.
    pub(super) fn lay_traps(&mut self) {
        let kinds = self.kinds(Use::Trap);
        let mut wanted = (self.layout.buildings.len() as i32 * self.difficulty / 160).max(1);
        let hemmed = |tile: &Tile| tile.beside().iter().filter(|&&it| self.taken.get(it) == Some(true)).count() >= 2;
        let mut sites: Vec<_> =
            self.layout.buildable().iter().filter(|&tile| !self.taken[tile]).filter(hemmed).collect();
        sites.shuffle(&mut self.rng);
        while let Some(at) = sites.pop().filter(|_| wanted > 0) {
            wanted -= i32::from(
                self.build_four(Use::Trap, &kinds, |base, size| base.free_site(at, size, 0, base.indoors[at])),
            );
        }
    }
}
