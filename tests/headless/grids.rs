//! Fields on plain grids, against the tests' own Dijkstra.

use std::f64::consts::SQRT_2;

use bevy::prelude::*;
use flowraid::{
    field::{Agent, Field, Goal, GoalError, GridCosts, GridError, GridField, Halt, InstructionSet},
    lattice::{Costs, Point, Reach, Size},
    plugin::{Goals, GridFieldPlugin},
};
use rand::{Rng, RngExt, seq::IndexedRandom};

use crate::{
    grid_dijkstra::Plain,
    grid_maps::{caves, city, drawn, maze, rocks, rooms, serpentine},
    maps::seeded,
};

fn any_cell(costs: &GridCosts, rng: &mut impl Rng) -> IVec2 {
    IVec2::new(rng.random_range(0..costs.size().x), rng.random_range(0..costs.size().y))
}

fn open_cell(costs: &GridCosts, rng: &mut impl Rng) -> IVec2 {
    costs.nearest_open(any_cell(costs, rng)).unwrap()
}

fn any_map(rng: &mut impl Rng) -> GridCosts {
    let side = rng.random_range(12..100);
    let sides = [1, 2, 5, 30, 31, 32, 33, 62, 63, 64, 65, 94, 100];
    let size = IVec2::from([(); 2].map(|()| *sides.choose(rng).unwrap()));
    let (blocked, dearest) =
        (*[0.0, 0.02, 0.1, 0.3, 0.45].choose(rng).unwrap(), *[1, 1, 3, 9, 255].choose(rng).unwrap());
    match rng.random_range(0..10) {
        0 => rooms(side, rng.random_range(3..12), rng),
        1 => maze(side, rng.random_range(1..5), rng),
        2 => serpentine(side, rng.random_range(1..4), dearest),
        3 => city(side, rng),
        _ => drawn(size, |cell| {
            (cell == IVec2::ZERO || !rng.random_bool(blocked)).then(|| rng.random_range(1..=dearest))
        }),
    }
}

fn any_agent(rng: &mut impl Rng) -> (Agent, bool) {
    let cuts_corners = rng.random_bool(0.3);
    let agent =
        Agent::default().with_width(*[1, 1, 1, 2, 3, 4].choose(rng).unwrap()).unwrap().cutting_corners(cuts_corners);
    (agent.with_diagonal(*[1.0, 1.01, 1.4, SQRT_2, SQRT_2, 1.5, 2.0, 3.0].choose(rng).unwrap()).unwrap(), cuts_corners)
}

#[track_caller]
fn assert_exact(field: &GridField, plain: Plain, goals: &[Goal]) {
    for (cell, expected) in plain.costs.cells().zip(plain.field(goals)) {
        let is_same =
            field.distance(cell).zip(expected).map_or(field.distance(cell) == expected, |(a, b)| (a - b).abs() < 1e-3);
        assert!(
            is_same,
            "{cell} of {}: {:?} for {expected:?}, {:?}",
            plain.costs.size(),
            field.distance(cell),
            field.agent()
        );
        match field.step(cell) {
            Ok(next) => assert!(
                (plain.step(cell, next).unwrap() + field.distance(next).unwrap() - expected.unwrap()).abs() < 1e-3
            ),
            Err(Halt::Arrived) => {
                assert!(goals.iter().any(|goal| goal.cell == cell || plain.stands(goal.cell).contains(&cell)))
            }
            Err(halt) => assert_eq!(
                (expected, halt),
                (None, if plain.cost(cell).is_some() { Halt::CutOff } else { Halt::Blocked })
            ),
        }
    }
}

#[test]
fn every_setting_is_exact_on_every_instruction_set_through_changes_of_goals_and_costs() {
    let rng = &mut seeded(1);
    for set in InstructionSet::available().into_iter().cycle().take(300) {
        let (agent, cuts_corners) = any_agent(rng);
        let mut field = GridField::new(agent).with_instructions(set);
        let mut costs = any_map(rng);
        for _ in 0..3 {
            let plain = Plain { costs: &costs, diagonal: agent.diagonal(), cuts_corners, width: agent.width() as i32 };
            let spread = *[0, 0, 20, 9_000_000].choose(rng).unwrap();
            let count = *[1, 1, 2, 7, 60].choose(rng).unwrap();
            let goal = |_| Goal { cell: any_cell(&costs, rng), start: rng.random_range(-spread..=spread).into() };
            let goals: Vec<_> = (0..count).map(goal).collect();
            let outcome = field.rebuild(&costs, goals.iter().copied());
            assert_eq!(outcome.is_ok(), goals.iter().all(|goal| !plain.stands(goal.cell).is_empty()));
            assert_exact(&field, plain, &goals);
            (0..3).for_each(|_| costs.set(any_cell(&costs, rng), rng.random_bool(0.5).then_some(7)));
            if rng.random_bool(0.2) {
                costs = any_map(rng);
            }
        }
    }
}

