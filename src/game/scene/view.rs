//! The camera: from the lattice to the screen and back, isometric or flat.

use bevy_egui::egui::{Key, PointerButton, Pos2, Rect, Vec2, pos2, vec2};

use crate::{
    game::hud::{Gestures, pressed},
    lattice::{Point, PointBox, Size, Tile, TileBox},
    level::Layout,
    raid::Spot,
    rules::{Length, Rules},
};

/// The art's own pixels from one lattice point to the next, across the screen.
const STRIDE: f32 = 32.0;
const CLOSEST: f32 = 2.0;
/// A small base is framed no closer than this, which leaves room to attack it from afar.
const CLOSEST_FRAMING: f32 = 0.62;
/// Screen points a second, by the keys.
const PAN_SPEED: f32 = 700.0;

/// A place on the map in lattice points, with fractions.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Place(pub Vec2);

impl Place {
    pub fn new(x: f32, y: f32) -> Self {
        Self(vec2(x, y))
    }

    pub fn offset(self, x: f32, y: f32) -> Self {
        Self(self.0 + vec2(x, y))
    }

    pub fn toward(self, other: Self, fraction: f32) -> Self {
        Self(self.0 + (other.0 - self.0) * fraction)
    }

    /// The nearest point, which may be off the map.
    pub fn point(self) -> Point {
        Point::new(self.0.x.round() as i32, self.0.y.round() as i32)
    }

    /// The tile that it is in, which may be off the map.
    pub fn tile(self) -> Tile {
        Tile::new((self.0.x / 2.0).floor() as i32, (self.0.y / 2.0).floor() as i32)
    }

    /// What is drawn later has more.
    pub fn depth(self) -> f32 {
        self.0.x + self.0.y
    }
}

impl From<Point> for Place {
    fn from(point: Point) -> Self {
        Self::new(point.x as f32, point.y as f32)
    }
}

impl From<Spot> for Place {
    fn from(spot: Spot) -> Self {
        Self(vec2(spot.x as f32, spot.y as f32) / Length::POINT.0 as f32)
    }
}

/// The part of a map that a view starts on, as boxes in strides across and down the screen.
#[derive(Clone, Copy)]
pub struct Framing {
    size: Size,
    flat: Rect,
    isometric: Rect,
}

impl Framing {
    fn round(size: Size, areas: impl Iterator<Item = TileBox>) -> Self {
        let mut framing = Self { size, flat: Rect::NOTHING, isometric: Rect::NOTHING };
        for PointBox { min, max } in areas.map(TileBox::points) {
            for (x, y) in [(min.x, min.y), (max.x, min.y), (min.x, max.y), (max.x, max.y)] {
                let (x, y) = (x as f32, y as f32);
                framing.flat.extend_with(pos2(x, y));
                framing.isometric.extend_with(pos2(x - y, (x + y) / 2.0));
            }
        }
        Self { size, flat: framing.flat.expand(1.5), isometric: framing.isometric.expand(2.0) }
    }

    pub fn whole(size: Size) -> Self {
        Self::round(size, [size.tiles()].into_iter())
    }

    /// The base with room to deploy round it, and a piece of each deployment zone.
    pub fn base(layout: &Layout, rules: &Rules) -> Self {
        let map = layout.size.tiles();
        let buildings =
            layout.buildings.iter().filter(|it| rules[it.kind].trap().is_none()).map(|it| it.footprint(rules).tiles());
        let built = buildings.chain(layout.wall_tiles().map(|(tile, _)| TileBox::of(tile)));
        let middle =
            |area: &TileBox| TileBox::of(Tile::new((area.min.x + area.max.x) / 2, (area.min.y + area.max.y) / 2));
        let zones = layout.deploy.iter().map(|area| middle(area).grown(4).within(*area));
        Self::round(layout.size, built.map(|area| area.grown(2).within(map)).chain(zones))
    }

    /// The scale at which it fills some room.
    fn scale(self, room: Rect, is_flat: bool) -> f32 {
        let extent = if is_flat { self.flat } else { self.isometric }.size();
        (room.size() / (extent * STRIDE)).min_elem().clamp(0.005, CLOSEST)
    }
}

#[derive(Clone, Copy)]
pub struct View {
    /// The part of the window that shows the map.
    pub rect: Rect,
    centre: Place,
    /// Screen points for each of the art's own pixels.
    pub scale: f32,
    /// Seen from straight above, with x to the right and y down as in files.
    pub flat: bool,
    /// Whether the user has taken over from the view that fits its framing.
    moved: bool,
}

impl Default for View {
    fn default() -> Self {
        Self { rect: Rect::ZERO, centre: Place::default(), scale: 1.0, flat: false, moved: false }
    }
}

impl View {
    /// An isometric view of a whole map, `zoom` times as close as fits.
    pub fn showing(rect: Rect, size: Size, zoom: f32) -> Self {
        let mut view = Self { rect, ..Self::default() };
        view.fit(rect, Framing::whole(size));
        Self { scale: view.scale * zoom, ..view }
    }

