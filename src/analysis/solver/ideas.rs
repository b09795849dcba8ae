//! New sketches: from nothing, and by changing one that has been tried.

use std::sync::Arc;

use rand::{
    RngExt,
    rngs::Xoshiro256PlusPlus,
    seq::{IndexedRandom, IteratorRandom, SliceRandom},
};

use super::{
    armies::random_army,
    sites::Sites,
    sketch::{BEAT, Deed, MOST_STEPS, Sketch, Step},
    trial::Trial,
};
use crate::{
    analysis::attacker::Wave,
    lattice::Point,
    level::{Level, Squad},
    raid::{Order, Timed},
    rules::{Ticks, TroopKind, Unit},
};

pub(super) struct Ideas {
    level: Arc<Level>,
    /// What the level gives, which the search may swap for another where it has `housing`.
    own_army: Vec<Squad>,
    sites: Sites,
    pub rng: Xoshiro256PlusPlus,
}

impl Ideas {
    pub fn new(level: &Arc<Level>, own_army: Vec<Squad>, rng: Xoshiro256PlusPlus) -> Self {
        Self { level: level.clone(), own_army, sites: Sites::new(level), rng }
    }

    fn one_of<T: Copy>(&mut self, choices: &[T]) -> T {
        *choices.choose(&mut self.rng).expect("there is a choice")
    }

    fn up_to(&mut self, most: Ticks) -> Ticks {
        Ticks(self.rng.random_range(0..=most.0))
    }

    /// The whole army: in waves on one front, on two, all round, or each kind by itself with long waits between.
    pub fn fresh(&mut self) -> Sketch {
        let is_chosen = self.level.layout.housing.is_some() && self.rng.random_ratio(4, 5);
        let cards = if is_chosen { random_army(&self.level, &mut self.rng) } else { self.own_army.clone() };
        let troops: Vec<(TroopKind, Squad)> = cards
            .iter()
            .filter_map(|&card| if let Unit::Troop(kind) = card.unit { Some((kind, card)) } else { None })
            .collect();
        let mut steps = Vec::new();
        let fronts = self.one_of(&[1, 1, 1, 1, 2, 2, 0, 0]);
        let kinds: Vec<_> = troops.iter().map(|(kind, _)| *kind).collect();
        let anchors: Vec<_> = (0..fronts)
            .filter_map(|_| Some(self.sites.suggest(*kinds.choose(&mut self.rng)?, &mut self.rng)))
            .collect();
        let width = self.one_of(&[0, 6, 12, 24]);
        let patience = Ticks(self.level.layout.time_limit.0 / self.one_of(&[3, 10, 40]));
        let most_groups = ((MOST_STEPS - 8) / troops.len().max(1)).clamp(1, self.one_of(&[1, 2, 3, 8])) as u32;
        for (kind, card) in troops {
            let wave = Wave::of(&self.level.rules[kind]);
            let groups = most_groups.min(card.count);
            let start = if fronts > 0 {
                Ticks(self.up_to(wave.start.1 - wave.start.0).0 / 2 + wave.start.0.0 / 2)
            } else {
                self.up_to(patience)
            };
            for group in 0..groups {
                let point = match anchors.get(group as usize % anchors.len().max(1)) {
                    Some(&anchor) => self.sites.near(anchor, width * wave.spread / 100, &mut self.rng),
                    None => self.sites.suggest(kind, &mut self.rng),
                };
                steps.push(Step::deploy(
                    start + Ticks(group * self.up_to(Ticks::secs(2)).0),
                    card.part(group, groups),
                    point,
                ));
            }
        }
        let spells_only =
            |card: Squad| if matches!(card.unit, Unit::Spell(_)) { card } else { Squad { count: 0, ..card } };
        self.with_open_steps(Sketch(steps), cards.into_iter().map(spells_only).collect())
    }