#[test]
fn routes_on_a_million_cells_are_legal_and_within_a_hundredth_of_the_true_optimum() {
    let rng = &mut seeded(2);
    for (costs, least) in [
        (serpentine(1_024, 1, 9), 2e6),
        (serpentine(1_000, 5, 200), 1e7),
        (maze(1_024, 3, rng), 3e4),
        (caves(1_024, rng), 0.0),
    ] {
        let goal = costs.nearest_open(costs.size() / 2).unwrap();
        let mut field = GridField::default();
        field.rebuild(&costs, [goal]).unwrap();
        let plain = Plain::octile(&costs);
        let best = plain.field(&[goal.into()]);
        let is_near = |ours: f64, best: f64| (best - 0.01..=best * 1.002).contains(&ours);
        assert!(costs.cells().zip(&best).all(|(cell, &best)| {
            field.distance(cell).zip(best).map_or(field.distance(cell) == best, |(a, b)| is_near(a, b))
        }));
        assert!(field.distances().any(|(_, distance)| distance >= least));
        for from in [(); 3].map(|()| open_cell(&costs, rng)) {
            let route: Vec<_> = field.route(from).collect();
            let cost = route.windows(2).map(|pair| plain.step(pair[0], pair[1]).unwrap()).sum();
            match best[(from.y * costs.size().x + from.x) as usize] {
                Some(best) => assert!(route.last() == Some(&goal) && is_near(cost, best), "{cost} for {best}"),
                None => assert_eq!(route, []),
            }
        }
    }
}

#[test]
fn a_direction_on_open_ground_is_the_true_bearing() {
    let rng = &mut seeded(3);
    let costs = GridCosts::open(300, 200).unwrap().placed(Vec2::new(-700.0, -90.0), 2.5).unwrap();
    for diagonal in [1.0, SQRT_2, 1.5, 2.0] {
        let mut field = GridField::new(Agent::default().with_diagonal(diagonal).unwrap());
        let goal = any_cell(&costs, rng);
        field.rebuild(&costs, [goal]).unwrap();
        for cell in costs.cells().filter(|&cell| cell != goal) {
            let place = costs.centre_of(cell) + Vec2::new(rng.random_range(-1.2..1.2), rng.random_range(-1.2..1.2));
            let error = field.direction(place).unwrap().angle_to(costs.centre_of(goal) - place).to_degrees();
            assert!(error.abs() < 0.1, "{error} degrees at {cell} for {goal}, with a diagonal of {diagonal}");
        }
    }
}

#[test]
fn free_agents_never_touch_a_wall_and_always_arrive() {
    let rng = &mut seeded(4);
    let mut arrivals = 0;
    for _ in 0..300 {
        let costs = any_map(rng).placed(Vec2::new(-50.0, 20.0), 4.0).unwrap();
        let (agent, _) = any_agent(rng);
        let mut field = GridField::new(agent);
        let _ = field.rebuild(&costs, [(); 2].map(|()| open_cell(&costs, rng)));
        let starts: Vec<_> = field.distances().map(|(cell, _)| cell).collect();
        for &start in starts.sample(rng, 10) {
            let mut place =
                field.centre_of(start) + Vec2::new(rng.random_range(-1.99..1.99), rng.random_range(-1.99..1.99));
            let stride = rng.random_range(0.3..3.99);
            let mut moves_left = (8.0 * (field.route(start).count() + 3) as f32 * 4.0 / stride) as u32;
            while let Ok(direction) = field.direction(place) {
                assert!(direction.is_normalized() && moves_left > 0, "{agent:?} from {start} is at {place}");
                place += direction * stride;
                moves_left -= 1;
                assert!(costs.get(costs.cell_at(place)).is_some());
            }
            assert_eq!(field.direction(place), Err(Halt::Arrived), "{agent:?} from {start} is at {place}");
            arrivals += 1;
        }
    }
    assert!(arrivals > 1_500);
}

