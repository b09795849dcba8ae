//! Every test that needs no display. They are one program, so that Bevy is linked once.

mod analysis;
mod armies;
mod breakers;
mod campaign;
mod clips;
mod commands;
mod crowds;
mod defences;
mod dijkstra;
mod documents;
mod editing;
mod expeditions;
#[path = "../support/explorers.rs"]
mod explorers;
mod fields;
mod fights;
mod files;
#[cfg(feature = "window")]
mod game;
mod generator;
mod grid_commands;
mod grid_dijkstra;
#[path = "../support/grids.rs"]
mod grid_maps;
mod grids;
mod inspecting;
#[path = "../support/maps.rs"]
mod maps;
mod mutations;
mod obstacles;
mod raids;
mod released;
mod replays;
mod safety;
mod scene;
mod sharing;
mod snapshots;
mod soak;
mod solver;
mod statistics;
mod support_troops;
