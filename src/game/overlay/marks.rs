//! Numbers, arrows, contours, ranges and routes. Each is thinned to what the zoom can show, and batched.

use bevy_egui::egui::*;

use super::{Painted, Subject};
use crate::{
    field::Action,
    game::{
        hud::theme::{self, rgb, veil},
        scene::{Place, Stage},
    },
    inspect::Route,
    lattice::{Ground, Point, Size, TileBox},
    level::Layout,
    overlay::marks::{Digits, arrowhead, contour, contour_interval, digit_count},
    picture::Scale,
    rules::{Hits, Rules},
};

/// The fewest points between labels of this size at which no two touch.
fn thinning(stage: &Stage, label: Vec2) -> i32 {
    // Isometric neighbours lie a stride across and half a stride down, or twice that on one axis alone.
    let room =
        if stage.view.flat { label.max_elem() } else { label.x.min(2.0 * label.y).max(label.x / 2.0).max(label.y) };
    (room / stage.view.stride()).ceil().max(1.0) as i32
}

pub(super) fn numbers_and_arrows(stage: &Stage, picture: &Painted, subject: &Subject) {
    let layers = picture.made.layers;
    let lookup = &subject.lookup;
    let stride = stage.view.stride();
    let digits =
        Digits::new(&stage.painter, (stride * if stage.view.flat { 0.4 } else { 0.36 }).clamp(11.0, 26.0).round());
    let small = Digits::new(&stage.painter, 10.0);
    let widest = digit_count(picture.distances.largest).max(2) as f32;
    let label =
        vec2(digits.size.x * widest + 3.0, digits.size.y + 2.0) + Vec2::splat(if layers.arrows { 7.0 } else { 0.0 });
    let label = if layers.numbers { label } else { Vec2::splat(15.0) };
    // Once some have to go, the rest may as well have air between them.
    let every =
        if thinning(stage, label) == 1 { 1 } else { thinning(stage, label * if stage.view.flat { 1.3 } else { 1.9 }) };
    let mut mesh = Mesh::default();
    for point in stage.view.points(subject.layout.size, every) {
        let Some(distance) =
            picture.distances.values[point].filter(|&it| picture.made.wave.is_none_or(|front| it <= front))
        else {
            continue;
        };
        let at = stage.view.screen(point);
        let [red, green, blue, alpha] = picture.colours[point].to_array();
        let ink = if alpha < 200 { Color32::BLACK } else { rgb(Scale::ink([red, green, blue])) };
        if layers.numbers {
            // A patch of the point's own colour keeps routes, outlines and troops from running through its digits.
            if alpha >= 200 && every == 1 {
                let patch = vec2(digits.size.x * digit_count(distance) as f32, digits.size.y) + Vec2::splat(2.0);
                mesh.add_colored_rect(Rect::from_center_size(at, patch), veil(picture.colours[point], 0.5));
            }
            match lookup.terrain.ground(point) {
                // With room for it, a wall point shows its own cost too.
                Ground::Wall(cost) if layers.obstacles && stride > 42.0 => {
                    digits.stamp(&mut mesh, distance, at - vec2(0.0, 5.0), ink);
                    small.stamp(
                        &mut mesh,
                        cost.get().into(),
                        at + vec2(0.0, digits.size.y / 2.0 + 2.0),
                        Color32::from_rgb(110, 20, 0),
                    );
                }
                _ => digits.stamp(&mut mesh, distance, at, ink),
            }
        }
        if let Some(Action::Move(dir) | Action::AttackWall(dir)) =
            (layers.arrows && distance > 0).then(|| lookup.action(point)).flatten()
        {
            let along = stage.view.stretch(vec2(dir.offset().0 as f32, dir.offset().1 as f32)).normalized();
            let length = (stride * every as f32 * 0.2).clamp(5.0, 12.0);
            // Beside a number, the arrow starts where its direction leaves the number's box.
            let half = vec2(digits.size.x * digit_count(distance) as f32, digits.size.y) / 2.0 + Vec2::splat(1.5);
            let (start, length) =
                if layers.numbers { ((half / along.abs()).min_elem(), length) } else { (-length * 0.9, length * 1.8) };
            arrowhead(&mut mesh, at + along * start, along, length, ink);
        }
    }
    stage.painter.add(mesh);
}

/// Numbers the points along the top and the left of the top-down view, keeping the numbers in sight.
pub(super) fn axes(stage: &Stage, size: Size) {
    let view = &stage.view;
    let every = [2, 4, 10, 20, 50].into_iter().find(|&it| it as f32 * view.stride() >= 40.0).unwrap_or(100);
    let corner = (view.screen(Place::new(-0.5, -0.5)) - vec2(4.0, 2.0)).max(view.rect.min + vec2(38.0, 18.0));
    let label = |at: Pos2, anchor, text: String| theme::outlined(&stage.painter, at, anchor, &text, 12.0, theme::GOLD);
    for x in (0..=2 * size.width).step_by(every).filter(|&x| view.screen(Point::new(x, 0)).x > corner.x) {
        label(pos2(view.screen(Point::new(x, 0)).x, corner.y), Align2::CENTER_BOTTOM, format!("x {x}"));
    }
    for y in (0..=2 * size.height).step_by(every).filter(|&y| view.screen(Point::new(0, y)).y > corner.y) {
        label(pos2(corner.x, view.screen(Point::new(0, y)).y), Align2::RIGHT_CENTER, format!("y {y}"));
    }
}

pub(super) fn contours(stage: &Stage, picture: &Painted, size: Size) {
    let every = thinning(stage, Vec2::splat(5.0));
    let interval = contour_interval(picture.distances.largest);
    let mut mesh = Mesh::default();
    for point in stage.view.points(size, every) {
        let corners = [(0, 0), (every, 0), (every, every), (0, every)].map(|(x, y)| point.offset(x, y));
        let [Some(a), Some(b), Some(c), Some(d)] = corners.map(|it| picture.distances.values.get(it).flatten()) else {
            continue;
        };
        contour(&mut mesh, || corners.map(|it| stage.view.screen(it)), [a, b, c, d].map(f64::from), interval);
    }
    stage.painter.add(mesh);
}

pub(super) fn ranges(stage: &Stage, subject: &Subject) {
    for building in subject.lookup.terrain.standing() {
        let Some(weapon) = subject.rules[subject.layout.buildings[building.id.index()].kind].weapon() else { continue };
        let colour = if weapon.hits == Hits::Air { theme::SKY } else { theme::BAD };
        for radius in [weapon.range, weapon.min_range] {
            stage.ring(building.body.centre, radius, Color32::TRANSPARENT, (1.5, colour));
        }
    }
}

/// A route, the walls that it breaks and the building at its end.
pub fn route(stage: &Stage, route: &Route, layout: &Layout, rules: &Rules, (width, colour): (f32, Color32)) {
    if let Some(target) = route.target {
        let footprint = layout.buildings[target.index()].footprint(rules);
        stage.tiles(footprint.tiles(), Color32::TRANSPARENT, (width * 0.7, colour));
    }
    // Close up it is wide enough to show between the digits that lie on it.
    stage.path(&route.points, width * (stage.view.stride() / 10.0).clamp(1.0, 2.5), colour);
    for &wall in &route.walls {
        stage.tiles(TileBox::spanning(wall, wall), veil(theme::BAD, 0.55), (width * 0.7, theme::BAD));
    }
    if let Some(&end) = route.points.last() {
        stage.painter.circle(stage.view.screen(end), width + 1.0, colour, (1.0, theme::OUTLINE));
    }
}