#[test]
fn an_agent_passes_a_gap_exactly_as_wide_as_itself() {
    for (gap, width) in (1..6).flat_map(|gap| (1..6).map(move |width| (gap, width))) {
        let costs = drawn(IVec2::new(30, 20), |cell| (cell.x != 15 || (8..8 + gap).contains(&cell.y)).then_some(1));
        let mut field = GridField::new(Agent::default().with_width(width as u32).unwrap());
        field.rebuild(&costs, [IVec2::new(29, 0)]).unwrap();
        assert_eq!(field.step(IVec2::new(5, 15)).err(), (width > gap).then_some(Halt::CutOff));
    }
}

#[test]
fn a_fleeing_agent_leaves_a_dead_end_by_passing_the_threat() {
    let costs = GridCosts::open(200, 1).unwrap();
    let [mut chase, mut flight] = [(); 2].map(|()| GridField::default());
    chase.rebuild(&costs, [IVec2::new(10, 0)]).unwrap();
    for (fear, end) in [(1.0, 0), (1.2, 199)] {
        flight.rebuild(&costs, chase.refuges(fear)).unwrap();
        assert_eq!(flight.route(IVec2::new(7, 0)).last(), Some(IVec2::new(end, 0)));
    }
    let costs = city(90, &mut seeded(5));
    chase.rebuild(&costs, [IVec2::ZERO]).unwrap();
    flight.rebuild(&costs, chase.refuges(2.0)).unwrap();
    assert_exact(
        &flight,
        Plain { diagonal: 17.0 / 12.0, ..Plain::octile(&costs) },
        &Vec::from_iter(chase.refuges(2.0)),
    );
}

#[test]
fn bad_goals_and_settings_are_named_and_the_good_goals_still_count() {
    let costs = drawn(IVec2::new(9, 3), |cell| (cell.x != 1).then_some(1));
    let good = Goal::from(IVec2::new(8, 1));
    let mut field = GridField::new(Agent::default().with_width(2).unwrap());
    assert_eq!(field.direction(Vec2::ONE), Err(Halt::OffMap));
    for (goal, error) in [
        (IVec2::new(9, 0).into(), GoalError::OffMap as fn(_) -> _),
        (IVec2::MIN.into(), GoalError::OffMap),
        (IVec2::new(1, 1).into(), GoalError::Blocked),
        (IVec2::new(0, 1).into(), GoalError::TooTight),
        (Goal { start: f64::NAN, ..good }, GoalError::BadStart),
    ] {
        assert_eq!(field.rebuild(&costs, [goal, good]), Err(error(goal.cell)));
        assert_eq!((field.problem(), field.distance(IVec2::new(3, 0))), (Some(error(goal.cell)), Some(4.0)));
    }
    assert!([Vec2::NAN, Vec2::INFINITY, Vec2::MIN].iter().all(|&place| field.direction(place) == Err(Halt::OffMap)));
    assert_eq!(GridCosts::open(0, 4_097), Err(GridError::Size { width: 0, height: 4_097 }));
    assert!(costs.placed(Vec2::ZERO, 0.0).is_err() && Agent::default().with_width(0).is_err());
    assert!([0.9, 3.1, f64::NAN].iter().all(|&cost| Agent::default().with_diagonal(cost).is_err()));
    for cost in (1_000..=3_000).map(|it| f64::from(it) / 1e3) {
        assert!((Agent::default().with_diagonal(cost).unwrap().diagonal() / cost - 1.0).abs() <= 0.006, "{cost}");
    }
}

#[test]
fn routes_too_dear_to_count_are_an_error() {
    for width in [1, 3] {
        let mut field = GridField::new(Agent::default().with_diagonal(1.01).unwrap());
        assert_eq!(field.rebuild(&serpentine(900, width, 255), [IVec2::ZERO]), Err(GoalError::TooFar));
        assert_eq!(field.rebuild(&serpentine(900, width, 2), [IVec2::ZERO]), Ok(()));
    }
}

