//! Makes up a base: walled compartments grown round a core with four-fold symmetry, then filled from the inside out.

use std::ops::RangeInclusive;

use rand::{
    RngExt, SeedableRng,
    rngs::Xoshiro256PlusPlus,
    seq::{IndexedRandom, SliceRandom},
};

use super::{
    Layout, Level, Placed,
    army::{army_for, garrison_for},
};
use crate::{
    lattice::{Class, Grid, MAX_SIDE, Obstacle, Size, Tile, TileBox},
    rules::{BuildingKind, BuildingRule, Grade, Hits, Rules, Ticks},
    source::{Error, Source},
};

/// The difficulties that [`generate_base`] takes.
pub const DIFFICULTIES: RangeInclusive<u8> = 1..=10;
/// The sizes that [`generate_base`] takes, in tiles a side.
pub const GENERATED_SIDES: RangeInclusive<i32> = 12..=MAX_SIDE;

const SECONDS_A_TILE: u32 = 8;

/// A new square level, with an army whose size is only estimated. The same arguments and rules always give the same one.
pub fn generate_base(seed: u64, side: i32, difficulty: u8, rules: &std::sync::Arc<Rules>) -> Result<Level, Error> {
    if !GENERATED_SIDES.contains(&side) || !DIFFICULTIES.contains(&difficulty) {
        return Err(Error::new("a generated level has 12 to 256 tiles a side and a difficulty from 1 to 10"));
    }
    // An army needs time to cross a large map.
    let time_limit =
        Ticks::secs((side as u32 * SECONDS_A_TILE / 30 * 30).saturating_sub(180)).max(Layout::STANDARD_TIME_LIMIT);
    let layout = Layout { time_limit, ..Layout::empty(Size::new(side, side)) };
    let mut base = BaseBuilder {
        rules,
        rng: Xoshiro256PlusPlus::seed_from_u64(seed),
        difficulty: difficulty.into(),
        taken: Grid::new(layout.size, false),
        indoors: Grid::new(layout.size, false),
        middle: side / 2,
        turns: [0; 4],
        built: vec![0; rules.buildings().count()],
        layout,
    };
    base.build();
    let heading = format!("// Generated with seed {seed}, size {side} and difficulty {difficulty}.\n");
    Level::parse(&Source::new("generated level", &(heading + &base.layout.to_ron(rules))), rules)
}

/// What a site is meant for.
#[derive(Clone, Copy, PartialEq)]
enum Use {
    Defence,
    Store,
    Outbuilding,
    Trap,
}

struct BaseBuilder<'a> {
    rules: &'a Rules,
    rng: Xoshiro256PlusPlus,
    difficulty: i32,
    layout: Layout,
    /// Tiles under a wall, building or trap.
    taken: Grid<Tile, bool>,
    /// Tiles inside a compartment.
    indoors: Grid<Tile, bool>,
    /// The base turns about the corner at the top left of tile (`middle`, `middle`).
    middle: i32,
    /// How many of each [`Use`] have been built, so that its kinds take turns.
    turns: [usize; 4],
    /// How many of each kind have been built.
    built: Vec<usize>,
}