    /// As much of another level's plan as this level allows.
    pub fn adapted(&mut self, orders: &[Timed]) -> Sketch {
        let mut sketch = Sketch::default();
        for &Timed { tick, order } in orders {
            let Order::Deploy(squad, point) = order else { continue };
            let left = sketch.unused(&self.level).into_iter().find(|it| it.shares_card(squad));
            let squad = Squad { count: squad.count.min(left.map_or(0, |it| it.count)), ..squad };
            let point = if matches!(squad.unit, Unit::Troop(_)) {
                self.sites.snap(point)
            } else {
                self.level.layout.size.nearest(point)
            };
            sketch.0.push(Step::deploy(tick, squad, point));
        }
        self.with_the_rest_open(sketch.tidied(&self.level))
    }

    /// Leaves to the trial each spell and ability that the sketch does not use.
    fn with_the_rest_open(&mut self, sketch: Sketch) -> Sketch {
        let mut unused = sketch.unused(&self.level);
        if self.level.layout.housing.is_some() {
            unused.shuffle(&mut self.rng);
        }
        self.with_open_steps(sketch, unused)
    }

    fn with_open_steps(&mut self, mut sketch: Sketch, cards: Vec<Squad>) -> Sketch {
        for card in cards {
            // The automatic attacker strikes only what is firing, and so never before the troops are in.
            if matches!(card.unit, Unit::Spell(kind) if self.level.rules[kind].does_damage())
                && card.count > 0
                && self.rng.random()
            {
                let groups =
                    card.count.min(self.one_of(&[1, 2, 4])).min(MOST_STEPS.saturating_sub(sketch.0.len()) as u32);
                for group in 0..groups {
                    let squad = card.part(groups - 1 - group, groups);
                    sketch.0.push(Step::deploy(Ticks(0), squad, self.sites.any_building(&mut self.rng)));
                }
                continue;
            }
            // Nor does it ever call troops aside, to open ground.
            if card.count > 0
                && sketch.0.len() < MOST_STEPS
                && let Some(flag) =
                    self.flag_near_landing(&sketch, Squad { count: 1, ..card }).filter(|_| self.rng.random())
            {
                sketch.0.push(flag);
                continue;
            }
            let deeds = match card.unit {
                Unit::Spell(_) => vec![
                    Deed::Deploy(Squad { count: 1, ..card }, Point::default());
                    (card.count as usize).min(MOST_STEPS)
                ],
                Unit::Troop(hero)
                    if self.level.rules[hero].ability.is_some()
                        && sketch.squads().any(|squad| squad.unit == card.unit)
                        && !sketch.0.iter().any(|it| it.deed == Deed::Ability(hero)) =>
                {
                    vec![Deed::Ability(hero)]
                }
                Unit::Troop(_) => Vec::new(),
            };
            for deed in deeds.into_iter().take(MOST_STEPS.saturating_sub(sketch.0.len())) {
                sketch.0.push(Step { tick: self.up_to(Ticks::secs(25)), deed, is_open: true });
            }
        }
        sketch.tidied(&self.level)
    }

    /// A flag that calls some troops just as they land; `None` for any other card.
    fn flag_near_landing(&mut self, sketch: &Sketch, card: Squad) -> Option<Step> {
        let Unit::Spell(kind) = card.unit else { return None };
        let reach = Some(&self.level.rules[kind]).filter(|rule| rule.is_flag())?.radius.reach().points();
        let landing = sketch.0.iter().filter(|step| step.is_troops()).choose(&mut self.rng)?;
        let point =
            landing.point()?.offset(self.rng.random_range(-reach..=reach), self.rng.random_range(-reach..=reach));
        Some(Step::deploy(landing.tick, card, self.level.layout.size.nearest(point)))
    }

    /// A sketch like one that was tried, and not the same. `is_thrifty` makes it likelier to leave troops at home.
    pub fn changed(&mut self, parent: &Trial, is_thrifty: bool) -> Sketch {
        for _ in 0..20 {
            let mut sketch = parent.sketch.clone();
            for _ in 0..self.one_of(&[1, 1, 2, 2, 3]) {
                self.change(&mut sketch, parent, is_thrifty);
            }
            let sketch = sketch.tidied(&self.level);
            if sketch != parent.sketch && !sketch.0.is_empty() {
                return sketch;
            }
        }
        self.fresh()
    }

