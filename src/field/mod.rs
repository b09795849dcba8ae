//! Flow fields: for every point, the cost of getting to a place from which to attack.
//!
//! This module and [`lattice`](crate::lattice) know nothing of Bevy or of raids, so another game can use them.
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

mod distances;
mod goals;
mod lookup;
mod patches;
mod set;
mod sweep;

pub use distances::Field;
pub use lookup::{Action, Lookup, Options, TieBreak};
pub use set::{Aim, FieldSet, Prefers, Targets};
pub use sweep::InstructionSet;
