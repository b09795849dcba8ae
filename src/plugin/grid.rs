//! Fields on a plain grid, as entities.

use bevy::{
    ecs::schedule::{InternedScheduleLabel, ScheduleLabel},
    prelude::*,
};

use crate::field::{Goal, GridCosts, GridField};

/// Rebuilds the [`GridField`] of each entity with [`Goals`], once in a run of its schedule, if they or the
/// [`GridCosts`] resource have changed. [`GridField::problem`] names a goal that could not be used.
///
/// ```
/// use bevy::prelude::*;
/// use flowraid::{field::*, plugin::*};
///
/// let mut app = App::new();
/// app.add_plugins(GridFieldPlugin::default()).insert_resource(GridCosts::open(64, 64)?);
/// let field = app.world_mut().spawn(Goals::at([IVec2::new(10, 0)])).id();
/// app.update();
/// assert_eq!(app.world().get::<GridField>(field).unwrap().distance(IVec2::ZERO), Some(10.0));
/// # Ok::<(), GridError>(())
/// ```
pub struct GridFieldPlugin {
    schedule: InternedScheduleLabel,
}

impl GridFieldPlugin {
    /// Runs [`GridFieldSystems`] in this schedule, instead of in `Update`.
    pub fn in_schedule(schedule: impl ScheduleLabel) -> Self {
        Self { schedule: schedule.intern() }
    }
}

impl Default for GridFieldPlugin {
    fn default() -> Self {
        Self::in_schedule(Update)
    }
}

impl Plugin for GridFieldPlugin {
    fn build(&self, app: &mut App) {
        app.add_systems(self.schedule, rebuild.in_set(GridFieldSystems).run_if(resource_exists::<GridCosts>));
    }
}

/// Where the fields catch up. Change costs and goals before it, and read fields after it.
#[derive(SystemSet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct GridFieldSystems;

/// Where an entity's field leads. It brings the default [`GridField`], unless the entity is given one for another agent.
#[derive(Component, Clone, Debug, Default, PartialEq, Deref, DerefMut)]
#[require(GridField)]
pub struct Goals(pub Vec<Goal>);

impl Goals {
    pub fn at(goals: impl IntoIterator<Item = impl Into<Goal>>) -> Self {
        Self(goals.into_iter().map(Into::into).collect())
    }
}

fn rebuild(costs: Res<GridCosts>, mut fields: Query<(Ref<Goals>, &mut GridField)>) {
    for (goals, mut field) in &mut fields {
        if costs.is_changed() || goals.is_changed() || field.rebuilds() == 0 {
            // The field keeps the error.
            let _ = field.rebuild(&costs, goals.iter().copied());
        }
    }
}
