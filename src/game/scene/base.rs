//! Buildings, walls, traps and their rubble.

use std::f32::consts::TAU;

use bevy_egui::egui::*;

use super::{
    Place, Pose, Stage,
    art::Picture,
    damage, obstacles, scatter,
    troops::{FROZEN, guard_badge},
};
use crate::{
    game::hud::theme::{self, veil},
    lattice::{Class, Tile},
    level::{Layout, Placed},
    raid::{BuildingView, Health, Raid, TrapState},
    rules::{Effect, Grade, Rules, Ticks},
};

const AIMS: [&str; 16] = [
    "aim0", "aim1", "aim2", "aim3", "aim4", "aim5", "aim6", "aim7", "aim8", "aim9", "aim10", "aim11", "aim12", "aim13",
    "aim14", "aim15",
];
/// Ticks that a building takes to collapse.
const COLLAPSE: f32 = 8.0;
const HALL_COLLAPSE: f32 = 22.0;
/// Below this scale a wall is a few pixels, and is drawn as a plain block.
const TINY: f32 = 0.07;
const WALL_COLOURS: [Color32; 5] = [
    Color32::from_rgb(190, 140, 84),
    Color32::from_rgb(190, 194, 208),
    Color32::from_rgb(240, 216, 160),
    Color32::from_rgb(124, 78, 196),
    Color32::from_rgb(46, 84, 112),
];

/// How a building stands in a raid, if there is one.
type State<'a> = Option<BuildingView<'a>>;

/// A base as it was laid out, or as a raid has left it.
#[derive(Clone, Copy)]
pub struct Base<'a> {
    pub layout: &'a Layout,
    pub rules: &'a Rules,
    /// The raid, and the time in ticks with the fraction since the last.
    pub raid: Option<(&'a Raid, f32)>,
    /// Whether traps that have not been set off are shown.
    pub shows_traps: bool,
    /// Below 1 when a field should show through.
    pub opacity: f32,
}

impl<'a> Base<'a> {
    pub fn planned(layout: &'a Layout, rules: &'a Rules) -> Self {
        Self { layout, rules, raid: None, shows_traps: true, opacity: 1.0 }
    }

    /// `time` is in ticks.
    pub fn raided(raid: &'a Raid, time: f32) -> Self {
        Self {
            raid: Some((raid, time)),
            shows_traps: false,
            ..Self::planned(&raid.level().layout, &raid.level().rules)
        }
    }

    /// Ticks since something happened.
    fn since(&self, tick: Option<Ticks>) -> f32 {
        self.raid.zip(tick).map_or(f32::INFINITY, |((_, time), tick)| (time - tick.0 as f32).max(0.0))
    }

    fn flash(&self, health: Option<Health>) -> f32 {
        (0.55 * (1.0 - self.since(health.and_then(|it| it.hurt_at)) / 4.0)).max(0.0) * self.opacity
    }

    /// Each building in view that is not a trap, with its state in the raid.
    fn buildings(&self, stage: &Stage) -> Vec<(Placed, State<'a>)> {
        let shows = |placed: &Placed| {
            stage.shows(placed.footprint(self.rules).centre().into(), 140.0 * self.rules[placed.kind].size as f32)
        };
        match self.raid {
            Some((raid, _)) => {
                raid.buildings().filter(|it| shows(it.placed)).map(|it| (*it.placed, Some(it))).collect()
            }
            None => self
                .layout
                .buildings
                .iter()
                .filter(|it| self.rules[it.kind].trap().is_none() && shows(it))
                .map(|&it| (it, None))
                .collect(),
        }
    }

    /// The wall on a tile, with its health in the raid.
    fn wall(&self, tile: Tile) -> Option<(Grade, Option<Health>)> {
        match self.raid {
            Some((raid, _)) => raid.wall(tile).map(|wall| (wall.grade, Some(wall.health))),
            None => self.layout.walls.get(tile)?.map(|grade| (grade, None)),
        }
    }

    fn stands(&self, tile: Tile) -> bool {
        self.raid.map_or_else(|| self.wall(tile).is_some(), |(raid, _)| raid.terrain().wall(tile).is_some())
    }

    fn walls(&self, stage: &Stage) -> Vec<(Tile, Grade, Option<Health>)> {
        let (first, last) = stage.view.visible(128.0);
        let tiles =
            crate::lattice::TileBox::spanning(first.tiles()[0], last.tiles()[1]).within(self.layout.size.tiles());
        // Asking the raid about a tile is far slower than ruling it out here.
        let terrain = self.raid.map(|(raid, _)| raid.terrain());
        let may_have_wall =
            |&tile: &Tile| self.layout.walls[tile].is_some() || terrain.is_some_and(|it| it.wall(tile).is_some());
        let walls = tiles
            .iter()
            .filter(may_have_wall)
            .filter_map(|tile| self.wall(tile).map(|(grade, health)| (tile, grade, health)));
        walls.filter(|(tile, ..)| stage.shows(tile.centre().into(), 128.0)).collect()
    }

