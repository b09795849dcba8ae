//! The ground: grass, the border, the no-deploy zone and the woods beyond.

use bevy_egui::egui::*;

use super::{Place, Pose, Stage, scatter};
use crate::{
    game::hud::theme::{self, veil},
    lattice::{DeployZone, Grid, Obstacle, Point, Size, Tile},
    level::Layout,
};

const GRASS: [Color32; 2] = [Color32::from_rgb(126, 196, 78), Color32::from_rgb(140, 205, 84)];
const BORDER: Color32 = Color32::from_rgb(176, 208, 104);
const SHADE: Color32 = Color32::from_rgb(10, 50, 50);
/// How many points the woods reach beyond the map.
const WOODS: i32 = 64;

pub fn obstacle_colour(kind: Obstacle) -> Color32 {
    match kind {
        Obstacle::Rock => Color32::from_rgb(128, 120, 116),
        Obstacle::Water => Color32::from_rgb(47, 150, 220),
    }
}

/// The ground of one map.
pub struct Turf {
    size: Size,
    obstacles: Grid<Tile, Option<Obstacle>>,
    grass: TextureHandle,
    /// The grass with the no-deploy zone darkened, which is quicker to draw than one over the other.
    shaded: TextureHandle,
    forbidden: TextureHandle,
    /// The edge of the no-deploy zone.
    fence: Vec<[Point; 2]>,
}

impl Turf {
    pub fn new(ctx: &Context, layout: &Layout, zone: &DeployZone) -> Self {
        let size = layout.size;
        let inside = layout.buildable();
        let texture = |colour: &dyn Fn(Tile) -> Color32| {
            let pixels = size.tiles().iter().map(colour).collect();
            ctx.load_texture(
                "turf",
                ColorImage::new([size.width as usize, size.height as usize], pixels),
                TextureOptions::NEAREST,
            )
        };
        let green = |tile: Tile| {
            if let Some(kind) = layout.obstacles[tile] {
                return obstacle_colour(kind);
            }
            let (x, y) = (tile.x as f32, tile.y as f32);
            let patch =
                0.5 + 0.25 * ((x * 0.31 + (y * 0.17).sin() * 2.0).sin() + (y * 0.27 + (x * 0.13).cos() * 2.0).sin());
            let colour = if inside.holds(tile) { GRASS[0].lerp_to_gamma(GRASS[1], patch) } else { BORDER };
            colour.lerp_to_gamma(
                Color32::from_rgb(70, 140, 60),
                0.07 * ((tile.x + tile.y) % 2) as f32 + 0.04 * scatter(tile),
            )
        };
        let grass = texture(&green);
        let closed: Grid<Tile, bool> = Grid::from_fn(size, |tile: Tile| !zone.allows(tile.centre()));
        // That nobody lands on rock or water needs no telling.
        let is_marked = |tile: Tile| closed[tile] && layout.obstacles[tile].is_none();
        let forbidden = texture(&|tile| if is_marked(tile) { Color32::WHITE } else { Color32::TRANSPARENT });
        let shaded = texture(&|tile| green(tile).lerp_to_gamma(SHADE, if is_marked(tile) { 0.24 } else { 0.0 }));
        let mut fence = Vec::new();
        for tile in size.tiles().iter().filter(|&tile| is_marked(tile)) {
            for next in tile.beside().into_iter().filter(|&next| closed.get(next) == Some(false)) {
                let (x, y) = (next.x - tile.x, next.y - tile.y);
                fence.push([tile.centre().offset(x - y, y + x), tile.centre().offset(x + y, y - x)]);
            }
        }
        Self { size, obstacles: layout.obstacles.clone(), grass, shaded, forbidden, fence }
    }

    /// The map as a low plateau, with tufts and flowers on it.
    pub fn draw(&self, stage: &mut Stage) {
        self.draw_with(stage, &self.grass);
    }

    /// The same, with the no-deploy zone in shade.
    pub fn draw_shaded(&self, stage: &mut Stage) {
        self.draw_with(stage, &self.shaded);
    }

