//! Plain sentences about why a troop does what it does.

use super::Route;
use crate::{
    field::{Action, Field, Lookup, Targets},
    lattice::{BuildingId, Class, Costs, Ground, Moves, Point, Tile},
    level::Layout,
    raid::{Raid, Task, TroopView},
    rules::Rules,
};

pub(super) fn name(id: BuildingId, layout: &Layout, rules: &Rules) -> String {
    let placed = layout.buildings[id.index()];
    format!("the {} at {}", rules[placed.kind].label.noun(), placed.at)
}

/// What a field leads to: "the nearest defence".
pub fn describe_targets(targets: Targets) -> &'static str {
    match targets {
        Targets::Any => "the nearest building",
        Targets::Class(Class::Defense) => "the nearest defence",
        Targets::Class(Class::Resource) => "the nearest resource building",
        Targets::Class(Class::Other) => "the nearest building of class \"other\"",
        Targets::Outside(_) => "a walled-off building",
        Targets::Walls => "the nearest wall",
        Targets::Enemies => "the nearest enemy that it can hit",
        Targets::Patients => "the nearest troop to look after",
        Targets::Flag => "the flag",
    }
}

/// The lookup's answer at a point, in words.
pub fn describe_action(lookup: &Lookup, point: Point, layout: &Layout, rules: &Rules) -> String {
    match lookup.action(point) {
        Some(Action::Move(dir)) => format!("Move to {}", point.step(dir)),
        Some(Action::AttackWall(dir)) => format!("Attack the wall at point {}", point.step(dir)),
        Some(Action::AttackBuilding(id)) => format!("Attack {}", name(id, layout, rules)),
        None if lookup.field.distance(point) == Some(0) && lookup.targets.can_move() => {
            format!("Stop: {} is in reach", describe_targets(lookup.targets))
        }
        None if lookup.targets.can_move() => "There is no way from here, or nobody to go to".into(),
        None if lookup.terrain.standing().is_empty() => "Nothing stands to be attacked".into(),
        None => "No troop of this kind can be here".into(),
    }
}

/// Why a troop does what it does now.
pub fn explain_troop(lookup: &Lookup, troop: TroopView, route: &Route, raid: &Raid) -> String {
    let layout = &raid.level().layout;
    let rules = &*raid.level().rules;
    match *troop.task {
        Task::Attack { target, .. } => {
            format!("It keeps attacking {}, the nearest target in range when it stopped.", name(target, layout, rules))
        }
        Task::Shift { target, post, .. } => {
            format!(
                "It is in range of {}, and going round to point {post}, which is less crowded.",
                name(target, layout, rules)
            )
        }
        Task::Fight { target } => format!("It fights troop {}, the nearest enemy in range when it chose.", target.0),
        Task::Heal { target } => format!("It heals troop {}, the nearest hurt one in range when it chose.", target.0),
        Task::Wait if troop.condition.is_frozen(raid.now()) => "It is frozen.".into(),
        Task::Wait => "It waits, with nobody in range to strike or heal and no step to take.".into(),
        Task::Idle => "No building stands.".into(),
        Task::March | Task::Breach { .. } => explain_route(lookup, route, layout, rules),
    }
}

/// Why a route goes through a wall or round, with what the alternative would cost.
pub fn explain_route(lookup: &Lookup, route: &Route, layout: &Layout, rules: &Rules) -> String {
    let Some((start, cost)) = route.points.first().and_then(|&start| Some((start, lookup.field.distance(start)?)))
    else {
        return "No route starts here.".into();
    };
    let target = route.target.map_or(describe_targets(lookup.targets).into(), |id| name(id, layout, rules));
    if let Ground::Wall(own) = lookup.terrain.ground(start)
        && lookup.is_stopped_by_wall(start)
    {
        let extra = u32::from(own.get() - 1).min(cost);
        return format!("This wall adds {extra} to the {} that it costs from here to {target}.", cost - extra);
    }
    if lookup.targets.can_move() {
        let through = route.walls.first().map(|wall| format!(", through the wall at {wall}")).unwrap_or_default();
        return format!("Coming within reach of {target} costs {cost}{through}.");
    }
    if let Some(wall) = route.walls.first() {
        let breaking = format!("Breaking the wall at {wall} costs {cost}");
        return match lookup.targets {
            Targets::Walls => {
                format!("No building is walled off, so it takes the nearest wall, at {wall}, {cost} away.")
            }
            Targets::Outside(_) => format!("{breaking}, the cheapest way to a building that is walled off."),
            _ => match way_round(lookup, start) {
                Some(round) => format!("{breaking}; the best way round costs {round}."),
                None => format!("{breaking}; there is no way round."),
            },
        };
    }
    match (cost, way_through(lookup, start, cost), next_target(lookup, start, route.target)) {
        (0, ..) => format!("It is in range of {target}."),
        (_, Some((through, wall)), _) => {
            format!("Going round to {target} costs {cost}; breaking the wall at {wall} would cost {through}.")
        }
        (_, None, Some(other)) => format!("Reaching {target} costs {cost}; the next nearest target costs {other}."),
        (_, None, None) => format!("Reaching {target} costs {cost}, and it is the only target."),
    }
}

/// A field like the lookup's, on other costs or without one of its targets.
fn what_if(lookup: &Lookup, costs: &Costs, without: Option<BuildingId>) -> Field {
    let mut field = Field::new(costs.size(), lookup.aim.reach);
    field.rebuild(costs, lookup.target_buildings().filter(|it| Some(it.id) != without).map(|it| it.body));
    field
}

fn way_round(lookup: &Lookup, start: Point) -> Option<u32> {
    let mut solid = lookup.terrain.costs(Moves::Walks).clone();
    lookup.terrain.wall_points().for_each(|wall| solid.set(wall, None));
    what_if(lookup, &solid, None).distance(start)
}

fn next_target(lookup: &Lookup, start: Point, target: Option<BuildingId>) -> Option<u32> {
    what_if(lookup, lookup.terrain.costs(lookup.aim.moves), target).distance(start)
}

/// The cheapest route through a wall that would be a short cut if walls were free.
fn way_through(lookup: &Lookup, start: Point, cost: u32) -> Option<(u32, Tile)> {
    if lookup.aim.moves != Moves::Walks {
        return None;
    }
    let [walking, free] = [Moves::Walks, Moves::Jumps].map(|moves| lookup.terrain.costs(moves));
    let [from_start, freely_from_start] = [walking, free].map(|costs| {
        let mut field = Field::new(costs.size(), lookup.aim.reach);
        field.rebuild_to_points(costs, [start]);
        field
    });
    let freely_to_goal = what_if(lookup, free, None);
    let through = |wall: Point| {
        let is_short_cut = freely_from_start.distance(wall)? + freely_to_goal.distance(wall)? < cost;
        // Both halves include the wall point's own extra cost.
        let total = from_start.distance(wall)? + lookup.field.distance(wall)? + 1 - u32::from(walking.get(wall)?);
        is_short_cut.then_some((total, wall.tiles()[0]))
    };
    lookup.terrain.wall_points().filter_map(through).min()
}
