//! Flowraid: a base-raiding game whose troops never search for a path.
//!
//! Each class of troop shares one flow field on a half-tile lattice. A field is rebuilt only when the terrain changes,
//! and every move is a lookup. To use the fields in another game, start at [`field`]; to run raids, at [`raid::Raid`].
//! Without the default `window` feature the crate needs no window, renderer or egui; `overlay` adds only the debugger's widget.
//!
//! A module uses only those declared above it.

#![forbid(unsafe_code)]

pub mod source;

pub mod lattice;

pub mod field;

pub mod plugin;

pub mod rules;

pub mod art;

pub mod level;

pub mod progress;

pub mod raid;

pub mod replay;

pub mod inspect;

pub mod picture;

#[cfg(feature = "overlay")]
pub mod overlay;

pub mod analysis;

pub mod expedition;

#[cfg(feature = "window")]
#[doc(hidden)]
pub mod game;

pub mod cli;
