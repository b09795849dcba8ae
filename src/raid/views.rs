//! What can be seen of a raid between two ticks.

use std::sync::Arc;

use bevy::ecs::entity::Entity;

use super::{
    Blow, Boost, Building, Chase, Condition, Defence, Event, Health, Mover, Pursuit, Raid, Score, Setup, Side, Spell,
    Spot, StateHash, Steering, Target, Task, Timed, Trap, Troop, TroopId, Wall,
    alarms::{NextBlow, NextDecision},
    combat::Battle,
    fights::{ChaseFields, Survey},
    orders::Reserve,
    spells::Spells,
    structures::{WallCostOverride, wall_struck_at},
    troops::Headcount,
};
use crate::{
    field::{Aim, FieldSet, Lookup, TieBreak},
    lattice::{BuildingId, Point, Terrain, Tile, WallCost},
    level::{Garrison, Level, Placed, Squad},
    plugin::{Fields, Map},
    rules::{Grade, Rules, Ticks, TroopKind},
};

/// A living troop.
#[derive(Clone, Copy, Debug)]
pub struct TroopView<'a> {
    pub troop: &'a Troop,
    pub side: &'a Side,
    pub health: &'a Health,
    pub mover: &'a Mover,
    pub task: &'a Task,
    pub steering: &'a Steering,
    pub pursuit: &'a Pursuit,
    pub condition: &'a Condition,
    boost: &'a Boost,
    next_blow: &'a NextBlow,
    now: Ticks,
}

type TroopRow<'a> = (
    Entity,
    &'a Troop,
    &'a Side,
    &'a Health,
    &'a Boost,
    &'a Mover,
    &'a Task,
    &'a Steering,
    &'a NextDecision,
    &'a NextBlow,
    &'a Pursuit,
    &'a Condition,
);

impl<'a> TroopView<'a> {
    fn new(row: TroopRow<'a>, now: Ticks) -> Self {
        let (_, troop, side, health, boost, mover, task, steering, _, next_blow, pursuit, condition) = row;
        Self { troop, side, health, mover, task, steering, pursuit, condition, boost, next_blow, now }
    }

    /// The moving field that it follows, unless it goes for buildings.
    pub fn chase(&self, rules: &Rules) -> Option<Chase> {
        Chase::of(self.pursuit.goal, *self.side, &rules[self.troop.kind])
    }

    /// Where it is exactly.
    pub fn spot(&self) -> Spot {
        self.mover.spot(self.now - Ticks(1))
    }

    /// What spells do to it in the next tick.
    pub fn boost(&self) -> Boost {
        self.boost.at(self.now)
    }

    /// The tick in which its next blow falls, if it is striking.
    pub fn next_blow(&self) -> Option<Ticks> {
        Some(self.next_blow.0).filter(|&tick| tick != Ticks::NEVER)
    }
}

/// A building, fallen or not.
#[derive(Clone, Copy, Debug)]
pub struct BuildingView<'a> {
    pub id: BuildingId,
    pub placed: &'a Placed,
    pub health: Health,
    pub defence: Option<&'a Defence>,
    pub is_frozen: bool,
}

/// A wall tile, fallen or not.
#[derive(Clone, Copy, Debug)]
pub struct WallView {
    pub tile: Tile,
    pub grade: Grade,
    pub health: Health,
}

impl WallView {
    fn new(&Wall { tile, grade }: &Wall, &health: &Health) -> Self {
        Self { tile, grade, health }
    }
}

impl Raid {
    pub fn level(&self) -> &Arc<Level> {
        &self.world.resource::<Setup>().level
    }

    pub fn seed(&self) -> u64 {
        self.world.resource::<Setup>().seed
    }

    pub fn score(&self) -> Score {
        *self.world.resource()
    }

    /// Whether nothing can happen without a new order: no attacker lives, no shot flies, no spell lasts and no order waits.
    pub fn is_quiet(&self) -> bool {
        self.attackers().next().is_none()
            && self.shots().is_empty()
            && self.spells().is_empty()
            && self.orders().1.is_empty()
    }

    /// What happened in the latest tick.
    pub fn events(&self) -> &[Event] {
        &self.world.resource::<Battle>().journal.events
    }

    pub fn terrain(&self) -> &Terrain {
        self.world.resource::<Map>()
    }

    /// The cost that replaces that of every wall level, if any does.
    pub fn wall_cost(&self) -> Option<WallCost> {
        self.world.resource::<WallCostOverride>().0
    }