    /// The same, with the map moved by so many screen points.
    pub fn shaken(self, by: Vec2) -> Self {
        Self { centre: self.place(self.rect.center() - by), ..self }
    }

    fn fit(&mut self, room: Rect, framing: Framing) {
        self.scale = framing
            .scale(room, self.flat)
            .min(Framing::whole(framing.size).scale(room, self.flat).max(CLOSEST_FRAMING));
        let Pos2 { x, y } = framing.isometric.center();
        self.centre =
            if self.flat { Place(framing.flat.center().to_vec2()) } else { Place::new(y + x / 2.0, y - x / 2.0) };
        self.centre = self.place(self.rect.center() + (self.rect.center() - room.center()));
    }

    /// How far a step on the map goes on the screen.
    pub fn stretch(&self, step: Vec2) -> Vec2 {
        STRIDE * self.scale * if self.flat { step } else { vec2(step.x - step.y, (step.x + step.y) / 2.0) }
    }

    pub fn screen(&self, place: impl Into<Place>) -> Pos2 {
        self.rect.center() + self.stretch(place.into().0 - self.centre.0)
    }

    pub fn place(&self, screen: Pos2) -> Place {
        let Vec2 { x, y } = (screen - self.rect.center()) / (STRIDE * self.scale);
        Place(self.centre.0 + if self.flat { vec2(x, y) } else { vec2(y + x / 2.0, y - x / 2.0) })
    }

    /// The screen points between neighbouring lattice points, across the screen.
    pub fn stride(&self) -> f32 {
        STRIDE * self.scale
    }

    /// The first and last point of a box that holds all that is in view, and `margin` art pixels round it.
    pub fn visible(&self, margin: f32) -> (Point, Point) {
        let rect = self.rect.expand(margin * self.scale);
        let corners = [rect.left_top(), rect.right_top(), rect.left_bottom(), rect.right_bottom()]
            .map(|it| self.place(it).0.to_pos2());
        let bounds = Rect::from_points(&corners);
        (Place(bounds.min.floor().to_vec2()).point(), Place(bounds.max.ceil().to_vec2()).point())
    }

    /// Every so many points of the map, counted from the origin, that are in view.
    pub fn points(&self, size: Size, every: i32) -> impl Iterator<Item = Point> + use<> {
        let view = *self;
        let (first, last) = self.visible(0.0);
        let room = self.rect.expand(2.0 * self.stride() * every as f32);
        let span = move |first: i32, last: i32, tiles: i32| {
            (first.max(0) / every * every..=last.min(2 * tiles)).step_by(every as usize)
        };
        let all = span(first.y, last.y, size.height)
            .flat_map(move |y| span(first.x, last.x, size.width).map(move |x| Point::new(x, y)));
        all.filter(move |&point| room.contains(view.screen(point)))
    }

    /// Pans and zooms as the user asks. Until they do, the framing fits the part of the view that `inset` leaves.
    pub fn steer(
        &mut self,
        gestures: &Gestures,
        framing: Framing,
        inset: (f32, f32),
        main_button_pans: bool,
        arrows_pan: bool,
    ) {
        let size = framing.size;
        let response = &gestures.response;
        let ctx = &gestures.response.ctx;
        self.rect = response.rect;
        let room = self.rect.with_min_y(self.rect.top() + inset.0).with_max_y(self.rect.bottom() - inset.1);
        self.flat ^= pressed(ctx, Key::V);
        self.moved &= !pressed(ctx, Key::Home) && !pressed(ctx, Key::C);
        if !self.moved {
            self.fit(room, framing);
        }
        let is_dragged = response.dragged() && (main_button_pans || !response.dragged_by(PointerButton::Primary));
        let mut pan = if is_dragged { -response.drag_delta() } else { Vec2::ZERO };
        let heading = gestures.pan_keys.letters + if arrows_pan { gestures.pan_keys.arrows } else { Vec2::ZERO };
        pan += heading * PAN_SPEED * ctx.input(|input| input.unstable_dt.min(0.05)) - gestures.slide;
        let mut zoom = gestures.zoom;
        zoom *= 1.4f32.powi(i32::from(pressed(ctx, Key::PageUp)) - i32::from(pressed(ctx, Key::PageDown)));
        if pan != Vec2::ZERO || zoom != 1.0 {
            let anchor = gestures.hover.unwrap_or(self.rect.center());
            let held = self.place(anchor);
            self.scale = (self.scale * zoom).clamp(Framing::whole(size).scale(room, self.flat) * 0.6, CLOSEST);
            let centre = self.place(self.rect.center() + pan).0 + (held.0 - self.place(anchor).0);
            self.centre = Place(
                centre.clamp(Vec2::splat(-12.0), vec2(size.width as f32, size.height as f32) * 2.0 + Vec2::splat(12.0)),
            );
            self.moved = true;
            ctx.request_repaint();
        }
    }
}
