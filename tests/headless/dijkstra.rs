//! The rules of the lattice and a plain Dijkstra, written from the manual and sharing no code with the real ones.

use std::{cmp::Reverse, collections::BinaryHeap};

use flowraid::{
    field::Prefers,
    lattice::{Class, Grid, Moves, Point, Size},
    level::Layout,
    rules::Rules,
};

#[derive(Clone)]
pub struct Plain {
    size: Size,
    bodies: Vec<(Class, Vec<Point>)>,
    blocked: Grid<Point, bool>,
    walls: Grid<Point, Option<u32>>,
}

fn neighbours(point: Point) -> impl Iterator<Item = (Point, u32)> {
    let offsets = [(1, 0), (0, 1), (-1, 0), (0, -1), (1, 1), (1, -1), (-1, 1), (-1, -1)];
    offsets.into_iter().map(move |(x, y): (i32, i32)| (point.offset(x, y), x.unsigned_abs() + y.unsigned_abs()))
}

impl Plain {
    /// `jumps` are the middles of jump spells of radius 3.5.
    pub fn new(layout: &Layout, rules: &Rules, jumps: &[Point]) -> Self {
        let size = layout.size;
        let mut plain =
            Self { size, bodies: Vec::new(), blocked: Grid::new(size, false), walls: Grid::new(size, None) };
        for placed in &layout.buildings {
            let Some(structure) = rules[placed.kind].structure() else { continue };
            let inset = rules[placed.kind].size - structure.body;
            let last = 2 * structure.body - 1;
            let inside = (1..=last).flat_map(|y| (1..=last).map(move |x| (x, y)));
            let body = inside.filter(|(x, y)| !([1, last].contains(x) && [1, last].contains(y)));
            let body: Vec<_> =
                body.map(|(x, y)| Point::new(2 * placed.at.x + inset + x, 2 * placed.at.y + inset + y)).collect();
            body.iter().for_each(|&point| plain.blocked[point] = true);
            plain.bodies.push((structure.class, body));
        }
        for (tile, _) in layout.obstacle_tiles() {
            (0..9).for_each(|nth| plain.blocked[Point::new(2 * tile.x + nth % 3, 2 * tile.y + nth / 3)] = true);
        }
        let cost = |grade| u32::from(layout.wall_cost.unwrap_or(rules.wall_cost[grade]).get());
        for (tile, grade) in layout.wall_tiles() {
            let centre = Point::new(2 * tile.x + 1, 2 * tile.y + 1);
            plain.walls[centre] = Some(cost(grade));
            for (x, y) in [(1, 0), (0, 1)] {
                if let Some(other) = layout.walls.get(tile.offset(x, y)).flatten() {
                    plain.walls[centre.offset(x, y)] = Some(cost(grade).min(cost(other)));
                }
            }
        }
        for point in size.points().filter(|point| jumps.iter().any(|jump| jump.distance_squared(*point) <= 49)) {
            plain.walls[point] = None;
        }
        plain
    }

    /// With only the buildings for which `is_target` holds as targets, given each one's middle. The rest still block.
    pub fn with_targets(&self, is_target: impl Fn(Point) -> bool) -> Self {
        let bodies = self.bodies.iter().filter(|(_, body)| is_target(body[body.len() / 2])).cloned().collect();
        Self { bodies, ..self.clone() }
    }

    pub fn with_solid_walls(&self) -> Self {
        Self {
            blocked: Grid::from_fn(self.size, |point| self.blocked[point] || self.walls[point].is_some()),
            ..self.clone()
        }
    }

    /// The open points that can be walked to from `start`.
    pub fn region(&self, start: Point) -> Grid<Point, bool> {
        let mut region = Grid::new(self.size, false);
        let mut frontier = vec![start];
        while let Some(point) = frontier.pop() {
            if region.get(point) == Some(false) && !self.blocked[point] && self.walls[point].is_none() {
                region[point] = true;
                frontier.extend(neighbours(point).map(|(next, _)| next));
            }
        }
        region
    }

    /// The field of a troop with a range in tiles. `from` is where a wall breaker stands.
    pub fn field(&self, prefers: Prefers, range: f64, moves: Moves, from: Point) -> Grid<Point, Option<u32>> {
        let region = if matches!(prefers, Prefers::Walls | Prefers::WallsOrDetours(_)) {
            self.region(from)
        } else {
            Grid::new(self.size, false)
        };
        let is_wanted = |(class, body): &&(Class, Vec<Point>)| match prefers {
            Prefers::Any => true,
            Prefers::Class(wanted) => *class == wanted,
            Prefers::Walls | Prefers::WallsOrDetours(_) => !neighbours(body[0]).any(|(next, _)| region[next]),
        };
        let mut targets: Vec<_> = self.bodies.iter().filter(is_wanted).collect();
        let has_walls = self.walls.values().iter().any(Option::is_some);
        let seeks_walls = prefers == Prefers::Walls && targets.is_empty() && has_walls && !self.bodies.is_empty();
        let least_inner_cost =
            if let Prefers::WallsOrDetours(cost) = prefers { Some(u32::from(cost.get())) } else { None };
        let least_inner_cost = least_inner_cost.filter(|_| !targets.is_empty());
        if targets.is_empty() {
            targets = self.bodies.iter().collect();
        }
        let is_open = |point| self.blocked.get(point) == Some(false) && self.walls[point].is_none();
        let opens_nothing = |wall| neighbours(wall).all(|(next, _)| !is_open(next) || region[next]);
        let extra = |point: Point| match (self.blocked.get(point)?, self.walls[point], moves) {
            (_, _, Moves::Flies) => Some(0),
            (true, ..) => None,
            (_, Some(_), _) if seeks_walls => Some(0),
            (_, Some(_), _) if prefers == Prefers::Walls && opens_nothing(point) => None,
            (_, Some(cost), _)
                if let Some(least) = least_inner_cost
                    && opens_nothing(point) =>
            {
                Some(cost.max(least) - 1)
            }
            (_, Some(cost), Moves::Walks) => Some(cost - 1),
            _ => Some(0),
        };
        let mut is_goal = Grid::from_fn(self.size, |point| seeks_walls && self.walls[point].is_some());
        for &part in targets.iter().flat_map(|(_, body)| body).filter(|_| !seeks_walls) {
            let near = part
                .around((2.0 * range) as i32)
                .filter(|it| f64::from(it.distance_squared(part)).sqrt() <= 2.0 * range);
            near.for_each(|point| is_goal.set(point, true));
        }
        let goals = is_goal.iter().filter(|&(_, is_goal)| is_goal);
        let mut queue: BinaryHeap<_> = goals.filter_map(|(point, _)| Some(Reverse((extra(point)?, point)))).collect();
        let mut distances = Grid::new(self.size, None);
        while let Some(Reverse((distance, point))) = queue.pop() {
            if distances[point].is_none() {
                distances[point] = Some(distance);
                let unsettled = neighbours(point).filter(|&(next, _)| distances.get(next) == Some(None));
                queue
                    .extend(unsettled.filter_map(|(next, step)| Some(Reverse((distance + step + extra(next)?, next)))));
            }
        }
        distances
    }
}
