//! Flow fields: for every place, the cost of getting to the nearest goal.
//!
//! [`GridField`] works on a plain grid, for any game. [`Field`] is the raid's setting of the same kernel, on its
//! half-tile [`lattice`](crate::lattice). Neither needs an app or a window; [`plugin`](crate::plugin) puts them in one.
//!
//! ```
//! use bevy::math::{IVec2, Vec2};
//! use flowraid::field::{GridCosts, GridField, Halt};
//!
//! let mut costs = GridCosts::open(100, 60)?.placed(Vec2::new(-500.0, -300.0), 10.0)?;
//! (0..50).for_each(|y| costs.set(IVec2::new(50, y), None));
//!
//! let mut field = GridField::default();
//! field.rebuild(&costs, [costs.cell_at(Vec2::new(400.0, 0.0))])?;
//!
//! let mut place = Vec2::new(-400.0, 0.0);
//! while let Ok(direction) = field.direction(place) {
//!     place += direction * 3.0;
//! }
//! assert_eq!(field.direction(place), Err(Halt::Arrived));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod agenda;
mod aim;
mod breakers;
mod cell;
mod change;
mod distances;
mod goals;
mod grid;
mod halt;
mod instructions;
mod lazy;
mod loan;
mod lookup;
mod moving;
mod patches;
mod set;
mod sheet;
mod steps;
mod stored;
mod sweep;

pub use aim::{Aim, Prefers, Targets};
pub use change::TerrainChanged;
pub use distances::Field;
pub use grid::{Agent, Goal, GridCosts, GridError, GridField};
pub use halt::{GoalError, Halt};
pub use instructions::InstructionSet;
pub use lookup::{Action, Lookup, Options, TieBreak};
pub use moving::MovingField;
pub use set::{AimId, FieldSet};