impl BaseBuilder<'_> {
    fn build(&mut self) {
        let room = self.middle - self.layout.border;
        // The walls take more of the map as the difficulty rises, always leaving a ring for outbuildings.
        let radius = ((room - 3) * (78 + 2 * self.difficulty) / 100).min(room - 4).max(3);
        let half = if radius >= 12 && self.rng.random_bool(0.5) { 5 } else { 2 + i32::from(radius >= 10) };
        let core = TileBox::spanning(Tile::new(self.middle - 1, self.middle - 1), Tile::new(self.middle, self.middle));
        let rooms = self.grow_rooms(core.grown(half - 1), radius);
        self.close_corners();
        self.seat_town_hall();
        for (index, &room) in rooms.iter().enumerate() {
            self.furnish(room, index * 4 < rooms.len());
        }
        self.line_the_walls();
        self.lay_traps();
        self.man_a_castle();
        self.fill_yards();
        self.layout.army = army_for(&self.layout, self.rules, self.difficulty);
        let first = ["Amber", "Bramble", "Cinder", "Dun", "Elder", "Flint", "Gale", "Heron", "Iron", "Moss", "Thorn"];
        let second = ["ford", "gate", "haven", "hold", "keep", "march", "stead", "watch", "wick"];
        self.layout.name = [&first[..], &second[..]].map(|words| *words.choose(&mut self.rng).unwrap_or(&"")).concat();
    }

    /// A box and its images under quarter turns about the middle.
    fn images(&self, area: TileBox) -> [TileBox; 4] {
        let turn = |tile: Tile| Tile::new(2 * self.middle - 1 - tile.y, tile.x);
        let mut image = area;
        [(); 4].map(|()| {
            image = TileBox::spanning(turn(image.min), turn(image.max));
            image
        })
    }

    /// How far out a box reaches, on a measure between a square and a diamond.
    fn extent(&self, area: TileBox) -> i32 {
        let far = |low: i32, high: i32| (self.middle - low).max(high + 1 - self.middle);
        let (x, y) = (far(area.min.x, area.max.x), far(area.min.y, area.max.y));
        x.max(y).max((x + y) * 3 / 5)
    }

    /// Whether all four images of a box are in bounds, clear of each other, and pass the test on every tile.
    fn suits(&self, area: TileBox, spacing: i32, test: impl Fn(Tile) -> bool) -> bool {
        let images = self.images(area);
        let apart = |other: &TileBox| other.grown(spacing).within(area).iter().next().is_none();
        images.iter().all(|&image| self.layout.buildable().encloses(image))
            && images[..3].iter().all(apart)
            && area.iter().all(test)
    }

    /// Adds rooms wall to wall, nearest the middle first, and returns one of each set of four.
    fn grow_rooms(&mut self, core: TileBox, radius: i32) -> Vec<TileBox> {
        let mut rooms = vec![core];
        self.wall_in(core, 1);
        let mut next = 0;
        while let Some(&parent) = rooms.get(next) {
            let candidates: Vec<_> = (0..60).map(|_| self.room_beside(parent)).collect();
            let fits = |room: &TileBox| {
                let outline = room.grown(1);
                let doubled = |tile| self.layout.walls.get(tile).flatten().is_some();
                self.extent(outline) <= radius
                    && self.suits(*room, 1, |tile| !self.taken[tile] && !self.indoors[tile])
                    && outline.outline().all(|tile| !self.indoors[tile])
                    && outline.grown(1).outline().filter(|&tile| doubled(tile)).count() <= 6
            };
            let snugness = |room: &TileBox| room.grown(1).outline().filter(|&tile| self.taken[tile]).count();
            match candidates.into_iter().filter(fits).max_by_key(snugness) {
                Some(room) => {
                    self.wall_in(room, 0);
                    rooms.push(room);
                }
                None => next += 1,
            }
        }
        rooms
    }

    fn room_beside(&mut self, parent: TileBox) -> TileBox {
        let shapes = [(3, 6), (6, 3), (3, 7), (7, 3), (6, 6), (4, 6), (6, 4), (3, 9), (9, 3), (4, 4), (3, 3)];
        let (width, height) = shapes[self.rng.random_range(0..shapes.len() as u32) as usize];
        let mut flush = |low: i32, high: i32, length: i32| match self.rng.random_range(0..3) {
            0 => low,
            1 => high + 1 - length,
            _ => self.rng.random_range(low + 2 - length..=high - 1),
        };
        let (x, y) = (flush(parent.min.x, parent.max.x, width), flush(parent.min.y, parent.max.y, height));
        let at = match self.rng.random_range(0..4) {
            0 => Tile::new(parent.max.x + 2, y),
            1 => Tile::new(parent.min.x - 1 - width, y),
            2 => Tile::new(x, parent.max.y + 2),
            _ => Tile::new(x, parent.min.y - 1 - height),
        };
        TileBox::spanning(at, at.offset(width - 1, height - 1))
    }

    fn wall_in(&mut self, room: TileBox, tougher: i32) {
        let grade = Grade::clamped((self.difficulty + 1 + tougher) / 2);
        for image in self.images(room) {
            self.indoors.fill(image, true);
            for tile in image.grown(1).outline() {
                self.taken[tile] = true;
                self.layout.walls[tile] = self.layout.walls[tile].max(Some(grade));
            }
        }
    }

    /// Links the rooms that touch only at a corner, where troops would walk between the walls.
    fn close_corners(&mut self) {
        loop {
            let walls = &self.layout.walls;
            let pairs = self.layout.wall_tiles().flat_map(|(tile, grade)| [-1, 1].map(|x| (tile, x, grade)));
            let bare = pairs.filter(|&(tile, x, _)| {
                let is_wall = |x, y| walls.get(tile.offset(x, y)).flatten().is_some();
                is_wall(x, 1) && !is_wall(x, 0) && !is_wall(0, 1)
            });
            let links: Vec<_> =
                bare.flat_map(|(tile, x, grade)| [(tile.offset(x, 0), grade), (tile.offset(0, 1), grade)]).collect();
            if links.is_empty() {
                return;
            }
            for (tile, grade) in links {
                self.taken[tile] = true;
                self.layout.walls[tile] = Some(grade);
            }
        }
    }

    fn place(&mut self, kind: BuildingKind, at: Tile, grade: Grade) {
        let placed = Placed::new(kind, at, grade);
        self.taken.fill(placed.footprint(self.rules).tiles(), true);
        self.layout.buildings.push(placed);
        self.built[kind.index()] += 1;
    }

    fn grade(&mut self) -> Grade {
        Grade::clamped((self.difficulty + self.rng.random_range(0..=2)) / 2)
    }

    /// A town hall, or failing that any building, as long as it fits in the smallest core.
    fn seat_town_hall(&mut self) {
        let halls = self.rules.buildings().filter(|(_, rule)| rule.size <= 4);
        let hall = halls.filter_map(|(kind, rule)| Some((rule.structure()?.star, kind, rule.size))).max();
        if let Some((_, kind, size)) = hall {
            let corner = self.middle - size / 2;
            let grade = self.grade();
            self.place(kind, Tile::new(corner, corner), grade);
            // A hall of odd size would spoil the symmetry of what is free.
            self.images(self.layout.buildings[0].footprint(self.rules).tiles())
                .into_iter()
                .for_each(|it| self.taken.fill(it, true));
        }
    }

    /// The kinds for a use, common ones twice, in the order in which they take turns.
    fn kinds(&self, purpose: Use) -> Vec<BuildingKind> {
        let copies = |rule: &BuildingRule| match (purpose, rule.structure(), rule.weapon()) {
            (Use::Trap, None, _) => 1,
            (Use::Defence, _, Some(weapon)) => {
                1 + usize::from(weapon.splash.0 == 0 && weapon.hits != Hits::Air && rule.size > 2)
            }
            (_, Some(it), None) if !it.star && it.gate.is_none() => {
                let is_store = it.class == Class::Resource && it.hit_points[Grade::ALL[4]].points() >= 800.0;
                usize::from(purpose == if is_store { Use::Store } else { Use::Outbuilding })
                    * (1 + usize::from(it.class == Class::Resource))
            }
            _ => 0,
        };
        (1..=2)
            .flat_map(|copy| self.rules.buildings().filter(move |(_, rule)| copies(rule) >= copy))
            .map(|(kind, _)| kind)
            .collect()
    }

    /// Builds on the four images of a site if it suits, with the next kinds of the next kind's size.
    fn build_four(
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

    fn free_site(&self, at: Tile, size: i32, spacing: i32, indoors: bool) -> Option<TileBox> {
        let area = TileBox::spanning(at, at.offset(size - 1, size - 1));
        self.suits(area, spacing, |tile| !self.taken[tile] && self.indoors[tile] == indoors).then_some(area)
    }

    /// Fills a room. The inner ones are all defences and stores; the outer ones are armed by difficulty.
    fn furnish(&mut self, room: TileBox, inner: bool) {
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

    /// Rings the walls with outbuildings, a tile apart.
    fn line_the_walls(&mut self) {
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
                let is_wall = |tile| base.layout.walls.get(tile).flatten().is_some();
                let crowded = area.grown(1).outline().any(|tile| base.taken.get(tile) == Some(true) && !is_wall(tile));
                (!crowded && area.grown(1).outline().chain(area.grown(2).outline()).any(is_wall)).then_some(area)
            });
        }
    }

    /// From a middling difficulty on, the unarmed building nearest the middle makes way for one with a garrison.
    fn man_a_castle(&mut self) {
        let rules = self.rules;
        // A map too small for any defence is held by its town hall's garrison.
        if self.turns[Use::Defence as usize] == 0
            && let Some(hall) = self.layout.buildings.first_mut()
        {
            hall.garrison = garrison_for(rules, self.difficulty + 6, &mut self.rng);
            return;
        }
        let castle = rules.buildings().find(|(_, rule)| rule.structure().is_some_and(|it| it.gate.is_some()));
        let Some((kind, castle)) = castle.filter(|_| self.difficulty >= 3) else { return };
        let is_spare = |placed: &&mut Placed| {
            let rule = &rules[placed.kind];
            rule.size == castle.size && rule.structure().is_some_and(|it| !it.star && it.weapon.is_none())
        };
        let middle = Tile::new(self.middle, self.middle).centre();
        let sites = self.layout.buildings.iter_mut().filter(is_spare);
        if let Some(site) = sites.min_by_key(|placed| placed.footprint(rules).centre().distance_squared(middle)) {
            *site = Placed { kind, garrison: garrison_for(rules, self.difficulty, &mut self.rng), ..*site };
        }
    }

    /// Leaves no room to deploy inside the walls: a hut goes where one fits, and a rock where none does.
    fn fill_yards(&mut self) {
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
    fn lay_traps(&mut self) {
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
