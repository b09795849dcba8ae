//! What stands on the lattice now: bodies, walls and the jump spells that bridge them.

use std::{fmt, ops::RangeInclusive, sync::Arc};

use super::{Areas, Body, Costs, Dir, Dirs, Grid, Point, Reach, Size, Tile, TileBox};

/// What a straight step onto a wall point costs.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct WallCost(u8);

impl WallCost {
    /// The costs allowed.
    pub const RANGE: RangeInclusive<u8> = 1..=200;

    /// The cost, if it is allowed.
    pub fn new(cost: u8) -> Option<Self> {
        Self::RANGE.contains(&cost).then_some(Self(cost))
    }

    /// The number.
    pub const fn get(self) -> u8 {
        self.0
    }
}

impl fmt::Display for WallCost {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        self.0.fmt(out)
    }
}

/// A building's place in its level's list.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct BuildingId(pub u32);

impl BuildingId {
    /// The place as an index.
    pub const fn index(self) -> usize {
        self.0 as usize
    }
}

/// The group of buildings that a troop may prefer.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Class {
    /// Shoots back.
    Defense,
    /// Mines, collectors and storages.
    Resource,
    /// The rest.
    Other,
}

/// A way of moving.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Moves {
    /// Goes round bodies, and round or through walls.
    Walks,
    /// Goes round bodies and over walls.
    Jumps,
    /// Goes over everything.
    Flies,
}

/// A building that has not fallen.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Standing {
    /// Which one.
    pub id: BuildingId,
    /// The points that it blocks.
    pub body: Body,
    /// Who prefers it.
    pub class: Class,
}

/// A tile that nothing can walk on, build on or destroy. The kinds differ only in looks.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Obstacle {
    #[default]
    Rock,
    Water,
}

impl Obstacle {
    pub const ALL: [Self; 2] = [Self::Rock, Self::Water];

    /// As files spell it.
    pub const fn name(self) -> &'static str {
        ["rock", "water"][self as usize]
    }
}

/// What is at one point.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Ground {
    /// Nothing.
    Open,
    /// Part of a building's body.
    Body(BuildingId),
    /// A wall tile's centre, or a link between two.
    Wall(WallCost),
    /// A wall point under a jump spell, which any troop may stand on.
    Bridged,
    /// One of the nine points of an [`Obstacle`].
    Obstacle,
}

/// [`Ground`] in one byte, so that the grid which every decision reads stays in the cache.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Surface {
    Open,
    Body,
    Wall,
    Bridged,
    Obstacle,
}

/// The bodies and walls of a map, and the step costs that follow from them.
#[derive(Clone)]
pub struct Terrain {
    size: Size,
    surface: Grid<Point, Surface>,
    /// Whose body each point is or was. Clones share it, since a raid never changes it.
    owners: Arc<Grid<Point, BuildingId>>,
    /// The neighbours of each point that are walls, which every decision asks for.
    walls_round: Grid<Point, Dirs>,
    walls: Grid<Tile, Option<WallCost>>,
    /// How many jump spells cover each point.
    bridges: Grid<Point, u16>,
    jumps: u32,
    /// The parts into which obstacles cut the map, if it has any.
    lands: Option<Arc<Areas>>,
    standing: Vec<Standing>,
    /// Each building's place in `standing`, by id.
    places: Vec<Option<u32>>,
    walking: Costs,
    jumping: Costs,
    flying: Arc<Costs>,
}

impl Terrain {
    /// An empty map.
    pub fn new(size: Size) -> Self {
        Self {
            size,
            surface: Grid::new(size, Surface::Open),
            owners: Arc::new(Grid::new(size, BuildingId(0))),
            walls_round: Grid::new(size, Dirs::default()),
            walls: Grid::new(size, None),
            bridges: Grid::new(size, 0),
            jumps: 0,
            lands: None,
            standing: Vec::new(),
            places: Vec::new(),
            walking: Costs::open(size),
            jumping: Costs::open(size),
            flying: Arc::new(Costs::open(size)),
        }
    }