    fn change(&mut self, sketch: &mut Sketch, parent: &Trial, is_thrifty: bool) {
        let Some(place) = (0..sketch.0.len()).choose(&mut self.rng) else { return };
        let has_room = sketch.0.len() < MOST_STEPS;
        if self.level.layout.housing.is_some() && has_room && self.rng.random_ratio(1, 5) {
            return self.swap_kind(sketch, place);
        }
        let other = self.one_of(&sketch.0);
        let step = &mut sketch.0[place];
        let Deed::Deploy(squad @ Squad { unit: Unit::Troop(kind), .. }, point) = step.deed else {
            if let Deed::Deploy(spells, _) = &mut step.deed
                && is_thrifty
                && self.rng.random_ratio(1, 4)
            {
                spells.count = self.rng.random_range(0..spells.count.max(1));
                return;
            }
            return self.change_spell(step, parent);
        };
        let part = Squad { count: self.rng.random_range(1..=squad.count.div_ceil(2).max(1)).min(squad.count), ..squad };
        let rest = Deed::Deploy(Squad { count: squad.count - part.count, ..squad }, point);
        match self.rng.random_range(0..if is_thrifty { 28 } else { 20 }) {
            0..=3 => step.deed = Deed::Deploy(squad, self.nudged(point)),
            4..=6 => step.tick = self.retimed(step.tick),
            7..=8 => step.deed = Deed::Deploy(squad, self.somewhere_new(kind, parent)),
            9..=10 if other.is_troops() => {
                *step = Step::deploy(self.retimed(other.tick), squad, other.point().unwrap_or(point))
            }
            11..=13 if has_room => {
                let site = if self.rng.random() { self.nudged(point) } else { self.somewhere_new(kind, parent) };
                let tick = if self.rng.random() { self.retimed(step.tick) } else { self.up_to(parent.length) };
                step.deed = rest;
                sketch.0.push(Step::deploy(tick, part, site));
            }
            14..=15 => {
                let is_alike = |it: &Step| matches!(it.deed, Deed::Deploy(it, _) if it.shares_card(squad));
                let Some(&(mut sibling)) = sketch.0.iter().filter(|it| is_alike(it)).choose(&mut self.rng) else {
                    return;
                };
                let moved = if self.rng.random() { squad } else { part };
                sibling.deed = Deed::Deploy(moved, sibling.point().unwrap_or(point));
                sketch.0[place].deed = Deed::Deploy(Squad { count: squad.count - moved.count, ..squad }, point);
                sketch.0.push(sibling);
            }
            16 => self.move_front(sketch, point),
            17 => {
                let (from, to) = (step.tick, self.retimed(step.tick));
                sketch.0.iter_mut().filter(|it| it.tick >= from).for_each(|it| it.tick = it.tick - from + to);
            }
            18 => {
                let shifted = self.retimed(Ticks::secs(60));
                let of_kind =
                    sketch.0.iter_mut().filter(|it| matches!(it.deed, Deed::Deploy(it, _) if it.unit == squad.unit));
                of_kind.for_each(|it| it.tick = it.tick + shifted - Ticks::secs(60));
            }
            20.. => step.deed = rest,
            _ => self.use_the_unused(sketch, other, is_thrifty),
        }
    }

