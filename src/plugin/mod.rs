//! The flow fields as Bevy plugins: [`GridFieldPlugin`] for a plain grid, and [`FlowFieldPlugin`], which the raid runs
//! on, for buildings and walls like its own.
//!
//! For the second, change the [`Map`] and write a [`TerrainChanged`] before [`FlowFieldSystems`]; read [`FlowFields`] after it.
//!
//! ```
//! use bevy::prelude::*;
//! use flowraid::{field::*, lattice::*, plugin::*};
//!
//! #[derive(Component)]
//! struct Walker(Point);
//!
//! fn walk(fields: FlowFields, mut walkers: Query<&mut Walker>) {
//!     let aim = Aim { prefers: Prefers::Any, reach: Reach::MELEE, moves: Moves::Walks };
//!     for mut walker in &mut walkers {
//!         if let Some(Action::Move(dir)) = fields.lookup(aim, walker.0).action(walker.0) {
//!             walker.0 = walker.0.step(dir);
//!         }
//!     }
//! }
//!
//! let mut terrain = Terrain::new(Size::new(10, 10));
//! let body = Body { centre: Point::new(15, 15), side: 3 };
//! terrain.add_building(Standing { id: BuildingId(0), body, class: Class::Other });
//!
//! let mut app = App::new();
//! app.add_plugins(FlowFieldPlugin::in_schedule(Update))
//!     .insert_resource(Map(terrain))
//!     .add_systems(Update, walk.after(FlowFieldSystems));
//! let walker = app.world_mut().spawn(Walker(Point::new(2, 15))).id();
//! (0..10).for_each(|_| app.update());
//! assert_eq!(app.world().get::<Walker>(walker).unwrap().0, Point::new(12, 15));
//! ```

mod grid;

use bevy::{
    ecs::{
        schedule::{InternedScheduleLabel, ScheduleLabel},
        system::SystemParam,
    },
    prelude::*,
};

pub use self::grid::{Goals, GridFieldPlugin, GridFieldSystems};
use crate::{
    field::{Aim, FieldSet, Lookup, TerrainChanged, TieBreak},
    lattice::{Point, Terrain},
};

/// Keeps [`Fields`] in step with the [`Map`], which the app inserts.
pub struct FlowFieldPlugin {
    schedule: InternedScheduleLabel,
}

impl FlowFieldPlugin {
    /// Runs [`FlowFieldSystems`] in this schedule.
    pub fn in_schedule(schedule: impl ScheduleLabel) -> Self {
        Self { schedule: schedule.intern() }
    }
}

impl Plugin for FlowFieldPlugin {
    fn build(&self, app: &mut App) {
        app.add_message::<TerrainChanged>()
            .init_resource::<Fields>()
            .add_systems(self.schedule, recompute_fields.in_set(FlowFieldSystems));
    }
}

impl Message for TerrainChanged {}

/// Where the fields catch up with the terrain.
#[derive(SystemSet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct FlowFieldSystems;

/// What stands where. To go to a map of another size, replace the [`Fields`] with the default too.
#[derive(Resource, Clone, Deref, DerefMut)]
pub struct Map(pub Terrain);

/// The fields of the [`Map`]. They are derived from it, so looking at one changes nothing.
#[derive(Resource, Default, Deref, DerefMut)]
pub struct Fields(FieldSet);

/// Reads the fields. Any number of systems can at once.
#[derive(SystemParam)]
pub struct FlowFields<'w> {
    pub map: Res<'w, Map>,
    pub fields: Res<'w, Fields>,
}

impl FlowFields<'_> {
    /// The field that a walker with this aim follows from a point.
    pub fn lookup(&self, aim: Aim, from: Point) -> Lookup<'_> {
        self.fields.lookup(&self.map, aim, from, TieBreak::default())
    }
}

/// Recomputes each field in use, once however many things changed.
fn recompute_fields(mut changes: MessageReader<TerrainChanged>, mut fields: ResMut<Fields>, map: Res<Map>) {
    if !changes.is_empty() {
        changes.read().for_each(|&change| fields.note(change));
        fields.refresh(&map);
    }
}
