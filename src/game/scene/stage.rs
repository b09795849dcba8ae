//! A frame's worth of drawing on the map: sprites sorted by depth and batched, and shapes that lie on the ground.

use bevy_egui::egui::{epaint::Vertex, *};

use super::{Art, Place, Sprite, View, atlas::Cut};
use crate::{
    game::hud::theme::{self, veil},
    lattice::{Point, TileBox},
    raid::Health,
    rules::Length,
};

/// How a sprite is put down.
#[derive(Clone, Copy)]
pub struct Pose {
    pub at: Place,
    /// On the screen, in the art's own pixels; up is negative y.
    pub shift: Vec2,
    /// The size that it is rasterised for.
    pub size: f32,
    /// A further factor on each axis, for animation; a negative x mirrors it.
    pub squash: Vec2,
    /// Clockwise, in radians.
    pub angle: f32,
    pub tint: Color32,
    /// How far it is lit toward white, from 0 to 1.
    pub flash: f32,
    /// Added to the depth of its place.
    pub nearer: f32,
}

impl Pose {
    pub fn at(at: impl Into<Place>) -> Self {
        Self {
            at: at.into(),
            shift: Vec2::ZERO,
            size: 1.0,
            squash: Vec2::ONE,
            angle: 0.0,
            tint: Color32::WHITE,
            flash: 0.0,
            nearer: 0.0,
        }
    }

    /// Raised off the ground.
    pub fn lifted(self, height: f32) -> Self {
        Self { shift: self.shift + vec2(0.0, -height), ..self }
    }

    pub fn faded(self, opacity: f32) -> Self {
        Self { tint: veil(self.tint, opacity), ..self }
    }
}

struct Quad {
    texture: TextureId,
    vertices: [Vertex; 4],
}

pub struct Stage<'a> {
    pub painter: Painter,
    pub view: View,
    pub art: &'a mut Art,
    pixels_per_point: f32,
    quads: Vec<Quad>,
    /// Each quad's depth, as bits that sort alike, and then its place in `quads`.
    order: Vec<u64>,
    bars: Mesh,
}

impl<'a> Stage<'a> {
    pub fn new(painter: &Painter, view: View, art: &'a mut Art) -> Self {
        let (painter, pixels_per_point) = (painter.with_clip_rect(view.rect), painter.pixels_per_point());
        Self { painter, view, art, pixels_per_point, quads: Vec::new(), order: Vec::new(), bars: Mesh::default() }
    }

    /// Whether something standing here could show, if it reaches `reach` art pixels from its anchor.
    pub fn shows(&self, at: Place, reach: f32) -> bool {
        self.view.rect.expand(reach * self.view.scale).contains(self.view.screen(at))
    }

    /// Queues a sprite for the next [`flush`](Self::flush).
    pub fn put(&mut self, sprite: Sprite, pose: Pose) {
        let scale = self.view.scale * pose.size;
        let Some(Cut { texture, uv, rect, .. }) =
            self.art.cut(self.painter.ctx(), sprite, scale * self.pixels_per_point)
        else {
            return;
        };
        let anchor = self.view.screen(pose.at) + pose.shift * self.view.scale;
        let turn = if pose.angle == 0.0 { emath::Rot2::IDENTITY } else { emath::Rot2::from_angle(pose.angle) };
        let corners = |rect: Rect| [rect.left_top(), rect.right_top(), rect.left_bottom(), rect.right_bottom()];
        let shape = corners(rect).map(|it| anchor + turn * (it.to_vec2() * pose.squash * scale));
        let uv = corners(uv);
        let depth = if self.view.flat { pose.at.0.y } else { pose.at.depth() } + pose.nearer;
        // With no opacity of its own, a second copy adds light.
        let light = (pose.flash > 0.0).then(|| Color32::from_gray((pose.flash * 255.0) as u8).additive());
        for color in [pose.tint].into_iter().chain(light) {
            self.order.push(u64::from((depth + 4_096.0).to_bits()) << 32 | self.quads.len() as u64);
            self.quads
                .push(Quad { texture, vertices: [0, 1, 2, 3].map(|i| Vertex { pos: shape[i], uv: uv[i], color }) });
        }
    }

    /// Queues a health bar, `lift` art pixels up and `width` across, unless health is full or gone.
    pub fn bar(&mut self, at: Place, lift: f32, width: f32, health: Health, colour: Color32) {
        if health.is_alive() && health.left < health.full {
            let scale = self.view.scale;
            let size = vec2((width * scale).max(12.0), (10.0 * scale).clamp(2.5, 7.0));
            let rect = Rect::from_center_size(self.view.screen(at) - vec2(0.0, lift * scale), size);
            self.bars.add_colored_rect(rect.expand(0.75), veil(theme::OUTLINE, 0.7));
            let left = (health.left.0 as f32 / health.full.0 as f32).max(0.15);
            self.bars.add_colored_rect(rect.with_max_x(rect.left() + size.x * left), colour);
        }
    }