    /// The living troops, in no set order.
    pub fn troops(&self) -> impl Iterator<Item = TroopView<'_>> {
        self.tables.troops.iter_manual(&self.world).map(|row| TroopView::new(row, self.now()))
    }

    pub fn attackers(&self) -> impl Iterator<Item = TroopView<'_>> {
        self.troops().filter(|troop| *troop.side == Side::Attacker)
    }

    pub fn troop(&self, id: TroopId) -> Option<TroopView<'_>> {
        let entity = self.world.resource::<Battle>().roster.entity(Target::Troop(id))?;
        Some(TroopView::new(self.tables.troops.get_manual(&self.world, entity).ok()?, self.now()))
    }

    /// The attacking hero of this kind, while it lives.
    pub fn hero(&self, kind: TroopKind) -> Option<TroopView<'_>> {
        let heroes = &self.world.resource::<Headcount>().heroes;
        heroes.iter().filter(|hero| hero.kind == kind).find_map(|hero| self.troop(hero.id))
    }

    /// How many troops have entered the raid, defenders included.
    pub fn troops_deployed(&self) -> u32 {
        self.world.resource::<Headcount>().entered
    }

    /// The troops and spells that may still be deployed and could destroy something.
    pub(super) fn strength_in_reserve(&self) -> u32 {
        self.world.resource::<Reserve>().strength
    }

    /// In no set order.
    pub fn buildings(&self) -> impl Iterator<Item = BuildingView<'_>> {
        let defences = self.tables.defences.iter_manual(&self.world);
        let unarmed = self.tables.unarmed.iter_manual(&self.world);
        let defences =
            defences.map(|(_, it, _, health, _, defence, condition)| self.view(it, health, Some((defence, condition))));
        defences.chain(unarmed.map(|(_, building, _, health, _)| self.view(building, health, None)))
    }

    pub fn building(&self, id: BuildingId) -> Option<BuildingView<'_>> {
        let entity = self.world.entity(self.world.resource::<Battle>().roster.entity(Target::Building(id))?);
        Some(self.view(entity.get()?, entity.get()?, entity.get().zip(entity.get())))
    }

    fn view<'a>(
        &'a self,
        building: &Building,
        &health: &Health,
        armed: Option<(&'a Defence, &Condition)>,
    ) -> BuildingView<'a> {
        BuildingView {
            id: building.id,
            placed: &self.level().layout.buildings[building.id.index()],
            health,
            defence: armed.map(|(defence, _)| defence),
            is_frozen: armed.is_some_and(|(_, condition)| condition.is_frozen(self.now())),
        }
    }

    /// The defenders that have not come out of a building.
    pub fn garrison(&self, id: BuildingId) -> Garrison {
        let mut gates = self.tables.gates.iter_manual(&self.world);
        gates.find(|(_, gate)| gate.building == id).map(|(_, gate)| gate.garrison).unwrap_or_default()
    }

    /// In no set order.
    pub fn walls(&self) -> impl Iterator<Item = WallView> {
        self.tables.walls.iter_manual(&self.world).map(|(_, wall, _, health, _)| WallView::new(wall, health))
    }

    pub fn wall(&self, tile: Tile) -> Option<WallView> {
        let entity = self.world.entity(self.world.resource::<Battle>().roster.entity(Target::Wall(tile))?);
        Some(WallView::new(entity.get()?, entity.get()?))
    }

    /// The wall that a blow at a wall point would hit.
    pub fn wall_struck_at(&self, point: Point) -> Option<WallView> {
        self.wall(wall_struck_at(point, self.ties(), |tile| Some(self.wall(tile)?.health))?.0)
    }

    /// In no set order.
    pub fn traps(&self) -> impl Iterator<Item = &Trap> {
        self.tables.traps.iter_manual(&self.world).map(|(_, trap)| trap)
    }

    pub fn shots(&self) -> &[Blow] {
        &self.world.resource::<Battle>().shots
    }

    pub fn spells(&self) -> &[Spell] {
        &self.world.resource::<Spells>().active
    }

    /// The time since the first deployment.
    pub fn time_taken(&self) -> Ticks {
        self.now() - self.score().started_at.unwrap_or(self.now())
    }

    /// What has been deployed from the army so far, a card for each kind and level.
    pub fn deployed(&self) -> Vec<Squad> {
        Timed::deployments(self.orders().0)
    }

    /// How this raid breaks ties.
    pub fn ties(&self) -> TieBreak {
        self.world.resource::<Setup>().ties
    }

    /// The very fields that the troops use. Building one that no troop follows changes nothing.
    pub fn fields(&self) -> &FieldSet {
        self.world.resource::<Fields>()
    }

    /// The field that troops with this aim follow from a point.
    pub fn lookup(&self, aim: Aim, from: Point) -> Lookup<'_> {
        self.fields().lookup(self.terrain(), self.fields().aim_at(self.terrain(), aim, from), from, self.ties())
    }

    /// The moving field that troops on this chase follow.
    pub fn chase_lookup(&self, chase: Chase) -> Lookup<'_> {
        self.world.resource::<ChaseFields>().of(chase).lookup(self.world.resource(), self.terrain(), self.ties())
    }

    /// When the moving fields' goals were last moved.
    pub fn surveyed_at(&self) -> Option<Ticks> {
        self.world.resource::<Survey>().taken_at
    }

    /// How many entities its world holds, resources included.
    pub fn entity_count(&self) -> usize {
        self.world.entities().count_spawned() as usize
    }

    /// A fingerprint of all that can be observed.
    pub fn hash(&self) -> StateHash {
        StateHash::of(self)
    }
}