    pub fn size(&self) -> Size {
        self.size
    }

    /// What is at a point; open ground if it is off the map.
    #[inline]
    pub fn ground(&self, point: Point) -> Ground {
        match self.surface.get(point) {
            None | Some(Surface::Open) => Ground::Open,
            Some(Surface::Body) => Ground::Body(self.owners[point]),
            Some(Surface::Wall) => Ground::Wall(WallCost(self.walking.get(point).expect("no wall is blocked"))),
            Some(Surface::Bridged) => Ground::Bridged,
            Some(Surface::Obstacle) => Ground::Obstacle,
        }
    }

    /// The building whose body a point is part of.
    #[inline]
    pub fn body_at(&self, point: Point) -> Option<BuildingId> {
        (self.surface.get(point)? == Surface::Body).then(|| self.owners[point])
    }

    /// The place in `offsets` of the first that leads from `centre` to a body which `is_wanted`.
    #[inline]
    pub(crate) fn first_body(
        &self,
        centre: Point,
        offsets: &[Point],
        is_wanted: impl Fn(BuildingId) -> bool,
    ) -> Option<usize> {
        let columns = self.size.lattice().0;
        // Most offsets meet open ground, so the map's sides are minded only on meeting a body.
        let surface = |at: Point| self.surface.values().get((at.y * columns + at.x) as usize);
        let mut points = offsets.iter().map(|offset| centre.offset(offset.x, offset.y));
        points.position(|at| surface(at) == Some(&Surface::Body) && self.body_at(at).is_some_and(&is_wanted))
    }

    /// Whether a wall stops a walking troop at this point.
    #[inline]
    pub fn is_wall(&self, point: Point) -> bool {
        self.surface.get(point) == Some(Surface::Wall)
    }

    /// The steps from a point that a wall stops a walking troop from taking.
    #[inline]
    pub fn walls_round(&self, point: Point) -> Dirs {
        self.walls_round.get(point).unwrap_or_default()
    }

    /// Whether a troop that moves this way may stand on the point.
    #[inline]
    pub fn admits(&self, moves: Moves, point: Point) -> bool {
        match self.surface.get(point) {
            None => false,
            Some(Surface::Open | Surface::Bridged) => true,
            Some(Surface::Wall) => moves != Moves::Walks,
            Some(Surface::Body | Surface::Obstacle) => moves == Moves::Flies,
        }
    }

    /// The parts that a walker could cross if it broke all that can be broken; `None` on a map without obstacles.
    #[inline]
    pub fn lands(&self) -> Option<&Areas> {
        self.lands.as_deref()
    }

    /// Puts obstacles on tiles that are clear of bodies and walls.
    pub fn add_obstacles(&mut self, tiles: impl Iterator<Item = Tile>) {
        let mut points = tiles.flat_map(Tile::points).peekable();
        if points.peek().is_some() {
            points.for_each(|point| self.lay(point, Ground::Obstacle));
            self.lands = Some(Arc::new(Areas::new(self.size, |point| self.surface[point] != Surface::Obstacle)));
        }
    }

    /// Whether any jump spell is in effect.
    pub fn has_bridges(&self) -> bool {
        self.jumps > 0
    }

    /// The cost of the wall on a tile, if there is one.
    pub fn wall(&self, tile: Tile) -> Option<WallCost> {
        self.walls.get(tile).flatten()
    }

    /// Every point at which a wall stops a walking troop.
    pub fn wall_points(&self) -> impl Iterator<Item = Point> {
        self.wall_points_in(self.size.tiles())
    }

    /// Those of them that are the centres of these tiles, or the links to the right of and below those.
    pub(crate) fn wall_points_in(&self, area: TileBox) -> impl Iterator<Item = Point> {
        let centres = area.iter().filter(|&tile| self.walls[tile].is_some()).map(Tile::centre);
        centres.flat_map(|at| [at, at.offset(1, 0), at.offset(0, 1)]).filter(|&point| self.is_wall(point))
    }