    /// Draws the queued sprites from back to front, and then the bars.
    pub fn flush(&mut self) {
        self.order.sort_unstable();
        let quad = |key: &u64| &self.quads[*key as u32 as usize];
        for run in self.order.chunk_by(|a, b| quad(a).texture == quad(b).texture) {
            let vertices = run.iter().flat_map(|key| quad(key).vertices).collect();
            let indices =
                (0..run.len() as u32).flat_map(|nth| [0, 1, 2, 2, 1, 3].map(|corner| 4 * nth + corner)).collect();
            self.painter.add(Mesh { indices, vertices, texture_id: quad(&run[0]).texture });
        }
        self.painter.add(std::mem::take(&mut self.bars));
        self.order.clear();
        self.quads.clear();
    }

    /// The screen corners of a box on the ground, clockwise.
    pub fn corners(&self, first: Place, last: Place) -> [Pos2; 4] {
        [first, Place::new(last.0.x, first.0.y), last, Place::new(first.0.x, last.0.y)].map(|it| self.view.screen(it))
    }

    /// The screen corners of a box of tiles, clockwise.
    pub fn tile_corners(&self, area: TileBox) -> [Pos2; 4] {
        self.corners(area.min.centre().offset(-1, -1).into(), area.max.centre().offset(1, 1).into())
    }

    pub fn tiles(&self, area: TileBox, fill: Color32, stroke: impl Into<Stroke>) {
        self.painter.add(Shape::convex_polygon(self.tile_corners(area).into(), fill, stroke.into()));
    }

    /// Marks the cell round one lattice point.
    pub fn cell(&self, point: Point, stroke: impl Into<Stroke>) {
        let middle = Place::from(point);
        self.painter.add(Shape::closed_line(
            self.corners(middle.offset(-0.5, -0.5), middle.offset(0.5, 0.5)).into(),
            stroke.into(),
        ));
    }

    /// Lays a texture over a box on the ground.
    pub fn carpet(&self, texture: &TextureHandle, corners: [Pos2; 4], color: Color32) {
        let uv = [pos2(0.0, 0.0), pos2(1.0, 0.0), pos2(1.0, 1.0), pos2(0.0, 1.0)];
        let vertices = corners.into_iter().zip(uv).map(|(pos, uv)| Vertex { pos, uv, color }).collect();
        self.painter.add(Mesh { indices: vec![0, 1, 2, 0, 2, 3], vertices, texture_id: texture.id() });
    }

    /// A circle on the ground.
    pub fn ring(&self, centre: impl Into<Place>, radius: Length, fill: Color32, stroke: impl Into<Stroke>) {
        let points = radius.0 as f32 / Length::POINT.0 as f32 * self.view.stride();
        let radius = if self.view.flat { Vec2::splat(points) } else { vec2(2.0, 1.0) * points / 2f32.sqrt() };
        let center = self.view.screen(centre);
        if radius.x > 0.0 && self.view.rect.expand2(radius).contains(center) {
            self.painter.add(epaint::EllipseShape { fill, ..epaint::EllipseShape::stroke(center, radius, stroke) });
        }
    }

    /// A circle on the ground whose colour fades inward, to nothing at `inner` of its radius.
    pub fn halo(&self, centre: Place, radius: Length, inner: f32, colour: Color32) {
        const SIDES: u32 = 48;
        let mut mesh = Mesh::default();
        for side in 0..SIDES {
            let out = Vec2::angled(side as f32 * std::f32::consts::TAU / SIDES as f32) * radius.0 as f32
                / Length::POINT.0 as f32;
            mesh.colored_vertex(self.view.screen(Place(centre.0 + out * inner)), Color32::TRANSPARENT);
            mesh.colored_vertex(self.view.screen(Place(centre.0 + out)), colour);
            mesh.indices.extend([0, 1, 2, 2, 1, 3].map(|corner| (2 * side + corner) % (2 * SIDES)));
        }
        self.painter.add(mesh);
    }

    /// A line through lattice points, with a dark edge.
    pub fn path(&self, points: &[Point], width: f32, colour: Color32) {
        let is_bend =
            |three: &&[Point]| three[0].offset(three[2].x, three[2].y) != three[1].offset(three[1].x, three[1].y);
        let bends = points.windows(3).filter(is_bend).map(|three| &three[1]);
        let line: Vec<_> =
            points.first().into_iter().chain(bends).chain(points.last()).map(|&it| self.view.screen(it)).collect();
        for stroke in [Stroke::new(width * 1.9, theme::OUTLINE), Stroke::new(width, colour)] {
            self.painter.extend(
                line.windows(2).filter(|it| it[0] != it[1]).map(|it| Shape::line_segment([it[0], it[1]], stroke)),
            );
        }
    }
}
