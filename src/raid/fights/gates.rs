//! Buildings let their garrisons out.

use bevy::ecs::prelude::*;

use crate::{
    field::TieBreak,
    lattice::{Body, BuildingId, Moves, Point, Terrain},
    level::Garrison,
    raid::{
        Setup, Side,
        combat::Combat,
        crowd::{Circle, Lookout},
        troops::{Arrival, TroopSpawner},
    },
    rules::{GateRule, Hits, Length, Ticks, TroopKind},
};

const LAYERS: [Hits; 2] = [Hits::Ground, Hits::Air];

/// The way out of a building that was given a garrison.
#[derive(Component, Clone, Copy, Debug)]
pub(in crate::raid) struct Gate {
    pub building: BuildingId,
    /// Those still inside.
    pub garrison: Garrison,
    rule: GateRule,
    opens_at: Ticks,
    /// By [`LAYERS`].
    lookouts: [Lookout; 2],
}

pub(in crate::raid) fn spawn_gates(mut commands: Commands, setup: Res<Setup>) {
    for (building, placed) in setup.level.layout.placed().filter(|(_, placed)| placed.garrison.troops() > 0) {
        let rule = placed.gate(&setup.level.rules).unwrap_or_default();
        commands.spawn(Gate {
            building,
            garrison: placed.garrison,
            rule,
            opens_at: Ticks(0),
            lookouts: Default::default(),
        });
    }
}

pub(super) fn open_gates(
    mut commands: Commands,
    mut combat: Combat,
    setup: Res<Setup>,
    mut spawner: TroopSpawner,
    mut gates: Query<&mut Gate>,
) {
    let rules = &*setup.level.rules;
    let now = combat.battle.now;
    let mut arrivals = Vec::new();
    for mut gate in gates.iter_mut().filter(|gate| now >= gate.opens_at) {
        let building = combat.map.building(gate.building).filter(|_| gate.garrison.troops() > 0);
        let Some(body) = building.map(|it| it.body) else {
            gate.opens_at = Ticks::NEVER;
            continue;
        };
        let crowd = &combat.battle.crowd;
        let seen = [0, 1].map(|layer| {
            let range = Circle {
                centre: body.centre.into(),
                radius: gate.rule.range,
                side: Side::Attacker,
                hits: LAYERS[layer],
            };
            Some(crowd.mover(gate.lookouts[layer].nearest(crowd, range, Length(0), now)?)?.point)
        });
        let foe_of = |kind: TroopKind| {
            let weapon = &rules[kind].weapon;
            let foes = LAYERS.into_iter().zip(seen).filter(|&(layer, _)| weapon.heals() || weapon.hits.include(layer));
            foes.filter_map(|(_, foe)| foe).min_by_key(|foe| foe.distance_squared(body.centre))
        };
        let Some((kind, grade)) = gate.garrison.take(|kind| foe_of(kind).is_some()) else { continue };
        gate.opens_at = now + gate.rule.interval;
        // A lookout that is not asked in every tick would miss a deployment.
        gate.lookouts = Default::default();
        let door = foe_of(kind).and_then(|foe| door(body, foe, &combat.map, setup.ties));
        arrivals
            .extend(door.map(|point| (gate.building, Arrival { kind, grade, side: Side::Defender, count: 1, point })));
    }
    arrivals.sort_unstable_by_key(|&(building, _)| building);
    arrivals.into_iter().for_each(|(_, arrival)| spawner.spawn(arrival, rules, &mut commands, &mut combat));
}

/// The point beside a body that is nearest to a foe. There is always a lane round a body.
fn door(body: Body, foe: Point, terrain: &Terrain, ties: TieBreak) -> Option<Point> {
    let beside = body.centre.around(body.radius() + 1).filter(|&point| body.distance_squared(point) == 1);
    beside
        .filter(|&point| terrain.admits(Moves::Jumps, point))
        .min_by_key(|&point| (point.distance_squared(foe), ties.roll(point)))
}