    fn pictures(&self, stage: &mut Stage) -> Vec<(Picture, f32)> {
        self.rules.buildings().map(|(_, rule)| stage.art.of_building(rule)).collect()
    }

    /// Draws what lies flat: pads, shadows and rubble.
    pub fn draw_ground(&self, stage: &mut Stage) {
        if !stage.view.flat && stage.view.scale >= TINY {
            obstacles::draw_ground(stage, self.layout);
        }
        let pictures = self.pictures(stage);
        let rubble = stage.art.built_in("rubble");
        let wall = stage.art.built_in("wall");
        for (placed, state) in self.buildings(stage) {
            let footprint = placed.footprint(self.rules);
            let (picture, size) = pictures[placed.kind.index()];
            let pose = Pose::at(footprint.centre());
            if state.is_some_and(|it| !it.health.is_alive()) {
                let heap = if scatter(placed.at) < 0.5 { "building" } else { "building2" };
                stage.put(
                    rubble.pose(heap),
                    Pose { size: footprint.side.min(4) as f32 / if stage.view.flat { 5.0 } else { 2.7 }, ..pose },
                );
            } else if stage.view.flat {
                let colour = match self.rules[placed.kind].structure().map(|it| it.class) {
                    Some(Class::Defense) => Color32::from_rgb(226, 150, 130),
                    Some(Class::Resource) => Color32::from_rgb(240, 214, 124),
                    _ => Color32::from_rgb(168, 196, 222),
                };
                stage.tiles(footprint.tiles(), colour, (1.0, theme::OUTLINE));
            } else {
                stage.put(picture.graded("ground", placed.grade), Pose { size, ..pose });
            }
        }
        if !stage.view.flat && stage.view.scale >= TINY {
            for (tile, grade, _) in self.walls(stage) {
                stage.put(
                    if self.stands(tile) { wall.graded("ground", grade) } else { rubble.pose("wall") },
                    Pose::at(tile.centre()),
                );
            }
        }
        stage.flush();
    }

    /// Queues what stands up.
    pub fn draw_upright(&self, stage: &mut Stage) {
        if !stage.view.flat && stage.view.scale >= TINY {
            obstacles::draw_upright(stage, self.layout, self.opacity);
        }
        let pictures = self.pictures(stage);
        for (placed, state) in self.buildings(stage) {
            self.draw_building(stage, placed, pictures[placed.kind.index()], state);
        }
        let traps: Vec<_> = match self.raid {
            Some((raid, _)) => raid.traps().map(|trap| (trap.placed, trap.state)).collect(),
            None => self
                .layout
                .buildings
                .iter()
                .filter(|it| self.rules[it.kind].trap().is_some())
                .map(|&it| (it, TrapState::Hidden))
                .collect(),
        };
        for (placed, state) in traps {
            let (picture, size) = pictures[placed.kind.index()];
            let pose = Pose::at(placed.footprint(self.rules).centre());
            let pose = match state {
                TrapState::Hidden if self.shows_traps => pose.faded(if self.raid.is_some() { 0.6 } else { 1.0 }),
                TrapState::Lit(_) => Pose { flash: 0.5 + 0.5 * (self.since(Some(Ticks(0))) * 2.0).sin(), ..pose },
                TrapState::Spent(at)
                    if self.rules[placed.kind]
                        .trap()
                        .is_some_and(|it| it.effects.iter().any(|it| matches!(it, Effect::Throw(_)))) =>
                {
                    pose.faded(2.0 - self.since(Some(at)) / 20.0)
                }
                _ => continue,
            };
            stage.put(
                picture.graded("body", placed.grade),
                Pose { size: size * if stage.view.flat { 0.7 } else { 1.0 }, ..pose },
            );
        }
        // Seen from above, a field shows the walls itself.
        if !(stage.view.flat && self.raid.is_some() && self.opacity < 1.0) {
            self.draw_walls(stage);
        }
    }