    fn draw_with(&self, stage: &mut Stage, grass: &TextureHandle) {
        let corners = stage.tile_corners(self.size.tiles());
        if !stage.view.flat {
            let drop = vec2(0.0, 34.0 * stage.view.scale);
            let faces = [
                (corners[1], corners[2], Color32::from_rgb(112, 80, 54)),
                (corners[2], corners[3], Color32::from_rgb(156, 114, 72)),
            ];
            for (from, to, colour) in faces {
                stage.painter.add(Shape::convex_polygon(vec![from, from + drop, to + drop, to], colour, Stroke::NONE));
            }
        }
        stage.carpet(grass, corners, Color32::WHITE);
        stage.painter.add(Shape::closed_line(
            corners.into(),
            Stroke::new((7.0 * stage.view.scale).max(1.5), Color32::from_rgb(206, 228, 138)),
        ));
        if stage.view.scale > 0.15 && !stage.view.flat {
            let scenery = stage.art.built_in("scenery");
            for point in
                stage.view.points(self.size, 5).filter(|&it| scatter(it) < 0.3 && self.size.holds(it.offset(5, 5)))
            {
                let pose = ["tuft0", "tuft1", "tuft0", "flowers0", "flowers1"][(scatter((point, 1)) * 5.0) as usize];
                let at = Place::from(point).offset(1.0 + 3.0 * scatter((point, 2)), 1.0 + 3.0 * scatter((point, 3)));
                if self.obstacles.get(at.tile()) == Some(None) {
                    stage.put(scenery.pose(pose), Pose::at(at));
                }
            }
            stage.flush();
        }
    }

    /// Queues the trees, bushes and rocks round the map, none of which hides any of it.
    pub fn draw_woods(&self, stage: &mut Stage) {
        if stage.view.flat || stage.view.scale < 0.06 {
            return;
        }
        let scenery = stage.art.built_in("scenery");
        let (first, last) = stage.view.visible(260.0);
        let right = 2 * self.size.width;
        let bottom = 2 * self.size.height;
        let span = |first: i32, last: i32, end: i32| {
            (first.max(-WOODS).div_euclid(6)..=last.min(end + WOODS).div_euclid(6)).map(|it| it * 6)
        };
        for cell in
            span(first.y, last.y, bottom).flat_map(|y| span(first.x, last.x, right).map(move |x| Point::new(x, y)))
        {
            let at = Place::from(cell).offset(5.0 * scatter((cell, 1)), 5.0 * scatter((cell, 2)));
            let behind = (-at.0.x).max(-at.0.y);
            let before = (at.0.x - right as f32).max(at.0.y - bottom as f32) - 2.0;
            let thicket = 0.5 + 0.5 * (at.0.x * 0.11).sin() * (at.0.y * 0.13).cos();
            if behind.max(before) < 2.5 || scatter(cell) > 0.2 + 0.6 * thicket || !stage.shows(at, 260.0) {
                continue;
            }
            let low = ["bush0", "bush1", "rock0", "rock1", "bush0", "flowers0"];
            let tall = ["tree0", "tree1", "tree0", "tree1", "tree2", "bush1"];
            let pose = if behind > 4.0 || before > 8.0 { tall } else { low }[(scatter((cell, 3)) * 6.0) as usize];
            stage
                .put(scenery.pose(pose), Pose { squash: Vec2::splat(0.85 + 0.3 * scatter((cell, 4))), ..Pose::at(at) });
        }
    }

    /// Outlines the no-deploy zone, and reddens it as far as `alarm` says, from 0 to 1.
    pub fn draw_zone(&self, stage: &Stage, alarm: f32) {
        if alarm > 0.0 {
            stage.carpet(
                &self.forbidden,
                stage.tile_corners(self.size.tiles()),
                veil(Color32::from_rgb(230, 50, 40), 0.3 * alarm),
            );
        }
        let width = (stage.view.scale * 8.0).clamp(2.5, 5.0);
        let stroke = Stroke::new(width, Color32::from_rgb(250, 250, 224).lerp_to_gamma(theme::BAD, alarm));
        let in_view = self.fence.iter().filter(|[from, _]| stage.shows((*from).into(), 128.0));
        stage.painter.extend(in_view.map(|ends| Shape::line_segment(ends.map(|it| stage.view.screen(it)), stroke)));
    }
}
