//! Orders: the only way in which anything outside affects a raid.

use bevy::ecs::{prelude::*, system::SystemParam};

use super::{
    Cause, Score, Setup, Side, Spell, Target, Wall,
    combat::Combat,
    events::Changes,
    spells::Spells,
    structures::WallCostOverride,
    troops::{Arrival, TroopSpawner},
};
use crate::{
    field::TerrainChanged,
    lattice::{BuildingId, Grid, Ground, Point, Terrain, Tile, WallCost},
    level::{Level, Squad},
    rules::{Grade, Ticks, TroopKind, Unit},
};

/// Something that the attacker, or the sandbox, does.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Order {
    /// Deploys troops from the army, or casts spells.
    Deploy(Squad, Point),
    /// Has the hero of this kind use its ability, if it is alive.
    Ability(TroopKind),
    /// Gives up the rest of the army, so that the raid ends with its last troop.
    StandDown,
    Surrender,
    /// Sandbox: like `Deploy`, from nowhere and at any point.
    Drop(Squad, Point),
    /// Sandbox: sets the cost of every wall, or with `None` gives each the cost of its level.
    SetWallCost(Option<WallCost>),
    /// Sandbox: puts up a wall tile.
    RaiseWall(Tile, Grade),
    /// Sandbox: knocks down the wall or building on a tile.
    KnockDown(Tile),
}

impl Order {
    /// Whether it is outside the rules of the game.
    pub fn is_sandbox(self) -> bool {
        !matches!(self, Self::Deploy(..) | Self::Ability(_) | Self::StandDown | Self::Surrender)
    }
}

/// An order, and the tick in which it is carried out.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Timed {
    /// Counted from loading.
    pub tick: Ticks,
    pub order: Order,
}

impl Timed {
    /// What some orders deploy from the army, a card for each kind and level.
    pub fn deployments(orders: &[Self]) -> Vec<Squad> {
        let mut cards = Vec::new();
        for timed in orders {
            if let Order::Deploy(squad, _) = timed.order {
                squad.join(&mut cards);
            }
        }
        cards
    }
}

/// The orders to carry out in this tick, already checked.
#[derive(Resource, Default)]
pub(super) struct Due(pub Vec<Order>);

/// What the attacker still has.
#[derive(Resource, Clone)]
pub(super) struct Reserve {
    /// The troops and spells that could still destroy something.
    pub strength: u32,
    pub surrendered: bool,
}

/// The building or trap that covers each tile, whether or not it still stands.
pub(super) struct OccupiedTiles(Grid<Tile, Option<BuildingId>>);

impl OccupiedTiles {
    pub fn new(level: &Level) -> Self {
        let mut tiles = Grid::new(level.layout.size, None);
        level.layout.placed().for_each(|(id, placed)| tiles.fill(placed.footprint(&level.rules).tiles(), Some(id)));
        Self(tiles)
    }
}

impl Order {
    /// Whether it would put a troop or wall inside an obstacle or a building that stands.
    pub(super) fn is_obstructed(self, setup: &Setup, terrain: &Terrain) -> bool {
        match self {
            Self::Drop(Squad { unit: Unit::Troop(kind), .. }, point) => {
                !terrain.admits(setup.level.rules[kind].aim.moves, point) && !terrain.is_wall(point)
            }
            Self::RaiseWall(tile, _) => {
                terrain.ground(tile.centre()) == Ground::Obstacle
                    || setup.occupied.0.get(tile).flatten().is_some_and(|id| terrain.building(id).is_some())
            }
            _ => false,
        }
    }
}

/// What the attacker's orders work on.
#[derive(SystemParam)]
pub(super) struct Army<'w> {
    due: ResMut<'w, Due>,
    reserve: ResMut<'w, Reserve>,
    score: ResMut<'w, Score>,
    spells: ResMut<'w, Spells>,
    spawner: TroopSpawner<'w>,
}

pub(super) fn any_due(due: Res<Due>) -> bool {
    !due.0.is_empty()
}

pub(super) fn carry_out_orders(
    mut commands: Commands,
    mut combat: Combat,
    setup: Res<Setup>,
    mut army: Army,
    mut wall_cost: ResMut<WallCostOverride>,
    walls: Query<&Wall>,
    mut changes: Changes,
) {
    let rules = &*setup.level.rules;
    let now = combat.battle.now;
    for order in army.due.0.drain(..) {
        if order.is_obstructed(&setup, &combat.map) {
            continue;
        }
        match order {
            Order::Deploy(Squad { unit, grade, count }, point) | Order::Drop(Squad { unit, grade, count }, point) => {
                army.score.started_at.get_or_insert(now);
                if !order.is_sandbox() && rules.does_damage(unit) {
                    army.reserve.strength = army.reserve.strength.saturating_sub(count);
                }
                match unit {
                    Unit::Troop(kind) => {
                        let arrival = Arrival { kind, grade, side: Side::Attacker, count, point };
                        army.spawner.spawn(arrival, rules, &mut commands, &mut combat);
                    }
                    Unit::Spell(kind) => {
                        let spell = Spell { kind, grade, centre: point, cast_at: now, hero: None };
                        (0..count).for_each(|_| army.spells.cast(spell, &setup.level, &mut combat, &mut changes));
                    }
                }
            }
            Order::Ability(kind) => {
                let mut heroes = army.spawner.headcount.heroes.iter().filter(|hero| hero.kind == kind);
                // One that entered in this tick has no health to ask about yet.
                let is_alive = |id| combat.health(Target::Troop(id)).is_none_or(|health| health.is_alive());
                let hero = heroes
                    .find_map(|hero| Some((hero, combat.battle.crowd.mover(hero.id).filter(|_| is_alive(hero.id))?)));
                if let Some(((hero, mover), kind)) = hero.zip(rules[kind].ability) {
                    let spell =
                        Spell { kind, grade: hero.grade, centre: mover.point, cast_at: now, hero: Some(hero.id) };
                    army.spells.cast(spell, &setup.level, &mut combat, &mut changes);
                }
            }
            Order::StandDown => army.reserve.strength = 0,
            Order::Surrender => army.reserve.surrendered = true,
            Order::SetWallCost(cost) => {
                wall_cost.0 = cost;
                for wall in &walls {
                    if combat.health(Target::Wall(wall.tile)).is_some_and(|health| health.is_alive()) {
                        combat.map.set_wall(wall.tile, Some(wall.cost(*wall_cost, rules)));
                    }
                }
                changes.announce(TerrainChanged::WallCostSet, &mut combat.battle.journal);
            }
            Order::RaiseWall(tile, grade) => {
                combat.battle.casualties.retain(|fallen| fallen.target != Target::Wall(tile));
                Wall { tile, grade }.raise(
                    *wall_cost,
                    rules,
                    &mut commands,
                    &mut combat.battle.roster,
                    &mut combat.map,
                );
                changes.announce(TerrainChanged::WallRaised(tile), &mut combat.battle.journal);
            }
            Order::KnockDown(tile) => {
                combat.destroy(Target::Wall(tile), Cause::Sandbox);
                if let Some(id) = setup.occupied.0[tile] {
                    combat.destroy(Target::Building(id), Cause::Sandbox);
                }
            }
        }
    }
}