    fn draw_building(&self, stage: &mut Stage, placed: Placed, (picture, size): (Picture, f32), state: State) {
        let footprint = placed.footprint(self.rules);
        let health = state.map(|it| it.health);
        let is_hall = self.rules[placed.kind].structure().is_some_and(|it| it.star);
        let collapse = if is_hall { HALL_COLLAPSE } else { COLLAPSE };
        let fallen = health.filter(|it| !it.is_alive()).map_or(0.0, |it| self.since(it.hurt_at) / collapse);
        if fallen >= 1.0 {
            return;
        }
        let side = footprint.side as f32;
        let flash = self.flash(health);
        let squash = vec2(1.0 + 0.15 * fallen + 0.03 * flash, 1.0 - fallen * fallen - 0.04 * flash);
        let mut pose = Pose { size, squash, flash, ..Pose::at(footprint.centre()) }
            .faded(self.opacity * (3.0 - 3.0 * fallen).min(1.0));
        if fallen > 0.0 {
            pose.shift.x = 7.0 * (fallen * collapse * 2.4).sin();
        }
        if stage.view.flat {
            pose = Pose { size: size * 0.55, ..pose.lifted(-14.0 * side) };
        }
        let is_frozen = state.is_some_and(|it| it.is_frozen);
        if is_frozen {
            pose.tint = veil(FROZEN, self.opacity);
            let frost = stage.art.built_in("effects").pose("frost");
            stage.put(
                frost,
                Pose { size: pose.size * side * 0.55, nearer: 1.0, ..Pose::at(pose.at) }.faded(self.opacity),
            );
        }
        stage.put(picture.graded("body", placed.grade), pose);
        let is_manned =
            |(raid, _): (&Raid, f32)| state.is_some_and(|it| it.health.is_alive() && raid.garrison(it.id).troops() > 0);
        if placed.garrison.troops() > 0 && self.raid.is_none_or(is_manned) {
            guard_badge(stage, pose.at, side * if stage.view.flat { 20.0 } else { 80.0 }, 1.8);
        }
        if self.rules[placed.kind].weapon().is_some() {
            let defence = state.and_then(|it| it.defence);
            let heading = defence.and_then(|it| it.aimed_at).map(|at| Place::from(at).0 - pose.at.0);
            let angle = heading.map_or(scatter(placed.at) * TAU / 4.0, |it| it.angle());
            let kick = (1.0 - self.since(defence.and_then(|it| it.fired_at)) / 5.0).max(0.0);
            let recoil = stage.view.stretch(Vec2::angled(angle)).normalized() * -14.0 * kick;
            let aim = AIMS[(angle / TAU * 16.0).round().rem_euclid(16.0) as usize % 16];
            stage.put(picture.graded(aim, placed.grade), Pose { shift: pose.shift + recoil, ..pose });
        }
        if let Some(health) = health {
            if !stage.view.flat && self.opacity == 1.0 {
                damage::draw_on_building(stage, pose, side, health, self.since(Some(Ticks(0))));
            }
            stage.bar(pose.at, side.min(4.0) * if stage.view.flat { 26.0 } else { 62.0 }, 130.0, health, theme::GOLD);
        }
    }

    fn draw_walls(&self, stage: &mut Stage) {
        let mut blocks = Mesh::default();
        let picture = stage.art.built_in("wall");
        for (tile, grade, health) in self.walls(stage).into_iter().filter(|&(tile, ..)| self.stands(tile)) {
            let at = Place::from(tile.centre());
            let links = [tile.offset(1, 0), tile.offset(0, 1)].map(|next| self.stands(next));
            if stage.view.flat || stage.view.scale < TINY {
                let colour = veil(WALL_COLOURS[grade.number() as usize - 1], self.opacity);
                for end in [Some((0.6, 0.6)), links[0].then_some((1.4, 0.6)), links[1].then_some((0.6, 1.4))]
                    .into_iter()
                    .flatten()
                {
                    let first = blocks.vertices.len() as u32;
                    stage
                        .corners(at.offset(-0.6, -0.6), at.offset(end.0, end.1))
                        .into_iter()
                        .for_each(|it| blocks.colored_vertex(it, colour));
                    blocks.indices.extend([0, 1, 2, 0, 2, 3].map(|corner| first + corner));
                }
            } else {
                wall_sprites(
                    stage,
                    picture,
                    grade,
                    links,
                    Pose { flash: self.flash(health), ..Pose::at(at) }.faded(self.opacity.max(0.75)),
                );
                if let Some(cracks) = health.and_then(damage::cracks) {
                    stage.put(picture.graded(cracks, grade), Pose { nearer: 0.97, ..Pose::at(at) });
                }
            }
            if let Some(health) = health {
                stage.bar(at, 75.0, 56.0, health, theme::GOLD);
            }
        }
        stage.painter.add(blocks);
    }
}

/// Queues one wall tile, joined to the tiles at +x and +y as `links` says.
pub fn wall_sprites(stage: &mut Stage, picture: Picture, grade: Grade, links: [bool; 2], pose: Pose) {
    stage.put(picture.graded("post", grade), pose);
    for (link, _) in ["link-x", "link-y"].into_iter().zip(links).filter(|&(_, linked)| linked) {
        stage.put(picture.graded(link, grade), Pose { nearer: pose.nearer + 0.95, ..pose });
    }
}
