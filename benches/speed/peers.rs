//! The barbarian field by other means, on the same lattice, goals and costs.

use bracket_pathfinding::prelude::{BaseMap, DijkstraMap, SmallVec};
use flowraid::{
    field::Field,
    lattice::{Dir, Moves, Point, Reach},
    level::Level,
};

/// The lattice as flat arrays, with a blocked frame so that the peers need no bounds checks. Goals are already listed.
pub struct Lattice {
    pub width: usize,
    /// What each point adds; `None` if it is blocked.
    extra: Vec<Option<u8>>,
    pub goals: Vec<usize>,
    steps: [(isize, u32); 8],
    /// Our own field, to check the peers against.
    pub field: Field,
}

impl Lattice {
    pub fn of(level: &Level) -> Self {
        let size = level.layout.size;
        let terrain = level.layout.terrain(&level.rules);
        let costs = terrain.costs(Moves::Walks);
        let mut field = Field::new(size, Reach::MELEE);
        field.rebuild(costs, terrain.standing().iter().map(|it| it.body));
        let (width, height) = (size.lattice().0 as usize + 2, size.lattice().1 as usize + 2);
        // Straight steps first, which is the order that suits bracket-pathfinding's queue best.
        let steps = [0, 4, 2, 6, 1, 3, 5, 7]
            .map(|index| Dir::ALL[index])
            .map(|dir| (dir.offset().1 as isize * width as isize + dir.offset().0 as isize, dir.cost()));
        let mut lattice = Self { width, extra: vec![None; width * height], goals: Vec::new(), steps, field };
        for point in size.points() {
            let index = lattice.index(point);
            lattice.extra[index] = costs.get(point).map(|cost| cost - 1);
            lattice.goals.extend(lattice.field.is_goal(point).then_some(index));
        }
        lattice
    }

    pub fn index(&self, point: Point) -> usize {
        (point.y as usize + 1) * self.width + point.x as usize + 1
    }

    pub fn exits(&self, from: usize) -> impl Iterator<Item = (usize, u32)> + use<'_> {
        self.steps.iter().filter_map(move |&(offset, cost)| {
            let next = from.wrapping_add_signed(offset);
            Some((next, cost + u32::from(self.extra[next]?)))
        })
    }

    pub fn bracket(&self) -> DijkstraMap {
        DijkstraMap::new(self.width, self.extra.len() / self.width, &self.goals, self, f32::MAX)
    }

    /// Dial's algorithm, in buckets that the caller keeps between runs.
    pub fn bucket_queue(&self, distances: &mut Vec<u32>, buckets: &mut [Vec<u32>; 256]) {
        distances.clear();
        distances.resize(self.extra.len(), u32::MAX);
        for &goal in &self.goals {
            distances[goal] = self.extra[goal].unwrap().into();
            buckets[distances[goal] as usize].push(goal as u32);
        }
        let mut waiting = self.goals.len();
        let mut distance = 0;
        while waiting > 0 {
            while let Some(at) = buckets[distance as usize % 256].pop() {
                waiting -= 1;
                if distances[at as usize] != distance {
                    continue;
                }
                for (next, cost) in self.exits(at as usize) {
                    if distance + cost < distances[next] {
                        distances[next] = distance + cost;
                        buckets[(distance + cost) as usize % 256].push(next as u32);
                        waiting += 1;
                    }
                }
            }
            distance += 1;
        }
    }
}

impl BaseMap for Lattice {
    fn get_available_exits(&self, from: usize) -> SmallVec<[(usize, f32); 10]> {
        let mut exits = SmallVec::new();
        self.exits(from).for_each(|(next, cost)| exits.push((next, cost as f32)));
        exits
    }
}