#[test]
fn a_field_takes_under_8_bytes_a_cell_and_no_rebuild_allocates() {
    let rng = &mut seeded(6);
    for mut costs in [rocks(512, 20, rng), maze(512, 1, rng)] {
        let [mut field, mut flight] = [(); 2].map(|()| GridField::default());
        let first = allocation_counter::measure(|| field.rebuild(&costs, [open_cell(&costs, rng)]).unwrap());
        assert!((4..8).contains(&(first.bytes_max / (512 * 512))), "{first:?}");
        flight.rebuild(&costs, [IVec2::ZERO; 0]).unwrap();
        let later = allocation_counter::measure(|| {
            for _ in 0..5 {
                costs.set(any_cell(&costs, rng), Some(4));
                field.rebuild(&costs, [open_cell(&costs, rng)]).unwrap();
                flight.rebuild(&costs, field.refuges(1.2)).unwrap();
            }
        });
        assert_eq!(later.count_total, 0);
    }
}

#[test]
fn the_nearest_open_cell_is_the_nearest() {
    let rng = &mut seeded(7);
    for percent in [50, 95, 99, 100] {
        let costs = rocks(30, percent, rng);
        for cell in costs.cells() {
            let least = costs.cells().filter(|&it| costs.get(it).is_some()).map(|it| it.distance_squared(cell)).min();
            assert_eq!(costs.nearest_open(cell).map(|it| it.distance_squared(cell)), least);
        }
    }
}

#[test]
fn the_plugin_rebuilds_once_for_any_number_of_changes_and_never_without_one() {
    let mut app = App::new();
    app.add_plugins(GridFieldPlugin::default());
    let fields = [0, 9].map(|x| app.world_mut().spawn(Goals::at([IVec2::new(x, 0)])).id());
    let frame = |app: &mut App| {
        app.update();
        fields.map(|entity| {
            app.world().get::<GridField>(entity).map(|it| (it.rebuilds(), it.distance(IVec2::new(3, 0)))).unwrap()
        })
    };
    assert_eq!(frame(&mut app), [(0, None); 2]);
    app.insert_resource(GridCosts::open(10, 1).unwrap());
    assert_eq!([frame(&mut app), frame(&mut app)], [[(1, Some(3.0)), (1, Some(6.0))]; 2]);
    app.world_mut().get_mut::<Goals>(fields[0]).unwrap()[0].start = 1.0;
    assert_eq!(frame(&mut app), [(2, Some(4.0)), (1, Some(6.0))]);
    (0..3).for_each(|x| app.world_mut().resource_mut::<GridCosts>().set(IVec2::new(x, 0), Some(2)));
    app.world_mut().get_mut::<Goals>(fields[0]).unwrap()[0].start = 0.0;
    assert_eq!(frame(&mut app), [(3, Some(6.0)), (2, Some(6.0))]);
}

#[test]
fn on_the_lattice_a_dear_goal_ends_the_route_and_bad_goals_are_named() {
    let size = Size::new(4, 4);
    let mut costs = Costs::open(size);
    let [goal, rock, outside] = [Point::new(2, 2), Point::new(7, 7), Point::new(9, 0)];
    costs.set(goal, Some(3));
    rock.around(1).for_each(|point| costs.set(point, None));
    costs.set(Point::new(8, 8), Some(1));
    let mut field = Field::new(size, Reach::tiles(0.0));
    assert_eq!(field.rebuild_to_points(&costs, [outside]), Err(GoalError::OffMap(IVec2::new(9, 0))));
    assert_eq!(field.rebuild_to_points(&costs, [rock, goal]), Err(GoalError::Blocked(IVec2::new(7, 7))));
    let halts = [goal, rock, outside, Point::new(8, 8), Point::new(0, 0)]
        .map(|point| (field.halt(&costs, point), field.best_steps(point).is_empty()));
    let stopped = [Halt::Arrived, Halt::Blocked, Halt::OffMap, Halt::CutOff].map(|halt| (Some(halt), true));
    assert_eq!((&halts[..4], halts[4]), (&stopped[..], (None, false)));
}

#[test]
#[should_panic = "a map has 1 to 2048 tiles a side, not -1 by 5"]
fn a_lattice_of_a_bad_size_says_so() {
    Costs::open(Size::new(-1, 5));
}