    /// The buildings that stand.
    pub fn standing(&self) -> &[Standing] {
        &self.standing
    }

    /// One building, if it stands.
    #[inline]
    pub fn building(&self, id: BuildingId) -> Option<&Standing> {
        Some(&self.standing[(*self.places.get(id.index())?)? as usize])
    }

    /// The step costs for a way of moving.
    pub fn costs(&self, moves: Moves) -> &Costs {
        match moves {
            Moves::Walks => &self.walking,
            Moves::Jumps => &self.jumping,
            Moves::Flies => &self.flying,
        }
    }

    /// Puts up a building, which must lie on the map and clear of other bodies and walls.
    pub fn add_building(&mut self, building: Standing) {
        self.places.resize(self.places.len().max(building.id.index() + 1), None);
        self.places[building.id.index()] = Some(self.standing.len() as u32);
        self.standing.push(building);
        let owners = Arc::make_mut(&mut self.owners);
        building.body.points().for_each(|point| owners[point] = building.id);
        building.body.points().for_each(|point| self.lay(point, Ground::Body(building.id)));
    }

    /// Takes a building away, if it stands.
    pub fn remove_building(&mut self, id: BuildingId) {
        let Some(place) = self.places.get_mut(id.index()).and_then(Option::take) else { return };
        let fallen = self.standing.swap_remove(place as usize);
        if let Some(moved) = self.standing.get(place as usize) {
            self.places[moved.id.index()] = Some(place);
        }
        fallen.body.points().for_each(|point| self.lay(point, Ground::Open));
    }

    /// Puts up, changes or takes away the wall on a tile, with its links.
    pub fn set_wall(&mut self, tile: Tile, cost: Option<WallCost>) {
        self.walls[tile] = cost;
        for (x, y) in [(0, 0), (1, 0), (0, 1), (-1, 0), (0, -1)] {
            self.relay_wall(tile.centre().offset(x, y));
        }
    }

    /// Starts or ends a jump spell.
    pub fn bridge(&mut self, centre: Point, radius: Reach, on: bool) {
        let size = self.size;
        self.jumps = self.jumps.saturating_add_signed(if on { 1 } else { -1 });
        for point in radius.disc(centre).filter(|&point| size.holds(point)) {
            self.bridges[point] = self.bridges[point].saturating_add_signed(if on { 1 } else { -1 });
            if matches!(self.surface[point], Surface::Wall | Surface::Bridged) {
                self.relay_wall(point);
            }
        }
    }

    /// Works out a centre or link point from the tiles that it lies on.
    fn relay_wall(&mut self, point: Point) {
        let [a, b] = point.tiles().map(|tile| self.wall(tile));
        let ground = match a.zip(b) {
            _ if matches!(self.surface[point], Surface::Body | Surface::Obstacle) => return,
            None => Ground::Open,
            Some(_) if self.bridges[point] > 0 => Ground::Bridged,
            Some((a, b)) => Ground::Wall(a.min(b)),
        };
        self.lay(point, ground);
    }

    fn lay(&mut self, point: Point, ground: Ground) {
        if self.is_wall(point) != matches!(ground, Ground::Wall(_)) {
            for dir in Dir::ALL {
                let neighbour = point.step(dir.turned(4));
                self.walls_round.set(neighbour, self.walls_round(neighbour).toggled(dir));
            }
        }
        let (surface, walking, jumping) = match ground {
            Ground::Open => (Surface::Open, Some(1), Some(1)),
            Ground::Bridged => (Surface::Bridged, Some(1), Some(1)),
            Ground::Wall(cost) => (Surface::Wall, Some(cost.get()), Some(1)),
            Ground::Body(_) => (Surface::Body, None, None),
            Ground::Obstacle => (Surface::Obstacle, None, None),
        };
        self.surface[point] = surface;
        self.walking.set(point, walking);
        self.jumping.set(point, jumping);
    }
}
