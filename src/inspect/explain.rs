//! Plain sentences about why a troop does what it does.

use super::{Alternative, Why};
use crate::{
    field::{Action, Lookup, Prefers, Targets},
    lattice::{BuildingId, Class, Ground, Point},
    level::Layout,
    raid::{Raid, Task, TroopView},
    rules::Rules,
};

/// A building in a sentence: "the cannon at tile (8, 8)".
pub fn building_name(id: BuildingId, layout: &Layout, rules: &Rules) -> String {
    let placed = layout.buildings[id.index()];
    format!("the {} at tile {}", rules[placed.kind].label.noun(), placed.at)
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
    if let Some(id) = lookup.terrain.body_at(point).filter(|_| lookup.field.distance(point).is_none()) {
        return format!("Inside {}, where this troop cannot be", building_name(id, layout, rules));
    }
    if lookup.is_inner_wall(point) {
        return match lookup.aim.prefers {
            Prefers::WallsOrDetours(least) => {
                format!("A wall with one region on both sides: to a breaker it costs at least {least}")
            }
            _ => "A wall with one region on both sides: a breaker never blasts it".into(),
        };
    }
    if lookup.is_stopped_by_wall(point) {
        return "A wall: this troop has to break it to be here".into();
    }
    match lookup.action(point) {
        Some(Action::Move(dir)) => format!("Move to point {}", point.step(dir)),
        Some(Action::AttackWall(dir)) => format!("Attack the wall that blocks point {}", point.step(dir)),
        Some(Action::AttackBuilding(id)) => format!("Attack {}", building_name(id, layout, rules)),
        None if lookup.field.distance(point) == Some(0) && lookup.targets.can_move() => {
            format!("Stop: {} is in reach", describe_targets(lookup.targets))
        }
        None if lookup.targets.can_move() => "There is no way from here, or nobody to go to".into(),
        None if lookup.terrain.standing().is_empty() => "Nothing stands to be attacked".into(),
        None if lookup.terrain.admits(lookup.aim.moves, point) => {
            "Rock or water cuts this off from every target".into()
        }
        None => "No troop of this kind can be here".into(),
    }
}

/// Why a troop does what it does now, unless it is following a route, for which see [`explain_route`].
pub fn explain_task(troop: TroopView, raid: &Raid) -> Option<String> {
    let layout = &raid.level().layout;
    let rules = &*raid.level().rules;
    Some(match *troop.task {
        Task::Attack { target, .. } => {
            format!(
                "It keeps attacking {}, the nearest target in range when it stopped.",
                building_name(target, layout, rules)
            )
        }
        Task::Shift { target, post, .. } => {
            format!(
                "It is in range of {}, and going round to point {post}, which is less crowded.",
                building_name(target, layout, rules)
            )
        }
        Task::Fight { target } => format!("It fights troop {}, the nearest enemy in range when it chose.", target.0),
        Task::Heal { target } => format!("It heals troop {}, the nearest hurt one in range when it chose.", target.0),
        Task::Wait if troop.condition.is_frozen(raid.now()) => "It is frozen.".into(),
        Task::Wait => "It waits, with nobody in range to strike or heal and no step to take.".into(),
        Task::Idle if raid.terrain().standing().is_empty() => "No building stands.".into(),
        Task::Idle => "Rock or water cuts it off from every building.".into(),
        Task::March | Task::Breach { .. } => return None,
    })
}

/// One sentence for each of the routes in a [`Why`], each of which names its building.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Explanation {
    pub chosen: String,
    /// About the way round if the route breaks a wall, and otherwise about the way through.
    pub same_building: Option<String>,
    pub runner_up: Option<String>,
}

impl std::fmt::Display for Explanation {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        out.write_str(&self.chosen)?;
        self.same_building.iter().chain(&self.runner_up).try_for_each(|sentence| write!(out, "\n{sentence}"))
    }
}

pub fn explain_route(lookup: &Lookup, why: &Why, layout: &Layout, rules: &Rules) -> Explanation {
    let Why { cost, route, .. } = why;
    let building = |id| building_name(id, layout, rules);
    let target = route.target.map_or(describe_targets(lookup.targets).into(), building);
    let against = |other: &Alternative| match other.cost - cost {
        0 => format!("{cost} too: a tie"),
        more => format!("{}, which is {more} more", other.cost),
    };
    let start = route.points[0];
    let first_wall = route.walls.first();
    let more_walls = route.walls.len().saturating_sub(1);
    let chosen = match (first_wall, lookup.terrain.ground(start)) {
        (_, Ground::Wall(_)) if lookup.is_stopped_by_wall(start) => {
            format!("From this wall to {target} costs {cost}, the wall included.")
        }
        (Some(wall), _) if lookup.targets == Targets::Walls => {
            format!("No building is walled off, so it blasts the nearest wall, at tile {wall}, which is {cost} away.")
        }
        (Some(wall), _) if lookup.aim.seeks_walls() => {
            format!("It blasts the wall at tile {wall} to open up {target}. The whole way there costs {cost}.")
        }
        (Some(wall), _) if more_walls > 0 => {
            format!("Reaching {target} costs {cost}, through the wall at tile {wall} and {more_walls} more.")
        }
        (Some(wall), _) => format!("Reaching {target} costs {cost}, through the wall at tile {wall}."),
        (None, _) if *cost == 0 => format!("It is in range of {target}."),
        (None, _) if why.through.is_some() => format!("Going round to {target} costs {cost}."),
        (None, _) => format!("Reaching {target} costs {cost}."),
    };
    let same_building = match (first_wall.and(route.target), &why.round, &why.through) {
        (Some(_), Some(round), _) => Some(format!("Reaching it without breaking a wall costs {}.", against(round))),
        (Some(_), None, _) if !lookup.is_stopped_by_wall(start) => {
            Some("There is no way to it that breaks no wall.".into())
        }
        (_, _, Some(through)) => through
            .route
            .walls
            .first()
            .map(|wall| format!("Reaching it through the wall at tile {wall} costs {}.", against(through))),
        _ => None,
    };
    let runner_up =
        route.target.map(|_| match why.runner_up.as_ref().and_then(|other| Some((other, other.route.target?))) {
            Some((other, id)) => format!("The runner-up is {}, at {}.", building(id), against(other)),
            None => "It has no other target that it can reach.".into(),
        });
    let chosen = skipped_wall(lookup, why).map_or(chosen.clone(), |skipped| format!("{chosen} {skipped}"));
    Explanation { chosen, same_building, runner_up }
}

/// The first wall that a breaker's route passes by although it is in the straight way, as a sentence.
fn skipped_wall(lookup: &Lookup, why: &Why) -> Option<String> {
    let (first, last) = (*why.route.points.first()?, *why.route.points.last()?);
    let steps = (last.x - first.x).abs().max((last.y - first.y).abs()).max(1);
    let mut line =
        (1..steps).map(|nth| first.offset((last.x - first.x) * nth / steps, (last.y - first.y) * nth / steps));
    let wall = line.find(|&point| lookup.is_inner_wall(point))?.tiles()[0];
    Some(format!("It skips the wall at tile {wall}, which has the breaker's own region on both sides."))
}
