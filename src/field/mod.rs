//! Flow fields: for every point, the cost of getting to a place from which to attack.
//!
//! This module and [`lattice`](crate::lattice) know nothing of Bevy or of raids, so another game can use them.
//! [`plugin`](crate::plugin) puts them in a Bevy app.
//!
//! ```
//! use flowraid::field::Field;
//! use flowraid::lattice::{Body, Costs, Point, Reach, Size};
//!
//! let size = Size::new(10, 10);
//! let target = Body { centre: Point::new(15, 15), side: 3 };
//! let mut costs = Costs::open(size);
//! target.points().for_each(|point| costs.set(point, None));
//!
//! let mut field = Field::new(size, Reach::MELEE);
//! field.rebuild(&costs, [target]);
//!
//! let mut at = Point::new(2, 15);
//! assert_eq!(field.distance(at), Some(10));
//! while let Some(step) = field.best_steps(at).iter().next() {
//!     at = at.step(step);
//! }
//! assert_eq!(at, Point::new(12, 15));
//! ```

mod aim;
mod breakers;
mod cell;
mod change;
mod distances;
mod goals;
mod instructions;
mod lazy;
mod lookup;
mod moving;
mod patches;
mod set;
mod sheet;
mod sweep;

pub use aim::{Aim, Prefers, Targets};
pub use change::TerrainChanged;
pub use distances::Field;
pub use instructions::InstructionSet;
pub use lookup::{Action, Lookup, Options, TieBreak};
pub use moving::MovingField;
pub use set::{AimId, FieldSet};
