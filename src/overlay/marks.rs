//! Numbers, arrows and contours, added to one mesh so that thousands cost little.

use bevy_egui::egui::{epaint::Vertex, *};

use super::colours::{OUTLINE, veil};

/// The glyphs of the ten digits at one size, to stamp numbers out of without laying each one out.
pub struct Digits {
    quads: Vec<[Vertex; 4]>,
    /// A digit's width, and the height of its ink.
    pub size: Vec2,
    /// From the top of the line to the middle of the ink.
    middle: f32,
    pixels_per_point: f32,
}

impl Digits {
    pub fn new(painter: &Painter, size: f32) -> Self {
        let galleys: Vec<_> = ('0'..='9')
            .map(|it| painter.layout_no_wrap(it.into(), FontId::proportional(size), Color32::WHITE))
            .collect();
        let [width, height] = painter.fonts(|fonts| fonts.font_image_size());
        let normalised =
            |vertex: &Vertex| Vertex { uv: pos2(vertex.uv.x / width as f32, vertex.uv.y / height as f32), ..*vertex };
        let quad = |galley: &std::sync::Arc<Galley>| {
            Some(galley.rows.first()?.visuals.mesh.vertices.first_chunk::<4>()?.each_ref().map(normalised))
        };
        let zero = &galleys[0];
        let pixels_per_point = painter.pixels_per_point();
        let size = vec2((zero.size().x * pixels_per_point).round() / pixels_per_point, zero.mesh_bounds.height());
        Self {
            quads: galleys.iter().filter_map(quad).collect(),
            size,
            middle: zero.mesh_bounds.center().y,
            pixels_per_point,
        }
    }

    /// Adds a number, centred, on whole pixels so that it is crisp.
    pub fn stamp(&self, mesh: &mut Mesh, mut number: u32, centre: Pos2, color: Color32) {
        let count = digit_count(number);
        let corner = centre.to_vec2() - vec2(self.size.x * count as f32 / 2.0, self.middle);
        let corner = (corner * self.pixels_per_point).round() / self.pixels_per_point;
        for place in (0..count).rev() {
            let Some(quad) = self.quads.get(number as usize % 10) else { return };
            let first = mesh.vertices.len() as u32;
            let shift = corner + vec2(place as f32 * self.size.x, 0.0);
            mesh.vertices.extend(quad.map(|vertex| Vertex { pos: vertex.pos + shift, color, ..vertex }));
            mesh.indices.extend([0, 1, 2, 2, 1, 3].map(|corner| first + corner));
            number /= 10;
        }
    }
}

pub fn digit_count(number: u32) -> u32 {
    number.max(1).ilog10() + 1
}

/// A narrow triangle that points along a direction of length 1.
pub fn arrowhead(mesh: &mut Mesh, base: Pos2, along: Vec2, length: f32, ink: Color32) {
    let first = mesh.vertices.len() as u32;
    let wing = along.rot90() * (length * 0.45).min(4.5);
    for corner in [base + along * length, base + wing, base - wing] {
        mesh.colored_vertex(corner, veil(ink, 0.85));
    }
    mesh.add_triangle(first, first + 1, first + 2);
}

/// The round distance between contours: about ten to the field.
pub fn contour_interval(largest: u32) -> u32 {
    (0..)
        .flat_map(|power| [2, 5, 10].map(|it| it * 10u32.pow(power)))
        .find(|interval| interval * 14 >= largest)
        .unwrap_or(2)
}

/// One square of marching squares. It has at most one level, so that a wall's cliff stays one line.
pub fn contour(mesh: &mut Mesh, corners: impl Fn() -> [Pos2; 4], values: [f64; 4], interval: u32) {
    let interval = f64::from(interval);
    let level = ((values.into_iter().fold(f64::MAX, f64::min) - 0.5) / interval).ceil() * interval + 0.5;
    let crossing = |side: usize| {
        let next = (side + 1) % 4;
        let part = (level - values[side]) / (values[next] - values[side]);
        ((values[side] < level) != (values[next] < level)).then(|| corners()[side].lerp(corners()[next], part as f32))
    };
    let mut crossings = (0..4).filter_map(crossing);
    while let Some((from, to)) = crossings.next().zip(crossings.next()) {
        let side = (to - from).normalized().rot90() * 0.7;
        let first = mesh.vertices.len() as u32;
        for corner in [from + side, from - side, to + side, to - side] {
            mesh.colored_vertex(corner, veil(OUTLINE, 0.8));
        }
        mesh.indices.extend([0, 1, 2, 2, 1, 3].map(|corner| first + corner));
    }
}
