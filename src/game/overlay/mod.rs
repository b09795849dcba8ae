//! A flow field laid over the map, for raids, replays and the editor alike. It reads the fields that troops use.

mod controls;
mod fill;
mod marks;
mod probe;
mod reasoning;

use std::sync::Arc;

use bevy_egui::egui::{Color32, Context, TextureHandle};

use super::{hud::widgets::Picker, scene::Stage};
use crate::{
    field::{Aim, Lookup, Targets},
    inspect::Distances,
    lattice::{Grid, Point, Tile},
    level::Layout,
    raid::Chase,
    rules::{Hits, Rules, TroopKind},
};

/// How much of the buildings and walls shows while a field is over them.
pub const GHOST: f32 = 0.3;

/// A field, and what it takes to talk about it.
pub struct Subject<'a> {
    pub lookup: Lookup<'a>,
    pub layout: &'a Layout,
    pub rules: &'a Rules,
    /// Differs whenever the terrain does.
    pub version: u64,
    /// The tile that a blow at a wall point would hit.
    pub struck: &'a dyn Fn(Point) -> Option<Tile>,
    /// The points that the latest change of terrain gave another value, where that is known.
    pub changed: Option<&'a [Point]>,
    /// The moving fields that can be shown instead, each with its name.
    pub chases: &'a [(Chase, String)],
}

/// What the ground is coloured by.
#[derive(Clone, Copy, PartialEq)]
pub enum Fill {
    None,
    Distance,
    Destination,
    Regions,
    Coverage(Hits),
    /// Whatever [`Overlay::amounts`] holds.
    Amounts,
}

/// What is shown.
#[derive(Clone, Copy, PartialEq)]
pub struct Layers {
    pub fill: Fill,
    pub numbers: bool,
    pub arrows: bool,
    pub contours: bool,
    pub goals: bool,
    pub obstacles: bool,
    pub changes: bool,
    pub ranges: bool,
}

impl Layers {
    pub const NONE: Self = Self {
        fill: Fill::None,
        numbers: false,
        arrows: false,
        contours: false,
        goals: false,
        obstacles: false,
        changes: false,
        ranges: false,
    };
    pub const USUAL: Self = Self { fill: Fill::Distance, numbers: true, goals: true, obstacles: true, ..Self::NONE };

    /// Whether the ground is hidden altogether.
    pub fn covers_ground(self) -> bool {
        matches!(self.fill, Fill::Distance | Fill::Destination | Fill::Regions)
    }
}

/// What the picture of the fill was made from.
#[derive(Clone, Copy, PartialEq)]
struct Made {
    field: (Aim, Targets, u64),
    layers: Layers,
    wave: Option<u32>,
}

struct Painted {
    made: Made,
    distances: Distances,
    /// The colour of each point.
    colours: Grid<Point, Color32>,
    texture: TextureHandle,
    /// The value at the top of the legend.
    most: f32,
}

pub struct Overlay {
    /// Whose field is shown, by name, so that it survives a change of rules.
    troop: String,
    /// A moving field that is shown in place of the troop's.
    pub chase: Option<Chase>,
    pub layers: Layers,
    amounts: Option<(Arc<Grid<Point, f32>>, &'static str)>,
    /// How far the field has filled outward from its goals, from 0 to 1, while that is being shown.
    wave: Option<f32>,
    wave_runs: bool,
    /// The point last under the pointer.
    pub probed: Option<Point>,
    picture: Option<Painted>,
    explained: Option<probe::Explained>,
    export: Picker<controls::Export>,
}

impl Overlay {
    pub fn new(layers: Layers) -> Self {
        Self {
            troop: String::new(),
            chase: None,
            layers,
            amounts: None,
            wave: None,
            wave_runs: false,
            probed: None,
            picture: None,
            explained: None,
            export: Picker::default(),
        }
    }

    /// Whose field is shown. Rules with no troop have none.
    pub fn troop(&self, rules: &Rules) -> Option<TroopKind> {
        let named = rules.troop_names().find(|(name, _)| *name == self.troop);
        named.or_else(|| rules.troop_names().next()).map(|(_, kind)| kind)
    }

    pub fn set_troop(&mut self, kind: TroopKind, rules: &Rules) {
        self.troop.clone_from(&rules[kind].label.name);
        self.chase = None;
    }

    /// Gives [`Fill::Amounts`] something to show, and says what it counts.
    pub fn set_amounts(&mut self, amounts: Option<(Arc<Grid<Point, f32>>, &'static str)>) {
        self.amounts = amounts;
        self.picture = None;
    }

    /// The point whose region's field wall breakers are shown.
    pub fn viewpoint(&self, layout: &Layout) -> Point {
        self.probed.filter(|&point| layout.size.holds(point)).unwrap_or_default()
    }

    /// Remakes the picture if anything in it has changed.
    fn refresh(&mut self, ctx: &Context, subject: &Subject) {
        let field = (subject.lookup.aim, subject.lookup.targets, subject.version);
        let old = self.picture.take().filter(|it| it.made.field == field);
        let largest = old.as_ref().map_or(0, |it| it.distances.largest);
        let made = Made { field, layers: self.layers, wave: self.wave.map(|part| (part * largest as f32) as u32) };
        self.picture = Some(match old {
            Some(old) if old.made == made => old,
            old => {
                let distances = old.map_or_else(|| Distances::of(subject.lookup.field), |old| old.distances);
                let (colours, most) =
                    fill::colours(subject, &distances, made, self.amounts.as_ref().map(|(grid, _)| &**grid));
                Painted { made, texture: fill::texture(ctx, subject.layout.size, &colours), distances, colours, most }
            }
        });
    }

    /// Draws what lies on the ground.
    pub fn draw_under(&mut self, stage: &mut Stage, subject: &Subject) {
        let ctx = stage.painter.ctx().clone();
        if let Some(wave) = self.wave.as_mut().filter(|_| self.wave_runs) {
            *wave += ctx.input(|input| input.unstable_dt.min(0.1)) / 6.0;
            self.wave_runs = *wave < 1.0;
            self.wave.take_if(|wave| *wave >= 1.0);
            ctx.request_repaint();
        }
        if self.layers == Layers::NONE {
            return;
        }
        self.refresh(&ctx, subject);
        let Some(picture) = &self.picture else { return };
        let (columns, rows) = subject.layout.size.lattice();
        let (first, last) =
            (super::scene::Place::new(-0.5, -0.5), super::scene::Place::new(columns as f32 - 0.5, rows as f32 - 0.5));
        stage.carpet(&picture.texture, stage.corners(first, last), Color32::WHITE);
        if self.layers.contours {
            marks::contours(stage, picture, subject.layout.size);
        }
    }

    /// Draws what has to be read, over the buildings.
    pub fn draw_over(&self, stage: &mut Stage, subject: &Subject) {
        if self.layers.ranges {
            marks::ranges(stage, subject);
        }
        if let Some(picture) = self.picture.as_ref().filter(|_| self.layers.numbers || self.layers.arrows) {
            marks::numbers_and_arrows(stage, picture, subject);
        }
        if stage.view.flat && self.layers != Layers::NONE {
            marks::axes(stage, subject.layout.size);
        }
    }
}

pub use self::{marks::route, reasoning::Reasoning};