    /// Gives up some or all of a step's troops or spells for as many of another kind as then fit.
    fn swap_kind(&mut self, sketch: &mut Sketch, place: usize) {
        let other = self.one_of(&sketch.0);
        let tick = sketch.0[place].tick;
        let Deed::Deploy(squad, point) = &mut sketch.0[place].deed else { return };
        let point = *point;
        squad.count = if self.rng.random() { 0 } else { self.rng.random_range(0..squad.count.max(1)) };
        let Some(card) = sketch.unused(&self.level).into_iter().filter(|it| it.count > 0).choose(&mut self.rng) else {
            return;
        };
        let (tick, point) =
            if self.rng.random() { (tick, point) } else { (other.tick, other.point().unwrap_or(point)) };
        let step = match card.unit {
            Unit::Troop(_) => Step::deploy(tick, card, self.sites.snap(point)),
            Unit::Spell(_) => Step { is_open: true, ..Step::deploy(tick, Squad { count: 1, ..card }, point) },
        };
        sketch.0.push(step);
    }

    fn change_spell(&mut self, step: &mut Step, parent: &Trial) {
        let size = self.level.layout.size;
        let Deed::Deploy(squad, point) = step.deed else {
            step.tick = self.retimed(step.tick);
            return;
        };
        let sighting = parent.lessons.sightings.choose(&mut self.rng).copied();
        let (tick, point) = match (self.rng.random_range(0..8), sighting) {
            (0..=1, Some(sighting)) => sighting,
            (2, _) => (step.tick, self.sites.any_building(&mut self.rng)),
            (3..=4, _) => (self.retimed(step.tick), point),
            (5, _) if squad.count == 1 => {
                *step = Step { tick: self.up_to(parent.length), is_open: true, ..*step };
                return;
            }
            _ => (step.tick, point.offset(self.rng.random_range(-6..=6), self.rng.random_range(-6..=6))),
        };
        *step = Step::deploy(tick, squad, size.nearest(point));
    }

    /// Moves all the troops that go in near one point, and lets the spells find new places.
    fn move_front(&mut self, sketch: &mut Sketch, middle: Point) {
        let to = self.nudged(middle);
        let radius = self.one_of(&[8, 20, 1_000]);
        for step in &mut sketch.0 {
            match step.deed {
                Deed::Deploy(squad, point) if step.is_troops() && point.distance_squared(middle) <= radius * radius => {
                    step.deed = Deed::Deploy(squad, self.sites.snap(point.offset(to.x - middle.x, to.y - middle.y)));
                }
                Deed::Deploy(Squad { count: 1, .. }, _) if !step.is_troops() && radius > 8 => {
                    *step = Step { tick: step.tick - Ticks::secs(2), is_open: true, ..*step };
                }
                _ => {}
            }
        }
    }

    fn use_the_unused(&mut self, sketch: &mut Sketch, beside: Step, is_thrifty: bool) {
        let is_spare = |card: &Squad| card.count > 0 && matches!(card.unit, Unit::Troop(_));
        let card = sketch.unused(&self.level).into_iter().filter(is_spare).choose(&mut self.rng);
        if let Some(card) = card.filter(|_| sketch.0.len() < MOST_STEPS) {
            let count = if is_thrifty { 1 } else { card.count };
            sketch.0.push(Step::deploy(
                beside.tick,
                Squad { count, ..card },
                self.sites.snap(beside.point().unwrap_or_default()),
            ));
        } else if !is_thrifty {
            *sketch = self.with_the_rest_open(std::mem::take(sketch));
        }
    }

    fn nudged(&mut self, point: Point) -> Point {
        let radius = self.one_of(&[3, 6, 12, 24]);
        self.sites.near(point, radius, &mut self.rng)
    }

    fn retimed(&mut self, tick: Ticks) -> Ticks {
        let most = Ticks::secs(self.one_of(&[1, 2, 4, 8, 30]));
        let change = self.up_to(most) + BEAT;
        if self.rng.random() { tick + change } else { tick - change }
    }

    /// Beside a building that was left standing, or wherever the troop's field suggests.
    fn somewhere_new(&mut self, kind: TroopKind, parent: &Trial) -> Point {
        match parent.lessons.survivors.choose(&mut self.rng).filter(|_| self.rng.random_ratio(2, 3)) {
            Some(&survivor) => self.sites.near(survivor, 9, &mut self.rng),
            None => self.sites.suggest(kind, &mut self.rng),
        }
    }
}
